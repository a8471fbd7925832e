//! The game's board: chequered squares, round tokens, and what a move under the pointer would do.

use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2, vec2,
};

use super::gestures::{self, Gesture};
use super::widgets::set_name;
use super::{fingers, theme};
use crate::game::{Army, Game, Position, Square, Turn};
use crate::viewer::state::{GameScene, Workspace};

const SQUARES: [Color32; 2] = [Color32::from_rgb(150, 112, 78), Color32::from_rgb(205, 176, 134)];
const BIRTH: Color32 = Color32::from_rgb(20, 130, 60);
const DEATH: Color32 = Color32::from_rgb(225, 45, 40);
const SUGGESTED: Color32 = Color32::from_rgb(30, 110, 240);

/// The room for the coordinates, in points.
const MARGIN: f32 = 30.0;
const LARGEST_SQUARE: f32 = 96.0;

struct Chessboard {
    painter: Painter,
    area: Rect,
    /// The side of a square.
    side: f32,
}

/// How far the board is magnified from the size that fits, and how far its middle has been moved.
#[derive(Clone, Copy)]
struct Zoom {
    factor: f32,
    offset: Vec2,
}

/// A click plays a move. A finger or the arrow keys choose a square, which shows what that move would do.
pub fn show(ui: &mut Ui, scene: &mut GameScene, workspace: &mut Workspace) {
    let room = ui.available_rect_before_wrap();
    let (files, ranks) = scene.game.size();
    let squares = vec2(files.into(), ranks.into());
    let fitted = (room.shrink(MARGIN).size() / squares).min_elem().floor().max(1.0);
    let response = ui.allocate_rect(room, Sense::CLICK | Sense::DRAG);
    let mut zoom = ui
        .data(|data| data.get_temp(response.id))
        .unwrap_or(Zoom { factor: 1.0, offset: Vec2::ZERO });
    let mut click = None;
    for gesture in gestures::read(ui, "chessboard", room) {
        match gesture {
            Gesture::Drag { from, to } => zoom.offset += to - from,
            Gesture::Release { click: place } => click = place,
            Gesture::Zoom { factor, about, pinched } => {
                let factor = (zoom.factor * factor).clamp(1.0, (LARGEST_SQUARE / fitted).max(1.0));
                let fixed = about - room.center();
                let offset = fixed
                    + (zoom.offset + pinched.unwrap_or_default() - fixed) * factor / zoom.factor;
                zoom = Zoom { factor, offset };
            }
            Gesture::Press { .. } | Gesture::Abandon => {}
        }
    }
    let side = fitted * zoom.factor;
    let slack = ((squares * side - room.shrink(MARGIN).size()) / 2.0).max(Vec2::ZERO);
    zoom.offset = zoom.offset.clamp(-slack, slack);
    ui.data_mut(|data| data.insert_temp(response.id, zoom));
    let area = Rect::from_min_size(
        (room.center() + zoom.offset - squares * side / 2.0).round(),
        squares * side,
    );
    let board = Chessboard { painter: ui.painter_at(room), area, side };

    let square_at =
        |at: Pos2| scene.game.squares().find(|&square| board.place(square).contains(at));
    let [clicked, hovered] = [click, response.hover_pos()].map(|at| at.and_then(square_at));
    let is_finger = fingers::are_in_use(ui.ctx());
    match clicked.and_then(|square| scene.game.turn_on(square).ok()) {
        _ if is_finger => scene.chosen = clicked.or(scene.chosen),
        Some(turn) if !response.double_clicked() => scene.play(turn, workspace),
        _ => {}
    }
    let game = &scene.game;
    set_name(&response, Role::Image, &summary(game));
    let pointed = scene.chosen.or(hovered.filter(|_| !is_finger));
    let turn =
        pointed.and_then(|square| game.turn_on(square).ok()).filter(|_| scene.awaits_human());

    board.painter.rect_filled(room, 0.0, Color32::from_rgb(14, 14, 17));
    board.squares(game);
    if let Some(square) = game.turns().last().and_then(|last| last.square()) {
        board.painter.rect_filled(board.place(square), 0.0, theme::ACCENT.gamma_multiply(0.55));
    }
    for square in game.squares() {
        game.position().get(square).into_iter().for_each(|army| board.token(square, army, 1.0));
    }
    if let Some(square) = scene.suggestion.and_then(Turn::square) {
        board.frame(square, SUGGESTED);
    }
    let previewed = turn.or(scene.previews_pass.then_some(Turn::Pass));
    if let Some((turn, after)) = previewed.and_then(|turn| Some((turn, game.after(turn).ok()?))) {
        board.preview(game, turn, &after);
    }
}

