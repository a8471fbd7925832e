// Steps tiles by one generation of Larger than Life.
//
// A workgroup takes a strip one word wide, and keeps its rows in workgroup memory. Each invocation then
// adds up the neighbourhoods of a word of cells at a time, as `cpu/sums.rs` explains.
//
// The host defines WORKGROUP, RANGE, COLUMN_DIGITS and DIGITS. It writes `is_born` and `survives`, and
// `add_up`, which calls `grow` and `add` along the outline of the neighbourhood, from its side to its middle.

const_assert WIDTH == 1;

alias Column = array<Planes, COLUMN_DIGITS>;
alias Total = array<Planes, DIGITS>;

// By word, plane and row, so that neighbouring lanes use neighbouring banks.
var<workgroup> rows: array<array<array<u32, TILE_SIDE + 2 * RANGE>, 3>, SPAN>;

fn cached_word(word: i32, row: i32) -> Planes {
    return dedup_planes(Planes(rows[word][0][row], rows[word][1][row], rows[word][2][row]));
}

// The sums so far down the columns of the strip's word and of its margins, and over the neighbourhood.
struct Sums {
    own: Column,
    margins: Column,
    total: Total,
}

fn grown(column: Column, above: Planes, below: Planes) -> Column {
    var next: Column;
    var sum = add2(above, below);
    var carry = sum.twos;
    for (var digit = 0; digit < COLUMN_DIGITS; digit++) {
        sum = add2(column[digit], sum.ones);
        next[digit] = sum.ones;
        sum.ones = sum.twos | carry;
        carry = Planes();
    }
    return next;
}

fn grow(sums: ptr<function, Sums>, row: i32, height: i32) {
    (*sums).own = grown((*sums).own, cached_word(0, row - height), cached_word(0, row + height));
    (*sums).margins = grown((*sums).margins, cached_word(MARGINS, row - height), cached_word(MARGINS, row + height));
}

// Adds a column of `low` shifted down, and of `high` shifted up by the rest of a word.
fn add(sums: ptr<function, Sums>, low: Column, high: Column, shift: u32) {
    var shifted: Total;
    for (var digit = 0; digit < COLUMN_DIGITS; digit++) {
        shifted[digit] = (low[digit] >> Planes(shift)) | ((high[digit] << Planes(1u)) << Planes(31u - shift));
    }
    var carry = Planes();
    for (var digit = 0; digit < DIGITS; digit++) {
        let sum = add3((*sums).total[digit], shifted[digit], carry);
        (*sums).total[digit] = sum.ones;
        carry = sum.twos;
    }
}

// Compares from the lowest digit up.
fn at_least(total: Total, bound: u32) -> Planes {
    var is_enough = Planes(~0u);
    for (var digit = 0; digit < DIGITS; digit++) {
        let needs = Planes(all_or_none(((bound >> u32(digit)) & 1u) == 1u));
        is_enough = pick(needs, total[digit] | is_enough, total[digit] & is_enough);
    }
    return is_enough;
}

fn next_word(row: i32) -> Planes {
    var sums: Sums;
    sums.own[0] = cached_word(0, row);
    sums.margins[0] = cached_word(MARGINS, row);
    let total = add_up(sums, row);
    return pick(cached_word(0, row), is_born(total), survives(total));
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    // Private variables may differ between invocations, so they cannot decide who meets a barrier.
    let own_job = jobs[work.first + i32(group.x) / STRIPS_ACROSS];
    let own_word = i32(group.x) % STRIPS_ACROSS;
    if strip_sleeps(part_awake(own_job), own_word) {
        return;
    }
    job = own_job;
    first_word = own_word;
    let part = part_awake(job);

    for (var row = part.first.y + i32(lane); row < part.end.y + 2 * RANGE; row += WORKGROUP) {
        let window = load_window(row - RANGE);
        for (var word = 0; word < SPAN; word++) {
            rows[word][0][row] = window[word].r;
            rows[word][1][row] = window[word].g;
            rows[word][2][row] = window[word].b;
        }
    }
    workgroupBarrier();

    let on_board = Planes(columns_between(0, job.low.x, job.high.x));
    for (var y = part.first.y + i32(lane); y < part.end.y; y += WORKGROUP) {
        store_window(Window(next_word(y + RANGE) & on_board, Planes()), y);
    }
}
