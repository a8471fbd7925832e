//! A colour fractal in a few parameters.
//!
//! Many rules grow one cell into a figure that follows the binary digits of the generation. If those
//! repeat, and the seeds are a distance apart whose digits repeat with the same period, then the
//! same colours come back at every level of zoom.

use std::fmt;
use std::str::FromStr;

use super::figures::Figure;
use crate::engine::{Backend, Run};
use crate::fault::{Cause, Fault, Result};
use crate::format::read_str;
use crate::model::{Board, Colour, Move, Pattern, Point, Rect, Size, State};
use crate::{Error, host, words};

/// The most binary digits in a fractal's generation, and about how many it has by default.
pub const MOST_BITS: u32 = 56;
const USUAL_BITS: u32 = 40;

/// Limits on a trial run, in calls of `Run::advance`. A fractal takes a few for each HashLife jump, however long, while
/// noise takes more and more. A call counts as 1 on a single thread, which does half as much, and otherwise as 2.
const SLICES_A_JUMP: u32 = 64;
const SLICES_IN_ALL: u32 = 1200;
const TRIAL_BYTES: usize = 512 << 20;

pub const SEEDS: [(&str, &str); 7] = [
    ("cell", "o!"),
    ("domino", "2o!"),
    ("square", "2o$2o!"),
    ("corner", "2o$o!"),
    ("plus", "bo$3o$bo!"),
    ("saltire", "obo$bo$obo!"),
    ("ring", "3o$obo$3o!"),
];

/// The planes are shifted in time, not in space: red, green and blue start on one spot, in turn.
const NESTED: &str = "nested";

/// Each cell stands for a seed of its colour. Every further seed multiplies HashLife's work, so no plane has over two.
pub const ARRANGEMENTS: [(&str, &str); 8] = [
    (NESTED, "A!"),
    ("row", "ABD!"),
    ("triangle", ".A2$B.D!"),
    ("tee", "$A.B$.D!"),
    ("cross", ".B$ADA$.B!"),
    ("corners", "A.B$.D$B.A!"),
    ("wings", "DBABD!"),
    ("hexagon", ".B.D2$A3.A2$.D.B!"),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    pub figure: SeedFigure,
    /// Repeated `levels` times, these make the generation.
    pub digits: Digits,
    /// Repeated `levels` times, these make the distance between seeds.
    pub shift: Digits,
    pub levels: u32,
    pub arrangement: Arrangement,
}

/// The parts of a recipe that a scenario or the user has given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RecipeChanges {
    pub figure: Option<SeedFigure>,
    pub digits: Option<Digits>,
    pub shift: Option<Digits>,
    pub levels: Option<u32>,
    pub arrangement: Option<Arrangement>,
}

/// A few binary digits, such as `0110`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digits {
    pub(crate) value: u64,
    pub(crate) count: u32,
}

/// The name or RLE that the user gave, and its cells, centred on the origin.
#[derive(Clone, Debug, PartialEq)]
struct NamedCells(String, Pattern);

/// The cells of each seed of a fractal. It is parsed from a name or from RLE.
#[derive(Clone, Debug, PartialEq)]
pub struct SeedFigure(NamedCells);

/// Where each plane of a fractal has its seeds. It is parsed from a name or from RLE.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrangement(NamedCells);

impl Recipe {
    /// The fractal of the article that defines Life+.
    pub fn usual() -> Self {
        let named_cells = |name: &str, cells: &[(i64, Colour)]| {
            let cells = cells.iter().map(|&(x, colour)| (Point::new(x, 0), colour));
            NamedCells(name.into(), cells.collect())
        };
        let row = [(-1, Colour::RED), (0, Colour::GREEN), (1, Colour::BLUE)];
        Self {
            figure: SeedFigure(named_cells("cell", &[(0, Colour::WHITE)])),
            digits: Digits { value: 0b110, count: 3 },
            shift: Digits { value: 0b100, count: 3 },
            levels: 13,
            arrangement: Arrangement(named_cells("row", &row)),
        }
    }

