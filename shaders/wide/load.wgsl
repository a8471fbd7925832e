// Fills the tables with the weight of each cell. An invocation takes a cell.
//
// The host defines HAS_COLOURS, and binds the pool after these.

// For each table, a number for each column and then each row: its place in its tile, and above that an offset. A cell's
// two offsets add up to the index in this list of its tile's slot.
@group(0) @binding(1) var<storage> places: array<u32>;
@group(0) @binding(2) var<storage> state_weights: array<u32>;
@group(0) @binding(3) var<storage, read_write> tables: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    if invocation.x >= batch.size.x {
        return;
    }
    let first = invocation.y / batch.size.y * (batch.size.x + batch.size.y);
    let column = places[first + invocation.x];
    let row = places[first + batch.size.x + invocation.y % batch.size.y];
    let states = load_states(places[column / SIDE + row / SIDE], i32(column % SIDE / 32u), i32(row % SIDE));
    let state = state_at(states, column % 32u);
    tables[invocation.y * batch.size.x + invocation.x] = state_weights[select(state, (state >> batch.plane) & 1u, HAS_COLOURS)];
}
