//! A source and the user's options, made into a volume.

use std::ops::ControlFlow;

use glam::{I64Vec3, UVec3};

use super::{Request, Setup, Soup};
use crate::engine::{Engines, Simulation, VolumeSimulation};
use crate::format::Notes;
use crate::format::rle3::Figure;
use crate::model::{
    Colour, Extent, Pattern, Point, Rect, Solid, Spot, Volume, VolumeMove, VolumeRule, VolumeWorld,
};
use crate::{Error, Result, words};

/// The options that speak of three dimensions.
#[derive(Clone, Debug, Default)]
pub struct VolumeOptions {
    pub size: Option<Extent>,
    pub rule: Option<VolumeRule>,
    pub moves: Vec<VolumeMove>,
}

/// A volume with its script.
#[derive(Clone, Debug)]
pub struct VolumeSetup {
    pub title: String,
    pub volume: Volume,
    pub notes: Notes,
    /// All on the board, and none before its generation.
    pub moves: Vec<VolumeMove>,
    pub run_length: u64,
    /// Whether its layers are the generations of a flat board, and follow no rule of their own.
    pub is_history: bool,
    pub notices: Vec<String>,
}

impl Request {
    /// An empty volume, in a source's own world as the options change it.
    pub(super) fn empty_volume(&self, own: &Figure, title: &str) -> Result<VolumeSetup> {
        let (flat, solid) = (&self.overrides, &self.volume);
        if let (Some(rule), None) = (flat.rule, solid.rule) {
            return Err(Error::input(format!(
                "{rule} is for flat boards; a volume's rule is written as in 3D4,5/5"
            )));
        }
        if flat.size.is_some() || !self.moves.is_empty() {
            return Err(Error::input(
                "this is a volume, so --size is WxHxD, and a move is at X,Y,Z",
            ));
        }
        let world = VolumeWorld {
            rule: solid.rule.map(Ok).or(own.rule.clone()).transpose()?.unwrap_or_default(),
            law: flat.law.unwrap_or(own.law),
            wraps: flat.edges.map_or(Ok(!own.absorbs), |edges| edges.wraps_volume())?,
        };
        // With no size, a figure gets some room to move in.
        let roomy = Extent(own.extent.map(|side| side.saturating_add(30)));
        let cells = Solid::empty(
            solid.size.or(own.board).unwrap_or(roomy).checked().map_err(|cause| cause.at(title))?,
        );
        Ok(VolumeSetup {
            title: title.into(),
            volume: Volume { world, cells, generation: own.generation },
            notes: own.notes.clone(),
            moves: Vec::new(),
            run_length: 0,
            is_history: false,
            notices: own.notices.clone(),
        })
    }

    /// `empty` or `soup`.
    pub(super) fn plain_volume(&self, name: &str) -> Result<VolumeSetup> {
        let mut setup = self.empty_volume(&Figure { absorbs: true, ..Figure::default() }, name)?;
        if name == "soup" {
            Soup::default().with(self.seed, self.density).fill_volume(&mut setup.volume.cells);
        }
        Ok(setup)
    }

    pub(super) fn volume_of(&self, figure: &Figure, title: &str) -> Result<VolumeSetup> {
        let mut setup = self.empty_volume(figure, title)?;
        setup.lay(figure, figure.position, None).map_err(|cause| cause.at(title))?;
        Ok(setup)
    }

    /// Adds the user's layers and moves.
    pub(super) fn complete_volume(&self, mut setup: VolumeSetup) -> Result<VolumeSetup> {
        for layer in &self.layers {
            layer.lay(&mut setup, self.trust)?;
        }
        self.volume
            .moves
            .iter()
            .try_for_each(|&wanted| setup.add_move(wanted))
            .map_err(|cause| cause.at("--move"))?;
        Ok(setup)
    }
}

impl VolumeSetup {
    pub fn start(&self, engines: &Engines) -> Result<VolumeSimulation> {
        match self.is_history {
            true => Ok(VolumeSimulation::unfold(engines, &self.volume)),
            false => VolumeSimulation::start(engines, &self.volume, &self.moves),
        }
    }

