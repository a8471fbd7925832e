//! The viewer's handle on the player of a board or a volume: the commands sent, and the latest status received.

use flume::Receiver;

use super::chart::Chart;
use super::jobs::{Job, OnCancel, Progress, await_reply};
use super::workspace::{Display, Launcher, Workspace};
use crate::engine::{Backend, EngineKind, Run, generation_after};
use crate::export::{Export, Kind};
use crate::fault::{Fault, Result};
use crate::format::{Label, Notes};
use crate::host::Instant;
use crate::model::{Board, Palette};
use crate::ops::Batch;
use crate::source::{DiveTarget, Request, Setup};
use crate::viewer::follower::Follower;
use crate::viewer::messages::{Command, Control, Playable, Reply, Status};
use crate::viewer::playback::{Playback, StartOptions};
use crate::viewer::player::Player;
use crate::viewer::speed::Speed;
use crate::words;

/// What the bars and the sidebar show, of either kind of board.
pub struct Readout {
    pub title: String,
    /// The name, the author and the first comments.
    pub description: String,
    /// When the board was opened, which identifies it.
    pub opened: Instant,
    pub pause_at: Option<u64>,
    /// The speed that its scenario asks for.
    pub own_speed: Option<Speed>,
    /// The engine that was asked for, the speed, and the generations in a step.
    pub engine: EngineKind,
    pub speed: Speed,
    pub step: u64,
    /// A link's board keeps the link's colours until the user next chooses a palette. This is how
    /// many choices had been made when it opened.
    pub overruled_choice: Option<u32>,
    pub status: Status,
    pub chart: Chart,
    /// How many commands have been sent, and how many had been at the last edit.
    pub sent: u64,
    pub last_edit: u64,
    pub has_edited_notes: bool,
    /// How many commands had been sent when the user last edited the board, or moved it in time.
    #[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
    pub last_change: u64,
    /// The request that opened the board, if it names no file and so gives the same board on any machine.
    pub origin: Option<Box<Request>>,
}

impl Readout {
    /// The user's palette, if it applies to this board.
    pub fn users_palette(&self, display: Display) -> Option<Palette> {
        display.palette.filter(|_| self.overruled_choice != Some(display.palette_choices))
    }

    /// An edit that the player has not yet answered counts too.
    pub fn has_unsaved_edits(&self) -> bool {
        self.status.unsaved || self.status.commands_done < self.last_edit
    }

    /// Whether the board is paused, every command is done, and the frame is current.
    pub fn is_at_rest(&self) -> bool {
        let Status { commands_done, is_current, running, heading_for, .. } = self.status;
        commands_done == self.sent && is_current && !running && heading_for.is_none()
    }

    /// Whether the player has yet to make an edit or finish a replay. It would answer a question about the cells only
    /// after that, and any Undo that came meanwhile would have to wait its turn.
    pub fn is_catching_up(&self) -> bool {
        self.status.commands_done < self.last_change || self.status.is_replaying
    }

    /// The generation that the board is at, or is on its way to while paused.
    pub fn generation(&self) -> u64 {
        self.status.heading_for.unwrap_or(self.status.generation)
    }

    /// The generations that a scenario has left, or a usual number.
    pub fn rest_of_run(&self) -> u64 {
        const USUAL: u64 = 100;
        let rest = self.pause_at.and_then(|last| last.checked_sub(self.status.generation));
        rest.filter(|&rest| rest > 0).unwrap_or(USUAL)
    }
}

/// The generations that an export has to run through.
#[derive(Clone, Copy)]
pub enum Span {
    /// This many generations, from the current board.
    Next(u64),
    /// From the first generation, or from the last edit if that is later, to the second.
    Past(u64, u64),
}

pub struct Playing<L: Playable> {
    pub readout: Readout,
    pub world: L::World,
    /// The gestures that the last refresh found to have been undone or redone, in order.
    pub revisited: Vec<u64>,
    pub notes: Notes,
    /// The labels that are in the notes.
    pub labels: Vec<Label>,
    /// The notes that Undo and Redo go to. Both stacks are emptied by an edit of the cells.
    earlier_notes: Vec<Notes>,
    later_notes: Vec<Notes>,
    player: Player<L>,
    /// The number of the command that last changed the device. Earlier frames are on a lost device.
    device_changed: u64,
    gestures: u64,
}

