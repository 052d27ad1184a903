//! The scoring games that are no ruleset's: points, and brackets.

use crate::platform::support::hashing::hash_words;
use crate::search::position::{joint_variant, same_members, unordered_digest};
use crate::search::{Moves, Nature, Position, Ruleset, Searched, Solver, Written};
use crate::theory::number::RBig;
use crate::theory::scoring::{Side, signed};
use crate::theory::short::Player;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use std::any::Any;
use std::hash::{BuildHasher, Hash, Hasher};

/// A summand with no moves: Left's points so far. In an option it also has what `scores` and `again` give the mover. A sum has
/// at most one, which is last.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Stake {
    pub points: RBig,
    pub movers: RBig,
    pub is_again: bool,
}

impl Stake {
    pub fn points(points: RBig) -> Position {
        Position::new(Stake { points, ..Stake::default() })
    }

    /// Whether it has a meaning only in an option.
    pub fn is_for_mover(&self) -> bool {
        self.is_again || !self.movers.is_zero()
    }

    /// Makes the stakes among some summands into one.
    pub(in crate::search) fn gather(summands: &mut Vec<Position>) {
        let mut total = Stake::default();
        summands.retain(|summand| {
            let Some(Stake { points, movers, is_again }) = summand.rules() else { return true };
            total = Stake {
                points: &total.points + points,
                movers: &total.movers + movers,
                is_again: total.is_again || *is_again,
            };
            false
        });
        summands.extend((summands.is_empty() || total != Stake::default()).then(|| Position::new(total)));
    }
}

impl Ruleset for Stake {
    /// It is printed as a number.
    fn written(&self) -> Written {
        Written::call("scoring", Vec::new())
    }

    fn nature(&self) -> Nature {
        Nature::Scoring
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        moves.ends_with([self.points.clone(), self.points.clone()]);
        Ok(())
    }
}

impl Position {
    pub fn is_scoring(&self) -> bool {
        self.nature() == Nature::Scoring
    }

    pub fn stake(&self) -> Option<&Stake> {
        self.summands().last()?.rules()
    }

    /// The summands, without any points.
    pub fn games(&self) -> &[Position] {
        &self.summands()[..self.summands().len() - usize::from(self.stake().is_some())]
    }

    /// Left's points so far.
    pub fn points(&self) -> RBig {
        self.stake().map(|stake| stake.points.clone()).unwrap_or_default()
    }

    /// An option that the player has moved to: the position with its points, and whether the turn stays.
    pub fn played_by(self, player: Player) -> (Position, bool) {
        let Some(stake) = self.stake().filter(|stake| stake.is_for_mover()) else { return (self, false) };
        let points = Stake::points(&stake.points + signed(&stake.movers, player));
        (Position::sum(self.games().iter().cloned().chain([points])), stake.is_again)
    }
}

/// Brackets, as they were written.
pub struct Brackets(pub [Side<Position>; 2]);

impl PartialEq for Brackets {
    fn eq(&self, other: &Brackets) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a.atom() == b.atom() && same_members(a.options(), b.options()))
    }
}

impl Eq for Brackets {}

impl Hash for Brackets {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let digest = |side: &Side<Position>| FxBuildHasher.hash_one((side.atom(), unordered_digest(side.options())));
        hash_words(&self.0.each_ref().map(digest)).hash(state);
    }
}

impl Ruleset for Brackets {
    /// It is printed as its options.
    fn written(&self) -> Written {
        Written::call("scoring", Vec::new())
    }

    fn nature(&self) -> Nature {
        Nature::Scoring
    }

    fn is_identical(&self, other: &dyn Any) -> bool {
        let are_alike = |(a, b): (&Side<Position>, &Side<Position>)| {
            (a.atom(), a.options().len()) == (b.atom(), b.options().len())
                && a.options().iter().zip(b.options()).all(|(a, b)| a.is_identical(b))
        };
        other.downcast_ref().is_some_and(|Brackets(other)| self.0.iter().zip(other).all(are_alike))
    }

    fn variant(&self) -> u64 {
        self.0.iter().fold(0, |variant, side| joint_variant(variant, side.options()))
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        moves.ends_with(self.0.each_ref().map(|side| side.atom().cloned().unwrap_or_default()));
        for (player, side) in Player::BOTH.into_iter().zip(&self.0) {
            side.options().iter().try_for_each(|option| moves.add(player, option.clone(), String::new))?;
        }
        Ok(())
    }
}

impl Brackets {
    /// The scoring game with just these sides.
    pub fn position(mut sides: [Side<Position>; 2], solver: &Solver) -> Position {
        if let [Side::Atom(left), Side::Atom(right)] = &sides
            && left == right
        {
            return Stake::points(left.clone());
        }
        for side in &mut sides {
            if let Side::Options(options) = side {
                *options = options.drain(..).unique_by(|option| crate::search::ByTree(option.clone())).collect();
            }
        }
        // Sharing keeps the comparison of deep forms short.
        let form = Position::new(Brackets(sides));
        solver.intern_with([form.digest(), form.variant()], |known| known.is_identical(&form), || form.clone())
    }
}
