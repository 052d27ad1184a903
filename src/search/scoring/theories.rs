//! What needs a scoring game's whole tree: whether it is guaranteed, its reduced form, and its thermograph.

use super::forms::{Brackets, Stake};
use crate::platform::budget::Computed;
use crate::search::{Method, Position, Search, Searched, Side, Theory, Trouble, Word};
use crate::theory::maintenance::Maintenance;
use crate::theory::number::{RBig, UBig};
use crate::theory::scoring::{self, Form, Store, signed};
use crate::theory::short::thermograph::Thermograph;
use crate::theory::short::{Engine, Game, Player};
use indexmap::IndexSet;
use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

const HAS_AGAIN: Trouble = Trouble::Inapplicable(
    "in this game a player may move again, so it has no order, reduced form or temperature",
    "ask for its `left_score` or `right_score`; to tell whether two are the same position, compare `{G} == {H}`",
);
const NOT_GUARANTEED: Trouble = Trouble::Inapplicable(
    "only guaranteed games have an order and a reduced form, and in this one a player gains by having no move",
    "an atom of Left's must be at most every atom after it, and one of Right's at least; `left_score` takes any scoring game",
);
const ONE_SIDED: Trouble = Trouble::Inapplicable(
    "only Milnor's games have a mean and a temperature, and somewhere in this one just one player can move",
    "`left_score` and `right_score` take any scoring game",
);
const ZUGZWANG: Trouble = Trouble::Inapplicable(
    "only Milnor's games have a mean and a temperature, and somewhere in this one a player would rather pass",
    "`left_score` and `right_score` take any scoring game",
);
const TWO_ENDINGS: Trouble = Trouble::Inapplicable(
    "only Milnor's games have a mean and a temperature, and in this one a final score depends on who is to move",
    "`left_score` and `right_score` take any scoring game",
);

/// A [`Theory`] of scoring games, whose values are larger than a word.
trait Scored: Send + 'static {
    type Value: Clone + Eq + Hash + Send;

    fn number(&mut self, engine: &Engine, points: &RBig) -> Searched<Self::Value>;
    fn add(&mut self, engine: &Engine, a: &Self::Value, b: &Self::Value) -> Computed<Self::Value>;
    fn negative(&mut self, engine: &Engine, value: &Self::Value) -> Computed<Self::Value>;
    /// Each player's options, and the number that ends play if there are none.
    fn combine(&mut self, engine: &Engine, sides: [(Vec<Self::Value>, Self::Value); 2]) -> Searched<Self::Value>;

    fn takes_again(&self) -> bool {
        false
    }

    /// The number that the position may be taken for.
    fn leaf(_position: &Position) -> Option<RBig> {
        None
    }
}

type Shared<T> = Arc<Mutex<(T, IndexSet<<T as Scored>::Value, FxBuildHasher>)>>;

/// A word is a place among the values that have been found.
struct Interned<T: Scored> {
    shared: Shared<T>,
    adds: bool,
}

impl<T: Scored> PartialEq for Interned<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared) && self.adds == other.adds
    }
}

impl<T: Scored> Eq for Interned<T> {}

impl<T: Scored> Hash for Interned<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.adds.hash(state);
    }
}

impl<T: Scored> Interned<T> {
    fn find<E>(&self, work: impl FnOnce(&mut T, &dyn Fn(Word) -> T::Value) -> Result<T::Value, E>) -> Result<Word, E> {
        let (theory, values) = &mut *self.shared.lock();
        let value = work(theory, &|word| values[word as usize].clone())?;
        Ok(values.insert_full(value).0 as Word)
    }
}

impl<T: Scored> Theory for Interned<T> {
    fn method(&self) -> Method {
        Method { adds: self.adds, is_serial: true, is_scoring: true, ..Method::default() }
    }

    fn leaf(&self, search: &mut Search, position: &Position) -> Searched<Option<Word>> {
        T::leaf(position).map(|points| self.scored(search.engine(), None, &points, false)).transpose()
    }

    fn scored(&self, engine: &Engine, option: Option<Word>, points: &RBig, is_again: bool) -> Searched<Word> {
        engine.budget.spend(32)?;
        self.find(|theory, value| match option {
            _ if is_again && !theory.takes_again() => Err(HAS_AGAIN),
            Some(option) if points.is_zero() => Ok(value(option)),
            Some(option) => {
                theory.number(engine, points).and_then(|points| Ok(theory.add(engine, &value(option), &points)?))
            }
            None => theory.number(engine, points),
        })
    }

    fn combine(&self, engine: &Engine, options: &[(Side, Word)]) -> Searched<Word> {
        let (options, finals) = options.split_at(options.len() - 2);
        self.find(|theory, value| {
            let own = |player: Player| options.iter().filter(move |it| it.0 == player.into()).map(|it| value(it.1));
            theory.combine(engine, Player::BOTH.map(|player| (own(player).collect(), value(finals[player as usize].1))))
        })
    }

