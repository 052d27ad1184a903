//! A sheet's blanks one by one, for a front end that has a box for each.

use super::Sheet;
use super::survey::Survey;
use super::template::Template;
use crate::language::diagnostic::{Diagnostic, Source, Span};
use crate::language::event::Error;
use crate::language::event::exercise::{Blank, Filled};
use crate::language::syntax::tokens::{Kind, tokens};
use crate::language::syntax::tree;
use crate::language::syntax::{Statements, answers};
use crate::platform::budget::Limits;
use crate::teaching::check::blanks::Blank as Role;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// A blank, with the statement that it is in.
pub struct Gap<'a> {
    pub span: Span,
    pub blank: Blank,
    statement: &'a Template,
}

impl Gap<'_> {
    fn is_used_by(&self, statement: &Template) -> bool {
        self.statement.powers.assigned.iter().any(|name| statement.mentions.contains(name))
    }

    /// Why this text cannot stand in the blank, if it would not leave its statement whole.
    pub fn misfit(&self, sheet: &Source, answer: &str) -> Option<Error> {
        let ends_statement = |kind| matches!(kind, Kind::Comment | Kind::LineBreak);
        let Span { start, end, .. } = self.statement.extent;
        let (before, after) =
            (Span { end: self.span.start, start, ..self.span }, Span { start: self.span.end, end, ..self.span });
        // An answer that can be read by itself will be.
        let alone = answers::read(answer, Span { source: 0, start: 0, end: answer.len() as u32 });
        let is_operand = alone.is_ok_and(|alone| matches!(alone.kind, tree::Kind::Number(_) | tree::Kind::Text(_)));
        let filled = [sheet.slice(before), if is_operand { "0" } else { answer }, sheet.slice(after)].concat();
        let fault = match Statements::new(&filled, 0).map(|statement| statement.tree).collect::<Result<Vec<_>, _>>() {
            // The answer's own fault is clearer than what it makes of the sheet's text.
            Err(fault) => match Statements::new(answer, 0).find_map(|statement| statement.tree.err()) {
                Some(own) if !self.blank.is_relation => *own,
                _ => *fault,
            },
            Ok(all) if all.len() == 1 && !tokens(answer).any(|token| ends_statement(token.kind)) => return None,
            Ok(_) => Diagnostic::new("an answer is one expression, with no comment"),
        };
        Some(Error::of(&Diagnostic { labels: Vec::new(), ..fault }, &[]))
    }
}

impl Sheet {
    /// In the order of the text.
    pub fn gaps(&self) -> Vec<Gap<'_>> {
        let all = self.statements.iter().flat_map(|statement| statement.blanks.iter().map(move |it| (statement, it)));
        let gaps = all.enumerate().map(|(index, (statement, (span, role)))| {
            let name = statement.powers.assigned.first().filter(|_| statement.is_assignment).cloned();
            Gap { span: *span, blank: Blank { index, name, is_relation: matches!(role, Role::Relation) }, statement }
        });
        gaps.collect()
    }

    pub fn answers_in(&self, submission: &Source, limits: &Limits) -> Filled {
        let comparison = self.compare(submission, 0, &Default::default(), limits);
        let given: FxHashMap<_, _> = comparison.fits.iter().map(|fit| (fit.template, &fit.answers)).collect();
        let statements = self.statements.iter().enumerate().filter(|(index, _)| Some(*index) != self.seed);
        let blanks = statements.flat_map(|(index, statement)| (0..statement.blanks.len()).map(move |at| (index, at)));
        let answer = |(index, at): (usize, usize)| {
            let typed =
                given.get(&index).and_then(|answers| answers.get(at)).map_or("", |&span| submission.slice(span));
            let code = tokens(typed).filter(|token| token.kind != Kind::Comment);
            match &*code.map(|token| if token.kind == Kind::LineBreak { " " } else { token.text }).collect::<String>() {
                "?" => String::new(),
                "=" => "==".into(),
                answer => answer.into(),
            }
        };
        Filled {
            answers: blanks.map(answer).collect(),
            is_altered: comparison.alteration.is_some(),
            student: comparison.student,
        }
    }

    /// The first question that uses the variable which a blank is.
    pub fn first_user(&self, gap: &Gap, survey: &Survey) -> Option<usize> {
        survey.questions.iter().position(|set| {
            let statement = &self.statements[set.template];
            statement.extent.start >= gap.span.end && gap.is_used_by(statement)
        })
    }

    /// The blank to blame for an error on that line, if leaving it empty would change no mark.
    pub fn culprit(&self, line: usize, is_filled: &dyn Fn(usize) -> bool) -> Option<usize> {
        let statement = self.statements.iter().rfind(|statement| statement.line <= line)?;
        let own = self.gaps().into_iter().filter(|gap| std::ptr::eq(gap.statement, statement));
        let only = own.map(|gap| gap.blank.index).filter(|&index| is_filled(index)).exactly_one().ok();
        only.filter(|_| statement.is_single)
    }
}

/// The sheet with the answers put in. A refused one goes in a comment at the end.
pub fn filled(sheet: &Source, gaps: &[Gap], answers: &[&str], refusals: &[Option<Error>]) -> String {
    let (mut text, mut copied, mut notes) = (String::new(), 0, String::new());
    for ((gap, answer), refusal) in gaps.iter().zip(answers).zip(refusals).filter(|((_, answer), _)| !answer.is_empty())
    {
        if refusal.is_some() {
            let (line, answer) = (sheet.line_at(gap.span.start as usize).0, answer.split_whitespace().join(" "));
            notes += &format!("\n## Left out of line {line}, since it has an error: {answer}");
        } else {
            text.extend([&sheet.text[copied..gap.span.start as usize], answer]);
            copied = gap.span.end as usize;
        }
    }
    text + &sheet.text[copied..] + &notes + if notes.is_empty() { "" } else { "\n" }
}
