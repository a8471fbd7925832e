//! RLE3, the format of Golly's 3D script: RLE in which `/` ends a layer.

use std::io::{self, Write};

use glam::{I64Vec3, UVec3};

use super::fields::{field, value_with_commas};
use super::header::{Header, Letters, expect_end, is_comment};
use super::rle::{self, Cells, Writer};
use super::text::is_blank;
use super::{Document, Notes, Text, TextStream};
use crate::fault::{Fault, Result};
use crate::message::Message;
use crate::model::{
    Colour, ColourLaw, Edges, Extent, Pattern, Point, Point3, Rect, Volume, VolumeRule,
};

/// A three-dimensional pattern as a file gives it.
#[derive(Clone, Debug, Default)]
pub struct VolumeDocument {
    /// From the first. The corner of their box is at (0, 0, 0).
    pub layers: Vec<Pattern>,
    /// Of that box: the header's, or larger if the cells need it.
    pub extent: [u64; 3],
    /// Where the box's corner belongs, if the file says.
    pub position: Option<Point3>,
    pub board: Option<Extent>,
    /// A rule that cannot run matters only if no other is asked for.
    pub rule: Option<Result<VolumeRule>>,
    pub law: ColourLaw,
    pub absorbs: bool,
    /// Whether its cells are white only for want of a colour.
    pub two_state: bool,
    pub generation: u64,
    /// If the layers are a flat board's history, the generation of the top one.
    pub history_start: Option<u64>,
    pub notes: Notes,
    pub notices: Vec<Message>,
}

impl From<Document> for VolumeDocument {
    /// A flat pattern is one layer. Only its cells and its notes carry over.
    fn from(Document { cells, size, notes, notices, .. }: Document) -> Self {
        let layers = vec![cells];
        let extent = [size.width, size.height, 1];
        Self { layers, extent, notes, notices, absorbs: true, ..Self::default() }
    }
}

fn after_signature(line: &str) -> Option<&str> {
    line.strip_prefix("3D").or(line.strip_prefix("3d")).filter(|rest| field(rest).is_some())
}

/// `3D` alone could be three blue cells, so it takes a keyword, a depth or the end of a layer.
pub fn is_rle3(text: &Text) -> bool {
    let has_depth = |line: &str| {
        rle::is_size_line(line) && line.to_lowercase().replace(is_blank, "").contains("z=")
    };
    let has_layers = |line: &str| {
        line.contains('/') && line.contains('o') && rle::looks_like_cells(&line.replace('/', "$"))
    };
    let mut lines = text.lines().filter(|line| !is_comment(line) && *line != "3D");
    lines
        .next()
        .is_some_and(|line| after_signature(line).is_some() || has_depth(line) || has_layers(line))
}

/// `o` stands for a cell of `colour`.
pub fn read(stream: &mut TextStream<'_>, colour: Colour) -> Result<VolumeDocument> {
    let mut keys = Keywords::default();
    let mut header = Header::default();
    let mut has_size = false;
    let (text, mut start) = loop {
        let Some(text) = stream.next_piece()? else { break (Text::new(stream.name(), ""), 0) };
        let mut cells = None;
        for line in text.lines().filter(|line| *line != "3D") {
            if let Some(fields) = after_signature(line).or(rle::is_size_line(line).then_some(line))
            {
                has_size |= fields == line;
                keys.read(&text, fields)?;
            } else if (has_size && line == "!") || !header.read_comment(&text, line)? {
                cells = Some(text.offset_of(line));
                break;
            }
        }
        if let Some(start) = cells {
            break (text, start);
        }
    };
    let allowance = stream.input.allowance.clone();
    let mut cells =
        Cells::new(&text.contents[start..], Letters::Colours, colour, allowance).in_layers();
    let mut piece = Some(text);
    let mut ended = false;
    while let Some(text) = piece.filter(|_| !ended) {
        ended = cells
            .read(&text, std::mem::take(&mut start)..text.contents.len(), &mut header)?
            .is_some();
        piece = stream.next_piece()?;
    }
    let (layers, last) = cells.finish_layers(stream.name(), ended, header.document)?;

    let Keywords { mut figure, cube, corner } = keys;
    if let Some(start) = figure.history_start.filter(|&start| start > figure.generation) {
        return Err(Fault::input(format!(
            "{}: the history starts at generation {start}, which is after gen={}",
            stream.name(),
            figure.generation
        )));
    }
    let found = [last.size.width, last.size.height, layers.len() as u64];
    if !ended && found[2] < figure.extent[2] {
        figure.notices.push(
            format!("{}: the file may be cut off: it has no closing `!`", stream.name()).into(),
        );
    }
    figure.extent = std::array::from_fn(|axis| figure.extent[axis].max(found[axis]));
    figure.board = figure.board.or(cube.map(|side| Extent([side; 3])));
    // Golly leaves `pos` out when it is the corner, and `size` is then its largest cube.
    let corner = corner.or(figure.board.map(|_| Point3(I64Vec3::ZERO)));
    figure.board = figure.board.or(corner.map(|_| Extent([100; 3])));
    figure.position = corner.zip(figure.board).map(|(corner, Extent(sides))| {
        Point3(corner.0 - I64Vec3::from_array(sides.map(|side| (side / 2) as i64)))
    });
    Ok(VolumeDocument { layers, notes: last.notes, ..figure })
}

