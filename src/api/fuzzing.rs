//! What the targets in `fuzz/` call. It exists only under `cargo fuzz`, and panics where a promise is broken.

use crate::language::diagnostic::{Diagnostic, Source, Span};
use crate::language::files;
use crate::language::render::escape::json;
use crate::language::syntax::Statements;
use crate::search::boards::grid::Grid;
use crate::sheets::roster;
use crate::{Cause, Error, Event, Format, NativeHost, Sandbox, Session, Style};
use std::sync::Arc;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_millis(5);
const MAX_MEMORY: usize = 768 << 20;

/// Parses the bytes of a file, and renders whatever is said about them.
pub fn parse(bytes: &[u8]) {
    let sources = [Arc::new(Source::new("<fuzz>", files::decode(bytes).unwrap_or_default()))];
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

/// Reads a roster, which must give some names or say why not.
pub fn read_roster(name: &str, bytes: &[u8], columns: &[String]) {
    match roster::read(&Source::new(name, files::decode(bytes).unwrap_or_default()), columns) {
        Ok(names) => assert!(!names.is_empty() && names.iter().all(|name| !name.trim().is_empty()), "{names:?}"),
        Err(diagnostic) => assert_printable(&Error::of(&diagnostic, &[]).report(Style::default())),
    }
}

/// The results of a script that must not fail, with a cache in the folder.
pub fn with_cache(folder: &std::path::Path, script: &str) -> Vec<String> {
    let mut session = Session::new();
    session.settings().threads = Some(1);
    session.use_cache(folder, None).and_then(|()| session.evaluate(script)).expect("the script runs")
}

/// It can reach no file, and has only a short time.
fn session() -> Session {
    let mut session = Session::with_host(NativeHost::new().with_files(Sandbox));
    let settings = session.settings();
    (settings.keep_going, settings.threads, settings.max_memory) = (true, Some(1), Some(MAX_MEMORY));
    session.interpreter.limits().allow(Some(PATIENCE));
    session
}

/// Runs a script, and returns its results. `format` counts round the formats.
pub fn evaluate(text: &str, format: usize) -> Vec<String> {
    let formats = [Format::Text, Format::Unicode, Format::Latex, Format::Json];
    let (format, mut session) = (formats[format % formats.len()], session());
    session.settings().format = Some(format);
    let result = |event: Event| {
        assert_printable(&json(&event));
        match event {
            Event::Result(answer) => return Some(answer.written(format).into()),
            Event::Error(error) | Event::Warning(error) => {
                assert!(error.place().is_some(), "no location: {}", error.message());
                assert_printable(&error.report(Style::default()));
            }
            Event::Check(check) => assert_printable(&check.report(Style::default())),
            Event::Print { .. } | Event::Skipped => {}
        }
        None
    };
    session.events(text).into_iter().filter_map(result).collect()
}

/// Sets out a sheet, and marks some answers. A blank may be given any text, and each question must still be found.
pub fn mark(sheet: &str, answers: &[&str]) {
    let mut session = session();
    let Ok(exercise) = session.exercise("<fuzz>", sheet, Some("a student")) else { return };
    for passage in &exercise.passages {
        assert!(!passage.html.contains("<script"), "markup from the sheet: {}", passage.html);
    }
    if let Ok(marked) = session.mark(&exercise, answers) {
        assert!(marked.questions.len() >= exercise.passages.iter().filter_map(|passage| passage.question).count());
    }
}

/// A value must be the same when it has been stored and restored, and a position's moves must be positions.
pub fn handle(script: &str) {
    session().calculate(|calculator| {
        let value = calculator.run("<fuzz>", script).ok()?;
        drop(calculator.show(&value, None, Some(10_000)));
        let sees_rulesets = calculator.has_own_rules(&value).ok()?;
        let stored = calculator.store(&value).ok().map(|text| calculator.restore(&text, sees_rulesets));
        let view = calculator.view(&value).ok();
        let choices = view.iter().flat_map(|view| &view.sides).flat_map(|side| side.choices.first());
        let reread = stored.into_iter().chain(choices.map(|choice| calculator.evaluate(&choice.code)));
        let fault = reread.filter_map(Result::err).find(|error| error.cause() == Cause::Input);
        assert!(fault.is_none(), "it does not read back: {fault:?}");
        Some(())
    });
}

fn render(diagnostic: &Diagnostic, sources: &[Arc<Source>]) {
    assert!(!diagnostic.labels.is_empty(), "no location: {}", diagnostic.message);
    for (Span { source, start, end }, _) in &diagnostic.labels {
        assert!(start <= end && (*source as usize) < sources.len(), "a bad span: {}", diagnostic.message);
    }
    let error = Error::of(diagnostic, sources);
    assert_printable(&error.report(Style::default()));
    assert_printable(&json(&error));
}

fn assert_printable(report: &str) {
    let is_unsafe = |character: char| character.is_control() && !"\n\t".contains(character);
    assert!(!report.contains(is_unsafe), "a control character in {report:?}");
}
