//! The tabs. Each has one scene. The viewer holds the scene of the current tab, to which all actions go.

use super::Viewer;
use super::jobs::OnCancel;
use super::scene::Scene;
use crate::fault::{Fault, Result};
use crate::viewer::messages::Control;

/// Each tab holds its board's memory, even while it is hidden.
const MOST_TABS: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TabId(u64);

/// Which tab a board opens in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    /// In the preview tab if that is the current one, and otherwise in a new tab.
    #[default]
    Usual,
    NewTab,
    /// As usual, but at this place in the row, and never as the preview tab.
    Restored(usize),
}

pub struct Tabs {
    pub current: TabId,
    /// From left to right.
    order: Vec<TabId>,
    /// The scenes of the other tabs. The one that was current most recently is last.
    others: Vec<(TabId, Scene)>,
    /// The tab that is shown beside the current one, and how many generations it is kept ahead.
    beside: Option<(TabId, i128)>,
    /// The tab whose board is only being looked at, as in the gallery. Until it is edited, the next board replaces it.
    preview: Option<TabId>,
    opened: u64,
}

impl Tabs {
    pub fn new() -> Self {
        let current = TabId::default();
        let (order, preview) = (vec![current], Some(current));
        Self { current, order, others: Vec::new(), beside: None, preview, opened: 0 }
    }

    pub fn order(&self) -> &[TabId] {
        &self.order
    }

    pub fn beside(&self) -> Option<TabId> {
        self.beside.map(|(tab, _)| tab)
    }

    pub fn place_of(&self, tab: TabId) -> usize {
        self.order.iter().position(|&other| other == tab).unwrap_or_default()
    }

    /// The scene of a tab that is not the current one.
    pub fn other(&mut self, tab: TabId) -> Option<&mut Scene> {
        self.others.iter_mut().find(|(id, _)| *id == tab).map(|(_, scene)| scene)
    }

    /// The scene of any tab. `current` is the current tab's, which the viewer holds.
    pub fn scene<'a>(&'a mut self, tab: TabId, current: &'a mut Scene) -> Option<&'a mut Scene> {
        if tab == self.current { Some(current) } else { self.other(tab) }
    }

    pub(super) fn others(&mut self) -> impl Iterator<Item = &mut Scene> {
        self.others.iter_mut().map(|(_, scene)| scene)
    }

    /// The tab that was current most recently, of the others whose scene `is_wanted`.
    pub(super) fn latest(&self, is_wanted: impl Fn(&Scene) -> bool) -> Option<TabId> {
        self.others.iter().rev().find(|(_, scene)| is_wanted(scene)).map(|&(tab, _)| tab)
    }

    /// Keeps the current tab's board when the next is opened.
    pub(super) fn keep_current(&mut self) {
        self.preview.take_if(|preview| *preview == self.current);
    }
}

impl Viewer {
    pub fn scene_of(&self, tab: TabId) -> Option<&Scene> {
        let other = self.tabs.others.iter().find(|(id, _)| *id == tab).map(|(_, scene)| scene);
        other.or((tab == self.tabs.current).then_some(&self.scene))
    }

    /// Every tab with its scene, from left to right.
    pub fn all_tabs(&self) -> impl Iterator<Item = (TabId, &Scene)> {
        self.tabs.order.iter().filter_map(|&tab| Some((tab, self.scene_of(tab)?)))
    }

    pub(super) fn scenes(&mut self) -> impl Iterator<Item = &mut Scene> {
        [&mut self.scene].into_iter().chain(self.tabs.others())
    }

    /// There is at most one game.
    pub(super) fn game_tab(&self) -> Option<TabId> {
        self.all_tabs().find(|(_, scene)| scene.is_game()).map(|(tab, _)| tab)
    }

    /// The tab whose scene a new board is to replace.
    fn replaced_tab(&self, placement: Placement) -> Option<TabId> {
        let is_unedited = |scene: &Scene| scene.readout().is_some_and(|shown| shown.last_edit == 0);
        self.tabs.preview.filter(|&tab| {
            placement != Placement::NewTab
                && (tab == self.tabs.current || self.scene.is_game())
                && self.scene_of(tab).is_some_and(is_unedited)
        })
    }

    pub(super) fn check_room_for(&self, placement: Placement) -> Result<()> {
        let boards = self.all_tabs().filter(|(_, scene)| !scene.is_game()).count();
        match boards < MOST_TABS
            || matches!(placement, Placement::Restored(_))
            || self.replaced_tab(placement).is_some()
        {
            true => Ok(()),
            false => Err(Fault::limit(format!("{MOST_TABS} tabs are open; close one first"))),
        }
    }

    /// Makes `scene` the current one. A game replaces the last game.
    pub fn show(&mut self, scene: Scene, placement: Placement) {
        let replaced = if scene.is_game() { self.game_tab() } else { self.replaced_tab(placement) };
        if let Some(tab) = replaced {
            self.switch_to(tab);
            let was_beside = self.part_tabs();
            let mut old = std::mem::replace(&mut self.scene, scene);
            if let (Scene::Board(old), Scene::Board(new)) = (&mut old, &mut self.scene) {
                new.take_over_from(old);
            }
            self.discard(old);
            self.scene.control(Control::Rest(self.is_resting));
            was_beside.into_iter().for_each(|other| self.show_beside(other));
        } else {
            self.tabs.opened += 1;
            let tab = TabId(self.tabs.opened);
            self.tabs.order.push(tab);
            self.tabs.others.push((tab, scene));
            self.switch_to(tab);
        }
        if let Placement::Restored(place) = placement {
            self.move_tab(self.tabs.current, place);
            self.tabs.keep_current();
        } else if !self.scene.is_game() {
            self.tabs.preview = Some(self.tabs.current);
        }
    }

