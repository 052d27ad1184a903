//! Hackenbush: Left cuts a blue edge and Right a red one, either may cut a green one, and whatever is then no longer
//! joined to the ground falls.

mod blocks;
mod cuts;

use crate::platform::budget::Computed;
use crate::rulesets::kernel;
pub use crate::search::boards::diagram::{Colour, Edge};
use crate::search::boards::diagram::{Diagram, Figure, numbered};
use crate::search::boards::graph::{Graph, Vertex};
use crate::search::{Argument, Moves, Position, Ruleset, Said, Searched, Shortcuts, Solver, Written};
use crate::theory::short::{Engine, Game, Player};
use cuts::Cuts;
use itertools::Itertools;

/// A block with fewer edges is valued at once.
const WORTH_A_SEARCH: usize = 14;

impl Colour {
    /// From a letter or a name, in either case.
    pub fn named(name: &str) -> Option<Colour> {
        Some(match name.to_ascii_lowercase().as_str() {
            "b" | "l" | "blue" => Colour::Blue,
            "r" | "red" => Colour::Red,
            "g" | "e" | "green" => Colour::Green,
            _ => return None,
        })
    }

    pub fn name(self) -> &'static str {
        ["blue", "red", "green"][self as usize]
    }

    pub fn letter(self) -> &'static str {
        ["B", "R", "G"][self as usize]
    }

    /// The one player who may cut it, unless both may.
    fn owner(self) -> Option<Player> {
        Player::BOTH.get(self as usize).copied()
    }
}

#[derive(PartialEq, Eq, Hash)]
pub struct Hackenbush {
    /// All are joined to the ground.
    pub edges: Vec<Edge>,
}

/// The same edges on the vertices from 0 up, `root` first and the rest in order; and the old name of each vertex.
fn renumbered(edges: &[Edge], root: usize) -> (Vec<Edge>, Vec<usize>) {
    let others = edges.iter().flat_map(|edge| edge.ends).filter(|&end| end != root).sorted_unstable().dedup();
    let names: Vec<usize> = [root].into_iter().chain(others).collect();
    let number = |end| names[1..].binary_search(&end).map_or(0, |index| index + 1);
    (edges.iter().map(|edge| Edge { ends: edge.ends.map(number), ..*edge }).collect(), names)
}

/// For each edge, whether it is joined to the ground.
pub fn grounded(edges: &[Edge]) -> Vec<bool> {
    let (edges, names) = renumbered(edges, 0);
    let graph = Graph::new((0..).take(names.len()).map(Vertex::Number).collect(), edges.iter().map(|edge| edge.ends));
    let standing = graph.components(&(0..names.len()).collect_vec(), |_, _| true).swap_remove(0);
    edges.iter().map(|edge| standing.binary_search(&edge.ends[0]).is_ok()).collect()
}

impl Hackenbush {
    pub fn stalk(colours: impl IntoIterator<Item = Colour>) -> Hackenbush {
        let edge = |(below, colour)| Edge { ends: [below, below + 1], colour };
        Hackenbush { edges: colours.into_iter().enumerate().map(edge).collect() }
    }

    pub fn is_stalk(&self) -> bool {
        self.edges.iter().enumerate().all(|(below, edge)| edge.ends == [below, below + 1])
    }

    fn without(&self, cut: usize) -> Hackenbush {
        if self.is_stalk() {
            return Hackenbush { edges: self.edges[..cut].to_vec() };
        }
        let mut edges = self.edges.clone();
        edges.remove(cut);
        let mut stands = grounded(&edges).into_iter();
        edges.retain(|_| stands.next() == Some(true));
        Hackenbush { edges }
    }
}

impl Ruleset for Hackenbush {
    fn written(&self) -> Written {
        let listed = |edge: &Edge| {
            let [a, b] = edge.ends.map(|end| Argument::Integer(end.into()));
            Argument::List(vec![a, b, Argument::Text(edge.colour.letter().into())])
        };
        let picture = if self.is_stalk() {
            Argument::Text(self.edges.iter().map(|edge| edge.colour.letter()).collect())
        } else {
            Argument::List(self.edges.iter().map(listed).collect())
        };
        Written::call("hackenbush", vec![picture])
    }

