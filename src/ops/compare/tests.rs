//! `compare` against an engine with a planted fault.

use super::*;
use crate::device::Wait;
use crate::engine::{Coverage, Engine, Runnable};
use crate::model::{Board, Census, Colour, Move, Pattern, Point, Rect, View};
use crate::testing::{gpu, open_volume, run_of, soup_board, stepped};

const CELL: Point = Point::new(-7, 11);

/// The GPU engine, except that it flips the green plane of `CELL` at generation `at`.
struct Flipping {
    engine: Box<dyn Engine>,
    at: u64,
    /// If set, there is no fault in a run that steps one generation at a time.
    only_in_leaps: bool,
}

#[async_trait::async_trait(?Send)]
impl Engine for Flipping {
    async fn advance(&mut self, goal: u64) -> Result<()> {
        let from = self.generation();
        self.engine.advance(if from < self.at { goal.min(self.at) } else { goal }).await?;
        let is_spared = self.only_in_leaps && goal == from + 1;
        if from < self.at && self.generation() == self.at && !is_spared {
            self.flip(&[(CELL, Colour::GREEN)].into_iter().collect()).await?;
        }
        Ok(())
    }

    fn generation(&self) -> u64 {
        self.engine.generation()
    }

    async fn flip(&mut self, flips: &Pattern) -> Result<()> {
        self.engine.flip(flips).await
    }

    async fn census(&mut self) -> Result<Census> {
        self.engine.census().await
    }

    async fn live_tiles(&mut self, within: Rect) -> Result<Vec<Point>> {
        self.engine.live_tiles(within).await
    }

    async fn cells(&mut self, tiles: &[Point]) -> Result<Pattern> {
        self.engine.cells(tiles).await
    }

    async fn snapshot(&mut self, world: World) -> Result<Board> {
        self.engine.snapshot(world).await
    }

    async fn bytes(&mut self) -> Result<f64> {
        self.engine.bytes().await
    }

    async fn image(&mut self, view: &View) -> Result<Coverage> {
        self.engine.image(view).await
    }
}

fn reported(comparison: &study::Comparison) -> Comparison {
    Comparison::new(comparison, World::default(), &[Backend::on(gpu()), Backend::cpu()])
}

fn compared(at: u64, only_in_leaps: bool) -> (study::Comparison, Run) {
    let board = soup_board(40, 40, "wrap");
    let pair = async |side: usize| {
        if side == 1 {
            return Ok(run_of(&Backend::Reference, &board));
        }
        let faulty = Flipping { engine: board.load(&Backend::on(gpu())).await?, at, only_in_leaps };
        Ok(Run::of_engine(Box::new(faulty), Backend::on(gpu()), board.world))
    };
    compare(pair, 40, 16, |_| Ok(())).wait().unwrap()
}

#[test]
fn one_flipped_cell_is_named_with_its_generation_and_both_states() {
    let right = stepped(&Backend::Reference, &soup_board(40, 40, "wrap"), 21).pattern.get(CELL);
    let wrong = Colour::from_state(right.state() ^ 2);
    let comparison = reported(&compared(21, false).0);
    assert_eq!(
        comparison.verdict(),
        format!("different: at generation 21, cell (-7, 11) is {wrong} on gpu but {right} on cpu")
    );
    let json = serde_json::to_value(&comparison).unwrap();
    assert_eq!((&json["equal"], &json["generation"]), (&false.into(), &21.into()));
    assert_eq!(
        json["mismatch"],
        serde_json::json!({"x": -7, "y": 11, "states": [wrong.name(), right.name()], "last_equal": 20, "cells": 1})
    );
    assert!(!comparison.is_equal());
}

#[test]
fn a_fault_that_single_steps_do_not_repeat_is_still_reported() {
    let (comparison, _) = compared(32, true);
    assert_eq!(
        comparison.mismatch.map(|found| (found.generation, found.cell, found.last_equal)),
        Some((32, CELL, Some(16)))
    );
    assert!(reported(&comparison).verdict().contains("they agree at generation 16"));
}

#[test]
fn a_fault_after_the_last_generation_is_no_mismatch() {
    assert!(reported(&compared(41, false).0).is_equal());
}

#[test]
fn the_picture_of_a_mismatch_shows_just_the_wrong_plane_of_the_wrong_cell() {
    let (comparison, mut second) = compared(21, false);
    let picture = mismatch_picture(&mut second, &comparison.differences, CELL).wait().unwrap();
    let count = |colour: [u8; 3]| picture.pixels().filter(|pixel| pixel.0 == colour).count();
    // 40 cells of 24 pixels leave a border of 32.
    assert_eq!(picture[(32 + 13 * 24, 32 + 31 * 24)].0, [0, 255, 0]);
    assert_eq!((count([0, 255, 0]), count([255; 3]), count([255, 0, 0])), (24 * 24, 4 * 47, 0));
    assert!(count([63, 0, 0]) > 0);
}

#[test]
fn a_mismatch_in_a_volume_is_traced_to_its_first_generation_and_cell() {
    let setup = open_volume("glider-5766");
    let mut faulty = setup.clone();
    let moves = ["7:+red@-9,8,5", "7:+red@-3,-3,1", "8:+red@-9,8,5"];
    faulty.moves.extend(moves.map(|made| made.parse::<Move<_>>().unwrap()));
    let backends = [Backend::cpu(), Backend::Reference];
    let start = async |side: usize| [&setup, &faulty][side].start(&backends[side]).await;
    let (found, second) = compare(start, 40, 4, |_| Ok(())).wait().unwrap();
    assert_eq!(
        Comparison::new(&found, second.world(), &backends).verdict(),
        "different: at generation 7, cell (-3, -3, 1) is empty on cpu but red on reference"
    );
}

#[test]
fn compiling_and_vetting_are_set_up_and_not_stepping() {
    let gpu = crate::testing::limited_gpu(|_| ());
    let mut run = run_of(&Backend::on(gpu.clone()), &soup_board(40, 40, "wrap"));
    let before = gpu.setup_time();
    let [first, second] = [16, 32].map(|goal| timed(&mut run, goal, |_| Ok(true)).wait().unwrap());
    assert!(first.setup > Duration::ZERO && first.setup == gpu.setup_time() - before);
    assert_eq!(second.setup, Duration::ZERO);
}
