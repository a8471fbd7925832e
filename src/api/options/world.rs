//! The options that change a source.

use std::path::PathBuf;
use std::str::FromStr;

use clap::Args;

use super::suggestions::Suggesting;
use crate::Error;
use crate::fault::Result;
use crate::format::{Overrides, PictureKind, rules};
use crate::model::{
    Colour, ColourLaw, Edges, Extent, Move, Rule, Side, Size, Spot, Symmetry, VolumeRule,
};
use crate::source::recipe::{ARRANGEMENTS, Arrangement, Digits, MOST_BITS, SEEDS, Seed};
use crate::source::{Ingredients, Layer, Request, Soup, VolumeOptions};
use crate::{Control, Source, World};

#[derive(Args, Clone)]
pub struct LawOptions {
    /// A name from `lifeplus rules`, a notation such as B36/S23, B2-a/S12 or 345/2/4, or a .rule
    /// file; for a volume, 3D4,5/5 or 5766
    #[arg(long)]
    rule: Option<RuleOption>,
    /// How the planes mix: `superposition` or `majority`
    #[arg(long, value_name = "LAW")]
    #[arg(hide_possible_values = true, value_parser = Suggesting::<ColourLaw>::names(ColourLaw::ALL.map(ColourLaw::name)))]
    colours: Option<ColourLaw>,
    /// The board's size, to which a picture is scaled; without one it is infinite, and with a
    /// depth it is a volume
    #[arg(long, value_name = "WxH[xD]")]
    size: Option<Either<Size, Extent>>,
    /// `absorb`, `reflect`, `wrap` or `open`, then any of top, right, bottom and left that differ,
    /// as in open,bottom=reflect; or `klein`, `klein-sideways`, `cross-surface`, `sphere`, or
    /// a shifted torus, as in wrap,shift-x=5
    #[arg(long, value_name = "KIND[,SIDE=KIND]...")]
    #[arg(hide_possible_values = true, value_parser = Suggesting::<Edges>::names(Side::ALL.map(Side::name)))]
    edges: Option<Edges>,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "World (these override the source's own)")]
pub struct WorldOptions {
    #[command(flatten)]
    laws: LawOptions,
    /// The colour of a two-state source's cells [default: white]
    #[arg(long, value_name = "NAME")]
    #[arg(hide_possible_values = true, value_parser = Suggesting::<Colour>::names(Colour::LIVE.map(Colour::name)))]
    colour: Option<Colour>,
    /// Superpose another pattern in one colour, with its top-left at X,Y; repeatable
    #[arg(long = "layer", value_name = "COLOUR=FILE[@X,Y]")]
    layers: Vec<Layer>,
    /// Set a cell, as in 12:+red@3,-4, or empty it, as in 12:-@3,-4, at generation 12; repeatable
    #[arg(long = "move", value_name = "MOVE")]
    moves: Vec<Either<Move, Move<Spot>>>,
    /// Which soup, or which sowing of a photograph [default: 1]
    #[arg(long, value_name = "N", value_parser = crate::words::generation)]
    seed: Option<u64>,
    /// The share of a soup's cells that are alive in each plane [default: 0.5; under majority
    /// 0.206, so that half of the cells have a colour]
    #[arg(long, value_name = "0..1", value_parser = density, allow_negative_numbers = true)]
    density: Option<f64>,
    /// Give a soup mirrors: `left-right`, `top-bottom`, `fourfold` or `eightfold`
    #[arg(long, value_name = "NAME")]
    #[arg(hide_possible_values = true, value_parser = Suggesting::<Symmetry>::names(Symmetry::ALL.map(Symmetry::name)))]
    symmetry: Option<Symmetry>,
    /// What a picture is of: `board`, with a cell for each pixel; `ink`, a drawing on paper; or `photo`,
    /// which is sown so that the living board looks like it from afar [default: board]
    #[arg(long, value_name = "KIND")]
    #[arg(hide_possible_values = true, value_parser = Suggesting::<PictureKind>::names(PictureKind::ALL.map(PictureKind::name)))]
    picture: Option<PictureKind>,
    /// Turn a picture's shades into densities of single cells, for generation 0 alone to look like it
    #[arg(long)]
    dither: bool,
    /// Read a picture as its negative
    #[arg(long)]
    invert: bool,
    /// Let a small file unpack to as much as a large one may
    #[arg(long)]
    trust: bool,
    #[command(flatten)]
    fractal: FractalOptions,
}

