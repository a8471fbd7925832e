//! Opens stored links one after another, and keeps hold of any unsaved work that does not come back.

use std::collections::VecDeque;

use super::Viewer;
use super::link::Link;
use super::tabs::TabId;
use crate::host::Instant;

#[derive(Default)]
pub struct Restoring {
    pub links: VecDeque<String>,
    /// The link to unsaved work that is being opened, and what was on show before it.
    opening: Option<(String, Option<Shown>)>,
    /// The links to unsaved work that failed to open, or that the user cancelled.
    pub lost: Vec<String>,
}

/// A tab, and when its board was opened.
type Shown = (TabId, Option<Instant>);

fn shown(viewer: &Viewer) -> Shown {
    (viewer.tabs.current, viewer.scene.readout().map(|readout| readout.opened))
}

impl Restoring {
    #[cfg(target_family = "wasm")]
    pub fn of(links: Vec<String>) -> Self {
        Self { links: links.into(), ..Self::default() }
    }

    pub fn is_done(&self) -> bool {
        self.links.is_empty() && self.opening.is_none()
    }

    /// Gives each link to `follow`, once the last has opened or failed.
    pub fn update(&mut self, viewer: &mut Viewer, mut follow: impl FnMut(&str, &mut Viewer)) {
        while !viewer.files.is_opening() {
            if let Some((text, before)) = self.opening.take()
                && (!viewer.scene.is_unsaved() || before == Some(shown(viewer)))
            {
                self.lost.push(text);
            }
            let Some(text) = self.links.pop_front() else { return };
            let before = shown(viewer);
            follow(&text, viewer);
            // A game opens at once, and may take the tab of another.
            let before =
                Some(before).filter(|_| viewer.files.is_opening() || !viewer.scene.is_game());
            let is_unsaved = Link::read(&text, "empty").is_ok_and(|link| link.is_unsaved);
            self.opening = is_unsaved.then_some((text, before));
        }
    }
}
