//! The tools, and the edits that the pointer makes with them.

use std::collections::BTreeMap;

use super::floating::Floating;
use crate::model::{Orientation, Point, Rect, State, Symmetry};
use crate::viewer::session::Edit;
use crate::viewer::state::actions::Tool;
use crate::viewer::state::workspace::Pen;

/// What the current drag is doing.
#[derive(Clone, Copy)]
enum Gesture {
    Stroke {
        last: Point,
        colour: State,
    },
    /// A line or a rectangle.
    Shaping {
        tool: Tool,
        from: Point,
        to: Point,
        colour: State,
    },
    Selecting {
        from: Point,
    },
    Moving {
        from: Point,
        to: Point,
    },
}

#[derive(Default)]
pub struct Editor {
    pub selection: Option<Rect>,
    pub floating: Option<Floating>,
    /// The centre of the pen's symmetry.
    pub pivot: Point,
    gesture: Option<Gesture>,
    /// For each gesture that changed the selection: the selection that undoing it brings back, or
    /// that redoing it does if it has been undone.
    other_selections: BTreeMap<u64, Option<Rect>>,
}

impl Editor {
    /// Called before a gesture that may change both the cells and the selection.
    pub fn remember_selection(&mut self, gesture: u64) {
        self.other_selections.insert(gesture, self.selection);
    }

    /// Called when a gesture has been undone or redone.
    pub fn restore_selection(&mut self, gesture: u64) {
        if let Some(other) = self.other_selections.get_mut(&gesture) {
            std::mem::swap(other, &mut self.selection);
        }
    }

    /// Whether the main button moves the view, and is not for [`Self::press`].
    pub fn pans(&self, pen: Pen) -> bool {
        matches!(pen.tool, Tool::Pan | Tool::Label) && self.floating.is_none()
    }

    pub fn paints(&self, pen: Pen) -> bool {
        pen.paint().is_some() && self.floating.is_none()
    }

    /// The selection, shifted by any drag that is moving it.
    pub fn shown_selection(&self) -> Option<Rect> {
        match self.gesture {
            Some(Gesture::Moving { from, to }) => {
                self.selection.map(|region| region.shifted(to - from))
            }
            _ => self.selection,
        }
    }

    /// The selection, unless a drag is in progress.
    pub fn finished_selection(&self) -> Option<Rect> {
        self.selection.filter(|_| self.gesture.is_none())
    }

    /// The cells of the line or the rectangle that is being dragged out.
    pub fn shape(&self) -> Option<(Vec<Point>, State)> {
        let Some(Gesture::Shaping { tool, from, to, colour }) = self.gesture else { return None };
        let corners = match tool {
            Tool::Line => vec![from, to],
            _ => vec![from, Point::new(to.x, from.y), to, Point::new(from.x, to.y), from],
        };
        let sides = corners.windows(2).flat_map(|ends| line(ends[0], ends[1]));
        Some((sides.chain([from]).collect(), colour))
    }

    /// Returns `cells` with their reflections about the pivot.
    pub fn mirrored(&self, cells: Vec<Point>, symmetry: Symmetry) -> Vec<Point> {
        let images = |cell: Point| {
            let Point { x, y } = cell - self.pivot;
            let all = [(x, y), (-x, y), (x, -y), (-x, -y), (y, x), (-y, x), (y, -x), (-y, -x)];
            let chosen: &[usize] = match symmetry {
                Symmetry::None => &[0],
                Symmetry::LeftRight => &[0, 1],
                Symmetry::TopBottom => &[0, 2],
                Symmetry::Fourfold => &[0, 1, 2, 3],
                Symmetry::Eightfold => &[0, 1, 2, 3, 4, 5, 6, 7],
            };
            chosen.iter().map(move |&index| {
                let (x, y) = all[index];
                Point::new(self.pivot.x.saturating_add(x), self.pivot.y.saturating_add(y))
            })
        };
        cells.into_iter().flat_map(images).collect()
    }

