//! Kellie Evans's Larger than Life: birth and survival by the count of a wide neighbourhood.

use std::fmt;
use std::ops::RangeInclusive;

use super::Neighbourhood;
use super::family::{Family, Parsed, Recognised, Surroundings, recognised};
use super::plane::PlaneRule;
use crate::model::logic::{CENTRE, Logic, Sums};

/// The engines step a tile with a border of this many cells.
const LONGEST_RANGE: u32 = 16;

/// The most runs of counts for birth, and for survival. Each run is compiled into the shader.
const MOST_RUNS: usize = 32;

type Runs = Vec<RangeInclusive<u32>>;

struct Larger {
    neighbourhood: Neighbourhood,
    /// Whether a live cell counts itself.
    has_middle: bool,
    birth: Runs,
    survival: Runs,
}

/// `R5,C0,M1,S34..58,B34..45,NM`, Golly 4's `R5,C2,S33-57,B34-45`, Evans's `5,34,45,34,58`, or
/// Catagolue's `r5b34t45s34t58`.
pub fn parse(text: &str) -> Option<Parsed<Recognised>> {
    let text = text.to_ascii_uppercase();
    let text = from_catagolue(&text).unwrap_or(text);
    let fields: Vec<&str> = text.split(',').collect();
    if let [range, b1, b2, s1, s2] = fields[..]
        && fields.iter().all(|field| field.parse::<u32>().is_ok())
    {
        return parse(&format!("R{range},M1,S{s1}..{s2},B{b1}..{b2}"));
    }
    let range = fields[0].strip_prefix('R')?.parse().ok().filter(|_| fields.len() > 1)?;
    Some(Larger::of_fields(range, &fields[1..]).map(|rule| match range {
        1 => recognised(rule.on_the_3x3()),
        _ => recognised(rule),
    }))
}

/// Rewrites `R5B34T45S34T58`, which may follow a number of states such as `G3`, in Golly's notation.
fn from_catagolue(text: &str) -> Option<String> {
    let letters: String = text.chars().filter(|c| !c.is_ascii_digit()).collect();
    let numbers: Vec<&str> = text.split(|c: char| !c.is_ascii_digit()).collect();
    let (states, [range, b1, b2, s1, s2]) = match (&*letters, &numbers[..]) {
        ("RBTST", ["", rest @ ..]) => ("0", <[&str; 5]>::try_from(rest).ok()?),
        ("GRBTST", ["", states, rest @ ..]) => (*states, rest.try_into().ok()?),
        _ => return None,
    };
    Some(format!("R{range},C{states},M1,S{s1}..{s2},B{b1}..{b2}"))
}

impl Larger {
    fn of_fields(range: u64, fields: &[&str]) -> Parsed<Self> {
        const UNKNOWN_SHAPE: &str =
            "its neighbourhood is not square (NM), diamond (NN) or round (NC)";
        if !(1..=LONGEST_RANGE.into()).contains(&range) {
            return Err(format!("its range is {range}, and the limit is 1 to {LONGEST_RANGE}"));
        }
        let range = range as u32;
        let mut rule = Self {
            neighbourhood: Neighbourhood::Square(range),
            has_middle: false,
            birth: Vec::new(),
            survival: Vec::new(),
        };
        let mut key = "";
        for field in fields {
            // A field with no letter continues the list before it.
            let letter = field.get(..1).filter(|first| first.starts_with(char::is_alphabetic));
            let value = &field[letter.map_or(0, str::len)..];
            key = letter.unwrap_or(key);
            match (key, value) {
                ("C", "0" | "1" | "2") | ("N", "M") | ("S" | "B", "") => {}
                ("C", _) if value.parse::<u32>().is_ok() => {
                    return Err(format!(
                        "it is Larger than Life with {value} states; the limit is 2"
                    ));
                }
                ("M", "0" | "1") => rule.has_middle = value == "1",
                ("N", "N") => rule.neighbourhood = Neighbourhood::Diamond(range),
                ("N", "C") => rule.neighbourhood = Neighbourhood::Round(range),
                ("N", _) => return Err(UNKNOWN_SHAPE.into()),
                ("S", _) => rule.survival.push(run(value)?),
                ("B", _) => rule.birth.push(run(value)?),
                _ => return Err(format!("`{field}` is not a valid C, M, S, B or N field")),
            }
        }
        rule.check().map(|()| rule)
    }

