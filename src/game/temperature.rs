//! Cooling, heating, incentives and the reduced canonical form. Each recursion is cached by value.

use super::{Engine, Game, Options, Player};
use crate::budget::Computed;

impl Engine {
    /// A recursion that leaves numbers alone, and so commutes with translation.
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

    /// `t` is a number above -1.
    pub fn cool(&self, game: Game, t: Game) -> Computed<Game> {
        if t == Game::ZERO {
            return Ok(game);
        }
        self.on_core("cool", game, t, |core| {
            let thermograph = self.core_thermograph(core)?;
            if self.rational(t.left_stop()) > thermograph.temperature {
                return Ok(self.number(&thermograph.mean));
            }
            self.map_options(core, |option, player| self.subtract(self.cool(option, t)?, self.signed(t, player)?))
        })
    }

    pub fn freeze(&self, game: Game) -> Computed<Game> {
        self.cool(game, self.number(&self.core_thermograph(game)?.temperature))
    }

    pub fn heat(&self, game: Game, t: Game) -> Computed<Game> {
        self.on_core("heat", game, t, |core| {
            self.map_options(core, |option, player| self.add(self.heat(option, t)?, self.signed(t, player)?))
        })
    }

    /// The game overheated from `s` to `t`.
    pub fn overheat(&self, game: Game, s: Game, t: Game) -> Computed<Game> {
        if let Some(count) = self.as_integer(game) {
            return self.multiple(&count, s);
        }
        self.derive("overheat", [game, s, t], || {
            self.map_options(game, |option, player| self.add(self.overheat(option, s, t)?, self.signed(t, player)?))
        })
    }

    /// What the player gains by each move, without the gains that another exceeds.
    pub fn incentives(&self, game: Game, player: Player) -> Computed<Options> {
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
