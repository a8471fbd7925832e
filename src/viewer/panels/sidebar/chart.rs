//! Each plane's population against the generation.

use egui::Ui;
use egui_plot::{GridMark, Line, Plot};

use crate::model::{Colour, Population};
use crate::viewer::panels::theme;
use crate::viewer::panels::widgets::one_of;
use crate::viewer::state::{Desk, Readout};
use crate::words;

pub fn show(ui: &mut Ui, Readout { chart, .. }: &Readout, desk: &mut Desk, height: f32) {
    let charts_all = &mut desk.display.charts_all;
    let points = if *charts_all { &chart.whole } else { &chart.recent };
    let plot = Plot::new("populations").height(height).include_y(0.0).y_axis_min_width(26.0);
    let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let plot = plot.allow_axis_zoom_drag(false).grid_spacing(12.0..=200.0);
    let plot = plot.x_axis_formatter(|mark, _| label(mark)).y_axis_formatter(|mark, _| label(mark));
    let plot = plot.label_formatter(|place| {
        let egui_plot::HoverPosition::NearDataPoint { position, .. } = place else { return None };
        Some(format!(
            "generation {:.0}\n{}",
            position.x,
            words::counted(position.y as u128, "cell")
        ))
    });
    ui.scope(|ui| {
        ui.style_mut().text_styles.insert(egui::TextStyle::Body, egui::FontId::proportional(10.5));
        plot.show(ui, |plot| {
            for colour in [Colour::BLUE, Colour::GREEN, Colour::RED] {
                let plane = colour.state().ilog2() as usize;
                let place = |&(generation, count): &(u64, Population)| {
                    [generation as f64, count.planes()[plane] as f64]
                };
                let line =
                    Line::new(colour.name(), points.iter().map(place).collect::<Vec<[f64; 2]>>());
                plot.line(line.color(theme::ink(colour)).width(1.2));
            }
        })
    });
    *charts_all =
        one_of(ui, *charts_all, &[("recent", false), ("whole run", true)]).unwrap_or(*charts_all);
}

/// Only whole numbers, and in few characters.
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
