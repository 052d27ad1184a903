//! Col and Snort: Left colours a vertex blue, and Right red. In Col neighbours may not have the same colour, and
//! in Snort they may not have different ones.

mod masks;
pub mod node_kayles;

use crate::platform::budget::{Budget, Computed};
use crate::rulesets::kernel;
pub use crate::search::boards::diagram::Mark;
use crate::search::boards::diagram::{Diagram, Figure};
use crate::search::boards::graph::Graph;
use crate::search::{Argument, Moves, Position, Ruleset, Said, Searched, Shortcuts, Solver, Written};
use crate::theory::short::{Engine, Game, Player};
use itertools::Itertools;
use masks::Masks;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variant {
    Col,
    Snort,
}

impl Variant {
    /// Who may no longer colour the neighbours of a vertex that `player` has coloured.
    pub fn barred_by(self, player: Player) -> Player {
        if self == Variant::Col { player } else { player.opponent() }
    }
}

/// The named arguments that list marked vertices.
pub const MARKS: [(&str, Mark); 4] = [
    ("blue", Mark::Coloured(Player::Left)),
    ("red", Mark::Coloured(Player::Right)),
    ("left_only", Mark::Tinted(Player::Left)),
    ("right_only", Mark::Tinted(Player::Right)),
];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Colouring {
    pub variant: Variant,
    pub graph: Arc<Graph>,
    /// One for each vertex.
    pub marks: Vec<Mark>,
}

impl Colouring {
    /// Whether a neighbour's colour forbids `player`'s at the vertex.
    pub fn is_barred(&self, vertex: usize, player: Player) -> bool {
        let clash = Mark::Coloured(self.variant.barred_by(player));
        self.graph.neighbors(vertex).iter().any(|&near| self.marks[near] == clash)
    }

    /// For each vertex, whether Left and Right may colour it.
    pub fn rights(&self) -> Vec<[bool; 2]> {
        let may = |vertex: usize, player| {
            [Mark::Blank, Mark::Tinted(player)].contains(&self.marks[vertex]) && !self.is_barred(vertex, player)
        };
        (0..self.marks.len()).map(|vertex| Player::BOTH.map(|player| may(vertex, player))).collect()
    }

    /// The edges among sorted `vertices` that can still bar a move, with their ends as indices into that list.
    fn live(&self, rights: &[[bool; 2]], vertices: &[usize]) -> Vec<[usize; 2]> {
        let edges_at = |(from, &a): (usize, &usize)| {
            let mattering = self.graph.neighbors(a).iter().filter(move |&&b| a < b && self.matters(rights, a, b));
            mattering.filter_map(move |b| Some([from, vertices.binary_search(b).ok()?]))
        };
        vertices.iter().enumerate().flat_map(edges_at).collect()
    }

    /// Whether the edge between two vertices can still bar a move.
    fn matters(&self, rights: &[[bool; 2]], a: usize, b: usize) -> bool {
        Player::BOTH
            .iter()
            .any(|&player| rights[a][player as usize] && rights[b][self.variant.barred_by(player) as usize])
    }

    fn masks(&self) -> Option<(Masks, kernel::Sums<3>)> {
        let rights = self.rights();
        let open = open_vertices(&rights);
        (open.len() <= masks::CAPACITY).then(|| {
            let own = |player: Player| {
                open.iter().rev().fold(0, |mask, &u| mask << 1 | u64::from(rights[u][player as usize]))
            };
            Masks::start(self.variant, &self.live(&rights, &open), Player::BOTH.map(own))
        })
    }
}

fn open_vertices(rights: &[[bool; 2]]) -> Vec<usize> {
    rights.iter().positions(|rights| rights.contains(&true)).collect()
}

impl Ruleset for Colouring {
    fn written(&self) -> Written {
        let marked = MARKS.into_iter().filter(|(_, mark)| self.marks.contains(mark)).map(|(name, mark)| {
            let vertices = self.marks.iter().positions(|&its| its == mark).map(|u| (&self.graph.names()[u]).into());
            Argument::Named(name, Box::new(Argument::List(vertices.collect())))
        });
        let name = if self.variant == Variant::Col { "col" } else { "snort" };
        Written::call(name, [Argument::Graph(self.graph.clone())].into_iter().chain(marked).collect())
    }

