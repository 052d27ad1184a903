//! From text to syntax trees, one statement at a time.

pub mod answers;
mod brackets;
mod equations;
mod hints;
mod latex;
mod literals;
mod loopy;
mod nesting;
mod operators;
mod passage;
mod readings;
pub mod rulesets;
mod statements;
pub mod symbols;
#[cfg(test)]
mod tests;
pub mod tokens;
pub mod tree;

use crate::language::diagnostic::{Cut, Diagnostic, Severity, Source, Span};
use crate::platform::budget::{Limits, with_stack, with_stack_of};
use grammar::{Grammar, Rule};
use passage::Passage;
use pest::Parser;
use std::collections::VecDeque;
use std::ops::Range;
use tree::Expr;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/cgt.pest"]
    pub struct Grammar;
}

pub use hints::{PASTED_PROMPT, in_lower_case, skip_gap};
pub use literals::{genus_spelling, is_binary_numeral, place_in_string};

pub const KEYWORDS: [&str; 24] = [
    "and", "break", "by", "check", "continue", "def", "do", "elif", "else", "end", "explain", "false", "for", "if",
    "import", "in", "let", "not", "or", "return", "ruleset", "then", "true", "while",
];

/// Words that have a meaning only where no name could stand, and are names anywhere else.
pub const UNRESERVED_KEYWORDS: [&str; 5] = ["as", "draw", "loopy", "pass", "scoring"];

/// A browser gives WebAssembly a small stack.
const MAX_NESTING: usize = if cfg!(target_family = "wasm") { 200 } else { 10_000 };
/// Enough for pest to reach `MAX_NESTING`. It cannot grow its stack, so deep input moves to one this large.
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

impl Statement {
    fn failed(error: Box<Diagnostic>, end: usize) -> Statement {
        Statement { tree: Err(error), warnings: Vec::new(), end, open: false, only_unfinished: false }
    }
}

/// The statements of a source, parsed as they are asked for.
pub struct Statements<'a> {
    /// The text to read. It is the one that was `typed`, but for the answers that have been cut out of it.
    original: &'a str,
    typed: &'a str,
    cuts: &'a [Cut],
    /// The grammar's rule for a statement.
    rule: Rule,
    source: u32,
    position: usize,
    /// The rest of a formula's rows. They all end where the formula's last statement does.
    ready: VecDeque<Statement>,
    /// From the start of the next line that may have LaTeX in it, to the first sign of that.
    next_latex: Option<Range<usize>>,
    /// The bytes of the longest statement that may be parsed.
    longest: usize,
    /// Where the text is known to be nested too deeply to parse.
    too_deep_at: Option<usize>,
}

/// A statement, and what it says about where its passage was cut.
struct Parsed {
    statement: Statement,
    /// Where it ends in the passage.
    end: usize,
    /// It would look at whatever followed the passage.
    reaches_end: bool,
    /// It has a string or a formula whose end was not found.
    lacks_closer: bool,
}

impl<'a> Statements<'a> {
    pub fn new(text: &'a str, source: u32) -> Self {
        let ready = VecDeque::new();
        let must_measure = cfg!(target_family = "wasm") && text.len() > MAX_NESTING;
        let too_deep_at = must_measure.then(|| nesting::first_too_deep(text, MAX_NESTING)).flatten();
        Statements {
            original: text,
            typed: text,
            cuts: &[],
            rule: Rule::next_statement,
            source,
            position: 0,
            ready,
            next_latex: None,
            longest: usize::MAX,
            too_deep_at,
        }
    }

    /// Those of a source, whose number is `id`.
    pub fn of(source: &'a Source, id: u32) -> Self {
        source.cuts.as_ref().map_or_else(|| Statements::new(&source.text, id), |cuts| cuts.statements(&source.text, id))
    }

    /// Skips the text before `position`.
    pub fn starting_at(self, position: u32) -> Self {
        Statements { position: position as usize, ..self }
    }

