//! Isotropic two-state rules as sets, so that they can be compared and edited.
//!
//! A *transition* is a cell, dead or alive, with an arrangement of its eight neighbours, up to rotation and reflection.
//! There are 102. A rule is the set of those after which the cell is alive.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::LazyLock;

use super::family::Family;
use super::hensel::{self, RING};
use super::plane::PlaneRule;
use super::{Neighbourhood, Rule};
use crate::model::logic::CENTRE;

const COUNT: usize = 102;

/// A transition, as the least of its arrangements of the 3×3. An arrangement is nine bits, in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transition(usize);

/// Displays as the rule that has just these transitions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Transitions(u128);

/// Births come first, and then the order is by count and by letter.
static ALL: LazyLock<Vec<Transition>> = LazyLock::new(|| {
    let mut all: Vec<Transition> =
        (0..512).filter(|&at| Transition::of(at).0 == at).map(Transition).collect();
    all.sort_by_key(|one| (one.is_survival(), one.count(), one.letter()));
    all
});

impl Transition {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        ALL.iter().copied()
    }

    pub fn of(arrangement: usize) -> Self {
        Self(hensel::images(arrangement).into_iter().fold(arrangement, usize::min))
    }

    pub fn is_survival(self) -> bool {
        self.has_cell(CENTRE)
    }

    /// The number of live neighbours.
    pub fn count(self) -> u32 {
        (self.0 & RING).count_ones()
    }

    /// There is no letter for 0 neighbours, or for 8.
    pub fn letter(self) -> Option<char> {
        hensel::letter(self.0)
    }

    /// Its arrangement in each rotation and reflection.
    pub fn arrangements(self) -> [usize; 8] {
        hensel::images(self.0)
    }

    /// Whether a place of the 3×3 is alive.
    pub fn has_cell(self, place: usize) -> bool {
        self.0 >> place & 1 == 1
    }
}

impl fmt::Display for Transition {
    /// As in `B3a`.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let half = if self.is_survival() { 'S' } else { 'B' };
        write!(out, "{half}{}{}", self.count(), String::from_iter(self.letter()))
    }
}

impl Transitions {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self((1 << COUNT) - 1);

    /// `None` unless the rule is an isotropic rule of two states on the 3×3.
    pub fn of(rule: Rule) -> Option<Self> {
        let plane =
            PlaneRule::parse(&rule.standalone_notation()).ok().filter(Family::is_isotropic)?;
        Some(Self::those(|transition| plane.lives_after(transition.0)))
    }

    pub fn those(is_member: impl Fn(Transition) -> bool) -> Self {
        Self(Transition::all().zip(0..).map(|(one, bit)| u128::from(is_member(one)) << bit).sum())
    }

    /// The survivals or the births that have so many live neighbours.
    #[cfg(feature = "window")]
    pub fn with_count(is_survival: bool, count: u32) -> Self {
        Self::those(|one| (one.is_survival(), one.count()) == (is_survival, count))
    }

    /// Takes `these` out if all of them are in, and otherwise puts them all in.
    #[cfg(feature = "window")]
    pub fn toggled(self, these: Self) -> Self {
        if self.holds(these) { self ^ these } else { self | these }
    }

    pub fn holds(self, other: impl Into<Self>) -> bool {
        other.into() & !self == Self::NONE
    }
}

impl From<Transition> for Transitions {
    fn from(transition: Transition) -> Self {
        Self(ALL.iter().position(|&one| one == transition).map_or(0, |bit| 1 << bit))
    }
}

impl fmt::Display for Transitions {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        PlaneRule::of_table(Neighbourhood::Moore, |at| self.holds(Transition::of(at))).fmt(out)
    }
}

impl BitAnd for Transitions {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Transitions {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitXor for Transitions {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl Not for Transitions {
    type Output = Self;

    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

#[test]
fn a_rule_comes_back_from_its_transitions_unless_it_is_not_isotropic() {
    assert_eq!(Transition::all().count(), COUNT);
    let again = |rule: &str| Transitions::of(rule.parse().unwrap()).map(|set| set.to_string());
    for rule in ["B3/S23", "B2-a/S12", "B03/S23", "B/S", "B012345678/S012345678"] {
        assert_eq!(again(rule).as_deref(), Some(rule));
    }
    assert_eq!(again("B/S4V").as_deref(), Some("B/S4e5c6cn7c8"));
    assert_eq!(["B2/S34H", "W110", "/2/3", "LifeHistory"].map(again), [None, None, None, None]);
}
