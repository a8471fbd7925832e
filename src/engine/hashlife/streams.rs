//! Takes long streams of gliders out of the tree, so that only their ends are stepped.
//!
//! A self-constructing pattern keeps its recipe in streams of gliders that pass each other. No two stretches of them are
//! alike, so HashLife would spend nearly all of its time there, only to find that the gliders have moved on. Here they are
//! *lifted*: kept in a list, where flying costs nothing, and put back when they near an end or the board is asked about.
//!
//! ```text
//!            |<---------------------------- gap ---------------------------->|
//!  other life|<- margin ->|<-------------- lifted -------------->|<- margin ->|other life
//! ```
//!
//! A [survey](super::survey) finds a *gap* along a diagonal, in which there are only gliders that cannot meet. Whatever
//! happens outside it spreads in by at most a cell a generation. So for a while, nothing can touch a glider that is more
//! than a margin inside the gap, and that glider can change nothing else. Then the tree is surveyed again.

use std::collections::VecDeque;
use std::ops::Range;

use super::root::{NO_PLANES, Root};
use super::store::Store;
use super::survey::{FEWEST_GLIDERS, Lanes, MOST_GLIDERS, Survey};
use super::table::{EMPTY, Id};
use super::{count, glider_edits};
use crate::model::{Diagonal, Glider, Point, Quadtree, padded_planes};

/// A gap is at least this many times as long as the generations between surveys, which are at least `SHORTEST_FLIGHT`.
const FLIGHTS_IN_A_GAP: i64 = 128;
const SHORTEST_FLIGHT: i64 = 128;

/// A run of more generations than this many times the gap may come back to squares that it has seen. HashLife then speeds
/// up without limit, which it cannot do between surveys.
const GAPS_IN_A_RUN: u64 = 512;

/// Places along a diagonal would overflow in a root of a much higher level.
const HIGHEST_LEVEL: u32 = 48;

pub struct Streams {
    diagonal: Diagonal,
    gap: Range<i64>,
    /// The lanes of all the gliders that have been lifted.
    lanes: Lanes,
    /// For each heading, the gliders as they were at an age of 0, with the leading one last.
    gliders: [VecDeque<Glider>; 2],
    /// The planes that the board has. They are all alike, and only the first plane is stepped.
    has_plane: [bool; NO_PLANES.len()],
    /// The generations between surveys, a power of two.
    flight: i64,
    /// The generations since the first survey, now and at the last one.
    age: i64,
    surveyed: i64,
}

impl Streams {
    /// The streams across the middle of a board under Conway's rule, and the rest of it. `None` unless they are worth
    /// lifting for a `run` of so many generations.
    pub fn lifted(store: &mut Store, root: Root, run: u64) -> Option<(Self, Root)> {
        let tree = root.planes.into_iter().max()?;
        let shortest = (FLIGHTS_IN_A_GAP * SHORTEST_FLIGHT).max((run / GAPS_IN_A_RUN) as i64);
        let is_plain = root.planes.iter().all(|&id| id == tree || id == EMPTY);
        if !is_plain || root.level > HIGHEST_LEVEL || 2 << root.level < shortest {
            return None;
        }
        let bounds = count::bounds(store, root)?.shifted(Point::ORIGIN - Quadtree::CENTRE);
        let (diagonal, survey) = Diagonal::BOTH.into_iter().find_map(|diagonal| {
            let whole = diagonal.span(bounds);
            let survey =
                Survey::of(store, (tree, root.level), diagonal, whole, Lanes::default(), shortest)?;
            (survey.gliders.len() >= FEWEST_GLIDERS).then_some((diagonal, survey))
        })?;
        let mut streams = Self {
            diagonal,
            gap: 0..0,
            lanes: Lanes::default(),
            gliders: Default::default(),
            has_plane: root.planes.map(|id| id != EMPTY),
            flight: 1 << ((survey.gap.end - survey.gap.start) / FLIGHTS_IN_A_GAP).ilog2(),
            age: 0,
            surveyed: 0,
        };
        let rest = streams.exchange(store, (tree, root.level), survey);
        Some((streams, rest))
    }