    /// Changing the number of digits also changes the default shift and levels.
    pub fn with(self, given: &RecipeChanges) -> Result<Self> {
        let RecipeChanges { figure, digits, shift, levels, arrangement } = given.clone();
        let digits = digits.unwrap_or(self.digits);
        let (usual_shift, usual_levels) = match digits.count == self.digits.count {
            true => (self.shift, self.levels),
            false => (Digits { value: digits.value / 2, ..digits }, USUAL_BITS / digits.count),
        };
        let arrangement = arrangement.unwrap_or(self.arrangement);
        let fits = |shift: &Digits| arrangement.name() != NESTED || 2 * shift.value <= digits.value;
        let shift = shift.or(Some(usual_shift).filter(fits));
        let shift = shift.unwrap_or(Digits { value: digits.value / 3, ..digits });
        let levels = levels.unwrap_or(usual_levels);
        let most = MOST_BITS / digits.count;
        if digits.value == 0 {
            return Err(Fault::input("the digits must include a 1"));
        }
        if shift.count != digits.count {
            return Err(Fault::input(format!(
                "the shift {shift} must be as long as the digits {digits}, or the colours will not repeat"
            )));
        }
        if !fits(&shift) {
            return Err(Fault::input(format!(
                "blue would start too late: nested planes need a shift of at most half of {digits}"
            )));
        }
        if !(1..=most).contains(&levels) {
            return Err(Fault::input(format!("the digits {digits} can have 1 to {most} levels")));
        }
        let figure = figure.unwrap_or(self.figure);
        Ok(Self { figure, digits, shift, levels, arrangement })
    }

    /// The number whose digits are `0…01`, `levels` times over. The fractal repeats about its multiples.
    pub fn unit(&self) -> u64 {
        (0..self.levels).map(|level| 1 << (level * self.digits.count)).sum()
    }

    pub fn generation(&self) -> u64 {
        self.digits.value * self.unit()
    }

    /// The cells at generation 0.
    pub fn cells(&self) -> Pattern {
        let apart = (self.shift.value * self.unit()) as i64;
        let mut cells = Pattern::default();
        for (Point { x, y }, colour) in self.arrangement.0.1.cells() {
            let seed = self.figure.0.1.painted(colour);
            cells.superpose(&seed.shifted(Point::new(x * apart, y * apart)));
        }
        cells
    }

    /// The farthest that life can have spread by [`Self::generation`].
    pub fn reach(&self) -> Option<Rect> {
        let seeds = self.cells().bounds()?;
        let grown = Point::new(self.generation() as i64, self.generation() as i64);
        Some(Rect::between(seeds.corner() - grown, seeds.end() + grown))
    }

    pub(super) fn is_nested(&self) -> bool {
        self.arrangement.name() == NESTED
    }

    /// Runs `board`, and fails if no engine could take it to the recipe's generation. Returns the moves that add
    /// the later seeds of nested planes. A move keeps the planes that its cell already had.
    pub(super) async fn trial_run(&self, board: &Board) -> Result<Vec<Move>> {
        const MOST_STEPPED: u64 = 1 << 12;
        let is_small = self.generation() <= MOST_STEPPED;
        let bytes = host::share_of_memory(6, TRIAL_BYTES);
        let trial = async {
            let backend = if is_small { Backend::cpu() } else { Backend::HashLife(bytes) };
            let mut run = Run::start(&backend, board, &[]).await?;
            let mut seed: Vec<Point> = self.figure.0.1.cells().map(|(cell, _)| cell).collect();
            seed.sort_by_key(|cell| cell.reading_order());
            let mut slices = 0;
            let mut run_to = async |run: &mut Run, goal: u64| {
                let mut at_last_jump = slices;
                while run.generation() < goal {
                    let before = run.generation();
                    run.advance(goal).await?;
                    slices += u32::from(!is_small) * rayon::current_num_threads().min(2) as u32;
                    at_last_jump = if run.generation() > before { slices } else { at_last_jump };
                    if slices > SLICES_IN_ALL.min(at_last_jump + SLICES_A_JUMP) {
                        return Err(Fault::full("the trial has taken too long"));
                    }
                }
                Ok(())
            };
            let mut moves = Vec::new();
            for plane in [Colour::GREEN, Colour::BLUE].into_iter().filter(|_| self.is_nested()) {
                let due = run.generation() + self.shift.value * self.unit();
                run_to(&mut run, due).await?;
                for &cell in &seed {
                    let state = State(run.get(cell).await?.0 | plane.state());
                    run.set(cell, state).await?;
                    moves.push(Move { generation: run.generation(), cell, state });
                }
            }
            run_to(&mut run, if is_small { 0 } else { self.generation() }).await.map(|()| moves)
        };
        trial.await.map_err(|fault| match fault.cause {
            Cause::Full => Fault::limit(format!(
                "under {} this recipe turns to noise, or is too intricate to be taken to generation {}; \
                 use at most {} levels, fewer seeds in a plane, or a rule such as B13/S024V",
                board.world.rule,
                words::grouped(self.generation()),
                MOST_STEPPED.ilog2() / self.digits.count,
            )),
            _ => fault.at("a fractal of so many levels needs HashLife"),
        })
    }
}

