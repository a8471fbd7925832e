// Conway's rule as a tutorial would write it, on a torus: one texel and one invocation a cell.
// `lifeplus bench` measures the engine against this.

@group(0) @binding(0) var source: texture_2d<u32>;
@group(0) @binding(1) var destination: texture_storage_2d<rgba8uint, write>;

fn cell(x: u32, y: u32) -> vec3<u32> {
    return textureLoad(source, vec2(x, y), 0).rgb;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    let size = textureDimensions(source);
    let here = invocation.xy;
    if any(here >= size) {
        return;
    }
    let before = select(here, size, here == vec2(0u)) - 1u;
    let after = select(here + 1u, vec2(0u), here + 1u == size);
    let count = cell(before.x, before.y) + cell(here.x, before.y) + cell(after.x, before.y)
        + cell(before.x, here.y) + cell(after.x, here.y)
        + cell(before.x, after.y) + cell(here.x, after.y) + cell(after.x, after.y);
    let alive = (count | cell(here.x, here.y)) == vec3(3u);
    textureStore(destination, here, vec4(vec3<u32>(alive), 0u));
}
