//! Plain search, with none of a ruleset's shortcuts, for tests to compare them with.

use super::{Convention, Position, Search};
use crate::language::eval::Interpreter;
use crate::theory::short::{Game, Player};
use std::collections::HashMap;

pub struct Bench {
    it: Interpreter,
    values: HashMap<Position, Game>,
    misere: HashMap<(Position, Player), bool>,
}

impl Default for Bench {
    fn default() -> Bench {
        Bench {
            it: Interpreter::new(&crate::builtins::LANGUAGE, Default::default()),
            values: HashMap::new(),
            misere: HashMap::new(),
        }
    }
}

impl std::ops::Deref for Bench {
    type Target = Interpreter;

    fn deref(&self) -> &Interpreter {
        &self.it
    }
}

impl std::ops::DerefMut for Bench {
    fn deref_mut(&mut self) -> &mut Interpreter {
        &mut self.it
    }
}

impl Bench {
    pub fn options(&mut self, position: &Position, player: Player) -> Vec<Position> {
        Search::new(&mut self.it).options(position, player).ok().unwrap()
    }

    pub fn plain_value(&mut self, position: &Position) -> Game {
        if let Some(&value) = self.values.get(position) {
            return value;
        }
        let [left, right] = Player::BOTH.map(|player| {
            self.options(position, player).iter().map(|option| self.plain_value(option)).collect::<Vec<_>>()
        });
        let value = self.engine.game_of(&left, &right).unwrap();
        self.values.insert(position.clone(), value);
        value
    }

    fn plain_ordinal_sum(&mut self, base: &Position, top: Game) -> Game {
        let [left, right] = Player::BOTH.map(|player| {
            let mut side: Vec<_> = self.options(base, player).iter().map(|option| self.plain_value(option)).collect();
            let above = self.engine.options(top, player).unwrap();
            side.extend(above.into_iter().map(|option| self.plain_ordinal_sum(base, option)));
            side
        });
        self.engine.game_of(&left, &right).unwrap()
    }

    fn plain_misere(&mut self, position: &Position, player: Player) -> bool {
        if let Some(&wins) = self.misere.get(&(position.clone(), player)) {
            return wins;
        }
        let options = self.options(position, player);
        let wins = options.is_empty() || options.iter().any(|option| !self.plain_misere(option, player.opponent()));
        self.misere.insert((position.clone(), player), wins);
        wins
    }

    /// Asserts that who wins (alone, and with a few games added), the winning moves and the value are those of plain search.
    pub fn assert_agrees(&mut self, position: &Position) {
        let value = self.plain_value(position);
        let (star, one) = (self.engine.nimber(1).unwrap(), self.engine.game_of(&[Game::ZERO], &[]).unwrap());
        let others = [[Game::ZERO, star], [Game::ZERO, one], [one, Game::ZERO], [Game::ZERO; 2]]
            .map(|[left, right]| self.engine.game_of(&[left], &[right]).unwrap());
        for player in Player::BOTH {
            for rest in [Game::ZERO, one, self.engine.negative(one).unwrap()].into_iter().chain(others) {
                let expected = self.engine.wins_moving_first(self.engine.add(value, rest).unwrap(), player).unwrap();
                if let Some(rules) = position.shortcuts() {
                    assert_eq!(
                        rules.wins(&self.engine, &self.solver, rest, player).unwrap().unwrap_or(expected),
                        expected
                    );
                }
                let sum = Position::sum([position.clone(), Position::plain(rest)]);
                assert_eq!(Search::new(&mut self.it).wins(&sum, player, Convention::Normal).ok(), Some(expected));
            }
            let misere = self.plain_misere(position, player);
            assert_eq!(Search::new(&mut self.it).wins(position, player, Convention::Misere).ok(), Some(misere));
            for convention in [Convention::Normal, Convention::Misere] {
                let mut expected = self.options(position, player);
                expected.retain(|option| match convention {
                    Convention::Normal => {
                        let value = self.plain_value(option);
                        !self.engine.wins_moving_first(value, player.opponent()).unwrap()
                    }
                    Convention::Misere => !self.plain_misere(option, player.opponent()),
                });
                let found = Search::new(&mut self.it).winning_moves(position, player, convention, true).ok().unwrap();
                let found: Vec<_> = found.iter().map(|winning| winning.made_in(position)).collect();
                assert!(
                    found.iter().all(|option| expected.contains(option))
                        && expected.iter().all(|option| found.contains(option))
                );
            }
        }
        if position.is_impartial() {
            let heap = Search::new(&mut self.it).misere_grundy(position).ok().flatten().unwrap();
            let balanced = Position::sum([position.clone(), Position::new(super::nim::Nim(heap))]);
            assert!(!self.plain_misere(&balanced, Player::Left));
        }
        for top in others.into_iter().chain([one]) {
            let expected = self.plain_ordinal_sum(position, top);
            assert_eq!(Search::new(&mut self.it).ordinal_sum(position, top).ok(), Some(expected));
        }
        assert_eq!(Search::new(&mut self.it).value(position).ok(), Some(value));
    }
}
