//! A child as its parent sees it: starting it, keeping what it says, and ending it.

use super::messages::{CHILD_ARGUMENT, Job, Message, Stream};
use crate::app::last_resort::Cause;
use crate::app::place::Place;
use crate::language::eval::output::Tally;
use crate::sheets::scores::Scores;
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, OnceLock, mpsc};
use std::thread::Thread;

/// With so many bytes of its report unwritten, a child is not read, and soon has to wait.
const MOST_UNWRITTEN: usize = 256 << 10;

/// The children that have not been waited for, where a signal's thread can reach them.
static CHILDREN: Mutex<BTreeMap<u32, Child>> = Mutex::new(BTreeMap::new());

/// Ends all children, for a process about to end, and lets no other start. False if they cannot be had just now.
pub fn try_end_children() -> bool {
    let Some(mut children) = CHILDREN.try_lock() else { return false };
    children.values_mut().for_each(|child| _ = end(child));
    std::mem::forget(children);
    true
}

fn end(child: &mut Child) -> Option<ExitStatus> {
    drop(child.kill());
    child.wait().ok()
}

/// The GNU allocator sets 64 MiB of addresses aside for each thread. Under `ulimit -v 150000` that leaves none for the
/// thread that listens to the third script. Call this before any thread starts.
pub fn keep_threads_small() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: mallopt takes no pointers, and no other thread is allocating yet.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

/// The command line that starts this program, unless that is just its executable.
pub static LAUNCHER: OnceLock<Vec<std::ffi::OsString>> = OnceLock::new();

fn launcher() -> io::Result<Command> {
    let Some([program, arguments @ ..]) = LAUNCHER.get().map(Vec::as_slice) else {
        return executable().map(Command::new);
    };
    let mut command = Command::new(program);
    command.args(arguments);
    Ok(command)
}

/// Found once, because Linux gives another name after an upgrade has replaced the file.
fn executable() -> io::Result<&'static PathBuf> {
    static PATH: OnceLock<PathBuf> = OnceLock::new();
    PATH.get().map_or_else(|| std::env::current_exe().map(|path| PATH.get_or_init(|| path)), Ok)
}

/// How a child said that it ended.
#[derive(Clone, Copy)]
pub enum Ending {
    Done { is_altered: Option<bool> },
    GaveUp(Cause),
}

/// What a child has said so far.
#[derive(Default)]
pub struct Record {
    pub has_begun: bool,
    pub tally: Tally,
    pub scores: Scores,
    pub student: Option<String>,
    pub progress: Option<String>,
    pub place: Option<Place<'static>>,
    /// See [`Message::Compared`].
    pub comparison: Option<Option<String>>,
    pub ending: Option<Ending>,
    unwritten: Vec<(Stream, String)>,
    unwritten_bytes: usize,
    /// The bytes still to come that an earlier attempt has written.
    repeated_bytes: usize,
    /// Whether no more will be heard, because the child has gone or is no longer wanted.
    is_closed: bool,
}

impl Record {
    fn note(&mut self, message: Message<'static>, import_listener: Option<&mpsc::Sender<PathBuf>>) {
        match message {
            Message::Begun => self.has_begun = true,
            Message::Text(_, text) if text.len() <= self.repeated_bytes => self.repeated_bytes -= text.len(),
            Message::Text(stream, text) => {
                (self.repeated_bytes, self.unwritten_bytes) = (0, self.unwritten_bytes + text.len());
                match self.unwritten.last_mut() {
                    Some((last, earlier)) if *last == stream => earlier.push_str(&text),
                    _ => self.unwritten.push((stream, text.into())),
                }
            }
            Message::Mark(mark) => {
                mark.verdict.inspect(|&verdict| self.tally.checks[verdict as usize] += 1);
                self.scores.count(mark);
            }
            Message::Student(name) => self.student = Some(name),
            // No earlier attempt reported a limit, so this one differs from here on.
            Message::Limit => self.repeated_bytes = 0,
            Message::Import(path) => drop(import_listener.map(|listener| listener.send(path.into()))),
            Message::Progress(line) => self.progress = line.map(Into::into),
            Message::Place(place) => self.place = Some(place),
            Message::Compared(warning) => self.comparison = Some(warning),
            Message::GaveUp(cause, place) => {
                (self.ending, self.place) = (Some(Ending::GaveUp(cause)), place.or(self.place.take()))
            }
            Message::Done { error_status, is_altered } => {
                (self.tally.error_status, self.ending) = (error_status, Some(Ending::Done { is_altered }))
            }
        }
    }
}

