// The colours and icons of a rule's states. `render::tints` describes the table, and does the same on the CPU.

@group(0) @binding(5) var tints: texture_2d<u32>;

fn tint_entry(state: u32, row: u32) -> vec3<f32> {
    let packed = textureLoad(tints, vec2(min(state, textureDimensions(tints).x - 1u), row), 0).r;
    return vec3<f32>((vec3(packed) >> vec3(16u, 8u, 0u)) & vec3(255u)) / 255.0;
}

// A mean state that is not whole has a colour between those of the states on either side.
fn tint_of(state: u32, row: u32) -> vec3<f32> {
    let whole = state / ONE_STATE;
    return mix(tint_entry(whole, row), tint_entry(whole + 1u, row), f32(state % ONE_STATE) / ONE_STATE);
}

fn bin_at(place: vec2<i32>) -> vec4<u32> {
    let inside = clamp(place, vec2(0), vec2<i32>(textureDimensions(densities)) - 1);
    return textureLoad(densities, inside, 0) * u32(all(inside == place));
}

// The colour of the life under a pixel.
fn tint_under(columns: Span, rows: Span) -> vec3<f32> {
    let side = frame.icon_side;
    let within = vec2(u32(columns.within), u32(rows.within));
    let place = min(within * side / max(frame.cell_side, 1u), vec2(max(side, 1u) - 1u));
    let row = u32(side > 0u) * (1u + place.y * side + place.x);
    var sum = vec4(tint_entry(0u, 0u), 1.0) * 1e-9;
    for (var y = 0; y < rows.count; y++) {
        for (var x = 0; x < columns.count; x++) {
            let bin = bin_at(vec2(columns.first + x, rows.first + y));
            sum += vec4(tint_of(bin.a, row), 1.0) * (weight(columns, x) * weight(rows, y) * f32(bin.r));
        }
    }
    return sum.rgb / sum.a;
}
