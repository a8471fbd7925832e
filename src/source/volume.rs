//! Makes a volume from a source and the user's options, or from a flat board's history.

use std::ops::ControlFlow;

use glam::I64Vec3;

use super::{Request, Setup, Soup};
use crate::engine::Backend;
use crate::fault::{Fault, Result};
use crate::format::rle3::VolumeDocument;
use crate::model::{
    Colour, Extent, Move, Pattern, Point, Point3, Rect, Solid, Volume, VolumeRule, VolumeWorld,
};

/// The options that were given in three dimensions.
#[derive(Clone, Debug, Default)]
pub struct VolumeOptions {
    pub size: Option<Extent>,
    pub rule: Option<VolumeRule>,
    pub moves: Vec<Move<Point3>>,
}

impl VolumeOptions {
    /// A new rule or size turns a history into an ordinary volume.
    pub(super) fn keeps_history(&self) -> bool {
        self.rule.is_none() && self.size.is_none()
    }
}

impl Request {
    /// An empty volume, in a source's own world as the options change it.
    pub(super) fn empty_volume(&self, own: &VolumeDocument, title: &str) -> Result<Setup<Volume>> {
        let flat = &self.overrides;
        let solid = &self.volume;
        if let (Some(rule), None) = (flat.rule, solid.rule) {
            return Err(Fault::input(format!(
                "{rule} is for flat boards; a volume's rule is written as in 3D4,5/5"
            )));
        }
        if flat.size.is_some() || !self.moves.is_empty() {
            return Err(Fault::misuse(
                "this is a volume, so [size] is WxHxD, and a move is at X,Y,Z",
            ));
        }
        let world = VolumeWorld {
            rule: solid.rule.map(Ok).or(own.rule.clone()).transpose()?.unwrap_or_default(),
            law: flat.law.unwrap_or(own.law),
            wraps: flat.edges.map_or(Ok(!own.absorbs), |edges| edges.wraps_volume())?,
        };
        // With no size, a figure gets some room to move in.
        let roomy = Extent(own.extent.map(|side| side.saturating_add(30)));
        let size = solid.size.or(own.board).unwrap_or(roomy);
        let cells = Solid::empty(size.checked().map_err(|cause| cause.at(title))?);
        let volume = Volume { generation: own.generation, ..Volume::new(world, cells) };
        Ok(Setup {
            notes: own.notes.clone(),
            notices: own.notices.clone(),
            ..Setup::new(title, volume)
        })
    }

    pub(super) fn empty_or_soup_volume(&self, name: &str) -> Result<Setup<Volume>> {
        let own = VolumeDocument { absorbs: true, ..VolumeDocument::default() };
        let mut setup = self.empty_volume(&own, name)?;
        if name == "soup" {
            let law = setup.board.world.law;
            Soup::under(law).with(self.seed, self.density).fill_volume(&mut setup.board.cells);
        }
        Ok(setup)
    }

    pub(super) fn volume_of(&self, figure: &VolumeDocument, title: &str) -> Result<Setup<Volume>> {
        let mut setup = self.empty_volume(figure, title)?;
        setup.superpose(figure, figure.position, None).map_err(|cause| cause.at(title))?;
        if let Some(start) = figure.history_start.filter(|_| self.volume.keeps_history()) {
            setup.board = setup.board.into_history(start);
        }
        Ok(setup)
    }

    /// Adds the user's layers and moves.
    pub(super) fn complete_volume(&self, mut setup: Setup<Volume>) -> Result<Setup<Volume>> {
        let has_edits = !self.layers.is_empty() || !self.volume.moves.is_empty();
        if has_edits && setup.board.history.is_some() {
            return Err(Fault::input(format!(
                "{} is a history, which takes no layers or moves",
                setup.title
            ))
            .advise("; add [rule] to run its cells as an ordinary volume"));
        }
        for layer in &self.layers {
            layer.add_to(&mut setup, self.trust)?;
        }
        for &wanted in &self.volume.moves {
            setup.add_move(wanted).map_err(|cause| cause.at("a move"))?;
        }
        Ok(setup)
    }
}

