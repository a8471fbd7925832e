//! What is drawn over a pane: the board's sides, the selection, and labels.

use egui::text::LayoutJob;
use egui::{
    Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, StrokeKind, Ui, Vec2, pos2, vec2,
};
use glam::{DVec2, UVec2};

use super::pointer::pixels;
use super::theme;
use crate::model::{Colour, Point, Rect, Shading, Side, State, Symmetry, Tiling, Twist, View};
use crate::render::{BoardShot, SMALLEST_LETTERED};
use crate::study::steer::{Future, Futures};
use crate::viewer::flat::CoverageOf;
use crate::viewer::session::Verdict;
use crate::viewer::state::{BoardScene, Floating, Hint, Workspace};
use crate::words;

/// More cells than this are pasted without a preview.
pub const MOST_PREVIEWED: usize = 20_000;

/// A part of the window for the render pass to draw a flat board in.
#[derive(Clone, Copy, Debug)]
pub struct Pane {
    pub corner: UVec2,
    pub layer: CoverageOf,
    pub shot: BoardShot,
}

pub struct Overlay {
    pub(super) painter: Painter,
    pub(super) pane: Pane,
    pub(super) area: egui::Rect,
    scale: f64,
}

impl Overlay {
    pub fn new(ui: &Ui, pane: Pane) -> Self {
        let points = |pixels: UVec2| vec2(pixels.x as f32, pixels.y as f32) / ui.pixels_per_point();
        let area =
            egui::Rect::from_min_size(points(pane.corner).to_pos2(), points(pane.shot.view.size()));
        Self { painter: ui.painter_at(area), pane, area, scale: ui.pixels_per_point().into() }
    }

    pub fn over_board(&self, scene: &BoardScene, workspace: &Workspace, label: Option<String>) {
        self.sides();
        self.aids(scene, workspace);
        scene
            .hint
            .futures
            .found()
            .into_iter()
            .for_each(|futures| self.hint(futures, workspace.pen.colour()));
        if let Some(selection) = scene.editor.shown_selection() {
            self.outline(selection, theme::ACCENT.gamma_multiply(0.14), theme::ACCENT);
        }
        if scene.editor.paints(workspace.pen) {
            self.mirrors(scene.editor.pivot, workspace.pen.symmetry);
        }
        if let Some((cells, colour)) = scene.editor.shape() {
            let cells = scene.editor.mirrored(cells, workspace.pen.symmetry);
            self.preview(cells.into_iter().take(MOST_PREVIEWED).map(|cell| (cell, colour)));
        }
        match (scene.pointer, scene.editor.floating.as_ref().zip(scene.held_region())) {
            (_, Some((floating, region))) => self.floating(floating, region),
            (Some(cell), None)
                if scene.editor.paints(workspace.pen) && self.pane.shot.view.cell_side() > 3 =>
            {
                self.outline(Rect::cell(cell), Color32::TRANSPARENT, theme::FAINT);
            }
            _ => {}
        }
        label.into_iter().for_each(|text| self.label(Align2::LEFT_TOP, text, theme::TEXT));
        scene.playing.readout.status.verdict.into_iter().for_each(|verdict| self.verdict(verdict));
        if self.pane.shot.look.shading == Shading::Activity && !scene.playing.readout.status.running
        {
            let text = "the heat map builds up as the board runs";
            self.label(Align2::LEFT_BOTTOM, text.into(), theme::TEXT);
        }
        if workspace.display.symbols && self.pane.shot.view.cell_side() < SMALLEST_LETTERED {
            self.label(Align2::LEFT_BOTTOM, "zoom in to read the symbols".into(), theme::TEXT);
        }
    }

    /// Frames the minimap, and the part of it that is in the `main` view.
    pub fn over_minimap(&self, main: View) {
        let stroke = Stroke::new(1.0, theme::FAINT);
        self.painter.rect_stroke(self.area, 0.0, stroke, StrokeKind::Inside);
        self.outline(main.cells(), Color32::TRANSPARENT, theme::ACCENT);
    }

    /// The corners of `cells`, clockwise from the top-left. Corners far outside the pane are clamped to just outside
    /// it.
    fn corners(&self, cells: Rect) -> [Pos2; 4] {
        let view = self.pane.shot.view;
        let near = view.resized(view.size() + (80.0 * self.scale) as u32).cells();
        let [Point { x: left, y: top }, Point { x: right, y: bottom }] =
            [cells.corner(), cells.end()].map(|at| {
                Point::new(at.x.clamp(near.x, near.end().x), at.y.clamp(near.y, near.end().y))
            });
        [(left, top), (right, top), (right, bottom), (left, bottom)].map(|(x, y)| {
            let DVec2 { x, y } = view.place_of(Point::new(x, y)).round() / self.scale;
            self.area.min + vec2(x as f32, y as f32)
        })
    }

