//! The least and the greatest isotropic rules under which a board has the same history.
//!
//! A history uses some of the 102 [transitions](crate::model::Transitions). A rule gives that history if it agrees
//! with the board's own rule on those. The least such rule has none of the other transitions, and the greatest has all.

use serde::Serialize;

use crate::engine::Backend;
use crate::fault::{Fault, Result};
use crate::host::yield_now;
use crate::model::{Pattern, Point, Rect, Space, Transition, Transitions, World};
use crate::source::Setup;
use crate::words;

/// The most changes to cells that are looked at, which takes a few seconds. Reading a block counts as one change.
const MOST_WORK: u64 = 1 << 25;

/// The work of stepping a board by one generation and reading it, however small it is.
const GENERATION_WORK: u64 = 64;

const WORK_BETWEEN_CHECKS: u64 = 1 << 13;

/// The isotropic rules under which a pattern has the same history. They are all the rules between these two.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RuleRange {
    /// The rule with only the births and survivals that the pattern needs.
    pub min: String,
    /// The rule with all the births and survivals that would not change the pattern.
    pub max: String,
}

/// For even and odd generations, whether each arrangement of the 3×3 has been on the board.
type Seen = [[bool; 512]; 2];

impl RuleRange {
    /// The range for a history that ends at generation `last`. There is none for a rule that is not isotropic, or on a
    /// board whose sides reflect or are twisted.
    pub(crate) async fn of(setup: &Setup, last: u64, backend: &Backend) -> Result<Option<Self>> {
        let world @ World { rule, space, .. } = setup.board.world;
        let is_plain = space.twist.is_none() && !space.axes().iter().any(|axis| axis.reflects());
        let Some(own) = Transitions::of(rule).filter(|_| is_plain) else { return Ok(None) };
        let mut seen: Seen = [std::array::from_fn(|arrangement| arrangement == 0); 2];
        let mut run = setup.start(backend).await?;
        // Where a board is as it was two generations ago, it has no new arrangement.
        let mut earlier = [Pattern::default(), Pattern::default()];
        let mut work = 0;
        // A soup soon uses every transition, and then the rest of its history can add nothing.
        let mut next_check = WORK_BETWEEN_CHECKS;
        'history: while run.generation() < last {
            let parity = (run.generation() % 2) as usize;
            let cells = run.all_cells().await?;
            work += GENERATION_WORK + cells.blocks().len() as u64;
            check_work(work, run.generation())?;
            let changes = cells.differences(&earlier[parity]);
            for (cell, _) in changes.cells() {
                note_arrangements(world, &cells, cell, &mut seen[parity]);
                work += 1;
                if work >= next_check {
                    next_check = work + WORK_BETWEEN_CHECKS;
                    yield_now().await;
                    if used(own, &seen) == Transitions::ALL {
                        break 'history;
                    }
                }
                check_work(work, run.generation())?;
            }
            earlier[parity] = cells;
            run.step(1).await?;
        }
        let used = used(own, &seen);
        Ok(Some(Self { min: (own & used).to_string(), max: (own | !used).to_string() }))
    }
}

fn check_work(work: u64, generation: u64) -> Result<()> {
    if work <= MOST_WORK {
        return Ok(());
    }
    let generation = words::grouped(generation);
    Err(Fault::limit(format!(
        "the history is too long to find its range of rules, which was given up at generation {generation}"
    )))
}

/// The transitions that have been used. Under `B0`, a generation whose background is alive is stored as its negative.
fn used(rule: Transitions, seen: &Seen) -> Transitions {
    let [has_b0, has_s8] = [0, 511].map(|arrangement| rule.holds(Transition::of(arrangement)));
    let negatives = [has_b0 && has_s8, has_b0].map(|is_negative| if is_negative { 511 } else { 0 });
    Transitions::those(|transition| {
        let is_seen =
            |at: usize| at == 0 || seen[0][at ^ negatives[0]] || seen[1][at ^ negatives[1]];
        transition.arrangements().into_iter().any(is_seen)
    })
}

