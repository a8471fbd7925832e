//! How a call leaves the interpreter, and how it is called off.
//!
//! The work goes to a *crew*, a pool of threads that has no other. The calling thread waits without
//! the GIL, and takes it back now and then to run signal handlers and pass on progress and notices. So
//! no other thread ever touches Python, and Ctrl-C is answered whatever the work is doing.
//!
//! rayon's global pool would not do: a process that Python has forked inherits it without its threads.

use std::cell::OnceCell;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result};

const BETWEEN_LOOKS: Duration = Duration::from_millis(40);

/// Work that has been called off, and has no file to finish, is left to end by itself after so long.
const GRACE: Duration = Duration::from_millis(500);

/// It is locked only with the GIL held, and so never across a fork.
static IDLE: Mutex<Vec<Workers>> = Mutex::new(Vec::new());

thread_local! {
    /// On each of a crew's threads.
    static MAILBOX: OnceCell<Arc<Mailbox>> = const { OnceCell::new() };
}

/// Between a crew and its caller.
#[derive(Default)]
struct Mailbox {
    is_cancelled: AtomicBool,
    progress: Mutex<Option<(u64, u64)>>,
    notices: Mutex<Vec<String>>,
}

struct Workers {
    pool: ThreadPool,
    mailbox: Arc<Mailbox>,
    process: u32,
}

impl Workers {
    fn take(_: Python<'_>) -> Result<Self> {
        let process = std::process::id();
        let mut idle = IDLE.lock();
        // Dropping a parent's crew would wake threads that are not here.
        idle.extract_if(.., |workers| workers.process != process).for_each(std::mem::forget);
        if let Some(workers) = idle.pop() {
            return Ok(workers);
        }
        let mailbox = Arc::<Mailbox>::default();
        let theirs = Arc::clone(&mailbox);
        let pool = ThreadPoolBuilder::new()
            .stack_size(8 << 20)
            .start_handler(move |_| MAILBOX.with(|mailbox| _ = mailbox.set(Arc::clone(&theirs))))
            .build()
            .map_err(|cause| Error::Limit(format!("cannot start a thread: {cause}")))?;
        Ok(Self { pool, mailbox, process })
    }

    fn give_back(self, _: Python<'_>) {
        IDLE.lock().push(self);
    }

    fn relay(&self, py: Python<'_>, progress: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
        let notices = std::mem::take(&mut *self.mailbox.notices.lock());
        for notice in notices {
            py.import("lifeplus.errors")?.call_method1("warn", (notice,))?;
        }
        let latest = self.mailbox.progress.lock().take();
        progress.zip(latest).map_or(Ok(()), |(progress, latest)| progress.call1(latest).map(drop))
    }
}

/// One call from Python.
#[derive(Default)]
pub struct Call<'a, 'py> {
    /// Is told how much is done, and of how much.
    pub progress: Option<&'a Bound<'py, PyAny>>,
    /// If so, Ctrl-C waits for them to be finished, unless it comes again.
    pub writes_files: bool,
}

impl Call<'_, '_> {
    pub fn make<T: Send + 'static>(
        self,
        py: Python<'_>,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let workers = Workers::take(py)?;
        let (sender, receiver) = mpsc::channel();
        workers.pool.spawn(move || _ = sender.send(catch_unwind(AssertUnwindSafe(work))));
        let receiver = Mutex::new(receiver);
        let wait = || py.detach(|| receiver.lock().recv_timeout(BETWEEN_LOOKS).ok());
        let exception = loop {
            if let Some(outcome) = wait() {
                let relayed = workers.relay(py, self.progress);
                if relayed.is_ok() {
                    workers.give_back(py);
                }
                let outcome = outcome.unwrap_or_else(|panic| resume_unwind(panic))?;
                return relayed.map(|()| outcome);
            }
            if let Err(exception) =
                py.check_signals().and_then(|()| workers.relay(py, self.progress))
            {
                break exception;
            }
        };
        // This crew is not used again, so its line stays as it is for as long as the work goes on.
        workers.mailbox.is_cancelled.store(true, Relaxed);
        let since = Instant::now();
        while self.writes_files || since.elapsed() < GRACE {
            match wait() {
                Some(Ok(Err(failure))) if failure != Error::Cancelled => {
                    exception.set_cause(py, Some(failure.into()));
                    break;
                }
                Some(_) => break,
                None => py.check_signals()?,
            }
        }
        Err(exception)
    }
}

/// For work that has no progress to tell, and no file.
pub fn call<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<T> {
    Call::default().make(py, work)
}

/// For a moment's work on memory that is Python's, which cannot be left behind.
pub fn borrowing<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    let workers = Workers::take(py)?;
    let outcome = py.detach(|| workers.pool.install(work));
    workers.give_back(py);
    Ok(outcome?)
}

/// An engine and an adapter. Progress and notices go to whichever call is using it.
#[pyclass(frozen, from_py_object, module = "lifeplus._native")]
#[derive(Clone)]
pub struct Control(pub crate::Control);

#[pymethods]
impl Control {
    #[new]
    fn new(engine: &str, adapter: Option<String>) -> Result<Self> {
        let control = crate::Control::default()
            .speaking(super::vocabulary)
            .engine(engine.parse()?)
            .on_notice(|notice| {
                MAILBOX.with(|mailbox| {
                    mailbox
                        .get()
                        .into_iter()
                        .for_each(|mailbox| mailbox.notices.lock().push(notice.into()))
                })
            })
            .on_progress(|progress| {
                MAILBOX.with(|mailbox| match mailbox.get() {
                    Some(mailbox) if mailbox.is_cancelled.load(Relaxed) => ControlFlow::Break(()),
                    Some(mailbox) if progress.total > 0 => {
                        *mailbox.progress.lock() = Some((progress.done, progress.total));
                        ControlFlow::Continue(())
                    }
                    _ => ControlFlow::Continue(()),
                })
            });
        Ok(Self(adapter.into_iter().fold(control, crate::Control::adapter)))
    }
}
