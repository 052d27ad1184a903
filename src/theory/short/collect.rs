//! Freeing the canonical forms and large numbers that nothing refers to.
//!
//! Whatever is kept stays where it is, so games that were marked mean what they did. Any other game's word is
//! meaningless afterwards, so no computation may be in progress, and no cache outside the engine may hold one.

use super::store::{Header, SYMBOLIC_WORDS};
use super::{Dyadic, Engine, Game};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// The games that are to be kept.
#[derive(Default)]
pub struct Marks {
    /// Each with its length in words.
    cores: FxHashMap<u32, u32>,
    numbers: FxHashSet<Dyadic>,
}

impl Marks {
    /// Keeps a game and its followers.
    pub fn keep(&mut self, engine: &Engine, game: Game) {
        let mut pending = smallvec::SmallVec::<[Game; 16]>::from_elem(game, 1);
        while let Some(game) = pending.pop() {
            let header = engine.header(game);
            let stops = [game.left_stop(), header.right_stop()];
            self.numbers.extend(stops.into_iter().filter(|stop| stop.fixed().is_none()));
            let length = if header.is_symbolic() { SYMBOLIC_WORDS as u32 } else { 1 + header.options() as u32 };
            if !game.is_number() && self.cores.insert(game.core(), length).is_none() && !header.is_symbolic() {
                let options = &engine.store.arena.at(game.core())[1..length as usize];
                pending.extend(options.iter().map(|word| Game(word.load(Relaxed))));
            }
        }
    }
}

impl Header {
    fn options(self) -> usize {
        super::Player::BOTH.into_iter().map(|player| self.count(player)).sum()
    }
}

impl Engine {
    /// Frees all but the marked games, and empties the engine's caches. It does nothing while the engine has a sibling.
    pub fn collect(&mut self, marks: Marks) {
        let Some(store) = Arc::get_mut(&mut self.store) else { return };
        store.keep_cores(|core| marks.cores.contains_key(&core), self.budget.limits());
        store.numbers.get_mut().retain(|index| marks.numbers.contains(&Dyadic::at_index(index)));
        let symbols = store.symbols.get_mut();
        symbols.retain(|_, core| marks.cores.contains_key(core));
        symbols.shrink_to_fit();
        for (index, &core) in symbols.values().enumerate() {
            // The options are listed again when they are next needed.
            store.arena.at(core)[1].store(0, Relaxed);
            store.arena.at(core)[2].store(index as u64, Relaxed);
        }
        let mut records: Vec<_> = marks.cores.into_iter().map(|(core, length)| core..core + length).collect();
        records.sort_unstable_by_key(|record| record.start);
        store.arena.keep_only(&records);
        let fresh = self.sibling();
        *self = Engine { budget: std::mem::take(&mut self.budget), ..fresh };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theory::number::RBig;

    /// Games with large and small stops, ups and stars, made the same way each time.
    fn sample(engine: &Engine, seed: u64) -> Vec<Game> {
        let mut random = fastrand::Rng::with_seed(seed);
        let number = |n: i64| engine.number(&(RBig::from(n) / RBig::from(4)));
        let mut games = vec![Game::ZERO, engine.up_star(crate::theory::short::UpStar::new(seed % 5, 3u8)).unwrap()];
        games.extend((0..4).map(|_| number(random.i64(-900_000..900_000))));
        for _ in 0..12 {
            let mut side = || [0; 2].map(|_| games[random.usize(..games.len())]);
            games.push(engine.game_of(&side(), &side()).unwrap());
        }
        games.push(engine.add(games[1], games[8]).unwrap());
        games
    }

    #[test]
    fn marked_games_survive_and_the_room_of_the_rest_is_used_again() {
        let (mut engine, mut kept, mut sizes) = (Engine::default(), Vec::new(), Vec::new());
        for round in 0..20 {
            (0..30).for_each(|seed| drop(sample(&engine, 1000 + 30 * round + seed)));
            kept.push(sample(&engine, round));
            sizes.push(engine.store.arena.words_used());
            let mut marks = Marks::default();
            kept.iter().flatten().for_each(|&game| marks.keep(&engine, game));
            engine.collect(marks);
            assert!((0..).zip(&kept).all(|(seed, games)| sample(&engine, seed) == *games));
        }
        assert!(sizes[19] < 5 * sizes[0], "{sizes:?}");
    }
}
