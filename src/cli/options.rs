//! The options that several commands share, but for a source's and an output's, which are the library's.

use std::path::PathBuf;

use clap::Args;

use crate::api::options::{Suggesting, WorldOptions};
use crate::{Control, EngineKind, Source};

pub const SOURCE_HELP: &str = "A pattern, picture or scenario file, - for standard input, the name of a scenario or a figure, an apgcode, `empty`, or `soup`";

pub fn source(name: PathBuf, world: &WorldOptions) -> Source {
    Source::of(world.request(name))
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Engine")]
pub struct AdapterOption {
    /// Part of an adapter's name, or a back end such as `vulkan` or `gl`; see `lifeplus adapters`
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
}

impl AdapterOption {
    pub fn control(&self) -> Control {
        self.adapter.iter().fold(Control::default(), Control::adapter)
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Engine")]
pub struct EngineOptions {
    /// `gpu`, `cpu`, `hashlife`, `reference`, or `auto`: whichever is found to be fastest
    #[arg(long, default_value_t)]
    #[arg(hide_possible_values = true, value_parser = Suggesting::<EngineKind>::names(EngineKind::ALL.map(EngineKind::name)))]
    pub engine: EngineKind,
    #[command(flatten)]
    pub adapter: AdapterOption,
}

impl EngineOptions {
    pub fn control(&self) -> Control {
        self.adapter.control().engine(self.engine)
    }
}
