// For rules that go by the arrangement of a cell's neighbours. The host writes `next_planes` from the
// rule's gates, or else `walk.wgsl` has it.

// A word of cells and those around them, in reading order.
alias Nine = array<Cells, 9>;

// The next generation of the middle row, as if the board had no sides.
fn apply_rule(above: Window, middle: Window, below: Window) -> Window {
    var next: Window;
    for (var i = 0; i < SPAN; i++) {
        next[i] = from_planes(next_planes(Nine(
            twinned(left_of(above, i)), twinned(above[i]), twinned(right_of(above, i)),
            twinned(left_of(middle, i)), twinned(middle[i]), twinned(right_of(middle, i)),
            twinned(left_of(below, i)), twinned(below[i]), twinned(right_of(below, i)),
        )));
    }
    return next;
}
