// Steps cells one at a time, through a rule's decision diagram. See `model::logic::Diagram`.
//
// The host binds `forks`, and writes `near_life` and `walk` for the places that the rule looks at.

// The fork that the state of one cell leads to.
fn next_fork(fork: u32, cells: Cells, bit: u32) -> u32 {
    return forks[8u * fork + dot((cells.rgb >> Planes(bit)) & Planes(1u), Planes(1u, 2u, 4u))];
}

fn next_planes(nine: Nine) -> Planes {
    var next = Planes();
    for (var left = near_life(nine); left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        next |= ((Planes(walk(nine, bit)) >> Planes(0u, 1u, 2u)) & Planes(1u)) << Planes(bit);
    }
    return next;
}
