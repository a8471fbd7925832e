//! `lifeplus adapters`.

use serde::Serialize;

use super::options::AdapterOption;
use super::progress::Bar;
use super::{Answer, console};
use crate::device::{AdapterSummary, Wait};
use crate::engine::gpu::GpuEngine;
use crate::engine::kernel_check::AnyKernel;
use crate::fault::{Cause, Result};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lifeplus adapters --json\n  lifeplus adapters --test --adapter vulkan"
)]
pub struct Arguments {
    /// Check each adapter's shaders against the plain reference engine; exits 1 if any is wrong
    #[arg(long)]
    test: bool,
    /// Print the list as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    adapter: AdapterOption,
}

#[derive(Serialize)]
struct Report {
    adapters: Vec<Listing>,
}

#[derive(Serialize)]
struct Listing {
    #[serde(flatten)]
    summary: AdapterSummary,
    /// The side of the largest full square board that the adapter's limits allow. Memory may run out sooner.
    largest_side: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    kernel: String,
    /// `None` if the kernel passed.
    fault: Option<String>,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        let found = match self.adapter.control().adapters().all().wait() {
            Err(fault) if fault.cause == Cause::NoGpu && !self.test => {
                console::notice(fault);
                Vec::new()
            }
            found => found?,
        };
        let mut adapters = Vec::new();
        for adapter in &found {
            let listing = Listing {
                summary: AdapterSummary::of(adapter),
                largest_side: GpuEngine::largest_side(adapter),
                tests: if self.test { test(adapter)? } else { Vec::new() },
            };
            if !self.json {
                print(&listing)?;
            }
            adapters.push(listing);
        }
        let is_sound =
            adapters.iter().flat_map(|listing| &listing.tests).all(|test| test.fault.is_none());
        if self.json {
            console::print_json(&Report { adapters })?;
        }
        Ok(Answer::of(is_sound))
    }
}

fn test(adapter: &wgpu::Adapter) -> Result<Vec<Test>> {
    let mut bar = Bar::new("kernels");
    let verdicts = AnyKernel::check_all(adapter, |done, total| bar.show(done, total)).wait()?;
    let test = |(kernel, verdict): (AnyKernel, Result<()>)| Test {
        kernel: kernel.to_string(),
        fault: verdict.err().map(|fault| fault.to_string()),
    };
    Ok(verdicts.into_iter().map(test).collect())
}

fn print(Listing { summary, largest_side: side, tests }: &Listing) -> Result<()> {
    console::print_with(|out| {
        writeln!(out, "{summary}\n    {}; full boards up to {side}×{side}", summary.driver)?;
        for Test { kernel, fault } in tests {
            match fault {
                None => writeln!(out, "    ok      {kernel}"),
                Some(fault) => writeln!(out, "    FAILED  {kernel}: {fault}"),
            }?;
        }
        if !tests.is_empty() {
            let passed = tests.iter().filter(|test| test.fault.is_none()).count();
            let total = tests.len();
            writeln!(out, "    {passed} of {total} kernels agree with the reference engine")?;
        }
        Ok(())
    })
}
