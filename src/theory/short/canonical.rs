//! Reducing a game to canonical form: dominated options, the simplicity rule, reversible options.

use super::stops::Stops;
use super::{Dyadic, Engine, Game, Options, Player};
use crate::platform::budget::{Computed, Halt};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::RefCell;
use std::ops::Bound;

/// Comparisons with the game being reduced, which has no id to cache them by.
pub(super) type Scratch = RefCell<FxHashMap<(Game, Player), bool>>;

/// Shallower comparisons with a draft are cheaper to repeat than to remember.
const REMEMBER_FROM_DEPTH: u32 = 3;

/// A game that is known not to be a number, and not yet interned.
struct Draft<'a> {
    sides: &'a [Options; 2],
    stops: Stops,
}

impl Engine {
    /// The canonical form of the game with these options, Left's first. The lists are used up.
    pub fn game(&self, sides: &mut [Options; 2]) -> Computed<Game> {
        for player in Player::BOTH {
            self.drop_dominated(&mut sides[player as usize], player)?;
        }
        self.game_of_undominated(sides)
    }

    pub fn game_of(&self, left: &[Game], right: &[Game]) -> Computed<Game> {
        self.game(&mut [left.into(), right.into()])
    }

    /// The same for the options of a canonical form that is neither a number nor ups and a star.
    pub(super) fn game_of_canonical(&self, sides: &mut [Options; 2]) -> Computed<Game> {
        match self.best_stop(&sides[0], Player::Left).zip(self.best_stop(&sides[1], Player::Right)) {
            Some((left, right)) => self.intern(sides, Stops { at: [left.0, right.0], attained: [left.1, right.1] }),
            None => self.game(sides),
        }
    }

    /// Whether there is an interval of numbers to choose the simplest from, for the game with these options.
    /// If not, adding a number to every option adds it to the game: the number translation theorem.
    pub(super) fn leaves_an_interval(&self, sides: &[Options; 2]) -> bool {
        let (left, right) = (self.best_stop(&sides[0], Player::Left), self.best_stop(&sides[1], Player::Right));
        left.zip(right).is_none_or(|((left, _), (right, _))| self.below(left, right))
    }

    fn game_of_undominated(&self, sides: &mut [Options; 2]) -> Computed<Game> {
        let (left, right) = (self.best_stop(&sides[0], Player::Left), self.best_stop(&sides[1], Player::Right));
        let stops = match (left, right) {
            (Some((left, by_left)), Some((right, by_right)))
                if self.below(right, left) || left == right && (by_left || by_right) =>
            {
                Stops { at: [left, right], attained: [by_left, by_right] }
            }
            // Some number is better for each player than all of their options: the simplicity rule.
            _ => {
                let bound = |stop: Option<(Dyadic, bool)>| {
                    stop.map_or(
                        Bound::Unbounded,
                        |(stop, attained)| if attained { Bound::Excluded(stop) } else { Bound::Included(stop) },
                    )
                };
                return Ok(Game::number(self.simplest(bound(left), bound(right))));
            }
        };
        if !self.scratch.borrow().is_empty() {
            let mut scratch = self.scratch.borrow_mut();
            scratch.clear();
            scratch.shrink_to(256);
        }
        for player in Player::BOTH {
            let bypassed = match self.bypass_reversible(&Draft { sides, stops }, player) {
                // The replies in a wide nimber cannot be listed, but {0|*n} is known to be ups and a star.
                Err(Halt::TooManyOptions) => return self.recognise_up_star(sides)?.ok_or(Halt::TooManyOptions),
                bypassed => bypassed?,
            };
            if let Some(mut bypassed) = bypassed {
                self.drop_dominated(&mut bypassed, player)?;
                sides[player as usize] = bypassed;
            }
        }
        if stops.at[0] == stops.at[1]
            && let Some(symbolic) = self.recognise_up_star(sides)?
        {
            return Ok(symbolic);
        }
        self.intern(sides, stops)
    }

    /// Keeps one of each option that no other is at least as good as.
    #[inline(always)]
    pub fn drop_dominated(&self, side: &mut Options, player: Player) -> Computed<()> {
        match player {
            _ if side.len() < 2 => Ok(()),
            Player::Left => self.keep_best::<true>(side),
            Player::Right => self.keep_best::<false>(side),
        }
    }

