//! `lifeplus bench`.

use std::path::PathBuf;

use serde::Serialize;

use super::options::AdapterOption;
use super::progress::Bar;
use super::{Answer, console};
use crate::bench::{self, Bench, Measurement, Outcome};
use crate::device::{AdapterKind, AdapterSummary, Gpu, Wait};
use crate::engine::gpu::{Shape, tuning};
use crate::engine::volume::gpu::check_back_end;
use crate::engine::{Backend, EngineKind};
use crate::export::report::{self, Panel, ReportFile};
use crate::fault::{Fault, Result};
use crate::format::Destination;
use crate::model::{Extent, Size, World};
use crate::options::Either;
use crate::study::sweep::{Plan, Sweep};
#[cfg(feature = "window")]
use crate::viewer::frame_times::{self, FrameTimes};
use crate::{parse, words};

const SPEED: &str = "colour cells a second";
const SOUPS: &str = "soups a second";
const FRAME_TIME: &str = "seconds a frame";

/// Time the engines against a one-cell-an-invocation shader; exits 1 if any results differ
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lifeplus bench --json > report.json\n  lifeplus bench --tune")]
pub struct Arguments {
    /// Instead, time every kernel shape on this adapter, and remember the best
    #[arg(long, group = "instead")]
    tune: bool,
    /// Instead, time boards that double in side from 1024 up to the size [default: 32768x32768]
    #[arg(long, group = "instead")]
    scaling: bool,
    /// Instead, time a board that has mostly settled against a soup
    #[arg(long, group = "instead")]
    settled: bool,
    /// Instead, time a rule of each family against Conway's
    #[arg(long, group = "instead")]
    rules: bool,
    /// Instead, time soup searches, and the host's share of one on the GPU
    #[arg(long, group = "instead", conflicts_with = "size")]
    search: bool,
    /// Instead, time a window's frames while it pans over a running soup [default: 16384x16384]
    #[arg(long, group = "instead")]
    window: bool,
    /// Instead, time frames of the `fractal` scenario against those of `fractal-small`, and
    /// frames of a living dive through `brooch`
    #[arg(long, group = "instead")]
    fractal: bool,
    /// The size of the wrapping soup [default: both 4096x4096 and 256x256x256]
    #[arg(long, value_name = "WxH[xD]")]
    size: Option<Either<Size, Extent>>,
    /// How many times to time each; the best counts
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = parse::count::<u64>(1..=1000))]
    rounds: u64,
    /// Also save the figures, with a chart of each engine's rate against the size of the board; repeatable
    #[arg(long, value_name = "FILE.svg|png|html")]
    report: Vec<PathBuf>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    adapter: AdapterOption,
}

#[derive(Serialize)]
struct Report {
    version: &'static str,
    system: String,
    adapter: Option<AdapterSummary>,
    shape: Option<String>,
    cpu: String,
    width: u64,
    height: u64,
    depth: Option<u64>,
    /// Null if there was nothing to compare.
    equal: Option<bool>,
    bytes_per_cell: Option<f64>,
    /// The host's, for each tile in each pass of the GPU engine.
    host_seconds: Option<f64>,
    /// The host's, for each soup of a search on the GPU.
    host_seconds_a_soup: Option<f64>,
    /// The share of its speed with no window that the GPU engine keeps in one.
    window_share: Option<f64>,
    unit: &'static str,
    results: Vec<Measurement>,
    /// If the benchmark was itself one.
    #[serde(skip)]
    sweep: Option<Sweep>,
}