    fn sum(&self, engine: &Engine, parts: &[Word]) -> Computed<Word> {
        self.find(|theory, value| {
            parts[1..].iter().try_fold(value(parts[0]), |sum, &part| theory.add(engine, &sum, &value(part)))
        })
    }

    fn negative(&self, engine: &Engine, word: Word) -> Computed<Word> {
        self.find(|theory, value| theory.negative(engine, &value(word)))
    }
}

/// How a game's atoms lie. Place `2 p + q` is about the atoms of player q, as player p sees them. Every number here adds in a sum.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Spread {
    worst: [RBig; 4],
    /// The most by which an atom of p's exceeds such an atom in the same follower.
    excess: [RBig; 4],
    /// Whether all of its parts, and theirs, are guaranteed.
    is_sound: bool,
}

impl Spread {
    fn is_guaranteed(&self) -> bool {
        self.excess.iter().all(|excess| *excess <= RBig::ZERO)
    }
}

struct Atoms {
    takes_again: bool,
}

impl Scored for Atoms {
    type Value = Spread;

    fn takes_again(&self) -> bool {
        self.takes_again
    }

    fn number(&mut self, _: &Engine, points: &RBig) -> Searched<Spread> {
        let worst = std::array::from_fn(|place| signed(points, Player::BOTH[place / 2]));
        Ok(Spread { worst, excess: Default::default(), is_sound: true })
    }

    fn add(&mut self, _: &Engine, a: &Spread, b: &Spread) -> Computed<Spread> {
        let add = |a: &[RBig; 4], b: &[RBig; 4]| std::array::from_fn(|place| &a[place] + &b[place]);
        Ok(Spread {
            worst: add(&a.worst, &b.worst),
            excess: add(&a.excess, &b.excess),
            is_sound: a.is_sound && b.is_sound,
        })
    }

    fn negative(&mut self, _: &Engine, spread: &Spread) -> Computed<Spread> {
        let mut negative = spread.clone();
        negative.worst.reverse();
        negative.excess.reverse();
        Ok(negative)
    }

    fn combine(&mut self, _: &Engine, sides: [(Vec<Spread>, Spread); 2]) -> Searched<Spread> {
        let options = || sides.iter().flat_map(|side| &side.0);
        let atom = |player: usize| Some(&sides[player].1).filter(|_| sides[player].0.is_empty());
        let worst: [RBig; 4] = std::array::from_fn(|place| {
            options().chain(atom(place % 2)).map(|it| &it.worst[place]).min().cloned().unwrap_or_default()
        });
        let excess = std::array::from_fn(|place| {
            let own = atom(place / 2).map(|atom| &atom.worst[place] - &worst[place]);
            options().map(|it| &it.excess[place]).chain(&own).max().cloned().unwrap_or_default()
        });
        let spread = Spread { worst, excess, is_sound: options().all(|option| option.is_sound) };
        Ok(Spread { is_sound: spread.is_sound && spread.is_guaranteed(), ..spread })
    }
}

impl Scored for Store {
    type Value = Form;

    fn number(&mut self, _: &Engine, points: &RBig) -> Searched<Form> {
        Ok(Form::number(points.clone()))
    }

    fn add(&mut self, engine: &Engine, a: &Form, b: &Form) -> Computed<Form> {
        self.sum(&engine.budget, a, b)
    }

    fn negative(&mut self, engine: &Engine, form: &Form) -> Computed<Form> {
        Store::negative(self, &engine.budget, form)
    }

    fn combine(&mut self, engine: &Engine, sides: [(Vec<Form>, Form); 2]) -> Searched<Form> {
        let side = |(options, end): (Vec<Form>, Form)| match end.as_number() {
            Some(score) if options.is_empty() => scoring::Side::Atom(score.clone()),
            _ => scoring::Side::Options(options),
        };
        Ok(self.game(&engine.budget, sides.map(side))?)
    }
}

/// Milnor's games add as games of normal play do, with scores for stops and without infinitesimals (Ettinger, *A metric for
/// positional games*). The scores are multiplied by this, to be dyadic.
struct Milnor(RBig);

impl Scored for Milnor {
    type Value = Game;

    fn number(&mut self, engine: &Engine, points: &RBig) -> Searched<Game> {
        let scaled = points * &self.0;
        let odd = scaled.denominator() >> scaled.denominator().trailing_zeros().unwrap_or(0);
        if odd.is_one() { Ok(engine.number(&scaled)) } else { Err(Trouble::NotDyadic(odd)) }
    }

    fn add(&mut self, engine: &Engine, a: &Game, b: &Game) -> Computed<Game> {
        engine.reduced_canonical_form(engine.add(*a, *b)?)
    }

    fn negative(&mut self, engine: &Engine, game: &Game) -> Computed<Game> {
        engine.negative(*game)
    }

