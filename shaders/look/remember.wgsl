// Updates a view's memory: each bin's fading brightness ("warmth") in each plane, and its age. `render::memory` says
// how the grids line up, and does the same on the CPU.

struct Recall {
    to_now: vec2<i32>,
    to_before: vec2<i32>,
    to_past: vec2<i32>,
    past_shifts: vec2<u32>,
    known: vec4<i32>,
    tone: Tone,
    kept: f32,
    elapsed: u32,
    change_gain: f32,
    warmth: f32,
}

@group(0) @binding(0) var<uniform> recall: Recall;
@group(0) @binding(1) var now: texture_2d<u32>;
// The densities an even number of generations ago.
@group(0) @binding(2) var before: texture_2d<u32>;
// The previous output of this pass.
@group(0) @binding(3) var past: texture_2d<u32>;

fn bin_or(bins: texture_2d<u32>, place: vec2<i32>, outside: vec4<u32>) -> vec4<u32> {
    let inside = clamp(place, vec2(0), vec2<i32>(textureDimensions(bins)) - 1);
    return select(outside, textureLoad(bins, inside, 0), all(inside == place));
}

@fragment
fn remember(@builtin(position) position: vec4<f32>) -> @location(0) vec4<u32> {
    let bin = vec2<i32>(position.xy);
    let density = bin_or(now, bin + recall.to_now, vec4(0u));
    let was_seen = all(bin >= recall.known.xy) && all(bin < recall.known.zw);
    let earlier = bin_or(before, bin + recall.to_before, select(density, vec4(0u), was_seen));
    let place = ((bin << vec2(recall.past_shifts.x)) + recall.to_past) >> vec2(recall.past_shifts.y);
    let last = bin_or(past, place, vec4(0u));

    let life = vec3<f32>(vec3<i32>(density.rgb)) / FULL;
    let change_of_state = min(f32(abs(i32(density.a) - i32(earlier.a))) / ONE_STATE, 1.0);
    let change = max(abs(life - vec3<f32>(vec3<i32>(earlier.rgb)) / FULL), life * change_of_state);
    let fresh = select(toned(life, recall.tone), sqrt(saturate(change * recall.change_gain)), recall.change_gain > 0.0);
    let warmth = max(fresh * FULL * recall.warmth, vec3<f32>(vec3<i32>(last.rgb)) * recall.kept);
    let age = select(1u, min(last.a + recall.elapsed, u32(OLD)), last.a > 0u && brightest(change) == 0.0);
    return vec4(vec3<u32>(vec3<i32>(warmth)), select(0u, age, brightest(life) > 0.0));
}
