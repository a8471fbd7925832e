// The first step to a halo: the light of the view at a fraction of its size.

@fragment
fn gather(@builtin(position) position: vec4<f32>) -> @location(0) vec4<u32> {
    let light = light_of(span(u32(position.x), 0u), span(u32(position.y), 1u));
    return vec4(vec3<u32>(light * FULL), 0u);
}
