// One generation of a row, with sides that absorb and sides that reflect.
//
// A birth just outside the board has parents only in the last row or column, and lands in the one
// next to that. So its effect travels one cell a generation like any other, and reflection can
// happen in the middle of a deep pass.
//
// The host defines REFLECT_LOW and REFLECT_HIGH, which say which sides of each axis reflect, and
// REFLECTS, whether any does. A file in `logic` defines `apply_rule`.

// For each word of a window, the columns that are on the board, and those in which births from
// beyond the left and right sides land.
var<private> on_board: array<u32, SPAN>;
var<private> second: array<u32, SPAN>;
var<private> second_last: array<u32, SPAN>;

// A kernel calls this once, when it has set `job` and `first_word`.
fn find_sides() {
    for (var i = 0; i < SPAN; i++) {
        on_board[i] = select(~0u, columns_between(i, job.low.x, job.high.x), WALLS.x);
        second[i] = columns_between(i, job.low.x + 1, job.low.x + 2) & all_or_none(REFLECT_LOW.x);
        second_last[i] = columns_between(i, job.high.x - 2, job.high.x - 1) & all_or_none(REFLECT_HIGH.x);
    }
}

// The next generation of row `y`.
fn step_row(above: Window, middle: Window, below: Window, y: i32) -> Window {
    var next = apply_rule(above, middle, below);
    if REFLECTS {
        next = with_reflections(next, above, below, y);
    }
    let row_lives = all_or_none(!WALLS.y || (y >= job.low.y && y < job.high.y));
    for (var i = 0; i < SPAN; i++) {
        next[i] &= Cells(row_lives & on_board[i]);
    }
    return next;
}

// Adds to `next` the births that the sides reflect into row `y`. For each cell it tracks the planes that some incoming
// births have, and those that some lack. A birth beyond a corner is first reflected into the row, still beyond the left
// or right side, and then mirrored again.
fn with_reflections(next: Window, above: Window, below: Window, y: i32) -> Window {
    let top = apply_rule(Window(), Window(), above);
    let bottom = apply_rule(below, Window(), Window());
    let from_top = Cells(all_or_none(REFLECT_LOW.y && y == job.low.y + 1));
    let from_bottom = Cells(all_or_none(REFLECT_HIGH.y && y == job.high.y - 2));
    var present: Window;
    var absent: Window;
    for (var i = 0; i < SPAN; i++) {
        present[i] = (top[i] & from_top) | (bottom[i] & from_bottom);
        absent[i] = lacking(top[i] & from_top) | lacking(bottom[i] & from_bottom);
    }
    var all_present: Window;
    var all_absent: Window;
    for (var i = 0; i < SPAN; i++) {
        all_present[i] = present[i] | next[i];
        all_absent[i] = absent[i] | lacking(next[i]);
    }
    let present_from_sides = mirrored(all_present);
    let absent_from_sides = mirrored(all_absent);
    var landed: Window;
    for (var i = 0; i < SPAN; i++) {
        landed[i] = land(next[i], present[i] | present_from_sides[i], absent[i] | absent_from_sides[i]);
    }
    return landed;
}

// Moves the cell beyond the left side and the one beyond the right two columns inwards, and drops the rest.
fn mirrored(row: Window) -> Window {
    let from_left = left_of(left_of(row));
    let from_right = right_of(right_of(row));
    var reflected: Window;
    for (var i = 0; i < SPAN; i++) {
        reflected[i] = (from_left[i] & Cells(second[i])) | (from_right[i] & Cells(second_last[i]));
    }
    return reflected;
}
