//! What files to write, and the options that say how.

use std::fmt::Display;
use std::path::PathBuf;

use super::{Options, options, unknown};
use crate::export::{self, Export, Framing, Kind, Subject, Timing};
use crate::fault::{Fault, Result};
use crate::format::Role;
use crate::model::camera::LONGEST_FILM;
use crate::model::{Look, Plane, Rect, Shading, Size};
use crate::render::{Cut, Orbit};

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
/// glider.save(&Output::to(&cells).file(&poster).palette("ember".parse()?))?;
/// assert_eq!(Source::new(cells).board(&Control::default())?, glider.board()?);
///
/// let picture = glider.picture(&Output::default().scale(10))?;
/// assert_eq!((picture.width(), picture.height()), (30, 30));
/// # Ok::<(), lifeplus::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Output {
    options: OutputOptions,
    /// The first error from a typed method.
    refusal: Option<Fault>,
}

#[derive(Clone, Debug, Default)]
pub struct OutputOptions {
    pub files: Vec<PathBuf>,
    csv: Option<PathBuf>,
    pub checkpoint: Option<PathBuf>,
    pub history: bool,
    dives: bool,
    loops: bool,
    /// Its `subject` is unset until [`Self::export`].
    pub export: export::Options,
}

impl Output {
    /// An output with one file.
    pub fn to(path: impl Into<PathBuf>) -> Self {
        Self::default().file(path)
    }

    /// Adds a file.
    #[must_use]
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.options.files.push(path.into());
        self
    }

    /// Sets an option by its name on the command line, which is its method's name with `-` for `_`,
    /// or `loop` for [`Self::looping`].
    ///
    /// The value is written as on the command line, and for a switch is `true` or `false`.
    pub fn option(mut self, name: &str, value: impl Display) -> crate::Result<Self> {
        self.options.set_any(name, &value.to_string())?;
        Ok(self)
    }

    pub(crate) fn of(options: OutputOptions) -> Self {
        Self { options, refusal: None }
    }

    pub(crate) fn options(&self) -> Result<&OutputOptions> {
        self.refusal.clone().map_or(Ok(&self.options), Err)
    }

    fn edit(mut self, name: &str, edit: impl FnOnce(&mut OutputOptions) -> Result<()>) -> Self {
        let refusal = edit(&mut self.options).err().map(|fault| fault.at(name));
        Self { refusal: self.refusal.or(refusal), ..self }
    }

    pub(super) fn edit_look(self, name: &str, edit: impl FnOnce(&mut Look) -> Result<()>) -> Self {
        self.edit(name, |output| edit(&mut output.export.look))
    }
}

options! {
    output: OutputOptions, through Output::edit;

    ["Output"]
    /// Save each plane's population at every generation; - is standard output
    "csv" "FILE", csv(path: PathBuf) => output.csv = Some(path);
    /// Save the board in this .rle, .mc or .rle3 every few seconds; rerunning the command resumes from it
    "checkpoint" "FILE", checkpoint(path: PathBuf) => output.checkpoint = Some(path);
    /// Stack the generations of a flat board into a volume, to be saved as .rle3, .png or .gif
    "history", history(is_on: bool) => output.history = is_on;
    /// Save or show only this plane: `red`, `green` or `blue`
    "plane" "PLANE", plane(plane: Plane) => output.export.plane = Some(plane);
    /// Save colours as the states of a rule that goes with the .rle or .mc, so that Golly runs them
    "for-golly", for_golly(is_on: bool) => output.export.for_golly = is_on;
    /// Draw each cell this many pixels across
    "scale" "PIXELS", scale(pixels: u32) in 1..=4096 => output.export.framing.scale = Some(pixels);
    /// Make the picture this size, with the board as large as fits
    "fit" "WxH", fit(pixels: Size) => output.export.framing.fit = Some(pixels);
    /// Draw only these cells
    "region" "X,Y,W,H", region(cells: Rect) => output.export.framing.region = Some(cells);
    /// Draw the red, green and blue planes side by side with their superposition
    "decomposed", decomposed(is_on: bool) => output.export.framing.decomposed = is_on;
    /// Draw in black and white, with a symbol for each colour
    "print", print(is_on: bool) => output.export.framing.print = is_on;
    /// Write the title, the generation and a scale bar on the picture
    "caption", caption(is_on: bool) => output.export.has_legend = is_on;
    /// Look at a volume from this turn and tilt, in degrees (default: 32,24,1)
    "view" "TURN,TILT[,ZOOM]", view(orbit: Orbit) => output.export.orbit = Some(orbit);
    /// Cut a volume open, as in z=0
    "cut" "AXIS=N", cut(cut: Cut) => output.export.cut = Some(cut);

    ["Film"]
    /// Instead of the run, film a dive: a zoom from the whole pattern down to single cells
    "dive", dive(is_on: bool) => output.dives = is_on;
    /// Film a part of a fractal's dive that ends as it began, so that the film loops
    "loop", looping(is_on: bool) => output.loops = is_on;
    /// Let generations pass during a dive or a loop, at the pace of the zoom; in reverse, zoom out
    "live", live(is_on: bool) => output.export.is_live = is_on;
    /// The film's length, including any pause at its ends
    "seconds" "S", seconds(seconds: f64) in 0.0..=LONGEST_FILM => output.export.timing.seconds = Some(seconds);
    /// Frames a second (default: 30, or 16 in a GIF)
    "fps" "N", fps(frames: u32) in 1..=Timing::FASTEST => output.export.timing.frames_a_second = Some(frames);
    /// Generations between frames (default: enough for at most 500 frames), and between the lines of
    /// a CSV file (default: 1)
    "every" "N", every(generations: u64) in 1..=u64::MAX => output.export.every = Some(generations);
    /// Pause for S seconds on the first frame and on the last
    "hold" "S", hold(seconds: f64) in 0.0..=LONGEST_FILM => output.export.timing.hold = seconds;
    /// Play the film backwards
    "reverse", reverse(is_on: bool) => output.export.timing.reverse = is_on;
    /// Circle the camera once round a volume
    "spin", spin(is_on: bool) => output.export.spin = is_on;
}

