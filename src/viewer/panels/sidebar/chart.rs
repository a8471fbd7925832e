//! Each plane's population against the generation.

use egui::Ui;
use egui_plot::{AxisHints, GridInput, GridMark, Line, Plot};

use crate::model::{Colour, Population};
use crate::viewer::panels::theme;
use crate::viewer::panels::widgets::pick;
use crate::viewer::state::{Readout, Workspace};
use crate::words;

pub fn show(
    ui: &mut Ui,
    Readout { chart, .. }: &Readout,
    workspace: &mut Workspace,
    height: f32,
    has_planes: bool,
) {
    let charts_all = &mut workspace.display.charts_all;
    let points = if *charts_all { &chart.whole } else { &chart.recent };
    let [(first, _), .., (last, _)] = points[..] else {
        let (area, _) =
            ui.allocate_exact_size(egui::vec2(ui.available_width(), 36.0), egui::Sense::hover());
        ui.place(
            area,
            egui::Label::new(egui::RichText::new("A chart appears as the board runs.").weak()),
        );
        return;
    };
    // Where the generations are too alike for short labels to tell apart, they are counted from the first.
    let origin = if (last - first).max(10) < first / 10 && first >= 10_000 { first } else { 0 };
    let plot = Plot::new("populations")
        .include_x((first - origin) as f64)
        .include_x((first - origin) as f64 + 10.0);
    let plot = plot.height(height).include_y(0.0);
    let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let plot = plot.allow_axis_zoom_drag(false);
    let plot =
        plot.x_grid_spacer(|input| marks(input, 3.0)).y_grid_spacer(|input| marks(input, 4.0));
    let axis = |hints: AxisHints<'static>, sign: &'static str| {
        let signed =
            move |text: String| if text.is_empty() { text } else { format!("{sign}{text}") };
        vec![hints.formatter(move |mark, _| signed(label(mark))).label_spacing(1.0..=2.0)]
    };
    let plot = plot
        .custom_x_axes(axis(AxisHints::new_x(), if origin > 0 { "+" } else { "" }))
        .custom_y_axes(axis(AxisHints::new_y().min_thickness(26.0), ""));
    let plot = plot.label_formatter(move |place| {
        let egui_plot::HoverPosition::NearDataPoint { position, .. } = place else { return None };
        let cells = words::counted(position.y as u128, "cell");
        Some(format!(
            "generation {}\n{cells}",
            words::grouped(origin.saturating_add(position.x as u64))
        ))
    });
    ui.scope(|ui| {
        ui.style_mut().text_styles.insert(egui::TextStyle::Body, egui::FontId::proportional(10.5));
        plot.show(ui, |plot| {
            let lines: &[Colour] = if has_planes {
                &[Colour::BLUE, Colour::GREEN, Colour::RED]
            } else {
                &[Colour::WHITE]
            };
            for &colour in lines {
                let plane = colour.state().ilog2() as usize;
                let place = |&(generation, count): &(u64, Population)| {
                    let cells = if has_planes { count.planes()[plane] } else { count.any };
                    [(generation - origin) as f64, cells as f64]
                };
                let line =
                    Line::new(colour.name(), points.iter().map(place).collect::<Vec<[f64; 2]>>());
                plot.line(line.color(theme::ink(colour)).width(1.2));
            }
        })
    });
    pick(ui, charts_all, &[("recent", false), ("whole run", true)]);
}

/// Grid marks: at most one more than `about`, and 1, 2 or 5 times a power of ten apart.
fn marks(GridInput { bounds: (low, high), .. }: GridInput, about: f64) -> Vec<GridMark> {
    let least = ((high - low) / (about + 1.0)).max(1.0);
    let power = 10_f64.powf(least.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|factor| factor * power);
    let step_size = steps.into_iter().find(|&step| step >= least).unwrap_or(10.0 * power);
    let values = (0..=about as u32 + 1)
        .map(|index| ((low / step_size).ceil() + f64::from(index)) * step_size);
    values.filter(|&value| value <= high).map(|value| GridMark { value, step_size }).collect()
}

/// An axis label in few characters. Only whole numbers have one.
fn label(GridMark { value, step_size }: GridMark) -> String {
    let unit = [(1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|&(unit, _)| value >= unit && step_size >= unit / 10.0);
    match unit {
        _ if value < 0.0 || value.fract() != 0.0 => String::new(),
        _ if value >= 1e12 => format!("{value:.1e}"),
        Some((unit, letter)) => format!("{}{letter}", value / unit),
        None => value.to_string(),
    }
}
