//! Compounds and variants of games, powers of `{0|H}`, and tests of a canonical form's shape.

use super::arguments::blame;
use super::{Call, Topic, function};
use crate::language::eval::types::Type;
use crate::language::eval::{Run, Value, fail_with_help};
use crate::language::kinds::{game, loopy};
use crate::language::syntax::tree::{Operator, Special};
use crate::rulesets::compounds::{Compound, Rule};
use crate::search::Position;
use crate::theory::short::parity::End;
use crate::theory::short::{Engine, Game, Name, Player, Small};

pub static TOPIC: Topic = Topic {
    title: "Compounds, variants and shapes",
    functions: &[
        function("conjunctive_sum", &[("G", Type::Game), ("H", Type::Game)], Type::Position)
            .says("The position in which a move is made in both games.")
            .runs(|call| compound(call, Rule::Conjunctive))
            .words("compound")
            .examples(&[("conjunctive_sum(*2, 1)", "1")]),
        function("selective_sum", &[("G", Type::Game), ("H", Type::Game)], Type::Position)
            .says("The position in which a move is made in one game or in both.")
            .runs(|call| compound(call, Rule::Selective))
            .words("compound")
            .examples(&[("selective_sum(*5, *6)", "*11")]),
        function("dicotic_variant", &[("p", Type::Game)], Type::Position)
            .says("The same position, in which nobody moves unless both can.")
            .runs(|call| compound(call, Rule::Dicotic))
            .examples(&[("dicotic_variant(domineering(2, 2))", "*")]),
        function("impartial_variant", &[("p", Type::Game)], Type::Position)
            .says("The same position, in which either player may make either's moves.")
            .runs(|call| compound(call, Rule::Impartial))
            .examples(&[("impartial_variant(domineering(3, 4)) == cram(3, 4)", "true")]),
        function("twisted_variant", &[("p", Type::Game)], Type::Position)
            .says("The same position, in which the players swap roles after each move.")
            .runs(|call| compound(call, Rule::Twisted))
            .examples(&[("twisted_variant(domineering(2, 3))", "1")]),
        function("pow_to", &[("G", Type::Game), ("n", Type::Game)], Type::Game)
            .says("For `G = {0|H}`, the sum of its first n powers, as `^[n]` is for up. `n` may be `on`.")
            .runs(|call| power(call, Special::UpSum(Player::Left)))
            .words("uptimal")
            .examples(&[("[pow_to(^, 3), pow_to(^, on)]", "[^[3], ^[on]]")]),
        function("is_even", &[("G", Type::Game)], Type::Truth)
            .says("Whether every play of the canonical form, to the very end, has even length.")
            .runs(|call| has_parity(call, End::Zero, false))
            .examples(&[("[is_even(2), is_even(1*), is_even(1/2)]", "[true, true, false]")]),
        function("is_odd", &[("G", Type::Game)], Type::Truth)
            .says("Whether every play of the canonical form, to the very end, has odd length.")
            .runs(|call| has_parity(call, End::Zero, true))
            .examples(&[("[is_odd(*), is_odd(*2)]", "[true, false]")]),
        function("is_even_tempered", &[("G", Type::Game)], Type::Truth)
            .says("Whether every play of the canonical form to a number has even length.")
            .runs(|call| has_parity(call, End::Number, false))
            .examples(&[("is_even_tempered({1* | *})", "true")]),
        function("is_odd_tempered", &[("G", Type::Game)], Type::Truth)
            .says("Whether every play of the canonical form to a number has odd length.")
            .runs(|call| has_parity(call, End::Number, true))
            .examples(&[("is_odd_tempered({1 | 0})", "true")]),
        function("is_uptimal", &[("G", Type::Game)], Type::Truth)
            .says("Whether the value has an `uptimal_expansion`.")
            .runs(|call| test(call, |engine, game| Ok(engine.uptimal(game)?.is_some())))
            .examples(&[("[is_uptimal(1 + ^[2] + *), is_uptimal(tiny(1))]", "[true, false]")]),
        function("is_switch", &[("G", Type::Game)], Type::Truth)
            .says("Whether the value is `{x|y}`, for numbers with x greater than y.")
            .runs(|call| {
                test(call, |engine, game| {
                    let is_number =
                        |player| Ok(matches!(engine.options(game, player)?[..], [only] if only.is_number()));
                    Ok(!engine.is_numberish(game)
                        && Player::BOTH.into_iter().map(is_number).collect::<Run<Vec<_>>>()? == [true; 2])
                })
            })
            .examples(&[("[is_switch({3 | 1}), is_switch(*)]", "[true, false]")]),
        function("is_number_tiny", &[("G", Type::Game)], Type::Truth)
            .says("Whether the value is a number plus a tiny or a miny, other than an up.")
            .runs(|call| test(call, |engine, game| Ok(matches!(engine.name(game)?, Name::Near(_, Small::Tiny(..))))))
            .examples(&[("is_number_tiny(1 + miny(2))", "true")]),
        function("stop_count", &[("G", Type::Game)], Type::Natural)
            .says("How many leaves the canonical form's tree has, if it is cut at numbers.")
            .runs(|call| {
                let game = call.game(0)?;
                Ok(call.it.engine.stop_count(game, &mut Default::default())?.into())
            })
            .words("complexity size")
            .examples(&[("stop_count({3 || 2 | 1})", "3")]),
    ],
};

