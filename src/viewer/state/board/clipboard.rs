//! Copying as RLE, and pasting any text format.

use super::editor::Floating;
use crate::fault::Fault;
use crate::format::{Document, Reading};
use crate::model::{Board, Rect, Rule};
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

    /// Picks up the pattern that `open` gives, in any format. Its plain cells take the pen's colour.
    pub fn pick_up(
        &mut self,
        open: impl FnOnce(Reading<'_>) -> crate::Result<Document> + Send + 'static,
        rule: Rule,
        desk: &mut Desk,
    ) {
        let reading =
            Reading { colour: Some(desk.pen.ink), rule: Some(rule), ..Reading::default() };
        self.pasting =
            Some(desk.jobs.spawn("Reading the pattern", Care::Abandon, async move |_| {
                Floating::new(open(reading)?.cells)
                    .ok_or_else(|| Fault::input("the pattern has no cells"))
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
