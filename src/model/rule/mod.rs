//! Rules, and the ways in which people write them.
//!
//! Each *family* of rules has a file with three things: its parser, the rule applied as it is
//! written, for the reference engine, and its compiler, which gives every other engine a [`Logic`].

mod annotations;
mod decoration;
mod family;
mod file;
mod for_golly;
mod generations;
mod hensel;
mod history;
mod larger;
mod listing;
mod names;
mod neighbourhood;
mod plane;
mod quadlife;
mod registry;
mod superset;
mod table;
#[cfg(test)]
mod tests;
mod transitions;
mod tree;
mod von_neumann;
mod wireworld;

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

pub use family::Surroundings;
pub use file::is_file_name as is_rule_file_name;
pub use names::NAMED;
pub use neighbourhood::Neighbourhood;
use parking_lot::RwLock;
pub use transitions::{Transition, Transitions};

use self::family::{Parsed, Recognised};
use self::file::RuleFile;
use self::plane::{MapOrder, PlaneRule};
use self::registry::{Definition, Entry, Registry};
use super::logic::{Logic, Tap, by_majority};
use super::{Appearance, ColourLaw, Layout, Point, State, Tiling};
use crate::fault::{Fault, Result};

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
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Rule(u32);

static REGISTRY: LazyLock<RwLock<Registry>> = LazyLock::new(|| {
    let mut registry = Registry::default();
    for notation in ["B3/S23", "B1/SV"] {
        let (_, family) = parse(notation).and_then(Result::ok).expect("both constants are rules");
        registry.add(notation, None, family);
    }
    registry.into()
});

impl Rule {
    /// `B3/S23`.
    pub const CONWAY: Self = Self(0);

    /// `B1/SV`: born beside exactly one of four neighbours, and never surviving.
    pub const ORTHOGONAL: Self = Self(1);

    /// As `str::parse`, but the error is a [`Fault`].
    pub(crate) fn read(text: &str) -> Result<Self> {
        match parse(&text.split_whitespace().collect::<String>()) {
            Some(Ok((notation, family))) => Ok(Self(REGISTRY.write().add(&notation, None, family))),
            Some(Err(reason)) => Err(Fault::input(reason)),
            None => Err(unknown_family(&text.to_ascii_lowercase())),
        }
        .map_err(|fault| fault.at(format_args!("cannot run the rule `{}`", text.trim())))
    }