/// What a screen reader says of the position.
fn summary(game: &Game) -> String {
    let army = |army: Army| {
        let squares = game.squares().filter(|&square| game.position().get(square) == Some(army));
        let names: Vec<String> = squares.map(|square| square.to_string()).collect();
        format!(
            "{}: {}.",
            army.title(),
            if names.is_empty() { "none".into() } else { names.join(" ") }
        )
    };
    format!("Chessboard. {}", Army::BOTH.map(army).join(" "))
}

impl Chessboard {
    fn place(&self, square: Square) -> Rect {
        let corner = vec2(square.file.into(), -1.0 - f32::from(square.rank)) * self.side;
        Rect::from_min_size(self.area.left_bottom() + corner, Vec2::splat(self.side))
    }

    fn squares(&self, game: &Game) {
        let font = FontId::proportional((self.side * 0.6).clamp(6.0, 15.0));
        let label = |square: Square, towards: Vec2, text: String| {
            let at = self.place(square).center() + towards * (self.side + MARGIN) / 2.0;
            self.painter.text(at, Align2::CENTER_CENTER, text, font.clone(), theme::FAINT);
        };
        for square @ Square { file, rank } in game.squares() {
            let fill = SQUARES[usize::from((file + rank) % 2)];
            self.painter.rect_filled(self.place(square), 0.0, fill);
            if rank == 0 {
                label(square, Vec2::Y, Square::file_letter(file).into());
            }
            if file == 0 {
                label(square, -Vec2::X, (rank + 1).to_string());
            }
        }
    }

    fn token(&self, square: Square, army: Army, size: f32) {
        let centre = self.place(square).center();
        let radius = self.side * 0.38 * size;
        let [fill, rim] = match army {
            Army::White => [Color32::from_rgb(250, 249, 244), Color32::from_gray(110)],
            Army::Black => [Color32::from_rgb(12, 12, 12), Color32::from_gray(70)],
        };
        let shadow = centre + Vec2::splat(radius * 0.08);
        self.painter.circle_filled(shadow, radius, Color32::from_black_alpha(70));
        self.painter.circle(centre, radius, fill, Stroke::new(1.0, rim));
    }

    fn frame(&self, square: Square, colour: Color32) {
        let stroke = Stroke::new(self.side / 18.0, colour);
        self.painter.rect_stroke(self.place(square), 0.0, stroke, StrokeKind::Inside);
    }

    /// A birth is a small token in a green ring, and a death is a red cross.
    fn preview(&self, game: &Game, turn: Turn, after: &Position) {
        let mut moved = game.position().clone();
        if let Turn::Add(square) = turn {
            moved.set(square, Some(game.to_move()));
            self.token(square, game.to_move(), 1.0);
        }
        turn.square().into_iter().for_each(|square| self.frame(square, theme::ACCENT));
        for square in game.squares().filter(|&square| moved.get(square) != after.get(square)) {
            let centre = self.place(square).center();
            let width = self.side / 16.0;
            if let Some(army) = after.get(square) {
                self.token(square, army, 0.5);
                self.painter.circle_stroke(centre, self.side * 0.26, Stroke::new(width, BIRTH));
                continue;
            }
            for arm in [vec2(1.0, 1.0), vec2(1.0, -1.0)].map(|way| way * self.side * 0.17) {
                self.painter.line_segment([centre - arm, centre + arm], Stroke::new(width, DEATH));
            }
        }
    }
}
