//! The requests that apply only to a flat board, each with the type of its answer.

use crate::engine::advanced;
use crate::fault::{Fault, Result};
use crate::format::{Notes, rle};
use crate::model::{Board, Colour, Pattern, Plane, Rect, Space, World};
use crate::source::DiveTarget;
use crate::study::dive::Dive;
use crate::viewer::messages::Reply;
use crate::viewer::session::{Edit, Session, Stamp};
use crate::words;

/// About 100 MiB of RLE.
const MOST_COPIED: u128 = 1 << 26;

/// In cells. Far more than a predecessor search can take, and little enough to copy.
const LARGEST_TARGET: u128 = 1 << 22;

pub enum Question {
    /// Copies some planes of a region as RLE, and clears them if `cut` has the number of a gesture. The reply has no
    /// text if none of the cells is alive.
    Copy {
        region: Rect,
        planes: Colour,
        cut: Option<u64>,
        reply: Reply<Option<String>>,
    },
    /// Asks for the cells of the selection, or else all live cells.
    Target(Option<Rect>, Reply<Target>),
    /// Makes an edit, unless the board has changed since `stamp`.
    EditSince {
        stamp: Stamp,
        gesture: u64,
        edit: Edit,
        reply: Reply<()>,
    },
    /// Steps some planes of a region by one generation, alone. The reply is the region, grown to hold the result.
    Advance {
        region: Rect,
        planes: Colour,
        gesture: u64,
        reply: Reply<Rect>,
    },
    Dive(DiveTarget, Reply<Dive>),
    LivingDive(DiveTarget, Reply<Dive>),
}

/// Cells whose predecessor is to be looked for.
pub struct Target {
    pub stamp: Stamp,
    pub region: Rect,
    pub board: Board,
    /// Whether the region holds every live cell of the board.
    pub is_alone: bool,
}

impl Question {
    pub(super) async fn answer(self, session: &mut Session<Board>) {
        match self {
            Self::Copy { region, planes, cut, reply } => {
                _ = reply.send(copy(session, region, planes, cut).await)
            }
            Self::Target(selection, reply) => _ = reply.send(target(session, selection).await),
            Self::EditSince { stamp, reply, .. } if stamp != session.stamp() => {
                let changed = "the board changed during the search, so nothing was replaced";
                _ = reply.send(Err(Fault::input(changed)));
            }
            Self::EditSince { gesture, edit, reply, .. } => {
                _ = reply.send(session.edit(gesture, edit).await.map(drop))
            }
            Self::Advance { region, planes, gesture, reply } => {
                _ = reply.send(advance(session, region, planes, gesture).await)
            }
            Self::LivingDive(aim, reply) => {
                _ = reply.send(Dive::plan_living(&mut session.run, aim).await)
            }
            Self::Dive(aim, reply) => _ = reply.send(Dive::plan(&mut session.run, aim).await),
        }
    }
}

async fn copy(
    session: &mut Session<Board>,
    region: Rect,
    planes: Colour,
    cut: Option<u64>,
) -> Result<Option<String>> {
    let cells: Pattern = session.run.cells_in(region).await?.only(planes);
    if cells.is_empty() {
        return Ok(None);
    }
    // Golly can paste one plane if it is written in two states.
    let is_one_plane = Plane::ALL.map(Plane::colour).contains(&planes);
    let cells = if is_one_plane { cells.recoloured(planes, Colour::WHITE) } else { cells };
    let census = cells.census();
    let mut notes = Notes::default();
    if census.population.is_all_white() && session.run.world().layout().has_colours() {
        notes.add_last(&colour_comment(if is_one_plane { planes } else { Colour::WHITE }));
    }
    if census.population.any > MOST_COPIED {
        let limit = words::grouped(MOST_COPIED);
        return Err(Fault::limit(format!(
            "the limit for the clipboard is {limit} live cells; save a file instead"
        )));
    }
    let world = World { space: Space::INFINITE, ..session.run.world() };
    let mut text = Vec::new();
    let written = rle::Writer::new(&mut text, world, 0, census, &notes)
        .and_then(|mut writer| writer.band(&cells).and_then(|()| writer.finish()));
    written.map_err(|cause| Fault::input(cause.to_string()))?;
    if let Some(gesture) = cut {
        session.edit(gesture, Edit::Only(planes, Edit::Clear(region).into())).await?;
    }
    Ok(Some(String::from_utf8_lossy(&text).into()))
}

/// The comment that gives the colour of copied cells whose RLE has only two states.
fn colour_comment(colour: Colour) -> String {
    format!("Life+ pastes these cells in {colour}.")
}

/// The colour that a [`colour_comment`] in this RLE names.
pub fn copied_colour(text: &str) -> Option<Colour> {
    let mut comments = text.lines().map(str::trim).take_while(|line| !line.starts_with("x ="));
    comments.find_map(|line| {
        let comment = line.strip_prefix("#C ")?;
        (1..8).map(Colour::from_state).find(|&colour| comment == colour_comment(colour))
    })
}

async fn advance(
    session: &mut Session<Board>,
    region: Rect,
    planes: Colour,
    gesture: u64,
) -> Result<Rect> {
    let world = session.run.world();
    let cells = session.run.cells_in(region).await?;
    let mut next = advanced(cells, world, session.run.generation(), 1).await?;
    next.crop(world.space.extent());
    let grown = next.bounds().map_or(region, |life| life.union(region));
    session.edit(gesture, Edit::Only(planes, Edit::Replace(region, next).into())).await?;
    Ok(grown)
}

async fn target(session: &mut Session<Board>, selection: Option<Rect>) -> Result<Target> {
    let world = session.run.world();
    let life = session.run.census().await?.bounds;
    let region = selection.or(life).unwrap_or(world.space.frame(None));
    if region.size().area() > LARGEST_TARGET {
        return Err(Fault::limit(format!("{} cells are too many; select fewer", region.size())));
    }
    let board = Board::of(world, session.run.cells_in(region).await?)?;
    let board = Board { generation: session.run.generation(), ..board };
    Ok(Target {
        stamp: session.stamp(),
        region,
        board,
        is_alone: life.is_none_or(|life| region.holds(life)),
    })
}
