// The majority law: there is one population, and a newborn takes after most of its parents.

// The three planes and, in `w`, the cells that are alive in any. One set of adders then counts
// both the neighbours and how many of them have each plane.
alias Cells = vec4<u32>;

fn from_planes(planes: Planes) -> Cells {
    return Cells(planes, any_plane(planes));
}

// A board of one colour is run under superposition, and on any other the planes can all differ.
fn twinned(cells: Cells) -> Cells {
    return cells;
}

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

// The planes that these newborn cells do not have.
fn lacking(births: Cells) -> Cells {
    return births.wwww & ~births;
}

// A reflected birth lands only on an empty cell, and only if no other colour is aimed there.
fn land(cells: Cells, present: Cells, absent: Cells) -> Cells {
    let disputed = any_plane((present & absent).rgb);
    return cells | (present & Cells(~(cells.w | disputed)));
}
