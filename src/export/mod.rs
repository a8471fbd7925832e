//! The files that a run writes: checked before it, and all put in place together after it.

mod cells;
mod film;
mod framing;
mod kind;
mod recording;
mod table;
#[cfg(test)]
mod tests;
mod volume;

use std::ops::ControlFlow;
use std::path::Path;

pub use cells::chosen_board;
pub use film::write_png;
pub use framing::Framing;
pub use kind::Kind;

use self::framing::Medium;
use self::recording::{Recording, Schedule};
use crate::engine::Simulation;
use crate::format::{Destination, Notes, Staged, rows};
use crate::model::{Colour, Plane, Point, Rect, World};
use crate::render::{Cut, Orbit};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The only plane to write.
    pub plane: Option<Plane>,
    pub framing: Framing,
    /// Whether a film shows a dive into the last generation, and not the run.
    pub dive: bool,
    /// The generations between a film's frames, and between a table's lines.
    pub every: Option<u64>,
    pub frames_a_second: Option<u32>,
    /// For a volume: the camera, the cut, and whether the camera goes once round during a film.
    pub orbit: Option<Orbit>,
    pub cut: Option<Cut>,
    pub spin: bool,
}

impl Options {
    fn planes(&self) -> Colour {
        self.plane.map_or(Colour::WHITE, Plane::colour)
    }

    fn frame_rate(&self) -> u32 {
        const USUAL_FRAMES_A_SECOND: u32 = 16;
        self.frames_a_second.unwrap_or(USUAL_FRAMES_A_SECOND)
    }
}

/// Hears the generation that a run has reached, every few milliseconds. It can break the run off
/// there, with its files complete so far; an error ends it with none.
pub type Progress<'a> = &'a mut dyn FnMut(&mut Simulation) -> Result<ControlFlow<()>>;

pub struct Export {
    files: Vec<(Kind, Destination)>,
    pub options: Options,
}

impl Export {
    pub fn new(options: Options) -> Self {
        Self { files: Vec::new(), options }
    }

    /// Fails if the file could not be written.
    pub fn add(&mut self, kind: Kind, path: &Path) -> Result<()> {
        Destination::new(path).map(|destination| self.files.push((kind, destination)))
    }

    pub fn writes(&self, path: &Path) -> bool {
        let whole = |path: &Path| std::path::absolute(path).ok();
        self.files.iter().any(|(_, destination)| whole(destination.path()) == whole(path))
    }

    pub fn has(&self, wanted: impl Fn(Kind) -> bool) -> bool {
        self.files.iter().any(|&(kind, _)| wanted(kind))
    }

    /// Finds what can be known before the run to be impossible. Gives notices of what will be lost.
    pub fn check(&self, simulation: &mut Simulation) -> Result<Vec<String>> {
        let (world, mut notices) = (simulation.world(), Vec::new());
        if self.options.orbit.is_some() || self.options.cut.is_some() || self.options.spin {
            return Err(Error::input(
                "--view, --cut and --spin are for a volume, or for --history",
            ));
        }
        let known = world.space.closed().unwrap_or(Rect::cell(Point::ORIGIN));
        for (kind, destination) in &self.files {
            let name = destination.path().display();
            let fits = match kind {
                Kind::Symbols | Kind::Plaintext => rows::check_size(known.size()),
                Kind::Png => self.options.framing.layout(known, Medium::STILL).map(drop),
                Kind::Gif => self.options.framing.layout(known, Medium::ANIMATION).map(drop),
                Kind::Rle3 => Err(Error::input(
                    "it is for a volume, or for --history; a flat board is saved as .rle",
                )),
                _ => Ok(()),
            };
            fits.and_then(|()| {
                cells::check_colours(*kind, self.options.plane, || simulation.census())
            })
            .map_err(|cause| cause.at(format_args!("cannot write {name}")))?;
            let kept = match kind {
                Kind::Coordinates => World { rule: world.rule, ..World::default() },
                Kind::Symbols | Kind::Plaintext => World::default(),
                _ => world,
            };
            notices.extend((kept != world).then(|| {
                format!(
                    "{name} keeps the cells but not their world ({world}); .rle and .mc keep both"
                )
            }));
        }
        Ok(notices)
    }

    /// What a film must show for nothing to leave it. On an open board that takes a trial run, on a
    /// simulation from `rehearsal`.
    pub fn film_frame(
        &self,
        world: World,
        last: u64,
        rehearsal: impl FnOnce() -> Result<Simulation>,
        progress: Progress<'_>,
    ) -> Result<Rect> {
        let known = self.options.framing.region.or(world.space.closed());
        if known.is_some() || self.options.dive || !self.has(|kind| kind == Kind::Gif) {
            return Ok(known.unwrap_or(world.space.frame(None)));
        }
        let mut simulation = rehearsal()?;
        let schedule = Schedule::of_film(simulation.generation(), last, self.options.every);
        let mut swept = simulation.census()?.bounds;
        while progress(&mut simulation)?.is_continue() && simulation.generation() < last {
            let due = schedule.after(simulation.generation());
            simulation.advance(due)?;
            if simulation.generation() == due {
                swept = swept.into_iter().chain(simulation.census()?.bounds).reduce(Rect::union);
            }
        }
        Ok(world.space.frame(swept))
    }

    /// Runs to generation `last`, recording as it goes. Gives those files, complete.
    pub fn record(
        &self,
        simulation: &mut Simulation,
        last: u64,
        film_frame: Rect,
        progress: Progress<'_>,
    ) -> Result<Vec<Staged>> {
        let mut recording = Recording::begin(self, simulation, last, film_frame)?;
        while progress(simulation)?.is_continue() && simulation.generation() < last {
            simulation.advance(recording.next_due().unwrap_or(last))?;
            recording.observe(simulation)?;
        }
        recording.finish()
    }

    /// Gives the films of a dive, complete, if that is what they are to show.
    pub fn film_dive(
        &self,
        simulation: &mut Simulation,
        target: Option<Point>,
        progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<Staged>> {
        let films = self.of_kind(Kind::Gif).filter(|_| self.options.dive);
        films
            .map(|destination| {
                recording::dive(destination, &self.options, simulation, target, progress)
            })
            .collect()
    }

    /// Writes the board as it stands, and puts those files and the `recorded` ones in place.
    /// If any cannot be made, none is touched.
    pub fn save(
        &self,
        simulation: &mut Simulation,
        notes: &Notes,
        mut recorded: Vec<Staged>,
    ) -> Result<()> {
        for &(kind, ref destination) in &self.files {
            match kind {
                Kind::Gif | Kind::Csv => {}
                Kind::Png => {
                    let frame = simulation.world().space.frame(simulation.census()?.bounds);
                    let layout = self.options.framing.layout(frame, Medium::STILL)?;
                    let picture = layout.photograph(simulation, self.options.planes())?;
                    recorded.push(destination.stage(|out| write_png(&picture, out))?);
                }
                _ => {
                    recorded.push(destination.stage(|out| {
                        cells::write(kind, simulation, self.options.plane, notes, out)
                    })?)
                }
            }
        }
        recorded.into_iter().try_for_each(Staged::commit)
    }

    fn of_kind(&self, wanted: Kind) -> impl Iterator<Item = &Destination> {
        self.files.iter().filter(move |file| file.0 == wanted).map(|file| &file.1)
    }
}
