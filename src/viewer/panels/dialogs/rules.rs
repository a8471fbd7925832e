//! The rules that have names, as a wall of cards.

use egui::{Label, RichText, Ui, vec2};

use crate::model::NAMED_RULES;
use crate::viewer::panels::theme;
use crate::viewer::panels::widgets::{
    self, excerpt, fit_cards, rest_of_dialog, thumbnail, two_to_a_row,
};
use crate::viewer::state::{Link, SAMPLE, Scene, Viewer, WorldChange, fresh_start};

const TEXT_HEIGHT: f32 = 54.0;

/// With `is_entered`, the first search result is chosen.
pub fn show(ui: &mut Ui, viewer: &mut Viewer, is_entered: bool) {
    if is_entered && viewer.presets.search.trim().is_empty() {
        return viewer.close_dialog();
    }
    let Scene::Board(scene) = &mut viewer.scene else { return viewer.close_dialog() };
    let world = scene.playing.world;
    let size = two_to_a_row(ui, SAMPLE);
    let columns = fit_cards(ui, size.x, 6);

    ui.horizontal_wrapped(|ui| {
        widgets::search_field(ui, &mut viewer.presets.search);
        ui.checkbox(&mut viewer.presets.starts_soup, "Start a new soup under the chosen rule")
            .on_hover_text("Otherwise the cells that are on the board go on under the new rule");
    });
    let found = viewer.presets.found();
    let mut chosen = found.first().copied().filter(|_| is_entered);
    let card = |ui: &mut Ui, index: usize| {
        let named = &NAMED_RULES[index];
        let response = widgets::card(ui, named.name, size + vec2(0.0, TEXT_HEIGHT), |ui| {
            match viewer.presets.pictures.get(index) {
                Some(picture) => thumbnail(ui, named.notation, picture, size),
                None => _ = ui.allocate_space(size),
            }
            let colour =
                if world.rule.name() == Some(named.name) { theme::ACCENT } else { theme::TEXT };
            ui.add(Label::new(RichText::new(named.name).strong().color(colour)).truncate());
            excerpt(ui, named.about, 2);
        });
        response.on_hover_text(named.notation).clicked()
    };
    rest_of_dialog(ui, 0.0).show(ui, |ui| {
        if found.is_empty() {
            ui.label("No named rule matches. Any rule can be typed in the sidebar, under World.");
        }
        for row in found.chunks(columns) {
            ui.horizontal_top(|ui| {
                let row = row.iter().copied();
                chosen = row.filter(|&index| card(ui, index)).fold(chosen, |_, index| Some(index))
            });
        }
    });

    let Some(notation) = chosen.map(|index| NAMED_RULES[index].notation) else { return };
    viewer.workspace.dialog = None;
    if !viewer.presets.starts_soup {
        return scene.change_world(WorldChange::Rule(notation.into()), &mut viewer.workspace);
    }
    if let Some(request) = viewer.workspace.unless_failed(fresh_start(notation)) {
        viewer.open_link(Link::to(request));
    }
}
