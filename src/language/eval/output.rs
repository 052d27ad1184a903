//! The way out of a running program: its events, and the sources that they point into.

use super::{Failure, Run, Value};
use crate::language::diagnostic::{Diagnostic, Severity, Source, Span, Subject};
use crate::language::event::{Error, Event};
use crate::platform::budget::Limits;
use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

/// Told of each event as it happens. An error ends the run.
pub type Listener = Box<dyn FnMut(&Event) -> io::Result<()> + Send>;

/// The start of the statement being read or run, for another thread to see.
pub type Whereabouts = Arc<parking_lot::Mutex<Option<(Arc<Source>, Span)>>>;

/// How a session has gone so far.
#[derive(Debug, Default)]
pub struct Tally {
    /// Checks by verdict: passed, failed, unanswered.
    pub checks: [usize; 3],
    /// The exit status of the gravest error, or 0.
    pub error_status: u8,
    pub output_failure: Option<io::Error>,
    /// Lines of input that games have asked for.
    pub lines_asked: usize,
}

impl Tally {
    pub fn exit_status(&self) -> u8 {
        self.error_status.max(u8::from(self.checks[1] + self.checks[2] > 0))
    }
}

/// A run ended early, and the reason has been reported.
#[derive(Debug)]
pub struct Stopped;

/// The statement being run, and what it has been warned of.
#[derive(Default)]
pub struct Doubts {
    pub statement: Span,
    pub raised: Vec<&'static str>,
}

pub struct Output {
    pub listener: Listener,
    /// Changes each error and warning before anyone hears of it.
    pub censor: Option<fn(&Diagnostic) -> Diagnostic>,
    pub tally: Tally,
    /// Source 0 is kept for previews.
    pub sources: Vec<Arc<Source>>,
    pub whereabouts: Whereabouts,
    /// Counts side effects: a call during which it does not change may be remembered.
    pub effects: u64,
    /// While this is set, a side effect is an error.
    pub is_previewing: bool,
    pub doubts: Doubts,
    /// If set, results and printed lines are kept here as values, for a document that sets them in its own way.
    pub exhibits: Option<Vec<Vec<Value>>>,
    /// Sources that can be replaced once nothing else holds them.
    passing: VecDeque<u32>,
    /// How often each has been replaced, if it ever has.
    generations: Vec<u16>,
    limits: Arc<Limits>,
}

impl Output {
    pub(super) fn new(limits: Arc<Limits>) -> Output {
        let (censor, tally, whereabouts, effects, is_previewing, doubts, exhibits, passing) = Default::default();
        let (listener, sources) = (Box::new(|_: &Event| Ok(())), vec![Arc::default()]);
        Output {
            listener,
            censor,
            tally,
            sources,
            whereabouts,
            effects,
            is_previewing,
            doubts,
            exhibits,
            passing,
            generations: Vec::new(),
            limits,
        }
    }

    /// For another thread, whose errors nobody sees.
    pub(super) fn sibling(&self) -> Output {
        Output {
            sources: self.sources.clone(),
            generations: self.generations.clone(),
            ..Output::new(self.limits.clone())
        }
    }

    pub fn source(&self, span: Span) -> &Arc<Source> {
        &self.sources[span.source as usize]
    }

    /// Tells the span's source from the others that have had its number.
    pub fn generation(&self, span: Span) -> u16 {
        self.generations.get(span.source as usize).copied().unwrap_or_default()
    }

    pub fn add_source(&mut self, source: Source) -> (Arc<Source>, u32) {
        let source = Arc::new(source);
        self.sources.push(source.clone());
        (source, self.sources.len() as u32 - 1)
    }

    /// Adds a piece of input that is kept only while a function that it defines exists.
    pub fn add_passing_source(&mut self, source: Source) -> (Arc<Source>, u32) {
        // Looking at two for each that is added gets round them all.
        for _ in 0..2 {
            let Some(id) = self.passing.pop_front() else { break };
            self.passing.push_back(id);
            if let Some(unused) = Arc::get_mut(&mut self.sources[id as usize]) {
                *unused = source;
                self.generations.resize(self.sources.len(), 0);
                self.generations[id as usize] = self.generations[id as usize].wrapping_add(1);
                return (self.sources[id as usize].clone(), id);
            }
        }
        let (source, id) = self.add_source(source);
        self.passing.push_back(id);
        (source, id)
    }

    /// Says which statement is in hand, if any.
    pub fn locate(&self, span: Option<Span>) {
        *self.whereabouts.lock() = span.map(|span| (self.source(span).clone(), span));
    }

    /// To be called before anything that the outside world could notice.
    pub fn effect(&mut self) -> Run<()> {
        self.effects += 1;
        if self.is_previewing {
            Err(Diagnostic::new("a preview has no side effects").about(Subject::Effect).into())
        } else {
            Ok(())
        }
    }

    pub fn emit(&mut self, event: &Event) -> Run<()> {
        self.effect()?;
        // Waiting for a slow reader is no work on the statement.
        let in_hand = self.whereabouts.lock().take();
        let emitted = self.limits.unmetered(|| {
            self.limits.host.progress(None);
            (self.listener)(event)
        });
        *self.whereabouts.lock() = in_hand;
        emitted.map_err(|error| {
            // Whoever reads the output has gone, or it cannot be stored: there is no point in going on.
            let is_closed = error.kind() == io::ErrorKind::BrokenPipe;
            self.tally.output_failure.get_or_insert(error);
            Diagnostic::new(if is_closed { "the output was closed" } else { "the output cannot be written" }).into()
        })
    }

    /// Keeps a line of values, if they are wanted.
    pub fn exhibit(&mut self, values: &[Value]) {
        self.exhibits.iter_mut().for_each(|exhibits| exhibits.push(values.to_vec()));
    }

    pub fn print(&mut self, text: String) -> Run<()> {
        self.emit(&Event::Print { text })
    }

    /// The diagnostic as it may be shown.
    pub fn error(&self, diagnostic: &Diagnostic) -> Error {
        Error::of(self.censor.map(|censor| censor(diagnostic)).as_ref().unwrap_or(diagnostic), &self.sources)
    }

    /// Reports an error or a warning, and counts it towards the exit status.
    pub fn report(&mut self, diagnostic: &Diagnostic) -> Stopped {
        if self.tally.output_failure.is_none() {
            self.tally.error_status = self.tally.error_status.max(diagnostic.severity.exit_status());
            // A failure to report is kept in the tally.
            drop(self.emit(&self.error(diagnostic).into()));
        }
        Stopped
    }

    /// Warns if some LaTeX has characters that pdfLaTeX cannot set. `instead` names a format that has them all.
    pub fn warn_of_unset(&mut self, latex: &str, instead: &str) {
        if let Some([message, help]) = crate::language::render::latex::complaint_of_unset(latex) {
            self.warn("unset characters", Diagnostic::new(message).help(format!("{instead}; {help}")));
        }
    }

    /// Gives a warning, once for each statement and topic. One with no place points at the statement.
    pub fn warn(&mut self, topic: &'static str, warning: Diagnostic) {
        if self.is_previewing {
            // The warning is still to be given, so nothing that led to it may be remembered.
            self.effects += 1;
        } else if !self.doubts.raised.contains(&topic) {
            self.doubts.raised.push(topic);
            let warning = Failure::from(warning.severity(Severity::Warning)).or_at(self.doubts.statement);
            self.report(&warning.into_diagnostic());
        }
    }
}
