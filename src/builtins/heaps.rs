use super::periods::cycle;
use super::{Call, Topic, function};
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::eval::Value;
use crate::language::eval::display;
use crate::language::eval::failure::Run;
use crate::language::eval::types::Type;
use crate::language::kinds::heap_game::position;
use crate::language::render::{Notation, Writer};
use crate::platform::support::sort::sorted;
use crate::rulesets::heaps::{BadCode, DAWSONS_CHESS, DAWSONS_KAYLES, GRUNDYS_GAME, HeapGame, KAYLES, Rules};
use crate::teaching::explain::Method;
use crate::theory::number::{RBig, UBig};
use itertools::Itertools;

pub static TOPIC: Topic = Topic {
    title: "Heap games",
    functions: &[
        function("kayles", &[("heaps...", Type::Either(&[Type::Natural, Type::Collection]))], Type::Position)
            .says("Kayles, the octal game 0.77: a move knocks down one pin, or two neighbours, anywhere in a row.")
            .runs(|call| position(&KAYLES, call.it, call.rest))
            .tagged(&KAYLES)
            .examples(&[("winning_moves(kayles(1, 11))", "{kayles(1, 3, 7)}"), ("grundy(kayles(10 ** 18))", "1")]),
        function("dawsons_kayles", &[("heaps...", Type::Either(&[Type::Natural, Type::Collection]))], Type::Position)
            .says("Dawson's Kayles, the octal game 0.07: a move knocks down two neighbouring pins.")
            .runs(|call| position(&DAWSONS_KAYLES, call.it, call.rest))
            .tagged(&DAWSONS_KAYLES)
            .examples(&[("dawsons_kayles(4)", "*2")]),
        function("dawsons_chess", &[("heaps...", Type::Either(&[Type::Natural, Type::Collection]))], Type::Position)
            .says(
                "Dawson's Chess, the octal game 0.137: a move takes one of a row of files, and its neighbours with \
                 it.",
            )
            .runs(|call| position(&DAWSONS_CHESS, call.it, call.rest))
            .tagged(&DAWSONS_CHESS)
            .examples(&[("dawsons_chess(5)", "*3")]),
        function("grundys_game", &[("heaps...", Type::Either(&[Type::Natural, Type::Collection]))], Type::Position)
            .says("Grundy's game: a move splits a heap into two unequal heaps.")
            .runs(|call| position(&GRUNDYS_GAME, call.it, call.rest))
            .tagged(&GRUNDYS_GAME)
            .examples(&[("moves(grundys_game(6))", "{grundys_game(1, 5), grundys_game(2, 4)}")]),
        function("subtraction", &[("amounts", Type::Collection), ("allbut?", Type::Truth)], Type::Function)
            .says(
                "The ruleset in which a move takes one of these amounts from a heap, or with `allbut = true` any \
                 other amount. Call it with heap sizes.",
            )
            .runs(subtraction)
            .words("take away")
            .examples(&[("subtraction([2, 5, 7])(5)", "*2"), ("grundy(subtraction(1..10 ** 20)(10 ** 20 + 8))", "7")]),
        function("octal", &[("code", Type::Text)], Type::Function)
            .says(
                "The ruleset with this octal code. Digit k says what taking k counters may leave: 1 for no heap, \
                 plus 2 for one, plus 4 for two, plus 8 for three. The last digits repeat for ever if they are in \
                 square brackets.",
            )
            .runs(octal)
            .also(&["hexadecimal"])
            .words("taking breaking dawson treblecross officers")
            .examples(&[("octal(\"0.137\")(3)", "*2"), ("{octal(\".77\")(3)} == {kayles(3)}", "true")]),
        function(
            "period",
            &[("ruleset", Type::Either(&[Type::Function, Type::Collection])), ("limit?", Type::Natural)],
            Type::Natural,
        )
        .says(
            "The least period of a heap game's Grundy values, proved from the heaps up to `limit`. They may gain \
                 a `saltus` in each period. A period that is only seen, as for a list, a function or your own \
                 ruleset, comes with a warning; a function's must hold for four times the values in which it was \
                 found. A misère quotient has a period too.",
        )
        .runs(|call| Ok(cycle(call)?.period))
        .tagged(&Method::Period)
        .words("periodic repeat cycle")
        .examples(&[("period(kayles)", "12"), ("period(subtraction([2, 5, 7]))", "22")]),
        function(
            "preperiod",
            &[("ruleset", Type::Either(&[Type::Function, Type::Collection])), ("limit?", Type::Natural)],
            Type::Natural,
        )
        .says("The first heap of the periodic part of a heap game's Grundy values. It takes what `period` takes.")
        .runs(|call| Ok(cycle(call)?.preperiod))
        .tagged(&Method::Period)
        .examples(&[("preperiod(kayles)", "71")]),
        function(
            "saltus",
            &[("ruleset", Type::Either(&[Type::Function, Type::Collection])), ("limit?", Type::Natural)],
            Type::Number,
        )
        .says("What a heap game's values gain in each period. It takes what `period` takes.")
        .runs(|call| Ok(cycle(call)?.saltus))
        .tagged(&Method::Period)
        .words("arithmetic periodic")
        .examples(&[("saltus(octal(\"0.3F\"))", "3"), ("saltus(kayles)", "0")]),
    ],
};

