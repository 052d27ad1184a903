//! Choosing the working for an expression, from its outline and the kinds of its values.

use super::explain::Evaluated;
use super::explain_positions::explain_position;
use super::failure::Run;
use super::{Interpreter, Value};
use crate::explain::{Working, phrase};

impl Interpreter {
    pub(super) fn working(&mut self, subject: &Evaluated) -> Run<Working> {
        if let Value::Position(position, _) = &subject.value {
            return explain_position(self, position);
        }
        let mut working = Working::default();
        if let Some((builtin, _)) = subject.builtin_call()
            && matches!(builtin.name, "outcome" | "grundy" | "value" | "winning_moves")
            && let Some(Value::Position(position, _)) = subject.argument(0).map(|first| &first.value)
        {
            working = explain_position(self, position)?;
        }
        working.say("answer", phrase!("The answer is {}.", self.spelled(&subject.value)?));
        Ok(working)
    }
}
