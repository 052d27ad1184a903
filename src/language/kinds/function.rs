//! Functions and rulesets that users write, and built-in functions. The interpreter calls these itself.

use crate::language::eval::function::Closure;
use crate::language::eval::kind::{Abilities, Kind, Stored};
use crate::language::eval::{Builtin, Value};
use crate::language::render::Writer;
use crate::platform::budget::Computed;
use crate::theory::short::Engine;

fn write_note(writer: &mut Writer, signature: &str) -> Computed<()> {
    super::text::write_bare(writer, &format!("<function {}>", signature.strip_prefix("function").unwrap_or(signature)))
}

impl Kind for Closure {
    fn name(&self) -> &'static str {
        if self.is_ruleset() { "ruleset" } else { "function" }
    }

    fn abilities(&self) -> Abilities {
        Abilities::CALLABLE
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        match writer.functions.name_of(self) {
            Some(name) => writer.push(&name),
            None => write_note(writer, &self.function.signature()),
        }
    }

    fn stored(&self, _: &Engine) -> Computed<Stored> {
        Ok(Stored::Never)
    }

    fn trace(&self, keep: &mut dyn FnMut(&Value)) {
        self.surroundings().for_each(keep);
    }
}

impl Kind for Builtin {
    fn name(&self) -> &'static str {
        "function"
    }

    fn stored(&self, _: &Engine) -> Computed<Stored> {
        Ok(Stored::Code(self.name.into()))
    }

    fn trace(&self, _: &mut dyn FnMut(&Value)) {}

    fn abilities(&self) -> Abilities {
        Abilities::CALLABLE
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        write_note(writer, &self.signature())
    }
}
