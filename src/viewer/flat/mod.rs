//! What is particular to playing a flat board: its frames, and the questions that can be put to it.

mod frames;
mod questions;

pub use frames::{CoverageOf, Frame, FrameRequest};
pub use questions::{Question, Target, copied_colour};

use super::messages::Playable;
use super::session::Session;
use crate::model::Board;

impl Playable for Board {
    type FrameRequest = FrameRequest;
    type Frame = Frame;
    type FrameMaker = frames::BoardFrames;
    type Question = Question;

    async fn answer(question: Question, session: &mut Session<Self>) {
        question.answer(session).await;
    }
}
