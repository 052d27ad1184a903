//! What the targets in `fuzz/` call. It exists only under `cargo fuzz`, and panics where a promise is broken.

use crate::budget::Limits;
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::eval::{Event, Format, Interpreter, Settings, Sink, Value, builtins};
use crate::position::grid::Grid;
use crate::render::report;
use crate::render::terminal::Style;
use crate::syntax::Statements;
use crate::{console, files};
use clap::ValueEnum;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_millis(25);
const MAX_MEMORY: usize = 768 << 20;

/// Parses the bytes of a file, and renders whatever is said about them.
pub fn parse(bytes: &[u8]) {
    let sources = [Arc::new(Source::new("<fuzz>", files::decode(bytes)))];
    for statement in Statements::new(&sources[0].text, 0) {
        assert!(sources[0].text.is_char_boundary(statement.end), "a statement ends inside a character");
        let error = statement.tree.as_ref().err().map(|error| &**error);
        statement.warnings.iter().chain(error).for_each(|diagnostic| render(diagnostic, &sources));
    }
}

/// Reads a board, which must read back from what it prints.
pub fn read_grid(text: &str, allowed: Option<&str>) {
    match Grid::parse(text, allowed) {
        Ok(grid) => {
            assert_eq!(grid.cells.len(), grid.rows * grid.columns);
            assert_eq!(Grid::parse(&grid.to_string(), allowed).ok(), Some(grid));
        }
        Err(misprint) => assert!(text.is_char_boundary(misprint.at), "a misprint starts inside a character"),
    }
}

/// Runs a script that can reach no file, for a short time, and returns its results. `format` counts round the formats.
pub fn evaluate(text: &str, format: usize) -> Vec<String> {
    let formats = Format::value_variants();
    let settings = Settings {
        format: formats[format % formats.len()],
        keep_going: true,
        confined_to: Some(Vec::new()),
        threads: Some(1),
        ..Settings::default()
    };
    let (limits, results) = (Limits::default(), Results::default());
    limits.set_max_memory(MAX_MEMORY);
    limits.set_deadline(Some(Instant::now() + PATIENCE));
    drop(Interpreter::new(settings, limits.into(), Box::new(results.clone())).run(Source::new("<fuzz>", text)));
    results.0.take()
}

/// The name and the parameters of each built-in function.
pub fn functions() -> Vec<(&'static str, &'static [&'static str])> {
    let row = |name| match builtins::lookup(name)? {
        Value::Builtin(builtin) if builtin.name == name => Some((name, builtin.parameters)),
        _ => None,
    };
    builtins::names().filter_map(row).collect()
}

fn render(diagnostic: &Diagnostic, sources: &[Arc<Source>]) {
    assert!(!diagnostic.labels.is_empty(), "no location: {}", diagnostic.message);
    for (Span { source, start, end }, _) in &diagnostic.labels {
        assert!(start <= end && (*source as usize) < sources.len(), "a bad span: {}", diagnostic.message);
    }
    assert_printable(&report::render(diagnostic, sources, Style::default()));
    assert_printable(&console::json::diagnostic_json(diagnostic, sources));
}

fn assert_printable(report: &str) {
    let is_unsafe = |character: char| character.is_control() && !"\n\t".contains(character);
    assert!(!report.contains(is_unsafe), "a control character in {report:?}");
}

#[derive(Clone, Default)]
struct Results(Rc<RefCell<Vec<String>>>);

impl Sink for Results {
    fn emit(&mut self, event: Event, sources: &[Arc<Source>]) -> std::io::Result<()> {
        match event {
            Event::Result { text, .. } => self.0.borrow_mut().push(text.into()),
            Event::Diagnostic(diagnostic) => render(diagnostic, sources),
            Event::Check(check) => {
                assert_printable(&check.report(sources, Style::default()));
                assert_printable(&console::json::check_json(check, sources));
            }
            Event::Print(_) | Event::Skipped => {}
        }
        Ok(())
    }
}
