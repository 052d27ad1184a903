//! One graph, or one tree, of each isomorphism class.

use super::graph::Graph;
use crate::platform::budget::{Budget, Computed};
use crate::platform::support::bits::ones;
use crate::platform::support::sort::sorted;
use rustc_hash::FxHashSet;

/// The most vertices whose pairs fit in a word.
pub const SMALL: usize = 11;

/// Each vertex's neighbours, as bits.
type Rows = [u16; SMALL];
/// They depend on a vertex's place in the graph, and not on its number. They need not tell unlike vertices apart.
type Colours = [u64; SMALL];

#[inline]
fn mixed(colour: u64) -> u64 {
    let spread = (colour ^ colour >> 31).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    spread ^ spread >> 29
}

/// Gives each vertex a colour for its own and its neighbours'.
#[inline]
fn refined(rows: &[u16], colours: &Colours) -> Colours {
    let mut next = [0; SMALL];
    for (vertex, &row) in rows.iter().enumerate() {
        next[vertex] =
            mixed(ones(row.into()).fold(colours[vertex].rotate_left(7), |all, near| all.wrapping_add(colours[near])));
    }
    next
}

/// The least of the adjacency matrices that singling out vertices leads to, and the vertices in the order that gives it.
fn least(rows: &[u16], mut colours: Colours) -> (u64, [u8; SMALL]) {
    let (mut order, mut count) = (std::array::from_fn(|vertex| vertex as u8), 0);
    let shared = loop {
        let listed = &mut order[..rows.len()];
        listed.sort_unstable_by_key(|&vertex| colours[vertex as usize]);
        let mut ties =
            listed.windows(2).map(|pair| [0, 1].map(|at| colours[pair[at] as usize])).filter(|[a, b]| a == b);
        let (shared, distinct) = (ties.next().map(|[colour, _]| colour), rows.len() - ties.count());
        if shared.is_none() || distinct <= std::mem::replace(&mut count, distinct) {
            break shared;
        }
        colours = refined(rows, &colours);
    };
    let Some(shared) = shared else {
        let mut places = [0; SMALL];
        (0..rows.len()).for_each(|place| places[order[place] as usize] = place);
        let row =
            |place: usize| ones(rows[order[place] as usize].into()).fold(0u64, |row, near| row | 1 << places[near]);
        return ((0..rows.len()).fold(0, |code, place| code << place | row(place) & ((1 << place) - 1)), order);
    };
    let (mut best, mut tried) = ((u64::MAX, order), 0);
    for vertex in (0..rows.len()).filter(|&vertex| colours[vertex] == shared) {
        // Swapping two vertices with the same neighbours changes nothing.
        if ones(tried).all(|other| (rows[other] ^ rows[vertex]) & !(1 << other | 1 << vertex) != 0) {
            let mut singled = colours;
            singled[vertex] = mixed(!shared);
            best = best.min(least(rows, refined(rows, &singled)));
        }
        tried |= 1 << vertex;
    }
    best
}

/// The vertices of a [`SMALL`] graph, in an order that gives the same edges and colours for all that are isomorphic.
pub fn canonical_order(graph: &Graph, ranks: &[usize]) -> Vec<usize> {
    let rows = Vec::from_iter(
        (0..graph.order()).map(|vertex| graph.neighbors(vertex).iter().fold(0, |row, near| row | 1 << near)),
    );
    let colours = std::array::from_fn(|vertex| mixed(ranks.get(vertex).map_or(0, |&rank| rank as u64)));
    least(&rows, colours).1[..rows.len()].iter().map(|&vertex| vertex.into()).collect()
}

fn rows_of(mut code: u64, order: usize) -> Rows {
    let mut rows = [0; SMALL];
    for vertex in (0..order).rev() {
        let earlier = (code & ((1 << vertex) - 1)) as u16;
        ones(earlier.into()).for_each(|near| rows[near] |= 1 << vertex);
        (rows[vertex], code) = (rows[vertex] | earlier, code >> vertex);
    }
    rows
}

