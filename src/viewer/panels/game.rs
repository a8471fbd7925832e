//! The panel beside the chessboard: the players, the state of the game, and its moves.

use egui::{Button, Grid, RichText, ScrollArea, Ui};

use super::widgets::{by_input, choice, heading, number, with_key};
use super::{fingers, theme};
use crate::game::{Army, MOVE_LIMIT, Player};
use crate::viewer::state::{Action, GameScene, Scene, Viewer, Workspace};

const RULES: &str = "A move adds your token to an empty square, or removes any token. Then one generation of \
    Conway's Life goes by, and a new token has the colour of most of its parents. A player with no tokens loses.";

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    ScrollArea::vertical().id_salt("game").auto_shrink(false).show(ui, |ui| contents(ui, viewer));
}

fn contents(ui: &mut Ui, viewer: &mut Viewer) {
    let Scene::Game(scene) = &mut viewer.scene else { return };
    let is_compact = theme::is_compact(ui.ctx());
    let advice = by_input(
        ui,
        "Point at a square to see the births (rings) and deaths (crosses) that would follow, and click to play it.",
        "Tap a square to see the births (rings) and deaths (crosses) that would follow, and then Play. Pinch to zoom.",
    );
    let rules = format!("{RULES}\n{advice}");
    let mut chosen = None;
    // The simulator's actions and keys serve the game too, under other names.
    let mut button = |ui: &mut Ui, enabled: bool, action: Action, label: &str, tip: &str| {
        let key = action.binding().map_or("", |binding| binding.key());
        let response = ui.add_enabled(enabled, Button::new(label));
        chosen = response.clicked().then_some(action).or(chosen);
        response.on_hover_text(with_key(ui, tip, key))
    };
    ui.add_space(6.0);
    if !is_compact {
        ui.label(RichText::new("Life+ on a chessboard").heading().strong());
        ui.weak(&rules);
        players(ui, scene, &mut viewer.workspace);
        ui.add_space(6.0);
    }
    ui.label(RichText::new(state(scene)).size(15.0).color(theme::ACCENT));
    ui.add_space(4.0);

    let can_move = scene.awaits_human();
    let can_take_back = scene.game.last_human_turn().is_some();
    ui.horizontal_wrapped(|ui| {
        let turn = scene.chosen_turn();
        if turn.is_some() || fingers::are_in_use(ui.ctx()) {
            let label = turn.map_or("Play".into(), |turn| format!("Play {turn}"));
            button(ui, turn.is_some(), Action::RunOrPause, &label, "Make the chosen move");
        }
        let pass = button(ui, can_move, Action::Step, "Pass", "Make no move");
        scene.previews_pass = can_move && pass.hovered();
        button(ui, can_move, Action::Hint, "Hint", "Ask the computer for a good move");
        button(ui, can_take_back, Action::Undo, "Take back", "Undo your last move");
    });
    if is_compact {
        ui.weak(&rules);
        players(ui, scene, &mut viewer.workspace);
    }
    if viewer.workspace.embedding.is_some() {
        super::toolbar::open_app_button(ui, &viewer.workspace);
    } else {
        ui.horizontal_wrapped(|ui| {
            button(ui, true, Action::New, "New game", "Start again, with these players");
            button(ui, true, Action::Open, "Open…", "Go on with a saved game");
            button(ui, true, Action::Save, "Save…", "Save the list of moves");
        });
        ui.horizontal_wrapped(|ui| {
            button(ui, true, Action::Game, "Back to the simulator", "The game is kept");
            if viewer.workspace.offers(Action::Share) {
                button(ui, true, Action::Share, "Share…", "Make a link to this game");
            }
        });
    }

    let game = &scene.game;
    heading(ui, &format!("Moves: {} of {MOVE_LIMIT}", game.turns().len()));
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        ui.monospace(game.move_list().join("\n"));
    });
    chosen.into_iter().for_each(|action| viewer.act(action));
}

fn players(ui: &mut Ui, scene: &mut GameScene, workspace: &mut Workspace) {
    heading(ui, "Players and tokens");
    Grid::new("players").num_columns(3).show(ui, |ui| {
        for army in Army::BOTH {
            let game = &scene.game;
            let name = format!("{} player", army.title());
            let choices = Player::ALL.map(|player| (player.name(), player));
            ui.label(army.title());
            let chosen = choice(ui, &name, game.players[army as usize].name(), 130.0, choices);
            ui.label(number(game.position().tokens(army)).strong());
            ui.end_row();
            chosen.into_iter().for_each(|player| scene.assign(army, player, workspace));
        }
    });
}

fn state(scene: &GameScene) -> String {
    let mover = scene.game.to_move().title();
    match (scene.game.ending(), scene.suggestion) {
        (Some(ending), _) => ending.to_string(),
        (None, Some(turn)) => format!("{mover} to move; try {turn}"),
        (None, None) if scene.awaits_human() => format!("{mover} to move"),
        (None, None) => format!("{mover} is thinking…"),
    }
}
