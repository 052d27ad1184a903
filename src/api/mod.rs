//! The library's public face.

mod assistance;
mod calculator;
mod commands;
mod completion;
mod crossing;
mod exercises;
mod exploring;
mod foreign;
#[cfg(fuzzing)]
pub mod fuzzing;
mod help;
mod highlighting;
#[cfg(test)]
mod ko_tests;
#[cfg(test)]
mod packing_tests;
mod remarks;
#[cfg(test)]
mod remembering_tests;
#[cfg(test)]
mod searching_tests;
mod traces;
mod transcript;
#[cfg(test)]
mod type_tests;
mod typed;
mod value;
mod variables;

use crate::builtins;
use crate::language::diagnostic::Source;
use crate::language::eval::output::Stopped;
use crate::language::eval::{Interpreter, Options};
use crate::language::event::{Answer, Cause, Error, Event, Format, Verdict};
use crate::language::files;
use crate::language::script::{self, import};
use crate::platform::budget::Limits;
use crate::platform::host::{self, Host};
use crate::teaching::check;
use parking_lot::Mutex;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use transcript::{Step, Transcript};

pub use assistance::is_unfinished;
pub use calculator::Calculator;
pub use completion::{Completion, Completions};
pub use crossing::Held;
pub use exercises::Exercise;
pub use foreign::{Heading, Offer, Offers};
#[cfg(all(test, feature = "cli"))]
pub use help::assert_examples_hold;
pub use help::{Function, functions};
pub use highlighting::{Highlight, Token, highlight};
pub use traces::Trace;
pub use typed::{Game, Moves, Nimber, Position, Ruleset, Summands};
pub use value::Value;
pub use variables::Callable;

/// An interpreter with its own variables, its own store of games and its own limits. It can move between threads.
pub struct Session {
    pub(crate) interpreter: Interpreter,
    settings: Settings,
    transcript: Transcript,
    warnings: Vec<String>,
}

/// How a session runs. By default it has no time limit, stops at an error, and gives results in every form.
///
/// ```
/// use cgt_lang::{Cause, Session};
///
/// let mut session = Session::new();
/// session.settings().timeout = Some(std::time::Duration::from_millis(50));
/// assert_eq!(session.evaluate("while true do end").unwrap_err().cause(), Cause::Limit);
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The time that each statement may take.
    pub timeout: Option<Duration>,
    /// The bytes that the session may hold. By default, 60% of what the host has.
    pub max_memory: Option<usize>,
    /// Threads for long searches. By default, one for each of the host's cores.
    pub threads: Option<usize>,
    /// The one form in which results are wanted, which saves writing the others. `print` follows it too.
    pub format: Option<Format>,
    /// Cuts a result after about so many bytes.
    pub shorten_to: Option<usize>,
    /// Goes on with the next statement after an error.
    pub keep_going: bool,
    /// Keeps values and source text out of the reports of checks and errors.
    pub hide_answers: bool,
    /// Keeps the statements that work, for [`Session::save_transcript`].
    pub keep_transcript: bool,
}

/// Stops what a session is doing, from any thread. The session keeps its variables.
///
/// ```
/// let mut session = cgt_lang::Session::new();
/// let (interrupter, running) = (session.interrupter(), std::thread::spawn(move || session.evaluate("while true do end")));
/// while !running.is_finished() {
///     interrupter.interrupt();
/// }
/// assert_eq!(running.join().unwrap().unwrap_err().cause(), cgt_lang::Cause::Interrupted);
/// ```
#[derive(Clone, Debug)]
pub struct Interrupter(Arc<AtomicBool>);

impl Interrupter {
    /// Asks the call in progress to stop; a later call is not affected. Says whether it had been asked already.
    pub fn interrupt(&self) -> bool {
        self.0.swap(true, Relaxed)
    }
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// No statement failed, though a check may have.
    Worked,
    /// Some failed, and the session [kept going](Settings::keep_going).
    WentOn,
    /// An error ended it.
    Stopped,
}

impl Session {
    /// A session with no variables. With the feature `native` its host is the operating system, and else a sandbox.
    #[must_use]
    pub fn new() -> Session {
        Session::within(Arc::new(Limits::new(host::usual())))
    }

