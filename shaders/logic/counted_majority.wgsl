// A counted rule under the majority law: a newborn has the planes that most of its parents have.

// One step of a comparison that runs from the lowest digit up.
fn exceeds(digit: Planes, other: u32, lower_digits_exceed: Planes) -> Planes {
    return (digit & Planes(~other)) | (lower_digits_exceed & (digit | Planes(~other)));
}

// The planes that more than half of the live neighbours have. Right only where a cell is born.
fn planes_of_most(count: Neighbours) -> Planes {
    if BIRTH == 2u {
        return count.ones.rgb;
    }
    if BIRTH == 8u {
        return (count.twos[0] | count.twos[1] | count.twos[2] | count.twos[3]).rgb;
    }
    // Halving the live count moves each of its digits down one place.
    let sum = total(count);
    let ones = exceeds(sum.ones.rgb, sum.twos.w, Planes());
    let twos = exceeds(sum.twos.rgb, sum.fours.w, ones);
    return exceeds(sum.fours.rgb, sum.eights.w, twos) | sum.eights.rgb;
}

fn next_cells(cells: Cells, count: Neighbours) -> Cells {
    let alive = lives(cells, count).w;
    let inherited = planes_of_most(count);
    let newborn = (inherited | Planes(~any_plane(inherited))) & Planes(~cells.w);
    return Cells((cells.rgb | newborn) & Planes(alive), alive);
}
