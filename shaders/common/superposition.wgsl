// The superposition law: each plane follows the rule alone.

alias Cells = Planes;

fn from_planes(planes: Planes) -> Cells {
    return planes;
}

fn next_cells(cells: Cells, count: Neighbours) -> Cells {
    return lives(cells, count);
}

// The planes that these cells occupy: only those in which they are alive.
fn occupied(cells: Cells) -> Cells {
    return cells;
}

// A reflected birth is added to its plane.
fn land(cells: Cells, claims: Claims) -> Cells {
    return cells | claims.present;
}
