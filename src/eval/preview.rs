//! Evaluating what is still being typed, briefly and with no side effect.

use super::output::display;
use super::{Interpreter, Value};
use crate::render::Writer;
use crate::syntax::Statements;
use std::time::{Duration, Instant};

impl Interpreter {
    /// What `then` makes of the value of `text`, if that is a single expression that is quick and has no side effect.
    pub(super) fn harmlessly<T>(
        &mut self,
        text: &str,
        patience: Duration,
        then: impl FnOnce(&mut Self, Value) -> Option<T>,
    ) -> Option<T> {
        let mut statements = Statements::new(text, 0);
        let tree = statements.next().filter(|_| statements.next().is_none())?.tree.ok()?;
        let outer_deadline = self.engine.budget.limits().set_deadline(Some(Instant::now() + patience));
        self.previewing = true;
        let result = self.evaluate(&tree, &self.globals.clone(), false).ok().and_then(|value| then(self, value));
        self.previewing = false;
        self.engine.budget.limits().set_deadline(outer_deadline);
        result
    }

    /// The value of `text` on one line, if it can be had harmlessly.
    pub fn preview(&mut self, text: &str, patience: Duration, width: usize) -> Option<String> {
        let shown = self.harmlessly(text, patience, |it, value| {
            let value = it.printable(&value).ok().filter(|value| !matches!(value, Value::Nothing))?;
            let notation = it.settings.format.notation();
            Writer::shortened(&it.engine, notation, width, |writer| display::write_result(writer, &value)).ok()
        });
        shown.map(|(text, _)| text).filter(|text| !text.contains('\n'))
    }
}
