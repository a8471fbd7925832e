//! Decides when a session steps, and when it is worth counting another frame of it.

use std::time::{Duration, Instant};

use super::messages::{Command, Layer, Look, Status, Update};
use super::player::{Stage, handover};
use super::session::{Moment, Session};
use super::speed::{FRAME, LINGER, Pace, Speed, UNSEEN_REPLAY};
use crate::device::Search;
use crate::engine::{Coverage, EngineKind, Engines, Outlook};
use crate::model::{BinGrid, Densities, Point, Rect, View};
use crate::{Error, Result};

/// A scenario of so few generations would be over before it was seen, so it lingers on each.
const BRIEF_RUN: u64 = 8;

/// Something that is counted again when it is out of date, but no more often than it can afford.
struct Counted<Key> {
    key: Option<Key>,
    next: Instant,
}

/// A session's generation and revision.
type Stamp = (u64, u64);

pub struct Playback {
    session: Session,
    search: Search,
    /// What is to be sent next, and the last status that was.
    update: Update,
    sent: Option<Status>,
    pace: Pace,
    look: Option<Look>,
    frame: Counted<(Stamp, View, BinGrid)>,
    minimap: Counted<Stamp>,
}

impl Playback {
    pub fn new(
        mut session: Session,
        search: Search,
        running: bool,
        pause_at: Option<u64>,
        opens_at: Option<u64>,
    ) -> Result<Self> {
        let now = Instant::now();
        let (generation, census) = (session.generation(), session.simulation.census()?);
        let mut pace = Pace::new(opens_at.unwrap_or(generation).max(generation), pause_at);
        if let Some(last) =
            pause_at.filter(|last| running && last.saturating_sub(pace.goal) <= BRIEF_RUN)
        {
            pace.linger_until(last);
        }
        let mut playback = Self {
            session,
            search,
            update: Update {
                status: Status { generation, census, running, ..Status::default() },
                ..Update::default()
            },
            sent: None,
            pace,
            look: None,
            frame: Counted { key: None, next: now },
            minimap: Counted { key: None, next: now },
        };
        playback.refresh_status();
        Ok(playback)
    }

    pub fn status(&self) -> &Status {
        &self.update.status
    }

    fn leave_gpu(&mut self) -> Result<()> {
        let generation = self.session.leave_gpu()?;
        self.pace.rewind_from(generation);
        self.pace.goal = self.pace.goal.max(generation);
        self.update.status.fault = None;
        self.frame.next = Instant::now() + UNSEEN_REPLAY;
        Ok(())
    }

    /// A GPU that has failed, or is full, hands over to the CPU. Any other fault stands.
    fn recover(&mut self, fault: Error) -> Result<()> {
        let Some(notice) = handover(self.session.simulation.engines(), &fault) else {
            return Err(fault);
        };
        self.leave_gpu().map(|()| self.update.messages.push(Ok(notice)))
    }

    fn pause(&mut self) {
        (self.update.status.running, self.pace.goal) = (false, self.session.generation());
        self.pace.lingers_until = None;
    }

    fn seek(&mut self, to: Option<Moment>) -> Result<()> {
        let Some(to) = to else { return Ok(()) };
        self.pause();
        self.pace.rewind_from(self.session.generation());
        self.session.seek(to)?;
        (self.pace.goal, self.update.status.fault) = (to.generation, None);
        self.frame.next = Instant::now() + UNSEEN_REPLAY;
        Ok(())
    }

    fn finish_replay(&mut self) -> Result<()> {
        while self.session.generation() < self.pace.end_of_replay() {
            self.session.advance(self.pace.end_of_replay())?;
        }
        Ok(())
    }

    /// Keys can come faster than generations, and an edit is for where they have led, if that is near.
    fn edited(&mut self, edit: impl FnOnce(&mut Session) -> Result<bool>) -> Result<()> {
        self.finish_replay()?;
        let began = Instant::now();
        while !self.update.status.running
            && self.session.generation() < self.pace.goal
            && began.elapsed() < UNSEEN_REPLAY
        {
            self.session.advance(self.pace.goal)?;
        }
        if edit(&mut self.session)? {
            let notice = "The history is full, so the oldest edits can no longer be undone.";
            self.update.messages.push(Ok(notice.into()));
        }
        Ok(())
    }

