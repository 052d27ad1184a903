//! Expressions as they were typed, set as mathematics.

use super::{Medium, Pages};
use crate::language::diagnostic::{Source, Span};
use crate::language::eval::compile::inputs::free_uses;
use crate::language::eval::{Interpreter, Run, Value, display};
use crate::language::kinds::tex::Tex;
use crate::language::render::{Notation, Writer, escape, superscript};
use crate::language::syntax::symbols::{
    self, BAR, CLOSE_BRACE, DOUBLE_DOWN, DOUBLE_UP, DOWN, Infix, OPEN_BRACE, STAR, SWITCH, UP,
};
use crate::language::syntax::tree::{
    Clause, Collection, Comparison, Expr, Kind, Link, Operator, Pattern, Prefix, Special,
};
use crate::language::syntax::{Statements, answers, is_binary_numeral};
use crate::platform::budget::Computed;
use crate::theory::short::Engine;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// A longer value is not put in for its name.
const SHORT: usize = 30;

/// What is written in place of a part of an expression.
pub enum StandIn {
    Value(Value),
    Name(String),
    Relation(Comparison),
    Blank,
}

/// By the place of the part.
pub type StandIns = FxHashMap<(u32, u32), StandIn>;

pub fn place(span: Span) -> (u32, u32) {
    (span.start, span.end)
}

/// A top-level name's value, if it is short enough to stand in a formula.
pub fn short_value(it: &Interpreter, name: &str) -> Option<Value> {
    let value = match it.globals.get(&it.globals.names, name)? {
        Value::Position(_) | Value::Unset | Value::Unanswered | Value::Function(_) => return None,
        value => value.clone(),
    };
    Writer::shortened(&it.engine, Notation::Text, SHORT, |writer| display::write(writer, &value))
        .is_ok_and(|(_, is_cut)| !is_cut)
        .then_some(value)
}

pub fn of_value(it: &mut Interpreter, medium: &dyn Medium, value: &Value) -> Run<String> {
    Ok(match value {
        Value::Text(text) => medium.text(text.as_str()),
        _ if let Some(tex) = value.as_object::<Tex>().filter(|_| medium.notation() != Notation::Latex) => {
            medium.text(tex.plain())
        }
        _ => {
            let value = &it.printable(value)?;
            let write = |writer: &mut Writer| display::write_result(writer, value);
            medium.formula(&|notation| Writer::text_of(&it.engine, notation, write))?
        }
    })
}

/// The text as a formula, if it is one expression or claim.
pub fn of_text(it: &mut Interpreter, medium: &dyn Medium, text: &str) -> Run<Option<String>> {
    let code = format!("check {text}");
    let statement = Statements::new(&code, 0).exactly_one().ok().and_then(|statement| statement.tree.ok());
    match statement.as_ref().map(|statement| &statement.kind) {
        Some(Kind::Check(claim, None, _)) if text == text.trim() && !text.contains('#') => {
            of_expression(it, medium, &code, claim, StandIns::default()).map(Some)
        }
        _ => Ok(None),
    }
}

/// `source` is the text that the expression was read from. Names that vary have their values put in.
pub fn of_expression(
    it: &mut Interpreter,
    medium: &dyn Medium,
    source: &str,
    expr: &Expr,
    mut stand_ins: StandIns,
) -> Run<String> {
    add_values(it, expr, &mut stand_ins);
    let setter = Setter { source, stand_ins };
    let write = |writer: &mut Writer| setter.expression(writer, expr, false);
    Ok(medium.formula(&|notation| Writer::text_of(&it.engine, notation, write))?)
}

fn add_values(it: &mut Interpreter, expr: &Expr, stand_ins: &mut StandIns) {
    for (name, span) in free_uses(expr) {
        if let Some(value) = it.state::<Pages>().varying.contains(name).then(|| short_value(it, name)).flatten() {
            stand_ins.entry(place(span)).or_insert(StandIn::Value(value));
        }
    }
}

/// The expression typed afresh with values for the names that vary, if it has any. The reader has not seen those names.
pub fn with_values(it: &mut Interpreter, expr: &Expr) -> Run<Option<Expr>> {
    let (sheet, mut stand_ins) = (it.output.source(expr.span).clone(), StandIns::default());
    add_values(it, expr, &mut stand_ins);
    if stand_ins.is_empty() {
        return Ok(None);
    }
    let text = Setter { source: &sheet.text, stand_ins }.typed_with_values(&it.engine, expr.span)?;
    let (spelt, source) = it.output.add_source(Source::new(&sheet.name, text));
    Ok(answers::read(&spelt.text, Span { source, start: 0, end: spelt.text.len() as u32 }).ok())
}