    /// A square as wide as a cell, about its middle.
    pub(super) fn span(&self, cell: Point) -> egui::Rect {
        let [first, second, last, _] = self.corners(Rect::cell(cell));
        egui::Rect::from_center_size(first.lerp(last, 0.5), Vec2::splat(second.x - first.x))
    }

    /// In points.
    pub(super) fn cell_width(&self) -> f32 {
        (self.pane.shot.view.cells_per_pixel() * self.scale).recip() as f32
    }

    /// The middle of a cell, which may be outside the pane.
    pub(super) fn middle_of(&self, cell: Point) -> Pos2 {
        let DVec2 { x, y } = self.pane.shot.view.place_of(cell) / self.scale;
        self.area.min + vec2(x as f32, y as f32) + Vec2::splat(self.cell_width() / 2.0)
    }

    pub(super) fn cell_at(&self, at: Pos2) -> Point {
        self.pane.shot.view.cell_at(pixels(at - self.area.min.to_vec2(), self.scale))
    }

    fn outline(&self, cells: Rect, fill: Color32, line: Color32) {
        let (corners, stroke) = (self.corners(cells), Stroke::new(1.0, line));
        let span = egui::Rect::from_points(&corners);
        if self.pane.shot.view.tiling() == Tiling::Squares || span.size().min_elem() < 2.0 {
            let visible =
                egui::Rect::from_center_size(span.center(), span.size().max(Vec2::splat(2.0)));
            self.painter.rect(visible, 0.0, fill, stroke, StrokeKind::Outside);
        } else if cells.size().area() == 1 {
            self.cell(cells.corner(), fill, stroke);
        } else {
            self.painter.add(Shape::convex_polygon(corners.into(), fill, stroke));
        }
    }

    pub(super) fn cell(&self, cell: Point, fill: Color32, stroke: Stroke) {
        let span = self.span(cell);
        let outline = self.pane.shot.view.tiling().outline().iter();
        let corners = outline.map(|&corner| span.center() + Vec2::from(corner) * span.width());
        self.painter.add(Shape::convex_polygon(corners.collect(), fill, stroke));
    }

    fn floating(&self, floating: &Floating, region: Rect) {
        let background = theme::cell(self.pane.shot.look.palette, Colour::EMPTY);
        self.outline(region, background.gamma_multiply(0.3), theme::ACCENT);
        if floating.cells.cell_states().nth(MOST_PREVIEWED).is_none() {
            self.preview(
                floating.cells.cell_states().map(|(cell, colour)| (region.corner() + cell, colour)),
            );
        }
    }

    /// Draws cells that are not on the board yet.
    fn preview(&self, cells: impl Iterator<Item = (Point, State)>) {
        let colours = theme::states(&self.pane.shot.look);
        for (cell, state) in cells {
            // Cells that were picked up under another rule may be in a state that this one lacks.
            let fill =
                colours.get(usize::from(state.0)).unwrap_or(&theme::BAD).gamma_multiply(0.75);
            self.cell(cell, fill, Stroke::NONE);
        }
    }

    fn mirrors(&self, pivot: Point, symmetry: Symmetry) {
        let middle = self.span(pivot).center();
        let all = [Vec2::Y, Vec2::X, vec2(1.0, 1.0), vec2(1.0, -1.0)];
        let ways = match symmetry {
            Symmetry::None => &all[..0],
            Symmetry::LeftRight => &all[..1],
            Symmetry::TopBottom => &all[1..2],
            Symmetry::Fourfold => &all[..2],
            // Once the pivot is out of view, its place is only a direction.
            Symmetry::Eightfold => &all[..if self.area.contains(middle) { 4 } else { 2 }],
        };
        for way in ways.iter().map(|&way| way * (self.area.size().max_elem() + 40.0)) {
            let stroke = Stroke::new(1.0, theme::ACCENT.gamma_multiply(0.45));
            self.painter.line_segment([middle - way, middle + way], stroke);
        }
    }

