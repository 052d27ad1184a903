//! The remoteness of a short position. Only the lines in which the players take turns are searched.

use crate::platform::budget::Computed;
use crate::search::loopy::{NOT_SHORT, retrograde::Remoteness};
use crate::search::{Method, Position, Search, Searched, Side, Theory, Word};
use crate::theory::short::{Engine, Player};

/// A word is the number of moves in the best play.
#[derive(PartialEq, Eq, Hash)]
struct Length;

impl Theory for Length {
    fn method(&self) -> Method {
        Method { number_in_cache: Some(1), ..Method::default() }
    }

    fn leaf(&self, search: &mut Search, position: &Position) -> Searched<Option<Word>> {
        if position.is_loopy() {
            Err(NOT_SHORT)
        } else {
            Ok(position.as_nimber(search.engine()).map(|heap| (!heap.is_zero()).into()))
        }
    }

    fn negative(&self, _: &Engine, value: Word) -> Computed<Word> {
        Ok(value)
    }

    fn combine(&self, _: &Engine, options: &[(Side, Word)]) -> Searched<Word> {
        let best = options.iter().map(|option| option.1).max_by_key(|&moves| Remoteness::of(moves as u32).appeal());
        Ok(best.map_or(0, |moves| moves + 1))
    }

    fn cuts_off(&self, option: Word) -> bool {
        option == 0
    }
}

impl Search<'_> {
    pub(in crate::search) fn short_remoteness(&mut self, position: &Position, player: Player) -> Searched<Remoteness> {
        self.evaluate(Length, position, Some(player)).map(|moves| Remoteness::of(moves as u32))
    }
}
