//! Hackenbush by the sign rule, the colon principle and fusion.

use super::{Phrase, Working, phrase};
use crate::platform::budget::Computed;
use crate::rulesets::hackenbush::{Colour, Edge, Hackenbush, grounded};
use crate::theory::number::RBig;
use crate::theory::short::{Engine, Game};
use itertools::Itertools;

const MOST_EDGES: usize = 30;

fn name(Edge { ends: [a, b], colour }: Edge) -> Phrase {
    format!("{} {a}-{b}", colour.name()).into()
}

/// Whether each edge is on a cycle. The ground is one vertex, and a loop is a cycle.
fn on_cycles(edges: &[Edge]) -> Vec<bool> {
    let is_on_cycle = |cut: usize| {
        // Loops at the two ends still stand if the edge was not all that held one of them up.
        let loops = edges[cut].ends.map(|end| Edge { ends: [end; 2], ..edges[cut] });
        grounded(&[&loops, &edges[..cut], &edges[cut + 1..]].concat())[..2] == [true; 2]
    };
    (0..edges.len()).map(is_on_cycle).collect()
}

impl Working {
    /// Returns the value that the steps reach, unless no rule applies.
    pub fn hackenbush(&mut self, engine: &Engine, picture: &Hackenbush) -> Computed<Option<Game>> {
        let edges = &picture.edges;
        if !(2..=MOST_EDGES).contains(&edges.len()) {
            return Ok(None);
        }
        let greens = edges.iter().filter(|edge| edge.colour == Colour::Green).count();
        if picture.is_stalk() && greens == 0 {
            return Ok(Some(engine.number(&self.sign_rule(edges))));
        }
        // Each edge, and where it is once the cycles are fused.
        let mut placed = edges.iter().map(|&edge| (edge, edge.ends)).collect_vec();
        let cyclic = edges
            .iter()
            .zip(on_cycles(edges))
            .positions(|(edge, is_cyclic)| is_cyclic && edge.ends[0] != edge.ends[1])
            .collect_vec();
        if !cyclic.is_empty() && greens < edges.len() {
            return Ok(None);
        }
        for &index in &cyclic {
            let [a, b] = placed[index].1;
            placed
                .iter_mut()
                .flat_map(|(_, ends)| ends)
                .filter(|end| **end == a.max(b))
                .for_each(|end| *end = a.min(b));
        }
        if !cyclic.is_empty() {
            let words = "By the fusion principle, the vertices of a green cycle may be joined into one. Its edges become \
                         loops, and a loop is worth as much as one edge that ends in the air:";
            let row =
                |&index: &usize| vec![name(edges[index]), phrase!("becomes a loop at vertex {}", placed[index].1[0])];
            self.show("fusion", phrase!(words), "ll", cyclic.iter().map(row).collect());
        }
        self.colon_principle(engine, placed, greens).map(Some)
    }

    fn sign_rule(&mut self, stalk: &[Edge]) -> RBig {
        let (mut size, mut has_changed, mut total, mut rows) = (RBig::ONE, false, RBig::ZERO, Vec::new());
        for &edge in stalk {
            has_changed |= edge.colour != stalk[0].colour;
            size /= RBig::from(1 + u8::from(has_changed));
            let worth = if edge.colour == Colour::Blue { size.clone() } else { -size.clone() };
            total += &worth;
            rows.push(vec![name(edge), worth.into()]);
        }
        rows.extend([Vec::new(), vec!["total".into(), (&total).into()]]);
        let words = "By the sign rule, blue counts for Left and red for Right. From the ground up, each edge counts 1 until \
                     the colour first changes, and from there on half as much as the one below:";
        self.show("sign rule", phrase!(words), "lr", rows);
        total
    }

    /// For edges that make a tree with loops on it.
    fn colon_principle(
        &mut self,
        engine: &Engine,
        mut edges: Vec<(Edge, [usize; 2])>,
        greens: usize,
    ) -> Computed<Game> {
        let rule = match greens {
            0 => {
                "A blue edge under `x` makes `x + 1` if `x` is not negative. Otherwise add the least whole `n` that takes \
                 `x` above 1, and halve the result `n - 1` times. Red does the same with the signs reversed."
            }
            _ if greens == edges.len() => "A green edge under a Nim heap makes it one taller.",
            _ => {
                "An edge `E` under `H` makes the ordinal sum `E : H`, where a blue edge is 1, a red one `-1`, and a green one `*`."
            }
        };
        let mut rows = vec![["edge", "carries", "together"].map(Phrase::from).into(), Vec::new()];
        let branches = branches(engine, 0, &mut edges, &mut rows)?;
        let words = "By the colon principle, what stands on a vertex may be replaced by anything of the same value. So work \
                     from the top down, adding the branches that meet. {}";
        self.show("colon principle", phrase!(words, phrase!(rule)), "lrr", rows);
        let total = branches.iter().try_fold(Game::ZERO, |total, &branch| engine.add(total, branch))?;
        if branches.len() > 1 {
            self.say("sum", phrase!("On the ground, `{} = {}`.", super::sums::summed(engine, &branches)?, total));
        }
        Ok(total)
    }
}

/// The values of the branches at a vertex, whose edges are taken out of `edges` and given a row each.
fn branches(
    engine: &Engine,
    vertex: usize,
    edges: &mut Vec<(Edge, [usize; 2])>,
    rows: &mut Vec<Vec<Phrase>>,
) -> Computed<Vec<Game>> {
    let mut values = Vec::new();
    while let Some(next) = edges.iter().position(|(_, ends)| ends.contains(&vertex)) {
        let (edge, [a, b]) = edges.remove(next);
        let above = if a == b { Vec::new() } else { branches(engine, if a == vertex { b } else { a }, edges, rows)? };
        let load = above.iter().try_fold(Game::ZERO, |total, &branch| engine.add(total, branch))?;
        let own = match edge.colour {
            Colour::Green => engine.nimber(1)?,
            colour => engine.number(&if colour == Colour::Blue { RBig::ONE } else { -RBig::ONE }),
        };
        let carried = if above.len() > 1 {
            phrase!("`{} = {}`", super::sums::summed(engine, &above)?, load)
        } else {
            load.into()
        };
        values.push(engine.ordinal_sum(own, load)?);
        rows.push(vec![name(edge), carried, values[values.len() - 1].into()]);
    }
    Ok(values)
}
