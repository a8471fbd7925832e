//! Palettes, trails, glow and the rest of a look.

use egui::{Align2, FontId, Grid, Sense, Slider, Stroke, StrokeKind, Ui, vec2};

use crate::model::{Colour, Look, Palette, Shading};
use crate::viewer::panels::fingers::note_slider;
use crate::viewer::panels::theme;
use crate::viewer::panels::widgets::{entry, heading, pick, set_name};
use crate::viewer::state::{BoardScene, Workspace};

pub fn show(ui: &mut Ui, scene: &BoardScene, workspace: &mut Workspace) {
    palettes(ui, scene.look(workspace.display).palette, workspace);
    let own = scene
        .playing
        .readout
        .users_palette(workspace.display)
        .filter(|palette| palette.name().is_none());
    let shown = own.map(|palette| palette.to_string()).unwrap_or_default();
    let (field, entered) = entry(ui, "Own palette", &shown, "ff8800,00ccaa,4466ff,101010", 246.0);
    field.on_hover_text("Your own palette, in hex: a colour for each of the three planes, and one for the background");
    if let Some(text) = entered {
        let typed = (!text.trim().is_empty()).then(|| text.parse()).transpose();
        if let Some(palette) = workspace.unless_failed(typed.map_err(Into::into)) {
            workspace.choose_palette(palette);
        }
    }

    heading(ui, "Colour by");
    let look = &mut workspace.display.look;
    let shadings = Shading::ALL.map(|shading| (shading.label(), shading));
    pick(ui, &mut look.shading, &shadings);
    ui.weak(match look.shading {
        Shading::Planes => "Each plane has its colour.",
        Shading::Age => "New cells are white, and turn yellow, red, magenta and blue as they age.",
        Shading::Activity => {
            "Each plane lights up where it changes. Still lifes and blinkers stay dim."
        }
    });

    heading(ui, "Light");
    ui.spacing_mut().slider_width = 118.0;
    let Look { trails, glow, exposure, margin, is_flat, .. } = look;
    Grid::new("light").num_columns(2).show(ui, |ui| {
        for (name, tip, slider) in [
            (
                "Trails",
                "How many generations a trail takes to fade",
                Slider::new(trails, Look::TRAILS).logarithmic(true),
            ),
            (
                "Glow",
                "The strength of a halo around live cells",
                Slider::new(glow, Look::GLOW).fixed_decimals(2),
            ),
            (
                "Exposure",
                "Brightens or darkens sparse areas, in stops",
                Slider::new(exposure, Look::EXPOSURE).fixed_decimals(1),
            ),
            (
                "Margin",
                "The space that Fit leaves around the pattern",
                Slider::new(margin, Look::MARGIN).fixed_decimals(0).suffix("%"),
            ),
        ] {
            let label = ui.label(name).on_hover_text(tip);
            note_slider(ui.add(slider)).labelled_by(label.id);
            ui.end_row();
        }
    });
    let mut is_stretched = !*is_flat;
    ui.checkbox(&mut is_stretched, "More contrast in a zoomed-out soup");
    *is_flat = !is_stretched;
}

/// A click on the chosen palette goes back to each scenario's own.
pub fn palettes(ui: &mut Ui, current: Palette, workspace: &mut Workspace) {
    heading(ui, "Palette");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(5.0, 5.0);
        for (name, palette) in Palette::NAMED {
            let (area, response) = ui.allocate_exact_size(
                vec2(80.0, ui.spacing().interact_size.y.max(36.0)),
                Sense::click(),
            );
            set_name(&response, egui::Role::Button, name);
            let background = theme::cell(palette, Colour::EMPTY);
            let rim = if palette == current {
                Stroke::new(2.0, theme::ACCENT)
            } else {
                Stroke::new(1.0, theme::RAISED)
            };
            let painter = ui.painter();
            painter.rect(area, 4.0, background, rim, StrokeKind::Inside);
            for (place, state) in (0_u8..).zip([1, 3, 2, 6, 4, 5, 7]) {
                let middle = area.min + vec2(11.5 + 9.5 * f32::from(place), 11.0);
                painter.circle_filled(middle, 4.3, theme::cell(palette, Colour::from_state(state)));
            }
            let font = FontId::proportional(11.5);
            let centre = area.center() + vec2(0.0, 7.0);
            painter.text(centre, Align2::CENTER_CENTER, name, font, theme::against(background));
            let is_chosen = palette == current && workspace.display.palette == Some(palette);
            let tip = match name {
                _ if is_chosen => "Choose it again to give each scenario its own palette",
                "safe" => "Colours that colour-blind people can tell apart",
                _ => "Use this palette for every board",
            };
            if response.on_hover_text(tip).clicked() {
                workspace.choose_palette((!is_chosen).then_some(palette));
            }
        }
    });
}
