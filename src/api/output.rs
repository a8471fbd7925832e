//! What to write, and pictures that stay in memory.

use std::fmt::{self, Display};
use std::path::PathBuf;

use image::RgbImage;

use super::Control;
use super::options::{Named, OutputOptions};
use crate::export::{Export, write_png};
use crate::{Error, Result, fault};

/// The files to write, and how their pictures and films are to look.
///
/// A file's format goes by the end of its name: `.rle`, `.mc`, `.txt`, `.cells`, `.lif`, `.rle3`, `.png`,
/// `.gif`, `.apng`, `.mp4`, `.webm` or `.csv`, and a further `.gz` compresses it. An old file is
/// replaced only once the new one is complete.
///
/// ```
/// use lifeplus::{Control, Output, Simulation, Source};
/// # let folder = tempfile::tempdir().unwrap();
/// # let [cells, poster] = ["glider.mc", "glider.png"].map(|name| folder.path().join(name));
///
/// let mut glider = Simulation::open(&Source::new("glider"), &Control::default())?;
/// glider.save(&Output::to(&cells).file(&poster).option("palette", "ember")?)?;
/// assert_eq!(Source::new(cells).board(&Control::default())?, glider.board()?);
///
/// let picture = glider.picture(&Output::default().option("scale", 10)?)?;
/// assert_eq!((picture.width(), picture.height()), (30, 30));
/// # Ok::<(), lifeplus::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Output {
    pub(super) options: OutputOptions,
    named: Named,
}

impl Output {
    /// With one file.
    pub fn to(path: impl Into<PathBuf>) -> Self {
        Self::default().file(path)
    }

    /// With one more.
    #[must_use]
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.options.outputs.push(path.into());
        self
    }

    /// Gives it one of the output, film or look options of `lifeplus run`, by name: `scale`, `fit`,
    /// `region`, `plane`, `palette`, `trails`, `seconds`, `dive`, `checkpoint` and the rest.
    ///
    /// The value is written as it is there, and for a flag is `true` or `false`.
    pub fn option(mut self, name: &str, value: impl Display) -> Result<Self> {
        let mut named = std::mem::take(&mut self.named);
        named.add(name, value.to_string());
        self.with(named)
    }

    pub(crate) fn of(options: OutputOptions) -> Self {
        Self { options, named: Named::default() }
    }

    /// With its files, and just these options.
    pub(crate) fn with(self, named: Named) -> Result<Self> {
        let mut options: OutputOptions = named.parse()?;
        if !options.outputs.is_empty() {
            return Err(Error::input(
                "`output` is not an option here, since files are given by themselves",
            ));
        }
        options.outputs = self.options.outputs;
        Ok(Self { options, named })
    }

    /// Fails now, before any work, if a file could not be written.
    pub(super) fn prepare(&self, control: &Control) -> fault::Result<Export> {
        let mut export = self.options.prepare()?;
        export.adapters = control.adapters();
        Ok(export)
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Output")
            .field("files", &self.options.outputs)
            .field("options", &self.named)
            .finish()
    }
}

/// A picture of a board, as it would be saved in a PNG.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture(pub(super) RgbImage);

impl Picture {
    /// In pixels.
    pub fn width(&self) -> u32 {
        self.0.width()
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.0.height()
    }

    /// Red, green and blue for each pixel, row by row.
    pub fn rgb(&self) -> &[u8] {
        &self.0
    }

    /// Encodes it.
    pub fn write_png(&self, mut out: impl std::io::Write) -> std::io::Result<()> {
        write_png(&self.0, &mut out)
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Picture({}×{})", self.width(), self.height())
    }
}
