//! The sidebar, a page at a time. The Board page, with the generation and the populations, is in this file.

mod chart;
mod look;
mod objects;
mod studio;
mod transitions;
mod world;

use egui::{DragValue, RichText, ScrollArea, Ui};

use super::theme;
use super::widgets::{
    act_by, action_button, entry, fill_left, from_right, heading, labelled, number, pick,
    small_button,
};
use crate::model::{Look, Move, Plane, State};
use crate::study::steer::Goal;
use crate::viewer::messages::Control;
use crate::viewer::state::{Action, Hint, Page, Readout, Scene, Viewer, Workspace};
use crate::{parse, words};

pub const WIDTH: f32 = 272.0;

const PAGES: [(&str, Page); 5] = [
    ("Board", Page::Board),
    ("World", Page::World),
    ("Look", Page::Look),
    ("Objects", Page::Objects),
    ("Fractal", Page::Fractal),
];

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    ui.add_space(6.0);
    let is_flat = matches!(viewer.scene, Scene::Board(_));
    if is_flat {
        ui.scope(|ui| {
            ui.spacing_mut().button_padding.x = 5.0;
            pick(ui, &mut viewer.workspace.display.page, &PAGES);
        });
        ui.add_space(2.0);
    }
    if let (Scene::Board(scene), true) = (&mut viewer.scene, theme::is_compact(ui.ctx()))
        && (scene.editor.floating.is_some() || viewer.workspace.pen.paint().is_some())
    {
        ui.horizontal_wrapped(|ui| super::bars::tool_options(ui, scene, &mut viewer.workspace));
    }
    let page = if is_flat { viewer.workspace.display.page } else { Page::Board };
    ScrollArea::vertical().id_salt(page as u8).min_scrolled_height(0.0).auto_shrink(false).show(
        ui,
        |ui| match (page, &mut viewer.scene) {
            (Page::World, Scene::Board(scene)) => {
                world::show(ui, scene, &mut viewer.workspace)
                    .into_iter()
                    .for_each(|kind| viewer.set_engine(kind));
                ui.add_space(6.0);
                action_button(ui, viewer, Action::Explore);
            }
            (Page::Look, Scene::Board(scene)) => look::show(ui, scene, &mut viewer.workspace),
            (Page::Objects, _) => objects::show(ui, viewer),
            (Page::Fractal, _) => studio::show(ui, viewer),
            _ => board(ui, viewer),
        },
    );
}

fn board(ui: &mut Ui, viewer: &mut Viewer) {
    let Some(readout) = viewer.scene.readout() else { return };
    ui.label(RichText::new(&readout.title).heading().strong());
    if !readout.description.is_empty() {
        ScrollArea::vertical()
            .id_salt("about")
            .max_height(130.0)
            .show(ui, |ui| ui.label(&readout.description));
    }
    if viewer.can(Action::Notes) && !theme::is_compact(ui.ctx()) {
        act_by(ui, viewer, Action::Notes, |ui| small_button(ui, "Edit the name and comments…"));
    }
    time(ui, viewer);
    let workspace = &mut viewer.workspace;
    match &mut viewer.scene {
        Scene::Board(scene) => {
            if scene.hint.is_on {
                hint(ui, &mut scene.hint);
            }
            objects::selection(ui, scene, workspace, objects::BRIEF);
            let has_planes = scene.playing.world.layout().has_colours();
            population(ui, &scene.playing.readout, workspace, has_planes);
            chart::show(ui, &scene.playing.readout, workspace, 150.0, has_planes);
            if !has_planes {
                state_counts(ui, &scene.playing.readout, &scene.look(workspace.display));
            }
        }
        Scene::Volume(scene) => {
            super::volume::controls(ui, scene);
            let palette = scene.palette(workspace.display);
            let engine = scene.playing.readout.engine;
            let slice_and_engine = |ui: &mut Ui| {
                action_button(ui, viewer, Action::Slice);
                world::engine(ui, engine, &viewer.workspace, 120.0)
            };
            ui.horizontal(slice_and_engine)
                .inner
                .into_iter()
                .for_each(|kind| viewer.set_engine(kind));
            if let Some(readout) = viewer.scene.readout() {
                population(ui, readout, &mut viewer.workspace, true);
                chart::show(ui, readout, &mut viewer.workspace, 100.0, true);
            }
            look::palettes(ui, palette, &mut viewer.workspace);
        }
        Scene::Game(_) => {}
    }
}

