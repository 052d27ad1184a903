//! The syntax tree. Statements are expressions whose value is nothing.

use crate::language::diagnostic::Span;
use crate::platform::budget::with_stack;
use crate::search::Nature;
use crate::theory::number::RBig;
use crate::theory::short::Player;

#[derive(Debug)]
pub struct Expr {
    pub kind: Kind,
    pub span: Span,
    pub in_parentheses: bool,
    pub numeral: Numeral,
}

/// How a [`Kind::Number`] was written, where that bears on whether it is in its simplest form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numeral {
    Plain,
    WithPoint,
    Binary,
    InOtherBase,
    /// A fraction that is not in lowest terms.
    Unreduced,
}

#[derive(Debug)]
pub enum Kind {
    Number(RBig),
    Text(String),
    Truth(bool),
    Unanswered,
    Name(String),
    Special(Special, Box<Expr>),
    /// The parts of a run-together value, to be added.
    RunTogether(Vec<Expr>),
    Game([Vec<Expr>; 2]),
    /// A game with a label before its braces.
    Labelled(String, Box<Expr>),
    /// The use of a label, inside its braces.
    Label(String),
    /// `onside & offside`
    Sides(Box<Expr>, Box<Expr>),
    Collection(Collection, Vec<Expr>),
    Comprehension(Collection, Box<Expr>, Vec<Clause>),
    Prefix(Prefix, Box<Expr>),
    /// Operators of one level, applied from the left. A flat list keeps long sums shallow.
    Chain(Box<Expr>, Vec<Link<Operator>>),
    /// A blank for a relation, `a ? b`, is held as `a == ? == b`. See [`Link::is_blank_relation`].
    Compare(Box<Expr>, Vec<Link<Comparison>>),
    Logic(Connective, Vec<Expr>),
    /// The first, the last, and perhaps a step. The slice in `xs[2..]` has only the first.
    Range(Vec<Expr>),
    Call(Box<Expr>, Vec<Argument>),
    Index(Box<Expr>, Box<Expr>),
    Function(std::sync::Arc<Definition>),
    If(Vec<(Expr, Expr)>, Option<Box<Expr>>),
    Block(Vec<Expr>),
    Assign(Pattern, Box<Expr>),
    /// `name[i][j] op= value`, with an index or an operator or both.
    Update(Box<Update>),
    While(Box<Expr>, Box<Expr>),
    For(Pattern, Box<Expr>, Box<Expr>),
    Return(Option<Box<Expr>>),
    Break,
    Continue,
    Import(String),
    /// A claim, its label, and settings such as `points = 2`.
    Check(Box<Expr>, Option<Box<Expr>>, Vec<Argument>),
    /// With whether play is misère, if that is said.
    Explain(Box<Expr>, Option<Box<Expr>>),
    /// `option as name`, whose value is the option's. A search skips the name, which neither assigns nor jumps.
    Named(Box<Expr>, Box<Expr>),
    /// A ruleset's figure, and up to two sentences on what the players do. A search skips them all.
    Draw(Box<Expr>, Vec<Expr>),
}

