//! A loopy value as a position.

use crate::search::{Moves, Nature, Position, Ruleset, Searched, Trouble, Written};
use crate::theory::loopy::Loopy;
use crate::theory::short::Player;

/// A stopper has the moves of its canonical form. Any other value is known only by its sides, and has none.
#[derive(PartialEq, Eq, Hash)]
pub struct Valued(pub Loopy);

impl Ruleset for Valued {
    /// It is printed as its value.
    fn written(&self) -> Written {
        Written::call("value", Vec::new())
    }

    fn nature(&self) -> Nature {
        Nature::Loopy
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        if !self.0.is_stopper() {
            return Err(Trouble::Inapplicable(
                "a value that is no stopper is known only by its sides, so it has no moves of its own",
                "take its `onside` or its `offside`, or write the game as a `loopy ruleset`",
            ));
        }
        for (player, options) in Player::BOTH.into_iter().zip(self.0.onside.canonical_options(moves.context.engine())?)
        {
            for option in options {
                let option = option.as_short().map_or_else(|| Position::new(Valued(option)), Position::plain);
                moves.add(player, option, String::new)?;
            }
        }
        Ok(())
    }
}

/// Whether a summand has no moves of its own.
pub fn has_sided_part(position: &Position) -> bool {
    let is_sided = |part: &Position| part.rules().is_some_and(|Valued(value)| !value.is_stopper());
    position.summands().iter().any(|summand| is_sided(summand.unsigned(Player::Left).0))
}
