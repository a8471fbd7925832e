//! Birth/survival rules, and the ways in which people write them.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// The cells that count as a cell's neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighbourhood {
    /// The eight cells around it.
    Moore,
    /// The four cells up, down, left and right.
    VonNeumann,
}

impl Neighbourhood {
    pub fn size(self) -> u32 {
        match self {
            Self::Moore => 8,
            Self::VonNeumann => 4,
        }
    }
}

/// The numbers of live neighbours at which a cell is born, and at which it survives.
///
/// ```
/// use lifeplus::Rule;
///
/// assert_eq!("23/3".parse(), Ok(Rule::CONWAY));
/// assert_eq!("s23/b36".parse::<Rule>()?.to_string(), "B36/S23");
/// # Ok::<(), lifeplus::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule {
    /// Bit n is set if n neighbours give a birth. Bit 0 never is, so empty space stays empty.
    pub(crate) birth: u16,
    /// Bit n is set if a live cell with n neighbours survives.
    pub(crate) survival: u16,
    pub(crate) neighbourhood: Neighbourhood,
}

impl Rule {
    /// `B3/S23`.
    pub const CONWAY: Self =
        Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3, neighbourhood: Neighbourhood::Moore };

    /// `B1/SV`: born beside exactly one of four neighbours, and never surviving.
    pub const ORTHOGONAL: Self =
        Self { birth: 1 << 1, survival: 0, neighbourhood: Neighbourhood::VonNeumann };

    /// Whether a cell is alive in the next generation.
    pub(crate) fn lives(self, alive: bool, neighbours: u32) -> bool {
        (if alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::CONWAY
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |counts: u16| -> String {
            (0..=8).filter(|n| counts >> n & 1 == 1).map(|n| char::from(b'0' + n)).collect()
        };
        let suffix = if self.neighbourhood == Neighbourhood::VonNeumann { "V" } else { "" };
        write!(out, "B{}/S{}{suffix}", digits(self.birth), digits(self.survival))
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
        let plain = text.split_whitespace().collect::<String>().to_ascii_lowercase();
        match plain.as_str() {
            "conway" | "life" => Ok(Self::CONWAY),
            "orthogonal" | "d:1//0-6" => Ok(Self::ORTHOGONAL),
            notation => from_notation(notation).map_err(|reason| {
                Error::input(format!("cannot run the rule `{}`: {reason}", text.trim()))
            }),
        }
    }
}

fn from_notation(notation: &str) -> std::result::Result<Rule, String> {
    let (counts, neighbourhood) = match notation.strip_suffix('v') {
        Some(counts) => (counts, Neighbourhood::VonNeumann),
        None => (notation, Neighbourhood::Moore),
    };
    let (birth, survival) = halves(counts)
        .filter(|(birth, survival)| {
            birth.chars().chain(survival.chars()).all(|c| c.is_ascii_digit())
        })
        .ok_or_else(|| {
            format!(
                "{}Life+ runs `conway`, `orthogonal`, and birth/survival rules \
                 such as B36/S23 or B13/S2V",
                other_family(notation)
            )
        })?;
    let set = |digits: &str| digits.bytes().fold(0_u16, |set, digit| set | 1 << (digit - b'0'));
    let rule = Rule { birth: set(birth), survival: set(survival), neighbourhood };
    if rule.birth & 1 == 1 {
        return Err("with B0 all of empty space would come alive".into());
    }
    if (rule.birth | rule.survival) >> neighbourhood.size() > 1 {
        return Err(format!("a cell has only {} neighbours", neighbourhood.size()));
    }
    Ok(rule)
}

/// Splits lower-case notation into its birth half and its survival half.
fn halves(counts: &str) -> Option<(&str, &str)> {
    fn split(rest: &str, letter: char) -> (&str, &str) {
        let (first, second) = rest.split_once(letter).unwrap_or((rest, ""));
        (first.strip_suffix(['/', '_']).unwrap_or(first), second)
    }
    if let Some(rest) = counts.strip_prefix('b') {
        Some(split(rest, 's'))
    } else if let Some(rest) = counts.strip_prefix('s') {
        let (survival, birth) = split(rest, 'b');
        Some((birth, survival))
    } else {
        counts.split_once('/').map(|(survival, birth)| (birth, survival))
    }
}

/// The start of a message that names the family of a rule that is not ours, if it is plain.
fn other_family(notation: &str) -> &'static str {
    let made_of = |letters: &str| {
        notation.contains(|c: char| c.is_ascii_digit())
            && notation.chars().all(|c| c.is_ascii_digit() || letters.contains(c))
    };
    if notation.contains(":t") || notation.contains(":p") {
        "give the board with --size and --edges. "
    } else if notation.ends_with('h') && made_of("bs/h") {
        "it is hexagonal. "
    } else if notation.matches('/').count() == 2 && made_of("bscg/v") {
        "it is a Generations rule. "
    } else if notation.contains(|c| "cekainyqjrtwz".contains(c)) && made_of("bs/-cekainyqjrtwz") {
        "it is non-totalistic. "
    } else {
        ""
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_reads_as_its_rule() {
        for (spelling, canonical) in [
            ("B3/S23", "B3/S23"),
            ("b3s23", "B3/S23"),
            ("S23/B3", "B3/S23"),
            ("s32b3", "B3/S23"),
            ("23/3", "B3/S23"),
            (" LIFE ", "B3/S23"),
            ("Conway", "B3/S23"),
            ("B2/S", "B2/S"),
            ("B234", "B234/S"),
            ("/2", "B2/S"),
            ("S012", "B/S012"),
            ("B1/S", "B1/S"),
            ("b1/sv", "B1/SV"),
            ("B1V", "B1/SV"),
            ("D:1//0-6", "B1/SV"),
            ("orthogonal", "B1/SV"),
            ("B12345678/S012345678", "B12345678/S012345678"),
        ] {
            assert_eq!(spelling.parse::<Rule>().unwrap().to_string(), canonical, "{spelling}");
        }
    }

    #[test]
    fn other_rules_are_refused_by_name_with_the_reason() {
        for (rule, reason) in [
            ("B03/S23", "B0"),
            ("B2/S34H", "hexagonal"),
            ("B2-a/S12", "non-totalistic"),
            ("345/2/4", "Generations"),
            ("B5/SV", "only 4 neighbours"),
            ("B9/S", "only 8 neighbours"),
            ("WireWorld", "birth/survival"),
            ("B3/23", "birth/survival"),
            ("23", "birth/survival"),
            ("", "birth/survival"),
        ] {
            let message = rule.parse::<Rule>().unwrap_err().to_string();
            assert!(
                message.contains(&format!("`{rule}`")) && message.contains(reason),
                "{message}"
            );
        }
    }
}
