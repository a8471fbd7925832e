//! `lifeplus completions` and `lifeplus man`, both made from the definitions of the commands.

use std::path::PathBuf;

use clap::Command;
use clap_complete::Shell;

use super::{Answer, console};
use crate::fault::{Fault, Result};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lifeplus completions bash > ~/.local/share/bash-completion/completions/lifeplus"
)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn execute(self, mut program: Command) -> Result<Answer> {
        // The generator panics if it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "lifeplus", &mut script);
        console::print_with(|out| out.write_all(&script)).map(|()| Answer::Yes)
    }
}

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  lifeplus man | man -l -\n  lifeplus man ~/.local/share/man/man1"
)]
pub struct Man {
    /// The folder to write every command's page in; it is created if necessary
    folder: Option<PathBuf>,
}

impl Man {
    pub fn execute(self, program: Command) -> Result<Answer> {
        let Some(folder) = self.folder else {
            let page = clap_mangen::Man::new(program);
            return console::print_with(|out| page.render(out)).map(|()| Answer::Yes);
        };
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(program, &folder))
            .map_err(|cause| {
                Fault::io(format_args!("cannot write in {}", folder.display()), cause)
            })?;
        Ok(Answer::Yes)
    }
}
