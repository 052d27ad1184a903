//! The simplest forms of a misère universe. Any other game that meets one is taken into its universe, except that a sum with a
//! position is a position.

use crate::language::diagnostic::{Diagnostic, Subject};
use crate::language::eval::kind::{Abilities, Kind, Record, Stored};
use crate::language::eval::{Interpreter, Run, Value, display};
use crate::language::event::Field;
use crate::language::render::Writer;
use crate::language::syntax::tree::{Operator, Prefix};
use crate::platform::budget::Computed;
use crate::search::Position;
use crate::search::misere::Simplest;
use crate::theory::maintenance::Maintenance;
use crate::theory::misere::Id;
use crate::theory::misere::partizan::{Form, Name, Store, Universe};
use crate::theory::number::IBig;
use crate::theory::short::{Engine, Game, Player};
use dashu_base::{BitTest, UnsignedAbs};
use std::cmp::Ordering;

/// A form that was born later is stored by its options, so that shared ones are written once.
const SMALL_BIRTHDAY: u32 = 3;

/// The universe of the first of them that is such a form.
pub fn universe_of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Option<Universe> {
    values.into_iter().find_map(Value::as_object).map(Form::universe)
}

/// A form of that universe, or any game that is no form of another.
pub fn form_in(it: &mut Interpreter, value: &Value, universe: Universe) -> Run<Form> {
    match value.as_object::<Form>() {
        Some(form) if form.universe() == universe => Ok(form.clone()),
        Some(form) => {
            let message = format!(
                "these forms are of different universes, \"{}\" and \"{}\"",
                universe.name(),
                form.universe().name()
            );
            Err(Diagnostic::new(message)
                .help("make both in one universe, with `misere_form(G, universe)`")
                .about(Subject::UnlikeKinds)
                .into())
        }
        None => {
            let position = it.position(value)?;
            it.search(|search| search.misere_form_in(&position, universe))
        }
    }
}

/// Just the brackets.
pub fn write_tree(writer: &mut Writer, store: &Store, form: Id) -> Computed<()> {
    match store.name(form) {
        Some(Name::Integer(n)) => writer.number(&n.into()),
        Some(Name::Nimber(size)) => writer.game(writer.engine.nimber(size.into())?),
        None => writer.braces(Player::BOTH.map(|player| store.listed_options(form, player)), |writer, option| {
            writer.engine.budget.deeper(|| write_tree(writer, store, option))
        }),
    }
}

impl Form {
    fn operands(&self, it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<[Id; 2]>> {
        if ![a, b].iter().all(|side| side.is_short_game() || side.keeps_its_moves()) {
            return Ok(None);
        }
        Ok(Some([form_in(it, a, self.universe())?.id, form_in(it, b, self.universe())?.id]))
    }
}

impl Kind for Form {
    fn name(&self) -> &'static str {
        "partizan misère form"
    }

    fn json_name(&self) -> &'static str {
        "partizan_form"
    }

    fn abilities(&self) -> Abilities {
        Abilities { keeps_its_moves: true, ..Abilities::NONE }
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        let store = self.store();
        let options = |form| Player::BOTH.into_iter().flat_map(|player| store.listed_options(form, player)).collect();
        writer.expect_tree(self.id, &|form| if store.name(form).is_some() { Vec::new() } else { options(form) })?;
        writer.call("misere_form", |writer| {
            write_tree(writer, &store, self.id).and_then(|()| writer.push(", "))?;
            display::write(writer, &store.universe.name().into())
        })
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        record.add("universe", Field::Text(self.universe().name().into()));
        for (player, name) in Player::BOTH.into_iter().zip(["left", "right"]) {
            let options =
                record.list(self.options(player), |record, option| record.text(|writer| option.write(writer)))?;
            record.add(name, options);
        }
        record.add("birthday", Field::Text(self.store().birthday(self.id).to_string()));
        Ok(())
    }

    fn stored(&self, _: &Engine) -> Computed<Stored> {
        let (universe, birthday) = (self.universe(), self.store().birthday(self.id));
        if birthday <= SMALL_BIRTHDAY || self.store().name(self.id).is_some() {
            return Ok(Stored::AsPrinted);
        }
        let [left, right] = Player::BOTH.map(|player| self.options(player).into_iter().map(Value::object));
        let after = |first| std::iter::once(first).chain(std::iter::repeat(","));
        let (bar, close) =
            (if left.len() == 0 { "misere_form({|" } else { "|" }, if right.len() == 0 { "|}, " } else { "}, " });
        let options = after("misere_form({").zip(left).chain(after(bar).zip(right));
        Ok(Stored::Around(options.chain([(close, universe.name().into())]).collect(), ")"))
    }

    fn trace(&self, _: &mut dyn FnMut(&Value)) {}

    fn spelling(&self) -> Option<&str> {
        Some("")
    }

    fn operate(&self, it: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
        let form = match operator {
            _ if [a, b].iter().any(|side| matches!(side, Value::Position(_))) => return Ok(None),
            Operator::Add | Operator::Subtract if let Some([a, b]) = self.operands(it, a, b)? => {
                self.derive(|store, _| {
                    let b = if operator == Operator::Add { b } else { store.negative(&it.engine.budget, b)? };
                    store.sum(&it.engine.budget, a, b)
                })?
            }
            Operator::Multiply if let Some(count) = a.as_integer().or_else(|| b.as_integer()) => {
                self.derive(|store, one| {
                    let (budget, copies) = (&it.engine.budget, (&count).unsigned_abs());
                    let one = if count < IBig::ZERO { store.negative(budget, one)? } else { one };
                    (0..copies.bit_len()).rev().try_fold(0, |half, bit| {
                        budget.tick()?;
                        store
                            .sum(budget, half, half)
                            .and_then(|even| store.sum(budget, even, if copies.bit(bit) { one } else { 0 }))
                    })
                })?
            }
            _ => return Ok(None),
        };
        Ok(Some(Value::object(form)))
    }

    fn prefix(&self, it: &mut Interpreter, prefix: Prefix) -> Run<Option<Value>> {
        let negative =
            (prefix == Prefix::Minus).then(|| self.derive(|store, form| store.negative(&it.engine.budget, form)));
        Ok(negative.transpose()?.map(Value::object))
    }

    fn at_most(&self, it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        let Some([a, b]) = self.operands(it, a, b)? else { return Ok(None) };
        Ok(Some(self.store().prefers(&it.engine.budget, Player::Left, &b, &a)?))
    }

    fn equal(&self, it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        Ok(self.operands(it, a, b)?.map(|[a, b]| a == b))
    }

    fn listing_order(&self, _: &Engine, other: &Value) -> Computed<Ordering> {
        let key = |form: &Form| (form.universe() as u8, Store::rank(&form.store(), form.id));
        let own = key(self);
        Ok(Some(own).cmp(&other.as_object().map(key)))
    }

    fn position(&self) -> Option<Position> {
        Some(Position::new(Simplest(self.clone())))
    }

    fn short_game(&self, it: &mut Interpreter) -> Run<Option<Game>> {
        it.search(|search| search.value(&Position::new(Simplest(self.clone())))).map(Some)
    }
}
