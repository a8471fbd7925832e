//! The options that say what files to write, and how.

use std::path::PathBuf;

use clap::Args;

use super::look::LookOptions;
use super::suggestions::Suggesting;
use crate::export::{Export, Framing, Kind, Options, Subject, Timing};
use crate::fault::{Fault, Result};
use crate::format::Role;
use crate::model::{Plane, Rect, Size};
use crate::render::{Cut, Orbit};
use crate::words;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Output")]
pub struct OutputOptions {
    /// Save the result as .rle, .mc, .txt (symbols), .cells, .lif, .rle3 or .png, or film the run as .mp4,
    /// .webm, .gif, .apng or frame-%04d.png; a further .gz compresses it; - is RLE on standard output; repeatable
    #[arg(short, long = "output", value_name = "FILE")]
    pub outputs: Vec<PathBuf>,
    /// Save each plane's population at every generation; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Save the board in this .rle, .mc or .rle3 every few seconds; the same command goes on from there
    #[arg(long, value_name = "FILE", conflicts_with = "history")]
    pub checkpoint: Option<PathBuf>,
    /// Stack the generations of a flat board into a volume, to be saved as .rle3, .png or .gif
    #[arg(long)]
    pub history: bool,
    /// Save or show only this plane: `red`, `green` or `blue`
    #[arg(long)]
    #[arg(hide_possible_values = true, value_parser = Suggesting::<Plane>::names(Plane::ALL.map(|plane| plane.colour().name())))]
    pub plane: Option<Plane>,
    /// Draw each cell this many pixels across
    #[arg(long, value_name = "PIXELS", value_parser = words::count::<u32>(1..=4096))]
    scale: Option<u32>,
    /// Make the picture this size, with the board as large as fits
    #[arg(long, value_name = "WxH", conflicts_with = "scale")]
    fit: Option<Size>,
    /// Draw only these cells
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true)]
    region: Option<Rect>,
    /// Draw the red, green and blue planes side by side with their superposition
    #[arg(long, conflicts_with = "plane")]
    decomposed: bool,
    /// Draw in black and white, with a symbol for each colour
    #[arg(long)]
    print: bool,
    /// Write the title, the generation and a scale bar on the picture
    #[arg(long)]
    caption: bool,
    /// Look at a volume from this turn and tilt, in degrees [default: 32,24,1]
    #[arg(long, value_name = "TURN,TILT[,ZOOM]", allow_hyphen_values = true)]
    view: Option<Orbit>,
    /// Cut a volume open, as in z=0
    #[arg(long, value_name = "AXIS=N")]
    cut: Option<Cut>,
    #[command(flatten)]
    film: FilmOptions,
    #[command(flatten)]
    look: LookOptions,
}

#[derive(Args, Clone, Copy, Default, PartialEq)]
#[command(next_help_heading = "Film")]
struct FilmOptions {
    /// Film a dive from the whole figure down to single cells, and not the run
    #[arg(long, conflicts_with_all = ["scale", "decomposed", "print", "every", "trails", "colour_by"])]
    dive: bool,
    /// Film a part of a fractal's dive that ends as it began, to be played round and round
    #[arg(long = "loop", conflicts_with_all = ["scale", "decomposed", "print", "every", "trails", "colour_by", "hold"])]
    loops: bool,
    /// Let time run during --dive or --loop, at the pace of the zoom; with --reverse it flies outwards
    #[arg(long)]
    live: bool,
    /// The film's length, holds included
    #[arg(long, value_name = "S", conflicts_with = "every", value_parser = words::amount(0.0..=Timing::LONGEST))]
    seconds: Option<f64>,
    /// Frames a second [default: 30, or 16 in a GIF]
    #[arg(long, value_name = "N", value_parser = words::count::<u32>(1..=Timing::FASTEST.into()))]
    fps: Option<u32>,
    /// Generations between frames [default: enough for at most 500 frames], and between the lines of
    /// --csv [default: 1]
    #[arg(long, value_name = "N", value_parser = words::count::<u64>(1..=u64::MAX))]
    every: Option<u64>,
    /// Rest on the first frame for so many seconds, and on the last
    #[arg(long, value_name = "S", value_parser = words::amount(0.0..=Timing::LONGEST))]
    hold: Option<f64>,
    /// Play the film backwards
    #[arg(long)]
    reverse: bool,
    /// Go once round a volume
    #[arg(long)]
    spin: bool,
}

impl OutputOptions {
    /// With no file yet.
    pub fn export(&self) -> Export {
        let Self {
            plane,
            scale,
            fit,
            region,
            decomposed,
            print,
            caption,
            view,
            cut,
            film,
            look,
            ..
        } = *self;
        let FilmOptions { dive, loops, live, seconds, fps, every, hold, reverse, spin } = film;
        let framing = Framing { region, view: None, scale, fit, decomposed, print };
        let subject = match (loops, dive) {
            (true, _) => Subject::Loop,
            (_, true) => Subject::Dive,
            _ => Subject::Run,
        };
        let timing = Timing { frames_a_second: fps, seconds, hold: hold.unwrap_or(0.0), reverse };
        Export::new(Options {
            plane,
            framing,
            look: look.look(),
            subject,
            is_live: live,
            has_legend: caption,
            every,
            timing,
            orbit: view,
            cut,
            spin,
        })
    }

    /// Fails now, before any work, if a file could not be written.
    pub fn prepare(&self) -> Result<Export> {
        let mut export = self.export();
        for path in &self.outputs {
            export.add(Kind::of(path)?, path)?;
        }
        self.csv.iter().try_for_each(|path| export.add(Kind::Csv, path))?;

        let Self { view, cut, film, look, .. } = *self;
        let is_framed = export.options.framing != Framing::default()
            || view.is_some()
            || cut.is_some()
            || self.caption;
        let has_look = look != LookOptions::default();
        let for_table = film.every.filter(|_| export.has(|kind| kind == Kind::Csv));
        let is_timed = film != FilmOptions { every: for_table, ..FilmOptions::default() };
        let refusal = match (export.has(Kind::is_picture), export.has(Kind::is_film)) {
            (false, _) if is_framed => {
                "--scale, --fit, --region, --view, --cut, --decomposed, --print and --caption are for \
                 pictures; add -o FILE.png"
            }
            (false, _) if has_look => {
                "--palette and the other looks are for pictures; add -o FILE.png"
            }
            (_, false) if is_timed => {
                "--dive, --loop, --live, --seconds, --hold, --reverse, --spin, --every and --fps are for films; \
                 add -o FILE.gif or -o FILE.mp4"
            }
            _ if film.live && !film.dive && !film.loops => {
                "--live is for a dive; add --dive or --loop"
            }
            _ => return Ok(export),
        };
        Err(Fault::input(refusal))
    }

    pub fn claims(&self) -> impl Iterator<Item = (Role, PathBuf)> {
        let outputs = self.outputs.iter().map(|path| (Role::Output, path.clone()));
        outputs.chain(self.csv.clone().map(|path| (Role::Table, path)))
    }

    /// Whether it asks for no more than files of one generation.
    pub fn is_still(&self) -> bool {
        let is_film =
            |path: &PathBuf| Kind::of(path).is_ok_and(|kind| kind.is_film() || kind == Kind::Csv);
        self.film == FilmOptions::default()
            && !self.outputs.iter().any(is_film)
            && (&self.csv, &self.checkpoint, self.history) == (&None, &None, false)
    }
}