fn time(ui: &mut Ui, viewer: &mut Viewer) {
    let Some(Readout { status, pause_at, .. }) = viewer.scene.readout() else { return };
    heading(ui, "Generation");
    let mut goal = None;
    let mut step = None;
    ui.horizontal(|ui| {
        let generation = words::grouped(status.generation);
        let size = if generation.len() > 13 { 12.0 } else { 18.0 };
        ui.label(RichText::new(generation).monospace().size(size).strong());
        from_right(ui, |ui| {
            let (field, entered) = entry(ui, "Go to generation", "", "go to…", 64.0);
            field.on_hover_text("Type a generation, earlier or later, such as 5000 or 2^20");
            goal = entered;
        });
    });
    let pace = match (status.heading_for, *pause_at) {
        _ if status.running && status.rate > 0.0 => {
            format!("{} a second", words::rate(status.rate))
        }
        _ if status.running => "running".into(),
        (Some(goal), _) if goal < status.generation => {
            format!("going back to {}", words::grouped(goal))
        }
        (Some(goal), _) if goal > status.generation.saturating_add(1) => {
            format!("on the way to {}", words::grouped(goal))
        }
        _ if matches!(&viewer.scene, Scene::Board(scene) if scene.camera.is_diving()) => {
            "diving".into()
        }
        (_, Some(last)) if last == status.generation => "at the scenario's end".into(),
        _ => "paused".into(),
    };
    ui.horizontal(|ui| {
        from_right(ui, |ui| {
            let (field, entered) = entry(ui, "Step size", &viewer.pace().1.to_string(), "", 64.0);
            field.on_hover_text("How many generations one step is, for Step, Back and Run");
            step = entered;
            ui.weak("step");
            fill_left(ui, RichText::new(pace).weak());
        });
    });
    let mut read = |text: Option<String>, least: u64| {
        viewer.workspace.unless_failed(parse::count(least..=u64::MAX)(&text?))
    };
    let (goal, step) = (read(goal, 0), read(step, 1));
    goal.into_iter().for_each(|generation| viewer.scene.control(Control::GoTo(generation)));
    step.into_iter().for_each(|generations| viewer.set_step(generations));
}

fn hint(ui: &mut Ui, hint: &mut Hint) {
    heading(ui, "Hint");
    let field = DragValue::new(&mut hint.generations).range(1..=1000);
    ui.horizontal(|ui| labelled(ui, "Generations to look ahead", field));
    ui.horizontal(|ui| {
        ui.label("A move leaves");
        ui.colored_label(theme::MORE, "more,");
        ui.colored_label(theme::FEWER, "fewer");
        ui.label("or no (×) cells");
    });
    let Some(futures) = hint.futures.found() else { return };
    for (goal, title) in [(Goal::Most, "Most cells"), (Goal::Fewest, "Fewest cells")] {
        let (best, population) = futures.best(goal);
        let best = match best {
            None => "make no move".into(),
            Some(Move { cell, state: State::EMPTY, .. }) => format!("remove the cell at {cell}"),
            Some(Move { cell, state, .. }) => {
                format!("make the cell at {cell} {}", state.spelling())
            }
        };
        ui.weak(format!("{title}: {best}. That leaves {}.", words::counted(population, "cell")));
    }
}

fn population(ui: &mut Ui, readout: &Readout, workspace: &mut Workspace, has_planes: bool) {
    heading(ui, "Population");
    let population = readout.status.census.population;
    ui.spacing_mut().item_spacing.y = 2.0;
    let total = if has_planes { "any colour" } else { "all states" };
    count_row(ui, total, number(population.any).strong());
    for (colour, count) in
        Plane::ALL.map(Plane::colour).into_iter().zip(population.planes()).filter(|_| has_planes)
    {
        ui.horizontal(|ui| {
            let mut is_shown = (workspace.display.planes & colour).is_alive();
            let label = RichText::new(colour.name()).color(theme::ink(colour));
            if ui
                .checkbox(&mut is_shown, label)
                .on_hover_text("Show or hide this plane. A hidden plane still runs")
                .changed()
            {
                workspace.display.planes = workspace.display.planes ^ colour;
            }
            from_right(ui, |ui| ui.label(number(count).color(theme::ink(colour))));
        });
    }
    ui.spacing_mut().item_spacing.y = 5.0;
    ui.add_space(3.0);
}

/// Of more than seven states, only those that some cell is in are listed.
fn state_counts(ui: &mut Ui, readout: &Readout, look: &Look) {
    heading(ui, "States");
    ui.spacing_mut().item_spacing.y = 2.0;
    let colours = theme::states(look);
    let counts = readout.status.states.iter().zip(&colours[1..]);
    for ((state, count), &colour) in
        counts.filter(|((_, count), _)| *count > 0 || colours.len() <= 8)
    {
        ui.horizontal(|ui| {
            let (swatch, _) = ui.allocate_exact_size(egui::Vec2::splat(10.0), egui::Sense::hover());
            ui.painter().rect_filled(swatch, 2.0, colour);
            from_right(ui, |ui| {
                ui.label(number(count));
                fill_left(ui, RichText::new(look.rule.name_of(state)));
            });
        });
    }
    ui.spacing_mut().item_spacing.y = 5.0;
}

fn count_row(ui: &mut Ui, name: &str, count: RichText) {
    ui.horizontal(|ui| {
        ui.label(name);
        from_right(ui, |ui| ui.label(count));
    });
}
