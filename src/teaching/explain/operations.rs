//! Choosing the working for an operation on short games or on nimbers, taking games as they were typed.

use super::choice::Chooser;
use super::positions::Survey;
use super::working::forms::Form;
use super::working::{Working, phrase};
use super::{Evaluated, Method, Outline};
use crate::language::eval::{Run, Value};
use crate::language::syntax::tree::Operator;
use crate::platform::budget::Computed;
use crate::rulesets::heaps::as_heap;
use crate::theory::short::{Engine, Game, Player};
use itertools::Itertools;
use std::rc::Rc;

/// Brackets with more options than this are taken by their value.
const MOST_OPTIONS: usize = 32;

fn small_heap(value: &Value) -> Option<u64> {
    value.as_heap()?.try_into().ok()
}

impl Chooser<'_> {
    /// A short game with the brackets that it was typed in. The parts that are known only by value go in `reduced`.
    pub fn form<'a>(&mut self, part: &'a Evaluated, reduced: &mut Vec<&'a Evaluated>) -> Run<Option<Form>> {
        let Some(&[value]) = self.games([&part.value])?.as_deref() else { return Ok(None) };
        match &part.outline {
            &Some(Outline::Brackets(on_left))
                if part.parts.len() <= MOST_OPTIONS && part.parts.iter().all(|it| it.value.is_short_game()) =>
            {
                let options =
                    part.parts.iter().map(|option| self.form(option, reduced)).collect::<Run<Option<Vec<_>>>>()?;
                let typed = options.map(|options| Rc::new([options[..on_left].to_vec(), options[on_left..].to_vec()]));
                Ok(Some(Form { value, typed }))
            }
            Some(Outline::Negative) if let Some(inner) = self.form(&part.parts[0], reduced)? => {
                Ok(Some(inner.negative(&self.it.engine)?))
            }
            _ => {
                reduced.push(part);
                Ok(Some(value.into()))
            }
        }
    }

    /// Follows a rule that takes a short game as it was typed.
    fn as_typed(
        &mut self,
        part: &Evaluated,
        rule: impl FnOnce(&mut Working, &Engine, Form) -> Computed<Game>,
    ) -> Run<bool> {
        let mut reduced = Vec::new();
        let Some(form) = self.form(part, &mut reduced)? else { return Ok(false) };
        self.inner_values(reduced)?;
        self.apply(|working, engine| rule(working, engine, form))
    }

    pub fn negative(&mut self, inner: &Evaluated) -> Run<bool> {
        let is_numeral = inner.value.is_number() && !matches!(inner.outline, Some(Outline::Brackets(_)));
        Ok(!is_numeral && self.as_typed(inner, |working, engine, form| working.negative_of(engine, &form))?)
    }

    /// After a comparison by play, the quicker way to the value of any brackets that hold only numbers.
    pub fn simplicity_agrees<'a>(&mut self, forms: impl Iterator<Item = &'a Form>) -> Run<()> {
        for form in forms.filter(|form| form.value.is_number() && !form.is_empty()) {
            let Some(sides) = form.option_values().filter(|sides| sides.iter().flatten().all(|it| it.is_number()))
            else {
                continue;
            };
            let [left, right] = sides
                .map(|side| side.into_iter().map(|option| self.it.engine.rational(option.left_stop())).collect_vec());
            self.working.say("simplicity", phrase!("There is a quicker way to see that `{} = {}`.", form, form.value));
            self.working.simplest(left.iter().max(), right.iter().min());
        }
        Ok(())
    }

    /// The Grundy values of several heaps.
    pub fn each(&mut self, items: &[Value]) -> Run<bool> {
        let positions =
            items.iter().filter_map(|item| if let Value::Position(position) = item { Some(position) } else { None });
        let heaps = positions.filter(|position| as_heap(position).is_some()).cloned().collect_vec();
        let mut survey = Survey { it: self.it, working: std::mem::take(&mut self.working) };
        survey.unless_too_many("the table of heaps", |survey| survey.heap_tables(&heaps))?;
        self.working = survey.working;
        Ok(!heaps.is_empty())
    }

    /// A multiple, an ordinal sum, or a quotient of nimbers.
    pub fn operation(&mut self, parts: &[Evaluated], operators: &[Operator]) -> Run<bool> {
        let ([Evaluated { value: a, .. }, Evaluated { value: b, .. }], &[operator]) = (parts, operators) else {
            return Ok(false);
        };
        match operator {
            Operator::Divide if a.is_star() || b.is_star() => {
                Ok(small_heap(a).zip(small_heap(b)).map(|(a, b)| self.working.nim_quotient(a, b)).is_some())
            }
            Operator::Multiply
                if let Some((count, game)) = a.as_integer().map(|n| (n, b)).or(b.as_integer().map(|n| (n, a))) =>
            {
                let Some(&[game]) = self.games([game].into_iter().filter(|game| !game.is_number()))?.as_deref() else {
                    return Ok(false);
                };
                self.apply(|working, engine| working.multiple(engine, &count, game))
            }
            Operator::OrdinalSum if let Some(&[_, top]) = self.games([a, b])?.as_deref() => self.ordinal_sum(a, top),
            _ => Ok(false),
        }
    }

    fn ordinal_sum(&mut self, base: &Value, top: Game) -> Run<bool> {
        let (position, mut sides, mut above) =
            (self.it.position(base)?, [Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
        // A large nimber has too many options even to list.
        let size = self
            .games([base])?
            .into_iter()
            .flatten()
            .chain([top])
            .filter_map(|game| self.it.engine.up_star_part(game))
            .map(|it| it.star)
            .max();
        if size.is_some_and(|size| size > MOST_OPTIONS.into()) {
            self.working.too_long("so many options");
            return Ok(true);
        }
        for player in Player::BOTH {
            sides[player as usize] = self.it.search(|search| {
                search.options(&position, player)?.iter().map(|option| search.value(option)).collect()
            })?;
            for option in self.it.engine.sorted_options(top, player)? {
                let sum = self.it.operate(Operator::OrdinalSum, base.clone(), &self.it.value(option))?;
                above[player as usize].push(self.it.game(&sum)?);
            }
        }
        if !matches!(base, Value::Position(_)) {
            let words =
                "An ordinal sum depends on the form of its base. This one is a value, so it has its canonical form.";
            self.working.say("base", phrase!(words));
        }
        self.apply(|working, engine| working.ordinal_sum(engine, sides, top, &above))
    }

    /// A stop, heating, the options of a canonical form, or a nimber's inverse or square root.
    pub fn function(&mut self, call: &Evaluated, method: Method) -> Run<bool> {
        let arguments = (0..3).filter_map(|index| call.argument(index)).collect_vec();
        let (first, heap) = (arguments[0], small_heap(&arguments[0].value));
        match method {
            Method::Options => return self.choose(first),
            Method::Stop(player) => {
                return self.as_typed(first, |working, engine, form| working.stop(engine, form, player));
            }
            Method::NimInverse => return Ok(heap.map(|heap| self.working.nim_inverse(heap)).is_some()),
            Method::NimRoot => {
                return Ok(heap
                    .zip(small_heap(&call.value))
                    .map(|(heap, root)| self.working.nim_square_root(heap, root))
                    .is_some());
            }
            _ => {}
        }
        let Some(games) = self.games(arguments.iter().map(|argument| &argument.value))? else { return Ok(false) };
        self.inner_values([first])?;
        self.apply(|working, engine| match games[..] {
            [game, s, t] => working.heating(engine, game, Some(s), t),
            _ => working.heating(engine, games[0], None, games[games.len() - 1]),
        })
    }
}
