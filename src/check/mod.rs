//! The statement `check`: deciding a claim.

pub mod answers;
pub mod hiding;
mod loopy;
mod misere;
mod reasons;
mod ups;

use crate::diagnostic::{Severity, Span, Subject};
use crate::eval::compile::Compiler;
use crate::eval::compile::outcome_names::hidden_outcome;
use crate::eval::display;
use crate::eval::failure::{Failure, Locate, Run};
use crate::eval::{Code, Interpreter, Value};
use crate::event::{Check, Event, Place, Verdict};
use crate::render::{Notation, report};
use crate::syntax::tree::{Comparison, Expr, Kind};
use answers::{question_of, work_in};
use reasons::{Miss, account_for, account_for_kinds};
use ups::{Misplaced, misplaced_ups, note_on_ups};

const QUOTED_BYTES: usize = 160;

/// A claim as a chain of comparisons, which may be empty.
struct Claim {
    first: Code,
    /// Each with the side, 0 or 1, that looks like someone's answer.
    links: Vec<(Comparison, Code, usize)>,
    span: Span,
    /// The first number in it that stands before a single up or down, as a count of them might.
    ups: Option<Misplaced>,
}

pub fn compile(compiler: &mut Compiler, claim: &Expr, label: Option<&Expr>, span: Span) -> Run<Code> {
    let label = label.map(|label| compiler.compile(label)).transpose()?;
    // A blank gives nothing away: its claim is not even evaluated.
    let is_blank = claim.contains(|kind| matches!(kind, Kind::Unanswered));
    let (first, links) = match &claim.kind {
        Kind::Compare(first, links) => (&**first, &links[..]),
        _ => (claim, &[][..]),
    };
    let mentioned = compiler.outcome_names().len();
    let mut compiled =
        Claim { first: compiler.compile(first)?, links: Vec::new(), span: claim.span, ups: misplaced_ups(claim) };
    let mut left = first;
    for link in links {
        compiled.links.push((
            link.operator,
            compiler.compile(&link.operand)?,
            usize::from(work_in(compiler, &link.operand) <= work_in(compiler, left)),
        ));
        left = &link.operand;
    }
    let outcome_names = compiler.outcome_names()[mentioned..].to_vec();
    Ok(Code::new(move |it| {
        if it.output.is_previewing {
            it.output.effect()?;
        }
        let (source, place) = (it.output.source(span), Place::of(span, &it.output.sources));
        let quoted = (!it.options.hide_answers).then(|| report::excerpt(source.slice(span), QUOTED_BYTES));
        let (label_text, left, right, reasons) = Default::default();
        let mut check = Check { verdict: Verdict::Unanswered, label: label_text, left, right, reasons, place, quoted };
        match if is_blank { Ok(()) } else { decide(it, &compiled, &mut check).at(compiled.span) } {
            // The blank is elsewhere, so this line may spell out what belongs in it.
            Err(failure) if failure.is(Severity::Unanswered) => check.quoted = None,
            decided => decided?,
        }
        if check.verdict == Verdict::Failed {
            check.reasons.extend(hidden_outcome(it, &outcome_names, compiled.span));
        }
        match label.as_ref().map(|label| label.run(it).and_then(|label| display::text(it, &label, Notation::Text))) {
            Some(Err(failure)) if failure.is(Severity::Unanswered) => {}
            label => check.label = label.transpose()?,
        }
        it.output.tally.checks[check.verdict as usize] += 1;
        it.output.emit(&Event::Check(check)).map(|()| Value::Nothing)
    }))
}

fn decide(it: &mut Interpreter, claim: &Claim, check: &mut Check) -> Run<()> {
    let mut left = claim.first.run(it)?;
    let mut holds = !claim.links.is_empty() || left.truth()?;
    for &(comparison, ref operand, answer) in &claim.links {
        let right = operand.run(it)?;
        let compared = it.compare(comparison, &left, &right);
        if let Ok(true) = compared {
            left = right;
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
