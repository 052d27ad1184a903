//! Events on the terminal: results on standard output, and everything else on standard error.

mod asking;
pub mod json;
pub mod pipe;

use crate::diagnostic::{Severity, Source};
use crate::eval::{Event, Format, Sink, Verdict};
use crate::render::escape::{json_line, printable, printable_lines};
use crate::render::terminal::Style;
use crate::render::{latex, report};
use asking::Keyboard;
use json::{check_json, diagnostic_json};
use pipe::Pipe;
use serde_json::json;
use std::cell::RefCell;
use std::io::{self, IsTerminal, Write};
use std::rc::Rc;
use std::sync::Arc;

pub use asking::editor_prompt;

#[derive(Clone)]
pub struct Console {
    pub format: Format,
    /// What standard error can show.
    pub style: Style,
    pub interactive: bool,
    output_is_terminal: bool,
    keyboard: Rc<RefCell<Keyboard>>,
    pub pipe: Rc<RefCell<Pipe>>,
}

impl Console {
    pub fn new(format: Format) -> Console {
        Console {
            format,
            style: Style::of(io::stderr()),
            interactive: false,
            output_is_terminal: io::stdout().is_terminal(),
            keyboard: Rc::default(),
            pipe: Rc::default(),
        }
    }

    fn line(&self, text: &str) -> io::Result<()> {
        let text = if self.format == Format::Latex { latex::within_line_limit(text) } else { text.into() };
        let mut output = io::stdout().lock();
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

    fn emit_json(&self, event: Event, sources: &[Arc<Source>]) -> io::Result<()> {
        match event {
            Event::Result { text, span, .. } => {
                let line = sources[span.source as usize].line_at(span.start as usize).0;
                self.line(&format!("{{\"type\":\"result\",\"line\":{line},{text}}}"))
            }
            Event::Print(text) => self.line(&json_line(&json!({"type": "print", "text": text}))),
            Event::Check(check) => self.line(&check_json(check, sources)),
            // A warning stays off standard output, so that a program gets one line for one question.
            Event::Diagnostic(warning) if warning.severity == Severity::Warning => {
                self.aside(&format!("{}\n", diagnostic_json(warning, sources)))
            }
            Event::Diagnostic(error) => self.line(&diagnostic_json(error, sources)),
            Event::Skipped => Ok(()),
        }
    }
}

impl Sink for Console {
    fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        if io::stdin().is_terminal() {
            return self.keyboard.borrow_mut().read(prompt, self.interactive);
        }
        let line = self.pipe.borrow_mut().line()?;
        let line = (!line.is_empty()).then(|| line.trim_end().to_owned());
        // No terminal echoes it, and the output should read as the game went.
        if let Some(line) = &line {
            self.emit(Event::Print(&format!("{prompt}{}", printable(line))), &[])?;
        }
        Ok(line)
    }

    fn emit(&mut self, event: Event, sources: &[Arc<Source>]) -> io::Result<()> {
        if self.format == Format::Json {
            return self.emit_json(event, sources);
        }
        match event {
            Event::Result { text, shortened: true, .. } => self
                .line(text)
                .and_then(|()| self.aside(&(self.style.paint("2", "(shortened; :full shows it all)") + "\n"))),
            Event::Result { text, .. } | Event::Print(text) => self.line(text),
            // The terminal has echoed `^C` on this line.
            Event::Diagnostic(stop) if self.interactive && stop.severity == Severity::Interrupted => {
                self.aside(&format!("\n{}", report::render(stop, sources, self.style)))
            }
            Event::Diagnostic(diagnostic) => self.aside(&report::render(diagnostic, sources, self.style)),
            Event::Skipped => self.line("error"),
            Event::Check(check) if check.verdict != Verdict::Passed => self.aside(&check.report(sources, self.style)),
            Event::Check(_) if self.interactive => self.aside(&(self.style.paint("32", "passed") + "\n")),
            Event::Check(_) => Ok(()),
        }
    }
}
