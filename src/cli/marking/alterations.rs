//! `cgt check --sheet`: whether a submission is the sheet with only its blanks filled in.

use crate::budget::Limits;
use crate::diagnostic::{Diagnostic, Severity, Source, Span};
use crate::syntax::Statements;
use crate::syntax::tokens::{self, tokens};
use crate::syntax::tree::{Connective, Expr, Kind, Prefix};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The statements of a sheet that bear on its marks.
pub struct Sheet {
    statements: Vec<Template>,
    names: Names,
}

type Names = FxHashSet<String>;

struct Template {
    /// The text between the blanks, squeezed.
    pieces: Vec<String>,
    powers: Powers,
    line: usize,
}

/// What a statement does that could pass a check with a wrong answer. An answer adds nothing to it.
#[derive(Default, PartialEq)]
struct Powers {
    checks: usize,
    labels: usize,
    imports: usize,
    /// Each `or` and `not` in a check.
    ways_out: usize,
    /// The names that it assigns outside functions.
    assigned: Vec<String>,
}

impl Powers {
    fn of(statement: &Expr) -> Powers {
        let mut powers = Powers::default();
        statement.walk(&mut |expr| {
            match &expr.kind {
                Kind::Check(_, label) => {
                    powers.checks += 1;
                    powers.labels += usize::from(label.is_some());
                }
                Kind::Import(_) => powers.imports += 1,
                Kind::Logic(Connective::Or, parts) if powers.checks > 0 => powers.ways_out += parts.len() - 1,
                Kind::Prefix(Prefix::Not, _) if powers.checks > 0 => powers.ways_out += 1,
                _ => {}
            }
            true
        });
        statement.walk(&mut |expr| {
            let mut assign = |name: &str| powers.assigned.push(name.into());
            match &expr.kind {
                Kind::Assign(pattern, _) | Kind::For(pattern, ..) => pattern.for_each_name(&mut assign),
                Kind::Update(update) => assign(&update.name),
                _ => {}
            }
            !matches!(expr.kind, Kind::Function(_))
        });
        powers
    }
}

/// Each statement with all the text since the one before, which its tree's span may not cover in LaTeX.
fn statements<'a>(
    source: &'a Source,
    id: u32,
    limits: &Limits,
) -> impl Iterator<Item = (Result<Expr, Box<Diagnostic>>, Span)> + use<'a> {
    Statements::new(&source.text, id).within(limits).scan(0, move |start, statement| {
        let end = statement.end as u32;
        Some((statement.tree, Span { source: id, start: std::mem::replace(start, end), end }))
    })
}

fn add_names(statement: &Expr, names: &mut Names) {
    statement.walk(&mut |expr| {
        if let Kind::Name(name) = &expr.kind {
            names.insert(name.clone());
        }
        true
    });
}

/// Code without the spaces and comments that people and editors change freely. Strings are spelt in escapes, so that
/// their brackets do not count.
fn squeezed(code: &str) -> String {
    let straight = |character: char| match character {
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        other => other,
    };
    let escaped = |line: &str| {
        line.split_whitespace().flat_map(str::chars).map(straight).flat_map(char::escape_unicode).collect::<String>()
    };
    let is_sign = |character: char| "+-*/^<>|".contains(character);
    let mut kept = String::new();
    for token in tokens(code) {
        match token.kind {
            tokens::Kind::Comment | tokens::Kind::Blank => {}
            _ if token.is_separator() => {}
            tokens::Kind::String => {
                kept += &token.text.split(['\n', '\r']).filter(|line| !line.is_empty()).map(escaped).join("\n")
            }
            _ => {
                // `2 * *3` is not `2 **3`.
                let is_spaced = code[..token.start].ends_with(char::is_whitespace);
                let stays_apart = is_spaced && token.text.starts_with(is_sign) && kept.ends_with(is_sign);
                kept.extend([if stays_apart { " " } else { "" }, token.text.trim_end()]);
            }
        }
    }
    kept
}

