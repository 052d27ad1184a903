//! The canonical form of a position. The search keeps its own stack, so a game may be millions of moves long.

use super::{ByTree, Position, Search, Searched, Shape};
use crate::game::{Game, Options, Player};
use crate::number::nimber;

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
    /// Where its operands' values start on the stack of values.
    first_value: usize,
    on_path: bool,
}

impl Search<'_> {
    pub fn value(&mut self, position: &Position) -> Searched<Game> {
        let (mut frames, mut values) = (Vec::new(), Vec::new());
        self.open(position, &mut frames, &mut values)?;
        while let Some(frame) = frames.last_mut() {
            if let Some(operand) = frame.operands.next() {
                self.open(&operand, &mut frames, &mut values)?;
                continue;
            }
            let value = self.combine(frame.rule, &values[frame.first_value..])?;
            self.learn(&frame.position, |known| known.value = Some(value));
            if frame.on_path {
                self.leave();
            }
            values.truncate(frame.first_value);
            values.push(value);
            frames.pop();
        }
        Ok(values[0])
    }

    /// The value, if a closed form or an earlier search gives it.
    pub(super) fn ready_value(&self, position: &Position) -> Searched<Option<Game>> {
        Ok(match (self.known(position).value, position.shape()) {
            (Some(value), _) | (_, &Shape::Plain(value)) => Some(value),
            (_, Shape::Rules(rules)) => {
                let value = rules.closed_form(self.engine(), self.host.solver())?;
                self.learn(position, |known| known.value = value);
                value
            }
            _ => None,
        })
    }

    /// Pushes the position's value, or else a frame that will find it.
    #[inline]
    fn open(&mut self, position: &Position, frames: &mut Vec<Frame>, values: &mut Vec<Game>) -> Searched<()> {
        self.engine().budget.tick()?;
        if let Some(value) = self.ready_value(position)? {
            values.push(value);
            return Ok(());
        }
        let (position, rule, operands, on_path) = match position.shape() {
            Shape::Sum(summands) => (position.clone(), Rule::Sum, summands.clone(), false),
            Shape::Negative(inner) => (position.clone(), Rule::Negative, vec![inner.clone()], false),
            _ if let Some(parts) = self.parts(position)? => (position.clone(), Rule::Sum, vec![parts], false),
            _ => {
                let position = self.host.solver().intern(position);
                if let Some(value) = self.known(&position).value {
                    values.push(value);
                    return Ok(());
                }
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
        frames.push(Frame { position, rule, operands: operands.into_iter(), first_value: values.len(), on_path });
        Ok(())
    }

    pub(super) fn parts(&self, position: &Position) -> Searched<Option<Position>> {
        let Shape::Rules(rules) = position.shape() else { return Ok(None) };
        Ok(rules.parts(&self.engine().budget)?.filter(|parts| parts != position))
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
