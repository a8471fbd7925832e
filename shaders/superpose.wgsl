// Shows the superposition of the three planes: each pixel takes its colour from the bins under it.
//
// All results are whole numbers, so that every GPU draws exactly what `render::picture` draws.
// The host defines FULL, and the constants of `render::style`.

// The bins under one column or row of pixels. None means beyond a side of the board.
struct Span {
    first: i32,
    count: i32,
    // How many pixels of the same cell come before these.
    within: i32,
}

struct Frame {
    // The pixel of the target at which the view starts.
    corner: vec2<u32>,
    // The planes to show, as a cell's state.
    planes: u32,
    style: u32,
    // How many whole pixels a cell is across.
    cell_side: u32,
}

@group(0) @binding(0) var densities: texture_2d<u32>;
@group(0) @binding(1) var<uniform> frame: Frame;
// The span of each column in its first row, and of each row in its second.
@group(0) @binding(2) var spans: texture_2d<i32>;

fn span(pixel: u32, axis: u32) -> Span {
    let texel = textureLoad(spans, vec2(pixel, axis), 0);
    return Span(texel.x, texel.y, texel.z);
}

// Integer division is slow everywhere. A float's may be slightly off, so the nearest whole
// quotient is checked.
fn divide_up(dividend: vec3<u32>, divisor: u32) -> vec3<u32> {
    let nearest = vec3<u32>(vec3<i32>(vec3<f32>(vec3<i32>(dividend)) / f32(i32(divisor)) + 0.5));
    return nearest + vec3<u32>(nearest * divisor < dividend);
}

fn mean_density(columns: Span, rows: Span) -> vec3<u32> {
    let first = vec2(columns.first, rows.first);
    let start = max(first, vec2(0));
    let end = min(first + vec2(columns.count, rows.count), vec2<i32>(textureDimensions(densities)));
    var sum = vec3(0u);
    for (var y = start.y; y < end.y; y++) {
        for (var x = start.x; x < end.x; x++) {
            sum += textureLoad(densities, vec2(x, y), 0).rgb;
        }
    }
    return divide_up(sum, u32(columns.count * rows.count));
}

// Rounded down, and checked in the same way.
fn whole_root(square: u32) -> u32 {
    let nearest = u32(sqrt(f32(square)) + 0.5);
    return nearest - u32(nearest * nearest > square);
}

// The hue is the planes' proportions, and the brightness rises from DIMMEST with the root of the
// densest plane, so that a lone cell shows and a full pixel is 255.
fn tone(density: vec3<u32>) -> vec3<u32> {
    const RANGE = 255u - DIMMEST;
    let densest = max(max(density.r, density.g), max(density.b, 1u));
    let brightness = DIMMEST + whole_root(densest * RANGE * RANGE / FULL);
    return divide_up(density * brightness, densest);
}

// Black on white: the cell's letter if there is room for it, and otherwise a grey.
fn printed(density: vec3<u32>, within: vec2<i32>) -> u32 {
    if frame.cell_side < SMALLEST_LETTERED {
        let levels = tone(density);
        return 255u - max(max(levels.r, levels.g), levels.b);
    }
    let dot_side = frame.cell_side / SMALLEST_LETTERED;
    let place = (vec2<u32>(within) - (frame.cell_side - GLYPH_SIDE * dot_side) / 2u) / dot_side;
    let glyph = GLYPHS[dot(min(density, vec3(1u)), vec3(1u, 2u, 4u))];
    let inked = all(place < vec2(GLYPH_SIDE)) && ((glyph >> ((place.y * GLYPH_SIDE + place.x) & 31u)) & 1u) == 1u;
    return select(255u, 0u, inked);
}

@fragment
fn shade(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = vec2<u32>(position.xy) - frame.corner;
    let columns = span(pixel.x, 0u);
    let rows = span(pixel.y, 1u);
    var levels = select(BEYOND, vec3(255u), frame.style == SYMBOLS);
    if columns.count > 0 && rows.count > 0 {
        let shown = (vec3(frame.planes) >> vec3(0u, 1u, 2u)) & vec3(1u);
        let density = mean_density(columns, rows) * shown;
        let within = vec2(columns.within, rows.within);
        if frame.style == SYMBOLS {
            levels = vec3(printed(density, within));
        } else {
            let ruled = frame.style == RULED && frame.cell_side >= SMALLEST_RULED;
            levels = select(tone(density), GRID, ruled && any(within == vec2(0)));
        }
    }
    return on_target(vec3<f32>(levels) / 255.0);
}
