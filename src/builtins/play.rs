use super::arguments::blame;
use super::{Call, Gives, Reading, Topic, function};
use crate::language::eval::Value;
use crate::language::eval::failure::{Run, fail, fail_with_help};
use crate::language::eval::scoring::Loony;
use crate::language::eval::scripted::Scripted;
use crate::language::eval::scripted::move_names::without_names;
use crate::language::eval::types::Type;
use crate::language::kinds::loopy::is_loopy;
use crate::language::kinds::{ordinal_nimber, surreal};
use crate::search::nim::Nim;
use crate::search::{Convention, Move, Nature, Position, Shape, transfinite};
use crate::teaching::check::answers::{MovesAsked, Wanted, set_of_moves};
use crate::teaching::explain::Method;
use crate::theory::number::UBig;
use crate::theory::short::Player;

pub static TOPIC: Topic = Topic {
    title: "Play",
    functions: &[
        function("nim", &[("heaps...", Type::Either(&[Type::Game, Type::Collection]))], Type::Position)
            .says("Nim: a move takes any number of counters from one heap. A heap may be an ordinal.")
            .runs(|call| {
                let heaps = call.spread_as("heap sizes that are natural numbers", |size| match size.as_natural() {
                    Some(size) => Some(Position::new(Nim(size))),
                    None => surreal::as_ordinal(size).map(transfinite::heap),
                })?;
                let heaps = heaps.into_iter().chain([Position::new(Nim(0u8.into()))]);
                Ok(Position::long_sum(heaps, &call.it.engine.budget)?.into())
            })
            .examples(&[("nim(3, 4, 5)", "*2"), ("nim(omega, 5)", "*(omega + 5)")]),
        function("form", &[("G", Type::Game)], Type::Game)
            .says("A position that keeps the brackets and sums inside the parentheses as they are written.")
            .runs(|call| Ok(call.any_position(0)?.into()))
            .reading(Reading::AsWritten)
            .examples(&[("moves(form({0, 1 | 2}), left)", "{0, 1}")]),
        function(
            "grundy",
            &[("p", Type::Game), ("misere?", Type::Truth)],
            Type::Either(&[
                Type::Natural,
                Type::Game,
                Type::Named("infinite Grundy value"),
                Type::Named("loony value"),
            ]),
        )
        .says(
            "The size of the Nim heap that an impartial position equals. With `misere = true`, of the one that \
                 makes it a loss for whoever starts. A loopy position may have one of Smith's infinite values, such \
                 as `inf{0, 2}`.",
        )
        .runs(grundy)
        .also(&["nim_value"])
        .words("sprague")
        .tagged(&Method::Grundy)
        .examples(&[("grundy(nim(3, 4, 5))", "2"), ("grundy(kayles(1), misere = true)", "0")]),
        function("moves", &[("p", Type::Game), ("player?", Type::Player)], Type::Set(&Type::Game))
            .says(
                "The set of positions that one move leads to. The player may be left out if both have the same \
                 moves. `named_moves` gives their names.",
            )
            .runs(|call| {
                let (position, player) = position_and_player(call)?;
                let options = call.it.search(|search| search.options(&position, player))?;
                set_of_moves(call, options, MovesAsked { position, player, wanted: Wanted::Legal })
            })
            .words("options legal")
            .gives(Gives::Members)
            .examples(&[("moves(nim(1, 2))", "{nim(2), nim(1, 1), nim(1)}")]),
        function(
            "winning_moves",
            &[("p", Type::Game), ("player?", Type::Player), ("misere?", Type::Truth)],
            Type::Set(&Type::Game),
        )
        .says(
            "The set of positions that a winning move leads to. With `misere = true`, the last move loses. \
                 `named_winning_moves` gives their names.",
        )
        .runs(|call| {
            let (position, player, moves) = winning(call, false)?;
            let options = call.it.search(|search| search.made_in(&position, &moves))?;
            set_of_moves(call, options, MovesAsked { position, player, wanted: Wanted::Winning })
        })
        .words("best strategy")
        .tagged(&Method::Moves)
        .gives(Gives::Members)
        .examples(&[
            ("winning_moves(nim(3, 4, 5))", "{nim(1, 4, 5)}"),
            ("winning_moves(nim(1, 2), misere = true)", "{nim(1)}"),
        ]),
        function(
            "count_winning_moves",
            &[("p", Type::Game), ("player?", Type::Player), ("misere?", Type::Truth)],
            Type::Natural,
        )
        .says(
            "How many moves win. Moves with different names count apart even if they reach one position, and so \
                 do those in equal summands.",
        )
        .runs(count_winning)
        .tagged(&Method::Count)
        .examples(&[
            ("count_winning_moves(nim(7, 7, 7))", "3"),
            ("count_winning_moves(node_kayles(complete(3)))", "3"),
        ]),
        function("misere_outcome", &[("p", Type::Game)], Type::Outcome)
            .says("Who wins if the player who makes the last move loses.")
            .runs(misere_outcome)
            .reading(Reading::Misere)
            .words("misère")
            .tagged(&Method::Outcome)
            .examples(&[("misere_outcome(nim(1, 1))", "N"), ("misere_outcome(*2 + *2)", "P")]),
        function("is_canonical", &[("p", Type::Game)], Type::Truth)
            .says("Whether a form or position has no dominated or reversible option anywhere.")
            .runs(is_canonical)
            .examples(&[("is_canonical(form({0, 1 | 2}))", "false")]),
        function(
            "play",
            &[("p", Type::Game), ("player?", Type::Player), ("first?", Type::Truth), ("misere?", Type::Truth)],
            Type::Nothing,
        )
        .says(
            "Plays a position against you, perfectly. You are `player`, by default Left, and start unless `first \
                 = false`.",
        )
        .runs(crate::teaching::play::play)
        .words("interactive opponent computer hint undo")
        .impure()
        .examples(&[("play(nim(3, 4, 5))", ""), ("play(domineering(3, 4), right, first = false)", "")]),
        function("summands", &[("p", Type::Game)], Type::List(&Type::Game))
            .says("The positions that make up a sum, as a list.")
            .runs(|call| Ok(unnamed(call)?.summands().iter().map(|summand| call.it.written(summand.clone())).collect()))
            .words("parts components")
            .gives(Gives::Members)
            .examples(&[("summands(nim(1, 2) + ^)", "[nim(1), nim(2), ^]")]),
        function("args", &[("p", Type::Game)], Type::List(&Type::Anything))
            .says("The arguments that make a position, as a list. For several heaps of one game, their sizes.")
            .runs(arguments)
            .examples(&[("args(nim(3, 4))", "[3, 4]")]),
    ],
};

