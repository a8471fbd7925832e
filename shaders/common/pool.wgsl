// Where tiles lie in the pool's textures. A texel is 32 cells of a row, bit 0 leftmost, in four
// bit-planes. Colours are in its r, g and b. A tile of more bit-planes has two *parts*, at consecutive slots.
//
// The pool is one or more banks, each an array texture. A slot has the number of its bank in its
// top byte. The host defines LAYER_COLUMNS and LAYER_ROWS, the parts in each layer of an array,
// and PARTS. `three_planes.wgsl` or `four_planes.wgsl` defines Planes.

const TILE_SIDE = 256;
const TILE_WORDS = 8;

// This slot is always empty, and stands in for every tile that does not exist.
const NO_TILE = 0u;

// The x, y and layer of a slot's top-left texel, within its bank.
fn slot_corner(slot: u32) -> vec3<i32> {
    let row = (slot & 0xffffffu) / LAYER_COLUMNS;
    let tile = vec3(slot % LAYER_COLUMNS, row % LAYER_ROWS, row / LAYER_ROWS);
    return vec3<i32>(tile) * vec3(TILE_WORDS, TILE_SIDE, 1);
}

fn load_from(bank: texture_2d_array<u32>, slot: u32, word: i32, row: i32) -> Planes {
    let corner = slot_corner(slot);
    return from_texel(textureLoad(bank, corner.xy + vec2(word, row), corner.z, 0));
}
