// Makes a volume a quarter the size each way, packed the same way, in which a cell has every plane that any of its
// 4×4×4 cells has. Rays cross an empty coarse cell in one step.

@group(0) @binding(0) var fine: texture_3d<u32>;
@group(0) @binding(1) var coarse: texture_storage_3d<rgba32uint, write>;

// Packs each word into eight bits, each the OR of four.
fn squeeze(words: vec4<u32>) -> vec4<u32> {
    var bits = words | (words >> vec4(1u));
    bits = (bits | (bits >> vec4(2u))) & vec4(0x11111111u);
    bits = (bits | (bits >> vec4(3u))) & vec4(0x03030303u);
    bits = (bits | (bits >> vec4(6u))) & vec4(0x000f000fu);
    return (bits | (bits >> vec4(12u))) & vec4(0xffu);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    let size = textureDimensions(coarse);
    let at = vec3(invocation.x % size.x, invocation.x / size.x, invocation.y);
    if at.y >= size.y {
        return;
    }
    let fine_size = textureDimensions(fine);
    var texel = vec4(0u);
    for (var x = 0u; x < min(4u, fine_size.x - 4u * at.x); x++) {
        var column = vec4(0u);
        for (var row = 0u; row < 16u; row++) {
            column |= textureLoad(fine, min(4u * at + vec3(x, row % 4u, row / 4u), fine_size - 1u), 0);
        }
        texel |= squeeze(column) << vec4(8u * x);
    }
    textureStore(coarse, at, texel);
}
