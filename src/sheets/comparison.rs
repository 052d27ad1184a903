//! Whether a submission is the sheet with only its blanks filled in, and which of its questions still stand if not.

use super::roles::checks;
use super::template::{Imported, Names, Powers, Starts, free_names, is_drawing, squeezed};
use super::{Sheet, reads};
use crate::builtins;
use crate::language::diagnostic::{Cut, Cuts, Diagnostic, Severity, Source, Span};
use crate::language::syntax::tokens::{self, tokens};
use crate::language::syntax::tree::{Comparison as Relation, Expr, Kind};
use crate::language::syntax::{Statements, answers, skip_gap};
use crate::platform::budget::Limits;
use crate::teaching::check::blanks::Blank;
use crate::teaching::check::questions::commented_endings;
use rustc_hash::{FxHashMap, FxHashSet};

/// How many of the sheet's statements a broken one is compared with, from the next on.
const LOOKED_AHEAD: usize = 16;

/// A statement of a submission that is one of the sheet's.
pub struct Fit {
    pub extent: Span,
    pub template: usize,
    /// What is in each blank.
    pub answers: Vec<Span>,
    /// Where each of its checks starts.
    pub checks: Vec<u32>,
    /// The earlier fits whose answers it depends on.
    pub needs: Vec<usize>,
    /// Whether all that it depends on is as the sheet has it.
    pub is_sound: bool,
}

#[derive(Default)]
pub struct Comparison {
    /// In the submission's order.
    pub fits: Vec<Fit>,
    /// A warning at the first place where the submission departs from the sheet.
    pub alteration: Option<Diagnostic>,
    /// What is in the blank of `seed(?)`.
    pub student: Option<String>,
    /// The answers and the broken statements that are read by themselves.
    pub cuts: Cuts,
    /// Whether it may try to open files that the sheet does not.
    pub opens_files: bool,
}

struct Comparer<'a> {
    sheet: &'a Sheet,
    submission: &'a Source,
    imported: &'a Imported,
    found: Comparison,
    is_used: Vec<bool>,
    /// The statement of the sheet that should come next.
    next: usize,
    /// The names that may not have the values that the sheet gives them.
    spoilt: Names,
    /// Whether later draws may give other numbers than the sheet's would.
    are_draws_spoilt: bool,
    /// Whether the last fit is only a guess at what a broken statement was.
    is_last_lost: bool,
    /// For each name, the fits whose answers went into its value.
    made_from: FxHashMap<String, FxHashSet<usize>>,
    /// The names that scratch work has given values.
    scratch: Names,
}

impl Sheet {
    /// `id` is the submission's number among the sources, and `imported` the names that the sheet's imports use.
    pub fn compare(&self, submission: &Source, id: u32, imported: &Imported, limits: &Limits) -> Comparison {
        let (next, spoilt, are_draws_spoilt, is_last_lost, made_from, scratch) = Default::default();
        let is_used = vec![false; self.statements.len()];
        let found =
            Comparison { cuts: Cuts { rest: submission.text.clone(), made: Vec::new() }, ..Comparison::default() };
        let mut comparer = Comparer {
            sheet: self,
            submission,
            imported,
            found,
            is_used,
            next,
            spoilt,
            are_draws_spoilt,
            is_last_lost,
            made_from,
            scratch,
        };
        let from = |start| Statements::new(&submission.text, id).within(limits).starting_at(start);
        let (mut rest, mut start) = (from(0), 0);
        while let Some(statement) = rest.next() {
            let mut extent = Span { source: id, start, end: statement.end as u32 };
            match statement.tree {
                Ok(tree) => comparer.statement(&tree, extent),
                Err(error) if error.severity == Severity::Limit => comparer.lost(extent),
                Err(_) => {
                    if let Some(end) = comparer.start_of_next(extent) {
                        (extent.end, rest) = (end, from(end));
                    }
                    comparer.broken_statement(extent);
                }
            }
            start = extent.end;
        }
        let end = submission.text.trim_end().len() as u32;
        if comparer.next < self.statements.len() {
            comparer.note_missing(Span { source: id, start: end, end });
        }
        let opens_files = comparer.found.alteration.is_some() || reads(submission) > self.reads;
        Comparison { opens_files, ..comparer.found }
    }

    /// The names, and those that the sheet's functions among them may read when they are called.
    fn reach(&self, mut names: Names) -> Names {
        loop {
            let count = names.len();
            for function in self.statements.iter().filter(|statement| statement.has_function) {
                if function.powers.assigned.iter().any(|name| names.contains(name)) {
                    names.extend(function.mentions.iter().cloned());
                }
            }
            if names.len() == count {
                return names;
            }
        }
    }
}

