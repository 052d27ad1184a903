//! The nodes that all threads share, and how they are laid out and interned.
//!
//! A core is an address in the arena. Its first word is a [`Header`]. An ordinary core's options follow, Left's
//! then Right's, each side sorted by word. A symbolic core (ups and a star) is followed by the address of its
//! options once they have been needed, its index among the symbols, and its star and its count of ups if
//! they fit a word each.

use super::arena::Arena;
use super::numbers::Numbers;
use super::stops::Stops;
use super::{Dyadic, Engine, Game, Options, Player, UpStar};
use crate::platform::budget::{Computed, Halt, Limits};
use crate::platform::concurrent_map::ConcurrentMap;
use crate::platform::support::cpu::prefetch;
use crate::platform::support::hashing::hash_words;
use crate::theory::number::{IBig, RBig, rational};
use hashbrown::HashTable;
use indexmap::IndexMap;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

pub(super) const SYMBOLIC_WORDS: usize = 5;

const SHARDS: usize = 256;
const BLOCK_WORDS: usize = 4096;
const COUNT_BITS: u32 = 14;
const MAX_OPTIONS: usize = (1 << COUNT_BITS) - 1;

#[repr(align(64))]
#[derive(Default)]
struct Shard(Mutex<HashTable<(u32, u32)>>);

pub struct Store {
    pub(super) arena: Arena,
    /// Each ordinary core with 32 bits of its hash, so that growth never reads the arena.
    cores: Box<[Shard]>,
    pub(super) numbers: Mutex<Numbers>,
    pub(super) symbols: Mutex<IndexMap<UpStar, u32, FxBuildHasher>>,
    /// Sums by pair of cores, and negatives by single core.
    pub(super) sums: Arc<ConcurrentMap<1>>,
}

impl Store {
    pub fn new(limits: &Limits) -> Store {
        Store {
            arena: Arena::new(),
            cores: (0..SHARDS).map(|_| Shard::default()).collect(),
            numbers: Mutex::default(),
            symbols: Mutex::default(),
            sums: ConcurrentMap::new(limits),
        }
    }

    /// Forgets all other ordinary cores, and all sums.
    pub(super) fn keep_cores(&mut self, is_kept: impl Fn(u32) -> bool, limits: &Limits) {
        for shard in self.cores.iter_mut().map(|shard| shard.0.get_mut()) {
            shard.retain(|(core, _)| is_kept(*core));
            shard.shrink_to_fit(|&(_, tag)| spread(tag));
        }
        self.sums = ConcurrentMap::new(limits);
    }
}

/// A core's right stop, its counts of options, who attains their stop, and whether it is symbolic or even a nimber.
#[derive(Clone, Copy)]
pub(super) struct Header(pub u64);

impl Header {
    pub const ATTAINED: [u64; 2] = [1 << 60, 1 << 61];
    pub const SYMBOLIC: u64 = 1 << 62;
    pub const NIMBER: u64 = 1 << 63;

    pub fn attained_bits(attained: [bool; 2]) -> u64 {
        u64::from(attained[0]) * Header::ATTAINED[0] + u64::from(attained[1]) * Header::ATTAINED[1]
    }

    fn new(right_stop: Dyadic, sides: &[Options; 2]) -> Computed<Header> {
        let [left, right] = [sides[0].len(), sides[1].len()];
        if left.max(right) > MAX_OPTIONS {
            return Err(Halt::TooManyOptions);
        }
        Ok(Header(u64::from(right_stop.to_bits()) | (left as u64 | (right as u64) << COUNT_BITS) << 32))
    }

    #[inline]
    pub fn right_stop(self) -> Dyadic {
        Dyadic::from_bits(self.0 as u32)
    }

    #[inline]
    pub fn count(self, player: Player) -> usize {
        (self.0 >> (32 + COUNT_BITS * player as u32)) as usize & MAX_OPTIONS
    }

    #[inline]
    pub fn is_symbolic(self) -> bool {
        self.0 & Header::SYMBOLIC != 0
    }
}

/// A game's options, read in place. A number has none here: the number avoidance theorem says that moves in
/// it never matter to a sum or a comparison.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    engine: &'a Engine,
    sides: [&'a [AtomicU64]; 2],
    offset: Dyadic,
}

impl<'a> Node<'a> {
    #[inline]
    pub fn side(self, player: Player) -> impl ExactSizeIterator<Item = Game> + Clone + 'a {
        let (engine, offset) = (self.engine, self.offset);
        self.sides[player as usize].iter().map(move |word| engine.translate(Game(word.load(Relaxed)), offset))
    }
}

