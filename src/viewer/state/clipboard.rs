//! Copying as RLE, and pasting any text format.

use super::Viewer;
use super::editor::Floating;
use super::jobs::Task;
use crate::format::{self, Input, Notes, Reading, rle};
use crate::model::{Colour, Plane, Point, Rect, Space, World};
use crate::viewer::session::{Edit, Session};
use crate::{Error, Result, words};

/// About 100 MiB of RLE.
const MOST_COPIED: u128 = 1 << 26;

impl Viewer {
    /// With one plane showing, that is copied in two states, which Golly can paste.
    pub(super) fn copy(&mut self, cuts: bool) {
        let Some(region) = self.editor.selection.or(self.status.census.bounds) else { return };
        let (plane, gesture) = (self.lone_plane().filter(|_| !cuts), self.new_gesture());
        let copied = self.visit(move |session| {
            let text = as_rle(session, region, plane)?;
            if cuts {
                session.edit(gesture, Edit::Clear(region))?;
            }
            Ok(text)
        });
        self.last_edit = if cuts { self.commands_sent } else { self.last_edit };
        self.spawn(
            "Copying",
            Task::Other,
            |_| copied.wait(),
            move |viewer, text| {
                viewer.copied = Some(text);
                viewer.say(Ok(format!("Copied {} cells as RLE", region.size())));
            },
        );
    }

    /// Picks up a pattern in any text format. Its plain cells take the pen's colour.
    pub fn paste(&mut self, text: String) {
        let reading = Reading { colour: Some(self.editor.ink), ..Reading::default() };
        let read = move |_: &_| {
            let cells =
                format::read(Input::new("the clipboard", text.as_bytes(), false)?, reading)?.cells;
            let bounds = cells
                .bounds()
                .ok_or_else(|| Error::input("the clipboard's pattern has no cells"))?;
            Ok(Floating {
                cells: cells.shifted(Point::ORIGIN - bounds.corner()),
                size: bounds.size(),
            })
        };
        self.spawn("Reading the clipboard", Task::Other, read, |viewer, floating| {
            viewer.editor.floating = Some(floating)
        });
    }
}

fn as_rle(session: &mut Session, region: Rect, plane: Option<Plane>) -> Result<String> {
    let cells = session.simulation.cells_in(region)?;
    let cells = plane.map(|plane| cells.recoloured(plane.colour(), Colour::WHITE)).unwrap_or(cells);
    let (census, mut text) = (cells.census(), Vec::new());
    if census.population.any > MOST_COPIED {
        let limit = words::grouped(MOST_COPIED);
        return Err(Error::Limit(format!(
            "the limit for the clipboard is {limit} live cells; save a file instead"
        )));
    }
    let world = World { space: Space::INFINITE, ..session.simulation.world() };
    let written = rle::Writer::new(&mut text, world, 0, census, &Notes::default())
        .and_then(|mut writer| writer.band(&cells).and_then(|()| writer.finish()));
    written.map_err(|cause| Error::input(cause.to_string()))?;
    Ok(String::from_utf8_lossy(&text).into())
}
