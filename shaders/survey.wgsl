// Reduces each of some tiles of a bank to its populations, the box around its life, and the box around
// what the last pass changed. A workgroup takes a tile, and an invocation one column of its words.

const WORKGROUP = 32;

// Zero means empty, so the near edges are kept as distances from the far ones.
struct Box {
    from_right: atomic<u32>,
    from_bottom: atomic<u32>,
    right: atomic<u32>,
    bottom: atomic<u32>,
}

struct Report {
    // Red, green, blue and any.
    population: array<atomic<u32>, 4>,
    // Around the life, then around the change.
    boxes: array<Box, 2>,
}

@group(0) @binding(0) var current: texture_2d_array<u32>;
@group(0) @binding(1) var previous: texture_2d_array<u32>;
@group(0) @binding(2) var<storage> slots: array<u32>;
@group(0) @binding(3) var<storage, read_write> reports: array<Report>;

// The cells found so far in one column of words.
struct Found {
    columns: u32,
    top: i32,
    bottom: i32,
}

fn including(found: Found, cells: u32, row: i32) -> Found {
    let top = select(found.top, row, found.columns == 0u);
    return Found(found.columns | cells, top, select(found.bottom, row + 1, cells != 0u));
}

fn widen(tile: u32, box: u32, word: i32, found: Found) {
    if found.columns != 0u {
        let left = 32u * u32(word) + firstTrailingBit(found.columns);
        let right = 32u * u32(word) + firstLeadingBit(found.columns) + 1u;
        atomicMax(&reports[tile].boxes[box].from_right, TILE_SIDE - left);
        atomicMax(&reports[tile].boxes[box].from_bottom, u32(TILE_SIDE - found.top));
        atomicMax(&reports[tile].boxes[box].right, right);
        atomicMax(&reports[tile].boxes[box].bottom, u32(found.bottom));
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let tile = group.x;
    let slot = slots[tile];
    let word = i32(lane) % TILE_WORDS;

    var population = vec4(0u);
    var life = Found();
    var change = Found();
    for (var row = i32(lane) / TILE_WORDS; row < TILE_SIDE; row += WORKGROUP / TILE_WORDS) {
        let cells = load_from(current, slot, word, row);
        var alive = cells;
        var changed = cells ^ load_from(previous, slot, word, row);
        if PARTS > 1 {
            let more = load_from(current, slot + 1u, word, row);
            alive |= more;
            changed |= more ^ load_from(previous, slot + 1u, word, row);
        }
        population += countOneBits(vec4(cells.rgb, any_plane(alive)));
        life = including(life, any_plane(alive), row);
        change = including(change, any_plane(changed), row);
    }

    for (var i = 0; i < 4; i++) {
        atomicAdd(&reports[tile].population[i], population[i]);
    }
    widen(tile, 0u, word, life);
    widen(tile, 1u, word, change);
}
