//! The working for nim sums and products of ordinals, and for Nim with transfinite heaps.

use super::positions::Survey;
use super::spelled;
use super::working::positions::MOST_MOVES;
use super::working::{Phrase, Working, phrase};
use crate::language::eval::{Interpreter, Run};
use crate::language::kinds::ordinal_nimber::{element, product};
use crate::language::kinds::surreal::value_of;
use crate::search::{Convention, Position};
use crate::theory::number::IBig;
use crate::theory::ordinal::{Polynomial, Term};
use crate::theory::short::Player;
use itertools::{Itertools, iproduct};
use std::collections::BTreeSet;

const MOST_COLUMNS: usize = 8;
const MOST_PRODUCTS: usize = 16;

fn named(it: &mut Interpreter, ordinal: &Polynomial) -> Run<Phrase> {
    spelled(it, &value_of(ordinal.clone().into()))
}

pub fn nim_sum(it: &mut Interpreter, working: &mut Working, heaps: &[Polynomial]) -> Run<()> {
    let powers: BTreeSet<_> = heaps.iter().flat_map(Polynomial::terms).map(|term| &term.exponent).collect();
    if powers.len() > MOST_COLUMNS || heaps.len() > MOST_MOVES {
        working.too_long("so long a nim sum");
        return Ok(());
    }
    let total = heaps.iter().try_fold(Polynomial::ZERO, |total, heap| total.nim_sum(&it.engine.budget, heap))?;
    let mut rows = vec![vec![phrase!("")]];
    for &power in powers.iter().rev() {
        rows[0].push(named(it, &Polynomial::monomial(power.clone(), IBig::ONE)?)?);
    }
    for (index, heap) in heaps.iter().chain([&total]).enumerate() {
        rows.extend((index == 0 || index == heaps.len()).then(Vec::new));
        let digits = powers.iter().rev().map(|power| crate::theory::number::RBig::from(heap.coefficient(power)).into());
        rows.push([named(it, heap)?].into_iter().chain(digits).collect());
    }
    let words = "Ordinals nim-add power by power. In each column, take the nim sum of the coefficients:";
    working.show("nim sum", phrase!(words), &format!("l{}", "r".repeat(powers.len())), rows);
    Ok(())
}

pub fn nim_product(it: &mut Interpreter, working: &mut Working, factors: &[Polynomial]) -> Run<()> {
    let (mut levels, mut rows) = (BTreeSet::new(), Vec::new());
    for factor in factors {
        levels.extend(element(&it.engine.budget, factor)?.levels());
    }
    if levels.len() > MOST_COLUMNS || factors.len() > MOST_COLUMNS {
        working.too_long("so large a nim product");
        return Ok(());
    }
    for level in levels {
        let [generator, constant] = [level.generator(), level.constant()].map(|x| x.ordinal(&it.engine.budget));
        rows.push(vec![named(it, &generator?)?, phrase!("{} copies make", level.prime()), named(it, &constant?)?]);
    }
    let words = "Write `⊗` for the nim product and `⊕` for the nim sum. Every power of `ω` is a product of generators, \
                 and each generator has a prime. Terms multiply in the ordinary way, with the nim product of their \
                 coefficients, until a generator comes as often as its prime. Those copies then make a smaller ordinal:";
    working.show("generators", phrase!(words), "lll", rows);
    let mut total = factors[0].clone();
    for factor in &factors[1..] {
        let result = product(&it.engine.budget, &total, factor)?;
        one_product(it, working, [&total, factor], &result)?;
        total = result;
    }
    Ok(())
}

fn one_product(it: &mut Interpreter, working: &mut Working, [a, b]: [&Polynomial; 2], result: &Polynomial) -> Run<()> {
    if a.terms().len() * b.terms().len() > MOST_PRODUCTS {
        working.too_long("the products of so many terms");
        return Ok(());
    }
    let (alone, mut rows) = (|term: &Term| Polynomial::new([term.clone()]), Vec::new());
    for (x, y) in iproduct!(a.terms(), b.terms()) {
        let (x, y) = (alone(x)?, alone(y)?);
        let part = product(&it.engine.budget, &x, &y)?;
        rows.push(vec![phrase!("`({}) ⊗ ({})`", named(it, &x)?, named(it, &y)?), phrase!("`= {}`", named(it, &part)?)]);
    }
    let is_sum = rows.len() > 1;
    working.show("distribute", phrase!("Multiply each term of one factor by each of the other:"), "rl", rows);
    if is_sum {
        working.say("nim sum", phrase!("The nim sum of these is {}.", named(it, result)?));
    }
    Ok(())
}

pub fn nim(it: &mut Interpreter, position: &Position, convention: Convention) -> Run<Working> {
    let mut survey = Survey { it, working: Working::default() };
    let heaps = position.summands().iter().map(|part| survey.it.search(|search| search.transfinite_grundy(part)));
    let heaps: Vec<_> = heaps.try_collect()?;
    let words = "A heap can be made any smaller ordinal, so play always ends. As in finite Nim, the first player wins \
                 unless the nim sum of the heaps is 0.";
    survey.working.say("bouton", phrase!(words));
    if heaps.len() > 1 {
        nim_sum(survey.it, &mut survey.working, &heaps)?;
    }
    let mut rows = Vec::new();
    for one in survey.it.search(|search| search.winning_moves(position, Player::Left, convention, true))? {
        rows.push(vec![survey.words(position, &one)?, phrase!("`→`"), survey.name(&one.made_in(position))?]);
    }
    rows.truncate(MOST_MOVES);
    match rows.is_empty() {
        true => survey.working.say("winning", phrase!("It is 0, so the second player wins.")),
        false => survey.working.show(
            "winning",
            phrase!("It is not 0, so the first player wins, by these moves:"),
            "lll",
            rows,
        ),
    }
    Ok(survey.working)
}
