//! Writing misère forms, genera and the words of quotients.

use super::{Notation, Writer, superscript};
use crate::language::syntax::symbols::STAR;
use crate::platform::budget::Computed;
use crate::theory::misere::{Form, Genus, Id, Store};
use rustc_hash::FxHashMap;

pub fn form(writer: &mut Writer, form: &Form) -> Computed<()> {
    let store = form.store();
    writer.expect_tree(form.id, &|form| {
        if store.as_heap(form).is_some() { Vec::new() } else { store.options(form).into() }
    })?;
    writer.sign(&STAR)?;
    writer.push("[")?;
    member(writer, &store, form.id, &mut FxHashMap::default())?;
    writer.push("]")
}

fn member(writer: &mut Writer, store: &Store, form: Id, hashes: &mut FxHashMap<Id, u64>) -> Computed<()> {
    if let Some(size) = store.as_heap(form) {
        return writer.push(&size.to_string());
    }
    let budget = &writer.engine.budget;
    writer.push("[")?;
    let options = store.listed_options(budget, form, hashes)?;
    writer.separated(options, ", ", |writer, option| budget.deeper(|| member(writer, store, option, hashes)))?;
    writer.push("]")
}

/// Conway's spelling: the options side by side, largest first; `#` after an only option; and a heap that is added to a
/// game as a subscript.
pub fn compact(writer: &mut Writer, form: &Form) -> Computed<()> {
    writer.sign(&STAR)?;
    Compactor { store: &mut form.store(), hashes: FxHashMap::default() }.write(writer, form.id, Place::Whole)
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Whole,
    /// One of several options.
    InRow,
    /// Before a subscript.
    Base,
}

struct Compactor<'a> {
    store: &'a mut Store,
    hashes: FxHashMap<Id, u64>,
}

impl Compactor<'_> {
    /// The option that the form is the sum of, with a heap; the smallest such heap above 1, if there is one.
    fn as_sum(&mut self, writer: &Writer, form: Id, options: &[Id]) -> Computed<Option<(Id, u32)>> {
        let (budget, mut sums) = (&writer.engine.budget, Vec::new());
        for &option in options {
            let size = self.store.birthday(form) - self.store.birthday(option);
            let bases = self.store.small_genus(budget, form)?.base ^ self.store.small_genus(budget, option)?.base;
            if bases == u64::from(size) && size as usize <= options.len() {
                let heap = self.store.heap(budget, size as usize)?;
                sums.extend((self.store.sum(budget, &[option, heap])? == form).then_some((option, size)));
            }
        }
        Ok(sums.into_iter().min_by_key(|&(_, size)| (size == 1, size)))
    }

    fn write(&mut self, writer: &mut Writer, form: Id, place: Place) -> Computed<()> {
        let digit = |n: usize| if n < 10 { n.to_string() } else { format!("[{n}]") };
        if let Some(size) = self.store.as_heap(form) {
            return writer.push(&digit(size));
        }
        let (budget, is_latex) = (&writer.engine.budget, writer.notation == Notation::Latex);
        let options = self.store.listed_options(budget, form, &mut self.hashes)?;
        let (base, subscript) = match self.as_sum(writer, form, &options)? {
            Some((base, size)) => (Some(base), format!("_{}", digit(size as usize))),
            None => (options.first().copied().filter(|_| options.len() == 1), "#".into()),
        };
        // In plain text, the digits after a subscript would be taken for more of it.
        let is_enclosed =
            place != Place::Whole && base.is_none() || place == Place::InRow && !is_latex && subscript != "#";
        writer.push(if is_enclosed { "(" } else { "" })?;
        match base {
            Some(base) => {
                budget.deeper(|| self.write(writer, base, Place::Base))?;
                let lowered = format!("{{}}_{{{}}}", subscript.replace('_', "").replace('#', "\\#"));
                writer.push(if is_latex { &lowered } else { &subscript })?;
            }
            None => options
                .iter()
                .rev()
                .try_for_each(|&option| budget.deeper(|| self.write(writer, option, Place::InRow)))?,
        }
        writer.push(if is_enclosed { ")" } else { "" })
    }
}

pub fn genus(writer: &mut Writer, Genus { base, digits }: &Genus) -> Computed<()> {
    let small: Option<Vec<usize>> =
        digits.iter().map(|digit| usize::try_from(digit).ok().filter(|&n| n < 10)).collect();
    writer.natural(base)?;
    if let (Some(small), Notation::Unicode) = (&small, writer.notation) {
        return writer.push(&small.iter().copied().map(superscript).collect::<String>());
    }
    let [open, between, close] = if small.is_some() { [""; 3] } else { ["(", ",", ")"] };
    writer.symbol(["^", "^", "^{"])?;
    writer.push(open)?;
    writer.separated(digits, between, Writer::natural)?;
    writer.push(close)?;
    writer.symbol(["", "", "}"])
}

/// The letters are `a` to `z`, and then the same with more and more primes.
pub fn letter(index: usize) -> String {
    format!("{}{}", char::from(b'a' + (index % 26) as u8), "'".repeat(index / 26))
}

/// A product of a quotient's letters, with these exponents.
pub fn word(notation: Notation, exponents: &[u32]) -> String {
    let power = |(index, &exponent): (usize, &u32)| match (exponent, notation) {
        (0, _) => String::new(),
        (1, _) => letter(index),
        (_, Notation::Text) => format!("{}^{exponent}", letter(index)),
        (_, Notation::Unicode) => letter(index) + &superscript(exponent as usize),
        (_, Notation::Latex) => format!("{}^{{{exponent}}}", letter(index)),
    };
    Some(exponents.iter().enumerate().map(power).collect::<String>())
        .filter(|word| !word.is_empty())
        .unwrap_or("1".into())
}
