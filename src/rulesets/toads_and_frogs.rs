//! Toads and Frogs: toads (Left's) go right and frogs go left, by a step or by a jump over one of the other kind.
//!
//! The theorems named here are from Jeff Erickson's "New Toads and Frogs results".

use super::frame::{Planes, pack, plane_of, unpack};
use crate::platform::budget::{Budget, Computed};
use crate::platform::support::bits::singletons;
use crate::rulesets::kernel::{self, Kernel, Sums};
use crate::search::boards::diagram::{Diagram, Figure};
use crate::search::boards::grid::{BLOCKED, EMPTY, Grid};
use crate::search::{Argument, Moves, Position, Ruleset, Said, Searched, Shortcuts, Solver, Written};
use crate::theory::short::{Engine, Game, Player};

pub const TOAD: char = 't';
pub const FROG: char = 'f';

/// Each row is a lane of its own.
#[derive(PartialEq, Eq, Hash)]
pub struct ToadsAndFrogs(pub Grid);

impl ToadsAndFrogs {
    /// The cell that the animal on `from` faces, and the one beyond if it is an animal to jump over.
    fn ahead(&self, from: usize) -> [Option<usize>; 2] {
        let grid = &self.0;
        let (forward, other) = if grid.cells[from] == TOAD { (1, FROG) } else { (-1, TOAD) };
        let next = grid.step(from, (0, forward));
        [next, next.filter(|&next| grid.cells[next] == other).and_then(|next| grid.step(next, (0, forward)))]
    }

    fn animals(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.0.cells.len()).filter(|&cell| matches!(self.0.cells[cell], TOAD | FROG))
    }

    /// The value, if every lane fits in `N` words.
    fn value<const N: usize>(&self, engine: &Engine, solver: &Solver) -> Option<Computed<Game>> {
        (self.0.columns < 32 * N).then(|| {
            self.0.cells.chunks(self.0.columns.max(1)).try_fold(Game::ZERO, |total, lane| {
                let animals = [TOAD, FROG].map(|animal| plane_of(lane, &[animal]));
                let root = Sums::<N>::of(|sums| add_lane(animals, plane_of(lane, &[EMPTY]), sums));
                engine.add(total, kernel::value(&Lanes, engine, solver, &root)?)
            })
        })
    }
}

impl Ruleset for ToadsAndFrogs {
    fn written(&self) -> Written {
        Written::call("toads_and_frogs", vec![Argument::Text(self.0.to_string().to_ascii_uppercase())])
    }

    fn diagram(&self) -> Option<Diagram<'_>> {
        let roles = ["moves a toad (T) to the right", "moves a frog (F) to the left"];
        Some(Diagram { figure: Figure::Board(&self.0, [TOAD, FROG].map(|animal| animal.to_ascii_uppercase())), roles })
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        let grid = &self.0;
        for from in self.animals() {
            let animal = grid.cells[from];
            let (player, name) = if animal == TOAD { (Player::Left, "toad") } else { (Player::Right, "frog") };
            for (to, verb) in self.ahead(from).into_iter().zip(["move", "jump"]) {
                let Some(to) = to.filter(|&to| grid.cells[to] == EMPTY) else { continue };
                moves.budget().spend(grid.cells.len())?;
                moves.add(player, Position::new(ToadsAndFrogs(grid.with(&[(from, EMPTY), (to, animal)]))), || {
                    Said::of([from, to].map(|cell| grid.cell_name(cell)), |[from, to]| {
                        format!("{verb} the {name} on {from} to {to}")
                    })
                })?;
            }
        }
        Ok(())
    }

    /// Animals that face only walls and each other never move and are never jumped, so they are walls too.
    fn parts(&self, budget: &Budget) -> Computed<Option<Position>> {
        let grid = &self.0;
        let mut in_play: Vec<bool> = grid.cells.iter().map(|&cell| cell == EMPTY).collect();
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            budget.spend(grid.cells.len())?;
            for cell in self.animals().chain(self.animals().rev()) {
                if !in_play[cell] && self.ahead(cell).into_iter().flatten().any(|ahead| in_play[ahead]) {
                    (in_play[cell], has_grown) = (true, true);
                }
            }
        }
        let mut lanes = grid.components(|cell| in_play[cell], &[(0, -1), (0, 1)]);
        lanes.retain(|cells| cells.iter().any(|&cell| grid.cells[cell] != EMPTY));
        Ok(Some(Position::sum(lanes.iter().map(|cells| Position::new(ToadsAndFrogs(grid.restricted(cells, BLOCKED)))))))
    }

    fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        Some(self)
    }
}

impl Shortcuts for ToadsAndFrogs {
    /// An animal never turns back.
    fn reach(&self) -> Option<[usize; 2]> {
        let count = |content: char| self.0.cells.iter().filter(|&&cell| cell == content).count();
        Some([TOAD, FROG].map(|animal| count(animal).saturating_mul(self.0.cells.len())))
    }