/// The places where an answer that starts `code` could end: outside its own brackets, and inside the sheet's.
fn ends_of_answer(code: &str) -> impl Iterator<Item = usize> {
    let depths = code.char_indices().chain([(code.len(), ' ')]).scan(Some(0usize), |depth, (at, character)| {
        let before = (*depth)?;
        *depth = match character {
            '(' | '[' | '{' => Some(before + 1),
            ')' | ']' | '}' => before.checked_sub(1),
            _ => Some(before),
        };
        Some((at, before))
    });
    depths.filter(|(_, depth)| *depth == 0).map(|(at, _)| at)
}

impl Template {
    fn new(source: &Source, statement: &Expr, extent: Span) -> Template {
        let mut blanks = Vec::new();
        statement.walk(&mut |expr| {
            blanks.extend(matches!(expr.kind, Kind::Unanswered).then_some(expr.span));
            true
        });
        blanks.sort_by_key(|blank| blank.start);
        let starts = [extent.start].into_iter().chain(blanks.iter().map(|blank| blank.end));
        let ends = blanks.iter().map(|blank| blank.start).chain([extent.end]);
        Template {
            pieces: starts
                .zip(ends)
                .map(|(start, end)| squeezed(source.slice(Span { start, end, ..extent })))
                .collect(),
            powers: Powers::of(statement),
            line: source.line_at(statement.span.start as usize).0,
        }
    }

    fn fits(&self, code: &str) -> bool {
        let [first, middle @ .., last] = &self.pieces[..] else { return self.pieces == [code] };
        let after = |rest, piece| ends_of_answer(rest).find_map(|end| str::strip_prefix(&rest[end..], piece));
        let rest = code.strip_prefix(first).and_then(|rest| middle.iter().try_fold(rest, after));
        rest.is_some_and(|rest| ends_of_answer(rest).any(|end| rest[end..] == *last))
    }
}

impl Sheet {
    pub fn read(source: &Source, limits: &Limits) -> Result<Sheet, Box<Diagnostic>> {
        let mut sheet = Sheet { statements: Vec::new(), names: Names::default() };
        for (tree, extent) in statements(source, 0, limits) {
            let tree = tree?;
            add_names(&tree, &mut sheet.names);
            let template = Template::new(source, &tree, extent);
            sheet.statements.extend((template.powers != Powers::default()).then_some(template));
        }
        Ok(sheet)
    }

    /// A warning at the first place where a submission departs from the sheet. It is source `id` of those that ran.
    pub fn alteration(&self, sources: &[Arc<Source>], id: usize, limits: &Limits) -> Option<Diagnostic> {
        let warning = |message: String, span| Some(Diagnostic::new(message).severity(Severity::Warning).at(span));
        let missing =
            |template: &Template, span| warning(format!("line {} of the sheet is missing here", template.line), span);
        let (submission, mut names, mut expected) = (&sources[id], self.names.clone(), &self.statements[..]);
        for imported in sources[id + 1..].iter().filter(|source| !source.is_built_in) {
            statements(imported, 0, limits).flat_map(|(tree, _)| tree).for_each(|tree| add_names(&tree, &mut names));
        }
        for (tree, extent) in statements(submission, id as u32, limits) {
            let code = squeezed(submission.slice(extent));
            let Ok(tree) = tree else {
                // The run reports a syntax error. An open bracket may have swallowed several statements.
                let mut rest = code.as_str();
                while let Some((_, after)) = expected.first().and_then(|next| rest.split_once(&next.pieces[0])) {
                    (expected, rest) = (&expected[1..], after);
                }
                continue;
            };
            let powers = Powers::of(&tree);
            let used = powers.assigned.iter().find(|name| names.contains(*name));
            match expected.iter().position(|template| template.powers == powers && template.fits(&code)) {
                Some(0) => expected = &expected[1..],
                _ if powers.checks + powers.imports == 0 && used.is_none() => {}
                Some(_) => return missing(&expected[0], tree.span),
                None if let Some(name) = used => {
                    return warning(format!("the sheet uses `{name}`, and does not assign it like this"), tree.span);
                }
                None => {
                    return warning("this is not a statement of the sheet with its blanks filled".into(), tree.span);
                }
            }
        }
        let end = submission.text.trim_end().len() as u32;
        missing(expected.first()?, Span { source: id as u32, start: end, end })
    }
}
