//! Plain `lifeplus`: a window if there can be one, else the terminal, else one picture.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::options::{self, EngineOptions, SOURCE_HELP, WorldOptions};
use super::{Answer, console};
use crate::Result;
use crate::device::Gpu;
use crate::engine::{EngineKind, Engines, Simulation};
use crate::source::scenario::FIRST_SHOWN;
use crate::viewer::window::{self, Ending};
use crate::viewer::{Show, terminal};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[arg(help = SOURCE_HELP)]
    source: Option<PathBuf>,
    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        let load = |gpu: &Gpu| match self.engine.engine {
            EngineKind::Auto | EngineKind::Gpu => {
                self.load(&options::noted(Engines::tuned(gpu.clone())))
            }
            kind => self.load(&self.engine.adapter.engines(kind)?),
        };
        let ending = window::run(self.engine.adapter.search(), load, None)?;
        let Ending::NeverOpened(reason) = ending else {
            return Ok(Answer::Yes);
        };
        let mut show = self.load(&self.engine.engines()?)?;
        if std::io::stdout().is_terminal()
            && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
        {
            console::notice(format_args!("playing in the terminal: {reason}"));
            terminal::play(show, console::wants_colour())?;
        } else {
            let picture = terminal::still(&mut show.simulation)?;
            console::print_with(|out| out.write_all(picture.as_bytes()))?;
            console::notice(format_args!(
                "this is one picture, since there is no terminal to play in and {reason}; \
                 `lifeplus run SOURCE -g 100 -o life.png` needs neither"
            ));
        }
        Ok(Answer::Yes)
    }

    fn load(&self, engines: &Engines) -> Result<Show> {
        let request = self.world.request(self.source.clone().unwrap_or(FIRST_SHOWN.into()));
        let setup = options::open(&request, std::slice::from_ref(engines))?;
        Ok(Show {
            simulation: Simulation::start(engines, &setup.board, &setup.moves)?,
            title: setup.title,
            view: setup.view,
            engine: engines.to_string(),
            running: self.source.is_none() || setup.run_length > 0,
            pause_at: (self.source.is_some() && setup.run_length > 0).then_some(setup.run_length),
        })
    }
}
