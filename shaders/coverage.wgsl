// Counts each plane in every bin of a view. An invocation takes a bin, which lies within one tile.
// `model::Density` says what is counted under a rule of several states.
//
// The host defines HAS_COLOURS and ONE_STATE.

const FULL_BITS = 15u;

struct Map {
    // The first bin's top-left cell, from the corner of the first tile.
    offset: vec2<u32>,
    // A bin is `1 << level` cells across, and at most 128.
    level: u32,
    tiles_across: u32,
    // The rows of the texture that these bins are for: the first, and the one after the last.
    rows: vec2<u32>,
    // The slot of every tile under the bins, row by row.
    slots: array<u32>,
}

// The host binds the pool after these, and writes `load_word`.
@group(0) @binding(0) var<storage> map: Map;
@group(0) @binding(1) var densities: texture_storage_2d<rgba16uint, write>;

// The cells in each colour; or those that are not empty, three times, and the sum of their states.
fn count_word(slot: u32, word: i32, row: i32, columns: Planes) -> vec4<u32> {
    let cells = load_word(slot, word, row) & columns;
    if HAS_COLOURS {
        return countOneBits(cells);
    }
    var more = Planes();
    if PARTS > 1 {
        more = load_word(slot + 1u, word, row) & columns;
    }
    let states = dot(countOneBits(cells) + 16u * countOneBits(more), Planes(1u, 2u, 4u, 8u));
    return vec4(vec3(countOneBits(any_plane(cells | more))), states);
}

fn count_cells(slot: u32, corner: vec2<i32>, side: i32) -> vec4<u32> {
    let columns = Planes((~0u >> u32(32 - min(side, 32))) << u32(corner.x % 32));
    var count = vec4(0u);
    for (var row = corner.y; row < corner.y + side; row++) {
        for (var x = corner.x; x < corner.x + side; x += 32) {
            count += count_word(slot, x / 32, row, columns);
        }
    }
    return count;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    let bin = invocation.xy;
    let texel = bin + vec2(0u, map.rows[0]);
    if texel.x >= textureDimensions(densities).x || texel.y >= map.rows[1] {
        return;
    }
    let level = map.level;
    let cell = map.offset + (bin << vec2(level));
    let tile = cell / TILE_SIDE;
    let slot = map.slots[tile.y * map.tiles_across + tile.x];
    var count = vec4(0u);
    if slot != NO_TILE {
        count = count_cells(slot, vec2<i32>(cell % TILE_SIDE), 1 << level);
    }
    let mean_state = count.a * ONE_STATE / max(count.r, 1u);
    textureStore(densities, texel, vec4(count.rgb << vec3(FULL_BITS - 2u * level), mean_state));
}
