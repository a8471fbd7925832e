//! Finds the ships among some cells, so as to show their lanes, and to wind the cells back in time.

use std::collections::BTreeMap;

use crate::fault::{Fault, Result};
use crate::model::{Colour, Pattern, Point, Space, World};
use crate::study::census::{Cell, Namer, Object, in_reading_order};

/// The longest period of a ship that is picked out from among other cells, and of all those other cells together.
const SHIP_PERIOD: u64 = 16;
const LONGEST_PERIOD: u64 = 256;

const MOST_REWOUND: u128 = 2048;

/// The strip of the board that a ship sweeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lane {
    /// How far the ship moves in its period.
    pub shift: Point,
    /// A cell on each edge of the lane.
    pub edges: [Point; 2],
    pub planes: Colour,
}

/// Planes that evolve by themselves, with their cells as a census takes them.
fn parts(cells: &Pattern, world: World) -> impl Iterator<Item = (Colour, Vec<Cell>)> {
    world.law.parts().into_iter().map(|planes| match planes {
        Colour::WHITE => (planes, in_reading_order(cells.cells())),
        plane => (plane, in_reading_order(cells.recoloured(plane, Colour::WHITE).cells())),
    })
}

fn namer(world: World, work: &str) -> Result<Namer> {
    world.rule.check_plain(work)?;
    Ok(Namer::new(World { space: Space::INFINITE, ..world }))
}

async fn ships(namer: &mut Namer, cells: &[Cell], generation: u64) -> Vec<Object> {
    let mut objects = namer.identify(cells, generation, SHIP_PERIOD).await.objects;
    objects.retain(|object| object.form.is_ship());
    objects
}

/// The lanes of the ships that are clear of all other cells. Ships on the same lane give it once.
pub async fn lanes(cells: &Pattern, world: World, generation: u64) -> Result<Vec<Lane>> {
    let mut namer = namer(world, "finding lanes")?;
    let mut lanes: BTreeMap<([i64; 3], [i128; 2]), Lane> = BTreeMap::new();
    for (planes, cells) in parts(cells, world) {
        for ship in ships(&mut namer, &cells, generation % 2).await {
            let velocity @ [x, y, _] = ship.form.velocity();
            let across = |cell: &Point| {
                i128::from(cell.x) * i128::from(y) - i128::from(cell.y) * i128::from(x)
            };
            let swept =
                || (0..ship.form.period).flat_map(|time| ship.cells_at(time)).map(|cell| cell.0);
            let edges = [swept().min_by_key(across), swept().max_by_key(across)]
                .map(Option::unwrap_or_default);
            let lane = Lane { shift: ship.form.shift, edges, planes };
            let lane = lanes.entry((velocity, edges.each_ref().map(across))).or_insert(lane);
            lane.planes = lane.planes | planes;
        }
    }
    Ok(lanes.into_values().collect())
}

/// The cells of the generation before, if they are ships, with perhaps some other cells that repeat together.
pub async fn rewound(cells: &Pattern, world: World, is_odd: bool) -> Result<Pattern> {
    let mut namer = namer(world, "winding a pattern back")?;
    if cells.census().population.any > MOST_REWOUND {
        return Err(Fault::limit(format!(
            "only a pattern of up to {MOST_REWOUND} cells can be wound back"
        )));
    }
    let now = 2 + u64::from(is_odd);
    let mut earlier = Pattern::default();
    for (planes, cells) in parts(cells, world) {
        // A part of an oscillator or of a large ship may look like a ship, so the cells are also tried as a whole.
        let ships = ships(&mut namer, &cells, now).await;
        let mut before = rewound_with(&mut namer, &cells, ships, now).await;
        if before.is_none() {
            before = rewound_with(&mut namer, &cells, Vec::new(), now).await;
        }
        let refusal = "this cannot be wound back: it is not just ships, oscillators and still lifes that keep clear of each other";
        let before = before.ok_or_else(|| Fault::input(refusal))?;
        earlier
            .superpose(&before.into_iter().map(|(cell, colour)| (cell, colour & planes)).collect());
    }
    Ok(earlier)
}

/// Winds back the `objects` that are known among some cells, and the rest as a whole. Stepping checks the result.
async fn rewound_with(
    namer: &mut Namer,
    cells: &[Cell],
    mut objects: Vec<Object>,
    now: u64,
) -> Option<Vec<Cell>> {
    let known: Pattern = objects.iter().flat_map(|object| object.cells_at(now)).collect();
    let rest: Vec<Cell> =
        cells.iter().copied().filter(|cell| !known.get(cell.0).is_alive()).collect();
    namer.name(&rest, now, LONGEST_PERIOD, &mut objects).await?;
    let before = in_reading_order(objects.iter().flat_map(|object| object.cells_at(now - 1)));
    (namer.rule.step(Space::INFINITE, now - 1, &before) == cells).then_some(before)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::advanced;
    use crate::testing::*;

    #[test]
    fn ships_and_oscillators_are_wound_back_along_their_own_courses() {
        for name in
            ["glider", "lwss", "weekender", "pentadecathlon", "snark", "buckaroo", "schick-engine"]
        {
            let first = open(format!("figure:{name}")).unwrap().board.pattern.only(Colour::YELLOW);
            let earlier = (0..9).fold(first.clone(), |cells, _| {
                rewound(&cells, World::default(), false).wait().unwrap()
            });
            assert_eq!(advanced(earlier, World::default(), 0, 9).wait().unwrap(), first, "{name}");
        }
        assert!(rewound(&cells("b2o$2o$bo!"), World::default(), false).wait().is_err());
    }

    #[test]
    fn gliders_in_a_stream_share_a_lane_and_a_block_has_none() {
        let mut board = cells("bo$2bo$3o!");
        board.superpose(&cells("bA$2bA$3A!").shifted(Point::new(20, 20)));
        board.superpose(&cells("2o$2o!").shifted(Point::new(20, 0)));
        let [lane] = lanes(&board, World::default(), 0).wait().unwrap()[..] else {
            panic!("not one lane")
        };
        // Over its phases, a glider covers four diagonals.
        assert_eq!(
            (lane.shift, lane.edges.map(|cell| cell.x - cell.y)),
            (Point::new(1, 1), [-2, 1])
        );
    }
}
