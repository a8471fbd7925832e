// What every render pass needs in order to fill its target.
//
// The host defines SRGB_TARGET, for a target that encodes what it is given.

// One triangle that covers the viewport.
@vertex
fn cover(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2(f32(vertex & 1u), f32(vertex >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

// What to write so that the target holds `colour`.
fn on_target(colour: vec3<f32>) -> vec4<f32> {
    let linear = select(pow((colour + 0.055) / 1.055, vec3(2.4)), colour / 12.92, colour <= vec3(0.04045));
    return vec4(select(colour, linear, SRGB_TARGET), 1.0);
}