/// Those with the fewest edges come first. Each comes from a smaller one by adding the vertex that is greatest by its degree and
/// then its colour, so few are met twice.
pub fn graphs(budget: &Budget, order: usize) -> Computed<impl ExactSizeIterator<Item = Graph> + use<>> {
    let mut codes = vec![0u64];
    for new in 1..order {
        let mut found = FxHashSet::default();
        for code in codes {
            budget.spend(8 << new)?;
            budget.reserve_growth(found.len(), found.capacity(), 1 << new, 16)?;
            let smaller = rows_of(code, new);
            let most = smaller.iter().map(|row| row.count_ones()).max().unwrap_or(0);
            let busiest = (0..new)
                .filter(|&vertex| smaller[vertex].count_ones() == most)
                .fold(0, |all, vertex| all | 1 << vertex);
            for near in (0..1u16 << new).filter(|near| near.count_ones() >= most + u32::from(near & busiest != 0)) {
                let mut rows = smaller;
                ones(near.into()).for_each(|vertex| rows[vertex] |= 1 << new);
                rows[new] = near;
                let colours = refined(&rows[..=new], &rows.map(|row| mixed(row.count_ones().into())));
                if (0..new)
                    .all(|vertex| rows[vertex].count_ones() < near.count_ones() || colours[vertex] <= colours[new])
                {
                    found.insert(least(&rows[..=new], colours).0);
                }
            }
        }
        codes = found.into_iter().collect();
    }
    let listed = sorted(codes.into_iter().map(|code| u64::from(code.count_ones()) << 56 | code));
    Ok(listed
        .into_iter()
        .map(move |code| Graph::with_neighbors(rows_of(code, order)[..order].iter().map(|&row| ones(row.into())))))
}

/// A rooted tree: each vertex's parent, where the root is 0 and has none.
type Rooted = Vec<usize>;

fn with_branch(tree: &Rooted, branch: &Rooted) -> Rooted {
    let root = tree.len() + 1;
    tree.iter().copied().chain([0]).chain(branch.iter().map(|parent| root + parent)).collect()
}

/// Adds each way to grow the tree to that order with branches from the list, which has the smaller first.
fn grow(budget: &Budget, tree: Rooted, order: usize, branches: &[Rooted], found: &mut Vec<Rooted>) -> Computed<()> {
    budget.spend(order)?;
    let room = order - 1 - tree.len();
    for (place, branch) in branches.iter().enumerate().take_while(|(_, branch)| branch.len() < room) {
        grow(budget, with_branch(&tree, branch), order, &branches[..=place], found)?;
    }
    budget.reserve_growth(found.len(), found.capacity(), 1, 80 * order)?;
    found.extend((room == 0).then_some(tree));
    Ok(())
}

/// By Jordan's theorem a tree has one vertex whose branches are each under half of it, or else one edge that cuts it in half.
pub fn trees(budget: &Budget, order: usize) -> Computed<impl ExactSizeIterator<Item = Graph> + use<>> {
    let (mut branches, mut found) = (Vec::new(), Vec::new());
    for size in 1..=order / 2 {
        let mut larger = Vec::new();
        grow(budget, Vec::new(), size, &branches, &mut larger)?;
        if 2 * size < order {
            branches.append(&mut larger);
        }
        for (place, half) in larger.iter().enumerate() {
            budget.reserve_growth(found.len(), found.capacity(), place + 1, 80 * order)?;
            found.extend(larger[..=place].iter().map(|other| with_branch(half, other)));
        }
    }
    if order > 0 {
        grow(budget, Vec::new(), order, &branches, &mut found)?;
    }
    Ok(found.into_iter().map(move |tree| Graph::on_numbers(order, tree.into_iter().zip(1..).map(<[_; 2]>::from))))
}
