// How the step kernels hold one row of a strip of a tile.
//
// A strip is WIDTH words wide. In a window its cells are *dealt* among those words like cards:
// cell x is bit x / WIDTH of word x % WIDTH. A cell's left and right neighbours are then the same
// bit of the next words, and only the first and last word need any shifting.
//
// One more word holds the margins, in plain order: the 16 cells after the strip in its low half, and the 16 before it
// in its high half. Errors spread from the middle of that word at one cell a generation, so a strip can make 16
// generations without its neighbours.
//
// The host defines WIDTH.

const MARGINS = WIDTH;
const SPAN = WIDTH + 1;
const WIDTH_BITS = countTrailingZeros(u32(WIDTH));
const STRIPS_ACROSS = TILE_WORDS / WIDTH;

const AFTER = 0x0000ffffu;
const BEFORE = 0xffff0000u;

alias Window = array<Cells, SPAN>;
alias Words = array<Planes, SPAN>;

// The kernel sets these first.
var<private> job: Job;
var<private> first_word: i32;

// All ones while an odd generation is being stepped.
var<private> odd: u32;

fn begin_generation(of_pass: i32) {
    odd = all_or_none(((work.parity + of_pass) & 1) == 1);
}

// Dealing takes five steps. Each exchanges one bit of a cell's position in its word, from the highest down, with a bit
// of the word's index. PARTNERS holds that bit of the index, for each bit of the position.
const CYCLE_OF_BITS = max(WIDTH_BITS, 1u);
const HALF = i32(WIDTH) / 2;
const PARTNERS = array(HALF >> (4u % CYCLE_OF_BITS), HALF >> (3u % CYCLE_OF_BITS), HALF >> (2u % CYCLE_OF_BITS), HALF >> (1u % CYCLE_OF_BITS), HALF);

// Where the five steps leave each word of a strip.
const DEALT = array(
    0, PARTNERS[0], PARTNERS[1], PARTNERS[1] + PARTNERS[0],
    PARTNERS[2], PARTNERS[2] + PARTNERS[0], PARTNERS[2] + PARTNERS[1], PARTNERS[2] + PARTNERS[1] + PARTNERS[0],
);

struct Pair {
    lower: Planes,
    upper: Planes,
}

fn exchanged(lower: Planes, upper: Planes, place_bit: i32) -> Pair {
    let distance = Planes(1u << u32(place_bit));
    let differing = ((lower >> distance) ^ upper) & Planes(~0u / ((1u << distance.x) + 1u));
    return Pair(lower ^ (differing << distance), upper ^ differing);
}

fn deal(plain: Words) -> Window {
    var words = plain;
    for (var done = 0; done < 5; done++) {
        for (var i = 0; i < WIDTH; i++) {
            if (i & PARTNERS[4 - done]) != 0 {
                let pair = exchanged(words[i & ~PARTNERS[4 - done]], words[i], 4 - done);
                words[i & ~PARTNERS[4 - done]] = pair.lower;
                words[i] = pair.upper;
            }
        }
    }
    var window: Window;
    for (var i = 0; i < WIDTH; i++) {
        window[i] = from_planes(words[DEALT[i]]);
    }
    window[MARGINS] = from_planes(words[MARGINS]);
    return window;
}

// The inverse of `deal`, without the margins.
fn undeal(window: Window) -> Words {
    var words: Words;
    for (var i = 0; i < WIDTH; i++) {
        words[DEALT[i]] = dedup_planes(window[i]).rgb;
    }
    for (var bit = 0; bit < 5; bit++) {
        for (var i = 0; i < WIDTH; i++) {
            if (i & PARTNERS[bit]) != 0 {
                let pair = exchanged(words[i & ~PARTNERS[bit]], words[i], bit);
                words[i & ~PARTNERS[bit]] = pair.lower;
                words[i] = pair.upper;
            }
        }
    }
    return words;
}

fn load_window(y: i32) -> Window {
    let line = find_line(job, y);
    var seam = Seam();
    if SEAM {
        seam = load_seam(job, line);
    }
    var words: Words;
    for (var i = 0; i < SPAN; i++) {
        words[i] = line_word(job, line, seam, first_word + i);
    }
    let before = line_word(job, line, seam, first_word - 1);
    words[MARGINS] = (words[MARGINS] & Planes(AFTER)) | (before & Planes(BEFORE));
    return deal(words);
}

fn strip_sleeps(awake: Part, word: i32) -> bool {
    return 32 * word >= awake.end.x || 32 * (word + WIDTH) <= awake.first.x;
}

fn store_window(window: Window, y: i32) {
    let words = undeal(window);
    let corner = slot_corner(job.around[4]);
    for (var i = 0; i < WIDTH; i++) {
        let word = first_word + i;
        // What lies beyond a seam is a copy of the other side, and is not kept.
        let on_board = select(~0u, bits_between(job.low.x - 32 * word, job.high.x - 32 * word), SEAM);
        textureStore(destination, corner.xy + vec2(word, y), corner.z, vec4(words[i] & Planes(on_board), 0u));
    }
}

// The bits of word `i` that hold the tile's columns from `first` up to `end`.
fn columns_between(i: i32, first: i32, end: i32) -> u32 {
    let columns = vec2(first, end) - 32 * first_word;
    let after = columns - 32 * WIDTH;
    let margins = (bits_between(after.x, after.y) & AFTER) | (bits_between(columns.x + 32, columns.y + 32) & BEFORE);
    let places = (columns - i + WIDTH - 1) >> vec2(WIDTH_BITS);
    return select(bits_between(places.x, places.y), margins, i == MARGINS);
}

// For each cell of a row, the one to its left.
fn left_of(row: Window) -> Window {
    var left: Window;
    for (var i = 1; i < WIDTH; i++) {
        left[i] = row[i - 1];
    }
    left[0] = (row[WIDTH - 1] << Cells(1u)) | (row[MARGINS] >> Cells(31u));
    left[MARGINS] = (row[MARGINS] << Cells(1u)) | (row[WIDTH - 1] >> Cells(31u));
    return left;
}

fn right_of(row: Window) -> Window {
    var right: Window;
    for (var i = 1; i < WIDTH; i++) {
        right[i - 1] = row[i];
    }
    right[WIDTH - 1] = (row[0] >> Cells(1u)) | (row[MARGINS] << Cells(31u));
    right[MARGINS] = (row[MARGINS] >> Cells(1u)) | (row[0] << Cells(31u));
    return right;
}
