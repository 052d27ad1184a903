//! Sums, negatives, multiples and ordinal sums.

use super::descent::LONGEST_LINE;
use super::stops::Stops;
use super::{Dyadic, Engine, Game, Options, Player, UpStar};
use crate::platform::budget::{Computed, Halt};
use crate::theory::number::{IBig, RBig, UBig, rational};
use dashu_base::{BitTest, UnsignedAbs};

/// With fewer ups or downs than this, looking for a way round them costs more than playing through them.
const MANY_ARROWS: u64 = 64;

#[inline]
fn sum_key(a: Game, b: Game) -> [u64; 1] {
    [u64::from(a.core().min(b.core())) << 32 | u64::from(a.core().max(b.core()))]
}

impl Engine {
    #[inline]
    pub fn add(&self, a: Game, b: Game) -> Computed<Game> {
        let offset = self.plus(a.left_stop(), b.left_stop());
        if a.is_number() || b.is_number() {
            return Ok(Game::new(a.core() | b.core(), offset));
        }
        let sum = match self.sums.get(&sum_key(a, b)) {
            Some(known) => Game(known),
            None => self.add_cores(a.centred(), b.centred())?,
        };
        Ok(self.translate(sum, offset))
    }

    #[inline(never)]
    fn add_cores(&self, a: Game, b: Game) -> Computed<Game> {
        let sum = if self.header(a).is_symbolic() && self.header(b).is_symbolic() {
            let part = |game| self.up_star_part(game).unwrap_or_default();
            self.up_star(part(a).plus(part(b)))?
        } else if self.arrow_count(a) >= MANY_ARROWS {
            self.budget.deeper(|| self.add_arrows(b, a))?
        } else if self.arrow_count(b) >= MANY_ARROWS {
            self.budget.deeper(|| self.add_arrows(a, b))?
        } else {
            self.budget.deeper(|| self.add_by_options(a, b))?
        };
        self.sums.insert(&self.budget, &sum_key(a, b), sum.0)?;
        Ok(sum)
    }

    fn add_by_options(&self, a: Game, b: Game) -> Computed<Game> {
        let summands = [(self.node(a)?, b), (self.node(b)?, a)];
        for (node, other) in summands {
            for player in Player::BOTH {
                node.side(player).for_each(|option| self.sums.prefetch(&sum_key(option, other)));
            }
        }
        let mut sides = [Options::new(), Options::new()];
        for player in Player::BOTH {
            for (node, other) in summands {
                for option in node.side(player) {
                    let sum = self.add(option, other)?;
                    self.prefetch(sum);
                    sides[player as usize].push(sum);
                }
            }
        }
        self.game(&mut sides)
    }

    /// `arrows` is many ups and a star, say. Right's move in it gains ^*, and leads to a sum with one up fewer.
    /// That sum is not needed if a move in `game` gains as much: one of Right's dominates it, and one of Left's
    /// reverses it.
    fn add_arrows(&self, game: Game, arrows: Game) -> Computed<Game> {
        let favoured = if self.le(Game::ZERO, arrows)? { Player::Left } else { Player::Right };
        let opponent = favoured.opponent();
        let mut sides = [Options::new(), Options::new()];
        if self.move_worth_up_star(game, opponent)?.is_none() {
            let Some(reversing) = self.move_worth_up_star(game, favoured)? else {
                self.check_descent(arrows)?;
                return self.add_by_options(game, arrows);
            };
            for fewer in self.node(arrows)?.side(opponent) {
                sides[opponent as usize].extend(self.options(self.add(reversing, fewer)?, opponent)?);
            }
        }
        sides[favoured as usize].push(game);
        for player in Player::BOTH {
            for option in self.node(game)?.side(player) {
                sides[player as usize].push(self.add(option, arrows)?);
            }
        }
        self.game(&mut sides)
    }

    /// An option whose incentive is at least ^*.
    fn move_worth_up_star(&self, game: Game, player: Player) -> Computed<Option<Game>> {
        let enough = self.add(game, self.signed(self.up_star(UpStar::new(1, 1u8))?, player)?)?;
        for option in self.node(game)?.side(player) {
            if self.prefers(player, option, enough)? {
                return Ok(Some(option));
            }
        }
        Ok(None)
    }

    pub fn subtract(&self, a: Game, b: Game) -> Computed<Game> {
        self.add(a, self.negative(b)?)
    }

