//! A simulation's cells into any of the text formats.

use std::io::{self, Write};

use super::Kind;
use crate::engine::Simulation;
use crate::format::{Notes, coordinates, macrocell, rle, rows};
use crate::model::{Board, Census, Colour, Pattern, Plane, Quadtree};
use crate::{Error, Result};

/// The board, or one plane of it in that plane's colour.
pub fn chosen_board(simulation: &mut Simulation, plane: Option<Plane>) -> Result<Board> {
    let board = simulation.board()?;
    Ok(match plane {
        Some(plane) => Board { pattern: board.pattern.plane(plane), ..board },
        None => board,
    })
}

pub fn check_colours(
    kind: Kind,
    plane: Option<Plane>,
    census: impl FnOnce() -> Result<Census>,
) -> Result<()> {
    if kind.holds_colour() || plane.is_some() || census()?.population.is_all_white() {
        return Ok(());
    }
    Err(Error::input(
        "this format cannot hold colour; save one plane with --plane red, green or blue, \
         or all three as .rle, .mc or .txt",
    ))
}

pub fn write(
    kind: Kind,
    simulation: &mut Simulation,
    plane: Option<Plane>,
    notes: &Notes,
    out: &mut dyn Write,
) -> io::Result<()> {
    check_colours(kind, plane, || simulation.census()).map_err(io::Error::other)?;
    let mut whole = || chosen_board(simulation, plane).map_err(io::Error::other);
    match kind {
        Kind::Symbols => rows::write_symbols(&whole()?, out),
        Kind::Plaintext => rows::write_plaintext(&whole()?, notes, out),
        Kind::Coordinates => coordinates::write(&whole()?, notes, out),
        Kind::Macrocell => {
            let tree = tree(simulation, plane).map_err(io::Error::other)?;
            macrocell::write(&tree, simulation.world(), simulation.generation(), notes, out)
        }
        _ => write_rle(simulation, plane, notes, out),
    }
}

/// One plane is made white, so that it is written in two states.
fn tree(simulation: &mut Simulation, plane: Option<Plane>) -> Result<Quadtree> {
    let tree = simulation.tree()?;
    match plane {
        Some(plane) => tree.recoloured(plane.colour(), Colour::WHITE),
        None => Ok(tree),
    }
}

/// A band at a time, straight from the engine.
fn write_rle(
    simulation: &mut Simulation,
    plane: Option<Plane>,
    notes: &Notes,
    out: &mut dyn Write,
) -> io::Result<()> {
    let chosen = |band: Result<Pattern>| {
        let band = band.map_err(io::Error::other)?;
        io::Result::Ok(match plane {
            Some(plane) => band.recoloured(plane.colour(), Colour::WHITE),
            None => band,
        })
    };
    let census = match plane {
        None => simulation.census().map_err(io::Error::other)?,
        Some(_) => {
            simulation.bands().map(|band| Ok(chosen(band)?.census())).sum::<io::Result<Census>>()?
        }
    };
    let mut writer =
        rle::Writer::new(out, simulation.world(), simulation.generation(), census, notes)?;
    simulation.bands().try_for_each(|band| writer.band(&chosen(band)?))?;
    writer.finish()
}
