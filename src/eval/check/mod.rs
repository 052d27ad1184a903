//! The statement `check`: deciding a claim.

pub mod answers;
pub mod hiding;
mod reasons;
mod report;
mod ups;

use super::compare::is_of_kinds;
use super::compile::{Code, Compiler};
use super::failure::{Failure, Locate, Run};
use super::{Event, Interpreter, Value};
use crate::diagnostic::{Severity, Span};
use crate::render::Notation;
use crate::syntax::tree::{Comparison, Expr, Kind};
use reasons::Miss;
use ups::{Misplaced, misplaced_ups};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    Failed,
    Unanswered,
}

#[derive(Clone, Debug)]
pub struct Check {
    pub verdict: Verdict,
    pub span: Span,
    pub label: Option<String>,
    /// The two sides of the comparison that failed, unless answers are hidden.
    pub sides: Option<[String; 2]>,
    pub reasons: Vec<String>,
    /// Whether a report may quote the check, which can hold the right value.
    pub shows_source: bool,
}

/// A claim as a chain of comparisons, which may be empty.
struct Claim {
    first: Code,
    /// Each with the side, 0 or 1, that looks like someone's answer.
    links: Vec<(Comparison, Code, usize)>,
    span: Span,
    /// The first number in it that stands before a single up or down, as a count of them might.
    ups: Option<Misplaced>,
}

impl Compiler {
    pub(super) fn check(&mut self, claim: &Expr, label: Option<&Expr>, span: Span) -> Run<Code> {
        let label = label.map(|label| self.compile(label)).transpose()?;
        // A blank gives nothing away: its claim is not even evaluated.
        let is_blank = claim.contains(|kind| matches!(kind, Kind::Unanswered));
        let (first, links) = match &claim.kind {
            Kind::Compare(first, links) => (&**first, &links[..]),
            _ => (claim, &[][..]),
        };
        let mentioned = self.scope().outcome_names.len();
        let mut compiled =
            Claim { first: self.compile(first)?, links: Vec::new(), span: claim.span, ups: misplaced_ups(claim) };
        let mut left = first;
        for link in links {
            compiled.links.push((
                link.operator,
                self.compile(&link.operand)?,
                usize::from(self.work_in(&link.operand) <= self.work_in(left)),
            ));
            left = &link.operand;
        }
        let outcome_names = self.scope().outcome_names[mentioned..].to_vec();
        Ok(Code::new(move |it| {
            if it.previewing {
                it.effect()?;
            }
            let shows_source = !it.settings.hide_answers;
            let mut check = Check {
                verdict: Verdict::Unanswered,
                span,
                label: None,
                sides: None,
                reasons: Vec::new(),
                shows_source,
            };
            match if is_blank { Ok(()) } else { it.decide(&compiled, &mut check).at(compiled.span) } {
                // The blank is elsewhere, so this line may spell out what belongs in it.
                Err(failure) if failure.is(Severity::Unanswered) => check.shows_source = false,
                decided => decided?,
            }
            if check.verdict == Verdict::Failed {
                check.reasons.extend(it.hidden_outcome(&outcome_names, compiled.span));
            }
            match label.as_ref().map(|label| label.run(it).and_then(|label| it.text(&label, Notation::Text))) {
                Some(Err(failure)) if failure.is(Severity::Unanswered) => {}
                label => check.label = label.transpose()?,
            }
            it.tally.checks[check.verdict as usize] += 1;
            it.emit(Event::Check(&check)).map(|()| Value::Nothing)
        }))
    }
}

impl Interpreter {
    fn decide(&mut self, claim: &Claim, check: &mut Check) -> Run<()> {
        let mut left = claim.first.run(self)?;
        let mut holds = !claim.links.is_empty() || left.truth()?;
        for &(comparison, ref operand, answer) in &claim.links {
            let right = operand.run(self)?;
            let compared = self.compare(comparison, &left, &right);
            if let Ok(true) = compared {
                left = right;
                continue;
            }
            let sides = [left, right];
            // A set of moves that the program found is the question, however it is written.
            let answer = match sides.each_ref().map(|side| self.move_sets.question_of(side).is_some()) {
                [true, false] => 1,
                [false, true] => 0,
                _ => answer,
            };
            let miss = Miss { comparison, sides, answer };
            match compared {
                Err(Failure(Some(error))) if self.settings.confined_to.is_some() && is_of_kinds(&error) => {
                    self.account_for_kinds(&miss, *error, check)
                }
                compared => {
                    compared.and_then(|_| self.account_for(&miss, check))?;
                    check.reasons.extend(self.note_on_ups(&miss, claim.ups.as_ref())?);
                }
            }
            holds = false;
            break;
        }
        check.verdict = if holds { Verdict::Passed } else { Verdict::Failed };
        Ok(())
    }
}
