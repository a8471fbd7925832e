//! Decides when a session steps, and when it is worth making another frame.

use std::time::Duration;

use super::follower::{Follower, Summons};
use super::messages::{Command, Control, FrameMaker, Playable, Status, Update};
use super::session::{Moment, Session, Verdict};
use super::speed::{FRAME, LINGER, Pace, Speed, UNSEEN_WAIT};
use crate::device::AdapterChoice;
use crate::engine::{Backend, EngineKind, Outlook};
use crate::export::{Export, Kind};
use crate::fault::{Cause, Result};
use crate::host::Instant;
use crate::ops;
use crate::source::Setup;
use crate::viewer::wording::worded;

/// A scenario of so few generations would be over before it was seen, so it lingers on each.
const BRIEF_RUN: u64 = 8;

/// Long enough that the stride never limits an engine in a race.
const RACE_STRIDE: u64 = 1 << 24;

/// On the way to a distant generation, the board is shown only this often, since drawing takes time from stepping.
const BETWEEN_GLIMPSES: Duration = Duration::from_millis(125);

pub struct StartOptions<L> {
    /// Whether a scenario pauses at its run length.
    pub stops: bool,
    /// A later board of the same run, which saves stepping that far.
    pub checkpoint: Option<L>,
}

pub struct Playback<L: Playable> {
    session: Session<L>,
    adapters: AdapterChoice,
    /// The next update to be sent.
    pub news: Update<L>,
    last_sent: Option<Status>,
    pub pace: Pace,
    request: Option<L::FrameRequest>,
    /// After two failures in a row, no frame is tried until the next command.
    frames_have_failed: bool,
    is_hidden: bool,
    /// The board that this one leads, and the summons that this one is obeying.
    follower: Option<Follower>,
    summons: Option<Summons>,
    frames: L::FrameMaker,
    earliest_frame: Instant,
    next_glimpse: Instant,
    /// How long one generation and its census last took.
    single_step: Duration,
}

impl<L: Playable> Playback<L> {
    /// A scenario plays at once, unless it opens at its end. Anything else starts paused.
    pub async fn new(
        setup: Setup<L>,
        backend: Backend,
        adapters: AdapterChoice,
        StartOptions { stops, checkpoint }: StartOptions<L>,
    ) -> Result<Self> {
        let generation = setup.board.generation();
        let last = (setup.run_length > 0).then(|| generation.saturating_add(setup.run_length));
        let stops = stops && !setup.is_endless;
        let plays = setup.is_endless || (last.is_some() && setup.opens_at < last);
        let running = setup.opens_running.unwrap_or(plays);
        let mut pace =
            Pace::new(setup.opens_at.unwrap_or_default().max(generation), last.filter(|_| stops));
        let running = running && pace.pause_at != Some(pace.goal);
        if let Some(last) = pace
            .pause_at
            .filter(|last| running && (1..=BRIEF_RUN).contains(&last.saturating_sub(pace.goal)))
        {
            pace.linger_until(last);
        }
        let mut session = Session::new(setup, backend.until(pace.goal)).await?;
        let is_on_the_way = |board: &L| {
            board.world() == session.run.world()
                && generation < board.generation()
                && board.generation() <= pace.goal
        };
        if let Some(board) = checkpoint.filter(is_on_the_way) {
            session.skip_to(board).await?;
        }
        let began = Instant::now();
        while session.generation() < pace.goal && began.elapsed() < UNSEEN_WAIT {
            session.advance(pace.goal).await?;
        }
        let census = L::flattened(session.run.census().await?);
        let status =
            Status { generation: session.generation(), census, running, ..Status::default() };
        let mut playback = Self {
            news: Update {
                status,
                world: session.run.world(),
                frame: None,
                populations: Vec::new(),
                revisited: Vec::new(),
                messages: Vec::new(),
            },
            session,
            adapters,
            last_sent: None,
            pace,
            request: None,
            frames_have_failed: false,
            is_hidden: false,
            follower: None,
            summons: None,
            frames: L::FrameMaker::default(),
            earliest_frame: Instant::now(),
            next_glimpse: Instant::now(),
            single_step: Duration::ZERO,
        };
        playback.refresh_status();
        Ok(playback)
    }

