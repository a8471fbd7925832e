//! Ctrl-C, SIGTERM, and a terminal that closes. Each removes the scratch files and ends the program, unless a
//! command has called [`flow`] in order to save first.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use crate::format::Scratch;

/// What shells report for a program that Ctrl-C has ended.
pub const STATUS: u8 = 130;

static IS_DEFERRED: AtomicBool = AtomicBool::new(false);
static IS_REQUESTED: AtomicBool = AtomicBool::new(false);

/// Whether work should go on. After this call the first interruption is only recorded; a second ends the program.
pub fn flow() -> ControlFlow<()> {
    IS_DEFERRED.store(true, SeqCst);
    if is_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

pub fn is_requested() -> bool {
    IS_REQUESTED.load(SeqCst)
}

/// Ends the program at once. Exit handlers are skipped, since other threads may be using what they free.
pub fn quit(status: u8) -> ! {
    Scratch::remove_all();
    signal_hook::low_level::exit(status.into())
}

/// Records an interruption, and says whether the command will deal with it. A closing terminal may send several
/// hangups, so a hangup never counts as a second interruption.
fn is_left_to_command(is_hangup: bool) -> bool {
    IS_DEFERRED.load(SeqCst) && (!IS_REQUESTED.swap(true, SeqCst) || is_hangup)
}

#[cfg(unix)]
pub fn listen() -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    // SAFETY: a `sigaction` may be all zeros, and with no new action this only reads the old one.
    #[expect(unsafe_code)]
    let is_under_nohup = unsafe {
        let mut old: libc::sigaction = std::mem::zeroed();
        libc::sigaction(SIGHUP, std::ptr::null(), &mut old) == 0
            && old.sa_sigaction == libc::SIG_IGN
    };
    let wanted = [SIGINT, SIGTERM].into_iter().chain((!is_under_nohup).then_some(SIGHUP));
    let mut signals = signal_hook::iterator::Signals::new(wanted)?;
    let listener = move || {
        let Some(signal) = signals.forever().find(|&signal| !is_left_to_command(signal == SIGHUP))
        else {
            return;
        };
        if !IS_DEFERRED.load(SeqCst) {
            // A shell's loop stops only if its command dies of the signal.
            Scratch::remove_all();
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
        quit(STATUS)
    };
    std::thread::Builder::new().spawn(listener).map(drop)
}

#[cfg(windows)]
#[expect(unsafe_code)]
pub fn listen() -> std::io::Result<()> {
    /// Events from this number up are a closing console, a logoff and a shutdown.
    const CTRL_CLOSE_EVENT: u32 = 2;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn SetConsoleCtrlHandler(handler: extern "system" fn(u32) -> i32, add: i32) -> i32;
    }

    /// Runs on its own thread. When a console closes, Windows ends the program as soon as this returns.
    extern "system" fn handle(event: u32) -> i32 {
        if !is_left_to_command(event >= CTRL_CLOSE_EVENT) {
            quit(STATUS);
        }
        if event >= CTRL_CLOSE_EVENT {
            std::thread::sleep(std::time::Duration::MAX);
        }
        1
    }

    if SetConsoleCtrlHandler(handle, 1) == 0 {
        Err(std::io::Error::last_os_error())
    } else {
        Ok(())
    }
}

/// Makes a write past `ulimit -f` fail like a write to a full disk, instead of ending the program.
pub fn survive_file_limit() -> std::io::Result<()> {
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default())?;
    Ok(())
}
