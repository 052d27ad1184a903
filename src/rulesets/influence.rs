//! Influence, of Duchêne, Gonzalez, Parreau, Rémila and Solal: Left takes one of her vertices with all that it reaches, and Right
//! one of his with all that reach it. Each vertex is a point, and those that are left at the end go to their owner.

use crate::platform::budget::{Budget, Computed};
use crate::search::boards::diagram::{Diagram, Figure, Mark};
use crate::search::boards::digraph::{Digraph, Direction};
use crate::search::scoring::Stake;
use crate::search::{Argument, Moves, Nature, Position, Ruleset, Said, Searched, Shortcuts, Written};
use crate::theory::number::RBig;
use crate::theory::short::Player;
use itertools::Itertools;
use std::sync::Arc;

#[derive(PartialEq, Eq, Hash)]
pub struct Influence {
    pub graph: Arc<Digraph>,
    pub owners: Vec<Player>,
}

impl Influence {
    fn owned(&self, player: Player) -> impl Iterator<Item = usize> {
        self.owners.iter().positions(move |&owner| owner == player)
    }

    fn balance(&self) -> RBig {
        RBig::from(self.owned(Player::Left).count()) - RBig::from(self.owned(Player::Right).count())
    }

    fn on(&self, graph: Digraph, kept: &[usize]) -> Position {
        Position::new(Influence {
            graph: graph.into(),
            owners: kept.iter().map(|&vertex| self.owners[vertex]).collect(),
        })
    }
}

impl Ruleset for Influence {
    fn written(&self) -> Written {
        let lefts = self.owned(Player::Left).map(|vertex| (&self.graph.names()[vertex]).into()).collect();
        Written::call("influence", vec![Argument::Digraph(self.graph.clone()), Argument::List(lefts)])
    }

    fn nature(&self) -> Nature {
        Nature::Scoring
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        moves.ends_with([self.balance(), self.balance()]);
        let size = self.owners.len() + self.graph.arcs().len();
        moves.expect(&(self.owners.len() * (1 + size / 8)).into())?;
        for (vertex, &player) in self.owners.iter().enumerate() {
            moves.budget().spend(size)?;
            let taken = self.graph.reached(vertex, [Direction::Forwards, Direction::Backwards][player as usize]);
            let kept = (0..self.owners.len()).filter(|other| taken.binary_search(other).is_err()).collect_vec();
            let gain = Position::new(Stake { movers: taken.len().into(), ..Stake::default() });
            let said = || Said::of([self.graph.names()[vertex].to_string()], |[name]| format!("take vertex {name}"));
            moves.add(player, Position::sum([self.on(self.graph.restricted(&kept), &kept), gain]), said)?;
        }
        Ok(())
    }

    fn parts(&self, budget: &Budget) -> Computed<Option<Position>> {
        let part = |kept: &Vec<usize>| {
            budget.spend(1 + self.graph.arcs().len()).map(|()| self.on(self.graph.restricted(kept).renumbered(), kept))
        };
        let parts = self.graph.components().iter().map(part).collect::<Computed<Vec<_>>>()?;
        Ok(Some(Position::sum(parts.into_iter().chain([Stake::points(RBig::ZERO)]))))
    }

    fn diagram(&self) -> Option<Diagram<'_>> {
        Some(Diagram {
            figure: Figure::Digraph(&self.graph, self.owners.iter().copied().map(Mark::Coloured).collect()),
            roles: ["takes a blue vertex, with all that it reaches", "takes a red vertex, with all that reach it"],
        })
    }

    fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        Some(self)
    }
}

impl Shortcuts for Influence {
    /// If no arc leads from Left's vertices to Right's, each player gets just their own. Nobody gains by waiting in Influence, as
    /// its authors prove, so such a part is a number.
    fn certain_score(&self) -> Option<RBig> {
        let is_contested =
            |&[from, to]: &[usize; 2]| (self.owners[from], self.owners[to]) == (Player::Left, Player::Right);
        (!self.graph.arcs().iter().any(is_contested)).then(|| self.balance())
    }

    /// Once a player has no vertex, every line of play gives the same score.
    fn is_guaranteed(&self) -> bool {
        true
    }

    fn size(&self) -> usize {
        self.owners.len()
    }
}
