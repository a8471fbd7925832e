//! Ties the board's speed to the zoom: in a living dive, and when the user turns on "Tie speed to zoom".
//!
//! Most boards keep running, with a step that grows with the scale. A fractal's dive target is valid at only one
//! generation, so its board is rewound, and then sent to the generation that a [`Clock`] gives for each view.

use super::camera::Camera;
use crate::model::{Board, View};
use crate::study::dive::{Clock, Dive};
use crate::viewer::messages::Control;
use crate::viewer::state::playing::Playing;
use crate::viewer::state::workspace::Workspace;

#[derive(Default)]
pub struct Living {
    dive: Option<LivingDive>,
    /// The player's step size, while that overrides the user's.
    step: Option<u64>,
}

enum LivingDive {
    Running,
    Fractal {
        clock: Clock,
        /// The generation that the board has last been sent to.
        goal: u64,
        /// The dive that is to start once the board has been rewound to `goal`.
        waiting: Option<Dive>,
    },
}

impl Living {
    /// `fractal` is the generation for which the dive's target holds, if the board is a fractal.
    pub fn dive(
        &mut self,
        dive: Dive,
        fractal: Option<u64>,
        camera: &mut Camera,
        playing: &mut Playing<Board>,
    ) {
        self.dive = Some(match fractal {
            Some(generation) => {
                let top = camera.top(dive);
                let clock = Clock::new(generation, &dive.view(&top, dive.octaves(&top)), true);
                let goal = clock.going_down(&top, Camera::seconds_down(dive, &top));
                let goal = goal.max(playing.readout.status.first_generation);
                playing.control(Control::GoTo(goal));
                LivingDive::Fractal { clock, goal, waiting: Some(dive) }
            }
            None => {
                playing.control(Control::Run);
                camera.dive(dive, true);
                LivingDive::Running
            }
        });
    }

    pub fn is_diving(&self) -> bool {
        self.dive.is_some()
    }

    pub fn is_in_fractal(&self) -> bool {
        matches!(self.dive, Some(LivingDive::Fractal { .. }))
    }

    /// Ends a fractal's living dive, because the user has run, stepped or reset the board.
    pub fn end_fractal(&mut self) {
        self.dive.take_if(|dive| matches!(dive, LivingDive::Fractal { .. }));
    }

    pub fn request(
        &mut self,
        camera: &mut Camera,
        playing: &mut Playing<Board>,
        workspace: &Workspace,
    ) {
        let shown = playing.readout.status.generation;
        match (&mut self.dive, camera.seconds_past_bottom()) {
            (Some(LivingDive::Fractal { goal, waiting: waiting @ Some(_), .. }), _) => {
                if let Some(dive) = waiting.take_if(|_| shown == *goal) {
                    camera.dive(dive, true);
                }
            }
            (Some(LivingDive::Fractal { clock, goal, .. }), Some(seconds)) => {
                let due = match seconds < 0.0 {
                    true => clock.going_down(&camera.view, -seconds),
                    false => clock.going_up(&camera.view, seconds),
                };
                // Each generation is shown before the next is asked for, so a slow machine skips some.
                if shown == *goal && due > *goal {
                    *goal = due;
                    playing.control(Control::GoTo(due));
                }
            }
            (Some(LivingDive::Fractal { clock, .. }), None) => {
                playing.control(Control::GoTo(clock.bottom));
                self.dive = None;
            }
            (_, None) => self.dive = None,
            (_, Some(_)) => {}
        }
        let is_tied =
            workspace.display.ties_speed || matches!(self.dive, Some(LivingDive::Running));
        let step = is_tied.then(|| playing.readout.step.saturating_mul(tied_step(&camera.view)));
        if std::mem::replace(&mut self.step, step) != step {
            playing.control(Control::StepSize(step.unwrap_or(playing.readout.step)));
        }
    }
}

/// The generations in which a light-speed signal crosses one or two pixels. The step is a power of two, so it does not
/// change the low bits of a fractal's generation, whose effect is too fine to see.
fn tied_step(view: &View) -> u64 {
    if view.cells_per_pixel() < 1.0 { 1 } else { 2 << view.level() }
}
