//! `compare` against an engine with a planted fault.

use super::*;
use crate::cli::exit_status;
use crate::engine::{Coverage, Engine};
use crate::model::{Census, Colour, Pattern, Point, Rect, View};
use crate::testing::{gpu, soup_board, start};

const CELL: Point = Point::new(-7, 11);

/// The GPU engine, but for the green plane of one cell in one generation.
struct Flipping {
    engine: Box<dyn Engine>,
    at: u64,
    /// Whether the fault spares a run that comes to it one generation at a time.
    only_in_leaps: bool,
}

impl Engine for Flipping {
    fn advance(&mut self, goal: u64) -> Result<(), crate::engine::Halt> {
        let from = self.generation();
        self.engine.advance(if from < self.at { goal.min(self.at) } else { goal })?;
        if from < self.at
            && self.generation() == self.at
            && !(self.only_in_leaps && goal == from + 1)
        {
            self.flip(&[(CELL, Colour::GREEN)].into_iter().collect())?;
        }
        Ok(())
    }

    fn generation(&self) -> u64 {
        self.engine.generation()
    }

    fn flip(&mut self, flips: &Pattern) -> Result<()> {
        self.engine.flip(flips)
    }

    fn census(&mut self) -> Result<Census> {
        self.engine.census()
    }

    fn live_tiles(&mut self, within: Rect) -> Result<Vec<Point>> {
        self.engine.live_tiles(within)
    }

    fn cells(&mut self, tiles: &[Point]) -> Result<Pattern> {
        self.engine.cells(tiles)
    }

    fn coverage(&mut self, view: &View) -> Result<Coverage> {
        self.engine.coverage(view)
    }
}

fn named(comparison: &Comparison) -> Report {
    Report { engines: ["gpu", "cpu"], ..report(comparison) }
}

fn compared(at: u64, only_in_leaps: bool) -> (Comparison, Simulation) {
    let board = soup_board(40, 40, "wrap");
    let pair = || {
        let faulty = Flipping { engine: Engines::on(gpu()).load(&board)?, at, only_in_leaps };
        Ok([
            Simulation::from_engine(Box::new(faulty), Engines::on(gpu()), board.world)?,
            start(&Engines::Reference, &board),
        ])
    };
    compare(pair, 40, 16, |_| Ok(())).unwrap()
}

#[test]
fn one_flipped_cell_is_named_with_its_generation_and_both_states() {
    let right = crate::testing::stepped(&Engines::Reference, &soup_board(40, 40, "wrap"), 21)
        .pattern
        .get(CELL);
    let wrong = Colour::from_state(right.state() ^ 2);
    let (comparison, _) = compared(21, false);
    assert_eq!(
        named(&comparison).verdict(),
        format!("different: at generation 21, cell (-7, 11) is {wrong} on gpu but {right} on cpu")
    );
    let json = serde_json::to_value(named(&comparison)).unwrap();
    assert_eq!((&json["equal"], &json["generation"]), (&false.into(), &21.into()));
    assert_eq!(
        json["mismatch"],
        serde_json::json!({"x": -7, "y": 11, "states": [wrong.name(), right.name()], "last_equal": 20, "cells": 1})
    );
    assert_eq!(exit_status(&Ok(named(&comparison).answer())), 1);
}

#[test]
fn a_fault_that_single_steps_do_not_repeat_is_still_reported() {
    let (comparison, _) = compared(32, true);
    assert_eq!(
        comparison.mismatch.map(|found| (found.generation, found.cell, found.last_equal)),
        Some((32, CELL, Some(16)))
    );
    assert!(named(&comparison).verdict().contains("they agree at generation 16"));
}

#[test]
fn a_fault_after_the_last_generation_is_no_mismatch() {
    assert_eq!(named(&compared(41, false).0).answer(), Answer::Yes);
}

#[test]
fn the_picture_of_a_mismatch_shows_just_the_wrong_plane_of_the_wrong_cell() {
    let (comparison, mut second) = compared(21, false);
    let picture = mismatch_picture(&mut second, &comparison.differences, CELL).unwrap();
    let count = |colour: [u8; 3]| picture.pixels().filter(|pixel| pixel.0 == colour).count();
    // 40 cells of 24 pixels leave a border of 32.
    assert_eq!(picture[(32 + 13 * 24, 32 + 31 * 24)].0, [0, 255, 0]);
    assert_eq!((count([0, 255, 0]), count([255; 3]), count([255, 0, 0])), (24 * 24, 4 * 47, 0));
    assert!(count([63, 0, 0]) > 0);
}
