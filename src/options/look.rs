//! The options that say how a board is drawn, in the window and in files alike.

use super::value::Percent;
use super::{Output, options};
use crate::model::{Look, Palette, Shading};

options! {
    look: Look, through Output::edit_look;

    ["Look"]
    /// `vivid`, `pure`, `safe` (for colour-blind eyes), `ember`, `glacier`, `peacock`, `dusk`, `paper`
    /// or `porcelain`; or a colour for each plane and the background, as in ff8800,00ccaa,4466ff,101010
    /// (default: vivid in the window, pure in files)
    "palette" "NAME", palette(palette: Palette) => (look.palette, look.keeps_palette) = (palette, true);
    /// `planes`; `age`, from white for new life to blue for old; or `activity`, also called `heat`: a heat
    /// map of where things change
    "colour-by" "WHAT", colour_by(shading: Shading) => look.shading = shading;
    /// Leave trails that fade over N generations
    "trails" "N", trails(generations: u32) in Look::TRAILS => look.trails = generations;
    /// Give live cells a halo of this strength
    "glow" "0..1", glow(strength: f32) in Look::GLOW => look.glow = strength;
    /// Brighten sparse cells, trails and glow, or with a negative number darken them
    "exposure" "STOPS", exposure(stops: f32) in Look::EXPOSURE => look.exposure = stops;
    /// Leave this share of the shorter side free around the live cells
    "margin" "PERCENT", margin(percent: f32 as Percent) in Look::MARGIN => look.margin = percent.0;
    /// Do not boost the contrast of a soup when zoomed out
    "flat", flat(is_on: bool) => look.is_flat = is_on;
}
