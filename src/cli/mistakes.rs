//! Advice for a misspelt, misplaced or missing command, which clap takes for the window's SOURCE.

use std::path::Path;

use clap::Command;

/// What the user probably meant by `words`, which are the program's arguments and did not parse.
pub fn advice(program: &Command, words: &[String]) -> Option<String> {
    let commands = || program.get_subcommands().map(Command::get_name);
    let first = words.first().filter(|&first| commands().all(|command| command != first))?;
    if let Some(command) = commands().find(|command| words.iter().any(|word| word == command)) {
        return Some(format!("the command comes first: lifeplus {command} SOURCE [OPTIONS]"));
    }
    if let Some(command) =
        commands().find(|command| strsim::damerau_levenshtein(command, first) <= command.len() / 3)
        && !Path::new(first).exists()
    {
        return Some(format!("did you mean `lifeplus {command}`?"));
    }
    let run_flags = ["-g", "--generations", "-o", "--output", "--json"];
    let is_for_run = words.iter().any(|word| run_flags.contains(&word.as_str()));
    is_for_run.then(|| format!("did you mean `lifeplus run {}`?", words.join(" ")))
}
