//! The edits that a user can make, each worked out as the planes of the cells that it changes.

use super::timeline::Change;
use crate::engine::{Run, Runnable};
use crate::fault::{Fault, Result};
use crate::model::{
    Board, Colour, Layout, Orientation, Pattern, Point, Point3, Rect, Rule, Side, Space, State,
    Volume, VolumeSetting, World,
};
use crate::source::Soup;
use crate::words;

const LARGEST_FILL: u128 = 1 << 30;
const LARGEST_FLOOD: u128 = 1 << 23;

pub trait Editable: Runnable {
    type Edit: Send;

    /// The changes that an edit makes. Reads only the tiles that the edit touches.
    async fn changes(edit: Self::Edit, run: &mut Run<Self>) -> Result<Vec<Change<Self>>>;

    /// The same cells in another world, if they fit.
    fn moved_to(self, world: Self::World) -> Result<Self>;
}

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Cells that are off the board are skipped.
    Paint(Vec<Point>, State),
    Clear(Rect),
    /// A random fill. White gives three independent planes, and any other colour gives cells of that colour.
    Fill {
        region: Rect,
        colour: State,
        seed: u64,
    },
    /// Lifts a region's cells, and superposes them with their top-left at `to`.
    Move {
        region: Rect,
        orientation: Orientation,
        to: Point,
    },
    Paste(Pattern),
    /// Changes each plane of each cell that is alive in the pattern.
    Flip(Pattern),
    /// Gives one colour to all that is alive in some planes of a region.
    Recolour {
        region: Rect,
        planes: Colour,
        colour: State,
    },
    /// Paints the patches of one colour that some cells are in, as far as they lie `within` a region.
    Flood {
        from: Vec<Point>,
        within: Rect,
        colour: State,
    },
    /// An edit of cells that leaves all but these planes as they are.
    Only(Colour, Box<Edit>),
    /// Clears a region, and pastes cells that may reach beyond it.
    Replace(Rect, Pattern),
    /// Life that is beyond the new sides is moved to the middle. If it is too large even there, the edit fails unless
    /// `cropped` is set.
    World {
        world: World,
        cropped: bool,
    },
}

impl Editable for Board {
    type Edit = Edit;

    async fn changes(edit: Edit, run: &mut Run) -> Result<Vec<Change<Self>>> {
        let flips = match edit {
            Edit::Paint(cells, colour) => paint(run, cells, colour).await?,
            Edit::Clear(region) => run.cells_in(region).await?,
            Edit::Fill { region, colour, seed } => {
                let cells = soup(region, colour, seed, run.world()).await?;
                run.cells_in(region).await?.differences(&cells)
            }
            Edit::Move { region, orientation, to } => {
                let lifted = run.cells_in(region).await?;
                let at_origin = lifted.clone().shifted(Point::ORIGIN - region.corner());
                let (turned, _) = orientation.apply(at_origin, region.size());
                exchange(run, lifted, turned.shifted(to)).await?
            }
            Edit::Only(planes, edit) => {
                let limited = |change: Change<Self>| match change {
                    Change::Flips(flips) => Change::Flips(flips.only(planes)),
                    other => other,
                };
                let changes = Box::pin(Self::changes(*edit, run)).await?;
                return Ok(changes.into_iter().map(limited).collect());
            }
            Edit::Paste(cells) => exchange(run, Pattern::default(), cells).await?,
            Edit::Flip(cells) => {
                check_room(run, &cells)?;
                cells
            }
            Edit::Recolour { region, planes, colour } => {
                let lifted = run.cells_in(region).await?.only(planes);
                let painted = lifted.painted(colour);
                exchange(run, lifted, painted).await?
            }
            Edit::Flood { from, within, colour } => flood(run, from, within, colour).await?,
            Edit::Replace(region, cells) => {
                let lifted = run.cells_in(region).await?;
                exchange(run, lifted, cells).await?
            }
            Edit::World { world, cropped } => return change_world(run, world, cropped).await,
        };
        let rule = run.world().rule;
        if !rule.layout().has_colours() || flips.blocks().any(|(_, block)| block.may_be_deep()) {
            rule.check_state(run.cells_near(&flips).await?.differences(&flips).states().highest())?;
        }
        Ok(vec![Change::Flips(flips)])
    }

    fn moved_to(self, world: World) -> Result<Self> {
        world.space.check_fits(&self.pattern)?;
        Ok(Self { world, ..self })
    }
}

impl Editable for Volume {
    /// The cells, their new colour, and the planes that are shown. Other planes are left alone.
    type Edit = (Vec<Point3>, Colour, Colour);

    async fn changes(
        (cells, colour, shown): Self::Edit,
        run: &mut Run<Self>,
    ) -> Result<Vec<Change<Self>>> {
        Ok(vec![Change::Flips(paint(run, cells, colour.into()).await?.only(shown | colour))])
    }

    fn moved_to(self, setting: VolumeSetting) -> Result<Self> {
        Ok(Self { world: setting.world.unwrap_or(self.world), ..self })
    }
}

/// Where the box around the `life` goes in a new space. It is centred along each axis that has a
/// side, unless it is within the sides already.
pub fn place_in(space: Space, life: Rect) -> Rect {
    if space.extent().holds(life) {
        return life;
    }
    let centred = life.size().centred();
    let [x, y] = space.axes().map(|axis| [axis.low(), axis.high()] != [Side::Open; 2]);
    let place = Rect {
        x: if x { centred.x } else { life.x },
        y: if y { centred.y } else { life.y },
        ..life
    };
    // Beside an open side, the life may fit only if it reaches out that way.
    let nudged = place.nudged_into(space.extent());
    if space.extent().holds(nudged) { nudged } else { place }
}

