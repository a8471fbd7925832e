// Steps cells one at a time, by a rule's decision diagram or list of transitions. See `model::logic::Lookup`.
//
// The host binds the table, and writes `near_life` and `look_up` for the places that the rule looks at.

fn next_states(nine: Nine) -> States {
    var next: States;
    for (var left = near_life(nine); left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        next = with_state(next, bit, look_up(nine, bit));
    }
    return next;
}