/// Each heap of an all-but game takes a step for each amount up to the largest.
const LARGEST_EXCEPTION: usize = 10_000;

fn subtraction(call: &mut Call) -> Run<Value> {
    let amount = |value: &Value, member| -> Run<UBig> {
        value.as_natural().filter(|amount| !amount.is_zero()).ok_or_else(|| {
            let found = if *value == Value::Integer(0) { "zero".into() } else { value.described() };
            Diagnostic::new(format!("a move takes a positive whole number of counters, not {found}"))
                .blaming(0, member)
                .into()
        })
    };
    let (runs, written) = match &call.arguments[0] {
        // A range is not listed, so it may have any length.
        Value::Range(range) if range.count > UBig::ONE && range.step == RBig::ONE => {
            let [least, most] = [range.first.clone(), &range.first + RBig::from(&range.count - 1u8)]
                .map(|end| amount(&end.into(), None));
            let written =
                Writer::text_of(&call.it.engine, Notation::Text, |writer| display::write(writer, &call.arguments[0]))?;
            (vec![least?..=most?], written)
        }
        amounts if amounts.is_collection() => {
            let amounts: Vec<UBig> =
                call.items(0)?.iter().enumerate().map(|(member, value)| amount(value, Some(member))).try_collect()?;
            let written = format!("[{}]", sorted(amounts.iter()).into_iter().dedup().join(", "));
            (amounts.into_iter().map(|amount| amount.clone()..=amount).collect(), written)
        }
        Value::Integer(_) => {
            let error = Diagnostic::new("`subtraction` needs a list, set or range of amounts, not a number");
            return Err(error.help("put the amounts in a list, such as `[2, 5, 7]`").blaming(0, None).into());
        }
        other => return Err(call.needs("a list, set or range of amounts, such as `[2, 5, 7]`", other, 0)),
    };
    if !call.flag(1)? {
        return Ok(Value::object(HeapGame::new(&format!("subtraction({written})"), Rules::subtraction(runs))));
    }
    let small = |amount: &UBig| usize::try_from(amount).ok().filter(|&amount| amount <= LARGEST_EXCEPTION);
    let runs: Option<Vec<_>> = runs.iter().map(|run| Some(small(run.start())?..=small(run.end())?)).collect();
    let too_large = || Diagnostic::new(format!("an all-but game may leave out amounts up to {LARGEST_EXCEPTION}"));
    let amounts = runs.ok_or_else(|| too_large().severity(Severity::Limit).blaming(0, None))?.into_iter().flatten();
    let name = format!("subtraction({written}, allbut = true)");
    Ok(Value::object(HeapGame::new(&name, Rules::all_but(&amounts.collect_vec()))))
}

fn octal(call: &mut Call) -> Run<Value> {
    let Value::Text(code) = &call.arguments[0] else {
        return Err(call.needs("a code in quotes, such as \"0.137\"", &call.arguments[0], 0));
    };
    let rules = Rules::octal(code.as_str()).map_err(|BadCode(message, at)| {
        Diagnostic::new(message).help("write a code such as \"0.137\", \"4.3\", \"0.3F\" or \"0.[3]\"").blaming(0, at)
    })?;
    Ok(Value::object(HeapGame::new(&format!("octal(\"{}\")", code.as_str().split_whitespace().join("")), rules)))
}

#[cfg(test)]
mod tests {
    fn run(code: &str) -> String {
        crate::Session::new().evaluate(code).map_or_else(|error| error.to_string(), |printed| printed.join("\n"))
    }

    #[test]
    fn huge_heaps_and_amounts_need_no_table() {
        assert_eq!(run("grundy(kayles(10 ** 100)) == grundy(kayles(120 + 10 ** 100 % 12))"), "true");
        assert_eq!(run("period(subtraction([2 * 10 ** 9, 5 * 10 ** 9, 7 * 10 ** 9]))"), "22000000000");
        assert_eq!(run("grundy(subtraction([1, 2, 10 ** 30])(10 ** 20 + 1))"), "2");
        assert_eq!(
            run("[args(m) for m in winning_moves(subtraction(1..10 ** 12)(10 ** 12 + 5))]"),
            "[[1000000000001]]"
        );
    }

    #[test]
    fn winning_moves_in_the_periodic_part_are_all_found() {
        let code =
            "all([winning_moves(p) == {m for m in moves(p) if m == 0} for p in [kayles(n, 5) for n in 400..412]])";
        assert_eq!(run(code), "true");
    }

    #[test]
    fn bad_input_and_missing_periods_are_explained() {
        for (code, message) in [
            ("octal(\"0.1G\")", "from 0 to 7"),
            ("octal(\"0.[3]1\")", "nothing can follow"),
            ("octal(\"0.[3\")", "never closed"),
            ("octal(\"137\")", "starts with"),
            ("octal(0.77)", "in quotes"),
            ("subtraction(0..3)", "not zero"),
            ("kayles(3, -1)", "negative"),
            ("period(grundys_game, 500)", "up to 500"),
            ("period(n -> n * n)", "up to 5000"),
            ("period([1, 2, 3, 3])", "these 4 values"),
        ] {
            assert!(run(code).contains(message), "{code}");
        }
    }
}
