//! Sums of games.

use super::canonical::{Sides, sides_of};
use super::forms::sum_of_forms;
use super::{Phrase, Working, phrase};
use crate::platform::budget::{Computed, Halt};
use crate::theory::number::RBig;
use crate::theory::short::{Dyadic, Engine, Game, Name, Player, UpStar};

const MOST_TERMS: usize = 24;
/// The letters for a sum as each term joins it. Longer sums show only their running totals.
const LETTERS: [&str; 3] = ["S", "T", "U"];

/// A game as it follows a plus sign, with parentheses if two signs would meet.
pub fn later_term(engine: &Engine, game: Game) -> Computed<Phrase> {
    let is_signed = match engine.name(game)? {
        Name::Near(number, _) => engine.below(number, Dyadic::ZERO),
        name => matches!(name, Name::Switch(_)),
    };
    Ok(if is_signed { phrase!("`({})`", game) } else { game.into() })
}

pub fn summed(engine: &Engine, games: &[Game]) -> Computed<Phrase> {
    sum_of_forms(engine, &games.iter().map(|&game| game.into()).collect::<Vec<_>>())
}

impl Working {
    /// Returns the negative.
    pub fn negate(&mut self, engine: &Engine, game: Game) -> Computed<Game> {
        let negative = engine.negative(game)?;
        let words = "To subtract {}, add its negative {}, in which Left and Right change places.";
        self.say("negative", phrase!(words, game, negative));
        Ok(negative)
    }

    /// Adds from the left, and returns the value that the steps reach.
    pub fn sum(&mut self, engine: &Engine, terms: &[Game]) -> Computed<Game> {
        if terms.len() > MOST_TERMS {
            return Err(Halt::TooManyOptions);
        }
        // Two small infinitesimals are worth adding from the definition.
        let is_small = |&term: &Game| {
            engine.is_infinitesimal(term) && sides_of(engine, term).is_ok_and(|sides| sides[0].len() < 4)
        };
        if let Some(parts) = terms.iter().map(|&term| engine.up_star_part(term)).collect::<Option<Vec<_>>>()
            && (terms.len() > 2 || !terms.iter().all(is_small))
        {
            return self.sum_by_parts(engine, terms, parts);
        }
        let (mut total, mut rows) = (terms[0], Vec::new());
        for (index, &term) in terms[1..].iter().enumerate() {
            if terms.len() <= LETTERS.len() + 1 {
                total = self.sum_of_two(engine, LETTERS[index], [total, term])?;
            } else {
                let pair = summed(engine, &[total, term])?;
                total = engine.add(total, term)?;
                rows.push(vec![pair, phrase!("`= {}`", total)]);
            }
        }
        if !rows.is_empty() {
            self.too_long("each addition");
            self.show("sum", phrase!("Adding one term at a time:"), "rl", rows);
        }
        Ok(total)
    }

    fn sum_by_parts(&mut self, engine: &Engine, terms: &[Game], parts: Vec<UpStar>) -> Computed<Game> {
        let row = |game: Game, part: &UpStar| {
            vec![
                game.into(),
                engine.rational(game.left_stop()).into(),
                RBig::from(part.ups.clone()).into(),
                (&part.star).into(),
            ]
        };
        let mut rows = vec![["", "number", "ups", "star"].map(Phrase::from).into()];
        let (mut number, mut small) = (Dyadic::ZERO, UpStar::default());
        for (&term, part) in terms.iter().zip(parts) {
            rows.push(row(term, &part));
            number = engine.plus(number, term.left_stop());
            small = UpStar::new(small.ups + part.ups, small.star ^ part.star);
        }
        let total = engine.translate(engine.up_star(small.clone())?, number);
        rows.extend([Vec::new(), row(total, &small)]);
        let words = "Each term is a number, some ups and a star. Numbers add as usual, a down cancels an up, and \
                     stars add by the nim sum:";
        self.show("parts", phrase!(words), "rrrr", rows);
        Ok(total)
    }

    fn sum_of_two(&mut self, engine: &Engine, name: &'static str, pair: [Game; 2]) -> Computed<Game> {
        let (whole, total) = (summed(engine, &pair)?, engine.add(pair[0], pair[1])?);
        if pair.contains(&Game::ZERO) || pair.iter().all(|term| term.is_number()) {
            self.say("sum", phrase!("As in ordinary arithmetic, `{} = {}`.", whole, total));
            return Ok(total);
        }
        if total == Game::ZERO {
            let words = "Each of {} and {} is the other's negative. The second player wins by copying every move in \
                         the other part, so their sum is 0.";
            self.say("mirror", phrase!(words, pair[0], pair[1]));
            return Ok(total);
        }
        let (mut sides, mut rows) = (Sides::default(), Vec::new());
        for player in Player::BOTH {
            for index in (0..2).filter(|&index| !pair[index].is_number()) {
                for &option in &sides_of(engine, pair[index])?[player as usize] {
                    let mut after = pair;
                    after[index] = option;
                    let value = engine.add(after[0], after[1])?;
                    let label =
                        if sides[player as usize].is_empty() { phrase!("{} to", player) } else { phrase!("or") };
                    rows.push(vec![label, summed(engine, &after)?, phrase!("`= {}`", value)]);
                    sides[player as usize].push(value);
                }
            }
        }
        let words = match pair.iter().any(|term| term.is_number()) {
            true => "In `{}` nobody need move in the number, by the number translation theorem. The other moves are:",
            false => "A move in `{}` is a move in one part, leaving the other as it is:",
        };
        self.show("sum", phrase!(words, whole), "rll", rows);
        self.simplify(engine, name, sides)
    }
}
