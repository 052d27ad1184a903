//! The misère canonical form of a position, and a form as a position.

use crate::budget::Computed;
use crate::number::UBig;
use crate::position::rulesets::heaps;
use crate::position::rulesets::nim::Nim;
use crate::position::{ByTree, Moves, Nature, Position, Ruleset, Search, Searched, Solver, Trouble, Written};
use crate::theory::misere::{Form, Genus, Id, Parts};
use crate::theory::short::{Engine, Game, Player};
use rustc_hash::FxHashMap;

/// Beside a larger heap of Nim, a search is quicker than a form.
const LARGEST_HEAP_IN_A_SUM: usize = 64;

#[derive(PartialEq, Eq, Hash)]
pub struct Formed(pub Form);

impl Ruleset for Formed {
    /// It is printed as its form.
    fn written(&self) -> Written {
        Written::call("misere_form", Vec::new())
    }

    fn is_impartial(&self) -> bool {
        true
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        let options = self.0.options(moves.budget())?;
        Ok(options.into_iter().try_for_each(|option| moves.add_for_both(Position::new(Formed(option)), String::new))?)
    }

    fn closed_form(&self, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
        let grundy = self.0.store().small_genus(&engine.budget, self.0.id)?.base;
        Nim(grundy.into()).closed_form(engine, solver)
    }
}

/// A number for each part that has been met.
pub(super) type Numbers = FxHashMap<ByTree, u32>;

pub(super) fn numbers_of(numbers: &Numbers, sum: &Position) -> Option<Parts> {
    sum.summands().iter().map(|part| numbers.get(&ByTree(part.clone())).copied()).collect()
}

struct Frame {
    part: Position,
    options: Vec<Position>,
    pending: Vec<Position>,
}

fn summands_backwards(sums: &[Position]) -> Vec<Position> {
    sums.iter().flat_map(Position::summands).rev().cloned().collect()
}

impl Search<'_> {
    /// Numbers the parts of some sums, which have been split, and of all their followers. A part that is not `known`
    /// is given to `add` after its options. That gives `None` to stop.
    pub(super) fn number_parts(
        &mut self,
        sums: &[Position],
        numbers: &mut Numbers,
        known: impl Fn(&Self, &Position) -> Computed<Option<u32>>,
        mut add: impl FnMut(&Self, &Position, Vec<Parts>) -> Searched<Option<u32>>,
    ) -> Searched<()> {
        let (mut roots, mut frames) = (summands_backwards(sums), Vec::<Frame>::new());
        loop {
            self.engine().budget.tick()?;
            let (part, number) = match frames.last_mut().map_or(&mut roots, |frame| &mut frame.pending).pop() {
                Some(part) if numbers.contains_key(&ByTree(part.clone())) => continue,
                Some(part) if let Some(number) = known(self, &part)? => (part, number),
                Some(part) => {
                    frames.push(self.open_part(part)?);
                    continue;
                }
                None if let Some(Frame { part, options, .. }) = frames.pop() => {
                    self.leave();
                    let options = options.iter().filter_map(|option| numbers_of(numbers, option)).collect();
                    let Some(number) = add(self, &part, options)? else {
                        frames.iter().for_each(|_| self.leave());
                        return Ok(());
                    };
                    (part, number)
                }
                None => return Ok(()),
            };
            self.engine().budget.reserve_growth(numbers.len(), numbers.capacity(), 1, 32)?;
            numbers.insert(ByTree(part), number);
        }
    }

    fn open_part(&mut self, part: Position) -> Searched<Frame> {
        if part.nature() != Nature::Short || !self.has_same_moves(&part)? {
            return Err(Trouble::Inapplicable(
                "misère theory needs a short game in which both players always have the same moves",
                "`misere_outcome` takes any short game",
            ));
        }
        let options = self.options(&part, Player::Left)?;
        let options = options.iter().map(|option| self.split(option)).collect::<Searched<Vec<_>>>()?;
        self.enter(&part)?;
        Ok(Frame { part, pending: summands_backwards(&options), options })
    }

    pub fn misere_form(&mut self, position: &Position) -> Searched<Form> {
        self.insist_on_form(position)?;
        let (position, zero) = (self.split(position)?, self.engine().misere.zero());
        let (notes, mut numbers) = (self.notebook::<Id>("misère forms"), Numbers::default());
        let known = |search: &Self, part: &Position| match part.as_nimber(search.engine()) {
            Some(size) => zero.store().heap(&search.engine().budget, size.try_into().unwrap_or(usize::MAX)).map(Some),
            None => Ok(part.rules().map(|Formed(form)| form.id).or_else(|| notes.get(part))),
        };
        let add = |search: &Self, part: &Position, options: Vec<Parts>| {
            let (mut store, budget) = (zero.store(), &search.engine().budget);
            let options = options.iter().map(|option| store.sum(budget, option)).collect::<Computed<_>>()?;
            let form = store.game(budget, options)?;
            notes.insert(search, part, form).map(|()| Some(form))
        };
        self.number_parts(std::slice::from_ref(&position), &mut numbers, known, add)?;
        let parts = numbers_of(&numbers, &position).unwrap_or_default();
        Ok(zero.derive(|store, _| store.sum(&self.engine().budget, &parts))?)
    }

    pub fn genus(&mut self, position: &Position) -> Searched<Genus> {
        self.insist_on_form(position)?;
        let heaps = position.summands().iter().map(|summand| summand.as_nimber(self.engine()));
        if let Some(heaps) = heaps.collect::<Option<Vec<_>>>() {
            return Ok(Genus::of_nim(&heaps));
        }
        let form = self.misere_form(position)?;
        Ok(form.store().genus(&self.engine().budget, form.id)?)
    }

    /// Whether the position is made of forms and heaps, and falls into so many sums that forms beat a search.
    pub(super) fn is_best_as_form(&self, position: &Position) -> bool {
        let is_form = |part: &Position| part.rules::<Formed>().is_some();
        let is_small_heap = |size: UBig| size <= LARGEST_HEAP_IN_A_SUM.into();
        let suits = |part: &Position| {
            is_form(part) || heaps::as_heap(part).is_some() || part.as_nimber(self.engine()).is_some_and(is_small_heap)
        };
        position.summands().iter().all(suits)
            && position
                .summands()
                .iter()
                .any(|part| is_form(part) || heaps::as_heap(part).is_some_and(|it| it.0.splits()))
    }
}
