use super::arguments::blame;
use super::loopy::{self, loopy_argument};
use super::{Call, Gives, Topic, function};
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::eval::Interpreter;
use crate::language::eval::Value;
use crate::language::eval::failure::Run;
use crate::language::eval::scoring::Loony;
use crate::language::eval::types::Type;
use crate::language::kinds::draws;
use crate::language::kinds::ordinal_nimber::{as_nimber, as_transfinite};
use crate::language::kinds::quotient::Member;
use crate::language::kinds::scoring;
use crate::language::script::finished::kept;
use crate::language::syntax::tree::{Operator, Special};
use crate::search::loopy::smith::Smith;
use crate::search::{Convention, Nature};
use crate::teaching::explain::Method;
use crate::theory::loopy::Fate;
use crate::theory::misere::Form;
use crate::theory::ordinal::Surreal;
use crate::theory::short::{Engine, Game, Player};

pub static TOPIC: Topic = Topic {
    title: "Games",
    functions: &[
        function("value", &[("G", Type::Game)], Type::Either(&[Type::Game, Type::Named("loony value")]))
            .says("The canonical form; or of a guaranteed scoring game, the reduced form.")
            .runs(value)
            .also(&["canonical_form"])
            .words("simplify")
            .tagged(&Method::Value)
            .gives(Gives::CanonicalForms)
            .examples(&[("value({0, * | *2})", "^*3")]),
        function("outcome", &[("G", Type::Game), ("misere?", Type::Truth)], Type::Outcome)
            .says(
                "Who wins: `L` (Left), `R` (Right), `N` (the next player) or `P` (the previous one). A loopy game \
                 with a draw is `D`, `PHat`, `NHat`, `PCheck` or `NCheck`. With `misere = true`, the last move \
                 loses.",
            )
            .runs(outcome)
            .also(&["outcome_class"])
            .words("winner")
            .tagged(&Method::Outcome)
            .examples(&[("[outcome(^), outcome(*)]", "[L, N]"), ("outcome(nim(2, 2), misere = true)", "P")]),
        function("birthday", &[("G", Type::Game)], Type::Either(&[Type::Natural, Type::Game]))
            .says("The height of the canonical form's tree. It is transfinite for a number such as 1/3.")
            .runs(birthday)
            .words("day born")
            .examples(&[("birthday(3/4)", "3"), ("birthday(omega - 1)", "omega + 1")]),
        function(
            "formal_birthday",
            &[("G", Type::Game)],
            Type::Either(&[Type::Natural, Type::Named("surreal number")]),
        )
        .says("The height of a position's own tree, or of that of a `form(...)`. For a value it is the `birthday`.")
        .runs(|call| match call.arguments[0].clone() {
            Value::Position(position) if position.nature() != Nature::Transfinite => {
                Ok(call.it.search(|search| search.formal_birthday(&position))?.into())
            }
            Value::Position(sum) => sum.summands().iter().try_fold(Value::Integer(0), |total, part| {
                // The natural sum of the heaps' ordinals.
                let part = if part.nature() == Nature::Short {
                    part.clone().into()
                } else {
                    call.it.evaluated(&part.clone().into())?
                };
                let height = call.it.call(&Value::Builtin(call.builtin), [part])?;
                call.it.operate(Operator::Add, total, &height)
            }),
            _ => birthday(call),
        })
        .words("height depth longest")
        .examples(&[
            ("[formal_birthday(form({-1 | 1})), birthday(form({-1 | 1}))]", "[2, 0]"),
            ("formal_birthday(kayles(5))", "5"),
        ]),
        function("left_options", &[("G", Type::Game)], Type::List(&Type::Game))
            .says("Left's options in the canonical form, as a list.")
            .runs(|call| options(call, Player::Left))
            .tagged(&Method::Options)
            .gives(Gives::CanonicalForms)
            .examples(&[("left_options(^*)", "[0, *]")]),
        function("right_options", &[("G", Type::Game)], Type::List(&Type::Game))
            .says("Right's options in the canonical form, as a list.")
            .runs(|call| options(call, Player::Right))
            .tagged(&Method::Options)
            .gives(Gives::CanonicalForms)
            .examples(&[("right_options(1/2)", "[1]")]),
        function("followers", &[("G", Type::Game)], Type::List(&Type::Game))
            .says("The game and every value that can be reached in its canonical form, as a list.")
            .runs(|call| {
                call.evaluated(|call| {
                    if loopy_argument(call).is_some() {
                        return loopy::followers(call);
                    }
                    let game = call.game(0)?;
                    Ok(call.games(call.it.engine.followers(game)?))
                })
            })
            .words("subpositions")
            .gives(Gives::CanonicalForms)
            .examples(&[("followers(^)", "[0, *, ^]")]),
        function("born_by", &[("day", Type::Natural), ("universe?", Type::Text)], Type::List(&Type::Game))
            .says("Every value born by a day from 0 to 3, the earliest first. With a misère universe, one form for each of its classes.")
            .runs(|call| match call.count(0)? {
                _ if call.is_given(1) => super::universes::born_by(call),
                day @ ..=3 => Ok(call.games(call.it.engine.born_by(day)?)),
                _ => Err(Diagnostic::new("too many games are born by day 4 to list")
                    .severity(Severity::Limit)
                    .help("the last day that can be listed is 3")
                    .into()),
            })
            .gives(Gives::CanonicalForms)
            .examples(&[("born_by(1)", "[0, -1, *, 1]"), ("len(born_by(3))", "1474"), ("len(born_by(2, \"dicot\"))", "9")]),
        function("is_number", &[("G", Type::Game)], Type::Truth)
            .says("Whether the value is a number.")
            .runs(|call| {
                value(call).map(|value| {
                    (is_number(&value) || value.as_scoring().is_some_and(|it| it.games().is_empty())).into()
                })
            })
            .examples(&[("is_number({0 | 1})", "true")]),
        function("is_integer", &[("G", Type::Game)], Type::Truth)
            .says("Whether the value is an integer.")
            .runs(|call| {
                value(call).map(|value| {
                    (value.as_integer().is_some()
                        || value.as_scoring().is_some_and(|it| it.games().is_empty() && it.points().is_int()))
                    .into()
                })
            })
            .examples(&[("is_integer({0 | 1})", "false")]),
        function("is_nimber", &[("G", Type::Game)], Type::Truth)
            .says("Whether the value is a nimber.")
            .runs(|call| Ok(as_nimber(&value(call)?).is_some().into()))
            .examples(&[("is_nimber({0 | 0})", "true")]),
        function("is_numberish", &[("G", Type::Game)], Type::Truth)
            .says("Whether the value is a number plus an infinitesimal.")
            .runs(|call| test(call, |_| true, loopy::IS_NUMBERISH, |engine, game| Ok(engine.is_numberish(game))))
            .examples(&[("is_numberish(1*)", "true")]),
        function("is_infinitesimal", &[("G", Type::Game)], Type::Truth)
            .says("Whether the value lies between every negative and every positive number.")
            .runs(|call| {
                test(
                    call,
                    |x| x.scale().is_lt(),
                    loopy::IS_INFINITESIMAL,
                    |engine, game| Ok(engine.is_infinitesimal(game)),
                )
            })
            .examples(&[("is_infinitesimal(tiny(2))", "true")]),
        function("is_all_small", &[("G", Type::Game)], Type::Truth)
            .says("Whether, throughout the canonical form, both players can move or neither can.")
            .runs(|call| test(call, |_| false, loopy::IS_ALL_SMALL, |engine, game| Ok(engine.is_all_small(game)?)))
            .also(&["is_dicotic"])
            .examples(&[("[is_all_small(^), is_all_small(tiny(2))]", "[true, false]")]),
        function("tiny", &[("G", Type::Game)], Type::Game)
            .says("`{0 || 0 | -G}`.")
            .runs(|call| {
                crate::language::kinds::game::special(call.it, Special::Tiny(Player::Left), &call.arguments[0])
            })
            .gives(Gives::CanonicalForms)
            .examples(&[("{0 || 0 | -2}", "tiny(2)"), ("tiny(0)", "^")]),
        function("miny", &[("G", Type::Game)], Type::Game)
            .says("`{G | 0 || 0}`, the negative of `tiny(G)`.")
            .runs(|call| {
                crate::language::kinds::game::special(call.it, Special::Tiny(Player::Right), &call.arguments[0])
            })
            .gives(Gives::CanonicalForms)
            .examples(&[("miny(2) + tiny(2)", "0")]),
    ],
};

