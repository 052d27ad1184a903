//! The statement `check`: deciding a claim.

pub mod answers;
pub mod blanks;
pub mod hiding;
mod loopy;
mod misere;
pub mod questions;
mod reasons;
pub mod scoring;
mod spellings;
mod ups;
mod written;

use crate::language::diagnostic::{Diagnostic, Severity, Span, Subject};
use crate::language::eval::compile::Compiler;
use crate::language::eval::compile::outcome_names::hidden_outcome;
use crate::language::eval::failure::{Failure, Locate, Run};
use crate::language::eval::provenance::Traced;
use crate::language::eval::{Code, Interpreter, Value};
use crate::language::event::{Check, Event, Place, Verdict};
use crate::language::render::report;
use crate::language::syntax::tree::{Argument, Comparison, Expr, Kind};
use crate::search::Provenance;
use answers::{Work, question_of, work_in};
use blanks::Holding;
use questions::{Asked, Questions, Terms};
use reasons::{Miss, account_for, account_for_kinds};
use spellings::Reading;
use ups::{Misplaced, misplaced_ups, note_on_ups};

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

enum Decision {
    /// With the last sides that were compared, unless one was taken as it was typed.
    Holds(Option<[Value; 2]>),
    /// It is no comparison, and is false.
    Fails,
    /// With the error, if the sides are of kinds that cannot be compared.
    Misses(Box<Miss>, Option<Box<Diagnostic>>),
    Unanswered,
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
        let (label, left, right, reasons, correction, question) = Default::default();
        let mut check =
            Check { verdict: Verdict::Unanswered, label, left, right, reasons, place, quoted, correction, question };
        let decided = match (!is_blank).then(|| decide(it, &compiled).at(compiled.span)) {
            Some(Err(failure)) if failure.is(Severity::Unanswered) => {
                // The blank is elsewhere, so this line may spell out what belongs in it.
                check.quoted = None;
                try_out(it, &compiled)
            }
            decided => decided.unwrap_or_else(|| try_out(it, &compiled)),
        };
        let asked = match terms.ask(it) {
            Ok(asked) => asked,
            Err(failure) => return Err(decided.err().unwrap_or(failure)),
        };
        if let Err(mut failure) = decided.and_then(|decision| judge(it, &compiled, decision, &asked, &mut check)) {
            failure.0.iter_mut().for_each(|error| error.question = asked.question.clone());
            // On a sheet, an error costs one question, and not the rest of a loop.
            let goes_on = it.options.keep_going && it.state::<Questions>().examiner.is_some();
            if !(goes_on && failure.is(Severity::Error) && it.output.tally.output_failure.is_none()) {
                return Err(failure);
            }
            it.output.report(&failure.or_at(compiled.span).into_diagnostic());
            return Ok(Value::Nothing);
        }
        if check.verdict == Verdict::Failed {
            check.reasons.extend(hidden_outcome(it, &outcome_names, compiled.span));
        }
        (check.label, check.question) = (asked.question.label.clone(), asked.question);
        it.output.tally.checks[check.verdict as usize] += 1;
        it.output.emit(&Event::Check(check)).map(|()| Value::Nothing)
    }))
}

/// What becomes of a claim with a blank. A survey works out the sides that it can, to find the sheet's own faults.
fn try_out(it: &mut Interpreter, claim: &Claim) -> Run<Decision> {
    if it.state::<Questions>().are_tried_out {
        for side in [&claim.first].into_iter().chain(claim.links.iter().map(|(_, side, _)| side)) {
            side.run(it).err().filter(|failure| !failure.is(Severity::Unanswered)).map_or(Ok(()), Err).at(claim.span)?;
        }
    }
    Ok(Decision::Unanswered)
}