    pub fn longest_jump(&self) -> u64 {
        self.flight as u64
    }

    /// Readies the `rest` of the board for a `jump` of so many generations, in a `run` of so many. Returns `None`, and
    /// changes nothing, if the streams are no longer worth lifting.
    pub fn readied(&mut self, store: &mut Store, rest: Root, jump: u64, run: u64) -> Option<Root> {
        if self.age + jump as i64 <= self.surveyed + self.flight {
            return Some(rest);
        }
        let shortest = (FLIGHTS_IN_A_GAP / 2 * self.flight).max((run / GAPS_IN_A_RUN / 2) as i64);
        let count: usize = self.gliders.iter().map(VecDeque::len).sum();
        let is_fair_number = (FEWEST_GLIDERS / 2..=MOST_GLIDERS).contains(&count);
        if !is_fair_number || rest.level.max(self.level()) > HIGHEST_LEVEL {
            return None;
        }
        let tree = (rest.planes[0], rest.level);
        let widened = self.gap.start - self.flight..self.gap.end + self.flight;
        let survey = Survey::of(store, tree, self.diagonal, widened, self.lanes.clone(), shortest)?;
        Some(self.exchange(store, tree, survey))
    }

    pub fn fly(&mut self, generations: u64) {
        self.age += generations as i64;
    }

    /// The whole board.
    pub fn restored(&self, store: &mut Store, rest: Root) -> Root {
        let gliders = self.gliders.iter().flatten().map(|glider| glider.after(self.age));
        let Root { planes, level } =
            self.with_gliders(store, (rest.planes[0], rest.level), gliders);
        Root { planes: self.has_plane.map(|has| if has { planes[0] } else { EMPTY }), level }
    }

    /// Takes all that a survey has found out of the tree, and puts back the gliders that are not far enough inside the gap.
    fn exchange(&mut self, store: &mut Store, (tree, level): (Id, u32), survey: Survey) -> Root {
        let Survey { gap, gliders: mut found, .. } = survey;
        // Along a diagonal, a change travels two places a generation, and a glider half a place.
        let margin = 2 * self.flight + self.flight / 2 + 32;
        let is_inside =
            |glider: Glider| (gap.start + margin..gap.end - margin).contains(&glider.place());
        let mut outside: Vec<Glider> = found.extract_if(.., |glider| !is_inside(*glider)).collect();
        found.sort_unstable_by_key(|glider| glider.progress());
        for glider in found.into_iter().map(|glider| glider.after(-self.age)) {
            self.lanes.add(glider);
            let stream = &mut self.gliders[glider.heading()];
            let is_behind = |other: &Glider| other.progress() <= glider.progress();
            match stream.back().is_none_or(is_behind) {
                true => stream.push_back(glider),
                false => stream.insert(stream.partition_point(is_behind), glider),
            }
        }
        for stream in &mut self.gliders {
            let is_outside = |glider: &mut Glider| !is_inside(glider.after(self.age));
            while let Some(glider) =
                stream.pop_back_if(is_outside).or_else(|| stream.pop_front_if(is_outside))
            {
                outside.push(glider.after(self.age));
            }
        }
        let rest = glider_edits::without(store, (tree, level), self.diagonal, &gap);
        // The gap is changed only afterwards, since the root must be large enough for the gliders of the old one.
        let rest = self.with_gliders(store, (rest, level), outside.into_iter());
        (self.gap, self.surveyed) = (gap, self.age);
        rest.trimmed(store, 0)
    }

    /// The level of a root that is sure to hold the lifted gliders.
    fn level(&self) -> u32 {
        let farthest = self.gap.start.abs().max(self.gap.end.abs()).max(self.lanes.farthest());
        (farthest + self.flight).ilog2() + 3
    }

    /// A root with the tree and the gliders in its first plane.
    fn with_gliders(
        &self,
        store: &mut Store,
        (tree, level): (Id, u32),
        gliders: impl Iterator<Item = Glider>,
    ) -> Root {
        let mut root =
            Root { planes: padded_planes(&[tree]), level }.padded_to(store, self.level());
        root.planes[0] = glider_edits::with(store, (root.planes[0], root.level), gliders);
        root
    }
}
