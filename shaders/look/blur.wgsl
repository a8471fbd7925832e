// Spreads light along one axis. The host defines WEIGHTS, from the middle out to REACH.

@group(0) @binding(0) var<uniform> axis: vec4<i32>;
@group(0) @binding(1) var light: texture_2d<u32>;

@fragment
fn blur(@builtin(position) position: vec4<f32>) -> @location(0) vec4<u32> {
    let last = vec2<i32>(textureDimensions(light)) - 1;
    var sum = vec4(0.0);
    for (var step = -REACH; step <= REACH; step++) {
        let place = clamp(vec2<i32>(position.xy) + step * axis.xy, vec2(0), last);
        sum += WEIGHTS[abs(step)] * vec4<f32>(vec4<i32>(textureLoad(light, place, 0)));
    }
    return vec4<u32>(sum);
}