impl OutputOptions {
    /// Sets one of its own options, or one of its look's.
    pub fn set_any(&mut self, name: &str, value: &str) -> Result<()> {
        match (Self::spec(name), Look::spec(name)) {
            (Some(_), _) => self.set(name, value),
            (_, Some(_)) => self.export.look.set(name, value),
            _ => Err(unknown(name, Self::names().chain(Look::names()))),
        }
    }

    /// An export with these options and no file yet. Refuses options that conflict.
    pub fn export(&self) -> Result<Export> {
        let export::Options { plane, framing, look, every, timing, .. } = self.export;
        let (subject, dive) = match (self.loops, self.dives) {
            (true, _) => (Subject::Loop, "loop"),
            (_, true) => (Subject::Dive, "dive"),
            _ => (Subject::Run, ""),
        };
        let is_dive = subject != Subject::Run;
        let conflicts = [
            ("checkpoint", "history", self.checkpoint.is_some() && self.history),
            ("fit", "scale", framing.fit.is_some() && framing.scale.is_some()),
            ("decomposed", "plane", framing.decomposed && plane.is_some()),
            ("seconds", "every", timing.seconds.is_some() && every.is_some()),
            ("loop", "hold", self.loops && timing.hold > 0.0),
            (dive, "scale", is_dive && framing.scale.is_some()),
            (dive, "decomposed", is_dive && framing.decomposed),
            (dive, "print", is_dive && framing.print),
            (dive, "every", is_dive && every.is_some()),
            (dive, "trails", is_dive && look.trails > 0),
            (dive, "colour-by", is_dive && look.shading != Shading::Planes),
        ];
        match conflicts.into_iter().find(|&(.., are_both_given)| are_both_given) {
            Some((one, other, _)) => {
                Err(Fault::misuse(format!("[{one}] cannot be used with [{other}]")))
            }
            None => Ok(Export::new(export::Options { subject, ..self.export })),
        }
    }

    /// An export of the files. Fails now, before any work, if one could not be written, or if an
    /// option is for a kind of file that is not among them.
    pub fn prepare(&self) -> Result<Export> {
        let mut export = self.export()?;
        for path in &self.files {
            export.add(Kind::of(path)?, path)?;
        }
        self.csv.iter().try_for_each(|path| export.add(Kind::Csv, path))?;

        let export::Options { framing, look, orbit, cut, has_legend, every, is_live, .. } =
            self.export;
        let is_framed =
            framing != Framing::default() || orbit.is_some() || cut.is_some() || has_legend;
        let is_timed =
            self.has_film_options() || (every.is_some() && !export.has(|kind| kind == Kind::Csv));
        Err(match (export.has(Kind::is_picture), export.has(Kind::is_film)) {
            (false, _) if is_framed => Fault::misuse(
                "[scale], [fit], [region], [view], [cut], [decomposed], [print] and [caption] are for \
                 pictures; add [output=FILE.png]",
            ),
            (false, _) if look != Look::default() => Fault::misuse(
                "[palette] and the other drawing options are for pictures; add [output=FILE.png]",
            ),
            (_, false) if is_timed => Fault::misuse(
                "[dive], [loop], [live], [seconds], [hold], [reverse], [spin], [every] and [fps] are for \
                 films; add [output=FILE.gif|output=FILE.mp4]",
            ),
            _ if is_live && !self.dives && !self.loops => {
                Fault::misuse("[live] is for a dive; add [dive=true|loop=true]")
            }
            _ => return Ok(export),
        })
    }

    pub fn claims(&self) -> impl Iterator<Item = (Role, PathBuf)> {
        let outputs = self.files.iter().map(|path| (Role::Output, path.clone()));
        outputs.chain(self.csv.clone().map(|path| (Role::Table, path)))
    }

    /// Whether every output is of a single generation.
    pub fn is_still(&self) -> bool {
        let is_film =
            |path: &PathBuf| Kind::of(path).is_ok_and(|kind| kind.is_film() || kind == Kind::Csv);
        !self.has_film_options()
            && self.export.every.is_none()
            && !self.files.iter().any(is_film)
            && (&self.csv, &self.checkpoint, self.history) == (&None, &None, false)
    }

    /// `every` is left out, since it also applies to CSV files.
    fn has_film_options(&self) -> bool {
        let export::Options { is_live, timing, spin, .. } = self.export;
        self.dives || self.loops || is_live || spin || timing != Timing::default()
    }
}
