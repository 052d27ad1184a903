//! Recurrences on the digits of n: the automatic and regular sequences of Allouche and Shallit.
//!
//! The terms whose index ends in some digits are a sequence too. Starting from no digits, each is either a combination of those met
//! before, which is a rule, or else is split by one digit more.

use super::formula::{combination, first_terms};
use super::{Law, Spelling, Terms};
use crate::platform::budget::{Budget, Computed};
use crate::theory::number::{RBig, UBig};
use dashu_base::SquareRoot;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// How many sequences may be needed to give the rest, by sums and by copies.
const MOST_SUMMED: usize = 12;
const MOST_COPIED: usize = 48;
/// A rule is found from at most so many terms, and from this many more than it has factors.
const MOST_ROWS: usize = 64;
const SPARE_ROWS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Numeration {
    Base(u8),
    /// Zeckendorf's: sums of Fibonacci numbers, no two of them neighbours.
    Fibonacci,
}

impl Numeration {
    /// With so many more zeros at the end.
    fn raised(self, n: UBig, places: usize) -> UBig {
        (0..places).fold(n, |n, _| match self {
            Numeration::Base(base) => n * base,
            Numeration::Fibonacci => (((&n + 1u8).sqr() * 5u8).sqrt() + n - 1u8) >> 1,
        })
    }

    fn without_last_digit(self, n: &UBig) -> UBig {
        match self {
            Numeration::Base(base) => n / base,
            Numeration::Fibonacci => (((n + 2u8).sqr() * 5u8).sqrt() - n - 4u8) >> 1,
        }
    }
}

/// The last digits of an index: how many, and what they are worth.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ending {
    places: usize,
    worth: usize,
}

/// A sequence in m, the number that stands before an ending.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    One,
    /// m itself, with so many zeros after it.
    Index(usize),
    Term(Ending),
}

pub struct Digits {
    numeration: Numeration,
    start: usize,
    /// The terms that the rules do not reach.
    first: Vec<RBig>,
    rules: Vec<(Ending, Vec<(RBig, Source)>)>,
}

/// The factors that make the last column from the others, by Gaussian elimination.
fn solve(budget: &Budget, mut rows: Vec<Vec<RBig>>) -> Computed<Option<Vec<RBig>>> {
    let (unknowns, mut pivots) = (rows[0].len() - 1, Vec::new());
    for column in 0..unknowns {
        let Some(place) = rows.iter().position(|row| !row[column].is_zero()) else { continue };
        let row = rows.swap_remove(place);
        let pivot = row.iter().map(|own| own / &row[column]).collect_vec();
        for other in
            rows.iter_mut().chain(pivots.iter_mut().map(|(_, row)| row)).filter(|other| !other[column].is_zero())
        {
            let factor = other[column].clone();
            for (own, taken) in other.iter_mut().zip(&pivot).skip(column) {
                *own -= super::recurrence::product(budget, &factor, taken)?;
            }
        }
        pivots.push((column, pivot));
    }
    let mut factors = vec![RBig::ZERO; unknowns];
    pivots.into_iter().for_each(|(column, mut row)| factors[column] = row.swap_remove(unknowns));
    Ok(rows.iter().all(|row| row[unknowns].is_zero()).then_some(factors))
}

fn fit_in(budget: &Budget, terms: Terms, numeration: Numeration, takes_sums: bool) -> Computed<Option<Digits>> {
    let Terms { start, values, .. } = terms;
    let raised = |m: usize, places| usize::try_from(numeration.raised(m.into(), places)).unwrap_or(usize::MAX);
    // Only from here on does a rule lead to smaller indices.
    let least = start.max(1);
    let column = |source: Source| -> Vec<RBig> {
        let at = |m: usize| match source {
            Source::One => Some(RBig::ONE),
            Source::Index(places) => Some(raised(m, places).into()),
            Source::Term(Ending { places, worth }) => {
                values.get(raised(m, places).checked_add(worth)? - start).cloned()
            }
        };
        (least..least + MOST_ROWS).map_while(at).collect()
    };
    let indices = if !takes_sums { 0 } else { 1 + usize::from(numeration == Numeration::Fibonacci) };
    let mut basis = [Source::One]
        .into_iter()
        .chain((0..indices).map(Source::Index))
        .map(|source| (source, column(source)))
        .collect_vec();
    let (mut pending, mut rules, mut reach) = (BTreeSet::from([Ending { places: 0, worth: 0 }]), Vec::new(), start);
    while let Some(ending @ Ending { places, worth }) = pending.pop_first() {
        let own = column(Source::Term(ending));
        budget.spend(MOST_ROWS * basis.len())?;
        if own.len() < SPARE_ROWS + if takes_sums { basis.len() } else { 1 }
            || basis.len() > if takes_sums { MOST_SUMMED } else { MOST_COPIED }
        {
            return Ok(None);
        }
        let rule = match basis[1 + indices..].iter().find(|(_, known)| known.starts_with(&own)) {
            _ if own.iter().all_equal() => Some(vec![(own[0].clone(), Source::One)]),
            Some((source, _)) => Some(vec![(RBig::ONE, *source)]),
            None if takes_sums => {
                let rows = (0..own.len())
                    .map(|row| basis.iter().map(|it| &it.1).chain([&own]).map(|column| column[row].clone()).collect());
                let factors = solve(budget, rows.collect())?;
                factors.map(|factors| {
                    factors.into_iter().zip(basis.iter().map(|it| it.0)).filter(|it| !it.0.is_zero()).rev().collect()
                })
            }
            None => None,
        };
        if let Some(rule) = rule {
            rules.push((ending, rule));
            reach = reach.max(if least == 1 { worth + 1 } else { raised(least - 1, places) + worth + 1 });
            continue;
        }
        basis.push((Source::Term(ending), own));
        let longer =
            |more: usize, digit: usize| Ending { places: places + more, worth: worth + digit * raised(1, places) };
        match numeration {
            Numeration::Base(base) => pending.extend((0..base.into()).map(|digit| longer(1, digit))),
            // A one always has a zero before it.
            Numeration::Fibonacci => pending.extend([longer(1, 0), longer(2, 1)]),
        }
    }
    Ok((rules.len() > 1).then(|| Digits { numeration, start, first: values[..reach - start].into(), rules }))
}

