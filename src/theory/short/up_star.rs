//! Games of the form number + ups + star, kept symbolic so that their size costs nothing.

use super::store::{Header, SYMBOLIC_WORDS};
use super::{Dyadic, Engine, Game, Options, Player};
use crate::platform::budget::{Computed, Halt};
use crate::theory::number::{IBig, UBig};
use dashu_base::{BitTest, UnsignedAbs};
use std::sync::atomic::Ordering::Relaxed;

/// The largest nimber whose options are listed for a sum or a comparison: that work grows with its square.
pub const MAX_EXPANDED_STAR: u64 = 4096;

/// So many ups (downs if negative) plus a nimber.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub struct UpStar {
    pub ups: IBig,
    pub star: UBig,
}

impl UpStar {
    pub fn new(ups: impl Into<IBig>, star: impl Into<UBig>) -> UpStar {
        UpStar { ups: ups.into(), star: star.into() }
    }

    fn bits(&self) -> usize {
        self.ups.bit_len() + self.star.bit_len()
    }

    pub(super) fn plus(self, other: UpStar) -> UpStar {
        UpStar { ups: self.ups + other.ups, star: self.star ^ other.star }
    }

    pub(super) fn negative(self) -> UpStar {
        UpStar { ups: -self.ups, star: self.star }
    }

    pub(super) fn is_at_least_zero(&self) -> bool {
        match i8::try_from(&self.ups) {
            Ok(0) => self.star.is_zero(),
            Ok(1) => !self.star.is_one(),
            _ => self.ups > IBig::ZERO,
        }
    }
}

fn direction(player: Player) -> i8 {
    if player == Player::Left { 1 } else { -1 }
}

impl Engine {
    pub fn up_star(&self, symbol: UpStar) -> Computed<Game> {
        if symbol == UpStar::default() {
            return Ok(Game::ZERO);
        }
        self.budget.note_bits(symbol.bits());
        let mut symbols = self.store.symbols.lock();
        let core = match symbols.get(&symbol) {
            Some(&core) => core,
            None => {
                let attained = [!symbol.clone().negative().is_at_least_zero(), !symbol.is_at_least_zero()];
                let header = Header::SYMBOLIC
                    | Header::attained_bits(attained)
                    | if symbol.ups.is_zero() { Header::NIMBER } else { 0 };
                let star = u64::try_from(&symbol.star).unwrap_or(u64::MAX);
                let arrows = u64::try_from((&symbol.ups).unsigned_abs()).unwrap_or(u64::MAX);
                let record: [u64; SYMBOLIC_WORDS] = [header, 0, symbols.len() as u64, star, arrows];
                let core = self.write(&record)?;
                symbols.insert(symbol, core);
                core
            }
        };
        Ok(Game::new(core, Default::default()))
    }

    pub fn nimber(&self, star: u64) -> Computed<Game> {
        if star > MAX_EXPANDED_STAR {
            return self.up_star(UpStar::new(0, star));
        }
        let mut known = self.small_nimbers.borrow_mut();
        for next in known.len() as u64..=star {
            known.push(self.up_star(UpStar::new(0, next))?);
        }
        Ok(known[star as usize])
    }

    /// What `game` has besides its left stop, if that is only ups and a star.
    pub fn up_star_part(&self, game: Game) -> Option<UpStar> {
        if game.is_number() {
            return Some(UpStar::default());
        }
        let words = self.header(game).is_symbolic().then(|| self.store.arena.at(game.core()))?;
        let symbols = self.store.symbols.lock();
        let (symbol, _) = symbols.get_index(words[2].load(Relaxed) as usize)?;
        self.budget.note_bits(symbol.bits());
        Some(symbol.clone())
    }

    /// The n of a number plus *n, or `u64::MAX` if n is that or more.
    #[inline]
    pub(super) fn star_part(&self, game: Game) -> Option<u64> {
        if game.is_number() {
            return Some(0);
        }
        (self.header(game).0 & Header::NIMBER != 0).then(|| self.store.arena.at(game.core())[3].load(Relaxed))
    }

    /// How many ups or downs a symbolic game has, up to `u64::MAX`, and 0 for any other. It takes no lock.
    #[inline]
    pub(super) fn arrow_count(&self, game: Game) -> u64 {
        if self.header(game).is_symbolic() { self.store.arena.at(game.core())[4].load(Relaxed) } else { 0 }
    }

    /// The x and n of a game that is a number x plus *n.
    pub fn as_number_and_star(&self, game: Game) -> Option<(Dyadic, UBig)> {
        self.as_nimber(game.centred()).map(|star| (game.left_stop(), star))
    }

