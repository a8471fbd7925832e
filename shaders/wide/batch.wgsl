// What the passes of a convolution are told about a batch of panels. `model::logic::convolution` explains the method,
// and `gpu::convolution` the passes.

const SIDE = 256u;

struct Batch {
    // The size of each panel's table. The tables lie one after another, row by row.
    size: vec2<u32>,
    panels: u32,
    tiles: u32,
    // The colour that is being summed.
    plane: u32,
    // For `integrate`, the entries from one to the next along a step, and in a part that is summed by itself.
    stride: u32,
    segment: u32,
    // For `store`, the bank that is being written.
    bank: u32,
    // The start and end of the taps for a cell whose x + y is even, and then for the others.
    tap_ends: vec4<u32>,
    // The start and end of the runs of sums for birth, and then for survival.
    run_ends: vec4<u32>,
}

// A tile that is to be stepped.
struct Target {
    // Its cells that are on the board.
    first: vec2<i32>,
    end: vec2<i32>,
    // The entry of the tables at its corner, and the parity of x + y there.
    corner: i32,
    parity: u32,
    slot: u32,
}

@group(0) @binding(0) var<uniform> batch: Batch;

// Where a tile's sums for one plane start. They go row by row.
fn first_sum(plane: u32, tile: u32) -> u32 {
    return (plane * batch.tiles + tile) * SIDE * SIDE;
}
