//! Atomic weights, uptimals, companions and products.

use super::{Dyadic, Engine, Game, Options, Player, Relation, UpStar};
use crate::budget::Computed;
use crate::number::{IBig, UBig, nimber, rational};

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
    fn up(&self) -> Computed<Game> {
        self.up_star(UpStar::new(1, 0u8))
    }

    /// What the calculus gives. That is the atomic weight if the game [`Engine::is_atomic`].
    pub fn calculated_weight(&self, game: Game) -> Computed<Game> {
        match self.up_star_part(game) {
            Some(part) => Ok(self.number(&part.ups.into())),
            None => self.derive("weight", [game; 3], || Ok(self.weigh(game)?.weight)),
        }
    }

    /// For a game that is no number.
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

    /// Every all-small game has an atomic weight, and so do some other infinitesimals.
    pub fn is_atomic(&self, game: Game) -> Computed<bool> {
        if !self.is_infinitesimal(game) || self.is_all_small(game)? {
            return Ok(self.is_infinitesimal(game));
        }
        let error = self.subtract(game, self.norton_product(self.calculated_weight(game)?, self.up()?)?)?;
        let far = self.up_star(UpStar::new(0, self.largest_star(error)? * 2u8 + 2u8))?;
        let (error, up_star) = (self.add(error, far)?, self.up_star(UpStar::new(1, 1u8))?);
        Ok(self.le(self.negative(up_star)?, error)? && self.le(error, up_star)?)
    }

    pub fn companion(&self, game: Game) -> Computed<Game> {
        // The companion of a nimber swaps zero and star, and is otherwise the nimber itself.
        if let Some(star) = self.as_nimber(game) {
            return if star > UBig::ONE { Ok(game) } else { self.up_star(UpStar::new(0, star ^ UBig::ONE)) };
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
        self.derive("conway", [a, b, Game::ZERO], || self.conway_by_options(a, b, Self::conway_product))
    }

    pub(super) fn conway_by_options(
        &self,
        a: Game,
        b: Game,
        product: fn(&Self, Game, Game) -> Computed<Game>,
    ) -> Computed<Game> {
        let mut sides = [Options::new(), Options::new()];
        for (first, second) in itertools::iproduct!(Player::BOTH, Player::BOTH) {
            let b_options = self.options(b, second)?;
            for (x, &y) in itertools::iproduct!(self.options(a, first)?, &b_options) {
                let both = self.add(product(self, x, b)?, product(self, a, y)?)?;
                sides[usize::from(first != second)].push(self.subtract(both, product(self, x, y)?)?);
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
        let largest = u64::try_from(self.largest_star(core)?).unwrap_or(u64::MAX);
        for star in 0..=largest {
            if let Some(digits) = self.uptimal_digits(self.add(core, self.nimber(star)?)?)? {
                return Ok(Some(Uptimal { number, digits, star: star.into() }));
            }
        }
        Ok(None)
    }

    /// Each `^<n>` exceeds all multiples of the next, so each digit is the nearest multiple of its unit.
    fn uptimal_digits(&self, mut rest: Game) -> Computed<Option<Vec<IBig>>> {
        let days = usize::try_from(self.birthday(rest)?).unwrap_or(usize::MAX);
        let mut digits = Vec::new();
        while rest != Game::ZERO {
            if digits.len() > days {
                return Ok(None);
            }
            let (unit, mut digit) = (self.up_power(digits.len() + 1)?, 0isize);
            loop {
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
