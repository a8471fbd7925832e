//! What a file says, and the board that it becomes once the user's options are applied.

use super::Notes;
use crate::fault::{Fault, Result};
use crate::message::Message;
use crate::model::{
    Board, Colour, ColourLaw, Edges, Pattern, Point, Quadtree, Rect, Rule, Side, Size, Space,
    State, World,
};
use crate::words;

/// The options that change a source's world.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    pub rule: Option<Rule>,
    pub law: Option<ColourLaw>,
    pub size: Option<Size>,
    pub edges: Option<Edges>,
}

impl Overrides {
    pub fn apply(&self, world: World) -> Result<World> {
        let rule = self.rule.unwrap_or(world.rule);
        // A source's own law does not stand in the way of a rule that takes none.
        let own_law = if self.rule.and_then(Rule::unlike_life).is_some() {
            ColourLaw::default()
        } else {
            world.law
        };
        World::new(rule, self.law.unwrap_or(own_law), world.space.with(self.size, self.edges)?)
            .checked()
    }
}

/// A pattern as a file gives it.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// The cells, with the top-left of their box at (0, 0).
    pub cells: Pattern,
    /// A macrocell file's cells, at their own coordinates. If set, `cells` is empty.
    pub tree: Option<Quadtree>,
    /// The size of the cells' box: as in the header, or larger if the cells need it.
    pub size: Size,
    /// Where the box's top-left belongs, if the file says.
    pub position: Option<Point>,
    /// Whether any cell was given as simply alive, with no colour of its own.
    pub two_state: bool,
    /// The highest state that the file gives by a letter or a number.
    pub highest_state: u8,
    /// Whether the cells are in the states of an annotated rule.
    pub is_annotated: bool,
    /// Whether the file's rule has annotations that these cells cannot hold, as one with `B0` does.
    pub lacks_annotations: bool,
    /// Whether the header says `x = 0, y = 0`.
    pub is_unsized: bool,
    pub is_picture: bool,
    pub notes: Notes,
    pub generation: u64,
    pub world: World,
    /// Why the file's rule cannot run. Ignored if another rule is asked for.
    pub refusal: Option<Fault>,
    pub notices: Vec<Message>,
}

impl Document {
    /// Sets `cells`, `size` and `position` so that the cells keep their coordinates.
    pub fn with_placed_cells(self, cells: Pattern) -> Self {
        let bounds = cells.bounds().unwrap_or(Rect::between(Point::ORIGIN, Point::ORIGIN));
        let corner = bounds.corner();
        let size = bounds.size();
        Self { cells: cells.shifted(Point::ORIGIN - corner), size, position: Some(corner), ..self }
    }

    /// Expands any `tree` into `cells`.
    pub fn laid_out(mut self, name: &str) -> Result<Self> {
        let Some(tree) = self.tree.take() else { return Ok(self) };
        Ok(self.with_placed_cells(tree.to_pattern().map_err(|cause| cause.at(name))?))
    }

    /// Adds a notice that one file could cause many times, dropping repeats and any past a limit.
    pub fn add_notice(&mut self, notice: String) {
        const MOST_NOTICES: usize = 8;
        let notice = notice.into();
        if self.notices.len() < MOST_NOTICES && !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }

    /// Whether the file is a Golly timeline, of which only the last frame is read.
    pub fn has_frames(&self) -> bool {
        self.notes.comments.lines().any(|line| line.starts_with("FRAMES"))
    }

    pub fn has_wall(&self) -> bool {
        self.cells.states()[Rule::WALL] > 0
            || self.tree.as_ref().is_some_and(|tree| tree.states()[Rule::WALL] > 0)
    }

    /// If the cells are annotated, keeps only those that are alive, in one `colour`.
    pub fn drop_annotations(&mut self, name: &str, colour: State) -> Result<()> {
        if !std::mem::take(&mut self.is_annotated) {
            return Ok(());
        }
        if self.has_wall() {
            self.notices.push(format!("{name}: its walls (state 6) are left out").into());
        }
        self.world.rule = self.world.rule.base();
        self.cells = self.cells.recoloured(Colour::RED, colour);
        self.tree =
            self.tree.take().map(|tree| tree.recoloured(Colour::RED, colour)).transpose()?;
        (self.two_state, self.highest_state) = (true, 0);
        Ok(())
    }

