//! Rules, and the ways in which people write them.
//!
//! Each *family* of rules has a file with three things: its parser, the rule applied as it is
//! written, for the reference engine, and its compiler, which gives every other engine a [`Logic`].

mod annotations;
mod file;
mod generations;
mod hensel;
mod history;
mod larger;
mod names;
mod neighbourhood;
mod plane;
mod table;
#[cfg(test)]
mod tests;
mod tree;
mod wireworld;

use std::fmt;
use std::str::FromStr;
use std::sync::{LazyLock, OnceLock};

pub use names::NAMED;
pub use neighbourhood::Neighbourhood;
use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use self::plane::PlaneRule;
use super::logic::{CENTRE, Logic, by_majority};
use super::{Colour, ColourLaw, Palette, Tiling};
use crate::{Error, Result};

/// Why some text is no rule that can be run.
type Parsed<T> = std::result::Result<T, String>;

/// What becomes of a cell, given its neighbours. It is written as in Golly, or given by its name.
///
/// ```
/// use lifeplus::Rule;
///
/// assert_eq!("23/3".parse(), Ok(Rule::CONWAY));
/// assert_eq!("s23/b36".parse::<Rule>()?.to_string(), "B36/S23");
/// assert_eq!("Brian's Brain".parse::<Rule>()?.states(), 3);
/// # Ok::<(), lifeplus::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule(u32);

/// A cell and its neighbours, as a rule sees them.
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    /// The 3×3 in reading order. Under a two-state rule each is 0 or 1.
    pub states: [u8; 9],
    /// How many cells of the neighbourhood are not in state 0. The centre is not one of them.
    pub alive: u32,
    pub generation: u64,
}

trait Family: Send + Sync {
    fn states(&self) -> u8;

    fn neighbourhood(&self) -> Neighbourhood;

    /// The centre's next state, by the rule as it is written.
    fn next(&self, around: &Surroundings) -> u8;

    /// For one plane, or if there are more than two states for all three.
    fn compile(&self) -> Logic;

    /// Whether turning or reflecting a pattern is sure to turn or reflect its future.
    fn is_isotropic(&self) -> bool;

    /// Whether odd and even generations are stepped differently.
    fn alternates(&self) -> bool {
        false
    }

    fn is_generations(&self) -> bool {
        false
    }

    /// For a rule that does not have the usual colours of its states.
    fn palette(&self) -> Option<Palette> {
        None
    }
}

struct Definition {
    notation: String,
    /// The text of a `.rule` file, for a rule that its notation only names.
    file: Option<String>,
    /// For a two-state rule from a file, the notation of the same rule.
    equivalent: OnceLock<String>,
    family: Box<dyn Family>,
    logic: OnceLock<Logic>,
    majority: OnceLock<Logic>,
}

/// Every rule that has been read. They are few and are kept for good, so a [`Rule`] is only a number.
#[derive(Default)]
struct Registry {
    definitions: Vec<&'static Definition>,
    by_text: FxHashMap<&'static str, Rule>,
}

static REGISTRY: LazyLock<RwLock<Registry>> = LazyLock::new(|| {
    let mut registry = Registry::default();
    for notation in ["b3/s23", "b1/sv"] {
        let rule = PlaneRule::parse(notation).expect("the two constants are rules");
        registry.add(rule.to_string(), None, Box::new(rule));
    }
    registry.into()
});

impl Registry {
    fn add(&mut self, notation: String, file: Option<String>, family: Box<dyn Family>) -> Rule {
        if let Some(&known) = self.by_text.get(file.as_deref().unwrap_or(&notation)) {
            return known;
        }
        let (equivalent, logic, majority) = Default::default();
        let definition =
            Box::leak(Box::new(Definition { notation, file, equivalent, family, logic, majority }));
        let rule = Rule(self.definitions.len() as u32);
        self.by_text.insert(definition.file.as_deref().unwrap_or(&definition.notation), rule);
        self.definitions.push(definition);
        rule
    }
}

impl Rule {
    /// `B3/S23`.
    pub const CONWAY: Self = Self(0);

