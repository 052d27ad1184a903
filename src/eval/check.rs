//! `check`: deciding a claim, and saying how a false one is false.

use super::collections::length;
use super::compile::{Code, Compiler};
use super::failure::{Locate, Run};
use super::{Event, Interpreter, Value};
use crate::diagnostic::{Severity, Span};
use crate::game::Relation;
use crate::render::Notation;
use crate::syntax::tree::{Comparison, Expr, Kind};

const SHOWN: usize = 300;
const MEMBERS_SHOWN: usize = 4;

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
}

/// A claim as a chain of comparisons, which may be empty.
struct Claim {
    first: Code,
    /// Each with the side, 0 or 1, that looks like someone's answer.
    links: Vec<(Comparison, Code, usize)>,
    span: Span,
}

/// A failed comparison.
struct Miss {
    comparison: Comparison,
    sides: [Value; 2],
    answer: usize,
}

/// How much an expression looks like a question rather than an answer.
fn work_in(expr: &Expr) -> u8 {
    match &expr.kind {
        Kind::Call(..) | Kind::Comprehension(..) | Kind::Index(..) => 1,
        _ => 0,
    }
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
        let mut compiled = Claim { first: self.compile(first)?, links: Vec::new(), span: claim.span };
        let mut left = first;
        for link in links {
            compiled.links.push((
                link.operator,
                self.compile(&link.operand)?,
                usize::from(work_in(&link.operand) <= work_in(left)),
            ));
            left = &link.operand;
        }
        Ok(Code::new(move |it| {
            it.effect()?;
            let mut check = Check { verdict: Verdict::Unanswered, span, label: None, sides: None, reasons: Vec::new() };
            match if is_blank { Ok(()) } else { it.decide(&compiled, &mut check).at(compiled.span) } {
                Err(failure) if failure.is(Severity::Unanswered) => {}
                decided => decided?,
            }
            if let Some(label) = &label {
                check.label = Some(label.run(it).and_then(|label| it.text(&label, Notation::Text))?);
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
            if !self.compare(comparison, &left, &right)? {
                holds = false;
                self.account_for(&Miss { comparison, sides: [left, right], answer }, check)?;
                break;
            }
            left = right;
        }
        check.verdict = if holds { Verdict::Passed } else { Verdict::Failed };
        Ok(())
    }

    fn account_for(&mut self, miss: &Miss, check: &mut Check) -> Run<()> {
        let [left, right] = &[self.shown_side(&miss.sides[0])?, self.shown_side(&miss.sides[1])?];
        let miss = &Miss { sides: [left.clone(), right.clone()], ..*miss };
        if !self.settings.hide_answers {
            check.sides = Some([self.shortened(left, SHOWN), self.shortened(right, SHOWN)]);
        }
        match miss.comparison {
            Comparison::Equal => {
                let subject = format!("the answer on the {}", ["left", "right"][miss.answer]);
                check.reasons = self.differences(&subject, &miss.sides[miss.answer], &miss.sides[1 - miss.answer])?;
            }
            Comparison::In => check.reasons.push("the left side is not in the right".into()),
            Comparison::NotIn => check.reasons.push("the left side is in the right".into()),
            Comparison::Unequal if !left.is_game() => check.reasons.push("the two sides are equal".into()),
            _ => {}
        }
        let is_order =
            !matches!(miss.comparison, Comparison::In | Comparison::NotIn) && left.is_game() && right.is_game();
        if is_order && !self.settings.hide_answers {
            let (symbol, words) = match self.relation(left, right)? {
                Relation::Less => ("<", "less than"),
                Relation::Equal => ("==", "equal to"),
                Relation::Greater => (">", "greater than"),
                Relation::Confused => ("||", "confused with"),
            };
            check.reasons.insert(
                0,
                format!(
                    "in fact {} {symbol} {}: the left side is {words} the right",
                    self.brief(left),
                    self.brief(right)
                ),
            );
        }
        Ok(())
    }

    /// A position that is compared is compared by value, so that is what is shown.
    fn shown_side(&mut self, side: &Value) -> Run<Value> {
        self.evaluated(side).and_then(|side| self.printable(&side))
    }

    /// How `answer` differs from `truth`.
    fn differences(&mut self, subject: &str, answer: &Value, truth: &Value) -> Run<Vec<String>> {
        let hidden = self.settings.hide_answers;
        let reason = match (answer, truth) {
            _ if answer.is_game() => match self.relation(answer, truth)? {
                Relation::Less => "is too small".into(),
                Relation::Greater => "is too large".into(),
                _ => "is confused with the right one: neither is greater".into(),
            },
            (Value::Set(answer), Value::Set(truth)) => {
                let [missing, extra] = [(truth, answer), (answer, truth)]
                    .map(|(a, b)| a.members.difference(&b.members).collect::<Vec<_>>());
                let listed = |members: &[&Value]| {
                    let shown: Vec<_> =
                        members.iter().take(MEMBERS_SHOWN).map(|member| self.shortened(member, SHOWN / 3)).collect();
                    let more = if members.len() > MEMBERS_SHOWN { ", ..." } else { "" };
                    if hidden { String::new() } else { format!(": {}{more}", shown.join(", ")) }
                };
                let count = |members: &[&Value]| {
                    format!("{} member{}", members.len(), if members.len() == 1 { "" } else { "s" })
                };
                let missing = (!missing.is_empty()).then(|| {
                    format!(
                        "{subject} is missing {}{}",
                        if hidden { "at least 1 member".into() } else { count(&missing) },
                        listed(&missing)
                    )
                });
                let extra =
                    (!extra.is_empty()).then(|| format!("{subject} has {} too many{}", count(&extra), listed(&extra)));
                return Ok(missing.into_iter().chain(extra).collect());
            }
            (Value::List(_) | Value::Range(_), _) if length(answer) != length(truth) => {
                format!("has too {} items", if length(answer) < length(truth) { "few" } else { "many" })
            }
            (Value::List(_) | Value::Range(_), _)
                if let Some((index, mine, right)) = self.first_difference(answer, truth)? =>
            {
                if subject.len() < SHOWN {
                    let mut reasons = self.differences(&format!("item {} of {subject}", index + 1), &mine, &right)?;
                    if !hidden && !mine.is_collection() {
                        reasons.iter_mut().for_each(|reason| {
                            *reason += &format!(" ({}, not {})", self.brief(&mine), self.brief(&right))
                        });
                    }
                    return Ok(reasons);
                }
                "is different".into()
            }
            _ => String::from("is different"),
        };
        Ok(vec![format!("{subject} {reason}")])
    }
}
