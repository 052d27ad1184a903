use super::collections::relation;
use super::{Call, Gives, Reading, Topic, arithmetic, function, ordinals};
use crate::language::eval::Interpreter;
use crate::language::eval::Value;
use crate::language::eval::builtin::Needs;
use crate::language::eval::failure::{Run, fail, fail_with_help};
use crate::language::eval::iteration::{Finish, Use};
use crate::language::eval::provenance;
use crate::language::eval::scripted::terms::Sum;
use crate::language::eval::types::Type;
use crate::language::eval::value::list::Values;
use crate::language::kinds::infinity::{self, Infinity};
use crate::language::syntax::tree::Operator;
use crate::search::{Position, Provenance};
use crate::teaching::explain::Method;
use crate::theory::number::{IBig, RBig, UBig, rational};
use crate::theory::ordinal::Surreal;
use crate::theory::short::Relation;
use dashu_base::{Abs, BitTest, Gcd, SquareRoot, UnsignedAbs};

pub static TOPIC: Topic = Topic {
    title: "Numbers",
    functions: &arithmetic([
        function("bin", &[("n", Type::Integer), ("width?", Type::Natural)], Type::Text)
            .says("An integer in binary, as a string, with zeros in front to make `width` digits.")
            .runs(|call| in_base(call, 2, "0b"))
            .words("base two")
            .tagged(&Method::Binary)
            .examples(&[("bin(53)", "0b110101"), ("bin(5, 4)", "0b0101")]),
        function("oct", &[("n", Type::Integer), ("width?", Type::Natural)], Type::Text)
            .says("An integer in base eight, as a string.")
            .runs(|call| in_base(call, 8, "0o"))
            .examples(&[("oct(53)", "0o65")]),
        function("hex", &[("n", Type::Integer), ("width?", Type::Natural)], Type::Text)
            .says("An integer in base sixteen, as a string.")
            .runs(|call| in_base(call, 16, "0x"))
            .examples(&[("hex(53)", "0x35")]),
        function(
            "int",
            &[("x", Type::Either(&[Type::Text, Type::Game, Type::Truth])), ("base?", Type::Natural)],
            Type::Integer,
        )
        .says("The integer that a string spells, a number without its fraction, or 0 or 1 for a truth.")
        .runs(integer)
        .words("parse convert")
        .examples(&[("int(\"101\", 2)", "5"), ("int(-7/2)", "-3")]),
        function("floor", &[("x", Type::Game)], Type::Game)
            .says("The greatest integer that is at most `x`.")
            .runs(|call| rounded(call, |x, _| x.floor()))
            .words("round")
            .examples(&[("floor(-7/2)", "-4")]),
        function("ceil", &[("x", Type::Game)], Type::Game)
            .says("The least integer that is at least `x`.")
            .runs(|call| rounded(call, |x, _| x.ceil()))
            .words("round")
            .examples(&[("ceil(7/2)", "4")]),
        function("round", &[("x", Type::Number)], Type::Integer)
            .says("The nearest integer; a half goes to the even one.")
            .runs(|call| {
                rounded(call, |x, half| {
                    let up = (x + half).floor();
                    if (x + half).is_int() && (&up).unsigned_abs().bit(0) { up - 1 } else { up }
                })
            })
            .examples(&[("[round(5/2), round(8/3)]", "[2, 3]")]),
        function(
            "abs",
            &[("x", Type::Either(&[Type::Game, Type::Named("infinity")]))],
            Type::Either(&[Type::Game, Type::Named("infinity")]),
        )
        .says("A number without its sign.")
        .runs(|call| match call.arguments[0].as_object::<Surreal>() {
            Some(x) => Ok(Value::object(if x.sign().is_lt() { x.negative() } else { x.clone() })),
            None if call.arguments[0].as_object::<Infinity>().is_some() => Ok(infinity::positive()),
            None => Ok(call.number(0)?.abs().into()),
        })
        .words("absolute")
        .on_words(1, |n, _| n.checked_abs())
        .examples(&[("abs(-3/4)", "3/4")]),
        function("numerator", &[("x", Type::Game)], Type::Either(&[Type::Integer, Type::Named("surreal number")]))
            .says("The top of a fraction in lowest terms.")
            .runs(|call| match call.arguments[0].as_object() {
                Some(x) => ordinals::part(call, x, 0),
                None => Ok(call.number(0)?.into_parts().0.into()),
            })
            .examples(&[("numerator(6/8)", "3")]),
        function("denominator", &[("x", Type::Game)], Type::Either(&[Type::Natural, Type::Named("surreal number")]))
            .says("The bottom of a fraction in lowest terms.")
            .runs(|call| match call.arguments[0].as_object() {
                Some(x) => ordinals::part(call, x, 1),
                None => Ok(call.number(0)?.into_parts().1.into()),
            })
            .examples(&[("denominator(6/8)", "4")]),
        function("gcd", &[("integers...", Type::Either(&[Type::Integer, Type::Collection]))], Type::Natural)
            .says("The greatest common divisor.")
            .runs(|call| {
                let step =
                    |total: u64, n: i64| Some(if total == 0 { n.unsigned_abs() } else { total.gcd(n.unsigned_abs()) });
                let general = |call| fold_integers(call, RBig::ZERO, |a, b| gcd(a, b).into());
                call.fold_words(0, step).map_or_else(|| general(call), |n| Ok(n.into()))
            })
            .examples(&[("gcd(12, 18)", "6")]),
        function("lcm", &[("integers...", Type::Either(&[Type::Integer, Type::Collection]))], Type::Natural)
            .says("The least common multiple.")
            .runs(|call| fold_integers(call, RBig::ONE, |a, b| (a * b).abs() / RBig::from(gcd(a, b).max(UBig::ONE))))
            .examples(&[("lcm(4, 6)", "12")]),
        function("min", &[("values...", Type::Anything), ("key?", Type::Function)], Type::Anything)
            .says("The least of several values or of one collection, or the one with the least `key`.")
            .runs(|call| extreme(call, Relation::Less))
            .words("smallest minimum")
            .needs(Needs::Least)
            .gives(Gives::Members)
            .packed()
            .on_words(2, |a, b| Some(a.min(b)))
            .examples(&[("min(1/2, ^)", "^"), ("min([-3, 2], key = abs)", "2")]),
        function("max", &[("values...", Type::Anything), ("key?", Type::Function)], Type::Anything)
            .says("The greatest of several values or of one collection, or the one with the greatest `key`.")
            .runs(|call| extreme(call, Relation::Greater))
            .words("largest maximum")
            .needs(Needs::Greatest)
            .gives(Gives::Members)
            .packed()
            .on_words(2, |a, b| Some(a.max(b)))
            .examples(&[("max(^, *, 1)", "1")]),
        function("sum", &[("values...", Type::Anything)], Type::Anything)
            .says("The sum of numbers, games or positions.")
            .runs(sum)
            .words("add total")
            .needs(Needs::Sum)
            .reading(Reading::Summands)
            .gives(Gives::Members)
            .packed()
            .examples(&[("sum(1..100)", "5050"), ("sum([^, ^, *])", "^^*")]),
        function("product", &[("values...", Type::Anything)], Type::Anything)
            .says("The product of numbers, or of nimbers.")
            .runs(|call| fold(call, Operator::Multiply, 1))
            .also(&["prod"])
            .words("multiply times")
            .examples(&[("product(1..5)", "120")]),
        function("pow", &[("x", Type::Game), ("n", Type::Game)], Type::Game)
            .says(
                "`x ** n`. For a game `{0|H}` that is no number or nimber, its nth power, as `^<n>` is for up; `n` \
                 may be `on`.",
            )
            .runs(super::compounds::pow)
            .words("power exponent")
            .examples(&[("pow(2, 10)", "1024"), ("pow(^, 3)", "^<3>")]),
        function("divmod", &[("a", Type::Number), ("b", Type::Number)], Type::List(&Type::Number))
            .says("`[a // b, a % b]`.")
            .runs(|call| {
                [Operator::FloorDivide, Operator::Remainder]
                    .into_iter()
                    .map(|operator| call.it.operate(operator, call.arguments[0].clone(), &call.arguments[1]))
                    .collect()
            })
            .words("divide remainder quotient")
            .examples(&[("divmod(-7, 2)", "[-4, 1]")]),
        function("isqrt", &[("n", Type::Natural)], Type::Natural)
            .says("The square root of a natural number, rounded down.")
            .runs(|call| {
                Ok(rational::apply(&call.it.engine.budget, &call.natural(0)?.into(), &call.number(0)?, |n, _| {
                    n.numerator().unsigned_abs().sqrt()
                })?
                .into())
            })
            .on_words(1, |n, _| n.checked_isqrt())
            .examples(&[("isqrt(50)", "7")]),
        function("factorial", &[("n", Type::Natural)], Type::Natural)
            .says("The product of `1..n`.")
            .runs(|call| running_product(call, call.natural(0)?, call.natural(0)?, false))
            .examples(&[("factorial(5)", "120")]),
        function("binomial", &[("n", Type::Natural), ("k", Type::Natural)], Type::Natural)
            .says("The number of ways to choose `k` of `n` things.")
            .runs(|call| {
                let (n, k) = (call.natural(0)?, call.natural(1)?);
                if k > n { Ok(Value::Integer(0)) } else { running_product(call, n.clone(), (n - &k).min(k), true) }
            })
            .also(&["comb"])
            .examples(&[("binomial(5, 2)", "10")]),
        function("bit_count", &[("n", Type::Natural)], Type::Natural)
            .says("How many ones a natural number has in binary.")
            .runs(|call| Ok(call.natural(0)?.count_ones().into()))
            .words("odious evil popcount")
            .on_words(1, |n, _| (n >= 0).then(|| n.count_ones().into()))
            .examples(&[("bit_count(53)", "4")]),
        function("bit_length", &[("n", Type::Natural)], Type::Natural)
            .says("How many digits a natural number has in binary.")
            .runs(|call| Ok(call.natural(0)?.bit_len().into()))
            .words("logarithm")
            .on_words(1, |n, _| (n >= 0).then(|| (i64::BITS - n.leading_zeros()).into()))
            .examples(&[("bit_length(53)", "6")]),
    ]),
};

