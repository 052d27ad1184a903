//! Misère canonical forms. They add to each other, and with any other position they make a position.

use crate::language::eval::kind::{Abilities, Kind, Record, Stored};
use crate::language::eval::{Interpreter, Run, Value, fail_with_help};
use crate::language::event::Field;
use crate::language::render::{self, Writer};
use crate::language::syntax::tree::{Operator, Prefix};
use crate::platform::budget::Computed;
use crate::search::Position;
use crate::search::misere::Formed;
use crate::theory::misere::Form;
use crate::theory::short::{Engine, Game};
use dashu_base::UnsignedAbs;
use std::cmp::Ordering;

/// A form that was born later is stored by its options, so that shared ones are written once.
const SMALL_BIRTHDAY: u32 = 4;

/// The text, if the value is a string or what `compact` gives.
pub fn spelling(value: &Value) -> Option<&str> {
    if let Value::Text(text) = value { Some(text.as_str()) } else { value.as_object().map(super::tex::Tex::plain) }
}

/// The form of a position, a nimber or a form; or the one that a string spells.
pub fn form_of(it: &mut Interpreter, value: &Value) -> Run<Form> {
    if let Some(text) = spelling(value) {
        return super::compact::read(it, text);
    }
    let position = it.position(value)?;
    it.search(|search| search.misere_form(&position))
}

/// `*[...]`: one member is the game itself, and several are its options.
pub fn literal(it: &mut Interpreter, members: &Value) -> Run<Value> {
    // Like any operand, this zero is refused if the members are what is left of a reduction.
    form_of(it, &Value::Integer(0))?;
    member(it, if let [only] = members.as_slice() { only } else { members }).map(Value::object)
}

fn member(it: &mut Interpreter, value: &Value) -> Run<Form> {
    let zero = it.theories.misere.zero();
    match value {
        _ if let Some(size) = value.as_heap() => {
            Ok(zero.derive(|store, _| store.heap(&it.engine.budget, size.try_into().unwrap_or(usize::MAX)))?)
        }
        Value::List(_) | Value::Range(_) | Value::Set(_) => {
            let options = it.items(value)?;
            let options = options.iter().map(|option| it.deeper(|it| member(it, option)).map(|form| form.id));
            let options = options.collect::<Run<_>>()?;
            Ok(zero.derive(|store, _| store.game(&it.engine.budget, options))?)
        }
        _ if matches!(value, Value::Position(_)) || value.keeps_its_moves() => form_of(it, value),
        _ => fail_with_help(
            format!("a member of a misère form cannot be {}", value.described()),
            "it is a natural number, for that heap; a form; or a list of options, as in `*[2, [2]]`",
        ),
    }
}

fn is_operand(value: &Value) -> bool {
    value.as_object::<Form>().is_some() || value.as_nimber().is_some()
}

impl Kind for Form {
    fn name(&self) -> &'static str {
        "misère form"
    }

    fn json_name(&self) -> &'static str {
        "misere_form"
    }

    fn abilities(&self) -> Abilities {
        Abilities { keeps_its_moves: true, ..Abilities::NONE }
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        render::misere::form(writer, self)
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        let options = self.options(&record.engine.budget)?;
        let options = record.list(options, |record, option| record.text(|writer| option.write(writer)))?;
        record.add("options", options);
        record.add("birthday", Field::Text(self.store().birthday(self.id).to_string()));
        Ok(())
    }

    fn stored(&self, engine: &Engine) -> Computed<Stored> {
        let is_small = {
            let store = self.store();
            store.as_heap(self.id).is_some() || store.birthday(self.id) <= SMALL_BIRTHDAY
        };
        if is_small {
            return Ok(Stored::AsPrinted);
        }
        Ok(Stored::listed("*[[", self.options(&engine.budget)?.into_iter().map(Value::object), "]]"))
    }

    fn trace(&self, _: &mut dyn FnMut(&Value)) {}

    fn spelling(&self) -> Option<&str> {
        Some("")
    }

    fn operate(&self, it: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
        let parts = match operator {
            Operator::Add | Operator::Subtract | Operator::NimSum if is_operand(a) && is_operand(b) => {
                vec![form_of(it, a)?.id, form_of(it, b)?.id]
            }
            Operator::Multiply if let Some(copies) = a.as_integer().or_else(|| b.as_integer()) => {
                let copies = usize::try_from(copies.unsigned_abs()).unwrap_or(usize::MAX);
                it.reserve_values(copies)?;
                vec![self.id; copies]
            }
            _ => return Ok(None),
        };
        Ok(Some(Value::object(self.derive(|store, _| store.sum(&it.engine.budget, &parts))?)))
    }

    fn prefix(&self, _: &mut Interpreter, prefix: Prefix) -> Run<Option<Value>> {
        Ok((prefix == Prefix::Minus).then(|| Value::object(self.clone())))
    }

    fn equal(&self, it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        if ![a, b].iter().all(|side| is_operand(side) || matches!(side, Value::Position(_)) || spelling(side).is_some())
        {
            return Ok(None);
        }
        Ok(Some(form_of(it, a)? == form_of(it, b)?))
    }

    fn listing_order(&self, engine: &Engine, other: &Value) -> Computed<Ordering> {
        let (Some(other), store, hashes) = (other.as_object::<Form>(), self.store(), &mut Default::default()) else {
            return Ok(Ordering::Equal);
        };
        Ok(store.rank(&engine.budget, self.id, hashes)?.cmp(&store.rank(&engine.budget, other.id, hashes)?))
    }

    fn position(&self) -> Option<Position> {
        Some(Position::new(Formed(self.clone())))
    }

    fn short_game(&self, it: &mut Interpreter) -> Run<Option<Game>> {
        it.search(|search| search.value(&Position::new(Formed(self.clone())))).map(Some)
    }
}