    /// Reads a `.rule` file. Errors start with the file's `name` and the line, and the first of
    /// the `lines` has the number `first_line`.
    pub(crate) fn from_file<'a>(
        name: &str,
        first_line: usize,
        lines: impl Iterator<Item = &'a str>,
    ) -> Result<Self> {
        let at_line = |(line, reason)| Fault::input(format!("{name}:{line}: {reason}"));
        let lines = file::uncommented(first_line, lines);
        let file = RuleFile::of(&lines).map_err(at_line)?;
        if let Some(&known) = REGISTRY.read().numbers.get(&*file.text) {
            return Ok(Self(known));
        }
        let family = file.family().map_err(at_line)?;
        Ok(Self(REGISTRY.write().add(file.name, Some(&file.text), family)))
    }

    /// The last rule that was read from a `.rule` file with this name.
    pub(crate) fn already_read(name: &str) -> Option<Self> {
        let is_it = |known: &Entry| known.file.is_some() && known.notation == name;
        REGISTRY.read().entries.iter().rposition(is_it).map(|index| Self(index as u32))
    }

    fn entry<T>(self, read: impl FnOnce(&Entry) -> T) -> T {
        read(&REGISTRY.read().entries[self.0 as usize])
    }

    fn definition(self) -> Arc<Definition> {
        if let Some(cached) = self.entry(|entry| entry.definition.clone()) {
            return cached;
        }
        let reread = |text: &str| RuleFile::of(&file::uncommented(1, text.lines()))?.family();
        let family = match self.file() {
            Some(text) => reread(text).ok(),
            None => parse(&self.to_string()).and_then(Result::ok).map(|(_, family)| family),
        };
        REGISTRY.write().define(self.0, family.expect("a rule reads back from its own text"))
    }

    /// How many states the rule has. A two-state rule runs in each of the three planes.
    pub fn states(self) -> u16 {
        self.definition().family.states()
    }

    /// The layout of its cells under the default colour law.
    pub(crate) fn layout(self) -> Layout {
        match self.states() {
            2 => Layout::default(),
            states => Layout::States(states),
        }
    }

    pub(crate) fn check_state(self, state: impl Into<State>) -> Result<State> {
        self.layout().check(state.into()).map_err(|fault| fault.at(format_args!("under {self}")))
    }

    /// Refuses a rule that has more than two states or looks beyond the 3×3. `work` names the task.
    pub(crate) fn check_plain(self, work: &str) -> Result<()> {
        if let Some(base) = self.without_history() {
            let refusal = format!("under {self}, {work} is for boards that have no wall (state 6)");
            return Err(
                Fault::input(refusal).advise(format!("; [rule={base}] leaves the walls out"))
            );
        }
        let Some(unlike) = self.unlike_life() else { return Ok(()) };
        Err(Fault::input(format!("{self} {unlike}, and {work} is for two-state rules on the 3×3")))
    }

    /// Words for how this rule differs from the two-state rules on the 3×3, if it does.
    pub(crate) fn unlike_life(self) -> Option<String> {
        match self.states() {
            2 => self.is_wide().then(|| "is Larger than Life".into()),
            states => Some(format!("has {states} states")),
        }
    }

    /// Whether it is a rule of Larger than Life that no family of the 3×3 includes.
    pub(crate) fn is_wide(self) -> bool {
        matches!(self.neighbourhood(), Neighbourhood::Wide { .. })
    }

    pub(crate) fn takes_twisted_boards(self) -> bool {
        self.definition().family.takes_twisted_boards()
    }

    pub(crate) fn is_triangular(self) -> bool {
        self.definition().family.is_triangular()
    }

    /// See [`Family::weights`](family::Family::weights). With them comes the weight of each state.
    pub(crate) fn weights(self) -> (Vec<Vec<Tap>>, Vec<u8>) {
        let family = &self.definition().family;
        (
            family.weights(),
            (0..family.states()).map(|state| family.state_weight(state as u8)).collect(),
        )
    }

    pub(crate) fn neighbourhood(self) -> Neighbourhood {
        self.definition().family.neighbourhood()
    }

    /// How many cells a generation an effect can travel.
    pub(crate) fn reach(self) -> u32 {
        self.neighbourhood().reach()
    }

    pub(crate) fn tiling(self) -> Tiling {
        self.neighbourhood().tiling()
    }

    pub(crate) fn is_isotropic(self) -> bool {
        self.definition().family.is_isotropic()
    }

    pub(crate) fn alternates(self) -> bool {
        self.definition().family.alternates()
    }

    /// The generations after which the rule itself repeats.
    pub(crate) fn period(self) -> u64 {
        1 + u64::from(self.alternates())
    }

    /// The fewest cells in which a board may wrap.
    pub(crate) fn narrowest_torus(self) -> u64 {
        if self.reach() > 1 { 2 * u64::from(self.reach()) } else { 1 }
    }

    pub(crate) fn is_generations(self) -> bool {
        self.definition().family.is_generations()
    }

    /// See [`Family::soup_states`].
    pub(crate) fn soup_states(self) -> [State; 4] {
        self.definition().family.soup_states().map(State)
    }

    /// The colours, names and icons of its states, if it has more than two.
    pub(crate) fn appearance(self) -> Option<Arc<Appearance>> {
        let Definition { family, appearance, .. } = &*self.definition();
        (family.states() > 2)
            .then(|| Arc::clone(appearance.get_or_init(|| family.appearance().into())))
    }

    /// `red`, `state 9`, or `state 9: ordinary east`.
    #[cfg(feature = "window")]
    pub(crate) fn name_of(self, state: State) -> String {
        let Some(appearance) = self.appearance() else { return state.spelling() };
        match appearance.names.get(usize::from(state.0)).filter(|name| !name.is_empty()) {
            Some(name) => format!("{state}: {name}"),
            None => state.to_string(),
        }
    }

    /// The text of the rule's `.rule` file, without comments, if the rule came from one.
    pub(crate) fn file(self) -> Option<&'static str> {
        self.entry(|entry| entry.file)
    }

    /// [`Self::file`] without names and icons. Checkpoints and hauls know the rule by a hash of this.
    pub(crate) fn undecorated_file(self) -> Option<&'static str> {
        self.file().map(file::undecorated)
    }

    /// A notation that needs no `.rule` file. A file's rule of more than two states has only its name.
    pub(crate) fn standalone_notation(self) -> String {
        if self.file().is_some() && self.states() == 2 {
            return PlaneRule::like(&*self.definition().family).to_string();
        }
        self.to_string()
    }

    /// The centre's next state, by the rule as it is written.
    pub(crate) fn as_written(self) -> impl Fn(&Surroundings) -> u8 {
        let definition = self.definition();
        move |around| definition.family.next(around)
    }

    /// Whether an isolated cell dies at once and gives no birth, in odd and even generations.
    pub(crate) fn kills_lone_cells(self) -> bool {
        let next = self.as_written();
        let (weights, state_weights) = self.weights();
        let middle = [Tap { x: 0, y: 0, weight: 0 }];
        let has_middle = weights[0].iter().any(|tap| (tap.x, tap.y) == (0, 0));
        weights[0].iter().chain(middle.iter().filter(|_| !has_middle)).all(|tap| {
            let place = Neighbourhood::place(Point::new(tap.x.into(), tap.y.into()));
            let states = std::array::from_fn(|at| u8::from(place == Some(at)));
            let sum = tap.weight * i32::from(state_weights[1]);
            (0..2).all(|generation| next(&Surroundings { states, sum, generation }) == 0)
        })
    }

    /// The logic is compiled when it is first asked for.
    pub(crate) fn logic(self, law: ColourLaw) -> Arc<Logic> {
        let Definition { family, logic, majority, .. } = &*self.definition();
        let logic = logic.get_or_init(|| family.compile().into());
        let (Logic::Gates(plane) | Logic::Tuned(_, plane)) = &**logic else { return logic.clone() };
        let compile = || Logic::Gates(by_majority(plane, &family.neighbourhood().places())).into();
        let is_majority = law == ColourLaw::Majority && family.states() == 2;
        Arc::clone(if is_majority { majority.get_or_init(compile) } else { logic })
    }

    /// For a two-state hexagonal `MAP`, the rule that its letters give in the Generations order,
    /// which is the mirror image. Files of the first releases were saved in that order.
    pub(crate) fn in_generations_order(self) -> Option<Self> {
        let base = self.base().to_string();
        let plane = PlaneRule::recognise(&base, MapOrder::Generations)?.ok()?;
        let is_hexagonal_map = plane.is_map && plane.neighbourhood == Neighbourhood::Hexagonal;
        if !is_hexagonal_map || self.file().is_some() {
            return None;
        }
        self.to_string().replace(&base, &plane.to_string()).parse().ok()
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.entry(|entry| entry.notation))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl FromStr for Rule {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        Ok(Self::read(text)?)
    }
}