    fn leaf(position: &Position) -> Option<RBig> {
        position.shortcuts()?.certain_score()
    }

    fn combine(
        &mut self,
        engine: &Engine,
        [(left, end), (right, other_end)]: [(Vec<Game>, Game); 2],
    ) -> Searched<Game> {
        let left_score = left.iter().map(|&option| engine.rational(engine.right_stop(option))).max();
        match (left_score, right.iter().map(|option| engine.rational(option.left_stop())).min()) {
            (None, None) if end == other_end => Ok(end),
            (None, None) => Err(TWO_ENDINGS),
            (Some(high), Some(low)) if high >= low => {
                Ok(engine.reduced_canonical_form(engine.game_of(&left, &right)?)?)
            }
            (Some(_), Some(_)) => Err(ZUGZWANG),
            _ => Err(ONE_SIDED),
        }
    }
}

/// The reduced form of a guaranteed game, with its store.
pub struct Reduced {
    pub form: Form,
    shared: Shared<Store>,
}

impl Reduced {
    pub fn with_store<T>(&self, work: impl FnOnce(&mut Store) -> T) -> T {
        work(&mut self.shared.lock().0)
    }
}

impl Search<'_> {
    /// Theories of one type and `key` share their results.
    fn in_theory<T: Scored>(
        &mut self,
        key: UBig,
        theory: T,
        adds: bool,
        position: &Position,
    ) -> Searched<(T::Value, Shared<T>)> {
        super::insist_on_game(position)?;
        let shared: Shared<T> = self.solver().workspace(&key, || Mutex::new((theory, IndexSet::default())));
        let word = self.evaluate(Interned { shared: shared.clone(), adds }, position, None)?;
        let value = shared.lock().1[word as usize].clone();
        Ok((value, shared))
    }

    fn spread(&mut self, position: &Position, takes_again: bool) -> Searched<Spread> {
        Ok(self.in_theory(u8::from(takes_again).into(), Atoms { takes_again }, true, position)?.0)
    }

    pub fn is_guaranteed(&mut self, position: &Position) -> Searched<bool> {
        let is_known = |part: &Position| part.unsigned(Player::Left).0.shortcuts().is_some_and(|it| it.is_guaranteed());
        Ok(position.games().iter().all(is_known) || self.spread(position, true)?.is_guaranteed())
    }

    pub fn reduced_form(&mut self, position: &Position) -> Searched<Reduced> {
        let spread = Some(self.spread(position, false)?).filter(Spread::is_guaranteed).ok_or(NOT_GUARANTEED)?;
        // A sum may be guaranteed though its parts are not, and must then be searched whole.
        let (form, shared) = self.in_theory(UBig::ZERO, Store::default(), spread.is_sound, position)?;
        Ok(Reduced { form, shared })
    }

    /// Whether Left does at least as well with `b` as with `a`, beside every guaranteed game.
    pub fn scores_at_most(&mut self, a: &Position, b: &Position) -> Searched<bool> {
        let (a, b) = (self.reduced_form(a)?, self.reduced_form(b)?);
        Ok(a.with_store(|store| store.prefers(&self.engine().budget, Player::Left, &b.form, &a.form))?)
    }

    /// A form of the store, as a position.
    pub fn position_of_form(&self, store: &Store, form: &Form) -> Computed<Position> {
        self.brackets_of(store, form, &mut FxHashMap::default())
    }

    fn brackets_of(&self, store: &Store, form: &Form, made: &mut FxHashMap<Form, Position>) -> Computed<Position> {
        if let Some(known) = form.as_number().cloned().map(Stake::points).or_else(|| made.get(form).cloned()) {
            return Ok(known);
        }
        let budget = &self.engine().budget;
        budget.spend(64)?;
        let mut side =
            |player| store.side(form, player).try_map(|option| budget.deeper(|| self.brackets_of(store, option, made)));
        let position = Brackets::position([side(Player::Left)?, side(Player::Right)?], self.solver());
        Ok(made.entry(form.clone()).or_insert(position).clone())
    }

    /// The game of normal play whose stops are the scores of this game of Milnor's, once they are multiplied by the scale.
    pub fn as_hot_game(&mut self, position: &Position) -> Searched<(Game, UBig)> {
        let mut scale = UBig::ONE;
        loop {
            match self.in_theory(scale.clone(), Milnor(scale.clone().into()), true, position) {
                Err(Trouble::NotDyadic(odd)) => scale *= odd,
                found => return found.map(|(game, _)| (game, scale)),
            }
        }
    }

    /// A number has the temperature 0, since nobody can move in it.
    pub fn scoring_thermograph(&mut self, position: &Position) -> Searched<Thermograph> {
        let (game, scale) = self.as_hot_game(position)?;
        let graph = self.engine().thermograph(game)?.shrunk(&scale.into());
        Ok(Thermograph { temperature: graph.temperature.max(RBig::ZERO), ..graph })
    }
}
