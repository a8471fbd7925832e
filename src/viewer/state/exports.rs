//! What the user has chosen for pictures and films.

use crate::export::{Kind, Subject, Timing};

/// The cells that a picture shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Crop {
    View,
    #[default]
    Whole,
    Selection,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Exports {
    pub crop: Crop,
    /// The sizes of a picture and of a film, as typed. A blank size is chosen to suit the cells.
    pub sizes: [String; 2],
    /// Whether a picture is in pure colours and has no looks, so that it can be opened as a board.
    pub is_plain: bool,
    pub subject: Subject,
    pub is_live: bool,
    pub has_legend: bool,
    /// The least margin of a picture of the whole board, in percent.
    pub margin: f32,
    pub format: Kind,
    pub timing: Timing,
}

impl Default for Exports {
    fn default() -> Self {
        Self {
            crop: Crop::default(),
            sizes: Default::default(),
            is_plain: false,
            subject: Subject::Run,
            is_live: false,
            has_legend: false,
            margin: 0.0,
            format: if Kind::Mp4.is_offered() { Kind::Mp4 } else { Kind::Gif },
            timing: Timing { frames_a_second: Some(30), seconds: Some(10.0), ..Timing::default() },
        }
    }
}
