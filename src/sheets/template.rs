//! A statement of a sheet, as the text between its blanks.

use super::roles::{Carriers, checks, roles};
use crate::builtins;
use crate::language::diagnostic::{Diagnostic, Source, Span};
use crate::language::eval::Value;
use crate::language::eval::compile::inputs::free_uses;
use crate::language::syntax::Statements;
use crate::language::syntax::tokens::{self, tokens};
use crate::language::syntax::tree::{Connective, Expr, Kind, Prefix};
use crate::platform::budget::Limits;
use crate::teaching::check::blanks::{Blank, Layout, Wanted};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub type Names = FxHashSet<String>;

pub struct Template {
    /// The text between the blanks, squeezed.
    pub pieces: Vec<String>,
    /// Its first line, squeezed, as far as any blank.
    pub opening: String,
    pub blanks: Vec<(Span, Blank)>,
    /// For each of its checks.
    pub layouts: Vec<Option<Layout>>,
    pub powers: Powers,
    /// The names whose values it may use.
    pub mentions: Names,
    /// Whether it gives its names values that owe nothing to their old ones, and whether it makes a function.
    pub is_assignment: bool,
    pub has_function: bool,
    /// Whether it is just one check, or gives just a value, so that an error costs all of it.
    pub is_single: bool,
    pub extent: Span,
    pub line: usize,
}

/// What a statement does that could pass a check with a wrong answer. An answer adds nothing to it.
#[derive(Clone, Default, PartialEq)]
pub struct Powers {
    pub checks: usize,
    pub labels: usize,
    pub imports: usize,
    /// Each mention of a function that draws random numbers, and so changes those that follow.
    pub draws: usize,
    /// Each `or` and `not` in a check.
    pub ways_out: usize,
    /// The names that it assigns outside functions.
    pub assigned: Vec<String>,
}

/// Whether it is a function that changes the random numbers which follow.
pub fn is_drawing(name: &str) -> bool {
    matches!(builtins::lookup(name), Some(Value::Builtin(builtin)) if ["random", "shuffle", "seed"].contains(&builtin.name))
}

impl Powers {
    pub fn of(statement: &Expr) -> Powers {
        let mut powers = Powers::default();
        statement.walk(&mut |expr| {
            match &expr.kind {
                Kind::Check(_, label, settings) => {
                    powers.checks += 1;
                    powers.labels += usize::from(label.is_some() || !settings.is_empty());
                }
                Kind::Import(_) => powers.imports += 1,
                Kind::Name(name) => powers.draws += usize::from(is_drawing(name)),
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
pub fn statements<'a>(
    source: &'a Source,
    id: u32,
    limits: &Limits,
) -> impl Iterator<Item = (Result<Expr, Box<Diagnostic>>, Span)> + use<'a> {
    Statements::new(&source.text, id).within(limits).scan(0, move |start, statement| {
        let end = statement.end as u32;
        Some((statement.tree, Span { source: id, start: std::mem::replace(start, end), end }))
    })
}

pub fn add_names(statement: &Expr, names: &mut Names) {
    statement.walk(&mut |expr| {
        if let Kind::Name(name) = &expr.kind {
            names.insert(name.clone());
        }
        true
    });
}

/// The names that a statement reads from outside it.
pub fn free_names(statement: &Expr) -> Names {
    free_uses(statement).into_iter().map(|(name, _)| name.into()).collect()
}

/// The top-level names of the files that a script has imported.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Imported {
    /// Those that they give values, and those whose values they may use.
    pub defined: Names,
    pub used: Names,
}

impl Imported {
    pub fn add(&mut self, sources: &[Arc<Source>], limits: &Limits) {
        let trees = sources.iter().filter(|it| !it.is_built_in).flat_map(|source| statements(source, 0, limits));
        for tree in trees.flat_map(|(tree, _)| tree) {
            self.defined.extend(Powers::of(&tree).assigned);
            self.used.extend(free_names(&tree));
        }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.defined.contains(name) || self.used.contains(name)
    }
}

/// For each token that is kept, where it starts in the squeezed code, and where in the code itself.
pub type Starts = Vec<(usize, usize)>;

/// Code without the spaces and comments that people and editors change freely. Strings are spelt in escapes, so that
/// their brackets do not count.
pub fn squeezed(code: &str) -> (String, Starts) {
    let straight = |character: char| match character {
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        other => other,
    };
    let escaped = |line: &str| {
        line.split_whitespace().flat_map(str::chars).map(straight).flat_map(char::escape_unicode).collect::<String>()
    };
    let is_sign = |character: char| "+-*/^<>|".contains(character);
    let (mut kept, mut starts) = (String::new(), Starts::new());
    for token in tokens(code) {
        let mut before = kept.len();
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
                before += usize::from(stays_apart);
                kept.extend([if stays_apart { " " } else { "" }, token.text.trim_end()]);
            }
        }
        starts.extend((kept.len() > before).then_some((before, token.start)));
    }
    (kept, starts)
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
    pub fn new(source: &Source, statement: &Expr, extent: Span, carriers: &Carriers) -> Template {
        let has_function = statement.contains(|kind| matches!(kind, Kind::Function(_)));
        let (roles, mut blanks) = (roles(source, statement), Vec::new());
        statement.walk(&mut |expr| {
            if matches!(expr.kind, Kind::Unanswered) {
                let role = roles.iter().find(|(operand, _)| std::ptr::eq(*operand, expr)).map(|(_, role)| role.clone());
                let usual = if has_function { Blank::Formula } else { Blank::Value(Wanted::default()) };
                blanks.push((expr.span, role.unwrap_or(usual)));
            }
            true
        });
        blanks.sort_by_key(|(blank, _)| blank.start);
        let starts = [extent.start].into_iter().chain(blanks.iter().map(|(blank, _)| blank.end));
        let ends = blanks.iter().map(|(blank, _)| blank.start).chain([extent.end]);
        let (line, bytes) = source.line_at(statement.span.start as usize);
        let opening =
            Span { end: blanks.first().map_or(extent.end, |(first, _)| first.start).min(bytes.end as u32), ..extent };
        Template {
            opening: squeezed(source.slice(opening)).0,
            layouts: checks(statement).into_iter().map(|(_, claim)| carriers.layout(claim)).collect(),
            pieces: starts
                .zip(ends)
                .map(|(start, end)| squeezed(source.slice(Span { start, end, ..extent })).0)
                .collect(),
            blanks,
            powers: Powers::of(statement),
            mentions: free_names(statement),
            is_assignment: matches!(statement.kind, Kind::Assign(..)),
            has_function,
            is_single: matches!(statement.kind, Kind::Check(..) | Kind::Assign(..)) && !has_function,
            extent,
            line,
        }
    }

    /// Where the answers are in some squeezed code, if that is this statement with its blanks filled.
    pub fn answers_in(&self, code: &str) -> Option<Vec<[usize; 2]>> {
        let (first, later) = self.pieces.split_first()?;
        let (mut rest, mut answers) = (code.strip_prefix(first)?, Vec::new());
        for (index, piece) in later.iter().enumerate() {
            let is_next = |&end: &usize| {
                if index + 1 == later.len() { rest[end..] == *piece } else { rest[end..].starts_with(piece) }
            };
            let (start, length) = (code.len() - rest.len(), ends_of_answer(rest).find(is_next)?);
            answers.push([start, start + length]);
            rest = &rest[length + piece.len()..];
        }
        rest.is_empty().then_some(answers)
    }
}
