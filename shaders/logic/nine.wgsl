// For rules that go by the arrangement of a cell's neighbours. The host writes `next_planes` from the
// rule's gates, or else `walk.wgsl` has it.

// A word of cells and those around them, in reading order.
alias Nine = array<Cells, 9>;

// The next generation of the middle row, as if the board had no sides.
fn apply_rule(above: Window, middle: Window, below: Window) -> Window {
    let left = array(left_of(above), left_of(middle), left_of(below));
    let right = array(right_of(above), right_of(middle), right_of(below));
    var next: Window;
    for (var i = 0; i < SPAN; i++) {
        next[i] = from_planes(next_planes(Nine(
            twinned(left[0][i]), twinned(above[i]), twinned(right[0][i]),
            twinned(left[1][i]), twinned(middle[i]), twinned(right[1][i]),
            twinned(left[2][i]), twinned(below[i]), twinned(right[2][i]),
        )));
    }
    return next;
}
