//! Fast searches, on all cores, for positions that fit in a few machine words.
//!
//! A ruleset's closed form hands such positions to its [`Kernel`]. Larger ones are searched move by move until
//! their parts fit.

mod nimbers;
mod outcome;
mod proofs;
pub mod spelled;
mod threads;
mod value;

use crate::platform::budget::Computed;
use crate::platform::concurrent_map::{ConcurrentMap, View};
use crate::platform::support::hashing::Identity;
use crate::search::Solver;
use crate::search::checkpoints::Checkpoints;
use crate::theory::short::{Engine, Game, Player};
use std::sync::Arc;

pub use threads::{Turn, race};

/// A game on *parts*: connected pieces of a position, in a normal form, in `N` words.
///
/// Equal kernels share their tables, until the store is collected or memory is short. Only values need to be right here, so a kernel may
/// leave out moves that a theorem shows to be dominated, and replace a part by any other of equal value.
pub trait Kernel<const N: usize>: Identity + Eq + std::hash::Hash + Clone + Send + Sync {
    /// Whether both players have the same moves. If so, only Left's are asked for.
    const IMPARTIAL: bool = false;
    /// Whether every part is infinitesimal.
    const ALL_SMALL: bool = Self::IMPARTIAL;
    /// Whether impartial parts are searched by [proof numbers](proofs). That pays where a few moves win far more easily than the rest.
    const USES_PROOF_NUMBERS: bool = false;
    /// Parts up to this [`Kernel::size`] are given exact values in a search for who wins.
    const SMALL: u32;

    /// For each of the player's moves: lists what it leaves, then calls [`Sums::end`]. If `ranked`, the likeliest
    /// to win should come first.
    fn moves(&self, part: &[u64; N], player: Player, ranked: bool, options: &mut Sums<N>);

    /// At least the number of moves that can still be made in the part.
    fn size(&self, part: &[u64; N]) -> u32;

    /// How hard an impartial part is to search, at about 16 for each move that it has. Easy options are tried first.
    fn difficulty(&self, part: &[u64; N]) -> u32 {
        16 * self.size(part)
    }

    /// As bits, the Grundy values that a theorem leaves possible for an impartial part.
    fn possible_values(&self, _part: &[u64; N]) -> u64 {
        u64::MAX
    }
}

#[derive(Clone, Copy)]
struct Term<const N: usize> {
    part: [u64; N],
    negated: bool,
}

/// A list of sums of parts, each plus a whole number or, in an impartial game, a heap.
#[derive(Clone, Default)]
pub struct Sums<const N: usize> {
    terms: Vec<Term<N>>,
    /// For each finished sum, where its terms end, and its whole number.
    ends: Vec<(u32, i16)>,
    whole: i16,
    /// For [`spelled`] parts: the bytes of all the terms, and where each one's end.
    spellings: Vec<u8>,
    spelling_ends: Vec<usize>,
}

impl<const N: usize> Sums<N> {
    /// Adds a part, or its negative, to the sum being listed.
    #[inline]
    pub fn part(&mut self, part: [u64; N], negated: bool) {
        self.terms.push(Term { part, negated });
    }

    /// Adds free moves to the sum being listed: Left's, or if negative Right's.
    #[inline]
    pub fn whole(&mut self, moves: i16) {
        self.whole += moves;
    }

    /// Adds a heap of Nim to the sum being listed, in an impartial game.
    #[inline]
    pub fn heap(&mut self, size: i16) {
        self.whole ^= size;
    }

    #[inline]
    pub fn end(&mut self) {
        self.ends.push((self.terms.len() as u32, std::mem::take(&mut self.whole)));
    }

    /// The terms and the whole number of a finished sum.
    #[inline]
    fn sum(&self, index: usize) -> (std::ops::Range<usize>, i16) {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before].0);
        (start as usize..self.ends[index].0 as usize, self.ends[index].1)
    }

    /// Drops all but the first `count` sums.
    #[inline]
    fn truncate(&mut self, count: usize) {
        self.ends.truncate(count);
        self.terms.truncate(self.ends.last().map_or(0, |&(end, _)| end as usize));
        self.spelling_ends.truncate(self.terms.len());
        self.spellings.truncate(self.spelling_ends.last().copied().unwrap_or(0));
    }

    /// The one sum that `list` lists. It need not call [`Sums::end`].
    pub fn of(list: impl FnOnce(&mut Self)) -> Self {
        let mut sums = Sums::default();
        list(&mut sums);
        sums.ends.clear();
        sums.end();
        sums
    }
}

/// The numbers of the questions in [`Checkpoints`]. That of who wins has the player added.
const VALUE: u64 = 0;
const RULED_OUT: u64 = 1;
const WINS: u64 = 2;

/// Whether one player, moving first, wins a part plus a game.
type Verdicts = ConcurrentMap<{ outcome::KEY_WORDS }>;

struct Tables<const N: usize> {
    values: Arc<ConcurrentMap<N>>,
    /// The Grundy values that each impartial part is known not to have.
    ruled_out: Arc<ConcurrentMap<N>>,
    verdicts: [Arc<Verdicts>; 2],
    /// Proof numbers, by a hash. They only ever change the order of moves.
    estimates: Arc<ConcurrentMap<1>>,
}

/// One thread's search.
struct Worker<'a, K, const N: usize> {
    kernel: &'a K,
    engine: &'a Engine,
    turn: &'a Turn<'a>,
    values: View<N>,
    ruled_out: View<N>,
    estimates: View<1>,
    verdicts: [View<{ outcome::KEY_WORDS }>; 2],
    checkpoints: Option<&'a Checkpoints>,
    /// The options of every part on the way down from the root, after the root itself.
    sums: Sums<N>,
}

fn search<K: Kernel<N>, const N: usize, T: Send>(
    kernel: &K,
    engine: &Engine,
    solver: &Solver,
    root: &Sums<N>,
    question: impl Fn(&mut Worker<K, N>) -> Computed<T> + Sync,
) -> Computed<T> {
    let limits = engine.budget.limits();
    let tables = solver.workspace(kernel, || Tables::<N> {
        values: ConcurrentMap::new(limits),
        ruled_out: ConcurrentMap::new(limits),
        estimates: ConcurrentMap::new(limits),
        verdicts: [ConcurrentMap::new(limits), ConcurrentMap::new(limits)],
    });
    let Tables { values, ruled_out, verdicts, estimates } = &*tables;
    let checkpoints = Checkpoints::of(kernel, engine, solver)?;
    race(engine, solver.threads, &|engine, turn| {
        let sums = root.clone();
        question(&mut Worker {
            kernel,
            engine,
            turn,
            values: View::new(values),
            ruled_out: View::new(ruled_out),
            estimates: View::new(estimates),
            verdicts: verdicts.each_ref().map(View::new),
            checkpoints: checkpoints.as_deref(),
            sums,
        })
    })
}

/// The value of a sum of parts, made with [`Sums::of`].
pub fn value<K: Kernel<N>, const N: usize>(
    kernel: &K,
    engine: &Engine,
    solver: &Solver,
    root: &Sums<N>,
) -> Computed<Game> {
    search(kernel, engine, solver, root, |worker| worker.value_of_sum(0))
}

/// Whether `player` wins a sum of parts plus `rest`, moving first.
pub fn wins<K: Kernel<N>, const N: usize>(
    kernel: &K,
    engine: &Engine,
    solver: &Solver,
    root: &Sums<N>,
    rest: Game,
    player: Player,
) -> Computed<bool> {
    search(kernel, engine, solver, root, |worker| worker.wins_sum(0, rest, player))
}
