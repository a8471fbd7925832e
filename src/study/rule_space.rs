//! Proposes isotropic rules to look at, and tells those whose soups die or explode.

use crate::engine::{Backend, Run};
use crate::fault::Result;
use crate::model::{Board, Size, Space, Transition, Transitions, World, scrambled};
use crate::source::Soup;

/// A rule is tried on a soup of this side, in open space, for this many rounds of this many generations.
const TRIAL_SIDE: u64 = 32;
const ROUNDS: u64 = 8;
const ROUND: u64 = 64;

/// A soup has died if it has fewer cells than this in a plane, and has exploded if it has more than that.
const FEWEST_CELLS: u128 = 4;
const MOST_CELLS: u128 = 3 * (TRIAL_SIDE * TRIAL_SIDE) as u128;

/// Which rules to propose. None has `B0`, unless it is the neighbour of a rule that has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The rules that differ from one rule by one count of neighbours, and then those that differ by one letter.
    Neighbours,
    /// Random rules that go by the count of neighbours alone.
    Totalistic,
    /// Random rules with Hensel's letters.
    Isotropic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Next to no cells are left, or all have stopped changing by the end of the first round.
    Dies,
    Lasts,
    Explodes,
}

impl Choice {
    /// The `nth` rule of a series. A rule's neighbours come to an end, and random rules do not.
    pub fn rule(self, centre: Transitions, mut seed: u64, nth: usize) -> Option<Transitions> {
        let counts = [false, true]
            .into_iter()
            .flat_map(|is_survival| (0..=8).map(move |count| (is_survival, count)));
        if self == Self::Neighbours {
            let mut letters: Vec<Transition> =
                Transition::all().filter(|one| one.letter().is_some()).collect();
            letters.sort_by_key(|one| scrambled(one.arrangements()[0] as u64));
            return counts
                .skip(1)
                .map(|(is_survival, count)| {
                    centre.toggled(Transitions::with_count(is_survival, count))
                })
                .chain(letters.into_iter().map(|one| centre ^ one.into()))
                .nth(nth);
        }
        seed = scrambled(seed.wrapping_add(nth as u64));
        let mut chance = |in_eight: u64| {
            seed = scrambled(seed);
            seed % 8 < in_eight
        };
        // Nearly every rule with `B1` or `B2` explodes, and nothing travels without `B2` or `B3`.
        let odds = |&(is_survival, count): &(bool, u32)| match (is_survival, count) {
            (false, 0 | 1) => 0,
            (false, 2) => 1,
            (false, 3) => 7,
            _ => 3,
        };
        let chosen = counts.filter(|count| chance(odds(count)));
        let mut rule = chosen.fold(Transitions::NONE, |rule, (is_survival, count)| {
            rule | Transitions::with_count(is_survival, count)
        });
        let letters = Transition::all()
            .filter(|one| self == Self::Isotropic && (one.is_survival() || one.count() > 1));
        letters.filter(|_| chance(1)).for_each(|one| rule = rule ^ one.into());
        Some(rule)
    }
}

/// What becomes of a small soup in a world's rule and colour law.
pub async fn verdict(world: World) -> Result<Verdict> {
    let cells = Soup::under(world.law).fill(Size::new(TRIAL_SIDE, TRIAL_SIDE).centred()).await?;
    let board = Board::of(World { space: Space::INFINITE, ..world }, cells)?;
    let mut run = Run::start(&Backend::cpu(), &board, &[]).await?;
    for round in 0..ROUNDS {
        run.step(ROUND).await?;
        if round == 0 && is_frozen(&mut run).await? {
            return Ok(Verdict::Dies);
        }
        let population = run.census().await?.population;
        let in_a_plane = if world.layout().is_coupled() {
            population.any
        } else {
            population.planes().iter().sum::<u128>() / 3
        };
        match in_a_plane {
            ..FEWEST_CELLS => return Ok(Verdict::Dies),
            FEWEST_CELLS..MOST_CELLS => {}
            _ => return Ok(Verdict::Explodes),
        }
    }
    Ok(Verdict::Lasts)
}

/// Makes two generations, which keeps the background of a `B0` rule as it was.
async fn is_frozen(run: &mut Run) -> Result<bool> {
    let before = run.all_cells().await?;
    run.step(1).await?;
    let is_same = run.all_cells().await? == before;
    run.step(1).await.map(|()| is_same)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Rule;
    use crate::testing::*;

    #[test]
    fn well_known_rules_die_last_or_explode() {
        use Verdict::*;
        for (rule, wanted) in [
            ("B3/S23", Lasts),
            ("B36/S125", Lasts),
            ("B2/S", Explodes),
            ("B3/S12345", Explodes),
            ("B5/S45", Dies),
            ("B/S23", Dies),
        ] {
            let world = World { rule: rule.parse().unwrap(), ..World::default() };
            assert_eq!(verdict(world).wait(), Ok(wanted), "{rule}");
        }
    }

    #[test]
    fn conways_rule_has_115_different_neighbours_and_highlife_is_one() {
        let life = Transitions::of(Rule::CONWAY).unwrap();
        let all: std::collections::BTreeSet<String> = (0..)
            .map_while(|nth| Choice::Neighbours.rule(life, 0, nth))
            .map(|rule| rule.to_string())
            .collect();
        assert!(all.len() == 17 + 98 && all.contains("B36/S23") && all.contains("B3/S2-i3"));
    }
}
