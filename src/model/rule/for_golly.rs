//! A world in colour as one rule of eight states, which Golly can run.

use super::plane::PlaneRule;
use super::tree::{self, MOST_NODES, ORDER};
use super::{Neighbourhood, Rule};
use crate::fault::{Fault, Result};
use crate::model::logic::{CENTRE, Diagram, Forks};
use crate::model::{Axis, Colour, ColourLaw, Palette, Surroundings, World};

impl World {
    /// The same world under a rule from a generated file, whose states are the colours. The world must have colours.
    pub(crate) fn with_colours_as_states(self, palette: Palette) -> Result<Self> {
        let Self { rule, law, space } = self;
        let refuse = |reason: &str| {
            Fault::input(format!("{rule} {reason}, so its colours cannot be a rule for Golly"))
        };
        if let Some(unlike) = rule.unlike_life() {
            return Err(refuse(&unlike));
        }
        if space.axes().into_iter().any(Axis::reflects) {
            return Err(Fault::input("Golly has no sides that reflect"));
        }
        if rule.alternates() {
            return Err(refuse("has B0, and steps odd and even generations differently"));
        }
        let diagram = match law {
            ColourLaw::Superposition => superposed(&plane_diagram(rule)),
            ColourLaw::Majority => by_majority(&plane_diagram(rule), rule.neighbourhood()),
        };
        let diagram = diagram.filter(|diagram| diagram.branches.len() <= 8 * MOST_NODES);
        let tree = tree::write(&diagram.ok_or_else(|| refuse("is too intricate"))?);
        let notation = PlaneRule::like(&*rule.definition().family).to_string();
        let name: String =
            notation.replace('/', "_").replace('+', "-").chars().take(MOST_LETTERS).collect();
        let mut text = format!("@RULE LifePlus-{name}-{law}\n{tree}@COLORS\n");
        let colours = [Colour::EMPTY].into_iter().chain(Colour::LIVE);
        for (colour, [red, green, blue]) in
            colours.clone().map(|colour| (colour, palette.of(colour)))
        {
            text += &format!("{} {red} {green} {blue}\n", colour.state());
        }
        text += "@NAMES\n";
        text.extend(colours.map(|colour| format!("{} {colour}\n", colour.state())));
        Ok(Self::new(
            Rule::from_file("the rule for Golly", 1, text.lines())?,
            ColourLaw::default(),
            space,
        ))
    }
}

/// The most of a rule's notation that goes into the generated rule's name.
const MOST_LETTERS: usize = 72;

/// The rule in one plane, with the places in the order of a tree.
fn plane_diagram(rule: Rule) -> Diagram {
    let next = rule.as_written();
    let read = |states: &[u8; 9], place: usize, state: u8| {
        std::array::from_fn(|at| if at == place { state } else { states[at] })
    };
    let outcome = |&states: &[u8; 9]| next(&Surroundings { states, ..Surroundings::default() });
    Diagram::of_fold(Forks::new(2, &ORDER), usize::MAX, [0; 9], read, outcome)
        .expect("there is no limit to pass")
}

/// Walks the plane's diagram in each of the three planes at once.
fn superposed(plane: &Diagram) -> Option<Diagram> {
    let read = |forks: &[u32; 3], _, state: u8| {
        [0, 1, 2].map(|bit| plane.fork(forks[bit])[usize::from(state >> bit & 1)])
    };
    let outcome = |&[red, green, blue]: &[u32; 3]| (red | green << 1 | blue << 2) as u8;
    Diagram::of_fold(Forks::new(8, &ORDER), MOST_NODES, [plane.root(); 3], read, outcome)
}

/// Walks the plane's diagram on the live cells. For each plane it keeps the *lead*: the number of parents that have
/// the plane, less the number that lack it.
fn by_majority(plane: &Diagram, neighbourhood: Neighbourhood) -> Option<Diagram> {
    let parents = neighbourhood.places();
    let read = |&(fork, leads, _): &(u32, [i8; 3], u8), place: usize, state: u8| {
        let vote = i8::from(state > 0 && parents.contains(&place));
        let leads =
            [0, 1, 2].map(|bit| leads[bit] + if state >> bit & 1 == 1 { vote } else { -vote });
        (plane.fork(fork)[usize::from(state > 0)], leads, if place == CENTRE { state } else { 0 })
    };
    let outcome = |&(lives, leads, own): &(u32, [i8; 3], u8)| {
        let of_most: u8 = (0..3).map(|bit| u8::from(leads[bit] > 0) << bit).sum();
        let colour = [own, of_most].into_iter().find(|&state| state > 0);
        colour.unwrap_or(Colour::WHITE.state()) * lives as u8
    };
    Diagram::of_fold(Forks::new(8, &ORDER), MOST_NODES, (plane.root(), [0; 3], 0), read, outcome)
}
