//! Ending with a report where the system would otherwise end the program without one.
//!
//! A computation normally notices its limits, and the session goes on. This catches a single step that takes more
//! memory or time than was foreseen. It cannot be unwound, so the process ends.

use super::arguments::Options;
use super::place::{self, Place};
use super::{LIMIT_REACHED, ending};
use crate::budget::{Halt, Limits, is_refusal_handled};
use crate::console::Console;
use crate::diagnostic::Diagnostic;
use crate::eval::{Event, Format, Sink, Whereabouts};
use crate::render::escape::printable_char;
use crate::render::progress;
use serde::{Deserialize, Serialize};
use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(20);
/// How long after its time limit a run may take to stop by itself.
pub const GRACE: Duration = Duration::from_secs(1);
/// How long an unheeded Ctrl-C stands before another one counts as more than impatience.
const UNHEEDED: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Cause {
    Time,
    Memory,
    /// The system refused an allocation, and may refuse the next.
    Refusal,
}

impl From<Cause> for Diagnostic {
    fn from(cause: Cause) -> Diagnostic {
        if cause == Cause::Time { Halt::Timeout } else { Halt::Memory }.into()
    }
}

/// Whoever is told why the process ends.
pub trait Reporter: Send + Sync {
    /// After a refusal this is called from inside the allocator, and must not allocate.
    fn report(&self, cause: Cause, place: Option<Place>) -> io::Result<()>;
}

/// Global, because the allocator is.
static REPORTER: OnceLock<(Box<dyn Reporter>, Whereabouts)> = OnceLock::new();

/// Starts watching memory, and the time limit of `limits` if it has one. At each look it also calls `look`.
/// False if no thread can be spared for that, so that only a refusal is reported.
pub fn start(
    reporter: impl Reporter + 'static,
    whereabouts: &Whereabouts,
    limits: Arc<Limits>,
    mut look: impl FnMut() + Send + 'static,
) -> bool {
    // These allocate when they are first used, which must not be in a report.
    drop((io::stdout().lock(), io::stderr().lock(), progress::is_possible()));
    let (_, whereabouts) = REPORTER.get_or_init(|| (Box::new(reporter), whereabouts.clone()));
    let mut last_in_time = Instant::now();
    let watch = move || loop {
        std::thread::sleep(POLL);
        look();
        if limits.is_memory_exhausted() {
            give_up(Cause::Memory);
        }
        // With no statement in hand, the program is only waiting for its input or its reader, or has already reported.
        if !limits.is_past_deadline(Instant::now()) || whereabouts.lock().is_none() {
            last_in_time = Instant::now();
        } else if last_in_time.elapsed() > GRACE {
            give_up(Cause::Time);
        }
    };
    // Under a small `ulimit -v`, the addresses that a thread takes are better left to the script.
    Limits::default().affordable_threads(2) > 1 && std::thread::Builder::new().spawn(watch).is_ok()
}

/// Like `start`, with the report going to the user.
pub fn start_for_user(options: &Options, limits: Arc<Limits>) {
    let user = User {
        format: options.format.unwrap_or_default(),
        hides_source: options.hide_answers,
        refusal: Cause::Refusal.into(),
    };
    start(user, &options.whereabouts, limits, || {});
}

/// Handles Ctrl-C at the prompt: it asks the computation to stop, and offers a way out of one that does not.
pub fn interrupter(interrupt: Arc<AtomicBool>, whereabouts: Whereabouts) -> impl FnMut() + Send {
    let (mut since, mut has_warned) = (Instant::now(), false);
    move || {
        if !interrupt.swap(true, Relaxed) {
            (since, has_warned) = (Instant::now(), false);
        } else if since.elapsed() > UNHEEDED && whereabouts.lock().is_some() {
            if has_warned {
                ending::interrupted();
            }
            (since, has_warned) = (Instant::now(), true);
            let warning = "this step cannot stop part of the way: wait, or press Ctrl-C again to leave cgt";
            drop(writeln!(io::stderr(), "\n{warning}"));
        }
    }
}

