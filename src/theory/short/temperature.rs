//! Cooling, heating, incentives and the reduced canonical form. Each recursion is cached by value.

use super::{Dyadic, Engine, Game, Options, Player};
use crate::platform::budget::Computed;
use crate::theory::number::RBig;

impl Engine {
    /// A recursion that commutes with translation: it leaves numbers alone, and never makes options that
    /// [leave an interval](Engine::leaves_an_interval).
    fn on_core(
        &self,
        operation: &'static str,
        game: Game,
        by: Game,
        compute: impl FnOnce(Game) -> Computed<Game>,
    ) -> Computed<Game> {
        if game.is_number() {
            return Ok(game);
        }
        let core = game.centred();
        Ok(self.translate(self.derive(operation, [core, by, Game::ZERO], || compute(core))?, game.left_stop()))
    }

    /// `t` is a number above -1. The stops of the cooled game are on the walls, which never cross.
    pub fn cool(&self, game: Game, t: Game) -> Computed<Game> {
        if t == Game::ZERO {
            return Ok(game);
        }
        let taxed = |game| {
            self.map_options(game, |option, player| self.subtract(self.cool(option, t)?, self.signed(t, player)?))
        };
        if self.rational(t.left_stop()) < RBig::ZERO {
            // A fraction changes too, up to its own temperature, so the translates of a game do not cool alike.
            let is_frozen = game.is_number() && self.rational(t.left_stop()) > self.thermograph(game)?.temperature;
            return if is_frozen {
                Ok(game)
            } else {
                self.derive("cool below zero", [game, t, Game::ZERO], || taxed(game))
            };
        }
        self.on_core("cool", game, t, |core| {
            let thermograph = self.core_thermograph(core)?;
            if self.rational(t.left_stop()) > thermograph.temperature {
                return Ok(self.number(&thermograph.mean));
            }
            taxed(core)
        })
    }

    pub fn freeze(&self, game: Game) -> Computed<Game> {
        self.cool(game, self.number(&self.core_thermograph(game)?.temperature))
    }

    pub fn heat(&self, game: Game, t: Game) -> Computed<Game> {
        if t == Game::ZERO {
            return Ok(game);
        }
        if let Some(heated) = self.heat_by_core(game, t)? {
            return Ok(heated);
        }
        self.derive("heat", [game, t, Game::ZERO], || {
            if self.header(game).is_symbolic() {
                // If x + * heats to x, then by induction so does x plus any all-small game.
                let x = Game::number(game.left_stop());
                if self.game_of(&[self.add(x, t)?], &[self.subtract(x, t)?])? == x {
                    return Ok(x);
                }
            }
            self.map_options(game, |option, player| self.add(self.heat(option, t)?, self.signed(t, player)?))
        })
    }

    /// The heated game, if all translates of `game` heat alike. They do not if the heated options of some follower
    /// leave an interval, since the simplest number in an interval does not move with it.
    fn heat_by_core(&self, game: Game, t: Game) -> Computed<Option<Game>> {
        if game.is_number() {
            return Ok(Some(game));
        }
        let core = game.centred();
        let heated = self.remember(&self.heated_cores, [core, t], || {
            if self.header(core).is_symbolic() && !self.le(Game::ZERO, t)? {
                // Star heats to {t|-t}, which is 0, and so by induction does every all-small game.
                return Ok((self.right_stop(t) == Dyadic::ZERO).then_some(Game::ZERO));
            }
            self.check_descent(core)?;
            let mut sides = [Options::new(), Options::new()];
            for player in Player::BOTH {
                for option in self.node(core)?.side(player) {
                    let Some(heated) = self.heat_by_core(option, t)? else { return Ok(None) };
                    sides[player as usize].push(self.add(heated, self.signed(t, player)?)?);
                }
            }
            if self.leaves_an_interval(&sides) { Ok(None) } else { self.game(&mut sides).map(Some) }
        })?;
        Ok(heated.map(|heated| self.translate(heated, game.left_stop())))
    }

    /// What warming makes of 1.
    pub fn one_star(&self) -> Computed<Game> {
        self.add(Game::number(super::Dyadic::integer(1)), self.nimber(1)?)
    }

    /// The game overheated from `s` to `t`.
    pub fn overheat(&self, game: Game, s: Game, t: Game) -> Computed<Game> {
        if let Some(count) = self.as_integer(game) {
            return self.multiple(&count, s);
        }
        if self.is_infinitesimal(game) && self.header(game).is_symbolic() {
            // Its only number is 0, which stays as it is.
            return self.heat(game, t);
        }
        if t == Game::ZERO && s == Game::number(Dyadic::integer(1)) {
            return Ok(game);
        }
        self.derive("overheat", [game, s, t], || {
            self.map_options(game, |option, player| self.add(self.overheat(option, s, t)?, self.signed(t, player)?))
        })
    }

    /// What the player gains by each move, without the gains that another exceeds.
    pub fn incentives(&self, game: Game, player: Player) -> Computed<Options> {
        if let Some((_, star)) = self.as_number_and_star(game).filter(|_| !game.is_number()) {
            // The gains are different nimbers, and so none exceeds another.
            let smaller = self.stars_below(Dyadic::ZERO, &star)?.into_iter();
            let mut gains = smaller.map(|option| self.add(option, game.centred())).collect::<Computed<Options>>()?;
            self.sort(&mut gains)?;
            return Ok(gains);
        }
        let gain = |option| self.signed(self.subtract(option, game)?, player);
        let mut incentives = self.options(game, player)?.into_iter().map(gain).collect::<Computed<Options>>()?;
        self.drop_dominated(&mut incentives, Player::Left)?;
        self.sort(&mut incentives)?;
        Ok(incentives)
    }

    /// By Calistrate's construction, proved by Grossman and Siegel: heat by star, then drop what is infinitesimal.
    pub fn reduced_canonical_form(&self, game: Game) -> Computed<Game> {
        self.without_infinitesimals(self.heat(self.without_infinitesimals(game)?, self.nimber(1)?)?)
    }

    fn without_infinitesimals(&self, game: Game) -> Computed<Game> {
        if self.is_numberish(game) {
            return Ok(Game::number(game.left_stop()));
        }
        self.on_core("without infinitesimals", game, Game::ZERO, |core| {
            self.map_options(core, |option, _| self.without_infinitesimals(option))
        })
    }
}