fn is_canonical(call: &mut Call) -> Run<Value> {
    if call.arguments[0].compares_with_games() && !matches!(call.arguments[0], Value::Position(_)) {
        let message = "`is_canonical` depends on how a game is written, and this is only a value";
        return blame(0, fail_with_help(message, "write `form(...)` around the brackets, to keep them as they are"));
    }
    let position = call.position(0)?;
    Ok(call.it.search(|search| search.is_canonical(&position))?.into())
}

pub fn misere_outcome(call: &mut Call) -> Run<Value> {
    let position = call.position(0)?;
    Ok(Value::Outcome(call.it.search(|search| search.outcome(&position, Convention::Misere))?))
}

fn grundy(call: &mut Call) -> Run<Value> {
    if call.flag(1)? {
        return call.position(0).and_then(|position| misere_grundy(call, &position));
    }
    let (heap, why, help) = if let Value::Position(position) = call.arguments[0].clone()
        && position.nature() == Nature::Loopy
    {
        let value = crate::language::script::finished::kept(call.it, "Smith's value", &position, &mut |it| {
            Ok(it.search(|search| search.smith(&position))?.map_or(Value::Truth(false), Value::from))
        })?;
        if !matches!(value, Value::Truth(_)) {
            return Ok(value);
        }
        (
            call.it.evaluated(&call.arguments[0])?.as_nimber(),
            "it is not impartial",
            "ask for its `value` or its `outcome`",
        )
    } else if is_loopy(&call.arguments[0]) {
        (None, "a loopy value does not keep the moves that Smith's rule needs", "write the game as a `loopy ruleset`")
    } else {
        let value = blame(0, call.it.evaluated(&call.arguments[0]))?;
        if value.as_object::<Loony>().is_some() {
            return Ok(value);
        }
        if let Some(heap) = ordinal_nimber::as_transfinite(&value) {
            return Ok(surreal::value_of(heap.clone().into()));
        }
        let heap = blame(0, call.it.game(&value)).map(|game| call.it.value(game))?.as_nimber();
        (heap, "it is not a nimber", "ask for its `value` or its `outcome`")
    };
    grundy_or_why(heap, why, help)
}