/// Gives the check its verdict, and the reasons for that.
fn judge(it: &mut Interpreter, claim: &Claim, decision: Decision, asked: &Asked, check: &mut Check) -> Run<()> {
    let missed = match decision {
        Decision::Unanswered => return Ok(()),
        Decision::Holds(sides) => {
            check.reasons.extend(blanks::fault_in_writing(it, claim, asked, sides.as_ref()).at(claim.span)?);
            check.verdict = if check.reasons.is_empty() { Verdict::Passed } else { Verdict::Failed };
            return Ok(());
        }
        Decision::Fails => None,
        Decision::Misses(miss, error) => Some((miss, error)),
    };
    check.verdict = Verdict::Failed;
    let Some((mut miss, error)) = missed else { return Ok(()) };
    if let Some(layout) = &asked.layout {
        (miss.answer, miss.holding) = (layout.side, layout.holding.clone());
    }
    if let Some(error) = error {
        account_for_kinds(it, &miss, *error, check);
        return Ok(());
    }
    account_for(it, &miss, check).at(claim.span)?;
    check.reasons.extend(note_on_ups(it, &miss, claim.ups.as_ref()).at(claim.span)?);
    Ok(())
}

/// The value of a side of an equation. What is typed may be a word or a genus, if that is what the `other` side is.
fn side(it: &mut Interpreter, code: &Code, span: Span, other: &Value) -> Run<(Traced, Reading)> {
    let as_typed = |value| ((value, Provenance::WRITTEN), Reading::AsTyped);
    if let Some(genus) = spellings::genus(it, span, other) {
        return Ok(as_typed(genus));
    }
    match code.traced(it) {
        Err(failure) if failure.is(Severity::Error) => spellings::word(it, span, other).map(as_typed).ok_or(failure),
        traced => Ok((traced?, Reading::Usual)),
    }
}

fn decide(it: &mut Interpreter, claim: &Claim) -> Run<Decision> {
    scoring::forget_score(it);
    let ((mut left, mut of_left), mut reading) = match (claim.first.traced(it), &claim.links[..]) {
        (Err(failure), [(Comparison::Equal, right, _)]) if failure.is(Severity::Error) => {
            let (span, right) =
                (claim.operands[0].0, spellings::name_at(it, claim.operands[0].0).map(|_| right.run(it)));
            let word = right.and_then(|right| spellings::word(it, span, &right.ok()?)).ok_or(failure)?;
            ((word, Provenance::WRITTEN), Reading::AsTyped)
        }
        (first, _) => (first?, Reading::Usual),
    };
    let mut decision = if claim.links.is_empty() && !left.truth()? { Decision::Fails } else { Decision::Holds(None) };
    for (&(comparison, ref operand, answer), places) in claim.links.iter().zip(claim.operands.windows(2)) {
        let ((right, of_right), own) = match comparison {
            Comparison::Equal => side(it, operand, places[1].0, &left)?,
            _ => (operand.traced(it)?, Reading::Usual),
        };
        let mut compared = it.with_operands(of_left.and(of_right), |it| it.compare(comparison, &left, &right));
        let mut sides = [left, right];
        reading = reading.max(own);
        if !matches!(compared, Ok(true))
            && let Some(meant) = spellings::as_meant(it, comparison, &mut sides, [places[0].0, places[1].0])?
        {
            (compared, reading) = (it.compare(comparison, &sides[0], &sides[1]), reading.max(meant));
        }
        let unlike = match compared {
            Ok(true) => {
                (left, of_left) = (sides[1].clone(), of_right);
                decision = Decision::Holds((reading != Reading::AsTyped).then_some(sides));
                continue;
            }
            Err(Failure(Some(error)))
                if it.options.confined_to.is_some()
                    && error.labels.is_empty()
                    && error.subject == Some(Subject::UnlikeKinds) =>
            {
                Some(error)
            }
            compared => compared.map(|_| None)?,
        };
        // A set of moves that the program found is the question, however it is written.
        let answer = match sides.each_ref().map(|side| question_of(it, side).is_some()) {
            [true, false] => 1,
            [false, true] => 0,
            _ => answer,
        };
        let miss = Miss { comparison, sides, answer, holding: Holding::Whole, is_binary: reading == Reading::Binary };
        return Ok(Decision::Misses(miss.into(), unlike));
    }
    Ok(decision)
}
