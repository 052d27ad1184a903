//! The terminal: results on standard output, everything else on standard error, and a player's moves.

mod asking;
pub mod pipe;
pub mod progress;
pub mod terminal;

use crate::language::event::{Cause, Event, Format, Verdict};
use crate::language::render::escape::{json, printable_lines};
use crate::language::render::{Style, latex};
use crate::platform::host::native::NativeHost;
use crate::platform::host::{Host, Progress};
use asking::Keyboard;
use parking_lot::Mutex;
use pipe::Pipe;
use progress::ProgressLine;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use crate::language::files::reason;
pub use crate::language::render::escape::printable;
pub use asking::editor_prompt;

#[derive(Clone)]
pub struct Console {
    format: Format,
    /// What standard error can show.
    style: Style,
    output_is_terminal: bool,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    is_at_prompt: AtomicBool,
    keyboard: Mutex<Keyboard>,
    pipe: Mutex<Pipe>,
    progress: ProgressLine,
}

impl Console {
    pub fn new(format: Format) -> Console {
        let (style, output_is_terminal) = (terminal::style_of(io::stderr()), io::stdout().is_terminal());
        Console { format, style, output_is_terminal, shared: Arc::default() }
    }

    /// From now on it is the prompt's.
    pub fn at_prompt(self) -> Console {
        self.shared.is_at_prompt.store(true, Relaxed);
        self
    }

    pub fn pipe(&self) -> &Mutex<Pipe> {
        &self.shared.pipe
    }

    fn line(&self, text: &str) -> io::Result<()> {
        let mut output = io::stdout().lock();
        let text = if self.format == Format::Latex { latex::within_line_limit(text) } else { text.into() };
        if self.output_is_terminal
            && text.contains(|character: char| character.is_control() && !"\n\t".contains(character))
        {
            writeln!(output, "{}", printable_lines(&text))
        } else {
            writeln!(output, "{text}")
        }
    }

    /// A report that cannot be written is no reason to stop a run.
    fn aside(&self, text: &str) -> io::Result<()> {
        drop(io::stderr().write_all(text.as_bytes()));
        Ok(())
    }

    /// Writes a command's answer, if it can be written.
    pub fn say(&self, text: &str) {
        drop(writeln!(io::stdout(), "{}", printable_lines(text)));
    }

    /// Writes a remark that is no result.
    pub fn note(&self, text: &str) {
        drop(self.aside(&(self.style.paint("2", &printable(text)) + "\n")));
    }

    pub fn emit(&self, event: &Event) -> io::Result<()> {
        let (is_json, is_at_prompt) = (self.format == Format::Json, self.shared.is_at_prompt.load(Relaxed));
        match event {
            Event::Skipped if is_json => Ok(()),
            // A warning stays off standard output, so that a program gets one line for one question.
            Event::Warning(_) if is_json => self.aside(&(json(event) + "\n")),
            _ if is_json => self.line(&json(event)),
            Event::Result(answer) => self.line(answer.written(self.format)).inspect(|()| {
                if answer.is_shortened {
                    self.note("(shortened; :full shows it all)");
                }
            }),
            Event::Print { text } => self.line(text),
            // The terminal has echoed `^C` on this line.
            Event::Error(stop) if is_at_prompt && stop.cause() == Cause::Interrupted => {
                self.aside(&format!("\n{}", stop.report(self.style)))
            }
            Event::Error(error) | Event::Warning(error) => self.aside(&error.report(self.style)),
            Event::Skipped => self.line("error"),
            Event::Check(check) if check.verdict != Verdict::Passed => self.aside(&check.report(self.style)),
            Event::Check(_) if is_at_prompt => self.aside(&(self.style.paint("32", "passed") + "\n")),
            Event::Check(_) => Ok(()),
        }
    }
}

/// The console is the user of a [`NativeHost`].
impl Host for Console {
    fn seed(&self) -> u64 {
        NativeHost::new().seed()
    }

    fn progress(&self, progress: Option<Progress>) {
        self.shared.progress.update(progress, |line| line.map_or_else(progress::erase, progress::draw));
    }

    fn ask(&self, prompt: &str) -> io::Result<Option<String>> {
        if io::stdin().is_terminal() {
            return self.shared.keyboard.lock().read(prompt, self.shared.is_at_prompt.load(Relaxed));
        }
        let line = self.pipe().lock().line()?;
        let line = (!line.is_empty()).then(|| line.trim_end().to_owned());
        // No terminal echoes it, and the output should read as the game went.
        if let Some(line) = &line {
            self.emit(&Event::Print { text: format!("{prompt}{}", printable(line)) })?;
        }
        Ok(line)
    }
}
