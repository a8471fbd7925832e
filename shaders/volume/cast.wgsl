// Casts a ray for each pixel through the packed cells of a volume, and shades the cube that it meets.

struct Shot {
    // Each turns a pixel's (x, y, 1) into its ray's start, or its direction.
    start: mat3x3<f32>,
    direction: mat3x3<f32>,
    // The cells that are shown: from `low`, up to but not including `high`.
    low: vec3<i32>,
    // The planes that are shown, as a cell's state.
    planes: u32,
    high: vec3<i32>,
    // Whether this is one slice seen face on for editing, and so unlit.
    is_slice: u32,
    // The colour of each state. The first is the background.
    colours: array<vec4<f32>, 8>,
}

@group(0) @binding(0) var cells: texture_3d<u32>;
@group(0) @binding(1) var fours: texture_3d<u32>;
@group(0) @binding(2) var sixteens: texture_3d<u32>;
@group(0) @binding(3) var<uniform> shot: Shot;

// These colours are offsets from the background.
const OUTSIDE = vec3(0.045, 0.047, 0.058);
const WALL = vec3(0.082, 0.085, 0.096);
const FRAME = vec3(0.31, 0.315, 0.36);

// The light on faces across each axis. z runs downwards, so the last is on the tops.
const LIGHT = vec3(0.62, 0.8, 1.0);

struct Ray {
    start: vec3<f32>,
    // No component is zero.
    direction: vec3<f32>,
}

// Where a ray passes through a face: how far along, and which axis the face is across.
struct Crossing {
    distance: f32,
    across: vec3<bool>,
}

// The background, made lighter if it is dark and darker if it is light.
fn from_background(shade: vec3<f32>) -> vec3<f32> {
    let background = shot.colours[0].rgb;
    return select(background + shade, background - shade.bgr, dot(background, vec3(1.0)) > 1.5);
}

fn planes_in(level: texture_3d<u32>, cell: vec3<i32>) -> vec3<u32> {
    let words = textureLoad(level, vec3(cell.x >> 5u, cell.yz), 0).rgb;
    return (words >> vec3(u32(cell.x) & 31u)) & (vec3(shot.planes) >> vec3(0u, 1u, 2u)) & vec3(1u);
}

fn is_shown(cell: vec3<i32>) -> bool {
    return all(cell >= shot.low) && all(cell < shot.high);
}

// The side of the largest empty cube of the grid around a cell, or 0 if the cell is alive.
fn empty_side(cell: vec3<i32>) -> i32 {
    if all(planes_in(sixteens, cell >> vec3(4u)) == vec3(0u)) {
        return 16;
    }
    if all(planes_in(fours, cell >> vec3(2u)) == vec3(0u)) {
        return 4;
    }
    return i32(all(planes_in(cells, cell) == vec3(0u)));
}

// `select` for each axis, which WebGL has only for floats.
fn choose(usual: vec3<i32>, chosen: vec3<i32>, is_chosen: vec3<bool>) -> vec3<i32> {
    return usual + (chosen - usual) * vec3<i32>(is_chosen);
}

fn least(distances: vec3<f32>) -> Crossing {
    let x = all(distances.xx <= distances.yz);
    let y = !x && distances.y <= distances.z;
    return Crossing(min(distances.x, min(distances.y, distances.z)), vec3(x, y, !x && !y));
}

fn way_out(ray: Ray, low: vec3<i32>, high: vec3<i32>) -> Crossing {
    return least((vec3<f32>(choose(low, high, ray.direction > vec3(0.0))) - ray.start) / ray.direction);
}

fn way_in(ray: Ray, low: vec3<i32>, high: vec3<i32>) -> Crossing {
    let backwards = way_out(Ray(ray.start, -ray.direction), low, high);
    return Crossing(-backwards.distance, backwards.across);
}

// Clamping keeps rounding from taking the ray anywhere but into the box.
fn cell_at(ray: Ray, distance: f32, low: vec3<i32>, high: vec3<i32>) -> vec3<i32> {
    return clamp(vec3<i32>(floor(ray.start + ray.direction * distance)), low, high - 1);
}