    /// Ignores the text from `end` on.
    pub fn ending_at(self, end: u32) -> Self {
        Statements { original: &self.original[..self.original.floor_char_boundary(end as usize)], ..self }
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
        let start = match self.ready.front().map(|row| &row.tree) {
            Some(Ok(tree)) => tree.span.start as usize,
            _ => hints::skip_gap(self.original, self.position),
        };
        Span { source: self.source, start: start as u32, end: start as u32 + 1 }
    }

    /// The end of the whole lines ahead that have no LaTeX. They are parsed as they stand.
    fn end_of_plain_lines(&mut self) -> usize {
        let (start, rest) = (self.position, &self.original[self.position..]);
        self.next_latex.take_if(|known| known.end < start);
        let known = self.next_latex.get_or_insert_with(|| match latex::first_sign(rest) {
            Some(sign) => start + rest[..sign].rfind(['\n', '\r']).map_or(0, |line| line + 1)..start + sign,
            None => start + rest.len()..start + rest.len(),
        });
        known.start.max(start)
    }

    /// Parses the next statement. Only the grammar knows where that ends, so LaTeX is rewritten in passages that
    /// double in length until one holds it.
    fn advance(&mut self) {
        let (original, upcoming) = (self.original, self.upcoming());
        let limit = original.floor_char_boundary((upcoming.start as usize).saturating_add(self.longest));
        let limit = self.too_deep_at.map_or(limit, |at| at.clamp(self.position.min(limit), limit));
        let mut passage = Passage::plain(original, self.position..self.end_of_plain_lines().min(limit));
        let mut reach = None;
        let rows = loop {
            let rows = self.rows(&passage);
            // A closer may lie beyond plain lines or the limit. Otherwise the whole source has been searched for it.
            let may_close = reach.is_none() || limit < original.len();
            let is_whole = match rows.last() {
                Some(last) => !(last.reaches_end || last.lacks_closer && may_close),
                None => self.position < passage.end && passage.end < limit,
            };
            if is_whole || passage.end == original.len() {
                break rows;
            }
            if passage.end == limit {
                self.position = original.len();
                let error = if self.too_deep_at == Some(limit) { too_deep(upcoming) } else { too_long(upcoming) };
                return self.ready.push_back(Statement::failed(error, self.position));
            }
            let further = reach.map_or(0, |_| 2 * (passage.end - self.position));
            passage = latex::read(&original[..limit], self.source, self.position, *reach.insert(further));
        };
        let (end, open) = rows.last().map_or((passage.end, false), |last| (last.statement.end, last.statement.open));
        self.ready.extend(rows.into_iter().map(|row| Statement { end, open, ..row.statement }));
        self.position = end.max(original.ceil_char_boundary(self.position + 1));
    }

    /// The first statement of a passage, and any others that share a formula with it.
    fn rows(&self, passage: &Passage) -> Vec<Parsed> {
        let (mut rows, mut start, mut faults) = (Vec::new(), 0, &passage.faults[..]);
        while let Some(mut row) = self.parse(passage, start).unwrap_or_else(|()| self.parse_deep(passage, start)) {
            let own;
            (own, faults) = faults.split_at(faults.partition_point(|fault| fault.at < row.statement.end));
            if let Some(first) = own.first() {
                let is_unfinished = own.iter().any(|fault| fault.is_unfinished);
                row.statement.tree = Err(first.error.clone().into());
                row.statement.open |= is_unfinished;
                row.statement.only_unfinished |= first.is_unfinished;
                row.lacks_closer |= is_unfinished;
            }
            start = row.end;
            rows.push(row);
            if passage.row_ends.binary_search(&start).is_err() {
                break;
            }
        }
        rows
    }