    /// A session that reaches the world only through `host`.
    pub fn with_host(host: impl Host) -> Session {
        Session::within(Arc::new(Limits::new(Arc::new(host))))
    }

    fn within(limits: Arc<Limits>) -> Session {
        let interpreter = limits.metered(|| Interpreter::new(&builtins::LANGUAGE, limits.clone()));
        Session { interpreter, settings: Settings::default(), transcript: Transcript::default(), warnings: Vec::new() }
    }

    /// The settings, for changing them.
    pub fn settings(&mut self) -> &mut Settings {
        &mut self.settings
    }

    /// A handle that stops this session's work.
    #[must_use]
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.interpreter.limits().interrupt.clone())
    }

    /// Forgets all variables, functions and statements. The host, the settings, the listener and any interrupter stay.
    pub fn reset(&mut self) {
        (self.transcript, self.warnings) = Default::default();
        self.call(|it| {
            let mut fresh = Interpreter::new(it.language, it.limits().clone());
            std::mem::swap(&mut fresh.output.listener, &mut it.output.listener);
            fresh.output.whereabouts = it.output.whereabouts.clone();
            *it = fresh;
        });
    }

    /// The bytes that it may hold, by its settings or else by default.
    pub fn max_memory(&mut self) -> usize {
        self.call(|it| it.limits().max_memory())
    }

    /// Keeps what searches find in a folder from now on, and uses what is there. The folder is made if need be, and is kept to
    /// `size` bytes, or else to four gigabytes. Answers are the same as without it.
    ///
    /// # Errors
    /// If there is no such folder, and none can be made.
    #[cfg(feature = "native")]
    pub fn use_cache(&mut self, folder: &Path, size: Option<u64>) -> Result<(), Error> {
        use crate::platform::disk_cache::{DiskCache, USUAL_SIZE};
        let cache = DiskCache::open(folder, size.unwrap_or(USUAL_SIZE)).map_err(|error| {
            let reason = if folder.is_file() { "that is a file".into() } else { files::reason(&error) };
            let message = format!("cannot keep a cache in `{}`: {reason}", folder.display());
            Error::new(Cause::Input, &message, Some("name a folder that you can write to"))
        })?;
        self.call(|it| {
            it.limits().set_disk_cache(cache);
            // The solvers' tables know where their checkpoints go.
            it.shed_everything();
        });
        Ok(())
    }

    /// Makes `random` start again from a seed of the host's, unless a script has called `seed`. The child of a fork needs
    /// this, or it would draw the same numbers as its parent.
    pub fn renew_randomness(&mut self) {
        self.call(|it| it.state::<builtins::general::Random>().renew());
    }

    /// Times each line of whatever runs from now on, and counts the positions of each ruleset. Meanwhile code is slower,
    /// and searches of users' rulesets keep to one thread.
    ///
    /// ```
    /// let mut session = cgt_lang::Session::new();
    /// session.start_profile();
    /// session.evaluate("ruleset r(n); moves = [r(k) for k in 0..n - 1]; end; r(9)")?;
    /// assert_eq!(session.finish_profile().rulesets, [("r".to_owned(), 10)]);
    /// # Ok::<(), cgt_lang::Error>(())
    /// ```
    pub fn start_profile(&mut self) {
        self.call(|it| it.profiler = Some(Box::default()));
    }

    /// Stops that, and gives what it found.
    pub fn finish_profile(&mut self) -> crate::Profile {
        self.call(Interpreter::take_profile)
    }

    /// Does some work under the settings, and on the session's account.
    pub(crate) fn call<T>(&mut self, work: impl FnOnce(&mut Interpreter) -> T) -> T {
        let (it, Settings { timeout, format, shorten_to, keep_going, hide_answers, .. }) =
            (&mut self.interpreter, &self.settings);
        let limits = it.limits().clone();
        // The program may have set a deadline of its own, for a whole run.
        if timeout.or(it.options.statement_timeout).is_some() {
            limits.allow(*timeout);
        }
        it.options = Options {
            format: *format,
            keep_going: *keep_going,
            statement_timeout: *timeout,
            shorten_to: *shorten_to,
            hide_answers: *hide_answers,
            ..std::mem::take(&mut it.options)
        };
        it.output.censor = hide_answers.then_some(check::hiding::without_answers);
        it.output.tally.output_failure = None;
        it.solver.threads = self.settings.threads;
        limits.set_max_memory(self.settings.max_memory);
        limits.interrupt.store(false, Relaxed);
        let result = limits.metered(|| work(it));
        it.output.locate(None);
        it.pause_profile();
        result
    }

    /// Has `listener` told of each event of [`Session::run`] and [`Session::run_file`], as it happens.
    /// If it fails, the run ends.
    ///
    /// ```
    /// let (mut session, (sender, events)) = (cgt_lang::Session::new(), std::sync::mpsc::channel());
    /// session.listen(move |event| sender.send(event.clone()).map_err(std::io::Error::other));
    /// session.run("lesson", "print(1); check ^ > 0");
    /// let lines: Vec<_> = events.try_iter().map(|event| serde_json::to_string(&event).unwrap()).collect();
    /// assert_eq!(lines[0], r#"{"type":"print","text":"1"}"#);
    /// assert!(lines[1].starts_with(r#"{"type":"check","status":"passed""#));
    /// ```
    pub fn listen(&mut self, listener: impl FnMut(&Event) -> io::Result<()> + Send + 'static) {
        self.interpreter.output.listener = Box::new(listener);
    }

    /// Runs a script, which errors call `name`.
    pub fn run(&mut self, name: &str, text: &str) -> Ending {
        let (ending, worked) = self.run_source(|_| Ok(Source::new(name, text)));
        self.transcript.steps.extend(worked);
        ending
    }

    /// Runs a file, even if it has run before. After that, importing it does nothing.
    pub fn run_file(&mut self, path: &Path) -> Ending {
        let mut is_new = false;
        let (ending, worked) = self.run_source(|it| {
            let source =
                files::read_script(&*it.limits().host.clone(), path).map_err(|error| it.output.report(&error))?;
            is_new = import::mark(it, path);
            Ok(source)
        });
        // An import runs whole and only once, so a part of a file, or a second run, is kept as its statements.
        if is_new && ending == Ending::Worked && self.settings.keep_transcript {
            self.transcript.steps.push(Step::import(&*self.interpreter.limits().host, path));
        } else {
            self.transcript.steps.extend(worked);
        }
        if is_new && ending != Ending::Worked && self.settings.keep_transcript {
            self.call(|it| import::forget(it, path));
        }
        ending
    }

    /// The text of a script, in UTF-8, or in UTF-16 with its mark.
    ///
    /// # Errors
    /// If the host cannot read it, or it is no script.
    pub fn read_script(&self, path: &Path) -> Result<String, Error> {
        let source = files::read_script(&*self.interpreter.limits().host, path);
        source.map(|source| source.text).map_err(|error| Error::of(&error, &[]))
    }

    /// Also gives the statements that worked, if they are being kept.
    pub(crate) fn run_source(
        &mut self,
        source: impl FnOnce(&mut Interpreter) -> Result<Source, Stopped>,
    ) -> (Ending, Vec<Step>) {
        self.run_watched(source, |_, _| {})
    }

    /// The same, telling `after` where each statement ended, whether or not it worked.
    fn run_watched(
        &mut self,
        source: impl FnOnce(&mut Interpreter) -> Result<Source, Stopped>,
        mut after: impl FnMut(&mut Interpreter, usize),
    ) -> (Ending, Vec<Step>) {
        self.warnings.clear();
        let (keeps_steps, mut worked, mut ending) = (self.settings.keep_transcript, Vec::new(), Ending::Worked);
        let ran = self.call(|it| {
            let Ok(source) = source(it) else {
                ending = Ending::WentOn;
                return if script::goes_on(it) { Ok(()) } else { Err(Stopped) };
            };
            let (source, id) =
                if source.path.is_some() { it.output.add_source(source) } else { it.output.add_passing_source(source) };
            it.output.locate(Some(crate::language::diagnostic::Span { source: id, start: 0, end: 0 }));
            let (mut statements, mut start) = (script::statements(it, &source, id), 0);
            while let Some(statement) = script::read_statement(it, &mut statements) {
                let step = keeps_steps.then(|| Step::of(&*it.limits().host, &source, &mut start, &statement));
                let (lines_asked, end) = (it.output.tally.lines_asked, statement.end);
                let ran = script::run_statement(it, statement);
                after(it, end);
                if !ran? {
                    ending = Ending::WentOn;
                } else if it.output.tally.lines_asked == lines_asked {
                    // A saved game would wait for moves each time that the script is run.
                    worked.extend(step);
                }
            }
            Ok(())
        });
        (if ran.is_ok() { ending } else { Ending::Stopped }, worked)
    }

    /// Runs `text`, and returns its events in place of telling the listener.
    pub fn events(&mut self, text: &str) -> Vec<Event> {
        self.overhearing(|session| session.run("<input>", text)).1
    }

    fn overhearing<T>(&mut self, work: impl FnOnce(&mut Session) -> T) -> (T, Vec<Event>) {
        let events = Arc::new(Mutex::new(Vec::new()));
        let heard = events.clone();
        let collector = move |event: &Event| {
            heard.lock().push(event.clone());
            Ok(())
        };
        let listener = std::mem::replace(&mut self.interpreter.output.listener, Box::new(collector));
        let done = work(self);
        self.interpreter.output.listener = listener;
        (done, std::mem::take(&mut events.lock()))
    }

    /// The results and printed lines of `text`, with the results in that format.
    fn outputs(&mut self, text: &str, format: Option<Format>) -> Result<Vec<Event>, Error> {
        let usual = std::mem::replace(&mut self.settings.format, format);
        let (events, mut outputs, mut failure) = (self.events(text), Vec::new(), None);
        self.settings.format = usual;
        for event in events {
            match event {
                Event::Warning(warning) => self.warnings.push(warning.report(crate::Style::default())),
                Event::Error(error) => failure = failure.or(Some(error)),
                Event::Check(check) if check.verdict != Verdict::Passed => failure = failure.or(Some(check.into())),
                Event::Check(_) | Event::Skipped => {}
                Event::Result(_) | Event::Print { .. } => outputs.push(event),
            }
        }
        failure.map_or(Ok(outputs), Err)
    }

    /// Runs `text`, and returns each result and printed line in plain text.
    ///
    /// # Errors
    /// The first error, or the first check that does not pass. Variables that were assigned keep their values.
    pub fn evaluate(&mut self, text: &str) -> Result<Vec<String>, Error> {
        let line = |event| match event {
            Event::Result(Answer { text, .. }) | Event::Print { text } => Some(text),
            _ => None,
        };
        Ok(self.outputs(text, Some(Format::Text))?.into_iter().filter_map(line).collect())
    }

    /// Runs `text`, and returns its last result in every form.
    ///
    /// ```
    /// let answer = cgt_lang::Session::new().answer("G = {0|*}; G + 1/2")?;
    /// assert_eq!((&*answer.text, &*answer.unicode, &*answer.latex), ("1/2^", "1/2↑", r"\frac{1}{2}{\uparrow}"));
    /// assert_eq!(answer.kind(), "game");
    /// # Ok::<(), cgt_lang::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Session::evaluate`], or if there is no result.
    pub fn answer(&mut self, text: &str) -> Result<Answer, Error> {
        let answer = |event| if let Event::Result(answer) = event { Some(answer) } else { None };
        let shorten_to = self.settings.shorten_to.take();
        let outputs = self.outputs(text, None);
        self.settings.shorten_to = shorten_to;
        let last = outputs?.into_iter().rev().find_map(answer);
        last.ok_or_else(|| Error::new(Cause::Input, "this has no result", Some("end it with an expression")))
    }

    /// The reports on forms with two readings in the text just given to [`Session::evaluate`] or [`Session::answer`].
    #[must_use]
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }
}

impl Default for Session {
    fn default() -> Session {
        Session::new()
    }
}
