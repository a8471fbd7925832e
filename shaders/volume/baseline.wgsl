// A volume's rule as a tutorial would write it, on a wrapping board: one texel and one invocation a
// cell. `lifeplus bench` measures the engine against this. The host defines BIRTH and SURVIVAL.

@group(0) @binding(0) var source: texture_3d<u32>;
@group(0) @binding(1) var destination: texture_storage_3d<rgba8uint, write>;

fn row(xs: vec3<u32>, y: u32, z: u32) -> vec3<u32> {
    return textureLoad(source, vec3(xs[0], y, z), 0).rgb + textureLoad(source, vec3(xs[1], y, z), 0).rgb
        + textureLoad(source, vec3(xs[2], y, z), 0).rgb;
}

fn layer(xs: vec3<u32>, ys: vec3<u32>, z: u32) -> vec3<u32> {
    return row(xs, ys[0], z) + row(xs, ys[1], z) + row(xs, ys[2], z);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    let size = textureDimensions(source);
    let here = vec3(invocation.x % size.x, invocation.x / size.x, invocation.y);
    if here.y >= size.y {
        return;
    }
    let before = select(here, size, here == vec3(0u)) - 1u;
    let after = select(here + 1u, vec3(0u), here + 1u == size);
    let xs = vec3(before.x, here.x, after.x);
    let ys = vec3(before.y, here.y, after.y);
    let cell = textureLoad(source, here, 0).rgb;
    let count = layer(xs, ys, before.z) + layer(xs, ys, here.z) + layer(xs, ys, after.z) - cell;
    let fates = select(vec3(BIRTH), vec3(SURVIVAL), cell == vec3(1u));
    textureStore(destination, here, vec4((fates >> count) & vec3(1u), 0u));
}
