//! A kind that the interpreter has never heard of, written as `docs/architecture.md` says.

use crate::Session;
use crate::language::eval::builtin::function;
use crate::language::eval::kind::{Abilities, Kind, stored_as_printed};
use crate::language::eval::types::Type;
use crate::language::eval::{Builtin, Interpreter, Language, Run, Value};
use crate::language::render::Writer;
use crate::language::syntax::tree::Operator;
use crate::platform::budget::Computed;
use crate::theory::short::Game;

/// An hour on a clock, to which integers are promoted; or, if `IS_GAME`, just another name for an integer.
#[derive(PartialEq, Eq, Hash)]
struct Hour<const IS_GAME: bool>(i64);

fn hour(value: &Value) -> Option<i64> {
    if let Value::Integer(n) = value { Some(n % 12) } else { Some(value.as_object::<Hour<false>>()?.0) }
}

impl<const IS_GAME: bool> Kind for Hour<IS_GAME> {
    fn name(&self) -> &'static str {
        if IS_GAME { "score" } else { "hour" }
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        writer.push(&format!("{}({})", self.name(), self.0))
    }

    stored_as_printed!();

    fn abilities(&self) -> Abilities {
        if IS_GAME { Abilities::SHORT_GAME } else { Abilities::NONE }
    }

    fn operate(&self, _: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
        let hours = hour(a).zip(hour(b)).filter(|_| operator == Operator::Add);
        Ok(hours.map(|(a, b)| Value::object(Hour::<false>((a + b) % 12))))
    }

    fn at_most(&self, _: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        Ok(hour(a).zip(hour(b)).map(|(a, b)| a <= b))
    }

    fn short_game(&self, it: &mut Interpreter) -> Run<Option<Game>> {
        IS_GAME.then(|| it.game(&Value::Integer(self.0))).transpose()
    }
}

fn session() -> Session {
    fn make<const IS_GAME: bool>(call: &mut crate::language::eval::Call) -> Run<Value> {
        Ok(Value::object(Hour::<IS_GAME>(hour(&call.arguments[0]).unwrap())))
    }
    static ROWS: [Builtin; 2] = [
        function("hour", &[("n", Type::Anything)], Type::Anything).says("A test.").runs(make::<false>),
        function("score", &[("n", Type::Anything)], Type::Anything).says("A test.").runs(make::<true>),
    ];
    static LANGUAGE: Language = Language {
        builtin: |name| {
            let own = ROWS.iter().find(|row| row.name == name).map(Value::Builtin);
            own.or_else(|| (crate::builtins::LANGUAGE.builtin)(name))
        },
        ..crate::builtins::LANGUAGE
    };
    let mut session = Session::new();
    session.interpreter.language = &LANGUAGE;
    session
}

#[test]
fn a_new_kind_takes_part_in_the_language() {
    let mut session = session();
    for (code, printed) in [
        ("[hour(9) + 5, 5 + hour(9)]", "[hour(2), hour(2)]"),
        ("[hour(1) == 13, 2 <= hour(1), hour(1) in [1, hour(2)], hour(3) in [1]]", "[true, false, true, false]"),
        ("len({hour(1), hour(13)})", "1"),
        ("[score(2) + *, nim(1) + score(2), score(2) == 2, 1/3 < score(1)]", "[2*, 2*, true, true]"),
    ] {
        assert_eq!(session.evaluate(code).unwrap(), [printed], "{code}");
    }
    let value = session.value("[hour(4)]").unwrap();
    let answer = serde_json::to_value(session.answer("[hour(4)]").unwrap()).unwrap();
    assert_eq!(answer["value"]["items"][0].to_string(), r#"{"kind":"hour","text":"hour(4)"}"#);
    session.set("x", value).unwrap();
    assert_eq!(session.evaluate("x[1] + 9").unwrap(), ["hour(1)"]);
}

#[test]
fn what_a_kind_leaves_out_is_an_error_that_names_it() {
    for code in ["hour(1) * 2", "hour(1) == *", "hour(1) < \"a\"", "-hour(1)", "hour(1) in [*]", "hour(1)(2)"] {
        assert!(session().evaluate(code).unwrap_err().message().contains("hour"), "{code}");
    }
}

#[test]
fn only_what_reads_back_can_be_given_to_a_session() {
    let mut session = Session::new();
    for (code, is_taken) in [
        ("true", true),
        ("P", true),
        ("1..3", true),
        ("path(2)", true),
        ("x -> x", false),
        ("ruleset r(n); moves = []; end; r", false),
        ("table([[1]])", true),
        ("tree(^)", false),
    ] {
        let value = session.value(code).unwrap();
        assert_eq!(
            Session::new().set("x", value).map_err(|error| error.message().contains("another session")),
            if is_taken { Ok(()) } else { Err(true) },
            "{code}"
        );
    }
}
