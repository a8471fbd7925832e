//! Chooses the view for a picture from the user's options.

use glam::UVec2;

use crate::model::{Rect, Size, View};
use crate::{Error, Result, words};

/// 768 MiB in memory.
const MOST_PIXELS: u128 = 1 << 28;

/// With no scale given, small boards are enlarged to about this many pixels across.
const COMFORTABLE_SIDE: u64 = 1024;
const LARGEST_USUAL_SCALE: u64 = 16;

/// With no scale given, boards with a longer side are shrunk to it.
const LONGEST_USUAL_SIDE: u64 = 4096;

#[derive(Clone, Copy, Debug, Default)]
pub struct Framing {
    pub region: Option<Rect>,
    pub scale: Option<u32>,
    pub fit: Option<Size>,
}

impl Framing {
    /// The view of the region that was asked for, or else of `whole`.
    pub fn view(&self, whole: Rect) -> Result<View> {
        let region = self.region.unwrap_or(whole);
        let side = region.width.max(region.height);
        match (self.fit, self.scale) {
            (Some(fit), _) => {
                Ok(View::fitted(region, pixels(fit.width.into(), fit.height.into())?))
            }
            (None, None) if side > LONGEST_USUAL_SIDE => {
                let shrink = side.div_ceil(LONGEST_USUAL_SIDE).next_power_of_two();
                Ok(View::shrunk(region, shrink.ilog2()))
            }
            (None, scale) => {
                let scale =
                    scale.unwrap_or((COMFORTABLE_SIDE / side).clamp(1, LARGEST_USUAL_SCALE) as u32);
                let [width, height] = [region.width, region.height]
                    .map(|cells| u128::from(cells) * u128::from(scale));
                pixels(width, height).map(|_| View::scaled(region, scale))
            }
        }
    }
}

fn pixels(width: u128, height: u128) -> Result<UVec2> {
    if width.saturating_mul(height) > MOST_PIXELS || width.max(height) > 1 << 20 {
        return Err(Error::input(format!(
            "the picture would be {width}×{height} pixels, but the limit is {} in all and {} a side; \
             use a smaller --scale, --fit or --region",
            words::grouped(MOST_PIXELS),
            words::grouped(1_u32 << 20),
        )));
    }
    Ok(UVec2::new(width as u32, height as u32))
}
