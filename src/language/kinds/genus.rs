//! A genus. Its text would be read as a nim sum, so it is typed in quotes.

use crate::language::eval::kind::{Kind, Record, Stored};
use crate::language::eval::{Interpreter, Run, Value, fail_with_help};
use crate::language::render::{self, Notation, Writer};
use crate::platform::budget::Computed;
use crate::theory::misere::Genus;
use crate::theory::number::UBig;
use crate::theory::short::Engine;
use std::cmp::Ordering;

/// The genus that is printed like this. More digits than are needed may be given.
pub fn parse(text: &str) -> Run<Genus> {
    let read = || {
        let text = crate::language::syntax::genus_spelling(text)?;
        let (base, digits) = text.split_once('^')?;
        let digits: Vec<&str> = match digits.trim().strip_prefix('(') {
            Some(listed) => listed.strip_suffix(')')?.split(',').collect(),
            None => digits.trim().matches(|_| true).collect(),
        };
        let digits: Vec<UBig> = digits.iter().map(|digit| digit.trim().parse().ok()).collect::<Option<_>>()?;
        matches!(&digits[..], [.., a, b] if a ^ b == UBig::from(2u8))
            .then_some(Genus::new(base.trim().parse().ok()?, digits))
    };
    let help = "write it like \"4^146\" or \"6^(1,9,10,8)\", as far as two digits whose nim sum is 2";
    read().map_or_else(|| fail_with_help("this is no genus", help), Ok)
}

/// A genus, or a string that spells one.
pub fn as_genus(value: &Value) -> Run<Option<Genus>> {
    if let Value::Text(text) = value { parse(text.as_str()).map(Some) } else { Ok(value.as_object().cloned()) }
}

impl Kind for Genus {
    fn name(&self) -> &'static str {
        "genus"
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        render::misere::genus(writer, self)
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        record.add_text("grundy", |writer| writer.natural(&self.base))?;
        let digits = record.list(&self.digits, |record, digit| record.text(|writer| writer.natural(digit)))?;
        record.add("digits", digits);
        Ok(())
    }

    fn stored(&self, engine: &Engine) -> Computed<Stored> {
        let text = Writer::text_of(engine, Notation::Text, |writer| self.write(writer))?;
        Ok(Stored::Code(format!("genus(\"{text}\")")))
    }

    fn trace(&self, _: &mut dyn FnMut(&Value)) {}

    fn spelling(&self) -> Option<&str> {
        Some("")
    }

    fn equal(&self, _: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        Ok(as_genus(a)?.zip(as_genus(b)?).map(|(a, b)| a == b))
    }

    fn listing_order(&self, _: &Engine, other: &Value) -> Computed<Ordering> {
        Ok(Some(self).cmp(&other.as_object()))
    }
}
