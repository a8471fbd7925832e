//! Asks before unsaved work is lost.

use super::saving;
use crate::game::Game;
use crate::model::World;
use crate::study::search::Haul;
use crate::viewer::state::{Dialog, GameScene, Placement, Purpose, Scene, TabId, Viewer};

/// An action that would discard a board, the game or the results of a search.
#[derive(Clone, Debug)]
pub enum DestructiveAction {
    Quit,
    CloseTab(TabId),
    /// Replaces the game.
    Game(Box<Game>, Placement),
    /// Starts a search, which replaces one of other soups.
    Search(World),
    /// Replaces the search with one from a file.
    Resume(Box<Haul>),
}

impl Viewer {
    pub fn has_closed(&self) -> bool {
        self.files.is_closing && !self.workspace.jobs.must_be_waited_for()
    }

    /// Performs `action`, but asks first about each tab whose edits or moves it would lose.
    pub fn attempt(&mut self, action: DestructiveAction) {
        self.files.settled.clear();
        self.ask_or_perform(action);
    }

    /// Asks about the tabs first, and about a search last.
    pub(super) fn ask_or_perform(&mut self, action: DestructiveAction) {
        let is_at_risk = |&(tab, scene): &(TabId, &Scene)| {
            let is_lost = match action {
                DestructiveAction::Quit => true,
                DestructiveAction::CloseTab(closed) => tab == closed,
                DestructiveAction::Game(..) => scene.is_game(),
                DestructiveAction::Search(_) | DestructiveAction::Resume(_) => false,
            };
            is_lost && scene.is_unsaved() && !self.files.settled.contains(&tab)
        };
        let at_risk = self.all_tabs().filter(is_at_risk).map(|(tab, scene)| (tab, saving(scene)));
        let Some((tab, purpose)) = at_risk.min_by_key(|&(tab, _)| tab != self.tabs.current) else {
            if self.loses_haul(&action) {
                self.workspace.dialog = Some(Dialog::Unsaved(Purpose::Haul));
                self.files.pending = Some(action);
                return;
            }
            return self.perform(action);
        };
        // A board that finished opening now would come between the question and its answer.
        self.files.opening = None;
        self.switch_to(tab);
        self.workspace.dialog = Some(Dialog::Unsaved(purpose));
        self.files.pending = Some(action);
    }

    fn loses_haul(&self, action: &DestructiveAction) -> bool {
        let is_dropped = match action {
            DestructiveAction::Quit | DestructiveAction::Resume(_) => true,
            DestructiveAction::Search(world) => !self.searching.goes_on_under(*world),
            DestructiveAction::CloseTab(_) | DestructiveAction::Game(..) => false,
        };
        is_dropped && self.searching.is_unsaved()
    }

    /// Answers [`Dialog::Unsaved`].
    pub fn discard_and_go_on(&mut self, purpose: Purpose) {
        match purpose {
            Purpose::Haul => {
                self.files.pending.take().into_iter().for_each(|action| self.perform(action))
            }
            _ => self.go_on(self.tabs.current),
        }
    }

    /// Resumes the pending action, once a tab's work has been saved or discarded.
    pub fn go_on(&mut self, settled: TabId) {
        self.workspace.dialog = None;
        self.files.settled.push(settled);
        self.files.pending.take().into_iter().for_each(|action| self.ask_or_perform(action));
    }

    pub fn close_dialog(&mut self) {
        self.workspace.dialog = None;
        self.files.pending = None;
    }

    fn perform(&mut self, action: DestructiveAction) {
        self.workspace.dialog = None;
        match action {
            DestructiveAction::Quit => {
                self.files.is_closing = true;
                self.workspace.jobs.under_way().for_each(|job| job.cancel());
            }
            DestructiveAction::CloseTab(tab) => self.close_tab(tab),
            DestructiveAction::Search(world) => {
                self.searching.start(world, &mut self.workspace);
                self.workspace.dialog = Some(Dialog::Search);
            }
            DestructiveAction::Resume(haul) => {
                let resumed = self.searching.resume(*haul, &mut self.workspace);
                self.workspace.dialog =
                    self.workspace.unless_failed(resumed).map(|()| Dialog::Search);
            }
            DestructiveAction::Game(game, placement) => {
                if let Some(Scene::Game(last)) = self.game_tab().and_then(|tab| self.scene_of(tab))
                    && let Some(file) = &last.file
                {
                    let path = file.path().display();
                    let notice =
                        format!("The last game stays in {path}; this one is not being saved.");
                    self.workspace.say(Ok(notice));
                }
                self.show(Scene::Game(GameScene::new(*game, None).into()), placement);
            }
        }
    }
}
