//! The figures of the board, and the world that it is in.

use egui::{Align, DragValue, Grid, Layout, RichText, ScrollArea, Ui};
use egui_plot::{Line, Plot};

use super::theme;
use super::widgets::{action_button, choice, entry, figure, heading};
use crate::engine::EngineKind;
use crate::model::{Colour, ColourLaw, Plane, Side, World};
use crate::study::steer::Goal;
use crate::viewer::messages::Control;
use crate::viewer::state::{Action, BoardScene, Desk, Hint, Readout, Scene, Viewer, WorldChange};
use crate::words;

pub const WIDTH: f32 = 272.0;

const RULES: [(&str, &str); 6] = [
    ("Conway", "B3/S23"),
    ("Orthogonal", "B1/SV"),
    ("HighLife", "B36/S23"),
    ("Day & Night", "B3678/S34678"),
    ("Maze", "B3/S12345"),
    ("Seeds", "B2/S"),
];

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let Some(readout) = viewer.scene.readout() else { return };
        ui.add_space(6.0);
        ui.label(RichText::new(&readout.title).heading().strong());
        let wanted = generation(ui, readout).map(|text| Ok(words::generation(&text)?));
        if let Some(generation) = wanted.and_then(|wanted| viewer.desk.unless_failed(wanted)) {
            viewer.scene.control(Control::GoTo(generation));
        }
        let desk = &mut viewer.desk;
        let chosen = match &mut viewer.scene {
            Scene::Board(scene) => {
                if scene.hint.is_on {
                    hint(ui, &mut scene.hint);
                }
                population(ui, &scene.playing.readout, desk);
                world(ui, scene, desk)
            }
            Scene::Volume(scene) => {
                population(ui, &scene.playing.readout, desk);
                super::volume::controls(ui, scene);
                let slice_and_engine = |ui: &mut Ui| {
                    action_button(ui, viewer, Action::Slice);
                    engine(ui, &viewer.desk, 120.0)
                };
                ui.horizontal(slice_and_engine).inner
            }
            Scene::Game(_) => None,
        };
        chosen.into_iter().for_each(|kind| viewer.set_engine(kind));
        if let Some(readout) =
            viewer.scene.readout().filter(|readout| !readout.description.is_empty())
        {
            heading(ui, "About");
            ui.label(&readout.description);
        }
    });
}

/// Gives what has been typed as a generation to go to.
fn generation(ui: &mut Ui, Readout { status, pause_at, .. }: &Readout) -> Option<String> {
    heading(ui, "Generation");
    let mut typed = None;
    ui.horizontal(|ui| {
        let generation = words::grouped(status.generation);
        let size = if generation.len() > 13 { 12.0 } else { 18.0 };
        ui.label(RichText::new(generation).monospace().size(size).strong());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let (field, entered) = entry(ui, "Go to generation", "", "go to…", 64.0);
            field.on_hover_text("Type a generation, earlier or later, such as 5000 or 2^20");
            typed = entered;
        });
    });
    let pace = match (status.heading_for, *pause_at) {
        _ if status.running && status.rate > 0.0 => {
            format!("{} a second", words::rate(status.rate))
        }
        _ if status.running => "running".into(),
        (Some(goal), _) if goal > status.generation.saturating_add(1) => {
            format!("on the way to {}", words::grouped(goal))
        }
        (_, Some(last)) if last == status.generation => {
            "the scenario ends here; Run goes on".into()
        }
        _ => "paused".into(),
    };
    ui.weak(pace);
    typed
}

fn hint(ui: &mut Ui, hint: &mut Hint) {
    heading(ui, "Hint");
    ui.horizontal(|ui| {
        let label = ui.label("Generations to look ahead");
        ui.add(DragValue::new(&mut hint.generations).range(1..=1000)).labelled_by(label.id);
    });
    ui.horizontal(|ui| {
        ui.label("A move leaves");
        ui.colored_label(theme::MORE, "more");
        ui.colored_label(theme::FEWER, "fewer");
        ui.label("or × no cells");
    });
    let Some(futures) = &hint.futures else { return };
    for goal in [Goal::Most, Goal::Fewest] {
        let (best, population) = futures.best(goal);
        let best = best.map_or("no move".into(), |best| best.to_string());
        ui.weak(format!("{}: {}, by {best}", goal.name(), words::grouped(population)));
    }
}

fn population(ui: &mut Ui, readout: &Readout, desk: &mut Desk) {
    heading(ui, "Population");
    let population = readout.status.census.population;
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.horizontal(|ui| {
        ui.label("any colour");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(figure(population.any).strong())
        });
    });
    for (colour, count) in Plane::ALL.map(Plane::colour).into_iter().zip(population.planes()) {
        ui.horizontal(|ui| {
            let mut is_shown = (desk.display.planes & colour).is_alive();
            let label = RichText::new(colour.name()).color(theme::ink(colour));
            if ui
                .checkbox(&mut is_shown, label)
                .on_hover_text("Show or hide this plane; it lives on either way")
                .changed()
            {
                desk.display.planes = desk.display.planes ^ colour;
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.label(figure(count).color(theme::ink(colour)))
            });
        });
    }
    ui.spacing_mut().item_spacing.y = 5.0;
    ui.add_space(3.0);
    plot(ui, readout);
}

fn plot(ui: &mut Ui, readout: &Readout) {
    let plot =
        Plot::new("populations").height(84.0).show_axes(false).show_grid(false).include_y(0.0);
    let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let plot = plot.label_formatter(|place| {
        let egui_plot::HoverPosition::NearDataPoint { position, .. } = place else { return None };
        Some(format!(
            "generation {:.0}\n{}",
            position.x,
            words::counted(position.y as u128, "cell")
        ))
    });
    plot.show(ui, |plot| {
        for colour in [Colour::BLUE, Colour::GREEN, Colour::RED] {
            let plane = colour.state().ilog2() as usize;
            let points = readout
                .plot
                .iter()
                .map(|&(generation, count)| [generation as f64, count.planes()[plane] as f64]);
            plot.line(
                Line::new(colour.name(), points.collect::<Vec<[f64; 2]>>())
                    .color(theme::ink(colour))
                    .width(1.2),
            );
        }
    });
}

/// Gives the engine that has just been chosen.
fn world(ui: &mut Ui, scene: &mut BoardScene, desk: &mut Desk) -> Option<EngineKind> {
    heading(ui, "World");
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

fn engine(ui: &mut Ui, desk: &Desk, width: f32) -> Option<EngineKind> {
    let choices = EngineKind::ALL.map(|kind| (kind.name(), kind));
    choice(ui, "Engine kind", desk.launcher.engine.name(), width, choices)
}
