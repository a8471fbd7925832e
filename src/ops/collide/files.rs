//! The files that collisions are saved in.

use std::path::Path;

use super::{Collision, Collisions};
use crate::engine::{Backend, Run};
use crate::export::{Card, Export, Kind, Options, sheet, write_png};
use crate::fault::{Fault, Result};
use crate::format::{Destination, Label, Notes, has_extension};
use crate::model::{Board, Pattern, Point};
use crate::ops::{Observer, board};
use crate::words;

/// The most collisions in a pattern file, and pictures on a sheet.
const MOST_IN_A_PATTERN: usize = 1024;
const MOST_ON_A_SHEET: usize = 144;

/// The distance between the collisions of a pattern file, and the zoom at which their labels suit LifeViewer.
const SPACING: i64 = 120;
const LABEL_ZOOM: f64 = 4.0;

pub enum File {
    Json(Destination),
    Sheet(Destination),
    Pattern(Box<Export>),
}

impl File {
    pub fn at(path: &Path) -> Result<Self> {
        if has_extension(path, "json") {
            return Destination::new(path).map(Self::Json);
        }
        match Kind::of(path) {
            Ok(Kind::Png) => Destination::new(path).map(Self::Sheet),
            Ok(Kind::Rle | Kind::Macrocell | Kind::Coordinates) => {
                Export::to(path, Options::default()).map(|export| Self::Pattern(export.into()))
            }
            _ => Err(Fault::input(format!(
                "cannot write {}: collisions are saved as .rle, .mc, .lif, .png or .json",
                path.display()
            ))),
        }
    }

    pub async fn write(&self, collisions: &Collisions, observer: &dyn Observer) -> Result<()> {
        let chosen = |most: usize| {
            let chosen = collisions.chosen(most);
            if chosen.len() < collisions.len() {
                let all = words::grouped(collisions.len() as u64);
                let some = words::grouped(most as u64);
                observer.notice(format!("a file of this kind has room for {some} of the {all} collisions; a .json has all").into());
            }
            chosen
        };
        match self {
            Self::Json(file) => {
                let json = |out: &mut dyn std::io::Write| {
                    serde_json::to_writer(&mut *out, collisions)
                        .map_err(Into::into)
                        .and_then(|()| writeln!(out))
                };
                file.stage(json)?.commit()
            }
            Self::Sheet(file) => {
                let cards = chosen(MOST_ON_A_SHEET).into_iter().map(|collision| Card {
                    board: collision.board(),
                    title: collision.product.title(),
                    details: vec![
                        collision.product.colours(),
                        collision.recipe.timing(),
                        collision.source(),
                    ],
                });
                let sheet = sheet(&collisions.caption(), &[("", cards.collect())])?;
                file.stage(|out| write_png(&sheet, out))?.commit()
            }
            Self::Pattern(export) => {
                let (board, notes) = collisions.side_by_side(&chosen(MOST_IN_A_PATTERN))?;
                let mut run = Run::start(&Backend::cpu(), &board, &[]).await?;
                board::save(&mut run, &notes, export).await.map(|notices| observer.notices(notices))
            }
        }
    }
}

impl Collisions {
    /// Up to `most` collisions, in order. Every result has its quickest before any has a second.
    fn chosen(&self, most: usize) -> Vec<Collision<'_>> {
        let mut all: Vec<(usize, (usize, Collision<'_>))> = self.ranked().enumerate().collect();
        all.sort_by_key(|(_, (rank, _))| *rank);
        all.truncate(most);
        all.sort_by_key(|(place, _)| *place);
        all.into_iter().map(|(_, (_, collision))| collision).collect()
    }

    /// A square of collisions, each with a label below it.
    fn side_by_side(&self, chosen: &[Collision<'_>]) -> Result<(Board, Notes)> {
        let across = (chosen.len() as f64).sqrt().ceil() as i64;
        let (mut cells, mut notes) = (Pattern::default(), Notes::new(&self.caption(), ""));
        for (collision, nth) in chosen.iter().zip(0..) {
            let middle = Point::new(nth % across, nth / across).times(SPACING);
            collision
                .recipe
                .gliders
                .cells()
                .for_each(|(cell, colour)| cells.set(cell + middle, colour));
            let label = Label {
                cell: middle + Point::new(0, SPACING / 4),
                text: collision.product.title(),
            };
            notes.add_label(&label, LABEL_ZOOM);
        }
        Ok((Board::of(self.query.world, cells)?, notes))
    }
}
