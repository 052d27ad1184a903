//! The names that games have in print, and an order of games that depends on their values alone.

use super::{Dyadic, Engine, Game, Memo, Options, Player, UpStar};
use crate::platform::budget::{Computed, Halt};
use crate::theory::number::UBig;
use std::cell::RefCell;
use std::cmp::Ordering;

/// An infinitesimal with a name. The player is the one whom it favours: Left for ups and tinies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Small {
    UpStar(UpStar),
    /// `^<n>` plus a star.
    UpPower(Player, usize, UBig),
    /// `^[n]` plus a star.
    UpSum(Player, usize, UBig),
    Tiny(Player, Game),
}

pub enum Name {
    /// A number plus a named infinitesimal, either of which may be zero.
    Near(Dyadic, Small),
    /// A game that is its own negative, by Left's options.
    Switch(Options),
    Braces([Options; 2]),
}

#[derive(Default)]
pub(super) struct Names {
    small: Memo<Game, Option<Small>>,
    sorted: Memo<(Game, Player), Box<[Game]>>,
    order: Memo<(Game, Game), Ordering>,
    sizes: Memo<Game, u64>,
    up_sums: RefCell<Vec<Game>>,
}

impl Engine {
    /// `^[n]`, which is `^<1> + ... + ^<n>`.
    pub fn up_sum(&self, n: usize) -> Computed<Game> {
        self.budget.reserve(n.saturating_mul(64))?;
        let star = self.nimber(1)?;
        let mut sums = self.names.up_sums.borrow_mut();
        while sums.len() <= n {
            let next = sums.last().map_or(Ok(Game::ZERO), |&last| self.game_of(&[last], &[star]))?;
            sums.push(next);
        }
        Ok(sums[n])
    }

    /// `^<n>`, for n from 1.
    pub fn up_power(&self, n: usize) -> Computed<Game> {
        self.game_of(&[Game::ZERO], &[self.subtract(self.nimber(1)?, self.up_sum(n - 1)?)?])
    }

    pub fn tiny(&self, game: Game) -> Computed<Game> {
        self.game_of(&[Game::ZERO], &[self.game_of(&[Game::ZERO], &[self.negative(game)?])?])
    }

    pub fn name(&self, game: Game) -> Computed<Name> {
        if let Some(small) = self.small_name(game.centred())? {
            return Ok(Name::Near(game.left_stop(), small));
        }
        let left = self.sorted_options(game, Player::Left)?;
        if self.plus(game.left_stop(), self.right_stop(game)) == Dyadic::ZERO && self.negative(game)? == game {
            return Ok(Name::Switch(left));
        }
        Ok(Name::Braces([left, self.sorted_options(game, Player::Right)?]))
    }

    fn small_name(&self, game: Game) -> Computed<Option<Small>> {
        if !self.is_infinitesimal(game) {
            return Ok(None);
        }
        if let Some(part) = self.up_star_part(game) {
            return Ok(Some(Small::UpStar(part)));
        }
        self.remember(&self.names.small, game, || {
            for favoured in Player::BOTH {
                match self.small_name_for(game, favoured) {
                    Ok(None) | Err(Halt::TooManyOptions) => {}
                    named => return named,
                }
            }
            Ok(None)
        })
    }

