//! A session for Python's threads to share. All work is done without the GIL.

use crate::conversion::{object, raising, shown};
use crate::intake::{Intake, datum};
use crate::turns::Turns;
use crate::user::{Person, User};
use crate::values::Held;
use cgt_lang::{Calculator, Cause, Error, Format, NativeHost, Session, Value};
use parking_lot::Mutex;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyWeakrefMethods, PyWeakrefReference};
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

/// The session's limits, for what is done before its turn comes.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub timeout: Option<Duration>,
    pub max_memory: usize,
}

/// The calculator of a statement that has called a Python function, so that the function can calculate too.
trait Loan {
    fn lend(&mut self, to: &Arc<User>, work: &mut dyn FnMut(&mut Calculator));
}

impl Loan for (&Arc<User>, &mut Calculator<'_>) {
    fn lend(&mut self, to: &Arc<User>, work: &mut dyn FnMut(&mut Calculator)) {
        if Arc::ptr_eq(self.0, to) {
            work(self.1);
        }
    }
}

struct Lent<'a>(&'a mut (dyn Loan + 'a));

impl<'a> scoped_tls_hkt::ReborrowMut<'a> for Lent<'_> {
    type Result = Lent<'a>;

    fn reborrow_mut(&'a mut self) -> Lent<'a> {
        Lent(self.0)
    }
}

scoped_tls_hkt::scoped_thread_local!(static mut LOAN: for<'a> Lent<'a>);

/// Whether this thread is in a Python function that a statement has called.
#[inline]
pub fn is_in_callback() -> bool {
    LOAN.is_set()
}

/// Runs Python code for a session. That holds the code, so this must not hold the session.
pub struct Caller {
    owner: Py<PyWeakrefReference>,
    user: Arc<User>,
}

impl Caller {
    pub fn call<T>(
        &self,
        calculator: &mut Calculator,
        code: impl FnOnce(&Bound<Engine>) -> PyResult<T>,
    ) -> Result<T, Error> {
        let call = |py: Python| code(&self.owner.bind(py).upgrade_as()?.expect("a session that is running exists"));
        let result = LOAN.set(Lent(&mut (&self.user, calculator)), || self.user.attempt(call));
        // As an interruption, it is never taken for an answer, or tried again.
        result.ok_or_else(|| Error::new(Cause::Interrupted, "a Python function raised an exception", None))
    }
}

#[pyclass(frozen, weakref, module = "cgt_lang._native")]
pub struct Engine {
    /// Other threads wait their turn. This one would wait for ever, and so is refused by the cell.
    session: Turns<RefCell<Session>>,
    allowance: Mutex<Allowance>,
    user: Arc<User>,
    /// Tells it from every other session, even in a pickle.
    #[pyo3(get)]
    token: String,
}

type Object<'py> = Bound<'py, PyAny>;

impl Engine {
    pub fn allowance(&self) -> Allowance {
        *self.allowance.lock()
    }

    fn with_session<T: Send>(&self, py: Python, work: impl Send + FnOnce(&mut Session) -> T) -> PyResult<T> {
        let timeout = self.allowance().timeout;
        let done = py.detach(|| {
            let turn = self.session.take(timeout)?;
            let busy = |_| PyRuntimeError::new_err("this session is in the middle of a statement; use another");
            let session = &mut *turn.guard.try_borrow_mut().map_err(busy)?;
            if turn.is_after_fork {
                session.renew_randomness();
            }
            let done = catch_unwind(AssertUnwindSafe(|| work(session))).map_err(|_| {
                session.reset();
                PyRuntimeError::new_err("cgt has a fault of its own, and this session has been reset; please report it")
            });
            self.user.raised.lock().take().map_or(done, Err)
        });
        if !is_in_callback() {
            crate::rulesets::forget_positions();
        }
        done
    }

    pub fn calculate<T: Send>(
        &self,
        py: Python,
        work: impl Send + FnOnce(&mut Calculator) -> Result<T, Error>,
    ) -> PyResult<T> {
        let (mut work, mut done) = (Some(work), None);
        if LOAN.is_set() {
            let mut borrower = |calculator: &mut Calculator| done = work.take().map(|work| work(calculator));
            py.detach(|| LOAN.with(|Lent(loan)| loan.lend(&self.user, &mut borrower)));
            if done.is_some() {
                self.user.raised.lock().take().map_or(Ok(()), Err)?;
            }
        }
        if let Some(work) = work {
            done = Some(self.with_session(py, |session| session.calculate(work))?);
        }
        raising(py, done.expect("the work was done by one or the other"))
    }

    pub fn caller(engine: &Bound<Engine>) -> PyResult<Caller> {
        Ok(Caller { owner: PyWeakrefReference::new(engine)?.unbind(), user: engine.get().user.clone() })
    }

    /// Uses the calculator of the statement that has called Python, for work that is too short to give up the GIL for.
    pub fn borrow<T>(&self, py: Python, work: impl FnOnce(&mut Calculator) -> Result<T, Error>) -> PyResult<T> {
        let (mut work, mut done) = (Some(work), None);
        LOAN.with(|Lent(loan)| {
            loan.lend(&self.user, &mut |calculator| done = work.take().map(|work| work(calculator)))
        });
        raising(py, done.expect("this engine has called Python"))
    }

    pub fn value<'py>(
        engine: &Bound<'py, Engine>,
        work: impl Send + FnOnce(&mut Calculator) -> Result<Value, Error>,
    ) -> PyResult<Object<'py>> {
        let traced = |calculator: &mut Calculator| Ok((work(calculator)?, calculator.has_reduced()));
        let (value, has_reduced) = engine.get().calculate(engine.py(), traced)?;
        object(engine, value, has_reduced)
    }

    fn about<'py, T: Send>(
        engine: &Bound<'py, Engine>,
        value: &Object<'py>,
        work: impl Send + FnOnce(&mut Calculator, &Value) -> Result<T, Error>,
    ) -> PyResult<T> {
        let value = datum(engine, value)?;
        engine.get().calculate(engine.py(), |calculator| work(calculator, &value))
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(listener: Py<PyAny>, token: String) -> Engine {
        let user = User::new(listener);
        let mut session = Session::with_host(NativeHost::new().with_user(Person(user.clone())));
        user.interrupter.get_or_init(|| session.interrupter());
        let hearer = user.clone();
        session.listen(move |event| hearer.hear(event));
        let allowance = Allowance { timeout: None, max_memory: session.max_memory() }.into();
        Engine { session: Turns::new(session.into()), allowance, user, token }
    }

    fn limit(
        &self,
        py: Python,
        timeout: Option<f64>,
        max_memory: Option<usize>,
        threads: Option<usize>,
    ) -> PyResult<()> {
        let timeout = timeout.map(Duration::try_from_secs_f64).transpose();
        let timeout = timeout.map_err(|_| PyValueError::new_err("a timeout is a number of seconds, or None"))?;
        let max_memory = self.with_session(py, |session| {
            let settings = session.settings();
            (settings.timeout, settings.max_memory, settings.threads) = (timeout, max_memory, threads);
            session.max_memory()
        })?;
        *self.allowance.lock() = Allowance { timeout, max_memory };
        Ok(())
    }

    fn interrupt(&self) {
        self.user.interrupter.get().map(cgt_lang::Interrupter::interrupt);
    }

    fn evaluate<'py>(engine: &Bound<'py, Engine>, name: &str, text: &str) -> PyResult<Object<'py>> {
        Engine::value(engine, |calculator| calculator.run(name, text))
    }

    /// Runs it as the prompt would, so that the listener hears of each result and error.
    fn run(&self, py: Python, name: &str, text: &str, shorten_to: usize) -> PyResult<()> {
        self.with_session(py, |session| {
            session.settings().shorten_to = Some(shorten_to);
            session.run(name, text);
        })
    }

    fn start_profile(&self, py: Python) -> PyResult<()> {
        self.with_session(py, Session::start_profile)
    }

    fn finish_profile(&self, py: Python) -> PyResult<String> {
        self.with_session(py, |session| session.finish_profile().to_string())
    }

    fn command(&self, py: Python, command: &str) -> PyResult<String> {
        raising(py, self.with_session(py, |session| session.command(command))?)
    }

    /// The number of characters that stay, and what could follow them.
    fn complete(&self, py: Python, before: &str) -> PyResult<(usize, Vec<String>)> {
        let found = self.with_session(py, |session| session.complete(before))?;
        Ok((before[..found.start].chars().count(), found.candidates.into_iter().map(|it| it.text).collect()))
    }

    fn help(&self, py: Python, word: &str) -> PyResult<Option<String>> {
        self.with_session(py, |session| session.help(word))
    }

    fn names(&self, py: Python) -> PyResult<Vec<String>> {
        self.with_session(py, |session| session.variables().into_iter().map(|(name, _)| name).collect())
    }

    fn variable<'py>(engine: &Bound<'py, Engine>, name: &str) -> PyResult<Object<'py>> {
        Engine::value(engine, |calculator| Ok(calculator.variable(name)?.unwrap_or_default()))
    }

    fn assign<'py>(engine: &Bound<'py, Engine>, name: &str, value: &Object<'py>) -> PyResult<()> {
        Engine::about(engine, value, |calculator, value| calculator.assign(name, value))
    }

    fn built_in<'py>(engine: &Bound<'py, Engine>, name: &str) -> PyResult<Object<'py>> {
        Engine::value(engine, |calculator| calculator.built_in(name))
    }

    /// `function` is a value, or the name of a built-in.
    fn call<'py>(
        engine: &Bound<'py, Engine>,
        function: &Object<'py>,
        arguments: &Bound<'py, PyTuple>,
        named: &Bound<'py, PyDict>,
    ) -> PyResult<Object<'py>> {
        let (mut intake, mut names) = (Intake::new(engine), Vec::new());
        let function = intake.datum(function)?;
        let mut data = arguments.iter().map(|argument| intake.datum(&argument)).collect::<PyResult<Vec<_>>>()?;
        for (name, argument) in named.iter().filter(|(_, argument)| !argument.is_none()) {
            // Python reserves `from`.
            names.push(name.extract::<String>()?.trim_end_matches('_').to_owned());
            data.push(intake.datum(&argument)?);
        }
        Engine::value(engine, |calculator| match &function {
            Value::Text(name) => calculator.apply(name, &data, &names),
            _ => calculator.call(&function, &data, &names),
        })
    }

    fn operate<'py>(
        engine: &Bound<'py, Engine>,
        sign: &str,
        a: &Object<'py>,
        b: &Object<'py>,
    ) -> PyResult<Object<'py>> {
        let (a, b) = (datum(engine, a)?, datum(engine, b)?);
        Engine::value(engine, |calculator| calculator.operate(sign, &a, &b))
    }

    fn negate<'py>(engine: &Bound<'py, Engine>, value: &Object<'py>) -> PyResult<Object<'py>> {
        let value = datum(engine, value)?;
        Engine::value(engine, |calculator| calculator.negate(&value))
    }

    fn table<'py>(engine: &Bound<'py, Engine>, value: &Object<'py>) -> PyResult<Object<'py>> {
        object(engine, Engine::about(engine, value, |calculator, value| calculator.table(value))?, false)
    }

    fn function(engine: &Bound<Engine>, name: &str, function: Py<PyAny>) -> PyResult<Held> {
        let caller = Engine::caller(engine)?;
        let body = move |calculator: &mut Calculator, arguments: Vec<Value>| {
            let has_reduced = calculator.has_reduced();
            caller.call(calculator, |engine| {
                let arguments =
                    arguments.into_iter().map(|it| object(engine, it, has_reduced)).collect::<PyResult<Vec<_>>>()?;
                datum(engine, &function.bind(engine.py()).call1(PyTuple::new(engine.py(), arguments)?)?)
            })
        };
        let held = engine.get().calculate(engine.py(), |calculator| Ok(calculator.function(name, body)))?;
        Ok(Held::of(engine, held))
    }

    fn text<'py>(engine: &Bound<'py, Engine>, value: &Object<'py>, shorten_to: Option<usize>) -> PyResult<String> {
        Engine::about(engine, value, |calculator, value| {
            Ok(calculator.show(value, Some(Format::Text), shorten_to)?.text)
        })
    }

    fn show<'py>(engine: &Bound<'py, Engine>, value: &Object<'py>, shorten_to: usize) -> PyResult<Object<'py>> {
        shown(
            engine.py(),
            &Engine::about(engine, value, |calculator, value| calculator.show(value, None, Some(shorten_to)))?,
        )
    }

    fn hash<'py>(engine: &Bound<'py, Engine>, value: &Object<'py>) -> PyResult<u64> {
        Engine::about(engine, value, |calculator, value| calculator.hash(value))
    }

    fn is_same<'py>(engine: &Bound<'py, Engine>, a: &Object<'py>, b: &Object<'py>) -> PyResult<bool> {
        let b = datum(engine, b)?;
        Engine::about(engine, a, |calculator, a| calculator.is_same(a, &b))
    }

    fn store<'py>(engine: &Bound<'py, Engine>, value: &Object<'py>) -> PyResult<(String, bool)> {
        Engine::about(engine, value, |calculator, value| {
            Ok((calculator.store(value)?, calculator.has_own_rules(value)?))
        })
    }

    fn restore<'py>(engine: &Bound<'py, Engine>, text: &str, has_own_rules: bool) -> PyResult<Object<'py>> {
        Engine::value(engine, |calculator| calculator.restore(text, has_own_rules))
    }

    fn pack<'py>(engine: &Bound<'py, Engine>, value: &Object<'py>) -> PyResult<Option<(String, Vec<String>)>> {
        Engine::about(engine, value, |calculator, value| calculator.pack(value))
    }

    fn unpack<'py>(engine: &Bound<'py, Engine>, text: &str, rules: Vec<String>) -> PyResult<Object<'py>> {
        let rules: Vec<&str> = rules.iter().map(String::as_str).collect();
        Engine::value(engine, |calculator| calculator.unpack(text, &rules))
    }

    fn use_cache(&self, py: Python, folder: std::path::PathBuf, size: Option<u64>) -> PyResult<()> {
        let used = self.with_session(py, |session| session.use_cache(&folder, size))?;
        used.map_err(|error| pyo3::exceptions::PyOSError::new_err(error.message().to_owned()))
    }
}
