//! How to make an object: what to look for, and a card for each collision of gliders that is found.

use egui::{Frame, ProgressBar, Role, Ui, Vec2};

use crate::viewer::panels::theme;
use crate::viewer::panels::widgets::{
    CARD_MARGIN, button, card_title, choice, entry, excerpt, fit_cards, rest_of_dialog, set_name,
    thumbnail,
};
use crate::viewer::state::{COMMON_OBJECTS, RECIPE, RecipeCard, Viewer};
use crate::viewer::wording::worded;

/// What a card's button does with the recipe of that number.
type Use = fn(&mut Viewer, usize);

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let Some(world) = viewer.flat_world() else { return viewer.close_dialog() };
    let size = Vec2::from(RECIPE.as_vec2().to_array());
    let columns = fit_cards(ui, size.x, 7);
    let Viewer { recipes, workspace, .. } = viewer;
    ui.horizontal_wrapped(|ui| {
        let (_, typed) = entry(ui, "Object to make", &recipes.name, "a name or an apgcode", 170.0);
        let chosen = choice(
            ui,
            "Common objects",
            "Choose",
            80.0,
            COMMON_OBJECTS.map(|name| (name, name.to_owned())),
        );
        if let Some(name) = typed.or(chosen).filter(|name| !name.trim().is_empty()) {
            recipes.find(&name, world, workspace);
        }
        for (label, gliders) in [("All of two gliders", &[2]), ("All of three", &[3])] {
            if ui.button(label).clicked() {
                recipes.list(gliders, world, workspace);
            }
        }
    });
    let mut chosen: Option<(Use, usize)> = None;
    rest_of_dialog(ui, 30.0).show(ui, |ui| match (recipes.progress(), &recipes.findings) {
        (Some(percent), _) => {
            ui.add(ProgressBar::new(percent as f32 / 100.0).text("Colliding gliders…"));
            ui.button("Stop").clicked().then(|| recipes.stop());
        }
        (None, Some(Ok(findings))) => {
            ui.label(&findings.caption);
            let numbered: Vec<(usize, &RecipeCard)> = findings.cards.iter().enumerate().collect();
            for row in numbered.chunks(columns) {
                ui.horizontal_top(|ui| {
                    for &(nth, recipe) in row {
                        chosen = ui
                            .push_id(nth, |ui| card(ui, recipe, size))
                            .inner
                            .map(|act| (act, nth))
                            .or(chosen);
                    }
                });
            }
        }
        (None, Some(Err(fault))) => _ = ui.colored_label(theme::BAD, worded(&fault.message)),
        (None, None) => {}
    });
    ui.weak(
        "If an object is selected on the board when you open this, its recipes are looked for.",
    );
    chosen.into_iter().for_each(|(act, nth)| act(viewer, nth));
}

fn card(ui: &mut Ui, recipe: &RecipeCard, size: Vec2) -> Option<Use> {
    let uses: [(&str, &str, Use); 2] = [
        ("Watch", "Run it in a new tab", Viewer::watch_recipe),
        ("Place", "Take the gliders in hand, to put on this board", Viewer::place_recipe),
    ];
    let mut chosen = None;
    let contents = |ui: &mut Ui| {
        ui.set_width(size.x);
        thumbnail(ui, &recipe.source, &recipe.picture, size);
        ui.spacing_mut().item_spacing.y = 2.0;
        card_title(ui, &recipe.title);
        excerpt(ui, &recipe.about, 2);
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 8.0;
            for (label, tip, act) in uses {
                let button = ui.add(button(ui, label)).on_hover_text(tip);
                set_name(&button, Role::Button, &format!("{label} {}", recipe.title));
                chosen = button.clicked().then_some(act).or(chosen);
            }
        });
    };
    let frame = Frame::new().fill(theme::PANEL).corner_radius(6).inner_margin(CARD_MARGIN);
    frame
        .show(ui, |ui| ui.vertical(contents))
        .response
        .on_hover_text(format!("{}\n{}", recipe.title, recipe.source));
    chosen
}
