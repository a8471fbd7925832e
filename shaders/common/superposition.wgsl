// The superposition law: each plane follows the rule alone.
//
// The host defines SOURCES: for each plane, the first that is the same, or 3 if it is empty.

alias Cells = Planes;

fn from_planes(planes: Planes) -> Cells {
    return planes;
}

// Replaces each plane by its source. The compiler then does the work for equal planes once, and none for an empty
// plane.
fn dedup_planes(cells: Cells) -> Cells {
    let sources = vec4(cells, 0u);
    return Cells(sources[SOURCES.r], sources[SOURCES.g], sources[SOURCES.b]);
}

// Planes are independent, so births never conflict.
fn lacking(births: Cells) -> Cells {
    return Cells();
}

// A reflected birth is added to its plane.
fn land(cells: Cells, present: Cells, absent: Cells) -> Cells {
    return cells | present;
}