    /// The statement at `start` in the passage. `Err` if the stack was too small.
    fn parse(&self, passage: &Passage, start: usize) -> Result<Option<Parsed>, ()> {
        let mut builder = Builder::new(self, passage, start);
        let text = builder.text;
        let whole = Grammar::parse(self.rule, text).map_err(drop)?.next().ok_or(())?;
        let length = whole.as_span().end();
        let end = passage.start_in_source(start + length);
        let parts = whole.into_inner();
        if parts.peek().is_none() {
            return Ok(None);
        }
        let tree = builder.whole_statement(parts.clone(), passage.first_latex.is_some_and(|at| at < end));
        let has = |test: &dyn Fn(&Pair) -> bool| tree.is_err() && parts.clone().flatten().any(|pair| test(&pair));
        let lacks_closer = has(&|pair| pair.as_rule() == Rule::open_string);
        let runs_out = builder.unfinished && !lacks_closer
            || length == text.len() && text.ends_with(['\n', '\r'])
            || has(&|pair| builder.runs_out_at(pair));
        let (open, only_unfinished) = (runs_out || lacks_closer, builder.unfinished);
        let statement = Statement { tree, end, open, only_unfinished, warnings: builder.warnings };
        Ok(Some(Parsed { statement, end: start + length, reaches_end: runs_out || length == text.len(), lacks_closer }))
    }

    fn parse_deep(&self, passage: &Passage, start: usize) -> Option<Parsed> {
        let on_large_stack = with_stack_of(DEEP_STACK, || self.parse(passage, start).ok()).flatten();
        on_large_stack.unwrap_or_else(|| {
            let (text, start) = (&passage.text, hints::skip_gap(&passage.text, start));
            let end = text[start..].find(['\n', '\r']).map_or(text.len(), |line| start + line);
            let error = too_deep(Builder::new(self, passage, start).span_of(0, 1));
            let statement = Statement::failed(error, passage.start_in_source(end));
            Some(Parsed { statement, end, reaches_end: false, lacks_closer: false })
        })
    }
}

impl Iterator for Statements<'_> {
    type Item = Statement;

    fn next(&mut self) -> Option<Statement> {
        while self.ready.is_empty() && self.position < self.original.len() {
            self.advance();
        }
        self.ready.pop_front()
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
    passage: &'a Passage<'a>,
    /// The passage from `start` on, which the parse tree's offsets count in.
    text: &'a str,
    start: usize,
    warnings: Vec<Diagnostic>,
    warned: Vec<readings::Doubt>,
    depth: usize,
    /// The innermost bracket being built, to point at if the text runs out.
    opener: Option<usize>,
    unfinished: bool,
    has_equation: bool,
    /// Whether there is an `as`, a `draw` or a loop over both players, whose place must be checked.
    has_ruleset_syntax: bool,
    /// Whether this is the body of a loop over both players.
    is_for_each_player: bool,
    labels: loopy::Labels,
}

impl<'a> Builder<'a> {
    fn new(statements: &'a Statements<'a>, passage: &'a Passage<'a>, start: usize) -> Self {
        Builder {
            statements,
            passage,
            text: &passage.text[start..],
            start,
            warnings: Vec::new(),
            warned: Vec::new(),
            depth: 0,
            opener: None,
            unfinished: false,
            has_equation: false,
            has_ruleset_syntax: false,
            is_for_each_player: false,
            labels: loopy::Labels::default(),
        }
    }

    fn span_of(&self, start: usize, end: usize) -> Span {
        let first = self.passage.start_in_source(self.start + start);
        let last = if start < end { self.passage.end_in_source(self.start + end) } else { first };
        let [start, end] = [first, last.max(first)].map(|at| self.statements.typed.floor_char_boundary(at) as u32);
        Span { source: self.statements.source, start, end }
    }

    /// What the user wrote, before LaTeX was rewritten.
    fn typed(&self, span: Span) -> &'a str {
        self.statements.original.get(span.start as usize..span.end as usize).unwrap_or_default()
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
