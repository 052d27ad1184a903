//! Loopy values. A short game is promoted to one, and one that comes out short goes back.

use crate::language::diagnostic::Diagnostic;
use crate::language::eval::compile::loopy::{Move, Written};
use crate::language::eval::kind::{Abilities, Kind, Record, Stored};
use crate::language::eval::{Interpreter, Run, State, Value, fail, fail_with_help};
use crate::language::event::Field;
use crate::language::render::{self, Notation, Writer};
use crate::language::syntax::tree::{Operator, Prefix, Special};
use crate::platform::budget::Computed;
use crate::search::Position;
use crate::search::loopy::Valued;
use crate::theory::loopy::{Graph, Loopy, Side, Stop, Store, Target};
use crate::theory::number::RBig;
use crate::theory::short::{Dyadic, Engine, Game, Player};
use std::cmp::Ordering;

/// The games that have names, which give way to a user's own.
pub const NAMES: [&str; 6] = ["on", "off", "over", "under", "dud", "upon"];
/// Values whose texts agree this far are listed as they arrived.
const BYTES_COMPARED: usize = 2000;
/// A value with more nodes than this is stored by its parts, so that shared ones are written once.
const SMALL_GRAPH: usize = 8;

/// Compiled code holds the named games, where a tidying does not look.
#[derive(Default)]
struct NamedGames([Option<Value>; NAMES.len()]);

impl State for NamedGames {
    fn tidy(&mut self, keep: &mut dyn FnMut(&Value)) {
        self.0.iter().flatten().for_each(keep);
    }
}

pub fn with_theory<T>(it: &mut Interpreter, work: impl FnOnce(&mut Store, &Engine) -> Computed<T>) -> Run<T> {
    Ok(work(&mut it.theories.loopy, &it.engine)?)
}

/// The value that the work gives.
pub fn found(it: &mut Interpreter, work: impl FnOnce(&mut Store, &Engine) -> Computed<Loopy>) -> Run<Value> {
    with_theory(it, work).map(|loopy| value_of(&it.engine, loopy))
}

pub fn value_of(engine: &Engine, loopy: Loopy) -> Value {
    loopy.as_short().map_or_else(|| Value::object(loopy), |game| Value::of_game(engine, game))
}

/// The value of a game or a position, short or not.
pub fn operand(it: &mut Interpreter, value: &Value) -> Run<Loopy> {
    let value = it.evaluated(value)?;
    value.as_object::<Loopy>().cloned().map_or_else(|| it.game(&value).map(Loopy::from), Ok)
}

/// The same for what must be a stopper. `needer` is what needs that.
pub fn stopper(it: &mut Interpreter, value: &Value, needer: &str) -> Run<Loopy> {
    let loopy = operand(it, value)?;
    if loopy.is_stopper() {
        return Ok(loopy);
    }
    fail_with_help(
        format!("{needer} needs a stopper, and in this game the players can move in turn for ever"),
        "take `onside(G)` or `offside(G)` first",
    )
}

pub fn is_loopy(value: &Value) -> bool {
    value.as_object::<Loopy>().is_some()
}

/// The graph of brackets that are written with `pass` or labels.
pub fn graph_of(it: &mut Interpreter, written: &Written) -> Run<Graph> {
    let mut graph = Graph::default();
    for sides in written {
        let from = graph.add_node();
        for (player, moves) in Player::BOTH.into_iter().zip(sides) {
            for option in moves {
                it.engine.budget.tick()?;
                match option {
                    Move::Node(to) => graph.add_move(from, player, Target::Node(*to)),
                    Move::Value(value) => graph.add_move_to_value(from, player, operand(it, value)?),
                }
            }
        }
    }
    Ok(graph)
}

pub fn loops(it: &mut Interpreter, written: &Written) -> Run<Value> {
    let graph = graph_of(it, written)?;
    found(it, |theory, engine| theory.value(engine, &graph, 0))
}

