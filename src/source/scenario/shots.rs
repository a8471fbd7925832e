//! Reads and writes a scenario's camera shots.

use super::schema::Shot;
use super::{Scenario, located};
use crate::fault::{Fault, Result};
use crate::model::CameraShot;
use crate::model::camera::LONGEST_FILM;
use crate::words;

impl Scenario<'_> {
    pub(super) fn shots(&self) -> Result<Vec<CameraShot>> {
        let mut shots: Vec<CameraShot> = Vec::new();
        let mut seconds = 0.0;
        for spanned in &self.file.shot {
            let earlier = shots.last().map(|last| last.generation);
            let shot = checked(spanned.get_ref(), earlier, LONGEST_FILM - seconds);
            let shot = located(&self.text, spanned.span(), shot)?;
            seconds += shot.seconds;
            shots.push(shot);
        }
        Ok(shots)
    }
}

/// `earlier` is the generation of the shot before, if there is one.
fn checked(shot: &Shot, earlier: Option<u64>, seconds_left: f64) -> Result<CameraShot> {
    let generation = shot.generation.or(earlier).unwrap_or(0);
    let seconds = shot.seconds.unwrap_or(CameraShot::USUAL_SECONDS);
    let view = shot.view.map(|view| view.0);
    view.map_or(Ok(()), |view| view.check_within_limit())?;
    let refusal = match earlier {
        Some(earlier) if generation < earlier => format!(
            "this shot is of generation {}, but the one before is of {}, and time cannot go back",
            words::grouped(generation),
            words::grouped(earlier)
        ),
        None if shot.follow => "the first shot cannot follow, since the camera starts there".into(),
        _ if !(0.0..=LONGEST_FILM).contains(&seconds) => {
            format!("a shot takes 0 to {LONGEST_FILM} seconds, not {seconds}")
        }
        _ if seconds > seconds_left => "the shots come to more than an hour".into(),
        _ if shot.caption.chars().count() > CameraShot::LONGEST_CAPTION => {
            format!("a caption has at most {} characters", CameraShot::LONGEST_CAPTION)
        }
        _ => {
            let caption = shot.caption.clone();
            return Ok(CameraShot { generation, view, seconds, caption, follows: shot.follow });
        }
    };
    Err(Fault::input(refusal))
}

#[cfg(feature = "window")]
pub fn shots_as_toml(shots: &[CameraShot]) -> String {
    let table = |CameraShot { generation, view, seconds, caption, follows }: &CameraShot| {
        let mut table = format!("[[shot]]\ngeneration = {generation}\nseconds = {seconds}\n");
        if let Some(view) = view {
            table += &format!("view = \"{},{},{},{}\"\n", view.x, view.y, view.width, view.height);
        }
        if !caption.is_empty() {
            table += &format!("caption = {}\n", toml::Value::from(caption.as_str()));
        }
        table + if *follows { "follow = true\n" } else { "" }
    };
    shots.iter().map(table).collect::<Vec<String>>().join("\n")
}