/// The `key=value` fields of the two header lines.
#[derive(Default)]
struct Keywords {
    figure: VolumeDocument,
    cube: Option<u64>,
    /// From the board's corner.
    corner: Option<Point3>,
}

impl Keywords {
    fn read(&mut self, text: &Text, mut rest: &str) -> Result<()> {
        while let Some((key, after)) = field(rest) {
            let value;
            (value, rest) = value_with_commas(after);
            self.set(text, &key.to_lowercase(), value)
                .map_err(|cause| text.error_in(value, cause))?;
        }
        expect_end(text, rest, "a keyword and its value, such as size=40")
    }

    /// As in Golly, a keyword that is not known is ignored.
    fn set(&mut self, text: &Text, key: &str, value: &str) -> Result<()> {
        let figure = &mut self.figure;
        let number = || {
            value
                .parse::<u64>()
                .map_err(|_| Fault::input(format!("`{value}` is not a whole number")))
        };
        match key {
            "version" if value != "1" => {
                return Err(Fault::input("only version 1 of RLE3 is known"));
            }
            "size" => self.cube = Some(format!("{0}x{0}x{0}", number()?).parse::<Extent>()?.0[0]),
            "pos" => self.corner = Some(value.parse()?),
            "gen" => figure.generation = number()?,
            "history" => figure.history_start = Some(number()?),
            "x" => figure.extent[0] = number()?,
            "y" => figure.extent[1] = number()?,
            "z" => figure.extent[2] = number()?,
            "rule" => {
                figure.rule = Some(value.parse().map_err(|cause| text.error_in(value, cause)))
            }
            "board" => figure.board = Some(value.parse()?),
            "edges" => figure.absorbs = !value.parse::<Edges>()?.wraps_volume()?,
            "colours" => figure.law = value.parse()?,
            _ => {}
        }
        Ok(())
    }
}

/// A board that is all white is written with `b` and `o`, so that Golly opens it. A history is
/// written with all its layers, including those that its generation does not show yet.
pub fn write(
    Volume { world, cells, generation, history }: &Volume,
    notes: &Notes,
    out: &mut dyn Write,
) -> io::Result<()> {
    let cells = history.as_ref().map_or(cells, |history| &history.layers);
    let size = cells.size();
    let census = cells.census();
    let life = census.flat.bounds.unwrap_or(Rect::between(Point::ORIGIN, Point::ORIGIN));
    let layers = census.layers.map_or(0..0, |[first, last]| first..last + 1);
    let ours = [
        (size != UVec3::splat(size.x)).then(|| format!(" board={}x{}x{}", size.x, size.y, size.z)),
        (!world.wraps).then(|| format!(" edges={}", world.edges())),
        (world.law != ColourLaw::default()).then(|| format!(" colours={}", world.law)),
        history.as_ref().map(|history| format!(" history={}", history.first_generation)),
    ];
    let side = size.max_element();
    let ours = ours.into_iter().flatten().collect::<String>();
    writeln!(
        out,
        "3D version=1 size={side} pos={},{},{} gen={generation}{ours}",
        life.x, life.y, layers.start
    )?;
    notes.write(rle::MARKS, out)?;
    writeln!(out, "x={} y={} z={} rule={}", life.width, life.height, layers.len(), world.rule)?;
    let mut writer = Writer::of_cells(out, census.flat.population, life.corner());
    for z in layers.clone() {
        if z > layers.start {
            writer.next_layer()?;
        }
        writer.band(&cells.spread_layer(z, 0))?;
    }
    writer.finish()
}
