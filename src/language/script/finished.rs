//! Keeping, in the cache on disk, a result whose search has no checkpoints: a loopy value, say. It is kept as a saved value.

use super::stored;
use crate::language::eval::{Interpreter, Run, State, Value, display};
use crate::language::render::Functions;
use crate::platform::support::hashing::fingerprint;
use crate::search::Position;
use crate::search::checkpoints::{Checkpoints, STEPS_PER_QUESTION, hint_of};

/// So much of a result's text is compared with that of its copy.
const LONGEST: usize = 1 << 20;

/// Whether a result is being read, which may ask the same question.
#[derive(Default)]
struct Reading(bool);

impl State for Reading {
    fn tidy(&mut self, _: &mut dyn FnMut(&Value)) {}
}

fn read(it: &mut Interpreter, script: &str) -> Run<Value> {
    let (made, effects) = (it.made(&Value::Integer(0)), it.output.effects);
    it.state::<Reading>().0 = true;
    let value = stored::value_with(it, script, &[]);
    it.state::<Reading>().0 = false;
    it.output.effects = effects;
    value.map(|value| it.give((value, made)))
}

/// The answer to a question about a position: from the cache, or else by `work`.
pub fn kept(
    it: &mut Interpreter,
    question: &str,
    position: &Position,
    work: &mut dyn FnMut(&mut Interpreter) -> Run<Value>,
) -> Run<Value> {
    let Some(topic) = Checkpoints::of(&"results", &it.engine, &it.solver)? else { return work(it) };
    // Rules ask small questions by the million, and other threads cannot compile.
    if it.dependencies.depth > 0 || it.output.is_previewing || it.state::<Reading>().0 {
        return work(it);
    }
    let (hint, began, effects) = (hint_of(position), it.engine.budget.steps(), it.output.effects);
    let key = |it: &mut Interpreter| {
        let found = it.search(|search| search.fingerprint(position))?;
        Run::Ok(found.map(|position| fingerprint(&(question, position))))
    };
    if topic.ledger.may_have(hint)
        && let Some(key) = key(it)?
        && let Some(Ok(script)) = topic.ledger.answers(hint, key).next().map(str::from_utf8)
    {
        return read(it, script);
    }
    let value = work(it)?;
    if it.engine.budget.steps() >= began + STEPS_PER_QUESTION
        && it.output.effects == effects
        && let Some(key) = key(it)?
        && let Ok(script) = stored::script_with(it, &value, &mut Functions::default())
        // Equal values may print differently.
        && let Ok(again) = read(it, &script)
        && display::abridged(it, &again, LONGEST) == display::abridged(it, &value, LONGEST)
    {
        it.engine.budget.writer.put(&topic.ledger, hint, key, script.as_bytes());
    }
    Ok(value)
}
