//! Positions: games that keep their moves as they are. One is plain data, which threads can share.

use super::scoring::Stake;
use super::{Counters, Nature, Provenance, Ruleset, Searched, Shortcuts};
use crate::platform::budget::{Budget, Computed, dispose, with_stack};
use crate::platform::support::hashing::hash_words;
use crate::theory::number::UBig;
use crate::theory::short::{Engine, Game, Player};
use std::any::Any;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// `==` is sameness: the same ruleset and arguments, and for sums the same summands in any order.
#[derive(Clone)]
pub struct Position(Arc<Node>);

#[derive(Clone)]
struct Node {
    shape: Shape,
    digest: u64,
    /// See [`Ruleset::variant`].
    variant: u64,
    /// That of its least faithful part, even one that was dropped as zero. Sameness ignores this.
    provenance: Provenance,
    /// Only the language looks at this. It is here so that a value with a position stays two words long.
    shown: Shown,
    nature: Nature,
}

/// How a position prints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shown {
    AsValue,
    /// As in a set, or when taken from one.
    AsWritten,
}

#[derive(Clone)]
pub enum Shape {
    Rules(Arc<dyn Ruleset>),
    /// A value, with the moves of its canonical form.
    Plain(Game),
    /// Options as written, which are not those of a canonical form.
    Form([Vec<Position>; 2]),
    /// Two or more summands, none of them a sum or empty.
    Sum(Vec<Position>),
    /// The negative of a position of a ruleset or a form.
    Negative(Position),
}

pub(super) fn unordered_digest(positions: &[Position]) -> u64 {
    positions.iter().fold(0, |total: u64, position| total.wrapping_add(hash_words(&[position.digest()])))
}

pub fn joint_variant(start: u64, positions: &[Position]) -> u64 {
    let variants = positions.iter().map(Position::variant).filter(|&variant| variant != 0);
    variants.fold(start, |total, variant| hash_words(&[total, variant]) | 1)
}

/// Whether two lists have the same members, equally often.
pub(super) fn same_members(mine: &[Position], theirs: &[Position]) -> bool {
    if mine.len() != theirs.len() || mine == theirs {
        return mine.len() == theirs.len();
    }
    let mut surplus = rustc_hash::FxHashMap::<&Position, isize>::default();
    for (a, b) in mine.iter().zip(theirs) {
        *surplus.entry(a).or_default() += 1;
        *surplus.entry(b).or_default() -= 1;
    }
    surplus.values().all(|&count| count == 0)
}

impl Position {
    pub(super) fn from_shape(shape: Shape) -> Position {
        let digest = match &shape {
            Shape::Rules(rules) if rules.is_empty() => 0,
            Shape::Rules(rules) => rules.digest(),
            Shape::Plain(game) => game.to_bits(),
            Shape::Form([left, right]) => hash_words(&[unordered_digest(left), unordered_digest(right)]),
            Shape::Sum(summands) => unordered_digest(summands),
            Shape::Negative(position) => !position.digest(),
        };
        let variant = match &shape {
            Shape::Rules(rules) => rules.variant(),
            Shape::Plain(_) => 0,
            Shape::Form([left, right]) => joint_variant(joint_variant(0, left), right),
            Shape::Sum(summands) => joint_variant(0, summands),
            Shape::Negative(position) => position.variant(),
        };
        let nature = match &shape {
            Shape::Rules(rules) => rules.nature(),
            Shape::Plain(_) | Shape::Form(_) => Nature::Short,
            Shape::Sum(summands) => summands.iter().map(Position::nature).max().unwrap_or_default(),
            Shape::Negative(inner) => inner.nature(),
        };
        Position(Arc::new(Node {
            shape,
            digest,
            variant,
            provenance: Provenance::WRITTEN,
            shown: Shown::AsValue,
            nature,
        }))
    }

    pub fn new(rules: impl Ruleset) -> Position {
        Position::from_shape(Shape::Rules(Arc::new(rules)))
    }

    pub fn plain(game: Game) -> Position {
        Position::from_shape(Shape::Plain(game))
    }

    /// The least faithful of its parts'.
    #[inline]
    pub fn provenance(&self) -> Provenance {
        self.0.provenance
    }

    /// The same position, made from something of this provenance.
    #[inline]
    pub fn made_from(mut self, provenance: Provenance) -> Position {
        if provenance.distance() > self.provenance().distance() {
            Arc::make_mut(&mut self.0).provenance = provenance;
        }
        self
    }

    pub fn shown(&self) -> Shown {
        self.0.shown
    }

    #[inline]
    pub fn show_as(&mut self, shown: Shown) {
        if self.shown() != shown {
            Arc::make_mut(&mut self.0).shown = shown;
        }
    }

    #[inline]
    pub fn shown_as(mut self, shown: Shown) -> Position {
        self.show_as(shown);
        self
    }