impl Report {
    fn new(backend: &Backend, size: Size, unit: &'static str, outcome: Outcome) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION"),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            adapter: backend.gpu().map(Gpu::summary),
            shape: if let Backend::Gpu(_, shape) = backend {
                Some(shape.to_string())
            } else {
                None
            },
            cpu: Backend::cpu().to_string(),
            width: size.width,
            height: size.height,
            depth: None,
            equal: outcome.equal,
            bytes_per_cell: None,
            host_seconds: None,
            host_seconds_a_soup: None,
            window_share: None,
            unit,
            results: outcome.figures,
            sweep: None,
        }
    }

    /// The heading of the figures, and what they are multiplied by to suit it.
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
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        let side = if self.scaling {
            32768
        } else if self.window {
            16384
        } else {
            4096
        };
        let is_plain = !(self.tune
            || self.scaling
            || self.settled
            || self.rules
            || self.window
            || self.fractal);
        let size = match self.size {
            Some(Either(None, Some(Extent([width, height, _])))) if is_plain => {
                Size::new(width, height)
            }
            Some(Either(size, _)) => {
                size.ok_or_else(|| Fault::input("that benchmark is for flat boards"))?
            }
            None => Size::new(side, side),
        };
        console::check_outputs(self.json, &self.report)?;
        let files = ReportFile::all(&self.report)?;
        let mut report = match (self.window, self.fractal) {
            (true, _) => self.time_frames(size)?,
            (_, true) => Report::new(
                &Backend::cpu(),
                bench::FRAME,
                FRAME_TIME,
                bench::fractal_frames(self.rounds)?,
            ),
            _ => self.time_engines(size)?,
        };
        if self.json { console::print_json(&report) } else { print(&report) }?;
        if !files.is_empty() {
            self.save(&mut report, &files)?;
        }
        Ok(if report.equal == Some(false) { Answer::No } else { Answer::Yes })
    }

    /// The GPU engine, if there is an adapter, and then the CPU engine.
    fn backends(&self) -> Result<Vec<Backend>> {
        let first = if self.tune {
            Backend::choose(EngineKind::Gpu, &self.adapter.control().adapters()).wait()
        } else {
            Backend::tiles(&self.adapter.control().adapters()).wait()
        }?;
        Ok(first.gpu().is_some().then_some(first).into_iter().chain([Backend::cpu()]).collect())
    }

    fn save(&self, found: &mut Report, files: &[ReportFile]) -> Result<()> {
        let backends = self.backends()?;
        let mut bar = Bar::new("sizes");
        let progress = |done: u64, total: u64| {
            bar.show(done, total);
            Ok(())
        };
        let sweep = match found.sweep.take() {
            Some(sweep) => sweep,
            None => Plan::brief(World::default()).sweep(&backends, progress).wait()?,
        };
        found.equal = sweep.differs_at.map(|_| false).or(found.equal);
        let (heading, scale) = found.scale();
        let row =
            |figure: &Measurement| [figure.name.clone(), format!("{:.3}", figure.value * scale)];
        let rows =
            [[found.board(), heading.into()]].into_iter().chain(found.results.iter().map(row));
        let verdict = match found.equal {
            Some(true) => "equal: the engines agree on every cell that was checked",
            Some(false) => "different: the engines do not agree",
            None => "nothing was compared",
        };
        let report = report::Report {
            title: "Life+ benchmark",
            verdict,
            is_equal: found.equal != Some(false),
            timing: None,
            backends: &backends,
            sweep: &sweep,
            panel: Panel::Table(rows.collect()),
        };
        report.save(files).wait()
    }

    fn time_engines(&self, size: Size) -> Result<Report> {
        let backends = self.backends()?;
        let first = backends[0].clone();
        let mut bar = Bar::new("rounds");
        let bench = Bench {
            backends: &backends,
            size,
            rounds: self.rounds,
            progress: &mut |done, total| bar.show(done, total),
        };
        match first.gpu() {
            Some(gpu) if self.tune => {
                let file = tuning_file()?;
                let (outcome, best) = bench.shapes(gpu)?;
                drop(bar);
                if outcome.equal == Some(true) {
                    remember(&file, gpu, best)?;
                }
                Ok(Report::new(&Backend::Gpu(gpu.clone(), best), size, SPEED, outcome))
            }
            _ if self.scaling => {
                let (outcome, sweep) = bench.scaling()?;
                Ok(Report { sweep: Some(sweep), ..Report::new(&first, size, SPEED, outcome) })
            }
            _ if self.rules => Ok(Report::new(&first, size, SPEED, bench.families()?)),
            _ if self.search => {
                let (outcome, host_seconds_a_soup) = bench.searches()?;
                Ok(Report {
                    host_seconds_a_soup,
                    ..Report::new(&first, Size::new(16, 16), SOUPS, outcome)
                })
            }
            _ if self.settled => Ok(Report::new(&first, size, SPEED, bench.settled()?)),
            _ => {
                if self.size.is_none_or(|size| size.1.is_some()) {
                    first
                        .gpu()
                        .and_then(|gpu| check_back_end(gpu).err())
                        .iter()
                        .for_each(console::notice);
                }
                if let Some(Either(_, Some(extent))) = self.size {
                    let report = Report::new(&first, size, SPEED, bench.volume(extent)?);
                    return Ok(Report { depth: Some(extent.0[2]), ..report });
                }
                let Bench { backends, rounds, progress, .. } = bench;
                let mut outcome = Bench { backends, size, rounds, progress }.speed()?;
                if self.size.is_none() {
                    let solid =
                        Bench { backends, size, rounds, progress }.volume(Extent([256; 3]))?;
                    outcome.figures.extend(solid.figures);
                    outcome.equal = outcome.equal.map(|equal| equal && solid.equal != Some(false));
                }
                let report = Report::new(&first, size, SPEED, outcome);
                let bytes_per_cell = bench::bytes_per_cell(&first, size)?;
                Ok(Report {
                    bytes_per_cell,
                    host_seconds: bench::host_time(&first, size)?,
                    ..report
                })
            }
        }
    }

    #[cfg(not(feature = "window"))]
    fn time_frames(&self, _: Size) -> Result<Report> {
        Err(Fault::input(super::NO_WINDOW))
    }

    #[cfg(feature = "window")]
    fn time_frames(&self, size: Size) -> Result<Report> {
        let sizes = [Size::new(64, 64), size];
        let FrameTimes { medians, share, backend } =
            frame_times::measure(self.adapter.control().adapters(), |backend, board| {
                bench::boards::soup(sizes[board], std::slice::from_ref(backend))
            })?;
        // A large board is set against the small one, and a look against the same board without it.
        let figures = (0..frame_times::VIEWS.len()).flat_map(|view| {
            let name = |board: usize, view: usize| {
                format!("{}, {}", sizes[board], frame_times::VIEWS[view])
            };
            [0, 1].map(|board| {
                let (other, plain) = if view % 2 == 1 { (board, view - 1) } else { (0, view) };
                Measurement {
                    name: name(board, view),
                    value: medians[board][view].as_secs_f64(),
                    ratio: medians[board][view].div_duration_f64(medians[other][plain]),
                    relative_to: name(other, plain),
                }
            })
        });
        let outcome = Outcome { figures: figures.collect(), equal: None };
        Ok(Report { window_share: Some(share), ..Report::new(&backend, size, FRAME_TIME, outcome) })
    }
}

