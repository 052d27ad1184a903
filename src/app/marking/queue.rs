//! Marking several scripts at once, with the report and the marks that marking them one by one would give.
//!
//! A script first runs in company, on a share of the memory and of its time. If it does not get to its end without
//! reaching a limit, it is marked again with the machine to itself, and only that attempt can fail it for a limit.
//! The first script in the queue has its report written as it comes; the others' wait for their turn.
//! If no process gets as far as reading a script, that is the computer's fault, and no marks are given at all.

use super::marks::Row;
use super::messages::{Job, Script, Share, Stream, Terms};
use super::process::{Ending, Process, Record};
use crate::app::console::progress;
use crate::app::last_resort::{Cause, GRACE};
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::files;
use crate::platform::budget::Limits;
use std::borrow::Cow;
use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(10);
/// A long search takes all cores by itself, so more scripts than this would only get in each other's way.
const MOST_AT_ONCE: usize = 8;
const SMALLEST_SHARE: usize = 128 << 20;
/// No script is started further than this behind the first, which bounds the reports that wait.
const WINDOW: usize = 64;
/// A signal to the whole group can reach a child first. In this time it ends the parent, and no script is blamed.
const SIGNAL_DELAY: Duration = Duration::from_millis(100);
/// What keeps a process from starting often passes, so it is tried this often, with a pause.
const STARTS: usize = 3;
const BETWEEN_STARTS: Duration = Duration::from_millis(200);

/// Why a pass gives no marks.
pub enum Unfinished {
    Stale,
    NoProcess(Box<Diagnostic>),
}

struct Task {
    script: Script,
    attempt: Option<Attempt>,
    needs_solitude: bool,
    false_starts: usize,
    written_bytes: usize,
}

struct Attempt {
    process: io::Result<Process>,
    has_company: bool,
    /// When the parent ends the child.
    deadline: Option<Instant>,
    is_overdue: bool,
    is_over: bool,
}

impl Attempt {
    /// Why an attempt that is over never came to its script.
    fn false_start(&self) -> Option<String> {
        match &self.process {
            Err(error) => Some(files::reason(error)),
            Ok(process) if process.record().has_begun => None,
            Ok(_) if self.is_overdue => Some("it did not answer in time".into()),
            Ok(process) => Some(format!("it ended at once{}", process.status_in_brackets())),
        }
    }
}

impl Task {
    fn is_running(&self) -> bool {
        self.attempt.as_ref().is_some_and(|attempt| !attempt.is_over)
    }

    /// Notes an attempt's end, or brings it about. An attempt in company that fell short is forgotten.
    fn poll(&mut self) {
        let Some(attempt) = self.attempt.as_mut().filter(|attempt| !attempt.is_over) else { return };
        attempt.is_over = attempt.process.as_mut().map_or(true, Process::is_over);
        if !attempt.is_over && attempt.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            attempt.is_overdue = true;
            attempt.process.iter_mut().for_each(Process::kill);
        }
        let is_done = |process: &Process| matches!(process.record().ending, Some(Ending::Done { .. }));
        if attempt.is_over && attempt.has_company && !attempt.process.as_ref().is_ok_and(is_done) {
            (self.attempt, self.needs_solitude) = (None, true);
        }
    }
}

pub struct Queue {
    terms: Terms,
    tasks: VecDeque<Task>,
    at_once: usize,
    share: Share,
    import_listener: Option<mpsc::Sender<PathBuf>>,
    screen: Screen,
}

impl Queue {
    pub fn new(
        terms: Terms,
        scripts: impl Iterator<Item = Script>,
        import_listener: Option<mpsc::Sender<PathBuf>>,
    ) -> Queue {
        let task = |script| Task { script, attempt: None, needs_solitude: false, false_starts: 0, written_bytes: 0 };
        let (tasks, machine, options) = (scripts.map(task).collect::<VecDeque<_>>(), Limits::default(), &terms.options);
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let wanted = options.threads.map_or_else(cores, usize::from).min(MOST_AT_ONCE).min(tasks.len());
        let at_once = machine.affordable_threads(wanted.min(machine.max_memory() / SMALLEST_SHARE));
        let share = Share {
            memory: (machine.max_memory() / at_once).min(options.max_memory.unwrap_or(usize::MAX)),
            threads: options.threads.map(|threads| threads / at_once as u16),
        };
        Queue { terms, tasks, at_once, share, import_listener, screen: Screen::default() }
    }

    /// Writes each script's part of the report, and gives the rows, unless `stale` is set first.
    pub fn mark_all(mut self, stale: &AtomicBool) -> io::Result<Result<Vec<Row>, Unfinished>> {
        let mut rows = Vec::new();
        while !self.tasks.is_empty() {
            if stale.load(Relaxed) {
                return Ok(Err(Unfinished::Stale));
            }
            self.tasks.iter_mut().take(WINDOW).for_each(Task::poll);
            self.start_more();
            self.write_first()?;
            let first = &mut self.tasks[0];
            let Some(attempt) = first.attempt.take_if(|attempt| attempt.is_over) else {
                std::thread::park_timeout(POLL);
                continue;
            };
            if let Some(reason) = attempt.false_start() {
                (first.false_starts, first.needs_solitude) = (first.false_starts + 1, true);
                if first.false_starts == STARTS {
                    return Ok(Err(Unfinished::NoProcess(no_process(&first.script, &reason).into())));
                }
                std::thread::sleep(BETWEEN_STARTS);
            } else if let (Some(task), Ok(process)) = (self.tasks.pop_front(), attempt.process) {
                rows.push(self.row(&task.script, &process, attempt.is_overdue)?);
            }
        }
        Ok(Ok(rows))
    }

