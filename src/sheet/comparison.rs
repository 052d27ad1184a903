//! Whether a submission is the sheet with only its blanks filled in, and which of its questions still stand if not.

use super::Sheet;
use super::template::{Names, Powers, add_names, free_names, squeezed, statements};
use crate::budget::Limits;
use crate::check::questions::commented_endings;
use crate::diagnostic::{Diagnostic, Severity, Source, Span};
use crate::syntax::tree::{Expr, Kind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// A statement of a submission that is one of the sheet's.
pub struct Fit {
    pub extent: Span,
    pub template: usize,
    /// What is in each blank.
    pub answers: Vec<Span>,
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
}

/// The names in the files that a script has imported, which are the sources after its own.
pub fn imported_names(sources: &[Arc<Source>], limits: &Limits) -> Names {
    let mut names = Names::default();
    for imported in sources.iter().filter(|source| !source.is_built_in) {
        statements(imported, 0, limits).flat_map(|(tree, _)| tree).for_each(|tree| add_names(&tree, &mut names));
    }
    names
}

struct Comparer<'a> {
    sheet: &'a Sheet,
    submission: &'a Source,
    imported: &'a Names,
    found: Comparison,
    is_used: Vec<bool>,
    /// The statement of the sheet that should come next.
    next: usize,
    /// The names that may not have the values that the sheet gives them, and whether any name may be such.
    spoilt: Names,
    is_all_spoilt: bool,
    /// For each name, the fits whose answers went into its value.
    made_from: FxHashMap<String, FxHashSet<usize>>,
}

impl Sheet {
    /// `id` is the submission's number among the sources, and `imported` the names that the sheet's imports use.
    pub fn compare(&self, submission: &Source, id: u32, imported: &Names, limits: &Limits) -> Comparison {
        let (found, next, spoilt, is_all_spoilt, made_from) = Default::default();
        let is_used = vec![false; self.statements.len()];
        let mut comparer =
            Comparer { sheet: self, submission, imported, found, is_used, next, spoilt, is_all_spoilt, made_from };
        for (tree, extent) in statements(submission, id, limits) {
            match tree {
                Ok(tree) => comparer.statement(&tree, extent),
                Err(_) => comparer.broken_statement(extent),
            }
        }
        let end = submission.text.trim_end().len() as u32;
        if comparer.next < self.statements.len() {
            comparer.note_missing(Span { source: id, start: end, end });
        }
        comparer.found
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
        self.is_all_spoilt |= powers.imports > 0
            || self.draws_matter(powers)
            || powers.assigned.iter().any(|name| self.imported.contains(name));
        self.spoilt.extend(powers.assigned.iter().cloned());
    }

    /// The run reports a syntax error. An open bracket may have swallowed several statements.
    fn broken_statement(&mut self, extent: Span) {
        let code = squeezed(self.submission.slice(extent)).0;
        let mut rest = code.as_str();
        while let Some(template) = self.sheet.statements.get(self.next)
            && let Some((_, after)) = rest.split_once(&template.pieces[0])
        {
            self.spoil(&template.powers);
            self.found.fits.push(Fit {
                extent,
                template: self.next,
                answers: Vec::new(),
                needs: Vec::new(),
                is_sound: true,
            });
            (self.is_used[self.next], self.next, rest) = (true, self.next + 1, after);
        }
    }

    /// The statement of the sheet that this one is, the next for choice, and its answers.
    fn fit(&self, tree: &Expr, powers: &Powers, extent: Span) -> Option<(usize, Vec<Span>)> {
        let (code, starts) = squeezed(self.submission.slice(extent));
        let mut readings = vec![(code.clone(), powers.clone())];
        if matches!(tree.kind, Kind::Check(_, None, _)) {
            let labelled = |ending| (code.clone() + &squeezed(ending).0, Powers { labels: 1, ..powers.clone() });
            readings.extend(commented_endings(self.submission, tree.span.end).map(labelled));
        }
        let in_source = |at| {
            starts
                .get(starts.partition_point(|&(start, _)| start < at))
                .map_or(extent.end, |&(_, at)| extent.start + at as u32)
        };
        let mut unused = (self.next..self.is_used.len()).chain(0..self.next).filter(|&index| !self.is_used[index]);
        unused.find_map(|index| {
            let template = &self.sheet.statements[index];
            let answers = readings
                .iter()
                .filter(|(_, powers)| *powers == template.powers)
                .find_map(|(code, _)| template.answers_in(code))?;
            Some((
                index,
                answers
                    .iter()
                    .map(|&[start, end]| Span { start: in_source(start), end: in_source(end), ..extent })
                    .collect(),
            ))
        })
    }

    fn statement(&mut self, tree: &Expr, extent: Span) {
        let (powers, sheet) = (Powers::of(tree), self.sheet);
        let used = powers.assigned.iter().find(|name| sheet.names.contains(*name) || self.imported.contains(*name));
        let is_scratch = powers.checks + powers.imports == 0 && used.is_none() && !self.draws_matter(&powers);
        let (index, answers) = match self.fit(tree, &powers, extent) {
            Some(fit) if fit.0 == self.next || !is_scratch => fit,
            _ if is_scratch => return,
            _ => {
                let message = match used {
                    Some(name)
                        if crate::builtins::lookup(name)
                            .is_some_and(|it| !matches!(it, crate::eval::Value::Builtin(_))) =>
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
        if index != self.next {
            self.note_missing(tree.span);
        }
        for skipped in (self.next..index).filter(|&skipped| !self.is_used[skipped]).collect::<Vec<_>>() {
            self.spoil(&sheet.statements[skipped].powers);
        }
        let (reach, template) = (sheet.reach(free_names(tree)), &sheet.statements[index]);
        let overtaken = sheet.statements[index..self.next.max(index)].iter().flat_map(|later| &later.powers.assigned);
        let is_sound = !self.is_all_spoilt && !self.spoilt.iter().chain(overtaken).any(|name| reach.contains(name));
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
        self.found.fits.push(Fit { extent, template: index, answers, needs, is_sound });
        (self.is_used[index], self.next) = (true, self.next.max(index + 1));
    }
}
