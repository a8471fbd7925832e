//! Turns what the user has chosen for a picture or a film into the options of an export.

use super::board::BoardScene;
use super::exports::{Crop, Exports};
use super::purpose::Purpose;
use super::scene::Scene;
use super::workspace::Display;
use crate::export::{Framing, Kind, Options, Subject, Timing};
use crate::fault::Result;
use crate::model::{Look, Point, Rect, Size, Tiling};

/// A plain picture of a view of more cells than this leaves out the empty space around the life.
const LARGEST_PLAIN_VIEW: u128 = 1 << 24;

impl Exports {
    /// Checks the choices as far as is possible before a file is chosen.
    pub fn check(&self, scene: &Scene, display: Display, purpose: Purpose) -> Result<()> {
        let kind = if let Purpose::Film(_, kind) = purpose { kind } else { Kind::Png };
        let Options { framing, look, timing, .. } = self.options(scene, display, kind.is_film())?;
        framing.layout(Rect::cell(Point::ORIGIN), kind, look, Tiling::Squares)?;
        if kind.is_film() { timing.check(kind) } else { Ok(()) }
    }

    /// The options for an export that looks as the window does.
    pub fn options(&self, scene: &Scene, display: Display, is_film: bool) -> Result<Options> {
        if let Scene::Board(board) = scene
            && self.is_plain
            && !is_film
        {
            return Ok(self.plain_options(board));
        }
        let size = self.sizes[usize::from(is_film)].trim();
        let fit: Option<Size> = (!size.is_empty()).then(|| size.parse()).transpose()?;
        let subject = if is_film { self.subject } else { Subject::Run };
        let hold = if subject == Subject::Loop { 0.0 } else { self.timing.hold };
        let seconds = self.timing.seconds.filter(|_| subject != Subject::Shots);
        let timing = Timing { hold, seconds, ..self.timing };
        let has_legend = self.has_legend;
        Ok(match scene {
            Scene::Board(board) => {
                let crop = if subject == Subject::Run { self.crop } else { Crop::Whole };
                let view = (crop == Crop::View).then_some(board.camera.view);
                let region = board.editor.selection.filter(|_| crop == Crop::Selection);
                let panels = if display.decomposed { 4 } else { 1 };
                let own_size = view
                    .map(|view| Size::new((panels * view.size().x).into(), view.size().y.into()));
                let framing = Framing {
                    region,
                    view,
                    scale: None,
                    fit: fit.or(own_size),
                    decomposed: display.decomposed,
                    print: display.symbols && subject == Subject::Run,
                };
                let look = board.look(display);
                let margin =
                    look.margin.max(if is_film || crop != Crop::Whole { 0.0 } else { self.margin });
                Options {
                    plane: display.lone_plane().filter(|_| !display.decomposed),
                    look: Look { margin, afterglow: false, ..look },
                    is_live: self.is_live && matches!(subject, Subject::Dive | Subject::Loop),
                    has_legend,
                    framing,
                    subject,
                    timing,
                    ..Options::default()
                }
            }
            Scene::Volume(volume) => Options {
                framing: Framing { fit, ..Framing::default() },
                timing,
                has_legend,
                ..volume.picture_options(display)
            },
            Scene::Game(_) => Options::default(),
        })
    }

    /// Only a picture of every plane in pure colours, at a pixel to a cell, reads back as the
    /// board. So the size in pixels and the way that the window shows the board play no part.
    fn plain_options(&self, board: &BoardScene) -> Options {
        let region = match self.crop {
            Crop::Selection => board.editor.selection,
            Crop::Whole => None,
            Crop::View => {
                let seen = board.camera.view.cells();
                let seen = seen.intersection(board.room()).unwrap_or(seen);
                // A view from afar can be too large for a picture, although its life is not.
                let life = board.life().and_then(|life| life.intersection(seen));
                Some(life.filter(|_| seen.size().area() > LARGEST_PLAIN_VIEW).unwrap_or(seen))
            }
        };
        Options {
            look: Look { keeps_palette: true, is_flat: true, ..Look::default() },
            framing: Framing { region, scale: Some(1), ..Framing::default() },
            ..Options::default()
        }
    }
}
