//! Plays a volume. Its edits are moves, so going back in time is a run from the start.

use std::time::Instant;

use glam::UVec3;

use super::messages::{Command, Status, Update};
use super::player::{Stage, handover};
use super::speed::{FRAME, Pace, UNSEEN_REPLAY};
use crate::device::Search;
use crate::engine::{Engines, VolumeSimulation};
use crate::model::{Colour, Spot, VolumeMove};
use crate::render::Model;
use crate::source::VolumeSetup;
use crate::{Error, Result};

/// What one gesture has drawn.
type Stroke = (u64, Vec<VolumeMove>);

pub struct VolumeSession {
    pub setup: VolumeSetup,
    pub simulation: VolumeSimulation,
    /// As they were asked for, which may be `auto`.
    engines: Engines,
    strokes: Vec<Stroke>,
    undone: Vec<Stroke>,
    saved: Vec<Stroke>,
    /// Changes whenever the cells may have, other than by stepping.
    revision: u64,
}

impl VolumeSession {
    pub fn new(setup: VolumeSetup, engines: &Engines) -> Result<Self> {
        let (simulation, [strokes, undone, saved]) = (setup.start(engines)?, Default::default());
        Ok(Self {
            setup,
            simulation,
            engines: engines.clone(),
            strokes,
            undone,
            saved,
            revision: 0,
        })
    }

    pub fn mark_saved(&mut self) {
        self.saved.clone_from(&self.strokes);
    }

    /// Another simulation, at the first generation, that will go as this one does.
    pub fn fork(&self, engines: &Engines) -> Result<VolumeSimulation> {
        if self.setup.is_history {
            return self.setup.start(engines);
        }
        let drawn = self.strokes.iter().flat_map(|(_, moves)| moves);
        let moves: Vec<VolumeMove> = self.setup.moves.iter().chain(drawn).copied().collect();
        VolumeSimulation::start(engines, &self.setup.volume, &moves)
    }

    fn restart(&mut self, engines: Option<&Engines>) -> Result<()> {
        let engines = engines.unwrap_or(&self.engines).clone();
        self.simulation = self.fork(&engines)?;
        self.engines = engines;
        self.revision += 1;
        Ok(())
    }

    /// Any strokes in later generations are forgotten.
    fn paint(&mut self, gesture: u64, places: &[UVec3], colour: Colour) -> Result<()> {
        let (generation, size) = (self.simulation.generation(), self.simulation.size);
        let is_later = |(_, moves): &Stroke| moves.iter().any(|made| made.generation > generation);
        if self.strokes.iter().any(is_later) {
            self.strokes.retain(|stroke| !is_later(stroke));
            self.restart(None)?;
            self.simulation.run_to(generation, |_| ())?;
        }
        self.simulation.paint(
            &places.iter().map(|&place| (place, colour)).collect::<Vec<(UVec3, Colour)>>(),
        )?;
        let moves = places.iter().map(|&place| VolumeMove {
            generation,
            cell: Spot::of(place, size),
            colour,
        });
        match self.strokes.last_mut().filter(|(last, _)| *last == gesture) {
            Some((_, stroke)) => stroke.extend(moves),
            None => self.strokes.push((gesture, moves.collect())),
        }
        self.undone.clear();
        self.revision += 1;
        Ok(())
    }

    /// Undoes or redoes a stroke, and gives its generation, which has then to be reached again.
    fn take_back(&mut self, again: bool) -> Result<Option<u64>> {
        let (from, to) = if again {
            (&mut self.undone, &mut self.strokes)
        } else {
            (&mut self.strokes, &mut self.undone)
        };
        let Some(stroke) = from.pop() else { return Ok(None) };
        let generation = stroke.1.last().map(|made| made.generation);
        to.push(stroke);
        self.restart(None).map(|()| generation)
    }
}

pub struct VolumePlayback {
    session: VolumeSession,
    search: Search,
    update: Update,
    sent: Option<Status>,
    pace: Pace,
    /// The generation and revision of the last frame, and when there may be another.
    shown: Option<(u64, u64)>,
    next_frame: Instant,
}

impl VolumePlayback {
    pub fn new(
        session: VolumeSession,
        search: Search,
        running: bool,
        pause_at: Option<u64>,
    ) -> Self {
        let (goal, now) = (session.simulation.generation(), Instant::now());
        let status =
            Status { generation: goal, first_generation: goal, running, ..Status::default() };
        Self {
            session,
            search,
            update: Update { status, ..Update::default() },
            sent: None,
            pace: Pace::new(goal, pause_at),
            shown: None,
            next_frame: now,
        }
    }

    fn generation(&self) -> u64 {
        self.session.simulation.generation()
    }

    fn needs_frame(&self) -> bool {
        self.shown != Some((self.generation(), self.session.revision))
            && self.update.status.fault.is_none()
    }