    fn refresh_status(&mut self) {
        self.update.status.is_current =
            self.wanted_view().is_none() && self.wanted_minimap().is_none();
        let (status, session) = (&mut self.update.status, &self.session);
        status.track(&mut self.pace, session.generation(), session.simulation.engines());
        status.world = session.simulation.world();
        (status.can_undo, status.can_redo) =
            (session.timeline.undone().is_some(), session.timeline.redone().is_some());
        (status.first_generation, status.unsaved) =
            (session.timeline.first_generation(), session.has_unsaved_edits());
        status.verdict = status.verdict.filter(|_| session.partner.is_some());
    }

    fn step(&mut self) -> Result<()> {
        let (generation, now) = (self.session.generation(), Instant::now());
        if self.status().running {
            self.pace.stride(generation, self.stride())?;
        }
        let partner = self.session.partner.as_ref().map(|partner| partner.engines.kind());
        // `auto` may have come to the partner's engine, by a replay or by a trial that had begun.
        if partner == Some(self.session.simulation.engine()) {
            self.obey(Command::Compare(true))?;
        }
        let outlook = self.pace.outlook(self.status().running);
        self.session.simulation.expect(partner.map_or(outlook, |_| Outlook::Content));
        self.session.advance(self.pace.goal)?;
        let stop = self.pace.lingers_until.or(self.pace.pause_at);
        if self.session.generation() > generation && Some(self.session.generation()) == stop {
            (self.update.status.running, self.pace.lingers_until) = (false, None);
        }
        if !self.status().running && self.session.generation() == self.pace.goal {
            self.frame.next = self.frame.next.min(now + FRAME / 2);
        }
        Ok(())
    }

    /// How many generations to make at a time, and how often.
    fn stride(&self) -> (u64, Duration) {
        match self.pace.speed {
            _ if self.pace.lingers_until.is_some() => (1, LINGER),
            Speed::UNLIMITED => Speed::hyperspeed(self.session.generation()),
            speed => speed.stride(),
        }
    }

    fn stamp(&self) -> Stamp {
        (self.session.generation(), self.session.revision)
    }

    /// The view to count a frame for, if the last frame does not have all that it shows.
    fn wanted_view(&self) -> Option<View> {
        let Look { view, follow, .. } = self.look?;
        let life = self.status().census.bounds;
        let serves = |(stamp, counted, bins): (Stamp, View, BinGrid)| {
            let shown = life.and_then(|life| life.intersection(view.cells()));
            let has_all = counted.level() == view.level()
                && shown.is_none_or(|shown| bins.cells().holds(shown));
            stamp == self.stamp() && (counted == view || has_all)
        };
        let has_strayed = follow && life.is_some_and(|life| view.following(life) != view);
        (has_strayed || !self.frame.key.is_some_and(serves)).then_some(view)
    }

    /// There is a minimap only while the view leaves something out.
    fn wanted_minimap(&self) -> Option<View> {
        let (Look { view, minimap, .. }, status) = (self.look?, self.status());
        let whole: Rect = status.world.space.frame(status.census.bounds);
        let is_due = !view.cells().holds(whole) && self.minimap.key != Some(self.stamp());
        minimap.filter(|_| is_due).map(|size| View::framing(whole, size))
    }

