//! The files that a command writes: checked before the run, and all put in place together after it.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use image::codecs::png::PngEncoder;

use crate::engine::Simulation;
use crate::format::{Destination, Staged, rle, symbols};
use crate::model::{Board, Census, Colour, Pattern, Plane, Point, Rect, Size};
use crate::render::{self, Framing, Scene};
use crate::{Error, Result};

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputOptions {
    /// Save the result as .rle, .txt (symbols) or .png; repeatable
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,
    /// Save or show only this plane: `red`, `green` or `blue`
    #[arg(long)]
    pub plane: Option<Plane>,
    /// Draw each cell this many pixels across
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(1..=4096))]
    scale: Option<u32>,
    /// Make the picture this size, with the board as large as fits
    #[arg(long, value_name = "WxH", conflicts_with = "scale")]
    fit: Option<Size>,
    /// Draw only these cells
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true)]
    region: Option<Rect>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Rle,
    Symbols,
    Png,
}

impl Kind {
    fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("rle") => Ok(Self::Rle),
            Some("txt") => Ok(Self::Symbols),
            Some("png") => Ok(Self::Png),
            _ => Err(Error::input(format!(
                "cannot tell the format of {}; end its name with .rle, .txt or .png",
                path.display()
            ))),
        }
    }
}

pub struct Outputs {
    files: Vec<(Kind, Destination)>,
    plane: Option<Plane>,
    framing: Framing,
}

impl OutputOptions {
    pub fn prepare(&self) -> Result<Outputs> {
        let file = |path: &PathBuf| Ok((Kind::of(path)?, Destination::new(path)?));
        let files = self.outputs.iter().map(file).collect::<Result<_>>()?;
        let framing = Framing { region: self.region, scale: self.scale, fit: self.fit };
        let outputs = Outputs { files, plane: self.plane, framing };
        if !outputs.has(Kind::Png)
            && (self.region.is_some() || self.scale.is_some() || self.fit.is_some())
        {
            return Err(Error::input(
                "--scale, --fit and --region are for pictures; add -o FILE.png",
            ));
        }
        Ok(outputs)
    }
}

impl Outputs {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    fn has(&self, kind: Kind) -> bool {
        self.files.iter().any(|file| file.0 == kind)
    }

    /// Finds what can be known before the run to be too large.
    pub fn check(&self, board: &Board) -> Result<()> {
        let known = board.world.space.closed().unwrap_or(Rect::cell(Point::ORIGIN));
        if self.has(Kind::Symbols) {
            symbols::check_size(known.size())?;
        }
        if self.has(Kind::Png) { self.framing.view(known).map(drop) } else { Ok(()) }
    }

    /// The board, or the one plane that was asked for.
    pub fn board(&self, simulation: &mut Simulation) -> Result<Board> {
        let board = simulation.board()?;
        Ok(match self.plane {
            Some(plane) => Board { pattern: board.pattern.plane(plane), ..board },
            None => board,
        })
    }

    /// If any file cannot be made, none is touched.
    pub fn save(&self, simulation: &mut Simulation) -> Result<()> {
        let mut staged = Vec::new();
        let of_kind =
            |kind: Kind| self.files.iter().filter(move |file| file.0 == kind).map(|file| &file.1);
        if self.has(Kind::Png) {
            let picture = self.picture(simulation)?;
            for file in of_kind(Kind::Png) {
                staged.push(file.stage(|out| write_png(&picture, out))?);
            }
        }
        for file in of_kind(Kind::Symbols) {
            let board = self.board(simulation)?;
            staged.push(file.stage(|out| symbols::write(&board, false, out))?);
        }
        for file in of_kind(Kind::Rle) {
            staged.push(file.stage(|out| self.write_rle(simulation, out))?);
        }
        staged.into_iter().try_for_each(Staged::commit)
    }

    /// A band at a time, straight from the engine.
    fn write_rle(&self, simulation: &mut Simulation, out: &mut dyn io::Write) -> io::Result<()> {
        let chosen = |band: Result<Pattern>| {
            let band = band.map_err(io::Error::other)?;
            io::Result::Ok(match self.plane {
                Some(plane) => band.recoloured(plane.colour(), Colour::WHITE),
                None => band,
            })
        };
        let census = match self.plane {
            None => simulation.census().map_err(io::Error::other)?,
            Some(_) => simulation
                .bands()
                .map(|band| Ok(chosen(band)?.census()))
                .sum::<io::Result<Census>>()?,
        };
        let mut writer =
            rle::Writer::new(out, simulation.world(), simulation.generation(), census)?;
        simulation.bands().try_for_each(|band| writer.band(&chosen(band)?))?;
        writer.finish()
    }

    fn picture(&self, simulation: &mut Simulation) -> Result<image::RgbImage> {
        let space = simulation.world().space;
        let view = self.framing.view(space.frame(simulation.census()?.bounds))?;
        let planes = self.plane.map_or(Colour::WHITE, Plane::colour);
        render::photograph(simulation, &Scene { view, space, planes })
    }
}

pub fn write_png(picture: &image::RgbImage, out: &mut dyn io::Write) -> io::Result<()> {
    picture.write_with_encoder(PngEncoder::new(out)).map_err(|cause| match cause {
        image::ImageError::IoError(cause) => cause,
        other => io::Error::other(other),
    })
}