    fn check(&self) -> Parsed<()> {
        let cells = self.neighbourhood.offsets().count() as u32 + 1;
        if self.birth.iter().chain(&self.survival).any(|run| *run.end() > cells) {
            Err(format!("its neighbourhood has only {cells} cells"))
        } else if self.birth.len().max(self.survival.len()) > MOST_RUNS {
            Err(format!("it lists more than the limit of {MOST_RUNS} runs of counts"))
        } else if self.lives(false, 0) && self.neighbourhood.reach() > 1 {
            Err("it is Larger than Life with B0".into())
        } else {
            Ok(())
        }
    }

    fn lives(&self, is_alive: bool, neighbours: u32) -> bool {
        let count = neighbours + u32::from(is_alive && self.has_middle);
        (if is_alive { &self.survival } else { &self.birth }).iter().any(|run| run.contains(&count))
    }

    fn on_the_3x3(&self) -> PlaneRule {
        let neighbourhood = match self.neighbourhood {
            Neighbourhood::Diamond(_) => Neighbourhood::VonNeumann,
            _ => Neighbourhood::Moore,
        };
        PlaneRule::counting(neighbourhood, |is_alive, count| self.lives(is_alive, count))
    }
}

fn run(text: &str) -> Parsed<RangeInclusive<u32>> {
    let (first, last) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
    let ends = first.parse().ok().zip(last.parse().ok()).filter(|(first, last)| first <= last);
    ends.map(|(first, last)| first..=last)
        .ok_or(format!("`{text}` is not a run of counts such as 34..45"))
}

impl Family for Larger {
    fn states(&self) -> u8 {
        2
    }

    fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    fn next(&self, around: &Surroundings) -> u8 {
        self.lives(around.states[CENTRE] == 1, around.alive).into()
    }

    fn compile(&self) -> Logic {
        let mut heights = vec![0; self.neighbourhood.reach() as usize + 1];
        for offset in self.neighbourhood.offsets().filter(|offset| offset.x >= 0 && offset.y > 0) {
            heights[offset.x as usize] += 1;
        }
        let own = u32::from(!self.has_middle);
        let survival = self.survival.iter().map(|run| run.start() + own..=run.end() + own);
        Logic::Sums(Sums { heights, lives: [self.birth.clone(), survival.collect()] }.into())
    }

    fn is_isotropic(&self) -> bool {
        true
    }
}

/// Writes the notation that every Golly reads, or Golly 4's if the rule has several runs of counts.
impl fmt::Display for Larger {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = self.neighbourhood.reach();
        let shape = match self.neighbourhood {
            Neighbourhood::Diamond(_) => 'N',
            Neighbourhood::Round(_) => 'C',
            _ => 'M',
        };
        let middle = u32::from(self.has_middle);
        if let ([survival], [birth]) = (&self.survival[..], &self.birth[..]) {
            let [survival, birth] =
                [survival, birth].map(|run| format!("{}..{}", run.start(), run.end()));
            return write!(out, "R{range},C0,M{middle},S{survival},B{birth},N{shape}");
        }
        let list = |runs: &Runs, less: u32| {
            let kept = runs.iter().filter(|run| *run.end() >= less);
            let ends = kept.map(|run| (run.start().saturating_sub(less), run.end() - less));
            ends.map(|(first, last)| format!("{first}-{last}")).collect::<Vec<String>>().join(",")
        };
        let (survival, birth) = (list(&self.survival, middle), list(&self.birth, 0));
        write!(out, "R{range},C2,S{survival},B{birth},N{shape}")
    }
}
