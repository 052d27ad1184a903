//! Saying how a false claim is false.

use super::Check;
use super::answers::MovesAsked;
use crate::diagnostic::{Diagnostic, Severity};
use crate::eval::failure::Run;
use crate::eval::value::collections::length;
use crate::eval::{Interpreter, Value};
use crate::game::Relation;
use crate::syntax::tree::Comparison;

const SHOWN: usize = 300;

const MEMBERS_SHOWN: usize = 4;

/// A failed comparison, and the side, 0 or 1, that is the answer.
pub struct Miss {
    pub comparison: Comparison,
    pub sides: [Value; 2],
    pub answer: usize,
}

impl Miss {
    fn subject(&self) -> String {
        format!("the answer on the {}", ["left", "right"][self.answer])
    }
}

impl Interpreter {
    pub(super) fn account_for(&mut self, miss: &Miss, check: &mut Check) -> Run<()> {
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
                if left.as_heap().is_some_and(|size| right.as_heap() == Some(size)) {
                    check
                        .reasons
                        .push("one side is a number, and the other the nimber of that size: mind the star".into());
                }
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
    pub(super) fn account_for_kinds(&mut self, miss: &Miss, error: Diagnostic, check: &mut Check) {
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