    fn keep_best<const LEFT: bool>(&self, side: &mut Options) -> Computed<()> {
        type Ranked = (i64, Game, Stops);
        let pair = |better: Ranked, worse: Ranked| if LEFT { (worse, better) } else { (better, worse) };
        let dominates = |better: Ranked, worse: Ranked| {
            let (low, high) = pair(better, worse);
            self.le_given(low.1, low.2, high.1, high.2)
        };
        let rank = |&option: &Game| {
            let stops = self.stops(option);
            let total = stops.fixed().map_or(0, |[left, right]| left + right);
            (if LEFT { -total } else { total }, option, stops)
        };
        let mut ranked: SmallVec<[Ranked; 32]> = side.iter().map(rank).collect();
        // Most options fall to the one with the best stops, by their stops alone, and need no sorting.
        let best = ranked.iter().copied().min_by_key(|ranked| ranked.0).unwrap_or(ranked[0]);
        ranked.retain(|&mut other| {
            let (low, high) = pair(best, other);
            let by_stops = self.le_by_stops(low.2, high.2);
            if by_stops.is_none() && other.1 != best.1 {
                self.comparisons.prefetch(low.1, high.1);
            }
            other.1 != best.1 && by_stops != Some(true)
        });
        ranked.sort_unstable_by_key(|ranked| (ranked.0, ranked.1.0));
        ranked.dedup_by_key(|ranked| ranked.1);
        let mut kept = SmallVec::<[Ranked; 16]>::from_slice(&[best]);
        'options: for &option in &ranked {
            self.budget.spend(kept.len())?;
            for &other in &kept {
                if dominates(other, option)? {
                    continue 'options;
                }
            }
            for index in (0..kept.len()).rev() {
                if dominates(option, kept[index])? {
                    kept.remove(index);
                }
            }
            kept.push(option);
        }
        side.clear();
        side.extend(kept.iter().map(|kept| kept.1));
        Ok(())
    }

    /// The player's options with every reversible one bypassed, or `None` if none is reversible.
    fn bypass_reversible(&self, draft: &Draft, player: Player) -> Computed<Option<Options>> {
        let mut pending = Options::from_slice(&draft.sides[player as usize]);
        let (mut kept, mut changed) = (Options::new(), false);
        let mut reversed = rustc_hash::FxHashSet::default();
        while let Some(option) = pending.pop() {
            self.budget.tick()?;
            match self.reversing_reply(draft, option, player)? {
                None => kept.push(option),
                Some(reply) => {
                    changed = true;
                    // Different options can reverse through one reply, whose options are wanted only once.
                    if pending.len() + kept.len() < 32 || reversed.insert(reply) {
                        pending.extend(self.options(reply, player)?);
                    }
                }
            }
        }
        Ok(changed.then_some(kept))
    }

    /// A number is left alone. If it reversed it would be beyond the draft's far stop, and so dominated.
    #[inline]
    fn reversing_reply(&self, draft: &Draft, option: Game, player: Player) -> Computed<Option<Game>> {
        let opponent = player.opponent();
        let node = match self.node(option) {
            // Every reply in a number plus a wide nimber stops at that number. Past the draft's stop, none reverses.
            Err(Halt::TooManyOptions) if option.left_stop() != draft.stops.at[opponent as usize] => {
                let is_past =
                    self.below(draft.stops.at[opponent as usize], option.left_stop()) == (player == Player::Left);
                return if is_past { Ok(None) } else { Err(Halt::TooManyOptions) };
            }
            node => node?,
        };
        for reply in node.side(opponent) {
            if self.prefers_to_draft(opponent, reply, draft, 0)? {
                return Ok(Some(reply));
            }
        }
        Ok(None)
    }

    /// Whether `player` likes `game` at least as much as the draft.
    #[inline]
    fn prefers_to_draft(&self, player: Player, game: Game, draft: &Draft, depth: u32) -> Computed<bool> {
        let (low, high) =
            if player == Player::Left { (draft.stops, self.stops(game)) } else { (self.stops(game), draft.stops) };
        if let Some(answer) = self.le_by_stops(low, high) {
            return Ok(answer);
        }
        if depth < REMEMBER_FROM_DEPTH {
            return self.play_against_draft(player, game, draft, depth);
        }
        if let Some(&known) = self.scratch.borrow().get(&(game, player)) {
            return Ok(known);
        }
        let answer = self.budget.deeper(|| self.play_against_draft(player, game, draft, depth))?;
        self.scratch.borrow_mut().insert((game, player), answer);
        Ok(answer)
    }

    fn play_against_draft(&self, player: Player, game: Game, draft: &Draft, depth: u32) -> Computed<bool> {
        for &option in &draft.sides[player as usize] {
            if self.prefers(player, option, game)? {
                return Ok(false);
            }
        }
        let opponent = player.opponent();
        for reply in self.node(game)?.side(opponent) {
            if self.prefers_to_draft(opponent, reply, draft, depth + 1)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