/// Whether it is a rational, or a number made from ω.
pub(super) fn is_number(value: &Value) -> bool {
    value.is_number() || value.as_object::<Surreal>().is_some()
}

fn value(call: &mut Call) -> Run<Value> {
    if let Some(position) = call.arguments[0].as_scoring() {
        return blame(0, scoring::reduced(call.it, position)).map(Value::from);
    }
    call.evaluated(|call| {
        if loopy_argument(call).is_some()
            || call.arguments[0].as_object::<Loony>().is_some()
            || is_number(&call.arguments[0])
            || as_transfinite(&call.arguments[0]).is_some()
        {
            Ok(call.arguments[0].clone())
        } else {
            call.on_game(|_, game| Ok(game))
        }
    })
}

fn birthday(call: &mut Call) -> Run<Value> {
    call.evaluated(|call| {
        if let Some(form) = call.arguments[0].as_object::<Form>() {
            return Ok(Value::Integer(form.store().birthday(form.id).into()));
        }
        if let Some(form) = call.arguments[0].as_object::<crate::theory::misere::partizan::Form>() {
            return Ok(Value::Integer(form.store().birthday(form.id).into()));
        }
        if let Some(day) = super::ordinals::birthday(call)? {
            return Ok(day);
        }
        let game = call.game(0)?;
        Ok(call.it.engine.birthday(game)?.into())
    })
}

