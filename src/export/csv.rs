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
        let mut table = Self { draft: destination.begin()?, destination: destination.clone() };
        table.line("generation,red,green,blue,any").map(|()| table)
    }

    pub fn add(
        &mut self,
        generation: u64,
        Population { red, green, blue, any }: Population,
    ) -> Result<()> {
        self.line(&format!("{generation},{red},{green},{blue},{any}"))
    }

    pub fn finish(self) -> Result<Staged> {
        Ok(self.draft.finish()?)
    }

    fn line(&mut self, line: &str) -> Result<()> {
        writeln!(self.draft, "{line}").map_err(|cause| self.destination.failure(cause).into())
    }
}
