//! Plain `lifeplus`: a window if there can be one, else the terminal, else one picture.

use std::path::PathBuf;

use super::Answer;
use super::flags::Flags;
use super::options::{EngineOptions, SOURCE_HELP, WorldFlags};
use crate::fault::{Fault, Result};
use crate::model::Look;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[arg(help = SOURCE_HELP)]
    source: Option<PathBuf>,
    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    look: Flags<Look>,
    #[command(flatten)]
    engine: EngineOptions,
}

#[cfg(not(feature = "window"))]
impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        Err(Fault::input(super::NO_WINDOW))
    }
}

#[cfg(feature = "window")]
impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        use std::io::IsTerminal;

        use super::{console, options};
        use crate::device::Wait;
        use crate::engine::Backend;
        use crate::game::Game;
        use crate::source::Opened;
        use crate::source::scenario::FIRST_SHOWN;
        use crate::viewer::window::{self, Ending};
        use crate::viewer::{Launcher, Start, terminal};

        if let Some(saved) = self.source.clone().filter(|path| Game::is_saved_at(path)) {
            return super::play::Arguments::resuming(saved).execute();
        }
        let source =
            options::source(self.source.clone().unwrap_or(FIRST_SHOWN.into()), &self.world);
        let control = self.engine.control();
        let open = |backend: &Backend| {
            crate::ops::open(source.request()?, std::slice::from_ref(backend), &control).wait()
        };
        // With no source, the first scenario plays for ever.
        let stops = self.source.is_some();
        let load = |launcher: &Launcher| {
            let backend = launcher.backend().wait()?;
            launcher.scene(open(&backend)?, backend, stops).wait()
        };
        let adapters = control.adapters();
        let start = Start {
            look: self.look.0,
            request: self.source.is_some().then_some(source.request()?.clone()),
        };
        let Ending::NeverOpened(reason) =
            window::run(adapters.clone(), self.engine.engine, &start, load, None)?
        else {
            return Ok(Answer::Yes);
        };

        if self.look.0 != Look::default() {
            console::notice("palettes and effects change nothing in the terminal");
        }
        let launcher = Launcher::new(self.engine.engine, adapters, || ());
        let backend = launcher.backend().wait()?;
        let setup = match open(&backend)? {
            Opened::Flat(setup) if !setup.shows_history => setup,
            _ => {
                let advice = "`lifeplus run SOURCE -o life.png` saves a picture";
                return Err(Fault::no_gpu(format!(
                    "a volume is shown only in a window, and {reason}; {advice}"
                )));
            }
        };
        if std::io::stdout().is_terminal()
            && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
        {
            console::notice(format_args!("playing in the terminal: {reason}"));
            let scene = launcher.scene(Opened::Flat(setup), backend, stops).wait()?;
            terminal::play(scene, launcher, console::wants_colour())?;
        } else {
            let picture = terminal::still(&setup, &backend)?;
            console::print_with(|out| out.write_all(picture.as_bytes()))?;
            console::notice(format_args!(
                "this is one picture, since there is no terminal to play in and {reason}; \
                 `lifeplus run SOURCE -g 100 -o life.png` needs neither"
            ));
        }
        Ok(Answer::Yes)
    }
}
