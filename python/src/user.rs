//! Python's side of a running statement: its signals, its output, its input, and the exceptions that these raise.

use crate::conversion::{exception, shown};
use cgt_lang::{Event, Host, Interrupter, Progress, Verdict};
use parking_lot::Mutex;
use pyo3::exceptions::PyEOFError;
use pyo3::prelude::*;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// Looking for a signal takes the GIL, which a busy thread gives up only slowly.
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

pub struct User {
    /// A `_session.Listener`.
    listener: Py<PyAny>,
    pub interrupter: OnceLock<Interrupter>,
    /// What Python raised during the statement. It is raised again in place of the error that it caused.
    pub raised: Mutex<Option<PyErr>>,
    looked: Mutex<Instant>,
}

impl User {
    pub fn new(listener: Py<PyAny>) -> Arc<User> {
        User { listener, interrupter: OnceLock::new(), raised: Mutex::new(None), looked: Instant::now().into() }.into()
    }

    /// Runs Python code, and keeps any exception.
    pub fn attempt<T>(&self, work: impl FnOnce(Python) -> PyResult<T>) -> Option<T> {
        let error = match Python::attach(work) {
            Ok(done) => return Some(done),
            Err(error) => error,
        };
        self.raised.lock().get_or_insert(error);
        None
    }

    pub fn hear(&self, event: &Event) -> io::Result<()> {
        let heard = self.attempt(|py| {
            let listener = self.listener.bind(py);
            let told = match event {
                Event::Result(answer) => listener.call_method1("result", (shown(py, answer)?,)),
                Event::Print { text } => listener.call_method1("printed", (text,)),
                Event::Check(check) if check.verdict != Verdict::Passed => {
                    listener.call_method1("failed", (exception(py, &check.clone().into(), true)?,))
                }
                Event::Warning(doubt) => listener.call_method1("doubted", (exception(py, doubt, false)?,)),
                Event::Error(error) => listener.call_method1("failed", (exception(py, error, false)?,)),
                _ => return Ok(()),
            };
            told.map(drop)
        });
        heard.ok_or_else(|| io::Error::other("Python raised an exception"))
    }
}

pub struct Person(pub Arc<User>);

impl Host for Person {
    fn seed(&self) -> u64 {
        // The children of a fork inherit the keys.
        RandomState::new().hash_one(std::process::id())
    }

    fn progress(&self, progress: Option<Progress>) {
        let Person(user) = self;
        if progress.is_none() || user.looked.lock().elapsed() < BETWEEN_LOOKS {
            return;
        }
        if user.attempt(|py| py.check_signals()).is_none() {
            user.interrupter.get().map(Interrupter::interrupt);
        }
        *user.looked.lock() = Instant::now();
    }

    fn ask(&self, prompt: &str) -> io::Result<Option<String>> {
        let line = self.0.attempt(|py| match self.0.listener.bind(py).call_method1("ask", (prompt,)) {
            Err(error) if error.is_instance_of::<PyEOFError>(py) => Ok(None),
            line => line?.extract(),
        });
        line.ok_or_else(|| io::ErrorKind::Interrupted.into())
    }
}