/// `text` has no blanks. A family's parser gives `None` for text that is not of that family.
fn parse(text: &str) -> Option<Parsed<Recognised>> {
    let text = names::notation(text).unwrap_or(text);
    let families = [
        wireworld::parse,
        quadlife::parse,
        von_neumann::parse,
        plane::parse_wolfram,
        larger::parse,
        generations::parse,
        plane::parse,
    ];
    match annotations::base_of(text) {
        Some(base) => Some(parse(base)?.and_then(|base| annotations::annotate(text, base))),
        None => families.into_iter().find_map(|parse| parse(text)),
    }
}

/// The error for lower-case `text` that no family accepts. It names the family if that is obvious.
fn unknown_family(text: &str) -> Fault {
    let is_numbered = |letter: char| {
        text.strip_prefix(letter).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_notation = is_numbered('b') || text.contains('/');
    let suffix = text.rsplit(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
    if [":t", ":p", ":k", ":c", ":s"].iter().any(|grid| text.contains(grid)) {
        return Fault::input("the part after its colon describes a board, not a rule")
            .advise("; give the board with [size] and [edges]");
    }
    let family = if is_numbered('m') || text.starts_with("ms,d") {
        "it is a Margolus rule. "
    } else if is_notation && text.ends_with('h') && text.contains(['o', 'm', 'p']) {
        "it is hexagonal and non-totalistic. "
    } else if is_notation && suffix.starts_with('l') {
        "it is triangular. "
    } else {
        ""
    };
    Fault::input(format!(
        "{family}Life+ runs rules such as B36/S23, B2-a/S12, B2/S34H, 345/2/4 and \
         R5,C2,S33-57,B34-45, rules that it knows by name, and Golly's .rule files"
    ))
    .advise(" ([!rules] lists the names)")
}
