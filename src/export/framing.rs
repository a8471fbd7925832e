//! Lays out a picture from the user's options: which cells, how large, and in how many panels.

use glam::UVec2;
use image::{Rgb, RgbImage};

use crate::engine::Run;
use crate::fault::{Fault, Result};
use crate::format::MOST_PIXELS;
use crate::model::{Colour, Rect, Size, View};
use crate::render::{self, BEYOND, BoardShot, SMALLEST_LETTERED, Style};
use crate::words;

const LARGEST_USUAL_SCALE: u64 = 16;

/// Between the panels of a decomposed picture.
const GAP: u32 = 8;

/// The sizes that suit one kind of picture.
#[derive(Clone, Copy, Debug)]
pub struct Medium {
    /// With no scale given, small boards are enlarged to about this many pixels across,
    comfortable_side: u64,
    /// and large ones are shrunk to this.
    longest_usual_side: u64,
    longest_side: u128,
}

impl Medium {
    pub const STILL: Self =
        Self { comfortable_side: 1024, longest_usual_side: 4096, longest_side: 1 << 20 };
    pub const ANIMATION: Self =
        Self { comfortable_side: 512, longest_usual_side: 1024, longest_side: u16::MAX as u128 };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Framing {
    pub region: Option<Rect>,
    pub scale: Option<u32>,
    pub fit: Option<Size>,
    /// Red, green, blue and their superposition, side by side.
    pub decomposed: bool,
    /// In black and white, with a symbol for each colour.
    pub print: bool,
}

/// A picture, ready to be taken of any generation.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// Of each panel.
    pub view: View,
    pub size: UVec2,
    framing: Framing,
}

impl Framing {
    /// Shows the region that was asked for, or else `whole`.
    pub fn layout(self, whole: Rect, medium: Medium) -> Result<Layout> {
        let region = self.region.unwrap_or(whole);
        let panels = if self.decomposed { 4 } else { 1 };
        let side = region.width.max(region.height);
        let gaps = (panels - 1) * GAP;
        let checked = |width: u128, height: u128| pixels(width, height, medium);
        let abreast = |width: u128, height: u128| {
            checked(width * u128::from(panels) + u128::from(gaps), height)
        };
        let share = u64::from(panels.isqrt());

        let (view, size) = match (self.fit, self.scale) {
            (Some(fit), _) => {
                let size = checked(fit.width.into(), fit.height.into())?;
                (View::fitted(region, size.with_x(size.x.saturating_sub(gaps) / panels)), size)
            }
            (None, None) if side > medium.longest_usual_side / share && !self.print => {
                let shrink = side.div_ceil(medium.longest_usual_side / share).next_power_of_two();
                let view = View::shrunk(region, shrink.ilog2());
                (view, abreast(view.size().x.into(), view.size().y.into())?)
            }
            (None, scale) => {
                let usual =
                    (medium.comfortable_side / share / side).clamp(1, LARGEST_USUAL_SCALE) as u32;
                let lettered =
                    if usual > SMALLEST_LETTERED + 2 { 14 } else { SMALLEST_LETTERED + 1 };
                let scale = scale.unwrap_or(if self.print { lettered } else { usual });
                let across = |cells: u64| u128::from(cells) * u128::from(scale);
                let size = abreast(across(region.width), across(region.height))?;
                (View::scaled(region, scale), size)
            }
        };
        if self.print && view.cell_side() < SMALLEST_LETTERED {
            return Err(Fault::input(format!(
                "--print needs at least {SMALLEST_LETTERED} pixels a cell for its symbols; \
                 use a larger --scale or --fit, or a smaller --region"
            )));
        }
        Ok(Layout { view, size, framing: self })
    }
}

impl Layout {
    /// Only `planes` are shown.
    pub async fn photograph(&self, run: &mut Run, planes: Colour) -> Result<RgbImage> {
        let style = if self.framing.print { Style::Symbols } else { Style::Colour };
        let shot = BoardShot { planes, style, ..BoardShot::new(self.view, run.world().space) };
        if !self.framing.decomposed {
            return render::photograph(run, &shot).await;
        }
        let rule = if self.framing.print { [0; 3] } else { BEYOND };
        let mut picture = RgbImage::from_pixel(self.size.x, self.size.y, Rgb(rule));
        for (index, shown) in (0..).zip(render::DECOMPOSITION) {
            let panel =
                render::photograph(run, &BoardShot { planes: planes & shown, ..shot }).await?;
            image::imageops::replace(
                &mut picture,
                &panel,
                index * i64::from(panel.width() + GAP),
                0,
            );
        }
        Ok(picture)
    }
}

fn pixels(width: u128, height: u128, medium: Medium) -> Result<UVec2> {
    if width.saturating_mul(height) > MOST_PIXELS || width.max(height) > medium.longest_side {
        return Err(Fault::input(format!(
            "the picture would be {width}×{height} pixels, but the limit is {} in all and {} a side; \
             use a smaller --scale, --fit or --region",
            words::grouped(MOST_PIXELS),
            words::grouped(medium.longest_side),
        )));
    }
    Ok(UVec2::new(width as u32, height as u32))
}
