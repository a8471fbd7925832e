//! Patterns to choose from: the built-in figures, or the files in a folder.

use std::path::{Path, PathBuf};

use glam::UVec2;
use image::RgbImage;

use super::jobs::{Job, OnCancel};
use super::purpose::Purpose;
use super::workspace::Workspace;
use crate::engine::Backend;
use crate::fault::{Fault, Result};
use crate::format::rules::GOLLY;
use crate::model::{Board, World};
use crate::render::preview;
use crate::source::Request;
use crate::source::figures::{FIGURES, Family, Figure};
use crate::words;

pub const PREVIEW: UVec2 = UVec2::new(120, 84);

#[derive(Clone)]
pub enum Item {
    Figure(Figure),
    File(PathBuf),
    Folder(PathBuf),
}

pub struct Entry {
    pub item: Item,
    pub title: String,
    pub about: String,
    /// None until drawn. An error says why there is no preview.
    pub preview: Option<Result<RgbImage>>,
}

#[derive(Default)]
pub struct Library {
    pub search: String,
    pub family: Option<Family>,
    /// None for the built-in figures.
    pub folder: Option<PathBuf>,
    pub entries: Vec<Entry>,
    /// Counts the times that the entries have been replaced.
    pub listings: u64,
    drawing: Option<(usize, Job<RgbImage>)>,
}

impl Library {
    pub fn show_figures(&mut self) -> Result<()> {
        let entry = |&figure: &Figure| {
            let notes = figure.read()?.notes;
            Ok(Entry {
                item: Item::Figure(figure),
                title: notes.name.unwrap_or_default(),
                about: format!("{}\n{}", notes.author.unwrap_or_default(), notes.comments.trim()),
                preview: None,
            })
        };
        self.list(None, FIGURES.iter().map(entry).collect::<Result<_>>()?);
        Ok(())
    }

    /// The folder that was browsed last, or else Golly's, or else the working directory.
    pub fn usual_folder(workspace: &Workspace) -> PathBuf {
        let gollys = GOLLY.map(|folder| Path::new(folder).join("Patterns"));
        let known = workspace.kept.settings.folder.clone().into_iter().chain(gollys);
        known.into_iter().find(|folder| folder.is_dir()).unwrap_or(".".into())
    }

    pub fn show_folder(&mut self, folder: &Path, workspace: &mut Workspace) -> Result<()> {
        let unreadable = |cause: std::io::Error| {
            Fault::io(format_args!("cannot read {}", folder.display()), cause)
        };
        let folder = std::path::absolute(folder).map_err(unreadable)?;
        let mut entries = Vec::new();
        for found in folder.read_dir().map_err(unreadable)? {
            let path = found.map_err(unreadable)?.path();
            let title = words::printable(&path.file_name().unwrap_or_default().to_string_lossy());
            let extension = path.extension().unwrap_or_default();
            let known = Purpose::Open.extensions();
            let is_known = known.iter().any(|known| extension.eq_ignore_ascii_case(known));
            let item = match path {
                _ if title.starts_with('.') => continue,
                _ if path.is_dir() => Item::Folder(path),
                _ if is_known && path.is_file() => Item::File(path),
                _ => continue,
            };
            entries.push(Entry { item, title, about: String::new(), preview: None });
        }
        entries
            .sort_by_key(|entry| (matches!(entry.item, Item::File(_)), entry.title.to_lowercase()));
        workspace.kept.settings.folder = folder.to_str().map(PathBuf::from);
        self.list(Some(folder), entries);
        Ok(())
    }

    /// The indices of the entries that contain every word of the search. Matches in the title come first.
    pub fn found(&self) -> Vec<usize> {
        let search = self.search.to_lowercase();
        let is_found = |&index: &usize| {
            let Entry { item, title, about, .. } = &self.entries[index];
            let (name, family) = match item {
                Item::Figure(figure) => (figure.name, Some(figure.family)),
                _ => ("", self.family),
            };
            let text = format!("{name} {title} {about} {}", family.map_or("", Family::name))
                .to_lowercase();
            (self.family.is_none() || self.family == family)
                && search.split_whitespace().all(|word| text.contains(word))
        };
        let mut found: Vec<usize> = (0..self.entries.len()).filter(is_found).collect();
        found.sort_by_key(|&index| {
            let title = self.entries[index].title.to_lowercase();
            (title != search.trim(), !title.contains(search.trim()))
        });
        found
    }

    pub(super) fn refresh(&mut self) {
        let done = self.drawing.as_ref().and_then(|(index, job)| Some((*index, job.outcome()?)));
        if let Some((index, outcome)) = done {
            self.entries[index].preview = Some(outcome);
            self.drawing = None;
        }
    }

    /// Draws the previews of the `visible` figures. Unless a file's preview is under way, starts on the first visible
    /// file that lacks one.
    pub fn draw_next(&mut self, visible: &[usize], workspace: &mut Workspace) {
        const LARGEST_PREVIEWED: u64 = 4 << 20;
        for &index in visible {
            if let Entry { item: Item::Figure(figure), preview: drawn @ None, .. } =
                &mut self.entries[index]
            {
                let board =
                    figure.read().and_then(|figure| Board::of(World::default(), figure.cells));
                *drawn = Some(board.and_then(|board| preview(&board, PREVIEW)));
            }
        }
        let lacking = visible.iter().find_map(|&index| match &self.entries[index] {
            Entry { item: Item::File(path), preview: None, .. } => Some((index, path.clone())),
            _ => None,
        });
        let Some((index, path)) = lacking.filter(|_| self.drawing.is_none()) else { return };
        let job = workspace.jobs.spawn("Reading the folder", OnCancel::Drop, async move |_| {
            if path.metadata().is_ok_and(|about| about.len() > LARGEST_PREVIEWED) {
                return Err(Fault::limit("this file is too large for a preview"));
            }
            preview(&Request::of(path).open(&[Backend::cpu()])?.board, PREVIEW)
        });
        self.drawing = Some((index, job));
    }

    fn list(&mut self, folder: Option<PathBuf>, entries: Vec<Entry>) {
        *self = Self { folder, entries, listings: self.listings + 1, ..Self::default() };
    }
}
