//! Bits, primes, and lists of all the cases of a size.

use super::graphs::fault;
use super::{Call, Gives, Topic, arithmetic, function, universes};
use crate::language::eval::Value;
use crate::language::eval::failure::Run;
use crate::language::eval::types::Type;
use crate::theory::number::{IBig, UBig, counting};
use dashu_base::{BitTest, UnsignedAbs};
use itertools::Itertools;

pub static INTEGERS: Topic = Topic {
    title: "Bits and primes",
    functions: &arithmetic([
        function("bit_and", &[("a", Type::Integer), ("b", Type::Integer)], Type::Integer)
            .says("The binary digits that both integers have.")
            .runs(|call| Ok((call.integer(0)? & call.integer(1)?).into()))
            .words("bitwise mask")
            .on_words(2, |a, b| Some(a & b))
            .examples(&[("bit_and(12, 10)", "8")]),
        function("bit_or", &[("a", Type::Integer), ("b", Type::Integer)], Type::Integer)
            .says("The binary digits that either integer has.")
            .runs(|call| Ok((call.integer(0)? | call.integer(1)?).into()))
            .words("bitwise mask")
            .on_words(2, |a, b| Some(a | b))
            .examples(&[("bit_or(12, 10)", "14")]),
        function("shift", &[("n", Type::Integer), ("by", Type::Integer)], Type::Integer)
            .says("The binary digits moved left, or right if `by` is negative.")
            .runs(shift)
            .words("bitwise")
            .on_words(2, |n, by| match by {
                -63..0 => Some(n >> -by),
                0..63 => n.checked_mul(1 << by),
                _ => None,
            })
            .examples(&[("[shift(3, 2), shift(12, -2)]", "[12, 3]")]),
        function("is_prime", &[("n", Type::Either(&[Type::Integer, Type::Game]))], Type::Truth)
            .says("Whether an integer is prime. An answer that is not proved is an error. An impartial misère form is prime if it has just two parts: itself, and itself plus `*`.")
            .runs(|call| {
                if universes::is_game(call) {
                    return universes::is_prime(call);
                }
                let n = UBig::try_from(call.integer(0)?).unwrap_or_default();
                let help = "`is_prime` decides every number of up to 24 digits";
                let answer = counting::is_prime(&call.it.engine.budget, &n)?;
                answer
                    .map(Value::from)
                    .ok_or_else(|| fault("this number is too large to be proved prime", help, 0, None))
            })
            .words("primality composite")
            .examples(&[("[is_prime(91), is_prime(97)]", "[false, true]"), ("is_prime(*[2] + *[2])", "false")]),
        function("divisors", &[("n", Type::Natural)], Type::List(&Type::Natural))
            .says("The divisors of a positive integer, in increasing order.")
            .runs(|call| {
                let n = call.natural(0)?;
                if n.is_zero() {
                    return Err(fault("every integer divides 0", "give a positive integer", 0, None));
                }
                let divisors = counting::divisors(&call.it.engine.budget, &n)?;
                call.it.reserve_values(4 * divisors.len())?;
                Ok(divisors.into_iter().collect())
            })
            .words("factors")
            .examples(&[("divisors(12)", "[1, 2, 3, 4, 6, 12]")]),
    ]),
};

pub static CASES: Topic = Topic {
    title: "Listing all cases",
    functions: &[
        function("subsets", &[("xs", Type::Collection)], Type::List(&Type::Anything))
            .says("All choices of some of the items, as lists, the shortest first.")
            .runs(|call| {
                let items = call.items(0)?;
                call.it.reserve_values(power(2, items.len()).saturating_mul(4 + items.len() / 2))?;
                let subset = |chosen: Vec<Value>| -> Run<Value> {
                    call.it.engine.budget.spend(1 + chosen.len())?;
                    Ok(chosen.into())
                };
                items.iter().cloned().powerset().map(subset).collect()
            })
            .words("powerset")
            .gives(Gives::Members)
            .examples(&[("subsets([1, 2])", "[[], [1], [2], [1, 2]]")]),
        function("words", &[("alphabet", Type::Collection), ("n", Type::Natural)], Type::List(&Type::Anything))
            .says("All strings of n letters of a string, or lists of n items of a list.")
            .runs(words)
            .words("tuples sequences")
            .examples(&[("words(\"xo\", 2)", "[\"xx\", \"xo\", \"ox\", \"oo\"]")]),
        function("partitions", &[("n", Type::Either(&[Type::Natural, Type::Game]))], Type::List(&Type::List(&Type::Either(&[Type::Natural, Type::Game]))))
            .says("All lists of positive integers, the largest first, whose sum is n. For an impartial misère form, each way to write it as a sum of primes; ways that only share out stars differently count as one.")
            .runs(|call| {
                if universes::is_game(call) {
                    return universes::partitions(call);
                }
                let (mut parts, mut all) = (Vec::from_iter(Some(call.count(0)?).filter(|&n| n > 0)), Vec::new());
                loop {
                    call.it.engine.budget.spend(1 + parts.len())?;
                    call.it.reserve_values(4 + parts.len())?;
                    call.it.push(
                        &mut all,
                        Value::packed_list(parts.iter().map(|&part| part.into()), &call.it.engine.budget)?,
                    )?;
                    if !counting::previous_partition(&mut parts) {
                        return Ok(all.into());
                    }
                }
            })
            .words("heaps")
            .examples(&[("partitions(3)", "[[3], [2, 1], [1, 1, 1]]"), ("partitions(*[2] + *[3])", "[[*[3], *[2]]]")]),
    ],
};

/// A size, which is the largest if it does not fit.
pub fn power(base: usize, exponent: usize) -> usize {
    base.saturating_pow(u32::try_from(exponent).unwrap_or(u32::MAX))
}

fn shift(call: &mut Call) -> Run<Value> {
    let (n, by) = (call.integer(0)?, call.integer(1)?);
    let (places, bits) = (usize::try_from((&by).unsigned_abs()).unwrap_or(usize::MAX), (&n).unsigned_abs().bit_len());
    if by < IBig::ZERO || n.is_zero() {
        return Ok((n >> places.min(bits)).into());
    }
    call.it.engine.budget.reserve(bits.saturating_add(places) / 4)?;
    call.it.engine.budget.note_bits(bits.saturating_add(places));
    Ok((n << places).into())
}

fn words(call: &mut Call) -> Run<Value> {
    let (length, is_text) = (call.count(1)?, call.arguments[0].is_text());
    let characters = if is_text { call.text(0)?.chars().collect_vec() } else { Vec::new() };
    let items = if is_text { Vec::new() } else { call.items(0)?.to_vec() };
    let base = characters.len() + items.len();
    let count = power(base, length);
    call.it.reserve_values(count.saturating_mul((if is_text { length / 4 } else { length }).saturating_add(4)))?;
    let word = |index: usize| -> Run<Value> {
        call.it.engine.budget.spend(1 + length)?;
        let letters = (0..length).rev().map(|place| index / power(base, place) % base);
        Ok(if is_text {
            letters.map(|letter| characters[letter]).collect::<String>().into()
        } else {
            letters.map(|letter| items[letter].clone()).collect()
        })
    };
    (0..count).map(word).collect()
}
