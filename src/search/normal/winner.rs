//! Who wins in normal play. A sum is decided by its largest part plus the value of the rest, which is called a *couple*
//! after Lemoine and Viennot. A specialist solver may take that question, or else the couple has a record as a position does.

use super::value::Normal;
use crate::search::accumulator::{Accumulator, Need, Parts, verdict_on};
use crate::search::table::{Term, Verdict};
use crate::search::{Convention, Nature, Position, Search, Searched, Shape, Theory};
use crate::theory::number::{RBig, rational};
use crate::theory::short::{Game, Player};
use itertools::Itertools;

/// A stop that is nearer still to a number is found from the value.
const MOST_HALVINGS: usize = 16;
/// With no more cells or moves, a position has its value sooner than several questions of who wins are answered.
const SMALL: usize = 20;

impl Accumulator {
    /// The verdict on an option, with the rest of any couple added to it.
    #[inline]
    pub(in crate::search) fn normal_verdict(
        &mut self,
        search: &mut Search,
        option: &mut Parts,
        mover: Player,
    ) -> Searched<Result<Verdict, Need>> {
        let rest = self.progress.rest;
        if option.others.is_some()
            && let Some(verdict) = search.verdict_by_shortcuts(option, rest, mover)?
        {
            return Ok(verdict);
        }
        if let (&[term], Game::ZERO, Game::ZERO) = (&option.terms[..], option.value, rest) {
            return search.ask(term, mover, Convention::Normal);
        }
        self.has_met_sum |= !option.terms.is_empty();
        if self.makes_couples && !option.has_couple {
            let largest = (0..option.terms.len()).max_by_key(|&place| search.bulk(option.terms[place].id()));
            // A game with a solver of its own has declined the question already.
            let is_open = |&place: &usize| {
                let (id, table) = (option.terms[place].id(), search.table());
                table.record(id).value().is_none() && table.position(id).is_none_or(|it| it.shortcuts().is_none())
            };
            if let Some(place) = largest.filter(is_open) {
                option.terms[place..].rotate_left(1);
                option.has_couple = true;
            }
        }
        let count = option.terms.len() - usize::from(option.has_couple);
        let rest = match search.value_of_parts(option, count)? {
            Ok(value) => search.engine().add(value, rest)?,
            Err(need) => return Ok(Err(need)),
        };
        let (engine, table) = search.context.table();
        let Some(term) = option.terms.get(count) else { return Ok(Ok(verdict_on(engine, rest, mover)?)) };
        let (rest, mover) = if term.is_negated() { (engine.negative(rest)?, mover.opponent()) } else { (rest, mover) };
        let couple = table.couple(&engine.budget, term.id(), rest)?;
        search.ask(Term(couple), mover, Convention::Normal)
    }
}

