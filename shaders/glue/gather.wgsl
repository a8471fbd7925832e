// Collects the cells that each word of the ghosts stands for. A dispatch cannot write the texture that
// it reads, so they go into a buffer.

struct Tap {
    slot: u32,
    // x in the low half, and y in the high.
    place: u32,
}

// The host binds the pool after these, and writes `load_word`.
@group(0) @binding(1) var<storage, read_write> gathered: array<Planes>;
@group(0) @binding(2) var<storage> taps: array<Tap>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    if invocation.x >= arrayLength(&words) {
        return;
    }
    let word = words[invocation.x];
    var cells = Planes();
    for (var bit = 0u; bit < (word.cells >> 16u); bit++) {
        let tap = taps[word.first_tap + bit];
        let x = tap.place & 0xffffu;
        let source = load_word(tap.slot, i32(x / 32u), i32(tap.place >> 16u));
        cells |= ((source >> Planes(x % 32u)) & Planes(1u)) << Planes(bit);
    }
    gathered[invocation.x] = cells << Planes(word.cells % 32u);
}
