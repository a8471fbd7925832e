//! Draws the building aids over a pane: cells' periods, the lanes of ships, and the ghost.

use std::collections::BTreeSet;

use egui::text::LayoutJob;
use egui::{Align2, Color32, FontId, Shape, Stroke, TextFormat, Vec2};

use super::overlay::{MOST_PREVIEWED, Overlay};
use super::theme;
use crate::fault::{Cause, Fault};
use crate::model::{Pattern, Point};
use crate::study::cell_periods::CellPeriods;
use crate::study::ships::Lane;
use crate::viewer::state::{BoardScene, Section, Workspace};
use crate::viewer::wording::worded;
use crate::words;

const MOST_LANES: usize = 500;

/// The colours of periods, from the longest down. They differ in lightness as well as in hue.
const PERIOD_COLOURS: [Color32; 6] = [
    Color32::from_rgb(255, 214, 90),
    Color32::from_rgb(80, 170, 255),
    Color32::from_rgb(235, 100, 80),
    Color32::from_rgb(110, 220, 170),
    Color32::from_rgb(190, 120, 240),
    Color32::from_rgb(255, 170, 200),
];
const STILL: Color32 = Color32::from_gray(110);

impl Overlay {
    /// What the aids have to say goes in the bottom-left corner.
    pub(super) fn aids(&self, scene: &BoardScene, workspace: &Workspace) {
        let aids = &scene.aids;
        let mut notes = Notes::default();
        aids.periods.found().into_iter().for_each(|periods| self.periods(periods, &mut notes));
        aids.lanes.found().into_iter().for_each(|lanes| self.lanes(lanes, Point::ORIGIN));
        if let Some((lanes, region)) = aids.held_lanes.found().zip(scene.held_region()) {
            self.lanes(lanes, region.corner());
        }
        if let Some(cells) = aids.ghost.found() {
            self.ghost(cells);
            let generations = words::counted(workspace.display.ghost_generations, "generation");
            notes.line(&format!("The outlines are the board {generations} on."), theme::TEXT);
            match aids.outcome.found() {
                Some(sections) => notes.outcome(sections),
                None if aids.outcome.is_asked() && aids.outcome.answer.is_none() => {
                    notes.line("What is left: …", theme::FAINT)
                }
                None => {}
            }
        }
        let faults =
            [aids.periods.fault(), aids.lanes.fault(), aids.ghost.fault(), aids.outcome.fault()];
        faults.into_iter().flatten().for_each(|fault| notes.fault(fault));
        if !notes.0.is_empty() {
            self.rich_label(Align2::LEFT_BOTTOM, notes.0);
        }
    }

    fn periods(&self, CellPeriods { period, cells }: &CellPeriods, notes: &mut Notes) {
        let periods: BTreeSet<u32> = cells.iter().map(|&(_, period)| period).collect();
        let colour = |period: u32| match periods.range(period + 1..).count() {
            _ if period == 1 => STILL,
            longer => PERIOD_COLOURS[longer % PERIOD_COLOURS.len()],
        };
        let view = self.pane.shot.view.cells();
        let seam = Stroke::new(
            if self.pane.shot.view.cell_side() > 4 { 0.5 } else { 0.0 },
            Color32::BLACK,
        );
        for &(cell, period) in
            cells.iter().filter(|(cell, _)| view.contains(*cell)).take(4 * MOST_PREVIEWED)
        {
            self.cell(cell, colour(period), seam);
        }
        notes.line(&format!("Period {}. Cells of period", words::grouped(*period)), theme::TEXT);
        periods
            .iter()
            .rev()
            .for_each(|&period| notes.swatch(&format!(" {period} "), colour(period)));
    }

    /// The lanes' cells count from `origin`.
    fn lanes(&self, lanes: &[Lane], origin: Point) {
        let view = self.pane.shot.view;
        for Lane { shift, edges, planes } in lanes.iter().take(MOST_LANES) {
            // A ship may be far away, so each edge is first followed to the middle of the view, in whole cells.
            let nearest = |edge: &Point| {
                let away = view.cells().middle() - (origin + *edge);
                let dot = |cell: Point| {
                    i128::from(cell.x) * i128::from(shift.x)
                        + i128::from(cell.y) * i128::from(shift.y)
                };
                let periods = (dot(away) / dot(*shift)) as i64;
                origin
                    + *edge
                    + Point::new(periods.saturating_mul(shift.x), periods.saturating_mul(shift.y))
            };
            let [first, second] = edges.each_ref().map(|edge| self.middle_of(nearest(edge)));
            let along = Vec2::new(shift.x as f32, shift.y as f32).normalized();
            let across =
                along.rot90() * if along.rot90().dot(second - first) < 0.0 { -1.0 } else { 1.0 };
            // The lane takes in the whole of each edge's cell.
            let margin = across * (across.x.abs() + across.y.abs()) * self.cell_width() / 2.0;
            let reach = along
                * (self.area.size().length()
                    + self.cell_width() * (shift.x.abs() + shift.y.abs()) as f32);
            let [first, second] = [first - margin, second + margin];
            let corners = vec![first - reach, first + reach, second + reach, second - reach];
            if egui::Rect::from_points(&corners).intersects(self.area) {
                let ink = theme::ink(*planes);
                let edge = Stroke::new(1.0, ink.gamma_multiply(0.35));
                self.painter.add(Shape::convex_polygon(corners, ink.gamma_multiply(0.08), edge));
            }
        }
    }

    fn ghost(&self, cells: &Pattern) {
        let colours = theme::states(&self.pane.shot.look);
        let view = self.pane.shot.view.cells();
        for (cell, state) in
            cells.cell_states().filter(|(cell, _)| view.contains(*cell)).take(MOST_PREVIEWED)
        {
            let colour = colours.get(usize::from(state.0)).unwrap_or(&theme::BAD);
            self.cell(
                cell,
                colour.gamma_multiply(0.16),
                Stroke::new(1.0, colour.gamma_multiply(0.6)),
            );
        }
    }
}

/// Lines of text in several colours.
#[derive(Default)]
struct Notes(LayoutJob);

impl Notes {
    fn add(&mut self, text: &str, colour: Color32) {
        self.0.append(text, 0.0, TextFormat::simple(FontId::proportional(13.0), colour));
    }

    fn swatch(&mut self, text: &str, background: Color32) {
        let format = TextFormat::simple(FontId::proportional(13.0), theme::against(background));
        self.0.append(text, 6.0, TextFormat { background, ..format });
    }

    fn line(&mut self, text: &str, colour: Color32) {
        self.add(&format!("{}{text}", if self.0.is_empty() { "" } else { "\n" }), colour);
    }

    fn fault(&mut self, fault: &Fault) {
        if fault.cause != Cause::Cancelled {
            self.line(&worded(&fault.message), theme::FAINT);
        }
    }

    fn outcome(&mut self, sections: &[Section]) {
        for Section { summary, planes, .. } in
            sections.iter().filter(|section| !section.summary.is_empty())
        {
            self.line(summary, theme::ink(*planes));
        }
    }
}