    fn head_for(&mut self, generation: u64) -> Result<()> {
        (self.update.status.running, self.update.status.fault) = (false, None);
        self.pace.goal = generation.max(self.update.status.first_generation);
        if self.pace.goal < self.generation() {
            self.next_frame = Instant::now() + UNSEEN_REPLAY;
            self.session.restart(None)?;
        }
        Ok(())
    }

    fn recover(&mut self, fault: Error) -> Result<()> {
        let Some(notice) = handover(self.session.simulation.engines(), &fault) else {
            return Err(fault);
        };
        self.pace.rewind_from(self.generation());
        self.session.restart(Some(&Engines::cpu())).map(|()| self.update.messages.push(Ok(notice)))
    }

    fn step(&mut self) -> Result<()> {
        let (generation, now) = (self.generation(), Instant::now());
        let stop = self.pace.pause_at.filter(|&stop| stop > generation);
        if self.update.status.running {
            self.pace.stride(generation, self.pace.speed.stride())?;
        }
        self.session.simulation.expect(self.pace.outlook(self.update.status.running));
        self.session.simulation.advance(self.pace.goal)?;
        self.update.status.running &= Some(self.generation()) != stop;
        let has_arrived = !self.update.status.running && self.generation() == self.pace.goal;
        if !self.needs_frame() || (now < self.next_frame && !has_arrived) {
            return Ok(());
        }
        let (began, simulation) = (Instant::now(), &mut self.session.simulation);
        self.update.model = Some(Model::of(simulation, &self.search.open()?)?);
        self.update.status.generation = simulation.generation();
        self.update.status.census.population = simulation.census()?.population;
        self.shown = Some((simulation.generation(), self.session.revision));
        // Frames take at most half of the time.
        self.next_frame = began + FRAME.max(2 * began.elapsed());
        Ok(())
    }
}

impl Stage for VolumePlayback {
    fn update(&mut self) -> &mut Update {
        &mut self.update
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        let (here, is_going) = (self.generation(), self.update.status.running);
        self.pace.rewind_from(here);
        if matches!(command, Command::PaintVolume(..) | Command::VisitVolume(_)) {
            self.session.simulation.run_to(self.pace.end_of_replay(), |_| ())?;
        }
        match command {
            Command::RunOrPause if !is_going && here >= self.pace.goal => {
                self.pace.set_off();
                (self.update.status.running, self.update.status.fault) = (true, None)
            }
            Command::Step(count) if !is_going => {
                self.head_for(self.pace.goal.saturating_add(count))?
            }
            Command::RunOrPause | Command::Pause | Command::Step(_) => self.head_for(here)?,
            Command::StepBack => {
                self.head_for(if is_going { here } else { self.pace.goal }.saturating_sub(1))?
            }
            Command::GoTo(generation) => self.head_for(generation)?,
            Command::Speed(speed) => self.pace.set_speed(speed),
            Command::Undo | Command::Redo => {
                let generation = self.session.take_back(matches!(command, Command::Redo))?;
                generation.map_or(Ok(()), |generation| self.head_for(generation))?
            }
            Command::PaintVolume(gesture, places, colour) => {
                self.session.paint(gesture, &places, colour)?
            }
            Command::ChangeEngine(kind) => {
                self.session.restart(Some(&Engines::choose(kind, &self.search)?))?
            }
            Command::ChangeDevice(search) => {
                (self.search, self.update.model, self.update.status.fault) = (search, None, None);
                self.session.restart(Some(&Engines::cpu()))?;
            }
            Command::VisitVolume(visit) => visit(&mut self.session),
            Command::Look(_) => {}
            _ => return Err(Error::input("that is for flat boards")),
        }
        Ok(())
    }

    fn next_work(&self) -> Option<Instant> {
        if self.generation() < self.pace.goal || self.sent.as_ref() != Some(&self.update.status) {
            return Some(Instant::now());
        }
        let stride = self.update.status.running.then_some(self.pace.next_stride);
        stride.into_iter().chain(self.needs_frame().then_some(self.next_frame)).min()
    }

    fn work(&mut self) -> Option<Update> {
        if let Err(fault) = self.step().or_else(|fault| self.recover(fault)) {
            (self.update.status.running, self.update.status.fault) = (false, Some(fault));
            self.pace.goal = self.generation();
        }
        self.update.status.is_current = !self.needs_frame();
        let (status, session) = (&mut self.update.status, &self.session);
        status.track(&mut self.pace, session.simulation.generation(), session.simulation.engines());
        (status.can_undo, status.can_redo) =
            (!session.strokes.is_empty(), !session.undone.is_empty());
        status.unsaved = session.strokes != session.saved;
        self.update.take_if_new(&mut self.sent)
    }
}
