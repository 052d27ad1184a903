//! Strings.

use crate::language::eval::kind::{Kind, stored_as_printed};
use crate::language::eval::operators::unlike;
use crate::language::eval::value::text::Text;
use crate::language::eval::{Interpreter, Run, Value};
use crate::language::render::{Notation, Writer, escape};
use crate::language::syntax::tree::Operator;
use crate::platform::budget::Computed;
use crate::theory::short::Engine;
use std::cmp::Ordering;

impl Kind for Text {
    fn name(&self) -> &'static str {
        "string"
    }

    stored_as_printed!();

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        let text = writer.within_limit(self.as_str());
        match writer.notation {
            Notation::Latex => writer.push(&format!("\\mbox{{``{}''}}", escape::latex(text))),
            _ => writer.push(&escape::quoted(text)),
        }
    }

    fn write_result(&self, writer: &mut Writer) -> Computed<()> {
        write_bare(writer, self.as_str())
    }

    fn operate(&self, it: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
        let Some(count) = super::list::copies(operator, a, b) else { return Ok(None) };
        it.engine.budget.reserve(self.as_str().len().saturating_mul(count))?;
        Ok(Some(self.as_str().repeat(count).into()))
    }

    fn at_most(&self, _: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        Ok(if let (Value::Text(a), Value::Text(b)) = (a, b) { Some(a.as_str() <= b.as_str()) } else { None })
    }

    fn contains(&self, _: &mut Interpreter, item: &Value) -> Run<Option<bool>> {
        if let Value::Text(part) = item {
            Ok(Some(self.as_str().contains(part.as_str())))
        } else {
            unlike(item, &"".into())
        }
    }

    fn listing_order(&self, _: &Engine, other: &Value) -> Computed<Ordering> {
        Ok(if let Value::Text(other) = other { self.as_str().cmp(other.as_str()) } else { Ordering::Equal })
    }
}

pub fn write_bare(writer: &mut Writer, text: &str) -> Computed<()> {
    match writer.notation {
        Notation::Latex => writer.push(&format!("\\mbox{{{}}}", escape::latex(writer.within_limit(text)))),
        _ => writer.push(text),
    }
}
