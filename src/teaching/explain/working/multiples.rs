//! Multiples and ordinal sums.

use super::canonical::{Sides, sides_of};
use super::sums::summed;
use super::{Phrase, Working, phrase};
use crate::platform::budget::{Computed, Halt};
use crate::theory::number::{IBig, RBig};
use crate::theory::short::{Engine, Game, Player};
use dashu_base::{BitTest, UnsignedAbs};

/// Up to so many copies are added one at a time.
const FEW_COPIES: usize = 3;
const MOST_DOUBLINGS: usize = 16;

impl Working {
    /// Returns the value that the steps reach.
    pub fn multiple(&mut self, engine: &Engine, count: &IBig, mut game: Game) -> Computed<Game> {
        let copies = count.unsigned_abs();
        if *count < IBig::ZERO {
            game = engine.negative(game)?;
            self.say("negative", phrase!("A negative multiple is a multiple of the negative, {}.", game));
        }
        let few = usize::try_from(&copies).ok().filter(|&copies| copies <= FEW_COPIES);
        match (few, engine.up_star_part(game)) {
            (Some(0), _) => self.say("multiple", phrase!("A sum of no copies is 0.")),
            (Some(1), _) => self.say("multiple", phrase!("One copy is the game itself.")),
            (Some(copies), _) => {
                let terms = vec![game; copies];
                self.say("multiple", phrase!("A multiple is a sum of copies: `{}`.", summed(engine, &terms)?));
                return self.sum(engine, &terms);
            }
            (None, Some(part)) => {
                let times = |x: RBig| phrase!("`{} × {} = {}`", &copies, &x, RBig::from(copies.clone()) * &x);
                let stars = if copies.bit(0) { "one is left over" } else { "none is left" };
                let rows = vec![
                    vec!["number".into(), times(engine.rational(game.left_stop()))],
                    vec!["ups".into(), times(part.ups.into())],
                    vec![
                        "stars".into(),
                        if part.star.is_zero() {
                            "there are none".into()
                        } else {
                            phrase!("they cancel in pairs, and {}", stars)
                        },
                    ],
                ];
                self.show("multiple", phrase!("Add {} copies of {}, part by part:", &copies, game), "ll", rows);
            }
            _ if copies.bit_len() > MOST_DOUBLINGS => return Err(Halt::TooManyOptions),
            _ => {
                let (mut total, mut so_far, mut rows) = (game, 1, Vec::new());
                for place in (0..copies.bit_len() - 1).rev() {
                    for (term, more) in
                        [(total, so_far), (game, 1)].into_iter().take(1 + usize::from(copies.bit(place)))
                    {
                        let pair = summed(engine, &[total, term])?;
                        (total, so_far) = (engine.add(total, term)?, so_far + more);
                        rows.push(vec![phrase!("{} copies", so_far), pair, phrase!("`= {}`", total)]);
                    }
                }
                self.show(
                    "multiple",
                    phrase!("A multiple is a sum of copies. Double, and add one more where that is needed:"),
                    "rll",
                    rows,
                );
                return Ok(total);
            }
        }
        engine.multiple(&copies.into(), game)
    }

    /// `sides` has the values of the base's options, and `above` its ordinal sums with the options of `top`, in order.
    pub fn ordinal_sum(&mut self, engine: &Engine, mut sides: Sides, top: Game, above: &Sides) -> Computed<Game> {
        let (options, mut rows) = (sides_of(engine, top)?, Vec::new());
        for player in Player::BOTH {
            let (side, above) = (&mut sides[player as usize], &above[player as usize]);
            rows.extend(
                side.iter().map(|&option| vec![phrase!("{} in `G`", player), phrase!("to"), Phrase::from(option)]),
            );
            let row = |(&option, &sum): (&Game, &Game)| {
                vec![phrase!("{} in `H`", player), phrase!("to"), phrase!("`G : {} = {}`", option, sum)]
            };
            rows.extend(options[player as usize].iter().zip(above).map(row));
            side.extend(above);
        }
        let words =
            "In the ordinal sum `G : H`, a move in the base `G` removes `H`, and a move in `H` leaves `G` as it is:";
        self.show("ordinal sum", phrase!(words), "lll", rows);
        self.simplify(engine, "S", sides)
    }
}
