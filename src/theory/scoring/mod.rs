//! Guaranteed scoring games: their order, sums and reduced forms.
//!
//! The comparison test and the reductions are those of Larsson, Neto, Nowakowski and Santos, *Guaranteed scoring games* (2016).

use crate::platform::budget::{Budget, Computed};
use crate::platform::support::hashing::hash_words;
use crate::platform::support::sort::sort_by_key;
use crate::theory::maintenance::Maintenance;
use crate::theory::number::RBig;
use crate::theory::short::Player;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;
use std::sync::Arc;

/// What a player has in a game: options, or else the score if play ends on that player's turn.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Side<T> {
    Atom(RBig),
    Options(Vec<T>),
}

impl<T> Side<T> {
    pub fn options(&self) -> &[T] {
        if let Side::Options(options) = self { options } else { &[] }
    }

    pub fn atom(&self) -> Option<&RBig> {
        if let Side::Atom(score) = self { Some(score) } else { None }
    }

    pub fn try_map<U, E>(&self, convert: impl FnMut(&T) -> Result<U, E>) -> Result<Side<U>, E> {
        Ok(match self {
            Side::Atom(score) => Side::Atom(score.clone()),
            Side::Options(options) => Side::Options(options.iter().map(convert).collect::<Result<_, _>>()?),
        })
    }
}

/// A score as the player sees it, so that more is better. Doing this twice gives the score back.
pub fn signed(score: &RBig, player: Player) -> RBig {
    if player == Player::Left { score.clone() } else { -score }
}

/// A hash-consed core plus some points, so that games which differ only in those share all results.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Form {
    core: usize,
    points: RBig,
}

impl Form {
    pub fn number(points: RBig) -> Form {
        Form { core: 0, points }
    }

    pub fn as_number(&self) -> Option<&RBig> {
        (self.core == 0).then_some(&self.points)
    }

    fn plus(&self, points: &RBig) -> Form {
        Form { core: self.core, points: &self.points + points }
    }
}

type Sides = [Side<Form>; 2];

fn shifted(side: &Side<Form>, points: &RBig) -> Side<Form> {
    match side {
        Side::Atom(score) => Side::Atom(score + points),
        Side::Options(options) => Side::Options(options.iter().map(|option| option.plus(points)).collect()),
    }
}

/// Each pair is Left's and Right's, [`signed`].
struct Facts {
    /// The score that the player can get moving first, and second, if the opponent may pass.
    first: [RBig; 2],
    second: [RBig; 2],
    worst_atom: [RBig; 2],
    /// It depends on the tree alone, and so gives an order to options.
    digest: u64,
}

pub struct Store {
    /// In each, Left's first score is zero.
    cores: IndexMap<Arc<Sides>, Facts, FxBuildHasher>,
    order: FxHashMap<(usize, Form), bool>,
    sums: FxHashMap<[usize; 2], Form>,
    negatives: FxHashMap<usize, Form>,
}

/// About what a core or a remembered result takes.
const BYTES_PER_ENTRY: usize = 256;

impl Default for Store {
    fn default() -> Store {
        let (cores, order, sums, negatives) = Default::default();
        let mut store = Store { cores, order, sums, negatives };
        store.as_written([Side::Atom(RBig::ZERO), Side::Atom(RBig::ZERO)]);
        store
    }
}

impl Maintenance for Store {
    type Form = Form;
    type Options = Vec<Form>;

    fn options(&self, form: &Form, player: Player) -> Vec<Form> {
        if let Side::Options(options) = self.side(form, player) { options } else { Vec::new() }
    }

    fn prefers(&mut self, budget: &Budget, player: Player, a: &Form, b: &Form) -> Computed<bool> {
        let (high, low) = if player == Player::Left { (a, b) } else { (b, a) };
        if high.core == low.core {
            return Ok(high.points >= low.points);
        }
        let score = |form, player| self.score_despite_passes(form, player);
        if score(high, Player::Left) < score(low, Player::Left)
            || score(high, Player::Right) > score(low, Player::Right)
        {
            return Ok(false);
        }
        let key = (high.core, low.plus(&-&high.points));
        if let Some(&known) = self.order.get(&key) {
            return Ok(known);
        }
        budget.reserve_growth(self.order.len(), self.order.capacity(), 1, BYTES_PER_ENTRY)?;
        let holds = self.is_maintained(budget, high, low)?;
        self.order.insert(key, holds);
        Ok(holds)
    }
}