    pub fn move_tab(&mut self, tab: TabId, place: usize) {
        self.tabs.order.retain(|&other| other != tab);
        self.tabs.order.insert(place.min(self.tabs.order.len()), tab);
    }

    /// Makes a tab the current one. A pattern that is in hand comes along.
    pub fn switch_to(&mut self, tab: TabId) {
        let Some(index) = self.tabs.others.iter().position(|(id, _)| *id == tab) else { return };
        let lead = self.tabs.beside.take_if(|(other, _)| *other == tab).map(|(_, lead)| lead);
        self.part_tabs();
        let mut old = std::mem::replace(&mut self.scene, self.tabs.others.remove(index).1);
        let old_tab = std::mem::replace(&mut self.tabs.current, tab);
        if let (Scene::Board(old), Scene::Board(new)) = (&mut old, &mut self.scene) {
            new.editor.floating = old.editor.floating.take().or(new.editor.floating.take());
        }
        let pace = old.readout().map(|shown| (shown.speed, shown.step, shown.status.running));
        match lead {
            Some(_) => old.control(Control::Lead(None)),
            None => old.hide(),
        }
        self.tabs.others.push((old_tab, old));
        self.scene.control(Control::Rest(self.is_resting));
        // Of two boards that are side by side, the current one leads.
        if let Some((lead, (speed, step, is_running))) = lead.zip(pace) {
            self.lead(old_tab, -lead);
            self.set_speed(speed);
            self.set_step(step);
            if is_running {
                self.scene.control(Control::Run);
            }
        }
    }

    /// Goes so many tabs to the right, and round the end.
    pub(super) fn switch_by(&mut self, places: i8) {
        let place = self.tabs.place_of(self.tabs.current) as isize + isize::from(places);
        self.switch_to(self.tabs.order[place.rem_euclid(self.tabs.order.len() as isize) as usize]);
    }

    /// Closes a tab without asking, unless it is the only one.
    pub(super) fn close_tab(&mut self, tab: TabId) {
        if [Some(self.tabs.current), self.tabs.beside()].contains(&Some(tab)) {
            let next = self.part_tabs().or(self.tabs.latest(|_| true));
            next.filter(|_| tab == self.tabs.current)
                .into_iter()
                .for_each(|next| self.switch_to(next));
        }
        if let Some(index) = self.tabs.others.iter().position(|(id, _)| *id == tab) {
            self.tabs.order.retain(|&other| other != tab);
            let (_, scene) = self.tabs.others.remove(index);
            self.discard(scene);
        }
    }

    /// The scene is dropped in a job, since its player may be in the middle of a save.
    fn discard(&mut self, scene: Scene) {
        self.workspace.jobs.spawn("Closing", OnCancel::TidyUp, async move |_| {
            drop(scene);
            Ok(())
        });
    }

    /// The tab that Side by side would show. Both must be flat boards.
    pub(super) fn tab_to_show_beside(&self) -> Option<TabId> {
        let is_flat = |scene: &Scene| matches!(scene, Scene::Board(_));
        self.tabs.latest(is_flat).filter(|_| is_flat(&self.scene))
    }

    /// Shows another flat board beside the current one. They keep the difference that their generations have now.
    pub fn show_beside(&mut self, tab: TabId) {
        self.part_tabs();
        if let (Scene::Board(leader), Some(Scene::Board(other))) =
            (&self.scene, self.tabs.other(tab))
        {
            let [here, there] = [&**leader, other].map(|board| board.playing.readout.generation());
            self.lead(tab, i128::from(there) - i128::from(here));
        }
    }

    fn lead(&mut self, tab: TabId, lead: i128) {
        let Some(Scene::Board(other)) = self.tabs.other(tab) else { return };
        other.playing.control(Control::Pause);
        other.playing.control(Control::Rest(self.is_resting));
        self.scene.control(Control::Lead(other.playing.follower(lead)));
        self.tabs.beside = Some((tab, lead));
    }

    /// Hides the tab that is beside the current one, and returns it.
    pub(super) fn part_tabs(&mut self) -> Option<TabId> {
        let (tab, _) = self.tabs.beside.take()?;
        self.scene.control(Control::Lead(None));
        self.tabs.other(tab)?.hide();
        Some(tab)
    }

    /// Suspends or resumes the boards that are on show, which do no work while nobody can see them.
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code))]
    pub fn rest(&mut self, is_unseen: bool) {
        self.is_resting = is_unseen;
        let beside = self.tabs.beside().and_then(|tab| self.tabs.other(tab));
        for scene in [&mut self.scene].into_iter().chain(beside) {
            scene.control(Control::Rest(is_unseen));
        }
    }
}