    /// If the command fails, the error goes out with the next update.
    pub async fn handle(&mut self, command: Command<L>) {
        (self.frames_have_failed, self.next_glimpse) = (false, Instant::now());
        let is_counted = !matches!(command, Command::Follow(_));
        let outcome = self.try_to_handle(command).await;
        self.news.messages.extend(outcome.err().map(Err));
        self.news.status.commands_done += u64::from(is_counted);
    }

    /// When [`Self::work`] next has something to do, unless a command comes first.
    pub fn next_work(&self) -> Option<Instant> {
        let has_news = self.last_sent.as_ref() != Some(&self.news.status);
        if self.is_hidden {
            return has_news.then(Instant::now);
        }
        let has_arrived = self.session.generation() >= self.pace.goal && self.session.is_in_step();
        if !has_arrived || has_news || self.summons.is_some() {
            return Some(Instant::now());
        }
        let stride = self.news.status.running.then_some(self.pace.next_stride);
        stride.into_iter().chain(self.next_frame()).min()
    }

    /// Does a few milliseconds of work, and returns an update if anything has changed.
    pub async fn work(&mut self) -> Option<Update<L>> {
        let began = Instant::now();
        let worked = if self.is_hidden { Ok(()) } else { self.step_and_make_frame(began).await };
        if let Err(fault) = self.recover(worked).await {
            self.pause();
            self.session.partner = None;
            self.frames_have_failed = self.news.status.fault.replace(fault).is_some();
        }
        self.summons.take_if(|_| self.session.generation() >= self.pace.goal);
        self.refresh_status();
        if !self.is_shown_at(began) {
            return None;
        }
        // No frame is made while a partner is catching up.
        if self.session.is_in_step() {
            self.next_glimpse = began + BETWEEN_GLIMPSES;
        }
        let Update { status, world, frame, populations, revisited, messages } = &mut self.news;
        let has_changed = self.last_sent.replace(status.clone()).as_ref() != Some(status);
        (has_changed || frame.is_some()).then(|| Update {
            status: status.clone(),
            world: *world,
            frame: frame.take(),
            populations: std::mem::take(populations),
            revisited: std::mem::take(revisited),
            messages: std::mem::take(messages),
        })
    }

    async fn try_to_handle(&mut self, command: Command<L>) -> Result<()> {
        // To the user, the board is already at the end of its replay.
        if !matches!(command, Command::Control(_) | Command::Count(_) | Command::Follow(_)) {
            let replayed = self.finish_replay().await;
            self.recover(replayed).await?;
            self.finish_replay().await?;
        }
        match command {
            Command::Control(control) => self.control(control).await?,
            Command::Count(request) => self.request = Some(request),
            Command::Edit(gesture, edit) => self.edit(gesture, edit).await?,
            Command::Amend(gesture, edit) => {
                self.session.take_back(gesture).await?;
                self.edit(gesture, edit).await?
            }
            Command::Follow(summons) => self.follow(summons).await?,
            Command::Fork(reply) => {
                let fork = self.session.fork().await;
                _ = reply.send(fork.map(|setup| (setup, self.session.backend.clone())));
            }
            Command::ForkBefore(generation, reply) => {
                let fork = self.session.fork_before(generation).await;
                _ = reply.send(fork.map(|setup| (setup, self.session.backend.clone())));
            }
            Command::Save(export, reply) => _ = reply.send(self.save(&export).await),
            Command::Ask(question) => L::answer(question, &mut self.session).await,
        }
        Ok(())
    }

