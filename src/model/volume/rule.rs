//! Birth/survival rules on 26 or 6 neighbours, in Golly's notation and in Bays's.

use std::fmt;
use std::str::FromStr;

use crate::fault::{Fault, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VolumeRule {
    /// Bit n is set if n neighbours give a birth. Bit 0 never is.
    pub birth: u32,
    pub survival: u32,
    /// If false, a cell's neighbours are only the six on its faces.
    pub has_diagonals: bool,
}

impl VolumeRule {
    /// `3D/1F`.
    pub const ORTHOGONAL: Self = Self { birth: 1 << 1, survival: 0, has_diagonals: false };

    pub fn lives(self, alive: bool, neighbours: u32) -> bool {
        (if alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }
}

impl Default for VolumeRule {
    /// Bays's 5766.
    fn default() -> Self {
        Self { birth: 1 << 6, survival: 0b111 << 5, has_diagonals: true }
    }
}

impl fmt::Display for VolumeRule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |set: u32| {
            let counts: Vec<u32> = (0..=26).filter(|count| set >> count & 1 == 1).collect();
            let runs = counts.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
                [first, _, .., last] => format!("{first}..{last}"),
                _ => run.iter().map(u32::to_string).collect::<Vec<String>>().join(","),
            });
            runs.collect::<Vec<String>>().join(",")
        };
        let suffix = if self.has_diagonals { "" } else { "F" };
        write!(out, "3D{}/{}{suffix}", list(self.survival), list(self.birth))
    }
}

impl FromStr for VolumeRule {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self> {
        let plain = text.split_whitespace().collect::<String>().to_ascii_lowercase();
        from_notation(&plain).map_err(|reason| {
            Fault::input(format!("cannot run the rule `{}` in a volume: {reason}", text.trim()))
        })
    }
}

fn from_notation(notation: &str) -> std::result::Result<VolumeRule, String> {
    const USAGE: &str = "write survivals, then births, as in 3D4,5/5 or 3D0..6/1,3F";
    match *notation.as_bytes() {
        _ if notation == "orthogonal" => return Ok(VolumeRule::ORTHOGONAL),
        [b'b', b'b' | b'u', ..] => return Err("BusyBoxes is not a birth/survival rule".into()),
        [a, b, c, d] if [a, b, c, d].iter().all(u8::is_ascii_digit) => {
            let [a, b, c, d] = [a, b, c, d].map(char::from);
            return from_notation(&format!("3d{a}..{b}/{c}..{d}"));
        }
        _ => {}
    }
    let counts = notation.strip_prefix("3d").ok_or(USAGE)?;
    for (suffix, name) in [('c', "corner"), ('e', "edge"), ('h', "hexahedral")] {
        if counts.ends_with(suffix) {
            return Err(format!("Life+ has 26 or 6 neighbours, not Golly's {name} neighbourhood"));
        }
    }
    let faces = counts.strip_suffix(['f', 'v']);
    let most = if faces.is_some() { 6 } else { 26 };
    let set = |list: &str| {
        list.split(',').filter(|_| !list.is_empty()).try_fold(0, |set: u32, part| {
            let (first, last) = part.split_once("..").unwrap_or((part, part));
            match (first.parse::<u32>(), last.parse::<u32>()) {
                (Ok(_), Ok(last)) if last > most => {
                    Err(format!("a cell has only {most} neighbours"))
                }
                (Ok(first), Ok(last)) if first <= last => Ok(set | ((2 << last) - (1 << first))),
                _ => Err(USAGE.into()),
            }
        })
    };
    let (survival, birth) = faces.unwrap_or(counts).split_once('/').ok_or(USAGE)?;
    let rule =
        VolumeRule { birth: set(birth)?, survival: set(survival)?, has_diagonals: faces.is_none() };
    if rule.lives(false, 0) {
        return Err("with births at 0 all of empty space would come alive".into());
    }
    Ok(rule)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_reads_as_its_rule() {
        for (spelling, canonical) in [
            ("4555", "3D4,5/5"),
            ("5766", "3D5..7/6"),
            ("3d7,6,5/6", "3D5..7/6"),
            ("orthogonal", "3D/1F"),
            ("3D0..6/1,3V", "3D0..6/1,3F"),
            ("3D4,7/5,8", "3D4,7/5,8"),
            ("3D13..26/", "3D13..26/"),
        ] {
            assert_eq!(spelling.parse::<VolumeRule>().unwrap().to_string(), canonical);
        }
    }

    #[test]
    fn other_rules_are_refused_by_name() {
        for (rule, reason) in [
            ("3D4/3C", "corner"),
            ("3D4/3E", "edge"),
            ("3D3/3H", "hexahedral"),
            ("BusyBoxes", "BusyBoxes"),
            ("3D4/0", "empty space"),
            ("3D7/1F", "only 6"),
            ("3D5..4/5", "as in"),
            ("B3/S23", "as in"),
        ] {
            let message = rule.parse::<VolumeRule>().unwrap_err().to_string();
            assert!(message.contains(rule) && message.contains(reason), "{message}");
        }
    }
}