    /// `B1/SV`: born beside exactly one of four neighbours, and never surviving.
    pub const ORTHOGONAL: Self = Self(1);

    fn of(family: impl Family + fmt::Display + 'static) -> Self {
        let notation = family.to_string();
        REGISTRY.write().add(notation, None, Box::new(family))
    }

    /// The last that was read from a `.rule` file with this name.
    pub(crate) fn already_read(name: &str) -> Option<Self> {
        let is_it = |known: &&Definition| known.file.is_some() && known.notation == name;
        REGISTRY.read().definitions.iter().rposition(is_it).map(|index| Self(index as u32))
    }

    fn definition(self) -> &'static Definition {
        REGISTRY.read().definitions[self.0 as usize]
    }

    /// 2 for a rule that runs in each plane. One of 3 to 8 states has a cell's three bits as its state.
    pub fn states(self) -> u8 {
        self.definition().family.states()
    }

    pub(crate) fn has_states(self) -> bool {
        self.states() > 2
    }

    /// Those that a live cell can have, as colours or as states.
    pub(crate) fn colours(self) -> &'static [Colour] {
        &Colour::LIVE[..if self.has_states() { usize::from(self.states()) - 1 } else { 7 }]
    }

    /// That of a live cell which is given no other.
    pub(crate) fn plain_colour(self) -> Colour {
        if self.has_states() { Colour::RED } else { Colour::WHITE }
    }

    /// `red`, or `state 1`.
    #[cfg(feature = "window")]
    pub(crate) fn name_of(self, colour: Colour) -> String {
        if self.has_states() { format!("state {}", colour.state()) } else { colour.name().into() }
    }

    pub(crate) fn check_colour(self, colour: Colour) -> Result<()> {
        if usize::from(colour.state()) <= self.colours().len() {
            return Ok(());
        }
        Err(Error::input(format!(
            "{self} has only states 0 to {}, and {colour} is state {}",
            self.states() - 1,
            colour.state()
        )))
    }

    /// `counts` has the cells in each state.
    pub(crate) fn check_states(self, counts: [u128; 8]) -> Result<()> {
        let highest = counts.iter().rposition(|&cells| cells > 0);
        self.check_colour(Colour::from_state(highest.unwrap_or(0) as u8))
    }

    /// Refuses, for some `work`, a rule that has more than two states or looks beyond the 3×3.
    pub(crate) fn check_plain(self, work: &str) -> Result<()> {
        if self.without_history().is_some() {
            return Err(Error::input(format!(
                "under {self}, {work} is for boards that have no wall (state 6); --rule {} leaves the walls out",
                self.base()
            )));
        }
        self.peculiarity().map_or(Ok(()), |peculiarity| {
            Err(Error::input(format!(
                "{self} {peculiarity}, and {work} is for two-state rules on the 3×3"
            )))
        })
    }

    /// What sets it apart from the two-state rules on the 3×3.
    pub(crate) fn peculiarity(self) -> Option<String> {
        match (self.states(), self.reach()) {
            (2, 1) => None,
            (2, _) => Some("is Larger than Life".into()),
            (states, _) => Some(format!("has {states} states")),
        }
    }

    pub(crate) fn neighbourhood(self) -> Neighbourhood {
        self.definition().family.neighbourhood()
    }

    /// How many cells a generation an effect can travel.
    pub(crate) fn reach(self) -> u32 {
        self.neighbourhood().reach()
    }

    pub(crate) fn tiling(self) -> Tiling {
        if self.neighbourhood() == Neighbourhood::Hexagonal {
            Tiling::Hexagons
        } else {
            Tiling::Squares
        }
    }

    pub(crate) fn is_isotropic(self) -> bool {
        self.definition().family.is_isotropic()
    }

    pub(crate) fn alternates(self) -> bool {
        self.definition().family.alternates()
    }

    pub(crate) fn is_generations(self) -> bool {
        self.definition().family.is_generations()
    }

    /// The colours of its states, if it has more than two. As in Golly, they usually run from red to yellow.
    pub(crate) fn palette(self) -> Option<Palette> {
        let usual = || Palette::of_states(&Palette::gradient([0xff0000, 0xffff00], self.states()));
        self.has_states().then(|| self.definition().family.palette().unwrap_or_else(usual))
    }

    /// The `.rule` file that has to go with its name, without the comments and icons.
    pub(crate) fn file(self) -> Option<&'static str> {
        self.definition().file.as_deref()
    }

    /// Text that gives this rule with no file. For a table of more than two states there is only its name.
    pub(crate) fn standalone_notation(self) -> &'static str {
        let Definition { notation, file, equivalent, family, .. } = self.definition();
        match file {
            Some(_) if !self.has_states() => {
                equivalent.get_or_init(|| PlaneRule::like(&**family).to_string())
            }
            _ => notation,
        }
    }

    /// The centre's next state, by the rule as it is written.
    pub(crate) fn as_written(self) -> impl Fn(&Surroundings) -> u8 {
        let family = &self.definition().family;
        |around| family.next(around)
    }

    /// Whether a cell with no other life near dies at once, and gives no birth.
    pub(crate) fn has_no_loners(self) -> bool {
        let next = self.as_written();
        (0..2 * 9).all(|case| {
            let mut around =
                Surroundings { generation: case as u64 / 9, ..Surroundings::default() };
            around.states[case % 9] = 1;
            around.alive = u32::from(case % 9 != CENTRE);
            next(&around) == 0
        })
    }

    /// It is compiled when it is first asked for.
    pub(crate) fn logic(self, law: ColourLaw) -> &'static Logic {
        let Definition { family, logic, majority, .. } = self.definition();
        match logic.get_or_init(|| family.compile()) {
            Logic::Gates(plane) if law == ColourLaw::Majority && !self.has_states() => majority
                .get_or_init(|| Logic::Gates(by_majority(plane, &family.neighbourhood().places()))),
            logic => logic,
        }
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::CONWAY
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.definition().notation)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(&text.split_whitespace().collect::<String>()).map_err(|reason| {
            Error::input(format!("cannot run the rule `{}`: {reason}", text.trim()))
        })
    }
}

