//! Reading and setting a session's variables.

use super::{Session, Value};
use crate::builtins;
use crate::language::diagnostic::Diagnostic;
use crate::language::eval::{Interpreter, Run, display};
use crate::language::event::{Answer, Cause, Error};
use crate::language::kinds;

const SUMMARY_BYTES: usize = 70;

impl Session {
    /// The names that have values, in the order in which they were first mentioned, each with the start of its value.
    /// Nothing is searched for this, so a position is given as it was written.
    #[must_use]
    pub fn variables(&self) -> Vec<(String, String)> {
        let it = &self.interpreter;
        let summary = |(name, value)| (name, display::shortened(it, &value, SUMMARY_BYTES));
        it.globals.assigned(&it.globals.names).into_iter().map(summary).collect()
    }

    /// The whole value of a variable, in the forms that the settings ask for. `ans` is the last result.
    ///
    /// # Errors
    /// If there is no such variable, or a limit is reached in finding a position's value.
    pub fn get(&mut self, name: &str) -> Result<Answer, Error> {
        self.attempt(|it| {
            let value = it.globals.get(&it.globals.names, name).cloned();
            let value = value.ok_or_else(|| Diagnostic::new(format!("`{name}` is not defined")))?;
            kinds::answer(it, &value, it.options.format, None)
        })
    }

    /// Runs `text`, and returns its last result as a value that outlives the session. A position is not searched for that.
    /// Any other game is its canonical form, as if by `value(...)`, so for misère play ask for `form(...)`.
    ///
    /// # Errors
    /// The first error. The listener hears of all else.
    pub fn value(&mut self, text: &str) -> Result<Value, Error> {
        self.calculate(|calculator| calculator.run("<input>", text).and_then(|value| calculator.detach(&value)))
    }

    /// Gives a variable a value, which may come from another session.
    ///
    /// ```
    /// let (mut first, mut second) = (cgt_lang::Session::new(), cgt_lang::Session::new());
    /// second.set("G", first.value("domineering(2, 3)")?)?;
    /// second.set("n", 2)?;
    /// second.evaluate("H = n * G")?;
    /// assert_eq!(second.get("H")?.text, "3/2");
    /// # Ok::<(), cgt_lang::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `name` is no name, or the value is held in another session, as a function or a picture is.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        let value = value.into();
        self.calculate(|calculator| calculator.assign(name, &value))
    }

    /// Gives scripts a Rust function, such as one that makes the positions of a [`Ruleset`](crate::Ruleset). Its results may
    /// be remembered, so they must depend on its arguments alone. [`Calculator::function`](crate::Calculator::function) takes any
    /// number of those, and may fail.
    ///
    /// ```
    /// let mut session = cgt_lang::Session::new();
    /// session.define("doubled", |game: cgt_lang::Game| &game + &game)?;
    /// assert_eq!(session.evaluate("doubled(^*)")?, ["^^"]);
    /// # Ok::<(), cgt_lang::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `name` is no name.
    pub fn define<Arguments>(&mut self, name: &str, function: impl Callable<Arguments>) -> Result<(), Error> {
        self.calculate(|calculator| {
            let function = calculator.function(name, move |calculator, arguments| {
                function.call(arguments.iter().map(|argument| calculator.detach(argument)).collect::<Result<_, _>>()?)
            });
            calculator.assign(name, &Value::Held(function))
        })
    }

    /// The text that defines a function of the user's, or a game of the library.
    #[must_use]
    pub fn definition(&self, name: &str) -> Option<String> {
        self.own_definition(name).or_else(|| builtins::library_files::source(name).map(String::from))
    }

    pub(super) fn own_definition(&self, name: &str) -> Option<String> {
        let globals = &self.interpreter.globals;
        let function = &globals.get(&globals.names, name)?.as_closure()?.function;
        Some(function.source.slice(function.span).into())
    }

    /// Does some work whose result the caller keeps, and so is copied outside the session's account.
    pub(super) fn attempt<T: Clone>(&mut self, work: impl FnOnce(&mut Interpreter) -> Run<T>) -> Result<T, Error> {
        self.call(|it| {
            let result = work(it).map_err(|failure| it.output.error(&failure.into_diagnostic()));
            it.limits().unmetered(|| result.clone())
        })
    }
}

/// A function of up to six arguments that can be made from [`Value`]s, whose result can be made one.
pub trait Callable<Arguments>: Send + Sync + 'static {
    #[doc(hidden)]
    fn call(&self, arguments: Vec<Value>) -> Result<Value, Error>;
}

macro_rules! callable {
    ($count:literal $(, $argument:ident $kind:ident)*) => {
        impl<Made: Into<Value>, $($kind: TryFrom<Value, Error: Into<Error>>,)* F> Callable<($($kind,)*)> for F
        where
            F: Fn($($kind),*) -> Made + Send + Sync + 'static,
        {
            fn call(&self, arguments: Vec<Value>) -> Result<Value, Error> {
                let [$($argument),*] = arguments.try_into().map_err(|given: Vec<Value>| {
                    let message = format!("this takes {} argument{}, not {}", $count, if $count == 1 { "" } else { "s" }, given.len());
                    Error::new(Cause::Input, &message, None)
                })?;
                Ok(self($($kind::try_from($argument).map_err(Into::into)?),*).into())
            }
        }
    };
}
callable!(0);
callable!(1, a A);
callable!(2, a A, b B);
callable!(3, a A, b B, c C);
callable!(4, a A, b B, c C, d D);
callable!(5, a A, b B, c C, d D, e E);
callable!(6, a A, b B, c C, d D, e E, g G);

impl From<std::convert::Infallible> for Error {
    fn from(never: std::convert::Infallible) -> Error {
        match never {}
    }
}