/// Found to be writable before anything is timed.
fn tuning_file() -> Result<Destination> {
    let file = tuning::file()?;
    let made = file.parent().map_or(Ok(()), std::fs::create_dir_all);
    made.map_err(|cause| Fault::input(format!("cannot write {}: {}", file.display(), cause)))?;
    Ok(Destination::new(&file)?)
}

fn remember(destination: &Destination, gpu: &Gpu, shape: Shape) -> Result<()> {
    let file = tuning::file()?;
    let text = tuning::with_shape(&file, &gpu.summary(), shape);
    destination.stage(|out| out.write_all(text.as_bytes()))?.commit()?;
    console::notice(format_args!(
        "{shape} is now used on this adapter, as saved in {}",
        file.display()
    ));
    Ok(())
}

fn print(report: &Report) -> Result<()> {
    let (heading, scale) = report.scale();
    console::print_with(|out| {
        if let (Some(adapter), Some(shape)) = (&report.adapter, &report.shape) {
            writeln!(out, "gpu: {adapter}, {shape}")?;
            if adapter.kind == AdapterKind::Software {
                writeln!(
                    out,
                    "     This adapter runs shaders on the CPU: these are not a GPU's figures."
                )?;
            }
        }
        writeln!(out, "{}\n\n{:32} {heading:>18}", report.cpu, report.board())?;
        for Measurement { name, value, ratio, relative_to } in &report.results {
            let comparison = if name == relative_to {
                String::new()
            } else {
                format!(" {ratio:9.2} × {relative_to}")
            };
            writeln!(out, "{name:32} {:18.3}{comparison}", value * scale)?;
        }
        if let Some(bytes) = report.bytes_per_cell {
            writeln!(
                out,
                "\nThe baseline is Conway's rule with one cell to a texel and an invocation."
            )?;
            writeln!(out, "Two generations take {bytes:.2} bytes a cell of GPU memory.")?;
        }
        if let Some(seconds) = report.host_seconds {
            writeln!(out, "The host spends {:.0} ns on each tile in each pass.", seconds * 1e9)?;
        }
        if let Some(seconds) = report.host_seconds_a_soup {
            writeln!(
                out,
                "\nThe host is busy for {:.1}% of a search on gpu, and could keep up with {} soups a second.",
                100.0 * seconds * report.results[0].value,
                words::rate(seconds.recip())
            )?;
        }
        if let Some(share) = report.window_share {
            writeln!(
                out,
                "\nAt full speed the window keeps {:.0}% of the speed with no window.",
                share * 100.0
            )?;
        }
        match report.equal {
            Some(equal) => {
                writeln!(out, "The results are {}.", if equal { "equal" } else { "DIFFERENT" })
            }
            None => Ok(()),
        }
    })
}
