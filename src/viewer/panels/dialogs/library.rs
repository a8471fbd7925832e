//! The library of figures, and folders of patterns.

use std::path::{Path, PathBuf};

use egui::{Align2, FontId, Image, Label, RichText, ScrollArea, Sense, TextEdit, Ui, Vec2, vec2};

use crate::source::figures::Family;
use crate::viewer::panels::theme;
use crate::viewer::panels::widgets::{self, CARD_MARGIN, entry, excerpt, one_of, texture};
use crate::viewer::state::{Action, Entry, Item, Library, PREVIEW, Scene, Viewer};
use crate::viewer::wording::worded;

const WORDS_HEIGHT: f32 = 64.0;

/// With `is_entered`, the first that has been found is taken.
pub fn show(ui: &mut Ui, viewer: &mut Viewer, is_entered: bool) {
    let around = if theme::is_narrow(ui.ctx()) { vec2(56.0, 330.0) } else { vec2(80.0, 210.0) };
    let room = (ui.ctx().content_rect().size() - around).max(Vec2::splat(1.0));
    let picture = vec2(PREVIEW.x as f32, PREVIEW.y as f32);
    let card = picture + vec2(0.0, WORDS_HEIGHT) + Vec2::splat(2.0 * CARD_MARGIN);
    let pitch = card.x + ui.spacing().item_spacing.x;
    let columns = ((room.x / pitch) as usize).clamp(1, 8);
    ui.set_width(columns as f32 * pitch + 8.0);
    let has_moved = controls(ui, viewer);

    let Viewer { library, workspace, .. } = viewer;
    let found = library.found();
    let rows: Vec<&[usize]> = found.chunks(columns).collect();
    let mut chosen =
        found.first().filter(|_| is_entered && !has_moved).map(|&index| (index, false));
    let mut sight = Vec::new();
    let area = ScrollArea::vertical().id_salt(library.listings).auto_shrink(false);
    area.min_scrolled_height(room.y).max_height(room.y).show_rows(
        ui,
        card.y,
        rows.len(),
        |ui, shown| {
            if rows.is_empty() {
                ui.weak("Nothing is found here.");
            }
            for row in &rows[shown] {
                sight.extend(*row);
                ui.horizontal_top(|ui| {
                    for &index in *row {
                        let response =
                            tile(ui, &library.entries[index], (library.listings, index), picture);
                        if response.clicked() || response.secondary_clicked() {
                            chosen = Some((index, response.secondary_clicked()));
                        }
                    }
                });
            }
        },
    );
    library.draw_next(&sight, workspace);
    ui.weak(match library.folder {
        None => "Click to pick a figure up, in the pen's colour. Right-click to open it alone.",
        Some(_) => "Click to open a pattern. Right-click to pick it up.",
    });
    if let Some((index, is_other_way)) = chosen {
        take(viewer.library.entries[index].item.clone(), is_other_way, viewer);
    }
}

/// Says whether a folder has just been typed.
fn controls(ui: &mut Ui, viewer: &mut Viewer) -> bool {
    let mut wanted: Option<PathBuf> = None;
    ui.horizontal_wrapped(|ui| {
        let source = if viewer.library.folder.is_some() { Action::Browse } else { Action::Library };
        if viewer.workspace.offers(Action::Browse) {
            let sources = [("Figures", Action::Library), ("Folder", Action::Browse)];
            one_of(ui, source, &sources).into_iter().for_each(|action| viewer.act(action));
        }
        let Library { search, family, folder, .. } = &mut viewer.library;
        let field = ui.add(TextEdit::singleline(search).hint_text("search").desired_width(170.0));
        field.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "Search"));
        // On a phone, that would bring up a keyboard over the figures.
        let is_typed_in = !ui.input(|input| input.has_touch_screen());
        if is_typed_in && ui.memory(|memory| memory.focused().is_none()) && !field.lost_focus() {
            field.request_focus();
        }
        let Some(folder) = folder else {
            if theme::is_narrow(ui.ctx()) {
                ui.end_row();
            }
            let families = Family::ALL.map(|family| (family.name(), Some(family)));
            *family =
                one_of(ui, *family, &[&[("all", None)][..], &families].concat()).unwrap_or(*family);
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

fn tile(ui: &mut Ui, entry: &Entry, key: (u64, usize), size: Vec2) -> egui::Response {
    let response = widgets::card(ui, &entry.title, size + vec2(0.0, WORDS_HEIGHT), |ui| {
        if let Some(Ok(preview)) = &entry.preview {
            ui.add(Image::new((texture(ui, key, preview), size)).corner_radius(3));
        } else {
            let (area, _) = ui.allocate_exact_size(size, Sense::hover());
            let painter = ui.painter();
            if let Item::Folder(_) = entry.item {
                let body = egui::Rect::from_center_size(area.center(), vec2(64.0, 44.0));
                let tab = egui::Rect::from_min_size(body.min - vec2(0.0, 7.0), vec2(28.0, 14.0));
                [tab, body]
                    .into_iter()
                    .for_each(|part| _ = painter.rect_filled(part, 4.0, theme::DIVIDER));
            } else {
                let mark = if entry.preview.is_none() { "…" } else { "?" };
                painter.text(
                    area.center(),
                    Align2::CENTER_CENTER,
                    mark,
                    FontId::proportional(32.0),
                    theme::FAINT,
                );
            }
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.add(
            Label::new(RichText::new(&entry.title).strong())
                .truncate()
                .show_tooltip_when_elided(false),
        );
        excerpt(ui, &entry.about, 3);
    });
    response.on_hover_text(match &entry.preview {
        Some(Err(fault)) => format!("{}\n{}", entry.title, worded(&fault.message)),
        _ => format!("{}\n{}", entry.title, entry.about).trim().into(),
    })
}

/// A figure is picked up and a file is opened, or else it is the other way.
fn take(item: Item, is_other_way: bool, viewer: &mut Viewer) {
    let picks_up = matches!(item, Item::Figure(_)) != is_other_way;
    match (item, &mut viewer.scene) {
        (Item::Folder(folder), _) => {
            let listed = viewer.library.show_folder(&folder, &mut viewer.workspace);
            viewer.workspace.unless_failed(listed);
        }
        (item, Scene::Board(scene)) if picks_up => {
            scene.pick_up(item, &mut viewer.workspace);
            viewer.close_dialog();
        }
        (Item::Figure(figure), _) => viewer.open(format!("figure:{}", figure.name).into()),
        (Item::File(path), _) => viewer.open(path),
    }
}
