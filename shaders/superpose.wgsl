// Shows the superposition of the three planes: each pixel takes its colour from the bins under it.
//
// All arithmetic is in integers, so that every GPU draws exactly what `render::picture` draws.
// The host defines FULL, DIMMEST, BEYOND, and SRGB_TARGET for a target that encodes what it is given.

// The bins under one column or row of pixels. None means beyond a side of the board.
struct Span {
    first: i32,
    count: i32,
}

struct Frame {
    // The pixel of the target at which the view starts.
    corner: vec2<u32>,
    width: u32,
    // The planes to show, as a cell's state.
    planes: u32,
    // Of each column, then of each row.
    spans: array<Span>,
}

@group(0) @binding(0) var densities: texture_2d<u32>;
@group(0) @binding(1) var<storage> frame: Frame;

// One triangle that covers the viewport.
@vertex
fn cover(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2(f32(vertex & 1u), f32(vertex >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn divide_up(dividend: vec3<u32>, divisor: u32) -> vec3<u32> {
    return (dividend + divisor - 1u) / divisor;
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

// Rounded down. A GPU's square root may be slightly off, so the nearest whole root is checked.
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

fn srgb_to_linear(colour: vec3<f32>) -> vec3<f32> {
    return select(pow((colour + 0.055) / 1.055, vec3(2.4)), colour / 12.92, colour <= vec3(0.04045));
}

@fragment
fn shade(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = vec2<u32>(position.xy) - frame.corner;
    let columns = frame.spans[pixel.x];
    let rows = frame.spans[frame.width + pixel.y];
    var levels = BEYOND;
    if columns.count > 0 && rows.count > 0 {
        let shown = (vec3(frame.planes) >> vec3(0u, 1u, 2u)) & vec3(1u);
        levels = tone(mean_density(columns, rows) * shown);
    }
    let colour = vec3<f32>(levels) / 255.0;
    return vec4(select(colour, srgb_to_linear(colour), SRGB_TARGET), 1.0);
}
