//! Lays out a report on any plotters back end. Positions are in SVG pixels.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Panel, Report};
use crate::study::sweep::Sweep;
use crate::words;

pub const SIZE: (u32, u32) = (1200, 720);

/// The square in which the caller puts a picture.
pub const PANEL_CORNER: (i32, i32) = (750, 180);
pub const PANEL_SIDE: u32 = 410;

const LEFT: i32 = 40;

pub const BACKGROUND: RGBColor = RGBColor(22, 23, 27);
const INK: RGBColor = RGBColor(232, 234, 238);
const FAINT: RGBColor = RGBColor(160, 165, 176);
const GRID: RGBColor = RGBColor(52, 55, 64);
const GOOD: RGBColor = RGBColor(110, 214, 140);
const BAD: RGBColor = RGBColor(255, 110, 110);

/// Orange and sky blue, which colour-blind eyes can also tell apart.
const CURVES: [RGBColor; 2] = [RGBColor(255, 176, 74), RGBColor(86, 180, 233)];

type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

pub struct Page<B: DrawingBackend> {
    pub area: DrawingArea<B, Shift>,
    /// The back end's pixels for each SVG pixel.
    pub scale: i32,
}

impl<B: DrawingBackend> Page<B> {
    pub fn draw(&self, report: &Report<'_>) -> Drawn<B> {
        self.area.fill(&BACKGROUND)?;
        self.line(report.title, (LEFT, 28), 40, INK)?;
        self.line(report.verdict, (LEFT, 78), 23, if report.is_equal { GOOD } else { BAD })?;
        for (y, finding) in (108..).step_by(26).zip(report.findings()) {
            self.line(&finding, (LEFT, y), 21, INK)?;
        }
        for (y, part) in (614..).step_by(23).zip(report.machine()) {
            self.line(&part, (LEFT, y), 18, FAINT)?;
        }
        if let Panel::Table(rows) = &report.panel {
            self.table(rows)?;
        }
        self.chart(report.sweep)?;
        self.area.present()
    }

    fn font(&self, size: i32, colour: RGBColor) -> TextStyle<'static> {
        ("sans-serif", size * self.scale).into_font().color(&colour)
    }

    fn at(&self, (x, y): (i32, i32)) -> (i32, i32) {
        (x * self.scale, y * self.scale)
    }

    /// Text that might not fit is cut short.
    fn line(&self, text: &str, corner: (i32, i32), size: i32, colour: RGBColor) -> Drawn<B> {
        let room = ((SIZE.0 as i32 - LEFT - corner.0) * 5 / (2 * size)) as usize;
        // XML cannot hold U+FFFE or U+FFFF.
        let text = words::plain(text).replace(['\u{fffe}', '\u{ffff}'], " ");
        let end = if text.chars().count() > room { "…" } else { "" };
        let text = text.chars().take(room).collect::<String>() + end;
        self.area.draw_text(&text, &self.font(size, colour), self.at(corner))
    }

    /// The first row is the heading.
    fn table(&self, rows: &[[String; 2]]) -> Drawn<B> {
        let (left, top) = PANEL_CORNER;
        let pitch = (PANEL_SIDE as i32 / rows.len() as i32).clamp(1, 26);
        let size = pitch.min(19);
        for (y, [name, value]) in (top..).step_by(pitch as usize).zip(rows) {
            let colour = if y == top { FAINT } else { INK };
            self.line(name, (left, y), size, colour)?;
            let style = self.font(size, colour).pos(Pos::new(HPos::Right, VPos::Top));
            self.area.draw_text(value, &style, self.at((left + PANEL_SIDE as i32, y)))?;
        }
        Ok(())
    }

    /// Both axes are logarithmic.
    fn chart(&self, sweep: &Sweep) -> Drawn<B> {
        let top = PANEL_CORNER.1;
        self.line("billion colour cells a second", (LEFT, top), 18, FAINT)?;
        let powers: Vec<f64> = sweep.sides.iter().map(|&side| (side as f64).log2()).collect();
        let rates = || sweep.curves.iter().flat_map(|curve| &curve.rates).map(|rate| rate / 1e9);
        // The axis reaches just past a power of ten at each end, so that both are labelled.
        let low = 0.99 * 10_f64.powf((rates().fold(f64::MAX, f64::min) / 1.2).log10().floor());
        let high = 1.01 * 10_f64.powf((rates().fold(0.0, f64::max) * 1.2).log10().ceil());
        let across = powers[0] - 0.3..powers[powers.len() - 1] + 0.7;

        let area = self.area.clone().shrink(self.at((LEFT, top + 32)), self.at((680, 385)));
        let mut chart = ChartBuilder::on(&area)
            .x_label_area_size(52 * self.scale)
            .y_label_area_size(62 * self.scale)
            .build_cartesian_2d(across, (low..high).log_scale())?;
        let side = |power: &f64| match (power - power.round()).abs() < 1e-6 {
            true => words::grouped(power.round().exp2() as u64),
            false => String::new(),
        };
        let rate = |&rate: &f64| match rate < 1.0 {
            true => (rate as f32).to_string(),
            false => words::grouped(rate.round() as u64),
        };
        let rule: String = sweep.rule.chars().take(40).collect();
        let thin = self.scale as u32;
        chart
            .configure_mesh()
            .x_labels(powers.len() + 2)
            .x_label_formatter(&side)
            .y_label_formatter(&rate)
            .x_desc(format!("cells along the side of a soup under {rule}"))
            .x_max_light_lines(0)
            .y_max_light_lines(0)
            .set_all_tick_mark_size(5 * self.scale)
            .bold_line_style(GRID.stroke_width(thin))
            .axis_style(GRID.stroke_width(thin))
            .label_style(self.font(18, FAINT))
            .axis_desc_style(self.font(18, FAINT))
            .draw()?;
        if let Some(power) = sweep.crossing().map(f64::log2) {
            let ends = [(power, low), (power, high)];
            chart.draw_series(LineSeries::new(ends, FAINT.stroke_width(thin)))?;
        }
        for (curve, colour) in sweep.curves.iter().zip(CURVES) {
            let points: Vec<(f64, f64)> =
                powers.iter().zip(&curve.rates).map(|(&power, rate)| (power, rate / 1e9)).collect();
            let style = colour.filled().stroke_width(3 * thin);
            chart.draw_series(LineSeries::new(points.clone(), style).point_size(4 * thin))?;
            let label = self.font(21, colour).pos(Pos::new(HPos::Left, VPos::Center));
            let name = |&(power, rate): &(f64, f64)| {
                Text::new(curve.engine, (power + 0.12, rate), label.clone())
            };
            chart.draw_series(points.last().map(name))?;
        }
        Ok(())
    }
}