    /// `room` is all the cells of the board, and `visible` is the cells in view.
    pub fn press(&mut self, cell: Point, room: Rect, visible: Rect, pen: Pen) -> Option<Edit> {
        if let Some(floating) = self.floating.take() {
            let region = floating.region_at(cell, room);
            self.selection = region.intersection(room);
            return Some(floating.put_in(region, pen.pasting));
        }
        let colour = pen.paint().unwrap_or_default();
        self.gesture = Some(match pen.tool {
            Tool::Pan | Tool::Label => return None,
            Tool::Draw | Tool::Erase => Gesture::Stroke { last: cell, colour },
            Tool::Line | Tool::Rectangle => {
                Gesture::Shaping { tool: pen.tool, from: cell, to: cell, colour }
            }
            Tool::Flood => {
                let within =
                    self.selection.filter(|region| region.contains(cell)).unwrap_or(visible);
                let within = within.intersection(room)?;
                return Some(Edit::Flood { from: vec![cell], within, colour });
            }
            Tool::Select if self.selection.is_some_and(|region| region.contains(cell)) => {
                Gesture::Moving { from: cell, to: cell }
            }
            Tool::Select => {
                self.selection = None;
                Gesture::Selecting { from: cell }
            }
        });
        matches!(self.gesture, Some(Gesture::Stroke { .. }))
            .then(|| Edit::Paint(vec![cell], colour))
    }

    pub fn drag(&mut self, cell: Point, room: Rect) -> Option<Edit> {
        match self.gesture.as_mut()? {
            Gesture::Stroke { last, colour } if *last != cell => {
                return Some(Edit::Paint(line(std::mem::replace(last, cell), cell), *colour));
            }
            Gesture::Shaping { to, .. } => *to = cell,
            Gesture::Selecting { from } if *from != cell || self.selection.is_some() => {
                self.selection = Rect::cell(*from).union(Rect::cell(cell)).intersection(room);
            }
            Gesture::Moving { from, to } => {
                let region = self.selection?;
                *to = *from
                    + (region.shifted(cell - *from).nudged_into(room).corner() - region.corner());
            }
            _ => {}
        }
        None
    }

    /// Ends a drag without finishing it. What has been painted stays.
    pub fn abandon(&mut self) {
        self.gesture = None;
    }

    pub fn release(&mut self) -> Option<Edit> {
        if let Some((cells, colour)) = self.shape() {
            self.gesture = None;
            return Some(Edit::Paint(cells, colour));
        }
        let region = self.selection;
        let moved = self.shown_selection();
        (self.gesture, self.selection) = (None, moved);
        let (region, moved) = region.zip(moved).filter(|(region, moved)| region != moved)?;
        Some(Edit::Move { region, orientation: Orientation::default(), to: moved.corner() })
    }

    /// Rotates or flips the floating pattern, or else the selection about its middle.
    pub fn orient(&mut self, orientation: Orientation, room: Rect) -> Option<Edit> {
        if let Some(floating) = self.floating.take() {
            self.floating = Some(floating.oriented(orientation));
            return None;
        }
        let region = self.selection?;
        let turned =
            orientation.size_of(region.size()).centred().shifted(region.middle()).nudged_into(room);
        self.selection = turned.intersection(room);
        Some(Edit::Move { region, orientation, to: turned.corner() })
    }
}

/// The cells after `from`, up to `to`, with no gaps. A very long line means that the view jumped, so only `to` is
/// returned.
pub fn line(from: Point, to: Point) -> Vec<Point> {
    const LONGEST: i64 = 1 << 14;
    let Point { x, y } = to - from;
    let steps = x.abs().max(y.abs());
    if steps > LONGEST {
        return vec![to];
    }
    let along = |length: i64, step: i64| (2 * length * step + steps).div_euclid(2 * steps);
    (1..=steps).map(|step| from + Point::new(along(x, step), along(y, step))).collect()
}
