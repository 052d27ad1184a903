//! The browser as a session's host.

use crate::page::{self, Message};
use crate::protocol::Output;
use cgt_lang::{Host, Interrupter, Progress};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

const BETWEEN_REPORTS: Duration = Duration::from_millis(100);
/// Asking how much of the browser's stack is left is slow. So it is asked only when a recursion has used this much of
/// the engine's own stack, and then each time that it has used a little more.
const SHALLOW: usize = 16 << 10;
const BETWEEN_PROBES: usize = 2 << 10;

thread_local! {
    pub static INTERRUPTER: RefCell<Option<Interrupter>> = const { RefCell::new(None) };
    /// The moves that have been typed for `play`, and its prompt once it has used them all.
    pub static LINES: RefCell<VecDeque<String>> = const { RefCell::new(VecDeque::new()) };
    pub static PROMPT: RefCell<Option<String>> = const { RefCell::new(None) };
    /// The page chooses it, so that it can have a run draw the same numbers again.
    pub static SEED: Cell<u64> = const { Cell::new(0) };
    static REPORTED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    /// Where the stack began, and where it was last known to have room.
    static STACK: Cell<[usize; 2]> = const { Cell::new([0; 2]) };
}

fn stack_position() -> usize {
    let local = 0u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}

pub fn begin_request() {
    STACK.set([stack_position(); 2]);
    REPORTED.set(page::now());
}

pub struct Browser;

/// The page has no folders.
fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

impl Host for Browser {
    fn read(&self, path: &Path, _: u64) -> io::Result<Vec<u8>> {
        let missing = || io::Error::other("no worksheet or file here has that name; open it first");
        page::send(&Message::Read { name: name_of(path) }).ok_or_else(missing)
    }

    fn write(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        page::send(&Message::Write { name: name_of(path), text: &String::from_utf8_lossy(content) });
        Ok(())
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        Some(Path::new("/").join(name_of(path)))
    }

    fn now(&self) -> Duration {
        page::now()
    }

    fn has_stack(&self) -> bool {
        let (here, [top, known]) = (stack_position(), STACK.get());
        if top.abs_diff(here) < SHALLOW || known.abs_diff(here) < BETWEEN_PROBES {
            return true;
        }
        let has_room = here > known || page::has_stack();
        if has_room {
            STACK.set([top, here]);
        }
        has_room
    }

    fn seed(&self) -> u64 {
        SEED.get()
    }

    fn progress(&self, progress: Option<Progress>) {
        let now = page::now();
        if now < REPORTED.get() + BETWEEN_REPORTS {
            return;
        }
        let Some(Progress { positions, cells, elapsed, memory, .. }) = progress else { return };
        REPORTED.set(now);
        if page::send(&Message::Progress { positions, cells, seconds: elapsed.as_secs_f64(), bytes: memory }).is_some()
        {
            INTERRUPTER.with_borrow(|interrupter| interrupter.as_ref().map(Interrupter::interrupt));
        }
    }

    /// A worker cannot wait for the page. So the entry stops here, and is run again with one more line.
    fn ask(&self, prompt: &str) -> io::Result<Option<String>> {
        let Some(line) = LINES.with_borrow_mut(VecDeque::pop_front) else {
            PROMPT.set(Some(prompt.into()));
            return Err(ErrorKind::Interrupted.into());
        };
        Output::Print { text: format!("{prompt}{line}") }.send();
        Ok(Some(line))
    }
}