    pub fn world(&self, overrides: &Overrides) -> Result<World> {
        match self.refusal.clone().filter(|_| overrides.rule.is_none()) {
            Some(refusal) if self.highest_state > 1 => Err(refusal),
            Some(refusal) => {
                Err(refusal.advise("\n    [rule] runs these cells under another rule"))
            }
            None => overrides.apply(self.world),
        }
    }

    /// Where the cells' own (0, 0) goes: to their position, or else so that they are in the middle of a board that has
    /// a size.
    pub fn corner(&self, space: Space) -> Point {
        let is_centred = space.has_size() && self.tree.is_none();
        self.position.unwrap_or(if is_centred {
            self.size.centred().corner()
        } else {
            Point::ORIGIN
        })
    }

    pub fn placed(self, space: Space) -> Result<Pattern> {
        let corner = self.corner(space);
        self.placed_at(corner)
    }

    pub fn placed_at(self, corner: Point) -> Result<Pattern> {
        // Checked before moving, since a far corner and a vast box together could overflow.
        let last = self.cells.bounds().map_or(Point::ORIGIN, Rect::last);
        Rect::new(corner, Size::new(last.x.max(0) as u64 + 1, last.y.max(0) as u64 + 1))
            .check_within_limit()?;
        Ok(self.cells.shifted(corner))
    }

    /// Errors and notices start with `name`.
    pub fn into_board(
        mut self,
        name: &str,
        overrides: &Overrides,
        notices: &mut Vec<Message>,
    ) -> Result<Board> {
        let world = self.world(overrides)?;
        let generation = self.generation;
        notices.append(&mut self.notices);
        let had_states = self.refusal.is_some() || !self.world.layout().has_colours();
        if had_states && self.highest_state > 0 && world.layout().has_colours() {
            notices.push(format!("{name}: its states are taken as colours under {}: 1 is red, 2 green, 3 yellow and so on", world.rule).into());
        }
        if world.space.sides() == [Side::Open; 4]
            && let Some(tree) = self.tree.take()
        {
            let board =
                Board { world, pattern: Pattern::default(), tree: Some(tree.into()), generation };
            return board.checked().map_err(|cause| cause.at(name));
        }
        self = self.laid_out(name)?;
        if world.space == self.world.space {
            let lost = self.cut_to_own_grid();
            if lost > 0 {
                let lost = words::counted(lost, "cell");
                notices.push(
                    format!(
                        "{name}: the pattern is larger than its own board ({}); left out {lost}",
                        world.space
                    )
                    .into(),
                );
            }
        }
        let board = self.placed(world.space).and_then(|cells| Board::of(world, cells));
        Ok(Board { generation, ..board.map_err(|cause| cause.at(name))? })
    }

    /// As in Golly, a pattern that is larger than its own grid, or gives no size, is moved to the grid's corner and
    /// cropped. Returns the number of cells left out.
    fn cut_to_own_grid(&mut self) -> u128 {
        let space = self.world.space;
        let room = space.extent();
        let corner = space.size().centred().corner();
        let fits = |size: Size| size.width <= room.width && size.height <= room.height;
        let own_size = match self.position {
            Some(_) => self.cells.bounds().map(|cells| cells.size()).unwrap_or_default(),
            None => self.size,
        };
        if fits(own_size) && !(self.is_unsized && self.position.is_none() && space.has_size()) {
            return 0;
        }
        let mut cells = std::mem::take(&mut self.cells).shifted(corner);
        let before = cells.census().population.any;
        cells.crop(room);
        (self.cells, self.position) = (cells.shifted(Point::ORIGIN - corner), Some(corner));
        before - self.cells.census().population.any
    }
}
