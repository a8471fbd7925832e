//! The tools, and the edits that the pointer makes with them.

use crate::model::{Colour, Orientation, Pattern, Point, Rect, Size};
use crate::viewer::session::Edit;
use crate::viewer::state::actions::Tool;
use crate::viewer::state::desk::Pen;

/// What the button that is down is doing.
#[derive(Clone, Copy)]
enum Gesture {
    Stroke { last: Point, colour: Colour },
    Selecting { from: Point },
    Moving { from: Point, to: Point },
}

/// Cells that hang on the pointer until they are put down.
pub struct Floating {
    /// With the top-left of their box at (0, 0).
    pub cells: Pattern,
    pub size: Size,
}

impl Floating {
    pub fn region_at(&self, pointer: Point) -> Rect {
        self.size.centred().shifted(pointer)
    }
}

#[derive(Default)]
pub struct Editor {
    pub selection: Option<Rect>,
    pub floating: Option<Floating>,
    gesture: Option<Gesture>,
}

impl Editor {
    /// Whether the main button moves the view, and is not for [`Self::press`].
    pub fn pans(&self, pen: Pen) -> bool {
        pen.tool == Tool::Pan && self.floating.is_none()
    }

    pub fn paints(&self, pen: Pen) -> bool {
        pen.paint().is_some() && self.floating.is_none()
    }

    /// Where the selection is shown, which is where it is being dragged to.
    pub fn shown_selection(&self) -> Option<Rect> {
        match self.gesture {
            Some(Gesture::Moving { from, to }) => {
                self.selection.map(|region| region.shifted(to - from))
            }
            _ => self.selection,
        }
    }

    /// `room` is all the cells of the board.
    pub fn press(&mut self, cell: Point, room: Rect, pen: Pen) -> Option<Edit> {
        if let Some(Floating { cells, size }) = self.floating.take() {
            let region = size.centred().shifted(cell).nudged_into(room);
            self.selection = region.intersection(room);
            return Some(Edit::Paste(cells.shifted(region.corner())));
        }
        let colour = pen.paint().unwrap_or_default();
        self.gesture = Some(match pen.tool {
            Tool::Pan => return None,
            Tool::Draw | Tool::Erase => Gesture::Stroke { last: cell, colour },
            Tool::Select if self.selection.is_some_and(|region| region.contains(cell)) => {
                Gesture::Moving { from: cell, to: cell }
            }
            Tool::Select => {
                self.selection = None;
                Gesture::Selecting { from: cell }
            }
        });
        self.paints(pen).then(|| Edit::Paint(vec![cell], colour))
    }

    pub fn drag(&mut self, cell: Point, room: Rect) -> Option<Edit> {
        match self.gesture.as_mut()? {
            Gesture::Stroke { last, colour } if *last != cell => {
                return Some(Edit::Paint(line(std::mem::replace(last, cell), cell), *colour));
            }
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

    pub fn release(&mut self) -> Option<Edit> {
        let region = self.selection;
        let moved = self.shown_selection();
        (self.gesture, self.selection) = (None, moved);
        let (region, moved) = region.zip(moved).filter(|(region, moved)| region != moved)?;
        Some(Edit::Move { region, orientation: Orientation::default(), to: moved.corner() })
    }

    /// Turns what is being pasted, or else the selection about its middle.
    pub fn orient(&mut self, orientation: Orientation, room: Rect) -> Option<Edit> {
        if let Some(Floating { cells, size }) = self.floating.take() {
            let (cells, size) = orientation.apply(cells, size);
            self.floating = Some(Floating { cells, size });
            return None;
        }
        let region = self.selection?;
        let turned =
            orientation.size_of(region.size()).centred().shifted(region.middle()).nudged_into(room);
        self.selection = turned.intersection(room);
        Some(Edit::Move { region, orientation, to: turned.corner() })
    }
}

/// The cells after `from`, up to `to`, with no gaps. A jump of the view is no stroke.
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
