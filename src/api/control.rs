//! Where work is done, who hears of it, and how it is called off.

use std::cell::Cell;
use std::fmt;
use std::io::Write;
use std::ops::ControlFlow;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::device::{AdapterChoice, Gpu, Wait};
use crate::engine::{Backend, EngineKind};
use crate::fault::Result;
use crate::{Error, host, words};

type Listener = dyn FnMut(&str) + Send;
type Watcher = dyn FnMut(&Progress) -> ControlFlow<()> + Send;

/// The engine for some work, and who hears of its progress and can call it off.
///
/// By default the engine is [`EngineKind::Auto`], the work goes on to its end, and notices are
/// printed on standard error. It and its clones open a GPU once, when one is first needed.
///
/// ```
/// use std::ops::ControlFlow;
/// use lifeplus::{Control, EngineKind, Error, Simulation, Source};
///
/// let impatient = Control::default().engine(EngineKind::Cpu).on_progress(|progress| {
///     if progress.done < 1000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
/// });
/// let mut acorn = Simulation::open(&Source::new("acorn"), &impatient)?;
/// assert_eq!(acorn.step(u64::MAX), Err(Error::Cancelled));
/// assert!(acorn.generation() >= 1000);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Control {
    engine: EngineKind,
    adapter: Option<String>,
    gpu: Arc<Mutex<Option<Gpu>>>,
    watcher: Option<Arc<Mutex<Watcher>>>,
    listener: Option<Arc<Mutex<Listener>>>,
}

/// How far a stage of some work has come: in generations, soups or frames, or for predecessors in seconds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// So far.
    pub done: u64,
    /// The most that the stage can take. It is 0 while that is not known.
    pub total: u64,
    /// In words, for work that those two say little of.
    pub remark: Option<String>,
}

impl Control {
    /// An engine that is named is the one that runs, or the work fails and says why.
    #[must_use]
    pub fn engine(self, engine: EngineKind) -> Self {
        Self { engine, ..self }
    }

    /// Which GPU: part of an adapter's name, or a back end such as `vulkan`.
    #[must_use]
    pub fn adapter(self, name: impl Into<String>) -> Self {
        Self { adapter: Some(name.into()), gpu: Arc::default(), ..self }
    }

    /// `watch` is called every few milliseconds of long work, on the thread that asked for it.
    ///
    /// A break calls the work off. [`run`](crate::run), [`Search`](crate::Search) and
    /// [`Predecessors`](crate::Predecessors) then write their files, and give what they have so
    /// far. All else gives [`Error::Cancelled`].
    #[must_use]
    pub fn on_progress(
        self,
        watch: impl FnMut(&Progress) -> ControlFlow<()> + Send + 'static,
    ) -> Self {
        Self { watcher: Some(Arc::new(Mutex::new(watch))), ..self }
    }

    /// `hear` is told what a user should know of, but is no error: that an option changes nothing,
    /// say, or that a GPU has failed and the CPU has taken over.
    #[must_use]
    pub fn on_notice(self, hear: impl FnMut(&str) + Send + 'static) -> Self {
        Self { listener: Some(Arc::new(Mutex::new(hear))), ..self }
    }

    pub(crate) fn notice(&self, notice: impl fmt::Display) {
        let notice = words::message(&notice.to_string());
        match &self.listener {
            Some(listener) => listener.lock()(&notice),
            // If standard error is closed, there is nowhere left to say so.
            None => _ = writeln!(std::io::stderr(), "note: {notice}"),
        }
    }

    pub(super) fn notices(&self, notices: impl IntoIterator<Item = String>) {
        notices.into_iter().for_each(|notice| self.notice(notice));
    }

    pub(super) fn report(&self, done: u64, total: u64) -> ControlFlow<()> {
        self.tell(&Progress { done, total, remark: None })
    }

    pub(super) fn tell(&self, progress: &Progress) -> ControlFlow<()> {
        self.watcher.as_ref().map_or(ControlFlow::Continue(()), |watch| watch.lock()(progress))
    }

    /// Waits for work that is of no use unless it ends, and that notes how much of `total` it has done.
    pub(super) fn attend<T>(
        &self,
        total: u64,
        work: impl AsyncFnOnce(&Cell<u64>) -> Result<T>,
    ) -> Result<T> {
        let done = Cell::new(0);
        let outcome =
            host::attended(Box::pin(work(&done)), || self.report(done.get(), total)).wait();
        outcome.unwrap_or(Err(Error::Cancelled.into()))
    }

    pub(crate) fn adapters(&self) -> AdapterChoice {
        let control = self.clone();
        AdapterChoice {
            kept: Some(Arc::clone(&self.gpu)),
            listener: Some(Arc::new(move |notice| control.notice(notice))),
            ..AdapterChoice::named(self.adapter.as_deref())
        }
    }

    pub(super) fn backend(&self) -> Result<Backend> {
        if self.adapter.is_some() && !matches!(self.engine, EngineKind::Auto | EngineKind::Gpu) {
            self.notice(format_args!("--adapter changes nothing for the {} engine", self.engine));
        }
        Backend::choose(self.engine, &self.adapters()).wait()
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Control")
            .field("engine", &self.engine)
            .field("adapter", &self.adapter)
            .finish_non_exhaustive()
    }
}
