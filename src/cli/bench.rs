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

/// Time the engines against a naive baseline shader; exits 1 if any results differ
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lifeplus bench --json > report.json\n  lifeplus bench --tune")]
pub struct Arguments {
    /// Instead, time each way of dividing the work on this GPU, and use the fastest from now on
    #[arg(long, group = "instead")]
    tune: bool,
    /// Instead, time boards that double in side from 1024 up to --size [default: 32768x32768]
    #[arg(long, group = "instead")]
    scaling: bool,
    /// Instead, time a board that has mostly settled against a soup
    #[arg(long, group = "instead")]
    settled: bool,
    /// Instead, time a rule of each family against Conway's
    #[arg(long, group = "instead")]
    rules: bool,
    /// Instead, time soup searches, and the CPU's share of a search on the GPU
    #[arg(long, group = "instead", conflicts_with = "size")]
    search: bool,
    /// Instead, time a window's frames while it pans over a running soup [default: 16384x16384]
    #[arg(long, group = "instead")]
    window: bool,
    /// Instead, time frames of the `fractal` scenario against `fractal-small`, and frames of a zoom into the
    /// running `brooch` scenario
    #[arg(long, group = "instead")]
    fractal: bool,
    /// The size of the wrapping soup [default: both 4096x4096 and 256x256x256]
    #[arg(long, value_name = "WxH[xD]")]
    size: Option<Either<Size, Extent>>,
    /// How many times to repeat each timing; the best counts
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = parse::count::<u64>(1..=1000))]
    rounds: u64,
    /// Also save the results, with a chart of each engine's speed against the size of the board; repeatable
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
    /// `None` if there was nothing to compare.
    equal: Option<bool>,
    bytes_per_cell: Option<f64>,
    /// The CPU's time for each tile in each pass of the GPU engine.
    host_seconds: Option<f64>,
    /// The CPU's time for each soup of a search on the GPU.
    host_seconds_a_soup: Option<f64>,
    /// That time, as a fraction of a core's time for a whole soup.
    host_share_of_a_soup: Option<f64>,
    /// The fraction of the GPU's soups that come back to the CPU.
    soups_returned: Option<f64>,
    /// The fraction of that search's soups that the GPU takes.
    soups_on_gpu: Option<f64>,
    /// The GPU engine's speed in a window, as a fraction of its speed without one.
    window_share: Option<f64>,
    unit: &'static str,
    results: Vec<Measurement>,
    /// Set by `--scaling`, so that `--report` need not make another sweep.
    #[serde(skip)]
    sweep: Option<Sweep>,
}

impl Report {
    fn new(backend: &Backend, size: Size, unit: &'static str, outcome: Outcome) -> Self {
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
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        let is_flat_only =
            self.tune || self.scaling || self.settled || self.rules || self.window || self.fractal;
        let size = match self.size {
            Some(Either(Some(size), _)) => size,
            Some(Either(_, Some(Extent([x, y, _])))) if !is_flat_only => Size::new(x, y),
            Some(_) => {
                return Err(Fault::input("that benchmark is for flat boards; use --size WxH"));
            }
            None if self.scaling => Size::new(32768, 32768),
            None if self.window => Size::new(16384, 16384),
            None => Size::new(4096, 4096),
        };
        console::check_outputs(self.json, &self.report)?;
        let files = ReportFile::all(&self.report)?;
        let mut report = if self.window {
            self.time_frames(size)?
        } else if self.fractal {
            let outcome = bench::fractal_frames(self.rounds)?;
            Report::new(&Backend::cpu(), bench::FRAME, FRAME_TIME, outcome)
        } else {
            self.time_engines(size)?
        };
        if self.json { console::print_json(&report) } else { print(&report) }?;
        if !files.is_empty() {
            self.save(&mut report, &files)?;
        }
        Ok(Answer::of(report.equal != Some(false)))
    }

