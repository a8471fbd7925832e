//! A game as text: its board, its players, and its list of moves.

use std::path::Path;

use super::{Army, Game, Turn};
use crate::fault::{Fault, Result};
use crate::format::{Destination, Input, Text, TextStream};

const SIGNATURE: &str = "Life+ game";
const LONGEST: usize = 1 << 20;

pub fn is_record(text: &Text) -> bool {
    lines(text).next().is_some_and(|line| line.eq_ignore_ascii_case(SIGNATURE))
}

/// The lines that are not blank, without their comments.
fn lines(text: &Text) -> impl Iterator<Item = &str> {
    let lines = text.lines().filter_map(|line| line.split('#').next());
    lines.map(str::trim_end).filter(|line| !line.is_empty())
}

impl Game {
    /// `1. +c3 -d4`, a line for each pair of turns.
    pub fn move_list(&self) -> Vec<String> {
        let line = |(number, pair): (u32, &[Turn])| {
            let turns: Vec<String> = pair.iter().map(|turn| format!("{turn:5}")).collect();
            format!("{number:3}. {}", turns.join(" ").trim_end())
        };
        (1..).zip(self.turns.chunks(2)).map(line).collect()
    }

    pub fn record(&self) -> Result<String> {
        let ((files, ranks), [white, black]) = (self.size(), self.players);
        let edges = self.space()?.edges();
        let seed = self.seed;
        let header = format!(
            "{SIGNATURE}\nsize {files}x{ranks}\nedges {edges}\nwhite {white}\nblack {black}\nseed {seed}\n"
        );
        let ending = self.ending().map(|ending| format!("# {ending}"));
        let lines = [header].into_iter().chain(self.move_list()).chain(ending);
        Ok(lines.map(|line| line + "\n").collect())
    }

    pub fn save(&self, destination: &Destination) -> Result<()> {
        let record = self.record()?;
        destination.stage(|out| out.write_all(record.as_bytes()))?.commit()
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::read_from(Input::open(path, false)?)
    }

    pub fn read_from(input: Input<'_>) -> Result<Self> {
        Self::read(&TextStream::new(input).rest(LONGEST)?.with_plain_blanks())
    }

    pub fn is_in(input: Input<'_>) -> bool {
        TextStream::new(input).peek(is_record) == Ok(true)
    }

    /// Whether there is a saved game at `path`, which is not read if it is a pipe.
    pub fn is_saved_at(path: &Path) -> bool {
        path.is_file() && Input::open(path, false).is_ok_and(Self::is_in)
    }

    /// Replays the moves, and reports an illegal one with its line and column.
    pub(super) fn read(text: &Text) -> Result<Self> {
        if !is_record(text) {
            let fault = format!("this is not a saved game, which starts with `{SIGNATURE}`");
            return Err(text.error_at(0, fault));
        }
        let mut game = Self::default();
        for line in lines(text).skip(1) {
            let (key, value) = line.split_once(' ').unwrap_or((line, ""));
            if game.turns.is_empty()
                && game.set(key, value.trim()).map_err(|cause| text.error_in(line, cause))?
            {
                continue;
            }
            for word in line.split_whitespace() {
                let word = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
                if !word.is_empty() {
                    let played = word.parse().and_then(|turn| game.play(turn));
                    played.map_err(|cause| text.error_in(word, cause))?;
                }
            }
        }
        Ok(game)
    }

    /// Applies a line of the header. Returns false if `key` is not a header key.
    fn set(&mut self, key: &str, value: &str) -> Result<bool> {
        let mut space = self.space()?;
        let bad_seed = |_| Fault::input("a seed is a whole number");
        match key.to_lowercase().as_str() {
            "size" => space = space.with(Some(value.parse()?), None)?,
            "edges" => space = space.with(None, Some(value.parse()?))?,
            "white" => self.players[Army::White as usize] = value.parse()?,
            "black" => self.players[Army::Black as usize] = value.parse()?,
            "seed" => self.seed = value.parse().map_err(bad_seed)?,
            _ => return Ok(false),
        }
        self.board = super::Chessboard::new(space)?;
        *self = self.again(self.seed);
        Ok(true)
    }
}
