//! Standard input as a script. Each statement runs as soon as it is complete, so a program can ask and wait.

use crate::app::console::pipe::Pipe;
use crate::language::diagnostic::{Diagnostic, Severity, Source};
use crate::language::eval::Interpreter;
use crate::language::eval::output::Stopped;
use crate::language::{files, script};
use parking_lot::Mutex;

/// An unfinished statement up to this long is parsed again with every line. A longer one waits until it has
/// grown by a share of its length or input pauses, so that the work stays in step with its size.
const EAGER_LENGTH: usize = 1024;

pub fn run(interpreter: &mut Interpreter, pipe: &Mutex<Pipe>) -> Result<(), Stopped> {
    let (mut pending, mut lines_before, mut unfinished) = (String::new(), 0, 0);
    loop {
        let line = pipe.lock().line().map_err(|error| {
            interpreter.output.report(&Diagnostic::new(format!("cannot read the input: {}", files::reason(&error))))
        })?;
        pending += &line;
        if pending.len() as u64 >= files::MAX_SCRIPT {
            return Err(interpreter
                .output
                .report(&Diagnostic::new("a statement on standard input is too long").severity(Severity::Limit)));
        }
        if pipe.lock().has_more() && unfinished > EAGER_LENGTH && pending.len() < 2 * unfinished {
            continue;
        }
        let mut source = Source::new("<stdin>", pending.clone());
        source.lines_before = lines_before;
        let (source, id) = interpreter.output.add_passing_source(source);
        let mut statements = script::statements(interpreter, &source, id);
        let (mut finished, mut done) = (pending.len(), 0);
        while let Some(statement) = script::read_statement(interpreter, &mut statements) {
            if statement.open && !line.is_empty() || statement.end > pending.len() {
                finished = done;
                break;
            }
            // Lines that were read too soon go back, since they may be the moves of a game that this statement plays.
            if done == 0
                && !line.is_empty()
                && let Some(rest) = pending[statement.end..].find('\n')
            {
                pipe.lock().unread(&pending.split_off(statement.end + rest + 1));
                finished = pending.len();
            }
            done = statement.end;
            script::run_statement(interpreter, statement)?;
        }
        interpreter.output.locate(None);
        if line.is_empty() {
            return Ok(());
        }
        let (line, column) = source.line_and_column(finished);
        lines_before = line - 1 + std::mem::take(&mut interpreter.output.tally.lines_asked);
        // Spaces stand for what has run of a line, so that its columns stay right.
        pending.replace_range(..finished, &" ".repeat(column - 1));
        unfinished = pending.len();
    }
}