/// The first argument as an integer, by a rule that is given it and one half.
fn rounded(call: &Call, rule: fn(&RBig, &RBig) -> IBig) -> Run<Value> {
    if call.word(0).is_some() || call.arguments[0].as_integer().is_some() {
        return Ok(call.arguments[0].clone());
    }
    Ok(rational::apply(&call.it.engine.budget, &call.number(0)?, &rational::unit(1), rule)?.into())
}

fn in_base(call: &mut Call, base: u32, prefix: &str) -> Run<Value> {
    let (n, width) = (call.integer(0)?, call.optional(1, Call::count)?.unwrap_or(0));
    call.it.engine.budget.reserve(width.saturating_add(n.bit_len()).saturating_mul(3))?;
    let digits = (&n).unsigned_abs().in_radix(base as _).to_string();
    Ok(format!(
        "{}{prefix}{}{digits}",
        if n < IBig::ZERO { "-" } else { "" },
        "0".repeat(width.saturating_sub(digits.len()))
    )
    .into())
}

fn integer(call: &mut Call) -> Run<Value> {
    match (&call.arguments[0], call.optional(1, Call::count)?) {
        (Value::Truth(truth), None) => Ok(Value::Integer((*truth).into())),
        (Value::Text(_), base @ (None | Some(0 | 2..=36))) => {
            // As in Python, base 0 lets the string's prefix choose.
            let (text, base) = (call.text(0)?, base.filter(|&base| base != 0).map(|base| base as u32));
            let is_long = text.len() > 10_000;
            let parse = move || spelled_integer(&text, base);
            let parsed = if is_long { call.it.engine.budget.detached(parse)? } else { parse() };
            let message = |base| format!("this string is not an integer in base {base}");
            parsed.map_or_else(|base| fail(message(base)), |n| Ok(n.into()))
        }
        (_, None) => rounded(call, |x, _| x.trunc()),
        _ => fail("a base is from 2 to 36, and goes with a string"),
    }
}

