//! A layer of a source: another pattern, superposed in one colour.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use super::{Setup, input_named};
use crate::Error;
use crate::fault::{Fault, Result};
use crate::format::{Reading, read_volume, shown_name};
use crate::message::Message;
use crate::model::{Colour, Pattern, Point, Point3, Space, Volume};

/// Another pattern, to be superposed on a source in one colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    colour: Colour,
    /// A path, or if there is no such file a built-in figure or an apgcode.
    pub(super) file: PathBuf,
    corner: Option<Point>,
    /// The corner's depth, in a volume.
    z: Option<i64>,
}

impl Layer {
    /// A file, a built-in figure or an apgcode, with the top-left of its box at `corner`. With no
    /// corner it is placed as a source would be.
    pub fn new(colour: Colour, file: impl Into<PathBuf>, corner: Option<Point>) -> Self {
        Self { colour, file: file.into(), corner, z: None }
    }

    /// The file's cells alone: its rule, sides and generation play no part.
    pub(super) fn cells(
        &self,
        space: Space,
        trusted: bool,
        notices: &mut Vec<Message>,
    ) -> Result<Pattern> {
        if self.z.is_some() {
            return Err(Fault::input("on a flat board a layer is placed at X,Y"));
        }
        let mut document = crate::format::read(input_named(&self.file, trusted)?, Reading::FIGURE)?;
        notices.append(&mut document.notices);
        document.position = self.corner.or(document.position);
        let in_file = |cause: Fault| cause.at(shown_name(&self.file));
        let cells = document.placed(space).map_err(in_file)?;
        space.check_fits(&cells).map_err(in_file)?;
        Ok(cells.painted(self.colour))
    }

    pub(super) fn add_to(&self, setup: &mut Setup<Volume>, trusted: bool) -> Result<()> {
        let mut figure = read_volume(input_named(&self.file, trusted)?, None)?;
        setup.notices.append(&mut figure.notices);
        let corner = self.corner.map(|at| Point3([at.x, at.y, self.z.unwrap_or_default()].into()));
        let added = setup.superpose(&figure, corner.or(figure.position), Some(self.colour));
        added.map_err(|cause| cause.at(shown_name(&self.file)))
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}={}", self.colour, self.file.display())?;
        self.corner.map_or(Ok(()), |Point { x, y }| write!(out, "@{x},{y}"))?;
        self.z.map_or(Ok(()), |z| write!(out, ",{z}"))
    }
}

impl FromStr for Layer {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let malformed =
            || Error::input(format!("`{text}` is not a layer such as red=glider.rle@3,-4"));
        let (colour, rest) =
            text.split_once('=').filter(|(_, file)| !file.is_empty()).ok_or_else(malformed)?;
        // A file's own name may have an `@` in it.
        let is_place = |(_, place): &(&str, &str)| {
            place.chars().all(|c| c.is_ascii_digit() || "+-, ".contains(c))
        };
        let (file, corner, z) = match rest.rsplit_once('@').filter(is_place) {
            Some((file, place)) => match place.parse() {
                Ok(Point3(at)) => (file, Some(Point::new(at.x, at.y)), Some(at.z)),
                Err(_) => (file, Some(place.parse()?), None),
            },
            None => (rest, None, None),
        };
        Ok(Self { colour: colour.parse()?, file: file.into(), corner, z })
    }
}
