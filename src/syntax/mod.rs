//! From text to syntax trees, one statement at a time.

mod brackets;
mod hints;
mod latex;
mod literals;
mod operators;
mod readings;
mod statements;
pub mod tree;

use crate::budget::{Limits, with_stack};
use crate::diagnostic::{Diagnostic, Severity, Span};
use grammar::{Grammar, Rule};
use pest::Parser;
use tree::Expr;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/cgt.pest"]
    pub struct Grammar;
}

pub const KEYWORDS: [&str; 24] = [
    "and", "break", "by", "check", "continue", "def", "do", "elif", "else", "end", "explain", "false", "for", "if",
    "import", "in", "let", "not", "or", "return", "ruleset", "then", "true", "while",
];

/// What a backslash escapes in a string.
pub const ESCAPED: &str = "ntr\\\"'";

const MAX_NESTING: usize = 10_000;
/// Enough for pest to reach `MAX_NESTING`. It cannot grow its stack, so deep input moves to a thread this large.
const DEEP_STACK: usize = 256 << 20;

/// The most memory that parsing and compiling were seen to take for a byte of a statement.
const MEMORY_PER_BYTE: usize = 300;
/// A statement of this many bytes is read whatever the memory limit is.
const ALWAYS_READ: usize = 1 << 20;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;
type Pairs<'a> = pest::iterators::Pairs<'a, Rule>;
type Built<T> = Result<T, Box<Diagnostic>>;

pub struct Statement {
    pub tree: Built<Expr>,
    pub warnings: Vec<Diagnostic>,
    /// Where the statement ends in the source.
    pub end: usize,
    /// The text ran out inside the statement, so more text could belong to it.
    pub open: bool,
    /// Running out of text is the statement's first fault.
    pub only_unfinished: bool,
}

/// The statements of a source, parsed as they are asked for.
pub struct Statements<'a> {
    original: &'a str,
    /// What is parsed instead, if there is LaTeX. `position` counts in it.
    rewritten: Option<latex::Rewritten>,
    source: u32,
    position: usize,
    /// The bytes of the longest statement that may be parsed.
    longest: usize,
}

impl<'a> Statements<'a> {
    pub fn new(text: &'a str, source: u32) -> Self {
        Statements { original: text, rewritten: latex::rewrite(text), source, position: 0, longest: usize::MAX }
    }

    /// Refuses a statement whose parse tree might not fit in memory, since pest cannot be stopped on the way.
    pub fn within(mut self, limits: &Limits) -> Self {
        if self.original.len() > ALWAYS_READ {
            self.longest = ALWAYS_READ.max(limits.max_memory() / MEMORY_PER_BYTE);
        }
        self
    }

    /// Where the next statement starts, known before it is parsed.
    pub fn upcoming(&self) -> Span {
        let start = hints::skip_gap(self.rest(), 0);
        Builder::new(self, self.rest()).span_of(start, start + 1)
    }

    fn rest(&self) -> &str {
        &self.rewritten.as_ref().map_or(self.original, |rewritten| &rewritten.text)[self.position..]
    }

    /// `Err` if the thread's stack was too small.
    fn parse_here(&self) -> Result<Option<(Statement, usize)>, ()> {
        let (all, start) = (self.rest(), hints::skip_gap(self.rest(), 0));
        let rest = &all[..all.floor_char_boundary(start.saturating_add(self.longest))];
        let whole = Grammar::parse(Rule::next_statement, rest).map_err(drop)?.next().ok_or(())?;
        let length = whole.as_span().end();
        let mut builder = Builder::new(self, rest);
        let mut parts = whole.clone().into_inner();
        if parts.peek().is_none() && rest.len() == all.len() {
            return Ok(None);
        }
        // A string or a bracket that was cut off can make a statement seem to end before the cut.
        let is_cut = |pair: Pair| pair.as_rule() == Rule::open_string || builder.runs_out_at(&pair);
        if rest.len() < all.len() && (length == rest.len() || parts.clone().flatten().any(is_cut)) {
            let tree = Err(too_long(builder.span_of(start, start + 1)));
            let end = self.original.len();
            return Ok(Some((
                Statement { tree, warnings: Vec::new(), end, open: false, only_unfinished: false },
                all.len(),
            )));
        }
        let tree = builder.statements(&mut parts).map(|mut trees| trees.swap_remove(0));
        let open =
            builder.unfinished || tree.is_err() && whole.into_inner().flatten().any(|pair| builder.runs_out_at(&pair));
        let end = builder.span_of(length, length).end as usize;
        Ok(Some((
            Statement { tree, end, open, only_unfinished: builder.unfinished, warnings: builder.warnings },
            length,
        )))
    }

