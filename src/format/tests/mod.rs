//! Every reader, given files as people really have them.

mod archives;
mod codes;
mod damage;
mod notes;
mod numbers;
mod pictures;
mod reported;
mod rle;
mod rules;
mod states;
mod text;
mod worlds;

use std::io::Write;

use proptest::prelude::*;

use super::*;
use crate::model::{Pattern, Point, Quadtree, Rect, Rule, Side, Size, Space};
use crate::testing::*;

fn document(file: impl AsRef<[u8]>, reading: Reading) -> Result<Document> {
    read(Input::new("test", file.as_ref(), false)?, reading)
}

/// The board, and the notices that came with it.
fn load(file: impl AsRef<[u8]>) -> Result<(Board, Vec<String>)> {
    let mut notices = Vec::new();
    let document = document(file, Reading::default())?;
    let board = document.into_board("test", &Overrides::default(), &mut notices)?;
    Ok((board, notices.iter().map(ToString::to_string).collect()))
}

#[track_caller]
fn board_of(file: impl AsRef<[u8]>) -> Board {
    load(file).unwrap().0
}

#[track_caller]
fn refusal(file: impl AsRef<[u8]>) -> String {
    load(file).unwrap_err().to_string()
}

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, said: &str) {
    let message = refusal(file);
    assert!(message.contains("test") && message.contains(said), "{message}");
}

fn white(cells: &[(i64, i64)]) -> Pattern {
    cells.iter().map(|&(x, y)| (Point::new(x, y), Colour::WHITE)).collect()
}

fn glider() -> Pattern {
    white(&[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
}

fn written(write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn rle_of(board: &Board) -> String {
    written(|out| board.write_rle(out))
}

fn macrocell_of(board: &Board, notes: &Notes) -> String {
    let tree = Quadtree::of(&board.pattern).unwrap();
    written(|out| macrocell::write(&tree, board.world, board.generation, notes, out))
}

fn life_106_of(board: &Board, notes: &Notes) -> String {
    written(|out| coordinates::write(board, notes, out))
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A glider with its top-left at (0, 0), in every text format.
const GLIDERS: [&str; 8] = [
    "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "!Name: Glider\n.O\n..O\nOOO\n",
    "#N Glider\n.W.\n..W\nWWW\n",
    "#Life 1.05\n#D Name: Glider\n#N\n#P 1 0\n*\n.*\n#P 0 2\n***\n",
    "#Life 1.06\n#N Glider\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "[M2] (golly 3.3)\n#R B3/S23\n#N Glider\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "[M2]\n#N Glider\n1 0 0 0 7\n1 0 0 7 7\n1 7 0 7 0\n2 0 0 1 0\n2 2 3 0 0\n3 0 4 0 5\n",
    "#N Glider\nx = 3, y = 3\n.O.\n..O\nOOO\n",
];