async fn change_world(run: &mut Run, world: World, cropped: bool) -> Result<Vec<Change<Board>>> {
    let change = Change::World { before: run.world(), after: world };
    let rules = [run.world().rule, world.rule];
    let changes_states = rules[0].states() != rules[1].states();
    let room = world.space.extent();
    let outside = run.census().await?.bounds.filter(|&life| !room.holds(life));
    if outside.is_none() && !changes_states {
        return Ok(vec![change]);
    }
    let all = run.all_cells().await?;
    let cells = if changes_states { convert_states(&all, rules) } else { all.clone() };
    let in_place = cells.within(room);
    if let Some(life) = outside {
        let moved = cells.shifted(place_in(world.space, life).corner() - life.corner());
        if !cropped {
            world.space.check_fits(&moved)?;
        }
        // Far-off gliders can put the middle of the box in empty space, so a crop keeps the most cells.
        let moved = moved.within(room);
        if moved.census().population.any > in_place.census().population.any {
            return Ok(vec![Change::Flips(all), change, Change::Flips(moved)]);
        }
    }
    // A board stores only the bit-planes that its rule needs, so converted cells go in after the change.
    Ok(match changes_states {
        true => vec![Change::Flips(all), change, Change::Flips(in_place)],
        false => vec![Change::Flips(all.differences(&in_place)), change],
    })
}

async fn paint<L: Runnable>(
    run: &mut Run<L>,
    cells: Vec<L::Cell>,
    colour: State,
) -> Result<Pattern> {
    let on_board = cells.into_iter().filter_map(|cell| L::locate(run.world(), cell).ok());
    let brush: Pattern = on_board.map(|cell| (cell, Colour::WHITE)).collect();
    let before = run.cells_near(&brush).await?;
    Ok(Pattern::from_states(brush.cells().map(|(cell, _)| (cell, before.state(cell) ^ colour))))
}

async fn flood(
    run: &mut Run,
    mut next: Vec<Point>,
    within: Rect,
    colour: State,
) -> Result<Pattern> {
    if within.size().area() > LARGEST_FLOOD {
        return Err(Fault::limit(format!(
            "{} cells are too many to flood; zoom in, or select fewer",
            within.size()
        )));
    }
    let before = run.cells_in(within).await?;
    let mut flips = Pattern::default();
    next.retain(|&cell| within.contains(cell));
    while let Some(cell) = next.pop() {
        let old = before.state(cell);
        if old != colour && flips.state(cell).is_empty() {
            flips.set_state(cell, old ^ colour);
            let beside = [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(x, y)| cell + Point::new(x, y));
            next.extend(
                beside
                    .into_iter()
                    .filter(|&cell| within.contains(cell) && before.state(cell) == old),
            );
        }
    }
    Ok(flips)
}

/// Converts cells for a rule with another number of states. Any colour becomes state 1, state 1 becomes white, and
/// states that the new rule lacks are emptied.
fn convert_states(cells: &Pattern, [from, to]: [Rule; 2]) -> Pattern {
    let [old, new] = [from, to].map(Rule::layout);
    let first_state = Layout::States(2).plain_cell();
    let kept = if new.has_colours() { Layout::States(2) } else { new }.live_states();
    cells.mapped(|_, words| {
        let alive = kept.clone().fold(0, |alive, state| alive | state.found_in(words));
        match (old, new) {
            (Layout::Planes(_), _) => first_state.words(Colour::WHITE.alive_in(words)),
            // The odd states of an annotated rule are all alive.
            (_, Layout::Planes(_)) if from.without_history().is_some() => {
                Colour::WHITE.words(words[0])
            }
            (_, Layout::Planes(_)) => Colour::WHITE.words(alive),
            _ => words.map(|word| word & alive),
        }
    })
}

fn check_room(run: &Run, cells: &Pattern) -> Result<()> {
    let Some(bounds) = cells.bounds() else { return Ok(()) };
    let space = run.world().space;
    space.check_holds(bounds.corner()).and(space.check_holds(bounds.last()))
}

/// Takes away some of the board's cells, and superposes others.
async fn exchange(run: &mut Run, lifted: Pattern, added: Pattern) -> Result<Pattern> {
    check_room(run, &added)?;
    let mut touched = lifted.clone();
    touched.superpose(&added);
    let before = run.cells_near(&touched).await?;
    let mut after = before.differences(&lifted);
    if !run.world().layout().has_colours() {
        // States do not mix, so those underneath are lost.
        let covered = added.painted(State(u8::MAX));
        after.superpose(&covered);
        after = after.differences(&covered);
    }
    after.superpose(&added);
    Ok(before.differences(&after))
}

async fn soup(region: Rect, colour: State, seed: u64, world: World) -> Result<Pattern> {
    if region.size().area() > LARGEST_FILL {
        let limit = words::grouped(LARGEST_FILL);
        return Err(Fault::limit(format!(
            "{} cells are over the limit of {limit} for a fill",
            region.size()
        )));
    }
    Ok(if world.layout().colour_of(colour) == Some(Colour::WHITE) {
        Soup { seed, ..Soup::under(world.law) }.fill(region).await?
    } else {
        Soup { seed, ..Soup::default() }.fill(region).await?.recoloured(Colour::RED, colour)
    })
}