    /// A number plus each nimber below *`count`: the options of that number plus *`count`, however many they are.
    pub fn stars_below(&self, number: Dyadic, count: &UBig) -> Computed<Vec<Game>> {
        let count = usize::try_from(count).map_err(|_| Halt::Memory)?;
        self.budget.reserve(count.saturating_mul(256))?;
        let star = |star| self.budget.tick().and_then(|()| self.nimber(star as u64));
        (0..count).map(|index| Ok(self.translate(star(index)?, number))).collect()
    }

    /// The n of a game that is *n, for n below `u64::MAX`.
    #[inline]
    pub fn as_small_nimber(&self, game: Game) -> Option<u64> {
        self.star_part(game).filter(|&star| star < u64::MAX && game == game.centred())
    }

    pub fn as_nimber(&self, game: Game) -> Option<UBig> {
        self.star_part(game)
            .filter(|_| game == game.centred())
            .and_then(|_| self.up_star_part(game))
            .map(|part| part.star)
    }

    /// The canonical options of a symbolic core.
    pub(super) fn up_star_options(&self, game: Game) -> Computed<[Options; 2]> {
        let UpStar { ups, star } = self.up_star_part(game).unwrap_or_default();
        if ups.is_zero() {
            let star =
                u64::try_from(&star).ok().filter(|&star| star <= MAX_EXPANDED_STAR).ok_or(Halt::TooManyOptions)?;
            let smaller: Options = (0..star).map(|smaller| self.nimber(smaller)).collect::<Computed<_>>()?;
            return Ok([smaller.clone(), smaller]);
        }
        let favoured = if ups > IBig::ZERO { Player::Left } else { Player::Right };
        let next = self.up_star(UpStar { ups: ups - direction(favoured), star: star ^ UBig::ONE })?;
        let mut sides = [Options::new(), Options::new()];
        sides[favoured as usize].push(Game::ZERO);
        sides[favoured.opponent() as usize].push(next);
        if next == Game::ZERO {
            // ^* is {0,*|0}, the one exception to n.^ + *m = {0|(n-1).^ + *(m xor 1)}.
            sides[favoured as usize].push(self.nimber(1)?);
        }
        Ok(sides)
    }

    /// The symbolic game that has these canonical options, if there is one. Both sides are non-empty.
    pub(super) fn recognise_up_star(&self, sides: &[Options; 2]) -> Computed<Option<Game>> {
        let number = sides[0][0].left_stop();
        if !sides
            .iter()
            .flatten()
            .all(|&option| option.left_stop() == number && (option.is_number() || self.header(option).is_symbolic()))
        {
            return Ok(None);
        }
        let is_nimber_side = |side: &Options| {
            side.iter().all(|&option| self.star_part(option).is_some_and(|star| star < side.len() as u64))
        };
        if sides[0].len() == sides[1].len() && sides.iter().all(is_nimber_side) {
            return Ok(Some(self.translate(self.nimber(sides[0].len() as u64)?, number)));
        }
        for favoured in Player::BOTH {
            let (mine, theirs) = (&sides[favoured as usize], &sides[favoured.opponent() as usize]);
            let [reply] = theirs[..] else { continue };
            if mine.len() == 1 + usize::from(reply.is_number())
                && is_nimber_side(mine)
                && let Some(part) = self.up_star_part(reply)
                && &part.ups * direction(favoured) >= IBig::ZERO
            {
                let symbol = part.plus(UpStar::new(direction(favoured), 1u8));
                return Ok(Some(self.translate(self.up_star(symbol)?, number)));
            }
        }
        Ok(None)
    }

    /// The largest n such that a number plus *n is a follower of `game`, or an upper bound on it.
    pub(super) fn largest_star(&self, game: Game) -> Computed<UBig> {
        if let Some(part) = self.up_star_part(game) {
            return Ok(part.star | UBig::ONE);
        }
        let largest = self.derive("largest star", [game.centred(); 3], || {
            let (node, mut largest) = (self.node(game)?, UBig::ZERO);
            for option in Player::BOTH.into_iter().flat_map(|player| node.side(player)) {
                largest = largest.max(self.largest_star(option)?);
            }
            self.up_star(UpStar::new(0, largest))
        })?;
        Ok(self.as_nimber(largest).unwrap_or_default())
    }

    /// A nimber that is remote for `game`: all larger ones compare with its translates in the same way.
    pub fn remote_star(&self, game: Game) -> Computed<Game> {
        self.up_star(UpStar::new(0, self.largest_star(game)? + 1u8))
    }
}
