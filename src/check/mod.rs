//! The statement `check`: deciding a claim.

pub mod answers;
pub mod hiding;
mod loopy;
mod misere;
pub mod questions;
mod reasons;
mod spellings;
mod ups;
pub mod written;

use crate::diagnostic::{Severity, Span, Subject};
use crate::eval::compile::Compiler;
use crate::eval::compile::outcome_names::hidden_outcome;
use crate::eval::failure::{Failure, Locate, Run};
use crate::eval::{Code, Interpreter, Value};
use crate::event::{Check, Event, Place, Verdict};
use crate::render::report;
use crate::syntax::tree::{Argument, Comparison, Expr, Kind};
use crate::syntax::{is_binary_numeral, tokens::is_name};
use answers::{Work, question_of, work_in};
use questions::{Asked, Terms};
use reasons::{Miss, account_for, account_for_kinds};
use ups::{Misplaced, misplaced_ups, note_on_ups};
use written::Blank;

const QUOTED_BYTES: usize = 160;

/// A claim as a chain of comparisons, which may be empty.
struct Claim {
    first: Code,
    /// Each with the side, 0 or 1, that looks like someone's answer.
    links: Vec<(Comparison, Code, usize)>,
    span: Span,
    /// Where each operand is, and how much work it looks like.
    operands: Vec<(Span, Work)>,
    /// The first number in it that stands before a single up or down, as a count of them might.
    ups: Option<Misplaced>,
}

pub fn compile(
    compiler: &mut Compiler,
    claim: &Expr,
    label: Option<&Expr>,
    settings: &[Argument],
    span: Span,
) -> Run<Code> {
    let terms = Terms::compile(compiler, label, settings, span)?;
    // A blank gives nothing away: its claim is not even evaluated.
    let is_blank = claim.contains(|kind| matches!(kind, Kind::Unanswered));
    let (first, links) = match &claim.kind {
        Kind::Compare(first, links) => (&**first, &links[..]),
        _ => (claim, &[][..]),
    };
    let mentioned = compiler.outcome_names().len();
    let operands = [first].into_iter().chain(links.iter().map(|link| &link.operand));
    let operands = operands.map(|operand| (operand.span, work_in(compiler, operand))).collect();
    let (first, ups) = (compiler.compile(first)?, misplaced_ups(claim));
    let mut compiled = Claim { first, links: Vec::new(), span: claim.span, operands, ups };
    for (index, link) in links.iter().enumerate() {
        let answer = usize::from(compiled.operands[index + 1].1 <= compiled.operands[index].1);
        compiled.links.push((link.operator, compiler.compile(&link.operand)?, answer));
    }
    let outcome_names = compiler.outcome_names()[mentioned..].to_vec();
    Ok(Code::new(move |it| {
        if it.output.is_previewing {
            it.output.effect()?;
        }
        let (source, place) = (it.output.source(span), Place::of(span, &it.output.sources));
        let quoted = (!it.options.hide_answers).then(|| report::excerpt(source.slice(span), QUOTED_BYTES));
        let (label, left, right, reasons, answer, question) = Default::default();
        let mut check =
            Check { verdict: Verdict::Unanswered, label, left, right, reasons, place, quoted, answer, question };
        let decided = if is_blank { Ok(()) } else { decide(it, &compiled, &mut check).at(compiled.span) };
        let asked = match (decided, terms.ask(it)) {
            // The blank is elsewhere, so this line may spell out what belongs in it.
            (Err(failure), asked) if failure.is(Severity::Unanswered) => asked.inspect(|_| check.quoted = None)?,
            (Err(mut failure), Ok(asked)) => {
                failure.0.iter_mut().for_each(|error| error.question = asked.question.clone());
                return Err(failure);
            }
            (decided, asked) => decided.and(asked)?,
        };
        if check.verdict == Verdict::Failed {
            check.reasons.extend(hidden_outcome(it, &outcome_names, compiled.span));
        }
        if check.verdict == Verdict::Passed
            && let Some(fault) = fault_in_writing(it, &compiled, &asked).at(compiled.span)?
        {
            (check.verdict, check.reasons) = (Verdict::Failed, vec![fault]);
        }
        (check.label, check.question) = (asked.question.label.clone(), asked.question);
        it.output.tally.checks[check.verdict as usize] += 1;
        it.output.emit(&Event::Check(check)).map(|()| Value::Nothing)
    }))
}

/// The text of an operand, or for a variable that of what it was given.
fn typed(it: &mut Interpreter, operand: Span) -> String {
    let text = it.output.source(operand).slice(operand).to_owned();
    let definition = is_name(&text).then(|| it.definition(&text)).flatten();
    definition.map_or(text, |value| it.output.source(value).slice(value).into())
}

