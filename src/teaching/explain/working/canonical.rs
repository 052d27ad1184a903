//! Simplifying a game in brackets, one textbook rule at a time.

use super::{Claim, Phrase, Piece, Working, phrase};
use crate::platform::budget::{Computed, Halt};
use crate::platform::support::sort::sorted;
use crate::theory::number::{RBig, rational};
use crate::theory::short::{Dyadic, Engine, Game, Name, Player, Small, UpStar};
use itertools::Itertools;
use std::ops::Bound;

pub type Sides = [Vec<Game>; 2];

const MOST_OPTIONS: usize = 32;
const MOST_REVERSALS: usize = 12;

/// The options of a canonical form in their printed order, if they are few enough to show.
pub fn sides_of(engine: &Engine, game: Game) -> Computed<Sides> {
    let [left, right] = Player::BOTH.map(|player| engine.sorted_options(game, player));
    let sides = [left?.to_vec(), right?.to_vec()];
    few_enough(&sides).map(|()| sides)
}

fn few_enough(sides: &Sides) -> Computed<()> {
    if sides[0].len() + sides[1].len() > MOST_OPTIONS { Err(Halt::TooManyOptions) } else { Ok(()) }
}

impl Working {
    /// Simplifies the game called `name`, and returns the value of the form that the steps reach.
    pub fn simplify(&mut self, engine: &Engine, name: &'static str, mut sides: Sides) -> Computed<Game> {
        few_enough(&sides)?;
        let game = engine.game_of(&sides[0], &sides[1])?;
        self.say("form", phrase!("Let `{} = {}`.", Piece::Formula(name.into()), Piece::Form(sides.clone())));
        for _ in 0..MOST_REVERSALS {
            let before = sides.clone();
            for player in Player::BOTH {
                self.drop_dominated(engine, player, &mut sides[player as usize])?;
            }
            if sides != before {
                self.say("form", phrase!("That leaves `{}`.", Piece::Form(sides.clone())));
            }
            if let Some(value) =
                self.by_simplicity(engine, &sides).map_or_else(|| self.by_mex(engine, &sides), |x| Ok(Some(x)))?
            {
                return Ok(value);
            }
            if !self.bypass_one(engine, (name, game), &mut sides)? {
                let words = "No option is dominated or reversible, so `{}` is the canonical form.";
                self.say("canonical", phrase!(words, Piece::Form(sides.clone())));
                let value = engine.game_of(&sides[0], &sides[1])?;
                return self.name(engine, value).map(|()| value);
            }
        }
        self.too_long("the remaining reversible options");
        Ok(game)
    }

    fn drop_dominated(&mut self, engine: &Engine, player: Player, side: &mut Vec<Game>) -> Computed<()> {
        for &repeated in side.iter().duplicates() {
            self.say("repeated", phrase!("{} has the option {} more than once, and needs only one.", player, repeated));
        }
        *side = side.iter().copied().unique().collect();
        let mut best = side[..].into();
        engine.drop_dominated(&mut best, player)?;
        let (kept, dropped): (Vec<Game>, Vec<Game>) = side.iter().partition(|option| best.contains(option));
        for option in dropped {
            for &better in &kept {
                if engine.prefers(player, better, option)? {
                    let claim = Claim::new(better, engine.relation(better, option)?, option);
                    let words = "{}'s option {} is dominated by {}, since {}. Delete it.";
                    self.say("dominated", phrase!(words, player, option, better, claim));
                    break;
                }
            }
        }
        *side = kept;
        Ok(())
    }