/// The integer that `text` spells, or else the base in which it spells none.
fn spelled_integer(text: &str, base: Option<u32>) -> Result<IBig, u32> {
    let text = text.trim().to_ascii_lowercase();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let prefixed = [("0b", 2), ("0o", 8), ("0x", 16)].into_iter().find_map(|(prefix, its_base)| {
        unsigned.strip_prefix(prefix).filter(|_| base.is_none_or(|base| base == its_base)).zip(Some(its_base))
    });
    let (digits, base) = prefixed.unwrap_or((unsigned, base.unwrap_or(10)));
    let size = UBig::from_str_radix(digits, base).ok().filter(|_| !digits.starts_with('+')).ok_or(base)?;
    Ok(if text.starts_with('-') { -IBig::from(size) } else { size.into() })
}

fn gcd(a: &RBig, b: &RBig) -> UBig {
    if a.is_zero() { b.numerator().unsigned_abs() } else { a.numerator().gcd(b.numerator()) }
}

fn fold_integers(call: &mut Call, start: RBig, combine: fn(&RBig, &RBig) -> RBig) -> Run<Value> {
    let integers = call.spread_as("integers", Value::as_integer)?;
    Ok(integers
        .into_iter()
        .try_fold(start, |total, n| rational::apply(&call.it.engine.budget, &total, &n.into(), combine))?
        .into())
}

/// `top * (top - 1) * ...` with `count` factors, perhaps divided by the factorial of `count`.
fn running_product(call: &mut Call, top: UBig, count: UBig, divided: bool) -> Run<Value> {
    let count = usize::try_from(count)
        .ok()
        .filter(|&count| count < rational::MAX_BITS / 32)
        .ok_or(crate::platform::budget::Halt::NumberTooLarge)?;
    let product = falling(call, &top, count)?;
    let divisor = if divided { falling(call, &count.into(), count)? } else { Value::Integer(1) };
    call.it.operate(Operator::FloorDivide, product, &divisor)
}

