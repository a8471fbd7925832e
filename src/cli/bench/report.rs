//! The results of `lifeplus bench`: as JSON, as text and as a page with a chart.

use serde::Serialize;

use crate::bench::{Measurement, Outcome};
use crate::cli::console;
use crate::device::{AdapterKind, AdapterSummary, Gpu, Wait};
use crate::engine::Backend;
use crate::export::report::{Panel, Report as Page, ReportFile};
use crate::fault::Result;
use crate::model::{Extent, Size};
use crate::study::sweep::Sweep;
use crate::words;

pub const SPEED: &str = "colour cells a second";
pub const SOUPS: &str = "soups a second";
pub const FRAME_TIME: &str = "seconds a frame";

#[derive(Serialize)]
pub struct Report {
    pub version: &'static str,
    pub system: String,
    pub adapter: Option<AdapterSummary>,
    pub shape: Option<String>,
    pub cpu: String,
    pub width: u64,
    pub height: u64,
    pub depth: Option<u64>,
    /// `None` if there was nothing to compare.
    pub equal: Option<bool>,
    pub bytes_per_cell: Option<f64>,
    /// The CPU's time for each tile in each pass of the GPU engine.
    pub host_seconds: Option<f64>,
    /// The CPU's time for each soup of a search on the GPU.
    pub host_seconds_a_soup: Option<f64>,
    /// That time, as a fraction of a core's time for a whole soup.
    pub host_share_of_a_soup: Option<f64>,
    /// The fraction of the GPU's soups that come back to the CPU.
    pub soups_returned: Option<f64>,
    /// The fraction of that search's soups that the GPU takes.
    pub soups_on_gpu: Option<f64>,
    /// The GPU engine's speed in a window, as a fraction of its speed without one.
    pub window_share: Option<f64>,
    pub unit: &'static str,
    pub results: Vec<Measurement>,
    /// Set by `--scaling`, so that `--report` need not make another sweep.
    #[serde(skip)]
    pub sweep: Option<Sweep>,
}

impl Report {
    pub fn new(backend: &Backend, size: Size, unit: &'static str, outcome: Outcome) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION"),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            adapter: backend.gpu().map(Gpu::summary),
            shape: match backend {
                Backend::Gpu(_, shape) => Some(shape.to_string()),
                _ => None,
            },
            cpu: Backend::cpu().to_string(),
            width: size.width,
            height: size.height,
            depth: None,
            equal: outcome.equal,
            bytes_per_cell: None,
            host_seconds: None,
            host_seconds_a_soup: None,
            host_share_of_a_soup: None,
            soups_returned: None,
            soups_on_gpu: None,
            window_share: None,
            unit,
            results: outcome.figures,
            sweep: None,
        }
    }

    /// The heading of the results, and the factor that converts them to its unit.
    fn scale(&self) -> (&'static str, f64) {
        match self.unit {
            SPEED => ("10⁹ colour cells/s", 1e-9),
            SOUPS => ("1,000 soups/s", 1e-3),
            _ => ("a frame, ms", 1e3),
        }
    }

    fn board(&self) -> String {
        self.depth.map_or(Size::new(self.width, self.height).to_string(), |depth| {
            Extent([self.width, self.height, depth]).to_string()
        })
    }

    pub fn save(&self, backends: &[Backend], sweep: &Sweep, files: &[ReportFile]) -> Result<()> {
        let (heading, scale) = self.scale();
        let row =
            |figure: &Measurement| [figure.name.clone(), words::decimal(figure.value * scale, 3)];
        let rows = [[self.board(), heading.into()]].into_iter().chain(self.results.iter().map(row));
        let verdict = match self.equal {
            Some(true) => "equal: the engines agree on every cell that was checked",
            Some(false) => "different: the engines do not agree",
            None => "nothing was compared",
        };
        let page = Page {
            title: "Life+ benchmark",
            verdict,
            is_equal: self.equal != Some(false),
            timing: None,
            backends,
            sweep,
            panel: Panel::Table(rows.collect()),
        };
        page.save(files).wait()
    }

    pub fn print(&self) -> Result<()> {
        let (heading, scale) = self.scale();
        console::print_with(|out| {
            if let (Some(adapter), Some(shape)) = (&self.adapter, &self.shape) {
                writeln!(out, "gpu: {adapter}, {shape}")?;
                if adapter.kind == AdapterKind::Software {
                    writeln!(out, "     This adapter runs on the CPU: these are not GPU speeds.")?;
                }
            }
            writeln!(out, "{}\n\n{:32} {heading:>18}", self.cpu, self.board())?;
            for Measurement { name, value, ratio, relative_to } in &self.results {
                write!(out, "{name:32} {:>18}", words::decimal(value * scale, 3))?;
                if name != relative_to {
                    write!(out, " {:>9} × {relative_to}", words::decimal(*ratio, 2))?;
                }
                writeln!(out)?;
            }
            if let Some(bytes) = self.bytes_per_cell {
                writeln!(
                    out,
                    "\nThe baseline is a naive shader: one cell to a texel and a thread."
                )?;
                writeln!(out, "Two generations take {bytes:.2} bytes a cell of GPU memory.")?;
            }
            if let Some(seconds) = self.host_seconds {
                writeln!(
                    out,
                    "The CPU spends {:.0} ns on each tile in each GPU pass.",
                    seconds * 1e9
                )?;
            }
            if let Some(seconds) = self.host_seconds_a_soup
                && let [Some(on_gpu), Some(returned), Some(share)] =
                    [self.soups_on_gpu, self.soups_returned, self.host_share_of_a_soup]
            {
                let [on_gpu, returned, share] = [on_gpu, returned, share].map(|part| 100.0 * part);
                writeln!(
                    out,
                    "\nThe GPU takes {on_gpu:.0}% of its search's soups, and the cores take the rest. Of the GPU's, {returned:.1}% come back to the CPU.\n\
                 Each of the GPU's soups costs a core {:.1} µs, which is {share:.1}% of its time for a whole soup.",
                    seconds * 1e6
                )?;
            }
            if let Some(share) = self.window_share {
                let percent = share * 100.0;
                writeln!(
                    out,
                    "\nAt full speed the window keeps {percent:.0}% of the speed with no window."
                )?;
            }
            match self.equal {
                Some(true) => writeln!(out, "The results are equal."),
                Some(false) => writeln!(out, "The results are DIFFERENT."),
                None => Ok(()),
            }
        })
    }
}
