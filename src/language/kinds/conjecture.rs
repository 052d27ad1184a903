//! A guessed law, which can be called.

use crate::language::eval::kind::{Abilities, Kind, Record, Stored};
use crate::language::eval::{Interpreter, Run, Value, fail_with_help};
use crate::language::event::Field;
use crate::language::render::Writer;
use crate::platform::budget::Computed;
use crate::theory::laws::Law;
use crate::theory::number::RBig;
use crate::theory::short::Engine;
use std::hash::{Hash, Hasher};

/// What the numbers that a law gives stand for.
pub enum Meaning {
    Numbers,
    Nimbers,
    /// Places in this list.
    Members(Vec<Value>),
}

pub struct Conjecture {
    pub law: std::sync::Arc<dyn Law>,
    pub meaning: Meaning,
    pub start: usize,
    /// The list from which it is guessed again when it has been stored.
    pub terms: Value,
    /// How many terms it was fitted to, and how many more it predicted.
    pub evidence: [usize; 2],
    pub words: String,
    pub code: String,
}

impl PartialEq for Conjecture {
    fn eq(&self, other: &Conjecture) -> bool {
        (self.start, &self.code) == (other.start, &other.code)
    }
}

impl Eq for Conjecture {}

impl Hash for Conjecture {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.code.hash(state);
    }
}

impl Meaning {
    pub fn of(&self, term: RBig) -> Option<Value> {
        let natural = || Value::from(term.clone()).as_natural();
        match self {
            Meaning::Numbers => Some(term.into()),
            Meaning::Nimbers => natural().map(Value::nimber),
            Meaning::Members(members) => members.get(usize::try_from(natural()?).ok()?).cloned(),
        }
    }
}

impl Kind for Conjecture {
    fn name(&self) -> &'static str {
        "conjecture"
    }

    fn abilities(&self) -> Abilities {
        Abilities { is_figure: true, ..Abilities::CALLABLE }
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        let [fitted, predicted] = self.evidence;
        let evidence = format!(
            "It was fitted to {fitted} terms from n = {}, and predicted the next {predicted}. It is not proved.",
            self.start
        );
        Value::from(format!("Conjecture: {}\n{evidence}\n{}", self.words, self.code)).kind().write_result(writer)
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        let [start, fitted, predicted] =
            [self.start, self.evidence[0], self.evidence[1]].map(|count| count.to_string());
        let fields = [
            ("law", self.words.clone()),
            ("code", self.code.clone()),
            ("start", start),
            ("fitted", fitted),
            ("predicted", predicted),
        ];
        fields.into_iter().for_each(|(name, text)| record.add(name, Field::Text(text)));
        Ok(())
    }

    fn stored(&self, _: &Engine) -> Computed<Stored> {
        Ok(Stored::Around(vec![("guess(", self.terms.clone()), (", start = ", self.start.into())], ")"))
    }

    fn trace(&self, keep: &mut dyn FnMut(&Value)) {
        keep(&self.terms);
    }

    fn call(&self, it: &mut Interpreter, arguments: &[Value]) -> Run<Option<Value>> {
        let index = if let [only] = arguments { only.as_natural().filter(|n| *n >= self.start.into()) } else { None };
        let Some(n) = index else {
            return fail_with_help(
                format!("this conjecture takes one integer, from {} up", self.start),
                "call it as in `law(100)`",
            );
        };
        let term = self.meaning.of(self.law.at(&it.engine.budget, &n)?);
        term.map_or_else(
            || fail_with_help("the conjecture gives no nimber here, so it is false", "guess again, from more terms"),
            |term| Ok(Some(term)),
        )
    }
}