    #[inline]
    pub fn negative(&self, game: Game) -> Computed<Game> {
        let offset = self.minus(Dyadic::ZERO, game.left_stop());
        if game.is_number() {
            return Ok(Game::number(offset));
        }
        let negative = match self.sums.get(&sum_key(game, Game::ZERO)) {
            Some(known) => Game(known),
            None => self.budget.deeper(|| self.negate_core(game.centred()))?,
        };
        Ok(self.translate(negative, offset))
    }

    fn negate_core(&self, core: Game) -> Computed<Game> {
        let negative = match self.up_star_part(core) {
            Some(part) => self.up_star(part.negative())?,
            None => {
                let node = self.node(core)?;
                let negated =
                    |player| node.side(player).map(|option| self.negative(option)).collect::<Computed<Options>>();
                let Stops { at: [_, right_stop], attained: [left, right] } = self.stops(core);
                let stops = Stops { at: [self.minus(Dyadic::ZERO, right_stop), Dyadic::ZERO], attained: [right, left] };
                self.intern(&mut [negated(Player::Right)?, negated(Player::Left)?], stops)?
            }
        };
        self.sums.insert(&self.budget, &sum_key(core, Game::ZERO), negative.0)?;
        Ok(negative)
    }

    /// `game` for Left, and its negative for Right.
    pub fn signed(&self, game: Game, player: Player) -> Computed<Game> {
        if player == Player::Left { Ok(game) } else { self.negative(game) }
    }

    /// The sum of `count` copies of `game`.
    pub fn multiple(&self, count: &IBig, game: Game) -> Computed<Game> {
        let times = |x: RBig| rational::product(&self.budget, &x, &count.clone().into());
        let offset = self.dyadic(&times(self.rational(game.left_stop()))?);
        let copies = count.unsigned_abs();
        if let Some(part) = self.up_star_part(game) {
            let star = if copies.bit(0) { part.star } else { UBig::ZERO };
            return Ok(
                self.translate(self.up_star(UpStar { ups: times(part.ups.into())?.into_parts().0, star })?, offset)
            );
        }
        let core = if *count < IBig::ZERO { self.negative(game.centred())? } else { game.centred() };
        Ok(self.translate(self.multiple_of_core(&copies, core)?, offset))
    }

    /// Doubling suits a game whose multiples stay shallow. Where they grow ever deeper, adding one to itself
    /// would visit every pair of its followers, so the remaining copies are added one by one.
    fn multiple_of_core(&self, copies: &UBig, core: Game) -> Computed<Game> {
        let mut total = Game::ZERO;
        for place in (0..copies.bit_len()).rev() {
            self.budget.tick()?;
            total = self.add(total, total)?;
            if copies.bit(place) {
                total = self.add(total, core)?;
            }
            if place > 1 && self.depth(total)? > 32 + 4 * self.depth(core)? {
                if UBig::from(self.depth(total)?) << place > LONGEST_LINE.into() {
                    return Err(Halt::GameTooLong);
                }
                let remaining = u64::try_from(copies - (copies >> place)).map_err(|_| Halt::GameTooLong)?;
                return (0..remaining).try_fold(total, |total, _| self.budget.deeper(|| self.add(total, core)));
            }
        }
        Ok(total)
    }

    /// `base : top`, with the base in canonical form.
    pub fn ordinal_sum(&self, base: Game, top: Game) -> Computed<Game> {
        if base == Game::ZERO {
            return Ok(top);
        }
        if let (Some(base), Some(top)) = (self.as_nimber(base), self.as_nimber(top)) {
            return self.up_star(UpStar::new(0, base + top));
        }
        if base.is_number() && top.is_number() {
            let (base, top) = (self.rational(base.left_stop()), self.rational(top.left_stop()));
            return Ok(self.number(&rational::ordinal_sum(&self.budget, &base, &top)?));
        }
        if top == Game::ZERO {
            return Ok(base);
        }
        // Any move in an all-small part dominates the moves in the base, so x : (y + G) is (x : y) + G by induction.
        if base.is_number() && self.is_all_small(top.centred())? {
            return self.add(self.ordinal_sum(base, Game::number(top.left_stop()))?, top.centred());
        }
        self.derive("ordinal sum", [base, top, Game::ZERO], || {
            self.check_descent(top)?;
            let mut sides = [self.options(base, Player::Left)?, self.options(base, Player::Right)?];
            for player in Player::BOTH {
                for option in self.options(top, player)? {
                    sides[player as usize].push(self.ordinal_sum(base, option)?);
                }
            }
            self.game(&mut sides)
        })
    }
}
