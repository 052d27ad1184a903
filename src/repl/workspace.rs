//! What the prompt keeps between entries, and running code in it.

use super::entry::{self, Piece};
use super::transcript::{Step, Transcript};
use crate::console::Console;
use crate::diagnostic::{Diagnostic, Severity, Source};
use crate::eval::{Interpreter, Stopped};
use crate::render::escape::{printable, printable_lines};
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// About a screenful.
const RESULT_BYTES: usize = 2000;
const PREVIEW_PATIENCE: Duration = Duration::from_millis(20);
const PREVIEW_BYTES: usize = 60;

pub struct Workspace {
    pub interpreter: Interpreter,
    pub transcript: Transcript,
    pub times_entries: bool,
    pub finished: bool,
    console: Console,
    interrupt: Arc<AtomicBool>,
    entries: usize,
}

impl Workspace {
    pub fn new(mut interpreter: Interpreter, mut console: Console, interrupt: Arc<AtomicBool>) -> Workspace {
        console.interactive = true;
        interpreter.sink = Box::new(console.clone());
        interpreter.settings.shorten_to = Some(RESULT_BYTES);
        let transcript = Transcript::of_sources(&interpreter.sources);
        Workspace { interpreter, transcript, times_entries: false, finished: false, console, interrupt, entries: 0 }
    }

    pub fn reset(&mut self) {
        let (settings, limits) = (self.interpreter.settings.clone(), self.interpreter.engine.budget.limits().clone());
        self.interpreter = Interpreter::new(settings, limits, Box::new(self.console.clone()));
        self.transcript = Transcript::default();
    }

    /// Forgets the Ctrl-C or the time limit that ended earlier work.
    fn start_afresh(&mut self) {
        self.interrupt.store(false, Relaxed);
        self.interpreter.engine.budget.limits().set_deadline(None);
        self.interpreter.tally = Default::default();
    }

    /// Runs an entry as far as its first error.
    pub fn enter(&mut self, text: &str) {
        self.start_afresh();
        for piece in entry::pieces(text) {
            let ran = match piece {
                Piece::Command { name, argument } => self.command(name, argument),
                Piece::Code(code) if self.is_bare_command(code.trim()) => self.command(code.trim(), ""),
                Piece::Code(code) => self.run_code(code, self.times_entries),
            };
            if self.finished || ran.is_err() && !self.interpreter.goes_on() {
                break;
            }
        }
        self.interpreter.locate(None);
    }

    /// Newcomers try these without the colon.
    fn is_bare_command(&self, word: &str) -> bool {
        ["help", "quit", "exit"].contains(&word) && self.interpreter.variables().iter().all(|(name, _)| name != word)
    }

    pub fn run_code(&mut self, code: &str, timed: bool) -> Result<(), Stopped> {
        self.entries += 1;
        let (start, mut worked) = (Instant::now(), Vec::new());
        let ran = self.run_source(Source::new(format!("<entry {}>", self.entries), code), &mut worked);
        if timed {
            self.note(&format!("took {:.3} s", start.elapsed().as_secs_f64()));
        }
        self.transcript.steps.extend(worked);
        ran
    }

    /// Runs a source, and adds the statements that worked to `worked`. It is `Ok` if they all did.
    pub fn run_source(&mut self, source: Source, worked: &mut Vec<Step>) -> Result<(), Stopped> {
        let (source, id) = self.interpreter.add_source(source);
        let (mut start, mut outcome) = (0, Ok(()));
        let mut statements = self.interpreter.statements(&source.text, id);
        while let Some(statement) = self.interpreter.read_statement(&mut statements) {
            let step = Step::of(&source, &mut start, &statement);
            self.interpreter.tally = Default::default();
            self.interpreter.run_statement(statement)?;
            // Under `--keep-going` only the tally tells of an error.
            if self.interpreter.tally.error_status < Severity::Error.exit_status() {
                // A saved game would wait for moves each time that the script is run.
                worked.extend((self.interpreter.tally.lines_asked == 0).then_some(step));
            } else {
                outcome = Err(Stopped);
            }
        }
        outcome
    }

    pub fn preview(&mut self, code: &str) -> Option<String> {
        self.start_afresh();
        self.interpreter.preview(code, PREVIEW_PATIENCE, PREVIEW_BYTES).map(|value| printable(&value))
    }

    pub fn complain(&mut self, diagnostic: Diagnostic) {
        self.interpreter.report(&diagnostic);
    }

    /// Writes a command's answer. Output that cannot be written is no reason to lose the variables.
    pub fn say(&self, text: &str) {
        drop(writeln!(io::stdout(), "{}", printable_lines(text)));
    }

    /// Writes a remark that is no result.
    pub fn note(&self, text: &str) {
        drop(writeln!(io::stderr(), "{}", self.console.style.paint("2", &printable(text))));
    }
}