pub(super) fn misere_grundy(call: &mut Call, position: &Position) -> Run<Value> {
    let heap = call.it.search(|search| search.misere_grundy(position))?;
    grundy_or_why(heap, "the players' moves are not always the same", "ask for its `misere_outcome`")
}

fn grundy_or_why(heap: Option<UBig>, why: &str, help: &str) -> Run<Value> {
    heap.map_or_else(|| fail_with_help(format!("this game has no Grundy value, because {why}"), help), |n| Ok(n.into()))
}

pub(super) fn position_and_player(call: &mut Call) -> Run<(Position, Player)> {
    let position = call.any_position(0)?;
    match call.optional(1, Call::player)? {
        Some(player) => Ok((position, player)),
        None if call.it.search(|search| search.has_same_moves(&position))? => Ok((position, Player::Left)),
        None => fail_with_help(
            "Left and Right have different moves here",
            format!("say whose turn it is: `{}(p, left)`", call.builtin.name),
        ),
    }
}

/// The first argument, as rules that look into an option see it whether or not it has been named.
fn unnamed(call: &mut Call) -> Run<Position> {
    let position = call.any_position(0)?;
    Ok(without_names(&call.it.engine, position)?.0)
}

fn turn(call: &mut Call) -> Run<(Position, Player, Convention)> {
    let convention = Convention::misere_if(call.flag(2)?);
    position_and_player(call).map(|(position, player)| (position, player, convention))
}

pub(super) fn winning(call: &mut Call, in_words: bool) -> Run<(Position, Player, Vec<Move>)> {
    let (position, player, convention) = turn(call)?;
    let moves = call.it.search(|search| search.winning_moves(&position, player, convention, in_words))?;
    Ok((position, player, moves))
}

fn arguments(call: &mut Call) -> Run<Value> {
    let position = unnamed(call).map(|position| {
        if position.is_scoring() { Position::sum(position.games().iter().cloned()) } else { position }
    })?;
    if let Some(scripted) = position.rules::<Scripted>() {
        return Ok(scripted.arguments.iter().cloned().collect());
    }
    let parts =
        if let Shape::Sum(summands) = position.shape() { &summands[..] } else { std::slice::from_ref(&position) };
    let calls: Option<Vec<_>> = parts
        .iter()
        .map(|part| if let Shape::Rules(rules) = part.shape() { Some(rules.written()) } else { None })
        .collect();
    match calls {
        Some(calls)
            if calls.len() == 1 || calls.iter().all(|heap| heap.is_heap && heap.ruleset == calls[0].ruleset) =>
        {
            Ok(calls.iter().flat_map(|call| &call.arguments).collect())
        }
        _ if parts.len() > 1 => {
            fail_with_help("a sum of different games has no arguments", "take it apart with `summands`")
        }
        _ => fail("only a position of a ruleset has arguments"),
    }
}

fn count_winning(call: &mut Call) -> Run<Value> {
    let (position, player, convention) = turn(call)?;
    Ok(call.it.search(|search| search.count_winning_moves(&position, player, convention))?.into())
}
