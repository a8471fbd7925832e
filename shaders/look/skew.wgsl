// The bins under a pixel in a view of hexagons. `model::Skew` does the same on the CPU.

struct Skew {
    // The first bin of the board, and the last.
    board: vec4<i32>,
    // The top-left corner of the first pixel.
    origin: vec2<f32>,
    // The bins across a pixel, and the most that are looked at.
    pixel: f32,
    widest: f32,
}

// The distance from a hexagon's centre along its three axes. Each is 1 at a side.
fn across(at: vec2<f32>) -> vec3<f32> {
    return abs(vec3(2.0 * at.x - at.y, 2.0 * at.y - at.x, at.x + at.y));
}

fn skewed_span(start: f32, width: f32, board: vec2<i32>) -> Span {
    let first = floor(start);
    let last = floor(start + width);
    let ends = min(vec2(first + 1.0 - start, start + width - last) / min(width, 1.0), vec2(1.0));
    let is_on_board = i32(first) <= board.y && i32(last) >= board.x;
    return Span(i32(first), select(0, i32(last - first) + 1, is_on_board), 1, round(ends * WHOLE) / WHOLE);
}

fn under_skewed(skew: Skew, pixel: vec2<u32>) -> Under {
    let middle = (vec2<f32>(pixel) + 0.5) * skew.pixel;
    let place = skew.origin + vec2(middle.x + 0.5 * middle.y / HEXAGON_ROW, middle.y / HEXAGON_ROW);
    var width = min(skew.pixel, skew.widest);
    var start = place - width / 2.0;
    var inside = 1.0;
    if skew.pixel * SMALLEST_SHAPED <= 1.0 {
        let from_middle = fract(place) - 0.5;
        let ways = across(from_middle);
        var step = select(vec2(0.0, sign(from_middle.y)), vec2(sign(from_middle.x), 0.0), ways.x > ways.y);
        step *= f32(brightest(ways) > 1.0);
        inside = saturate((1.0 - brightest(across(from_middle - step))) / 2.0 / skew.pixel + 0.15);
        start = floor(place) + step + 0.25;
        width = 0.5;
    }
    return Under(skewed_span(start.x, width, skew.board.xz), skewed_span(start.y, width, skew.board.yw), inside);
}