    fn count(&mut self) -> Result<()> {
        let began = Instant::now();
        if !self.session.is_in_step() {
            return Ok(());
        }
        // Of the time of a board that is stepping, frames take at most half and the minimap a tenth.
        let is_stepping = self.status().running || self.session.generation() < self.pace.goal;
        let next = |share: u32, began: Instant| {
            began + FRAME.max(began.elapsed() * if is_stepping { share } else { 0 })
        };
        let counts_frame = began >= self.frame.next && self.wanted_view().is_some();
        if counts_frame {
            self.count_frame()?;
            self.frame.next = next(2, began);
        }
        if let Some(view) = self.wanted_minimap().filter(|_| {
            began >= self.minimap.next.max(self.frame.next)
                || (counts_frame && began >= self.minimap.next)
        }) {
            let began = Instant::now();
            self.update.layers.push((Layer::Minimap, self.session.simulation.coverage(&view)?));
            // Counting waits for a GPU that has only queued the work.
            self.session.simulation.cells_in(Rect::cell(view.cells().corner()))?;
            self.update.minimap = Some(view);
            self.minimap = Counted { key: Some(self.stamp()), next: next(10, began) };
        }
        let pointer = self.look.and_then(|look| look.pointer);
        if counts_frame || pointer != self.status().pointed.map(|(cell, _)| cell) {
            let colour = |cell: Point| Ok((cell, self.session.simulation.get(cell)?));
            self.update.status.pointed = pointer.map(colour).transpose()?;
        }
        Ok(())
    }

    fn count_frame(&mut self) -> Result<()> {
        let (stamp, Some(look)) = (self.stamp(), &mut self.look) else { return Ok(()) };
        let (Session { simulation, partner, .. }, update) = (&mut self.session, &mut self.update);
        if look.follow
            && let Some(life) = simulation.census()?.bounds
        {
            look.view = look.view.following(life);
            update.followed = Some(look.view);
        }
        // The margin is what a drag shows before the next frame arrives.
        let wider = look.view.resized(look.view.size() + look.view.size() / 4);
        let coverage = simulation.coverage(&wider)?;
        self.frame.key = Some((stamp, look.view, coverage.grid()));
        (update.status.generation, update.status.revision) = stamp;
        update.status.census = simulation.census()?;
        update.layers.push((Layer::Board, coverage));

        let Some(partner) = partner else { return Ok(()) };
        let verdict = partner.verify(simulation)?;
        let bins = BinGrid::under(
            &wider,
            Point::ORIGIN,
            partner.differences.bounds(),
            Coverage::LONGEST_SIDE,
        );
        update
            .layers
            .push((Layer::Differences, Coverage::Host(Densities::of(&partner.differences, bins))));
        update.layers.push((Layer::Partner, partner.simulation.coverage(&wider)?));
        if update.status.verdict.replace(verdict).is_none_or(|last| last.differing == 0)
            && verdict.differing > 0
        {
            self.pause();
        }
        Ok(())
    }
}

impl Stage for Playback {
    fn update(&mut self) -> &mut Update {
        &mut self.update
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        let Status { running, .. } = self.update.status;
        let (session, here) = (
            &mut self.session,
            if running { self.update.status.generation } else { self.pace.goal },
        );
        match command {
            Command::Pause => self.pause(),
            Command::Linger(count) => {
                self.pace.linger_until(session.generation().saturating_add(count));
                self.update.status.running = true;
            }
            Command::RunOrPause | Command::Step(_) if running => self.pause(),
            Command::RunOrPause if self.update.status.heading_for.is_some() => self.pause(),
            Command::RunOrPause => {
                self.pace.set_off();
                (self.update.status.running, self.update.status.fault) = (true, None)
            }
            Command::Step(count) => {
                (self.pace.goal, self.update.status.fault) =
                    (self.pace.goal.saturating_add(count), None)
            }
            Command::StepBack => {
                self.seek(Some(self.session.timeline.at(here.saturating_sub(1))))?
            }
            Command::GoTo(generation) => self.seek(Some(self.session.timeline.at(generation)))?,
            Command::Undo => self.seek(self.session.timeline.undone())?,
            Command::Redo => self.seek(self.session.timeline.redone())?,
            Command::Speed(speed) => self.pace.set_speed(speed),
            Command::Look(look) => self.look = Some(look),
            Command::Edit(gesture, edit) => self.edited(|session| session.edit(gesture, edit))?,
            Command::ChangeWorld { gesture, world, cropped } => {
                self.edited(|session| session.change_world(gesture, world, cropped))?;
            }
            Command::ChangeEngine(kind) => {
                session.change_engines(Engines::choose(kind, &self.search)?)?;
                self.obey(Command::Compare(self.session.partner.is_some()))?;
            }
            Command::ChangeDevice(search) => {
                (self.search, self.frame.key, self.minimap.key) = (search, None, None);
                self.update.layers.clear();
                self.leave_gpu()?;
                // `auto` would go back to the device that is gone.
                if self.session.engines.kind() == EngineKind::Auto {
                    self.session.change_engines(self.session.simulation.engines().clone())?;
                }
            }
            Command::Compare(wanted) => {
                let other = if session.simulation.engine() == EngineKind::Gpu {
                    EngineKind::Cpu
                } else {
                    EngineKind::Gpu
                };
                let engines = wanted.then(|| Engines::choose(other, &self.search)).transpose()?;
                session.compare_with(engines)?;
            }
            Command::Visit(visit) => {
                let replayed = self.finish_replay().or_else(|fault| self.recover(fault));
                replayed.and_then(|()| self.finish_replay())?;
                visit(&mut self.session)
            }
            Command::PaintVolume(..) | Command::VisitVolume(_) | Command::Replace(..) => {
                return Err(Error::input("that is not for a flat board"));
            }
        }
        Ok(())
    }

