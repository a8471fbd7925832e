//! The rule, the colour law, the space and the engine.

use egui::{Grid, Ui};

use crate::engine::EngineKind;
use crate::model::{ColourLaw, Side, World};
use crate::viewer::panels::widgets::{choice, entry};
use crate::viewer::state::{BoardScene, Desk, WorldChange};

const RULES: [(&str, &str); 6] = [
    ("Conway", "B3/S23"),
    ("Orthogonal", "B1/SV"),
    ("HighLife", "B36/S23"),
    ("Day & Night", "B3678/S34678"),
    ("Maze", "B3/S12345"),
    ("Seeds", "B2/S"),
];

/// Gives the engine that has just been chosen.
pub fn show(ui: &mut Ui, scene: &mut BoardScene, desk: &mut Desk) -> Option<EngineKind> {
    let World { rule, law, space } = scene.playing.world;
    let mut change = None;
    let mut chosen_engine = None;
    Grid::new("world").num_columns(2).min_col_width(48.0).show(ui, |ui| {
        ui.label("Rule");
        ui.horizontal(|ui| {
            let (field, entered) = entry(ui, "Rule notation", &rule.to_string(), "", 80.0);
            field.on_hover_text("Births and survivals, such as B36/S23; a final V counts only four neighbours");
            let known = RULES.iter().find(|(_, notation)| *notation == rule.to_string());
            let chosen = choice(ui, "Rule preset", known.map_or("Other", |(name, _)| name), 96.0, RULES);
            change = entered.or(chosen.map(String::from)).map(WorldChange::Rule);
        });
        ui.end_row();

        ui.label("Colours").on_hover_text("Under superposition each plane lives alone. Under majority there is one population, and a newborn takes after most of its parents");
        let chosen = choice(ui, "Colour law", law.name(), 190.0, ColourLaw::ALL.map(|law| (law.name(), law)));
        change = chosen.map(WorldChange::Law).or(change.take());
        ui.end_row();

        ui.label("Size");
        let size = if space.has_size() { space.size().to_string() } else { String::new() };
        let (field, entered) = entry(ui, "Board size", &size, "infinite", 182.0);
        field.on_hover_text("Such as 64x48, or nothing for the infinite plane");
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

        ui.label("Engine").on_hover_text("What steps the board. All give the same cells");
        chosen_engine = engine(ui, desk, 190.0);
        ui.end_row();
    });
    change.into_iter().for_each(|change| scene.change_world(change, desk));
    chosen_engine
}

pub fn engine(ui: &mut Ui, desk: &Desk, width: f32) -> Option<EngineKind> {
    let is_offered =
        |&kind: &EngineKind| kind != EngineKind::Gpu || !desk.launcher.adapters.only_draws();
    let choices = EngineKind::ALL.into_iter().filter(is_offered).map(|kind| (kind.name(), kind));
    choice(ui, "Engine kind", desk.launcher.engine.name(), width, choices)
}
