//! Listing the graph of a loopy ruleset. A position is only its key, so it takes a few words.

use super::light::Light;
use super::machine::{Machine, Ran, Stop, make_room};
use super::memory::Memory;
use super::program::Side;
use super::run::Pause;
use super::table::{Id, SHORTEST_RECORD};
use super::tally::{Question, Tally};
use super::{Workshop, attempt};
use crate::eval::function::Closure;
use crate::eval::memo::RULESETS;
use crate::eval::{Interpreter, Value};
use crate::position::loopy::{Atlas, Node, grow};
use crate::position::{Position, Searched};
use crate::theory::short::Game;
use std::collections::VecDeque;
use std::sync::{Arc, Weak};

const UNNUMBERED: Node = Node::MAX;

/// The node of each record, in one edition of the atlas.
#[derive(Default)]
pub struct Numbering {
    edition: Weak<()>,
    nodes: Vec<Node>,
}

struct Lister<'a> {
    it: &'a mut Interpreter,
    workshop: &'a mut Workshop,
    atlas: &'a mut Atlas,
    waiting: VecDeque<(Id, Node)>,
}

/// The node of a loopy ruleset's position, with all the positions of such rulesets that it leads to listed.
pub fn chart(
    it: &mut Interpreter,
    closure: &Arc<Closure>,
    arguments: &[Value],
    atlas: &mut Atlas,
) -> Searched<Option<Node>> {
    Ok(attempt(it, RULESETS, closure, arguments, |it, workshop, number| {
        let (Workshop { machine, numbering, .. }, edition) = (&mut *workshop, Arc::downgrade(atlas.edition()));
        if !numbering.edition.ptr_eq(&edition) {
            *numbering = Numbering { edition, nodes: Vec::new() };
        }
        machine.abandon_calls();
        let given = &machine.registers[..arguments.len()];
        let root = machine.memory.record_of(&it.engine.budget, &machine.heap, number.into(), given)?;
        let mut lister = Lister { it, workshop, atlas, waiting: VecDeque::new() };
        let (root, mut tally, mut sides) = (lister.node_of(root)?, Tally::default(), Default::default());
        tally.begin(Question::Options, Game::ZERO, false);
        while let Some((id, node)) = lister.waiting.pop_front() {
            lister.list(id, node, &mut tally, &mut sides)?;
        }
        Ok(root)
    })?)
}

impl Lister<'_> {
    /// A new position of a loopy ruleset waits to be listed here. Any other is left to the atlas.
    #[inline]
    fn node_of(&mut self, id: Id) -> Ran<Node> {
        let (place, budget) = (id as usize / SHORTEST_RECORD, &self.it.engine.budget);
        let Workshop { numbering: Numbering { nodes, .. }, machine, program, .. } = &mut *self.workshop;
        if let Some(&node) = nodes.get(place).filter(|&&node| node != UNNUMBERED) {
            return Ok(node);
        }
        if place >= nodes.len() {
            let more = place + 1 - nodes.len();
            grow(budget, nodes, more)?;
            nodes.resize(place + 1, UNNUMBERED);
        }
        let Memory { key, table, .. } = &mut machine.memory;
        let node = if program.routines[key.open(table, id)].closure.upgrade().is_some_and(|rules| rules.is_loopy()) {
            budget.reserve_growth(self.waiting.len(), self.waiting.capacity(), 1, size_of::<(Id, Node)>())?;
            self.waiting.push_back_mut((id, self.atlas.graph.add_node(budget)?)).1
        } else {
            self.atlas.number(&self.it.engine, self.workshop.position(id).ok_or(Stop::GaveUp)?)?
        };
        self.workshop.numbering.nodes[place] = node;
        Ok(node)
    }

    fn list(&mut self, id: Id, node: Node, tally: &mut Tally, sides: &mut [Vec<Node>; 3]) -> Ran<()> {
        let Workshop { machine, program, .. } = &mut *self.workshop;
        let (mark, mut model) = (machine.heap.mark(), None);
        let mut rules = machine.start_rules(&self.it.engine.budget, program, id, 0)?;
        sides.iter_mut().for_each(Vec::clear);
        while let Pause::Offered(side, option) =
            self.workshop.machine.run(self.it, &self.workshop.program, &mut rules, tally)?
        {
            let option = match option {
                Light::Position(term) if !term.is_negated() => self.node_of(term.id())?,
                _ => {
                    let position = self.position_of(option)?;
                    self.atlas.number(&self.it.engine, position)?
                }
            };
            match sides.get_mut(side as usize).filter(|_| side != Side::Same) {
                Some(options) => make_room(&self.it.engine.budget, options, 1).map(|()| options.push(option))?,
                None => model = Some(option),
            }
        }
        self.workshop.machine.heap.release(mark);
        match model {
            Some(model) => self.atlas.set_alias(node, model),
            None => self.atlas.graph.set_options(&self.it.engine.budget, node, sides)?,
        }
        Ok(())
    }

    fn position_of(&mut self, option: Light) -> Ran<Position> {
        let Machine { heap, .. } = &mut self.workshop.machine;
        match option {
            Light::Position(term) => {
                let position = self.workshop.position(term.id()).ok_or(Stop::GaveUp)?;
                Ok(if term.is_negated() { position.negative(&self.it.engine)? } else { position })
            }
            Light::Sum(summands) => {
                let summands = heap.get(summands).to_vec().into_iter().map(|summand| self.position_of(summand));
                summands.collect::<Ran<Vec<_>>>().map(Position::sum)
            }
            _ => heap.export(option).and_then(|value| self.it.position(&value).ok()).ok_or(Stop::GaveUp),
        }
    }
}
