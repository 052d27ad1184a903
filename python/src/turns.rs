//! Threads take turns at a session. No wait outlasts the session's timeout, and one that could never end is refused.

use cgt_lang::{Cause, Error};
use parking_lot::{Mutex, ReentrantMutex, ReentrantMutexGuard};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A thread that waits for another's statement looks for Ctrl-C this often.
const PATIENCE: Duration = Duration::from_millis(50);

/// Each thread that is waiting, with the holder of what it waits for.
static WAITING: Mutex<Vec<(u64, Arc<AtomicU64>)>> = Mutex::new(Vec::new());

fn this_thread() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    thread_local!(static NUMBER: u64 = NEXT.fetch_add(1, Relaxed));
    NUMBER.with(|number| *number)
}

pub struct Turns<T> {
    shared: ReentrantMutex<T>,
    /// The thread and the process that took it last.
    holder: Arc<AtomicU64>,
    process: AtomicU32,
}

pub struct Turn<'a, T> {
    pub guard: ReentrantMutexGuard<'a, T>,
    /// Whether it is the first in the child of a fork.
    pub is_after_fork: bool,
}

impl<T> Turns<T> {
    pub fn new(shared: T) -> Turns<T> {
        Turns { shared: shared.into(), holder: Arc::default(), process: std::process::id().into() }
    }

    /// To be called without the GIL.
    pub fn take(&self, timeout: Option<Duration>) -> PyResult<Turn<'_, T>> {
        let (thread, process) = (this_thread(), std::process::id());
        let guard = match self.shared.try_lock() {
            Some(guard) => guard,
            None => {
                WAITING.lock().push((thread, self.holder.clone()));
                let waited = self.wait(thread, process, timeout);
                WAITING.lock().retain(|(waiter, _)| *waiter != thread);
                waited?
            }
        };
        self.holder.store(thread, Relaxed);
        Ok(Turn { guard, is_after_fork: self.process.swap(process, Relaxed) != process })
    }

    fn wait(&self, thread: u64, process: u32, timeout: Option<Duration>) -> PyResult<ReentrantMutexGuard<'_, T>> {
        let start = Instant::now();
        loop {
            if let Some(guard) = self.shared.try_lock_for(PATIENCE) {
                return Ok(guard);
            }
            Python::attach(|py| py.check_signals())?;
            let hopeless = match () {
                () if self.process.load(Relaxed) != process => Some(
                    "another thread was using this session when the process forked; make a new `Session` in the child",
                ),
                () if waits_for_itself(thread) => Some(
                    "two threads are each waiting, inside a function that one session has called, for the other's session; \
                     let such a function use only the session that calls it",
                ),
                () => None,
            };
            let error = match (timeout, hopeless) {
                (None, Some(why)) => return Err(PyRuntimeError::new_err(why)),
                (Some(timeout), _) if start.elapsed() >= timeout => {
                    let help =
                        hopeless.unwrap_or("another thread is using it; give each thread a `Session` of its own");
                    Error::new(Cause::Limit, "the time limit was reached while waiting for the session", Some(help))
                }
                _ => continue,
            };
            return Python::attach(|py| crate::conversion::raising(py, Err(error)));
        }
    }
}

/// Whether the thread waits for one that waits for it, perhaps through others.
fn waits_for_itself(thread: u64) -> bool {
    let waiting = WAITING.lock();
    let awaited = |waiter: &u64| waiting.iter().find(|(own, _)| own == waiter).map(|(_, holder)| holder.load(Relaxed));
    std::iter::successors(awaited(&thread), awaited).take(waiting.len()).any(|holder| holder == thread)
}