fn outcome(call: &mut Call) -> Run<Value> {
    if call.flag(1)? {
        return super::play::misere_outcome(call);
    }
    if let Some(element) = call.arguments[0].as_object::<Member>() {
        return Ok(draws::outcome([if element.is_p() { Fate::Loss } else { Fate::Win }; 2]));
    }
    if matches!(call.arguments[0], Value::Position(_)) || call.arguments[0].keeps_its_moves() {
        let position = call.any_position(0)?;
        let mut work =
            |it: &mut Interpreter| it.search(|it| it.fates(&position, Convention::Normal)).map(draws::outcome);
        return if position.is_loopy() { kept(call.it, "outcome", &position, &mut work) } else { work(call.it) };
    }
    if let Some(value) = call.arguments[0].as_object::<Smith>() {
        return Ok(draws::outcome([value.fate(); 2]));
    }
    call.evaluated(|call| {
        if let Some(value) = loopy_argument(call) {
            return loopy::outcome(call, &value);
        }
        let (game, zero) = (call.arguments[0].clone(), Value::Integer(0));
        if !game.compares_with_games() {
            call.game(0)?;
        }
        Ok(Value::Outcome(crate::theory::short::Outcome::from_wins([
            !call.it.at_most(&game, &zero)?,
            !call.it.at_most(&zero, &game)?,
        ])))
    })
}

/// A test of a game, with its answers for numbers that are no short games, and for loopy games.
pub(super) fn test(
    call: &mut Call,
    for_numbers: fn(&Surreal) -> bool,
    for_loopy: loopy::Test,
    holds: fn(&Engine, Game) -> Run<bool>,
) -> Run<Value> {
    call.evaluated(|call| {
        if let Some(value) = loopy_argument(call) {
            return Ok(for_loopy(&call.it.engine, &value)?.into());
        }
        let game = match &call.arguments[0] {
            Value::Number(x) => return Ok(for_numbers(&(**x).clone().into()).into()),
            other if let Some(x) = other.as_object() => return Ok(for_numbers(x).into()),
            // These tests are the same for all nimbers.
            other if as_transfinite(other).is_some() => call.it.engine.nimber(2)?,
            _ => call.game(0)?,
        };
        Ok(holds(&call.it.engine, game)?.into())
    })
}

fn options(call: &mut Call, player: Player) -> Run<Value> {
    call.evaluated(|call| {
        if loopy_argument(call).is_some() {
            return loopy::options(call, player);
        }
        if let Value::Nimber(star) = call.arguments[0] {
            call.it.reserve_values(usize::try_from(star).unwrap_or(usize::MAX))?;
            return Ok((0..star).map(Value::small_nimber).collect());
        }
        let (game, engine) = (call.game(0)?, &call.it.engine);
        Ok(match engine.as_number_and_star(game).filter(|_| !game.is_number()) {
            Some((number, star)) => call.games(engine.stars_below(number, &star)?),
            None => call.games(engine.sorted_options(game, player)?),
        })
    })
}
