//! The canonical form of a position. The search keeps its own stack, so a game may be millions of moves long.

use super::packed::PackedSums;
use crate::number::nimber;
use crate::position::loopy::NOT_SHORT;
use crate::position::search::Notebook;
use crate::position::{ByTree, Nature, Position, Search, Searched, Shape, transfinite};
use crate::theory::short::{Game, Options, Player};

/// How a position's value follows from those of its operands.
#[derive(Clone, Copy)]
enum Rule {
    Sum,
    Negative,
    /// Left's options, up to the first index; Right's, up to the second; then those of both.
    Options(usize, usize),
}

struct Frame {
    position: Position,
    rule: Rule,
    operands: std::vec::IntoIter<Position>,
    /// If set, the operands are only the summands of the options.
    sums: Option<PackedSums>,
    /// Where its operands' values start on the stack of values.
    first_value: usize,
    on_path: bool,
}

impl Search<'_> {
    pub(super) fn known_values(&self) -> Notebook<Game> {
        self.notebook("values")
    }

    pub fn value(&mut self, position: &Position) -> Searched<Game> {
        if position.nature() != Nature::Short {
            return self.value_if_short(position);
        }
        let (mut frames, mut values, known) = (Vec::new(), Vec::new(), self.known_values());
        self.open(&known, position, &mut frames, &mut values)?;
        while let Some(frame) = frames.last_mut() {
            if let Some(operand) = frame.operands.next() {
                self.open(&known, &operand, &mut frames, &mut values)?;
                continue;
            }
            let operands = &values[frame.first_value..];
            let options = frame.sums.as_ref().map(|sums| sums.values(self.engine(), operands)).transpose()?;
            let value = self.combine(frame.rule, options.as_deref().unwrap_or(operands))?;
            if frame.on_path {
                known.insert(self, &frame.position, value)?;
                self.leave();
            }
            values.truncate(frame.first_value);
            values.push(value);
            frames.pop();
        }
        Ok(values[0])
    }

    /// The value of a position that need not be short, where only a short one will do.
    fn value_if_short(&mut self, position: &Position) -> Searched<Game> {
        if position.is_loopy() {
            return self.loopy_value(position)?.as_short().ok_or(NOT_SHORT);
        }
        match self.transfinite_parts(position)? {
            (infinite, rest) if infinite.is_zero() => self.value(&rest),
            _ => Err(transfinite::NOT_SHORT),
        }
    }

    /// The value, if a closed form or an earlier search gives it.
    #[inline]
    pub(super) fn ready_value(&self, known: &Notebook<Game>, position: &Position) -> Searched<Option<Game>> {
        Ok(match position.shape() {
            &Shape::Plain(value) => Some(value),
            Shape::Sum(_) | Shape::Negative(_) => None,
            _ if let Some(value) = known.get(position) => Some(value),
            Shape::Rules(rules) => rules.closed_form(self.engine(), self.solver())?,
            Shape::Form(_) => None,
        })
    }

    /// Pushes the position's value, or else a frame that will find it.
    #[inline]
    fn open(
        &mut self,
        known: &Notebook<Game>,
        position: &Position,
        frames: &mut Vec<Frame>,
        values: &mut Vec<Game>,
    ) -> Searched<()> {
        self.engine().budget.tick()?;
        if let Some(value) = self.ready_value(known, position)? {
            values.push(value);
            return Ok(());
        }
        if let Shape::Rules(rules) = position.shape()
            && let Some(value) = match rules.nature() {
                Nature::Short => self.context.searched_value(position)?,
                _ => Some(self.value_if_short(position)?),
            }
        {
            values.push(value);
            // A search of the context's own has a table of its own.
            return if rules.nature() == Nature::Short { Ok(()) } else { known.insert(self, position, value) };
        }
        let (position, rule, operands, on_path) = match position.shape() {
            Shape::Sum(summands) => (position.clone(), Rule::Sum, summands.clone(), false),
            Shape::Negative(inner) => (position.clone(), Rule::Negative, vec![inner.clone()], false),
            _ if let Some(parts) = self.parts(position)? => (position.clone(), Rule::Sum, vec![parts], false),
            _ => {
                let position = position.clone();
                self.enter(&position)?;
                let found = self.expand(&position, None, false)?;
                let [mut operands, mut right, mut both] = found.options;
                let rule = Rule::Options(operands.len(), operands.len() + right.len());
                operands.append(&mut right);
                if operands.is_empty() {
                    operands = both
                } else {
                    operands.append(&mut both)
                }
                match found.same_as {
                    Some(other) => (position, Rule::Sum, vec![other], true),
                    None => (position, rule, operands, true),
                }
            }
        };
        let (operands, sums) = PackedSums::of(operands);
        frames.push(Frame { position, rule, operands: operands.into_iter(), sums, first_value: values.len(), on_path });
        Ok(())
    }

    fn combine(&self, rule: Rule, values: &[Game]) -> Searched<Game> {
        let engine = self.engine();
        Ok(match rule {
            Rule::Sum => values.iter().try_fold(Game::ZERO, |sum, &value| engine.add(sum, value))?,
            Rule::Negative => engine.negative(values[0])?,
            Rule::Options(_, 0)
                if let Some(heaps) =
                    values.iter().map(|&value| engine.as_small_nimber(value)).collect::<Option<Vec<_>>>() =>
            {
                engine.nimber(nimber::mex(heaps.into_iter()))?
            }
            Rule::Options(left, right) => {
                let side = |own: &[Game]| own.iter().chain(&values[right..]).copied().collect::<Options>();
                engine.game(&mut [side(&values[..left]), side(&values[left..right])])?
            }
        })
    }

    /// Whether no follower has a dominated or a reversible option.
    pub fn is_canonical(&mut self, position: &Position) -> Searched<bool> {
        let mut seen = indexmap::IndexSet::<ByTree, rustc_hash::FxBuildHasher>::from_iter([ByTree(position.clone())]);
        let mut next = 0;
        while let Some(ByTree(follower)) = seen.get_index(next).cloned() {
            next += 1;
            if let Shape::Plain(_) = follower.shape() {
                continue;
            }
            let mut sides = [Vec::new(), Vec::new()];
            for player in Player::BOTH {
                for option in self.distinct_options(&follower, player)? {
                    sides[player as usize].push(self.value(&option)?);
                    seen.insert(ByTree(option));
                }
            }
            let value = self.value(&follower)?;
            if !self.has_options(value, [&sides[0], &sides[1]])? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