    /// The GPU engine, if there is an adapter, and then the CPU engine.
    fn backends(&self) -> Result<Vec<Backend>> {
        let adapters = self.adapter.control().adapters();
        let first = match self.tune {
            true => Backend::choose(EngineKind::Gpu, &adapters).wait()?,
            false => Backend::tiles(&adapters).wait()?,
        };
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
            |figure: &Measurement| [figure.name.clone(), words::decimal(figure.value * scale, 3)];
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
        let first = &backends[0];
        let mut bar = Bar::new("rounds");
        let progress = &mut |done, total| bar.show(done, total);
        let bench = Bench { backends: &backends, size, rounds: self.rounds, progress };
        let speeds = |outcome| Report::new(first, size, SPEED, outcome);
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
                Ok(Report { sweep: Some(sweep), ..speeds(outcome) })
            }
            _ if self.rules => bench.families().map(speeds),
            _ if self.settled => bench.settled().map(speeds),
            _ if self.search => {
                let (outcome, load) = bench.searches()?;
                let report = Report::new(first, Size::new(16, 16), SOUPS, outcome);
                Ok(Report {
                    host_seconds_a_soup: load.map(|load| load.seconds),
                    host_share_of_a_soup: load.map(|load| load.share_of_a_soup),
                    soups_returned: load.map(|load| load.returned),
                    soups_on_gpu: load.map(|load| load.on_gpu),
                    ..report
                })
            }
            gpu => {
                if self.size.is_none_or(|size| size.1.is_some())
                    && let Some(Err(refusal)) = gpu.map(check_back_end)
                {
                    console::notice(refusal);
                }
                if let Some(Either(_, Some(extent))) = self.size {
                    let report = speeds(bench.volume(extent)?);
                    return Ok(Report { depth: Some(extent.0[2]), ..report });
                }
                let mut outcome = Bench { progress: bench.progress, ..bench }.speed()?;
                if self.size.is_none() {
                    let solid = bench.volume(Extent([256; 3]))?;
                    outcome.figures.extend(solid.figures);
                    outcome.equal = outcome.equal.map(|equal| equal && solid.equal != Some(false));
                }
                Ok(Report {
                    bytes_per_cell: bench::bytes_per_cell(first, size)?,
                    host_seconds: bench::host_time(first, size)?,
                    ..speeds(outcome)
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
        // The large board is compared with the small one, and a view with effects against the same view without.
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

/// Opens the tuning file, so that an unwritable one is reported before anything is timed.
fn tuning_file() -> Result<Destination> {
    let file = tuning::file()?;
    let made = file.parent().map_or(Ok(()), std::fs::create_dir_all);
    made.map_err(|cause| Fault::io(format_args!("cannot write {}", file.display()), cause))?;
    Destination::new(&file)
}

fn remember(destination: &Destination, gpu: &Gpu, shape: Shape) -> Result<()> {
    let file = tuning::file()?;
    let text = tuning::with_shape(&file, &gpu.summary(), shape);
    destination.stage(|out| out.write_all(text.as_bytes()))?.commit()?;
    let file = file.display();
    console::notice(format_args!("{shape} is now used on this adapter, as saved in {file}"));
    Ok(())
}

fn print(report: &Report) -> Result<()> {
    let (heading, scale) = report.scale();
    console::print_with(|out| {
        if let (Some(adapter), Some(shape)) = (&report.adapter, &report.shape) {
            writeln!(out, "gpu: {adapter}, {shape}")?;
            if adapter.kind == AdapterKind::Software {
                writeln!(out, "     This adapter runs on the CPU: these are not GPU speeds.")?;
            }
        }
        writeln!(out, "{}\n\n{:32} {heading:>18}", report.cpu, report.board())?;
        for Measurement { name, value, ratio, relative_to } in &report.results {
            write!(out, "{name:32} {:>18}", words::decimal(value * scale, 3))?;
            if name != relative_to {
                write!(out, " {:>9} × {relative_to}", words::decimal(*ratio, 2))?;
            }
            writeln!(out)?;
        }
        if let Some(bytes) = report.bytes_per_cell {
            writeln!(out, "\nThe baseline is a naive shader: one cell to a texel and a thread.")?;
            writeln!(out, "Two generations take {bytes:.2} bytes a cell of GPU memory.")?;
        }
        if let Some(seconds) = report.host_seconds {
            writeln!(out, "The CPU spends {:.0} ns on each tile in each GPU pass.", seconds * 1e9)?;
        }
        if let Some(seconds) = report.host_seconds_a_soup
            && let [Some(on_gpu), Some(returned), Some(share)] =
                [report.soups_on_gpu, report.soups_returned, report.host_share_of_a_soup]
        {
            let [on_gpu, returned, share] = [on_gpu, returned, share].map(|part| 100.0 * part);
            writeln!(
                out,
                "\nThe GPU takes {on_gpu:.0}% of its search's soups, and the cores take the rest. Of the GPU's, {returned:.1}% come back to the CPU.\n\
                 Each of the GPU's soups costs a core {:.1} µs, which is {share:.1}% of its time for a whole soup.",
                seconds * 1e6
            )?;
        }
        if let Some(share) = report.window_share {
            let percent = share * 100.0;
            writeln!(
                out,
                "\nAt full speed the window keeps {percent:.0}% of the speed with no window."
            )?;
        }
        match report.equal {
            Some(true) => writeln!(out, "The results are equal."),
            Some(false) => writeln!(out, "The results are DIFFERENT."),
            None => Ok(()),
        }
    })
}
