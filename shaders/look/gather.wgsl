// The first pass of the halo: the light of the view at a fraction of its size.

@fragment
fn gather(@builtin(position) position: vec4<f32>) -> @location(0) vec4<u32> {
    let here = under(vec2<u32>(position.xy));
    let light = light_of(here.columns, here.rows);
    return vec4(vec3<u32>(light * FULL), 0u);
}
