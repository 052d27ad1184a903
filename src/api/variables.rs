//! Reading and setting a session's variables.

use super::Session;
use crate::builtins;
use crate::language::diagnostic::{Diagnostic, Source};
use crate::language::eval::{Interpreter, Run, display};
use crate::language::event::{Answer, Error, Value};
use crate::language::kinds;
use crate::language::render::escape;
use crate::language::script::stored;
use crate::platform::budget::with_stack;
use crate::search::Provenance;
use itertools::Itertools;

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

    /// Gives a variable a value, which may come from another session.
    ///
    /// ```
    /// let (mut first, mut second) = (cgt_lang::Session::new(), cgt_lang::Session::new());
    /// second.set("G", first.answer("domineering(2, 3)")?.value)?;
    /// second.set("n", 2)?;
    /// second.evaluate("H = n * G")?;
    /// assert_eq!(second.get("H")?.text, "3/2");
    /// # Ok::<(), cgt_lang::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `name` is no name, or the value is of a kind that cannot be read back, such as a function or a picture.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        let value = value.into();
        self.attempt(|it| {
            stored::insist_on_name(name)?;
            let refusal = || Diagnostic::new(format!("this {} cannot be given to a session", value.kind()));
            let (code, names) = (code(&value).ok_or_else(refusal)?, it.globals.names.clone());
            let made = stored::read_back(it, Source::new("<set>", code))?;
            it.assign(&names, name, made, Provenance::WRITTEN);
            Ok(())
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

/// What is printed reads back, except for strings, which print bare, and collections, which have only their items.
fn code(value: &Value) -> Option<String> {
    let joined = |items: &mut dyn Iterator<Item = Option<String>>| with_stack(|| items.collect::<Option<Vec<_>>>());
    let items = || Some(joined(&mut value.items().map(code))?.join(", "));
    let entry = |(key, item)| Some(format!("[{}, {}]", code(key)?, code(item)?));
    Some(match value.kind() {
        "string" => escape::quoted(value.text()?),
        "list" if value.text().is_none() => format!("[{}]", items()?),
        "set" if value.text().is_none() => format!("{{{}}}", items()?),
        "map" if value.text().is_none() => {
            format!("dict([{}])", joined(&mut value.entries().map(entry))?.iter().join(", "))
        }
        _ => value.text().filter(|_| value.reads_back)?.into(),
    })
}
