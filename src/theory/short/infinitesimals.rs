//! Atomic weights, uptimals, companions and products.

use super::descent::LONGEST_LINE;
use super::up_star::MAX_EXPANDED_STAR;
use super::{Dyadic, Engine, Game, Options, Player, Relation, UpStar};
use crate::platform::budget::{Computed, Halt};
use crate::theory::number::{IBig, UBig, nimber, rational};

/// One step of the atomic weight calculus.
pub struct Weighing {
    /// The game of the weights of Left's options less two, and of Right's plus two.
    pub trial: Game,
    /// If the trial is an integer: a remote star, and how the game compares with it.
    pub against_star: Option<(Game, Relation)>,
    pub weight: Game,
}

/// A number, plus a multiple of each of `^<1>`, `^<2>` and so on, plus a star.
pub struct Uptimal {
    pub number: Dyadic,
    pub digits: Vec<IBig>,
    pub star: UBig,
}

impl Engine {
    /// The atomic weight of an all-small game.
    pub fn calculated_weight(&self, game: Game) -> Computed<Game> {
        match self.up_star_part(game) {
            Some(part) => Ok(self.number(&part.ups.into())),
            None => self.derive("weight", [game; 3], || Ok(self.weigh(game)?.weight)),
        }
    }

    /// For an all-small game other than 0.
    pub fn weigh(&self, game: Game) -> Computed<Weighing> {
        let side = |player, shift| {
            self.node(game)?
                .side(player)
                .map(|option| Ok(self.translate(self.calculated_weight(option)?, Dyadic::integer(shift))))
                .collect::<Computed<Options>>()
        };
        let shifted = [side(Player::Left, -2)?, side(Player::Right, 2)?];
        let trial = self.game(&mut shifted.clone())?;
        if self.as_integer(trial).is_none() {
            return Ok(Weighing { trial, against_star: None, weight: trial });
        }
        let star = self.remote_star(game)?;
        let relation = self.relation(game, star)?;
        // The greatest integer that is less than or confused with a game.
        let greatest_under = |game: Game| {
            let (stops, stop) = (self.stops(game), self.rational(game.left_stop()));
            if stops.attained[0] { stop.floor() } else { stop.ceil() - 1 }
        };
        let weight: IBig = match relation {
            Relation::Greater => shifted[1].iter().map(|&option| greatest_under(option)).min().unwrap_or_default(),
            Relation::Less => -shifted[0]
                .iter()
                .map(|&option| self.negative(option).map(greatest_under))
                .collect::<Computed<Vec<_>>>()?
                .into_iter()
                .min()
                .unwrap_or_default(),
            Relation::Equal | Relation::Confused => IBig::ZERO,
        };
        Ok(Weighing { trial, against_star: Some((star, relation)), weight: self.number(&weight.into()) })
    }

    /// Every all-small game has an atomic weight, and so do some other infinitesimals: those whose stand-in has a
    /// weight that does not depend on how many ups it uses.
    pub fn atomic_weight(&self, game: Game) -> Computed<Option<Game>> {
        if !self.is_infinitesimal(game) {
            return Ok(None);
        }
        if self.is_all_small(game)? {
            return self.calculated_weight(game).map(Some);
        }
        let many = self.many_ups_for(game)?;
        let weight = |many| self.calculated_weight(self.stand_in(game, many)?);
        let (first, second) = (weight(many)?, weight(self.add(many, many)?)?);
        Ok((first == second).then_some(first))
    }

    /// So many ups that no weight near theirs can come from anything else in `game`: the calculus moves a weight by
    /// at most 3 for each day.
    pub fn many_ups_for(&self, game: Game) -> Computed<Game> {
        self.up_star(UpStar::new(self.birthday(game)? * 8u8 + 8u8, 0u8))
    }

    /// An all-small game that plays as `game` does beside all-small games that are small next to the ups `many`.
    /// Beside those, a follower that exceeds a positive number just wins for Left, and so do the ups.
    pub fn stand_in(&self, game: Game, many: Game) -> Computed<Game> {
        if self.below(Dyadic::ZERO, self.right_stop(game)) {
            return Ok(many);
        }
        if self.below(game.left_stop(), Dyadic::ZERO) {
            return self.negative(many);
        }
        if self.is_all_small(game)? {
            return Ok(game);
        }
        self.derive("stand-in", [game, many, Game::ZERO], || {
            self.map_options(game, |option, _| self.stand_in(option, many))
        })
    }

    pub fn companion(&self, game: Game) -> Computed<Game> {
        // By induction, the companion of a number, ups and a star is the same game, except that without a number
        // it swaps *0 and *1.
        if let Some(UpStar { ups, star }) = self.up_star_part(game) {
            let swaps = game.left_stop() == Dyadic::ZERO && star <= UBig::ONE;
            return if swaps { self.up_star(UpStar::new(ups, star ^ UBig::ONE)) } else { Ok(game) };
        }
        self.derive("companion", [game; 3], || {
            let mut sides = [Options::new(), Options::new()];
            for (player, side) in Player::BOTH.into_iter().zip(&mut sides) {
                *side = self
                    .options(game, player)?
                    .into_iter()
                    .map(|option| self.companion(option))
                    .collect::<Computed<_>>()?;
                side.extend(self.prefers(player, game, Game::ZERO)?.then_some(Game::ZERO));
            }
            self.game(&mut sides)
        })
    }

