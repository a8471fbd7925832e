//! Runs a call outside the interpreter, and cancels it.
//!
//! Each call has a thread pool to itself. The calling thread waits without the GIL, and takes it back periodically
//! to run signal handlers and pass on progress and notices. So no other thread ever touches Python, and Ctrl-C is
//! answered whatever the work is doing.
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

const POLL_INTERVAL: Duration = Duration::from_millis(40);

/// How long to wait for cancelled work that has no file to finish, before leaving it to end in the background.
const GRACE: Duration = Duration::from_millis(500);

/// Pools for reuse. This is locked only with the GIL held, and so never across a fork.
static IDLE: Mutex<Vec<Workers>> = Mutex::new(Vec::new());

thread_local! {
    /// Set on each thread of a pool.
    static MAILBOX: OnceCell<Arc<Mailbox>> = const { OnceCell::new() };
}

/// What a pool shares with its caller.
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
        // Dropping a pool from before a fork would try to wake threads that this process does not have.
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
    /// Called with the work done and the total.
    pub progress: Option<&'a Bound<'py, PyAny>>,
    /// If set, Ctrl-C waits for the files to be finished, unless it is pressed again.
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
        let wait = || py.detach(|| receiver.lock().recv_timeout(POLL_INTERVAL).ok());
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
        // This pool is never reused, so the flag stays set for as long as the work goes on.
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

/// Runs work that reports no progress and writes no file.
pub fn call<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<T> {
    Call::default().make(py, work)
}

/// Runs brief work that borrows Python's memory. It cannot be cancelled, since it must not outlive the call.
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
            .with_vocabulary(super::vocabulary)
            .engine(engine.parse()?)
            .on_notice(|notice| {
                if let Some(mailbox) = MAILBOX.with(|mailbox| mailbox.get().cloned()) {
                    mailbox.notices.lock().push(notice.into());
                }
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
