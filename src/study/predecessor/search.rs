//! The order in which problems are put to the solver, and what their answers add up to.

use std::sync::atomic::Ordering;

use super::area::Chain;
use super::formula::{Monitor, Stopped};
use super::problem::Problem;
use super::{Finding, Verdict, Wanted};
use crate::host;
use crate::model::{Board, Colour, ColourLaw, Pattern, Plane};

pub struct AncestorSearch<'a> {
    pub target: &'a Board,
    /// Where ancestors may be.
    pub allowed: Chain,
    /// The cells that a proof of a Garden of Eden must cover, if those are more than `allowed`.
    pub proof: Option<Chain>,
    /// A much smaller part of what is allowed, in which small ancestors are soon found.
    pub narrow: Option<Chain>,
    pub monitor: &'a Monitor,
}

/// Planes that are solved as one, and their solutions so far.
struct Part<'a> {
    planes: Colour,
    /// `None` once there are no more solutions.
    problem: Option<Problem<'a>>,
    solutions: Vec<Pattern>,
}

impl<'a> AncestorSearch<'a> {
    pub async fn run(&self, wanted: Wanted) -> Finding {
        let attempt = async |&planes: &Colour| (planes, self.attempt(planes).await);
        let attempts: Vec<(Colour, Result<Part<'a>, Verdict>)> =
            host::together(&self.parts(), attempt).await;
        for verdict in [Verdict::GardenOfEden, Verdict::NoneWithinMargin, Verdict::Timeout] {
            let failed = attempts.iter().filter(|(_, part)| part.as_ref().err() == Some(&verdict));
            if let Some(planes) = failed.map(|&(planes, _)| planes).reduce(|a, b| a | b) {
                let is_complete = verdict != Verdict::Timeout;
                return Finding { verdict, planes, ancestors: Vec::new(), is_complete };
            }
        }
        let mut parts: Vec<Part<'a>> = attempts.into_iter().flat_map(|(_, part)| part).collect();
        let (ancestors, is_complete) = match wanted {
            Wanted::Some(count) => {
                let is_complete = self.enumerate(&mut parts, count).await.is_ok();
                (self.combinations(&parts, count), is_complete)
            }
            Wanted::Minimal => {
                let mut best = self.combinations(&parts, 1).remove(0);
                drop(parts);
                let mut is_proved = true;
                for chain in self.narrow.iter().chain([&self.allowed]) {
                    is_proved = is_proved && self.minimise(chain, &mut best).await.is_ok();
                }
                (vec![best], is_proved)
            }
        };
        Finding { verdict: Verdict::Found, planes: Colour::EMPTY, ancestors, is_complete }
    }

    /// The sets of planes to solve. Planes with the same cells have the same ancestors, and so form one set.
    fn parts(&self) -> Vec<Colour> {
        if self.target.world.law == ColourLaw::Majority {
            return vec![Colour::WHITE];
        }
        let cells =
            Plane::ALL.map(|plane| self.target.pattern.recoloured(plane.colour(), Colour::WHITE));
        let alike = |own: &Pattern| {
            let same = Plane::ALL.into_iter().filter(|&other| cells[other as usize] == *own);
            same.fold(Colour::EMPTY, |all, other| all | other.colour())
        };
        let mut parts: Vec<Colour> = cells.iter().map(alike).collect();
        parts.sort_unstable();
        parts.dedup();
        parts
    }

    /// A first solution, or why there is none.
    async fn attempt(&self, planes: Colour) -> Result<Part<'a>, Verdict> {
        let solve = async |chain: &Chain| {
            let mut problem = Problem::new(self.target, &[planes], chain, self.monitor).await?;
            let first = problem.next().await?;
            Ok(first.map(|first| Part { planes, problem: Some(problem), solutions: vec![first] }))
        };
        if let Some(part) = solve(&self.allowed).await.map_err(|Stopped| Verdict::Timeout)? {
            return Ok(part);
        }
        if let Some(proof) = &self.proof
            && !matches!(solve(proof).await, Ok(None))
        {
            return Err(Verdict::NoneWithinMargin);
        }
        self.monitor.has_garden_of_eden.store(true, Ordering::Relaxed);
        Err(Verdict::GardenOfEden)
    }

    /// Each piece of an ancestor that is chosen independently (a plane, or all three), with the part that solves it.
    fn pieces<'p>(&self, parts: &'p [Part<'a>]) -> Vec<(&'p Part<'a>, Colour)> {
        let pieces = self.target.world.law.parts();
        let part = |piece: Colour| parts.iter().find(|part| part.planes & piece == piece);
        pieces.into_iter().filter_map(|piece| Some((part(piece)?, piece))).collect()
    }

    fn combined(&self, parts: &[Part<'a>]) -> usize {
        self.pieces(parts).iter().map(|(part, _)| part.solutions.len()).product()
    }

    /// Finds solutions, for each part in turn, until they make `count` ancestors or run out.
    async fn enumerate(&self, parts: &mut [Part<'a>], count: usize) -> Result<(), Stopped> {
        while self.combined(parts) < count {
            let open = parts.iter_mut().filter(|part| part.problem.is_some());
            let Some(part) = open.min_by_key(|part| part.solutions.len()) else { break };
            let Some(problem) = &mut part.problem else { break };
            match problem.next().await? {
                Some(solution) => part.solutions.push(solution),
                None => part.problem = None,
            }
        }
        Ok(())
    }

    fn combinations(&self, parts: &[Part<'a>], most: usize) -> Vec<Pattern> {
        let combination = |mut index: usize| {
            let mut ancestor = Pattern::default();
            for (part, piece) in self.pieces(parts) {
                let solution = &part.solutions[index % part.solutions.len()];
                index /= part.solutions.len();
                ancestor.absorb(match piece {
                    Colour::WHITE => solution.clone(),
                    plane => solution.recoloured(plane, plane),
                });
            }
            ancestor
        };
        (0..self.combined(parts).min(most)).map(combination).collect()
    }

    /// Improves `best` until no ancestor is smaller. A live cell may be in several planes, so they are solved together.
    async fn minimise(&self, chain: &Chain, best: &mut Pattern) -> Result<(), Stopped> {
        let has_life =
            |&planes: &Colour| !self.target.pattern.recoloured(planes, planes).is_empty();
        let parts: Vec<Colour> = self.parts().into_iter().filter(has_life).collect();
        let mut problem = Problem::new(self.target, &parts, chain, self.monitor).await?;
        loop {
            let tokens = best.census().population.any as usize;
            self.monitor.fewest.store(tokens as u64, Ordering::Relaxed);
            problem.require_fewer_than(tokens);
            let Some(better) = problem.next().await? else { return Ok(()) };
            *best = better;
        }
    }
}
