//! A comparison or a benchmark as one page to post: an SVG, a PNG, or HTML that needs no other file.

mod canvas;
mod page;

use std::path::Path;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use glam::UVec2;
use image::RgbImage;
use image::imageops::{self, FilterType};
use plotters::prelude::{IntoDrawingArea, SVGBackend};

use self::canvas::Canvas;
use self::page::{BACKGROUND, PANEL_CORNER, PANEL_SIDE, Page, SIZE};
use super::film::encode_png;
use crate::engine::{Backend, Run};
use crate::fault::{Fault, Result};
use crate::format::{Destination, Staged};
use crate::model::{Look, View};
use crate::render::{BoardShot, draw_picture};
use crate::study::sweep::Sweep;
use crate::words;

/// The pixels for each SVG pixel in a PNG report, and in the picture that an SVG embeds.
const SHARPNESS: u32 = 2;

pub struct Report<'a> {
    pub title: &'a str,
    pub verdict: &'a str,
    pub is_equal: bool,
    /// One line on how fast the engines were on the board itself.
    pub timing: Option<String>,
    pub backends: &'a [Backend],
    pub sweep: &'a Sweep,
    pub panel: Panel,
}

/// What is shown beside the chart.
pub enum Panel {
    /// A square picture.
    Picture(RgbImage),
    Table(Vec<[String; 2]>),
}

#[derive(Clone, Copy)]
enum Format {
    Svg,
    Png,
    Html,
}

/// A report's file, checked to be writable before anything is timed.
pub struct ReportFile(Format, Destination);

impl ReportFile {
    pub fn new(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let format = match extension.to_str() {
            Some("svg") => Format::Svg,
            Some("png") => Format::Png,
            Some("html" | "htm") => Format::Html,
            _ => {
                let problem = format!("cannot tell the format of the report {}", path.display());
                return Err(Fault::input(problem + "; end its name with .svg, .png or .html"));
            }
        };
        Ok(Self(format, Destination::new(path)?))
    }

    pub fn all(paths: &[std::path::PathBuf]) -> Result<Vec<Self>> {
        paths.iter().map(|path| Self::new(path)).collect()
    }
}

impl Panel {
    /// A picture of the whole board. `white` is the density that stands for white in a living photograph.
    pub async fn of_board(run: &mut Run, white: Option<f32>) -> Result<Self> {
        let world = run.world();
        let frame = world.space.frame(run.census().await?.bounds);
        let view =
            View::framing_tiled(world.rule.tiling(), frame, UVec2::splat(SHARPNESS * PANEL_SIDE));
        let look = Look { white, ..Look::default() }.vivid_or(None).under(world.rule);
        let shot = BoardShot { look, ..BoardShot::new(view, world.space) };
        Ok(Self::Picture(draw_picture(run, &shot).await?))
    }
}

impl Report<'_> {
    /// Either all of the files are made, or none.
    pub async fn save(&self, files: &[ReportFile]) -> Result<()> {
        let mut staged: Vec<Staged> = Vec::new();
        for ReportFile(format, destination) in files {
            let bytes = match format {
                Format::Svg => self.svg().await?.into_bytes(),
                Format::Html => self.html().await?.into_bytes(),
                Format::Png => encode_png(&self.picture()?).await.map_err(undrawable)?,
            };
            staged.push(destination.stage(|out| out.write_all(&bytes))?);
        }
        staged.into_iter().try_for_each(Staged::commit)
    }

    fn findings(&self) -> impl Iterator<Item = String> {
        self.timing.clone().into_iter().chain(self.sweep.conclusion())
    }

    fn machine(&self) -> Vec<String> {
        let describe = |backend: &Backend| match backend.gpu().map(|gpu| gpu.summary().driver) {
            Some(driver) if !driver.is_empty() => format!("{backend}, {driver}"),
            _ => backend.to_string(),
        };
        let mut lines: Vec<String> = self.backends.iter().map(describe).collect();
        if self.backends.iter().filter_map(Backend::gpu).any(|gpu| !gpu.summary().is_hardware()) {
            lines.push("This is a software adapter, which runs shaders on the CPU. Its figures are not a GPU's.".into());
        }
        let system = match crate::host::IS_PAGE {
            true => "in a browser".into(),
            false => format!("on {} {}", std::env::consts::OS, std::env::consts::ARCH),
        };
        let version = env!("CARGO_PKG_VERSION");
        lines.push(format!("Life+ {version} {system}. A colour cell is three plane cells. Rates leave out compiling and loading."));
        lines
    }

    fn panel_picture(&self) -> Option<RgbImage> {
        let Panel::Picture(picture) = &self.panel else { return None };
        let side = SHARPNESS * PANEL_SIDE;
        Some(imageops::resize(picture, side, side, FilterType::Triangle))
    }

    fn picture(&self) -> Result<RgbImage> {
        let mut picture = RgbImage::new(SHARPNESS * SIZE.0, SHARPNESS * SIZE.1);
        let area = Canvas(&mut picture).into_drawing_area();
        Page { area, scale: SHARPNESS as i32 }.draw(self).map_err(undrawable)?;
        let [x, y] =
            [PANEL_CORNER.0, PANEL_CORNER.1].map(|place| i64::from(place) * i64::from(SHARPNESS));
        self.panel_picture().iter().for_each(|panel| imageops::replace(&mut picture, panel, x, y));
        Ok(picture)
    }

    async fn svg(&self) -> Result<String> {
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        Page { area, scale: 1 }.draw(self).map_err(undrawable)?;
        if let (Some(picture), Some(end)) = (self.panel_picture(), svg.rfind("</svg>")) {
            let data = BASE64_STANDARD.encode(encode_png(&picture).await.map_err(undrawable)?);
            let (x, y) = PANEL_CORNER;
            let place = format!(r#"x="{x}" y="{y}" width="{PANEL_SIDE}" height="{PANEL_SIDE}""#);
            let image = format!("<image {place} href=\"data:image/png;base64,{data}\"/>\n");
            svg.insert_str(end, &image);
        }
        Ok(svg)
    }

    /// The page also has the figures as text, so that they can be copied.
    async fn html(&self) -> Result<String> {
        let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;");
        let title = escaped(&words::plain(self.title));
        let figures = escaped(&self.sweep.to_string());
        let ground = format!("rgb({} {} {})", BACKGROUND.0, BACKGROUND.1, BACKGROUND.2);
        Ok(format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width\">\n<link rel=\"icon\" href=\"data:,\">\n\
             <title>{title}</title>\n\
             <style>body {{ background: {ground}; color: #ccd; max-width: {}px; margin: auto }} \
             svg {{ width: 100%; height: auto }} pre {{ margin: 0 3.3% 2em; white-space: pre-wrap }}</style>\n\
             {}<pre>{figures}</pre>\n</html>\n",
            SIZE.0,
            self.svg().await?,
        ))
    }
}

fn undrawable(cause: impl std::fmt::Display) -> Fault {
    Fault::bug(format!("cannot draw the report: {cause}"))
}
