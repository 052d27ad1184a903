//! Positions. Any short game is promoted to one, so that sums and multiples stay lazy; the rest goes by values.

use super::{game, scoring};
use crate::language::eval::kind::{Abilities, Kind, Record, Stored};
use crate::language::eval::scripted::move_names::Named;
use crate::language::eval::scripted::{Scripted, has_impartial_rules};
use crate::language::eval::{Interpreter, Run, Value, display, fail_with_help};
use crate::language::event::Field;
use crate::language::render::{self, Notation, Writer};
use crate::language::syntax::Statements;
use crate::language::syntax::tree::{Operator, Prefix};
use crate::platform::budget::Computed;
use crate::rulesets::compounds::Compound;
use crate::search::Shown;
use crate::search::loopy::{Labelled, Link, Valued};
use crate::search::misere::{Formed, Simplest};
use crate::search::scoring::Brackets;
use crate::search::{Argument, Move, Position, Shape, Written};
use crate::theory::number::IBig;
use crate::theory::short::{Engine, Game};
use dashu_base::UnsignedAbs;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

impl Kind for Position {
    fn name(&self) -> &'static str {
        "position"
    }

    fn described(&self) -> String {
        if self.is_scoring() { "a scoring game" } else { "a position" }.into()
    }

    fn abilities(&self) -> Abilities {
        Abilities::SHORT_GAME
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        write(writer, self)
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        record.list(self.games(), summand_record).map(|summands| record.add("summands", summands))?;
        if self.is_scoring() {
            record.add_text("points", |writer| writer.number(&self.points()))?;
        }
        Ok(())
    }

    fn stored(&self, engine: &Engine) -> Computed<Stored> {
        if let Some(brackets) = self.rules() {
            return Ok(scoring::stored(brackets));
        }
        let code = Writer::text_of(engine, Notation::Text, |writer| write(writer, self))?;
        // A user's ruleset may have been given a function.
        Ok(if Statements::new(&code, 0).all(|line| line.tree.is_ok()) { Stored::Code(code) } else { Stored::Never })
    }

    fn trace(&self, keep: &mut dyn FnMut(&Value)) {
        let mut keep_all = |inner: &[Position]| inner.iter().for_each(|inner| keep(&inner.clone().into()));
        match self.shape() {
            Shape::Form(sides) => sides.iter().for_each(|side| keep_all(side)),
            Shape::Sum(summands) => keep_all(summands),
            Shape::Negative(inner) => keep_all(std::slice::from_ref(inner)),
            Shape::Plain(game) => keep(&Value::Game(*game)),
            Shape::Rules(_) if let Some(Named { option, .. }) = self.rules() => keep(&option.clone().into()),
            Shape::Rules(_) if let Some(Valued(value)) = self.rules() => value.trace(keep),
            Shape::Rules(_) if let Some(Brackets(sides)) = self.rules() => {
                sides.iter().for_each(|side| keep_all(side.options()))
            }
            Shape::Rules(_) if let Some(game) = self.rules::<Labelled>() => {
                game.leaves().for_each(|leaf| keep(&leaf.clone().into()))
            }
            Shape::Rules(_) if let Some(Compound { parts, .. }) = self.rules() => keep_all(parts),
            Shape::Rules(_) => self.rules().into_iter().for_each(|scripted: &Scripted| scripted.trace(keep)),
        }
    }

    fn operate(&self, it: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
        if self.is_scoring() {
            return scoring::operate(it, operator, a, b);
        }
        let is_known = |side: &Value| {
            side.is_canonical() || matches!(side, Value::Position(_)) || side.kind().position().is_some()
        };
        if is_known(a) && is_known(b) { operate(it, operator, a, b).map(Some) } else { Ok(None) }
    }

    fn prefix(&self, it: &mut Interpreter, prefix: Prefix) -> Run<Option<Value>> {
        Ok(Some(if prefix == Prefix::Minus {
            self.negative(&it.engine)?.into()
        } else {
            game::switch(it, &[self.clone().into()])?
        }))
    }

    fn at_most(&self, it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        if self.is_scoring() {
            return scoring::at_most(it, a, b);
        }
        if !a.is_short_game() || !b.is_short_game() {
            return Ok(None);
        }
        let (p, q) = (it.position(a)?, it.position(b)?);
        it.search(|search| search.at_most(&p, &q)).map(Some)
    }

    fn short_game(&self, it: &mut Interpreter) -> Run<Option<Game>> {
        it.search(|search| search.value(self)).map(Some)
    }
}

