//! The options that say what files to write, and how.

use std::path::PathBuf;

use clap::Args;

use super::suggestions::Suggesting;
use crate::export::{Export, Framing, Kind, Options};
use crate::fault::{Fault, Result};
use crate::model::{Plane, Rect, Size};
use crate::render::{Cut, Orbit};
use crate::words;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputOptions {
    /// Save the result as .rle, .mc, .txt (symbols), .cells, .lif, .rle3 or .png, or the whole run as .gif;
    /// a further .gz compresses it; - is RLE on standard output; repeatable
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,
    /// Save each plane's population at every generation; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Save or show only this plane: `red`, `green` or `blue`
    #[arg(long)]
    #[arg(hide_possible_values = true, value_parser = Suggesting::<Plane>::names(Plane::ALL.map(|plane| plane.colour().name())))]
    plane: Option<Plane>,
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
    /// Make the GIF a dive from the whole figure down to single cells, and not a film of the run
    #[arg(long, conflicts_with_all = ["scale", "decomposed", "print", "every"])]
    dive: bool,
    /// Generations between the frames of a GIF [default: enough for at most 500 frames], and between
    /// the lines of --csv [default: 1]
    #[arg(long, value_name = "N", value_parser = words::count::<u64>(1..=u64::MAX))]
    every: Option<u64>,
    /// Frames a second in a GIF [default: 16]
    #[arg(long, value_name = "N", value_parser = words::count::<u32>(1..=50))]
    fps: Option<u32>,
    /// Look at a volume from this turn and tilt, in degrees [default: 32,24,1]
    #[arg(long, value_name = "TURN,TILT[,ZOOM]", allow_hyphen_values = true)]
    view: Option<Orbit>,
    /// Cut a volume open, as in z=0
    #[arg(long, value_name = "AXIS=N")]
    cut: Option<Cut>,
    /// Go once round a volume during the GIF
    #[arg(long)]
    spin: bool,
}

impl OutputOptions {
    /// Fails now, before any work, if a file could not be written.
    pub fn prepare(&self) -> Result<Export> {
        let Self {
            plane,
            scale,
            fit,
            region,
            decomposed,
            print,
            dive,
            every,
            fps,
            view,
            cut,
            spin,
            ..
        } = *self;
        let framing = Framing { region, scale, fit, decomposed, print };
        let mut export = Export::new(Options {
            plane,
            framing,
            dive,
            every,
            frames_a_second: fps,
            orbit: view,
            cut,
            spin,
        });
        for path in &self.outputs {
            export.add(Kind::of(path)?, path)?;
        }
        self.csv.iter().try_for_each(|path| export.add(Kind::Csv, path))?;

        let has = |wanted: Kind| export.has(|kind| kind == wanted);
        let is_framed = framing != Framing::default() || view.is_some() || cut.is_some();
        if is_framed && !export.has(Kind::is_picture) {
            let options = "--scale, --fit, --region, --view, --cut, --decomposed and --print";
            return Err(Fault::input(format!("{options} are for pictures; add -o FILE.png")));
        }
        if !has(Kind::Gif)
            && (dive || spin || fps.is_some() || (every.is_some() && !has(Kind::Csv)))
        {
            return Err(Fault::input(
                "--dive, --spin, --every and --fps are for films; add -o FILE.gif",
            ));
        }
        Ok(export)
    }
}
