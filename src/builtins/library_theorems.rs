//! The theorems that the `Theorem:` line of a library file can name, as functions of a position's arguments.

use super::course_theorems::Course;
use super::library_arguments::row_and_column;
use crate::language::eval::Value;
use crate::language::eval::scripted::{Key, NamedCall, Scripted, Theorem};
use crate::platform::budget::{Budget, Computed};
use crate::rulesets::colouring::node_kayles::NodeKayles;
use crate::rulesets::graph_kayles::GraphKayles;
use crate::rulesets::heaps::{DAWSONS_CHESS, DAWSONS_KAYLES};
use crate::rulesets::kernel::{self, Sums};
use crate::rulesets::nogo::NoGo;
use crate::rulesets::pieces;
use crate::rulesets::theorems::{
    chomp, counted_coins, lasker_heap, lowest_bit, nim_on_gaps, odious, over_heads, partizan_subtraction, tartan,
    wythoff,
};
use crate::search::boards::graph::Graph;
use crate::search::boards::grid::Grid;
use crate::search::{Position, Search, Searched, Solver};
use crate::teaching::subtraction::amounts;
use crate::theory::number::UBig;
use crate::theory::short::{Engine, Game, Player, UpStar};
use itertools::Itertools;

pub fn named(name: &str) -> Option<&'static dyn Theorem> {
    Some(match name {
        "nim_on_heads" => {
            &Coins("A lone head at `n` is worth `n`", Grundy(|_, given| Ok(over_heads(heads(given), UBig::clone))))
        }
        "odious_heads" => &Coins(
            "A lone head at `n` is worth whichever of `2n` and `2n + 1` has an odd number of ones in binary",
            Grundy(|_, given| Ok(over_heads(heads(given), odious))),
        ),
        "lowest_bits" => &Coins(
            "A lone head at `n` is worth the greatest power of two that divides `n`",
            Grundy(|_, given| Ok(over_heads(heads(given), lowest_bit))),
        ),
        "tartan" => &Coins(
            "By the Tartan theorem, a lone head is worth the nim product of its row and its column",
            Grundy(|budget, given| tartan(budget, given[0].as_slice().iter().filter_map(row_and_column))),
        ),
        "lasker_heap" => &Grundy(|_, given| Ok(lasker_heap(given[0].as_natural().unwrap_or_default()))),
        "nim_on_gaps" => &Grundy(|_, given| Ok(nim_on_gaps(text(given)))),
        "counted_coins" => &Coins(
            "A lone head is worth the mex of the nim sums of the coins that can be turned with it",
            Grundy(|budget, given| {
                let counts: Vec<usize> = heads(&given[1..]).filter_map(|count| count.try_into().ok()).collect();
                counted_coins(budget, text(given), &counts)
            }),
        ),
        "moore_columns" => &Course::Moore,
        "odd_steps" => &Course::Staircase,
        "nim_on_pairs" => &Course::SilverDollar,
        "welter_function" => &Course::Welter,
        "euclid_ratio" => &Course::Euclid,
        "golden_ratio" => &Wythoff,
        "ranked_bars" => &Chomp,
        "periodic_outcomes" => &PartizanSubtraction,
        "liberties" => &NoGo,
        "vertex_shapes" => &GraphKayles::Node,
        "edge_shapes" => &GraphKayles::Arc,
        _ => return None,
    })
}

/// A formula for the Grundy value.
struct Grundy(fn(&Budget, &[Value]) -> Computed<UBig>);

impl Theorem for Grundy {
    fn value(&self, engine: &Engine, _: &Solver, given: &[Value]) -> Computed<Option<Game>> {
        engine.up_star(UpStar::new(0, self.0(&engine.budget, given)?)).map(Some)
    }
}

