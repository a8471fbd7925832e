//! A `@TABLE`: transitions that are tried in order, each in all of its symmetries. A cell that matches
//! none stays as it is.

mod compile;

use rustc_hash::FxHashMap;

use super::Neighbourhood;
use super::family::{Parsed, check_states};
use super::listing::{Line, Listing, Read};
use crate::model::logic::{CENTRE, Lookup};

/// The limit counts a line once for each value of the variables that it repeats.
const MOST_TRANSITIONS: usize = 1 << 18;

/// A bit for each state.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct States([u64; 4]);

impl States {
    fn of(states: &[u8]) -> Self {
        let mut set = Self::default();
        states.iter().for_each(|&state| set.0[usize::from(state / 64)] |= 1 << (state % 64));
        set
    }

    fn has(&self, state: u8) -> bool {
        self.0[usize::from(state / 64)] >> (state % 64) & 1 == 1
    }
}

struct Transition {
    centre: States,
    /// The neighbours, clockwise from the north.
    ring: Vec<States>,
    next: u8,
}

#[derive(Clone, Copy, PartialEq)]
enum Symmetry {
    /// `count` equal rotations, and perhaps their mirror images.
    Turns { count: usize, is_mirrored: bool },
    /// The neighbours in any order.
    Permute,
}

pub struct Table {
    states: u16,
    neighbourhood: Neighbourhood,
    symmetry: Symmetry,
    transitions: Vec<Transition>,
}

type Variables<'a> = FxHashMap<&'a str, Vec<u8>>;

impl Table {
    /// `start` is the line number of the `@TABLE` heading.
    pub fn read(start: usize, lines: &[Line<'_>]) -> Read<Self> {
        let (descriptors, rest): (Vec<Line<'_>>, _) =
            lines.iter().partition(|(_, line)| line.contains(':'));
        let value = |key: &str| {
            let pairs =
                descriptors.iter().filter_map(|&(at, line)| Some((at, line.split_once(':')?)));
            let mut given = pairs.filter(|(_, (name, _))| name.trim().eq_ignore_ascii_case(key));
            let (number, (_, value)) =
                given.next().ok_or((start, format!("the table needs a line `{key}:`")))?;
            match given.next() {
                Some((again, _)) => Err((again, format!("`{key}` is given twice"))),
                None => Ok((number, value.trim())),
            }
        };
        let at = |number: usize| move |reason: String| (number, reason);
        let (number, text) = value("n_states")?;
        let states = text.parse().map_err(|_| format!("`{text}` is not a number of states"));
        let states = states.and_then(check_states).map_err(at(number))?;
        let (number, text) = value("neighborhood")?;
        let neighbourhood = neighbourhood(text).map_err(at(number))?;
        let (number, text) = value("symmetries")?;
        let symmetry = symmetry(text, ring(neighbourhood).len()).map_err(at(number))?;
        let keys = ["n_states", "neighborhood", "symmetries"];
        let is_known = |line: &str| keys.iter().any(|key| line.to_lowercase().starts_with(key));
        if let Some(&(number, _)) = descriptors.iter().find(|(_, line)| !is_known(line)) {
            let reason = "expected n_states, neighborhood or symmetries before the `:`";
            return Err((number, reason.into()));
        }

        let mut table = Self { states, neighbourhood, symmetry, transitions: Vec::new() };
        let mut variables = Variables::default();
        for (number, line) in rest {
            let read = match line.strip_prefix("var") {
                Some(rest) if rest.starts_with(char::is_whitespace) => {
                    table.define(rest, &mut variables)
                }
                _ => table.add(line, &variables),
            };
            read.map_err(at(number))?;
        }
        Ok(table)
    }

    /// Reads the definition of a variable, such as `a={0,1,b}`.
    fn define<'a>(&self, definition: &'a str, variables: &mut Variables<'a>) -> Parsed<()> {
        let mut words = words(definition);
        let name = words.next().ok_or("expected a variable, as in `var a={0,1}`")?;
        let mut states = Vec::new();
        for word in words {
            let known = States::of(&states);
            let mut new = self.values(word, variables)?;
            new.retain(|&state| !known.has(state));
            states.extend(new);
        }
        if states.is_empty() {
            return Err(format!("`{name}` has no states"));
        }
        variables.insert(name, states);
        Ok(())
    }

    fn values(&self, word: &str, variables: &Variables<'_>) -> Parsed<Vec<u8>> {
        match (variables.get(word), word.parse::<u64>()) {
            (Some(states), _) => Ok(states.clone()),
            (_, Ok(state)) if state < self.states.into() => Ok(vec![state as u8]),
            (_, Ok(state)) => Err(format!("there is no state {state}")),
            _ => Err(format!("`{word}` is neither a state nor a defined variable")),
        }
    }

    /// Reads a transition. A repeated variable has the same value at each use. As in Golly, values are
    /// tried in their listed order, and the variable that is first in the alphabet changes fastest.
    fn add(&mut self, line: &str, variables: &Variables<'_>) -> Parsed<()> {
        let words: Vec<&str> = match line.bytes().all(|byte| byte.is_ascii_digit()) {
            true => (0..line.len()).map(|at| &line[at..=at]).collect(),
            false => words(line).collect(),
        };
        let wanted = ring(self.neighbourhood).len() + 2;
        if words.len() != wanted {
            return Err(format!("a transition has {wanted} entries here, not {}", words.len()));
        }
        let values: Vec<Vec<u8>> =
            words.iter().map(|word| self.values(word, variables)).collect::<Parsed<_>>()?;
        let is_repeated = |word: &&str| words.iter().filter(|other| *other == word).count() > 1;
        let is_bound = |word: &&str| is_repeated(word) && variables.contains_key(word);
        let mut bound: Vec<&str> = words.iter().copied().filter(is_bound).collect();
        bound.sort_unstable();
        bound.dedup();
        let output = words[wanted - 1];
        if values[wanted - 1].len() > 1 && !bound.contains(&output) {
            return Err(format!("the new state is `{output}`, which is not among the inputs"));
        }
        let count = bound.iter().map(|name| variables[name].len()).fold(1, usize::saturating_mul);
        if count > MOST_TRANSITIONS - self.transitions.len() {
            return Err(format!("the table is over the limit of {MOST_TRANSITIONS} transitions"));
        }
        let mut sets: Vec<States> = values.iter().map(|states| States::of(states)).collect();
        let mut next = values[wanted - 1][0];
        for mut choice in 0..count {
            for name in &bound {
                let states = &variables[name];
                let state = states[choice % states.len()];
                let uses = sets.iter_mut().zip(&words).filter(|(_, word)| *word == name);
                uses.for_each(|(set, _)| *set = States::of(&[state]));
                next = if *name == output { state } else { next };
                choice /= states.len();
            }
            let ring = sets[1..wanted - 1].into();
            self.transitions.push(Transition { centre: sets[0], ring, next });
        }
        Ok(())
    }

    /// Whether the states of the ring fit these sets, in some symmetry.
    fn matches(&self, sets: &[States], ring: &[u8]) -> bool {
        let Symmetry::Turns { count, is_mirrored } = self.symmetry else {
            // By Hall's marriage theorem, each cell can be matched with a set of its own, unless the
            // cells of some group outnumber the sets that accept any of them.
            let accepted = |set: &States| {
                ring.iter().fold(0, |cells, &state| cells << 1 | u32::from(set.has(state)))
            };
            let accepted: Vec<u32> = sets.iter().map(accepted).collect();
            return (1..1_u32 << ring.len()).rev().all(|group| {
                group.count_ones() as usize
                    <= accepted.iter().filter(|&cells| cells & group != 0).count()
            });
        };
        let length = ring.len();
        let fits = |place: &dyn Fn(usize) -> usize| {
            (0..length).all(|at| sets[at].has(ring[place(at) % length]))
        };
        (0..length)
            .step_by(length / count)
            .any(|turn| fits(&|at| turn + at) || (is_mirrored && fits(&|at| turn + length - at)))
    }
}

impl Listing for Table {
    fn states(&self) -> u16 {
        self.states
    }

    fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    fn next(&self, states: [u8; 9]) -> u8 {
        let around: Vec<u8> = ring(self.neighbourhood).iter().map(|&place| states[place]).collect();
        let centre = states[CENTRE];
        let fits =
            |line: &&Transition| line.centre.has(centre) && self.matches(&line.ring, &around);
        self.transitions.iter().find(fits).map_or(centre, |line| line.next)
    }

    fn lookup(&self) -> Parsed<Lookup> {
        compile::lookup(self)
    }
}

/// The places of the 3×3, in the order of a transition.
fn ring(neighbourhood: Neighbourhood) -> &'static [usize] {
    match neighbourhood {
        Neighbourhood::VonNeumann => &[1, 5, 7, 3],
        Neighbourhood::Hexagonal => &[1, 5, 8, 7, 3, 0],
        Neighbourhood::Line => &[3, 5],
        _ => &[1, 2, 5, 8, 7, 6, 3, 0],
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ",={}".contains(c)).filter(|word| !word.is_empty())
}

fn neighbourhood(name: &str) -> Parsed<Neighbourhood> {
    match &*name.to_lowercase() {
        "moore" => Ok(Neighbourhood::Moore),
        "vonneumann" => Ok(Neighbourhood::VonNeumann),
        "hexagonal" => Ok(Neighbourhood::Hexagonal),
        "onedimensional" => Ok(Neighbourhood::Line),
        _ => Err(format!(
            "the neighbourhood `{name}` is not Moore, vonNeumann, hexagonal or oneDimensional"
        )),
    }
}

/// Reads the name of a symmetry, for a ring of `length` neighbours.
fn symmetry(name: &str, length: usize) -> Parsed<Symmetry> {
    let turns = |count: usize, is_mirrored: bool| Ok(Symmetry::Turns { count, is_mirrored });
    let lower = name.to_lowercase();
    let count =
        lower.strip_prefix("rotate").and_then(|rest| rest.trim_end_matches("reflect").parse().ok());
    match (&*lower, count) {
        ("none", _) => turns(1, false),
        ("permute", _) => Ok(Symmetry::Permute),
        ("reflect", _) if length == 2 => turns(2, false),
        ("reflect" | "reflect_horizontal", _) if length != 6 => turns(1, true),
        (_, Some(count)) if length.is_multiple_of(count) => {
            turns(count, lower.ends_with("reflect"))
        }
        _ => Err(format!("`{name}` is not a symmetry of this neighbourhood")),
    }
}
