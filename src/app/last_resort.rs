//! Ending with a report where the system would otherwise end the program without one.
//!
//! A computation normally notices its limits, and the session goes on. This catches a single step that takes more
//! memory or time than was foreseen. It cannot be unwound, so the process ends.

use super::arguments::Options;
use super::place::{self, Place};
use super::{LIMIT_REACHED, ending};
use crate::app::console::Console;
use crate::app::console::progress;
use crate::language::diagnostic::Diagnostic;
use crate::language::eval::output::Whereabouts;
use crate::language::render::escape::printable_char;
use crate::platform::budget::{Halt, Limits};
use crate::platform::host::native::process_size;
use crate::platform::host::{self, Memory};
use crate::{Error, Event, Format, Interrupter};
use serde::{Deserialize, Serialize};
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
    host::on_refusal(give_up_for_refusal);
    let mut last_in_time = Instant::now();
    let watch = move || loop {
        std::thread::sleep(POLL);
        look();
        if is_memory_exhausted(&limits) {
            give_up(Cause::Memory);
        }
        // With no statement in hand, the program is only waiting for its input or its reader, or has already reported.
        if !limits.is_late(Duration::ZERO) || whereabouts.lock().is_none() {
            last_in_time = Instant::now();
        } else if last_in_time.elapsed() > GRACE {
            give_up(Cause::Time);
        }
    };
    // Under a small `ulimit -v`, the addresses that a thread takes are better left to the script.
    Limits::default().affordable_threads(2) > 1 && std::thread::Builder::new().spawn(watch).is_ok()
}

/// Like `start`, with the report going to the user.
pub fn start_for_user(options: &Options, whereabouts: &Whereabouts, limits: Arc<Limits>) {
    let user = User {
        format: options.format().unwrap_or_default(),
        hides_source: options.hide_answers,
        refusal: Cause::Refusal.into(),
    };
    start(user, whereabouts, limits, || {});
}

/// Handles Ctrl-C at the prompt: it asks the computation to stop, and offers a way out of one that does not.
pub fn interrupter(interrupter: Interrupter, whereabouts: Whereabouts) -> impl FnMut() + Send {
    let (mut since, mut has_warned) = (Instant::now(), false);
    move || {
        if !interrupter.interrupt() {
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
                Console::new(self.format).emit(&Event::Error(Error::of(&error, source.as_slice())))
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
        #[derive(Serialize)]
        #[serde(tag = "type", rename = "error")]
        struct Borrowed<'a> {
            cause: crate::Cause,
            message: &'a str,
            help: Option<&'a str>,
            #[serde(flatten)]
            place: Option<Spot<'a>>,
        }
        #[derive(Serialize)]
        struct Spot<'a> {
            file: &'a str,
            line: usize,
            column: usize,
        }
        let place = place.as_ref().map(|place| Spot { file: &place.file, line: place.line, column: place.column });
        let (message, help) = (&*self.refusal.message, self.refusal.help.as_deref());
        serde_json::to_writer(&mut *output, &Borrowed { cause: crate::Cause::Limit, message, help, place })?;
        writeln!(output)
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

extern "C" fn give_up_for_refusal() -> ! {
    give_up(Cause::Refusal)
}

/// Whether the process is so far past its limit that the system is about to end it.
fn is_memory_exhausted(limits: &Limits) -> bool {
    let (Memory { total, address_space }, (resident, addresses)) = (limits.host.memory(), process_size());
    total.is_some_and(|bytes| resident > limits.max_memory().max(bytes / 10 * 9))
        || address_space.is_some_and(|bytes| addresses > bytes / 32 * 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_has_the_json_of_any_other_error() {
        let user = User { format: Format::Json, hides_source: false, refusal: Cause::Refusal.into() };
        let source = Arc::new(crate::language::diagnostic::Source::new("a \"b\".cgt", "1\n2; 3"));
        let (span, mut written) = (crate::language::diagnostic::Span { source: 0, start: 5, end: 6 }, Vec::new());
        user.write_refusal_as_json(&mut written, Some(Place::without_allocating(&source, span))).unwrap();
        let usual = crate::language::render::escape::json(&Event::Error(Error::of(&user.refusal.at(span), &[source])));
        assert_eq!(String::from_utf8(written).unwrap(), usual + "\n");
    }
}
