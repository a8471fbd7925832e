//! What the `@TABLE` and the `@TREE` of a `.rule` file have in common.

use super::Neighbourhood;
use super::family::Parsed;
use crate::model::logic::Lookup;

/// A line's number, and its text with no comment.
pub type Line<'a> = (usize, &'a str);

/// The error is the number of the line that is wrong, and the reason.
pub type Read<T> = std::result::Result<T, (usize, String)>;

/// A rule as a `@TABLE` or a `@TREE` gives it.
pub trait Listing: Send + Sync {
    fn states(&self) -> u16;

    fn neighbourhood(&self) -> Neighbourhood;

    fn next(&self, states: [u8; 9]) -> u8;

    /// Fails if the rule is too intricate.
    fn lookup(&self) -> Parsed<Lookup>;
}