/// Games written as a sign with an argument. The player is the one whom the game favours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    Star,
    Ups(Player),
    UpPower(Player),
    UpSum(Player),
    Tiny(Player),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    List,
    Set,
    /// Its items are lists of a key and a value.
    Map,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefix {
    Plus,
    Minus,
    Switch,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    NimSum,
    Add,
    Subtract,
    Switch,
    OrdinalSum,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    NimProduct,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Confused,
    LessOrConfused,
    GreaterOrConfused,
    In,
    NotIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connective {
    And,
    Or,
}

#[derive(Debug)]
pub struct Link<T> {
    pub operator: T,
    pub span: Span,
    pub operand: Expr,
}

#[derive(Debug)]
pub struct Argument {
    pub name: Option<(String, Span)>,
    pub value: Expr,
}

#[derive(Debug)]
pub enum Clause {
    For(Pattern, Expr),
    If(Expr),
}

#[derive(Debug)]
pub enum Pattern {
    Name(String),
    List(Vec<Pattern>, Span),
}

#[derive(Debug)]
pub struct Update {
    pub name: String,
    pub span: Span,
    pub indices: Vec<Expr>,
    pub operator: Option<(Operator, Span)>,
    pub value: Expr,
}

#[derive(Debug)]
pub struct Parameter {
    pub pattern: Pattern,
    pub default: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Arrow,
    /// `f(x) = ...`, which could be a `check` that lacks its word.
    Equation,
    Def,
    Ruleset,
}

#[derive(Debug)]
pub struct Definition {
    pub name: Option<String>,
    pub style: Style,
    /// For a ruleset, which theory answers for its positions.
    pub nature: Nature,
    pub parameters: Vec<Parameter>,
    pub body: Expr,
}

impl Link<Comparison> {
    pub fn is_blank_relation(&self) -> bool {
        matches!(self.operand.kind, Kind::Unanswered) && self.operand.span == self.span
    }
}

impl Pattern {
    pub fn for_each_name<'a>(&'a self, visit: &mut dyn FnMut(&'a str)) {
        match self {
            Pattern::Name(name) => visit(name),
            Pattern::List(parts, _) => with_stack(|| parts.iter().for_each(|part| part.for_each_name(visit))),
        }
    }
}

impl Expr {
    pub fn new(kind: Kind, span: Span) -> Expr {
        Expr { kind, span, in_parentheses: false, numeral: Numeral::Plain }
    }

    pub fn into_kind(mut self) -> Kind {
        std::mem::replace(&mut self.kind, Kind::Break)
    }

    /// Visits this expression and, where `visit` says so, everything inside it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr) -> bool) {
        if !visit(self) {
            return;
        }
        let mut each = |inner: &'a Expr| with_stack(|| inner.walk(visit));
        match &self.kind {
            Kind::Number(_) | Kind::Text(_) | Kind::Truth(_) | Kind::Unanswered | Kind::Name(_) => {}
            Kind::Break | Kind::Continue | Kind::Import(_) | Kind::Label(_) => {}
            Kind::Labelled(_, game) => each(game),
            Kind::Special(_, inner) | Kind::Prefix(_, inner) | Kind::Assign(_, inner) => each(inner),
            Kind::RunTogether(parts)
            | Kind::Collection(_, parts)
            | Kind::Logic(_, parts)
            | Kind::Range(parts)
            | Kind::Block(parts) => parts.iter().for_each(each),
            Kind::Game(sides) => sides.iter().flatten().for_each(each),
            Kind::Comprehension(_, item, clauses) => {
                clauses.iter().map(|(Clause::For(_, inner) | Clause::If(inner))| inner).chain([&**item]).for_each(each)
            }
            Kind::Chain(first, links) => {
                [&**first].into_iter().chain(links.iter().map(|link| &link.operand)).for_each(each)
            }
            Kind::Compare(first, links) => {
                [&**first].into_iter().chain(links.iter().map(|link| &link.operand)).for_each(each)
            }
            Kind::Call(callee, arguments) => {
                [&**callee].into_iter().chain(arguments.iter().map(|argument| &argument.value)).for_each(each)
            }
            Kind::Index(first, second)
            | Kind::Sides(first, second)
            | Kind::While(first, second)
            | Kind::For(_, first, second)
            | Kind::Named(first, second) => [&**first, &**second].into_iter().for_each(each),
            Kind::Draw(figure, roles) => [&**figure].into_iter().chain(roles).for_each(each),
            Kind::Function(definition) => definition
                .parameters
                .iter()
                .filter_map(|parameter| parameter.default.as_ref())
                .chain([&definition.body])
                .for_each(each),
            Kind::If(branches, otherwise) => {
                branches.iter().flat_map(|(test, body)| [test, body]).chain(otherwise.as_deref()).for_each(each)
            }
            Kind::Update(update) => update.indices.iter().chain([&update.value]).for_each(each),
            Kind::Return(value) => value.as_deref().into_iter().for_each(each),
            Kind::Check(claim, label, settings) => {
                let settings = settings.iter().map(|setting| &setting.value);
                [&**claim].into_iter().chain(label.as_deref()).chain(settings).for_each(each)
            }
            Kind::Explain(first, second) => [&**first].into_iter().chain(second.as_deref()).for_each(each),
        }
    }

    /// The expressions that are directly inside it.
    pub fn parts(&self) -> Vec<&Expr> {
        let mut parts = Vec::new();
        self.walk(&mut |part| {
            let is_whole = std::ptr::eq(part, self);
            parts.extend((!is_whole).then_some(part));
            is_whole
        });
        parts
    }

    /// The outermost expression in it that is written just there.
    pub fn at(&self, span: Span) -> Option<&Expr> {
        let mut found = None;
        self.walk(&mut |part| {
            found = found.or((part.span == span).then_some(part));
            found.is_none()
        });
        found
    }

    /// The name that it calls, and the arguments.
    pub fn as_call(&self) -> Option<(&str, &[Argument])> {
        match &self.kind {
            Kind::Call(callee, arguments) if let Kind::Name(name) = &callee.kind => Some((name, arguments)),
            _ => None,
        }
    }

    pub fn contains(&self, test: impl Fn(&Kind) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |expr| {
            found |= test(&expr.kind);
            !found
        });
        found
    }
}

impl Drop for Expr {
    fn drop(&mut self) {
        let kind = std::mem::replace(&mut self.kind, Kind::Break);
        with_stack(|| drop(kind));
    }
}