impl Store {
    pub fn side(&self, form: &Form, player: Player) -> Side<Form> {
        let sides = self.cores.get_index(form.core).expect("a form is of its store").0;
        shifted(&sides[player as usize], &form.points)
    }

    fn fact(&self, form: &Form, player: Player, which: fn(&Facts) -> &[RBig; 2]) -> RBig {
        signed(&form.points, player) + &which(&self.cores[form.core])[player as usize]
    }

    /// The player's [`signed`] score, moving first, if the opponent may pass.
    pub fn score_despite_passes(&self, form: &Form, player: Player) -> RBig {
        self.fact(form, player, |facts| &facts.first)
    }

    fn first_score(&self, side: &Side<Form>, player: Player) -> RBig {
        let replies = side.options().iter().map(|option| self.fact(option, player, |facts| &facts.second));
        side.atom().map_or_else(|| replies.max().unwrap_or_default(), |score| signed(score, player))
    }

    fn worst_atom(&self, sides: &Sides, player: Player) -> RBig {
        let own = sides.iter().filter_map(Side::atom).map(|score| signed(score, player));
        let later =
            sides.iter().flat_map(Side::options).map(|option| self.fact(option, player, |facts| &facts.worst_atom));
        own.chain(later).min().unwrap_or_default()
    }

    fn digest(&self, form: &Form) -> u64 {
        FxBuildHasher.hash_one((self.cores[form.core].digest, form.points.numerator().to_le_bytes()))
    }

    /// The game with just these sides, which must be guaranteed.
    pub fn as_written(&mut self, sides: Sides) -> Form {
        let points = self.first_score(&sides[0], Player::Left);
        let mut sides = sides.map(|side| shifted(&side, &-&points));
        for side in &mut sides {
            if let Side::Options(options) = side {
                sort_by_key(options, |option| (option.points.clone(), self.cores[option.core].digest, option.core));
                options.dedup();
            }
        }
        let core = self.cores.get_index_of(&sides).unwrap_or_else(|| {
            let first = Player::BOTH.map(|player| self.first_score(&sides[player as usize], player));
            let second = Player::BOTH.map(|player| {
                let replies = sides[player.opponent() as usize].options().iter();
                replies
                    .map(|option| self.score_despite_passes(option, player))
                    .fold(first[player as usize].clone(), RBig::min)
            });
            let digests = sides.each_ref().map(|side| match side {
                Side::Atom(score) => FxBuildHasher.hash_one(score.numerator().to_le_bytes()),
                Side::Options(options) => options.iter().fold(1, |all, option| hash_words(&[all, self.digest(option)])),
            });
            let worst_atom = Player::BOTH.map(|player| self.worst_atom(&sides, player));
            self.cores.insert_full(sides.into(), Facts { first, second, worst_atom, digest: hash_words(&digests) }).0
        });
        Form { core, points }
    }

    /// The player's side in a reply that reverses the option, preferring one in which the player has a move.
    pub fn reversal(
        &mut self,
        budget: &Budget,
        player: Player,
        game: &Form,
        option: &Form,
    ) -> Computed<Option<Side<Form>>> {
        let mut found = None;
        for reply in self.side(option, player.opponent()).options() {
            if self.prefers(budget, player, game, reply)? && found.insert(self.side(reply, player)).atom().is_none() {
                break;
            }
        }
        Ok(found)
    }

