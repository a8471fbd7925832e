//! The panel beside the chessboard: the players, the state of the game, and its moves.

use egui::{Button, Grid, Response, RichText, ScrollArea, Ui};

use super::theme;
use super::widgets::{choice, figure, heading};
use crate::game::{Army, MOVE_LIMIT, Player};
use crate::viewer::state::{Action, Viewer};

const RULES: &str = "Click an empty square to add your token, or any token to remove it. Then one \
    generation of Conway's Life goes by, and a newborn takes after most of its parents. An army with \
    no tokens loses.\nPoint at a square to see the births (rings) and deaths (crosses) that would follow.";

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    ui.add_space(6.0);
    ui.label(RichText::new("Life+ on a chessboard").heading().strong());
    ui.weak(RULES);
    players(ui, viewer);
    ui.add_space(6.0);
    ui.label(RichText::new(state(viewer)).size(15.0).color(theme::ACCENT));
    ui.add_space(4.0);

    let (can_move, game) = (viewer.contest.awaits_human(), &viewer.contest.game);
    let can_take_back = game.last_human_turn().is_some();
    ui.horizontal(|ui| {
        let pass = button(ui, viewer, can_move, Action::Step, "Pass", "Make no move");
        viewer.contest.previews_pass = can_move && pass.hovered();
        button(ui, viewer, can_move, Action::Hint, "Hint", "Ask the computer for a good move");
        button(ui, viewer, can_take_back, Action::Undo, "Take back", "Undo your last move");
    });
    ui.horizontal(|ui| {
        button(ui, viewer, true, Action::New, "New game", "Start again, with these players");
        button(ui, viewer, true, Action::Open, "Open…", "Go on with a saved game");
        button(ui, viewer, true, Action::Save, "Save…", "Save the list of moves");
    });
    button(ui, viewer, true, Action::Game, "Back to the simulator", "The game waits for you");

    let game = &viewer.contest.game;
    heading(ui, &format!("Moves: {} of {MOVE_LIMIT}", game.turns().len()));
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        ui.monospace(game.move_list().join("\n"));
    });
}

fn players(ui: &mut Ui, viewer: &mut Viewer) {
    heading(ui, "Players and tokens");
    Grid::new("players").num_columns(3).show(ui, |ui| {
        for army in Army::BOTH {
            let (game, name) = (&viewer.contest.game, format!("{} player", army.title()));
            let choices = Player::ALL.map(|player| (player.name(), player));
            ui.label(army.title());
            let chosen = choice(ui, &name, game.players[army as usize].name(), 130.0, choices);
            ui.label(figure(game.position().tokens(army)).strong());
            ui.end_row();
            chosen.into_iter().for_each(|player| viewer.seat(army, player));
        }
    });
}

fn state(viewer: &Viewer) -> String {
    let (contest, mover) = (&viewer.contest, viewer.contest.game.to_move().title());
    match (contest.game.ending(), contest.suggestion) {
        (Some(ending), _) => ending.to_string(),
        (None, Some(turn)) => format!("{mover} to move; try {turn}"),
        (None, None) if contest.awaits_human() => format!("{mover} to move"),
        (None, None) => format!("{mover} is thinking…"),
    }
}

/// The simulator's actions and keys serve the game too, under other names.
fn button(
    ui: &mut Ui,
    viewer: &mut Viewer,
    enabled: bool,
    action: Action,
    label: &str,
    tip: &str,
) -> Response {
    let key = action.binding().map_or("", |binding| binding.keys[0]);
    let response = ui.add_enabled(enabled, Button::new(label));
    if response.clicked() {
        viewer.act(action);
    }
    response.on_hover_text(format!("{tip}  ({key})"))
}