    fn diagram(&self) -> Option<Diagram<'_>> {
        let roles = match self.variant {
            Variant::Col => {
                ["colours a vertex blue, but not next to blue", "colours a vertex red, but not next to red"]
            }
            Variant::Snort => {
                ["colours a vertex blue, but not next to red", "colours a vertex red, but not next to blue"]
            }
        };
        Some(Diagram { figure: Figure::Graph(&self.graph, &self.marks), roles })
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        moves.budget().reserve(self.marks.len().saturating_pow(2).saturating_mul(2 * size_of::<Mark>()))?;
        for (vertex, rights) in self.rights().into_iter().enumerate() {
            for player in Player::BOTH.into_iter().filter(|&player| rights[player as usize]) {
                let mut after = self.clone();
                after.marks[vertex] = Mark::Coloured(player);
                moves.budget().spend(self.marks.len() / 16)?;
                moves.add(player, Position::new(after), || {
                    Said::of([self.graph.names()[vertex].to_string()], |[vertex]| format!("colour vertex {vertex}"))
                })?;
            }
        }
        Ok(())
    }

    fn parts(&self, budget: &Budget) -> Computed<Option<Position>> {
        budget.spend(self.marks.len())?;
        let rights = self.rights();
        let part = |vertices: &Vec<usize>| {
            let edges = self.live(&rights, vertices);
            let graph = Graph::numbered(budget, vertices.len(), edges.len() / vertices.len(), edges)?;
            let mark = |&vertex: &usize| match rights[vertex] {
                [true, true] => Mark::Blank,
                [true, false] => Mark::Tinted(Player::Left),
                [false, _] => Mark::Tinted(Player::Right),
            };
            let marks = vertices.iter().map(mark).collect();
            Ok(Position::new(Colouring { variant: self.variant, graph: graph.into(), marks }))
        };
        let groups = self.graph.components(&open_vertices(&rights), |a, b| self.matters(&rights, a, b));
        Ok(Some(Position::sum(groups.iter().map(part).collect::<Computed<Vec<_>>>()?)))
    }

    fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        Some(self)
    }
}

impl Shortcuts for Colouring {
    fn closed_form(&self, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
        self.masks().map(|(masks, root)| kernel::value(&masks, engine, solver, &root)).transpose()
    }

    fn wins(&self, engine: &Engine, solver: &Solver, rest: Game, player: Player) -> Computed<Option<bool>> {
        self.masks().map(|(masks, root)| kernel::wins(&masks, engine, solver, &root, rest, player)).transpose()
    }

    fn size(&self) -> usize {
        open_vertices(&self.rights()).len()
    }

    fn reach(&self) -> Option<[usize; 2]> {
        Some([self.size(); 2])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Search;
    use crate::search::testing::Bench;

    fn position(variant: Variant, edges: Vec<[usize; 2]>, marks: Vec<Mark>) -> Position {
        let graph = Graph::numbered(&Engine::default().budget, marks.len(), 0, edges).unwrap().into();
        Position::new(Colouring { variant, graph, marks })
    }

    #[test]
    fn shortcuts_agree_with_plain_search() {
        let (mut bench, mut random) = (Bench::default(), fastrand::Rng::with_seed(1));
        for variant in [Variant::Col, Variant::Snort].repeat(150) {
            let (order, density) = (random.usize(0..8), random.u8(2..8));
            let edges = (0..order).flat_map(|b| (0..b).map(move |a| [a, b])).filter(|_| random.u8(..10) < density);
            let edges = edges.collect();
            let marks = (0..order).map(|_| MARKS.get(random.usize(1..10)).map_or(Mark::Blank, |named| named.1));
            bench.assert_agrees(&position(variant, edges, marks.collect()));
        }
    }

    #[test]
    fn parts_too_large_to_relabel_agree_with_plain_search() {
        let (mut bench, mut random) = (Bench::default(), fastrand::Rng::with_seed(2));
        let edges = (0..18).flat_map(|b| (0..b).map(move |a| [a, b])).filter(|_| random.u8(..10) < 8).collect();
        bench.assert_agrees(&position(Variant::Col, edges, vec![Mark::Blank; 18]));
    }

    #[test]
    fn a_long_path_has_one_value_however_it_is_numbered() {
        let mut bench = Bench::default();
        let mut marks = vec![Mark::Blank; 23];
        marks[0] = Mark::Tinted(Player::Right);
        let [along, scattered] = [1, 5].map(|stride| {
            let edges = (1..23).map(|end| [(end - 1) * stride % 23, end * stride % 23]).collect();
            Search::new(&mut *bench).value(&position(Variant::Col, edges, marks.clone())).ok().unwrap()
        });
        assert_eq!(along, scattered);
    }

    #[test]
    fn graphs_too_large_for_a_word_are_right() {
        // Whoever takes the hub of a Snort star owns all its leaves.
        let mut bench = Bench::default();
        let star = position(Variant::Snort, (1..=70).map(|leaf| [0, leaf]).collect(), vec![Mark::Blank; 71]);
        let [left, right] = [70, -70].map(|n| bench.engine.number(&n.into()));
        let expected = bench.engine.game_of(&[left], &[right]).unwrap();
        assert_eq!(Search::new(&mut *bench).value(&star).ok(), Some(expected));
    }
}
