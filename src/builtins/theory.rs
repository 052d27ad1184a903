use super::arguments::blame;
use super::{Call, Reading, Topic, function};
use crate::language::eval::Value;
use crate::language::eval::failure::{Run, fail_with_help};
use crate::language::eval::types::{Parameter, Type};
use crate::language::kinds::thermal::thermograph_of;
use crate::language::render::{Notation, Writer};
use crate::platform::budget::Computed;
use crate::teaching::explain::Method;
use crate::theory::number::{RBig, rational};
use crate::theory::short::thermograph::Thermograph;
use crate::theory::short::{Engine, Game, Player};

const WITH_KOMASTER: &[Parameter] = &[("G", Type::Game), ("komaster?", Type::Player)];

pub static TEMPERATURE: Topic = Topic {
    title: "Temperature",
    functions: &[
        function("left_stop", &[("G", Type::Game)], Type::Game)
            .says("The number at which play stops if Left starts.")
            .runs(|call| stop(call, Player::Left))
            .tagged(&Method::Stop(Player::Left))
            .examples(&[("left_stop({3 || 2 | 1})", "3")]),
        function("right_stop", &[("G", Type::Game)], Type::Game)
            .says("The number at which play stops if Right starts.")
            .runs(|call| stop(call, Player::Right))
            .tagged(&Method::Stop(Player::Right))
            .examples(&[("right_stop({3 || 2 | 1})", "2")]),
        function("mean", WITH_KOMASTER, Type::Either(&[Type::Number, Type::Named("surreal number")]))
            .says("What each copy is worth in a sum of many: the place of the mast. In a game with kos, `komaster` may retake at once.")
            .runs(|call| match &call.arguments[0] {
                number if super::games::is_number(number) => call.optional(1, Call::player).map(|_| number.clone()),
                _ => Ok(thermograph(call)?.mean.into()),
            })
.reading(Reading::Kos)
.words("count ko")
            .tagged(&Method::Temperature)
            .examples(&[("mean({4 | 0})", "2"), ("mean(a{1 | {a | 0}})", "2/3")]),
        function("temperature", WITH_KOMASTER, Type::Number)
            .says("How urgent it is to move: where the mast begins. For a number m/2^n in lowest terms it is -1/2^n.")
            .runs(|call| Ok(thermograph(call)?.temperature.into()))
.reading(Reading::Kos)
.words("hot ko miai")
            .tagged(&Method::Temperature)
            .examples(&[("temperature(domineering(2, 3))", "5/4"), ("temperature(3/4)", "-1/4")]),
        function("cool", &[("G", Type::Game), ("t", Type::Number)], Type::Game)
            .says("The game with a tax of `t` on every move, for a number `t` above -1.")
            .runs(|call| {
                let t = tax(call, 1)?;
                call.on_game(|engine, game| engine.cool(game, t))
            })
            .tagged(&Method::Cool)
            .examples(&[("[cool({4 | 0}, t) for t in 1..3]", "[{3|1}, 2*, 2]")]),
        function("freeze", &[("G", Type::Game)], Type::Game)
            .says("The game cooled by its own temperature.")
            .runs(|call| call.on_game(Engine::freeze))
            .tagged(&Method::Freeze)
            .examples(&[("freeze({4 | 0})", "2*")]),
        function("heat", &[("G", Type::Game), ("t", Type::Game)], Type::Game)
            .says("The game with a bonus of `t`, which may be any game, on every move outside numbers.")
            .runs(|call| on_two(call, Engine::heat))
            .tagged(&Method::Heat)
            .examples(&[("heat(^, 1)", "{1|{0|-2}}")]),
        function("overheat", &[("G", Type::Game), ("s", Type::Game), ("t", Type::Game)], Type::Game)
            .says("The game heated by `t` down to its integers, each n of which becomes n copies of `s`.")
            .runs(|call| {
                let (s, t) = (call.game(1)?, call.game(2)?);
                call.on_game(|engine, game| engine.overheat(game, s, t))
            })
            .tagged(&Method::Heat)
            .examples(&[("overheat(1/2, 1*, 1)", "{1|*}")]),
        function("chill", &[("G", Type::Game)], Type::Game)
            .says("The game cooled by 1, which turns the last points of a Go endgame into numbers and infinitesimals.")
            .runs(|call| call.on_game(|engine, game| engine.cool(game, engine.number(&RBig::ONE))))
            .words("go corridor")
            .tagged(&Method::Chill)
            .examples(&[("chill({1 | *})", "1/2")]),
        function("warm", &[("G", Type::Game)], Type::Game)
            .says("The game overheated from `1*` to 1. For an even position of Go, this undoes `chill`.")
            .runs(|call| call.on_game(|engine, game| engine.overheat(game, engine.one_star()?, engine.number(&RBig::ONE))))
            .words("go corridor")
            .tagged(&Method::Warm)
            .examples(&[("warm(1/2)", "{1|*}")]),
        function("left_incentives", &[("G", Type::Game)], Type::List(&Type::Game))
            .says("The greatest of Left's gains `G^L - G`, as a list.")
            .runs(|call| incentives(call, Player::Left))
            .examples(&[("left_incentives(^)", "[v]")]),
        function("right_incentives", &[("G", Type::Game)], Type::List(&Type::Game))
            .says("The greatest of Right's gains `G - G^R`, as a list.")
            .runs(|call| incentives(call, Player::Right))
            .examples(&[("right_incentives(^)", "[^*]")]),
        function("reduced_canonical_form", &[("G", Type::Game)], Type::Game)
            .says("The simplest game that differs from `G` by an infinitesimal.")
            .runs(|call| call.on_game(Engine::reduced_canonical_form))
            .examples(&[("reduced_canonical_form({2* | ^})", "{2|0}")]),
        function("sign_expansion", &[("x", Type::Game)], Type::Text)
            .says("The path from zero to a dyadic number in the tree of numbers, as a string.")
            .runs(|call| {
                let game = call.game(0)?;
                if !game.is_number() {
                    return Err(call.needs("a number", &call.it.value(game), 0));
                }
                let signs =
                    rational::sign_expansion(&call.it.engine.budget, &call.it.engine.rational(game.left_stop()))?;
                Ok(signs.into_iter().map(|plus| if plus { '+' } else { '-' }).collect::<String>().into())
            })
            .words("surreal")
            .examples(&[("sign_expansion(3/4)", "+-+")]),
    ],
};

