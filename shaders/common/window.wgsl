// What the step kernels share: loading, stepping and storing one row of a strip of a tile.
//
// A strip is WIDTH words wide, and is read through a window one word wider and shifted by half a
// word. Errors creep in from the window's ends at one cell a generation, so those 16 cells on each
// side are enough for 16 generations with no word from the strips alongside.
//
// The host defines WIDTH.

const SPAN = WIDTH + 1;
const STRIPS_ACROSS = TILE_WORDS / WIDTH;

alias Window = array<Cells, SPAN>;

struct Work {
    count: i32,
    // The generations in this pass, for a kernel that is not compiled for one depth.
    depth: i32,
    // The rows in a strip, a power of two, for a kernel that can vary it.
    length: i32,
    jobs: array<Job>,
}

@group(0) @binding(0) var source: texture_2d_array<u32>;
@group(0) @binding(1) var destination: texture_storage_2d_array<rgba32uint, write>;
@group(0) @binding(2) var<storage> work: Work;

// The kernel sets these first.
var<private> job: Job;
var<private> first_word: i32;

// The tile's column under bit 0 of word `i` of the window.
fn column_of(i: i32) -> i32 {
    return 32 * (first_word + i) - 16;
}

// The right half of one word and the left half of the next.
fn straddle(left: Planes, right: Planes) -> Planes {
    return (left >> Planes(16u)) | (right << Planes(16u));
}

fn load_window(y: i32) -> Window {
    let line = find_line(job, y);
    var margins = Margins();
    if SEAM {
        margins = load_margins(source, job, line);
    }
    var window: Window;
    var left = line_word(source, line, first_word - 1);
    for (var i = 0; i < SPAN; i++) {
        let right = line_word(source, line, first_word + i);
        let planes = with_margins(straddle(left, right), column_of(i), margins, part_on_board(job));
        window[i] = from_planes(planes);
        left = right;
    }
    return window;
}

fn store_window(window: Window, y: i32) {
    let corner = slot_corner(job.around[4]);
    for (var i = 0; i < WIDTH; i++) {
        let word = first_word + i;
        // What lies beyond a seam is a copy of the other side, and is not kept.
        let on_board = select(~0u, bits_between(job.low.x - 32 * word, job.high.x - 32 * word), SEAM);
        let planes = straddle(window[i].rgb, window[i + 1].rgb) & Planes(on_board);
        textureStore(destination, corner.xy + vec2(word, y), corner.z, vec4(planes, 0u));
    }
}

// The next generation of the middle row, as if the board had no sides.
fn apply_rule(above: Window, middle: Window, below: Window) -> Window {
    var next: Window;
    var before = Column();
    var here = sum_column(above[0], middle[0], below[0]);
    for (var i = 0; i < SPAN; i++) {
        // The window's ends are wrong whatever lies beyond them, so any word will do there.
        let ahead = min(i + 1, WIDTH);
        let after = sum_column(above[ahead], middle[ahead], below[ahead]);
        next[i] = next_cells(middle[i], neighbours(before, here, after));
        before = here;
        here = after;
    }
    return next;
}

// Adds to `next` the births that the sides throw into row `y`. One beyond a corner is thrown into
// the row while still beyond the left or the right, and is mirrored again from there.
fn with_reflections(next: Window, above: Window, below: Window, y: i32) -> Window {
    let top = apply_rule(Window(), Window(), above);
    let bottom = apply_rule(below, Window(), Window());
    var vertical: array<Claims, SPAN>;
    var in_row: array<Claims, SPAN + 2>;
    for (var i = 0; i < SPAN; i++) {
        vertical[i] = from_top_and_bottom(job, y, top[i], bottom[i]);
        in_row[i + 1] = both(claim(next[i]), vertical[i]);
    }
    var landed: Window;
    for (var i = 0; i < SPAN; i++) {
        let horizontal = from_left_and_right(job, column_of(i), in_row[i], in_row[i + 1], in_row[i + 2]);
        landed[i] = land(next[i], both(vertical[i], horizontal));
    }
    return landed;
}

// The next generation of row `y`.
fn step_row(above: Window, middle: Window, below: Window, y: i32) -> Window {
    var next = apply_rule(above, middle, below);
    if REFLECTS {
        next = with_reflections(next, above, below, y);
    }
    for (var i = 0; i < SPAN; i++) {
        next[i] &= within_walls(job, column_of(i), y);
    }
    return next;
}
