//! A misère quotient, which prints as its presentation, and its elements.

use crate::language::eval::kind::{Abilities, Kind, Record, Stored};
use crate::language::eval::{Interpreter, Run, Value, fail, fail_with_help};
use crate::language::event::Field;
use crate::language::render::misere::{letter, word};
use crate::language::render::{Notation, Writer};
use crate::language::syntax::tree::Operator;
use crate::platform::budget::Computed;
use crate::rulesets::quotients::{Pretending, Quotient};
use crate::theory::misere::{Element, Monoid};
use crate::theory::number::UBig;
use crate::theory::short::Engine;
use dashu_base::BitTest;
use itertools::Itertools;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthStr;

const LINE_WIDTH: usize = 76;

/// A quotient with the call that makes it.
struct Named {
    quotient: Quotient,
    code: String,
    /// The pretending function, as the element of each heap from the empty one, or of the one position.
    listed: Vec<Element>,
    /// Whether those are heaps, and not one position.
    has_heaps: bool,
}

impl PartialEq for Named {
    fn eq(&self, other: &Named) -> bool {
        std::ptr::eq(self, other) || (&self.listed, &self.quotient.monoid) == (&other.listed, &other.quotient.monoid)
    }
}

impl Eq for Named {}

impl Hash for Named {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.quotient.monoid.elements().hash(state);
    }
}

#[derive(PartialEq, Eq, Hash)]
pub struct Presented {
    named: Arc<Named>,
    members: Vec<Value>,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Member(Arc<Named>, Element);

impl Presented {
    pub fn new(it: &mut Interpreter, quotient: Quotient, code: String, has_heaps: bool) -> Run<Presented> {
        let listed = match &quotient.pretending {
            Pretending::Heaps(_, elements, cycle) => {
                elements[..cycle.map_or(elements.len(), |cycle| cycle.preperiod + cycle.period)].to_vec()
            }
            Pretending::Positions(roots, _) => {
                let parts = roots.iter().map(|root| it.search(|search| search.elements_in(&quotient, root)));
                parts.map_ok(|parts| quotient.monoid.product(parts.unwrap_or_default())).try_collect()?
            }
        };
        let named = Arc::new(Named { quotient, code, listed, has_heaps });
        let members = named.quotient.monoid.elements().map(|element| Value::object(Member(named.clone(), element)));
        Ok(Presented { members: members.collect(), named })
    }

    pub fn quotient(&self) -> &Quotient {
        &self.named.quotient
    }

    pub fn p_portion(&self) -> impl Iterator<Item = Value> {
        let monoid = &self.quotient().monoid;
        monoid.elements().filter(|&element| monoid.is_p(element)).map(|element| self.members[element as usize].clone())
    }
}

impl Named {
    /// The element that a word such as `ab^2` spells.
    fn spelled(&self, text: &str) -> Run<Element> {
        let (monoid, text) =
            (&self.quotient.monoid, text.nfkc().filter(|sign| !" *".contains(*sign)).collect::<String>());
        let starts = text.match_indices(|next: char| next.is_ascii_alphabetic()).map(|(at, _)| at).chain([text.len()]);
        let power = |(start, end): (usize, usize)| {
            let name = text[start..end].trim_end_matches(|last: char| last.is_ascii_digit());
            let exponent =
                Some(&text[start + name.len()..end]).filter(|digits| !digits.is_empty() || name.ends_with('^'));
            let index = (0..monoid.letters().len()).find(|&index| letter(index) == name.trim_end_matches('^'))?;
            Some(raised(monoid, monoid.letters()[index], &exponent.unwrap_or("1").parse().ok()?))
        };
        match starts.tuple_windows().map(power).collect::<Option<Vec<_>>>() {
            Some(powers) if text == "1" || text.starts_with(|first: char| first.is_ascii_alphabetic()) => {
                Ok(monoid.product(powers))
            }
            _ => fail_with_help("this is no word in the quotient's letters", "write it like \"1\" or \"ab^2\""),
        }
    }

