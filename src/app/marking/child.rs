//! The process that marks one script. Its job comes on standard input, and its messages go to standard output.

use super::messages::{CHILD_ARGUMENT, Job, Message, Presentation, Reading, Script};
use crate::app::console::progress::ProgressLine;
use crate::app::last_resort::{self, Cause, Reporter};
use crate::app::place::Place;
use crate::app::{BAD_INPUT, LIMIT_REACHED, ending};
use crate::language::diagnostic::{Diagnostic, Severity, Source, Subject};
use crate::language::eval::Interpreter;
use crate::language::eval::output::Whereabouts;
use crate::language::event::Event;
use crate::language::files;
use crate::language::render::report;
use crate::language::script::import;
use crate::platform::budget::Limits;
use crate::platform::host::native::{NativeHost, process_size};
use crate::platform::host::{Host, Progress};
use crate::sheets::Sheet;
use crate::sheets::marking::{self, Marking};
use crate::sheets::scores::{LABEL_LENGTH, Lines, Mark};
use crate::teaching::check::questions::Questions;
use std::ffi::OsString;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

/// Longer text is sent in pieces, since the parent holds a message whole.
const PIECE: usize = 64 << 10;
/// So many events are sent at once. Later ones wait for the next look, or a loop of checks would be mostly writing.
const PROMPT_EVENTS: usize = 5000;
/// How far past twice its memory limit a script marked alone may get in one step.
const MEMORY_SLACK: usize = 256 << 20;

/// Nothing is allocated while this is held, so the allocator's report can always take it.
static OUTBOX: LazyLock<Mutex<BufWriter<Stdout>>> = LazyLock::new(|| BufWriter::new(io::stdout()).into());

fn outbox() -> MutexGuard<'static, BufWriter<Stdout>> {
    OUTBOX.lock().unwrap_or_else(PoisonError::into_inner)
}

fn post(outbox: &mut BufWriter<Stdout>, message: &Message) -> io::Result<()> {
    serde_json::to_writer(&mut *outbox, message)?;
    outbox.write_all(b"\n")
}

/// If it cannot be sent the parent has gone, and the end of standard input tells of that.
fn send(message: &Message) {
    let mut outbox = outbox();
    drop(post(&mut outbox, message).and_then(|()| outbox.flush()));
}

/// Nothing may follow the last message.
fn send_last(message: &Message) -> io::Result<()> {
    let mut outbox = std::mem::ManuallyDrop::new(outbox());
    post(&mut outbox, message).and_then(|()| outbox.flush())
}

struct Parent;

impl Reporter for Parent {
    fn report(&self, cause: Cause, place: Option<Place>) -> io::Result<()> {
        send_last(&Message::GaveUp(cause, place))
    }
}

struct Marker {
    presentation: Presentation,
    has_company: bool,
    prompt_events_left: usize,
    wants_feedback: bool,
    questions: Lines,
}

impl Marker {
    fn emit(&mut self, event: &Event) -> io::Result<()> {
        let (stream, text) = self.presentation.of(event);
        let news = match event {
            // The limit may be the company's fault. Ending unfinished has the script marked again, alone.
            Event::Error(error) if error.cause() == crate::Cause::Limit && self.has_company => {
                ending::exit_now(LIMIT_REACHED)
            }
            Event::Error(error) if error.cause() == crate::Cause::Limit => Some(Message::Limit),
            _ => None,
        };
        let mark = Mark::of(event, &self.questions, self.wants_feedback).map(Message::Mark);
        let (mut outbox, mut rest) = (outbox(), text.as_str());
        news.iter().chain(&mark).try_for_each(|news| post(&mut outbox, news))?;
        while !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(PIECE));
            post(&mut outbox, &Message::Text(stream, piece.into()))?;
        }
        self.prompt_events_left = self.prompt_events_left.saturating_sub(1);
        if self.prompt_events_left > 0 { outbox.flush() } else { Ok(()) }
    }
}

/// If this process is a child of `cgt check`, does its job and exits.
pub fn serve_if_child(arguments: &[OsString]) {
    if arguments.get(1).is_none_or(|argument| argument != CHILD_ARGUMENT) {
        return;
    }
    let job = io::stdin().lines().next().and_then(|line| serde_json::from_str(&line.ok()?).ok());
    let Some(job) = job else { ending::exit_now(BAD_INPUT) };
    // The parent holds standard input open, so its end means that the parent has ended, in whatever way.
    let follow_parent = || {
        drop(io::copy(&mut io::stdin(), &mut io::sink()));
        ending::exit_now(LIMIT_REACHED)
    };
    let served = std::thread::Builder::new().spawn(follow_parent).and_then(|_| mark(job));
    ending::exit_now(if served.is_ok() { 0 } else { LIMIT_REACHED })
}

