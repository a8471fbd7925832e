//! `lifeplus adapters`.

use serde::Serialize;

use super::{Answer, console};
use crate::Result;
use crate::device::{AdapterSummary, NO_ADAPTER, Search};
use crate::engine::gpu::GpuEngine;

/// List the GPU adapters, the one that is used by default first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lifeplus adapters --json")]
pub struct Arguments {
    /// Print the list as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    adapters: Vec<Listing>,
}

#[derive(Serialize)]
struct Listing {
    #[serde(flatten)]
    summary: AdapterSummary,
    /// Of a square that is full of life, as far as the adapter's limits go. Memory may end sooner.
    largest_side: u64,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        let listing = |adapter: &wgpu::Adapter| Listing {
            summary: AdapterSummary::of(adapter),
            largest_side: GpuEngine::largest_side(&adapter.limits()),
        };
        let adapters: Vec<Listing> = Search::default().all().iter().map(listing).collect();
        if adapters.is_empty() {
            console::notice(NO_ADAPTER);
        }
        if self.json {
            console::print_json(&Report { adapters })?;
        } else {
            for Listing { summary, largest_side: side } in adapters {
                let driver = &summary.driver;
                console::print(format_args!(
                    "{summary}\n    {driver}; full boards up to {side}×{side}"
                ))?;
            }
        }
        Ok(Answer::Yes)
    }
}
