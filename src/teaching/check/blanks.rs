//! Where the answers in a check are, and judging them. A sheet says where its blanks were; without one, cgt guesses.

use super::Claim;
use super::answers::Work;
use super::questions::Asked;
use super::written::{self, Answer, NOT_ONE_VALUE};
use crate::language::diagnostic::Span;
use crate::language::eval::{Interpreter, Run, Value};
use crate::language::syntax::answers::statement_around;
use crate::language::syntax::tokens::is_name;
use crate::language::syntax::tree::{Comparison, Kind, Numeral, Prefix};

/// What a blank stands for.
#[derive(Clone, Debug)]
pub enum Blank {
    Relation,
    /// A part of a function, which no literal could fill.
    Formula,
    Value(Wanted),
}

#[derive(Clone, Debug, Default)]
pub struct Wanted {
    /// What it is said to equal.
    pub question: Option<String>,
    /// Whether it is a member of a set, where a position is itself and not its value.
    pub takes_positions: bool,
    /// Whether it is a whole side of a check, or an item of one, so that a copy of the question could fill it.
    pub is_bare: bool,
}

/// Which side of a comparison has the blanks, and how.
#[derive(Clone, Debug)]
pub struct Layout {
    pub side: usize,
    pub holding: Holding,
}

#[derive(Clone, Debug)]
pub enum Holding {
    Whole,
    /// As items of a list that is written out. Each is reached by some indices, from 0.
    Items(Vec<Vec<usize>>),
    /// As all that is between the braces of a set.
    Members,
    Inside,
}

/// Where an operand is written, or for a variable, what it was given.
fn written_at(it: &mut Interpreter, operand: Span) -> Span {
    let text = it.output.source(operand).slice(operand).to_owned();
    is_name(&text).then(|| it.definition(&text)).flatten().unwrap_or(operand)
}

pub(super) fn typed(it: &mut Interpreter, operand: Span) -> String {
    let span = written_at(it, operand);
    it.output.source(span).slice(span).into()
}

pub(super) fn is_in_binary(it: &mut Interpreter, operand: Span) -> bool {
    written::parsed(&typed(it, operand)).is_some_and(|tree| {
        let unsigned = if let Kind::Prefix(Prefix::Minus, inner) = &tree.kind { inner } else { &tree };
        matches!(unsigned.kind, Kind::Number(_)) && unsigned.numeral == Numeral::Binary
    })
}

/// With no sheet, the answer is taken to be on the right, unless just the left is a plain value.
fn guessed_fault(it: &mut Interpreter, claim: &Claim, start: u32, sides: &[Value; 2]) -> Run<Option<String>> {
    let ([(comparison, ..)], &[(left, left_work), (right, right_work)]) = (&claim.links[..], &claim.operands[..])
    else {
        return Ok(None);
    };
    let is_left = left_work <= Work::Listed && left_work < right_work && !is_in_binary(it, left);
    let side = match comparison {
        Comparison::In => 0,
        Comparison::Equal => usize::from(!is_left),
        _ => return Ok(None),
    };
    let found = [left, right].map(|operand| {
        let span = written_at(it, operand);
        let start =
            if span == operand { start } else { it.output.source(span).line_at(span.start as usize).1.start as u32 };
        statement_around(it.output.source(span), span, start).zip(Some(span))
    });
    let trees = found.each_ref().map(|found| found.as_ref().and_then(|(statement, span)| statement.at(*span)));
    let Some(tree) = trees[side] else { return Ok(Some(NOT_ONE_VALUE.into())) };
    let is_equation = *comparison == Comparison::Equal;
    let (question, truth) = (trees[1 - side].filter(|_| is_equation), is_equation.then_some(&sides[1 - side]));
    written::fault(it, &Answer { tree, question, truth, takes_positions: !is_equation })
}

/// Why a true claim does not count. `sides` are the last that it compared, unless one was a word or a genus as it stood.
pub(super) fn fault_in_writing(
    it: &mut Interpreter,
    claim: &Claim,
    asked: &Asked,
    sides: Option<&[Value; 2]>,
) -> Run<Option<String>> {
    let Some(answers) = &asked.answers else {
        let sides = sides.filter(|_| asked.is_written == Some(true));
        return sides.map_or(Ok(None), |sides| guessed_fault(it, claim, asked.span.start, sides));
    };
    let truth = match &asked.layout {
        Some(Layout { side, holding: Holding::Whole }) => sides.map(|sides| &sides[1 - side]),
        _ => None,
    };
    let is_spelled = sides.is_none() && !claim.links.is_empty();
    for (text, blank) in answers {
        let fault = match blank {
            Blank::Relation => written::fault_of_relation(text),
            Blank::Value(wanted) if asked.is_written.unwrap_or(wanted.is_bare) && !(is_spelled && wanted.is_bare) => {
                let (question, takes_positions) =
                    (wanted.question.as_deref().and_then(written::parsed), wanted.takes_positions);
                let (question, truth) = (question.as_ref(), truth.filter(|_| wanted.question.is_some()));
                match written::parsed(text) {
                    Some(tree) => written::fault(it, &Answer { tree: &tree, question, truth, takes_positions })?,
                    None => Some(NOT_ONE_VALUE.into()),
                }
            }
            _ => None,
        };
        if fault.is_some() {
            return Ok(fault);
        }
    }
    Ok(None)
}
