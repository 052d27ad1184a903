use super::{Call, Topic, function};
use crate::eval::display;
use crate::eval::failure::{Run, fail};
use crate::eval::value::collections::length;
use crate::eval::value::range;
use crate::eval::{State, Value};
use crate::number::UBig;
use crate::render::{Notation, Writer};
use dashu_base::BitTest;

pub static TOPIC: Topic = Topic {
    title: "General",
    guarded: false,
    functions: &[
        function(
            "print",
            &["values...", "sep?"],
            "Prints values on one line, with a space or `sep` between them.",
            print,
        )
        .words("output write")
        .examples(&[("print(\"G is\", {0 | *})", "G is ^")]),
        function("type", &["x"], "The kind of a value, as a string.", |call| {
            Ok(call.arguments[0].kind().name().into())
        })
        .examples(&[("type({0 | 0})", "nimber")]),
        function("error", &["message"], "Stops with an error of your own.", |call| {
            let message = call.text(0)?;
            fail(if call.it.options.hide_answers {
                "the script called `error`, whose message is hidden".into()
            } else {
                message
            })
        })
        .words("raise assert fail")
        .examples(&[("error(\"a heap cannot be negative\")", "")]),
        function(
            "random",
            &["from", "to?"],
            "A random item of a collection, an integer from `from` to `to`, or with one integer n, one from 1 to n.",
            random,
        )
        .also(&["choice", "randint"])
        .examples(&[("random(1..6) in 1..6", "true"), ("random(5, 5)", "5")]),
        function("shuffle", &["items"], "The items in random order.", |call| {
            let mut items = call.items(0)?.to_vec();
            generator(call)?.shuffle(&mut items);
            Ok(items.into())
        })
        .examples(&[("sort(shuffle(1..3))", "[1, 2, 3]")]),
        function("seed", &["n"], "Makes `random` and `shuffle` give the same results on every run.", |call| {
            let seed = call.count(0)? as u64;
            generator(call)?.seed(seed);
            Ok(Value::Nothing)
        })
        .examples(&[("seed(1); a = random(1000); seed(1); a == random(1000)", "true")]),
    ],
};

fn print(call: &mut Call) -> Run<Value> {
    let notation = call.it.options.notation();
    let separator = match (call.optional(1, Call::text)?, notation) {
        (None, Notation::Latex) => "\\ ".into(),
        (None, _) => " ".into(),
        (Some(given), _) => display::text(call.it, &given.into(), notation)?,
    };
    let values = call.rest.iter().map(|value| call.it.printable(value)).collect::<Run<Vec<_>>>()?;
    let text = Writer::text_of(&call.it.engine, notation, |writer| {
        writer.separated(&values, &separator, display::write_result)
    })?;
    if call.it.options.silent { call.it.output.effect() } else { call.it.output.print(text) }.map(|()| Value::Nothing)
}

#[derive(Default)]
struct Random(Option<fastrand::Rng>);

impl State for Random {
    fn tidy(&mut self, _: &mut dyn FnMut(&Value)) {}
}

fn generator<'a>(call: &'a mut Call) -> Run<&'a mut fastrand::Rng> {
    call.it.output.effect()?;
    let host = call.it.limits().host.clone();
    Ok(call.it.state::<Random>().0.get_or_insert_with(|| fastrand::Rng::with_seed(host.seed())))
}

fn random(call: &mut Call) -> Run<Value> {
    let choices = match (&call.arguments[0], call.optional(1, Call::integer)?) {
        (_, Some(last)) => {
            range::range(&call.it.engine.budget, &[call.integer(0)?.into(), last.into(), Value::Integer(1)])?
        }
        (Value::Range(_), _) => call.arguments[0].clone(),
        (number, _) if number.is_number() => {
            range::range(&call.it.engine.budget, &[Value::Integer(1), call.integer(0)?.into(), Value::Integer(1)])?
        }
        _ => Value::List(call.items(0)?),
    };
    let Some(count) = length(&choices).filter(|count| !count.is_zero()) else {
        return fail("there is nothing to choose from");
    };
    let (generator, mut bytes) = (generator(call)?, vec![0; count.bit_len().div_ceil(8)]);
    // Drawing again until the number is in range keeps every choice equally likely.
    let offset = loop {
        generator.fill(&mut bytes);
        let drawn = UBig::from_le_bytes(&bytes).split_bits(count.bit_len()).0;
        if drawn < count {
            break drawn;
        }
    };
    call.it.index(&choices, &(offset + 1u8).into())
}
