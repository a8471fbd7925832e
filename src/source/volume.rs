//! A source and the user's options, made into a volume.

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
        // With no size, there is as much room around a figure as Golly's usual cube would give.
        let roomy =
            Extent([own.extent.into_iter().max().unwrap_or_default().saturating_add(30); 3]);
        let cells = Solid::empty(solid.size.or(own.board).unwrap_or(roomy).checked()?);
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
                Error::input(format!("the pattern is {pattern} but the board is {board}: {cause}; use a larger --size"))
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
    /// This generation and so many more, stacked from the top down. An error from `progress` ends it.
    pub fn history(
        &self,
        engines: &Engines,
        generations: u64,
        mut progress: impl FnMut(u64, u64) -> Result<()>,
    ) -> Result<VolumeSetup> {
        let (space, depth) = (self.board.world.space, generations.saturating_add(1));
        let size_for = |swept: Option<Rect>| {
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
            size_for(swept)?;
            layers.push(simulation.board()?.pattern);
            progress(done, generations)?;
        }
        let (size, corner): (UVec3, Point) = (size_for(swept)?, space.frame(swept).corner());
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
            run_length: generations,
            is_history: true,
            notices: self.notices.clone(),
        })
    }
}