/// With no sheet to say where the blank was, it is taken to be on the right, unless just the left is a plain value.
fn likely_answer(it: &mut Interpreter, claim: &Claim) -> Option<(String, Blank)> {
    let ([(comparison, ..)], &[(left, left_work), (right, right_work)]) = (&claim.links[..], &claim.operands[..])
    else {
        return None;
    };
    let (left, right) = (typed(it, left), typed(it, right));
    let is_left = left_work <= Work::Listed && left_work < right_work && !is_binary_numeral(&left);
    let (answer, question) = match comparison {
        Comparison::In => (left, None),
        Comparison::Equal if is_left => (left, Some(right)),
        Comparison::Equal => (right, Some(left)),
        _ => return None,
    };
    Some((answer, Blank::Value { takes_positions: question.is_none(), question }))
}

/// Why a true claim does not count.
fn fault_in_writing(it: &mut Interpreter, claim: &Claim, asked: &Asked) -> Run<Option<String>> {
    let guessed =
        Vec::from_iter((asked.is_written && asked.answers.is_none()).then(|| likely_answer(it, claim)).flatten());
    let mut faults = asked
        .answers
        .as_ref()
        .unwrap_or(&guessed)
        .iter()
        .map(|(answer, blank)| written::fault(it, answer, blank, asked.is_written));
    faults.find_map(Result::transpose).transpose()
}

/// The sides as they were meant, where one is an answer that is written as another kind of value.
fn as_meant(it: &mut Interpreter, comparison: Comparison, mut sides: [Value; 2], places: [Span; 2]) -> Run<[Value; 2]> {
    for (answer, question) in [(0, 1), (1, 0)] {
        if let (Comparison::Equal, Some(number)) = (comparison, spellings::binary_digits(&sides[question]))
            && sides[answer].is_number()
            && is_binary_numeral(&typed(it, places[answer]))
        {
            sides[question] = number;
        }
        let Some(asked) = question_of(it, &sides[question]).filter(|_| question_of(it, &sides[answer]).is_none())
        else {
            continue;
        };
        let meant = |it: &mut Interpreter, given| spellings::moves_meant(it, given, &sides[question], &asked);
        sides[answer] = match (comparison, &sides[answer]) {
            (Comparison::In, given) if answer == 0 => meant(it, given)?.swap_remove(0),
            (Comparison::Equal, Value::Set(given)) => {
                let moves = given.members.iter().map(|given| meant(it, given)).collect::<Run<Vec<_>>>()?;
                it.set_of(moves.concat())?
            }
            _ => continue,
        };
    }
    Ok(sides)
}

fn decide(it: &mut Interpreter, claim: &Claim, check: &mut Check) -> Run<()> {
    let (mut left, mut of_left) = claim.first.traced(it)?;
    let mut holds = !claim.links.is_empty() || left.truth()?;
    for (&(comparison, ref operand, answer), places) in claim.links.iter().zip(claim.operands.windows(2)) {
        let (mut right, of_right) = operand.traced(it)?;
        let mut compared = it.with_operands(of_left.and(of_right), |it| it.compare(comparison, &left, &right));
        if !matches!(compared, Ok(true))
            && [&left, &right].iter().any(|side| side.is_text() || matches!(side, Value::Set(_)))
        {
            [left, right] = as_meant(it, comparison, [left, right], [places[0].0, places[1].0])?;
            compared = it.compare(comparison, &left, &right);
        }
        if let Ok(true) = compared {
            (left, of_left) = (right, of_right);
            continue;
        }
        let sides = [left, right];
        // A set of moves that the program found is the question, however it is written.
        let answer = match sides.each_ref().map(|side| question_of(it, side).is_some()) {
            [true, false] => 1,
            [false, true] => 0,
            _ => answer,
        };
        let miss = Miss { comparison, sides, answer };
        match compared {
            Err(Failure(Some(error)))
                if it.options.confined_to.is_some()
                    && error.labels.is_empty()
                    && error.subject == Some(Subject::UnlikeKinds) =>
            {
                account_for_kinds(it, &miss, *error, check)
            }
            compared => {
                compared.and_then(|_| account_for(it, &miss, check))?;
                check.reasons.extend(note_on_ups(it, &miss, claim.ups.as_ref())?);
            }
        }
        holds = false;
        break;
    }
    check.verdict = if holds { Verdict::Passed } else { Verdict::Failed };
    Ok(())
}
