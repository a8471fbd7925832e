//! `lifeplus collide`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use super::flags::Flags;
use super::progress::{Bar, with_bar};
use super::{Answer, console, options};
use crate::fault::Result;
use crate::options::WORLD_OPTIONS;
use crate::source::Request;
use crate::study::collide::{LONGEST_WINDOW, USUAL_WINDOW};
use crate::{Collide, parse};

#[derive(clap::Args)]
#[command(
    after_help = "Each collision is listed as a word that any command takes as its SOURCE. Exits 1 if none makes the object.

Examples:
  lifeplus collide -o collisions.png
  lifeplus collide --gliders 3 --makes lwss -o recipes.rle
  lifeplus collide --colours majority --makes block"
)]
pub struct Arguments {
    /// How many gliders: 2 or 3
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = parse::count::<usize>(2..=3))]
    gliders: usize,
    /// Keep only collisions that leave this object and nothing else: an apgcode, a name from `lifeplus figures`, or a file
    #[arg(long, value_name = "APGCODE")]
    makes: Option<PathBuf>,
    /// The third glider arrives before the first two have settled, and within N generations of their meeting, up to 128
    #[arg(long, value_name = "N", default_value_t = USUAL_WINDOW, value_parser = parse::count::<u64>(1..=LONGEST_WINDOW))]
    window: u64,
    /// Save the collisions: side by side with labels in .rle or .mc, as pictures in .png, or in .json; repeatable
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: Flags<Request, WORLD_OPTIONS>,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        console::check_outputs(self.json, &self.outputs)?;
        let control = options::control();
        let world = options::source("empty".into(), &self.world).board(&control)?.world();
        let collide = Collide::new(self.gliders).window(self.window).world(world);
        let collide = self.makes.iter().fold(collide, Collide::makes);
        let collide = self.outputs.iter().fold(collide, Collide::file);
        let collisions = with_bar(
            control,
            Bar::new("collisions"),
            || ControlFlow::Continue(()),
            |control| collide.run(control),
        )?;
        match self.json {
            true => console::print_json(&collisions),
            false => console::summarise(&collisions, &self.outputs),
        }?;
        Ok(Answer::of(!collisions.is_empty()))
    }
}
