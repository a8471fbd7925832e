//! Soup searches, and their results (hauls).

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use super::Observer;
use super::columns::write_table;
use super::haul_files::HaulFiles;
use crate::engine::{Backend, EngineKind};
use crate::fault::{Fault, Result};
use crate::format::Input;
use crate::format::hashsoup::{Soups, Symmetry};
use crate::host::Instant;
use crate::model::World;
use crate::study::search::{self as study, Find, Methuselah, Origin, Sighting, fresh_seed};
use crate::words;

/// How many finds of each kind are listed.
const LISTED: usize = 8;

/// Runs some of Catagolue's soups, and counts the objects that they leave.
///
/// The haul does not depend on the engine, or on how the soups are shared among searches:
///
/// ```
/// use lifeplus::{Control, Search};
///
/// let search = |soups| Search::new(soups).seed("k_test").run(&Control::default());
/// let mut haul = search(0..20)?;
/// haul.merge(search(20..60)?)?;
/// assert_eq!(haul, search(0..60)?);
/// assert!(haul.objects()["xs4_33"] > 60); // blocks
/// # Ok::<(), lifeplus::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Search {
    numbers: Range<u64>,
    seed: Option<String>,
    symmetry: Symmetry,
    world: World,
    files: Vec<PathBuf>,
}

impl Search {
    /// A search of the soups with these numbers. Under superposition each plane counts as one soup.
    pub fn new(numbers: Range<u64>) -> Self {
        let (symmetry, world) = (Symmetry::NONE, World::default());
        Self { numbers, seed: None, symmetry, world, files: Vec::new() }
    }

    /// The soups' seed, as on Catagolue. The default is the seed in the haul's file, or else a new one.
    #[must_use]
    pub fn seed(self, seed: impl Into<String>) -> Self {
        Self { seed: Some(seed.into()), ..self }
    }

    /// The soups' symmetry, by Catagolue's name, such as `D8_1`. The default is `C1`, which is none.
    pub fn symmetry(self, name: &str) -> crate::Result<Self> {
        Ok(Self { symmetry: name.parse()?, ..self })
    }

    /// The world that the soups run in. The default is Conway's infinite plane.
    #[must_use]
    pub fn world(self, world: World) -> Self {
        Self { world, ..self }
    }

    /// Saves the haul in this file during the search, and resumes from the file if it exists. A file that ends in
    /// `.png` gets a picture of the finds instead.
    #[must_use]
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.files.push(path.into());
        self
    }

    pub(crate) async fn perform(&self, backend: Backend, observer: &dyn Observer) -> Result<Haul> {
        let (mut files, soups) = self.begin(observer)?;
        let mut search =
            study::Search::new(soups, self.numbers.clone(), files.earlier.take(), backend)?;
        let (began, wanted) = (Instant::now(), search.remaining());
        let report = |search: &study::Search| observer.report(wanted - search.remaining(), wanted);
        files.run(&mut search, report).await?;
        let (left, seconds) = (search.remaining(), began.elapsed().as_secs_f64());
        let effort = Effort { soups: wanted - left, left, seconds, engine: search.engine() };
        Ok(Haul { found: search.haul().await?.clone(), effort: Some(effort) })
    }

    /// Opens and locks the files, and decides the seed.
    fn begin(&self, observer: &dyn Observer) -> Result<(HaulFiles, Soups)> {
        let files = HaulFiles::to(&self.files)?;
        let seed =
            self.seed.clone().or(files.earlier.as_ref().map(|haul| haul.origin.seed.clone()));
        let soups = Soups {
            seed: seed.unwrap_or_else(fresh_seed),
            symmetry: self.symmetry,
            // Only the live cells are counted, and a soup has no walls.
            world: World { rule: self.world.rule.base(), ..self.world },
        };
        files.check(&Origin::of(&soups))?;
        if let Some(earlier) = &files.earlier {
            observer.notice(format!("going on from {}", earlier.caption()).into());
        }
        Ok((files, soups))
    }
}

/// The running total and the files of a search whose soups are run on a cluster.
#[cfg(feature = "python")]
pub struct Ledger {
    files: HaulFiles,
    sum: study::Haul,
    numbers: Range<u64>,
}

#[cfg(feature = "python")]
impl Ledger {
    pub fn new(search: &Search, observer: &dyn Observer) -> Result<Self> {
        let (mut files, soups) = search.begin(observer)?;
        let sum = study::Search::opening(&soups, &search.numbers, files.earlier.take())?;
        Ok(Self { files, sum, numbers: search.numbers.clone() })
    }

    pub fn seed(&self) -> &str {
        &self.sum.origin.seed
    }

    pub fn missing(&self) -> Vec<Range<u64>> {
        self.sum.missing(self.numbers.clone())
    }

