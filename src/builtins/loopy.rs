//! Functions of loopy games, and what the functions of short games do with one.

use super::arguments::blame;
use super::{Call, Topic, function};
use crate::language::diagnostic::Diagnostic;
use crate::language::eval::types::Type;
use crate::language::eval::{Run, Value};
use crate::language::kinds::draws;
use crate::language::kinds::loopy::{self, ORIGIN, centre, found, listing_key, value_of, with_theory};
use crate::platform::budget::Computed;
use crate::platform::support::sort::sort_by_key;
use crate::theory::loopy::{Loopy, Stop, Store};
use crate::theory::short::{Engine, Player};
use itertools::Itertools;

pub static TOPIC: Topic = Topic {
    title: "Loopy games",
    functions: &[
        function("onside", &[("G", Type::Game)], Type::Game)
            .says("What a game is worth if play that never ends is a win for Left.")
            .runs(|call| side(call, Player::Left))
            .words("sidling side")
            .examples(&[("onside(over + under) == over", "true")]),
        function("offside", &[("G", Type::Game)], Type::Game)
            .says("What a game is worth if play that never ends is a win for Right.")
            .runs(|call| side(call, Player::Right))
            .words("sidling side")
            .examples(&[("offside(dud) == off", "true")]),
        function("upsum", &[("G", Type::Game), ("H", Type::Game)], Type::Game)
            .says("The onside of the sum.")
            .runs(|call| sided_sum(call, Player::Left))
            .examples(&[("upsum(on, off) == on", "true")]),
        function("downsum", &[("G", Type::Game), ("H", Type::Game)], Type::Game)
            .says("The offside of the sum.")
            .runs(|call| sided_sum(call, Player::Right))
            .examples(&[("downsum(over, under) == under", "true")]),
        function("variety", &[("G", Type::Game)], Type::Game)
            .says("What tells a stable stopper from the others of its degree.")
            .runs(variety)
            .examples(&[("variety(1 + under) == under", "true")]),
        function("upsum_variety", &[("G", Type::Game), ("D?", Type::Game)], Type::Game)
            .says("`upsum(G, downsum(-G, -D))`, where `D` is the degree of `G` unless it is given.")
            .runs(|call| sided_variety(call, Player::Left).map(|variety| value_of(&call.it.engine, variety)))
            .examples(&[("upsum_variety(under, over) == under", "true")]),
        function("downsum_variety", &[("G", Type::Game), ("D?", Type::Game)], Type::Game)
            .says("`downsum(G, upsum(-G, D))`, where `D` is the degree of `G` unless it is given.")
            .runs(|call| sided_variety(call, Player::Right).map(|variety| value_of(&call.it.engine, variety)))
            .examples(&[("downsum_variety(over) == over", "true")]),
        function("is_stable", &[("G", Type::Game)], Type::Truth)
            .says("Whether a stopper's two varieties agree in its own degree.")
            .runs(|call| Ok((sided_variety(call, Player::Left)? == sided_variety(call, Player::Right)?).into()))
            .examples(&[("is_stable(upon)", "true")]),
        function("is_loopfree", &[("G", Type::Game)], Type::Truth)
            .says("Whether the value is a short game.")
            .runs(|call| test(call, |value| value.as_short().is_some()))
            .words("short finite")
            .examples(&[("[is_loopfree(^), is_loopfree(over)]", "[true, false]")]),
        function("is_stopper", &[("G", Type::Game)], Type::Truth)
            .says("Whether the value is that of a game in which alternating play must end.")
            .runs(|call| test(call, Loopy::is_stopper))
            .examples(&[("[is_stopper(over), is_stopper(dud)]", "[true, false]")]),
        function("is_stopper_sided", &[("G", Type::Game)], Type::Truth)
            .says("Whether the onside and the offside are both stoppers.")
            .runs(|call| test(call, Loopy::is_stopper_sided))
            .examples(&[("is_stopper_sided(dud)", "true")]),
        function("is_plumtree", &[("G", Type::Game)], Type::Truth)
            .says("Whether the value is a stopper whose only cycles are passes.")
            .runs(|call| {
                let value = game(call, 0)?;
                with_theory(call.it, |theory, engine| theory.is_plumtree(engine, &value)).map(Value::from)
            })
            .examples(&[("is_plumtree(upon)", "true")]),
        function("is_pseudonumber", &[("G", Type::Game)], Type::Truth)
            .says("Whether the value is a number, `on`, `off`, or a number plus `over` or `under`.")
            .runs(|call| {
                if super::games::is_number(&call.arguments[0]) {
                    return Ok(true.into());
                }
                test(call, |value| value.is_stopper() && value.onside.as_pseudonumber(value.onside.root()).is_some())
            })
            .examples(&[("[is_pseudonumber(2 + over), is_pseudonumber(upon)]", "[true, false]")]),
        function("is_idempotent", &[("G", Type::Game)], Type::Truth)
            .says("Whether `G + G` equals `G`.")
            .runs(|call| {
                let value = game(call, 0)?;
                with_theory(call.it, |theory, engine| Ok(theory.sum(engine, &value, &value)? == value)).map(Value::from)
            })
            .examples(&[("[is_idempotent(over), is_idempotent(upon)]", "[true, false]")]),
    ],
};

