//! What is drawn over a pane: the board's sides, the selection, and labels.

use egui::{
    Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, StrokeKind, Ui, Vec2, pos2, vec2,
};
use glam::{DVec2, UVec2};

use super::theme;
use crate::model::{Colour, Point, Rect, Side, View};
use crate::render::{BoardShot, SMALLEST_LETTERED};
use crate::study::steer::{Future, Futures};
use crate::viewer::flat::Layer;
use crate::viewer::session::Verdict;
use crate::viewer::state::{BoardScene, Desk, Floating, Hint};
use crate::words;

/// More cells than this are pasted without a preview.
const MOST_PREVIEWED: usize = 20_000;

/// A part of the window for the render pass to draw a flat board in.
#[derive(Clone, Copy, Debug)]
pub struct Pane {
    pub corner: UVec2,
    pub layer: Layer,
    pub shot: BoardShot,
}

pub struct Marks {
    painter: Painter,
    pane: Pane,
    area: egui::Rect,
    scale: f64,
}

impl Marks {
    pub fn new(ui: &Ui, pane: Pane) -> Self {
        let points = |pixels: UVec2| vec2(pixels.x as f32, pixels.y as f32) / ui.pixels_per_point();
        let area =
            egui::Rect::from_min_size(points(pane.corner).to_pos2(), points(pane.shot.view.size()));
        Self { painter: ui.painter_at(area), pane, area, scale: ui.pixels_per_point().into() }
    }

    pub fn over_board(&self, scene: &BoardScene, desk: &Desk, label: Option<String>) {
        self.sides();
        scene.hint.futures.iter().for_each(|futures| self.hint(futures, desk.pen.ink));
        if let Some(selection) = scene.editor.shown_selection() {
            self.outline(selection, theme::ACCENT.gamma_multiply(0.14), theme::ACCENT);
        }
        match (scene.pointer, &scene.editor.floating) {
            (Some(pointer), Some(floating)) => {
                self.floating(floating, floating.region_at(pointer).nudged_into(scene.room()))
            }
            (Some(cell), None)
                if scene.editor.paints(desk.pen) && self.pane.shot.view.cell_side() > 3 =>
            {
                self.outline(Rect::cell(cell), Color32::TRANSPARENT, theme::FAINT);
            }
            _ => {}
        }
        label.into_iter().for_each(|text| self.label(Align2::LEFT_TOP, text, theme::TEXT));
        if let Some(verdict) =
            scene.playing.readout.status.verdict.filter(|_| self.pane.layer == Layer::Differences)
        {
            self.verdict(verdict);
        }
        if desk.display.symbols && self.pane.shot.view.cell_side() < SMALLEST_LETTERED {
            self.label(Align2::LEFT_BOTTOM, "zoom in to read the symbols".into(), theme::TEXT);
        }
    }

    /// Frames the minimap, and the part of it that is in the `main` view.
    pub fn over_minimap(&self, main: View) {
        self.painter.rect_stroke(
            self.area,
            0.0,
            Stroke::new(1.0, theme::FAINT),
            StrokeKind::Inside,
        );
        self.outline(main.cells(), Color32::TRANSPARENT, theme::ACCENT);
    }

    /// A cell's top-left corner, or somewhere just outside the pane in its direction.
    fn place(&self, cell: Point) -> Pos2 {
        let points = self.pane.shot.view.place_of(cell).round() / self.scale;
        let DVec2 { x, y } = points.clamp(
            DVec2::splat(-40.0),
            DVec2::new(self.area.width().into(), self.area.height().into()) + 40.0,
        );
        self.area.min + vec2(x as f32, y as f32)
    }

    fn span(&self, cells: Rect) -> egui::Rect {
        egui::Rect::from_min_max(self.place(cells.corner()), self.place(cells.end()))
    }

    fn outline(&self, cells: Rect, fill: Color32, line: Color32) {
        let span = self.span(cells);
        let visible =
            egui::Rect::from_center_size(span.center(), span.size().max(Vec2::splat(2.0)));
        self.painter.rect(visible, 0.0, fill, Stroke::new(1.0, line), StrokeKind::Outside);
    }

    fn floating(&self, floating: &Floating, region: Rect) {
        self.outline(region, Color32::from_black_alpha(120), theme::ACCENT);
        if floating.cells.cells().nth(MOST_PREVIEWED).is_none() {
            for (cell, colour) in floating.cells.cells() {
                self.painter.rect_filled(
                    self.span(Rect::cell(region.corner() + cell)),
                    0.0,
                    theme::pure(colour).gamma_multiply(0.7),
                );
            }
        }
    }

