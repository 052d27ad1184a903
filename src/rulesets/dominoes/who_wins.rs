//! Who wins a whole Domineering board plus an integer: a search cut short by counting moves. Beside any other game, only the
//! lines of play are followed that the integers on each side of that game leave in doubt.

use super::bits::Board;
use super::bounds::{Prospects, reserves};
use super::parts::undominated;
use super::sifting::{MOST, Sieve};
use crate::platform::budget::Computed;
use crate::platform::concurrent_map::{ConcurrentMap, View};
use crate::platform::support::hashing::hash_words;
use crate::platform::support::sort::sort_few_by_key;
use crate::rulesets::kernel::{Turn, race};
use crate::search::Solver;
use crate::search::checkpoints::{Asked, Checkpoints, decided};
use crate::theory::short::{Engine, Game, Player};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

struct Searcher<'a, const KEY: usize> {
    engine: &'a Engine,
    turn: &'a Turn<'a>,
    verdicts: View<KEY>,
    ties: &'a Ties,
    sieve: Sieve,
    checkpoints: Option<&'a Checkpoints>,
    /// The verdicts beside games that are not integers. They are quickly found again from the others.
    beside: FxHashMap<([u64; KEY], Game), bool>,
}

/// For each direction and starting cell, its place among moves that look equally good.
type Ties = [[u8; 256]; 2];

/// A fixed order makes lines of play meet again. Best are the second line from a wall and every other one after it, then
/// dominoes an even way along, then those nearest a corner.
fn ties<const N: usize, const STRIDE: u32>(board: Board<N, STRIDE>) -> Ties {
    let (_, rows, columns) = board.cornered();
    [false, true].map(|vertical| {
        std::array::from_fn(|cell| {
            let (row, column) = (cell as u32 / STRIDE, cell as u32 % STRIDE);
            let (line, lines, along, length) =
                if vertical { (column, columns, row, rows) } else { (row, rows, column, columns) };
            let (line, along) = (line.min(lines.saturating_sub(line + 1)), along.min(length.saturating_sub(along + 2)));
            (along % 2 * 128 + (1 - line % 2) * 64 + (line * 8 + along).min(63)) as u8
        })
    })
}

/// A position with the player to move, who has `lead` spare moves; a negative lead is the opponent's.
#[derive(Clone, Copy)]
struct State<const N: usize, const STRIDE: u32> {
    board: Board<N, STRIDE>,
    vertical: bool,
    lead: i32,
}

/// Positions with fewer empty cells are too quick to be worth sharing out among threads.
const SHARED_FROM: i32 = 26;
/// So many of the likeliest moves are looked up before any is searched. Each costs a cache miss.
const LOOKED_UP: usize = 4;
/// In the low byte of a rank, which otherwise holds the cell where the domino starts.
const SPARE_MOVE: u8 = u8::MAX;

/// The greatest integer that is at most the game. Leads that no board could make up are all alike.
fn lead_below(engine: &Engine, game: Game) -> Computed<i32> {
    let most = MOST as i32;
    let floor = engine.rational(engine.right_stop(game)).floor().clamp((-most).into(), most.into());
    let lead = i32::try_from(&floor).unwrap_or(0);
    Ok(lead - i32::from(!engine.le(engine.number(&floor.into()), game)?))
}

/// In `rest`, the mover is Left.
pub fn wins<const N: usize, const STRIDE: u32>(
    board: Board<N, STRIDE>,
    vertical: bool,
    rest: Game,
    engine: &Engine,
    solver: &Solver,
) -> Computed<bool> {
    let state = State { board, vertical, lead: 0 };
    match N {
        1 => state.solve::<2>(rest, engine, solver),
        2 => state.solve::<3>(rest, engine, solver),
        _ => state.solve::<4>(rest, engine, solver),
    }
}

impl<const N: usize, const STRIDE: u32> State<N, STRIDE> {
    fn solve<const KEY: usize>(self, rest: Game, engine: &Engine, solver: &Solver) -> Computed<bool> {
        if self.board.is_empty() {
            return engine.wins_moving_first(rest, Player::Left);
        }
        let rules = &("who wins Domineering", N, STRIDE);
        let table = &*solver.workspace(rules, || ConcurrentMap::<KEY>::new(engine.budget.limits()));
        let (ties, checkpoints) = (&ties(self.board), Checkpoints::of(rules, engine, solver)?);
        race(engine, solver.threads, &|engine, turn| {
            let (verdicts, checkpoints) = (View::new(table), checkpoints.as_deref());
            let (sieve, beside) = (Sieve::new(), FxHashMap::default());
            Searcher { engine, turn, verdicts, ties, sieve, checkpoints, beside }.wins_beside(self, rest)
        })
    }

    #[inline(always)]
    fn key<const KEY: usize>(self) -> [u64; KEY] {
        let (normal, transposed) = if self.board.is_empty() { (self.board, false) } else { self.board.normal_form() };
        let mut key = [(self.lead as u64) << 1 | u64::from(self.vertical != transposed); KEY];
        (0..N.min(KEY - 1)).for_each(|word| key[word] = normal.0[word]);
        key
    }

    /// The state after a move, with the lines that only one player can use counted into the lead.
    #[inline(always)]
    fn after(self, start: u8) -> Self {
        let (board, lead) = match start {
            SPARE_MOVE => (self.board, self.lead - 1),
            cell => (self.board ^ Board::cell(cell.into()).dominoes(self.vertical), self.lead),
        };
        let board = board & board.neighbours();
        let ((own, gained), (other, conceded)) = (reserves(board, self.vertical), reserves(board, !self.vertical));
        State { board: board & !(own | other), vertical: !self.vertical, lead: conceded - gained - lead }
    }
}

