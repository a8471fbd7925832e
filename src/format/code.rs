//! One word that stands for a pattern: an apgcode, or a soup's name, as in Catagolue's addresses.
//!
//! After the cells may come `/RULE`, and then `@colours=…`, `@size=…` and `@edges=…`.

use super::hashsoup::{self, Soups};
use super::header::Header;
use super::text::is_blank;
use super::{Document, Text, apgcode};
use crate::fault::{Fault, Result};
use crate::model::{ColourLaw, Pattern, Rule, Size, State, World};

/// Far longer than any apgcode on Catagolue, and short enough to decode at once.
const LONGEST: usize = 1 << 16;

/// Whether a word looks like an apgcode or a soup's name, valid or not.
pub fn is_code(word: &str) -> bool {
    let word = without_site(word);
    apgcode::is_apgcode(word)
        || [hashsoup::PLAIN, hashsoup::COLOURED].iter().any(|start| word.starts_with(start))
}

/// What follows the cells of a word, so that it opens in `world`.
pub fn world_suffix(World { rule, law, space }: World) -> String {
    let mut suffix = String::new();
    if rule != Rule::CONWAY {
        suffix += &format!("/{}", rule.standalone_notation());
    }
    if law != ColourLaw::default() {
        suffix += &format!("@colours={law}");
    }
    if space.has_size() {
        let Size { width, height } = space.size();
        suffix += &format!("@size={width}x{height}@edges={}", space.edges());
    }
    suffix
}

fn without_site(word: &str) -> &str {
    let path = word.split_once("://catagolue.").and_then(|(_, rest)| rest.split_once('/'));
    path.map_or(word, |(_, path)| path.strip_prefix("object/").unwrap_or(path))
}

pub fn read(text: &Text, mut header: Header<'_>) -> Result<Document> {
    let mut words = text.contents.split(is_blank).filter(|word| !word.is_empty());
    let word = words.next().unwrap_or(&text.contents);
    if let Some(more) = words.next() {
        return Err(text.error_in(more, "expected one apgcode or soup, and nothing after it"));
    }
    if word.len() > LONGEST {
        return Err(text.error_in(word, "this is too long for an apgcode; use RLE"));
    }
    let mut fields = without_site(word).split('@');
    let path = fields.next().unwrap_or(word);
    let segments = match path {
        _ if path.starts_with(hashsoup::COLOURED) => 4,
        _ if path.starts_with(hashsoup::PLAIN) => 3,
        _ => 1,
    };
    let parts: Vec<&str> = path.splitn(segments + 1, '/').collect();
    let own_rule = parts.get(segments).map(|rule| without_last_slash(rule));
    let own_rule = own_rule.filter(|rule| !rule.is_empty());
    if let Some(rule) = own_rule {
        header.read_rule(text, rule)?;
    }
    fields.try_for_each(|field| header.read_our_line(text, field))?;

    let rule = if own_rule.is_some() { header.document.world.rule } else { header.rule() };
    let two_state = segments == 3 || (segments == 1 && parts[0].matches('_').count() == 1);
    let cells = match (segments, &parts[..]) {
        (1, [code, ..]) if rule.is_generations() && !two_state => {
            apgcode::read_generations(code, rule.states())
        }
        (1, [code, ..]) => apgcode::read(code, header.colour()),
        (3, [_, symmetry, seed, ..]) => plain_soup(symmetry, seed, header.colour()),
        (4, [_, symmetry, seed, number, ..]) => coloured_soup(symmetry, seed, number),
        _ => Err(Fault::input("a soup is written hashsoup/C1/k_test7, or coloursoup/C1/k_test/7")),
    };
    let cells = cells.map_err(|cause| header.explain_by_rule(text.error_in(word, cause)))?;
    let mut document = Document { two_state, ..header.document }.with_placed_cells(cells);
    // A soup has a position, but an apgcode has none.
    document.position = document.position.filter(|_| segments > 1);
    header.document = document;
    header.finish(&text.name)
}

/// Strips an address's final `/`, unless the rule starts with a digit or a `/`, as `23/` does.
fn without_last_slash(rule: &str) -> &str {
    rule.strip_suffix('/').filter(|rest| rest.starts_with(char::is_alphabetic)).unwrap_or(rule)
}

fn plain_soup(symmetry: &str, seed: &str, colour: State) -> Result<Pattern> {
    let rows = symmetry.parse::<hashsoup::Symmetry>()?.soup(&decoded(seed));
    Ok(Pattern::from_states(hashsoup::cells([rows; 3]).map(|(cell, _)| (cell, colour))))
}

fn coloured_soup(symmetry: &str, seed: &str, number: &str) -> Result<Pattern> {
    let soups = Soups { seed: decoded(seed), symmetry: symmetry.parse()?, world: World::default() };
    Ok(hashsoup::cells(soups.coloured(crate::parse::count(0..=Soups::MOST)(number)?)).collect())
}

fn decoded(seed: &str) -> String {
    form_urlencoded::parse(seed.as_bytes()).map(|(text, _)| text).collect()
}
