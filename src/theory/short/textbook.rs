//! The operators of the theory by their definitions in Siegel's book, for tests to compare the engine with.
//!
//! Nothing here knows of cores, translation or closed forms. Of the engine it uses only the options of a game, the game
//! with given options, and the group's sum, negative and order, which are themselves defined here and in `reference`.

use super::{Engine, Game, Player};
use crate::theory::number::{RBig, rational};
use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};

/// A huge integer or many ups cannot be played to the end. After so many moves the engine's answer is taken instead,
/// which leaves a test of the step of an induction.
const MOVES_FOLLOWED: usize = 24;

pub struct Textbook<'a> {
    engine: &'a Engine,
    moves_made: Cell<usize>,
    games: RefCell<HashMap<(&'static str, Vec<Game>), Game>>,
    freezing_points: RefCell<HashMap<Game, [RBig; 2]>>,
    walls: RefCell<HashMap<(Game, Player, RBig), RBig>>,
}

impl<'a> Textbook<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        Textbook {
            engine,
            moves_made: Cell::default(),
            games: RefCell::default(),
            freezing_points: RefCell::default(),
            walls: RefCell::default(),
        }
    }

    fn remembered(&self, name: &'static str, operands: &[Game], definition: impl FnOnce() -> Game) -> Game {
        let key = (name, operands.to_vec());
        if let Some(&known) = self.games.borrow().get(&key) {
            return known;
        }
        let result = crate::platform::budget::with_stack(definition);
        self.games.borrow_mut().insert(key, result);
        result
    }

    /// For a recursion that goes on through numbers or ups, however large.
    fn followed(
        &self,
        name: &'static str,
        operands: &[Game],
        by_engine: impl FnOnce() -> crate::platform::budget::Computed<Game>,
        definition: impl FnOnce() -> Game,
    ) -> Game {
        self.remembered(name, operands, || {
            let made = self.moves_made.replace(self.moves_made.get() + 1);
            let result = if made < MOVES_FOLLOWED { definition() } else { by_engine().unwrap() };
            self.moves_made.set(made);
            result
        })
    }

    pub fn options(&self, game: Game, player: Player) -> Vec<Game> {
        self.engine.options(game, player).unwrap().to_vec()
    }

    fn all_options(&self, game: Game) -> Vec<Game> {
        Player::BOTH.map(|player| self.options(game, player)).concat()
    }

    fn braces(&self, side: impl Fn(Player) -> Vec<Game>) -> Game {
        self.engine.game_of(&side(Player::Left), &side(Player::Right)).unwrap()
    }

    fn mapped(&self, game: Game, change: impl Fn(Game, Player) -> Game) -> Game {
        self.braces(|player| self.options(game, player).into_iter().map(|option| change(option, player)).collect())
    }

    /// `game + bonus` for Left, and `game - bonus` for Right.
    fn paid(&self, game: Game, bonus: Game, player: Player) -> Game {
        self.engine.add(game, self.engine.signed(bonus, player).unwrap()).unwrap()
    }

    fn minus(&self, a: Game, b: Game) -> Game {
        self.paid(a, b, Player::Right)
    }

    fn le(&self, a: Game, b: Game) -> bool {
        self.engine.le(a, b).unwrap()
    }

    fn integer(&self, n: i64) -> Game {
        self.engine.number(&n.into())
    }

    fn number(&self, game: Game) -> RBig {
        assert!(game.is_number());
        self.engine.rational(game.left_stop())
    }

    pub fn at_most(&self, a: Game, b: Game) -> bool {
        let truth = |truth: bool| self.integer(truth.into());
        let answer = self.followed(
            "order",
            &[a, b],
            || self.engine.le(a, b).map(truth),
            || {
                let left_wins = self.options(a, Player::Left).into_iter().any(|option| self.at_most(b, option));
                truth(!left_wins && !self.options(b, Player::Right).into_iter().any(|option| self.at_most(option, a)))
            },
        );
        answer != Game::ZERO
    }

    pub fn sum(&self, a: Game, b: Game) -> Game {
        let side = |player| {
            let in_a = self.options(a, player).into_iter().map(|option| self.sum(option, b));
            in_a.chain(self.options(b, player).into_iter().map(|option| self.sum(a, option))).collect()
        };
        self.followed("sum", &[a, b], || self.engine.add(a, b), || self.braces(side))
    }

    pub fn negative(&self, game: Game) -> Game {
        let side = |player: Player| {
            self.options(game, player.opponent()).into_iter().map(|option| self.negative(option)).collect()
        };
        self.followed("negative", &[game], || self.engine.negative(game), || self.braces(side))
    }

    pub fn multiple(&self, count: i64, game: Game) -> Game {
        let player = if count < 0 { Player::Right } else { Player::Left };
        (0..count.abs()).fold(Game::ZERO, |total, _| self.paid(total, game, player))
    }

    /// So many copies of `unit`, if `game` is an integer. Only a few can be added up one by one.
    fn copies(&self, game: Game, unit: Game) -> Option<Game> {
        let count = self.engine.as_integer(game)?;
        Some(match i8::try_from(&count) {
            Ok(few) => self.multiple(few.into(), unit),
            Err(_) => self.engine.multiple(&count, unit).unwrap(),
        })
    }

    pub fn ordinal_sum(&self, base: Game, top: Game) -> Game {
        let side = |player| {
            let in_top = self.options(top, player).into_iter().map(|option| self.ordinal_sum(base, option));
            in_top.chain(self.options(base, player)).collect()
        };
        self.followed("ordinal sum", &[base, top], || self.engine.ordinal_sum(base, top), || self.braces(side))
    }

    pub fn birthday(&self, game: Game) -> Game {
        let by_engine = || Ok(self.engine.number(&self.engine.birthday(game)?.into()));
        self.followed("birthday", &[game], by_engine, || {
            let days = self.all_options(game).into_iter().map(|option| self.number(self.birthday(option)) + RBig::ONE);
            self.engine.number(&days.max().unwrap_or_default())
        })
    }

    pub fn followers(&self, game: Game) -> HashSet<Game> {
        let (mut found, mut pending) = (HashSet::new(), vec![game]);
        while let Some(follower) = pending.pop() {
            if found.insert(follower) {
                pending.extend(self.all_options(follower));
            }
        }
        found
    }

    /// A canonical form is a number if its options are, and Left's are below Right's.
    pub fn is_number(&self, game: Game) -> bool {
        let [left, right] = Player::BOTH.map(|player| self.options(game, player));
        left.iter().chain(&right).all(|option| option.is_number())
            && itertools::iproduct!(&left, &right).all(|(&low, &high)| !self.le(high, low))
    }

    pub fn is_nimber(&self, game: Game) -> bool {
        let is_impartial = |follower| {
            let [left, right] = Player::BOTH.map(|player| HashSet::<Game>::from_iter(self.options(follower, player)));
            left == right
        };
        self.followers(game).into_iter().all(is_impartial)
    }

    pub fn is_all_small(&self, game: Game) -> bool {
        let can_move = |follower| Player::BOTH.map(|player| !self.options(follower, player).is_empty());
        self.followers(game).into_iter().map(can_move).all(|[left, right]| left == right)
    }

    /// The player's best among their options' values.
    fn best(&self, game: Game, player: Player, value: impl Fn(Game) -> RBig) -> RBig {
        let values = self.options(game, player).into_iter().map(value);
        if player == Player::Left { values.max() } else { values.min() }.unwrap()
    }

    pub fn stop(&self, game: Game, player: Player) -> RBig {
        if game.is_number() {
            return self.number(game);
        }
        self.number(self.remembered(player.name(), &[game], || {
            self.engine.number(&self.best(game, player, |option| self.stop(option, player.opponent())))
        }))
    }

    fn scaffold(&self, game: Game, player: Player, t: &RBig) -> RBig {
        let best = self.best(game, player, |option| self.wall(option, player.opponent(), t));
        if player == Player::Left { best - t } else { best + t }
    }

    /// The player's stop in the game cooled by `t`.
    pub fn wall(&self, game: Game, player: Player, t: &RBig) -> RBig {
        let key = (game, player, t.clone());
        if let Some(known) = self.walls.borrow().get(&key) {
            return known.clone();
        }
        let [temperature, mean] = self.freezing_point(game);
        let x = if game.is_number() || *t > temperature { mean } else { self.scaffold(game, player, t) };
        self.walls.borrow_mut().insert(key, x.clone());
        x
    }

    /// The temperature and the mean: the least tax at which the scaffolds meet, and where.
    pub fn freezing_point(&self, game: Game) -> [RBig; 2] {
        if game.is_number() {
            let x = self.number(game);
            return [-RBig::ONE / RBig::from(x.denominator().clone()), x];
        }
        if let Some(known) = self.freezing_points.borrow().get(&game) {
            return known.clone();
        }
        let gap = |t: &RBig| self.scaffold(game, Player::Left, t) - self.scaffold(game, Player::Right, t);
        // The gap never widens, and the temperature is dyadic, so a search of the tree of numbers finds it. Whole
        // degrees can be too many to walk through, so the search counts in a unit that is above the temperature.
        let mut unit = RBig::ONE;
        while gap(&unit) > RBig::ZERO {
            unit *= RBig::from(2);
        }
        let is_past = |t: RBig| t > RBig::ZERO && gap(&(t - rational::unit(200))) <= RBig::ZERO;
        let t = self.path_to(|x| gap(&(x * &unit)) > RBig::ZERO, |x| is_past(x * &unit)).1 * unit;
        let point = [t.clone(), self.scaffold(game, Player::Left, &t)];
        self.freezing_points.borrow_mut().insert(game, point.clone());
        point
    }

    pub fn cool(&self, game: Game, t: Game) -> Game {
        self.remembered("cool", &[game, t], || match self.freezing_point(game) {
            [temperature, mean] if self.number(t) > temperature => self.engine.number(&mean),
            _ => self.mapped(game, |option, player| self.paid(self.cool(option, t), t, player.opponent())),
        })
    }

    pub fn heat(&self, game: Game, t: Game) -> Game {
        if game.is_number() {
            return game;
        }
        self.remembered("heat", &[game, t], || {
            self.mapped(game, |option, player| self.paid(self.heat(option, t), t, player))
        })
    }

    pub fn overheat(&self, game: Game, s: Game, t: Game) -> Game {
        self.remembered("overheat", &[game, s, t], || {
            let heated = || self.mapped(game, |option, player| self.paid(self.overheat(option, s, t), t, player));
            self.copies(game, s).unwrap_or_else(heated)
        })
    }

    fn all_incentives(&self, game: Game, player: Player) -> Vec<Game> {
        let gain = |option| if player == Player::Left { self.minus(option, game) } else { self.minus(game, option) };
        self.options(game, player).into_iter().map(gain).collect()
    }

    pub fn incentives(&self, game: Game, player: Player) -> HashSet<Game> {
        let all = self.all_incentives(game, player);
        all.iter().copied().filter(|&gain| all.iter().all(|&other| other == gain || !self.le(gain, other))).collect()
    }

    /// Reversible and dominated options go, with every comparison made up to an infinitesimal.
    pub fn reduced_canonical_form(&self, game: Game) -> Game {
        if self.stop(game, Player::Left) == self.stop(game, Player::Right) {
            return self.engine.number(&self.stop(game, Player::Left));
        }
        let nearly_prefers = |player, a, b| {
            let gain = if player == Player::Left { self.minus(a, b) } else { self.minus(b, a) };
            self.stop(gain, Player::Right) >= RBig::ZERO
        };
        let side = |player: Player| {
            let (mut pending, mut kept) = (self.options(game, player), Vec::new());
            while let Some(option) = pending.pop().map(|option| self.reduced_canonical_form(option)) {
                let replies = if option.is_number() { Vec::new() } else { self.options(option, player.opponent()) };
                if let Some(reply) = replies.into_iter().find(|&reply| nearly_prefers(player, game, reply)) {
                    pending.extend(if reply.is_number() { vec![reply] } else { self.options(reply, player) });
                } else if !kept.iter().any(|&other| nearly_prefers(player, other, option)) {
                    kept.retain(|&other| !nearly_prefers(player, option, other));
                    kept.push(option);
                }
            }
            kept
        };
        self.remembered("reduced", &[game], || self.braces(side))
    }

    pub fn companion(&self, game: Game) -> Game {
        let side = |player| {
            let wins_second =
                if player == Player::Left { self.le(Game::ZERO, game) } else { self.le(game, Game::ZERO) };
            let companions = self.options(game, player).into_iter().map(|option| self.companion(option));
            companions.chain(wins_second.then_some(Game::ZERO)).collect()
        };
        self.followed("companion", &[game], || self.engine.companion(game), || self.braces(side))
    }

    pub fn norton_product(&self, game: Game, unit: Game) -> Game {
        let side = |player| {
            let incentives = Player::BOTH.map(|player| self.all_incentives(unit, player)).concat();
            let option = |(option, &incentive)| {
                self.paid(self.paid(self.norton_product(option, unit), unit, player), incentive, player)
            };
            itertools::iproduct!(self.options(game, player), &incentives).map(option).collect()
        };
        self.remembered("norton", &[game, unit], || self.copies(game, unit).unwrap_or_else(|| self.braces(side)))
    }

    pub fn conway_product(&self, a: Game, b: Game) -> Game {
        let option = |(x, y)| {
            let both = self.paid(self.conway_product(x, b), self.conway_product(a, y), Player::Left);
            self.minus(both, self.conway_product(x, y))
        };
        let side = |player: Player| {
            let alike = itertools::iproduct!(self.options(a, Player::Left), self.options(b, player));
            let unlike = itertools::iproduct!(self.options(a, Player::Right), self.options(b, player.opponent()));
            alike.chain(unlike).map(option).collect()
        };
        self.followed("conway", &[a, b], || self.engine.conway_product(a, b), || self.braces(side))
    }

    /// Whether `weight` ups differ from `game` by less than an up, beside a star that is remote for both.
    pub fn has_atomic_weight(&self, game: Game, weight: Game) -> bool {
        let (up, star) = (self.up_sum(1), self.engine.nimber(16).unwrap());
        let error = self.minus(game, self.norton_product(weight, up));
        self.le(self.minus(star, up), error) && self.le(error, self.paid(star, up, Player::Left))
    }

    /// `^[n]`, which is `{^[n - 1] | *}`.
    pub fn up_sum(&self, n: usize) -> Game {
        let star = self.braces(|_| vec![Game::ZERO]);
        (0..n).fold(Game::ZERO, |last, _| self.engine.game_of(&[last], &[star]).unwrap())
    }

    pub fn up_power(&self, n: usize) -> Game {
        self.minus(self.up_sum(n), self.up_sum(n - 1))
    }

    /// The signs on the way down the tree of numbers to the first that is neither below nor above, and that number.
    pub fn path_to(&self, is_below: impl Fn(&RBig) -> bool, is_above: impl Fn(&RBig) -> bool) -> (Vec<bool>, RBig) {
        let (mut signs, mut x, mut step) = (Vec::new(), RBig::ZERO, RBig::ONE);
        while is_below(&x) || is_above(&x) {
            signs.push(is_below(&x));
            if step < RBig::ONE || signs[0] != is_below(&x) {
                step /= RBig::from(2);
            }
            x = if is_below(&x) { x + &step } else { x - &step };
        }
        (signs, x)
    }
}
