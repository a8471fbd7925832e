//! Scenarios whose size has a depth.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::schema::Parsed;
use super::{Summary, located, parse};
use crate::engine::Lattice;
use crate::fault::Result;
use crate::format::rle3::VolumeDocument;
use crate::format::{self, Input, Notes, Text};
use crate::model::{Colour, ColourLaw, Edges, Extent, Move, Point3, Volume, VolumeRule};
use crate::source::{Request, Setup};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    title: Option<String>,
    #[serde(default)]
    description: String,
    #[serde(default)]
    generations: u64,
    rule: Option<Parsed<VolumeRule>>,
    colours: Option<Parsed<ColourLaw>>,
    size: Parsed<Extent>,
    edges: Option<Spanned<Parsed<Edges>>>,
    #[serde(default)]
    moves: Vec<Spanned<Parsed<Move<Point3>>>>,
    #[serde(default)]
    layer: Vec<Spanned<VolumeLayerEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VolumeLayerEntry {
    file: Option<PathBuf>,
    rle: Option<String>,
    colour: Option<Parsed<Colour>>,
    at: Option<[i32; 3]>,
}

pub fn is_volume(text: &Text) -> bool {
    #[derive(Deserialize)]
    struct Sized {
        size: String,
    }
    toml::from_str(&text.contents)
        .is_ok_and(|Sized { size }| size.matches(['x', 'X', '×']).count() == 2)
}

pub fn summary(text: &Text) -> Result<Summary> {
    let (_, setup) = empty(text, &Request::default())?;
    Ok(Summary {
        description: setup.notes.comments.trim_end().into(),
        run_length: setup.run_length,
        world: setup.board.world().to_string(),
        title: setup.title,
        has_palette: false,
        size: None,
    })
}

pub fn open(text: &Text, folder: &Path, request: &Request) -> Result<Setup<Volume>> {
    let (file, mut setup) = empty(text, request)?;
    for layer in &file.layer {
        let VolumeLayerEntry { file, rle, colour, at } = layer.get_ref();
        setup.layer_files.extend(file.iter().map(|file| folder.join(file)));
        let input = match (file, rle) {
            (Some(file), None) => request.layer_input(&folder.join(file)),
            (None, Some(rle)) => Input::quoted(rle),
            _ => {
                let said = "a layer needs exactly one of `file` and `rle`";
                return Err(text.error_at(layer.span().start, said));
            }
        };
        let figure = input.and_then(|input| format::read_volume(input, request.colour));
        let figure = located(text, layer.span(), figure)?;
        let corner = at.map(|at| Point3(at.map(i64::from).into()));
        let colour = colour.map(|colour| colour.0);
        located(text, layer.span(), setup.superpose(&figure, corner, colour))?;
    }
    for planned in &file.moves {
        located(text, planned.span(), setup.add_move(planned.get_ref().0))?;
    }
    Ok(setup)
}

fn empty(text: &Text, request: &Request) -> Result<(File, Setup<Volume>)> {
    let file: File = parse(text)?;
    let title = file.title.as_deref().unwrap_or(&text.name);
    let wraps = match &file.edges {
        Some(edges) => located(text, edges.span(), edges.get_ref().0.wraps_volume())?,
        None => false,
    };
    let own = VolumeDocument {
        board: Some(file.size.0),
        rule: file.rule.map(|rule| Ok(rule.0)),
        law: file.colours.map(|law| law.0).unwrap_or_default(),
        absorbs: !wraps,
        notes: Notes::new(title, &file.description),
        ..VolumeDocument::default()
    };
    let setup = Setup { run_length: file.generations, ..request.empty_volume(&own, title)? };
    Ok((file, setup))
}