    fn closed_form(&self, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
        self.value::<1>(engine, solver).or_else(|| self.value::<2>(engine, solver)).transpose()
    }
}

/// A part is a lane's toads, with one more bit just past its end, and its frogs.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Lanes;

/// Adds a lane, cut at the animals that can never move.
#[inline]
fn add_lane<const N: usize>([toads, frogs]: Planes, empty: u64, sums: &mut Sums<N>) {
    let mut in_play = empty;
    loop {
        let grown = in_play
            | toads & (in_play >> 1 | frogs >> 1 & in_play >> 2)
            | frogs & (in_play << 1 | toads << 1 & in_play << 2);
        if grown == in_play {
            break;
        }
        in_play = grown;
    }
    while in_play != 0 {
        let start = in_play.trailing_zeros();
        let stretch = in_play & !(in_play + (1 << start));
        add_stretch(
            [toads, frogs].map(|animals| (animals & stretch) >> start),
            (stretch >> start).trailing_ones(),
            sums,
        );
        in_play ^= stretch;
    }
}

#[inline]
fn add_stretch<const N: usize>([mut toads, mut frogs]: Planes, mut length: u32, sums: &mut Sums<N>) {
    // Terminal Toads Theorem: a toad with only n empty cells ahead can be taken out, with its cell, for n free moves.
    while toads > frogs {
        length -= 1;
        sums.whole((length - toads.ilog2()) as i16);
        toads ^= 1 << toads.ilog2();
    }
    while frogs.trailing_zeros() < toads.trailing_zeros() {
        sums.whole(-(frogs.trailing_zeros() as i16));
        (toads, frogs, length) = (toads >> 1, (frogs & (frogs - 1)) >> 1, length - 1);
    }
    let end = 1 << length;
    let empty = (end - 1) ^ toads ^ frogs;
    // Death Leap Principle: if all that can be done is to jump into lone empty cells, the value is zero.
    if toads == 0 || empty & (empty << 1 | toads << 1 | frogs >> 1) == 0 {
        return;
    }
    let mirrored = |animals: u64| animals.reverse_bits() >> (64 - length);
    let (key, negative) = (pack([toads | end, frogs]), pack([mirrored(frogs) | end, mirrored(toads)]));
    sums.part(key.min(negative), negative < key);
}

impl<const N: usize> Kernel<N> for Lanes {
    const SMALL: u32 = u32::MAX;

    #[inline]
    fn moves(&self, part: &[u64; N], player: Player, _: bool, options: &mut Sums<N>) {
        let [marked, frogs] = unpack(part);
        let end = 1 << marked.ilog2();
        let toads = marked ^ end;
        let empty = (end - 1) ^ toads ^ frogs;
        let (steps, jumps) = match player {
            Player::Left => (empty & toads << 1, empty & frogs << 1 & toads << 2),
            Player::Right => (empty & frogs >> 1, empty & toads >> 1 & frogs >> 2),
        };
        for to in singletons(steps | jumps) {
            let distance = if to & steps == 0 { 2 } else { 1 };
            let changed = to | if player == Player::Left { to >> distance } else { to << distance };
            let mut animals = [toads, frogs];
            animals[player as usize] ^= changed;
            add_lane(animals, empty ^ changed, options);
            options.end();
        }
    }

    fn size(&self, part: &[u64; N]) -> u32 {
        let [marked, frogs] = unpack(part);
        (marked | frogs).count_ones() * marked.ilog2()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::testing::Bench;
    use itertools::Itertools;

    fn lanes(text: &str) -> Position {
        Position::new(ToadsAndFrogs(Grid::parse(text, None).unwrap()))
    }

    #[test]
    fn every_short_lane_agrees_with_plain_search() {
        let mut bench = Bench::default();
        for lane in std::iter::repeat_n([TOAD, FROG, EMPTY], 8).multi_cartesian_product() {
            bench.assert_agrees(&lanes(&String::from_iter(lane)));
        }
    }

    #[test]
    fn long_blocked_and_parallel_lanes_agree_with_plain_search() {
        let mut bench = Bench::default();
        for length in [31, 32, 63, 64, 70] {
            bench.assert_agrees(&lanes(&format!("{}.f", "t".repeat(length - 2))));
            bench.assert_agrees(&lanes(&format!("t{}f", ".".repeat(length - 2))));
            bench.assert_agrees(&lanes(&format!("t.tf.{}ff.t.f", "t".repeat(length - 11))));
        }
        for text in ["", "t.#t.ff", "tf#.", "t.tf|.tf.|f..t", "ttt...fff"] {
            bench.assert_agrees(&lanes(text));
        }
    }
}