/// The value with these options, and with a pass for each of the `passers`.
pub fn brackets(it: &mut Interpreter, sides: [&[Value]; 2], passers: &[Player]) -> Run<Value> {
    let mut moves = sides.map(|side| side.iter().cloned().map(Move::Value).collect::<Vec<_>>());
    passers.iter().for_each(|&player| moves[player as usize].push(Move::Node(0)));
    loops(it, &vec![moves])
}

/// The game with one of the [`NAMES`].
pub fn named(it: &mut Interpreter, name: &str) -> Option<Value> {
    let place = NAMES.iter().position(|&own| own == name)?;
    if it.state::<NamedGames>().0[place].is_none() {
        let (zero, star) = (&[Value::Integer(0)][..], &[Value::Nimber(1)][..]);
        let (sides, passers): (_, &[_]) = match name {
            "on" => ([&[][..], &[]], &[Player::Left]),
            "off" => ([&[], &[]], &[Player::Right]),
            "over" => ([zero, &[]], &[Player::Right]),
            "under" => ([&[], zero], &[Player::Left]),
            "dud" => ([&[], &[]], &Player::BOTH),
            _ => ([&[], star], &[Player::Left]),
        };
        it.state::<NamedGames>().0[place] = brackets(it, sides, passers).ok();
    }
    it.state::<NamedGames>().0[place].clone()
}

/// `on & off`.
pub fn sides(it: &mut Interpreter, on: &Value, off: &Value) -> Run<Value> {
    let (on, off) = (operand(it, on)?, operand(it, off)?);
    match with_theory(it, |theory, engine| theory.joined(engine, &on, &off))? {
        Some(joined) => Ok(value_of(&it.engine, joined)),
        None => fail_with_help(
            "the offside of a game, after `&`, must be `<=` its onside",
            "write the greater side first; for the binary digits that two integers share, write `bit_and(a, b)`",
        ),
    }
}

/// A tiny or a miny of a loopy game, or `^<on>` or the like.
pub fn special(it: &mut Interpreter, special: Special, argument: &Loopy) -> Run<Value> {
    let is_on = argument.is_stopper()
        && argument.onside.as_pseudonumber(argument.onside.root()) == Some(Stop::Extreme(Player::Left));
    let zero = &[Value::Integer(0)][..];
    let (favoured, game) = match special {
        Special::Tiny(favoured) => {
            let threat = found(it, |theory, engine| theory.negative(engine, argument))?;
            let reply = brackets(it, [zero, &[threat]], &[])?;
            (favoured, brackets(it, [zero, &[reply]], &[])?)
        }
        Special::UpSum(favoured) if is_on => (favoured, brackets(it, [&[], &[Value::Nimber(1)]], &[Player::Left])?),
        Special::UpPower(favoured) if is_on => {
            let reply = brackets(it, [zero, zero], &[Player::Right])?;
            (favoured, brackets(it, [zero, &[reply]], &[])?)
        }
        Special::UpSum(_) | Special::UpPower(_) => return fail("`^<n>` and `^[n]` need an integer n from 1, or `on`"),
        Special::Star => return fail("a star needs a natural number, not a loopy game"),
        Special::Ups(_) => {
            return fail_with_help("a count of ups or downs must be an integer", "for `upon`, write `^[on]`");
        }
    };
    if favoured == Player::Left { Ok(game) } else { it.prefix(Prefix::Minus, &game) }
}

pub fn switch(it: &mut Interpreter, options: &[Value]) -> Run<Value> {
    let negatives = options.iter().map(|option| it.prefix(Prefix::Minus, option)).collect::<Run<Vec<_>>>()?;
    brackets(it, [options, &negatives], &[])
}

/// The number or `on` or `off` that both stops are infinitesimally close to, if there is one.
pub fn centre(engine: &Engine, loopy: &Loopy) -> Computed<Option<Stop>> {
    let mut centres = Vec::new();
    for (side, player) in itertools::iproduct!([&loopy.onside, &loopy.offside], Player::BOTH) {
        let stop = side.is_stopper().then(|| side.stop(engine, player)).transpose()?;
        centres.push(stop.map(|stop| if let Stop::Near(x, _) = stop { Stop::Near(x, 0) } else { stop }));
    }
    Ok(centres[0].filter(|_| centres.iter().all(|&centre| centre == centres[0])))
}