    async fn control(&mut self, control: Control) -> Result<()> {
        let Status { running, generation: shown, heading_for, .. } = self.news.status;
        let timeline = &self.session.timeline;
        let here = timeline.at(if running { shown } else { self.pace.goal });
        match control {
            Control::Pause => self.pause(),
            Control::Linger(count) => {
                self.pace.linger_until(self.session.generation().saturating_add(count));
                self.news.status.running = true;
            }
            Control::RunOrPause | Control::Step(_) if running => self.pause(),
            Control::RunOrPause if heading_for.is_some() => self.pause(),
            Control::RunOrPause | Control::Run => {
                self.pace.resume();
                self.news.status.running = true;
                self.news.status.fault = None;
            }
            Control::Step(count) => {
                self.pace.goal = self.pace.goal.saturating_add(count);
                self.news.status.fault = None;
            }
            Control::StepBack => {
                self.jump(here, timeline.at(here.generation.saturating_sub(self.pace.step))).await?
            }
            Control::Reset => self.jump(here, timeline.last_edited()).await?,
            Control::GoTo(generation) => self.jump(here, timeline.at(generation)).await?,
            Control::Undo | Control::Redo => {
                let timeline = &mut self.session.timeline;
                let to =
                    if let Control::Undo = control { timeline.undo() } else { timeline.redo() };
                self.seek(to).await?;
            }
            Control::Speed(speed) => self.pace.set_speed(speed),
            Control::StepSize(generations) => self.pace.step = generations,
            Control::ChangeEngine(kind) => {
                self.session.change_backend(Backend::choose(kind, &self.adapters).await?).await?;
                self.compare(self.session.partner.is_some(), self.session.is_racing()).await?;
            }
            Control::ChangeDevice(adapters) => {
                self.adapters = adapters;
                self.request = None;
                self.frames = L::FrameMaker::default();
                self.news.frame = None;
                self.leave_gpu().await?;
                // `auto` would go back to the device that is gone.
                if self.session.backend.kind() == EngineKind::Auto {
                    self.session.change_backend(self.session.run.backend().clone()).await?;
                }
            }
            Control::Compare(wanted) => self.compare(wanted, false).await?,
            Control::Race => {
                self.compare(true, true).await?;
                (self.pace.pause_at, self.pace.lingers_until) = (None, None);
                self.pace.resume();
                self.news.status.running = true;
            }
            Control::Rest(is_hidden) => {
                self.is_hidden = is_hidden;
                // The canvas keeps no picture of a hidden board.
                self.frames = L::FrameMaker::default();
                self.pace.resume();
            }
            Control::MarkUnsaved => self.session.mark_unsaved(),
            Control::Notes(notes) => self.session.set_notes(*notes),
            Control::Lead(follower) => self.follower = follower,
        }
        Ok(())
    }

    /// A follower goes back no further than its last edit, since an edit made from there would replace that one.
    async fn follow(&mut self, summons: Summons) -> Result<()> {
        let timeline = &self.session.timeline;
        let to = timeline.at(summons.generation).max(timeline.last_edited());
        if to.generation < self.session.generation() {
            self.seek(Some(to)).await?;
        }
        self.news.status.running = false;
        (self.pace.goal, self.summons) = (to.generation, Some(summons));
        Ok(())
    }

    /// The GPU is compared with the CPU, and any other engine with the GPU.
    async fn compare(&mut self, wanted: bool, races: bool) -> Result<()> {
        if self.session.is_racing() && self.news.status.running {
            self.pace.goal = self.session.generation();
        }
        let other = if self.is_on_gpu() { EngineKind::Cpu } else { EngineKind::Gpu };
        let backend =
            if wanted { Some(Backend::choose(other, &self.adapters).await?) } else { None };
        self.session.compare_with(backend, races).await
    }

    async fn save(&mut self, export: &Export) -> Result<Vec<String>> {
        let notices = ops::save(&mut self.session.run, &self.session.notes, export).await?;
        if !export.has(|kind| kind.is_picture() || kind == Kind::Rule) {
            self.session.mark_saved(!export.has(|kind| kind == Kind::Symbols));
        }
        Ok(notices)
    }

    fn is_on_gpu(&self) -> bool {
        self.session.run.backend().gpu().is_some()
    }

    async fn leave_gpu(&mut self) -> Result<()> {
        let generation = self.session.leave_gpu().await?;
        self.pace.rewind_from(generation);
        self.pace.goal = self.pace.goal.max(generation);
        self.news.status.fault = None;
        Ok(())
    }