    fn element_of(&self, it: &mut Interpreter, argument: &Value) -> Run<Element> {
        // A number is the size of a heap, unless it is what is left of a game.
        let (quotient, size) = (&self.quotient, argument.as_natural().filter(|_| !it.operands().is_reduced()));
        let element = match (argument, size) {
            (Value::Text(text), _) => return self.spelled(text.as_str()),
            (_, Some(size)) if self.has_heaps => {
                quotient.of_heap(&size).or_else(|| self.listed.get(usize::try_from(size).ok()?).copied())
            }
            (_, None) if argument.is_playable() => {
                let position = it.position(argument)?;
                it.search(|search| search.elements_in(quotient, &position))?.map(|parts| quotient.monoid.product(parts))
            }
            (_, Some(size)) => size.is_zero().then_some(Monoid::ONE),
            _ => return fail(format!("a quotient takes heap sizes, positions or words, not {}", argument.described())),
        };
        let help = "it covers only the sums of what it was made from, and of their followers";
        element.map_or_else(|| fail_with_help("this quotient does not reach that far", help), Ok)
    }

    fn trace(&self, keep: &mut dyn FnMut(&Value)) {
        if let Pretending::Positions(roots, followers) = &self.quotient.pretending {
            roots.iter().chain(followers.positions()).for_each(|position| keep(&position.clone().into()));
        }
    }

    fn word(&self, notation: Notation, element: Element) -> String {
        word(notation, self.quotient.monoid.word(element))
    }

    /// Each relation's two sides.
    fn relations(&self, engine: &Engine, notation: Notation) -> Computed<Vec<[String; 2]>> {
        let relations = self.quotient.monoid.relations(&engine.budget)?.into_iter();
        Ok(relations.map(|(long, element)| [word(notation, &long), self.word(notation, element)]).collect())
    }
}

fn raised(monoid: &Monoid, base: Element, exponent: &UBig) -> Element {
    monoid.power(base, (0..exponent.bit_len()).rev().map(|place| exponent.bit(place)))
}

/// Lines that start with `start`, and hold the items with commas between them.
fn wrapped(start: String, items: impl IntoIterator<Item = String>, end: &str) -> Vec<String> {
    let mut lines = vec![start];
    for (place, item) in items.into_iter().with_position() {
        let comma = if place.is_last { "" } else { ", " };
        match lines.last_mut().filter(|line| line.width() + item.width() < LINE_WIDTH) {
            Some(line) => line.extend([&item, comma]),
            None => lines.push(format!("    {item}{comma}")),
        }
    }
    lines.last_mut().into_iter().for_each(|line| *line += end);
    lines
}

impl Kind for Presented {
    fn name(&self) -> &'static str {
        "misère quotient"
    }

    fn json_name(&self) -> &'static str {
        "quotient"
    }

    fn abilities(&self) -> Abilities {
        Abilities { is_collection: true, is_callable: true, ..Abilities::FIGURE }
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.word(&self.named.code)
    }

    fn write_result(&self, writer: &mut Writer) -> Computed<()> {
        let (named, notation, monoid) = (&self.named, writer.notation, &self.quotient().monoid);
        let [open, bar, close, open_set, close_set] = match notation {
            Notation::Text => ["<", " | ", ">", "{", "}"],
            Notation::Unicode => ["⟨", " | ", "⟩", "{", "}"],
            Notation::Latex => ["\\langle ", " \\mid ", "\\rangle", "\\{", "\\}"],
        };
        let words = |text: String| if notation == Notation::Latex { format!("\\mbox{{{text}}}") } else { text };
        let word = |element: Element| named.word(notation, element);
        let relations = named.relations(writer.engine, notation)?.into_iter().map(|sides| sides.join(" = "));
        let mut lines = vec![words(
            format!("A misère quotient of order {}:", self.members.len())
                .replace('è', if notation == Notation::Latex { "\\`e" } else { "è" }),
        )];
        lines.extend(wrapped(
            format!("Q = {open}{}{bar}", (0..monoid.letters().len()).map(letter).join(", ")),
            relations,
            close,
        ));
        lines.extend(wrapped(
            format!("P = {open_set}"),
            monoid.elements().filter(|&it| monoid.is_p(it)).map(word),
            close_set,
        ));
        let mut stretch = |heading: String, heaps: std::ops::Range<usize>| {
            lines.extend(wrapped(words(heading), named.listed[heaps].iter().copied().map(word), ""))
        };
        match (&self.quotient().pretending, named.listed.len()) {
            (Pretending::Heaps(_, _, Some(cycle)), end) => {
                if cycle.preperiod > 1 {
                    stretch(format!("Heaps 1 to {}: ", cycle.preperiod - 1), 1..cycle.preperiod);
                }
                stretch(format!("From heap {}, with period {}: ", cycle.preperiod, cycle.period), cycle.preperiod..end)
            }
            (Pretending::Positions(..), 1) => stretch("The position: ".into(), 0..1),
            (_, 1) => {}
            (_, end) => stretch(format!("Heaps 1 to {}: ", end - 1), 1..end),
        }
        if notation == Notation::Latex {
            let rows = lines.iter().map(|line| format!("${}$", line.replace("    ", "\\quad "))).join(" \\\\ ");
            return writer.push(&format!("\\begin{{tabular}}{{l}} {rows} \\end{{tabular}}"));
        }
        writer.push(&lines.iter().map(|line| line.trim_end()).join("\n"))
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        let (named, monoid) = (&self.named, &self.quotient().monoid);
        let words = |elements: &mut dyn Iterator<Item = Element>| {
            Field::List(elements.map(|element| Field::Text(named.word(Notation::Text, element))).collect())
        };
        let relations = named.relations(record.engine, Notation::Text)?.into_iter();
        record.add("order", Field::Text(self.members.len().to_string()));
        record.add("generators", words(&mut monoid.letters().iter().copied()));
        record
            .add("relations", Field::List(relations.map(|sides| Field::List(sides.map(Field::Text).into())).collect()));
        record.add("p_portion", words(&mut monoid.elements().filter(|&element| monoid.is_p(element))));
        record.add("pretending", words(&mut named.listed.iter().copied()));
        if let Pretending::Heaps(_, _, Some(cycle)) = self.quotient().pretending {
            record.add("preperiod", Field::Text(cycle.preperiod.to_string()));
            record.add("period", Field::Text(cycle.period.to_string()));
        }
        Ok(())
    }

    fn stored(&self, _: &Engine) -> Computed<Stored> {
        Ok(Stored::Code(self.named.code.clone()))
    }

    fn trace(&self, keep: &mut dyn FnMut(&Value)) {
        self.named.trace(keep);
    }

    fn members(&self) -> Option<&[Value]> {
        Some(&self.members)
    }

    /// The element of the sum of the arguments.
    fn call(&self, it: &mut Interpreter, arguments: &[Value]) -> Run<Option<Value>> {
        let arguments = match arguments {
            [only] if only.is_collection() => it.items(only)?.to_vec(),
            _ => arguments.to_vec(),
        };
        let elements: Vec<_> = arguments.iter().map(|argument| self.named.element_of(it, argument)).try_collect()?;
        Ok(Some(self.members[self.quotient().monoid.product(elements) as usize].clone()))
    }
}