pub fn fit(budget: &Budget, terms: Terms) -> Computed<Vec<Digits>> {
    let numerations = [2, 3, 4, 5, 6, 7, 10].map(Numeration::Base).into_iter().chain([Numeration::Fibonacci]);
    let ways = numerations.cartesian_product([false, true]).filter(|&(_, takes_sums)| terms.are_numbers || !takes_sums);
    ways.map(|(numeration, takes_sums)| fit_in(budget, terms, numeration, takes_sums)).flatten_ok().collect()
}

impl Digits {
    fn term(&self, budget: &Budget, n: &UBig, known: &mut FxHashMap<UBig, RBig>) -> Computed<RBig> {
        if let Some(value) = usize::try_from(n).ok().and_then(|n| self.first.get(n - self.start)).or(known.get(n)) {
            return Ok(value.clone());
        }
        let index = |m: &UBig, ending: &Ending| self.numeration.raised(m.clone(), ending.places) + ending.worth;
        let (mut m, mut dropped, mut sum) = (n.clone(), 0, RBig::ZERO);
        for (ending, rule) in &self.rules {
            budget.spend((4 + ending.places) * n.as_words().len().pow(2).max(4))?;
            (m, dropped) =
                ((dropped..ending.places).fold(m, |m, _| self.numeration.without_last_digit(&m)), ending.places);
            if index(&m, ending) == *n {
                for (factor, source) in rule {
                    sum += factor
                        * match source {
                            Source::One => RBig::ONE,
                            Source::Index(places) => self.numeration.raised(m.clone(), *places).into(),
                            Source::Term(ending) => budget.deeper(|| self.term(budget, &index(&m, ending), known))?,
                        };
                }
                break;
            }
        }
        budget.reserve_growth(known.len(), known.capacity(), 1, 64 + 16 * n.as_words().len())?;
        Ok(known.entry(n.clone()).or_insert(sum).clone())
    }

    fn index(&self, Ending { places, worth }: Ending) -> String {
        let (factor, name) = match self.numeration {
            Numeration::Base(_) => (self.numeration.raised(UBig::ONE, places).into(), "m".into()),
            Numeration::Fibonacci => (RBig::ONE, format!("{}m{}", "shift(".repeat(places), ")".repeat(places))),
        };
        combination([(&factor, name), (&worth.into(), String::new())])
    }

    fn formula(&self, rule: &[(RBig, Source)], spell: Spelling) -> String {
        let name = |source: &Source| match *source {
            Source::One => String::new(),
            Source::Index(places) => self.index(Ending { places, worth: 0 }),
            Source::Term(ending) => format!("a({})", self.index(ending)),
        };
        if let [(constant, Source::One)] = rule {
            spell(constant)
        } else {
            combination(rule.iter().map(|(factor, source)| (factor, name(source))))
        }
    }
}

impl Law for Digits {
    fn at(&self, budget: &Budget, n: &UBig) -> Computed<RBig> {
        self.term(budget, n, &mut FxHashMap::default())
    }

    fn size(&self) -> usize {
        self.first.len() + self.rules.iter().map(|(_, rule)| 1 + rule.len()).sum::<usize>()
    }

    fn words(&self, spell: Spelling) -> Vec<String> {
        let digits = match self.numeration {
            Numeration::Base(base) => format!("in base {base}"),
            Numeration::Fibonacci => {
                "as a sum of Fibonacci numbers, where shift(m) puts the next one for each in m".into()
            }
        };
        let rules = self
            .rules
            .iter()
            .map(|(ending, rule)| format!("  a({}) = {}", self.index(*ending), self.formula(rule, spell)));
        [format!("from n = {} on, a(n) follows from the digits of n {digits}:", self.start + self.first.len())]
            .into_iter()
            .chain(rules)
            .collect()
    }

    fn code(&self, spell: Spelling) -> Vec<String> {
        let (mut lines, mut dropped) = (Vec::from_iter(first_terms(self.start, &self.first, spell)), 0);
        lines.extend(
            (self.numeration == Numeration::Fibonacci)
                .then(|| "shift = m -> (isqrt(5 * (m + 1) ** 2) + m - 1) // 2".into()),
        );
        for (place, (ending, rule)) in self.rules.iter().enumerate() {
            lines.extend((dropped..ending.places).map(|count| {
                match (self.numeration, if count == 0 { "n" } else { "m" }) {
                    (Numeration::Base(base), from) => format!("m = {from} // {base}"),
                    (Numeration::Fibonacci, from) => format!("m = (isqrt(5 * ({from} + 2) ** 2) - {from} - 4) // 2"),
                }
            }));
            let result = format!("return {}", self.formula(rule, spell));
            lines.push(if place + 1 < self.rules.len() {
                format!("if n == {} then {result} end", self.index(*ending))
            } else {
                result
            });
            dropped = ending.places;
        }
        lines
    }
}
