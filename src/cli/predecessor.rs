//! `lifeplus predecessor`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::Answer;
use super::console::{self, Progress};
use super::interrupt::Interrupt;
use super::options::{self, SOURCE_HELP, WorldOptions};
use crate::device::Wait;
use crate::engine::{Backend, Run};
use crate::export::{Export, Exportable, Kind, Options};
use crate::fault::{Fault, Result};
use crate::format::{Notes, Place, Role, check_claims};
use crate::model::{Board, Population};
use crate::study::predecessor::{self, DEEPEST, Finding, Query, Verdict, WIDEST_MARGIN, Wanted};
use crate::words;

/// Find a board that becomes this one, or prove that none does
#[derive(clap::Args)]
#[command(after_help = "Exits 1 if there is none, and 3 if time runs out.

Example:
  lifeplus predecessor scenarios/figures/glider.rle --depth 2 --minimal -o ancestor.rle")]
pub struct Arguments {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// How many generations to go back
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = words::count::<u64>(1..=DEEPEST))]
    depth: u64,
    /// How far ancestors may reach beyond the target's bounding box, towards an open side
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = words::count::<u64>(0..=WIDEST_MARGIN))]
    margin: u64,
    /// Give up after so many seconds
    #[arg(long, value_name = "S", default_value = "60", value_parser = seconds)]
    timeout: Duration,
    /// Find the one with the fewest tokens, or the best so far when time runs out
    #[arg(long)]
    minimal: bool,
    /// List up to so many different ones
    #[arg(long, value_name = "N", conflicts_with = "minimal", value_parser = words::count::<u16>(1..=10_000))]
    count: Option<u16>,
    /// Save it, at generation 0; with --count, the others go to FILE-2, FILE-3 and so on; repeatable
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldOptions,
}

fn seconds(text: &str) -> Result<Duration> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| Fault::input("give a number of seconds, such as 30 or 0.5"))
}

#[derive(Serialize)]
struct Report {
    result: Verdict,
    depth: u64,
    planes: Vec<&'static str>,
    count: usize,
    complete: bool,
    ancestors: Vec<Ancestor>,
    seconds: f64,
}

#[derive(Serialize)]
struct Ancestor {
    population: Population,
    rle: String,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        let export = self.export(0)?;
        console::check_json(self.json, export.claims())?;
        let request = self.world.request(self.source.clone());
        let setup = options::open_flat(&request)?;
        let files = self.outputs.iter().filter(|path| matches!(Place::of(path), Place::File(_)));
        let further = files.flat_map(|path| {
            (1..self.count.unwrap_or(1))
                .map(|index| (Role::FurtherOutput, numbered(path, index.into())))
        });
        check_claims(request.claims(&setup.layer_files).chain(export.claims()).chain(further))?;
        setup.late_moves(0).iter().for_each(console::notice);
        let (target, _) = setup.after_first_moves()?;
        let wanted = if self.minimal {
            Wanted::Minimal
        } else {
            Wanted::Some(self.count.unwrap_or(1).into())
        };
        let Self { depth, margin, timeout, .. } = self;
        let mut query = Query { depth, margin, timeout, wanted, is_confined: false };
        query.fit(&target)?.iter().for_each(console::notice);
        let on_target = &mut Run::start(&Backend::cpu(), &target, &[]).wait()?;
        Board::check(&export, on_target).wait()?.iter().for_each(console::notice);

        let interrupt = Interrupt::catch();
        let began = Instant::now();
        let mut bar = Progress::counter();
        let finding = query
            .search(&target, |predecessor::Progress { elapsed, conflicts, fewest }| {
                let best =
                    fewest.map_or(String::new(), |tokens| format!("; {tokens} tokens so far"));
                let spent = elapsed.as_secs();
                let conflicts = words::counted(conflicts, "dead end");
                bar.say(format!(
                    "searching: {spent} of {} s, {conflicts}{best}",
                    timeout.as_secs_f64()
                ));
                interrupt.flow()
            })
            .wait()?;
        drop(bar);
        self.report(&query, &target, &finding, began.elapsed())?;
        Ok(match finding.verdict {
            _ if interrupt.has_come() => Answer::Interrupted,
            Verdict::Found => Answer::Yes,
            Verdict::GardenOfEden | Verdict::NoneWithinMargin => Answer::No,
            Verdict::Timeout => Answer::OutOfTime,
        })
    }

    fn report(
        &self,
        query: &Query,
        target: &Board,
        finding: &Finding,
        time: Duration,
    ) -> Result<()> {
        let mut ancestors = Vec::new();
        for (index, cells) in finding.ancestors.iter().enumerate() {
            let board = query.board_of(cells, target)?;
            if !self.outputs.is_empty() {
                let run = &mut Run::start(&Backend::cpu(), &board, &[]).wait()?;
                self.export(index)?.save(run, &Notes::default(), Vec::new()).wait()?;
            } else if !self.json {
                let frame =
                    board.world.space.closed().filter(|_| !query.is_confined).or(cells.bounds());
                let frame = frame.unwrap_or(board.world.space.frame(None));
                console::print(frame)?;
                console::print_cells(cells, frame)?;
            }
            if self.json {
                let mut rle = Vec::new();
                board.write_rle(&mut rle).map_err(|cause| Fault::limit(cause.to_string()))?;
                let population = cells.census().population;
                let rle = String::from_utf8_lossy(&rle).into();
                ancestors.push(Ancestor { population, rle });
            }
        }
        if !self.json {
            let advice =
                if finding.verdict == Verdict::Timeout { "; --timeout allows longer" } else { "" };
            let said = query.describe(finding, target);
            return console::summarise(
                format_args!("{said} ({:.2} s){advice}", time.as_secs_f64()),
                &self.export(0)?,
            );
        }
        console::print_json(&Report {
            result: finding.verdict,
            depth: self.depth,
            planes: predecessor::planes_of(finding, target).collect(),
            count: ancestors.len(),
            complete: finding.is_complete,
            ancestors,
            seconds: time.as_secs_f64(),
        })
    }

    /// The files for one of the ancestors.
    fn export(&self, index: usize) -> Result<Export> {
        let mut export = Export::new(Options::default());
        for path in &self.outputs {
            let kind = Kind::of(path)?;
            if kind.is_film() || kind == Kind::Csv {
                return Err(Fault::input(format!(
                    "cannot write {}: save the ancestor as .rle, and film it with `lifeplus run`",
                    path.display()
                )));
            }
            export.add(kind, &numbered(path, index))?;
        }
        Ok(export)
    }
}

/// `a.rle.gz`, then `a-2.rle.gz`.
fn numbered(path: &Path, index: usize) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    match name.split_once('.').filter(|_| index > 0) {
        Some((stem, extensions)) => {
            path.with_file_name(format!("{stem}-{}.{extensions}", index + 1))
        }
        None => path.into(),
    }
}
