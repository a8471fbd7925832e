//! A soup search: what to search, how it is going, and a card for each find.

use std::time::Duration;

use egui::{Ui, Vec2, vec2};
use image::RgbImage;

use crate::format::hashsoup::{Soups, Symmetry};
use crate::model::World;
use crate::study::search::Find;
use crate::viewer::panels::theme;
use crate::viewer::panels::widgets::{
    self, card_title, choice, entry, excerpt, fit_cards, heading, labelled, primary_button,
    rest_of_dialog, text_field, thumbnail,
};
use crate::viewer::state::{DestructiveAction, FIND, Purpose, Searching, Viewer, Workspace};
use crate::viewer::wording::worded;
use crate::{parse, words};

const TEXT_HEIGHT: f32 = 48.0;

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let picture = vec2(FIND.x as f32, FIND.y as f32);
    let columns = fit_cards(ui, picture.x, 7);
    let world = viewer.flat_world().unwrap_or_default();
    let Viewer { searching, workspace, .. } = viewer;
    let starts = controls(ui, searching, workspace);

    let mut chosen = None;
    let footer =
        ui.spacing().interact_size.y + if theme::is_narrow(ui.ctx()) { 50.0 } else { 12.0 };
    rest_of_dialog(ui, footer).show(ui, |ui| {
        if let Some(fault) = &searching.fault {
            ui.colored_label(theme::BAD, worded(&fault.message));
        }
        let Some(bulletin) = &searching.bulletin else {
            let World { rule, law, .. } = world;
            ui.weak(format!(
                "Each soup is 16×16 random cells, as on Catagolue. It runs under the rule {rule} and the {law} colour \
                 law until it settles, and the objects that remain are named. Symmetric soups leave rarer objects."
            ));
            return;
        };
        ui.label(format!("{}: {}.", bulletin.haul.caption(), bulletin.haul.totals()));
        ui.weak(&bulletin.pace);
        for kind in &bulletin.finds {
            heading(ui, kind.heading);
            for row in kind.finds.chunks(columns) {
                ui.horizontal_top(|ui| {
                    for find in row {
                        let drawn = bulletin.pictures.get(&find.specimen).map(|drawn| &**drawn);
                        let response = ui.push_id(&find.specimen, |ui| card(ui, find, drawn, picture)).inner;
                        if response.clicked() {
                            chosen = Some(find.specimen.clone());
                        } else if response.secondary_clicked() {
                            chosen = Some(find.source.clone());
                        }
                    }
                });
            }
        }
    });
    ui.horizontal_wrapped(|ui| {
        let save = ui
            .add_enabled(viewer.searching.bulletin.is_some(), egui::Button::new("Save the haul…"));
        if save
            .on_hover_text("Save the results so far, to go on with here or on the command line")
            .clicked()
        {
            viewer.choose_file(Purpose::Haul);
        }
        if ui
            .button("Resume…")
            .on_hover_text("Open a saved haul, and go on with its search")
            .clicked()
        {
            viewer.choose_file(Purpose::OpenHaul);
        }
        if theme::is_narrow(ui.ctx()) {
            ui.end_row();
        }
        widgets::card_advice(ui, "a result to open it", "open the soup that makes it");
    });
    chosen.into_iter().for_each(|source| viewer.open(source.into()));
    if starts {
        viewer.attempt(DestructiveAction::Search(world));
    }
}

/// Returns whether Start was clicked.
fn controls(ui: &mut Ui, searching: &mut Searching, workspace: &mut Workspace) -> bool {
    let mut starts = false;
    ui.horizontal_wrapped(|ui| {
        let label = if searching.is_running() { "Stop" } else { "Start" };
        let button = primary_button(label).min_size(vec2(56.0, 0.0));
        match (ui.add(button).clicked(), searching.is_running()) {
            (true, true) => searching.stop(),
            (true, false) => starts = true,
            (false, true) => ui.ctx().request_repaint_after(Duration::from_millis(250)),
            (false, false) => {}
        }
        if searching.is_running() {
            ui.disable();
        }
        let seed = text_field(ui, &mut searching.seed).char_limit(100).desired_width(130.0);
        labelled(ui, "Seed", seed);
        if theme::is_narrow(ui.ctx()) {
            ui.end_row();
            ui.set_row_height(ui.spacing().interact_size.y);
        }
        let symmetries = Symmetry::ALL.map(|symmetry| (symmetry.name, symmetry));
        ui.label("Symmetry");
        searching.symmetry = choice(ui, "Symmetries", searching.symmetry.name, 64.0, symmetries)
            .unwrap_or(searching.symmetry);
        ui.label("Soups");
        if let (_, Some(typed)) =
            entry(ui, "How many soups", &words::grouped(searching.soups), "", 96.0)
        {
            let soups = parse::count(1..=Soups::MOST)(&typed);
            searching.soups = workspace.unless_failed(soups).unwrap_or(searching.soups);
        }
    });
    starts
}

fn card(ui: &mut Ui, find: &Find, picture: Option<&RgbImage>, size: Vec2) -> egui::Response {
    let response = widgets::card(ui, &find.title, size + vec2(0.0, TEXT_HEIGHT), |ui| {
        if let Some(picture) = picture {
            thumbnail(ui, &find.specimen, picture, size);
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        let (title, members) = find.title.split_once(": ").unwrap_or((&find.title, ""));
        card_title(ui, title);
        let count = find.code.as_ref().map(|_| words::counted(find.number, "time"));
        excerpt(ui, format!("{}\n{members}", count.unwrap_or_default()).trim(), 2);
    });
    let lines = [Some(&find.title), find.code.as_ref(), Some(&find.source)];
    response.on_hover_text(lines.into_iter().flatten().cloned().collect::<Vec<String>>().join("\n"))
}
