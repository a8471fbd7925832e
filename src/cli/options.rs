//! The options that several commands share.

use std::path::PathBuf;

use clap::Args;

use super::flags::{Flags, vocabulary};
use super::suggestions::suggesting;
use crate::source::Request;
use crate::{Control, EngineKind, Source};

pub const SOURCE_HELP: &str = "A pattern, picture or scenario file; - for standard input; a name from `lifeplus scenarios` or `lifeplus figures`; an apgcode; `empty`; or `soup`";

pub type WorldFlags = Flags<Request>;

/// A control whose messages name options as flags.
pub fn control() -> Control {
    Control::default().with_vocabulary(vocabulary)
}

pub fn source<const COUNT: usize>(name: PathBuf, flags: &Flags<Request, COUNT>) -> Source {
    Source::of(Request { source: name, ..flags.0.clone() })
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Engine")]
pub struct AdapterOption {
    /// Which GPU: part of a name from `lifeplus adapters`, or a back end such as `vulkan` or `gl`
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
}

impl AdapterOption {
    pub fn control(&self) -> Control {
        self.adapter.iter().fold(control(), Control::adapter)
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Engine")]
pub struct EngineOptions {
    /// `gpu`, `cpu`, `hashlife`, `reference`, or `auto`: whichever is found to be fastest
    #[arg(long, default_value_t)]
    #[arg(hide_possible_values = true, value_parser = suggesting::<EngineKind>(EngineKind::ALL.map(EngineKind::name)))]
    pub engine: EngineKind,
    #[command(flatten)]
    pub adapter: AdapterOption,
}

impl EngineOptions {
    pub fn control(&self) -> Control {
        self.adapter.control().engine(self.engine)
    }
}
