//! A game that tells two forms apart: the simplest of the early ones that does, or else one built as in Siegel's proof of the
//! comparison test, by downlinks.

use super::{IS_STRONG, Id, Store, Universe, oriented};
use crate::platform::budget::{Budget, Computed};
use crate::theory::maintenance::Maintenance;
use crate::theory::short::Player;
use rustc_hash::FxHashMap;

struct Finder<'a> {
    store: &'a mut Store,
    budget: &'a Budget,
    early: Vec<Id>,
    wins: FxHashMap<(Player, [Id; 2]), bool>,
    found: FxHashMap<(Player, [Id; 2]), Id>,
    adjoints: FxHashMap<Id, Id>,
}

impl Finder<'_> {
    fn wins(&mut self, mover: Player, [a, b]: [Id; 2]) -> Computed<bool> {
        if a == Store::ZERO || b == Store::ZERO {
            return Ok(self.store.wins_first(a + b, mover));
        }
        if let Some(&known) = self.wins.get(&(mover, [a, b])) {
            return Ok(known);
        }
        let (budget, of_a, of_b) = (self.budget, self.store.options(&a, mover), self.store.options(&b, mover));
        budget.spend(16)?;
        let mut wins = of_a.is_empty() && of_b.is_empty();
        for after in of_a.iter().map(|&option| [option, b]).chain(of_b.iter().map(|&option| [a, option])) {
            wins = wins || !budget.deeper(|| self.wins(mover.opponent(), after))?;
        }
        budget.reserve_growth(self.wins.len(), self.wins.capacity(), 1, 16)?;
        self.wins.insert((mover, [a, b]), wins);
        Ok(wins)
    }

    fn tells(&mut self, mover: Player, [a, b]: [Id; 2], other: Id) -> Computed<bool> {
        Ok(self.wins(mover, [a, other])? && !self.wins(mover, [b, other])?)
    }

    /// A reply to each of the player's options, after which he loses; or 0 if he has none.
    fn replies(&mut self, form: Id, player: Player) -> Computed<Vec<Id>> {
        let (budget, options) = (self.budget, self.store.listed_options(form, player));
        let replies = options.iter().map(|&option| budget.deeper(|| self.adjoint(option)));
        if options.is_empty() { Ok(vec![Store::ZERO]) } else { replies.collect() }
    }

    /// Whoever starts loses its sum with the form.
    fn adjoint(&mut self, form: Id) -> Computed<Id> {
        if !self.adjoints.contains_key(&form) {
            let sides = [self.replies(form, Player::Right)?, self.replies(form, Player::Left)?];
            self.adjoints.insert(form, self.store.game(self.budget, sides)?);
        }
        Ok(self.adjoints[&form])
    }

    /// A game beside which the mover loses `b` going first, and the opponent loses `c` going first.
    fn downlink(&mut self, mover: Player, b: Id, c: Id) -> Computed<Id> {
        let mut side = |player: Player, own: Id, other: Id| {
            let options = self.store.listed_options(other, player.opponent());
            if options.is_empty() {
                return self.replies(own, player.opponent()).map(|replies| replies[..1].to_vec());
            }
            options.into_iter().map(|option| self.witness(player.opponent(), [own, option])).collect()
        };
        let sides = oriented(mover, [side(mover, b, c)?, side(mover.opponent(), c, b)?]);
        self.store.game(self.budget, sides)
    }

    /// An end of the mover's beside which he loses `b` going first.
    fn fatal_end(&mut self, mover: Player, b: Id) -> Computed<Id> {
        if self.store.universe == Universe::All {
            let replies = self.replies(b, mover)?;
            return self.store.game(self.budget, oriented(mover, [Vec::new(), replies]));
        }
        let mut murder = Store::ZERO;
        while self.wins(mover, [b, murder])? {
            murder = self.store.taller_murder(self.budget, mover, murder)?;
        }
        Ok(murder)
    }

    fn built(&mut self, mover: Player, [a, b]: [Id; 2]) -> Computed<Id> {
        for place in 0..self.early.len() {
            if self.tells(mover, [a, b], self.early[place])? {
                return Ok(self.early[place]);
            }
        }
        if !self.store.has(b, mover, IS_STRONG) && self.store.options(&a, mover).is_empty() {
            return self.fatal_end(mover, b);
        }
        for option in self.store.listed_options(a, mover) {
            if !self.store.is_answered(self.budget, mover, &b, &option)? {
                return self.downlink(mover, b, option);
            }
        }
        let sides = [vec![self.witness(mover.opponent(), [b, a])?], self.replies(b, mover)?];
        self.store.game(self.budget, oriented(mover, sides))
    }

    /// A game beside which the mover wins the first form going first, and loses the second. He must not prefer the second.
    fn witness(&mut self, mover: Player, pair: [Id; 2]) -> Computed<Id> {
        if !self.found.contains_key(&(mover, pair)) {
            let witness = self.budget.deeper(|| self.built(mover, pair))?;
            self.found.insert((mover, pair), witness);
        }
        Ok(self.found[&(mover, pair)])
    }
}

impl Store {
    /// A game beside which Left does better with `low` than with `high`, unless `high >= low`.
    pub fn refutation(&mut self, budget: &Budget, high: Id, low: Id) -> Computed<Option<Id>> {
        if self.prefers(budget, Player::Left, &high, &low)? {
            return Ok(None);
        }
        let (early, (wins, found, adjoints)) = (self.born_by(budget, self.universe.last_day())?, Default::default());
        let mut finder = Finder { store: self, budget, early, wins, found, adjoints };
        let witnesses = [finder.witness(Player::Left, [low, high])?, finder.witness(Player::Right, [high, low])?];
        Ok(witnesses.into_iter().min_by_key(|&witness| self.rank(witness)))
    }

    /// A game beside which the two have different outcomes, unless they are equal.
    pub fn distinguisher(&mut self, budget: &Budget, a: Id, b: Id) -> Computed<Option<Id>> {
        let witnesses = [self.refutation(budget, a, b)?, self.refutation(budget, b, a)?];
        Ok(witnesses.into_iter().flatten().min_by_key(|&witness| self.rank(witness)))
    }
}
