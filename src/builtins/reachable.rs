//! The positions that a game leads to, and showing them as they are written.

use super::{Call, Gives, Topic, function};
use crate::language::eval::failure::Run;
use crate::language::eval::types::Type;
use crate::language::eval::value::collections::Map;
use crate::language::eval::{Interpreter, Value};
use crate::theory::short::Player;
use rustc_hash::FxBuildHasher;

pub static TOPIC: Topic = Topic {
    title: "Listing positions",
    functions: &[
        function("positions", &[("p", Type::Game)], Type::Set(&Type::Game))
            .says("The set of positions that can be reached from p, which is one of them.")
            .runs(positions)
            .words("reachable subpositions")
            .gives(Gives::Members)
            .examples(&[("len(positions(nim(3)))", "4")]),
        function("written", &[("p", Type::Anything)], Type::Anything)
            .says("A position, or those in a list or map, printing as its call and not its value.")
            .runs(|call| written(call.it, &call.arguments[0]))
            .words("show display print name position instead")
            .gives(Gives::Members)
            .examples(&[("written([nim(1, 1), nim(2, 2)])", "[nim(1, 1), nim(2, 2)]")]),
    ],
};

fn positions(call: &mut Call) -> Run<Value> {
    let mut found = indexmap::IndexSet::<_, FxBuildHasher>::from_iter([call.any_position(0)?]);
    let mut next = 0;
    while let Some(position) = found.get_index(next).cloned() {
        for player in Player::BOTH {
            let options = call.it.search(|search| search.options(&position, player))?;
            call.it.engine.budget.spend(1 + options.len())?;
            call.it.engine.budget.reserve_growth(found.len(), found.capacity(), options.len(), 64)?;
            found.extend(options);
        }
        next += 1;
    }
    call.it.reserve_values(2 * found.len())?;
    let found: Vec<_> = found.into_iter().map(|position| call.written(position)).collect();
    call.it.set_of(found)
}

fn written(it: &mut Interpreter, value: &Value) -> Run<Value> {
    it.engine.budget.tick()?;
    it.deeper(|it| match value {
        Value::Position(position) => Ok(it.written(position.clone())),
        Value::List(items) => {
            it.reserve_values(items.len())?;
            items.iter().map(|item| written(it, item)).collect()
        }
        Value::Map(map) => {
            it.reserve_values(3 * map.entries().len())?;
            let entries = map.entries().iter().map(|(key, item)| Ok((key.clone(), written(it, item)?)));
            Ok(Map::value(entries.collect::<Run<_>>()?))
        }
        _ => Ok(value.clone()),
    })
}
