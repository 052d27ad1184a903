//! Who wins a whole Domineering board plus an integer: a search cut short by counting moves.

use super::bits::{Bits, Board};
use super::bounds::{Prospects, reserves};
use super::parts::undominated;
use crate::budget::Computed;
use crate::position::Solver;
use crate::position::kernel::{Turn, race};
use crate::support::hashing::hash_words;
use crate::support::sort::sort_few_by_key;
use crate::theory::short::Engine;
use crate::theory::short::table::{Table, View};
use smallvec::SmallVec;

struct Searcher<'a, const KEY: usize> {
    engine: &'a Engine,
    turn: &'a Turn<'a>,
    verdicts: View<KEY>,
    ties: &'a Ties,
}

/// For each direction and starting cell, its place among moves that look equally good.
type Ties = [[u8; 128]; 2];

/// A fixed order makes lines of play meet again. Best are the second line from a wall and every other one after it, then
/// dominoes an even way along, then those nearest a corner.
fn ties<B: Bits, const STRIDE: u32>(board: Board<B, STRIDE>) -> Ties {
    let (_, rows, columns) = board.cornered();
    [false, true].map(|vertical| {
        std::array::from_fn(|cell| {
            let (row, column) = (cell as u32 / STRIDE, cell as u32 % STRIDE);
            let (line, lines, along, length) =
                if vertical { (column, columns, row, rows) } else { (row, rows, column, columns) };
            let (line, along) = (line.min(lines.saturating_sub(line + 1)), along.min(length.saturating_sub(along + 2)));
            ((along % 2 * 2 + 1 - line % 2) * 64 + (line * 8 + along).min(63)) as u8
        })
    })
}

/// A position with the player to move, who has `lead` spare moves; a negative lead is the opponent's.
#[derive(Clone, Copy)]
struct State<B, const STRIDE: u32> {
    board: Board<B, STRIDE>,
    vertical: bool,
    lead: i32,
}

/// Positions with fewer empty cells are too quick to be worth sharing out among threads.
const SHARED_FROM: u32 = 26;

pub fn wins<B: Bits, const STRIDE: u32>(
    board: Board<B, STRIDE>,
    vertical: bool,
    lead: i32,
    engine: &Engine,
    solver: &Solver,
) -> Computed<bool> {
    let state = State { board, vertical, lead };
    if B::BITS == 64 { state.solve::<2>(engine, solver) } else { state.solve::<3>(engine, solver) }
}

impl<B: Bits, const STRIDE: u32> State<B, STRIDE> {
    fn solve<const KEY: usize>(self, engine: &Engine, solver: &Solver) -> Computed<bool> {
        if self.board.is_empty() {
            return Ok(self.lead > 0);
        }
        let table = &*solver
            .workspace(&("who wins Domineering", B::BITS, STRIDE), || Table::<KEY>::new(engine.budget.limits()));
        let ties = &ties(self.board);
        race(engine, solver.threads, &|engine, turn| {
            Searcher { engine, turn, verdicts: View::new(table), ties }.wins(self, &self.key())
        })
    }

    #[inline(always)]
    fn key<const KEY: usize>(self) -> [u64; KEY] {
        let (normal, transposed) = if self.board.is_empty() { (self.board, false) } else { self.board.normal_form() };
        let words = normal.words::<2>();
        std::array::from_fn(|word| {
            if word + 1 < KEY { words[word] } else { (self.lead as u64) << 1 | u64::from(self.vertical != transposed) }
        })
    }
}

impl<const KEY: usize> Searcher<'_, KEY> {
    #[inline(never)]
    fn wins<B: Bits, const STRIDE: u32>(&self, state: State<B, STRIDE>, key: &[u64; KEY]) -> Computed<bool> {
        if let Some(known) = self.verdicts.get(key) {
            return Ok(known != 0);
        }
        self.turn.proceed(self.engine)?;
        let _busy = (state.board.count() >= SHARED_FROM).then(|| self.turn.occupy(hash_words(key)));
        let wins = crate::support::cpu::accelerated(
            #[inline(always)]
            || {
                if state.vertical {
                    self.search::<B, STRIDE, true>(state, key)
                } else {
                    self.search::<B, STRIDE, false>(state, key)
                }
            },
        )?;
        self.verdicts.insert(&self.engine.budget, key, wins.into())?;
        Ok(wins)
    }

    #[inline(always)]
    fn search<B: Bits, const STRIDE: u32, const VERTICAL: bool>(
        &self,
        state: State<B, STRIDE>,
        key: &[u64; KEY],
    ) -> Computed<bool> {
        let State { board, lead, .. } = state;
        let mut replies = SmallVec::<[(i32, State<B, STRIDE>, [u64; KEY]); 48]>::new();
        let on_board = undominated(board, VERTICAL).cells().map(|start| (board ^ start.dominoes(VERTICAL), lead));
        for (after, lead) in on_board.chain((lead > 0).then_some((board, lead - 1))) {
            let tie = self.ties[usize::from(VERTICAL)][(board ^ after).0.lowest_index() as usize % 128];
            let after = after & after.neighbours();
            let theirs = Prospects::of(after, !VERTICAL);
            if theirs.wins_first(-lead) {
                continue;
            }
            let mine = Prospects::of(after, VERTICAL);
            if mine.wins_second(lead) {
                return Ok(true);
            }
            let ((own, gained), (other, conceded)) = (reserves(after, VERTICAL), reserves(after, !VERTICAL));
            let reply = State { board: after & !(own | other), vertical: !VERTICAL, lead: conceded - gained - lead };
            replies.push((256 * (theirs.promise() - mine.promise() - 8 * lead) + i32::from(tie), reply, [0; KEY]));
        }
        for (_, reply, key) in &mut replies {
            *key = reply.key();
            self.verdicts.prefetch(key);
        }
        sort_few_by_key(&mut replies, |(rank, ..)| *rank);
        // A move that is already known to win saves searching any other.
        if replies.iter().any(|(.., key)| self.verdicts.get(key) == Some(0)) {
            return Ok(true);
        }
        let mut order = self.turn.sharing(replies.len());
        while let Some(index) = order.next(|index| hash_words(&replies[index].2)) {
            if !self.wins(replies[index].1, &replies[index].2)? {
                return Ok(true);
            }
            if self.turn.has_company()
                && board.count() >= SHARED_FROM
                && let Some(known) = self.verdicts.get(key)
            {
                return Ok(known != 0);
            }
        }
        Ok(false)
    }
}
