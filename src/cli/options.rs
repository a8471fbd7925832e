//! The options that several commands share.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::console;
use crate::device::Search;
use crate::engine::{EngineKind, Engines};
use crate::format::Overrides;
use crate::model::{Colour, ColourLaw, Edges, Move, Rule, Size};
use crate::source::{Layer, Request, Setup, Soup};
use crate::{Error, Result};

pub const SOURCE_HELP: &str = "A pattern, picture or scenario file, - for standard input, a scenario's name or number, `empty`, or `soup`";

#[derive(Args, Clone)]
#[command(next_help_heading = "World (these override the source's own)")]
pub struct WorldOptions {
    /// `conway`, `orthogonal`, or a birth/survival rule such as B36/S23 or B13/S2V
    #[arg(long)]
    rule: Option<Rule>,
    /// How the planes mix: `superposition` or `majority`
    #[arg(long, value_name = "LAW")]
    colours: Option<ColourLaw>,
    /// The board's size, to which a picture is scaled; without one it is infinite
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// `absorb`, `reflect`, `wrap` or `open`, then any of top, right, bottom and left that differ,
    /// as in open,bottom=reflect
    #[arg(long, value_name = "KIND[,SIDE=KIND]...")]
    edges: Option<Edges>,
    /// The colour of a two-state source's cells [default: white]
    #[arg(long, value_name = "NAME")]
    colour: Option<Colour>,
    /// Superpose another pattern in one colour, with its top-left at X,Y; repeatable
    #[arg(long = "layer", value_name = "COLOUR=FILE[@X,Y]")]
    layers: Vec<Layer>,
    /// Set a cell, as in 12:+red@3,-4, or empty it, as in 12:-@3,-4, at generation 12; repeatable
    #[arg(long = "move", value_name = "MOVE")]
    moves: Vec<Move>,
    /// Which soup [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The share of a soup's cells that are alive in each plane [default: 0.5]
    #[arg(long, value_name = "0..1", value_parser = density, allow_negative_numbers = true)]
    density: Option<f64>,
    /// Turn a picture's shades into densities of cells, as suits a photograph
    #[arg(long)]
    dither: bool,
    /// Read a picture as its negative, as suits ink on white paper
    #[arg(long)]
    invert: bool,
    /// Let a small file unpack to as much as a large one may
    #[arg(long)]
    trust: bool,
}

fn density(text: &str) -> Result<f64> {
    Soup::check_density(
        text.parse().map_err(|_| Error::input("the density must be a number from 0 to 1"))?,
    )
}

impl WorldOptions {
    pub fn request(&self, source: PathBuf) -> Request {
        let overrides =
            Overrides { rule: self.rule, law: self.colours, size: self.size, edges: self.edges };
        let Self { colour, seed, density, dither, invert, trust, layers, moves, .. } = self.clone();
        Request { source, overrides, colour, seed, density, dither, invert, trust, layers, moves }
    }
}

/// Opens a source that is to run on all of `engines`, and passes on its notices.
pub fn open(request: &Request, engines: &[Engines]) -> Result<Setup> {
    let setup = request.open(&|world, size, cells| {
        engines.iter().try_for_each(|engines| engines.check_soup(world, size, cells))
    })?;
    setup.notices.iter().for_each(console::notice);
    Ok(setup)
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Engine")]
pub struct AdapterOption {
    /// Part of an adapter's name, or a back end such as `vulkan` or `gl`; see `lifeplus adapters`
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
}

impl AdapterOption {
    pub fn search(&self) -> Search {
        Search {
            listener: Some(Arc::new(console::notice)),
            ..Search::named(self.adapter.as_deref())
        }
    }

    pub fn engines(&self, kind: EngineKind) -> Result<Engines> {
        Engines::choose(kind, &self.search())
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Engine")]
pub struct EngineOptions {
    /// `gpu`, `cpu`, `hashlife`, `reference`, or `auto`: the GPU if there is one, and HashLife for long jumps
    #[arg(long, default_value_t)]
    pub engine: EngineKind,
    #[command(flatten)]
    pub adapter: AdapterOption,
}

impl EngineOptions {
    pub fn engines(&self) -> Result<Engines> {
        if self.adapter.adapter.is_some()
            && !matches!(self.engine, EngineKind::Auto | EngineKind::Gpu)
        {
            console::notice(format_args!(
                "--adapter changes nothing for the {} engine",
                self.engine
            ));
        }
        self.adapter.engines(self.engine)
    }
}
