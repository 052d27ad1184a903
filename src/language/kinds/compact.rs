//! Reading Conway's spelling of a misère form, which `render/misere.rs` writes.

use crate::language::diagnostic::Diagnostic;
use crate::language::eval::{Interpreter, Run};
use crate::platform::budget::Budget;
use crate::theory::misere::{Form, Id, Store};
use itertools::Itertools;
use std::iter::Peekable;

struct Reader<'a> {
    signs: Peekable<std::str::Chars<'a>>,
    store: &'a mut Store,
    budget: &'a Budget,
}

/// The form that the text spells, plainly or in LaTeX.
pub fn read(it: &Interpreter, text: &str) -> Run<Form> {
    it.engine.budget.reserve(8 * text.len())?;
    let mut plain = text.replace(['∗', '⋆'], "*");
    for (latex, meant) in
        [("\\mbox{$", ""), ("$}", ""), ("\\ast", "*"), ("{}", ""), ("_{\\#}", "#"), ("\\#", "#"), ("_#", "#")]
    {
        plain = plain.replace(latex, meant);
    }
    let lowered = |sign: char| "₀₁₂₃₄₅₆₇₈₉".chars().position(|digit| digit == sign);
    let signs = plain.chars().filter(|&sign| !sign.is_whitespace() && sign != '$').collect_vec();
    let unlowered = |run: &[char]| match lowered(run[0]) {
        Some(_) => format!("_{{{}}}", run.iter().filter_map(|&sign| lowered(sign)).format("")),
        None => run.iter().collect(),
    };
    let plain: String = signs.chunk_by(|&a, &b| lowered(a).is_some() == lowered(b).is_some()).map(unlowered).collect();
    let (zero, budget) = (it.theories.misere.zero(), &it.engine.budget);
    let id = {
        let mut reader = Reader { signs: plain.chars().peekable(), store: &mut zero.store(), budget };
        reader.expect('*')?;
        let id = reader.row()?;
        if reader.signs.peek().is_some() { return unreadable() } else { id }
    };
    Ok(zero.derive(|_, _| Ok(id))?)
}

fn unreadable<T>() -> Run<T> {
    let help =
        "after a star, options stand side by side; `2#` has the one option 2, and `2_2` is 2 + 2, as in \"*(2_2)321\"";
    Err(Diagnostic::new("this is not a misère form as `compact` spells it").help(help).into())
}

impl Reader<'_> {
    fn takes(&mut self, sign: char) -> bool {
        self.signs.next_if_eq(&sign).is_some()
    }

    fn expect(&mut self, sign: char) -> Run<()> {
        if self.takes(sign) { Ok(()) } else { unreadable() }
    }

    /// One term is the game itself, and several are its options.
    fn row(&mut self) -> Run<Id> {
        let mut terms = vec![self.term()?];
        while self.signs.peek().is_some_and(|&next| next != ')') {
            terms.push(self.term()?);
        }
        Ok(if let [only] = terms[..] { only } else { self.store.game(self.budget, terms)? })
    }

    fn term(&mut self) -> Run<Id> {
        let budget = self.budget;
        let mut form = match self.takes('(') {
            true => budget.deeper(|| self.row()).and_then(|row| self.expect(')').map(|()| row))?,
            false => self.heap()?,
        };
        loop {
            form = match () {
                () if self.takes('#') => self.store.game(budget, vec![form])?,
                () if self.takes('_') => self.heap().and_then(|heap| Ok(self.store.sum(budget, &[form, heap])?))?,
                () => return Ok(form),
            }
        }
    }

    /// A digit, or several in brackets.
    fn heap(&mut self) -> Run<Id> {
        let closers: Vec<char> = [('{', '}'), ('[', ']')]
            .into_iter()
            .filter_map(|(open, close)| self.takes(open).then_some(close))
            .collect();
        let digits = std::iter::from_fn(|| self.signs.next_if(char::is_ascii_digit));
        let digits: String = digits.take(if closers.is_empty() { 1 } else { usize::MAX }).collect();
        if digits.is_empty() {
            return unreadable();
        }
        closers.into_iter().rev().try_for_each(|closer| self.expect(closer))?;
        Ok(self.store.heap(self.budget, digits.parse().unwrap_or(usize::MAX))?)
    }
}