pub const ORIGIN: Stop = Stop::Near(Dyadic::ZERO, 0);

/// Whether the player would rather have the game than a number that is no short game, and so equals no stop.
/// `is_below` says whether that number is less than a stop.
pub fn beats_number(
    engine: &Engine,
    loopy: &Loopy,
    player: Player,
    is_below: impl Fn(RBig) -> Computed<bool>,
) -> Run<bool> {
    if !loopy.is_stopper_sided() {
        return fail("a number that is no short game compares only with games whose sides are stoppers");
    }
    Ok(match loopy.side(player.opponent()).stop(engine, player.opponent())? {
        Stop::Extreme(favoured) => favoured == player,
        Stop::Near(stop, _) => is_below(engine.rational(stop))? == (player == Player::Left),
    })
}

fn is_operand(value: &Value) -> bool {
    is_loopy(value) || value.is_canonical() || matches!(value, Value::Position(_))
}

fn side_record(record: &mut Record, side: &Side) -> Computed<Field> {
    let side = side.listing(record.engine)?;
    let target = |record: &mut Record, to: Target| match to {
        Target::Short(game) => Ok(Field::Record(vec![("game", record.text(|writer| writer.game(game))?)])),
        Target::Node(node) => Ok(Field::Record(vec![("node", Field::Text(node.to_string()))])),
    };
    let node = |record: &mut Record, node: u32| {
        let mut options = |player| record.list(side.options(node, player).iter().copied(), target);
        Ok(Field::Record(vec![("left", options(Player::Left)?), ("right", options(Player::Right)?)]))
    };
    Ok(Field::Record(vec![("root", target(record, side.root)?), ("nodes", record.list(0..side.order() as u32, node)?)]))
}

/// A stopper that only a pass leads back to, as its options in brackets.
fn by_options(engine: &Engine, stopper: &Loopy) -> Computed<Stored> {
    let mut sides = stopper.onside.canonical_options(engine)?;
    let passes = sides.each_mut().map(|side| side.pop_if(|last| last == stopper).is_some());
    let [left, right] = sides.map(|side| side.into_iter().map(|option| value_of(engine, option)));
    let (open, close) = (if passes[0] { "{pass," } else { "{" }, if passes[1] { ",pass}" } else { "}" });
    let (bar, close) = match (left.len(), right.len(), passes) {
        (0, _, [true, _]) => ("{pass|", close),
        (0, ..) => ("{|", close),
        (_, 0, [_, true]) => ("", "|pass}"),
        (_, 0, _) => ("", "|}"),
        _ => ("|", close),
    };
    let after = |first| std::iter::once(first).chain(std::iter::repeat(","));
    Ok(Stored::Around(after(open).zip(left).chain(after(bar).zip(right)).collect(), close))
}

