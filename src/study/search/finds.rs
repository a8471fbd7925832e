//! Picks the notable things in a haul, for reports and the window to show.

use std::cmp::Reverse;
use std::path::Path;
use std::slice::from_ref;

use super::haul::{Haul, Methuselah, Origin};
use crate::fault::Result;
use crate::format::hashsoup::rule_suffix;
use crate::format::{self, Input, Reading};
use crate::model::Board;
use crate::study::census::{by_count, colours, sum_of, title};
use crate::words;

#[derive(Clone, Debug)]
pub struct Find {
    pub title: String,
    /// The find's apgcode, unless it is a whole soup.
    pub code: Option<String>,
    /// How many times it was found.
    pub number: u64,
    /// The first soup that makes it.
    pub source: String,
    /// The source that opens the find itself: its code if that holds its cells, or else the soup.
    pub specimen: String,
}

impl Find {
    pub fn board(&self) -> Result<Board> {
        let input = Input::new(&self.specimen, self.specimen.as_bytes(), false)?;
        let reading = Reading { folder: Some(Path::new("")), ..Reading::default() };
        let file = format::read(input, reading)?;
        file.into_board(&self.specimen, &Default::default(), &mut Vec::new())
    }
}

/// One kind of find, the best first.
#[derive(Clone, Debug)]
pub struct Finds {
    pub heading: &'static str,
    pub finds: Vec<Find>,
}

impl Haul {
    /// `2,000 C1 soups of the seed k_test, under B3/S23 and superposition`.
    pub fn caption(&self) -> String {
        let Origin { seed, symmetry, rule, colours, .. } = &self.origin;
        let soups = words::counted(self.soups, &format!("{symmetry} soup"));
        words::printable(&format!("{soups} of the seed {seed}, under {rule} and {colours}"))
    }

    /// `43,690 objects of 61 kinds, and 1 soup that did not settle`.
    pub fn totals(&self) -> String {
        let objects: u128 = self.objects.values().map(|&count| u128::from(count)).sum();
        let objects = words::counted(objects, "object");
        let unsettled = match self.unsettled_soups {
            0 => String::new(),
            soups => format!(", and {} that did not settle", words::counted(soups, "soup")),
        };
        format!("{objects} of {}{unsettled}", words::counted(self.objects.len() as u64, "kind"))
    }

    /// Up to `most` finds of each kind. A kind with no finds is left out.
    pub fn finds(&self, most: usize) -> Vec<Finds> {
        let find = |title: String, code: Option<&str>, number: u64, sources: &[String]| {
            let source = sources.first().cloned().unwrap_or_default();
            let with_cells = code.filter(|code| code.starts_with('x'));
            let specimen =
                with_cells.map_or(source.clone(), |code| [code, rule_suffix(&source)].concat());
            Find { title, code: code.map(String::from), number, source, specimen }
        };
        let object = |&(code, number): &(&str, u64)| {
            find(title(code), Some(code), number, self.samples.get(code).map_or(&[], Vec::as_slice))
        };
        let mut objects = by_count(&self.objects);
        let commonest: Vec<Find> =
            objects.drain(..most.min(objects.len())).map(|row| object(&row)).collect();
        // Of equally rare things, a still life is the least remarkable.
        objects.sort_by_key(|&(code, count)| (count, code.starts_with("xs"), Reverse(code.len())));

        let mut coloured = by_count(&self.objects);
        coloured.retain(|(code, _)| {
            self.origin.is_coloured() && !code.starts_with("xs") && colours(code).len() > 1
        });
        coloured.sort_by_cached_key(|&(code, count)| {
            Reverse((period(code), colours(code).len(), count))
        });
        let (ships, oscillators): (Vec<_>, Vec<_>) =
            coloured.into_iter().partition(|(code, _)| code.starts_with("xq"));

        let mut figures: Vec<_> =
            self.figures.iter().filter(|(_, sighting)| sighting.period > 1).collect();
        figures.sort_by_key(|(_, sighting)| (Reverse(sighting.period), sighting.count));
        let figures = figures.into_iter().map(|(kind, seen)| {
            let title = format!("period {}: {}", seen.period, members(kind));
            find(title, Some(&seen.code), seen.count, &seen.samples)
        });
        let longest = self.longest.iter().map(|Methuselah { lifespan, source }| {
            find(words::counted(*lifespan, "generation"), None, 1, from_ref(source))
        });
        let unsettled =
            self.unsettled.iter().map(|source| find("unsettled".into(), None, 1, from_ref(source)));
        let kinds: [(&str, Vec<Find>); 7] = [
            ("Commonest objects", commonest),
            ("Rarest objects", objects.iter().take(most).map(object).collect()),
            ("Ships of several colours", ships.iter().take(most).map(object).collect()),
            ("Oscillators of several colours", oscillators.iter().take(most).map(object).collect()),
            ("Colour figures of highest period", figures.take(most).collect()),
            ("Longest-lived soups", longest.take(most).collect()),
            ("Unsettled soups", unsettled.take(most).collect()),
        ];
        let kinds = kinds.into_iter().filter(|(_, finds)| !finds.is_empty());
        kinds.map(|(heading, finds)| Finds { heading, finds }).collect()
    }
}

/// A kind of figure in words, such as `2 × blinker + pulsar`.
fn members(kind: &str) -> String {
    let still = (!kind.contains('+')).then(|| "still life".into());
    sum_of(&kind.split('+').map(title).chain(still).collect::<Vec<String>>())
}

fn period(code: &str) -> u64 {
    code.get(2..).and_then(|rest| rest.split('_').next()?.parse().ok()).unwrap_or(0)
}
