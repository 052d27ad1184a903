//! Other ways to play two games at once, and variants of one game's rules.

use crate::platform::budget::{Budget, Computed};
use crate::search::{
    Argument, Move, Moves, Nature, Position, Ruleset, Search, Searched, Shape, Shortcuts, Solver, Written,
};
use crate::theory::short::{Engine, Game, Player};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Rule {
    /// A move is made in both games.
    Conjunctive,
    /// A move is made in one game or in both.
    Selective,
    /// Nobody moves unless both players can.
    Dicotic,
    /// Either player may make either's moves.
    Impartial,
    /// The players swap roles after each move.
    Twisted,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Compound {
    pub rule: Rule,
    /// Two for a sum, and one for a variant.
    pub parts: Vec<Position>,
}

/// What a part becomes, and the move in words if it has any.
type Step = (Position, Option<String>);

impl Compound {
    fn with(&self, parts: impl Into<Vec<Position>>) -> Position {
        let parts = parts.into();
        let provenance = Position::joint_provenance(&parts);
        Position::new(Compound { rule: self.rule, parts }).made_from(provenance)
    }

    fn steps(&self, part: usize, player: Player, moves: &mut Moves) -> Searched<Vec<Step>> {
        let (part, in_words) = (&self.parts[part], moves.in_words());
        let found = Search::new(moves.context).deeper(|search| search.moves(part, player, in_words))?;
        Ok(found.into_iter().map(|one: Move| (one.made_in(part), one.words)).collect())
    }

    fn add_pairs(&self, player: Player, moves: &mut Moves) -> Searched<()> {
        let mut steps = [self.steps(0, player, moves)?, self.steps(1, player, moves)?];
        let counts = steps.each_ref().map(Vec::len);
        moves.expect(&(counts[0] + 1).saturating_mul(counts[1] + 1).into())?;
        for (steps, part) in steps.iter_mut().zip(&self.parts).filter(|_| self.rule == Rule::Selective) {
            steps.push((part.clone(), Some("stay".into())));
        }
        for ((i, first), (j, second)) in itertools::iproduct!(steps[0].iter().enumerate(), steps[1].iter().enumerate())
        {
            if [i, j] != counts {
                let both = first.1.as_ref().zip(second.1.as_ref());
                let words =
                    || both.map(|(a, b)| format!("{a} in the first game, and {b} in the second")).unwrap_or_default();
                moves.add(player, self.with([first.0.clone(), second.0.clone()]), words)?;
            }
        }
        Ok(())
    }
}

/// It is searched as other built-in games are: by values, and on one thread, since its parts share their rules.
impl Shortcuts for Compound {
    fn closed_form(&self, engine: &Engine, solver: &Solver) -> Computed<Option<Game>> {
        let game = self.parts[0].unsigned(Player::Left).0;
        match game.shortcuts().filter(|_| self.rule == Rule::Impartial && game.nature() == Nature::Short) {
            Some(rules) => rules.shared_value(engine, solver),
            None => Ok(None),
        }
    }

    fn reach(&self) -> Option<[usize; 2]> {
        (self.rule == Rule::Dicotic).then_some([0; 2])
    }
}

impl Ruleset for Compound {
    fn written(&self) -> Written {
        let names = ["conjunctive_sum", "selective_sum", "dicotic_variant", "impartial_variant", "twisted_variant"];
        Written::call(names[self.rule as usize], self.parts.iter().cloned().map(Argument::Position).collect())
    }

    fn is_identical(&self, other: &dyn std::any::Any) -> bool {
        let has_same_parts = |other: &Compound| self.parts.iter().zip(&other.parts).all(|(a, b)| a.is_identical(b));
        other.downcast_ref().is_some_and(|other: &Compound| self.rule == other.rule && has_same_parts(other))
    }

    fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        Some(self)
    }

    fn variant(&self) -> u64 {
        crate::search::joint_variant(0, &self.parts)
    }

    fn nature(&self) -> Nature {
        if self.parts.iter().any(Position::is_loopy) { Nature::Loopy } else { Nature::Short }
    }

    fn is_impartial(&self) -> bool {
        self.rule == Rule::Impartial || self.parts.iter().all(Position::is_impartial)
    }

    /// An impartial game is its own variant. Otherwise only sharing the moves can be done to each summand alone.
    fn parts(&self, budget: &Budget) -> Computed<Option<Position>> {
        if let [game] = &self.parts[..]
            && game.is_impartial()
        {
            return Ok(Some(game.clone()));
        }
        let parts = match self.parts[0].unsigned(Player::Left).0.shape() {
            _ if self.rule != Rule::Impartial => None,
            Shape::Rules(rules) => rules.parts(budget)?,
            Shape::Sum(_) => Some(self.parts[0].clone()),
            _ => None,
        };
        let share = |part: &Position| self.with([part.unsigned(Player::Left).0.clone()]);
        Ok(parts.map(|parts| Position::sum(parts.summands().iter().map(share))))
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        if let Rule::Conjunctive | Rule::Selective = self.rule {
            return Player::BOTH.into_iter().try_for_each(|player| self.add_pairs(player, moves));
        }
        let sides = [self.steps(0, Player::Left, moves)?, self.steps(0, Player::Right, moves)?];
        if self.rule == Rule::Dicotic && sides.iter().any(Vec::is_empty) {
            return Ok(());
        }
        for (player, steps) in Player::BOTH.into_iter().zip(sides) {
            for (to, words) in steps {
                let to =
                    self.with([if self.rule == Rule::Twisted { to.negative(moves.context.engine())? } else { to }]);
                match self.rule {
                    Rule::Impartial => moves.add_for_both(to, || words.unwrap_or_default())?,
                    _ => moves.add(player, to, || words.unwrap_or_default())?,
                }
            }
        }
        Ok(())
    }
}
