//! Partizan misère play in a universe: the order, sums and simplest forms.
//!
//! A game is simplified as in Siegel, *On the general dead-ending universe of partizan games*, where an option that reverses through
//! an end leaves a tombstone, and the result is unique. A tombstone that is needed is then replaced by the simplest option that
//! does its work, so that every form is an ordinary game of its universe.

mod listing;
#[cfg(test)]
mod tests;
mod witness;

use super::{Held, Id, Shelf};
use crate::platform::budget::{Budget, Computed, Halt};
use crate::platform::support::hashing::hash_words;
use crate::platform::support::sort::{sort_by_key, sorted};
use crate::theory::maintenance::Maintenance;
use crate::theory::short::Player;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Universe {
    All,
    /// In every follower, both players can move or neither.
    Dicot,
    /// A player who cannot move never can again.
    DeadEnding,
}

impl Universe {
    pub const ALL: [Universe; 3] = [Universe::All, Universe::Dicot, Universe::DeadEnding];

    pub fn name(self) -> &'static str {
        ["all", "dicot", "dead_ending"][self as usize]
    }
}

/// What a tree's ends are like. From the bottom, its bits say: Left can never move; nor can Right; it is in each universe.
/// A sum has those that all of its parts have.
#[derive(Clone, Copy)]
pub struct Ends(pub u8);

impl Ends {
    pub const BITS: u32 = 5;

    /// From each player's options'.
    pub fn of(sides: [impl Iterator<Item = Ends>; 2]) -> Ends {
        let [left, right] = sides.map(|side| side.map(|ends| ends.0).reduce(|a, b| a & b));
        let (shared, stuck) =
            (left.unwrap_or(31) & right.unwrap_or(31), u8::from(left.is_none()) | u8::from(right.is_none()) << 1);
        let dead = shared & stuck;
        Ends(dead | shared & (4 | u8::from(left.is_none() == right.is_none()) << 3 | u8::from(dead == stuck) << 4))
    }

    fn is_dead(self, player: Player) -> bool {
        self.0 >> player as u8 & 1 != 0
    }

    pub fn are_in(self, universe: Universe) -> bool {
        self.0 >> (2 + universe as u8) & 1 != 0
    }

    pub fn negative(self) -> Ends {
        Ends(self.0 & !3 | self.0 >> 1 & 1 | (self.0 & 1) << 1)
    }
}

/// A tree that is also a canonical form of normal play, with a short name.
#[derive(Clone, Copy, PartialEq)]
pub enum Name {
    Integer(i32),
    Nimber(u32),
}

/// What a player can do, as bits. A game that the player prefers has them too. The player wins: going first; going first beside
/// any game of the universe in which he has no move; and going first or second if the opponent may pass as often as he likes, or
/// give that right up. The last two are play beside a tall perfect murder, `M(n) = {| 0, M(n - 1)}`.
const WINS: u8 = 1;
const IS_STRONG: u8 = 2;
const OUTLASTS_FIRST: u8 = 4;
const OUTLASTS_SECOND: u8 = 8;

#[derive(Clone, Copy)]
struct Facts {
    powers: [u8; 2],
    ends: Ends,
    name: Option<Name>,
    height: u32,
    /// It depends on the tree alone.
    digest: u64,
    /// Once it is known.
    simplest: Option<Id>,
}

pub type Form = Held<Store>;

pub struct Store {
    pub universe: Universe,
    /// Simplest forms, and the games that were simplified to them.
    trees: IndexMap<[Arc<[Id]>; 2], Facts, FxBuildHasher>,
    order: FxHashMap<[Id; 2], bool>,
    sums: FxHashMap<[Id; 2], Id>,
    negatives: FxHashMap<Id, Id>,
}

impl Shelf<Store> {
    pub fn zero(&self, universe: Universe) -> Form {
        self.zero_of(|| {
            let (trees, order, sums, negatives) = Default::default();
            let mut store = Store { universe, trees, order, sums, negatives };
            store.tree(Default::default());
            store
        })
    }
}

impl Form {
    pub fn universe(&self) -> Universe {
        self.store().universe
    }

    /// In the order in which they are printed.
    pub fn options(&self, player: Player) -> Vec<Form> {
        let options = self.store().listed_options(self.id, player);
        options.into_iter().map(|option| self.with(option)).collect()
    }
}

/// The sides of a game in which the player has the first options, and the opponent the second.
fn oriented<T>(player: Player, mut sides: [T; 2]) -> [T; 2] {
    sides.rotate_left(player as usize);
    sides
}

impl Maintenance for Store {
    type Form = Id;
    type Options = Arc<[Id]>;

    fn options(&self, form: &Id, player: Player) -> Arc<[Id]> {
        self.sides(*form)[player as usize].clone()
    }