pub static INFINITESIMALS: Topic = Topic {
    title: "Infinitesimals",
    functions: &[
        function("atomic_weight", &[("G", Type::Game)], Type::Game)
            .says("How many ups an infinitesimal is worth, beside a remote star.")
            .runs(|call| {
                let weight = atomic_weight(call)?;
                Ok(call.it.value(weight))
            })
            .words("uppitiness")
            .tagged(&Method::AtomicWeight)
            .examples(&[("atomic_weight({0 | ^})", "2")]),
        function("is_atomic", &[("G", Type::Game)], Type::Truth)
            .says("Whether the game has an atomic weight, as every all-small game does.")
            .runs(|call| {
                super::games::test(
                    call,
                    |_| false,
                    |_, _| Ok(false),
                    |engine, game| Ok(engine.atomic_weight(game)?.is_some()),
                )
            })
            .examples(&[("[is_atomic(tiny(2)), is_atomic(+-1)]", "[true, false]")]),
        function("uptimal_expansion", &[("G", Type::Game)], Type::Text)
            .says(
                "The digits of `G` in the units `^<1>`, `^<2>` and so on, as a string. A digit below 0 or above 9 is \
                 in parentheses.",
            )
            .runs(uptimal)
            .examples(&[
                ("uptimal_expansion(^[2] + ^ + *)", "0.21*"),
                ("uptimal_expansion(3 + ^ - ^<3>)", "3 + 0.10(-1)"),
            ]),
        function("companion", &[("G", Type::Game)], Type::Game)
            .says("The game of the options' companions, with a move to 0 added for a player who wins `G` going second.")
            .runs(|call| call.on_game(Engine::companion))
            .examples(&[("companion(^)", "^*")]),
        function("norton_product", &[("G", Type::Game), ("U", Type::Game)], Type::Game)
            .says("`G` copies of the unit `U`.")
            .runs(|call| on_two(call, Engine::norton_product))
            .words("multiply")
            .examples(&[("norton_product(1/2, ^)", "{^^*|v*}")]),
        function("conway_product", &[("G", Type::Game), ("H", Type::Game)], Type::Game)
            .says(
                "Conway's product, which can tell equal games apart. A position or a `form(...)` is used as it is, \
                 and bare brackets in canonical form.",
            )
            .runs(|call| {
                let (a, b) = (call.position(0)?, call.position(1)?);
                call.it.search(|search| search.conway_product(&a, &b)).map(|product| call.it.value(product))
            })
            .words("multiply")
            .examples(&[("conway_product(^, *)", "*2"), ("conway_product(form({0, -1 | 0, 1}), *)", "*2")]),
    ],
};

