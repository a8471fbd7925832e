// Turns the densities of the three planes into light. The host defines FULL.

// Mirrors `render::tone::Tone`, which explains it.
struct Tone {
    gain: vec3<f32>,
    black: f32,
    dimmest: f32,
    straightness: f32,
    is_by_plane: u32,
}

fn brightest(light: vec3<f32>) -> f32 {
    return max(max(light.r, light.g), light.b);
}

fn toned(density: vec3<f32>, tone: Tone) -> vec3<f32> {
    let stretched = max(density * tone.gain - tone.black, density / 1024.0);
    if tone.is_by_plane != 0u {
        return sqrt(saturate(stretched));
    }
    let densest = max(brightest(stretched), 1e-20);
    let level = min(densest, 1.0);
    let curved = mix(sqrt(level), level, tone.straightness);
    return stretched * (mix(tone.dimmest, 1.0, curved) / densest);
}
