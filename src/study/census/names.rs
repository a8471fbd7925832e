//! The names that people have given to objects.

use std::collections::BTreeMap;

use super::by_count;
use crate::format::apgcode;
use crate::model::{Colour, Pattern};
use crate::words;

/// An apgcode and a name on each line.
pub(super) const NAMES: &str = include_str!("names.txt");

/// A coloured object has the name of its shape, whatever its period.
pub fn common_name(code: &str) -> Option<&'static str> {
    let mut named = NAMES.lines().filter_map(|line| line.split_once(' '));
    let Some(cells) = coloured_cells(code) else {
        return named.find(|(known, _)| *known == code).map(|(_, name)| name);
    };
    let cells: Vec<_> = cells.cells().collect();
    let shape = format!("_{}", apgcode::write(&cells, false));
    let found = named.find(|(known, _)| known.get(..2) == code.get(..2) && known.ends_with(&shape));
    found.map(|(_, name)| name)
}

/// An object's common name, or else its kind, such as `still life of 9 cells`. Any colours come first.
pub fn title(code: &str) -> String {
    let kind_and_cells = code.trim_start_matches("ov_").trim_start_matches('x');
    let prefix = kind_and_cells.split('_').next().unwrap_or_default();
    let name = match (common_name(code), prefix.split_at_checked(1)) {
        (Some(name), _) => name.into(),
        (_, Some(("s", cells))) => format!("still life of {cells} cells"),
        (_, Some(("p", period))) => format!("oscillator of period {period}"),
        (_, Some(("q", period))) => format!("spaceship of period {period}"),
        _ => "steady growth".to_owned(),
    };
    match colours(code)[..] {
        [] => name,
        [one] => format!("{one} {name}"),
        [one, other] => format!("{one} and {other} {name}"),
        ref many => format!("{}-colour {name}", many.len()),
    }
}

/// The colours of an object's cells. Empty unless the code is a coloured one.
pub fn colours(code: &str) -> Vec<Colour> {
    let states = coloured_cells(code).map(|cells| cells.states()).unwrap_or_default();
    Colour::LIVE.into_iter().filter(|colour| states[(*colour).into()] > 0).collect()
}

fn coloured_cells(code: &str) -> Option<Pattern> {
    (code.matches('_').count() > 1).then(|| apgcode::read(code, Colour::WHITE.into()).ok())?
}

/// The commonest few of some objects, as in `2 × block + glider`, or `nothing`.
pub fn summary(counts: &BTreeMap<String, u64>) -> String {
    const MOST_KINDS: usize = 4;
    let rows = by_count(counts);
    let (named, rest) =
        rows.split_at(if rows.len() > MOST_KINDS { MOST_KINDS - 1 } else { rows.len() });
    let term = |&(code, count): &(&str, u64)| match count {
        1 => title(code),
        _ => format!("{} × {}", words::grouped(count), title(code)),
    };
    let others = rest
        .iter()
        .map(|row| row.1)
        .reduce(u64::saturating_add)
        .map(|count| words::counted(count, "other"));
    let terms: Vec<String> = named.iter().map(term).chain(others).collect();
    if terms.is_empty() { "nothing".into() } else { terms.join(" + ") }
}

/// Joins sorted titles and counts the repeats, as in `2 × blinker + pulsar`.
pub fn sum_of(titles: &[String]) -> String {
    let terms = titles.chunk_by(|a, b| a == b).map(|same| match same.len() {
        1 => same[0].clone(),
        count => format!("{count} × {}", same[0]),
    });
    terms.collect::<Vec<String>>().join(" + ")
}