fn thermograph(call: &mut Call) -> Run<Thermograph> {
    let komaster = call.optional(1, Call::player)?;
    blame(0, thermograph_of(call.it, &call.arguments[0], call.provenance, komaster))
}

fn stop(call: &mut Call, player: Player) -> Run<Value> {
    call.evaluated(|call| match player {
        _ if super::loopy::loopy_argument(call).is_some() => super::loopy::stop(call, player),
        Player::Left => measure(call, |engine, game| Ok(engine.rational(game.left_stop()))),
        Player::Right => measure(call, |engine, game| Ok(engine.rational(engine.right_stop(game)))),
    })
}

/// A measure that leaves every number alone, even one such as 1/3 that is no game.
fn measure(call: &mut Call, of: fn(&Engine, Game) -> Computed<RBig>) -> Run<Value> {
    if super::games::is_number(&call.arguments[0]) {
        return Ok(call.arguments[0].clone());
    }
    let game = call.game(0)?;
    Ok(of(&call.it.engine, game)?.into())
}

fn on_two(call: &mut Call, operation: fn(&Engine, Game, Game) -> Computed<Game>) -> Run<Value> {
    let second = call.game(1)?;
    call.on_game(|engine, first| operation(engine, first, second))
}

/// A number to cool by.
pub fn tax(call: &mut Call, index: usize) -> Run<Game> {
    let t = call.game(index)?;
    if !t.is_number() {
        return Err(call.needs("a number to cool by", &call.it.value(t), index));
    }
    if call.it.engine.rational(t.left_stop()) <= RBig::NEG_ONE {
        return blame(
            index,
            fail_with_help(
                "a game cannot be cooled by -1 or less, since even integers would then be worth moving in",
                "to make a game hotter, use `heat` or `overheat`",
            ),
        );
    }
    Ok(t)
}

fn atomic_weight(call: &mut Call) -> Run<Game> {
    let (game, engine) = (call.game(0)?, &call.it.engine);
    let (why, help) = match () {
        () if let Some(weight) = engine.atomic_weight(game)? => return Ok(weight),
        () if !engine.is_numberish(game) => (
            "it is hot, and only infinitesimals have one",
            "`freeze(G) - mean(G)` is the infinitesimal that it cools to",
        ),
        () if !engine.is_infinitesimal(game) => {
            ("it is not infinitesimal", "subtract its number part first: `G - mean(G)`")
        }
        () => ("no multiple of up is close enough to it", "`is_atomic` tells which infinitesimals have one"),
    };
    blame(0, fail_with_help(format!("this game has no atomic weight: {why}"), help))
}

fn incentives(call: &mut Call, player: Player) -> Run<Value> {
    let game = call.game(0)?;
    Ok(call.games(call.it.engine.incentives(game, player)?))
}

fn uptimal(call: &mut Call) -> Run<Value> {
    let (game, engine) = (call.game(0)?, &call.it.engine);
    let Some(uptimal) = engine.uptimal(game)? else {
        return blame(
            0,
            fail_with_help(
                "this game has no uptimal expansion",
                "an uptimal is a number, plus multiples of `^<1>`, `^<2>` and so on, plus a star",
            ),
        );
    };
    let text = Writer::text_of(engine, Notation::Text, |writer| {
        if uptimal.number != Default::default() {
            writer.number(&engine.rational(uptimal.number))?;
            writer.push(" + ")?;
        }
        writer.push(if uptimal.digits.is_empty() { "0.0" } else { "0." })?;
        uptimal.digits.iter().try_for_each(|digit| {
            writer.push(&if matches!(u8::try_from(digit), Ok(0..=9)) {
                digit.to_string()
            } else {
                format!("({digit})")
            })
        })?;
        writer.star(&uptimal.star)
    })?;
    Ok(text.into())
}
