//! Keeps the user's work when the window's GPU is lost.

use std::path::PathBuf;

use super::Viewer;
use crate::device::Search;
use crate::engine::Engines;
use crate::export::{Export, Kind, Options};
use crate::viewer::messages::Command;
use crate::{Error, Result, words};

impl Viewer {
    /// The window now draws on the device that `search` has open. Nothing from the old one is of use.
    pub fn change_device(&mut self, search: Search, loss: &Error) {
        self.send(Command::ChangeDevice(search.clone()));
        (self.search, self.opened) = (search, self.commands_sent);
        (self.fresh, self.fresh_model, self.minimap) = (Default::default(), None, None);
        self.say(Ok(format!("Your work is safe, and the CPU has taken over: {loss}")));
    }

    /// For a window that cannot go on. Saves what the user has not, and gives each file or failure.
    pub fn rescue(&mut self) -> Vec<Result<PathBuf>> {
        let (has_edits, has_moves) = (self.has_unsaved_edits(), self.contest.is_unsaved());
        let new_path = |name: &str| {
            let folder = tempfile::Builder::new().prefix("lifeplus-rescued-").tempdir();
            folder
                .map(|folder| folder.keep().join(name))
                .map_err(|cause| Error::Limit(words::io(&cause)))
        };
        let game = has_moves.then(|| {
            let path = new_path("moves.game")?;
            self.save_game(&path).map(|()| path)
        });
        let board = has_edits.then(|| {
            let path = new_path(if self.volume.is_some() { "board.rle3" } else { "board.rle" })?;
            let mut export = Export::new(Options::default());
            export.add(Kind::of(&path)?, &path)?;
            self.save_from_cpu(export).map(|()| path)
        });
        game.into_iter().chain(board).collect()
    }

    fn save_from_cpu(&mut self, export: Export) -> Result<()> {
        let generation = self.status.generation;
        let saved = match self.volume {
            Some(_) => self.visit_volume(move |session| {
                let mut simulation = session.fork(&Engines::cpu())?;
                simulation.run_to(generation, |_| ())?;
                export.save_volume(&mut simulation, &session.setup.notes)
            }),
            None => self.visit(move |session| {
                let generation = session.leave_gpu()?.max(generation);
                while session.generation() < generation {
                    session.advance(generation)?;
                }
                export.save(&mut session.simulation, &session.notes, Vec::new())
            }),
        };
        saved.wait()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::EngineKind;
    use crate::model::{Board, Colour, Point, Rule, World};
    use crate::source::Setup;
    use crate::testing::*;
    use crate::viewer::Show;
    use crate::viewer::state::Action;

    /// Some way into its run, with an edit on the way.
    fn edited_on(engines: Engines, board: &Board) -> Viewer {
        let search = Search { opened: engines.gpu().cloned(), ..Search::default() };
        let show = Show::new(Setup::new("test", board.clone()), engines).unwrap();
        let mut viewer = Viewer::new(show, EngineKind::Gpu, search, || ()).unwrap();
        viewer.camera.resize(glam::UVec2::new(640, 480));
        viewer.camera.fit(crate::model::Size::new(40, 40).centred());
        viewer.send(Command::Step(5));
        viewer.settle();
        viewer.act(Action::Ink(Colour::YELLOW));
        viewer.press(Point::new(-3, 2));
        viewer.drag(Point::new(6, 2));
        viewer.release();
        viewer.send(Command::Step(4));
        viewer.settle();
        viewer
    }

    #[test]
    fn the_board_and_its_undo_survive_a_destroyed_device() {
        let (gpu, board) = (limited_gpu(|_| ()), soup_board(40, 40, "wrap"));
        let [mut lost, mut safe] =
            [Engines::on(gpu.clone()), Engines::cpu()].map(|engines| edited_on(engines, &board));
        gpu.device.destroy();
        for action in [Action::Leap, Action::Undo] {
            [&mut lost, &mut safe].into_iter().for_each(|viewer| viewer.act(action));
            assert_eq!(lost.board(), safe.board());
        }
        assert!(lost.status.engine.starts_with("cpu") && lost.status.fault.is_none());
        assert_eq!(lost.engine, EngineKind::Auto);
        assert!(lost.message.unwrap().0.unwrap().contains("on the CPU"));
    }

    #[test]
    fn a_pattern_that_outgrows_the_adapter_goes_on_on_the_cpu() {
        let small = limited_gpu(|limits| {
            (limits.max_texture_dimension_2d, limits.max_texture_array_layers) = (256, 2)
        });
        let board =
            Board::new(World { rule: Rule::ORTHOGONAL, ..World::default() }, cells("A!")).unwrap();
        let [mut outgrown, mut safe] =
            [Engines::on(small), Engines::cpu()].map(|engines| edited_on(engines, &board));
        assert!(outgrown.status.engine.starts_with("gpu"));
        [&mut outgrown, &mut safe].into_iter().for_each(|viewer| viewer.send(Command::GoTo(700)));
        assert_eq!((outgrown.board(), &outgrown.status.engine[..3]), (safe.board(), "cpu"));
    }

    #[test]
    fn a_window_that_cannot_go_on_saves_its_edits() {
        let gpu = limited_gpu(|_| ());
        let mut viewer = edited_on(Engines::on(gpu.clone()), &soup_board(40, 40, "wrap"));
        let wanted = viewer.board();
        gpu.device.destroy();
        let saved = viewer.rescue().remove(0).unwrap();
        assert_eq!(open(&saved).unwrap().board, wanted);
        std::fs::remove_dir_all(saved.parent().unwrap()).unwrap();
    }
}
