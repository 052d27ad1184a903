use super::arguments::blame;
use super::{Call, Gives, Reading, Topic, function};
use crate::language::eval::display;
use crate::language::eval::failure::{Run, fail, fail_with_help};
use crate::language::eval::types::Type;
use crate::language::eval::value::collections::length;
use crate::language::eval::value::range;
use crate::language::eval::{State, Value};
use crate::language::render::{Notation, Writer};
use crate::teaching::check::questions::{self, Questions, folded_name};
use crate::theory::number::UBig;
use dashu_base::BitTest;

pub static TOPIC: Topic = Topic {
    title: "General",
    functions: &[
        function("print", &[("values...", Type::Anything), ("sep?", Type::Text)], Type::Nothing)
            .says("Prints values on one line, with a space or `sep` between them.")
            .runs(print)
            .words("output write")
            .impure()
            .examples(&[("print(\"G is\", {0 | *})", "G is ^")]),
        function("type", &[("x", Type::Anything)], Type::Text)
            .says("The kind of a value, as a string.")
            .runs(|call| Ok(call.arguments[0].kind().name().into()))
            .examples(&[("type({0 | 0})", "nimber")]),
        function("error", &[("message", Type::Anything)], Type::Nothing)
            .says("Stops with an error of your own.")
            .runs(|call| {
                let message = call.text(0)?;
                fail(if call.it.options.hide_answers {
                    "the script called `error`, whose message is hidden".into()
                } else {
                    message
                })
            })
            .words("raise assert fail")
            .examples(&[("error(\"a heap cannot be negative\")", "")]),
        function("random", &[("from", Type::Anything), ("to?", Type::Integer)], Type::Anything)
            .says(
                "A random item of a collection, an integer from `from` to `to`, or with one integer n, one from 1 to \
                 n.",
            )
            .runs(random)
            .also(&["choice", "randint"])
            .impure()
            .examples(&[("random(1..6) in 1..6", "true"), ("random(5, 5)", "5")]),
        function("shuffle", &[("items", Type::Collection)], Type::List(&Type::Anything))
            .says("The items in random order.")
            .runs(|call| {
                let mut items = call.items(0)?.to_vec();
                let generator = generator(call)?;
                // The library's own shuffle depends on the size of a word, and a sheet must be the same on every machine.
                (1..items.len()).for_each(|last| items.swap(last, generator.u64(..=last as u64) as usize));
                Ok(items.into())
            })
            .gives(Gives::Members)
            .impure()
            .examples(&[("sort(shuffle(1..3))", "[1, 2, 3]")]),
        function("seed", &[("n", Type::Either(&[Type::Natural, Type::Text]))], Type::Nothing)
            .says(
                "Makes `random` and `shuffle` give the same results on every run. `n` is a natural number, or a name \
                 in quotes, whose capitals and spacing do not matter. On a sheet, `seed(?)` gives each student their \
                 own numbers.",
            )
            .runs(seed)
            .words("individual student")
            .impure()
            .examples(&[
                ("seed(1); a = random(1000); seed(1); a == random(1000)", "true"),
                ("seed(\"Ada\"); random(10..99)", "44"),
            ]),
        function(
            "questions",
            &[("points?", Type::Number), ("written?", Type::Truth), ("show_answers?", Type::Truth)],
            Type::Nothing,
        )
        .says(
            "Sets the terms of the checks that follow: their `points`, and whether answers must be `written` out \
                 and simplified. With `show_answers = true`, the page offers to show a student the right answers.",
        )
        .runs(|call| {
            let points = call.given(0).map(|points| blame(0, questions::points(&points))).transpose()?;
            let (are_written, shows_answers) = (call.optional(1, Call::flag)?, call.optional(2, Call::flag)?);
            call.it.output.effect()?;
            let terms = call.it.state::<Questions>();
            (terms.points, terms.are_written) = (points.or(terms.points), are_written.or(terms.are_written));
            terms.shows_answers = shows_answers.unwrap_or(terms.shows_answers);
            Ok(Value::Nothing)
        })
        .words("sheet homework marks")
        .impure()
        .examples(&[("questions(points = 2, written = true); check {0 | 1} == 1/2", "")]),
        function("working", &[("x", Type::Anything), ("misere?", Type::Truth)], Type::Named("explanation"))
            .says("What `explain x` shows, as a value that can be kept or saved.")
            .runs(|_| {
                fail_with_help("`working` needs to see the expression", "call it by name, as in `working(27 ^ 9)`")
            })
            .reading(Reading::Explained)
            .words("explain steps solution")
            .examples(&[("save(working(27 ^ 9), \"sum.tex\")", "")]),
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
    call.it.output.effect()?;
    call.it.output.exhibit(&values);
    let text = Writer::text_of(&call.it.engine, notation, |writer| {
        writer.separated(&values, &separator, display::write_result)
    })?;
    if notation == Notation::Latex && !call.it.options.silent {
        call.it.output.warn_of_unset(&text, "use `--format unicode`");
    }
    if call.it.options.silent { Ok(()) } else { call.it.output.print(text) }.map(|()| Value::Nothing)
}

#[derive(Default)]
pub struct Random {
    generator: Option<fastrand::Rng>,
    is_seeded: bool,
}

impl Random {
    /// What the next numbers depend on, if the script has given a seed.
    pub fn seeded_state(&self) -> Option<u64> {
        self.generator.as_ref().filter(|_| self.is_seeded).map(fastrand::Rng::get_seed)
    }

    /// Asks the host for another seed when one is next needed, unless the script has given its own.
    pub fn renew(&mut self) {
        self.generator.take_if(|_| !self.is_seeded);
    }
}

impl State for Random {
    fn tidy(&mut self, _: &mut dyn FnMut(&Value)) {}
}

fn generator<'a>(call: &'a mut Call) -> Run<&'a mut fastrand::Rng> {
    call.it.output.effect()?;
    let (host, terms) = (call.it.limits().host.clone(), call.it.state::<Questions>());
    if terms.awaits_seed {
        return Err(crate::language::eval::variables::unanswered());
    }
    terms.draws += 1;
    Ok(call.it.state::<Random>().generator.get_or_insert_with(|| fastrand::Rng::with_seed(host.seed())))
}

fn seed(call: &mut Call) -> Run<Value> {
    let seed = match &call.arguments[0] {
        // This is FNV-1a. Sheets that have been handed out depend on it, so it must never change.
        Value::Text(name) => folded_name(name.as_str())
            .bytes()
            .fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)),
        _ => call.read(0, "a natural number or a name in quotes", |n| n.as_natural()?.try_into().ok())?,
    };
    call.it.output.effect()?;
    call.it.state::<Questions>().awaits_seed = false;
    *call.it.state() = Random { generator: Some(fastrand::Rng::with_seed(seed)), is_seeded: true };
    Ok(Value::Nothing)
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