    fn parse_deep(&self) -> Option<(Statement, usize)> {
        let on_large_stack = std::thread::scope(|scope| {
            std::thread::Builder::new()
                .stack_size(DEEP_STACK)
                .spawn_scoped(scope, || self.parse_here())
                .ok()?
                .join()
                .ok()?
                .ok()
        });
        on_large_stack.unwrap_or_else(|| {
            let rest = self.rest();
            let (builder, start) = (Builder::new(self, rest), hints::skip_gap(rest, 0));
            let tree = Err(too_deep(builder.span_of(start, start + 1)));
            let end = builder.span_of(rest.len(), rest.len()).end as usize;
            let length = rest[start..].find(['\n', '\r']).map_or(rest.len(), |line| start + line);
            Some((Statement { tree, warnings: Vec::new(), end, open: false, only_unfinished: false }, length))
        })
    }
}

impl Iterator for Statements<'_> {
    type Item = Statement;

    fn next(&mut self) -> Option<Statement> {
        let (statement, length) = self.parse_here().unwrap_or_else(|()| self.parse_deep())?;
        self.position += length;
        Some(statement)
    }
}

fn too_long(span: Span) -> Box<Diagnostic> {
    let error = Diagnostic::new("this statement is too long to read in the memory that is allowed");
    error.severity(Severity::Limit).at(span).help("split it into several, or allow more with --max-memory").into()
}

fn too_deep(span: Span) -> Box<Diagnostic> {
    let error = Diagnostic::new(format!("this is nested more than {MAX_NESTING} levels deep"));
    error.severity(Severity::Limit).at(span).help("give names to some of the inner parts").into()
}

/// Turns one statement's parse tree into a syntax tree, or into the first fault in it.
struct Builder<'a> {
    statements: &'a Statements<'a>,
    /// The text that the parse tree's offsets count in.
    text: &'a str,
    warnings: Vec<Diagnostic>,
    warned: Vec<readings::Doubt>,
    depth: usize,
    /// The innermost bracket being built, to point at if the text runs out.
    opener: Option<usize>,
    unfinished: bool,
}

impl<'a> Builder<'a> {
    fn new(statements: &'a Statements<'a>, text: &'a str) -> Self {
        Builder {
            statements,
            text,
            warnings: Vec::new(),
            warned: Vec::new(),
            depth: 0,
            opener: None,
            unfinished: false,
        }
    }

    fn span_of(&self, start: usize, end: usize) -> Span {
        let Statements { position, rewritten, original, .. } = self.statements;
        let origin = |offset: usize, is_end: bool| {
            rewritten.as_ref().map_or(position + offset, |rewritten| {
                original.floor_char_boundary(rewritten.origin(position + offset, is_end))
            }) as u32
        };
        Span { source: self.statements.source, start: origin(start, false), end: origin(end, start < end) }
    }

    fn span(&self, pair: &Pair) -> Span {
        self.span_of(pair.as_span().start(), pair.as_span().end())
    }

    fn nested<T>(&mut self, span: Span, build: impl FnOnce(&mut Self) -> Built<T>) -> Built<T> {
        if self.depth > MAX_NESTING {
            return Err(too_deep(span));
        }
        self.depth += 1;
        let built = with_stack(|| build(self));
        self.depth -= 1;
        built
    }

    /// The next part of a construct, unless it is missing.
    fn expect(&mut self, parts: &mut Pairs<'a>, wanted: &str) -> Built<Pair<'a>> {
        match parts.next() {
            Some(pair) if pair.as_rule() != Rule::missing => Ok(pair),
            missing => Err(self.expected(missing.map_or(self.text.len(), |pair| pair.as_span().start()), wanted)),
        }
    }
}

fn fault<T>(message: impl Into<String>, span: Span, help: impl Into<String>) -> Built<T> {
    Err(Diagnostic::new(message).at(span).help(help).into())
}
