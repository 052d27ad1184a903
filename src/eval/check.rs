//! `check`: deciding a claim, and saying how a false one is false.

use super::answers::MovesAsked;
use super::collections::length;
use super::compare::is_of_kinds;
use super::compile::{Code, Compiler};
use super::failure::{Failure, Locate, Run};
use super::{Event, Interpreter, Value};
use crate::diagnostic::{Diagnostic, Severity, Span};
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
    /// Whether a report may quote the check, which can hold the right value.
    pub shows_source: bool,
}

/// A claim as a chain of comparisons, which may be empty.
struct Claim {
    first: Code,
    /// Each with the side, 0 or 1, that looks like someone's answer.
    links: Vec<(Comparison, Code, usize)>,
    span: Span,
}

/// A failed comparison, and the side, 0 or 1, that is the answer.
struct Miss {
    comparison: Comparison,
    sides: [Value; 2],
    answer: usize,
}

impl Miss {
    fn subject(&self) -> String {
        format!("the answer on the {}", ["left", "right"][self.answer])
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
                usize::from(self.work_in(&link.operand) <= self.work_in(left)),
            ));
            left = &link.operand;
        }
        Ok(Code::new(move |it| {
            it.effect()?;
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
                compared => compared.and_then(|_| self.account_for(&miss, check))?,
            }
            holds = false;
            break;
        }
        check.verdict = if holds { Verdict::Passed } else { Verdict::Failed };
        Ok(())
    }

    fn account_for(&mut self, miss: &Miss, check: &mut Check) -> Run<()> {
        let given = match &miss.sides[0] {
            // A set holds positions, and not their values.
            Value::Position(position, _) if matches!(miss.sides[1], Value::Set(_)) => self.written(position.clone()),
            side => self.shown_side(side)?,
        };
        let [left, right] = &[given, self.shown_side(&miss.sides[1])?];
        let miss = &Miss { sides: [left.clone(), right.clone()], ..*miss };
        if !self.settings.hide_answers {
            check.sides = Some([self.shortened(left, SHOWN), self.shortened(right, SHOWN)]);
        }
        match miss.comparison {
            Comparison::Equal => {
                check.reasons =
                    self.differences(&miss.subject(), &miss.sides[miss.answer], &miss.sides[1 - miss.answer])?;
            }
            Comparison::In if let Some(asked) = self.move_sets.question_of(right) => {
                check.reasons.push(format!("the move on the left is {}", self.fault_of_move(left, &asked)?))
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

    /// Comparing unlike kinds is bad input. On a sheet it is also just one wrong answer, and marking goes on.
    fn account_for_kinds(&mut self, miss: &Miss, error: Diagnostic, check: &mut Check) {
        self.tally.error_status = self.tally.error_status.max(Severity::Error.exit_status());
        check.reasons.push(format!("{} is of the wrong kind: {}", miss.subject(), error.message));
        check.reasons.extend(match self.move_sets.question_of(&miss.sides[1 - miss.answer]) {
            Some(_) if miss.comparison == Comparison::Equal => {
                Some("give the positions that the moves lead to, between braces".into())
            }
            _ => error.help.filter(|_| !self.settings.hide_answers),
        });
    }

    /// Why a move is not among those asked for.
    fn fault_of_move(&mut self, given: &Value, asked: &MovesAsked) -> Run<&'static str> {
        let options = self.search(|search| search.options(&asked.position, asked.player))?;
        let is_legal = options.into_iter().any(|option| self.written(option) == *given);
        Ok(if is_legal { "legal, but not winning" } else { "not legal" })
    }

    /// How a set of moves differs from the one that was asked for.
    fn wrong_moves(&mut self, missing: &[&Value], extra: &[&Value], asked: &MovesAsked) -> Run<Vec<String>> {
        let kind = if asked.only_winning { "winning" } else { "legal" };
        let mut reasons = match missing.len() {
            0 => Vec::new(),
            count if count == 1 || self.settings.hide_answers => {
                vec![format!("a {kind} move is missing{}", self.listed(missing))]
            }
            count => vec![format!("a {kind} move is missing, {count} in all{}", self.listed(missing))],
        };
        // These are the student's own, and wrong, so naming them gives nothing away.
        for given in extra.iter().take(MEMBERS_SHOWN) {
            let fault = self.fault_of_move(given, asked)?;
            reasons.push(format!("the move to {} is {fault}", self.abridged(given, SHOWN / 3)));
        }
        if extra.len() > MEMBERS_SHOWN {
            reasons.push(format!("wrong moves not listed: {}", extra.len() - MEMBERS_SHOWN));
        }
        Ok(reasons)
    }

    /// The first few members after a colon, unless answers are hidden.
    fn listed(&self, members: &[&Value]) -> String {
        if self.settings.hide_answers {
            return String::new();
        }
        let shown: Vec<_> =
            members.iter().take(MEMBERS_SHOWN).map(|member| self.shortened(member, SHOWN / 3)).collect();
        format!(": {}{}", shown.join(", "), if members.len() > MEMBERS_SHOWN { ", ..." } else { "" })
    }

    /// A position that is compared is compared by value, so that is what is shown.
    fn shown_side(&mut self, side: &Value) -> Run<Value> {
        self.evaluated(side).and_then(|side| self.printable(&side))
    }

    /// How `answer` differs from `truth`.
    fn differences(&mut self, subject: &str, answer: &Value, truth: &Value) -> Run<Vec<String>> {
        let (hidden, asked) = (self.settings.hide_answers, self.move_sets.question_of(truth));
        let reason = match (answer, truth) {
            _ if answer.is_game() => match self.relation(answer, truth)? {
                Relation::Less => "is too small".into(),
                Relation::Greater => "is too large".into(),
                _ => "is confused with the right one: neither is greater".into(),
            },
            (Value::Set(answer), Value::Set(truth)) => {
                let [missing, extra] = [(truth, answer), (answer, truth)]
                    .map(|(a, b)| a.members.difference(&b.members).collect::<Vec<_>>());
                if let Some(asked) = asked {
                    return self.wrong_moves(&missing, &extra, &asked);
                }
                let listed = |members| self.listed(members);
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