    /// The least faithful provenance among them.
    pub fn joint_provenance<'a>(positions: impl IntoIterator<Item = &'a Position>) -> Provenance {
        positions.into_iter().fold(Provenance::WRITTEN, |joint, position| joint.and(position.provenance()))
    }

    /// Sums are flat, and an empty heap or a zero is no summand.
    pub fn sum(positions: impl IntoIterator<Item = Position>) -> Position {
        let (mut summands, mut empty, mut provenance) = (Vec::new(), None, Provenance::WRITTEN);
        for position in positions {
            provenance = provenance.and(position.provenance());
            match position.shape() {
                Shape::Sum(inner) => summands.extend_from_slice(inner),
                Shape::Plain(Game::ZERO) => {}
                _ if position.is_empty() => empty = empty.or(Some(position)),
                _ => summands.push(position),
            }
        }
        if summands.iter().any(Position::is_scoring) {
            Stake::gather(&mut summands);
        }
        let sum = match summands.len() {
            0 => empty.unwrap_or_else(|| Position::plain(Game::ZERO)),
            1 => summands.swap_remove(0),
            _ => Position::from_shape(Shape::Sum(summands)),
        };
        sum.made_from(provenance)
    }

    /// [`Position::sum`] for as many positions as a user cares to give.
    pub fn long_sum(positions: impl IntoIterator<Item = Position>, budget: &Budget) -> Computed<Position> {
        let mut halted = Ok(());
        let sum = Position::sum(positions.into_iter().take_while(|_| {
            halted = budget.tick();
            halted.is_ok()
        }));
        halted.map(|()| sum)
    }

    /// Adds `other`, in place if nothing else holds this sum, so that a long sum is not copied for every term.
    pub fn add(&mut self, other: &Position, budget: &Budget) -> Computed<()> {
        let (more, provenance) = (other.summands(), self.provenance().and(other.provenance()));
        if let Some(Node { shape: Shape::Sum(summands), digest, variant, provenance: own, nature, .. }) =
            Arc::get_mut(&mut self.0)
            && other.nature().max(*nature) != Nature::Scoring
        {
            budget.reserve_growth(summands.len(), summands.capacity(), more.len(), size_of::<Position>())?;
            summands.extend_from_slice(more);
            *digest = digest.wrapping_add(unordered_digest(more));
            *variant = joint_variant(*variant, more);
            (*own, *nature) = (provenance, other.nature().max(*nature));
        } else {
            budget.reserve(2 * (size_of_val(self.summands()) + size_of_val(more)))?;
            *self = Position::sum([self.clone(), other.clone()]);
        }
        Ok(())
    }

    pub fn negative(&self, engine: &Engine) -> Computed<Position> {
        let negative = match self.shape() {
            Shape::Rules(rules) if rules.is_impartial() => self.clone(),
            Shape::Plain(game) => Position::plain(engine.negative(*game)?),
            Shape::Sum(summands) => {
                let negated = |summand: &Position| engine.budget.tick().and_then(|()| summand.negative(engine));
                Position::sum(summands.iter().map(negated).collect::<Computed<Vec<_>>>()?)
            }
            Shape::Negative(position) => position.clone(),
            Shape::Rules(_) if let Some(stake) = self.stake() => {
                Position::new(Stake { points: -&stake.points, ..stake.clone() })
            }
            Shape::Rules(_) | Shape::Form(_) => Position::from_shape(Shape::Negative(self.clone())),
        };
        Ok(negative.made_from(self.provenance()))
    }

    #[inline]
    pub fn shape(&self) -> &Shape {
        &self.0.shape
    }

    #[inline]
    pub fn digest(&self) -> u64 {
        self.0.digest
    }

    /// Tells this copy of the position from all others that exist at the same time.
    pub fn address(&self) -> *const () {
        Arc::as_ptr(&self.0).cast()
    }

    #[inline]
    pub fn variant(&self) -> u64 {
        self.0.variant
    }

    /// Whether no script can tell the two apart, even by the order of their summands.
    pub fn is_identical(&self, other: &Position) -> bool {
        self.provenance().distance() == other.provenance().distance() && self.has_identical_shape(other)
    }

    fn has_identical_shape(&self, other: &Position) -> bool {
        let all =
            |a: &[Position], b: &[Position]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_identical(b));
        Arc::ptr_eq(&self.0, &other.0)
            || (self.digest(), self.variant()) == (other.digest(), other.variant())
                && with_stack(|| match (self.shape(), other.shape()) {
                    (Shape::Rules(a), Shape::Rules(b)) => a.is_identical(&**b),
                    (Shape::Plain(a), Shape::Plain(b)) => a == b,
                    (Shape::Form(a), Shape::Form(b)) => all(&a[0], &b[0]) && all(&a[1], &b[1]),
                    (Shape::Sum(a), Shape::Sum(b)) => all(a, b),
                    (Shape::Negative(a), Shape::Negative(b)) => a.is_identical(b),
                    _ => false,
                })
    }

    /// A hash for tables that go by [`Position::plays_like`].
    #[inline]
    pub(super) fn tree_hash(&self) -> u64 {
        hash_words(&[self.digest() ^ self.variant()])
    }

    /// Whether the two are sure to have one game tree, so that what a search finds of one holds for the other.
    #[inline]
    pub(super) fn plays_like(&self, other: &Position) -> bool {
        if self.variant() | other.variant() == 0 { self == other } else { self.has_identical_shape(other) }
    }

    /// The position as one of the ruleset `R`, if it is.
    #[inline]
    pub fn rules<R: Ruleset>(&self) -> Option<&R> {
        if let Shape::Rules(rules) = self.shape() { (&**rules as &dyn Any).downcast_ref() } else { None }
    }

    /// The n of a position that has just the moves of `*n`, and so is that in every way of playing.
    pub fn as_nimber(&self, engine: &Engine) -> Option<UBig> {
        match self.shape() {
            Shape::Plain(game) => engine.as_nimber(*game),
            _ => self.as_counters().map(|heap| heap.count().clone()),
        }
    }

    pub fn as_counters(&self) -> Option<&dyn Counters> {
        self.shortcuts()?.as_counters()
    }

    #[inline]
    pub fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        if let Shape::Rules(rules) = self.shape() { rules.shortcuts() } else { None }
    }

    /// Whether anything else holds this copy.
    pub(super) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    fn is_empty(&self) -> bool {
        match self.shape() {
            Shape::Rules(rules) => rules.is_empty(),
            shape => matches!(shape, Shape::Plain(Game::ZERO)),
        }
    }

    /// Whether each summand's ruleset says that it is impartial.
    pub fn is_impartial(&self) -> bool {
        self.summands().iter().all(|summand| matches!(summand.shape(), Shape::Rules(rules) if rules.is_impartial()))
    }

    /// That of the summand which is furthest from a short game. A form has only short options.
    #[inline]
    pub fn nature(&self) -> Nature {
        self.0.nature
    }

    /// Fails unless the players take turns, and the last move decides.
    #[inline]
    pub fn insist_on_turns(&self) -> Searched<()> {
        match self.nature() {
            Nature::Scoring => Err(super::scoring::HAS_SCORE),
            Nature::Complimenting => Err(super::complimenting::MISPLACED),
            _ => Ok(()),
        }
    }

    pub fn is_loopy(&self) -> bool {
        self.nature() == Nature::Loopy
    }

    pub fn summands(&self) -> &[Position] {
        match self.shape() {
            Shape::Sum(summands) => summands,
            _ if self.is_empty() => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The sum with one summand replaced.
    pub fn with_summand(&self, index: usize, replacement: Position) -> Position {
        let summands = self.summands();
        let (before, after) = (summands[..index].iter().cloned(), summands[index + 1..].iter().cloned());
        let sum =
            if summands.len() == 1 { replacement } else { Position::sum(before.chain([replacement]).chain(after)) };
        sum.made_from(self.provenance())
    }

    /// The position under any minus sign, and the player whose moves there are `player`'s here.
    pub fn unsigned(&self, player: Player) -> (&Position, Player) {
        if let Shape::Negative(position) = self.shape() { (position, player.opponent()) } else { (self, player) }
    }
}

impl PartialEq for Position {
    #[inline]
    fn eq(&self, other: &Position) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || self.digest() == other.digest()
                && with_stack(|| match (self.shape(), other.shape()) {
                    _ if self.is_empty() || other.is_empty() => self.is_empty() && other.is_empty(),
                    (Shape::Rules(a), Shape::Rules(b)) => {
                        crate::platform::support::hashing::Identity::same(&**a, &**b as &dyn Any)
                    }
                    (Shape::Plain(a), Shape::Plain(b)) => a == b,
                    (Shape::Form(a), Shape::Form(b)) => same_members(&a[0], &b[0]) && same_members(&a[1], &b[1]),
                    (Shape::Sum(a), Shape::Sum(b)) => same_members(a, b),
                    (Shape::Negative(a), Shape::Negative(b)) => a == b,
                    _ => false,
                })
    }
}

impl Eq for Position {}

impl std::fmt::Debug for Position {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Position({:x})", self.digest())
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest().hash(state);
    }
}

/// A position as the key of what is found about its game tree.
#[derive(Clone)]
pub struct ByTree(pub Position);

impl PartialEq for ByTree {
    fn eq(&self, other: &ByTree) -> bool {
        self.0.plays_like(&other.0)
    }
}

impl Eq for ByTree {}

impl Hash for ByTree {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.tree_hash().hash(state);
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        dispose(std::mem::replace(&mut self.shape, Shape::Plain(Game::ZERO)));
    }
}
