//! The ways in which a rule of Larger than Life is written.

use std::fmt;
use std::ops::RangeInclusive;

use super::Larger;
use super::shape::{Shape, hexadecimal};
use crate::model::logic::Runs;
use crate::model::rule::family::{Parsed, Recognised, check_states};

const LONGEST_RANGE: u32 = 500;

/// The most runs of counts for birth, and for survival. Each costs a comparison for every cell.
const MOST_RUNS: usize = 256;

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
    Some(of_fields(range, &fields[1..]).and_then(Larger::checked))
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

fn of_fields(range: u64, fields: &[&str]) -> Parsed<Larger> {
    if !(1..=LONGEST_RANGE.into()).contains(&range) {
        return Err(format!("its range is {range}, and the limit is 1 to {LONGEST_RANGE}"));
    }
    let mut rule = Larger {
        shape: Shape::read(range as u32, "M")?,
        states: 2,
        has_middle: false,
        state_weights: None,
        birth: Vec::new(),
        survival: Vec::new(),
        total: 0,
    };
    let mut key = "";
    for field in fields {
        // A field with no letter continues the list before it.
        let letter = field.get(..1).filter(|first| first.starts_with(char::is_alphabetic));
        if key == "N" && rule.shape.letter == 'W' && letter.is_none() {
            rule.state_weights = Some(hexadecimal(rule.shape.take_grid(field))?);
            continue;
        }
        let value = &field[letter.map_or(0, str::len)..];
        key = letter.unwrap_or(key);
        match (key, value) {
            ("S" | "B", "") => {}
            ("C", _) if let Ok(states) = value.parse::<u64>() => {
                rule.states = check_states(states.max(2))?
            }
            ("M", "0" | "1") => rule.has_middle = value == "1",
            ("N", _) => rule.shape = Shape::read(range as u32, value)?,
            ("S", _) => rule.survival.push(run(value)?),
            ("B", _) => rule.birth.push(run(value)?),
            _ => return Err(format!("`{field}` is not a valid C, M, S, B or N field")),
        }
    }
    if rule.birth.len().max(rule.survival.len()) > MOST_RUNS {
        return Err(format!("it lists more than the limit of {MOST_RUNS} runs of counts"));
    }
    Ok(rule)
}

fn run(text: &str) -> Parsed<RangeInclusive<i32>> {
    let (first, last) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
    let ends = first.parse().ok().zip(last.parse().ok());
    ends.filter(|(first, last)| (0..=*last).contains(first))
        .map(|(first, last)| first..=last)
        .ok_or(format!("`{text}` is not a run of counts such as 34..45"))
}

/// Writes the notation that every Golly reads, or Golly 4's if the rule has several runs of counts.
impl fmt::Display for Larger {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { shape, states, .. } = self;
        let range = shape.range;
        let middle = i32::from(self.has_middle);
        let is_listed = "W@".contains(shape.letter);
        if let ([survival], [birth], false) = (&self.survival[..], &self.birth[..], is_listed) {
            let [survival, birth] =
                [survival, birth].map(|run| format!("{}..{}", run.start(), run.end()));
            let states = if *states == 2 { 0 } else { *states };
            return write!(out, "R{range},C{states},M{middle},S{survival},B{birth},{shape}");
        }
        let list = |runs: &Runs, less: i32| {
            let kept = runs.iter().filter(|run| *run.end() >= less);
            let ends = kept.map(|run| ((run.start() - less).max(0), run.end() - less));
            ends.map(|(first, last)| format!("{first}-{last}")).collect::<Vec<String>>().join(",")
        };
        let (survival, birth) = (list(&self.survival, middle), list(&self.birth, 0));
        write!(out, "R{range},C{states},S{survival},B{birth},{shape}")?;
        if let Some(weights) = &self.state_weights {
            write!(
                out,
                ",{}",
                weights.iter().map(|weight| format!("{weight:x}")).collect::<String>()
            )?;
        }
        shape.grid.map_or(Ok(()), |grid| write!(out, "{grid}"))
    }
}
