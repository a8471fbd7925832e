// Steps tiles by up to 16 generations in registers, which suits a GPU with many lanes.
//
// A workgroup takes one strip of a tile, with 16 rows of margin above and below, and each
// invocation holds a band of ROWS rows. Every generation, bands pass their first and last rows to
// their neighbours through workgroup memory. Depth is only a loop count, and costs no registers.
//
// The host defines ROWS and WORKGROUP.

const MARGIN = 16;
const_assert ROWS * WORKGROUP >= TILE_SIDE + 2 * MARGIN;

const FIRST = 0;
const LAST = 1;

// By edge, word, plane and band, so that neighbouring lanes use neighbouring banks.
var<workgroup> edges: array<array<array<array<u32, WORKGROUP>, 3>, SPAN>, 2>;

fn store_edge(edge: i32, band: i32, row: Window) {
    for (var i = 0; i < SPAN; i++) {
        if SOURCES.r == 0 {
            edges[edge][i][0][band] = row[i].r;
        }
        if SOURCES.g == 1 {
            edges[edge][i][1][band] = row[i].g;
        }
        if SOURCES.b == 2 {
            edges[edge][i][2][band] = row[i].b;
        }
    }
}

// The outer ends of the margins are wrong anyway, so the band's index is simply clamped.
fn load_edge(edge: i32, wanted: i32) -> Window {
    let band = clamp(wanted, 0, WORKGROUP - 1);
    var row: Window;
    for (var i = 0; i < SPAN; i++) {
        row[i] = from_planes(Planes(edges[edge][i][0][band], edges[edge][i][1][band], edges[edge][i][2][band]));
    }
    return row;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    // Private variables may differ between invocations, so they cannot decide who meets a barrier.
    let own_job = jobs[work.first + i32(group.x) / STRIPS_ACROSS];
    let own_word = i32(group.x) % STRIPS_ACROSS * WIDTH;
    if strip_sleeps(part_awake(own_job), own_word) {
        return;
    }
    job = own_job;
    first_word = own_word;
    find_sides();
    let part = part_on_board(job);
    let band = i32(lane);
    let top = part.first.y - MARGIN + band * ROWS;

    var rows: array<Window, ROWS>;
    for (var r = 0; r < ROWS; r++) {
        rows[r] = load_window(top + r);
    }

    for (var generation = 0; generation < work.depth; generation++) {
        begin_generation(generation);
        store_edge(FIRST, band, rows[0]);
        store_edge(LAST, band, rows[ROWS - 1]);
        workgroupBarrier();
        var around: array<Window, ROWS + 2>;
        around[0] = load_edge(LAST, band - 1);
        for (var r = 0; r < ROWS; r++) {
            around[r + 1] = rows[r];
        }
        for (var r = 0; r < ROWS; r++) {
            // Loaded last, when the row above the band has given up its registers.
            if r == ROWS - 1 {
                around[ROWS + 1] = load_edge(FIRST, band + 1);
            }
            rows[r] = step_row(around[r], around[r + 1], around[r + 2], top + r);
        }
        workgroupBarrier();
    }

    for (var r = 0; r < ROWS; r++) {
        if top + r >= part.first.y && top + r < part.end.y {
            store_window(rows[r], top + r);
        }
    }
}
