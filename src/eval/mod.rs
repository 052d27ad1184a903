//! Running programs. A statement's tree is compiled to closures, with every name resolved, and then called.

mod as_written;
mod assignment;
pub mod builtins;
mod calls;
mod check;
mod compare;
mod compile;
mod construction;
mod control;
mod doubts;
mod explain;
mod failure;
mod function;
mod import;
mod indexing;
pub mod library;
mod memo;
mod operators;
mod output;
mod pictures;
mod playing;
mod positions;
mod preview;
#[cfg(test)]
mod remembering_tests;
mod retired;
mod run;
mod scope;
mod scripted;
mod stored;
mod unknown;
mod upkeep;
mod value;

use crate::budget::Limits;
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::game::Engine;
use crate::render::Notation;
use failure::{Failure, Run};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

pub use check::{Check, Verdict};
pub use run::{Stopped, Tally, Whereabouts};
pub use value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Unicode,
    Latex,
    Json,
}

impl Format {
    pub fn notation(self) -> Notation {
        match self {
            Format::Text | Format::Json => Notation::Text,
            Format::Unicode => Notation::Unicode,
            Format::Latex => Notation::Latex,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub format: Format,
    pub keep_going: bool,
    /// A time limit that starts again with each statement.
    pub statement_timeout: Option<std::time::Duration>,
    /// Results longer than this many bytes are cut.
    pub shorten_to: Option<usize>,
    /// Results are not even formatted, as when a sheet is marked.
    pub silent: bool,
    /// Reports of checks and errors give no value and quote no source.
    pub hide_answers: bool,
    /// Told of each file that a script tries to import.
    pub import_listener: Option<std::sync::mpsc::Sender<PathBuf>>,
    /// If set, nothing may be written, and only files under these folders imported.
    pub confined_to: Option<Vec<PathBuf>>,
    pub threads: Option<usize>,
    /// Whether a long search shows its progress on standard error.
    pub shows_progress: bool,
    pub whereabouts: Whereabouts,
    /// For tests that results do not depend on what is kept.
    #[cfg(test)]
    pub keeping: upkeep::Keeping,
}

/// Something that a program has to say.
pub enum Event<'a> {
    /// A top-level value in the session's format; for JSON, the fields `"text"` and `"value"`.
    Result {
        text: &'a str,
        shortened: bool,
        span: Span,
    },
    Print(&'a str),
    Diagnostic(&'a Diagnostic),
    /// A statement failed and the program goes on.
    Skipped,
    Check(&'a Check),
}

/// Where events go, as they happen.
pub trait Sink {
    fn emit(&mut self, event: Event, sources: &[Arc<Source>]) -> std::io::Result<()>;

    /// A line from the user, or `None` if there is no more, or nobody to ask.
    fn ask(&mut self, _prompt: &str) -> std::io::Result<Option<String>> {
        Ok(None)
    }
}

pub struct Interpreter {
    pub engine: Engine,
    pub solver: Rc<crate::position::Solver>,
    pub settings: Settings,
    pub tally: Tally,
    pub sink: Box<dyn Sink>,
    /// Source 0 is kept for previews.
    pub sources: Vec<Arc<Source>>,
    globals: scope::Globals,
    library: library::Library,
    progress: Option<Arc<crate::render::progress::ProgressLine>>,
    /// The frames of all calls in progress; the innermost starts at `base`.
    stack: Vec<Value>,
    base: usize,
    depth: usize,
    jump: control::Jump,
    watch: memo::Watch,
    /// Counts side effects: a call during which it does not change may be remembered.
    effects: u64,
    previewing: bool,
    /// Whether the argument being evaluated keeps its brackets and sums.
    as_written: bool,
    era: Option<retired::Era>,
    /// Has one more reference for each closure.
    closures: Rc<()>,
    doubts: doubts::Doubts,
    upkeep: upkeep::Upkeep,
    imported: rustc_hash::FxHashSet<PathBuf>,
    move_sets: check::answers::MoveSets,
    random: Option<fastrand::Rng>,
}

impl Interpreter {
    pub fn new(settings: Settings, limits: Arc<Limits>, sink: Box<dyn Sink>) -> Interpreter {
        Interpreter {
            engine: Engine::new(limits),
            solver: crate::budget::sheddable(crate::position::Solver::with_threads(settings.threads)),
            settings,
            tally: Tally::default(),
            sink,
            sources: vec![Arc::default()],
            globals: scope::Globals::default(),
            library: library::Library::default(),
            progress: None,
            stack: Vec::new(),
            base: 0,
            depth: 0,
            jump: control::Jump::Break,
            watch: memo::Watch::default(),
            effects: 0,
            previewing: false,
            as_written: false,
            era: None,
            closures: Rc::default(),
            doubts: Default::default(),
            upkeep: Default::default(),
            imported: Default::default(),
            move_sets: Default::default(),
            random: None,
        }
    }

    /// To be called before anything that the outside world could notice.
    fn effect(&mut self) -> Run<()> {
        self.effects += 1;
        if self.previewing { Err(Diagnostic::new("a preview has no side effects").into()) } else { Ok(()) }
    }

    fn emit(&mut self, event: Event) -> Run<()> {
        self.effect()?;
        self.progress.iter().for_each(|line| line.clear());
        // Waiting for a slow reader is no work on the statement.
        let in_hand = self.settings.whereabouts.lock().take();
        let emitted = self.sink.emit(event, &self.sources);
        *self.settings.whereabouts.lock() = in_hand;
        emitted.map_err(|error| {
            // Whoever reads the output has gone, or it cannot be stored: there is no point in going on.
            let closed = error.kind() == std::io::ErrorKind::BrokenPipe;
            self.tally.output_failure.get_or_insert(error);
            Failure::from(Diagnostic::new(if closed {
                "the output was closed"
            } else {
                "the output cannot be written"
            }))
        })
    }
}