impl<L: Playable> Playing<L> {
    pub async fn new(
        setup: Setup<L>,
        backend: Backend,
        launcher: &Launcher,
        options: StartOptions<L>,
    ) -> Result<Self> {
        let title = setup.title.clone();
        let own_speed = setup.speed.map(Speed::near);
        let notes = setup.notes.clone();
        let mut playback =
            Playback::new(setup, backend, launcher.adapters.clone(), options).await?;
        playback.pace.speed = launcher.speed;
        playback.pace.step = launcher.step;
        let readout = Readout {
            description: description(&title, &notes),
            title,
            opened: Instant::now(),
            own_speed,
            engine: launcher.engine,
            speed: launcher.speed,
            step: launcher.step,
            overruled_choice: None,
            pause_at: playback.pace.pause_at,
            status: playback.news.status.clone(),
            chart: Chart::default(),
            sent: 0,
            last_edit: 0,
            has_edited_notes: false,
            last_change: 0,
            origin: None,
        };
        let world = playback.news.world;
        let player = Player::spawn(playback, launcher.wake.clone());
        Ok(Self {
            readout,
            world,
            revisited: Vec::new(),
            labels: notes.labels(),
            notes,
            earlier_notes: Vec::new(),
            later_notes: Vec::new(),
            player,
            device_changed: 0,
            gestures: 0,
        })
    }

    pub fn send(&mut self, command: Command<L>) {
        self.readout.sent += 1;
        match &command {
            Command::Control(Control::ChangeDevice(_)) => self.device_changed = self.readout.sent,
            &Command::Control(Control::Speed(speed)) => self.readout.speed = speed,
            &Command::Control(Control::ChangeEngine(kind)) => self.readout.engine = kind,
            Command::Control(control) if control.moves_in_time() => {
                self.readout.last_change = self.readout.sent
            }
            _ => {}
        }
        self.player.send(command);
    }

    pub fn control(&mut self, control: Control) {
        match control {
            Control::Undo if let Some(earlier) = self.earlier_notes.pop() => {
                let later = self.replace_notes(earlier);
                self.later_notes.push(later);
            }
            Control::Redo if let Some(later) = self.later_notes.pop() => {
                let earlier = self.replace_notes(later);
                self.earlier_notes.push(earlier);
            }
            _ => self.send(Command::Control(control)),
        }
    }

    pub fn edit_notes(&mut self, notes: Notes) {
        if notes != self.notes {
            let earlier = self.replace_notes(notes);
            self.earlier_notes.push(earlier);
            self.later_notes.clear();
        }
    }

    fn replace_notes(&mut self, notes: Notes) -> Notes {
        self.send(Command::Control(Control::Notes(notes.clone().into())));
        (self.readout.last_edit, self.readout.last_change) = (self.readout.sent, self.readout.sent);
        self.readout.description = description(&self.readout.title, &notes);
        self.readout.has_edited_notes = true;
        self.labels = notes.labels();
        std::mem::replace(&mut self.notes, notes)
    }

    /// Sends a command, and returns the channel of its reply.
    pub fn ask<T>(&mut self, command: impl FnOnce(Reply<T>) -> Command<L>) -> Receiver<Result<T>> {
        let (reply, answer) = flume::unbounded();
        self.send(command(reply));
        answer
    }

    /// The edits from now until the next call are undone together.
    pub fn begin_gesture(&mut self) -> u64 {
        self.gestures += 1;
        self.gestures
    }

    pub fn gesture(&self) -> u64 {
        self.gestures
    }

    pub fn edit(&mut self, edit: L::Edit) {
        self.send(Command::Edit(self.gestures, edit));
        self.note_edit();
    }

    /// Records that the last command was an edit.
    pub fn note_edit(&mut self) {
        self.readout.last_edit = self.readout.sent;
        self.readout.last_change = self.readout.sent;
        (self.earlier_notes, self.later_notes) = Default::default();
    }

    /// Makes an edit in place of those that this gesture has made.
    pub fn amend(&mut self, edit: L::Edit) {
        self.send(Command::Amend(self.gestures, edit));
        self.note_edit();
    }

