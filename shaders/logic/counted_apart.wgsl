// A counted rule under superposition.

fn next_cells(cells: Cells, count: Neighbours) -> Cells {
    return lives(cells, count);
}