fn game(call: &mut Call, index: usize) -> Run<Loopy> {
    blame(index, loopy::operand(call.it, &call.arguments[index]))
}

fn stopper(call: &mut Call, index: usize) -> Run<Loopy> {
    blame(index, loopy::stopper(call.it, &call.arguments[index], &format!("`{}`", call.builtin.name)))
}

fn test(call: &mut Call, holds: fn(&Loopy) -> bool) -> Run<Value> {
    Ok(holds(&game(call, 0)?).into())
}

fn side(call: &mut Call, player: Player) -> Run<Value> {
    let value = game(call, 0)?;
    found(call.it, |theory, engine| theory.side(engine, &value, player))
}

/// The upsum for Left, and the downsum for Right.
fn side_of_sum(theory: &mut Store, engine: &Engine, a: &Loopy, b: &Loopy, player: Player) -> Computed<Loopy> {
    let sum = theory.sum(engine, a, b)?;
    theory.side(engine, &sum, player)
}

fn sided_sum(call: &mut Call, player: Player) -> Run<Value> {
    let (a, b) = (game(call, 0)?, game(call, 1)?);
    found(call.it, |theory, engine| side_of_sum(theory, engine, &a, &b, player))
}

fn degree_of(theory: &mut Store, engine: &Engine, value: &Loopy) -> Computed<Loopy> {
    let negative = theory.negative(engine, value)?;
    side_of_sum(theory, engine, value, &negative, Player::Left)
}

pub(super) fn degree(call: &mut Call) -> Run<Value> {
    let value = game(call, 0)?;
    found(call.it, |theory, engine| degree_of(theory, engine, &value))
}

fn sided_variety(call: &mut Call, player: Player) -> Run<Loopy> {
    let value = stopper(call, 0)?;
    let is_given = call.is_given(1);
    let degree = is_given.then(|| stopper(call, 1)).transpose()?;
    with_theory(call.it, |theory, engine| {
        let degree = degree.map_or_else(|| degree_of(theory, engine, &value), Ok)?;
        let degree = if player == Player::Left { theory.negative(engine, &degree)? } else { degree };
        let negative = theory.negative(engine, &value)?;
        let inner = side_of_sum(theory, engine, &negative, &degree, player.opponent())?;
        side_of_sum(theory, engine, &value, &inner, player)
    })
}

fn variety(call: &mut Call) -> Run<Value> {
    let variety = sided_variety(call, Player::Left)?;
    if variety != sided_variety(call, Player::Right)? {
        let error = Diagnostic::new("this game is not stable, so it has no one variety");
        return Err(error.help("it has an `upsum_variety` and a `downsum_variety`").blaming(0, None).into());
    }
    Ok(value_of(&call.it.engine, variety))
}

/// The first argument, if it is a value that is not short.
pub(super) fn loopy_argument(call: &Call) -> Option<Loopy> {
    call.arguments[0].as_object().cloned()
}

pub(super) fn outcome(call: &mut Call, value: &Loopy) -> Run<Value> {
    with_theory(call.it, |theory, engine| theory.fates(engine, value)).map(draws::outcome)
}

pub(super) fn stop(call: &mut Call, player: Player) -> Run<Value> {
    let value = stopper(call, 0)?;
    found(call.it, |theory, engine| theory.pseudonumber(engine, value.onside.stop(engine, player)?))
}

/// Short games first, in their usual order.
fn listed(engine: &Engine, values: Vec<Loopy>) -> Run<Value> {
    let mut short = values.iter().filter_map(Loopy::as_short).unique().collect_vec();
    engine.sort(&mut short)?;
    let keyed = values
        .into_iter()
        .filter(|value| value.as_short().is_none())
        .map(|value| Ok((listing_key(engine, &value)?, value)));
    let keyed = keyed.collect::<Computed<Vec<_>>>()?;
    let mut order = keyed.iter().collect_vec();
    sort_by_key(&mut order, |&(key, _)| key);
    let short = short.into_iter().map(|game| Value::of_game(engine, game));
    Ok(short.chain(order.into_iter().map(|(_, value)| Value::object(value.clone()))).collect())
}

pub(super) fn options(call: &mut Call, player: Player) -> Run<Value> {
    let value = stopper(call, 0)?;
    let options = std::mem::take(&mut value.onside.canonical_options(&call.it.engine)?[player as usize]);
    listed(&call.it.engine, options)
}

pub(super) fn followers(call: &mut Call) -> Run<Value> {
    let value = stopper(call, 0)?;
    let mut followers = value.onside.loopy_followers(&call.it.engine)?;
    for leaf in value.leaves().unique() {
        followers.extend(call.it.engine.followers(leaf)?.into_iter().map(Loopy::from));
    }
    listed(&call.it.engine, followers)
}

/// What a test of short games says of a loopy one.
pub(super) type Test = fn(&Engine, &Loopy) -> Computed<bool>;

pub(super) const IS_NUMBERISH: Test = |engine, value| Ok(matches!(centre(engine, value)?, Some(Stop::Near(..))));
pub(super) const IS_INFINITESIMAL: Test = |engine, value| Ok(centre(engine, value)? == Some(ORIGIN));
pub(super) const IS_ALL_SMALL: Test =
    |engine, value| Ok(value.onside.is_all_small(engine)? && value.offside.is_all_small(engine)?);