struct Setter<'a> {
    source: &'a str,
    stand_ins: StandIns,
}

fn name(writer: &mut Writer, name: &str) -> Computed<()> {
    match name {
        "omega" | "ω" => writer.sign(&symbols::OMEGA),
        _ if name.len() == 1 && name != "_" => writer.push(name),
        _ => writer.word(name),
    }
}

fn words(writer: &mut Writer, words: &str) -> Computed<()> {
    writer.symbol([words, words, &format!("\\mbox{{{words}}}\\allowbreak ")])
}

fn code(writer: &mut Writer, code: &str) -> Computed<()> {
    let pieces = code.chars().chunks(SHORT / 2);
    let latex = pieces
        .into_iter()
        .map(|piece| format!("\\mbox{{\\texttt{{{}}}}}", escape::latex(&piece.collect::<String>())))
        .join("\\allowbreak");
    writer.symbol([code, code, &latex])
}

fn infix(writer: &mut Writer, infix: Infix) -> Computed<()> {
    let sign = infix.symbol();
    match infix {
        Infix::Arithmetic(Operator::Remainder) => writer.symbol([" mod ", " mod ", " \\bmod "]),
        Infix::Arithmetic(Operator::Multiply) => writer.symbol([" * ", " · ", " \\cdot "]),
        Infix::Arithmetic(Operator::Subtract) => writer.symbol([" - ", " − ", " - "]),
        Infix::Logic(_) => words(writer, &format!(" {} ", sign.ascii)),
        _ => writer.symbol(
            [sign.ascii, sign.unicode, if sign.latex.is_empty() { sign.ascii } else { sign.latex }]
                .map(|it| format!(" {it} "))
                .each_ref()
                .map(String::as_str),
        ),
    }
}

/// Whether it needs parentheses as an operand.
fn could_be_misread(value: &Value) -> bool {
    value.as_natural().is_none() && value.as_nimber().is_none() && value.compares_with_games()
}