fn mark(Job { terms, script, share }: Job) -> io::Result<()> {
    let (mut options, path) = (terms.options.clone(), Path::new(&script.path));
    if let Some(share) = share {
        (options.max_memory, options.threads) = (Some(share.memory), share.threads);
    }
    let mut host = NativeHost::new().with_user(Onlooker { seed: script.seed, line: ProgressLine::default() });
    if terms.names_imports {
        host = host.with_files(NamedFiles);
    }
    let mut session = options.session(host, options.format().unwrap_or_default(), false);
    let limits = session.interpreter.limits().clone();
    let is_watched = watch(&session.interpreter.output.whereabouts, &limits, share.is_some());

    let mut folders: Vec<PathBuf> = terms.folders.iter().map(Into::into).collect();
    send(&Message::Begun);
    let mut source = read(&script, &folders);
    let mut questions = Default::default();
    if let (Some(surveyed), Ok(source)) = (&terms.sheet, &mut source) {
        let sheet =
            Sheet::read(&Source::new("", &surveyed.text), &limits).map_err(|error| io::Error::other(error.message))?;
        // This comes before the run, or a script could escape the comparison by ending its process.
        let marking = Marking::new(&session.interpreter, sheet, surveyed.survey.clone(), source);
        // The sheet's files come from beside the sheet, wherever the submission is and whatever lies beside it.
        (source.path, folders) = (Some((&surveyed.path).into()), surveyed.readable(marking.comparison.opens_files));
        let warning = marking.comparison.alteration.clone();
        let warning = warning.map(|warning| Diagnostic { hides_source: options.hide_answers, ..warning });
        send(&Message::Compared(warning.map(|warning| terms.presentation.diagnostic(&warning, &marking.sources()).1)));
        marking.comparison.student.iter().for_each(|name| send(&Message::Student(report::excerpt(name, LABEL_LENGTH))));
        questions = marking.lines();
        marking.begin(&mut session.interpreter);
    }

    (session.interpreter.options.silent, session.interpreter.options.confined_to) = (true, Some(folders));
    let mut marker = Marker {
        presentation: terms.presentation,
        has_company: share.is_some(),
        prompt_events_left: if is_watched { PROMPT_EVENTS } else { usize::MAX },
        wants_feedback: terms.wants_feedback,
        questions,
    };
    session.listen(move |event| marker.emit(event));
    // Reading the sheet is not counted against the script.
    limits.allow(options.timeout);
    session.interpreter.state::<Questions>().insists_on_written = terms.insists_on_written;
    if options.define_all(&mut session) {
        session.run_source(|it| {
            let source = source.map_err(|error| it.output.report(&error))?;
            import::mark(it, path);
            Ok(source)
        });
    }
    let is_altered = terms.sheet.as_ref().map(|sheet| session.call(|it| is_altered(it, Path::new(&sheet.path))));
    let output = &mut session.interpreter.output;
    if output.tally.checks == [0; 3] && output.tally.error_status == 0 {
        let warning = Diagnostic::new(format!("`{}` has no check to mark", path.display())).about(Subject::File);
        output.report(&warning.severity(Severity::Warning));
    }
    let error_status = session.interpreter.output.tally.error_status;
    // The system frees a large store much sooner than its destructors would.
    std::mem::forget(session);
    send_last(&Message::Done { error_status, is_altered })
}

/// Starts the last resort, and at each look tells the parent how far the script has got. False if nothing looks.
fn watch(whereabouts: &Whereabouts, limits: &Arc<Limits>, has_company: bool) -> bool {
    // A step that does not notice the limit must still leave the machine to the others.
    let limit = limits.max_memory();
    let ceiling = limit.saturating_add(if has_company { limit / 4 } else { limit.saturating_add(MEMORY_SLACK) });
    let (seen, mut told) = (whereabouts.clone(), None);
    let look = move || {
        if process_size().0 > ceiling {
            last_resort::give_up(Cause::Memory);
        }
        let in_hand = seen.lock().clone();
        match in_hand.filter(|(_, span)| told.replace(*span) != Some(*span)) {
            Some((source, span)) => send(&Message::Place(Place::new(&source, span))),
            None => drop(outbox().flush()),
        }
    };
    drop(outbox());
    last_resort::start(Parent, whereabouts, limits.clone(), look)
}

/// Stands for the user, who is the parent's to talk to.
struct Onlooker {
    seed: u64,
    line: ProgressLine,
}

impl Host for Onlooker {
    fn seed(&self) -> u64 {
        self.seed
    }

    fn progress(&self, progress: Option<Progress>) {
        self.line.update(progress, |line| send(&Message::Progress(line.map(Into::into))));
    }
}

/// The system's files, with the parent told of each that the script tries to import.
struct NamedFiles;

impl Host for NamedFiles {
    fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        NativeHost::new().read(path, most)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        send(&Message::Import(path.into()));
        NativeHost::new().real_path(path)
    }
}

fn read(script: &Script, folders: &[PathBuf]) -> Result<Source, Box<Diagnostic>> {
    let path = Path::new(&script.path);
    match script.reading.clone() {
        Reading::File { is_given } => match refusal(path, is_given, folders) {
            Some(reason) => {
                Err(Diagnostic::new(format!("cannot read `{}`: {reason}", path.display())).about(Subject::File).into())
            }
            None => files::read_script(&NativeHost::new(), path),
        },
        Reading::Text(text) => {
            let mut source = Source::new(path.display().to_string(), text);
            source.path = Some(path.into());
            Ok(source)
        }
        Reading::Failed { message, help, is_limit } => {
            let severity = if is_limit { Severity::Limit } else { Severity::Error };
            Err(Diagnostic { severity, help, ..Diagnostic::new(message).about(Subject::File) }.into())
        }
    }
}

/// Why a file is not to be opened: a pipe could wait for ever, and a link could show any file in an error.
fn refusal(path: &Path, is_given: bool, folders: &[PathBuf]) -> Option<&'static str> {
    let is_inside = |real: PathBuf| folders.iter().any(|folder| real.starts_with(folder));
    if !is_given && path.is_symlink() && !path.canonicalize().is_ok_and(is_inside) {
        return Some("it is a link to no file in the folders being checked");
    }
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()).then_some("it is not an ordinary file")
}

/// Compares the script with the sheet now that its imports are known, and reports a difference.
fn is_altered(it: &mut Interpreter, path: &Path) -> bool {
    let id = it.output.sources.iter().position(|source| source.path.as_deref() == Some(path));
    // A file that cannot be read has had its error.
    id.is_none_or(|id| marking::alteration(it, id).map(|warning| it.output.report(&warning)).is_some())
}
