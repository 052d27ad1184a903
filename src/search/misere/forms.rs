//! The misère canonical form of a position, and a form as a position.

use crate::platform::budget::Computed;
use crate::search::nim::Nim;
use crate::search::{
    Method, Moves, Nature, Position, Ruleset, Search, Searched, Shortcuts, Side, Solver, Theory, Trouble, Word, Written,
};
use crate::theory::misere::{Form, Genus, Id, Parts};
use crate::theory::number::UBig;
use crate::theory::short::{Engine, Game};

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

    fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        Some(self)
    }
}

impl Shortcuts for Formed {
    fn closed_form(&self, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
        let grundy = self.0.store().small_genus(&engine.budget, self.0.id)?.base;
        Nim(grundy.into()).closed_form(engine, solver)
    }
}

/// A word is a form in the store of this zero.
#[derive(PartialEq, Eq, Hash)]
struct Forms(Form);

impl Theory for Forms {
    fn method(&self) -> Method {
        Method { adds: true, needs_impartial: true, is_serial: true, ..Method::default() }
    }

    fn leaf(&self, search: &mut Search, position: &Position) -> Searched<Option<Word>> {
        let form = match position.as_nimber(search.engine()) {
            _ if position.nature() != Nature::Short => return Err(Trouble::Partizan),
            Some(size) => Some(self.0.store().heap(&search.engine().budget, size.try_into().unwrap_or(usize::MAX))?),
            None => position.rules().map(|Formed(form)| form.id),
        };
        Ok(form.map(Word::from))
    }

    fn negative(&self, _: &Engine, value: Word) -> Computed<Word> {
        Ok(value)
    }

    fn combine(&self, engine: &Engine, options: &[(Side, Word)]) -> Searched<Word> {
        Ok(self.0.store().game(&engine.budget, options.iter().map(|option| option.1 as Id).collect())?.into())
    }

    fn sum(&self, engine: &Engine, parts: &[Word]) -> Computed<Word> {
        self.0.store().sum(&engine.budget, &parts.iter().map(|&part| part as Id).collect::<Parts>()).map(Word::from)
    }
}

impl Search<'_> {
    pub fn misere_form(&mut self, position: &Position) -> Searched<Form> {
        self.insist_on_form(position)?;
        let zero = self.context.theories().0.misere.zero();
        Ok(zero.with(self.evaluate(Forms(zero.clone()), position, None)? as Id))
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
    pub fn is_best_as_form(&self, position: &Position) -> bool {
        let is_form = |part: &Position| part.rules::<Formed>().is_some();
        let is_small_heap = |size: UBig| size <= LARGEST_HEAP_IN_A_SUM.into();
        let splits = |part: &Position| part.shortcuts().and_then(|it| it.splits());
        let suits = |part: &Position| {
            is_form(part) || splits(part).is_some() || part.as_nimber(self.engine()).is_some_and(is_small_heap)
        };
        position.summands().iter().all(suits)
            && position.summands().iter().any(|part| is_form(part) || splits(part) == Some(true))
    }
}