    fn prefers(&mut self, budget: &Budget, player: Player, a: &Id, b: &Id) -> Computed<bool> {
        let pair @ [high, low] = oriented(player, [*a, *b]);
        let (above, below) = (self.facts(high).powers, self.facts(low).powers);
        // An end is strong, so this has the proviso in it.
        if high == low || below[0] & !above[0] != 0 || above[1] & !below[1] != 0 {
            return Ok(high == low);
        }
        if let Some(&known) = self.order.get(&pair) {
            return Ok(known);
        }
        budget.reserve_growth(self.order.len(), self.order.capacity(), 1, 16)?;
        let holds = self.is_maintained(budget, &high, &low)?;
        self.order.insert(pair, holds);
        Ok(holds)
    }
}

impl Store {
    const ZERO: Id = 0;

    fn sides(&self, form: Id) -> &[Arc<[Id]>; 2] {
        self.trees.get_index(form as usize).expect("a form is of its store").0
    }

    fn facts(&self, form: Id) -> &Facts {
        &self.trees[form as usize]
    }

    fn has(&self, form: Id, player: Player, power: u8) -> bool {
        self.facts(form).powers[player as usize] & power != 0
    }

    pub fn ends(&self, form: Id) -> Ends {
        self.facts(form).ends
    }

    pub fn name(&self, form: Id) -> Option<Name> {
        self.facts(form).name
    }

    pub fn birthday(&self, form: Id) -> u32 {
        self.facts(form).height
    }

    pub fn wins_first(&self, form: Id, player: Player) -> bool {
        self.has(form, player, WINS)
    }

    /// What forms are listed by.
    pub fn rank(&self, form: Id) -> (u32, bool, usize, u64) {
        let (facts, [left, right]) = (self.facts(form), self.sides(form));
        (facts.height, facts.name.is_none(), left.len() + right.len(), facts.digest)
    }

    pub fn listed_options(&self, form: Id, player: Player) -> Vec<Id> {
        let mut options = self.sides(form)[player as usize].to_vec();
        sort_by_key(&mut options, |&option| self.rank(option));
        options
    }

    /// Those that follow from the player's own options.
    fn first_powers(&self, player: Player, options: &[Id]) -> u8 {
        let wins = options.is_empty() || options.iter().any(|&option| !self.wins_first(option, player.opponent()));
        let outlasts = self.universe == Universe::DeadEnding
            && (options.is_empty() || options.iter().any(|&option| self.has(option, player, OUTLASTS_SECOND)));
        let is_strong = match self.universe {
            Universe::All => options.is_empty(),
            Universe::Dicot => wins,
            // Perfect murders are the worst dead ends, and the taller the worse (Larsson, Milley, Nowakowski, Renault and Santos).
            Universe::DeadEnding => wins && outlasts,
        };
        (u8::from(wins) * WINS) | (u8::from(is_strong) * IS_STRONG) | (u8::from(outlasts) * OUTLASTS_FIRST)
    }

    fn name_of(&self, [left, right]: &[Arc<[Id]>; 2]) -> Option<Name> {
        match (&left[..], &right[..]) {
            ([], []) => Some(Name::Integer(0)),
            (&[less], []) if let Some(Name::Integer(n @ 0..)) = self.name(less) => Some(Name::Integer(n + 1)),
            ([], &[more]) if let Some(Name::Integer(n @ ..=0)) = self.name(more) => Some(Name::Integer(n - 1)),
            _ => {
                let is_heap = |(&option, size)| option == Store::ZERO || self.name(option) == Some(Name::Nimber(size));
                (left == right && left[0] == Store::ZERO && left.iter().zip(0..).all(is_heap))
                    .then_some(Name::Nimber(left.len() as u32))
            }
        }
    }

    /// The game with just these options.
    fn tree(&mut self, sides: [Vec<Id>; 2]) -> Id {
        let sides: [Arc<[Id]>; 2] = sides.map(|side| sorted(side).into());
        if let Some(known) = self.trees.get_index_of(&sides) {
            return known as Id;
        }
        let powers = Player::BOTH.map(|player| {
            let first = self.first_powers(player, &sides[player as usize]);
            let outlasts = first & (IS_STRONG | OUTLASTS_FIRST) == IS_STRONG | OUTLASTS_FIRST
                && sides[player.opponent() as usize].iter().all(|&option| self.has(option, player, OUTLASTS_FIRST));
            first | (u8::from(outlasts) * OUTLASTS_SECOND)
        });
        let digest = |side: &Arc<[Id]>| {
            side.iter().fold(1, |all: u64, &option| all.wrapping_add(self.facts(option).digest >> 1))
        };
        let facts = Facts {
            powers,
            ends: Ends::of(sides.each_ref().map(|side| side.iter().map(|&option| self.ends(option)))),
            name: self.name_of(&sides),
            height: sides
                .iter()
                .flat_map(|side| side.iter())
                .map(|&option| self.birthday(option) + 1)
                .max()
                .unwrap_or(0),
            digest: hash_words(&sides.each_ref().map(digest)),
            simplest: None,
        };
        self.trees.insert_full(sides, facts).0 as Id
    }

    /// A reply to the player's option that leaves him no better off than in the game.
    pub fn reversal(&mut self, budget: &Budget, player: Player, game: Id, option: Id) -> Computed<Option<Id>> {
        for reply in self.options(&option, player.opponent()).iter() {
            if self.prefers(budget, player, &game, reply)? {
                return Ok(Some(*reply));
            }
        }
        Ok(None)
    }

