// Some cells of one word of a ghost. Mirrors `tiles::GhostWord`; `tiles/glue.rs` explains ghosts.

const WORKGROUP = 64;

struct Word {
    slot: u32,
    first_tap: u32,
    // A byte each for the first cell's x and y, and then how many cells there are.
    cells: u32,
}

@group(0) @binding(0) var<storage> words: array<Word>;
