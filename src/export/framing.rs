//! Lays out a picture from the user's options: which cells, how large, and in how many panels.

use glam::UVec2;
use image::{Rgb, RgbImage};

use super::Kind;
use crate::engine::Run;
use crate::fault::{Fault, Result};
use crate::format::MOST_PIXELS;
use crate::model::{Colour, Look, Point, Rect, Size, Space, Tiling, View};
use crate::render::{
    self, BEYOND, BoardShot, MOST_PIXELS_AT_ONCE, OffscreenRenderer, SMALLEST_LETTERED, Style,
};
use crate::{host, words};

const LARGEST_USUAL_SCALE: u64 = 16;

/// Between the panels of a decomposed picture.
const GAP: u32 = 8;

/// The sizes that suit one kind of picture.
#[derive(Clone, Copy, Debug)]
struct SizeLimits {
    /// With no scale given, a small board is enlarged to about this many pixels across.
    comfortable_side: u64,
    /// With no scale given, a large board is shrunk to this many pixels across.
    longest_usual_side: u64,
    longest_side: u128,
}

impl SizeLimits {
    fn of(kind: Kind) -> Self {
        let (comfortable_side, longest_usual_side, longest_side) = match kind {
            Kind::Gif | Kind::Apng => (512, 1024, u16::MAX.into()),
            Kind::Mp4 | Kind::Webm | Kind::Frames => (1080, 1920, 8192),
            _ => (1024, 4096, 1 << 20),
        };
        Self { comfortable_side, longest_usual_side, longest_side }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Framing {
    pub region: Option<Rect>,
    /// The window's view, which overrides `region`.
    pub view: Option<View>,
    pub scale: Option<u32>,
    pub fit: Option<Size>,
    /// Red, green, blue and their superposition, side by side.
    pub decomposed: bool,
    /// In black and white, with a symbol for each colour.
    pub print: bool,
}

/// The view and size of a picture, which can then be drawn of any generation.
#[derive(Clone, Copy, Debug)]
pub struct PictureLayout {
    /// The view in each panel.
    pub view: View,
    pub size: UVec2,
    look: Look,
    framing: Framing,
}

impl Framing {
    /// Whether every option but `fit` has its default.
    pub(super) fn has_only_fit(self) -> bool {
        self == Self { fit: self.fit, ..Self::default() }
    }

    /// The size in pixels that `fit` asks for, or else `default`, if it is within the limits.
    pub(super) fn fit_or(self, default: Size, kind: Kind, look: Look) -> Result<UVec2> {
        let framing = Self { fit: self.fit.or(Some(default)), ..Self::default() };
        Ok(framing.layout(Rect::cell(Point::ORIGIN), kind, look, Tiling::Squares)?.size)
    }

    /// Shows the region that was asked for, or else `whole`.
    pub fn layout(
        self,
        whole: Rect,
        kind: Kind,
        look: Look,
        tiling: Tiling,
    ) -> Result<PictureLayout> {
        let limits = SizeLimits::of(kind);
        // Letters need square cells, and so does a picture that is to be read back.
        let tiling = if self.print || self.scale == Some(1) { Tiling::Squares } else { tiling };
        let cells = self.region.unwrap_or(whole);
        let region = View::cover(tiling, cells);
        let tiled = |view: View| View::tiled(tiling, cells, |_| view);
        let panels = if self.decomposed { 4 } else { 1 };
        let side = region.width.max(region.height);
        let gaps = (panels - 1) * GAP;
        let all_panels = |width: u128, height: u128| {
            pixels(width * u128::from(panels) + u128::from(gaps), height, limits)
        };
        let share = u64::from(panels.isqrt());

        let with_margin = |view: View| {
            let padded = view.size() + 2 * look.margin_within(view.size().min_element());
            all_panels(padded.x.into(), padded.y.into())
                .map(|size| (tiled(view).resized(padded), size))
        };

        let (view, size) = match (self.fit, self.scale) {
            (Some(fit), _) => {
                let size = pixels(fit.width.into(), fit.height.into(), limits)?;
                let panel = size.with_x(size.x.saturating_sub(gaps) / panels).max(UVec2::ONE);
                let inner = panel - 2 * look.margin_within(panel.min_element());
                let fitted = tiled(View::fitted(region, inner)).resized(panel);
                (self.view.map_or(fitted, |view| view.enlarged(panel)), size)
            }
            (None, None) if side > limits.longest_usual_side / share && !self.print => {
                let shrink = side.div_ceil(limits.longest_usual_side / share).next_power_of_two();
                with_margin(View::shrunk(region, shrink.ilog2()))?
            }
            (None, scale) => {
                let usual =
                    (limits.comfortable_side / share / side).clamp(1, LARGEST_USUAL_SCALE) as u32;
                let lettered =
                    if usual > SMALLEST_LETTERED + 2 { 14 } else { SMALLEST_LETTERED + 1 };
                let scale = scale.unwrap_or(if self.print { lettered } else { usual });
                let across = |cells: u64| u128::from(cells) * u128::from(scale);
                all_panels(across(region.width), across(region.height))?;
                with_margin(View::scaled(region, scale))?
            }
        };
        if self.print && view.cell_side() < SMALLEST_LETTERED {
            let problem = format!("[print] needs at least {SMALLEST_LETTERED} pixels a cell");
            let advice = "; use a larger [scale|fit], or a smaller [region]";
            return Err(Fault::misuse(problem).advise(advice));
        }
        if look.remembers() && view.size().element_product() > MOST_PIXELS_AT_ONCE {
            let most = words::grouped(MOST_PIXELS_AT_ONCE);
            let limit =
                format!("a picture with trails, ages or activity has at most {most} pixels");
            return Err(Fault::input(limit));
        }
        Ok(PictureLayout { view, size, look, framing: self })
    }
}

impl PictureLayout {
    /// Only `planes` are shown.
    pub fn shot(&self, space: Space, planes: Colour) -> BoardShot {
        let style = if self.framing.print { Style::Symbols } else { Style::Colour };
        BoardShot { view: self.view, space, planes, style, look: self.look }
    }

    pub async fn draw_picture(
        &self,
        offscreen: &mut OffscreenRenderer,
        run: &mut Run,
        planes: Colour,
    ) -> Result<RgbImage> {
        let shot = self.shot(run.world().space, planes);
        if !self.framing.decomposed {
            return offscreen.draw_picture(run, &shot).await;
        }
        let divider = if self.framing.print { [0; 3] } else { self.look.palette.shade(BEYOND) };
        let mut picture = RgbImage::from_pixel(self.size.x, self.size.y, Rgb(divider));
        for (index, shown) in (0..).zip(render::DECOMPOSITION) {
            let panel =
                offscreen.draw_picture(run, &BoardShot { planes: planes & shown, ..shot }).await?;
            let left = index * i64::from(panel.width() + GAP);
            image::imageops::replace(&mut picture, &panel, left, 0);
        }
        Ok(picture)
    }
}

fn pixels(width: u128, height: u128, limits: SizeLimits) -> Result<UVec2> {
    if width.saturating_mul(height) > MOST_PIXELS || width.max(height) > limits.longest_side {
        return Err(Fault::input(format!(
            "the picture would be {width}×{height} pixels, but the limit is {} in all and {} a side",
            words::grouped(MOST_PIXELS),
            words::grouped(limits.longest_side),
        ))
        .advise("; use a smaller [scale|fit|region]"));
    }
    host::check_memory(3 * width * height, "the picture")?;
    Ok(UVec2::new(width as u32, height as u32))
}