    /// The options that are neither dominated nor reversible, and whether they need a tombstone beside them.
    fn essential_options(&mut self, budget: &Budget, player: Player, game: Id) -> Computed<(Vec<Id>, bool)> {
        let (mut pending, mut kept, mut seen) =
            (self.options(&game, player).to_vec(), Vec::new(), FxHashSet::default());
        while let Some(option) = pending.pop() {
            match self.reversal(budget, player, game, option)? {
                Some(reply) if seen.insert(reply) => pending.extend(self.options(&reply, player).iter()),
                Some(_) => {}
                None => kept.push(option),
            }
        }
        let kept = if seen.is_empty() { kept } else { self.undominated(budget, player, kept)? };
        let is_weakened = self.has(game, player, IS_STRONG) && self.first_powers(player, &kept) & IS_STRONG == 0;
        Ok((kept, is_weakened))
    }

    /// The next taller perfect murder, in which the player has no move.
    fn taller_murder(&mut self, budget: &Budget, player: Player, murder: Id) -> Computed<Id> {
        self.game(budget, oriented(player, [Vec::new(), vec![Store::ZERO, murder]]))
    }

    /// The simplest option that reverses through an end.
    fn waiting_move(&mut self, budget: &Budget, player: Player, game: Id) -> Computed<Id> {
        let (mut murder, own) =
            (Store::ZERO, if self.universe == Universe::Dicot { vec![Store::ZERO] } else { Vec::new() });
        while own.is_empty() && !self.prefers(budget, player, &game, &murder)? {
            murder = self.taller_murder(budget, player, murder)?;
        }
        self.game(budget, oriented(player, [own, vec![murder]]))
    }

    /// The simplest form of a game of the universe, whose options are simplest forms.
    pub fn game(&mut self, budget: &Budget, mut sides: [Vec<Id>; 2]) -> Computed<Id> {
        budget.reserve_growth(self.trees.len(), self.trees.capacity(), 2, 192)?;
        if self.trees.len() >= Id::MAX as usize / 2 {
            return Err(Halt::StoreFull);
        }
        budget.spend(16)?;
        for (player, side) in Player::BOTH.into_iter().zip(&mut sides) {
            *side = self.undominated(budget, player, sorted(side.drain(..)).into_iter().dedup().collect())?;
        }
        let game = self.tree(sides.clone());
        if let Some(known) = self.facts(game).simplest {
            return Ok(known);
        }
        let mut must_wait = [false; 2];
        for player in Player::BOTH {
            (sides[player as usize], must_wait[player as usize]) = self.essential_options(budget, player, game)?;
        }
        for player in Player::BOTH {
            let (own, other) = (player as usize, player.opponent() as usize);
            let may_end = match self.universe {
                Universe::All => true,
                Universe::Dicot => sides[other].is_empty(),
                Universe::DeadEnding => {
                    !must_wait[other] && sides[other].iter().all(|&option| self.ends(option).is_dead(player))
                }
            };
            must_wait[own] |= sides[own].is_empty() && !may_end;
        }
        for player in Player::BOTH.into_iter().filter(|&player| must_wait[player as usize]) {
            sides[player as usize].push(self.waiting_move(budget, player, game)?);
        }
        let simplest = self.tree(sides);
        [game, simplest].into_iter().for_each(|tree| self.trees[tree as usize].simplest = Some(simplest));
        Ok(simplest)
    }

    pub fn sum(&mut self, budget: &Budget, a: Id, b: Id) -> Computed<Id> {
        let pair = [a.min(b), a.max(b)];
        if let Some(&known) = self.sums.get(&pair).or((pair[0] == Store::ZERO).then_some(&pair[1])) {
            return Ok(known);
        }
        let mut side = |player| {
            let (of_a, of_b) = (self.options(&a, player), self.options(&b, player));
            let pairs = of_a.iter().map(|&option| (option, b)).chain(of_b.iter().map(|&option| (a, option)));
            pairs.map(|(x, y)| budget.deeper(|| self.sum(budget, x, y))).collect::<Computed<_>>()
        };
        let sides = [side(Player::Left)?, side(Player::Right)?];
        let sum = self.game(budget, sides)?;
        budget.reserve_growth(self.sums.len(), self.sums.capacity(), 1, 16)?;
        self.sums.insert(pair, sum);
        Ok(sum)
    }

    /// The players change places. This is the inverse, if there is any.
    pub fn negative(&mut self, budget: &Budget, form: Id) -> Computed<Id> {
        if let Some(&known) = self.negatives.get(&form) {
            return Ok(known);
        }
        let mut side = |player| {
            self.options(&form, player)
                .iter()
                .map(|&option| budget.deeper(|| self.negative(budget, option)))
                .collect::<Computed<_>>()
        };
        let sides = [side(Player::Right)?, side(Player::Left)?];
        let negative = self.game(budget, sides)?;
        self.negatives.extend([(form, negative), (negative, form)]);
        Ok(negative)
    }
}
