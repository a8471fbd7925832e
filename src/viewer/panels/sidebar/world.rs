//! The rule, the colour law, the space and the engine.

use egui::{Grid, Ui};

use crate::engine::EngineKind;
use crate::model::{ColourLaw, Side, Transitions, World};
use crate::viewer::panels::widgets::{choice, entry};
use crate::viewer::state::{BoardScene, Dialog, Workspace, WorldChange};

const JOINS: [(&str, &str); 6] = [
    ("torus", "wrap"),
    ("shifted torus", "wrap,shift-x=1"),
    ("Klein bottle", "klein"),
    ("Klein bottle, sideways", "klein-sideways"),
    ("cross-surface", "cross-surface"),
    ("sphere", "sphere"),
];

/// Returns the engine that has just been chosen.
pub fn show(ui: &mut Ui, scene: &mut BoardScene, workspace: &mut Workspace) -> Option<EngineKind> {
    let World { rule, law, space } = scene.playing.world;
    let mut change = None;
    let mut chosen_engine = None;
    Grid::new("world").num_columns(2).min_col_width(48.0).show(ui, |ui| {
        ui.label("Rule");
        ui.horizontal(|ui| {
            let (field, entered) = entry(ui, "Rule notation", &rule.to_string(), "", 108.0);
            field.on_hover_text("A name, or a notation such as B36/S23, B2-a/S12, B2/S34H or 345/2/4");
            change = entered.map(WorldChange::Rule);
            if ui.button("Choose…").on_hover_text("Choose from the named rules, with a picture of each").clicked() {
                workspace.dialog = Some(Dialog::Rules);
            }
        });
        ui.end_row();

        ui.label("Colours").on_hover_text("Under superposition, red, green and blue each run as a separate Life. Under majority they are one Life, and a new cell has the colour of most of its parents");
        if !rule.layout().has_colours() {
            ui.weak(format!("{} states", rule.states()));
        } else {
            let chosen = choice(ui, "Colour law", law.name(), 190.0, ColourLaw::ALL.map(|law| (law.name(), law)));
            change = chosen.map(WorldChange::Law).or(change.take());
        }
        ui.end_row();

        ui.label("Size");
        let size = if space.has_size() { space.size().to_string() } else { String::new() };
        let (field, entered) = entry(ui, "Board size", &size, "infinite", 182.0);
        field.on_hover_text("Such as 64x48. Leave it empty for an infinite board");
        change = entered.map(WorldChange::Size).or(change.take());
        ui.end_row();

        for (label, pair) in [("Top, bottom", [0, 2]), ("Left, right", [3, 1])] {
            ui.label(label.replace(", ", " /\n")).on_hover_text("Births beyond a side are lost (absorb), thrown back (reflect), carried to the other side (wrap), or just happen (open)");
            ui.horizontal(|ui| {
                for index in pair {
                    let name = ["Top side", "Right side", "Bottom side", "Left side"][index];
                    let chosen = choice(ui, name, space.sides()[index].name(), 92.0, Side::ALL.map(|side| (side.name(), side)));
                    change = chosen.map(|side| WorldChange::Side(index, side)).or(change.take());
                }
            });
            ui.end_row();
        }

        ui.label("Join as").on_hover_text("Makes all four sides wrap, perhaps with a shift or a twist");
        let edges = space.edges();
        let current = JOINS.iter().find(|(_, known)| *known == edges).map(|(name, _)| *name);
        let current = current.unwrap_or(if space.twist.is_some() { &edges } else { "" });
        change = choice(ui, "Joined sides", current, 190.0, JOINS).map(|edges| WorldChange::Edges(edges.into())).or(change.take());
        ui.end_row();

        ui.label("Engine").on_hover_text("The method that computes generations. Every engine gives the same cells");
        chosen_engine = engine(ui, scene.playing.readout.engine, workspace, 190.0);
        ui.end_row();
    });
    if let Some(before) = Transitions::of(scene.coming_world().rule) {
        let after = super::transitions::show(ui, before);
        change = (after != before).then(|| WorldChange::Rule(after.to_string())).or(change);
    }
    change.into_iter().for_each(|change| scene.change_world(change, workspace));
    chosen_engine
}

pub fn engine(
    ui: &mut Ui,
    current: EngineKind,
    workspace: &Workspace,
    width: f32,
) -> Option<EngineKind> {
    let is_offered =
        |&kind: &EngineKind| kind != EngineKind::Gpu || !workspace.launcher.adapters.only_draws();
    let choices = EngineKind::ALL.into_iter().filter(is_offered).map(|kind| (kind.name(), kind));
    choice(ui, "Engine kind", current.name(), width, choices)
}