impl Setter<'_> {
    fn typed(&self, span: Span) -> &str {
        self.source.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    /// A value that is put in gets parentheses if it `is_operand`, and could be misread there.
    fn expression(&self, writer: &mut Writer, expr: &Expr, is_operand: bool) -> Computed<()> {
        let is_enclosed = match self.stand_ins.get(&place(expr.span)) {
            Some(StandIn::Value(value)) => is_operand && could_be_misread(value),
            _ => expr.in_parentheses && !matches!(expr.kind, Kind::Collection(..)),
        };
        writer.push(if is_enclosed { "(" } else { "" })?;
        match self.stand_ins.get(&place(expr.span)) {
            Some(StandIn::Value(value)) => display::write(writer, value),
            Some(StandIn::Name(letter)) => writer.push(letter),
            Some(StandIn::Blank) => blank(writer),
            _ => writer.engine.budget.deeper(|| self.by_kind(writer, expr)),
        }?;
        writer.push(if is_enclosed { ")" } else { "" })
    }

    fn list<'e>(&self, writer: &mut Writer, items: impl IntoIterator<Item = &'e Expr>) -> Computed<()> {
        writer.separated(items, ", ", |writer, item| self.expression(writer, item, false))
    }

    fn enclosed(
        &self,
        writer: &mut Writer,
        expr: &Expr,
        collection: Collection,
        inside: impl FnOnce(&mut Writer) -> Computed<()>,
    ) -> Computed<()> {
        let [open, close] = if expr.in_parentheses { ["(", ")"] } else { ["[", "]"] };
        if collection == Collection::List { writer.push(open) } else { writer.sign(&OPEN_BRACE) }?;
        inside(writer)?;
        if collection == Collection::List { writer.push(close) } else { writer.sign(&CLOSE_BRACE) }
    }

    fn by_kind(&self, writer: &mut Writer, expr: &Expr) -> Computed<()> {
        let typed = self.typed(expr.span).trim_matches(['(', ')', ' ']);
        match &expr.kind {
            Kind::Number(_) if is_binary_numeral(typed) || typed.starts_with("0x") || typed.starts_with("0o") => {
                code(writer, typed)
            }
            Kind::Number(_)
                if typed.contains('.') && typed.chars().all(|digit| digit.is_ascii_digit() || digit == '.') =>
            {
                writer.push(typed)
            }
            Kind::Number(x) => writer.number(x),
            Kind::Text(text) => code(writer, &escape::quoted(text)),
            Kind::Unanswered => blank(writer),
            Kind::Name(word) | Kind::Label(word) => name(writer, word),
            Kind::Special(special, size) => self.special(writer, *special, size),
            Kind::RunTogether(parts) => parts.iter().try_for_each(|part| self.expression(writer, part, false)),
            Kind::Game([left, right]) => {
                writer.sign(&OPEN_BRACE).and_then(|()| self.list(writer, left))?;
                writer.push(" ").and_then(|()| writer.sign(&BAR)).and_then(|()| writer.push(" "))?;
                self.list(writer, right).and_then(|()| writer.sign(&CLOSE_BRACE))
            }
            Kind::Labelled(label, _) if typed == label => name(writer, label),
            Kind::Labelled(label, game) => name(writer, label).and_then(|()| self.expression(writer, game, false)),
            Kind::Sides(onside, offside) => {
                self.expression(writer, onside, false)?;
                infix(writer, Infix::Sides).and_then(|()| self.expression(writer, offside, false))
            }
            &Kind::Collection(collection @ (Collection::List | Collection::Set), ref items) => {
                self.enclosed(writer, expr, collection, |writer| self.list(writer, items))
            }
            &Kind::Comprehension(collection @ (Collection::List | Collection::Set), ref item, ref clauses) => self
                .enclosed(writer, expr, collection, |writer| {
                    self.expression(writer, item, false)?;
                    clauses.iter().try_for_each(|clause| self.clause(writer, clause))
                }),
            Kind::Prefix(prefix, inner) => {
                match prefix {
                    Prefix::Plus => writer.push("+"),
                    Prefix::Minus => writer.symbol(["-", "−", "{-}"]),
                    Prefix::Switch => writer.value_sign(&SWITCH),
                    Prefix::Not => words(writer, "not "),
                }?;
                self.expression(writer, inner, true)
            }
            Kind::Chain(first, links) => self.chain(writer, first, links),
            Kind::Compare(first, links) => self.comparisons(writer, first, links),
            Kind::Logic(connective, parts) => parts.iter().enumerate().try_for_each(|(index, part)| {
                if index > 0 { infix(writer, Infix::Logic(*connective)) } else { Ok(()) }?;
                self.expression(writer, part, false)
            }),
            Kind::Range(ends) if ends.len() == 2 => {
                self.expression(writer, &ends[0], false)?;
                writer.symbol(["..", ", …, ", ", \\ldots, "]).and_then(|()| self.expression(writer, &ends[1], false))
            }
            Kind::Call(callee, arguments) => {
                self.expression(writer, callee, false).and_then(|()| writer.push("("))?;
                writer.separated(arguments, ", ", |writer, argument| {
                    argument
                        .name
                        .iter()
                        .try_for_each(|(word, _)| name(writer, word).and_then(|()| writer.push(" = ")))?;
                    self.expression(writer, &argument.value, false)
                })?;
                writer.push(")")
            }
            Kind::Index(collection, index) => {
                self.expression(writer, collection, false)?;
                writer.push("[").and_then(|()| self.expression(writer, index, false)).and_then(|()| writer.push("]"))
            }
            _ => code(writer, &self.typed_with_values(writer.engine, expr.span)?.split_whitespace().join(" ")),
        }
    }

    /// The code as it was typed, with the values put in for names.
    fn typed_with_values(&self, engine: &Engine, span: Span) -> Computed<String> {
        let (mut text, mut done) = (String::new(), span.start);
        for (&(start, end), stand_in) in self.stand_ins.iter().sorted_by_key(|(place, _)| **place) {
            if let (StandIn::Value(value), true) = (stand_in, done <= start && end <= span.end) {
                let typed = Writer::text_of(engine, Notation::Text, |writer| display::write(writer, value))?;
                let [open, close] = if could_be_misread(value) { ["(", ")"] } else { [""; 2] };
                text.extend([self.typed(Span { start: done, end: start, ..span }), open, &typed, close]);
                done = end;
            }
        }
        Ok(text + self.typed(Span { start: done, ..span }))
    }

    fn clause(&self, writer: &mut Writer, clause: &Clause) -> Computed<()> {
        fn pattern(writer: &mut Writer, names: &Pattern) -> Computed<()> {
            match names {
                Pattern::Name(word) => name(writer, word),
                Pattern::List(parts, _) => writer.engine.budget.deeper(|| {
                    writer
                        .push("[")
                        .and_then(|()| writer.separated(parts, ", ", pattern))
                        .and_then(|()| writer.push("]"))
                }),
            }
        }
        let (Clause::For(_, inner) | Clause::If(inner)) = clause;
        match clause {
            Clause::For(names, _) => {
                words(writer, " for ").and_then(|()| pattern(writer, names)).and_then(|()| words(writer, " in "))
            }
            Clause::If(_) => words(writer, " if "),
        }?;
        self.expression(writer, inner, false)
    }

    fn special(&self, writer: &mut Writer, special: Special, size: &Expr) -> Computed<()> {
        let count = if let Kind::Number(n) = &size.kind {
            usize::try_from(n.numerator()).ok().filter(|_| n.is_int())
        } else {
            None
        };
        let arrow = |writer: &mut Writer, player| writer.value_sign([&UP, &DOWN][player as usize]);
        match (special, count) {
            (Special::Star, _) => writer.value_sign(&STAR),
            (Special::Ups(player), Some(2)) => return writer.value_sign([&DOUBLE_UP, &DOUBLE_DOWN][player as usize]),
            (Special::Ups(player), _) => arrow(writer, player),
            (Special::UpPower(player), Some(n)) => {
                return arrow(writer, player).and_then(|()| writer.symbol(["", &superscript(n), &format!("^{{{n}}}")]));
            }
            (Special::UpPower(player) | Special::UpSum(player), _) => {
                let [open, close] = if special == Special::UpSum(player) { ["[", "]"] } else { ["(", ")"] };
                arrow(writer, player).and_then(|()| writer.symbol(["", "", "^{"])).and_then(|()| writer.push(open))?;
                return self
                    .expression(writer, size, false)
                    .and_then(|()| writer.push(close))
                    .and_then(|()| writer.symbol(["", "", "}"]));
            }
            (Special::Tiny(player), _) => {
                writer
                    .word(["tiny", "miny"][player as usize])
                    .and_then(|()| writer.push(if size.in_parentheses { "" } else { "(" }))?;
                return self
                    .expression(writer, size, false)
                    .and_then(|()| writer.push(if size.in_parentheses { "" } else { ")" }));
            }
        }?;
        if count == Some(1) { Ok(()) } else { self.expression(writer, size, true) }
    }

    fn chain(&self, writer: &mut Writer, first: &Expr, links: &[Link<Operator>]) -> Computed<()> {
        let is_numeral = |part: &Expr| match self.stand_ins.get(&place(part.span)) {
            Some(StandIn::Value(value)) => value.as_natural().is_some(),
            _ => matches!(part.kind, Kind::Number(_)),
        };
        let is_plain =
            |part: &Expr| is_numeral(part) || matches!(&part.kind, Kind::Prefix(Prefix::Minus, it) if is_numeral(it));
        if let [Link { operator: Operator::Divide, operand, .. }] = links
            && is_plain(first)
            && is_numeral(operand)
        {
            let top = if let Kind::Prefix(_, top) = &first.kind {
                writer.symbol(["-", "−", "{-}"]).map(|()| &**top)?
            } else {
                first
            };
            writer.symbol(["", "", "\\frac{"]).and_then(|()| self.expression(writer, top, false))?;
            writer.symbol(["/", "/", "}{"]).and_then(|()| self.expression(writer, operand, false))?;
            return writer.symbol(["", "", "}"]);
        }
        self.expression(writer, first, true)?;
        links.iter().try_for_each(|Link { operator, operand, .. }| match operator {
            Operator::Power => {
                writer.symbol(["**", " ** ", "^{"]).and_then(|()| self.expression(writer, operand, true))?;
                writer.symbol(["", "", "}"])
            }
            _ => infix(writer, Infix::Arithmetic(*operator)).and_then(|()| self.expression(writer, operand, true)),
        })
    }

    fn comparisons(&self, writer: &mut Writer, first: &Expr, links: &[Link<Comparison>]) -> Computed<()> {
        self.expression(writer, first, false)?;
        let mut links = links.iter();
        while let Some(link) = links.next() {
            match (link.is_blank_relation(), self.stand_ins.get(&place(link.span))) {
                (true, Some(StandIn::Relation(relation))) => infix(writer, Infix::Compare(*relation)),
                (true, _) => writer.symbol([" ? ", "\u{2003}▢\u{2003}", "\\quad\\fbox{\\phantom{M}}\\quad "]),
                (false, _) => infix(writer, Infix::Compare(link.operator)),
            }?;
            let link = if link.is_blank_relation() { links.next().unwrap_or(link) } else { link };
            self.expression(writer, &link.operand, false)?;
        }
        Ok(())
    }
}

fn blank(writer: &mut Writer) -> Computed<()> {
    writer.symbol(["?", &"_".repeat(14), "\\rule[-0.4ex]{7em}{0.4pt}"])
}
