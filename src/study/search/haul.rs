//! A haul: all that has been found in some ranges of one seed's soups. As JSON it is also a file.
//!
//! Where only a few examples are kept, they are the first in an order that depends on the soups alone.
//! So merged hauls are the same however the soups were shared out.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

use md5::{Digest, Md5};
use serde::{Deserialize, Serialize};

use crate::fault::{Fault, Result};
use crate::format::hashsoup::{Soups, Symmetry};
use crate::format::{Destination, Input};
use crate::model::{ColourLaw, Rule};
use crate::words;

/// Format 2 differs from format 1 only in what some names mean. See [`Haul::migrate`].
const VERSION: u32 = 2;

/// How many sources are kept for each object or figure, for the longest-lived soups, and for unsettled soups.
pub const SAMPLES: usize = 3;
pub const LONGEST: usize = 10;
const UNSETTLED: usize = 1000;

const LARGEST_FILE: u64 = 1 << 30;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Haul {
    /// The version of the format.
    haul: u32,
    #[serde(flatten)]
    pub origin: Origin,
    /// The numbers of the soups: the first of each range, and the one after its last.
    ranges: Vec<[u64; 2]>,
    pub soups: u64,
    pub objects: BTreeMap<String, u64>,
    /// For each object, the first sources that make it.
    pub samples: BTreeMap<String, Vec<String>>,
    /// The figures, by the codes of their members that are not still lifes.
    pub figures: BTreeMap<String, Sighting>,
    pub longest: Vec<Methuselah>,
    /// The first soups that neither settled nor grew steadily. `unsettled_soups` counts all of them.
    pub unsettled: Vec<String>,
    pub unsettled_soups: u64,
}

/// Which soups are meant, and in what world.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub seed: String,
    pub symmetry: String,
    pub rule: String,
    /// The MD5 of the rule's file, if it has one, since different rule tables may have the same name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    pub colours: String,
    pub space: String,
}

/// A kind of coloured figure that a search has seen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sighting {
    /// The figure's period.
    pub period: u64,
    /// How many were seen.
    pub count: u64,
    /// The first few soups that make it, each as the name of a source.
    pub samples: Vec<String>,
    /// The cells of the first sample's figure.
    pub code: String,
}

/// A soup that takes long to settle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Methuselah {
    /// The generation at which it settles.
    pub lifespan: u64,
    /// The soup, as the name of a source.
    pub source: String,
}

impl Sighting {
    fn merge(&mut self, other: Self) {
        keep_first(&mut self.samples, other.samples.clone(), SAMPLES);
        self.count = self.count.saturating_add(other.count);
        if self.samples.first() == other.samples.first() {
            self.code = other.code;
        }
    }
}

impl Origin {
    pub fn of(Soups { seed, symmetry, world }: &Soups) -> Self {
        let md5 = |text| format!("{:032x}", u128::from_be_bytes(Md5::digest(text).into()));
        Self {
            seed: seed.clone(),
            symmetry: symmetry.to_string(),
            rule: world.rule.to_string(),
            table: world.rule.undecorated_file().map(md5),
            colours: world.law.to_string(),
            space: world.space.to_string(),
        }
    }

    /// The new names for the symmetry and the rule, for each whose name meant something else in format 1.
    fn renamed(&self) -> [Option<String>; 2] {
        let symmetry = self.symmetry.parse::<Symmetry>().ok();
        let is_map = self.rule.starts_with("MAP") && self.table.is_none();
        let rule = is_map.then(|| self.rule.parse::<Rule>().ok()).flatten();
        let sideways = symmetry.filter(|symmetry| symmetry.is_sideways_for(&self.seed));
        let symmetry = sideways.map(|_| Symmetry::C2_2_FOR_ANY_SEED.to_string());
        [symmetry, rule.and_then(Rule::in_generations_order).map(|rule| rule.to_string())]
    }

    /// The oldest format in which these names mean what they do now.
    fn version(&self) -> u32 {
        if self.renamed() == [None, None] { 1 } else { VERSION }
    }

    pub fn is_coloured(&self) -> bool {
        self.colours == ColourLaw::Majority.name()
    }

