//! Listing the graph of a loopy ruleset. A position is only its record, so it takes a few words.

use super::positions::Meaning;
use super::table::{Id, SHORTEST_RECORD};
use super::tally::{Integers, Question, Tally};
use crate::eval::bytecode::Side;
use crate::eval::machine::{Fiber, Pause};
use crate::eval::scripted::{self, Scripted};
use crate::eval::{Interpreter, Run, Value};
use crate::position::Searched;
use crate::position::loopy::{Atlas, Node, grow};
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
    atlas: &'a mut Atlas,
    nodes: Vec<Node>,
    waiting: VecDeque<(Id, Node)>,
    tally: Tally,
    sides: [Vec<Node>; 3],
}

/// The node of a loopy ruleset's position, with all the positions of such rulesets that it leads to listed.
pub fn chart(it: &mut Interpreter, position: &Scripted, atlas: &mut Atlas) -> Searched<Node> {
    it.with_positions(|it| {
        let (known, edition) = (std::mem::take(&mut it.positions().numbering), Arc::downgrade(atlas.edition()));
        let (nodes, (waiting, tally, sides)) =
            (if known.edition.ptr_eq(&edition) { known.nodes } else { Vec::new() }, Default::default());
        let mut lister = Lister { atlas, nodes, waiting, tally, sides };
        lister.tally.begin(Question::Options, Game::ZERO, false);
        lister.tally.takes_loopy = true;
        let root = it.record_of(position).and_then(|root| lister.node_of(it, root))?;
        it.with_fiber(|it, fiber| {
            while let Some((id, node)) = lister.waiting.pop_front() {
                lister.list(it, fiber, id, node)?;
            }
            Ok(())
        })?;
        it.positions().numbering = Numbering { edition, nodes: lister.nodes };
        Ok(root)
    })
}

impl Lister<'_> {
    /// A new position of a loopy ruleset waits to be listed here. Any other is left to the atlas.
    #[inline]
    fn node_of(&mut self, it: &mut Interpreter, id: Id) -> Run<Node> {
        let place = id as usize / SHORTEST_RECORD;
        if let Some(&node) = self.nodes.get(place).filter(|&&node| node != UNNUMBERED) {
            return Ok(node);
        }
        if let Some(more) = (place + 1).checked_sub(self.nodes.len()) {
            grow(&it.engine.budget, &mut self.nodes, more)?;
            self.nodes.resize(place + 1, UNNUMBERED);
        }
        self.nodes[place] = if it.positions().rules_of(id).is_some_and(|rules| rules.handle.closure().is_loopy()) {
            it.engine.budget.reserve_growth(self.waiting.len(), self.waiting.capacity(), 1, size_of::<(Id, Node)>())?;
            self.waiting.push_back_mut((id, self.atlas.graph.add_node(&it.engine.budget)?)).1
        } else {
            let position = it.position_of(id)?;
            self.atlas.number(&it.engine, position)?
        };
        Ok(self.nodes[place])
    }

    fn list(&mut self, it: &mut Interpreter, fiber: &mut Fiber, id: Id, node: Node) -> Run<()> {
        let Meaning::Rules(rules, arguments) = it.meaning(id)? else { return Ok(()) };
        let (mut model, mut integers) = (None, Integers::default());
        it.start_rules(fiber, rules, arguments)?;
        self.sides.iter_mut().for_each(Vec::clear);
        while let Pause::Offered(side, (option, road)) =
            it.resume_rules(fiber, rules, &mut self.tally).map_err(|failure| it.in_rules(id, failure))?
        {
            integers.note(side, &option);
            let option = match &option {
                Value::Terms(terms)
                    if let Some(term) = terms.only()
                        && !term.is_negated() =>
                {
                    self.node_of(it, term.id())?
                }
                _ => {
                    scripted::check_option(side, &option).map_err(|failure| it.in_rules(id, failure))?;
                    let position = it.unpacked(&option).and_then(|option| it.position_from(&option, road))?;
                    if it.solver.reads_forms.get() && !position.provenance().is_written() {
                        return Err(it.refusal(position.provenance()));
                    }
                    self.atlas.number(&it.engine, position)?
                }
            };
            match self.sides.get_mut(side as usize).filter(|_| side != Side::Same) {
                Some(options) => grow(&it.engine.budget, options, 1).map(|()| options.push(option))?,
                None => model = Some(option),
            }
        }
        fiber.pop();
        if integers.are_suspect() {
            scripted::warn_of_numbers(it.positions().rules[rules].handle.closure().clone(), it);
        }
        match model {
            Some(model) => self.atlas.set_alias(node, model),
            None => self.atlas.graph.set_options(&it.engine.budget, node, &self.sides)?,
        }
        Ok(())
    }
}
