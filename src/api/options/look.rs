//! The options that say how a board is drawn, in the window and in files alike.

use clap::Args;

use super::suggestions::Suggesting;
use crate::model::{Look, Palette, Shading};
use crate::words;

#[derive(Args, Clone, Copy, Default, PartialEq)]
#[command(next_help_heading = "Look")]
pub struct LookOptions {
    /// `vivid`, `pure`, `safe` (for colour-blind eyes), `ember`, `glacier`, `peacock`, `dusk`, `paper`
    /// or `porcelain`; or a colour for each plane and the background, as in ff8800,00ccaa,4466ff,101010
    /// [default: vivid in the window, pure in files]
    #[arg(long, value_name = "NAME")]
    #[arg(hide_possible_values = true, value_parser = Suggesting::<Palette>::names(Palette::NAMED.map(|(name, _)| name)))]
    pub palette: Option<Palette>,
    /// `planes`; `age`, from white for new life to blue for old; or `activity`, also called `heat`: a heat
    /// map of where things change
    #[arg(long, value_name = "WHAT")]
    #[arg(hide_possible_values = true, value_parser = Suggesting::<Shading>::names(Shading::ALL.map(Shading::name)))]
    colour_by: Option<Shading>,
    /// Leave trails that fade in so many generations
    #[arg(long, value_name = "N", value_parser = words::amount(Look::TRAILS))]
    trails: Option<u32>,
    /// Give life a halo of this strength
    #[arg(long, value_name = "0..1", value_parser = words::amount(Look::GLOW))]
    glow: Option<f32>,
    /// Brighten thin life, trails and glow, or with a negative number darken them
    #[arg(long, value_name = "STOPS", allow_negative_numbers = true, value_parser = words::amount(Look::EXPOSURE))]
    exposure: Option<f32>,
    /// Leave this share of the shorter side free around the life
    #[arg(long, value_name = "PERCENT", value_parser = |text: &str| words::amount(Look::MARGIN)(text.trim_end_matches('%')))]
    margin: Option<f32>,
    /// Do not stretch the contrast of a soup that is seen from afar
    #[arg(long)]
    flat: bool,
}

impl LookOptions {
    pub fn look(self) -> Look {
        Look {
            palette: self.palette.unwrap_or_default(),
            keeps_palette: self.palette.is_some(),
            shading: self.colour_by.unwrap_or_default(),
            trails: self.trails.unwrap_or_default(),
            glow: self.glow.unwrap_or_default(),
            exposure: self.exposure.unwrap_or_default(),
            margin: self.margin.unwrap_or_default(),
            is_flat: self.flat,
            ..Look::default()
        }
    }
}
