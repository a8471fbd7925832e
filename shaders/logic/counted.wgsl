// Counts neighbours and applies a birth/survival rule, to 32 cells of every plane at once.
//
// The host defines BIRTH and SURVIVAL, with bit n set for n neighbours, and DIAGONALS, whether the
// corners count. It sets ANY_RULE unless the rule is Conway's or the orthogonal one, which have
// circuits of their own. The colour law defines Cells.

struct Sum4 {
    ones: Cells,
    twos: Cells,
    fours: Cells,
    eights: Cells,
}

// What a column of three words adds to the count of the cells to its left and right. Summing down
// first needs nothing but plain rows, so between generations a kernel keeps or exchanges only those.
fn sideways_sum(above: Cells, cells: Cells, below: Cells) -> Sum2 {
    if DIAGONALS {
        return add3(above, below, cells);
    }
    return Sum2(cells, Cells());
}

// The neighbours of a word of cells, as `ones` + 2 × (how many of the four `twos` are set).
struct Neighbours {
    ones: Cells,
    twos: array<Cells, 4>,
}

fn neighbours(left: Sum2, above_and_below: Sum2, right: Sum2) -> Neighbours {
    let low = add3(left.ones, right.ones, above_and_below.ones);
    return Neighbours(low.ones, array(low.twos, above_and_below.twos, left.twos, right.twos));
}

fn total(count: Neighbours) -> Sum4 {
    let three = add3(count.twos[0], count.twos[1], count.twos[2]);
    let twos = add2(three.ones, count.twos[3]);
    let fours = add2(three.twos, twos.twos);
    return Sum4(count.ones, twos.ones, fours.ones, fours.twos);
}

// If the pairs differ in parity, one has a single bit set. The other then has none or both, and
// comparing the pairs' unions tells which. Forms with fewer gates, such as a full adder, were up to
// a tenth slower after NVIDIA's compiler.
fn exactly_one(bits: array<Cells, 4>) -> Cells {
    let odd = (bits[0] ^ bits[1]) ^ (bits[2] ^ bits[3]);
    return odd & ((bits[0] | bits[1]) ^ (bits[2] | bits[3]));
}

// The next state of cells that have `n` neighbours.
fn next_for(cells: Cells, n: u32) -> Cells {
    return pick(cells, Cells(0u - ((BIRTH >> n) & 1u)), Cells(0u - ((SURVIVAL >> n) & 1u)));
}

// The next state of cells that have from `n` to `n` + 3 neighbours.
fn next_for_four(cells: Cells, sum: Sum4, n: u32) -> Cells {
    let fewer = pick(sum.ones, next_for(cells, n), next_for(cells, n + 1u));
    let more = pick(sum.ones, next_for(cells, n + 2u), next_for(cells, n + 3u));
    return pick(sum.twos, fewer, more);
}

// Which cells are alive in the next generation.
fn lives(cells: Cells, count: Neighbours) -> Cells {
    if ANY_RULE {
        // The rule is a table with the count as its index, and the compiler prunes the table.
        let sum = total(count);
        let below_eight = pick(sum.fours, next_for_four(cells, sum, 0u), next_for_four(cells, sum, 4u));
        return pick(sum.eights, below_eight, next_for(cells, 8u));
    }
    if DIAGONALS {
        return exactly_one(count.twos) & (count.ones | cells);
    }
    return count.ones & ~(count.twos[0] | count.twos[1] | cells);
}

// The next generation of the middle row, as if the board had no sides.
fn apply_rule(above: Window, middle: Window, below: Window) -> Window {
    var ones: Window;
    var twos: Window;
    for (var i = 0; i < SPAN; i++) {
        let sum = sideways_sum(dedup_planes(above[i]), dedup_planes(middle[i]), dedup_planes(below[i]));
        ones[i] = sum.ones;
        twos[i] = sum.twos;
    }
    let lefts = array(left_of(ones), left_of(twos));
    let rights = array(right_of(ones), right_of(twos));
    var next: Window;
    for (var i = 0; i < SPAN; i++) {
        let left = Sum2(lefts[0][i], lefts[1][i]);
        let right = Sum2(rights[0][i], rights[1][i]);
        let own = add2(dedup_planes(above[i]), dedup_planes(below[i]));
        next[i] = next_cells(dedup_planes(middle[i]), neighbours(left, own, right));
    }
    return next;
}