    /// `game` copies of `unit`.
    pub fn norton_product(&self, game: Game, unit: Game) -> Computed<Game> {
        // The incentives of 1 are -1, so each option is left as it is; and 0 has none.
        if unit == Game::ZERO || unit == Game::number(Dyadic::integer(1)) {
            return Ok(if unit == Game::ZERO { unit } else { game });
        }
        if self.as_integer(game).is_none() && self.star_part(unit).is_some_and(|star| star > MAX_EXPANDED_STAR) {
            return Err(Halt::TooManyOptions);
        }
        let mut steps = Options::new();
        for player in Player::BOTH.into_iter().filter(|_| self.as_integer(game).is_none()) {
            for incentive in self.incentives(unit, player)? {
                steps.push(self.add(unit, incentive)?);
            }
        }
        self.norton_by(game, unit, &steps)
    }

    fn norton_by(&self, game: Game, unit: Game, steps: &[Game]) -> Computed<Game> {
        if let Some(count) = self.as_integer(game) {
            return self.multiple(&count, unit);
        }
        self.derive("norton", [game, unit, Game::ZERO], || {
            self.check_descent(game)?;
            let mut sides = [Options::new(), Options::new()];
            for player in Player::BOTH {
                for option in self.options(game, player)? {
                    let product = self.norton_by(option, unit, steps)?;
                    for &step in steps {
                        sides[player as usize].push(self.add(product, self.signed(step, player)?)?);
                    }
                }
            }
            self.game(&mut sides)
        })
    }

    /// Conway's product of canonical forms. On numbers and on nimbers it is the product of their fields.
    pub fn conway_product(&self, a: Game, b: Game) -> Computed<Game> {
        if a.is_number() && b.is_number() {
            return Ok(self.number(&rational::product(
                &self.budget,
                &self.rational(a.left_stop()),
                &self.rational(b.left_stop()),
            )?));
        }
        if let (Some(a), Some(b)) = (self.as_nimber(a), self.as_nimber(b)) {
            return self.up_star(UpStar::new(0, nimber::product(&self.budget, &a, &b)?));
        }
        if let Some((count, game)) =
            self.as_integer(a).map(|count| (count, b)).or(self.as_integer(b).map(|count| (count, a)))
        {
            return self.multiple(&count, game);
        }
        self.derive("conway", [a, b, Game::ZERO], || self.conway_by_options(a, b))
    }

    fn conway_by_options(&self, a: Game, b: Game) -> Computed<Game> {
        self.check_descent(a).and_then(|()| self.check_descent(b))?;
        let mut sides = [Options::new(), Options::new()];
        for (first, second) in itertools::iproduct!(Player::BOTH, Player::BOTH) {
            let b_options = self.options(b, second)?;
            for (x, &y) in itertools::iproduct!(self.options(a, first)?, &b_options) {
                let both = self.add(self.conway_product(x, b)?, self.conway_product(a, y)?)?;
                sides[usize::from(first != second)].push(self.subtract(both, self.conway_product(x, y)?)?);
            }
        }
        self.game(&mut sides)
    }

    pub fn uptimal(&self, game: Game) -> Computed<Option<Uptimal>> {
        let (number, core) = (game.left_stop(), game.centred());
        if let Some(UpStar { ups, star }) = self.up_star_part(core) {
            return Ok(Some(Uptimal {
                number,
                digits: [ups].into_iter().filter(|ups| !ups.is_zero()).collect(),
                star,
            }));
        }
        if !self.is_all_small(core)? {
            return Ok(None);
        }
        // The first digit is the atomic weight, since the other units and the star weigh nothing.
        let Some(ups) = self.as_integer(self.calculated_weight(core)?) else { return Ok(None) };
        let rest = self.subtract(core, self.up_star(UpStar::new(ups.clone(), 0u8))?)?;
        let largest = u64::try_from(self.largest_star(core)?).unwrap_or(u64::MAX);
        for star in 0..=largest {
            if let Some(mut digits) = self.uptimal_digits(self.add(rest, self.nimber(star)?)?)? {
                digits.splice(..1.min(digits.len()), [ups]);
                return Ok(Some(Uptimal { number, digits, star: star.into() }));
            }
        }
        Ok(None)
    }

    /// Each `^<n>` exceeds all multiples of the next, so each digit is the nearest multiple of its unit.
    fn uptimal_digits(&self, mut rest: Game) -> Computed<Option<Vec<IBig>>> {
        let days = usize::try_from(self.birthday(rest)?).unwrap_or(usize::MAX);
        // Among millions of ups the birthday is too far off to end the search, so it is given up sooner.
        let most_steps = if days as u64 > LONGEST_LINE { 64 + 4 * self.depth(rest)? } else { u64::MAX };
        let (mut digits, mut steps) = (Vec::new(), 0..most_steps);
        while rest != Game::ZERO {
            if digits.len() > days {
                return Ok(None);
            }
            let (unit, mut digit) = (self.up_power(digits.len() + 1)?, 0isize);
            loop {
                steps.next().ok_or(Halt::GameTooLong)?;
                let favoured = match self.relation(rest, Game::ZERO)? {
                    Relation::Confused => return Ok(None),
                    Relation::Less => Player::Right,
                    _ => Player::Left,
                };
                let step = self.signed(unit, favoured)?;
                if !self.prefers(favoured, self.add(rest, rest)?, step)? {
                    break;
                }
                (rest, digit) = (self.subtract(rest, step)?, digit + 1 - 2 * favoured as isize);
                if digit.unsigned_abs() > days || self.add(rest, rest)? == self.negative(step)? {
                    return Ok(None);
                }
            }
            digits.push(digit.into());
        }
        Ok(Some(digits))
    }
}