impl<const KEY: usize> Searcher<'_, KEY> {
    /// In `rest`, the mover is Left.
    fn wins_beside<const N: usize, const STRIDE: u32>(
        &mut self,
        state: State<N, STRIDE>,
        rest: Game,
    ) -> Computed<bool> {
        let engine = self.engine;
        let (rest, state) = (engine.add(rest, engine.number(&state.lead.into()))?, State { lead: 0, ..state });
        // A star with more counters than the board has moves is remote, and all such win alike.
        let remote = state.board.count().cast_unsigned() / 2 + 1;
        let rest = match engine.as_number_and_star(rest) {
            Some((number, star)) if star > remote.into() => engine.translate(engine.nimber(remote.into())?, number),
            _ => rest,
        };
        let key = (state.key(), rest);
        if let Some(&known) = self.beside.get(&key) {
            return Ok(known);
        }
        self.turn.proceed(engine)?;
        let theirs = engine.negative(rest)?;
        let [worst, best] =
            [lead_below(engine, rest)?, -lead_below(engine, theirs)?].map(|lead| State { lead, ..state });
        let wins = if state.board.is_empty() {
            engine.wins_moving_first(rest, Player::Left)?
        } else if !self.wins(best, &best.key())? {
            false
        } else {
            self.wins(worst, &worst.key())? || engine.budget.deeper(|| self.has_a_win_beside(state, rest))?
        };
        engine.budget.reserve_growth(self.beside.len(), self.beside.capacity(), 1, 64)?;
        self.beside.insert(key, wins);
        Ok(wins)
    }

    fn has_a_win_beside<const N: usize, const STRIDE: u32>(
        &mut self,
        state: State<N, STRIDE>,
        rest: Game,
    ) -> Computed<bool> {
        let engine = self.engine;
        let mut starts: Vec<u8> =
            undominated(state.board, state.vertical).cells().map(|it| it.first_index() as u8).collect();
        starts.sort_by_cached_key(|&start| {
            let after = state.board ^ Board::cell(start.into()).dominoes(state.vertical);
            let [own, other] = [state.vertical, !state.vertical].map(|vertical| Prospects::of(after, vertical).promise);
            (other - own, self.ties[usize::from(state.vertical)][usize::from(start)])
        });
        let on_board = starts.into_iter().map(|start| (state.after(start), rest));
        let in_rest = engine
            .options(rest, Player::Left)?
            .into_iter()
            .map(|to| (State { vertical: !state.vertical, ..state }, to));
        let mut replies: Vec<_> = in_rest.collect();
        // A move in a number is hardly ever the best.
        let place = if rest.is_number() { 0 } else { replies.len() };
        replies.splice(place..place, on_board);
        for (reply, rest) in replies {
            if !self.wins_beside(reply, engine.negative(rest)?)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(never)]
    fn wins<const N: usize, const STRIDE: u32>(&mut self, state: State<N, STRIDE>, key: &[u64; KEY]) -> Computed<bool> {
        if let Some(known) = self.verdicts.get(key) {
            return Ok(known != 0);
        }
        self.turn.proceed(self.engine)?;
        let _busy = (state.board.count() >= SHARED_FROM).then(|| self.turn.occupy(hash_words(key)));
        let wins = decided(self.checkpoints, self.engine, Asked::new(0, key), || {
            crate::platform::support::cpu::accelerated(
                #[inline(always)]
                || self.search(state, key),
            )
        })?;
        self.verdicts.insert(&self.engine.budget, key, wins.into())?;
        Ok(wins)
    }

    #[inline(always)]
    fn search<const N: usize, const STRIDE: u32>(
        &mut self,
        state: State<N, STRIDE>,
        key: &[u64; KEY],
    ) -> Computed<bool> {
        let State { board, vertical, lead } = state;
        for start in undominated(board, vertical).cells() {
            let cell = start.first_index() as u8;
            let tie = self.ties[usize::from(vertical)][usize::from(cell)];
            self.sieve.push(board ^ start.dominoes(vertical), lead, u16::from_le_bytes([cell, tie]).into());
        }
        if lead > 0 {
            self.sieve.push(board, lead - 1, 1 << 18 | i32::from(SPARE_MOVE));
        }
        let Some(ranks) = self.sieve.sift::<N, STRIDE>(vertical) else { return Ok(true) };
        sort_few_by_key(ranks, |&rank| rank);
        let starts: SmallVec<[u8; 64]> = ranks.iter().map(|&rank| rank as u8).collect();
        let mut replies = SmallVec::<[(State<N, STRIDE>, [u64; KEY]); 32]>::new();
        let mut order = self.turn.sharing(starts.len());
        // The first move usually wins, so most replies are made only after it has been searched.
        for (made, searched) in [(LOOKED_UP, 1), (starts.len(), starts.len())] {
            let first = replies.len();
            for &start in starts.iter().take(made).skip(first) {
                let reply = state.after(start);
                let key = reply.key();
                self.verdicts.prefetch(&key);
                replies.push((reply, key));
            }
            if replies[first..].iter().any(|(_, key)| self.verdicts.get(key) == Some(0)) {
                return Ok(true);
            }
            for index in std::iter::from_fn(|| order.next(|index| hash_words(&replies[index].1))).take(searched) {
                if !self.wins(replies[index].0, &replies[index].1)? {
                    return Ok(true);
                }
                if self.turn.has_company()
                    && board.count() >= SHARED_FROM
                    && let Some(known) = self.verdicts.get(key)
                {
                    return Ok(known != 0);
                }
            }
        }
        Ok(false)
    }
}
