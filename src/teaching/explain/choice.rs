//! Choosing the working for an expression, from its outline and the kinds of its values.

use super::loopy::Sider;
use super::positions::explain_position;
use super::{Evaluated, Method, Outline, exhibit, ordinals, scoring, sides, spelled};
use crate::language::eval::builtin::Reading;
use crate::language::eval::compile::loopy::Move;
use crate::language::eval::failure::Run;
use crate::language::eval::{Interpreter, Value};
use crate::language::kinds::heap_game::heap_game;
use crate::language::kinds::loopy::is_loopy;
use crate::language::kinds::ordinal_nimber::{as_heap, as_nimber};
use crate::language::kinds::thermal::loopy_position;
use crate::language::render::Notation;
use crate::language::syntax::is_binary_numeral;
use crate::language::syntax::symbols::Infix;
use crate::language::syntax::tokens::is_name;
use crate::language::syntax::tree::{Comparison, Operator, Prefix};
use crate::platform::budget::{Computed, Halt};
use crate::search::{Nature, Position};
use crate::teaching::explain::working::forms::Form;
use crate::teaching::explain::working::{Phrase, Piece, Working, phrase};
use crate::teaching::subtraction::subtraction_outcomes;
use crate::theory::number::UBig;
use crate::theory::ordinal::Polynomial;
use crate::theory::short::{Engine, Game};
use itertools::Itertools;

const MOST_INNER_VALUES: usize = 12;
const LONGEST_QUOTE: usize = 60;

const NO_WORKING: &str = "There is no working to show for this. There is for binary numerals, nim sums, products and quotients, \
    mex, games in brackets, negatives, sums, multiples, ordinal sums, comparisons, outcomes, positions, loopy games, kos, scores, misère \
    play, periods, stops, temperature, cooling, heating and atomic weights.";

fn is_additive(operator: &Operator) -> bool {
    matches!(operator, Operator::Add | Operator::Subtract)
}

/// Whether some of the values are loopy, and the rest are games.
fn are_loopy<'a>(mut values: impl Iterator<Item = &'a Value> + Clone) -> bool {
    let is_loopy = |value: &Value| is_loopy(value) || matches!(value, Value::Position(position) if position.is_loopy());
    values.clone().any(is_loopy) && values.all(|value| is_loopy(value) || value.is_short_game())
}

/// The values as heaps, if they all are and some are transfinite.
fn transfinite_heaps<'a>(values: impl Iterator<Item = &'a Value> + Clone) -> Option<Vec<Polynomial>> {
    values.clone().any(|value| matches!(value, Value::Object(_))).then(|| values.map(as_heap).collect())?
}

/// The working so far, and the interpreter that knows the values.
pub(super) struct Chooser<'a> {
    pub it: &'a mut Interpreter,
    pub working: Working,
}

pub fn working(it: &mut Interpreter, subject: &Evaluated) -> Run<Working> {
    let is_reduction = subject.builtin_call().is_some_and(|(builtin, _)| builtin.tag() == Some(&Method::Value))
        && subject.value.as_scoring().is_some();
    if let (Value::Position(position), false) = (&subject.value, is_reduction) {
        return explain_position(it, position, Method::Value);
    }
    let mut chooser = Chooser { it, working: Working::default() };
    if !chooser.choose(subject)? {
        chooser.working.say("none", phrase!(NO_WORKING));
    }
    let mut working = chooser.working;
    let answer = match &subject.value {
        Value::Nothing => return Ok(working),
        value if let Some(exhibit) = exhibit(it, value)? => {
            working.exhibit("answer", phrase!("Answer:"), exhibit);
            return Ok(working);
        }
        Value::Text(text) if text.as_str().len() <= 2 * LONGEST_QUOTE => Piece::Code(text.as_str().into()).into(),
        value => spelled(it, value)?,
    };
    working.say("answer", phrase!("Answer: {}", answer));
    Ok(working)
}

/// The working for one thing, or for how two compare, if there is any.
pub fn solution(it: &mut Interpreter, parts: &[Evaluated]) -> Run<Option<Working>> {
    let mut chooser = Chooser { it, working: Working::default() };
    let found = match parts {
        [Evaluated { value: Value::Position(position), .. }] => {
            return explain_position(chooser.it, position, Method::Value).map(Some);
        }
        [only] => chooser.choose(only)?,
        [a, b] => chooser.comparison(a, b)?,
        _ => false,
    };
    Ok(found.then_some(chooser.working))
}

