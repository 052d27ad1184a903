//! The notation of loopy games: labels, `2over` and `&`. Whether `pass` is a variable is known only when it runs.

use super::operators::{Level, infix, level};
use super::symbols::Infix;
use super::tree::{Expr, Kind};
use super::{Builder, Built, Pair, Rule, fault};
use crate::language::diagnostic::Span;
use rustc_hash::FxHashMap;

/// The labels whose braces are open. Each says whether it has been used, innermost last.
#[derive(Default)]
pub(super) struct Labels(FxHashMap<String, Vec<bool>>);

/// Whether these are a label and its game, where `mex{0, 2}` is a call.
pub(super) fn is_labelled(name: &Pair, braces: &Pair) -> bool {
    (name.as_rule(), braces.as_rule()) == (Rule::name, Rule::braces)
        && braces.clone().into_inner().any(|part| part.as_rule() == Rule::bars)
}

/// The `over` or `under` after a numeral. It is spelled out, so that no variable can change it.
pub(super) fn over_or_under(word: &str, span: Span) -> Expr {
    let at = |kind| Expr::new(kind, span);
    let (zero, pass) = (vec![at(Kind::Number(0.into()))], vec![at(Kind::Label(word.into()))]);
    let sides = if word == "over" { [zero, pass] } else { [pass, zero] };
    at(Kind::Labelled(word.into(), at(Kind::Game(sides)).into()))
}

impl<'a> Builder<'a> {
    pub(super) fn labelled(&mut self, name: &Pair<'a>, braces: Pair<'a>) -> Built<Expr> {
        let (label, span) = (name.as_str(), self.span(name).to(self.span(&braces)));
        let quoted = if braces.as_str().len() <= 24 { braces.as_str() } else { "{...}" };
        self.labels.0.entry(label.into()).or_default().push(false);
        let game = self.primary(braces)?;
        if self.labels.0.get_mut(label).and_then(Vec::pop) == Some(true) {
            return Ok(Expr::new(Kind::Labelled(label.into(), game.into()), span));
        }
        fault(
            format!("the label `{label}` is never used inside its braces"),
            self.span(name),
            format!("a call is written `{label}({quoted})`; a label is for a move back, as in `a{{0|{{a|0}}}}`"),
        )
    }

    /// A name, which inside a label's braces may be that label.
    pub(super) fn name_or_label(&mut self, name: &str) -> Kind {
        match self.labels.0.get_mut(name).and_then(|open| open.last_mut()) {
            Some(is_used) => {
                *is_used = true;
                Kind::Label(name.into())
            }
            None => Kind::Name(self.variable(name)),
        }
    }

    /// CGSuite binds `&` more tightly than `+`, so a sum beside the one at `index` must show how it is meant.
    pub(super) fn check_sides(&self, tokens: &[Pair<'a>], index: usize) -> Built<()> {
        let touches_next = |at: usize| tokens[at].as_span().end() == tokens[at + 1].as_span().start();
        let is_spaced = !touches_next(index - 1) && !touches_next(index);
        let operator = |at: usize| {
            let meaning: Infix = infix(tokens[at].as_str()).filter(|_| tokens[at].as_rule() != Rule::operand)?;
            (tokens[at].as_rule() != Rule::prefix).then_some((at, level(meaning)))
        };
        let is_inside = |(_, level): &(usize, Level)| *level > Level::Sides;
        let before = (0..index).rev().filter_map(operator).take_while(is_inside);
        let after = (index + 1..tokens.len()).filter_map(operator).take_while(is_inside);
        let is_plain = |at: usize| is_spaced && touches_next(at - 1) && touches_next(at);
        let Some((at, _)) = before.chain(after).find(|&(at, level)| level == Level::Sum && !is_plain(at)) else {
            return Ok(());
        };
        let sign = tokens[at].as_str();
        let help = match at < index {
            true => format!("add parentheses: `(a {sign} b) & c` or `a {sign} (b & c)`"),
            false => format!("add parentheses: `a & (b {sign} c)` or `(a & b) {sign} c`"),
        };
        let span = self.span(&tokens[at.min(index)]).to(self.span(&tokens[at.max(index)]));
        fault(format!("either the `{sign}` or the `&` could come first"), span, help)
    }
}