    /// Bypasses the first reversible option, if there is one.
    fn bypass_one(&mut self, engine: &Engine, (name, game): (&'static str, Game), sides: &mut Sides) -> Computed<bool> {
        for player in Player::BOTH {
            let opponent = player.opponent();
            for (index, option) in sides[player as usize].clone().into_iter().enumerate() {
                for reply in engine.sorted_options(option, opponent)? {
                    if !engine.prefers(opponent, reply, game)? {
                        continue;
                    }
                    let claim =
                        Claim { names: [None, Some(name)], ..Claim::new(reply, engine.relation(reply, game)?, game) };
                    let replacements = engine.sorted_options(reply, player)?;
                    let change = match replacements.len() {
                        0 => phrase!("{} has no move from {}, so the option just goes", player, reply),
                        count => {
                            let words = if count == 1 {
                                "Replace it by {}'s option from {}, namely {}"
                            } else {
                                "Replace it by {}'s options from {}, namely {}"
                            };
                            phrase!(words, player, reply, Phrase::listed(replacements.iter().copied()))
                        }
                    };
                    sides[player as usize].splice(index..=index, replacements);
                    few_enough(sides)?;
                    let words =
                        "{}'s option {} is reversible through {}: {} can reply there, and {}. {}, leaving `{}`.";
                    let form = Piece::Form(sides.clone());
                    self.say("reversible", phrase!(words, player, option, reply, opponent, claim, change, form));
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// For sides without dominated options.
    fn by_simplicity(&mut self, engine: &Engine, sides: &Sides) -> Option<Game> {
        if !sides.iter().flatten().all(|option| option.is_number()) {
            return None;
        }
        let [low, high] = sides.each_ref().map(|side| side.first().map(|option| engine.rational(option.left_stop())));
        if let (Some(low), Some(high)) = (&low, &high)
            && low >= high
        {
            let words = "No number is above {} and below {}, so the simplicity rule does not apply.";
            self.say("simplicity", phrase!(words, low, high));
            return None;
        }
        Some(engine.number(&self.simplest(low.as_ref(), high.as_ref())))
    }

    /// The simplicity rule, given each player's best option.
    pub fn simplest(&mut self, low: Option<&RBig>, high: Option<&RBig>) -> RBig {
        let [from, to] = [low, high].map(|end| end.map_or(Bound::Unbounded, Bound::Excluded));
        let x = rational::simplest_between(from, to);
        let place = match (low, high) {
            (None, None) => {
                self.say("simplicity", phrase!("Neither player can move, and that game is 0."));
                return x;
            }
            (Some(low), None) => phrase!("above {}", low),
            (None, Some(high)) => phrase!("below {}", high),
            (Some(low), Some(high)) => phrase!("strictly between {} and {}", low, high),
        };
        let why = match () {
            () if x.is_zero() => phrase!("0 fits, and is the simplest of all"),
            () if x.is_int() => phrase!("Of the integers that fit, {} is nearest to 0", &x),
            () => phrase!(
                "No integer fits, and {} is the fraction that fits with the least power of two as denominator",
                &x
            ),
        };
        self.say("simplicity", phrase!("By the simplicity rule, the value is the simplest number {}. {}.", place, why));
        x
    }

    fn by_mex(&mut self, engine: &Engine, sides: &Sides) -> Computed<Option<Game>> {
        let heaps = |side: &Vec<Game>| -> Option<Vec<u64>> {
            sorted(side.iter().map(|&option| engine.as_small_nimber(option))).into_iter().collect()
        };
        let (Some(left), Some(right)) = (heaps(&sides[0]), heaps(&sides[1])) else { return Ok(None) };
        // Any heap above the mex is reversible, and is shown to be so by the general rule.
        if left != right || left.iter().zip(0..).any(|(&heap, n)| heap != n) {
            return Ok(None);
        }
        let value = engine.nimber(left.len() as u64)?;
        let words =
            "Both players can move to just the Nim heaps smaller than {}, so this is a Nim heap of {}, written {}.";
        self.say("mex", phrase!(words, left.len(), left.len(), value));
        Ok(Some(value))
    }

    /// Says what the printed name of a value means.
    pub fn name(&mut self, engine: &Engine, game: Game) -> Computed<()> {
        let meaning = match engine.name(game)? {
            Name::Braces(_) => return Ok(()),
            Name::Switch(_) => phrase!("a switch: Right's options are the negatives of Left's"),
            Name::Near(number, small) => {
                let mut parts = Vec::from_iter((number != Dyadic::ZERO).then(|| engine.rational(number).into()));
                let arrow = |player: Player| ["up", "down"][player as usize];
                let star = match small {
                    Small::UpStar(UpStar { ups, star }) => {
                        let word = arrow(if ups > 0.into() { Player::Left } else { Player::Right });
                        let count = dashu_base::UnsignedAbs::unsigned_abs(ups);
                        let counted = if count.is_one() { word.into() } else { phrase!("{} {}s", &count, word) };
                        parts.extend((!count.is_zero()).then_some(counted));
                        star
                    }
                    Small::UpPower(player, n, star) => {
                        parts.push(phrase!("{} to the power {}", arrow(player), n));
                        star
                    }
                    Small::UpSum(player, n, star) => {
                        parts.push(phrase!("the sum of the first {} powers of {}", n, arrow(player)));
                        star
                    }
                    Small::Tiny(player, size) => {
                        parts.push(phrase!("{}-{}", ["tiny", "miny"][player as usize], size));
                        0u8.into()
                    }
                };
                parts.extend(
                    (!star.is_zero()).then(|| if star.is_one() { "star".into() } else { phrase!("star-{}", star) }),
                );
                if game.is_number() { phrase!("a number") } else { Phrase::joined(parts, " plus ") }
            }
        };
        self.say("name", phrase!("Its name is {}, which is {}.", game, meaning));
        Ok(())
    }

    /// For a value that is simplified already.
    pub fn definition(&mut self, engine: &Engine, game: Game) -> Computed<()> {
        let words = "There is nothing to simplify: the canonical form is `{}`.";
        self.say("canonical", phrase!(words, Piece::Form(sides_of(engine, game)?)));
        self.name(engine, game)
    }
}
