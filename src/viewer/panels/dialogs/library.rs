//! The library of figures, and folders of patterns.

use std::path::{Path, PathBuf};

use egui::{Align2, FontId, Sense, Ui, Vec2, vec2};

use crate::source::Request;
use crate::source::figures::Family;
use crate::viewer::panels::theme;
use crate::viewer::panels::widgets::{
    self, CARD_MARGIN, card_title, entry, excerpt, fit_cards, one_of, rest_of_dialog, thumbnail,
};
use crate::viewer::state::{Action, Entry, Item, Library, Link, PREVIEW, Scene, Viewer};
use crate::viewer::wording::worded;

const TEXT_HEIGHT: f32 = 64.0;

/// With `is_entered`, the first search result is chosen.
pub fn show(ui: &mut Ui, viewer: &mut Viewer, is_entered: bool) {
    let picture = vec2(PREVIEW.x as f32, PREVIEW.y as f32);
    let card = picture + vec2(0.0, TEXT_HEIGHT) + Vec2::splat(2.0 * CARD_MARGIN);
    let columns = fit_cards(ui, picture.x, 8);
    let changed_folder = controls(ui, viewer);

    let Viewer { library, workspace, .. } = viewer;
    let found = library.found();
    let rows: Vec<&[usize]> = found.chunks(columns).collect();
    let mut chosen =
        found.first().filter(|_| is_entered && !changed_folder).map(|&index| (index, false));
    let mut visible = Vec::new();
    let area = rest_of_dialog(ui, 30.0).id_salt(library.listings);
    area.show_rows(ui, card.y, rows.len(), |ui, shown| {
        if rows.is_empty() {
            ui.weak("No patterns found.");
        }
        for row in &rows[shown] {
            visible.extend(*row);
            ui.horizontal_top(|ui| {
                for &index in *row {
                    let response =
                        entry_card(ui, &library.entries[index], (library.listings, index), picture);
                    if response.clicked() || response.secondary_clicked() {
                        chosen = Some((index, response.secondary_clicked()));
                    }
                }
            });
        }
    });
    library.draw_next(&visible, workspace);
    match library.folder {
        None => widgets::card_advice(ui, "a figure to take it in hand", "open it alone"),
        Some(_) => widgets::card_advice(ui, "a pattern to open it", "take it in hand"),
    }
    if let Some((index, is_secondary)) = chosen {
        take(viewer.library.entries[index].item.clone(), is_secondary, viewer);
    }
}

/// Returns whether the user has just gone to another folder.
fn controls(ui: &mut Ui, viewer: &mut Viewer) -> bool {
    let mut wanted: Option<PathBuf> = None;
    ui.horizontal_wrapped(|ui| {
        let source = if viewer.library.folder.is_some() { Action::Browse } else { Action::Library };
        if viewer.workspace.offers(Action::Browse) {
            let sources = [("Figures", Action::Library), ("Folder", Action::Browse)];
            one_of(ui, source, &sources).into_iter().for_each(|action| viewer.act(action));
        }
        let Library { search, family, folder, .. } = &mut viewer.library;
        widgets::search_field(ui, search);
        let Some(folder) = folder else {
            let families = Family::ALL.map(|family| (family.name(), Some(family)));
            let families = [&[("all", None)][..], &families].concat();
            if theme::is_compact(ui.ctx()) {
                let current = family.map_or("all", Family::name);
                *family =
                    widgets::choice(ui, "Family", current, 110.0, families).unwrap_or(*family);
            } else {
                ui.end_row();
                widgets::pick(ui, family, &families);
            }
            return;
        };
        if ui.add_enabled(folder.parent().is_some(), egui::Button::new("Up")).clicked() {
            wanted = folder.parent().map(Path::to_owned);
        }
        let width = (ui.available_width() - 16.0).max(100.0);
        let (_, typed) = entry(ui, "Folder path", &folder.to_string_lossy(), "", width);
        wanted = typed.map(|text| text.trim().into()).or(wanted.take());
    });
    wanted.map(|folder| take(Item::Folder(folder), false, viewer)).is_some()
}

fn entry_card(ui: &mut Ui, entry: &Entry, key: (u64, usize), size: Vec2) -> egui::Response {
    let response = widgets::card(ui, &entry.title, size + vec2(0.0, TEXT_HEIGHT), |ui| {
        if let Some(Ok(preview)) = &entry.preview {
            thumbnail(ui, key, preview, size);
        } else {
            let (area, _) = ui.allocate_exact_size(size, Sense::hover());
            let painter = ui.painter();
            if let Item::Folder(_) = entry.item {
                let body = egui::Rect::from_center_size(area.center(), vec2(64.0, 44.0));
                let tab = egui::Rect::from_min_size(body.min - vec2(0.0, 7.0), vec2(28.0, 14.0));
                painter.rect_filled(tab, 4.0, theme::DIVIDER);
                painter.rect_filled(body, 4.0, theme::DIVIDER);
            } else {
                let mark = if entry.preview.is_none() { "…" } else { "?" };
                let font = FontId::proportional(32.0);
                painter.text(area.center(), Align2::CENTER_CENTER, mark, font, theme::FAINT);
            }
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        card_title(ui, &entry.title);
        excerpt(ui, &entry.about, 3);
    });
    response.on_hover_text(match &entry.preview {
        Some(Err(fault)) => format!("{}\n{}", entry.title, worded(&fault.message)),
        _ => format!("{}\n{}", entry.title, entry.about).trim().into(),
    })
}

/// Picks up a figure or opens a file. With `is_secondary`, opens a figure or picks up a file.
fn take(item: Item, is_secondary: bool, viewer: &mut Viewer) {
    let picks_up = matches!(item, Item::Figure(_)) != is_secondary;
    match (item, &mut viewer.scene) {
        (Item::Folder(folder), _) => {
            let listed = viewer.library.show_folder(&folder, &mut viewer.workspace);
            viewer.workspace.unless_failed(listed);
        }
        (item, Scene::Board(scene)) if picks_up => {
            scene.pick_up(item, &mut viewer.workspace);
            viewer.close_dialog();
        }
        (Item::Figure(figure), _) => {
            let title = figure.read().ok().and_then(|figure| figure.notes.name);
            viewer.open_link(Link {
                title,
                ..Link::to(Request::of(format!("figure:{}", figure.name)))
            })
        }
        (Item::File(path), _) => viewer.browse(path),
    }
}