fn summand_record(record: &mut Record, part: &Position) -> Computed<Field> {
    let mut fields = vec![("text", record.text(|writer| write(writer, part))?)];
    let (part, is_negated) = if let Shape::Negative(inner) = part.shape() { (inner, true) } else { (part, false) };
    if let Some(brackets) = part.rules() {
        fields.extend(scoring::sides(record, brackets)?.into_iter().chain([("negated", Field::Truth(is_negated))]));
    } else if let Some(Written { ruleset, arguments, .. }) = written(part) {
        let arguments = match part.rules::<Scripted>() {
            Some(scripted) => record.values(scripted.arguments.iter())?,
            None => record.list(&arguments, |record, argument| record.value(&argument.into()))?,
        };
        fields.extend([
            ("ruleset", Field::Text(ruleset)),
            ("arguments", arguments),
            ("negated", Field::Truth(is_negated)),
        ]);
    }
    Ok(Field::Record(fields))
}

fn operate(it: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Value> {
    let is_impartial = |value: &Value| match value {
        Value::Position(position) => position.summands().iter().all(|summand| match summand.shape() {
            Shape::Plain(game) => it.engine.as_nimber(*game).is_some(),
            _ if let Some(Named { option, .. }) = summand.rules() => {
                option.summands().iter().all(|part| part.as_nimber(&it.engine).is_some() || has_impartial_rules(part))
            }
            _ => has_impartial_rules(summand),
        }),
        other => other.as_nimber().is_some() || other.kind().position().is_some_and(|heap| heap.is_impartial()),
    };
    let other = match operator {
        Operator::Add => it.position(b)?,
        Operator::NimSum if is_impartial(a) && is_impartial(b) => it.position(b)?,
        Operator::NimSum => {
            return fail_with_help(
                "`^` adds positions only if both are impartial",
                "write `+` for the sum of any two games",
            );
        }
        Operator::Subtract => it.position(b)?.negative(&it.engine)?,
        Operator::Multiply
            if let Some((count, game)) = a.as_integer().map(|n| (n, b)).or(b.as_integer().map(|n| (n, a))) =>
        {
            let (position, copies) =
                (it.position(game)?, usize::try_from((&count).unsigned_abs()).unwrap_or(usize::MAX));
            let position = if count < IBig::ZERO { position.negative(&it.engine)? } else { position };
            it.reserve_values(copies.saturating_mul(position.summands().len().max(1)))?;
            return Ok(Position::sum(std::iter::repeat_n(position, copies)).into());
        }
        Operator::OrdinalSum
            if let Value::Position(base) = a
                && !base.is_loopy() =>
        {
            let top = it.game(b)?;
            return it.search(|search| search.ordinal_sum(base, top)).map(|sum| it.value(sum));
        }
        Operator::OrdinalSum if let Value::Position(_) = a => {
            let help = "for the base's canonical form, write `value(p) : G`";
            return fail_with_help("an ordinal sum depends on the form of its base, which must be short", help);
        }
        _ => {
            let (a, b) = (it.evaluated(a)?, it.evaluated(b)?);
            return it.operate(operator, a, &b);
        }
    };
    let mut sum = it.position(a)?;
    sum.add(&other, &it.engine.budget)?;
    Ok(sum.into())
}

impl From<&Argument> for Value {
    fn from(argument: &Argument) -> Value {
        match argument {
            Argument::Integer(n) => n.clone().into(),
            Argument::Ordinal(size) => super::surreal::value_of(size.clone().into()),
            Argument::Position(position) => Value::Position(position.clone().shown_as(Shown::AsWritten)),
            Argument::Text(text) => text.as_str().into(),
            Argument::List(items) => items.iter().collect(),
            Argument::Graph(graph) => crate::language::eval::value::subgraph::Subgraph::value(graph.clone()),
            Argument::Digraph(graph) => Value::object(graph.clone()),
            Argument::Named(_, value) => (&**value).into(),
        }
    }
}

/// A position as it would be typed.
pub fn write(writer: &mut Writer, position: &Position) -> Computed<()> {
    if position.is_scoring() {
        return scoring::write(writer, position, false);
    }
    let summands = position.summands();
    let is_form = |summand: &Position| match summand.shape() {
        Shape::Negative(inner) => matches!(inner.shape(), Shape::Form(_)),
        shape => matches!(shape, Shape::Form(_)),
    };
    // Outside `form(...)`, two values at the start of a sum would be added up as they are read.
    let is_value = |summand: &Position| match summand.shape() {
        Shape::Negative(inner) => is_printed_as_value(inner),
        shape => matches!(shape, Shape::Plain(_)) || is_printed_as_value(summand),
    };
    let starts_with_values = summands.len() > 1 && summands[..2].iter().all(is_value);
    if starts_with_values || summands.iter().any(is_form) {
        writer.call("form", |writer| sum(writer, position))
    } else {
        sum(writer, position)
    }
}

fn is_printed_as_value(position: &Position) -> bool {
    position.rules::<Valued>().is_some()
        || position.rules::<Formed>().is_some()
        || position.rules::<Simplest>().is_some()
}

fn written(position: &Position) -> Option<Written> {
    match position.shape() {
        Shape::Rules(rules) if !is_printed_as_value(position) && position.rules::<Labelled>().is_none() => {
            Some(rules.written())
        }
        _ => None,
    }
}

fn sum(writer: &mut Writer, position: &Position) -> Computed<()> {
    let Shape::Sum(summands) = position.shape() else { return summand(writer, position) };
    let heaps =
        |position: &Position| written(position).filter(|written| written.is_heap).map(|written| written.ruleset);
    let groups = summands.chunk_by(|a, b| heaps(a).is_some_and(|ruleset| heaps(b) == Some(ruleset)));
    writer.separated(groups, " + ", |writer, group| match heaps(&group[0]) {
        Some(ruleset) => writer.call(&ruleset, |writer| {
            writer.separated(group.iter().filter_map(written).flat_map(|heap| heap.arguments), ", ", |writer, size| {
                argument(writer, &size)
            })
        }),
        None => summand(writer, &group[0]),
    })
}

pub(super) fn summand(writer: &mut Writer, position: &Position) -> Computed<()> {
    writer.engine.budget.deeper(|| match position.shape() {
        Shape::Rules(_) if let Some(Named { option, .. }) = position.rules() => {
            if option.is_scoring() {
                write(writer, option)
            } else {
                sum(writer, option)
            }
        }
        Shape::Rules(_) if let Some(Valued(value)) = position.rules() => {
            lone_value(writer, |writer| value.write(writer))
        }
        Shape::Rules(_) if let Some(Formed(form)) = position.rules() => form.write(writer),
        Shape::Rules(_) if let Some(Simplest(form)) = position.rules() => form.write(writer),
        Shape::Rules(_) if let Some(game) = position.rules::<Labelled>() => {
            writer.call("form", |writer| labelled(writer, game, game.node, &mut Default::default()))
        }
        Shape::Rules(rules) => {
            let Written { ruleset, arguments, .. } = rules.written();
            let scripted = position.rules::<Scripted>();
            let alias = scripted.and_then(|scripted| writer.functions.name_of(scripted.ruleset()));
            writer.call(&alias.unwrap_or(ruleset), |writer| match scripted {
                Some(scripted) => writer.separated(&scripted.arguments, ", ", display::write),
                None => writer.separated(&arguments, ", ", argument),
            })
        }
        Shape::Plain(game) => lone_value(writer, |writer| writer.game(*game)),
        // Without `form`, this would be read back as the negative's own canonical form.
        Shape::Negative(inner) if let Some(Valued(value)) = inner.rules() => {
            writer.push("-").and_then(|()| writer.call("form", |writer| value.write(writer)))
        }
        Shape::Form([left, right]) => writer.braces([left, right], sum),
        Shape::Negative(inner) => writer.push("-").and_then(|()| summand(writer, inner)),
        Shape::Sum(_) => sum(writer, position),
    })
}

/// `open` has the nodes whose brackets are open, each with the count of labels around and on it. Only a node on a cycle gets one.
fn labelled(
    writer: &mut Writer,
    game: &Labelled,
    node: u32,
    open: &mut IndexMap<u32, usize, FxBuildHasher>,
) -> Computed<()> {
    let label = |writer: &mut Writer, count: usize| writer.word(&render::loopy::label(count - 1));
    if let Some(&count) = open.get(&node) {
        return label(writer, count);
    }
    let is_needed = game.returns_to(&writer.engine.budget, node, |other| open.contains_key(&other))?;
    let count = open.last().map_or(0, |last| *last.1) + usize::from(is_needed);
    is_needed.then(|| label(writer, count)).transpose()?;
    open.insert(node, count);
    writer.braces(game.nodes[node as usize].each_ref(), |writer, link| match link {
        Link::Node(next) => writer.engine.budget.deeper(|| labelled(writer, game, *next, open)),
        Link::Leaf(leaf) => write(writer, leaf),
    })?;
    open.pop();
    Ok(())
}

/// A value such as `1+*2` or `1 & 0` would not be read back as one summand.
fn lone_value(writer: &mut Writer, write: impl Fn(&mut Writer) -> Computed<()>) -> Computed<()> {
    let text = Writer::text_of(writer.engine, Notation::Text, &write)?;
    if text.replace("+-", "").contains(['+', '&']) { writer.call("value", write) } else { write(writer) }
}

fn argument(writer: &mut Writer, argument: &Argument) -> Computed<()> {
    if let Argument::Named(name, _) = argument {
        writer.word(name)?;
        writer.push(" = ")?;
    }
    display::write(writer, &argument.into())
}

/// How much of a position is written in the words of a move.
pub const NAME_BYTES: usize = 100;

/// Whether a summand, or its negative, has rules that are written in the language.
pub fn is_scripted(summand: &Position) -> bool {
    if let Shape::Negative(inner) = summand.shape() { inner } else { summand }.rules::<Scripted>().is_some()
}

/// Whether the position is heaps of one game, where a move's words name the heap.
fn is_heaps_of_one_game(position: &Position) -> bool {
    let game = |summand: &Position| match summand.shape() {
        Shape::Rules(rules) => Some(rules.written()).filter(|written| written.is_heap).map(|written| written.ruleset),
        _ => None,
    };
    matches!(position.summands().iter().map(game).all_equal_value(), Ok(Some(_)))
}

/// The move as a command: in the game's own terms if it has any, and with the summand if that is in doubt.
pub fn move_in_words(it: &Interpreter, position: &Position, chosen: &Move) -> Run<String> {
    let name = |position: &Position| {
        let value = it.written(position.clone());
        Writer::shortened(&it.engine, it.options.notation().readable(), NAME_BYTES, |writer| {
            display::write(writer, &value)
        })
        .map(|(text, _)| text)
    };
    let is_sum = position.games().len() > 1;
    let words = match &chosen.words {
        Some(words) if !is_sum || is_heaps_of_one_game(position) => return Ok(words.clone()),
        Some(words) => words.clone(),
        None if is_sum => {
            format!("move from {} to {}", name(&position.summands()[chosen.summand])?, name(&chosen.to)?)
        }
        None => return Ok(format!("move to {}", name(&chosen.made_in(position))?)),
    };
    Ok(format!("{words} in part {}", chosen.summand + 1))
}
