//! Strings and Coins, of which Dots and Boxes is a case, and Nimstring. A move cuts a string, and whoever frees a coin takes it and
//! must move again. The theory is that of Winning Ways, chapter 16.

mod boxes;
pub mod chains;
mod net;
mod solver;
mod table;
#[cfg(test)]
mod tests;

pub use boxes::{Boxes, LONGEST_SIDE};

use crate::platform::budget::Computed;
use crate::platform::support::sort::sorted;
use crate::search::boards::diagram::{Diagram, Figure, numbered};
use crate::search::scoring::Stake;
use crate::search::{Argument, Moves, Nature, Position, Ruleset, Said, Searched, Shortcuts, Solver, Written};
use crate::theory::short::{Engine, Player};
use chains::{Captures, Ends, GROUND};
use itertools::Itertools;
use net::{Layout, MOST_STRINGS, Net};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub struct Strings {
    /// In order, each with its lesser end first.
    strings: Vec<Ends>,
    is_nimstring: bool,
    /// What they are left of. Its other followers share the solver's results.
    layout: Arc<Layout>,
}

impl PartialEq for Strings {
    fn eq(&self, other: &Strings) -> bool {
        (&self.strings, self.is_nimstring) == (&other.strings, other.is_nimstring)
    }
}

impl Eq for Strings {}

impl Hash for Strings {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.strings.hash(state);
    }
}

/// What an option has besides its position, when a move has freed so many coins.
fn with_coins(position: Position, freed: usize, are_scored: bool) -> Position {
    let stake = Stake { movers: (freed * usize::from(are_scored)).into(), is_again: true, ..Stake::default() };
    if freed == 0 { position } else { Position::sum([position, Position::new(stake)]) }
}

impl Strings {
    pub fn new(strings: impl IntoIterator<Item = Ends>, is_nimstring: bool) -> Strings {
        let strings = sorted(strings.into_iter().map(|[a, b]| [a.min(b), a.max(b)]));
        Strings { layout: Layout { strings: strings.clone(), symmetries: Vec::new() }.into(), strings, is_nimstring }
    }

    /// Those of a position of Strings and Coins or of Dots and Boxes, or of a sum of such.
    pub fn of(sum: &[Position], is_nimstring: bool) -> Option<Strings> {
        let of_part = |part: &Position| match part.unsigned(Player::Left).0 {
            part if let Some(boxes) = part.rules::<Boxes>() => Some(boxes.as_strings(is_nimstring)),
            part => part.rules().map(|own: &Strings| Strings {
                strings: own.strings.clone(),
                is_nimstring,
                layout: own.layout.clone(),
            }),
        };
        if let [only] = sum {
            return of_part(only);
        }
        let mut numbers = FxHashMap::default();
        let mut number = |part, end| {
            let next = numbers.len() + 1;
            if end == GROUND { GROUND } else { *numbers.entry((part, end)).or_insert(next) }
        };
        let parts = sum.iter().map(of_part).collect::<Option<Vec<_>>>()?;
        let strings = parts.iter().enumerate().flat_map(|(part, own)| own.strings.iter().map(move |ends| (part, ends)));
        Some(Strings::new(strings.map(|(part, ends)| ends.map(|end| number(part, end))), is_nimstring))
    }

    pub fn captures(&self) -> Captures {
        Captures::of(&self.strings)
    }

    /// The solver's view of some of its strings, among which no coin is free.
    fn net(&self, solver: &Solver, rest: &[Ends]) -> Computed<(Arc<Net>, u64)> {
        if self.layout.strings.len() <= MOST_STRINGS {
            let net = solver.lasting_workspace(&self.layout, || Net::whole(&self.layout));
            return Ok((net.clone(), net.mask_of(rest)));
        }
        let net = Net::of_chains(rest)?;
        let all = net.all();
        Ok((net.into(), all))
    }

    /// By how many coins whoever starts can win what is left once all the free coins have been taken.
    pub fn margin_after(&self, engine: &Engine, solver: &Solver, captures: &Captures) -> Computed<i64> {
        let (net, mask) = self.net(solver, &captures.rest)?;
        let table = solver.lasting_workspace(&net, || Mutex::new(table::Table::new(net.len())));
        solver::margin(engine, solver, &net, &mut table.lock(), mask)
    }
}

fn score(engine: &Engine, solver: &Solver, sum: &[Position]) -> Computed<Option<i64>> {
    let Some(strings) = Strings::of(sum, false).filter(|_| sum.iter().all(Position::is_scoring)) else {
        return Ok(None);
    };
    engine.budget.spend(4 * strings.strings.len())?;
    let captures = strings.captures();
    let rest = strings.margin_after(engine, solver, &captures)?;
    Ok(captures.declining(rest).max(Some(captures.taking_all(rest))))
}

impl Ruleset for Strings {
    fn written(&self) -> Written {
        let string = |ends: &Ends| Argument::List(ends.map(|end| Argument::Integer(end.into())).into());
        let name = if self.is_nimstring { "nimstring" } else { "strings_and_coins" };
        Written::call(name, vec![Argument::List(self.strings.iter().map(string).collect())])
    }

    fn nature(&self) -> Nature {
        if self.is_nimstring { Nature::Complimenting } else { Nature::Scoring }
    }

    fn is_impartial(&self) -> bool {
        self.is_nimstring
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        moves.expect(&(self.strings.len() * (1 + self.strings.len() / 16)).into())?;
        let degrees = self.strings.iter().flat_map(|ends| ends.iter().dedup()).counts();
        for (place, ends) in self.strings.iter().enumerate() {
            // Strings with the same ends are one move.
            if self.strings[..place].last() == Some(ends) {
                continue;
            }
            let mut strings = self.strings.clone();
            strings.remove(place);
            let freed = ends.iter().dedup().filter(|&end| *end != GROUND && degrees[end] == 1).count();
            let after =
                Position::new(Strings { strings, is_nimstring: self.is_nimstring, layout: self.layout.clone() });
            let said = || Said::of([numbered(&ends.iter().join("-"), 1)], |[name]| format!("cut {name}"));
            moves.add_for_both(with_coins(after, freed, !self.is_nimstring), said)?;
        }
        Ok(())
    }

    fn diagram(&self) -> Option<Diagram<'_>> {
        let role = match self.is_nimstring {
            true => "cuts a string, and must move again if that frees a coin",
            false => "cuts a string, and if that frees a coin, takes it and moves again",
        };
        Some(Diagram { figure: Figure::Strings(&self.strings), roles: [role; 2] })
    }

    fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        Some(self)
    }
}

impl Shortcuts for Strings {
    fn score(&self, engine: &Engine, solver: &Solver, sum: &[Position]) -> Computed<Option<i64>> {
        score(engine, solver, sum)
    }

    /// Both players have every move, so the only atoms are final scores.
    fn is_guaranteed(&self) -> bool {
        !self.is_nimstring
    }

    /// It is loony if the free coins can be declined. If not, taking them changes nothing.
    fn grundy_unless_loony(&self, engine: &Engine, solver: &Solver) -> Computed<Option<u64>> {
        let (captures, mut total) = (self.captures(), 0);
        if captures.price.is_some() {
            return Ok(None);
        }
        for part in chains::components(&captures.rest) {
            let (net, mask) = self.net(solver, &part)?;
            let known = solver.lasting_workspace(&net, || Mutex::new(FxHashMap::default()));
            total ^= solver::nimstring(&engine.budget, &net, &mut known.lock(), mask)?;
        }
        Ok(Some(total.into()))
    }
}
