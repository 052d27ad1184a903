//! Reading the answers in a sheet's blanks apart from the text around them.
//!
//! An answer that is *cut* leaves a `?` and spaces in its place, so that every offset stays what it was. When the parser
//! meets that `?`, it reads the answer by itself. So the answer is one operand, and its slips cannot reach further.

use super::tree::{Expr, Kind};
use super::{Built, Rule, Statements};
use crate::language::diagnostic::{Cut, Cuts, Diagnostic, Source, Span};

/// The one expression that is written there. It may be in a form that only a whole answer can have.
pub fn read(text: &str, span: Span) -> Built<Expr> {
    let alone = Statements { rule: Rule::next_answer, ..Statements::new(&text[..span.end as usize], span.source) };
    let mut statements = alone.starting_at(span.start);
    match statements.next().map(|first| first.tree).transpose()? {
        Some(tree) if statements.next().is_none() => Ok(tree),
        _ => Err(Diagnostic::new("an answer is one expression").at(span).into()),
    }
}

/// The statement that has an expression just at `span`. It most likely starts at `start`.
pub fn statement_around(source: &Source, span: Span, start: u32) -> Option<Expr> {
    let line = source.line_at(span.start as usize).1.start as u32;
    [start, line, 0].into_iter().find_map(|start| {
        let statements = Statements::of(source, span.source).starting_at(start).map_while(|it| match it.tree {
            Ok(tree) => (tree.span.start <= span.start).then_some(Some(tree)),
            Err(_) => (it.end <= span.start as usize).then_some(None),
        });
        statements.flatten().find(|tree| tree.at(span).is_some())
    })
}

impl Cuts {
    /// Cuts out some text, and with it any cuts inside it. None has been made further on.
    pub fn add(&mut self, cut: Cut) {
        let (start, end) = (cut.start as usize, cut.end as usize);
        // Parentheses keep what follows a blank, such as an index, touching it.
        let stand_in = match end - start {
            0 => return,
            1 => "?".into(),
            2 => "? ".into(),
            length => format!("(?{})", " ".repeat(length - 3)),
        };
        self.rest.replace_range(start..end, &stand_in);
        self.made.truncate(self.made.partition_point(|earlier| earlier.end <= cut.start));
        self.made.push(cut);
    }

    pub fn statements<'a>(&'a self, typed: &'a str, id: u32) -> Statements<'a> {
        Statements { typed, cuts: &self.made, ..Statements::new(&self.rest, id) }
    }
}

impl Statements<'_> {
    /// The answer that this `?` stands for, if any.
    pub(super) fn answer_at(&self, blank: Span) -> Option<Built<Expr>> {
        let next = self.cuts.get(self.cuts.partition_point(|cut| cut.end <= blank.start));
        let &Cut { start, end, is_text } = next.filter(|cut| cut.start <= blank.start)?;
        let span = Span { start, end, ..blank };
        Some(match is_text {
            true => Ok(Expr::new(Kind::Text(self.typed[start as usize..end as usize].into()), span)),
            false => read(self.typed, span),
        })
    }
}