    /// A cell's badge is stronger the more a move there changes the population. On a live cell the badge is small and
    /// in a corner, so that the cell shows.
    fn hint(&self, futures: &Futures, ink: Colour) {
        let change = |future: &Future| Hint::outcome(future, ink).1 as f32 - futures.passing as f32;
        let largest = futures.cells.iter().map(|future| change(future).abs()).fold(1.0, f32::max);
        for future in futures.cells.iter().filter(|future| change(future) != 0.0) {
            let cell = self.span(future.cell);
            let change = change(future);
            let hue = if change > 0.0 { theme::MORE } else { theme::FEWER };
            let strength = 0.25 + 0.75 * change.abs() / largest;
            let shade = Color32::BLACK.lerp_to_gamma(hue, strength);
            let badge = match future.now.is_alive() {
                true => egui::Rect::from_min_max(cell.lerp_inside([0.52, 0.56]), cell.max),
                false => cell.shrink(cell.width() / 4.0),
            };
            let rim = Stroke::new((cell.width() / 24.0).min(1.5), Color32::BLACK);
            self.painter.rect(badge, badge.width() / 3.0, shade, rim, StrokeKind::Outside);
            let text = match Hint::outcome(future, ink).1 {
                0 if badge.width() >= 7.0 => "×".into(),
                _ if badge.width() >= 22.0 => format!("{change:+}"),
                _ => continue,
            };
            let font = FontId::proportional((badge.width() * 0.42).clamp(10.0, 16.0));
            let colour = if strength > 0.6 { Color32::BLACK } else { Color32::WHITE };
            self.painter.text(badge.center(), Align2::CENTER_CENTER, text, font, colour);
        }
    }

    /// A side that absorbs is a thick dull wall, one that reflects a bright double line, and one
    /// that wraps is dashed, with arrows through it.
    fn sides(&self) {
        let space = self.pane.shot.space;
        let corners = self.corners(space.extent());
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
                    let stroke = Stroke::new(3.0, Color32::from_rgb(92, 96, 108));
                    self.painter.line_segment(ends(1.5), stroke);
                }
                Side::Reflect => {
                    let stroke = Stroke::new(1.0, Color32::from_rgb(190, 225, 245));
                    self.painter.line_segment(ends(0.5), stroke);
                    self.painter.line_segment(ends(3.5), stroke);
                }
                Side::Wrap => {
                    let stroke = Stroke::new(1.0, Color32::from_rgb(200, 170, 120));
                    let [from, to] = ends(0.5);
                    self.painter.extend(Shape::dashed_line(&[from, to], stroke, 5.0, 4.0));
                    // As topologists draw it, a twisted pair of sides has arrows along it that disagree.
                    let is_twisted = match space.twist {
                        Some(Twist::Klein { axis, .. }) => axis == index % 2,
                        twist => matches!(twist, Some(Twist::CrossSurface | Twist::Sphere)),
                    };
                    let is_backwards = space.twist == Some(Twist::Sphere) && index % 2 == 1;
                    let along = (to - from).normalized() * if is_backwards { -1.0 } else { 1.0 };
                    for share in [0.25, 0.5, 0.75] {
                        let way = if is_twisted { along } else { out };
                        let tip = from.lerp(to, share) + out * 7.0;
                        let barb = |side: f32| tip + (way.rot90() * side - way) * 4.0;
                        self.painter.line(vec![barb(-1.0), tip, barb(1.0)], stroke);
                    }
                }
            }
        }
    }

    fn verdict(&self, verdict: Verdict) {
        let verified = verdict.verified.map(|generation| {
            format!("verified equal at generation {}", words::grouped(generation))
        });
        match (self.pane.layer, verdict.differing, verified) {
            (CoverageOf::Partner, ..) if let Some(mark) = verdict.failed_mark => {
                let text = format!("the engines differ at generation {}", words::grouped(mark));
                self.label(Align2::LEFT_BOTTOM, text, theme::BAD)
            }
            (CoverageOf::Board, 0, Some(verified)) => {
                self.label(Align2::LEFT_BOTTOM, verified, theme::GOOD)
            }
            (CoverageOf::Differences, cells, verified) => {
                let text = format!(
                    "the engines differ in {}\n{}",
                    words::counted(cells, "cell"),
                    verified.unwrap_or_default()
                );
                self.label(Align2::LEFT_BOTTOM, text, theme::BAD);
            }
            _ => {}
        }
    }

    fn label(&self, anchor: Align2, text: String, colour: Color32) {
        self.rich_label(
            anchor,
            LayoutJob::simple(text, FontId::proportional(13.0), colour, f32::INFINITY),
        );
    }

    pub(super) fn rich_label(&self, anchor: Align2, mut text: LayoutJob) {
        text.wrap.max_width = (self.area.width() - 30.0).max(1.0);
        let galley = self.painter.layout_job(text);
        let background =
            anchor.align_size_within_rect(galley.size() + vec2(14.0, 8.0), self.area.shrink(8.0));
        self.painter.rect_filled(background, 4.0, theme::PANEL.gamma_multiply(0.92));
        self.painter.galley(
            pos2(background.left() + 7.0, background.top() + 4.0),
            galley,
            theme::TEXT,
        );
    }
}