struct User {
    format: Format,
    hides_source: bool,
    /// Worded while there is memory for it.
    refusal: Diagnostic,
}

impl Reporter for User {
    fn report(&self, cause: Cause, place: Option<Place>) -> io::Result<()> {
        progress::erase();
        match cause {
            Cause::Refusal if self.format == Format::Json => self.write_refusal_as_json(&mut io::stdout(), place),
            Cause::Refusal => self.write_refusal(&mut io::stderr(), place),
            Cause::Time | Cause::Memory => {
                let mut error = Diagnostic { hides_source: self.hides_source, ..cause.into() };
                let source = place.map(|place| place.locate(&mut error));
                Console::new(self.format).emit(Event::Diagnostic(&error), source.as_slice())
            }
        }
    }
}

/// The usual reports are built in memory. These go straight to the stream.
impl User {
    fn write_refusal(&self, output: &mut impl Write, place: Option<Place>) -> io::Result<()> {
        writeln!(output, "  error: {}", self.refusal.message)?;
        if let Some(Place { file, line, column, .. }) = place {
            write!(output, "  at ")?;
            file.chars().try_for_each(|character| write!(output, "{}", printable_char(character)))?;
            writeln!(output, ":{line}:{column}: {}", place::LABEL)?;
        }
        self.refusal.help.iter().try_for_each(|help| writeln!(output, "  help: {help}"))
    }

    fn write_refusal_as_json(&self, output: &mut impl Write, place: Option<Place>) -> io::Result<()> {
        write!(output, r#"{{"type":"error","cause":"limit","message":"#)?;
        serde_json::to_writer(&mut *output, &self.refusal.message)?;
        write!(output, r#","help":"#)?;
        serde_json::to_writer(&mut *output, &self.refusal.help)?;
        if let Some(Place { file, line, column, .. }) = place {
            write!(output, r#","file":"#)?;
            serde_json::to_writer(&mut *output, &file)?;
            write!(output, r#","line":{line},"column":{column}"#)?;
        }
        writeln!(output, "}}")
    }
}

/// Reports, and exits. For a refusal it neither allocates nor waits for a lock that its own thread may hold.
#[cold]
pub fn give_up(cause: Cause) -> ! {
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    let report = || match REPORTER.get() {
        Some((reporter, whereabouts)) if !IS_ENDING.swap(true, Relaxed) => {
            let in_hand = ending::briefly_retried(|| whereabouts.try_lock()).and_then(|held| held.clone());
            reporter.report(cause, in_hand.as_ref().map(|(source, span)| Place::without_allocating(source, *span)))
        }
        // Either another thread is reporting and soon exits, or the report itself ran out of memory.
        _ => {
            std::thread::sleep(GRACE);
            io::stderr().write_all(b"error: this needs more memory than is allowed\n")
        }
    };
    std::mem::forget(catch_unwind(AssertUnwindSafe(report)));
    ending::exit_now(LIMIT_REACHED)
}

/// The system's allocator, with a report and an exit status in place of an abort.
pub struct Allocator;

#[inline]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() && !is_refusal_handled() { give_up(Cause::Refusal) } else { memory }
}

// SAFETY: each method passes its arguments unchanged to `System`, whose contract is the caller's own, and returns
// its result. `give_up` exits, and lets no panic out. Without this, a refused allocation aborts with status 134;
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

    #[test]
    fn a_refusal_has_the_json_of_any_other_error() {
        let user = User { format: Format::Json, hides_source: false, refusal: Cause::Refusal.into() };
        let source = Arc::new(crate::diagnostic::Source::new("a \"b\".cgt", "1\n2; 3"));
        let (span, mut written) = (crate::diagnostic::Span { source: 0, start: 5, end: 6 }, Vec::new());
        user.write_refusal_as_json(&mut written, Some(Place::without_allocating(&source, span))).unwrap();
        let usual = crate::console::json::diagnostic_json(&user.refusal.at(span), &[source]);
        assert_eq!(String::from_utf8(written).unwrap(), usual + "\n");
    }
}
