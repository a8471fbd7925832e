//! Copying as RLE, and pasting any text format.

use super::editor::Floating;
use crate::fault::Fault;
use crate::format::{self, Input, Reading};
use crate::model::{Board, Point, Rect};
use crate::viewer::flat::Question;
use crate::viewer::messages::Command;
use crate::viewer::state::desk::Desk;
use crate::viewer::state::jobs::{Care, Job};
use crate::viewer::state::playing::Playing;

#[derive(Default)]
pub struct Clipboard {
    copying: Option<Job<String>>,
    /// What to say once that is done.
    notice: String,
    pasting: Option<Job<Floating>>,
}

impl Clipboard {
    /// With one plane showing, that is copied in two states, which Golly can paste.
    pub fn copy(
        &mut self,
        region: Rect,
        cuts: bool,
        playing: &mut Playing<Board>,
        desk: &mut Desk,
    ) {
        let planes = desk.display.planes;
        let cut = cuts.then(|| playing.begin_gesture());
        let copied =
            playing.ask(|reply| Command::Ask(Question::Copy { region, planes, cut, reply }));
        if cuts {
            playing.note_edit();
        }
        self.copying = Some(desk.jobs.expect("Copying", Care::Abandon, copied));
        self.notice = format!("Copied {} cells as RLE", region.size());
    }

    /// Picks up a pattern in any text format. Its plain cells take the pen's colour.
    pub fn paste(&mut self, text: String, desk: &mut Desk) {
        let reading = Reading { colour: Some(desk.pen.ink), ..Reading::default() };
        self.pasting = Some(desk.jobs.spawn("Reading the clipboard", Care::Abandon, move |_| {
            let cells =
                format::read(Input::new("the clipboard", text.as_bytes(), false)?, reading)?.cells;
            let bounds = cells
                .bounds()
                .ok_or_else(|| Fault::input("the clipboard's pattern has no cells"))?;
            Ok(Floating {
                cells: cells.shifted(Point::ORIGIN - bounds.corner()),
                size: bounds.size(),
            })
        }));
    }

    /// Gives what has just been picked up.
    pub fn refresh(&mut self, desk: &mut Desk) -> Option<Floating> {
        if let Some(text) = desk.collect(&mut self.copying) {
            desk.copied = Some(text);
            desk.say(Ok(std::mem::take(&mut self.notice)));
        }
        desk.collect(&mut self.pasting)
    }
}
