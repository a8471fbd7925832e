//! Where work is done, who hears of it, and how it is called off.

use std::fmt;
use std::io::Write;
use std::ops::ControlFlow;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::device::{AdapterChoice, Gpu, Wait};
use crate::engine::{Backend, EngineKind};
use crate::fault::Result;
use crate::message::{self, Message, Vocabulary};
use crate::ops::{self, Observer, Progress};
use crate::options::Source;
use crate::source::{Opened, Setup};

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
    vocabulary: Option<Vocabulary>,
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
    /// far. All else gives [`Error::Cancelled`](crate::Error::Cancelled).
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

    /// Has errors and notices name options as a front end does.
    pub(crate) fn speaking(self, vocabulary: Vocabulary) -> Self {
        Self { vocabulary: Some(vocabulary), ..self }
    }

    /// Waits for an operation, with this control as its observer.
    pub(crate) fn block_on<T>(
        &self,
        work: impl AsyncFnOnce(&dyn Observer) -> Result<T>,
    ) -> crate::Result<T> {
        work(self).wait().map_err(|fault| fault.into_error(self.vocabulary()))
    }

    fn vocabulary(&self) -> Vocabulary {
        self.vocabulary.unwrap_or(message::library)
    }

    pub(crate) fn adapters(&self) -> AdapterChoice {
        let control = self.clone();
        AdapterChoice {
            kept: Some(Arc::clone(&self.gpu)),
            listener: Some(Arc::new(move |notice| control.notice(notice))),
            ..AdapterChoice::named(self.adapter.as_deref())
        }
    }

    pub(crate) async fn backend(&self) -> Result<Backend> {
        if self.adapter.is_some() && !matches!(self.engine, EngineKind::Auto | EngineKind::Gpu) {
            self.notice(Message::about(format!(
                "[adapter] changes nothing for the {} engine",
                self.engine
            )));
        }
        Backend::choose(self.engine, &self.adapters()).await
    }

    /// Reads a source, and chooses the back end that is to run it.
    pub(crate) async fn open(&self, source: &Source) -> Result<(Opened, Backend)> {
        let backend = self.backend().await?;
        Ok((ops::open(source.request()?, std::slice::from_ref(&backend), self).await?, backend))
    }

    /// Reads a flat source for work that is done on the CPU.
    pub(crate) async fn open_on_cpu(&self, source: &Source) -> Result<Setup> {
        ops::open(source.request()?, &[Backend::cpu()], self).await?.into_flat()
    }
}

impl Observer for Control {
    fn notice(&self, notice: Message) {
        let notice = notice.worded(self.vocabulary());
        match &self.listener {
            Some(listener) => listener.lock()(&notice),
            // If standard error is closed, there is nowhere left to say so.
            None => _ = writeln!(std::io::stderr(), "note: {notice}"),
        }
    }

    fn progress(&self, progress: &Progress) -> Result<ControlFlow<()>> {
        Ok(self.watcher.as_ref().map_or(ControlFlow::Continue(()), |watch| watch.lock()(progress)))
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
