//! `lifeplus compare`.

use std::path::PathBuf;

use super::options::{self, AdapterOption, SOURCE_HELP, WorldFlags};
use super::progress::with_generation_bar;
use super::{Answer, console};
use crate::fault::{Fault, Result};
use crate::{Compare, EngineKind, parse};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lifeplus compare\n  lifeplus compare marble -g 1000 --report marble.html\n  lifeplus compare soup --size 4096x4096 --edges wrap -g 1000"
)]
pub struct Arguments {
    #[arg(help = SOURCE_HELP)]
    source: Option<PathBuf>,
    /// How many generations to advance [default: a scenario's run length, else 0]
    #[arg(short, long, value_name = "N", allow_negative_numbers = true, value_parser = parse::generation)]
    generations: Option<u64>,
    /// The two engines: any of `gpu`, `cpu`, `hashlife` and `reference`
    #[arg(long, value_name = "A,B", default_value = "gpu,cpu", value_parser = two_engines)]
    engines: [EngineKind; 2],
    /// Compare every N generations, and at the end
    #[arg(long, value_name = "N", default_value_t = Compare::USUAL_INTERVAL, value_parser = parse::count::<u64>(1..=u64::MAX))]
    every: u64,
    /// On a mismatch, save a picture of where the engines differ
    #[arg(short, long, value_name = "FILE.png")]
    output: Option<PathBuf>,
    /// Also time soups of many sizes, and save a page with the verdict and a chart; repeatable
    #[arg(long, value_name = "FILE.svg|png|html")]
    report: Vec<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    adapter: AdapterOption,
}

/// The default report must not replace an earlier one.
fn unused_name() -> Option<PathBuf> {
    let suffixes = [String::new()].into_iter().chain((2_u32..).map(|number| format!("-{number}")));
    let mut paths = suffixes.map(|suffix| PathBuf::from(format!("lifeplus-compare{suffix}.png")));
    paths.find(|path| !path.exists())
}

fn two_engines(text: &str) -> Result<[EngineKind; 2]> {
    let kinds: Vec<EngineKind> = text.split(',').map(str::parse).collect::<Result<_, _>>()?;
    kinds.try_into().map_err(|_| Fault::input("name two engines, as in gpu,reference"))
}

impl Arguments {
    pub fn execute(mut self) -> Result<Answer> {
        let own_report =
            (self.source.is_none() && self.report.is_empty()).then(unused_name).flatten();
        self.report.extend(own_report.clone());
        console::check_outputs(self.json, &[self.output.as_slice(), &self.report].concat())?;
        let compare = Compare::new(self.engines[0], self.engines[1]).every(self.every);
        let compare = self.generations.into_iter().fold(compare, Compare::generations);
        let compare = self.output.into_iter().fold(compare, Compare::picture);
        let compare = self.report.into_iter().fold(compare, Compare::report);
        let source = options::source(self.source.unwrap_or("ocean".into()), &self.world);
        let comparison =
            with_generation_bar(self.adapter.control(), |control| compare.run(&source, control))?;
        console::report(&comparison, self.json)?;
        if let Some(path) = own_report {
            console::notice(format_args!("the report is in {}", path.display()));
        }
        Ok(Answer::of(comparison.is_equal()))
    }
}
