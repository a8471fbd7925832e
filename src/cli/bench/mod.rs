//! `lifeplus bench`.

mod report;

use std::path::PathBuf;

use self::report::{FRAME_TIME, Report, SOUPS, SPEED};
use super::options::AdapterOption;
use super::progress::Bar;
use super::{Answer, console};
use crate::bench::{self, Bench};
#[cfg(feature = "window")]
use crate::bench::{Measurement, Outcome};
use crate::device::{Gpu, Wait};
use crate::engine::gpu::{Shape, tuning};
use crate::engine::volume::gpu::check_back_end;
use crate::engine::{Backend, EngineKind};
use crate::export::report::ReportFile;
use crate::fault::{Fault, Result};
use crate::format::Destination;
use crate::model::{Extent, Size, World};
use crate::options::Either;
use crate::parse;
use crate::study::sweep::Plan;
#[cfg(feature = "window")]
use crate::viewer::frame_times::{self, FrameTimes};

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
        if self.json { console::print_json(&report) } else { report.print() }?;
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
        found.save(&backends, &sweep, files)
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
