// How much light of each plane there is in a pixel, from the bins under it.
//
// `render::picture` does the same on the CPU. The host defines the constants of `render::style`, and which looks are
// on.

// The bins under one column or row of pixels. A count of 0 means beyond a side of the board.
struct Span {
    first: i32,
    count: i32,
    // How many pixels of the same cell come before these.
    within: i32,
    // The weights of the first bin and the last. The rest weigh 1.
    ends: vec2<f32>,
}

// What lies under a pixel.
struct Under {
    columns: Span,
    rows: Span,
    // The share of the pixel that is not a line between cells.
    inside: f32,
}

struct Frame {
    // The pixel of the target at which the view starts.
    corner: vec2<u32>,
    // From a bin of the densities to the same bin of the memory.
    to_memory: vec2<i32>,
    // 1 for each plane to show.
    planes: vec3<f32>,
    // How many whole pixels a cell is across.
    cell_side: u32,
    tone: Tone,
    glow: f32,
    // The pixels across a texel of the halo.
    halo_side: f32,
    exposure: f32,
    is_ruled: u32,
    // The side of an icon in `tints.wgsl`, or 0.
    icon_side: u32,
    // Each state's colour, then the colours beyond the board and of the grid.
    colours: array<vec4<f32>, 10>,
    skew: Skew,
}

// Some bins, added up by their weights.
struct Sum {
    values: vec4<f32>,
    // The total weight of the bins that are not empty.
    occupied: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
// The span of each column in its first row, and of each row in its second.
@group(0) @binding(1) var spans: texture_2d<i32>;
@group(0) @binding(2) var densities: texture_2d<u32>;
// The output of `remember.wgsl`.
@group(0) @binding(3) var memory: texture_2d<u32>;

fn span(pixel: u32, axis: u32) -> Span {
    let texel = textureLoad(spans, vec2(pixel, axis), 0);
    return Span(texel.x, texel.y, texel.z, vec2(f32(texel.w & 0xffff), f32(texel.w >> 16u)) / WHOLE);
}

fn under(pixel: vec2<u32>) -> Under {
    if IN_HEXAGONS {
        return under_skewed(frame.skew, pixel);
    }
    let columns = span(pixel.x, 0u);
    let rows = span(pixel.y, 1u);
    return Under(columns, rows, f32(frame.is_ruled == 0u || min(columns.within, rows.within) > 0));
}

fn weight(span: Span, index: i32) -> f32 {
    return select(select(1.0, span.ends.y, index == span.count - 1), span.ends.x, index == 0);
}

fn total_weight(span: Span) -> f32 {
    return max(span.ends.x + span.ends.y + f32(span.count - 2), 1.0);
}

fn add_up(bins: texture_2d<u32>, offset: vec2<i32>, columns: Span, rows: Span) -> Sum {
    let first = vec2(columns.first, rows.first) + offset;
    let start = max(-first, vec2(0));
    let end = min(vec2(columns.count, rows.count), vec2<i32>(textureDimensions(bins)) - first);
    var sum = Sum();
    for (var y = start.y; y < end.y; y++) {
        let height = weight(rows, y);
        for (var x = start.x; x < end.x; x++) {
            let bin = vec4<f32>(vec4<i32>(textureLoad(bins, first + vec2(x, y), 0)));
            let share = select(0.0, weight(columns, x) * height, dot(bin.rgb, frame.planes) > 0.0);
            sum.values += share * bin;
            sum.occupied += share;
        }
    }
    return Sum(sum.values * vec4(frame.planes, 1.0), sum.occupied);
}

// White, yellow, red, magenta and blue, as age goes up by doublings.
fn of_age(age: f32) -> vec3<f32> {
    let along = 4.0 * log2(max(age, 1.0)) / log2(OLD);
    return saturate(vec3(4.0 - along, 2.0 - along, abs(along - 1.5) - 0.5));
}

fn light_of(columns: Span, rows: Span) -> vec3<f32> {
    // Life that covers part of a pixel is toned as if it covered all, and then dimmed. The root is
    // the display's gamma, so an edge that crosses a pixel gives out the same light wherever it is.
    let life = add_up(densities, vec2(0), columns, rows);
    let covered = clamp(life.occupied, 1e-6, 1.0);
    let density = life.values.rgb / (FULL * total_weight(columns) * total_weight(rows) * covered);
    let light = toned(density, frame.tone) * sqrt(covered);
    if !REMEMBERS {
        return light;
    }
    let past = add_up(memory, frame.to_memory, columns, rows);
    let warmth = past.values.rgb / (FULL * max(past.occupied, 1.0));
    if BY_ACTIVITY {
        return max(warmth, RESTING * light);
    }
    if BY_AGE {
        let aged = brightest(light) * of_age(past.values.a / max(life.occupied, 1e-6));
        return aged + vec3(0.0, 0.0, TRAIL * brightest(warmth) * (1.0 - covered));
    }
    return max(light, TRAIL * warmth * (1.0 - brightest(light)));
}