    /// Fails, naming the first difference, unless `other` is the same search.
    pub fn check_same(&self, other: &Self) -> Result<()> {
        let tables = [self, other].map(|origin| origin.table.clone().unwrap_or("none".into()));
        let pairs = [
            ("rule", &self.rule, &other.rule),
            ("rule file's MD5", &tables[0], &tables[1]),
            ("colour law", &self.colours, &other.colours),
            ("space", &self.space, &other.space),
            ("symmetry", &self.symmetry, &other.symmetry),
            ("seed", &self.seed, &other.seed),
        ];
        let Some((what, ours, theirs)) = pairs.into_iter().find(|pair| pair.1 != pair.2) else {
            return Ok(());
        };
        let [ours, theirs] = [ours, theirs].map(|text| words::printable(text));
        Err(Fault::input(format!(
            "it is the haul of another search: its {what} is `{theirs}`, not `{ours}`"
        )))
    }
}

impl Haul {
    /// A haul that covers the soups `numbers`, which may be none, with nothing counted yet.
    pub fn new(origin: Origin, numbers: Range<u64>) -> Self {
        Self {
            haul: origin.version(),
            origin,
            ranges: Vec::from_iter((!numbers.is_empty()).then_some([numbers.start, numbers.end])),
            soups: numbers.end - numbers.start,
            objects: BTreeMap::new(),
            samples: BTreeMap::new(),
            figures: BTreeMap::new(),
            longest: Vec::new(),
            unsettled: Vec::new(),
            unsettled_soups: 0,
        }
    }

    /// Whether a file starts as a JSON object does. No pattern does.
    #[cfg(feature = "window")]
    pub fn is_in(input: Input<'_>) -> bool {
        let starts_object = |text: &crate::format::Text| {
            let inside = text.contents.trim_start().strip_prefix('{');
            inside.is_some_and(|inside| inside.trim_start().starts_with('"'))
        };
        crate::format::TextStream::new(input).peek(starts_object) == Ok(true)
    }

    pub fn read(mut input: Input<'_>) -> Result<Self> {
        let bytes = input.read(LARGEST_FILE)?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        Self::parse(&text).map_err(|cause| cause.at(&input.name))
    }

    pub fn write(&self, file: &Destination) -> Result<()> {
        let json = |out: &mut dyn std::io::Write| {
            serde_json::to_writer_pretty(&mut *out, self)?;
            writeln!(out)
        };
        file.stage(json)?.commit()
    }

    fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            haul: u32,
        }
        let damaged = |cause: serde_json::Error| {
            Fault::input(format!("this is not the haul of a search: {cause}"))
        };
        let Version { haul: version } = serde_json::from_str(text).map_err(damaged)?;
        if version > VERSION {
            let message = format!("this haul is of format {version}, which needs a later Life+");
            return Err(Fault::input(message));
        }
        let mut haul: Self = serde_json::from_str(text).map_err(damaged)?;
        if version < VERSION {
            haul.migrate();
        }
        let bounds = haul.ranges.as_flattened();
        let is_sound = bounds.is_sorted_by(|a, b| a < b)
            && bounds.last().is_none_or(|&end| end <= Soups::MOST)
            && haul.ranges().map(|range| range.end - range.start).sum::<u64>() == haul.soups;
        let damage =
            "the haul is damaged: its ranges are out of order, or do not add up to its soups";
        if is_sound { Ok(haul) } else { Err(Fault::input(damage)) }
    }

    /// Renames what a haul of format 1 names wrongly: the `C2_2` soups of a seed that starts with `l_`,
    /// which are not Catagolue's, and a hexagonal `MAP`, which is in the Generations order. It also
    /// respells `32×32`, since sources are ordered by their length.
    fn migrate(&mut self) {
        let names = self.origin.renamed();
        let mut changes = vec![("×".to_owned(), "x".to_owned())];
        for (old, new) in [&mut self.origin.symmetry, &mut self.origin.rule].into_iter().zip(names)
        {
            let Some(new) = new else { continue };
            changes.push((format!("/{old}"), format!("/{new}")));
            *old = new;
        }
        self.haul = self.origin.version();
        let sources = (self.samples.values_mut().flatten())
            .chain(self.figures.values_mut().flat_map(|figure| &mut figure.samples))
            .chain(self.longest.iter_mut().map(|soup| &mut soup.source))
            .chain(&mut self.unsettled);
        for source in sources {
            changes.iter().for_each(|(old, new)| *source = source.replacen(old, new, 1));
        }
    }

    pub fn ranges(&self) -> impl Iterator<Item = Range<u64>> {
        self.ranges.iter().map(|&[first, end]| first..end)
    }

    /// The ranges of `wanted` that the haul does not cover, in order.
    pub fn missing(&self, wanted: Range<u64>) -> Vec<Range<u64>> {
        let firsts = [0].into_iter().chain(self.ranges().map(|range| range.end));
        let ends = self.ranges().map(|range| range.start).chain([u64::MAX]);
        let gaps =
            firsts.zip(ends).map(|(first, end)| first.max(wanted.start)..end.min(wanted.end));
        gaps.filter(|gap| !gap.is_empty()).collect()
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.origin == other.origin && other.ranges().all(|range| self.missing(range).is_empty())
    }

    /// Whether `other` has the same soups, and as many of each object and figure.
    pub fn has_counts_of(&self, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|haul| haul.figures.iter().map(|(kind, seen)| (kind, seen.count)));
        self.ranges == other.ranges && self.objects == other.objects && ours.eq(theirs)
    }

    /// Adds `other` to this haul. Fails and changes nothing if `other` is of another search, or shares a soup.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        self.origin.check_same(&other.origin)?;
        let mut ranges = [&self.ranges[..], &other.ranges].concat();
        ranges.sort_unstable();
        if let Some([one, next]) = ranges.array_windows().find(|[one, next]| next[0] < one[1]) {
            let [first, last] = [next[0], one[1].min(next[1]) - 1].map(words::grouped);
            return Err(Fault::input(format!(
                "it overlaps another haul: soups {first} to {last} would count twice"
            )));
        }
        ranges.dedup_by(|next, kept| {
            let follows = next[0] == kept[1];
            kept[1] = if follows { next[1] } else { kept[1] };
            follows
        });
        self.ranges = ranges;
        self.soups += other.soups;
        for (code, count) in other.objects {
            let total = self.objects.entry(code).or_default();
            *total = total.saturating_add(count);
        }
        for (code, sources) in other.samples {
            keep_first(self.samples.entry(code).or_default(), sources, SAMPLES);
        }
        for (kind, sighting) in other.figures {
            match self.figures.entry(kind) {
                Entry::Vacant(entry) => _ = entry.insert(sighting),
                Entry::Occupied(entry) => entry.into_mut().merge(sighting),
            }
        }
        other.longest.into_iter().for_each(|soup| self.add_methuselah(soup));
        keep_first(&mut self.unsettled, other.unsettled, UNSETTLED);
        self.unsettled_soups = self.unsettled_soups.saturating_add(other.unsettled_soups);
        Ok(())
    }

    pub fn add_methuselah(&mut self, soup: Methuselah) {
        self.longest.push(soup);
        self.longest.sort_by(|a, b| {
            b.lifespan.cmp(&a.lifespan).then(by_number(&a.source).cmp(&by_number(&b.source)))
        });
        self.longest.truncate(LONGEST);
    }

    /// A soup that settles sooner than this is not among the longest-lived.
    pub fn lifespan_to_beat(&self) -> u64 {
        self.longest.get(LONGEST - 1).map_or(0, |soup| soup.lifespan)
    }
}

/// A key that sorts one search's sources by soup number, which is all that they differ in.
fn by_number(source: &str) -> (usize, &str) {
    (source.len(), source)
}

/// Whether a list of samples is full, and no soup from `source` on could join it.
pub fn are_all_before(samples: &[String], source: &str) -> bool {
    samples.get(SAMPLES - 1).is_some_and(|last| by_number(last) < by_number(source))
}

fn keep_first(sources: &mut Vec<String>, more: Vec<String>, most: usize) {
    sources.extend(more);
    sources.sort_by(|a, b| by_number(a).cmp(&by_number(b)));
    sources.truncate(most);
}