/// Multiplying by halves keeps the factors alike in size, which is what fast multiplication needs.
fn falling(call: &mut Call, top: &UBig, count: usize) -> Run<Value> {
    if count < 2 {
        return Ok(if count == 0 { Value::Integer(1) } else { top.clone().into() });
    }
    let (upper, lower) = (falling(call, top, count / 2)?, falling(call, &(top - count / 2), count - count / 2)?);
    call.it.engine.budget.tick()?;
    call.it.operate(Operator::Multiply, upper, &lower)
}

fn fold(call: &mut Call, operator: Operator, empty: i64) -> Run<Value> {
    let mut items = match call.rest {
        [only] if only.is_collection() => call.it.iterate(only)?,
        several => call.it.iterate(&several.iter().copied().cloned().collect())?,
    };
    let first = items.next().unwrap_or(Value::Integer(empty));
    items.try_fold(first, |total, item| {
        call.it.engine.budget.tick()?;
        call.it.operate(operator, total, &item)
    })
}

fn sum(call: &mut Call) -> Run<Value> {
    if let Some((total, terms)) = call.fold_words((0, 0), |(total, terms): (i64, usize), n| {
        Some((total.checked_add(n)?, terms + usize::from(n != 0 && total != 0)))
    }) {
        call.made = if terms > 0 { call.provenance.and(Provenance::UNKNOWN) } else { call.provenance };
        return Ok(Value::Integer(total));
    }
    if let [Value::List(items)] = call.rest
        && items.is_packed()
        && items.iter().all(Sum::takes)
        && matches!(items[0], Value::Terms(_) | Value::Sum(_))
    {
        let mut total = provenance::settled((items[0].copy(), call.provenance));
        items[1..].iter().for_each(|item| Sum::add(&mut total, &provenance::settled((item.copy(), call.provenance))));
        return Ok(total.0);
    }
    call.unpacked(sum_in_general)
}

fn sum_in_general(call: &mut Call) -> Run<Value> {
    if let [Value::Range(_)] = call.rest {
        call.made = Provenance::UNKNOWN;
        return fold(call, Operator::Add, 0);
    }
    let (items, given) = (call.spread()?, call.provenance);
    // Adding positions one by one would copy the growing sum each time.
    if items.iter().any(|item| matches!(item, Value::Position(_))) {
        let summands = items.iter().map(|item| call.it.position_from(item, given)).collect::<Run<Vec<_>>>()?;
        call.it.reserve_values(summands.iter().map(|summand| summand.summands().len()).sum())?;
        return Ok(Position::sum(summands).into());
    }
    let mut terms = items.iter().map(|item| (item.clone(), provenance::of(item, given)));
    let first = terms.next().unwrap_or((Value::Integer(0), Provenance::WRITTEN));
    let total;
    (total, call.made) = terms.try_fold(first, |total, term| {
        call.it.engine.budget.tick()?;
        call.it.combine(Operator::Add, [total, term], Provenance::UNKNOWN)
    })?;
    Ok(total)
}

#[inline]
fn extreme(call: &mut Call, better: Relation) -> Run<Value> {
    let of_two = |best: Option<i64>, n: i64| {
        Some(Some(best.map_or(n, |best| if better == Relation::Less { best.min(n) } else { best.max(n) })))
    };
    if !call.is_given(1)
        && let Some(Some(best)) = call.fold_words(None, of_two)
    {
        return Ok(Value::Integer(best));
    }
    let items = Value::List(call.spread()?);
    let finish: Finish = if better == Relation::Less {
        |it, items, keys| best(it, items, &keys, Relation::Less)
    } else {
        |it, items, keys| best(it, items, &keys, Relation::Greater)
    };
    match call.arguments.get(1) {
        Value::Unset => finish(call.it, &items, items.copy()),
        key => call.iterate(Use::Keys(finish), key, items, &Value::Unset),
    }
}

fn best(it: &mut Interpreter, items: &Value, keys: &Value, better: Relation) -> Run<Value> {
    it.reserve_values(items.as_slice().len())?;
    let (name, keys): (_, Values) = (if better == Relation::Less { "min" } else { "max" }, keys.walk().collect());
    let (mut best, mut confused) = (0, false);
    for index in 1..keys.len() {
        match relation(it, &keys[index], &keys[best])? {
            relation if relation == better => best = index,
            relation => confused |= relation == Relation::Confused,
        }
    }
    // In a partial order, the survivor need not be comparable with everything that it outlasted.
    for key in keys.iter().filter(|_| confused) {
        if ![better, Relation::Equal].contains(&relation(it, &keys[best], key)?) {
            let message = format!("`{name}` has no answer, because some of these are confused with each other");
            return fail_with_help(message, "compare by a number instead, such as `key = left_stop`");
        }
    }
    items.item_at(best).map_or_else(|| fail(format!("`{name}` needs at least one value")), Ok)
}
