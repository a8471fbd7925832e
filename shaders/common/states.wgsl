// A word of cells in all of its bit-planes.

alias States = array<Planes, PARTS>;

const PLANE_NUMBERS = Planes(0u, 1u, 2u, 3u);

fn load_states(slot: u32, word: i32, row: i32) -> States {
    var states: States;
    for (var part = 0; part < PARTS; part++) {
        states[part] = load_word(slot + u32(part), word, row);
    }
    return states;
}

// The cells that are not empty.
fn occupied(states: States) -> u32 {
    return any_plane(states[0] | states[PARTS - 1]);
}

fn state_at(states: States, bit: u32) -> u32 {
    var digits = Planes();
    for (var part = 0; part < PARTS; part++) {
        digits |= ((states[part] >> Planes(bit)) & Planes(1u)) << Planes(4u * u32(part));
    }
    return any_plane(digits << PLANE_NUMBERS);
}

// Puts an empty cell in a state.
fn with_state(states: States, bit: u32, state: u32) -> States {
    var changed: States;
    for (var part = 0; part < PARTS; part++) {
        changed[part] = states[part] | (((Planes(state >> (4u * u32(part))) >> PLANE_NUMBERS) & Planes(1u)) << Planes(bit));
    }
    return changed;
}
