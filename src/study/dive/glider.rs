//! Finds a glider for a living dive to end on.

use crate::engine::{Run, advanced};
use crate::fault::Result;
use crate::model::{Orientation, Pattern, Point, Rect, Size};

/// The sides of the squares that are searched, in turn.
const SIDES: [u64; 2] = [512, 2048];

/// The middle cell of a glider near `near`, with a clear border of two cells in its own plane.
/// Prefers the glider with the fewest cells of other planes in that border, and then the nearest.
pub async fn glider_near(run: &mut Run, near: Point) -> Result<Option<Point>> {
    let forms = forms(run).await?;
    for side in SIDES.into_iter().filter(|_| !forms.is_empty()) {
        let wanted = Size::new(side, side).centred().shifted(near);
        let Some(region) = wanted.intersection(run.world().space.reachable()) else { break };
        let cells = run.cells_in(region).await?;
        // Every form has a cell in the middle of its top row or of its bottom row.
        let middles = cells
            .cell_states()
            .flat_map(|(cell, _)| [1, -1].map(|down| cell + Point::new(0, down)));
        let gliders = middles
            .filter(|&middle| region.holds(Rect::cell(middle).grown(3)))
            .filter_map(|middle| {
                let planes = around(&cells, middle);
                let clutter = planes.iter().map(|plane| plane.count_ones()).sum::<u32>();
                let Point { x, y } = middle - near;
                let rank = (clutter, x * x + y * y, middle.reading_order());
                planes.iter().any(|plane| forms.contains(plane)).then_some((rank, middle))
            });
        if let Some((_, middle)) = gliders.min_by_key(|&(rank, _)| rank) {
            return Ok(Some(middle));
        }
    }
    Ok(None)
}

/// Both shapes of the glider in every orientation, packed by [`around`]. Empty if the rule has no glider.
async fn forms(run: &Run) -> Result<Vec<u64>> {
    let world = run.world();
    let shape = |cells: [(i64, i64); 5]| -> Pattern {
        Pattern::from_states(
            cells.into_iter().map(|(x, y)| (Point::new(x, y), world.layout().plain_cell())),
        )
    };
    let shapes = [
        shape([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]),
        shape([(0, 0), (2, 0), (1, 1), (2, 1), (1, 2)]),
    ];
    let stepped = advanced(shapes[0].clone(), world, 0, 4).await?;
    if stepped != shapes[0].clone().shifted(Point::new(1, 1)) {
        return Ok(Vec::new());
    }
    let turned = shapes.iter().flat_map(|shape| {
        Orientation::all().map(|orientation| orientation.apply(shape.clone(), Size::new(3, 3)).0)
    });
    Ok(turned.map(|cells| around(&cells, Point::new(1, 1))[0]).collect())
}

/// The 7×7 cells about a cell, as 49 bits for each plane.
fn around(cells: &Pattern, middle: Point) -> [u64; 3] {
    (-3..=3).fold([0; 3], |planes, y| {
        let row = cells.words_at(middle + Point::new(-3, y));
        [0, 1, 2].map(|plane| planes[plane] << 7 | row[plane] & 0x7f)
    })
}