impl Engine {
    #[inline]
    pub(super) fn header(&self, game: Game) -> Header {
        Header(self.store.arena.at(game.core())[0].load(Relaxed))
    }

    /// Says that `game` will soon be looked at.
    #[inline]
    pub fn prefetch(&self, game: Game) {
        prefetch(&self.store.arena.at(game.core())[0]);
    }

    #[inline]
    pub fn right_stop(&self, game: Game) -> Dyadic {
        self.plus(game.left_stop(), self.header(game).right_stop())
    }

    #[inline]
    pub fn translate(&self, game: Game, by: Dyadic) -> Game {
        Game::new(game.core(), self.plus(game.left_stop(), by))
    }

    #[inline]
    pub(super) fn node(&self, game: Game) -> Computed<Node<'_>> {
        let mut words = self.store.arena.at(game.core());
        if Header(words[0].load(Relaxed)).is_symbolic() {
            let address = match words[1].load(Acquire) {
                0 => self.expand(game, &words[1])?,
                address => address as u32,
            };
            words = self.store.arena.at(address);
        }
        let header = Header(words[0].load(Relaxed));
        let (left, rest) = words[1..].split_at(header.count(Player::Left));
        Ok(Node { engine: self, sides: [left, &rest[..header.count(Player::Right)]], offset: game.left_stop() })
    }

    #[cold]
    fn expand(&self, symbolic: Game, link: &AtomicU64) -> Computed<u32> {
        let sides = self.up_star_options(symbolic)?;
        let address = self.write(&record(Dyadic::ZERO, &sides)?)?;
        link.store(address.into(), Release);
        Ok(address)
    }

    /// The options of the canonical form, a number's too, in no particular order.
    pub fn options(&self, game: Game, player: Player) -> Computed<Options> {
        if !game.is_number() {
            return Ok(self.node(game)?.side(player).collect());
        }
        let options = rational::options(&self.rational(game.left_stop()));
        Ok(options[player as usize].iter().map(|x| self.number(x)).collect())
    }

    /// The game that is the dyadic `x`.
    pub fn number(&self, x: &RBig) -> Game {
        Game::number(self.dyadic(x))
    }

    pub fn as_integer(&self, game: Game) -> Option<IBig> {
        game.is_number().then(|| self.rational(game.left_stop())).filter(|x| x.is_int()).map(|x| x.into_parts().0)
    }

    pub(super) fn write(&self, words: &[u64]) -> Computed<u32> {
        let (mut start, mut end) = self.block.get();
        if words.len() > (end - start) as usize {
            std::ops::Range { start, end } = self.store.arena.claim(words.len(), words.len().max(BLOCK_WORDS))?;
        }
        self.block.set((start + words.len() as u32, end));
        self.store.arena.at(start).iter().zip(words).for_each(|(slot, &word)| slot.store(word, Relaxed));
        Ok(start)
    }

    /// The game with these options, which are canonical and not those of a number or of ups and a star.
    pub(super) fn intern(&self, sides: &mut [Options; 2], stops: Stops) -> Computed<Game> {
        let [left_stop, right_stop] = stops.at;
        for side in sides.iter_mut() {
            for option in side.iter_mut() {
                *option = Game::new(option.core(), self.minus(option.left_stop(), left_stop));
            }
            side.sort_unstable_by_key(|option| option.0);
        }
        let mut words = record(self.minus(right_stop, left_stop), sides)?;
        words[0] |= Header::attained_bits(stops.attained);
        let hash = hash_words(&words);
        let tag = (hash >> 32) as u32;
        let mut shard = self.store.cores[(hash >> 20) as usize % SHARDS].0.lock();
        let known = shard.find(spread(tag), |&(core, its_tag)| {
            its_tag == tag && self.store.arena.at(core).iter().zip(&words).all(|(its, &mine)| its.load(Relaxed) == mine)
        });
        let core = match known {
            Some(&(core, _)) => core,
            None => {
                let core = self.write(&words)?;
                shard.insert_unique(spread(tag), (core, tag), |&(_, tag)| spread(tag));
                core
            }
        };
        Ok(Game::new(core, left_stop))
    }
}

fn spread(tag: u32) -> u64 {
    u64::from(tag).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn record(right_stop: Dyadic, sides: &[Options; 2]) -> Computed<SmallVec<[u64; 32]>> {
    let mut words = SmallVec::new();
    words.push(Header::new(right_stop, sides)?.0);
    sides.iter().for_each(|side| words.extend(side.iter().map(|option| option.0)));
    Ok(words)
}
