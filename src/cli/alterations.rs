//! `cgt check --sheet`: whether a submission is the sheet with only its blanks filled in.

use crate::budget::Limits;
use crate::diagnostic::{Diagnostic, Severity, Source, Span};
use crate::syntax::Statements;
use crate::syntax::tree::{Connective, Expr, Kind, Prefix};
use rustc_hash::FxHashSet;

/// The statements of a sheet that bear on its marks.
pub struct Sheet {
    statements: Vec<Template>,
    names: FxHashSet<String>,
}

struct Template {
    /// The text between the blanks, squeezed.
    pieces: Vec<String>,
    powers: Powers,
    line: usize,
}

/// How often a statement does what could pass a check with a wrong answer. An answer adds to none of these.
#[derive(Default, PartialEq)]
struct Powers {
    checks: usize,
    imports: usize,
    bindings: usize,
    /// Each `or` and `not` in a check.
    ways_out: usize,
}

impl Powers {
    fn of(statement: &Expr, is_used: &dyn Fn(&str) -> bool) -> Powers {
        let mut powers = Powers::default();
        statement.walk(&mut |expr| {
            let mut bind = |name: &str| powers.bindings += usize::from(is_used(name));
            match &expr.kind {
                Kind::Assign(pattern, _) | Kind::For(pattern, ..) => pattern.for_each_name(&mut bind),
                Kind::Update(update) => bind(&update.name),
                Kind::Check(..) => powers.checks += 1,
                Kind::Import(_) => powers.imports += 1,
                Kind::Logic(Connective::Or, parts) if powers.checks > 0 => powers.ways_out += parts.len() - 1,
                Kind::Prefix(Prefix::Not, _) if powers.checks > 0 => powers.ways_out += 1,
                _ => {}
            }
            true
        });
        powers
    }
}

/// Code without its spaces and comments, which people and editors change freely.
fn squeezed(code: &str) -> String {
    let (mut kept, mut quote, mut in_comment) = (String::new(), None, false);
    let straight = |character: char| match character {
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        other => other,
    };
    let mut characters = code.chars().map(straight);
    while let Some(character) = characters.next() {
        match (character, quote) {
            ('\n' | '\r', _) => in_comment = false,
            _ if in_comment || character.is_whitespace() => {}
            ('#', None) => in_comment = true,
            ('\\', Some(_)) => kept.extend([character].into_iter().chain(characters.next())),
            ('"' | '\'', _) if quote.is_none_or(|open| open == character) => {
                quote = quote.xor(Some(character));
                kept.push(character);
            }
            _ => kept.push(character),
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
    fn fits(&self, code: &str) -> bool {
        let [first, middle @ .., last] = &self.pieces[..] else { return self.pieces == [code] };
        let rest = code.strip_prefix(first).and_then(|rest| {
            middle
                .iter()
                .try_fold(rest, |rest, piece| ends_of_answer(rest).find_map(|end| rest[end..].strip_prefix(piece)))
        });
        rest.is_some_and(|rest| ends_of_answer(rest).any(|end| rest[end..] == *last))
    }
}

impl Sheet {
    pub fn read(source: &Source, limits: &Limits) -> Result<Sheet, Box<Diagnostic>> {
        let statements = Statements::new(&source.text, 0).within(limits);
        let trees: Vec<Expr> = statements.map(|statement| statement.tree).collect::<Result<_, _>>()?;
        let mut sheet = Sheet { statements: Vec::new(), names: FxHashSet::default() };
        for tree in &trees {
            tree.walk(&mut |expr| {
                if let Kind::Name(name) = &expr.kind {
                    sheet.names.insert(name.clone());
                }
                true
            });
        }
        for tree in &trees {
            let powers = sheet.powers_of(tree);
            if powers != Powers::default() {
                let line = source.line_at(tree.span.start as usize).0;
                sheet.statements.push(Template { pieces: pieces(source, tree), powers, line });
            }
        }
        Ok(sheet)
    }

    fn powers_of(&self, statement: &Expr) -> Powers {
        Powers::of(statement, &|name| self.names.contains(name))
    }

    /// A warning at the first place where a submission, which is source `id`, departs from the sheet.
    pub fn alteration(&self, submission: &Source, id: u32, limits: &Limits) -> Option<Diagnostic> {
        let warning = |message: String, span| Some(Diagnostic::new(message).severity(Severity::Warning).at(span));
        let missing =
            |template: &Template, span| warning(format!("line {} of the sheet is missing here", template.line), span);
        // A syntax error is reported by the run, and may have swallowed statements.
        let (mut expected, mut may_skip) = (&self.statements[..], false);
        for statement in Statements::new(&submission.text, id).within(limits) {
            let Ok(tree) = statement.tree else {
                may_skip = true;
                continue;
            };
            let (powers, code) = (self.powers_of(&tree), squeezed(submission.slice(tree.span)));
            if powers == Powers::default() {
                continue;
            }
            match expected.iter().position(|template| template.powers == powers && template.fits(&code)) {
                Some(index) if index == 0 || may_skip => (expected, may_skip) = (&expected[index + 1..], false),
                Some(_) => return missing(&expected[0], tree.span),
                None => {
                    return warning("this is not a statement of the sheet with its blanks filled".into(), tree.span);
                }
            }
        }
        let end = submission.text.trim_end().len() as u32;
        missing(expected.first().filter(|_| !may_skip)?, Span { source: id, start: end, end })
    }
}

fn pieces(source: &Source, statement: &Expr) -> Vec<String> {
    let mut blanks = Vec::new();
    statement.walk(&mut |expr| {
        blanks.extend(matches!(expr.kind, Kind::Unanswered).then_some(expr.span));
        true
    });
    blanks.sort_by_key(|blank| blank.start);
    let starts = [statement.span.start].into_iter().chain(blanks.iter().map(|blank| blank.end));
    let ends = blanks.iter().map(|blank| blank.start).chain([statement.span.end]);
    starts.zip(ends).map(|(start, end)| squeezed(source.slice(Span { start, end, ..statement.span }))).collect()
}