// How much of a pixel is on the lines around a face, which are a pixel wide.
fn on_edge(point: vec3<f32>, low: vec3<i32>, high: vec3<i32>, across: vec3<bool>, pixel: f32) -> f32 {
    let gaps = min(point - vec3<f32>(low), vec3<f32>(high) - point);
    return saturate(1.25 - least(select(gaps, vec3(1e9), across)).distance / pixel);
}

// Ambient occlusion: a face is darker towards each neighbouring cube that juts out.
fn openness(point: vec3<f32>, before: vec3<i32>, across: vec3<bool>) -> f32 {
    let from_middle = point - vec3<f32>(before) - 0.5;
    var open = 1.0;
    for (var axis = 0; axis < 3; axis++) {
        // DirectX's older compiler cannot assign to a part of a vector that is chosen in a loop.
        let beside = before + vec3<i32>(vec3(0, 1, 2) == vec3(axis)) * select(-1, 1, from_middle[axis] > 0.0);
        if !across[axis] && is_shown(beside) && any(planes_in(cells, beside) != vec3(0u)) {
            open -= 0.55 * abs(from_middle[axis]);
        }
    }
    return open;
}

// A pixel's width in cells, at a distance along a ray.
fn pixel_at(distance: f32) -> f32 {
    return length(shot.start[0] + shot.direction[0] * distance);
}

fn cube(ray: Ray, cell: vec3<i32>, face: Crossing) -> vec3<f32> {
    let point = ray.start + ray.direction * face.distance;
    let pixel = pixel_at(face.distance);
    let colour = shot.colours[dot(planes_in(cells, cell), vec3(1u, 2u, 4u))].rgb;
    let seam = on_edge(point, cell, cell + 1, face.across, pixel) * saturate(1.0 - 5.0 * pixel);
    if shot.is_slice != 0u {
        return mix(colour, from_background(FRAME * 0.5), seam);
    }
    let before = cell - choose(vec3(0), vec3<i32>(sign(ray.direction)), face.across);
    let light = dot(LIGHT, vec3<f32>(face.across)) * openness(point, before, face.across);
    // A little white shows the shape of a pure blue cube, which is otherwise too dark.
    return mix(colour, vec3(1.0), 0.14) * light * (1.0 - 0.5 * seam);
}

// The far walls of the box, with a grid if this is a slice.
fn wall(ray: Ray, face: Crossing) -> vec3<f32> {
    let point = ray.start + ray.direction * face.distance;
    let pixel = pixel_at(face.distance);
    let cell = cell_at(ray, face.distance, shot.low, shot.high);
    let ruled = on_edge(point, cell, cell + 1, face.across, pixel) * saturate(1.0 - 5.0 * pixel);
    let plain = mix(WALL * dot(LIGHT, vec3<f32>(face.across)), FRAME * 0.5, ruled * f32(shot.is_slice));
    return from_background(mix(plain, FRAME, on_edge(point, shot.low, shot.high, face.across, pixel)));
}

fn trace(ray: Ray) -> vec3<f32> {
    var face = way_in(ray, shot.low, shot.high);
    let last = way_out(ray, shot.low, shot.high);
    if last.distance <= max(face.distance, 0.0) {
        return from_background(OUTSIDE);
    }
    face.distance = max(face.distance, 0.0);
    var cell = cell_at(ray, face.distance, shot.low, shot.high);
    let is_forward = ray.direction > vec3(0.0);
    // Each step goes on by a cell or more along one axis, and back along none.
    while is_shown(cell) {
        let side = empty_side(cell);
        if side == 0 {
            return cube(ray, cell, face);
        }
        let corner = cell & vec3(-side);
        face = way_out(ray, corner, corner + side);
        let ahead = cell_at(ray, face.distance, choose(corner, cell, is_forward), choose(cell + 1, corner + side, is_forward));
        cell = choose(ahead, choose(corner - 1, corner + side, is_forward), face.across);
    }
    return wall(ray, last);
}

@fragment
fn shade(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = vec3(position.xy, 1.0);
    let direction = shot.direction * pixel;
    return on_target(trace(Ray(shot.start * pixel, select(direction, vec3(1e-9), abs(direction) < vec3(1e-9)))));
}