    fn diagram(&self) -> Option<Diagram<'_>> {
        let roles = ["cuts a blue (B) or green (G) edge", "cuts a red (R) or green (G) edge"];
        Some(Diagram { figure: Figure::Grounded(&self.edges), roles })
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        moves.budget().reserve(self.edges.len().saturating_pow(2).saturating_mul(size_of::<Edge>()))?;
        for (cut, &Edge { ends: [a, b], colour }) in self.edges.iter().enumerate() {
            moves.budget().spend(self.edges.len())?;
            let after = Position::new(self.without(cut));
            let name = |is_like: &dyn Fn(&&Edge) -> bool| {
                numbered(&format!("{a}-{b}"), self.edges[..=cut].iter().filter(is_like).count())
            };
            // In words, the colour tells some edges apart that have the same ends.
            let words = || Said {
                words: format!("cut the {} edge {}", colour.name(), name(&|other| **other == self.edges[cut])),
                spots: vec![name(&|other| other.ends == [a, b])],
            };
            match colour.owner() {
                Some(player) => moves.add(player, after, words)?,
                None => moves.add_for_both(after, words)?,
            }
        }
        Ok(())
    }

    fn is_impartial(&self) -> bool {
        self.edges.iter().all(|edge| edge.colour == Colour::Green)
    }

    fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        Some(self)
    }
}

impl Shortcuts for Hackenbush {
    fn closed_form(&self, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
        blocks::value(engine, solver, &self.edges).map(Some)
    }

    fn wins(&self, engine: &Engine, solver: &Solver, rest: Game, player: Player) -> Computed<Option<bool>> {
        match Cuts::start(&self.edges) {
            // What hangs from a block is better valued, by the colon principle, unless it is the lesser part.
            Some((cuts, root))
                if blocks::largest_mixed_block(&self.edges)? >= WORTH_A_SEARCH.max(2 * self.size() / 3) =>
            {
                kernel::wins(&cuts, engine, solver, &root, rest, player).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn size(&self) -> usize {
        self.edges.len()
    }

    fn reach(&self) -> Option<[usize; 2]> {
        Some([self.size(); 2])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::testing::Bench;

    #[test]
    fn the_colon_and_fusion_principles_agree_with_plain_search() {
        use Colour::{Blue, Green, Red};
        let (mut bench, mut random) = (Bench::default(), fastrand::Rng::with_seed(3));
        let palettes =
            [&[Blue, Red, Green][..], &[Blue, Red], &[Green], &[Green, Green, Red], &[Blue, Blue, Blue, Red]];
        for palette in palettes.repeat(60) {
            let colours = (0..random.usize(0..9)).map(|_| palette[random.usize(..palette.len())]).collect_vec();
            let mut top = 0;
            let edges = colours.iter().map(|&colour| {
                let (from, grows) = (random.usize(..=top), random.u8(..5) < 3);
                top += usize::from(grows);
                Edge { ends: [from, if grows { top } else { random.usize(..=top) }], colour }
            });
            let edges = edges.collect_vec();
            let (engine, solver, (cuts, root)) = (&bench.engine, &bench.solver, Cuts::start(&edges).unwrap());
            assert_eq!(kernel::value(&cuts, engine, solver, &root), blocks::value(engine, solver, &edges));
            bench.assert_agrees(&Position::new(Hackenbush { edges }));
            bench.assert_agrees(&Position::new(Hackenbush::stalk(colours)));
        }
    }

    #[test]
    fn a_large_block_has_the_winner_of_its_value() {
        let (bench, mut random) = (Bench::default(), fastrand::Rng::with_seed(4));
        let (engine, solver) = (&bench.engine, &bench.solver);
        for case in 0..12 {
            let ends = (0..14).map(|edge| [edge % 9, (edge + 1 + 3 * (edge / 9)) % 9]);
            let colours = [Colour::Blue, Colour::Red, Colour::Green];
            let edges = ends.map(|ends| Edge { ends, colour: colours[random.usize(..2 + case % 2)] }).collect();
            let picture = Hackenbush { edges };
            let value = blocks::value(engine, solver, &picture.edges).unwrap();
            for (rest, player) in itertools::iproduct!([Game::ZERO, engine.negative(value).unwrap()], Player::BOTH) {
                let expected = engine.wins_moving_first(engine.add(value, rest).unwrap(), player).unwrap();
                assert_eq!(picture.wins(engine, solver, rest, player), Ok(Some(expected)));
            }
        }
    }
}
