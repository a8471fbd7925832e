// Writes the next generation of the tiles in one bank, from their cells' sums. An invocation takes a word.
//
// The host defines HAS_COLOURS, STATES and SOURCES, and binds the pool after these.

@group(0) @binding(1) var<storage> targets: array<Target>;
// The first and last sum of each run.
@group(0) @binding(2) var<storage> runs: array<vec2<i32>>;
@group(0) @binding(3) var<storage> sums: array<i32>;
@group(0) @binding(4) var destination: texture_storage_2d_array<rgba32uint, write>;

fn lives(is_alive: bool, sum: i32) -> bool {
    let ends = select(batch.run_ends.xy, batch.run_ends.zw, is_alive);
    var is_within = false;
    for (var index = ends.x; index < ends.y; index++) {
        is_within |= sum >= runs[index].x && sum <= runs[index].y;
    }
    return is_within;
}

// `cell` counts through the cells of a tile.
fn next_state(state: u32, tile: u32, cell: u32) -> u32 {
    if !HAS_COLOURS {
        let faded = select((state + 1u) % STATES, 0u, state == 0u);
        return select(faded, 1u, state <= 1u && lives(state == 1u, sums[first_sum(0u, tile) + cell]));
    }
    var next = 0u;
    for (var plane = 0; plane < 3; plane++) {
        if SOURCES[plane] == plane {
            next |= u32(lives(((state >> u32(plane)) & 1u) == 1u, sums[first_sum(u32(plane), tile) + cell])) << u32(plane);
        } else {
            next |= ((next >> u32(SOURCES[plane])) & 1u) << u32(plane);
        }
    }
    return next;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    let tile = targets[invocation.y];
    let word = i32(invocation.x) % TILE_WORDS;
    let row = i32(invocation.x) / TILE_WORDS;
    if tile.slot >> 24u != batch.bank || row < tile.first.y || row >= tile.end.y {
        return;
    }
    let old = load_states(tile.slot, word, row);
    var next: States;
    for (var left = bits_between(tile.first.x - 32 * word, tile.end.x - 32 * word); left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        next = with_state(next, bit, next_state(state_at(old, bit), invocation.y, 32u * invocation.x + bit));
    }
    for (var part = 0; part < PARTS; part++) {
        let corner = slot_corner(tile.slot + u32(part));
        textureStore(destination, corner.xy + vec2(word, row), corner.z, next[part]);
    }
}
