//! The fractal studio's controls. The board itself is the preview.

use egui::{Button, Grid, RichText, Slider, Ui, vec2};

use super::look;
use crate::fault::Result;
use crate::source::RecipeChanges;
use crate::source::recipe::{ARRANGEMENTS, Digits, MOST_BITS, SEEDS};
use crate::viewer::panels::widgets::{choice, entry, heading, labelled, primary_button, set_name};
use crate::viewer::state::{Action, FRACTAL_RULES, Purpose, Scene, Studio, Viewer, random};

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    let mut outcome = Ok(());
    if ui
        .add_sized(
            vec2(ui.available_width(), ui.spacing().interact_size.y.max(28.0)),
            primary_button("Surprise me"),
        )
        .clicked()
    {
        outcome = viewer.studio.surprise(random());
    }
    heading(ui, "Recipe");
    let changed = Grid::new("recipe").num_columns(2).show(ui, |ui| recipe(ui, &mut viewer.studio));
    viewer.workspace.unless_failed(outcome.and(changed.inner));
    ui.weak("Digits says how long the pattern grows: 110 with 3 levels is generation 110110110, in binary. Shift is repeated in the same way, and says how far apart the colours start: in space, or in time if they are nested.");

    let Scene::Board(scene) = &viewer.scene else { return };
    let is_shown = scene.recipe.is_some();
    look::palettes(ui, scene.look(viewer.workspace.display).palette, &mut viewer.workspace);
    ui.add_space(6.0);
    ui.add_enabled_ui(is_shown, |ui| {
        ui.horizontal(|ui| {
            for (label, action) in [
                ("Dive in", Action::Dive),
                ("Poster…", Action::ExportPicture),
                ("Film…", Action::ExportFilm),
            ] {
                if ui.add_sized(vec2(80.0, 24.0), Button::new(label)).clicked() {
                    if action == Action::ExportPicture
                        && viewer.workspace.exports.sizes[0].is_empty()
                    {
                        viewer.workspace.exports.sizes[0] = "4000x4000".into();
                        viewer.workspace.exports.margin = 4.0;
                    }
                    viewer.act(action);
                }
            }
        });
        if ui.add_sized(vec2(252.0, 24.0), Button::new("Save as a scenario…")).clicked() {
            viewer.choose_file(Purpose::Scenario);
        }
    });
}

fn recipe(ui: &mut Ui, studio: &mut Studio) -> Result<()> {
    let recipe = studio.recipe.clone();
    let rules = FRACTAL_RULES.map(|(name, notation, _)| (name, notation));
    let rule = preset_or_typed(
        ui,
        "Rule",
        &studio.rule.to_string(),
        rules,
        "A rule in B/S notation, such as B13/S024V",
    );
    let seeds = SEEDS.map(|(name, _)| (name, name));
    let figure = preset_or_typed(
        ui,
        "Seed",
        recipe.figure.name(),
        seeds,
        "The cells that the fractal grows from: a library figure, or RLE. They show most when zoomed far in",
    );
    let arrangements = ARRANGEMENTS.map(|(name, _)| (name, name));
    let arrangement = preset_or_typed(
        ui,
        "Planes",
        recipe.arrangement.name(),
        arrangements,
        "Where the seeds are, as RLE with a cell for each: A is red, B green and D blue",
    );
    let digits = switches(ui, "Digits", recipe.digits, true);
    let shift = switches(ui, "Shift", recipe.shift, false);

    let mut levels = recipe.levels;

    ui.spacing_mut().slider_width = 140.0;
    let slider = Slider::new(&mut levels, 1..=MOST_BITS / recipe.digits.count);
    let is_moved = labelled(ui, "Levels", slider).changed();
    ui.end_row();

    if let Some(rule) = rule {
        studio.set_rule(rule.parse()?);
    }
    let changes = RecipeChanges {
        figure: figure.map(|text| text.parse()).transpose()?,
        arrangement: arrangement.map(|text| text.parse()).transpose()?,
        levels: is_moved.then_some(levels),
        digits,
        shift,
    };
    if changes == RecipeChanges::default() { Ok(()) } else { studio.change(&changes) }
}

/// A row with a list to choose from, and a field for anything else.
fn preset_or_typed<const N: usize>(
    ui: &mut Ui,
    name: &str,
    current: &str,
    choices: [(&str, &str); N],
    tip: &str,
) -> Option<String> {
    ui.label(name);
    let row = |ui: &mut Ui| {
        let known = choices.iter().find(|(_, value)| *value == current);
        let preset = known.map_or("other", |known| known.0);
        let chosen = choice(ui, &format!("{name} preset"), preset, 96.0, choices);
        let shown = if known.is_some_and(|known| known.0 == current) { "" } else { current };
        let (field, entered) =
            entry(ui, &format!("Fractal {}", name.to_lowercase()), shown, "or type", 88.0);
        field.on_hover_text(tip);
        entered.or(chosen.map(String::from))
    };
    let changed = ui.horizontal(row).inner;
    ui.end_row();
    changed
}

/// A switch for each binary digit, and with `can_grow`, buttons to remove or add a digit.
fn switches(
    ui: &mut Ui,
    name: &str,
    Digits { value, count }: Digits,
    can_grow: bool,
) -> Option<Digits> {
    ui.label(name);
    let mut changed = None;
    let side = ui.spacing().interact_size.y.max(22.0);
    let room = vec2(if side > 22.0 { 4.0 * (side + 2.0) } else { ui.available_width() }, side);
    let layout = egui::Layout::left_to_right(egui::Align::Min).with_main_wrap(side > 22.0);
    ui.allocate_ui_with_layout(room, layout, |ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
        ui.spacing_mut().button_padding.x = 4.0;
        let mut button = |text: &str, is_on: bool, known_as: &str, digits: Digits| {
            let switch = Button::new(RichText::new(text).monospace()).selected(is_on);
            let response = ui.add(switch.min_size(vec2(side, side)));
            set_name(&response, egui::Role::Button, known_as);
            changed = response.clicked().then_some(digits).or(changed);
        };
        for place in (0..count).rev() {
            let is_on = value >> place & 1 == 1;
            let flipped = Digits { value: value ^ 1 << place, count };
            let known_as = format!("{name} {}", count - place);
            button(if is_on { "1" } else { "0" }, is_on, &known_as, flipped);
        }
        if can_grow && count > 1 {
            let count = count - 1;
            let value = (value % (1 << count)).max(1);
            button("-", false, "Fewer digits", Digits { value, count });
        }
        if can_grow && count < Digits::MOST {
            let value = value | 1 << count;
            button("+", false, "More digits", Digits { value, count: count + 1 });
        }
    });
    ui.end_row();
    changed
}