    /// The options that the player needs, and whether that is just a waiting move which an atom could stand for.
    fn reduced_options(
        &mut self,
        budget: &Budget,
        player: Player,
        game: &Form,
        written: &[Form],
    ) -> Computed<(Vec<Form>, bool)> {
        let (mut pending, mut kept) = (self.undominated(budget, player, written.into())?, Vec::new());
        while let Some(option) = pending.pop() {
            match self.reversal(budget, player, game, &option)? {
                Some(Side::Options(replacements)) => pending.extend(self.undominated(budget, player, replacements)?),
                // It reverses through an end. If it is needed at all, the simplest such option takes its place.
                Some(Side::Atom(_)) => {}
                None => kept.push(option),
            }
        }
        let score = self.score_despite_passes(game, player);
        if kept.iter().any(|option| self.fact(option, player, |facts| &facts.second) == score) {
            return Ok((self.undominated(budget, player, kept)?, false));
        }
        let mut waiting = Form::number(signed(&score, player));
        loop {
            let is_enough = self.prefers(budget, player, game, &waiting)?;
            let mut sides = [Side::Atom(signed(&score, player)), Side::Options(vec![waiting])];
            sides.rotate_left(player as usize);
            waiting = self.as_written(sides);
            if is_enough {
                break;
            }
            budget.spend(16)?;
        }
        kept.push(waiting);
        let kept = self.undominated(budget, player, kept)?;
        let is_lone = kept.len() == 1;
        Ok((kept, is_lone))
    }

    /// The reduced form of a guaranteed game whose options are reduced.
    pub fn game(&mut self, budget: &Budget, mut sides: Sides) -> Computed<Form> {
        budget.reserve_growth(self.cores.len(), self.cores.capacity(), 2, BYTES_PER_ENTRY)?;
        let (game, mut only_waits) = (self.as_written(sides.clone()), [false; 2]);
        for player in Player::BOTH {
            if let Side::Options(options) = &mut sides[player as usize] {
                (*options, only_waits[player as usize]) = self.reduced_options(budget, player, &game, options)?;
            }
        }
        for player in Player::BOTH.into_iter().filter(|&player| only_waits[player as usize]) {
            let score = self.score_despite_passes(&game, player);
            if self.worst_atom(&sides, player) == score {
                sides[player as usize] = Side::Atom(signed(&score, player));
            }
        }
        Ok(self.as_written(sides))
    }

    pub fn sum(&mut self, budget: &Budget, a: &Form, b: &Form) -> Computed<Form> {
        let (cores, points) = ([a.core.min(b.core), a.core.max(b.core)], &a.points + &b.points);
        if cores[0] == 0 {
            return Ok(Form { core: cores[1], points });
        }
        if let Some(known) = self.sums.get(&cores) {
            return Ok(known.plus(&points));
        }
        let [a, b] = cores.map(|core| Form { core, points: RBig::ZERO });
        let mut side = |player| match (self.side(&a, player), self.side(&b, player)) {
            (Side::Atom(x), Side::Atom(y)) => Ok(Side::Atom(x + y)),
            (of_a, of_b) => {
                let pairs = of_a.options().iter().map(|it| (it, &b)).chain(of_b.options().iter().map(|it| (it, &a)));
                pairs.map(|(x, y)| budget.deeper(|| self.sum(budget, x, y))).collect::<Computed<_>>().map(Side::Options)
            }
        };
        let sides = [side(Player::Left)?, side(Player::Right)?];
        let sum = self.game(budget, sides)?;
        Ok(self.sums.entry(cores).or_insert(sum).plus(&points))
    }

    pub fn negative(&mut self, budget: &Budget, form: &Form) -> Computed<Form> {
        if !self.negatives.contains_key(&form.core) {
            let core = Form { core: form.core, points: RBig::ZERO };
            let mut side = |player| match self.side(&core, player) {
                Side::Atom(score) => Ok(Side::Atom(-score)),
                options => options.try_map(|option| budget.deeper(|| self.negative(budget, option))),
            };
            let sides = [side(Player::Right)?, side(Player::Left)?];
            let negative = self.as_written(sides);
            self.negatives.insert(form.core, negative);
        }
        Ok(self.negatives[&form.core].plus(&-&form.points))
    }
}
