//! The files of a search: its haul, which it also goes on from, and sheets of its finds.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::autosave::Autosave;
use crate::export::{finds_sheet, write_png};
use crate::fault::{Fault, Result};
use crate::format::{Destination, Input, Place};
use crate::study::search::{Haul, Origin, Search};

#[derive(Default)]
pub struct HaulFiles {
    haul: Option<Destination>,
    /// If the haul goes to a file, and not to a stream.
    autosave: Option<Autosave>,
    sheets: Vec<Destination>,
    /// What that file holds already.
    pub earlier: Option<Haul>,
}

impl HaulFiles {
    /// A `.png` is a sheet, and any other file is the haul.
    pub fn to(paths: &[PathBuf]) -> Result<Self> {
        let mut files = Self::default();
        for path in paths {
            let destination = Destination::new(path)?;
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
                files.sheets.push(destination);
                continue;
            }
            if let Some(other) = &files.haul {
                let [one, other] = [other.path(), path].map(Path::display);
                return Err(Fault::input(format!(
                    "{one} and {other} would both be the haul; a sheet of finds ends in .png"
                )));
            }
            let about = path.metadata().ok();
            if let Place::File(real) = destination.place()
                && about.as_ref().is_none_or(|about| about.is_file())
            {
                files.autosave = Some(Autosave::claim(path, real)?);
                if about.is_some_and(|about| about.len() > 0) {
                    let haul = Haul::read(Input::open(path, true)?);
                    files.earlier = Some(haul.map_err(|cause| in_the_way(cause.into()))?);
                }
            }
            files.haul = Some(destination);
        }
        Ok(files)
    }

    /// Goes on to the end, or until `observe` says to stop. However it ends, all that it has found is saved.
    pub async fn run(
        &mut self,
        search: &mut Search,
        mut observe: impl FnMut(&Search) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut outcome = Ok(());
        while outcome.is_ok() && observe(search)?.is_continue() && search.remaining() > 0 {
            outcome = search.advance().await;
            self.keep(async || search.haul().await.cloned()).await?;
        }
        outcome.and(self.save(search.haul().await?))
    }

    /// Saves the haul so far, if it is time to.
    pub async fn keep(&mut self, haul: impl AsyncFnOnce() -> Result<Haul>) -> Result<()> {
        let (Some(autosave), Some(file)) = (&mut self.autosave, &self.haul) else { return Ok(()) };
        autosave.keep(false, async || write(&haul().await?, file)).await
    }

    /// Saves a haul that was made elsewhere. It may replace only one that is part of it.
    pub fn replace(&self, sum: &Haul) -> Result<()> {
        if let (Some(earlier), Some(file)) = (&self.earlier, &self.haul)
            && !sum.includes(earlier)
        {
            let lost = Fault::input("it has soups that none of these hauls has");
            return Err(in_the_way(lost.at(file.path().display())));
        }
        self.save(sum)
    }

    /// Refuses a search that the earlier haul is not of.
    pub fn check(&self, search: &Origin) -> Result<()> {
        let (Some(earlier), Some(file)) = (&self.earlier, &self.haul) else { return Ok(()) };
        let same = search.check_same(&earlier.origin);
        same.map_err(|cause| in_the_way(cause.at(file.path().display()).into()))
    }

    pub fn save(&self, haul: &Haul) -> Result<()> {
        self.haul.iter().try_for_each(|file| write(haul, file))?;
        for file in &self.sheets {
            let sheet = finds_sheet(haul)?;
            file.stage(|out| write_png(&sheet, out))?.commit()?;
        }
        Ok(())
    }
}

fn in_the_way(fault: Fault) -> Fault {
    fault.followed_by("; name another file, or remove that one")
}

fn write(haul: &Haul, file: &Destination) -> Result<()> {
    let json = |out: &mut dyn Write| {
        serde_json::to_writer_pretty(&mut *out, haul)?;
        writeln!(out)
    };
    Ok(file.stage(json)?.commit()?)
}
