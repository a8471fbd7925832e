//! The choice of engine, the callbacks for progress and notices, and cancellation.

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

type NoticeCallback = dyn FnMut(&str) + Send;
type ProgressCallback = dyn FnMut(&Progress) -> ControlFlow<()> + Send;

/// Chooses the engine for some work, receives its progress and notices, and can cancel it.
///
/// By default the engine is [`EngineKind::Auto`], nothing is cancelled, and notices are printed on standard error.
/// A control and its clones share one GPU, which is opened when it is first needed.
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
    on_progress: Option<Arc<Mutex<ProgressCallback>>>,
    on_notice: Option<Arc<Mutex<NoticeCallback>>>,
    vocabulary: Option<Vocabulary>,
}

impl Control {
    /// Chooses the engine. If a named engine cannot do the work, the call fails and says why.
    #[must_use]
    pub fn engine(self, engine: EngineKind) -> Self {
        Self { engine, ..self }
    }

    /// Chooses the GPU, by part of an adapter's name or by a back end such as `vulkan`.
    #[must_use]
    pub fn adapter(self, name: impl Into<String>) -> Self {
        Self { adapter: Some(name.into()), gpu: Arc::default(), ..self }
    }

    /// `watch` is called every few milliseconds during long work, on the calling thread.
    ///
    /// Returning `Break` cancels the work. [`run`](crate::run), [`Search`](crate::Search) and
    /// [`Predecessors`](crate::Predecessors) then write their files, and return what they have so far. Other calls
    /// return [`Error::Cancelled`](crate::Error::Cancelled).
    #[must_use]
    pub fn on_progress(
        self,
        watch: impl FnMut(&Progress) -> ControlFlow<()> + Send + 'static,
    ) -> Self {
        Self { on_progress: Some(Arc::new(Mutex::new(watch))), ..self }
    }

    /// `hear` receives warnings for the user: that an option changes nothing, say, or that a GPU has failed and the
    /// CPU has taken over.
    #[must_use]
    pub fn on_notice(self, hear: impl FnMut(&str) + Send + 'static) -> Self {
        Self { on_notice: Some(Arc::new(Mutex::new(hear))), ..self }
    }

    /// Makes errors and notices name options in a front end's own way.
    pub(crate) fn with_vocabulary(self, vocabulary: Vocabulary) -> Self {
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
        let engine = self.engine;
        if self.adapter.is_some() && !matches!(engine, EngineKind::Auto | EngineKind::Gpu) {
            let notice = format!("[adapter] changes nothing for the {engine} engine");
            self.notice(Message::about(notice));
        }
        Backend::choose(engine, &self.adapters()).await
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
        match &self.on_notice {
            Some(callback) => callback.lock()(&notice),
            // If standard error is closed, there is nowhere left to say so.
            None => _ = writeln!(std::io::stderr(), "note: {notice}"),
        }
    }

    fn progress(&self, progress: &Progress) -> Result<ControlFlow<()>> {
        let Some(callback) = &self.on_progress else { return Ok(ControlFlow::Continue(())) };
        Ok(callback.lock()(progress))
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