    fn start_more(&mut self) {
        if self.tasks[0].needs_solitude || self.at_once == 1 || self.tasks.len() == 1 {
            if self.tasks[0].attempt.is_none() {
                // The others are not waited for, since they may be waiting for their turn to write.
                self.tasks
                    .iter_mut()
                    .take(WINDOW)
                    .filter(|task| task.is_running())
                    .for_each(|task| task.attempt = None);
                self.start(0, None);
            }
            return;
        }
        let room = self.at_once - self.tasks.iter().take(WINDOW).filter(|task| task.is_running()).count();
        let ahead = self.tasks.iter().take(WINDOW).take_while(|task| !task.needs_solitude);
        let waiting = ahead.enumerate().filter(|(_, task)| task.attempt.is_none()).map(|(index, _)| index);
        waiting.take(room).collect::<Vec<_>>().into_iter().for_each(|index| self.start(index, Some(self.share)));
    }

    fn start(&mut self, index: usize, share: Option<Share>) {
        let task = &mut self.tasks[index];
        let job = Job { terms: Cow::Borrowed(&self.terms), script: Cow::Borrowed(&task.script), share };
        // Alone, a child should end itself, with a better report than the parent can give.
        let allowed = |timeout: Duration| if share.is_some() { timeout / 2 } else { timeout.saturating_add(3 * GRACE) };
        task.attempt = Some(Attempt {
            process: Process::start(&job, task.written_bytes, self.import_listener.clone()),
            has_company: share.is_some(),
            deadline: self.terms.options.timeout.and_then(|timeout| Instant::now().checked_add(allowed(timeout))),
            is_overdue: false,
            is_over: false,
        });
    }

    fn write_first(&mut self) -> io::Result<()> {
        let Task { attempt, written_bytes, .. } = &mut self.tasks[0];
        let Some(Attempt { process: Ok(process), deadline, has_company, .. }) = attempt else { return Ok(()) };
        for (stream, text) in process.take_unwritten() {
            self.screen.write(stream, &text)?;
            *written_bytes += text.len();
            // A child that had to wait for a slow reader gets the time to finish what it has to say.
            if !*has_company {
                *deadline = deadline.map(|deadline| deadline.max(Instant::now() + GRACE));
            }
        }
        let line = process.record().progress.clone();
        self.screen.show_progress(line);
        Ok(())
    }

    /// The row for a script's last attempt. If the child could not report its own end, that is done here.
    fn row(&mut self, script: &Script, process: &Process, is_overdue: bool) -> io::Result<Row> {
        let file = script.path.display().to_string();
        let Record { mut tally, scores, student, place, comparison, ending, .. } =
            std::mem::take(&mut *process.record());
        self.screen.show_progress(None);
        let marks = scores.marks(self.terms.sheet.as_ref().map(|sheet| &sheet.survey));
        let row = |file, tally, is_altered| Row {
            file,
            tally,
            marks,
            is_altered,
            student,
            shares_name: false,
            has_wrong_name: false,
        };
        let mut error = match ending {
            Some(Ending::Done { is_altered }) => return Ok(row(file, tally, is_altered)),
            Some(Ending::GaveUp(cause)) => cause.into(),
            None if is_overdue => Cause::Time.into(),
            None => {
                std::thread::sleep(SIGNAL_DELAY);
                let status = process.status_in_brackets();
                Diagnostic::new(format!("the process that ran this script ended before it did{status}"))
                    .help("the system ends a process that takes too much memory or processor time")
            }
        };
        (error.severity, error.hides_source) = (Severity::Limit, self.terms.options.hide_answers);
        let source = place.map(|place| place.locate(&mut error));
        if source.is_none() {
            error.message = format!("`{file}`: {}", error.message);
        }
        let (stream, text) = self.terms.presentation.diagnostic(&error, source.as_slice());
        self.screen.end_lines()?;
        self.screen.write(stream, &text)?;
        comparison.iter().flatten().try_for_each(|warning| self.screen.write(Stream::Errors, warning))?;
        tally.error_status = error.severity.exit_status();
        // As with a file that cannot be read, what was never compared is not known to be the sheet.
        let is_altered = self.terms.sheet.as_ref().map(|_| !matches!(comparison, Some(None)));
        Ok(row(file, tally, is_altered))
    }
}

fn no_process(script: &Script, reason: &str) -> Diagnostic {
    Diagnostic::new(format!("cannot start a process to mark `{}`: {reason}", script.path.display()))
        .severity(Severity::Limit)
        .help("this is no fault of that file, so no marks are given or saved; close other programs, and mark again")
}

/// The parent's two streams, with the progress line kept out of the way of the report.
#[derive(Default)]
struct Screen {
    progress: Option<String>,
    /// The stream, if any, on which a child's text has stopped in the middle of a line.
    open_line: Option<Stream>,
}

impl Screen {
    fn write(&mut self, stream: Stream, text: &str) -> io::Result<()> {
        self.show_progress(None);
        self.open_line = (!text.ends_with('\n')).then_some(stream);
        stream.write(text)
    }

    fn end_lines(&mut self) -> io::Result<()> {
        self.open_line.map_or(Ok(()), |stream| self.write(stream, "\n"))
    }

    fn show_progress(&mut self, line: Option<String>) {
        if line != self.progress {
            line.as_deref().map_or_else(progress::erase, progress::draw);
            self.progress = line;
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.show_progress(None);
    }
}
