//! Games as they were typed, before any simplifying.

use super::canonical::Sides;
use super::{Phrase, Piece, Working, phrase};
use crate::platform::budget::Computed;
use crate::theory::number::UBig;
use crate::theory::short::{Engine, Game, Player};
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub struct Form {
    pub value: Game,
    /// The options in its brackets. Without brackets it has those of its canonical form.
    pub typed: Option<Rc<[Vec<Form>; 2]>>,
}

impl From<Game> for Form {
    fn from(value: Game) -> Form {
        Form { value, typed: None }
    }
}

impl Form {
    pub fn options(&self, engine: &Engine, player: Player) -> Computed<Vec<Form>> {
        Ok(match &self.typed {
            Some(sides) => sides[player as usize].clone(),
            None => engine.sorted_options(self.value, player)?.into_iter().map(Form::from).collect(),
        })
    }

    pub fn negative(&self, engine: &Engine) -> Computed<Form> {
        let negated =
            |side: &Vec<Form>| side.iter().map(|option| option.negative(engine)).collect::<Computed<Vec<_>>>();
        let typed = self.typed.as_deref().map(|[left, right]| Computed::Ok(Rc::new([negated(right)?, negated(left)?])));
        Ok(Form { value: engine.negative(self.value)?, typed: typed.transpose()? })
    }

    /// Whether neither player has a move.
    pub fn is_empty(&self) -> bool {
        self.typed.as_ref().map_or(self.value == Game::ZERO, |sides| sides.iter().all(Vec::is_empty))
    }

    /// The most moves that can be made in it.
    pub fn height(&self, engine: &Engine) -> Computed<UBig> {
        let Some(sides) = &self.typed else { return engine.birthday(self.value) };
        sides.iter().flatten().try_fold(UBig::ZERO, |most, option| Ok(most.max(option.height(engine)? + 1u8)))
    }

    pub fn option_values(&self) -> Option<Sides> {
        self.typed.as_ref().map(|sides| sides.each_ref().map(|side| side.iter().map(|option| option.value).collect()))
    }
}

impl From<&Form> for Phrase {
    fn from(form: &Form) -> Phrase {
        let Some([left, right]) = form.typed.as_deref() else { return form.value.into() };
        let sign = |sign: &str| Piece::Formula(sign.into());
        phrase!("{}{}` | `{}{}", sign("{"), Phrase::joined(left, "`, `"), Phrase::joined(right, "`, `"), sign("}"))
    }
}

/// The forms with plus signs between them.
pub fn sum_of_forms(engine: &Engine, forms: &[Form]) -> Computed<Phrase> {
    let term = |(index, form): (usize, &Form)| match form.typed {
        None if index > 0 => super::sums::later_term(engine, form.value),
        _ => Ok(form.into()),
    };
    let terms = forms.iter().enumerate().map(term).collect::<Computed<Vec<Phrase>>>()?;
    Ok(if terms.is_empty() { Game::ZERO.into() } else { Phrase::joined(terms, "` + `") })
}

impl Working {
    /// Negates a form, and then simplifies it.
    pub fn negative_of(&mut self, engine: &Engine, form: &Form) -> Computed<Game> {
        let typed = match &form.typed {
            Some(_) => form.clone(),
            None => {
                let sides = super::canonical::sides_of(engine, form.value)?;
                Form { typed: Some(Rc::new(sides.map(|side| side.into_iter().map(Form::from).collect()))), ..*form }
            }
        };
        let negative = typed.negative(engine)?;
        let words = "In a negative the players change places, all the way down: swap the two sides, and negate each \
                     option. So `-{} = {}`.";
        self.say("negative", phrase!(words, &typed, &negative));
        self.simplify(engine, "G", negative.option_values().unwrap_or_default())
    }
}
