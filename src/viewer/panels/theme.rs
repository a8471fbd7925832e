//! The panels' colours and spacing. They are grey, so that all colour on screen means something.

use egui::{Color32, Context, CornerRadius, FontId, Stroke, TextStyle, Theme, vec2};

use crate::model::{Colour, Look, Palette, Plane};
use crate::viewer::state::Workspace;

/// In points: the least width and height of anything that a finger is to hit.
pub const TARGET: f32 = 44.0;

pub const PANEL: Color32 = Color32::from_rgb(22, 23, 27);
pub const RAISED: Color32 = Color32::from_rgb(40, 42, 49);
pub const TEXT: Color32 = Color32::from_rgb(205, 208, 216);
pub const FAINT: Color32 = Color32::from_rgb(140, 145, 157);
pub const ACCENT: Color32 = Color32::from_rgb(255, 176, 74);
pub const DIVIDER: Color32 = Color32::from_rgb(74, 78, 90);
pub const GOOD: Color32 = Color32::from_rgb(120, 220, 140);
pub const MORE: Color32 = Color32::from_rgb(110, 190, 255);
pub const FEWER: Color32 = Color32::from_rgb(255, 150, 60);
pub const BAD: Color32 = Color32::from_rgb(255, 120, 110);

/// A cell's colour for text: light enough to read on a dark panel, which pure blue is not.
pub fn ink(colour: Colour) -> Color32 {
    let [red, green, blue] = Plane::ALL.map(|plane| colour.has(plane));
    let level = |on: bool, off: u8| if on { 245 } else { off };
    Color32::from_rgb(level(red, 105), level(green, if blue { 140 } else { 105 }), level(blue, 105))
}

/// A plane's colour, which adds to whatever is under it.
pub fn light(plane: Colour) -> Color32 {
    let [red, green, blue] = Palette::VIVID.of(plane).map(|level| level.saturating_sub(30));
    Color32::from_rgb_additive(red, green, blue)
}

pub fn cell(palette: Palette, colour: Colour) -> Color32 {
    let [red, green, blue] = palette.of(colour);
    Color32::from_rgb(red, green, blue)
}

/// The colour of each state.
pub fn states(look: &Look) -> Vec<Color32> {
    look.state_colours().into_iter().map(unpacked).collect()
}

pub fn unpacked(colour: u32) -> Color32 {
    let [_, red, green, blue] = colour.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// The colour for text on a `fill`.
pub fn against(fill: Color32) -> Color32 {
    if fill.intensity() > 0.4 { PANEL } else { Color32::WHITE }
}

/// Whether the window is as narrow as an upright phone.
pub fn is_narrow(context: &Context) -> bool {
    context.content_rect().width() < 600.0
}

/// Whether the controls are laid out for fingers, with every target at least [`TARGET`] each way.
pub fn is_compact(context: &Context) -> bool {
    context.global_style().spacing.interact_size.y == TARGET
}

pub fn is_upright(context: &Context) -> bool {
    context.content_rect().aspect_ratio() < 1.0
}

/// Chooses the layout. A player in another page has no room for large targets.
pub fn fit(ui: &mut egui::Ui, workspace: &Workspace) {
    let is_small =
        ui.ctx().content_rect().width() < 680.0 || ui.ctx().content_rect().height() < 500.0;
    let (size, padding) = match workspace.embedding {
        Some(_) if is_narrow(ui.ctx()) => (vec2(40.0, 30.0), 8.0),
        None if is_small || workspace.has_touch_screen => (egui::Vec2::splat(TARGET), 13.0),
        _ => (vec2(40.0, 18.0), 8.0),
    };
    let is_still = workspace.reduces_motion;
    let change = |style: &mut egui::Style| {
        (style.spacing.interact_size, style.spacing.button_padding.x) = (size, padding);
        style.spacing.combo_height = 8.0 * size.y.max(32.0);
        if is_still {
            (style.animation_time, style.scroll_animation) =
                (0.0, egui::style::ScrollAnimation::none());
        }
    };
    if ui.spacing().interact_size != size || (is_still && ui.style().animation_time > 0.0) {
        change(ui.style_mut());
        ui.ctx().all_styles_mut(change);
    }
}

pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    // A field commits its text as the button goes down, and so before the click acts.
    context.options_mut(|options| {
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses
    });
    context.all_styles_mut(|style| {
        style.interaction.selectable_labels = false;
        style.spacing.button_padding = vec2(8.0, 4.0);
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.5));
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (PANEL, Color32::from_rgb(28, 29, 35));
        (visuals.extreme_bg_color, visuals.weak_text_color) =
            (Color32::from_rgb(12, 12, 15), Some(FAINT));
        visuals.selection.bg_fill = Color32::from_rgb(96, 68, 30);
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(255, 214, 160));
        let widgets = &mut visuals.widgets;
        (widgets.inactive.weak_bg_fill, widgets.inactive.bg_fill) =
            (RAISED, Color32::from_rgb(56, 59, 68));
        (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (TEXT, TEXT);
        widgets.noninteractive.bg_stroke.color = RAISED;
        for state in
            [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open]
        {
            state.corner_radius = CornerRadius::same(4);
        }
    });
}