impl Setup<Volume> {
    /// Without a `corner` the figure is centred, and without a `colour` it keeps its own.
    pub(super) fn superpose(
        &mut self,
        figure: &VolumeDocument,
        corner: Option<Point3>,
        colour: Option<Colour>,
    ) -> Result<()> {
        let size = self.board.cells.size();
        let centred = -I64Vec3::from_array(figure.extent.map(|side| (side / 2) as i64));
        let corner = corner.map_or(centred, |corner| corner.0);
        let mut placed = vec![Pattern::default(); size.z as usize];
        for (z, layer) in (corner.z..).zip(&figure.layers) {
            let Some(life) = layer.bounds() else { continue };
            let place =
                |at: Point| Point3(I64Vec3::new(corner.x + at.x, corner.y + at.y, z)).place(size);
            let first = place(life.last()).and(place(life.corner())).map_err(|cause| {
                let pattern = Extent(figure.extent);
                let board = Extent::of(size);
                let fits = pattern.0.iter().zip(board.0).all(|(&side, room)| side <= room);
                let sizes = if fits {
                    String::new()
                } else {
                    format!("the pattern is {pattern} but the board is {board}: ")
                };
                Fault::input(format!("{sizes}its cell at {cause}")).advise("; use a larger [size]")
            })?;
            let layer = colour.map_or_else(|| layer.clone(), |colour| layer.painted(colour));
            placed[first.z as usize] =
                layer.shifted(Point::new(first.x.into(), first.y.into()) - life.corner());
        }
        self.board.cells.superpose(|z| placed.get(z as usize));
        Ok(())
    }
}

impl Setup {
    /// Stacks this generation and `generations` more, from the top down. `progress` can stop it early.
    pub async fn history(
        &self,
        backend: &Backend,
        generations: u64,
        mut progress: impl FnMut(u64, u64) -> Result<ControlFlow<()>>,
    ) -> Result<Setup<Volume>> {
        let space = self.board.world.space;
        let depth = generations.saturating_add(1);
        let size_for = |swept: Option<Rect>, depth: u64| {
            let frame = space.frame(swept);
            let extent = Extent([frame.width, frame.height, depth]);
            extent.checked().map_err(|cause| cause.at("the history"))
        };
        let mut run = self.start(backend).await?;
        let mut swept = None;
        let mut layers = Vec::new();
        for done in 0..depth {
            run.step(done.min(1)).await?;
            swept = run.census().await?.bounds.into_iter().chain(swept).reduce(Rect::union);
            size_for(swept, depth)?;
            layers.push(run.board().await?.pattern);
            if progress(done, generations)?.is_break() {
                break;
            }
        }
        let size = size_for(swept, layers.len() as u64)?;
        let corner = space.frame(swept).corner();
        let layers: Vec<Pattern> =
            layers.into_iter().map(|layer| layer.shifted(Point::ORIGIN - corner)).collect();
        let mut cells = Solid::empty(size);
        cells.superpose(|z| layers.get(z as usize));
        let generation = self.board.generation;
        let volume = Volume { generation, ..Volume::new(VolumeWorld::default(), cells) };
        Ok(Setup {
            notes: self.notes.clone(),
            run_length: u64::from(size.z - 1),
            notices: self.notices.clone(),
            opens_at: self.opens_at,
            opens_running: self.opens_running,
            ..Setup::new(&self.title, volume.into_history(generation))
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::format::{Input, Notes, read_volume, rle3};
    use crate::testing::damage::{damaged, fuzzing};

    const SAMPLES: [&str; 3] = [
        "3D version=1 size=9 pos=1,2,3 gen=7 board=9x8x7 edges=absorb colours=majority\n#C é\nx=3 y=2 z=4 rule=3D4..6/5,8\nbo$2A2/o$G/3o!",
        "$bo$bo/bo$bo$bo$oo/oo!",
        "3D version=1 size=3 pos=0,0,0 gen=5 edges=absorb history=4\nx=2 y=1 z=3\no/bo/2o!",
    ];

    fn read(bytes: &[u8]) -> Result<Volume> {
        let figure = read_volume(Input::new("test", bytes, false)?, None)?;
        Request::default().volume_of(&figure, "test").map(|setup| setup.board)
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