/// A coin game: the rule for a lone head in words, and the formula. Its first argument is a row of coins, or its heads.
struct Coins(&'static str, Grundy);

impl Theorem for Coins {
    fn value(&self, engine: &Engine, solver: &Solver, given: &[Value]) -> Computed<Option<Game>> {
        self.1.value(engine, solver, given)
    }

    fn heads(&self, given: &[Value]) -> Option<(&'static str, Vec<(Value, Key)>)> {
        const MOST: usize = 100;
        let with = |first: Value| [first].into_iter().chain(given[1..].iter().cloned()).collect();
        let in_row = text(given)
            .match_indices('h')
            .map(|(at, _)| (UBig::from(at + 1).into(), with(("t".repeat(at) + "h").into())));
        let listed = given[0].as_slice().iter().map(|head| (head.clone(), with(vec![head.clone()].into())));
        Some((self.0, in_row.chain(listed).take(MOST).collect()))
    }
}

struct Wythoff;

fn two_heaps(given: &[Value]) -> [UBig; 2] {
    [0, 1].map(|heap| given[heap].as_natural().unwrap_or_default())
}

impl Theorem for Wythoff {
    fn value(&self, engine: &Engine, solver: &Solver, given: &[Value]) -> Computed<Option<Game>> {
        let [a, b] = two_heaps(given);
        engine.up_star(UpStar::new(0, wythoff::grundy(&engine.budget, solver, &a, &b)?)).map(Some)
    }

    fn wins(&self, engine: &Engine, _: &Solver, given: &[Value], rest: Game, _: Player) -> Computed<Option<bool>> {
        let [a, b] = two_heaps(given);
        (rest == Game::ZERO).then(|| Ok(!wythoff::is_loss(&engine.budget, &a, &b)?)).transpose()
    }

    fn size(&self, given: &[Value]) -> usize {
        two_heaps(given).into_iter().sum::<UBig>().try_into().unwrap_or(usize::MAX)
    }

    fn is_impartial(&self) -> bool {
        true
    }

    fn moves_to(&self, budget: &Budget, given: &[Value], target: &UBig) -> Computed<Option<Vec<NamedCall>>> {
        if !target.is_zero() {
            return Ok(None);
        }
        let [a, b] = two_heaps(given);
        let moves = wythoff::winning_moves(budget, &a, &b)?.into_iter();
        Ok(Some(moves.map(|(heaps, words)| (heaps.map(Value::from).into(), words)).collect()))
    }
}

struct PartizanSubtraction;

/// A smaller heap is left to the search, which in a sum may do better to start on another part.
const LARGE_HEAP: usize = 32;

impl Theorem for PartizanSubtraction {
    fn value(&self, _: &Engine, _: &Solver, _: &[Value]) -> Computed<Option<Game>> {
        Ok(None)
    }

    fn wins_sum(&self, search: &mut Search, sum: &Position, mover: Player) -> Searched<Option<bool>> {
        let as_heap = |summand: &Position| {
            let (inner, favoured) = summand.unsigned(Player::Left);
            let given = &inner.rules::<Scripted>().filter(|it| it.has_theorem::<Self>())?.arguments;
            let mut amounts = amounts(given);
            amounts.0.rotate_left(favoured as usize);
            Some((amounts, given[2].as_natural()?))
        };
        let (heaps, others): (Vec<_>, Vec<_>) =
            sum.summands().iter().map(|it| as_heap(it).ok_or_else(|| it.clone())).partition_result();
        let rest = search.value(&Position::sum(others))?;
        Ok(partizan_subtraction::wins(heaps, rest, mover, search.engine(), search.solver())?)
    }

    fn size(&self, given: &[Value]) -> usize {
        given[2].as_natural().is_some_and(|heap| heap >= LARGE_HEAP.into()).into()
    }

    fn reach(&self, given: &[Value]) -> Option<[usize; 2]> {
        Some([given[2].as_natural()?.try_into().ok()?; 2])
    }
}

struct Chomp;

fn widths(given: &[Value]) -> Vec<usize> {
    heads(given).map(|width| width.try_into().unwrap_or(usize::MAX)).collect()
}

impl Theorem for Chomp {
    fn value(&self, engine: &Engine, solver: &Solver, given: &[Value]) -> Computed<Option<Game>> {
        chomp::grundy(&engine.budget, solver, &widths(given))?.map(|heap| engine.nimber(heap)).transpose()
    }

    fn wins(&self, _: &Engine, _: &Solver, given: &[Value], rest: Game, _: Player) -> Computed<Option<bool>> {
        Ok((rest == Game::ZERO && chomp::is_stolen(&heads(given).collect::<Vec<_>>())).then_some(true))
    }

    fn size(&self, given: &[Value]) -> usize {
        widths(given).into_iter().fold(0, usize::saturating_add)
    }
}

fn board(given: &[Value]) -> Option<Grid> {
    Grid::parse(text(given), None).ok()
}

impl Theorem for NoGo {
    fn value(&self, engine: &Engine, solver: &Solver, given: &[Value]) -> Computed<Option<Game>> {
        board(given).map_or(Ok(None), |grid| pieces::value::<NoGo>(&grid, engine, solver))
    }

    fn wins(
        &self,
        engine: &Engine,
        solver: &Solver,
        given: &[Value],
        rest: Game,
        player: Player,
    ) -> Computed<Option<bool>> {
        board(given).map_or(Ok(None), |grid| pieces::wins::<NoGo>(&grid, engine, solver, rest, player))
    }

    fn size(&self, given: &[Value]) -> usize {
        text(given).matches('.').count()
    }

    fn reach(&self, given: &[Value]) -> Option<[usize; 2]> {
        Some([self.size(given); 2])
    }

    fn shared_value(&self, engine: &Engine, solver: &Solver, given: &[Value]) -> Computed<Option<Game>> {
        board(given).map_or(Ok(None), |grid| pieces::shared_value::<NoGo>(&grid, engine, solver))
    }
}

/// The value of a path of so many vertices, which is a heap of Dawson's Chess, or for edges of Dawson's Kayles.
fn path_value(game: GraphKayles, order: usize, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
    let heap = if game == GraphKayles::Node { &DAWSONS_CHESS } else { &DAWSONS_KAYLES }.heap(order.into());
    heap.shortcuts().map_or(Ok(None), |heap| heap.closed_form(engine, solver))
}

/// Masks are quicker for each position, but only shapes find the positions of a long graph again.
fn masks(game: GraphKayles, graph: &Graph) -> Option<(NodeKayles, Sums<3>)> {
    let farthest = |from: usize| graph.distances([from]).into_iter().zip(0..).max().unwrap_or_default();
    let is_long = || graph.order() > 16 && 8 * farthest(farthest(0).1).0.unwrap_or(0) > graph.order();
    NodeKayles::start(graph).filter(|_| game == GraphKayles::Node && !is_long())
}

impl Theorem for GraphKayles {
    fn value(&self, engine: &Engine, solver: &Solver, given: &[Value]) -> Computed<Option<Game>> {
        let Some(graph) = given[0].as_graph() else { return Ok(None) };
        if is_thin(graph) {
            if graph.edges().count() < graph.order() {
                return path_value(*self, graph.order(), engine, solver);
            }
            // Every move in a cycle leaves the same path.
            let rest = path_value(*self, graph.order() - 2 - usize::from(*self == GraphKayles::Node), engine, solver)?;
            return engine.nimber((rest == Some(Game::ZERO)).into()).map(Some);
        }
        match masks(*self, graph) {
            Some((masks, root)) => kernel::value(&masks, engine, solver, &root).map(Some),
            None => self.root(graph).map(|root| kernel::value(self, engine, solver, &root)).transpose(),
        }
    }

    fn wins(
        &self,
        engine: &Engine,
        solver: &Solver,
        given: &[Value],
        rest: Game,
        player: Player,
    ) -> Computed<Option<bool>> {
        let Some(graph) = given[0].as_graph().filter(|graph| !is_thin(graph)) else { return Ok(None) };
        match masks(*self, graph) {
            Some((masks, root)) => kernel::wins(&masks, engine, solver, &root, rest, player).map(Some),
            None => self.root(graph).map(|root| kernel::wins(self, engine, solver, &root, rest, player)).transpose(),
        }
    }

    fn size(&self, given: &[Value]) -> usize {
        given[0].as_graph().map_or(0, |graph| graph.order())
    }

    fn is_impartial(&self) -> bool {
        true
    }
}

/// Whether it is a path or a cycle.
fn is_thin(graph: &Graph) -> bool {
    graph.order() > 0 && (0..graph.order()).all(|vertex| graph.neighbors(vertex).len() <= 2) && graph.is_connected()
}

fn text(given: &[Value]) -> &str {
    if let Value::Text(text) = &given[0] { text.as_str() } else { "" }
}

fn heads(given: &[Value]) -> impl Iterator<Item = UBig> {
    given[0].as_slice().iter().filter_map(Value::as_natural)
}
