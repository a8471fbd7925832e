//! A soup search: what to search, how it is going, and a card for each find.

use std::time::Duration;

use egui::{Button, Image, Label, RichText, ScrollArea, TextEdit, Ui, Vec2, vec2};

use crate::format::hashsoup::{Soups, Symmetry};
use crate::model::World;
use crate::study::search::Find;
use crate::viewer::panels::theme;
use crate::viewer::panels::widgets::{self, CARD_MARGIN, choice, entry, excerpt, heading, texture};
use crate::viewer::state::{FIND, Scene, Searching, Viewer, Workspace};
use crate::viewer::wording::worded;
use crate::{parse, words};

const WORDS_HEIGHT: f32 = 48.0;

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let around = if theme::is_narrow(ui.ctx()) { vec2(56.0, 330.0) } else { vec2(80.0, 220.0) };
    let room = (ui.ctx().content_rect().size() - around).max(Vec2::splat(1.0));
    let picture = vec2(FIND.x as f32, FIND.y as f32);
    let pitch = picture.x + 2.0 * CARD_MARGIN + ui.spacing().item_spacing.x;
    let columns = ((room.x / pitch) as usize).clamp(1, 7);
    ui.set_width(columns as f32 * pitch + 8.0);
    let Viewer { searching, workspace, scene: Scene::Board(scene), .. } = viewer else {
        return viewer.close_dialog();
    };
    controls(ui, searching, scene.playing.world, workspace);

    let mut chosen = None;
    let area = ScrollArea::vertical().auto_shrink(false);
    area.min_scrolled_height(room.y).max_height(room.y).show(ui, |ui| {
        if let Some(fault) = &searching.fault {
            ui.colored_label(theme::BAD, worded(&fault.message));
        }
        let Some(bulletin) = &searching.bulletin else {
            let World { rule, law, .. } = scene.playing.world;
            ui.weak(format!(
                "Each soup is 16×16 random cells, as on Catagolue. It is run under {rule} and {law} until it \
                 settles, and all that it leaves is named. Symmetric soups leave rarer things."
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
                        let drawn = bulletin.pictures.get(&find.specimen);
                        let image = drawn.map(|drawn| Image::new((texture(ui, &find.specimen, drawn), picture)));
                        let response = ui.push_id(&find.specimen, |ui| tile(ui, find, image, picture)).inner;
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
    ui.weak("Click to open a find. Right-click to open the soup that makes it.");
    chosen.into_iter().for_each(|source| viewer.open(source.into()));
}

fn controls(ui: &mut Ui, searching: &mut Searching, world: World, workspace: &mut Workspace) {
    ui.horizontal_wrapped(|ui| {
        let label = if searching.is_running() { "Stop" } else { "Start" };
        let button = Button::new(RichText::new(label).color(theme::PANEL)).fill(theme::ACCENT);
        match (ui.add(button.min_size(vec2(56.0, 0.0))).clicked(), searching.is_running()) {
            (true, true) => searching.stop(),
            (true, false) => searching.start(world, workspace),
            (false, true) => ui.ctx().request_repaint_after(Duration::from_millis(250)),
            (false, false) => {}
        }
        if searching.is_running() {
            ui.disable();
        }
        let label = ui.label("Seed");
        ui.add(TextEdit::singleline(&mut searching.seed).char_limit(100).desired_width(130.0))
            .labelled_by(label.id);
        if theme::is_narrow(ui.ctx()) {
            ui.end_row();
        }
        let symmetries = Symmetry::ALL.map(|symmetry| (symmetry.name, symmetry));
        ui.label("Symmetry");
        searching.symmetry = choice(ui, "Symmetries", searching.symmetry.name, 64.0, symmetries)
            .unwrap_or(searching.symmetry);
        ui.label("Soups");
        if let (_, Some(typed)) =
            entry(ui, "How many soups", &words::grouped(searching.soups), "", 80.0)
        {
            let soups = parse::count(1..=Soups::MOST)(&typed).map_err(Into::into);
            searching.soups = workspace.unless_failed(soups).unwrap_or(searching.soups);
        }
    });
}

fn tile(ui: &mut Ui, find: &Find, image: Option<Image<'_>>, size: Vec2) -> egui::Response {
    let response = widgets::card(ui, &find.title, size + vec2(0.0, WORDS_HEIGHT), |ui| {
        image.into_iter().for_each(|image| _ = ui.add(image.corner_radius(3)));
        ui.spacing_mut().item_spacing.y = 1.0;
        let (title, members) = find.title.split_once(": ").unwrap_or((&find.title, ""));
        ui.add(
            Label::new(RichText::new(title).strong()).truncate().show_tooltip_when_elided(false),
        );
        let count = find.code.as_ref().map(|_| words::counted(find.number, "time"));
        excerpt(ui, format!("{}\n{members}", count.unwrap_or_default()).trim(), 2);
    });
    let lines = [Some(&find.title), find.code.as_ref(), Some(&find.source)];
    response.on_hover_text(lines.into_iter().flatten().cloned().collect::<Vec<String>>().join("\n"))
}