#[derive(Args, Clone)]
#[command(
    next_help_heading = "Fractal (these change the recipe of `fractal`, or of any scenario with one)"
)]
struct FractalOptions {
    /// The binary digits that repeat in the generation, such as 110
    #[arg(long, value_name = "BINARY")]
    digits: Option<Digits>,
    /// As many digits, which repeat in the distance between the seeds, or in the time if they are nested
    #[arg(long, value_name = "BINARY")]
    shift: Option<Digits>,
    /// How many times they repeat
    #[arg(long, value_name = "N", value_parser = crate::words::count::<u32>(1..=MOST_BITS.into()))]
    levels: Option<u32>,
    /// Where each plane has seeds: `row`, `triangle`, `tee`, `cross`, `corners`, `wings`, `hexagon`,
    /// or RLE with a cell for each; `nested` sows them on one spot, one after another
    #[arg(long, value_name = "NAME")]
    #[arg(hide_possible_values = true, value_parser = Suggesting::<Arrangement>::names(ARRANGEMENTS.map(|(name, _)| name)))]
    arrangement: Option<Arrangement>,
    /// The cells of each seed: `cell`, `domino`, `square`, `corner`, `plus`, `saltire`, `ring`, a
    /// figure of the library, or RLE
    #[arg(long, value_name = "NAME")]
    #[arg(hide_possible_values = true, value_parser = Suggesting::<Seed>::names(SEEDS.map(|(name, _)| name)))]
    figure: Option<Seed>,
}

/// An option that reads as something for a flat board, for a volume, or for both.
#[derive(Clone, Copy)]
pub struct Either<Flat, Solid>(pub Option<Flat>, pub Option<Solid>);

impl<Flat: FromStr<Err = Error>, Solid: FromStr<Err = Error>> FromStr for Either<Flat, Solid> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let plain = text.trim().to_lowercase();
        let looks_solid = ["3d", "bb", "busy"].iter().any(|start| plain.starts_with(start))
            || (plain.matches([',', 'x', '×']).count() > 1 && !plain.starts_with(['r', 'm']));
        match (text.parse(), text.parse()) {
            (Err(flat), Err(solid)) => Err(if looks_solid { solid } else { flat }),
            (flat, solid) => Ok(Self(flat.ok(), solid.ok())),
        }
    }
}

#[derive(Clone)]
enum RuleOption {
    Known(Either<Rule, VolumeRule>),
    /// Where to look for it depends on the source.
    Sought(String),
}

impl FromStr for RuleOption {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.parse() {
            Err(_) if rules::may_be_found(text) && !text.to_lowercase().starts_with("3d") => {
                Ok(Self::Sought(text.into()))
            }
            parsed => parsed.map(Self::Known),
        }
    }
}

fn density(text: &str) -> Result<f64, Error> {
    Soup::check_density(text.parse().map_err(|_| {
        Error::input(format!("the density must be a number from 0 to 1, not `{text}`"))
    })?)
}

impl LawOptions {
    /// The flat world that these alone make.
    pub fn world(&self, control: &Control) -> crate::Result<World> {
        Ok(Source::of(self.request("empty".into())).board(control)?.world())
    }

    pub fn request(&self, source: PathBuf) -> Request {
        let (Either(rule, solid_rule), rule_name) = match self.rule.clone() {
            Some(RuleOption::Known(either)) => (either, None),
            Some(RuleOption::Sought(name)) => (Either(None, None), Some(name)),
            None => (Either(None, None), None),
        };
        let Either(size, extent) = self.size.unwrap_or(Either(None, None));
        Request {
            overrides: Overrides { rule, law: self.colours, size, edges: self.edges },
            rule_name,
            volume: VolumeOptions { size: extent, rule: solid_rule, moves: Vec::new() },
            ..Request::of(source)
        }
    }
}

impl WorldOptions {
    pub fn request(&self, source: PathBuf) -> Request {
        let Self {
            laws,
            colour,
            seed,
            density,
            symmetry,
            picture,
            dither,
            invert,
            trust,
            layers,
            moves,
            fractal,
        } = self.clone();
        let FractalOptions { digits, shift, levels, arrangement, figure } = fractal;
        let mut request = laws.request(source);
        request.volume.moves = moves.iter().filter_map(|made| made.1).collect();
        Request {
            colour,
            seed,
            density,
            symmetry,
            picture,
            dither,
            invert,
            trust,
            layers,
            moves: moves.iter().filter_map(|made| made.0).collect(),
            fractal: Ingredients { figure, digits, shift, levels, arrangement },
            ..request
        }
    }
}
