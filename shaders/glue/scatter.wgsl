// Writes the gathered cells into the ghosts of one bank.

@group(0) @binding(1) var<storage> gathered: array<Planes>;
@group(0) @binding(2) var<uniform> bank: vec4<u32>;
@group(0) @binding(3) var destination: texture_storage_2d_array<rgba32uint, write>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    if invocation.x >= arrayLength(&words) {
        return;
    }
    let word = words[invocation.x];
    if word.slot >> 24u == bank.x {
        let corner = slot_corner(word.slot);
        let place = vec2((word.cells & 0xffu) / 32u, (word.cells >> 8u) & 0xffu);
        textureStore(destination, corner.xy + vec2<i32>(place), corner.z, gathered[invocation.x]);
    }
}
