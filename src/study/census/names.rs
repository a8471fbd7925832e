//! The names that people have given to objects.

use crate::format::apgcode;
use crate::model::Colour;

/// An apgcode and a name on each line.
pub(super) const NAMES: &str = include_str!("names.txt");

/// A coloured object has the name of its shape, whatever its period.
pub fn common_name(code: &str) -> Option<&'static str> {
    let mut named = NAMES.lines().filter_map(|line| line.split_once(' '));
    if !(code.starts_with('x') && code.matches('_').count() > 1) {
        return named.find(|(known, _)| *known == code).map(|(_, name)| name);
    }
    let cells: Vec<_> = apgcode::read(code, Colour::WHITE).ok()?.cells().collect();
    let shape = format!("_{}", apgcode::write(&cells, false));
    named
        .find(|(known, _)| known.get(..2) == code.get(..2) && known.ends_with(&shape))
        .map(|(_, name)| name)
}

/// Its name, or else what its code says that it is.
pub fn title(code: &str) -> String {
    let prefix = code
        .trim_start_matches("ov_")
        .trim_start_matches('x')
        .split('_')
        .next()
        .unwrap_or_default();
    match (common_name(code), prefix.split_at_checked(1)) {
        (Some(name), _) => name.into(),
        (_, Some(("s", cells))) => format!("still life of {cells} cells"),
        (_, Some(("p", period))) => format!("oscillator of period {period}"),
        (_, Some(("q", period))) => format!("spaceship of period {period}"),
        _ => "steady growth".into(),
    }
}
