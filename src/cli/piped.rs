//! Standard input as a script. Each statement runs as soon as it is complete, so a program can ask and wait.

use crate::diagnostic::{Diagnostic, Severity, Source};
use crate::eval::{Interpreter, Stopped};
use crate::files;
use std::io::{self, BufRead, Read};

/// An unfinished statement up to this long is parsed again with every line. A longer one waits until it has
/// grown by a share of its length or input pauses, so that the work stays in step with its size.
const EAGER_LENGTH: usize = 1024;

struct Input {
    pending: String,
    lines_before: usize,
    at_end: bool,
}

impl Input {
    /// Reads a line, and says whether more of the script has already arrived.
    fn read_line(&mut self) -> io::Result<bool> {
        let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
        // UTF-16 cannot be cut at a newline's byte, and never comes from a program that waits for answers.
        if self.lines_before == 0 && self.pending.is_empty() && files::utf16(input.fill_buf()?).is_some() {
            input.take(files::MAX_SCRIPT).read_to_end(&mut bytes)?;
            self.pending = files::decode(&bytes);
            self.at_end = true;
            return Ok(false);
        }
        let buffered = input.fill_buf()?.len();
        input.take(files::MAX_SCRIPT).read_until(b'\n', &mut bytes)?;
        self.at_end = !bytes.ends_with(b"\n");
        let line = files::decode(&bytes);
        self.pending += &line;
        // The lines after a game are its moves, and must be left for it to read.
        Ok(!self.at_end && bytes.len() < buffered && !line.contains("play(") && !line.contains(".play"))
    }
}

pub fn run(interpreter: &mut Interpreter) -> Result<(), Stopped> {
    let mut input = Input { pending: String::new(), lines_before: 0, at_end: false };
    let mut unfinished = 0;
    while !input.at_end {
        let more_is_waiting = input.read_line().map_err(|error| {
            interpreter.report(&Diagnostic::new(format!("cannot read the input: {}", files::reason(&error))))
        })?;
        if input.pending.len() as u64 >= files::MAX_SCRIPT {
            return Err(interpreter
                .report(&Diagnostic::new("a statement on standard input is too long").severity(Severity::Limit)));
        }
        if more_is_waiting && unfinished > EAGER_LENGTH && input.pending.len() < 2 * unfinished {
            continue;
        }
        let mut source = Source::new("<stdin>", input.pending.clone());
        source.lines_before = input.lines_before;
        let (source, id) = interpreter.add_source(source);
        let (mut finished, mut done) = (source.text.len(), 0);
        for statement in interpreter.statements(&source.text, id) {
            if statement.open && !input.at_end {
                finished = done;
                break;
            }
            done = statement.end;
            interpreter.run_statement(statement)?;
        }
        input.lines_before = source.line_at(finished).0 - 1 + std::mem::take(&mut interpreter.tally.lines_asked);
        input.pending.drain(..finished);
        if done == 0 && id as usize + 1 == interpreter.sources.len() {
            interpreter.sources.pop();
        }
        unfinished = input.pending.len();
    }
    Ok(())
}