fn compound(call: &mut Call, rule: Rule) -> Run<Value> {
    let parts = (0..call.builtin.parameters.len()).map(|index| call.position(index)).collect::<Run<Vec<_>>>()?;
    let provenance = Position::joint_provenance(&parts);
    Ok(Position::new(Compound { rule, parts }).made_from(provenance).into())
}

/// A loopy game fails every such test.
fn test(call: &mut Call, holds: fn(&Engine, Game) -> Run<bool>) -> Run<Value> {
    call.evaluated(|call| {
        if super::loopy::loopy_argument(call).is_some() {
            return Ok(false.into());
        }
        let game = call.game(0)?;
        Ok(holds(&call.it.engine, game)?.into())
    })
}

fn has_parity(call: &mut Call, end: End, is_odd: bool) -> Run<Value> {
    let game = call.game(0)?;
    Ok((call.it.engine.is_odd(game, end, &mut Default::default())? == Some(is_odd)).into())
}

/// `pow`, which for numbers and nimbers is `**`.
pub(super) fn pow(call: &mut Call) -> Run<Value> {
    match call.arguments[0] {
        Value::Game(_) => power(call, Special::UpPower(Player::Left)),
        _ => call.it.operate(Operator::Power, call.arguments[0].clone(), &call.arguments[1]),
    }
}

/// The sum of the first n powers is `{the sum of n - 1 | H}`, and the nth is the difference of two such sums.
fn power(call: &mut Call, like: Special) -> Run<Value> {
    let (game, count) = (call.game(0)?, call.arguments[1].clone());
    let [left, right] = [call.it.engine.options(game, Player::Left)?, call.it.engine.options(game, Player::Right)?];
    let (&[Game::ZERO], &[reply]) = (&left[..], &right[..]) else {
        let help =
            "its canonical form must have just one option on each side, and Left's must be 0, as in `^` or `tiny(1)`";
        return blame(0, fail_with_help("only a game of the form `{0|H}` has such powers", help));
    };
    let (reply, zero, it) = ([call.it.value(reply)], [Value::Integer(0)], &mut *call.it);
    let is_sum = matches!(like, Special::UpSum(_));
    if loopy::named(it, "on") == Some(count.clone()) {
        let sum = loopy::brackets(it, [&[], &reply], &[Player::Left])?;
        let rest = it.operate(Operator::Subtract, reply[0].clone(), &sum)?;
        return if is_sum { Ok(sum) } else { loopy::brackets(it, [&zero, &[rest]], &[]) };
    }
    if count.as_natural().is_none_or(|count| count.is_zero() && !is_sum) {
        return Err(call.needs("an integer from 1, or `on`", &count, 1));
    }
    if reply == [Value::Nimber(1)] && count != zero[0] {
        return game::special(it, like, &count);
    }
    let (reply, mut sums) = (it.game(&reply[0])?, [Game::ZERO; 2]);
    for _ in 0..call.count(1)? {
        call.it.engine.budget.tick()?;
        sums = [sums[1], call.it.engine.game_of(&sums[1..], &[reply])?];
    }
    Ok(call.it.value(if is_sum { sums[1] } else { call.it.engine.subtract(sums[1], sums[0])? }))
}
