//! Backsliding Toads and Frogs: as Toads and Frogs, but an animal may also step back into an empty cell.

use super::toads_and_frogs::{FROG, TOAD};
use crate::platform::support::bits::singletons;
use crate::search::boards::diagram::{Diagram, Figure};
use crate::search::boards::grid::{BLOCKED, EMPTY, Grid};
use crate::search::loopy::{Packed, PackedRules};
use crate::search::{Argument, Moves, Nature, Position, Ruleset, Said, Searched, Shortcuts, Written};
use crate::theory::short::Player;

/// Each row is a lane of its own.
#[derive(PartialEq, Eq, Hash)]
pub struct Backsliding(pub Grid);

impl Ruleset for Backsliding {
    fn written(&self) -> Written {
        Written::call("backsliding_toads_and_frogs", vec![Argument::Text(self.0.to_string().to_ascii_uppercase())])
    }

    fn diagram(&self) -> Option<Diagram<'_>> {
        let roles = ["moves a toad (T) to the right, or a step back", "moves a frog (F) to the left, or a step back"];
        Some(Diagram { figure: Figure::Board(&self.0, [TOAD, FROG].map(|animal| animal.to_ascii_uppercase())), roles })
    }

    fn nature(&self) -> Nature {
        Nature::Loopy
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        let grid = &self.0;
        for (from, &animal) in grid.cells.iter().enumerate() {
            let (player, name, forward, other) = match animal {
                TOAD => (Player::Left, "toad", 1, FROG),
                FROG => (Player::Right, "frog", -1, TOAD),
                _ => continue,
            };
            let next = grid.step(from, (0, forward));
            let beyond = next.filter(|&next| grid.cells[next] == other).and_then(|next| grid.step(next, (0, forward)));
            for (to, verb, way) in
                [(next, "move", ""), (beyond, "jump", ""), (grid.step(from, (0, -forward)), "move", "back ")]
            {
                let Some(to) = to.filter(|&to| grid.cells[to] == EMPTY) else { continue };
                moves.budget().spend(grid.cells.len())?;
                moves.add(player, Position::new(Backsliding(grid.with(&[(from, EMPTY), (to, animal)]))), || {
                    Said::of([from, to].map(|cell| grid.cell_name(cell)), |[from, to]| {
                        format!("{verb} the {name} on {from} {way}to {to}")
                    })
                })?;
            }
        }
        Ok(())
    }

    fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        Some(self)
    }
}

impl Shortcuts for Backsliding {
    /// The lanes lie end to end, with a wall between them.
    fn packed(&self) -> Option<Packed> {
        let Grid { rows, columns, cells } = &self.0;
        (rows * (columns + 1) <= 65).then(|| {
            let plane = |is_wanted: fn(char) -> bool| {
                let wanted = (0..cells.len()).filter(|&cell| is_wanted(cells[cell]));
                wanted.fold(0u64, |plane, cell| plane | 1 << (cell + cell / columns))
            };
            let word = joined([plane(|cell| cell == TOAD), plane(|cell| cell == FROG)]);
            Packed { rules: std::sync::Arc::new(Lanes(plane(|cell| cell != BLOCKED))), word }
        })
    }
}

fn joined([toads, frogs]: [u64; 2]) -> u128 {
    u128::from(toads) | u128::from(frogs) << 64
}

/// The cells that are no walls.
#[derive(PartialEq, Eq, Hash)]
struct Lanes(u64);

impl PackedRules for Lanes {
    fn options(&self, word: u128, player: Player, options: &mut Vec<u128>) {
        let [toads, frogs] = [word as u64, (word >> 64) as u64];
        let (own, empty) = ([toads, frogs][player as usize], self.0 ^ toads ^ frogs);
        // Each move is known by the lower of the two cells that it changes.
        let steps = own & empty >> 1 | empty & own >> 1;
        let jumps = match player {
            Player::Left => toads & frogs >> 1 & empty >> 2,
            Player::Right => empty & toads >> 1 & frogs >> 2,
        };
        let changes = singletons(steps).map(|low| low | low << 1).chain(singletons(jumps).map(|low| low | low << 2));
        options.extend(changes.map(|changed| word ^ u128::from(changed) << (64 * player as u32)));
    }
}