    /// Guesses a name from the opponent's only move, and keeps it if building it gives the game.
    fn small_name_for(&self, game: Game, favoured: Player) -> Computed<Option<Small>> {
        let opponent = favoured.opponent();
        let (mine, theirs) = (self.options(game, favoured)?, self.options(game, opponent)?);
        let [reply] = theirs[..] else { return Ok(None) };
        let is = |positive: Game, star: &UBig| -> Computed<bool> {
            Ok(self.add(self.signed(positive, favoured)?, self.up_star(UpStar::new(0, star.clone()))?)? == game)
        };
        if mine[..] == [Game::ZERO]
            && !reply.is_number()
            && self.options(reply, favoured)?[..] == [Game::ZERO]
            && let [threat] = self.options(reply, opponent)?[..]
        {
            let size = self.signed(threat, opponent)?;
            if self.below(Dyadic::ZERO, self.right_stop(size)) {
                return Ok(Some(Small::Tiny(favoured, size)));
            }
        }
        if let Some(star) = self.as_nimber(reply) {
            let star = star ^ UBig::ONE;
            for &option in &mine {
                if let Some((n, _)) = self.as_up_sum(option, favoured)?.filter(|(_, its_star)| *its_star == star)
                    && is(self.up_sum(n + 1)?, &star)?
                {
                    return Ok(Some(Small::UpSum(favoured, n + 1, star)));
                }
            }
        } else if mine.iter().all(|&option| self.as_nimber(option).is_some())
            && let Some((n, star)) = self.as_up_sum(reply, opponent)?
        {
            let star = star ^ UBig::ONE;
            if is(self.up_power(n + 1)?, &star)? {
                return Ok(Some(Small::UpPower(favoured, n + 1, star)));
            }
        }
        Ok(None)
    }

    fn as_up_sum(&self, game: Game, favoured: Player) -> Computed<Option<(usize, UBig)>> {
        let one = if favoured == Player::Left { 1 } else { -1 };
        Ok(match self.small_name(game)? {
            Some(Small::UpStar(part)) if part.ups == one.into() => Some((1, part.star)),
            Some(Small::UpSum(player, n, star)) if player == favoured => Some((n, star)),
            _ => None,
        })
    }

    /// How many names and brackets the game has in print, which can be exponential in the size of its graph.
    pub fn printed_size(&self, game: Game) -> Computed<u64> {
        self.remember(&self.names.sizes, game, || {
            let parts = match self.name(game)? {
                Name::Near(_, Small::Tiny(_, size)) => vec![size],
                Name::Near(..) => Vec::new(),
                Name::Switch(options) => options.to_vec(),
                Name::Braces(sides) => sides.into_iter().flatten().collect(),
            };
            parts.into_iter().try_fold(1u64, |total, part| Ok(total.saturating_add(self.printed_size(part)?)))
        })
    }

    pub fn sorted_options(&self, game: Game, player: Player) -> Computed<Options> {
        let mut options = self.options(game, player)?;
        if options.len() < 2 {
            return Ok(options);
        }
        let sorted = self.remember(&self.names.sorted, (game, player), || {
            self.sort(&mut options)?;
            Ok(options[..].into())
        })?;
        Ok(sorted[..].into())
    }

    /// Puts games in the order of [`Engine::listing_order`].
    pub fn sort(&self, games: &mut [Game]) -> Computed<()> {
        crate::platform::support::sort::try_sort(games, &mut |&a, &b| self.listing_order(a, b))
    }

    /// A total order: numbers with ups and stars first, then by stops, then by options.
    pub fn listing_order(&self, a: Game, b: Game) -> Computed<Ordering> {
        self.budget.tick()?;
        if a == b {
            return Ok(Ordering::Equal);
        }
        let (a_part, b_part) = (self.up_star_part(a), self.up_star_part(b));
        let by_stops =
            self.order(a.left_stop(), b.left_stop()).then(self.order(self.right_stop(a), self.right_stop(b)));
        let simplicity = |part: Option<UpStar>| {
            part.map(|UpStar { ups, star }| (dashu_base::UnsignedAbs::unsigned_abs(&ups), -ups, star))
        };
        let order =
            a_part.is_none().cmp(&b_part.is_none()).then(by_stops).then(simplicity(a_part).cmp(&simplicity(b_part)));
        if order.is_ne() {
            return Ok(order);
        }
        self.remember(&self.names.order, (a.centred(), b.centred()), || {
            for player in Player::BOTH {
                let (mine, theirs) = (self.sorted_options(a, player)?, self.sorted_options(b, player)?);
                if let Some((&x, &y)) = mine.iter().zip(&theirs).find(|(x, y)| x != y) {
                    return self.listing_order(x, y);
                }
                if mine.len() != theirs.len() {
                    return Ok(mine.len().cmp(&theirs.len()));
                }
            }
            Ok(Ordering::Equal)
        })
    }
}
