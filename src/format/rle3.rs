//! RLE3, the format of Golly's 3D script: RLE in which `/` ends a layer.

use std::io::{self, Write};

use glam::{I64Vec3, UVec3};

use super::fields::{field, value_with_commas};
use super::header::{Header, Letters, expect_end, is_comment};
use super::notes::MARKS;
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
    /// The layers from z = 0, with the corner of their box at (0, 0, 0).
    pub layers: Vec<Pattern>,
    /// The size of the cells' box: as in the header, or larger if the cells need it.
    pub extent: [u64; 3],
    /// Where the box's corner belongs, if the file says.
    pub position: Option<Point3>,
    pub board: Option<Extent>,
    /// An error here is ignored if another rule is asked for.
    pub rule: Option<Result<VolumeRule>>,
    pub law: ColourLaw,
    pub absorbs: bool,
    /// Whether the cells are white only because the file gives no colour.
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

/// `3D` alone could be three blue cells, so RLE3 must have a keyword, a depth or the end of a layer.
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
    stream.skip_lines_while(|text, line| {
        if let Some(fields) = after_signature(line).or(rle::is_size_line(line).then_some(line)) {
            has_size |= fields == line;
            return keys.read(text, fields).map(|()| true);
        }
        let ends_cells = has_size && line == "!";
        Ok(line == "3D" || (!ends_cells && header.read_comment(text, line)?))
    })?;
    let allowance = stream.input.allowance.clone();
    let mut cells = stream
        .peek(|text| Cells::new(&text.contents, Letters::COLOURS, colour.into(), allowance))?
        .in_layers();
    let mut ended = false;
    while let Some(text) = stream.next_piece()?
        && !ended
    {
        ended = cells.read(&text, 0..text.contents.len(), &mut header)?.is_some();
    }
    let name = stream.name();
    let (layers, last) = cells.finish_layers(name, ended, header.document)?;

    let Keywords { mut volume, cube, corner } = keys;
    if let Some(start) = volume.history_start.filter(|&start| start > volume.generation) {
        return Err(Fault::input(format!(
            "{name}: the history starts at generation {start}, which is after gen={}",
            volume.generation
        )));
    }
    let found = [last.size.width, last.size.height, layers.len() as u64];
    if !ended && found[2] < volume.extent[2] {
        let notice = format!("{name}: the file may be cut off: it has no closing `!`");
        volume.notices.push(notice.into());
    }
    volume.extent = std::array::from_fn(|axis| volume.extent[axis].max(found[axis]));
    volume.board = volume.board.or(cube.map(|side| Extent([side; 3])));
    // Golly omits `pos` when it is the corner. Without `size`, the board is Golly's largest cube.
    let corner = corner.or(volume.board.map(|_| Point3(I64Vec3::ZERO)));
    volume.board = volume.board.or(corner.map(|_| Extent([100; 3])));
    volume.position = corner.zip(volume.board).map(|(corner, Extent(sides))| {
        Point3(corner.0 - I64Vec3::from_array(sides.map(|side| (side / 2) as i64)))
    });
    Ok(VolumeDocument { layers, notes: last.notes, ..volume })
}

/// The `key=value` fields of the two header lines.
#[derive(Default)]
struct Keywords {
    volume: VolumeDocument,
    cube: Option<u64>,
    /// The cells' corner, measured from the board's corner.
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
        let volume = &mut self.volume;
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
            "gen" => volume.generation = number()?,
            "history" => volume.history_start = Some(number()?),
            "x" => volume.extent[0] = number()?,
            "y" => volume.extent[1] = number()?,
            "z" => volume.extent[2] = number()?,
            "rule" => {
                volume.rule = Some(value.parse().map_err(|cause| text.error_in(value, cause)))
            }
            "board" => volume.board = Some(value.parse()?),
            "edges" => volume.absorbs = !value.parse::<Edges>()?.wraps_volume()?,
            "colours" => volume.law = value.parse()?,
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
    let extras = [
        (size != UVec3::splat(size.x)).then(|| format!(" board={}x{}x{}", size.x, size.y, size.z)),
        (!world.wraps).then(|| format!(" edges={}", world.edges())),
        (world.law != ColourLaw::default()).then(|| format!(" colours={}", world.law)),
        history.as_ref().map(|history| format!(" history={}", history.first_generation)),
    ];
    let side = size.max_element();
    let extras = extras.into_iter().flatten().collect::<String>();
    writeln!(
        out,
        "3D version=1 size={side} pos={},{},{} gen={generation}{extras}",
        life.x, life.y, layers.start
    )?;
    notes.write(MARKS, out)?;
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
