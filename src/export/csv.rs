//! Each plane's population by generation, as CSV.

use std::io::Write;

use crate::fault::Result;
use crate::format::{Destination, Draft, Staged};
use crate::model::Population;

pub struct PopulationCsv {
    draft: Draft,
    destination: Destination,
}

impl PopulationCsv {
    pub fn begin(destination: &Destination) -> Result<Self> {
        let mut csv = Self { draft: destination.begin()?, destination: destination.clone() };
        csv.line("generation,red,green,blue,any").map(|()| csv)
    }

    pub fn add(&mut self, generation: u64, population: Population) -> Result<()> {
        let Population { red, green, blue, any } = population;
        self.line(&format!("{generation},{red},{green},{blue},{any}"))
    }

    pub fn finish(self) -> Result<Staged> {
        self.draft.finish()
    }

    fn line(&mut self, line: &str) -> Result<()> {
        writeln!(self.draft, "{line}").map_err(|cause| self.destination.failure(cause))
    }
}