    /// A cell's shade is stronger the more a move there changes the population. The shade is inset,
    /// so that a token's own colour shows around it.
    fn hint(&self, futures: &Futures, ink: Colour) {
        let change = |future: &Future| Hint::outcome(future, ink).1 as f32 - futures.passing as f32;
        let largest = futures.cells.iter().map(|future| change(future).abs()).fold(1.0, f32::max);
        for future in futures.cells.iter().filter(|future| change(future) != 0.0) {
            let span = self.span(Rect::cell(future.cell));
            let change = change(future);
            let hue = if change > 0.0 { theme::MORE } else { theme::FEWER };
            let strength = 0.25 + 0.75 * change.abs() / largest;
            let shade = Color32::BLACK.lerp_to_gamma(hue, strength);
            self.painter.rect_filled(span.shrink(span.width() / 6.0), span.width() / 8.0, shade);
            let text = match Hint::outcome(future, ink).1 {
                0 => "×".into(),
                _ if span.width() >= 32.0 => format!("{change:+}"),
                _ => continue,
            };
            let font = FontId::proportional((span.width() * 0.3).clamp(10.0, 16.0));
            let colour = if strength > 0.6 { Color32::BLACK } else { Color32::WHITE };
            self.painter.text(span.center(), Align2::CENTER_CENTER, text, font, colour);
        }
    }

    /// A side that absorbs is a thick dull wall, one that reflects a bright double line, and one
    /// that wraps is dashed, with arrows through it.
    fn sides(&self) {
        let space = self.pane.shot.space;
        let board = self.span(self.pane.shot.space.extent());
        let corners =
            [board.left_top(), board.right_top(), board.right_bottom(), board.left_bottom()];
        for (index, side) in space.sides().into_iter().enumerate() {
            let out = [-Vec2::Y, Vec2::X, Vec2::Y, -Vec2::X][index];
            let ends = |distance: f32| {
                [
                    corners[index] + (out + out.rot90()) * distance,
                    corners[(index + 1) % 4] + (out - out.rot90()) * distance,
                ]
            };
            match side {
                Side::Open => {}
                Side::Absorb => {
                    _ = self
                        .painter
                        .line_segment(ends(1.5), Stroke::new(3.0, Color32::from_rgb(92, 96, 108)))
                }
                Side::Reflect => {
                    for distance in [0.5, 3.5] {
                        self.painter.line_segment(
                            ends(distance),
                            Stroke::new(1.0, Color32::from_rgb(190, 225, 245)),
                        );
                    }
                }
                Side::Wrap => {
                    let (stroke, [from, to]) =
                        (Stroke::new(1.0, Color32::from_rgb(200, 170, 120)), ends(0.5));
                    self.painter.extend(Shape::dashed_line(&[from, to], stroke, 5.0, 4.0));
                    for share in [0.25, 0.5, 0.75] {
                        let tip = from.lerp(to, share) + out * 7.0;
                        self.painter.line(
                            [-1.0, 0.0, 1.0]
                                .map(|way: f32| tip + (out.rot90() * way - out * way.abs()) * 4.0)
                                .into(),
                            stroke,
                        );
                    }
                }
            }
        }
    }

    fn verdict(&self, verdict: Verdict) {
        self.label(Align2::LEFT_TOP, "difference".into(), theme::TEXT);
        let verified = verdict.verified.map(|generation| {
            format!("verified equal at generation {}", words::grouped(generation))
        });
        match verdict.differing {
            0 => self.label(Align2::CENTER_CENTER, verified.unwrap_or_default(), theme::GOOD),
            cells => {
                let text = format!(
                    "the engines differ in {}\n{}",
                    words::counted(cells, "cell"),
                    verified.unwrap_or_default()
                );
                self.label(Align2::LEFT_BOTTOM, text, theme::BAD);
            }
        }
    }

    fn label(&self, anchor: Align2, text: String, colour: Color32) {
        let words = self.painter.layout_no_wrap(text, FontId::proportional(13.0), colour);
        let plate =
            anchor.align_size_within_rect(words.size() + vec2(14.0, 8.0), self.area.shrink(8.0));
        self.painter.rect_filled(plate, 4.0, theme::PANEL.gamma_multiply(0.92));
        self.painter.galley(pos2(plate.left() + 7.0, plate.top() + 4.0), words, colour);
    }
}