impl Member {
    pub fn is_p(&self) -> bool {
        self.0.quotient.monoid.is_p(self.1)
    }

    /// Another element of the same quotient, which may be given by its word, or as the number 1.
    fn fellow(&self, value: &Value) -> Run<Option<Element>> {
        match (value, value.as_object()) {
            (_, Some(Member(named, element))) if *named == self.0 => Ok(Some(*element)),
            (_, Some(_)) => fail("these elements belong to different quotients"),
            (Value::Text(text), _) => self.0.spelled(text.as_str()).map(Some),
            _ => Ok((*value == Value::Integer(1)).then_some(Monoid::ONE)),
        }
    }
}

impl Kind for Member {
    fn name(&self) -> &'static str {
        "element"
    }

    fn described(&self) -> String {
        "an element of a quotient".into()
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.push(&self.0.word(writer.notation, self.1))
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        record.add("in_p_portion", Field::Truth(self.is_p()));
        Ok(())
    }

    fn stored(&self, _: &Engine) -> Computed<Stored> {
        Ok(Stored::Code(format!("{}(\"{}\")", self.0.code, self.0.word(Notation::Text, self.1))))
    }

    fn trace(&self, keep: &mut dyn FnMut(&Value)) {
        self.0.trace(keep);
    }

    fn operate(&self, _: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
        let monoid = &self.0.quotient.monoid;
        let result = match operator {
            Operator::Multiply => self.fellow(a)?.zip(self.fellow(b)?).map(|(a, b)| monoid.times(a, b)),
            Operator::Power => b.as_natural().map(|exponent| raised(monoid, self.1, &exponent)),
            Operator::Add => {
                return fail_with_help(
                    "the elements of a quotient do not add",
                    "a sum of games has their product, `*`",
                );
            }
            _ => None,
        };
        Ok(result.map(|element| Value::object(Member(self.0.clone(), element))))
    }

    fn equal(&self, _: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        Ok(self.fellow(a)?.zip(self.fellow(b)?).map(|(a, b)| a == b))
    }

    fn listing_order(&self, _: &Engine, other: &Value) -> Computed<Ordering> {
        Ok(Some(self.1).cmp(&other.as_object().map(|other: &Member| other.1)))
    }
}