impl Kind for Loopy {
    fn name(&self) -> &'static str {
        "loopy game"
    }

    fn json_name(&self) -> &'static str {
        "loopy"
    }

    fn abilities(&self) -> Abilities {
        Abilities { compares_with_games: true, ..Abilities::NONE }
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        render::loopy::write(writer, self)
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        record.add("stopper", Field::Truth(self.is_stopper()));
        side_record(record, &self.onside).map(|side| record.add("onside", side))?;
        side_record(record, &self.offside).map(|side| record.add("offside", side))
    }

    fn stored(&self, engine: &Engine) -> Computed<Stored> {
        let side = |side: &Side| value_of(engine, Loopy::of_stopper(side.clone()));
        match self.is_stopper() {
            _ if self.onside.len().max(self.offside.len()) <= SMALL_GRAPH => Ok(Stored::AsPrinted),
            true if !self.onside.is_on_long_cycle() => by_options(engine, self),
            false if self.is_stopper_sided() => {
                Ok(Stored::Around(vec![("(", side(&self.onside)), (") & (", side(&self.offside))], ")"))
            }
            _ => Ok(Stored::AsPrinted),
        }
    }

    fn trace(&self, keep: &mut dyn FnMut(&Value)) {
        self.leaves().for_each(|game| keep(&Value::Game(game)));
    }

    fn spelling(&self) -> Option<&str> {
        self.is_stopper_sided().then_some("")
    }

    fn operate(&self, it: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
        if !is_operand(a) || !is_operand(b) {
            return Ok(None);
        }
        match operator {
            // The sum is a position, which can be played.
            Operator::Add | Operator::Subtract if [a, b].iter().any(|term| matches!(term, Value::Position(_))) => {
                return Ok(None);
            }
            Operator::Add => {
                let (a, b) = (operand(it, a)?, operand(it, b)?);
                found(it, |theory, engine| theory.sum(engine, &a, &b))
            }
            Operator::Subtract | Operator::Switch => {
                let b = it.prefix(if operator == Operator::Switch { Prefix::Switch } else { Prefix::Minus }, b)?;
                it.operate(Operator::Add, a.clone(), &b)
            }
            Operator::Multiply if let Some(count) = a.as_integer().or_else(|| b.as_integer()) => {
                found(it, |theory, engine| theory.multiple(engine, &count, self))
            }
            Operator::OrdinalSum if let Value::Position(_) = a => fail_with_help(
                "an ordinal sum depends on the form of its base, and a position cannot be the base of a loopy game",
                "for the base's canonical form, write `value(p) : G`",
            ),
            Operator::OrdinalSum => {
                let (base, top) = (stopper(it, a, "`:`")?, stopper(it, b, "`:`")?);
                found(it, |theory, engine| theory.ordinal_sum(engine, &base, &top))
            }
            _ => return Ok(None),
        }
        .map(Some)
    }

    fn prefix(&self, it: &mut Interpreter, prefix: Prefix) -> Run<Option<Value>> {
        match prefix {
            Prefix::Minus => found(it, |theory, engine| theory.negative(engine, self)).map(Some),
            _ => switch(it, &[Value::object(self.clone())]).map(Some),
        }
    }

    fn at_most(&self, it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        Ok(Some(match (a, b) {
            (Value::Number(x), _) if !a.is_short_game() => {
                beats_number(&it.engine, self, Player::Left, |stop| Ok(**x < stop))?
            }
            (_, Value::Number(x)) if !b.is_short_game() => {
                beats_number(&it.engine, self, Player::Right, |stop| Ok(**x < stop))?
            }
            _ if !is_operand(a) || !is_operand(b) => return Ok(None),
            _ => {
                let (a, b) = (operand(it, a)?, operand(it, b)?);
                with_theory(it, |theory, engine| theory.at_most(engine, &a, &b))?
            }
        }))
    }

    fn equal(&self, _: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        let are_canonical =
            [a, b].map(|side| side.as_object().is_some_and(Loopy::is_stopper_sided) || side.is_canonical());
        Ok((are_canonical == [true; 2]).then(|| a == b))
    }

    fn listing_order(&self, engine: &Engine, other: &Value) -> Computed<Ordering> {
        other
            .as_object()
            .map_or(Ok(Ordering::Equal), |other| Ok(listing_key(engine, self)?.cmp(&listing_key(engine, other)?)))
    }

    fn position(&self) -> Option<Position> {
        Some(Position::new(Valued(self.clone())))
    }

    fn short_game(&self, _: &mut Interpreter) -> Run<Option<Game>> {
        let error = Diagnostic::new("expected a short game, not a loopy one");
        Err(error.help("this is defined only for games in which every line of play ends").into())
    }
}

/// What loopy values are listed by: the smaller first, and then by their text.
pub fn listing_key(engine: &Engine, loopy: &Loopy) -> Computed<(usize, String)> {
    let (text, _) = Writer::shortened(engine, Notation::Text, BYTES_COMPARED, |writer| loopy.write(writer))?;
    Ok((loopy.onside.len() + loopy.offside.len(), text))
}
