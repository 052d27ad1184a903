//! Ending at once, on a signal or as a last resort, and leaving nothing behind.

use super::INTERRUPTED;
use crate::app::console::progress;
use crate::platform::host::native;
use std::time::Duration;

/// Tries for a moment. This is how a lock is taken on the way out: it needs no memory, and the thread may hold it.
pub fn briefly_retried<T>(attempt: impl Fn() -> Option<T>) -> Option<T> {
    (0..200).find_map(|pauses| {
        std::thread::sleep(Duration::from_millis(pauses.min(1)));
        attempt()
    })
}

/// Allocates nothing, so that the allocator may call it. What it tidies stays locked until the process has ended.
fn tidy() {
    briefly_retried(|| super::marking::try_end_children().then_some(()));
    briefly_retried(|| native::try_abandon_writes().then_some(()));
}

/// Exits without running destructors, which the allocator could not afford.
pub fn exit_now(status: u8) -> ! {
    tidy();
    exit(status)
}

fn exit(status: u8) -> ! {
    #[cfg(unix)]
    signal_hook::low_level::exit(status.into());
    #[cfg(not(unix))]
    std::process::exit(status.into())
}

/// Ends as Ctrl-C ends a program.
pub fn interrupted() {
    tidy();
    progress::erase();
    #[cfg(unix)]
    unix::die_of(libc::SIGINT);
    exit(INTERRUPTED)
}

/// Calls `handler`, on a thread of its own, at each Ctrl-C. Other requests to end are obeyed, after tidying.
pub fn on_interrupt(handler: impl FnMut() + Send + 'static) {
    #[cfg(unix)]
    drop(unix::listen(handler));
    #[cfg(not(unix))]
    drop(ctrlc::set_handler(handler));
}

/// Makes a write past `ulimit -f` fail, as one to a full disk does. By default the system would end the process.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler, so no code runs when it arrives.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

#[cfg(unix)]
mod unix {
    use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, c_int};
    use signal_hook::iterator::Signals;

    /// The signals are taken before this returns, or the line editor could later put back the action that it found.
    pub fn listen(on_interrupt: impl FnMut() + Send + 'static) -> std::io::Result<()> {
        // The thread comes first, since a signal that was taken with nobody to answer it would be lost.
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::Builder::new().spawn(move || receiver.recv().map(|signals| answer(signals, on_interrupt)))?;
        // `nohup` relies on an ignored signal staying so.
        let endings = [SIGHUP, SIGQUIT, SIGTERM, SIGXCPU].into_iter().filter(|&signal| !is_ignored(signal));
        Signals::new(endings.chain([SIGINT])).map(|signals| drop(sender.send(signals)))
    }

    fn answer(mut signals: Signals, mut on_interrupt: impl FnMut()) {
        for signal in signals.forever() {
            if signal == SIGINT {
                on_interrupt();
            } else {
                super::tidy();
                die_of(signal);
                super::exit(128 + signal as u8);
            }
        }
    }

    fn is_ignored(signal: c_int) -> bool {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills in the present one.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
        }
    }

    /// A shell stops a loop only if the program died of the signal; no exit status will do. This returns in the first
    /// process of a container, which cannot die so, and where `signal_hook`'s version would abort.
    pub fn die_of(signal: c_int) {
        // SAFETY: the default action installs no handler, so no code runs when the signal arrives.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}