impl Search<'_> {
    /// Gives the verdict if a shortcut does, and otherwise leaves the option with only terms and a value.
    fn verdict_by_shortcuts(
        &mut self,
        option: &mut Parts,
        rest: Game,
        mover: Player,
    ) -> Searched<Option<Result<Verdict, Need>>> {
        while let Some(others) = option.others.clone() {
            if others.nature() != Nature::Short || self.largest_solved(&others).is_some() {
                let rest = match self.value_of_parts(option, option.terms.len())? {
                    Ok(value) => self.engine().add(value, rest)?,
                    Err(need) => return Ok(Some(Err(need))),
                };
                let is_for_both = others.is_impartial() && self.engine().as_small_nimber(rest).is_some();
                if let Some(wins) =
                    self.wins_by_solver(&Position::sum([others.clone(), Position::plain(rest)]), mover)?
                {
                    return Ok(Some(Ok(Verdict { wins, is_for_both })));
                }
            }
            // A lone position is split before it is valued, since a part of it may suit a solver.
            match (others.summands(), &option.terms[..]) {
                ([lone], [])
                    if let (inner, favoured) = lone.unsigned(Player::Left)
                        && self.valued_record(inner).is_none() =>
                {
                    let resolved = match Normal.leaf(self, inner)? {
                        Some(value) => Position::plain(Game::from_bits(value)),
                        None if let Some(parts) = self.parts(inner)? => parts,
                        None => {
                            option.terms.push(Term::signed(self.record_of(inner)?, favoured));
                            option.others = None;
                            break;
                        }
                    };
                    option.others =
                        Some(if favoured == Player::Left { resolved } else { resolved.negative(self.engine())? });
                    if option.others.as_ref().is_some_and(|it| matches!(it.shape(), Shape::Plain(_))) {
                        self.resolve_values(option)?;
                    }
                }
                _ => self.resolve_values(option)?,
            }
        }
        Ok(None)
    }

    /// The place of the largest summand that a solver could be asked about.
    fn largest_solved(&mut self, position: &Position) -> Option<usize> {
        let size = |summand: &Position| {
            let inner = summand.unsigned(Player::Left).0;
            inner.shortcuts().map(|it| it.size()).filter(|&size| size > 0 && self.valued_record(inner).is_none())
        };
        let sizes = position.summands().iter().map(size).enumerate();
        sizes.filter_map(|(place, size)| Some((size?, place))).max().map(|(_, place)| place)
    }

    fn wins_by_solver(&mut self, position: &Position, player: Player) -> Searched<Option<bool>> {
        if position.nature() != Nature::Short {
            position.insist_on_turns()?;
            return self.wins(position, player, Convention::Normal).map(Some);
        }
        let (summands, Some(largest)) = (position.summands(), self.largest_solved(position)) else { return Ok(None) };
        let (inner, mover) = summands[largest].unsigned(player);
        let Some(solver) = inner.shortcuts() else { return Ok(None) };
        if let Some(wins) = solver.wins_sum(self, position, player)? {
            return Ok(Some(wins));
        }
        for (index, summand) in summands.iter().enumerate().filter(|&(index, _)| index != largest) {
            let (other, its_mover) = summand.unsigned(player);
            if let Some(joined) = solver.joined(other, its_mover != mover) {
                let joined = if mover == player { joined } else { joined.negative(self.engine())? };
                let others = summands.iter().enumerate().filter(|&(at, _)| at != largest && at != index);
                let sum = Position::sum(others.map(|(_, other)| other.clone()).chain([joined]));
                return self.deeper(|search| search.wins_by_solver(&sum, player));
            }
        }
        let rest = self.value(&position.with_summand(largest, Position::plain(Game::ZERO)))?;
        if let Some(wins) = self.outweighed(&summands[largest..=largest], rest, player)? {
            return Ok(Some(wins));
        }
        let rest = if mover == player { rest } else { self.engine().negative(rest)? };
        Ok(solver.wins(self.engine(), self.solver(), rest, mover)?)
    }

    /// Whether `a <= b`.
    pub fn at_most(&mut self, a: &Position, b: &Position) -> Searched<bool> {
        if a.plays_like(b) {
            return Ok(true);
        }
        if let (&Shape::Plain(a), &Shape::Plain(b)) = (a.shape(), b.shape()) {
            return Ok(self.engine().le(a, b)?);
        }
        let difference = Position::sum([a.clone(), b.negative(self.engine())?]);
        Ok(!self.wins(&difference, Player::Left, Convention::Normal)?)
    }

    /// Whether a solver may say who wins it far sooner than its value is found.
    pub(in crate::search) fn is_dear_to_value(&mut self, position: &Position) -> Searched<bool> {
        let is_large = |summand: &Position| {
            let solver = summand.unsigned(Player::Left).0.shortcuts();
            solver.is_some_and(|it| it.reach().into_iter().flatten().chain([it.size()]).any(|size| size > SMALL))
        };
        Ok(position.nature() == Nature::Short
            && position.summands().iter().any(is_large)
            && !position.is_impartial()
            && self.with_table(false, |search| Ok(search.largest_solved(position).is_some()))?)
    }

    /// Whether the player's stop is worse for them than `x`, if comparing with simple numbers on each side of `x` tells.
    pub fn stop_is_worse(&mut self, position: &Position, x: &RBig, player: Player) -> Searched<Option<bool>> {
        let (position, x) = match player {
            Player::Left => (position.clone(), x.clone()),
            Player::Right => (position.negative(self.engine())?, -x),
        };
        for unit in (0..MOST_HALVINGS).map(rational::unit) {
            if !self.is_dear_to_value(&position)? {
                break;
            }
            let below = RBig::from(rational::floor_quotient(&x, &unit)) * &unit;
            let [above, below] = [&below + unit, below].map(|bound| Position::plain(self.engine().number(&bound)));
            let is_worse = self.at_most(&position, &below)?;
            if is_worse || !self.at_most(&position, &above)? {
                return Ok(Some(is_worse));
            }
        }
        Ok(None)
    }

    /// For each summand, the value of all the others.
    pub(in crate::search) fn rests(&mut self, summands: &[Position]) -> Searched<Vec<Game>> {
        let mut rests = vec![Game::ZERO; summands.len()];
        for order in [(0..summands.len()).collect_vec(), (0..summands.len()).rev().collect()] {
            let mut passed = Game::ZERO;
            for (&from, &to) in order.iter().tuple_windows() {
                let value = self.value(&summands[from])?;
                passed = self.engine().add(passed, value)?;
                rests[to] = self.engine().add(rests[to], passed)?;
            }
        }
        Ok(rests)
    }
}