impl Comparer<'_> {
    fn note(&mut self, message: String, span: Span) {
        self.found.alteration.get_or_insert_with(|| Diagnostic::new(message).severity(Severity::Warning).at(span));
    }

    fn note_missing(&mut self, span: Span) {
        let line = self.sheet.statements.get(self.next).map(|expected| expected.line);
        self.note(
            line.map_or("this is out of its place".into(), |line| format!("line {line} of the sheet is missing here")),
            span,
        );
    }

    fn draws_matter(&self, powers: &Powers) -> bool {
        powers.draws > 0 && self.sheet.statements.iter().any(|statement| statement.powers.draws > 0)
    }

    /// Takes account of a statement that has run out of its place, or has not run in it.
    fn spoil(&mut self, powers: &Powers) {
        self.are_draws_spoilt |= self.draws_matter(powers);
        if powers.imports > 0 || powers.assigned.iter().any(|name| self.imported.contains(name)) {
            self.spoilt.extend(self.imported.defined.iter().cloned());
        }
        self.spoilt.extend(powers.assigned.iter().cloned());
    }

    /// The statements of the sheet that a broken one is most likely to be.
    fn upcoming(&self) -> std::ops::Range<usize> {
        self.next..self.is_used.len().min(self.next + LOOKED_AHEAD)
    }

    /// The statement of the sheet that some squeezed code starts as.
    fn opened_by(&self, code: &str) -> Option<usize> {
        let opening = |index: usize| &self.sheet.statements[index].opening;
        let fitting = self.upcoming().filter(|&index| !opening(index).is_empty() && code.starts_with(opening(index)));
        // Of those that start alike, it is the first.
        fitting.min_by_key(|&index| std::cmp::Reverse(opening(index).len()))
    }

    /// Where a broken statement should end, if a bracket or a quote that is left open has swallowed one of the sheet's.
    fn start_of_next(&self, extent: Span) -> Option<u32> {
        let start = skip_gap(&self.submission.text, extent.start as usize);
        let mut lines = self.submission.text.get(start..extent.end as usize)?.split_inclusive(['\n', '\r']);
        let first = lines.next()?;
        let own = self.opened_by(&squeezed(first).0).map(|index| self.sheet.statements[index].has_function);
        let mut at = start + first.len();
        for line in lines {
            // The body of a function may have a line that is like a statement further on.
            let is_own = own == Some(true) && line.starts_with([' ', '\t']);
            let code = squeezed(&self.submission.text[at..self.submission.line_at(at).1.end.max(at)]).0;
            if !is_own && self.opened_by(&code).is_some() {
                return Some(start as u32 + self.submission.text[start..at].trim_end().len() as u32);
            }
            at += line.len();
        }
        None
    }

    /// It may only have answers that cannot be read in their places. Otherwise the run reports its syntax error.
    fn broken_statement(&mut self, extent: Span) {
        let (code, starts) = squeezed(self.submission.slice(extent));
        let fitting = |index: usize| Some((index, self.sheet.statements[index].answers_in(&code)?));
        if let Some((index, answers)) = self.upcoming().find_map(fitting) {
            self.cut_answers(None, index, &self.in_source(&answers, &starts, extent));
            let whole = self.found.cuts.statements(&self.submission.text, extent.source);
            if let Ok([Ok(tree)]) = <[_; 1]>::try_from(
                whole.starting_at(extent.start).ending_at(extent.end).map(|it| it.tree).collect::<Vec<_>>(),
            ) {
                return self.statement(&tree, extent);
            }
        }
        let start = (skip_gap(&self.submission.text, extent.start as usize) as u32).min(extent.end);
        self.found.cuts.add(Cut { start, end: extent.end, is_text: false });
        self.lost(extent);
    }

    /// Takes account of a statement that cannot be read. Its names will have no values, which is loss enough.
    fn lost(&mut self, extent: Span) {
        // Any sentence may start with the word, which is all that comes before the blank of some checks.
        let is_likely = |&index: &usize| index == self.next || self.sheet.statements[index].opening != "check";
        let Some(index) = self.opened_by(&squeezed(self.submission.slice(extent)).0).filter(is_likely) else { return };
        self.skip_to(index, extent);
        self.are_draws_spoilt |= self.draws_matter(&self.sheet.statements[index].powers);
        let (answers, checks, needs) = Default::default();
        self.found.fits.push(Fit { extent, template: index, answers, checks, needs, is_sound: true });
        (self.is_used[index], self.next, self.is_last_lost) = (true, index + 1, true);
    }

    /// Takes account of the sheet's statements before this one, if they have been left out.
    fn skip_to(&mut self, index: usize, place: Span) {
        if index != self.next {
            self.note_missing(place);
        }
        for skipped in (self.next..index).filter(|&skipped| !self.is_used[skipped]).collect::<Vec<_>>() {
            self.spoil(&self.sheet.statements[skipped].powers);
        }
    }

    /// The places in the submission of some answers in its squeezed code, without the space and comments after them.
    fn in_source(&self, answers: &[[usize; 2]], starts: &Starts, extent: Span) -> Vec<Span> {
        let place = |at| {
            let token = starts.get(starts.partition_point(|&(start, _)| start < at));
            token.map_or(extent.end, |&(_, at)| extent.start + at as u32)
        };
        let trimmed = |&[start, end]: &[usize; 2]| {
            let whole = Span { start: place(start), end: place(end), ..extent };
            let is_code = |token: &tokens::Token| {
                !matches!(token.kind, tokens::Kind::Blank | tokens::Kind::Comment) && !token.is_separator()
            };
            let last = tokens(self.submission.slice(whole)).filter(is_code).last();
            Span { end: whole.start + last.map_or(0, |last| last.place().end as u32), ..whole }
        };
        answers.iter().map(trimmed).collect()
    }

    /// Whether an answer is a string without its quotes: a stalk such as `RBR`, or the student's name.
    fn is_bare_text(&self, template: usize, answer: &str) -> bool {
        let is_known =
            self.sheet.names.contains(answer) || self.imported.contains(answer) || self.scratch.contains(answer);
        let is_spelt = match self.sheet.seed == Some(template) {
            true => answer.starts_with(char::is_alphabetic) && !answer.contains(['"', '(', '\n', '\r']),
            false => answer.bytes().all(|letter| letter.is_ascii_uppercase()) && builtins::lookup(answer).is_none(),
        };
        is_spelt && !is_known
    }

    /// Has each answer read by itself, unless it is one operand of the `tree` already, or is no one expression.
    fn cut_answers(&mut self, tree: Option<&Expr>, template: usize, answers: &[Span]) {
        for (&answer, (_, role)) in answers.iter().zip(&self.sheet.statements[template].blanks) {
            let is_cut = self.found.cuts.made.last().is_some_and(|last| last.end > answer.start);
            let is_text = matches!(role, Blank::Value(_)) && self.is_bare_text(template, self.submission.slice(answer));
            // In a call the first is a named argument, and in braces the second is a game's two sides.
            let is_operand = |alone: Expr| match &alone.kind {
                Kind::Assign(..) | Kind::Update(_) | Kind::Unanswered => false,
                Kind::Compare(_, links) => links.iter().all(|link| link.operator != Relation::Confused),
                _ => true,
            };
            let is_astray = || {
                tree.is_none_or(|tree| tree.at(answer).is_none())
                    && answers::read(&self.submission.text, answer).is_ok_and(is_operand)
            };
            if !is_cut && !matches!(role, Blank::Relation) && (is_text || is_astray()) {
                self.found.cuts.add(Cut { start: answer.start, end: answer.end, is_text });
            }
        }
    }

    /// A check's squeezed code with this sign for each equality of its claim, where `=` and `==` mean the same.
    fn with_equals_as(
        &self,
        sign: &str,
        tree: &Expr,
        extent: Span,
        typed: (&str, &Starts),
    ) -> Option<(String, Starts)> {
        let Kind::Check(claim, ..) = &tree.kind else { return None };
        let Kind::Compare(_, links) = &claim.kind else { return None };
        let (mut code, mut starts) = (typed.0.to_owned(), typed.1.clone());
        for link in links.iter().filter(|link| link.operator == Relation::Equal) {
            let old = ["=", "=="].into_iter().find(|old| *old == self.submission.slice(link.span))?;
            let token = starts.binary_search_by_key(&link.span.start, |&(_, at)| extent.start + at as u32).ok()?;
            let at = starts[token].0;
            code.get(at..at + old.len())?;
            code.replace_range(at..at + old.len(), sign);
            starts[token + 1..].iter_mut().for_each(|(start, _)| *start = *start + sign.len() - old.len());
        }
        Some((code, starts))
    }

    /// The statement of the sheet that this one is, the next for choice, and its answers.
    fn fit(&self, tree: &Expr, powers: &Powers, extent: Span) -> Option<(usize, Vec<Span>)> {
        let (code, starts) = squeezed(self.submission.slice(extent));
        let mut readings = vec![(code.clone(), &starts, powers.clone())];
        let respelt = ["=", "=="].map(|sign| self.with_equals_as(sign, tree, extent, (&code, &starts)));
        readings.extend(respelt.iter().flatten().map(|(code, starts)| (code.clone(), starts, powers.clone())));
        if matches!(tree.kind, Kind::Check(_, None, _)) {
            let labelled =
                |ending| (code.clone() + &squeezed(ending).0, &starts, Powers { labels: 1, ..powers.clone() });
            readings.extend(commented_endings(self.submission, tree.span.end).map(labelled));
        }
        let mut unused = (self.next..self.is_used.len()).chain(0..self.next).filter(|&index| !self.is_used[index]);
        unused.find_map(|index| {
            let template = &self.sheet.statements[index];
            let mut readings = readings.iter().filter(|(.., powers)| *powers == template.powers);
            readings.find_map(|(code, starts, _)| {
                Some((index, self.in_source(&template.answers_in(code)?, starts, extent)))
            })
        })
    }

    fn statement(&mut self, tree: &Expr, extent: Span) {
        let (powers, sheet) = (Powers::of(tree), self.sheet);
        if self.is_last_lost && self.fit(tree, &powers, extent).is_none() {
            // This may be the statement that the broken one was taken for.
            self.is_used[self.next - 1] = false;
            match self.fit(tree, &powers, extent) {
                Some(_) => (self.next, self.is_last_lost, _) = (self.next - 1, false, self.found.fits.pop()),
                None => self.is_used[self.next - 1] = true,
            }
        }
        let is_taken = |name: &&String| {
            sheet.names.contains(*name) || self.imported.contains(name) || builtins::plain_outcome(name).is_some()
        };
        let used = powers.assigned.iter().find(is_taken);
        let is_scratch = powers.checks + powers.imports == 0 && used.is_none() && !self.draws_matter(&powers);
        let (index, answers) = match self.fit(tree, &powers, extent) {
            Some(fit) if fit.0 == self.next || !is_scratch => fit,
            _ if is_scratch => return self.scratch.extend(powers.assigned),
            _ => {
                let message = match used {
                    Some(name)
                        if builtins::lookup(name)
                            .is_some_and(|it| !matches!(it, crate::language::eval::Value::Builtin(_))) =>
                    {
                        format!("`{name}` has a meaning of its own, and the sheet does not assign it like this")
                    }
                    Some(name) => format!("the sheet uses `{name}`, and does not assign it like this"),
                    None => "this is not a statement of the sheet with its blanks filled".into(),
                };
                self.note(message, tree.span);
                return self.spoil(&powers);
            }
        };
        self.skip_to(index, tree.span);
        self.cut_answers(Some(tree), index, &answers);
        let (reach, template) = (sheet.reach(free_names(tree)), &sheet.statements[index]);
        let overtaken = sheet.statements[index..self.next.max(index)].iter().flat_map(|later| &later.powers.assigned);
        let draws = reach.iter().any(|name| {
            is_drawing(name)
                || self.imported.defined.contains(name) && self.imported.used.iter().any(|name| is_drawing(name))
        });
        let uses_spoilt = self.spoilt.iter().chain(overtaken).any(|name| reach.contains(name));
        let is_sound = !(uses_spoilt || self.are_draws_spoilt && draws);
        let needs: FxHashSet<usize> =
            reach.iter().filter_map(|name| self.made_from.get(name)).flatten().copied().collect();
        if index < self.next {
            self.spoil(&powers);
        }
        for name in &powers.assigned {
            let own = (!answers.is_empty()).then_some(self.found.fits.len());
            self.made_from.insert(name.clone(), needs.iter().copied().chain(own).collect());
            if !is_sound {
                self.spoilt.insert(name.clone());
            } else if template.is_assignment {
                self.spoilt.remove(name);
            }
        }
        if sheet.seed == Some(index) {
            self.found.student =
                match tree.as_call().and_then(|(_, arguments)| arguments.first()).map(|name| &name.value.kind) {
                    Some(Kind::Text(name)) => Some(name.clone()),
                    Some(Kind::Unanswered) => None,
                    _ => Some(self.submission.slice(answers[0]).trim().into()),
                };
        }
        let needs = itertools::sorted(needs).collect();
        let checks = checks(tree).iter().map(|(check, _)| check.span.start).collect();
        self.found.fits.push(Fit { extent, template: index, answers, checks, needs, is_sound });
        (self.is_used[index], self.next, self.is_last_lost) = (true, self.next.max(index + 1), false);
    }
}