#[derive(Default)]
struct Shared {
    record: Mutex<Record>,
    has_room: Condvar,
}

impl Shared {
    /// Reads a child to its end, and wakes `parent` when there is something for it to do.
    fn listen(&self, output: ChildStdout, import_listener: Option<mpsc::Sender<PathBuf>>, parent: &Thread) {
        // A child that is killed may leave half a line.
        for message in BufReader::new(output).lines().map_while(|line| serde_json::from_str(&line.ok()?).ok()) {
            let mut record = self.record.lock();
            self.has_room
                .wait_while(&mut record, |record| record.unwritten_bytes > MOST_UNWRITTEN && !record.is_closed);
            if record.is_closed {
                return;
            }
            record.note(message, import_listener.as_ref());
            if record.unwritten_bytes > MOST_UNWRITTEN {
                parent.unpark();
            }
        }
        self.record.lock().is_closed = true;
        parent.unpark();
    }
}

/// Dropping it ends the child.
pub struct Process {
    /// `None` once it has been waited for.
    id: Option<u32>,
    status: Option<ExitStatus>,
    shared: Arc<Shared>,
}

impl Process {
    /// The first `repeated_bytes` of the child's report are left out.
    pub fn start(job: &Job, repeated_bytes: usize, import_listener: Option<mpsc::Sender<PathBuf>>) -> io::Result<Self> {
        let line = serde_json::to_string(job)? + "\n";
        let mut command = launcher()?;
        // The path is there for whoever lists the processes.
        command.arg(CHILD_ARGUMENT).arg(&job.script.path).stdin(Stdio::piped()).stdout(Stdio::piped());
        let (id, pipes) = {
            let mut children = CHILDREN.lock();
            let mut child = command.spawn()?;
            let (id, pipes) = (child.id(), child.stdin.take().zip(child.stdout.take()));
            children.insert(id, child);
            (id, pipes)
        };
        let process = Process { id: Some(id), status: None, shared: Arc::default() };
        process.record().repeated_bytes = repeated_bytes;
        let (mut input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let (shared, parent) = (process.shared.clone(), std::thread::current());
        std::thread::Builder::new().spawn(move || {
            // A child that has gone shows as the end of its output. Until then its input must stay open.
            drop(input.write_all(line.as_bytes()));
            shared.listen(output, import_listener, &parent);
        })?;
        Ok(process)
    }

    pub fn record(&self) -> MutexGuard<'_, Record> {
        self.shared.record.lock()
    }

    /// How it ended, for the end of a sentence.
    pub fn status_in_brackets(&self) -> String {
        self.status.map_or(String::new(), |status| format!(" ({status})"))
    }

    pub fn take_unwritten(&self) -> Vec<(Stream, String)> {
        let mut record = self.record();
        record.unwritten_bytes = 0;
        self.shared.has_room.notify_one();
        std::mem::take(&mut record.unwritten)
    }

    /// Whether the child has ended, and all that it said has been heard.
    pub fn is_over(&mut self) -> bool {
        let is_closed = self.record().is_closed;
        if is_closed {
            self.kill();
        }
        is_closed
    }

    /// What the child has already sent is still heard.
    pub fn kill(&mut self) {
        if let Some(id) = self.id.take() {
            let child = CHILDREN.lock().remove(&id);
            self.status = child.and_then(|mut child| end(&mut child));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.record().is_closed = true;
        self.shared.has_room.notify_one();
        self.kill();
    }
}
