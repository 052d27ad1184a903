//! The simplest form of a position in a universe, and such a form as a position.

use crate::platform::budget::Computed;
use crate::search::{Method, Moves, Nature, Position, Ruleset, Search, Searched, Side, Theory, Trouble, Word, Written};
use crate::theory::misere::Id;
use crate::theory::misere::partizan::{Ends, Form, Universe};
use crate::theory::short::{Engine, Player};

const NOT_SHORT: Trouble = Trouble::Inapplicable(
    "misère theory needs a short game",
    "this is defined only where every line of play ends, and every position has finitely many moves",
);
const NOT_DICOT: Trouble = Trouble::Inapplicable(
    "this game is no dicot: somewhere in it just one player can move",
    "try the universe \"dead_ending\" or \"all\"; `is_in_universe` tells which ones a game is in",
);
const NOT_DEAD_ENDING: Trouble = Trouble::Inapplicable(
    "this game is not dead-ending: somewhere in it a player who cannot move gets a move later",
    "the universe \"all\" has every short game",
);

/// A form, with the moves of its simplest tree.
#[derive(PartialEq, Eq, Hash)]
pub struct Simplest(pub Form);

impl Ruleset for Simplest {
    /// It is printed as its form.
    fn written(&self) -> Written {
        Written::call("misere_form", Vec::new())
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        for player in Player::BOTH {
            for option in self.0.options(player) {
                moves.add(player, Position::new(Simplest(option)), String::new)?;
            }
        }
        Ok(())
    }
}

/// A word has the [`Ends`] of the game as it was written, and above them its form in the store of this zero, if there is one.
#[derive(PartialEq, Eq, Hash)]
struct Forms(Option<Form>);

fn word(form: Id, ends: Ends) -> Word {
    Word::from(form) << Ends::BITS | Word::from(ends.0)
}

fn form(word: Word) -> Id {
    (word >> Ends::BITS) as Id
}

fn ends(word: Word) -> Ends {
    Ends((word % (1 << Ends::BITS)) as u8)
}

impl Theory for Forms {
    fn method(&self) -> Method {
        Method { adds: true, is_serial: self.0.is_some(), ..Method::default() }
    }

    fn leaf(&self, _: &mut Search, position: &Position) -> Searched<Option<Word>> {
        if position.nature() != Nature::Short {
            return Err(NOT_SHORT);
        }
        let own = position.rules().filter(|Simplest(form)| Some(form.with(0)) == self.0);
        Ok(own.map(|Simplest(form)| word(form.id, form.store().ends(form.id))))
    }

    fn combine(&self, engine: &Engine, options: &[(Side, Word)]) -> Searched<Word> {
        let sides =
            Player::BOTH.map(|player| options.iter().filter(move |it| it.0.players().contains(&player)).map(|it| it.1));
        let own = Ends::of(sides.clone().map(|side| side.map(ends)));
        let Some(mut store) = self.0.as_ref().map(Form::store) else { return Ok(word(0, own)) };
        match store.universe {
            universe if own.are_in(universe) => {
                Ok(word(store.game(&engine.budget, sides.map(|side| side.map(form).collect()))?, own))
            }
            Universe::Dicot => Err(NOT_DICOT),
            _ => Err(NOT_DEAD_ENDING),
        }
    }

    fn sum(&self, engine: &Engine, parts: &[Word]) -> Computed<Word> {
        parts.iter().try_fold(word(0, Ends::of([[], []].map(<[_; 0]>::into_iter))), |a, &b| {
            let sum = self.0.as_ref().map_or(Ok(0), |zero| zero.store().sum(&engine.budget, form(a), form(b)))?;
            Ok(word(sum, ends(a & b)))
        })
    }

    fn negative(&self, engine: &Engine, value: Word) -> Computed<Word> {
        let negative = self.0.as_ref().map_or(Ok(0), |zero| zero.store().negative(&engine.budget, form(value)))?;
        Ok(word(negative, ends(value).negative()))
    }
}

/// It has no values, and only looks at every follower.
#[derive(PartialEq, Eq, Hash)]
struct Impartial;

impl Theory for Impartial {
    fn method(&self) -> Method {
        Method { adds: true, needs_impartial: true, ..Method::default() }
    }

    fn leaf(&self, search: &mut Search, position: &Position) -> Searched<Option<Word>> {
        match position.is_impartial() || position.as_nimber(search.engine()).is_some() {
            false if position.nature() != Nature::Short => Err(NOT_SHORT),
            is_plain => Ok(is_plain.then_some(0)),
        }
    }

    fn combine(&self, _: &Engine, _: &[(Side, Word)]) -> Searched<Word> {
        Ok(0)
    }

    fn negative(&self, _: &Engine, _: Word) -> Computed<Word> {
        Ok(0)
    }
}

impl Search<'_> {
    pub fn misere_form_in(&mut self, position: &Position, universe: Universe) -> Searched<Form> {
        self.insist_on_form(position)?;
        let zero = self.context.theories().0.universes[universe as usize].zero(universe);
        Ok(zero.with(form(self.evaluate(Forms(Some(zero.clone())), position, None)?)))
    }

    /// Whether the position, which has this form, is written as just that.
    pub fn has_tree_of(&mut self, position: &Position, form: &Form) -> Searched<bool> {
        for player in Player::BOTH {
            let (options, own) = (self.distinct_options(position, player)?, form.options(player));
            if options.len() != own.len() {
                return Ok(false);
            }
            for option in options {
                let its = self.misere_form_in(&option, form.universe())?;
                if !own.contains(&its) || !self.deeper(|search| search.has_tree_of(&option, &its))? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    pub fn is_in_universe(&mut self, position: &Position, universe: Universe) -> Searched<bool> {
        let is_impartial = self.is_impartial(position)?;
        if position.nature() != Nature::Short {
            return Err(NOT_SHORT);
        }
        Ok(is_impartial
            || universe == Universe::All
            || ends(self.evaluate(Forms(None), position, None)?).are_in(universe))
    }

    /// Whether both players have the same moves in every follower.
    pub fn is_impartial(&mut self, position: &Position) -> Searched<bool> {
        self.insist_on_form(position)?;
        match if position.is_impartial() { Ok(0) } else { self.evaluate(Impartial, position, None) } {
            Err(Trouble::Partizan) => Ok(false),
            found => found.map(|_| true),
        }
    }
}
