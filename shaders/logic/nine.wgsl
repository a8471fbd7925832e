// For rules that depend on the arrangement of a cell's neighbours. `next_planes` is written by the host from the rule's
// gates.

// A word of cells and those around them, in reading order.
alias Nine = array<Cells, 9>;

// The next generation of the middle row, as if the board had no sides.
fn apply_rule(above: Window, middle: Window, below: Window) -> Window {
    let left = array(left_of(above), left_of(middle), left_of(below));
    let right = array(right_of(above), right_of(middle), right_of(below));
    var next: Window;
    for (var i = 0; i < SPAN; i++) {
        next[i] = from_planes(next_planes(Nine(
            dedup_planes(left[0][i]), dedup_planes(above[i]), dedup_planes(right[0][i]),
            dedup_planes(left[1][i]), dedup_planes(middle[i]), dedup_planes(right[1][i]),
            dedup_planes(left[2][i]), dedup_planes(below[i]), dedup_planes(right[2][i]),
        )));
    }
    return next;
}