    fn next_work(&self) -> Option<Instant> {
        let has_arrived = self.session.generation() >= self.pace.goal && self.session.is_in_step();
        if !has_arrived || self.sent.as_ref() != Some(self.status()) {
            return Some(Instant::now());
        }
        let stride = self.status().running.then_some(self.pace.next_stride);
        let (frame, minimap) = (
            self.wanted_view().map(|_| self.frame.next),
            self.wanted_minimap().map(|_| self.minimap.next),
        );
        [stride, frame, minimap].into_iter().flatten().min()
    }

    fn work(&mut self) -> Option<Update> {
        if let Err(fault) =
            self.step().and_then(|()| self.count()).or_else(|fault| self.recover(fault))
        {
            self.pause();
            self.session.partner = None;
            // Failing again while failed means that not even a frame can be counted.
            if self.update.status.fault.replace(fault).is_some() {
                self.look = None;
            }
        }
        self.refresh_status();
        self.update.take_if_new(&mut self.sent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Board;
    use crate::source::Setup;
    use crate::testing::{auto_on, gpu, open};

    #[test]
    fn only_a_brief_scenario_lingers_on_each_generation() {
        for (name, lingers) in [("message", true), ("copperhead", false)] {
            let setup = open(name).unwrap();
            let last = Some(setup.run_length);
            let session = Session::new(setup, Engines::cpu()).unwrap();
            let playback = Playback::new(session, Search::default(), true, last, None).unwrap();
            assert_eq!(playback.stride() == (1, LINGER), lingers, "{name}");
        }
    }

    #[test]
    fn at_full_speed_a_gun_leaves_the_gpu_and_accelerates() {
        let gun = Board::from_rle(include_str!("../../scenarios/figures/gosper-gun.rle")).unwrap();
        let session = Session::new(Setup::new("gun", gun), auto_on(&gpu())).unwrap();
        let mut playback = Playback::new(session, Search::default(), true, None, None).unwrap();
        assert_eq!(playback.status().engine_kind, EngineKind::Gpu);
        playback.obey(Command::Speed(Speed::UNLIMITED)).unwrap();
        let began = Instant::now();
        while playback.session.generation() < 1 << 27 {
            assert!(began.elapsed().as_secs() < 120, "at {}", playback.session.generation());
            std::thread::sleep(
                playback.next_work().unwrap().saturating_duration_since(Instant::now()),
            );
            playback.work();
        }
        assert_eq!(
            (playback.status().engine_kind, &playback.status().fault),
            (EngineKind::HashLife, &None)
        );
    }
}