/// Notes the arrangement around each cell of the board that has `changed` in its 3×3.
fn note_arrangements(world: World, cells: &Pattern, changed: Point, seen: &mut [bool; 512]) {
    let near = Rect::cell(changed).grown(2);
    let is_inside = world.space.extent().holds(near);
    let rows: [[u64; 3]; 5] = std::array::from_fn(|y| {
        let first = near.corner() + Point::new(0, y as i64);
        match is_inside {
            true => {
                let [red, green, blue, ..] = cells.words_at(first);
                [red, green, blue].map(|word| word & 31)
            }
            false => row_at_side(world.space, cells, first),
        }
    });
    let mut last_part = None;
    for plane in 0..3 {
        let of_part = |row: [u64; 3]| {
            if world.layout().is_coupled() { row[0] | row[1] | row[2] } else { row[plane] }
        };
        let part = rows.map(of_part);
        if last_part.replace(part) == Some(part) {
            continue;
        }
        for (x, y) in (0..9).map(|place| (place % 3, place / 3)) {
            let centre = near.corner() + Point::new(x as i64 + 1, y as i64 + 1);
            if is_inside || world.space.contains(world.space.wrapped(centre)) {
                let [top, middle, bottom] = [0, 1, 2].map(|row| part[y + row] >> x & 7);
                seen[(top | middle << 3 | bottom << 6) as usize] = true;
            }
        }
    }
}

/// Five cells of each plane, which may reach round a side that wraps.
fn row_at_side(space: Space, cells: &Pattern, first: Point) -> [u64; 3] {
    (0..5).fold([0; 3], |row, x| {
        let words = cells.get(space.wrapped(first + Point::new(x, 0))).words(1 << x);
        [0, 1, 2].map(|plane| row[plane] | words[plane])
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::{Board, Rule, Size};
    use crate::testing::*;

    #[test]
    fn a_long_history_is_given_up_even_while_nothing_changes() {
        let block = open("figure:block").unwrap();
        let refusal = RuleRange::of(&block, 1 << 40, &Backend::cpu()).wait().unwrap_err();
        assert!(refusal.to_string().contains("too long"), "{refusal}");
    }

    fn history(board: &Board, rule: &str, generations: u64) -> Vec<Pattern> {
        let rule: Rule = rule.parse().unwrap();
        let board = Board { world: World { rule, ..board.world }, ..board.clone() };
        let mut run = run_of(&Backend::Reference, &board);
        let next = |_| run.step(1).wait().and_then(|()| run.all_cells().wait()).unwrap();
        (0..generations).map(next).collect()
    }

    proptest! {
        #![proptest_config(seeded(12))]

        #[test]
        fn both_ends_give_the_history_and_no_rule_beyond_them_does(
            rule in prop::sample::select(vec!["B3/S23", "B2-a/S12", "B03/S23", "B0123478/S34678"]),
            edges in prop::sample::select(vec!["open", "wrap", "absorb"]),
            law in any_law(), seed: u64,
        ) {
            let world = World::new(rule.parse().unwrap(), law, Space::sized(9, 4, edges).unwrap());
            prop_assume!(world.checked().is_ok());
            let board = Board::new(world, soup(Size::new(3, 4).centred().shifted(Point::new(-3, 0)), seed)).unwrap();
            let range = RuleRange::of(&Setup::new("", board.clone()), 3, &Backend::cpu()).wait().unwrap().unwrap();
            let wanted = history(&board, rule, 3);
            prop_assert_eq!(&history(&board, &range.min, 3), &wanted);
            prop_assert_eq!(&history(&board, &range.max, 3), &wanted);
            let [own, min, max] = [rule, &range.min, &range.max].map(|rule| Transitions::of(rule.parse().unwrap()).unwrap());
            // A change to `B0` or `S8` may change how the background is shown, and not the cells.
            let fixed = Transition::all().filter(|&one| (min | !max).holds(one) && one.letter().is_some());
            for transition in fixed.skip(seed as usize % 7).step_by(7) {
                prop_assert_ne!(&history(&board, &(own ^ transition.into()).to_string(), 3), &wanted, "{}", transition);
            }
        }
    }
}
