// The superposition law: each plane follows the rule alone.

alias Cells = Planes;

fn from_planes(planes: Planes) -> Cells {
    return planes;
}

fn next_cells(cells: Cells, count: Neighbours) -> Cells {
    return lives(cells, count);
}

// A birth in one plane says nothing of the others.
fn lacking(births: Cells) -> Cells {
    return Cells();
}

// A reflected birth is added to its plane.
fn land(cells: Cells, present: Cells, absent: Cells) -> Cells {
    return cells | present;
}
