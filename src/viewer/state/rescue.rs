//! Keeps the user's work when the window cannot go on.

use std::path::PathBuf;

use super::Viewer;
use super::jobs::await_reply;
use super::playing::Playing;
use super::scene::Scene;
use crate::device::Wait;
use crate::export::{Export, Options};
use crate::fault::{Fault, Result};
use crate::viewer::messages::{Command, Playable};

impl Viewer {
    /// Saves each unsaved scene, and returns its file or its error. Each file goes in a new folder, within the first of
    /// the `places` that is writable.
    pub fn rescue(&mut self, loss: &Fault, places: &[PathBuf]) -> Vec<Result<PathBuf>> {
        self.change_device(Default::default(), loss);
        let save = |scene: &mut Scene| {
            let folder = new_folder(places).map_err(|cause| Fault::limit(cause.to_string()))?;
            match scene {
                Scene::Board(board) => save(&mut board.playing, folder.join("board.rle")),
                Scene::Volume(volume) => save(&mut volume.playing, folder.join("board.rle3")),
                Scene::Game(game) => {
                    game.save(&folder.join("moves.game")).map(|()| folder.join("moves.game"))
                }
            }
        };
        self.scenes().filter(|scene| scene.is_unsaved()).map(save).collect()
    }
}

fn new_folder(places: &[PathBuf]) -> std::io::Result<PathBuf> {
    let within = |place: &PathBuf| {
        std::fs::create_dir_all(place)?;
        Ok(tempfile::Builder::new().prefix("lifeplus-rescued-").tempdir_in(place)?.keep())
    };
    let none = Err(std::io::ErrorKind::NotFound.into());
    places.iter().fold(none, |made, place| made.or_else(|_| within(place)))
}

fn save<L: Playable>(playing: &mut Playing<L>, path: PathBuf) -> Result<PathBuf> {
    let export = Export::to(&path, Options::default())?;
    await_reply(&playing.ask(|reply| Command::Save(export.into(), reply))).wait().map(|_| path)
}
