//! The files of a search: its haul, which it also resumes from, and pictures (sheets) of its finds.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::autosave::Autosave;
use crate::export::{finds_sheet, write_png};
use crate::fault::{Fault, Result};
use crate::format::{Destination, Input, Place, has_extension};
use crate::host::IS_PAGE;
use crate::study::search::{Haul, Origin, Search};

#[derive(Default)]
pub struct HaulFiles {
    haul: Option<Destination>,
    /// Set if the haul goes to a file, and not to a stream.
    autosave: Option<Autosave>,
    sheets: Vec<Destination>,
    /// The haul that was in the file already.
    pub earlier: Option<Haul>,
}

impl HaulFiles {
    /// A `.png` is a sheet, and any other file is the haul.
    pub fn to(paths: &[PathBuf]) -> Result<Self> {
        let mut files = Self::default();
        for path in paths {
            let destination = Destination::new(path)?;
            if has_extension(path, "png") {
                files.sheets.push(destination);
                continue;
            }
            if let Some(other) = &files.haul {
                let [one, other] = [other.path(), path].map(Path::display);
                return Err(Fault::input(format!(
                    "{one} and {other} would both hold the results; name one, or end a picture's name with .png"
                )));
            }
            let about = path.metadata().ok();
            if let Place::File(real) = destination.place()
                && !IS_PAGE
                && about.as_ref().is_none_or(|about| about.is_file())
            {
                files.autosave = Some(Autosave::claim(path, real)?);
                if about.is_some_and(|about| about.len() > 0) {
                    files.earlier = Some(Haul::read(Input::open(path, true)?).map_err(in_the_way)?);
                }
            }
            files.haul = Some(destination);
        }
        Ok(files)
    }

    /// Runs the search to its end, or until `observe` breaks. What has been found is saved even if the search fails.
    pub async fn run(
        &mut self,
        search: &mut Search,
        mut observe: impl FnMut(&Search) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut outcome = Ok(());
        while outcome.is_ok() && observe(search)?.is_continue() && search.remaining() > 0 {
            outcome = search.advance().await;
            self.save_if_due(async || search.haul().await.cloned()).await?;
        }
        outcome.and(self.save(search.haul().await?))
    }

    pub async fn save_if_due(&mut self, haul: impl AsyncFnOnce() -> Result<Haul>) -> Result<()> {
        let (Some(autosave), Some(file)) = (&mut self.autosave, &self.haul) else { return Ok(()) };
        autosave.save_if_due(false, async || haul().await?.write(file)).await
    }

    /// Saves a haul that was made elsewhere, unless the file has soups that `sum` lacks.
    pub fn replace(&self, sum: &Haul) -> Result<()> {
        if let (Some(earlier), Some(file)) = (&self.earlier, &self.haul)
            && !sum.includes(earlier)
        {
            let lost = Fault::input("it has other soups, which would be lost");
            return Err(in_the_way(lost.at(file.path().display())));
        }
        self.save(sum)
    }

    /// Refuses to resume from the haul of a different search.
    pub fn check(&self, search: &Origin) -> Result<()> {
        let (Some(earlier), Some(file)) = (&self.earlier, &self.haul) else { return Ok(()) };
        let same = search.check_same(&earlier.origin);
        same.map_err(|cause| in_the_way(cause.at(file.path().display())))
    }

    pub fn save(&self, haul: &Haul) -> Result<()> {
        self.haul.iter().try_for_each(|file| haul.write(file))?;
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
