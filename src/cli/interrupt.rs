//! Ctrl-C, a request to terminate, and a terminal that closes. They end the program with no scratch
//! file left behind, unless a command has asked for time to save first.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use crate::format::Scratch;

/// What shells report for a program that Ctrl-C has ended.
pub const STATUS: u8 = 130;

static IS_CAUGHT: AtomicBool = AtomicBool::new(false);
static HAS_COME: AtomicBool = AtomicBool::new(false);

/// Whether work should go on. From now on the first interruption is only noted. A second ends the program.
pub fn flow() -> ControlFlow<()> {
    IS_CAUGHT.store(true, SeqCst);
    if has_come() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

pub fn has_come() -> bool {
    HAS_COME.load(SeqCst)
}

/// Ends the program at once, without running anything that another thread may be inside.
pub fn quit(status: u8) -> ! {
    Scratch::remove_all();
    signal_hook::low_level::exit(status.into())
}

/// Notes an interruption, and says whether the command will deal with it. A closing terminal may
/// send several, none of which means that the user has lost patience.
fn is_left_to_command(is_hangup: bool) -> bool {
    IS_CAUGHT.load(SeqCst) && (!HAS_COME.swap(true, SeqCst) || is_hangup)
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
        if !IS_CAUGHT.load(SeqCst) {
            // A shell's loop goes on unless its command has died of the signal.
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
    /// This and those above it are a console that closes, a logoff and a shutdown.
    const CTRL_CLOSE_EVENT: u32 = 2;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn SetConsoleCtrlHandler(handler: extern "system" fn(u32) -> i32, add: i32) -> i32;
    }

    /// It has a thread of its own. When a console closes, the program ends as soon as this returns.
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

/// Makes a write past `ulimit -f` fail as one to a full disk does, and not end the program.
pub fn survive_file_limit() -> std::io::Result<()> {
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default())?;
    Ok(())
}
