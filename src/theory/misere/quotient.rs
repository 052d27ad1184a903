//! Building a misère quotient one game at a time, as Plambeck and Siegel do heap by heap.
//!
//! Most new games act like a sum of earlier ones, which their mex interpolation principle verifies. Any other becomes a
//! generator, and the sums of the generators are solved afresh in [`super::diagrams`].

use super::diagrams::{Diagrams, Solved};
use super::{Element, Monoid, Parts};
use crate::platform::budget::{Budget, Computed};
use crate::platform::support::sort::sorted;
use itertools::Itertools;
use std::sync::Arc;

/// How hard a quotient is looked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Some hundredths of a second.
    Quick,
    Full,
}

struct Game {
    /// Each is a sum of earlier games.
    options: Vec<Parts>,
    /// The generators whose sum it acts like, unless it is one itself.
    like: Option<Parts>,
}

/// After an error, only what it gave before is of any use.
pub struct Builder {
    diagrams: Diagrams,
    games: Vec<Game>,
    generators: Vec<u32>,
    pub monoid: Arc<Monoid>,
    /// The element of each game.
    pub elements: Vec<Element>,
    /// For each element, as bits, those whose product with it is in the P-portion.
    partners: Vec<Vec<u64>>,
}

impl Builder {
    pub fn new(effort: Effort) -> Builder {
        let diagrams = Diagrams::new(if effort == Effort::Quick { 150_000 } else { 200_000_000 });
        let (games, generators, elements) = Default::default();
        Builder { diagrams, games, generators, monoid: Monoid::trivial().into(), elements, partners: vec![vec![0]] }
    }

    /// Adds the game with these options, and gives its number.
    pub fn add(&mut self, budget: &Budget, options: Vec<Parts>) -> Solved<u32> {
        budget.reserve(size_of_val(&options[..]))?;
        let game = self.games.len() as u32;
        self.games.push(Game { options, like: None });
        match self.stand_in(budget, game, None)? {
            Some(like) => {
                self.elements.push(self.element_of(&like));
                self.games[game as usize].like = Some(like);
            }
            None => self.solve(budget)?,
        }
        Ok(game)
    }

    fn element_of(&self, sum: &[u32]) -> Element {
        self.monoid.product(sum.iter().map(|&part| self.elements[part as usize]))
    }

    /// As bits, the elements beside which some move in the sum wins. Beside nothing at all, having no move wins.
    fn winning_company(&self, budget: &Budget, sum: &[u32]) -> Computed<Vec<u64>> {
        let mut company = vec![0; self.partners[0].len()];
        company[0] = sum.is_empty().into();
        for (index, &part) in sum.iter().enumerate() {
            let rest = self.monoid.times(self.element_of(&sum[..index]), self.element_of(&sum[index + 1..]));
            budget.spend(self.games[part as usize].options.len())?;
            for option in &self.games[part as usize].options {
                let partners = &self.partners[self.monoid.times(rest, self.element_of(option)) as usize];
                company.iter_mut().zip(partners).for_each(|(own, more)| *own |= more);
            }
        }
        Ok(company)
    }

    /// A short sum of generators whose element the game can be given, and which is `wanted` if that is set. Where that
    /// element makes a P-position the game must have no winning move, and wherever the sum has one, so must the game.
    fn stand_in(&self, budget: &Budget, game: u32, wanted: Option<Element>) -> Computed<Option<Parts>> {
        if self.games[game as usize].options.is_empty() {
            return Ok(Some(Parts::new()));
        }
        let own = self.winning_company(budget, &[game])?;
        let fits = |element: Element| {
            wanted.is_none_or(|wanted| wanted == element)
                && self.partners[element as usize].iter().zip(&own).all(|(partners, own)| partners & own == 0)
        };
        // The first generator is always the star.
        let (star, others) = self.generators.split_at(self.generators.len().min(1));
        let sums = (0..=2).flat_map(|count| others.iter().copied().combinations_with_replacement(count));
        for sum in sums.flat_map(|sum| [Parts::from(&sum[..]), star.iter().copied().chain(sum).collect()]) {
            budget.tick()?;
            if fits(self.element_of(&sum))
                && self.winning_company(budget, &sum)?.iter().zip(&own).all(|(theirs, own)| theirs & !own == 0)
            {
                return Ok(Some(sum));
            }
        }
        Ok(None)
    }

    /// A finer quotient may tell an earlier game from the sum that it was like. It then becomes a generator too.
    fn solve(&mut self, budget: &Budget) -> Solved<()> {
        loop {
            self.generators = self.games.iter().positions(|game| game.like.is_none()).map(|game| game as u32).collect();
            let levels = |game: u32| {
                let like = self.games[game as usize].like.clone().unwrap_or_else(|| [game][..].into());
                like.into_iter().map(|part| self.generators.partition_point(|&other| other < part) as u32)
            };
            let expanded = |option: &Parts| Parts::from(sorted(option.iter().flat_map(|&part| levels(part))));
            let options = |&game: &u32| self.games[game as usize].options.iter().map(expanded).unique().collect();
            self.diagrams.set_generators(self.generators.iter().map(options).collect())?;
            let (monoid, elements) = Monoid::of(budget, &mut self.diagrams, self.generators.len() as u32)?;
            let of_game = |game| monoid.product(levels(game).map(|level| elements[level as usize]));
            self.elements = (0..self.games.len() as u32).map(of_game).collect();
            self.partners = vec![vec![0; monoid.elements().len().div_ceil(64)]; monoid.elements().len()];
            for (element, partners) in monoid.elements().zip(&mut self.partners) {
                budget.spend(8 * partners.len())?;
                for other in monoid.elements().filter(|&other| monoid.is_p(monoid.times(element, other))) {
                    partners[other as usize / 64] |= 1 << (other % 64);
                }
            }
            self.monoid = monoid.into();
            let mut is_verified = true;
            for game in 0..self.games.len() {
                if self.games[game].like.is_some()
                    && self.stand_in(budget, game as u32, Some(self.elements[game]))?.is_none()
                {
                    (self.games[game].like, is_verified) = (None, false);
                }
            }
            if is_verified {
                return Ok(());
            }
        }
    }
}
