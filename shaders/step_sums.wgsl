// Steps tiles by one generation of Larger than Life.
//
// A workgroup takes a strip one word wide, and keeps its rows in workgroup memory. Each invocation then walks down ROWS
// rows of it, with the number of live cells in the neighbourhood of each cell of a word. Numbers are held as a word
// for each binary digit. The first row's totals are added up row by row. After that, moving down a row adds the cells
// on the neighbourhood's lower edge, and subtracts those that were on its upper edge. So the work grows with the
// neighbourhood's width, and not with its area.
//
// The host defines ROWS, WORKGROUP, RANGE, EDGE_DIGITS, DIGITS, and HEIGHTS, which is how far the neighbourhood reaches
// up and down at each distance from its middle column. It writes `is_born` and `survives`.

const_assert WIDTH == 1;

// A count of cells, one from each column of the neighbourhood.
alias Count = array<Planes, EDGE_DIGITS>;
alias Total = array<Planes, DIGITS>;

// By word, plane and row. ROWS is odd, so that neighbouring lanes use different banks.
var<workgroup> rows: array<array<array<u32, TILE_SIDE + 2 * RANGE>, 3>, SPAN>;

struct Row {
    own: Planes,
    margins: Planes,
}

fn cached_word(word: i32, row: i32) -> Planes {
    return dedup_planes(Planes(rows[word][0][row], rows[word][1][row], rows[word][2][row]));
}

fn cached_row(row: i32) -> Row {
    return Row(cached_word(0, row), cached_word(MARGINS, row));
}

// Also counts the two cells of `row` that are at this distance to the left and the right.
fn with_pair(count: Count, row: Row, distance: u32) -> Count {
    let left = (row.own << Planes(distance)) | (row.margins >> Planes(32u - distance));
    let right = (row.own >> Planes(distance)) | (row.margins << Planes(32u - distance));
    var next: Count;
    var sum = add3(count[0], left, right);
    next[0] = sum.ones;
    for (var digit = 1; digit < EDGE_DIGITS; digit++) {
        sum = add2(count[digit], sum.twos);
        next[digit] = sum.ones;
    }
    return next;
}

// The neighbours that the cells of row `middle` have in `row`.
fn count_across(middle: i32, row: i32) -> Count {
    let cells = cached_row(row);
    var count: Count;
    count[0] = cells.own;
    for (var distance = 1; distance < RANGE + 1; distance++) {
        let inside = Planes(all_or_none(abs(row - middle) <= HEIGHTS[distance]));
        count = with_pair(count, Row(cells.own & inside, cells.margins & inside), u32(distance));
    }
    return count;
}

// The neighbours on the lower edge if `side` is 1, and on the upper edge if it is -1.
fn count_edge(row: i32, side: i32) -> Count {
    var cells = cached_row(row + side * RANGE);
    var count: Count;
    count[0] = cells.own;
    for (var distance = 1; distance < RANGE + 1; distance++) {
        if HEIGHTS[distance] != HEIGHTS[distance - 1] {
            cells = cached_row(row + side * HEIGHTS[distance]);
        }
        count = with_pair(count, cells, u32(distance));
    }
    return count;
}

// Adds the count if `sign` is all zeros, and subtracts it if that is all ones.
fn changed(total: Total, count: Count, sign: Planes) -> Total {
    var next: Total;
    for (var digit = 0; digit < EDGE_DIGITS; digit++) {
        next[digit] = count[digit];
    }
    var carry = Planes();
    for (var digit = 0; digit < DIGITS; digit++) {
        let sum = add3(total[digit] ^ sign, next[digit], carry);
        next[digit] = sum.ones ^ sign;
        carry = sum.twos;
    }
    return next;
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

    let top = part.first.y + i32(lane) * ROWS;
    let bottom = min(top + ROWS, part.end.y);
    if top >= bottom {
        return;
    }
    var total: Total;
    for (var row = top; row <= top + 2 * RANGE; row++) {
        total = changed(total, count_across(top + RANGE, row), Planes());
    }
    let on_board = Planes(columns_between(0, job.low.x, job.high.x));
    for (var y = top; y < bottom; y++) {
        let row = y + RANGE;
        if y > top {
            total = changed(total, count_edge(row - 1, -1), Planes(~0u));
            total = changed(total, count_edge(row, 1), Planes());
        }
        let next = pick(cached_word(0, row), is_born(total), survives(total));
        store_window(Window(next & on_board, Planes()), y);
    }
}
