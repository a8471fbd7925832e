//! The command line: a file for each command, which parses, calls the library and prints.

mod adapters;
mod analyse;
mod bench;
mod census;
mod collide;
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

use crate::fault::Cause;
use crate::words;

/// Life+: Conway's Life in colour, on the GPU. With no command, opens SOURCE in a window.
#[derive(Parser)]
#[command(name = "lifeplus", version, args_conflicts_with_subcommands = true, max_term_width = 100)]
#[command(after_help = "Examples:
  lifeplus
  lifeplus flyover
  lifeplus soup --size 4096x4096 --edges wrap
  lifeplus run gosper-gun -g 1000 -o gun.png

Exit status: 0 done; 1 nothing was found, or engines differ; 2 bad usage or input; 3 too much memory
or time, or the GPU failed; 130 stopped by Ctrl-C.")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    watch: watch::Arguments,
}

// A command's options are built only if it is the one that was given.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Advance a board, then print or save it
    Run(Box<run::Arguments>),
    /// Run a board on two engines and check that every cell agrees; exits 1 if one does not
    ///
    /// With no source, it compares the `ocean` scenario, times soups of many sizes, and saves lifeplus-compare.png.
    Compare(compare::Arguments),
    /// Say what a pattern and each of its colour planes become: period, speed, heat, lifespan or growth
    Analyse(analyse::Arguments),
    /// Run a board until it settles, and name the objects that it leaves
    Census(census::Arguments),
    /// Run random soups by the thousand, and count the objects that they leave
    Search(search::Arguments),
    /// Try every way for two or three gliders to meet, and list what they leave
    Collide(collide::Arguments),
    /// Find a board that becomes SOURCE, or prove that none does
    Predecessor(predecessor::Arguments),
    /// Find the one cell to add or remove now that best meets a goal N generations later
    Steer(steer::Arguments),
    /// Play Life+ on a chessboard, white against black
    Play(play::Arguments),
    /// List the built-in scenarios, or print one's file as a start for your own
    Scenarios(scenarios::Arguments),
    /// List the built-in patterns, whose names work as a SOURCE or in --layer
    Figures(figures::Arguments),
    /// List the rules that --rule knows by name
    Rules(rules::Arguments),
    /// Time the engines against a naive baseline shader; exits 1 if any results differ
    Bench(bench::Arguments),
    /// List the GPUs and software drivers that can run the shaders, with the default first
    Adapters(adapters::Arguments),
    /// Print a script that completes commands and options in your shell
    Completions(manual::Completions),
    /// Print the man page, or write one for every command
    Man(manual::Man),
}

#[cfg(not(feature = "window"))]
const NO_WINDOW: &str = "this build of Life+ has no window; build it with the `window` feature";

/// The result of a command that did not fail, which decides the exit status.
enum Answer {
    Yes,
    No,
    OutOfTime,
    Interrupted,
}

impl Answer {
    fn of(is_yes: bool) -> Self {
        if is_yes { Self::Yes } else { Self::No }
    }
}

/// Runs the `lifeplus` program on this process's arguments.
pub fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(usage) => {
            console::error(reworded(&usage).unwrap_or_else(|| usage.exit()));
            return ExitCode::from(2);
        }
    };
    // The terminal player catches signals itself, in order to restore the terminal.
    let listens = if arguments.command.is_some() { interrupt::listen() } else { Ok(()) };
    if let Err(cause) = listens.and(interrupt::survive_file_limit()) {
        console::notice(format_args!("Ctrl-C cannot be caught, and will save nothing: {cause}"));
    }
    // A thread in rayon's pool shares out work in microseconds, whereas any other has to hand the work over and
    // sleep. A window's thread has other things to do, so it stays out of the pool.
    use Command::*;
    if let Some(Run(_) | Compare(_) | Analyse(_) | Census(_) | Search(_) | Collide(_) | Steer(_)) =
        arguments.command
    {
        // This fails only if there is a pool already, which will serve.
        _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
    }
    let outcome = match arguments.command {
        None => arguments.watch.execute(),
        Some(Run(run)) => run.execute(),
        Some(Compare(compare)) => compare.execute(),
        Some(Analyse(analyse)) => analyse.execute(),
        Some(Census(census)) => census.execute(),
        Some(Search(search)) => search.execute(),
        Some(Collide(collide)) => collide.execute(),
        Some(Predecessor(predecessor)) => predecessor.execute(),
        Some(Steer(steer)) => steer.execute(),
        Some(Play(play)) => play.execute(),
        Some(Scenarios(scenarios)) => scenarios.execute(),
        Some(Figures(figures)) => figures.execute(),
        Some(Rules(rules)) => rules.execute(),
        Some(Bench(bench)) => bench.execute(),
        Some(Adapters(adapters)) => adapters.execute(),
        Some(Completions(completions)) => completions.execute(Arguments::command()),
        Some(Man(man)) => man.execute(Arguments::command()),
    };
    ExitCode::from(match outcome {
        Ok(Answer::Yes) => 0,
        Ok(Answer::No) => 1,
        Ok(Answer::OutOfTime) => 3,
        Ok(Answer::Interrupted) => interrupt::STATUS,
        Err(fault) => {
            console::error(fault.message.worded(flags::vocabulary));
            if fault.cause == Cause::Input { 2 } else { 3 }
        }
    })
}

/// A safer or more helpful message than clap's for a usage error, if there is one.
fn reworded(usage: &clap::Error) -> Option<String> {
    if !usage.use_stderr() {
        return None;
    }
    let words: Vec<String> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
    // clap would quote an unprintable word without escaping it.
    if let Some(odd) = words.iter().find(|word| words::printable(word) != **word) {
        let said = usage.to_string().replace(odd, "");
        let said = said.split("\n\n").next().unwrap_or_default();
        return Some(format!("`{odd}`: {}", said.trim_start_matches("error: ")));
    }
    let advice = mistakes::advice(&Arguments::command(), &words)?;
    Some(format!("these arguments are not understood; {advice}"))
}

/// Called by the program's allocator when an allocation fails. It allocates nothing.
#[doc(hidden)]
pub fn out_of_memory() -> ! {
    // Other threads may run out at the same moment. They wait on this lock until the process ends.
    let mut errors = std::io::stderr().lock();
    _ = errors.write_all(b"error: out of memory: the system will give no more to this process\n");
    interrupt::quit(3)
}