    /// Moves to the CPU if the GPU has failed or is full. Any other fault is returned.
    async fn recover(&mut self, outcome: Result<()>) -> Result<()> {
        match outcome {
            Err(fault)
                if self.is_on_gpu() && matches!(fault.cause, Cause::GpuFailed | Cause::Full) =>
            {
                self.leave_gpu().await?;
                self.news.messages.push(Ok(worded(&fault.at("The CPU has taken over").message)));
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn pause(&mut self) {
        self.news.status.running = false;
        self.pace.goal = self.session.generation();
        self.pace.lingers_until = None;
    }

    async fn jump(&mut self, from: Moment, to: Moment) -> Result<()> {
        self.seek(Some(to)).await?;
        self.session.timeline.note_jump(from, to);
        Ok(())
    }

    async fn seek(&mut self, to: Option<Moment>) -> Result<()> {
        let Some(to) = to else { return Ok(()) };
        self.pause();
        self.pace.rewind_from(self.session.generation());
        let revisited = self.session.timeline.gestures_until(to.edits);
        // If the GPU fails during the seek, the CPU takes over and seeks again.
        if let Err(fault) = self.session.seek(to).await {
            self.recover(Err(fault)).await?;
            self.session.seek(to).await?;
        }
        self.news.revisited.extend(revisited);
        self.pace.goal = to.generation;
        self.news.status.fault = None;
        Ok(())
    }

    async fn finish_replay(&mut self) -> Result<()> {
        while self.session.generation() < self.pace.end_of_replay() {
            self.session.advance(self.pace.end_of_replay()).await?;
        }
        Ok(())
    }

    /// Step keys can come faster than generations, so an edit first waits briefly for the steps before it.
    async fn edit(&mut self, gesture: u64, edit: L::Edit) -> Result<()> {
        let began = Instant::now();
        while !self.news.status.running
            && self.session.generation() < self.pace.goal
            && began.elapsed() < UNSEEN_WAIT
        {
            self.session.advance(self.pace.goal).await?;
        }
        if self.session.edit(gesture, edit).await? {
            let notice = "The history is full, so the oldest edits can no longer be undone.";
            self.news.messages.push(Ok(notice.into()));
        }
        Ok(())
    }

    fn is_shown_at(&self, time: Instant) -> bool {
        self.news.status.heading_for.is_none() || time >= self.next_glimpse
    }

    /// The last picture stays up through a replay.
    fn may_make_frame(&self) -> bool {
        !self.frames_have_failed && !self.is_replaying()
    }

    fn is_replaying(&self) -> bool {
        !self.news.status.running && self.session.generation() < self.pace.end_of_replay()
    }

    fn next_frame(&self) -> Option<Instant> {
        self.frames.due(
            self.request.as_ref().filter(|_| self.may_make_frame())?,
            self.session.stamp(),
            &self.news,
            self.earliest_frame,
        )
    }

    /// Updates the goal and the world in the status, which may be ahead of the last frame.
    fn note_progress(&mut self) {
        self.news.status.is_replaying = self.is_replaying();
        let status = &mut self.news.status;
        let is_on_the_way = !status.running && self.session.generation() < self.pace.goal;
        status.heading_for = is_on_the_way.then_some(self.pace.goal);
        self.news.world = self.session.run.world();
    }

    fn refresh_status(&mut self) {
        self.note_progress();
        self.news.status.is_current = self.next_frame().is_none();
        let Session { run, timeline, partner, .. } = &self.session;
        let status = &mut self.news.status;
        status.rate = self.pace.speedometer.read(status.running, status.generation);
        status.engine = run.backend().to_string();
        status.engine_kind = run.backend().kind();
        status.can_undo = timeline.can_undo();
        status.can_redo = timeline.can_redo();
        status.first_generation = timeline.first_generation();
        status.last_edited = timeline.last_edited().generation;
        status.unsaved = self.session.has_unsaved_edits();
        status.verdict = status.verdict.filter(|_| partner.is_some());
    }

    async fn step_and_make_frame(&mut self, began: Instant) -> Result<()> {
        self.step().await?;
        self.note_progress();
        let differs = |status: &Status| status.verdict.is_some_and(Verdict::differs);
        let differed = differs(&self.news.status);
        let may_make_frame =
            self.session.is_in_step() && self.may_make_frame() && self.is_shown_at(began);
        if let Some(request) = self.request.as_mut().filter(|_| may_make_frame) {
            self.frames
                .make(request, &mut self.session, &mut self.news, &mut self.earliest_frame)
                .await?;
        }
        if differs(&self.news.status) && !differed {
            self.pause();
        }
        Ok(())
    }

    async fn step(&mut self) -> Result<()> {
        let generation = self.session.generation();
        let now = Instant::now();
        if self.follower.as_ref().is_some_and(|follower| !follower.has_arrived()) {
            self.pace.next_stride = self.pace.next_stride.max(now + FRAME / 8);
        } else if self.news.status.running {
            self.pace.stride(generation, self.stride())?;
        }
        self.follower.iter_mut().for_each(|follower| follower.summon(self.pace.goal));
        let partner = self.session.partner.as_ref().map(|partner| partner.run.backend().kind());
        // `auto` may have come to the partner's engine, by a replay or by a trial that had begun.
        if partner == Some(self.session.run.backend().kind()) {
            self.compare(true, self.session.is_racing()).await?;
        }
        let outlook = self.pace.outlook(self.news.status.running);
        self.session.run.expect(partner.map_or(outlook, |_| Outlook::Content));
        if self.can_chart() {
            self.step_and_chart().await?;
        } else {
            self.session.advance(self.pace.goal).await?;
        }
        let stop = self.pace.lingers_until.or(self.pace.pause_at);
        if self.session.generation() > generation && Some(self.session.generation()) == stop {
            self.news.status.running = false;
            self.pace.lingers_until = None;
        }
        if !self.news.status.running && self.session.generation() == self.pace.goal {
            self.earliest_frame = self.earliest_frame.min(now + FRAME / 2);
        }
        Ok(())
    }

    /// Whether the board can go to its goal a generation at a time, with a census of each for the chart, and still
    /// leave most of the time free.
    fn can_chart(&mut self) -> bool {
        const MOST_GENERATIONS: u64 = 256;
        const MOST_CELLS: u128 = 1 << 20;
        let Status { running, census, .. } = self.news.status;
        let left = self.pace.goal.saturating_sub(self.session.generation());
        let is_small = census.bounds.is_none_or(|life| life.size().area() <= MOST_CELLS);
        if !(1..=MOST_GENERATIONS).contains(&left) || !is_small || !self.may_make_frame() {
            return false;
        }
        // One slow step, as when a kernel is compiled, is soon forgotten.
        self.single_step = self.single_step.mul_f32(0.9);
        let time = if running { self.stride().1 } else { UNSEEN_WAIT };
        self.session.partner.is_none() && (left == 1 || self.single_step * left as u32 <= time / 2)
    }

    async fn step_and_chart(&mut self) -> Result<()> {
        let first_began = Instant::now();
        while self.session.generation() < self.pace.goal && first_began.elapsed() < FRAME {
            let began = Instant::now();
            let next = self.session.generation() + 1;
            self.session.advance(next).await?;
            if self.session.generation() == next {
                let census = L::flattened(self.session.run.census().await?);
                self.news.populations.push((next, census.population));
                self.single_step = began.elapsed();
            }
        }
        Ok(())
    }

    /// How many generations to make at a time, and how often.
    fn stride(&self) -> (u64, Duration) {
        let step = self.pace.step;
        let (steps, pause) = match self.pace.speed {
            _ if self.pace.lingers_until.is_some() => return (1, LINGER),
            _ if self.session.is_racing() => return (RACE_STRIDE, Duration::ZERO),
            Speed::UNLIMITED => Speed::hyperspeed(self.session.generation() / step),
            speed => speed.stride(),
        };
        (steps.saturating_mul(step), pause)
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::device::Wait;
    use crate::model::{Board, Size, Space, View};
    use crate::testing::*;
    use crate::viewer::flat::FrameRequest;

    fn playback(setup: Setup, backend: Backend) -> Playback<Board> {
        let options = StartOptions { stops: true, checkpoint: None };
        Playback::new(setup, backend, AdapterChoice::default(), options).wait().unwrap()
    }

    /// The generations of the frames that are made for `view`, until there is no more work.
    fn frames_for(playback: &mut Playback<Board>, view: View) -> Vec<u64> {
        let request = FrameRequest { view, follow: false, minimap: None, pointer: None };
        playback.handle(Command::Count(request)).wait();
        let updates = std::iter::from_fn(|| playback.next_work().map(|_| playback.work().wait()));
        updates
            .flatten()
            .filter_map(|update| update.frame.map(|_| update.status.generation))
            .collect()
    }

    #[test]
    fn only_a_brief_scenario_lingers_on_each_generation() {
        for (name, lingers) in [("message", true), ("copperhead", false)] {
            let playback = playback(open(name).unwrap(), Backend::cpu());
            assert_eq!(playback.stride() == (1, LINGER), lingers, "{name}");
        }
    }

    #[test]
    fn at_full_speed_a_gun_leaves_the_gpu_and_accelerates() {
        let gun = Board::from_rle(include_str!("../../scenarios/figures/gosper-gun.rle")).unwrap();
        let mut playback = playback(Setup::new("gun", gun), auto_on(&gpu()));
        assert_eq!(playback.news.status.engine_kind, EngineKind::Gpu);
        playback.control(Control::Speed(Speed::UNLIMITED)).wait().unwrap();
        playback.control(Control::RunOrPause).wait().unwrap();
        let began = Instant::now();
        while playback.session.generation() < 1 << 27 {
            assert!(began.elapsed().as_secs() < 120, "at {}", playback.session.generation());
            std::thread::sleep(
                playback.next_work().unwrap().saturating_duration_since(Instant::now()),
            );
            playback.work().wait();
        }
        let status = playback.news.status;
        assert_eq!((status.engine_kind, status.fault), (EngineKind::HashLife, None));
    }

    #[test]
    fn a_hidden_board_asks_for_no_work_and_runs_on_afterwards() {
        let mut playback = playback(open("copperhead").unwrap(), Backend::cpu());
        for is_hidden in [true, false] {
            playback.handle(Command::Control(Control::Rest(is_hidden))).wait();
            playback.work().wait();
            assert_eq!(playback.next_work().is_none(), is_hidden);
            assert!(playback.news.status.running);
        }
    }

    #[test]
    fn going_back_shows_nothing_of_the_replay() {
        let mut playback =
            playback(Setup::new("soup", soup_board(300, 300, "wrap")), Backend::Reference);
        let view = View::scaled(Size::new(100, 100).centred(), 1);
        playback.session.run.run_to(30).wait().unwrap();
        playback.handle(Command::Control(Control::Pause)).wait();
        playback.handle(Command::Control(Control::StepBack)).wait();
        assert_eq!(frames_for(&mut playback, view), [29]);
    }

    #[test]
    fn a_long_step_is_shown_only_now_and_then_and_at_its_end() {
        let mut playback =
            playback(Setup::new("soup", soup_board(1024, 1024, "wrap")), Backend::cpu());
        let began = Instant::now();
        playback.handle(Command::Control(Control::Step(20_000))).wait();
        let frames = frames_for(&mut playback, View::scaled(Size::new(100, 100).centred(), 1));
        let glimpses = began.elapsed().div_duration_f64(BETWEEN_GLIMPSES) as usize;
        assert!(frames.len() <= glimpses + 2, "{frames:?} in {:?}", began.elapsed());
        assert!(frames[0] < 20_000 && frames.ends_with(&[20_000]), "{frames:?}");
    }

    #[test]
    fn a_compared_board_is_shown_as_soon_as_its_partner_has_caught_up() {
        let mut playback =
            playback(Setup::new("soup", soup_board(300, 300, "wrap")), Backend::cpu());
        playback.handle(Command::Control(Control::Compare(true))).wait();
        frames_for(&mut playback, View::scaled(Size::new(100, 100).centred(), 1));
        playback.handle(Command::Control(Control::Step(1 << 20))).wait();
        playback.work().wait();
        assert!(!playback.session.is_in_step());
        let mut update = None;
        while !playback.session.is_in_step() {
            update = playback.work().wait();
        }
        assert!(update.is_some_and(|update| update.frame.is_some()));
    }

    #[test]
    fn a_paused_board_asks_for_no_work_and_panning_makes_no_new_frame() {
        let glider = board(Space::INFINITE, cells("bo$2bo$3o!"));
        let mut playback = playback(Setup::new("test", glider), Backend::cpu());

        let view = View::scaled(Size::new(100, 100).centred(), 4);
        let views =
            [view, view.dragged(DVec2::new(30.0, -20.0)), view.zoomed(0.01, DVec2::splat(200.0))];
        assert_eq!(views.map(|view| frames_for(&mut playback, view).len()), [1, 0, 1]);
    }
}
