//! `lifeplus bench`.

use super::Answer;
use super::console::{self, Progress};
use super::options::AdapterOption;
use crate::Result;
use crate::device::AdapterKind;
use crate::model::Size;
use crate::study::bench::{Report, bench};

/// Time the GPU engine against a one-cell-an-invocation shader; exits 1 if their results differ
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lifeplus bench --size 8192x8192 --json")]
pub struct Arguments {
    /// The size of the wrapping soup
    #[arg(long, value_name = "WxH", default_value = "4096x4096")]
    size: Size,
    /// How many times to time each; the best counts
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=1000))]
    rounds: u64,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    adapter: AdapterOption,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        let gpu = self.adapter.search().open()?;
        let mut progress = Progress::new("rounds");
        let report = bench(&gpu, self.size, self.rounds, |done, total| progress.show(done, total))?;
        drop(progress);
        if self.json { console::print_json(&report) } else { print(&report) }?;
        Ok(if report.equal { Answer::Yes } else { Answer::No })
    }
}

fn print(report: &Report) -> Result<()> {
    console::print_with(|out| {
        writeln!(out, "{}×{} wrapping soup on {}", report.width, report.height, report.adapter)?;
        if report.adapter.kind == AdapterKind::Software {
            writeln!(out, "This adapter runs shaders on the CPU: these are not a GPU's figures.")?;
        }
        writeln!(out, "\n{:20} {:>20} {:>12}", "", "10⁹ colour cells/s", "× baseline")?;
        for speed in &report.results {
            writeln!(
                out,
                "{:20} {:20.3} {:12.1}",
                speed.name,
                speed.cells_per_second / 1e9,
                speed.times_baseline
            )?;
        }
        writeln!(
            out,
            "\nThe baseline is Conway's rule with one cell to a texel and an invocation."
        )?;
        writeln!(out, "The results are {}.", if report.equal { "equal" } else { "DIFFERENT" })?;
        writeln!(
            out,
            "Two generations take {:.2} bytes a cell of GPU memory.",
            report.bytes_per_cell
        )
    })
}
