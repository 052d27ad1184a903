//! The strongly connected parts of a sketch, by Tarjan's method with a stack of its own.

use super::{Moves, Sketch, Target, changed};
use crate::platform::budget::{Budget, Computed};

/// The nodes in groups, each of which comes after all those that it leads to.
pub struct Components {
    nodes: Vec<u32>,
    ends: Vec<u32>,
}

impl Components {
    /// `successor` gives where a node's nth move leads, which may be out of the graph, or `None` after its last move.
    pub fn find(
        budget: &Budget,
        count: usize,
        successor: impl Fn(usize, usize) -> Option<Option<usize>>,
    ) -> Computed<Components> {
        const FINISHED: u32 = u32::MAX;
        budget.reserve(count.saturating_mul(32))?;
        let mut found = Components { nodes: Vec::with_capacity(count), ends: Vec::new() };
        // For each node, zero or the earliest place among the open ones that it is known to reach, from 1.
        let (mut earliest, mut open, mut line) = (vec![0; count], Vec::new(), Vec::<(usize, usize, u32)>::new());
        for start in 0..count {
            let mut next = Some(start).filter(|&start| earliest[start] == 0);
            loop {
                if let Some(node) = next.take() {
                    open.push(node as u32);
                    earliest[node] = open.len() as u32;
                    line.push((node, 0, earliest[node]));
                }
                let Some((node, moves_tried, place)) = line.last_mut() else { break };
                budget.tick()?;
                match successor(*node, *moves_tried) {
                    Some(Some(to)) if earliest[to] == 0 => next = Some(to),
                    Some(to) => {
                        earliest[*node] = earliest[*node].min(to.map_or(FINISHED, |to| earliest[to]));
                        *moves_tried += 1;
                    }
                    None => {
                        if earliest[*node] == *place {
                            let part = open.drain(*place as usize - 1..).rev();
                            found.nodes.extend(part.inspect(|&member| earliest[member as usize] = FINISHED));
                            found.ends.push(found.nodes.len() as u32);
                        }
                        line.pop();
                    }
                }
            }
        }
        Ok(found)
    }

    pub fn of(budget: &Budget, sketch: &[Moves]) -> Computed<Components> {
        Components::find(budget, sketch.len(), |node, index| {
            let [left, right] = &sketch[node];
            left.get(index).or_else(|| right.get(index - left.len())).map(|to| to.place())
        })
    }

    /// Whether both players can move within some one part, as they must for alternating play to go on for ever.
    pub fn has_shared_part(&self, sketch: &[Moves]) -> bool {
        let mut part_of = vec![0; sketch.len()];
        self.iter().zip(0u32..).for_each(|(part, index)| part.iter().for_each(|&node| part_of[node as usize] = index));
        let stays = |node: u32, player: usize| {
            let mut places = sketch[node as usize][player].iter().filter_map(|to| to.place());
            places.any(|to| part_of[to] == part_of[node as usize])
        };
        self.iter().any(|part| (0..2).all(|player| part.iter().any(|&node| stays(node, player))))
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        [0].iter().chain(&self.ends).zip(&self.ends).map(|(&start, &end)| &self.nodes[start as usize..end as usize])
    }
}

/// Gives every node a value, one strongly connected part at a time. `solve` gets each part as a sketch of its own.
pub fn by_parts(
    sketch: &[Moves],
    parts: &Components,
    mut solve: impl FnMut(Sketch) -> Computed<Vec<Target>>,
) -> Computed<Vec<Target>> {
    let mut values = vec![Target::drafted(0); sketch.len()];
    for part in parts.iter() {
        part.iter().enumerate().for_each(|(place, &node)| values[node as usize] = Target::drafted(place));
        let moves = |&node: &u32| changed(&sketch[node as usize], |to| to.place().map_or(to, |place| values[place]));
        let solved = solve(part.iter().map(moves).collect())?;
        part.iter().zip(solved).for_each(|(&node, value)| values[node as usize] = value);
    }
    Ok(values)
}

/// Whether the players can move in turn for ever within the sketch.
pub fn has_alternating_cycle(budget: &Budget, sketch: &[Moves]) -> Computed<bool> {
    let is_inner = |player: usize| sketch.iter().flat_map(|moves| &moves[player]).any(|to| to.place().is_some());
    if !is_inner(0) || !is_inner(1) {
        return Ok(false);
    }
    // Each node is taken twice, once for each player to move.
    let successor = |turn: usize, index| {
        sketch[turn / 2][turn % 2].get(index).map(|to: &Target| to.place().map(|to| 2 * to + 1 - turn % 2))
    };
    Ok(Components::find(budget, 2 * sketch.len(), successor)?.iter().any(|part| part.len() > 1))
}
