//! Ctrl-C, for commands that have something to save before they stop.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::fault::{Fault, Result};

/// What shells report for a program that Ctrl-C has ended.
pub const STATUS: u8 = 130;

pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// From now on the first Ctrl-C, or request to terminate, is only noted. A second ends the program.
    pub fn catch() -> Result<Self> {
        let has_come = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(signal, STATUS.into(), Arc::clone(&has_come))
                .and_then(|_| flag::register(signal, Arc::clone(&has_come)))
                .map_err(|cause| Fault::limit(format!("cannot catch Ctrl-C: {}", cause)))?;
        }
        Ok(Self(has_come))
    }

    /// Whether work should go on.
    pub fn flow(&self) -> ControlFlow<()> {
        if self.has_come() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
