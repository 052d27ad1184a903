//! Ending with a report where the system would otherwise end the program without one.
//!
//! A computation normally notices its limits, and the session goes on. This catches a single step that takes more
//! memory or time than was foreseen. It cannot be unwound, so the process ends.

use super::LIMIT_REACHED;
use super::arguments::Options;
use crate::budget::{Halt, Limits, is_refusal_handled};
use crate::console::Console;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::{Event, Sink, Whereabouts};
use crate::render::progress;
use parking_lot::Mutex;
use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(20);
/// How long after its time limit a run may take to stop by itself.
const GRACE: Duration = Duration::from_secs(1);
/// How long an unheeded Ctrl-C stands before another one counts as more than impatience.
const UNHEEDED: Duration = Duration::from_secs(2);
const ROOM_FOR_A_REPORT: usize = 4 << 20;

struct Reporter {
    options: Options,
    /// Freed when memory has run out. It is never touched, so until then it takes only addresses.
    room: Mutex<Vec<u8>>,
}

/// Global, because the allocator is.
static REPORTER: OnceLock<Reporter> = OnceLock::new();

/// Starts watching memory, and the time limit of `limits` if it has one.
pub fn start(options: &Options, limits: Arc<Limits>) {
    let reporter = REPORTER
        .get_or_init(|| Reporter { options: options.clone(), room: Vec::with_capacity(ROOM_FOR_A_REPORT).into() });
    let mut last_in_time = Instant::now();
    let watch = move || loop {
        std::thread::sleep(POLL);
        if limits.is_memory_exhausted() {
            give_up(Halt::Memory);
        }
        // With no statement in hand, the program is only waiting for its input or its reader, or has already reported.
        if !limits.is_past_deadline(Instant::now()) || reporter.options.whereabouts.lock().is_none() {
            last_in_time = Instant::now();
        } else if last_in_time.elapsed() > GRACE {
            give_up(Halt::Timeout);
        }
    };
    // Under a small `ulimit -v`, the addresses that a thread takes are better left to the script.
    if Limits::default().affordable_threads(2) > 1 {
        drop(std::thread::Builder::new().spawn(watch));
    }
}

/// Makes a write past `ulimit -f` fail, as one to a full disk does. By default the system would end the process.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler, so no code runs when it arrives.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

/// Handles Ctrl-C at the prompt: it asks the computation to stop, and offers a way out of one that does not.
pub fn interrupter(interrupt: Arc<AtomicBool>, whereabouts: Whereabouts) -> impl FnMut() + Send {
    let (mut since, mut has_warned) = (Instant::now(), false);
    move || {
        if !interrupt.swap(true, Relaxed) {
            (since, has_warned) = (Instant::now(), false);
        } else if since.elapsed() > UNHEEDED && whereabouts.lock().is_some() {
            if has_warned {
                super::exit_interrupted();
            }
            (since, has_warned) = (Instant::now(), true);
            let warning = "this step cannot stop part of the way: wait, or press Ctrl-C again to leave cgt";
            drop(writeln!(io::stderr(), "\n{warning}"));
        }
    }
}

impl Reporter {
    fn report(&self, halt: Halt) -> io::Result<()> {
        drop(std::mem::take(&mut *self.room.lock()));
        let (source, span) = self.options.whereabouts.try_lock_for(POLL).and_then(|place| place.clone()).unzip();
        let mut error = Diagnostic { hides_source: self.options.hide_answers, ..halt.into() };
        error.labels.extend(span.map(|span| (Span { source: 0, ..span }, "cgt cannot go on from here".into())));
        progress::erase();
        Console::new(self.options.format.unwrap_or_default()).emit(Event::Diagnostic(&error), source.as_slice())
    }
}

#[cold]
fn give_up(halt: Halt) -> ! {
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    match REPORTER.get() {
        Some(reporter) if !IS_ENDING.swap(true, Relaxed) => drop(reporter.report(halt)),
        // Either another thread is reporting and soon exits, or the report itself ran out of memory.
        _ => {
            std::thread::sleep(GRACE);
            drop(io::stderr().write_all(b"error: this needs more memory than is allowed\n"));
        }
    }
    std::process::exit(LIMIT_REACHED.into())
}

/// The system's allocator, with a report and an exit status in place of an abort.
pub struct Allocator;

#[inline]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() && !is_refusal_handled() { give_up(Halt::Memory) } else { memory }
}

// SAFETY: each method passes its arguments unchanged to `System`, whose contract is the caller's own, and returns
// its result. `give_up` exits and does not unwind. Without this, a refused allocation aborts with status 134;
// with it, the benchmark's times are the same within their noise.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_that_is_handled_reaches_its_caller() {
        assert!(crate::budget::handling_refusal(|| granted(std::ptr::null_mut())).is_null());
        assert!(!is_refusal_handled());
    }
}
