//! What the prompt keeps between entries, and running code in it.

use super::entry::{self, Piece};
use crate::app::console::Console;
use crate::{Ending, Error, Event, Session};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

/// About a screenful.
const RESULT_BYTES: usize = 2000;

pub struct Workspace {
    pub session: Session,
    pub console: Console,
    pub times_entries: bool,
    pub finished: bool,
    entries: usize,
    /// Whether the last thing written was a result, under which a remark would belong.
    ends_in_result: Arc<AtomicBool>,
}

impl Workspace {
    pub fn new(mut session: Session, console: Console) -> Workspace {
        let console = console.at_prompt();
        let ends_in_result = Arc::new(AtomicBool::new(false));
        let (listener, is_result) = (console.clone(), ends_in_result.clone());
        session.listen(move |event| {
            is_result.store(matches!(event, Event::Result(_)), Relaxed);
            listener.emit(event)
        });
        session.settings().shorten_to = Some(RESULT_BYTES);
        Workspace { session, console, times_entries: false, finished: false, entries: 0, ends_in_result }
    }

    /// Runs an entry as far as its first error.
    pub fn enter(&mut self, text: &str) {
        for piece in entry::pieces(text) {
            let ending = match piece {
                Piece::Command { name, argument } => self.command(name, argument),
                Piece::Code(code) if self.is_bare_command(code.trim()) => self.command(code.trim(), ""),
                Piece::Code(code) => self.run_code(code, self.times_entries),
            };
            if self.finished || ending == Ending::Stopped {
                break;
            }
        }
    }

    /// Newcomers try these without the colon.
    fn is_bare_command(&self, word: &str) -> bool {
        ["help", "quit", "exit"].contains(&word) && self.session.variables().iter().all(|(name, _)| name != word)
    }

    pub fn run_code(&mut self, code: &str, timed: bool) -> Ending {
        self.entries += 1;
        self.ends_in_result.store(false, Relaxed);
        let start = Instant::now();
        let ending = self.session.run(&format!("<entry {}>", self.entries), code);
        let taken = start.elapsed();
        if self.ends_in_result.load(Relaxed)
            && let Some(remark) = self.session.remark()
        {
            self.console.note(&format!("# {remark}"));
        }
        if timed {
            self.console.note(&format!("took {:.3} s", taken.as_secs_f64()));
        }
        ending
    }

    /// Output that cannot be written is no reason to lose the variables.
    pub fn complain(&mut self, error: Error) -> Ending {
        drop(self.console.emit(&error.into()));
        if self.session.settings().keep_going { Ending::WentOn } else { Ending::Stopped }
    }
}
