//! Plain `lifeplus`: a window if there can be one, else the terminal, else one picture.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::options::{EngineOptions, SOURCE_HELP, WorldOptions};
use super::{Answer, console};
use crate::device::Search;
use crate::game::Game;
use crate::source::scenario::FIRST_SHOWN;
#[cfg(feature = "window")]
use crate::viewer::{
    Show, terminal,
    window::{self, Ending},
};
use crate::{Error, Result};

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

#[cfg(not(feature = "window"))]
impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        Err(Error::input(super::NO_WINDOW))
    }
}

#[cfg(feature = "window")]
impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        if let Some(saved) = self.source.clone().filter(|path| Game::is_saved_at(path)) {
            return super::play::Arguments::resuming(saved).execute();
        }
        let (kind, search) = (self.engine.engine, self.engine.adapter.search());
        let ending = window::run(search.clone(), kind, |search| self.load(search), None)?;
        let Ending::NeverOpened(reason) = ending else {
            return Ok(Answer::Yes);
        };
        let mut show = self.load(&search)?;
        if show.is_volume() {
            let advice = "`lifeplus run SOURCE -o life.png` saves a picture";
            return Err(Error::Gpu(format!(
                "a volume is shown only in a window, and {reason}; {advice}"
            )));
        }
        if std::io::stdout().is_terminal()
            && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
        {
            console::notice(format_args!("playing in the terminal: {reason}"));
            terminal::play(show, console::wants_colour())?;
        } else {
            let picture = terminal::still(&mut show)?;
            console::print_with(|out| out.write_all(picture.as_bytes()))?;
            console::notice(format_args!(
                "this is one picture, since there is no terminal to play in and {reason}; \
                 `lifeplus run SOURCE -g 100 -o life.png` needs neither"
            ));
        }
        Ok(Answer::Yes)
    }

    /// With no source, the first scenario plays for ever.
    fn load(&self, search: &Search) -> Result<Show> {
        let request = self.world.request(self.source.clone().unwrap_or(FIRST_SHOWN.into()));
        let mut show = Show::open(&request, self.engine.engine, search)?;
        show.notices.iter().for_each(console::notice);
        show.pause_at = show.pause_at.filter(|_| self.source.is_some());
        Ok(show)
    }
}
