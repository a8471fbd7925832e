// One tile to be stepped, and how the board's sides cut through it. Mirrors `tiles::Job`.
//
// The host defines WALLS, whether each axis has a side that absorbs or reflects, and SEAM, whether
// rows wrap anywhere but at a tile's border. It also binds the pool, and writes `load_word`.

struct Job {
    // The board's first cell, and the one after its last, from the tile's corner. Far if open.
    low: vec2<i32>,
    high: vec2<i32>,
    // Where the board's cells end in the tiles to the left and above, and where they start in the
    // tiles to the right and below. Only across a wrapping side are these not 256 and 0.
    end_before: vec2<i32>,
    start_after: vec2<i32>,
    // The slots of the 3×3 tiles around this one, in reading order.
    around: array<u32, 9>,
    // A byte each for the first and last column, then row, that can change.
    awake: u32,
}

// The cells of a tile that are on the board, from `first` up to `end`.
struct Part {
    first: vec2<i32>,
    end: vec2<i32>,
}

fn part_on_board(job: Job) -> Part {
    return Part(max(job.low, vec2(0)), min(job.high, vec2(TILE_SIDE)));
}

// Outside this part of a tile its two copies are the same, and stay so.
fn part_awake(job: Job) -> Part {
    let ends = vec4<i32>((vec4(job.awake) >> vec4(0u, 8u, 16u, 24u)) & vec4(0xffu));
    let on_board = part_on_board(job);
    return Part(max(ends.xz, on_board.first), min(ends.yw + 1, on_board.end));
}

// A word moved `by` cells to the right, for any `by`.
fn moved(word: Planes, by: i32) -> Planes {
    let shifts = vec2<u32>(max(vec2(by, -by), vec2(0))) & vec2(31u);
    return ((word << Planes(shifts.x)) >> Planes(shifts.y)) & Planes(all_or_none(abs(by) < 32));
}

// A row of the board that runs through a tile or just beyond it.
struct Line {
    // The tiles that hold it: to the left, in the job's own column, and to the right.
    slots: vec3<u32>,
    // Its row within them.
    row: i32,
}

// Row `y`, counted from the tile's corner, looked up across the board's sides if need be. A row beyond the neighbouring
// tile is too far away to matter, and is clamped.
fn find_line(job: Job, y: i32) -> Line {
    let part = part_on_board(job);
    if y < part.first.y {
        let above = vec3(job.around[0], job.around[1], job.around[2]);
        return Line(above, max(y - part.first.y + job.end_before.y, 0));
    }
    if y >= part.end.y {
        let below = vec3(job.around[6], job.around[7], job.around[8]);
        return Line(below, min(y - part.end.y + job.start_after.y, TILE_SIDE - 1));
    }
    return Line(vec3(job.around[3], job.around[4], job.around[5]), y);
}

// The 32 cells before a line's part on the board, and the 32 after it.
struct Seam {
    before: Planes,
    after: Planes,
}

fn load_seam(job: Job, line: Line) -> Seam {
    let last = (job.end_before.x - 1) / 32;
    let spare = u32(32 * (last + 1) - job.end_before.x);
    let previous = load_word(select(NO_TILE, line.slots.x, last > 0), max(last - 1, 0), line.row);
    let before = (load_word(line.slots.x, last, line.row) << Planes(spare))
        | ((previous >> Planes(1u)) >> Planes(31u - spare));
    return Seam(before, load_word(line.slots.z, job.start_after.x / 32, line.row));
}

// Word −1 to 8 of a line. If rows wrap inside a tile, the neighbours' words need not line up with
// ours, so their cells are spliced in from `seam`, which is otherwise empty.
fn line_word(job: Job, line: Line, seam: Seam, word: i32) -> Planes {
    let beside = select(select(line.slots.z, line.slots.x, word < 0), NO_TILE, SEAM);
    let slot = select(beside, line.slots.y, word >= 0 && word < TILE_WORDS);
    let part = part_on_board(job);
    return load_word(slot, word & (TILE_WORDS - 1), line.row)
        | moved(seam.before, part.first.x - 32 * (word + 1))
        | moved(seam.after, part.end.x - 32 * word);
}
