// Sides that absorb and sides that reflect.
//
// A birth just outside the board has parents only in the last row or column, and lands in the one
// next to that. So its effect travels one cell a generation like any other, and reflection can
// happen in the middle of a deep pass.
//
// The host defines REFLECT_LOW and REFLECT_HIGH: which sides of each axis reflect.

const REFLECTS = REFLECT_LOW.x || REFLECT_LOW.y || REFLECT_HIGH.x || REFLECT_HIGH.y;

// Which of the 32 cells from (x, y) are not beyond a wall.
fn within_walls(job: Job, x: i32, y: i32) -> Cells {
    let columns = select(~0u, bits_between(job.low.x - x, job.high.x - x), WALLS.x);
    return Cells(columns & all_or_none(!WALLS.y || (y >= job.low.y && y < job.high.y)));
}

// Births aimed at a word of cells: the planes that some of them have, and that some of them lack.
struct Claims {
    present: Cells,
    absent: Cells,
}

fn claim(births: Cells) -> Claims {
    return Claims(births, occupied(births) & ~births);
}

fn both(a: Claims, b: Claims) -> Claims {
    return Claims(a.present | b.present, a.absent | b.absent);
}

fn only(claims: Claims, mask: u32) -> Claims {
    return Claims(claims.present & Cells(mask), claims.absent & Cells(mask));
}

// Of the births beyond the top and the bottom, those that are thrown into row `y`.
fn from_top_and_bottom(job: Job, y: i32, top: Cells, bottom: Cells) -> Claims {
    return both(
        only(claim(top), all_or_none(REFLECT_LOW.y && y == job.low.y + 1)),
        only(claim(bottom), all_or_none(REFLECT_HIGH.y && y == job.high.y - 2)),
    );
}

// Moves the cell beyond the left side, and the one beyond the right, two columns inwards.
fn mirrored(job: Job, x: i32, before: Cells, word: Cells, after: Cells) -> Cells {
    let second = bits_between(job.low.x + 1 - x, job.low.x + 2 - x) & all_or_none(REFLECT_LOW.x);
    let second_last = bits_between(job.high.x - 2 - x, job.high.x - 1 - x) & all_or_none(REFLECT_HIGH.x);
    let rightwards = (word << Cells(2u)) | (before >> Cells(30u));
    let leftwards = (word >> Cells(2u)) | (after << Cells(30u));
    return (rightwards & Cells(second)) | (leftwards & Cells(second_last));
}

// The births beyond the left and the right that are thrown into the word at column `x`.
fn from_left_and_right(job: Job, x: i32, before: Claims, word: Claims, after: Claims) -> Claims {
    return Claims(
        mirrored(job, x, before.present, word.present, after.present),
        mirrored(job, x, before.absent, word.absent, after.absent),
    );
}