    /// Handles the player's updates, and returns its frames.
    pub fn refresh(&mut self, workspace: &mut Workspace) -> Vec<L::Frame> {
        let mut frames = Vec::new();
        let readout = &mut self.readout;
        self.revisited.clear();
        let is_on_device = |status: &Status| status.commands_done >= self.device_changed;
        for update in self.player.updates().filter(|update| is_on_device(&update.status)) {
            readout.status = update.status;
            readout.status.can_undo |= !self.earlier_notes.is_empty();
            readout.status.can_redo |= !self.later_notes.is_empty();
            self.world = update.world;
            self.revisited.extend(update.revisited);
            // If the chosen engine has refused or given up the board, the choice reverts to `auto`.
            if readout.status.commands_done == readout.sent
                && readout.status.engine_kind != readout.engine
                && readout.engine != EngineKind::Auto
            {
                (readout.engine, workspace.launcher.engine) = (EngineKind::Auto, EngineKind::Auto);
            }
            update.messages.into_iter().for_each(|message| workspace.say(message));
            // A frame may be older than the last population, and must not rewind the chart.
            let shown = (readout.status.generation, readout.status.census.population);
            let is_newer = update.populations.last().is_none_or(|&(last, _)| last <= shown.0);
            let shown = (is_newer && update.frame.is_some()).then_some(shown);
            for (generation, population) in update.populations.into_iter().chain(shown) {
                readout.chart.add(generation, population);
            }
            frames.extend(update.frame);
        }
        if self.player.has_crashed() {
            let fault = "the simulation has crashed, which is a bug in Life+; please report it";
            readout.status.running = false;
            readout.status.fault = Some(Fault::bug(fault));
        }
        frames
    }

    /// Starts work on a copy of the board, so that the board itself can go on.
    pub fn fork<T: Send + 'static>(
        &mut self,
        workspace: &mut Workspace,
        label: &str,
        on_cancel: OnCancel,
        work: impl AsyncFnOnce(Setup<L>, Backend, &Progress) -> Result<T> + Send + 'static,
    ) -> Job<T> {
        let forked = self.ask(Command::Fork);
        workspace.jobs.spawn(label, on_cancel, async move |progress| {
            let (setup, backend) = await_reply(&forked).await?;
            work(setup, backend, progress).await
        })
    }

    /// Exports the current board, or with a `span` runs a copy through it. The job returns its notices.
    pub fn export(
        &mut self,
        workspace: &mut Workspace,
        name: &str,
        mut export: Export,
        span: Option<Span>,
        dive: DiveTarget,
    ) -> Job<Vec<String>> {
        export.title.clone_from(&self.readout.title);
        let Some(span) = span else {
            let saved = self.ask(|reply| Command::Save(export.into(), reply));
            return workspace.jobs.track(format!("Saving {name}"), OnCancel::Finish, saved);
        };
        let forked = match span {
            Span::Next(_) => self.ask(Command::Fork),
            Span::Past(first, _) => self.ask(|reply| Command::ForkBefore(first, reply)),
        };
        let (work, on_cancel) = if export.has(Kind::is_film) {
            ("Filming", OnCancel::TidyUp)
        } else {
            ("Saving", OnCancel::Finish)
        };
        workspace.jobs.spawn(format!("{work} {name}"), on_cancel, async move |progress| {
            let (setup, backend) = await_reply(&forked).await?;
            let first = setup.board.generation();
            let last = match span {
                Span::Next(generations) => generation_after(first, generations)?,
                Span::Past(_, last) => last.max(first),
            };
            if export.shots.first().is_some_and(|shot| shot.generation < first) {
                return Err(Fault::input(format!(
                    "the board was edited at generation {first}, so the shots before that cannot be filmed"
                )));
            }
            let setup = Setup { dive, ..setup };
            Batch::new(export, backend).run_to(last, setup, true, progress).await?;
            Ok(progress.take_notices())
        })
    }
}

impl Playing<Board> {
    /// A handle by which another board can keep this one `lead` generations ahead of itself.
    pub fn follower(&self, lead: i128) -> Option<Follower> {
        Some(Follower::new(self.player.address()?, lead))
    }
}

fn description(title: &str, notes: &Notes) -> String {
    let name = notes.name.iter().filter(|&name| name != title);
    let credits = name.chain(&notes.author).map(String::as_str);
    credits.chain(notes.remarks().take(60)).map(words::plain).collect::<Vec<String>>().join("\n")
}

/// Starts a run of a forked board, and steps it to `generation` if it is not that far already.
pub async fn replay_to<L: Playable>(
    (setup, backend): &(Setup<L>, Backend),
    generation: u64,
    progress: &Progress,
) -> Result<Run<L>> {
    let mut run = setup.start(&backend.clone().until(generation)).await?;
    let first = run.generation();
    while run.generation() < generation {
        progress.report(run.generation() - first, generation - first)?;
        run.advance(generation).await?;
    }
    Ok(run)
}