/// `text` has no blanks. A family's parser gives `None` for text that is not of that family.
fn parse(text: &str) -> Parsed<Rule> {
    let text = names::notation(text).unwrap_or(text);
    let families =
        [wireworld::parse, history::parse, larger::parse, generations::parse, plane::parse];
    families.into_iter().find_map(|parse| parse(text)).unwrap_or_else(|| {
        Err(format!(
            "{}Life+ runs rules such as B36/S23, B2-a/S12, B2/S34H, 345/2/4 and \
             R5,C2,S33-57,B34-45, those that `lifeplus rules` names, and Golly's .rule files",
            other_family(&text.to_ascii_lowercase())
        ))
    })
}

/// The start of a message that names the family of a rule that is not ours, if it is plain.
fn other_family(text: &str) -> &'static str {
    let is_numbered = |letter: char| {
        text.strip_prefix(letter).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_notation = is_numbered('b') || text.contains('/');
    if [":t", ":p", ":k", ":c", ":s"].iter().any(|grid| text.contains(grid)) {
        "give the board with --size and --edges. "
    } else if is_numbered('w') {
        "it is one of Wolfram's one-dimensional rules. "
    } else if is_numbered('m') || text.starts_with("ms,d") {
        "it is a Margolus rule. "
    } else if is_notation && text.ends_with('h') && text.contains(['o', 'm', 'p']) {
        "it is hexagonal and non-totalistic. "
    } else if is_notation
        && text.rsplit(|c: char| c.is_ascii_digit()).next().is_some_and(|end| end.starts_with('l'))
    {
        "it is triangular. "
    } else if text.starts_with("jvn") || text.starts_with("nobili") || text.starts_with("hutton") {
        "it has 29 or 32 states, and the limit is 8. "
    } else {
        ""
    }
}

/// The number of states that a rule says it has.
fn check_states(states: u64) -> Parsed<u8> {
    match states {
        2..=8 => Ok(states as u8),
        0 | 1 => Err("a rule has at least 2 states".into()),
        _ => Err(format!("it has {states} states, and the limit is 8, since a cell is three bits")),
    }
}
