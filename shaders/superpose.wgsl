// Shows the superposition of the three planes: each pixel's light, with its halo, in the palette.

// The light of the view, small and blurred.
@group(0) @binding(4) var halo: texture_2d<u32>;

fn halo_texel(place: vec2<i32>) -> vec3<f32> {
    let inside = clamp(place, vec2(0), vec2<i32>(textureDimensions(halo)) - 1);
    return vec3<f32>(vec3<i32>(textureLoad(halo, inside, 0).rgb));
}

// A halo is strong even around a few cells, and leaves full cells their own colour.
fn with_halo(light: vec3<f32>, pixel: vec2<u32>) -> vec3<f32> {
    let place = (vec2<f32>(pixel) + 0.5) / frame.halo_side - 0.5;
    let first = vec2<i32>(floor(place));
    let along = fract(place);
    let upper = mix(halo_texel(first), halo_texel(first + vec2(1, 0)), along.x);
    let lower = mix(halo_texel(first + vec2(0, 1)), halo_texel(first + vec2(1, 1)), along.x);
    let around = mix(upper, lower, along.y) / FULL;
    return light + around * (frame.glow * (1.0 - brightest(light)) / (brightest(around) + HALO_KNEE));
}

// Applies the exposure. The hue is kept, and so are black and full brightness.
fn exposed(light: vec3<f32>) -> vec3<f32> {
    return light * (frame.exposure / (1.0 + (frame.exposure - 1.0) * brightest(light)));
}

// The eight states are the corners of a cube, and the light is a place inside it.
fn in_palette(light: vec3<f32>) -> vec4<f32> {
    let plain = mix(frame.colours[0], frame.colours[1], light.r);
    let green = mix(frame.colours[2], frame.colours[3], light.r);
    let blue = mix(frame.colours[4], frame.colours[5], light.r);
    let cyan = mix(frame.colours[6], frame.colours[7], light.r);
    return mix(mix(plain, green, light.g), mix(blue, cyan, light.g), light.b);
}

// Black on white: the cell's letter if there is room for it, and otherwise a grey.
fn printed(light: vec3<f32>, bin: vec2<i32>, within: vec2<i32>) -> f32 {
    if frame.cell_side < SMALLEST_LETTERED {
        return 1.0 - brightest(light);
    }
    let dot_side = frame.cell_side / SMALLEST_LETTERED;
    let place = (vec2<u32>(within) - (frame.cell_side - GLYPH_SIDE * dot_side) / 2u) / dot_side;
    let colour = dot(vec3<u32>(light > vec3(0.0)), vec3(1u, 2u, 4u));
    let glyph = GLYPHS[select(colour, min(bin_at(bin).a / ONE_STATE, 7u), TINTED)];
    let inked = all(place < vec2(GLYPH_SIDE)) && ((glyph >> ((place.y * GLYPH_SIDE + place.x) & 31u)) & 1u) == 1u;
    return select(1.0, 0.0, inked);
}

@fragment
fn shade(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = vec2<u32>(position.xy) - frame.corner;
    let here = under(pixel);
    let columns = here.columns;
    let rows = here.rows;
    let within = vec2(columns.within, rows.within);
    let is_beyond = columns.count == 0 || rows.count == 0;
    var light = light_of(columns, rows);
    if IN_SYMBOLS {
        return on_target(vec3(select(printed(light, vec2(columns.first, rows.first), within), 1.0, is_beyond)));
    }
    light *= here.inside;
    if GLOWS {
        light = with_halo(light, pixel);
    }
    let line = (frame.colours[9] - frame.colours[0]) * (f32(frame.is_ruled) * (1.0 - here.inside));
    var colour = in_palette(exposed(light));
    if TINTED {
        colour = mix(frame.colours[0], vec4(tint_under(columns, rows), 1.0), brightest(exposed(light)));
    }
    return on_target(select(colour + line, frame.colours[8], is_beyond).rgb);
}
