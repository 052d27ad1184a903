//! Recognising a question about the outcomes of a partizan subtraction game, whose period can be proved.

use crate::language::diagnostic::Source;
use crate::language::eval::compile::{self, inputs::inputs};
use crate::language::eval::scripted::Scripted;
use crate::language::eval::variables::Names;
use crate::language::eval::{Interpreter, Run, Value};
use crate::language::script::bundle;
use crate::language::syntax::tree::{Argument, Kind};
use crate::rulesets::theorems::partizan_subtraction::Amounts;
use crate::search::Provenance;

/// From a position's arguments.
pub fn amounts(given: &[Value]) -> Amounts {
    let amount = |amount: &Value| amount.as_natural().and_then(|it| it.try_into().ok()).unwrap_or(usize::MAX);
    Amounts([0, 1].map(|player| given[player].as_slice().iter().map(amount).collect()))
}

/// The amounts, if the function is written as `n -> outcome(partizan_subtraction(a, b, n))`, with no other `n`.
pub fn subtraction_outcomes(it: &mut Interpreter, function: &Value) -> Run<Option<Amounts>> {
    let Some(closure) = function.as_closure().filter(|it| !it.is_ruleset() && !it.function.acts) else {
        return Ok(None);
    };
    let (source, id) = it.output.add_passing_source(Source::new("<function>", bundle::text_of_function(closure)));
    let Kind::Function(definition) = &bundle::parsed(&source.text, id)?.kind else { return Ok(None) };
    let [heap] = &closure.function.parameters[..] else { return Ok(None) };
    let is_heap = |kind: &Kind| matches!(kind, Kind::Name(name) if *name == heap.name);
    let mut body = &definition.body;
    while let Some(inner) = match &body.kind {
        Kind::Block(statements) if let [only] = &statements[..] => Some(only),
        Kind::Return(value) => value.as_deref(),
        _ => None,
    } {
        body = inner;
    }
    let names = Names::default();
    for name in inputs(definition) {
        it.input_of(closure, name).into_iter().for_each(|(value, road)| it.assign(&names, name, value, road));
    }
    let (Kind::Call(outer, arguments), None) = (&body.kind, it.globals.get(&names, "outcome")) else { return Ok(None) };
    let (Kind::Name(outer), [Argument { name: None, value: position }]) = (&outer.kind, &arguments[..]) else {
        return Ok(None);
    };
    let Kind::Call(game, arguments) = &position.kind else { return Ok(None) };
    let is_game = matches!(&game.kind, Kind::Name(name) if it.globals.get(&names, name).is_none());
    let is_plain = matches!(&arguments[..], [a, b, n] if n.name.is_none()
        && is_heap(&n.value.kind) && !a.value.contains(is_heap) && !b.value.contains(is_heap));
    if outer != "outcome" || !is_game || !is_plain {
        return Ok(None);
    }
    it.assign(&names, &heap.name, Value::Integer(0), Provenance::WRITTEN);
    let empty = it.without_effects(|it| compile::evaluate(it, position, &names, it.language.extensions, false));
    let Ok(Value::Position(empty)) = empty else { return Ok(None) };
    let is_it = |rules: &&Scripted| rules.is_built_in() && rules.ruleset().function.title() == "partizan_subtraction";
    Ok(empty.rules().filter(is_it).map(|rules| amounts(&rules.arguments)))
}