    /// Superposes a figure, in its own colours or in one, with its corner at a place or centred.
    pub(super) fn lay(
        &mut self,
        figure: &Figure,
        corner: Option<Spot>,
        colour: Option<Colour>,
    ) -> Result<()> {
        let (size, cells) = (self.volume.cells.size(), &mut self.volume.cells);
        let centred = -I64Vec3::from_array(figure.extent.map(|side| (side / 2) as i64));
        let corner = corner.map_or(centred, |corner| corner.0);
        let mut placed = vec![Pattern::default(); size.z as usize];
        for (z, layer) in (corner.z..).zip(&figure.layers) {
            let Some(life) = layer.bounds() else { continue };
            let place =
                |at: Point| Spot(I64Vec3::new(corner.x + at.x, corner.y + at.y, z)).place(size);
            let first = place(life.last()).and(place(life.corner())).map_err(|cause| {
                let (pattern, board) = (Extent(figure.extent), Extent::of(size));
                let fits = pattern.0.iter().zip(board.0).all(|(&side, room)| side <= room);
                let sizes = if fits {
                    String::new()
                } else {
                    format!("the pattern is {pattern} but the board is {board}: ")
                };
                Error::input(format!("{sizes}its cell at {cause}; use a larger --size"))
            })?;
            let layer = colour
                .map_or_else(|| layer.clone(), |colour| layer.recoloured(Colour::WHITE, colour));
            placed[first.z as usize] =
                layer.shifted(Point::new(first.x.into(), first.y.into()) - life.corner());
        }
        cells.superpose(|z| placed.get(z as usize));
        Ok(())
    }

    pub(super) fn add_move(&mut self, wanted: VolumeMove) -> Result<()> {
        wanted.cell.place(self.volume.cells.size())?;
        super::setup::check_not_past(wanted.generation, self.volume.generation)?;
        self.moves.push(wanted);
        Ok(())
    }

    /// A notice of the moves that a run of `generations` will not reach, if there are any.
    pub fn late_moves(&self, generations: u64) -> Option<String> {
        let last = self.volume.generation.saturating_add(generations);
        let late = self.moves.iter().filter(|planned| planned.generation > last).count() as u64;
        (late > 0).then(|| {
            format!("the run ends at generation {last}, before {}", words::counted(late, "move"))
        })
    }
}

impl Setup {
    /// This generation and so many more, stacked from the top down. `progress` can break it off.
    pub fn history(
        &self,
        engines: &Engines,
        generations: u64,
        mut progress: impl FnMut(u64, u64) -> Result<ControlFlow<()>>,
    ) -> Result<VolumeSetup> {
        let (space, depth) = (self.board.world.space, generations.saturating_add(1));
        let size_for = |swept: Option<Rect>, depth: u64| {
            let frame = space.frame(swept);
            Extent([frame.width, frame.height, depth])
                .checked()
                .map_err(|cause| cause.at("the history"))
        };
        let mut simulation = Simulation::start(engines, &self.board, &self.moves)?;
        let (mut swept, mut layers) = (None, Vec::new());
        for done in 0..depth {
            simulation.step(done.min(1))?;
            swept = simulation.census()?.bounds.into_iter().chain(swept).reduce(Rect::union);
            size_for(swept, depth)?;
            layers.push(simulation.board()?.pattern);
            if progress(done, generations)?.is_break() {
                break;
            }
        }
        let (size, corner): (UVec3, Point) =
            (size_for(swept, layers.len() as u64)?, space.frame(swept).corner());
        let layers: Vec<Pattern> =
            layers.into_iter().map(|layer| layer.shifted(Point::ORIGIN - corner)).collect();
        let mut cells = Solid::empty(size);
        cells.superpose(|z| layers.get(z as usize));
        Ok(VolumeSetup {
            title: self.title.clone(),
            volume: Volume {
                world: VolumeWorld::default(),
                cells,
                generation: self.board.generation,
            },
            notes: self.notes.clone(),
            moves: Vec::new(),
            run_length: u64::from(size.z - 1),
            is_history: true,
            notices: self.notices.clone(),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::format::{Input, read_figure, rle3};
    use crate::testing::damage::{damaged, fuzzing};

    const SAMPLES: [&str; 2] = [
        "3D version=1 size=9 pos=1,2,3 gen=7 board=9x8x7 edges=absorb colours=majority\n#C é\nx=3 y=2 z=4 rule=3D4..6/5,8\nbo$2A2/o$G/3o!",
        "$bo$bo/bo$bo$bo$oo/oo!",
    ];

    fn read(bytes: &[u8]) -> Result<Volume> {
        let figure = read_figure(Input::new("test", bytes, false)?, None)?;
        Request::default().volume_of(&figure, "test").map(|setup| setup.volume)
    }

    proptest! {
        #![proptest_config(fuzzing())]

        #[test]
        fn damaged_rle3_is_refused_by_name_or_gives_a_volume_that_can_be_saved(file in damaged(SAMPLES.map(Vec::from).into())) {
            match read(&file) {
                Ok(volume) if volume.cells.texels().len() > 1 << 16 => {}
                Ok(volume) => {
                    let mut saved = Vec::new();
                    rle3::write(&volume, &Notes::default(), &mut saved).unwrap();
                    prop_assert_eq!(read(&saved), Ok(volume));
                }
                Err(refusal) => prop_assert!(refusal.to_string().contains("test"), "{}", refusal),
            }
        }
    }
}
