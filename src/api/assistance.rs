//! What a front end needs while an entry is being typed.

use super::Session;
use crate::language::eval::{Value, display};
use crate::language::render::Writer;
use crate::language::script::preview::harmlessly;
use crate::language::syntax::Statements;
use std::time::Duration;

const PREVIEW_PATIENCE: Duration = Duration::from_millis(20);
const PREVIEW_BYTES: usize = 60;

/// Whether `text` ends inside a statement, and has no fault but that.
///
/// ```
/// assert!(cgt_lang::is_unfinished("{0 |") && !cgt_lang::is_unfinished("(1]"));
/// ```
#[must_use]
pub fn is_unfinished(text: &str) -> bool {
    let faulty = Statements::new(&format!("{text}\n"), 0).find(|statement| statement.tree.is_err());
    faulty.is_some_and(|faulty| faulty.only_unfinished)
}

impl Session {
    /// The value of `text` on one short line, if it is a single expression that is quick and has no side effect.
    pub fn preview(&mut self, text: &str) -> Option<String> {
        self.call(|it| {
            let shown = harmlessly(it, text, PREVIEW_PATIENCE, |it, value| {
                let value = it.printable(&value).ok().filter(|value| !matches!(value, Value::Nothing))?;
                let write = |writer: &mut Writer| display::write_result(writer, &value);
                Writer::shortened(&it.engine, it.options.notation(), PREVIEW_BYTES, write).ok()
            });
            it.limits().unmetered(|| shown.as_ref().map(|(text, _)| text.clone()).filter(|text| !text.contains('\n')))
        })
    }
}
