// Planes that are stepped as one population: under the majority law, or as the bits of a state.

// The three planes and, in `w`, the cells that are alive in any. Under majority, one set of adders then
// counts both the neighbours and how many of them have each plane.
alias Cells = vec4<u32>;

fn from_planes(planes: Planes) -> Cells {
    return Cells(planes, any_plane(planes));
}

// Changes nothing: a board of one colour runs under superposition, and on any other all planes may differ.
fn dedup_planes(cells: Cells) -> Cells {
    return cells;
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