impl Chooser<'_> {
    /// Adds the working, and says whether there is any.
    pub fn choose(&mut self, subject: &Evaluated) -> Run<bool> {
        let found = match &subject.outline {
            Some(Outline::Brackets(on_left)) => self.brackets(&subject.parts, *on_left)?,
            Some(Outline::Loops(written)) => self.sider().sidle(written, &subject.value).map(|()| true)?,
            Some(Outline::Chain(operators))
                if operators.iter().all(is_additive) && are_loopy(subject.parts.iter().map(|part| &part.value)) =>
            {
                self.loopy_sum(subject, operators)?
            }
            Some(Outline::Chain(operators))
                if operators.iter().all(is_additive)
                    && let Some(form) = subject.value.as_object() =>
            {
                let signed = |(part, &sign): (&Evaluated, _)| {
                    let term = self.it.position_from(&part.value, part.provenance)?;
                    Ok(if sign == Operator::Subtract { term.negative(&self.it.engine)? } else { term })
                };
                let terms = subject
                    .parts
                    .iter()
                    .zip([Operator::Add].iter().chain(operators))
                    .map(signed)
                    .collect::<Run<Vec<_>>>()?;
                super::universes::simplification(self.it, &mut self.working, &Position::sum(terms), form)
                    .map(|()| true)?
            }
            Some(Outline::Chain(operators)) => self.chain(&subject.parts, operators)?,
            Some(Outline::Compare(signs)) => self.comparisons(&subject.parts, signs)?,
            Some(Outline::Call(_)) => self.call(subject)?,
            Some(Outline::Negative) => self.negative(&subject.parts[0])?,
            Some(Outline::Each) => self.each(subject.parts[1].value.as_slice())?,
            None if let Some(n) = subject.value.as_natural().filter(|_| self.is_binary(subject)) => {
                self.working.read_binary(&n);
                true
            }
            None => false,
        };
        let is_plain = matches!(subject.outline, None | Some(Outline::Negative)) || self.is_as_printed(subject)?;
        if !found && is_plain && subject.value.is_short_game() {
            let game = self.it.game(&subject.value)?;
            if is_name(&self.typed(subject)) && !matches!(subject.value, Value::Position(_)) {
                let words = "This variable holds only a value. To see brackets simplified, write them after `explain`.";
                self.working.say("canonical", phrase!(words));
            }
            return self.apply(|working, engine| working.definition(engine, game));
        }
        if !found && is_plain && is_loopy(&subject.value) {
            return self.sider().definition(&subject.value).map(|()| true);
        }
        Ok(found)
    }

    fn sider(&mut self) -> Sider<'_> {
        Sider { it: self.it, working: &mut self.working }
    }

    fn loopy_sum(&mut self, sum: &Evaluated, operators: &[Operator]) -> Run<bool> {
        self.inner_values(&sum.parts)?;
        let signed = |(part, &sign): (&Evaluated, _)| match sign {
            Operator::Subtract => self.it.prefix(Prefix::Minus, &part.value),
            _ => Ok(part.value.clone()),
        };
        let terms: Vec<_> = sum.parts.iter().zip([Operator::Add].iter().chain(operators)).map(signed).try_collect()?;
        self.sider().sum(&terms, &sum.value).map(|()| true)
    }

    /// Follows rules of games, which give up where there are too many options to list.
    pub fn apply<T>(&mut self, rules: impl FnOnce(&mut Working, &Engine) -> Computed<T>) -> Run<bool> {
        match rules(&mut self.working, &self.it.engine) {
            Err(Halt::TooManyOptions) => self.working.too_long("so many options"),
            result => drop(result?),
        }
        Ok(true)
    }

    fn typed(&self, part: &Evaluated) -> String {
        self.it.output.source(part.span).slice(part.span).split_whitespace().join(" ")
    }

    fn is_binary(&self, part: &Evaluated) -> bool {
        part.outline.is_none() && is_binary_numeral(&self.typed(part))
    }

    fn is_as_printed(&mut self, part: &Evaluated) -> Run<bool> {
        let value = self.it.printable(&part.value)?;
        let typed = self.typed(part).replace(' ', "").replace('<', "{").replace('>', "}");
        let written =
            crate::language::render::Writer::shortened(&self.it.engine, Notation::Text, 3 * typed.len(), |writer| {
                crate::language::eval::display::write(writer, &value)
            });
        Ok(written?.0.replace(' ', "") == typed.trim_matches(['(', ')']))
    }

    /// Gives the values of those parts that had to be worked out.
    pub fn inner_values<'a>(&mut self, parts: impl IntoIterator<Item = &'a Evaluated>) -> Run<()> {
        let mut rows = Vec::new();
        for part in parts.into_iter().filter(|part| part.outline.is_some() && part.value.compares_with_games()) {
            let typed = self.typed(part);
            if rows.len() < MOST_INNER_VALUES && typed.len() <= LONGEST_QUOTE && !self.is_as_printed(part)? {
                let value = self.it.evaluated(&part.value)?;
                rows.push(vec![Piece::Code(typed).into(), phrase!("`= {}`", spelled(self.it, &value)?)]);
            }
        }
        if !rows.is_empty() {
            self.working.show(
                "inner",
                phrase!("First find the values inside:"),
                "rl",
                rows.into_iter().unique().collect(),
            );
        }
        Ok(())
    }

    /// The values as games, if they all are short games.
    pub fn games<'a>(&mut self, values: impl IntoIterator<Item = &'a Value>) -> Run<Option<Vec<Game>>> {
        let mut games = Vec::new();
        for value in values {
            if !value.is_short_game()
                || matches!(value, Value::Position(position) if position.nature() != Nature::Short)
            {
                return Ok(None);
            }
            games.push(self.it.game(value)?);
        }
        Ok(Some(games))
    }

    fn brackets(&mut self, parts: &[Evaluated], on_left: usize) -> Run<bool> {
        self.inner_values(parts)?;
        let [left, right] = sides(self.it, parts, on_left)?;
        if are_loopy(left.iter().chain(&right)) {
            let written = vec![[left, right].map(|side| side.into_iter().map(Move::Value).collect())];
            let value = (self.it.language.loops)(self.it, &written)?;
            return self.sider().sidle(&written, &value).map(|()| true);
        }
        if let (Some(left), Some(right)) = (self.games(&left)?, self.games(&right)?) {
            return self.apply(|working, engine| working.simplify(engine, "G", [left, right]));
        }
        if !left.iter().chain(&right).all(Value::is_number) {
            return Ok(false);
        }
        let (low, high) =
            (left.iter().filter_map(Value::as_number).max(), right.iter().filter_map(Value::as_number).min());
        self.working.simplest(low.as_ref(), high.as_ref());
        Ok(true)
    }

    fn chain(&mut self, parts: &[Evaluated], operators: &[Operator]) -> Run<bool> {
        let values = || parts.iter().map(|part| &part.value);
        let all = |wanted: &[Operator]| operators.iter().all(|operator| wanted.contains(operator));
        let are_nimbers = values().all(|value| value.as_nimber().is_some()) && !values().all(Value::is_number);
        let naturals: Option<Vec<UBig>> = values().map(Value::as_natural).collect();
        let binary = naturals.filter(|_| parts.iter().any(|part| self.is_binary(part)));
        let heaps: Option<Vec<UBig>> = values().map(Value::as_heap).collect();
        let steps = self.working.steps.len();
        self.inner_values(parts)?;
        let are_stars = values().all(|value| as_nimber(value).is_some());
        match (heaps, binary.as_deref()) {
            _ if let Some(heaps) = transfinite_heaps(values())
                && (all(&[Operator::NimSum]) || are_stars && operators.iter().all(is_additive)) =>
            {
                ordinals::nim_sum(self.it, &mut self.working, &heaps)?
            }
            _ if let Some(heaps) = transfinite_heaps(values())
                && (all(&[Operator::NimProduct]) || are_stars && all(&[Operator::NimProduct, Operator::Multiply])) =>
            {
                ordinals::nim_product(self.it, &mut self.working, &heaps)?
            }
            (Some(heaps), _) if all(&[Operator::NimSum]) || are_nimbers && operators.iter().all(is_additive) => {
                if are_nimbers {
                    self.working.say("nimbers", phrase!("Nimbers add, and subtract, by the nim sum of their heaps."));
                }
                self.working.nim_sum_in_columns(&heaps);
            }
            (Some(heaps), _)
                if all(&[Operator::NimProduct]) || are_nimbers && all(&[Operator::NimProduct, Operator::Multiply]) =>
            {
                self.working.nim_product(&heaps);
            }
            (_, Some(terms)) if all(&[Operator::Add]) => self.working.binary_sum(terms),
            (_, Some([a, b])) if all(&[Operator::Subtract]) && a >= b => self.working.binary_difference(a, b),
            (_, Some([a, b])) if all(&[Operator::Multiply]) => self.working.binary_product(a, b),
            _ if values().all(Value::is_number) && operators.iter().all(is_additive) => {
                let words = match values().all(|value| value.as_natural().is_some()) {
                    true => "Numbers add as in ordinary arithmetic. For columns and carries, write them in binary.",
                    false => "Numbers add as in ordinary arithmetic.",
                };
                self.working.say("sum", phrase!(words));
            }
            _ if operators.iter().all(is_additive)
                && let Some(mut terms) = self.games(values())? =>
            {
                return self.apply(|working, engine| {
                    for (term, _) in
                        terms[1..].iter_mut().zip(operators).filter(|(_, sign)| **sign == Operator::Subtract)
                    {
                        *term = working.negate(engine, *term)?;
                    }
                    working.sum(engine, &terms)
                });
            }
            _ if self.operation(parts, operators)? => {}
            _ => {
                self.working.steps.truncate(steps);
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The games that a sum is written as, or else the one game.
    fn components(&mut self, whole: &Evaluated) -> Run<Option<Vec<Form>>> {
        let (parts, signs) = match &whole.outline {
            Some(Outline::Chain(operators)) if operators.iter().all(is_additive) => (&whole.parts[..], &operators[..]),
            _ => (std::slice::from_ref(whole), &[][..]),
        };
        let (mut forms, mut reduced) = (Vec::new(), Vec::new());
        for (part, sign) in parts.iter().zip([Operator::Add].iter().chain(signs)) {
            let Some(form) = self.form(part, &mut reduced)? else { return Ok(None) };
            forms.push(if *sign == Operator::Subtract { form.negative(&self.it.engine)? } else { form });
        }
        self.inner_values(reduced).map(|()| Some(forms))
    }

    fn comparison(&mut self, a: &Evaluated, b: &Evaluated) -> Run<bool> {
        if a.value.as_scoring().or(b.value.as_scoring()).is_some() {
            let [g, h] = [self.it.scoring(&a.value, a.provenance)?, self.it.scoring(&b.value, b.provenance)?];
            self.working.steps.extend(scoring::comparison(self.it, [&g, &h])?.steps);
            return Ok(true);
        }
        if (a.value.keeps_its_moves() || b.value.keeps_its_moves()) && a.value.is_playable() && b.value.is_playable() {
            return self.misere_comparison(a, b);
        }
        if are_loopy([&a.value, &b.value].into_iter()) {
            self.inner_values([a, b])?;
            return self.sider().comparison(&a.value, &b.value).map(|()| true);
        }
        if self.games([&a.value, &b.value])?.is_some()
            && let (Some(first), Some(second)) = (self.components(a)?, self.components(b)?)
        {
            self.apply(|working, engine| working.comparison(engine, [&first, &second]))?;
            return self.simplicity_agrees(first.iter().chain(&second)).map(|()| true);
        }
        Ok(false)
    }

    fn misere_comparison(&mut self, a: &Evaluated, b: &Evaluated) -> Run<bool> {
        let compare = |it: &mut Interpreter| super::universes::comparison(it, &mut self.working, [&a.value, &b.value]);
        self.it.with_operands(a.provenance.and(b.provenance), compare).map(|()| true)
    }

    fn comparisons(&mut self, parts: &[Evaluated], signs: &[Comparison]) -> Run<bool> {
        let mut found = false;
        for ((a, b), &sign) in parts.iter().tuple_windows().zip(signs) {
            // In `27 ^ 9 == 18` or `outcome(G) == P`, what needs explaining is how a side comes by its value.
            let is_calculation = |side: &Evaluated| match &side.outline {
                Some(Outline::Chain(operators)) => {
                    operators.iter().any(|operator| {
                        matches!(operator, Operator::NimSum | Operator::NimProduct | Operator::Multiply)
                    }) || side.parts.iter().any(|part| self.is_binary(part))
                }
                Some(Outline::Call(_)) => !matches!(side.value, Value::Position(_)),
                _ => self.is_binary(side),
            };
            let are_plain = [a, b]
                .iter()
                .all(|side| !side.value.is_playable() && !side.value.compares_with_games() || side.value.is_number())
                || [a, b].iter().all(|side| as_nimber(&side.value).is_some())
                || transfinite_heaps([&a.value, &b.value].into_iter()).is_some();
            let calculations = [a, b].into_iter().filter(|side| are_plain && is_calculation(side)).collect_vec();
            for side in &calculations {
                found |= self.choose(side)?;
            }
            if !calculations.is_empty() {
                let values = [spelled(self.it, &a.value)?, spelled(self.it, &b.value)?];
                self.working.say("comparison", phrase!("So the two sides are {}.", Phrase::listed(values)));
            } else if self.comparison(a, b)? {
                found = true;
                let symbol = Infix::Compare(sign).symbol().unicode;
                let holds = self.it.compare_traced(sign, &a.traced(), &b.traced())?.to_string();
                let asked = Piece::Formula(format!("G {symbol} H"));
                self.working.say("comparison", phrase!("The claim {} is {}.", asked, holds));
            }
        }
        Ok(found)
    }

    fn scoring(&mut self, call: &Evaluated, first: &Evaluated, method: Method) -> Run<bool> {
        let position = self.it.scoring(&first.value, first.provenance)?;
        let working = match (method, call.argument(1).map(|player| &player.value)) {
            (Method::Score(player), _) | (Method::Moves, Some(&Value::Player(player))) => {
                scoring::scores(self.it, &position, &[player])?
            }
            (Method::Value, _) => scoring::reduction(self.it, &position)?,
            (Method::Temperature, _) => {
                let (game, scale) = self.it.search(|search| search.as_hot_game(&position))?;
                let scaled =
                    if scale.is_one() { Phrase::default() } else { phrase!(", once they are multiplied by {}", scale) };
                let words = "This is one of Milnor's games, in which nobody would rather pass. So its scores are the stops of {} in normal play{}.";
                self.working.say("milnor", phrase!(words, game, scaled));
                return if game.is_number() {
                    Ok(true)
                } else {
                    self.apply(|working, engine| working.scaffolds(engine, game))
                };
            }
            _ => return Ok(false),
        };
        self.working.steps.extend(working.steps);
        Ok(true)
    }

    fn call(&mut self, call: &Evaluated) -> Run<bool> {
        let Some((builtin, arguments)) = call.builtin_call() else { return Ok(false) };
        let Some(&method) = builtin.tag::<Method>() else {
            // Putting a list in order, or in a set, takes no working of its own.
            return match arguments {
                [only] if ["set", "list", "sort"].contains(&builtin.name) && only.outline.is_some() => {
                    self.choose(only)
                }
                _ => Ok(false),
            };
        };
        if let Method::Mex | Method::NimSum | Method::NimProduct = method {
            let values = match arguments {
                [only] if only.value.is_collection() => self.it.items(&only.value)?.to_vec(),
                _ => arguments.iter().map(|argument| argument.value.clone()).collect(),
            };
            if let Some(heaps) =
                transfinite_heaps(values.iter()).filter(|heaps| heaps.len() > 1 && method != Method::Mex)
            {
                let show = if method == Method::NimSum { ordinals::nim_sum } else { ordinals::nim_product };
                return show(self.it, &mut self.working, &heaps).map(|()| true);
            }
            let Some(heaps) = values.iter().map(Value::as_heap).collect::<Option<Vec<_>>>() else { return Ok(false) };
            self.inner_values(arguments)?;
            match method {
                Method::Mex => self.working.mex_of(&heaps),
                _ if heaps.len() < 2 => return Ok(false),
                Method::NimSum => drop(self.working.nim_sum_in_columns(&heaps)),
                _ => drop(self.working.nim_product(&heaps)),
            }
            return Ok(true);
        }
        let Some(first) = call.argument(0) else { return Ok(false) };
        if builtin.reading == Reading::Scores || first.value.as_scoring().is_some() {
            return self.scoring(call, first, method);
        }
        match (method, &first.value) {
            (Method::Period, subject) if let Some(game) = heap_game(subject) => {
                let limit = call.argument(1).and_then(|limit| limit.value.as_natural());
                super::periods::explain(self.it, &mut self.working, game, limit).map(|()| true)
            }
            (Method::Period, subject) if let Some(amounts) = subtraction_outcomes(self.it, subject)? => {
                super::periods::of_outcomes(self.it, &mut self.working, &amounts)
            }
            (Method::Distinguisher, _) if let Some(second) = call.argument(1) => self.misere_comparison(first, second),
            (Method::MisereForm, game) if let Some(form) = call.value.as_object() => {
                let position = self.it.position_from(game, first.provenance)?;
                super::universes::simplification(self.it, &mut self.working, &position, form).map(|()| true)
            }
            (Method::Temperature, game)
                if let Some(position) = loopy_position(self.it, game, first.provenance)?
                    && arguments.iter().filter(|it| it.value.is_playable()).count() == 1 =>
            {
                let komaster = arguments
                    .iter()
                    .find_map(|it| if let Value::Player(player) = it.value { Some(player) } else { None });
                self.working.steps.extend(super::kos::explain(self.it, &position, komaster)?.steps);
                Ok(true)
            }
            (Method::Chill | Method::Warm, game) if let Some(games) = self.games([game])? => {
                self.inner_values([first])?;
                self.apply(|working, engine| match (method, engine.number(&1u8.into())) {
                    (Method::Chill, one) => working.cooling(engine, games[0], one),
                    (_, one) => working.heating(engine, games[0], Some(engine.one_star()?), one),
                })
            }
            (_, game) if call.is_misere() && game.is_playable() => {
                let position = self.it.position_from(game, first.provenance)?;
                self.working.steps.extend(super::misere::explain(self.it, &position, method)?.steps);
                Ok(true)
            }
            (
                Method::Outcome | Method::Grundy | Method::Value | Method::Moves | Method::Remoteness,
                Value::Position(position),
            ) => {
                self.working.steps.extend(explain_position(self.it, position, method)?.steps);
                Ok(true)
            }
            (Method::Outcome, game) if is_loopy(game) => {
                self.inner_values([first])?;
                self.sider().outcome(game).map(|()| true)
            }
            (Method::Value | Method::Grundy, _) => self.choose(first),
            (Method::Binary, n) if let Some(n) = n.as_integer() => {
                self.inner_values([first])?;
                if n < 0.into() {
                    self.working.say("binary", phrase!("The minus sign stays in front of the digits."));
                }
                self.working.write_in_binary(&dashu_base::UnsignedAbs::unsigned_abs(n));
                Ok(true)
            }
            (Method::Outcome, _) if let Some(parts) = self.components(first)? => {
                self.apply(|working, engine| working.outcome(engine, &parts))
            }
            (Method::Stop(_) | Method::Heat | Method::Options | Method::NimInverse | Method::NimRoot, _) => {
                self.function(call, method)
            }
            (Method::Temperature, _) if arguments.len() > 1 => Ok(false),
            (Method::Temperature | Method::Cool | Method::Freeze | Method::AtomicWeight, _) => {
                let given = [Some(first), call.argument(1)].into_iter().flatten();
                let Some(games) = self.games(given.map(|argument| &argument.value))? else { return Ok(false) };
                self.inner_values([first])?;
                self.apply(|working, engine| match (method, &games[..]) {
                    (Method::Cool, &[game, t]) => working.cooling(engine, game, t).map(drop),
                    (Method::Freeze, &[game]) => working
                        .cooling(
                            engine,
                            game,
                            engine.number(&engine.thermograph(game)?.temperature.max(Default::default())),
                        )
                        .map(drop),
                    (Method::AtomicWeight, _) => working.atomic_weight(engine, games[0]),
                    _ => working.scaffolds(engine, games[0]),
                })
            }
            _ => Ok(false),
        }
    }
}
