//! The command line: a file for each command, which parses, calls the library and prints.

mod adapters;
mod analyse;
mod bench;
mod census;
mod compare;
mod console;
mod figures;
mod flags;
mod interrupt;
/// `completions` and `man`.
mod manual;
mod mistakes;
mod options;
mod play;
mod predecessor;
mod progress;
mod rules;
mod run;
mod scenarios;
mod search;
mod steer;
mod suggestions;
/// `lifeplus` with no command.
mod watch;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::fault::{Cause, Result};
use crate::words;

/// Life+: Conway's Life in colour, on the GPU. With no command, opens SOURCE in a window.
#[derive(Parser)]
#[command(name = "lifeplus", version, args_conflicts_with_subcommands = true, max_term_width = 100)]
#[command(after_help = "Examples:
  lifeplus
  lifeplus flyover
  lifeplus soup --size 4096x4096 --edges wrap
  lifeplus run gosper-gun -g 1000 -o gun.png

Exit status: 0 done; 1 the answer is no; 2 bad usage or input; 3 too much memory or time, or the GPU
failed; 130 stopped by Ctrl-C.")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    watch: watch::Arguments,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Arguments>),
    Compare(compare::Arguments),
    Analyse(analyse::Arguments),
    Census(census::Arguments),
    Search(search::Arguments),
    Predecessor(predecessor::Arguments),
    Steer(steer::Arguments),
    Play(play::Arguments),
    Scenarios(scenarios::Arguments),
    Figures(figures::Arguments),
    Rules(rules::Arguments),
    Bench(bench::Arguments),
    Adapters(adapters::Arguments),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// Why nothing can be shown in a build without the window.
#[cfg(not(feature = "window"))]
const NO_WINDOW: &str = "this build of Life+ has no window; build it with the `window` feature";

/// How a command that did its work came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Answer {
    Yes,
    No,
    OutOfTime,
    Interrupted,
}

/// Runs the `lifeplus` program on this process's arguments.
pub fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(usage) => {
            let words: Vec<String> =
                std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
            let advice =
                mistakes::advice(&Arguments::command(), &words).filter(|_| usage.use_stderr());
            // clap would quote such a word as it is.
            if let Some(odd) =
                words.iter().find(|word| words::printable(word) != **word && usage.use_stderr())
            {
                let said = usage.to_string().replace(odd, "");
                let said = said.split("\n\n").next().unwrap_or_default();
                console::complain(
                    "error",
                    format_args!("`{odd}`: {}", said.trim_start_matches("error: ")),
                );
                return ExitCode::from(2);
            }
            let Some(advice) = advice else { usage.exit() };
            console::complain(
                "error",
                format_args!("these arguments are not for the window; {advice}"),
            );
            return ExitCode::from(2);
        }
    };
    // The terminal's player catches signals itself, so as to put the terminal back.
    let listens = if arguments.command.is_some() { interrupt::listen() } else { Ok(()) };
    if let Err(cause) = listens.and(interrupt::survive_file_limit()) {
        console::notice(format_args!(
            "Ctrl-C will save nothing, since it cannot be caught: {cause}"
        ));
    }
    // A thread that is one of the pool's shares out work in microseconds, where any other has to
    // hand it over and be woken. A window's thread has other things to do.
    if matches!(
        arguments.command,
        Some(
            Command::Run(_)
                | Command::Compare(_)
                | Command::Analyse(_)
                | Command::Census(_)
                | Command::Search(_)
                | Command::Steer(_)
        )
    ) {
        // It fails only if there is a pool already, which will serve.
        _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
    }
    let outcome = match arguments.command {
        None => arguments.watch.execute(),
        Some(Command::Run(run)) => run.execute(),
        Some(Command::Compare(compare)) => compare.execute(),
        Some(Command::Analyse(analyse)) => analyse.execute(),
        Some(Command::Census(census)) => census.execute(),
        Some(Command::Search(search)) => search.execute(),
        Some(Command::Predecessor(predecessor)) => predecessor.execute(),
        Some(Command::Steer(steer)) => steer.execute(),
        Some(Command::Play(play)) => play.execute(),
        Some(Command::Scenarios(scenarios)) => scenarios.execute(),
        Some(Command::Figures(figures)) => figures.execute(),
        Some(Command::Rules(rules)) => rules.execute(),
        Some(Command::Bench(bench)) => bench.execute(),
        Some(Command::Adapters(adapters)) => adapters.execute(),
        Some(Command::Completions(completions)) => completions.execute(Arguments::command()),
        Some(Command::Man(man)) => man.execute(Arguments::command()),
    };
    if let Err(error) = &outcome {
        console::complain("error", error.message.worded(flags::vocabulary));
    }
    ExitCode::from(exit_status(&outcome))
}

/// For the program's allocator, when the system has refused it memory. It allocates nothing.
#[doc(hidden)]
pub fn out_of_memory() -> ! {
    // Other threads may be refused at the same moment, and wait here for the end.
    let mut errors = std::io::stderr().lock();
    _ = errors.write_all(b"error: out of memory: the system will give no more to this process\n");
    interrupt::quit(3)
}

fn exit_status(outcome: &Result<Answer>) -> u8 {
    match outcome {
        Ok(Answer::Yes) => 0,
        Ok(Answer::No) => 1,
        Err(fault) if fault.cause == Cause::Input => 2,
        Ok(Answer::OutOfTime) | Err(_) => 3,
        Ok(Answer::Interrupted) => interrupt::STATUS,
    }
}