    pub async fn add(&mut self, part: Haul) -> Result<()> {
        self.sum.merge(part.found)?;
        self.files.save_if_due(async || Ok(self.sum.clone())).await
    }

    /// Saves the total so far.
    pub fn close(self) -> Result<Haul> {
        self.files.save(&self.sum)?;
        Ok(Haul { found: self.sum, effort: None })
    }
}

/// All that has been found in some soups of one seed. A haul is saved as its JSON.
#[derive(Clone, Debug)]
pub struct Haul {
    found: study::Haul,
    /// Set if the haul comes straight from a search.
    effort: Option<Effort>,
}

#[derive(Clone, Copy, Debug)]
struct Effort {
    soups: u64,
    left: u64,
    seconds: f64,
    engine: EngineKind,
}

impl Haul {
    /// Reads a saved haul.
    pub fn open(path: impl AsRef<Path>) -> crate::Result<Self> {
        Ok(Self::sum([Input::open(path.as_ref(), true)])?)
    }

    /// Adds another haul of the same search. One that has any of the same soups is refused.
    pub fn merge(&mut self, other: Self) -> crate::Result<()> {
        self.found.merge(other.found)?;
        self.effort = None;
        Ok(())
    }

    /// Writes the haul, or for a `.png` a picture of its finds. A file with soups that this haul lacks is refused.
    pub fn save(&self, path: impl Into<PathBuf>) -> crate::Result<()> {
        Ok(self.save_all(&[path.into()])?)
    }

    /// The seed of the soups.
    pub fn seed(&self) -> &str {
        &self.found.origin.seed
    }

    /// Whether the search that returned this haul was cancelled.
    pub fn is_stopped(&self) -> bool {
        self.left() > 0
    }

    /// How many soups the haul covers.
    pub fn soups(&self) -> u64 {
        self.found.soups
    }

    /// How many there are of each object, by apgcode.
    pub fn objects(&self) -> &BTreeMap<String, u64> {
        &self.found.objects
    }

    /// The first few soups that make an object, each as the name of a [`Source`](crate::Source).
    pub fn samples(&self, apgcode: &str) -> &[String] {
        self.found.samples.get(apgcode).map_or(&[], Vec::as_slice)
    }

    /// The overlaps of objects of several planes, keyed by the apgcodes of their members that are not still lifes.
    pub fn figures(&self) -> &BTreeMap<String, Sighting> {
        &self.found.figures
    }

    /// The soups that took longest to settle, longest first.
    pub fn longest(&self) -> &[Methuselah] {
        &self.found.longest
    }

    /// The first soups that neither settled nor grew steadily, each as the name of a source.
    pub fn unsettled(&self) -> &[String] {
        &self.found.unsettled
    }

    pub(crate) fn sum<'a>(files: impl IntoIterator<Item = Result<Input<'a>>>) -> Result<Self> {
        let mut sum: Option<study::Haul> = None;
        for file in files {
            let file = file?;
            let name = file.name.clone();
            match (&mut sum, study::Haul::read(file)?) {
                (Some(sum), haul) => sum.merge(haul).map_err(|cause| cause.at(name))?,
                (None, haul) => sum = Some(haul),
            }
        }
        let found = sum.ok_or_else(|| Fault::input("there is no haul to merge"))?;
        Ok(Self { found, effort: None })
    }

    pub(crate) fn save_all(&self, paths: &[PathBuf]) -> Result<()> {
        HaulFiles::to(paths)?.replace(&self.found)
    }

    /// How many soups a cancelled search did not reach.
    pub(crate) fn left(&self) -> u64 {
        self.effort.map_or(0, |effort| effort.left)
    }
}

impl PartialEq for Haul {
    fn eq(&self, other: &Self) -> bool {
        self.found == other.found
    }
}

impl Eq for Haul {}

impl Serialize for Haul {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.found.serialize(serializer)
    }
}

impl fmt::Display for Haul {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(fmt::from_fn(|out| in_words(&self.found, out)).to_string().trim_end())?;
        let Some(Effort { soups, seconds, engine, .. }) = self.effort else { return Ok(()) };
        let rate = words::rate(soups as f64 / seconds.max(1e-6));
        let soups = words::counted(soups, "soup");
        write!(out, "\n\nRan {soups} in {seconds:.1} s on {engine}: {rate} a second.")
    }
}

fn in_words(haul: &study::Haul, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    writeln!(out, "{}:\n{}.", haul.caption(), haul.totals())?;
    for kind in haul.finds(LISTED) {
        writeln!(out, "\n{}", kind.heading)?;
        let line = |Find { title, code, number, source, .. }: Find| {
            let count = code.as_ref().map_or(String::new(), |_| words::grouped(number));
            [count, title, source, code.unwrap_or_default()].map(|text| words::printable(&text))
        };
        write_table(kind.finds.into_iter().map(line).collect(), out)?;
    }
    Ok(())
}