/// Writes a scenario's `[fractal]` table.
impl fmt::Display for Recipe {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [figure, arrangement] =
            [self.figure.name(), self.arrangement.name()].map(toml::Value::from);
        let Self { digits, shift, levels, .. } = self;
        write!(
            out,
            "[fractal]\nfigure = {figure}\ndigits = \"{digits}\"\nshift = \"{shift}\"\n\
             levels = {levels}\narrangement = {arrangement}\n"
        )
    }
}

impl Digits {
    pub(crate) const MOST: u32 = 6;
}

impl fmt::Display for Digits {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:01$b}", self.value, self.count as usize)
    }
}

impl FromStr for Digits {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let digits = text.trim();
        let count = digits.len() as u32;
        let value = u64::from_str_radix(digits, 2).ok().filter(|_| !digits.starts_with('+'));
        value.filter(|_| count <= Self::MOST).map(|value| Self { value, count }).ok_or_else(|| {
            Error::input(format!("`{text}` is not 1 to {} binary digits, such as 110", Self::MOST))
        })
    }
}

impl NamedCells {
    /// Reads one of `names`, or RLE. `rle` is the built-in figure that `text` names, if any.
    fn read(
        text: &str,
        rle: Option<&str>,
        kind: &str,
        names: &[(&str, &str)],
        side: u64,
    ) -> Result<Self> {
        let text = text.trim();
        let named = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        let (name, rle) = match (named, rle) {
            (Some(&named), _) => named,
            (_, Some(rle)) => (text, rle),
            _ if text.ends_with('!') => (text, text),
            _ => {
                let names: Vec<&str> = names.iter().map(|(name, _)| *name).collect();
                return Err(Fault::input(format!(
                    "`{text}` is not {kind}; choose from {}, or write its cells as RLE, such as A.B$.D!",
                    names.join(", ")
                )));
            }
        };
        let cells = read_str(kind, rle)?.cells;
        let end = cells.bounds().map(Rect::end).filter(|end| end.x.max(end.y) as u64 <= side);
        let end =
            end.ok_or_else(|| Fault::input(format!("{kind} needs 1 to {side}×{side} cells")))?;
        let corner = Size::new(end.x as u64, end.y as u64).centred().corner();
        Ok(Self(name.into(), cells.shifted(corner)))
    }
}

impl SeedFigure {
    pub(crate) fn name(&self) -> &str {
        &self.0.0
    }
}

impl FromStr for SeedFigure {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let in_library = text.parse::<Figure>().ok().map(|figure| figure.rle);
        Ok(Self(NamedCells::read(text, in_library, "a seed figure", &SEEDS, 64)?))
    }
}

impl Arrangement {
    pub(crate) fn name(&self) -> &str {
        &self.0.0
    }
}

impl FromStr for Arrangement {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        Ok(NamedCells::read(text, None, "an arrangement", &ARRANGEMENTS, 9).map(Self)?)
    }
}
