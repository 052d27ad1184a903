//! Games, positions and rulesets as Rust types.

use cgt_lang::{Game, Moves, Nimber, Outcome, Player, Position, Ruleset, Session, Value};

/// Domineering, with a bit for each empty cell of rows of 8.
#[derive(PartialEq, Eq, Hash)]
struct Board(u64);

impl Board {
    fn new(rows: u32, columns: u32) -> Board {
        Board((0..rows).map(|row| ((1 << columns) - 1) << (8 * row)).sum())
    }
}

impl Ruleset for Board {
    const NAME: &'static str = "cells_left";

    fn arguments(&self) -> Vec<Value> {
        vec![self.0.into()]
    }

    fn moves(&self, moves: &mut Moves) {
        let placed = |domino: u64| (0..48).map(move |cell| domino << cell).filter(|domino| self.0 & domino == *domino);
        placed(0x101).for_each(|domino| moves.left(Board(self.0 ^ domino)).named(|| "down".into()));
        placed(0b11).for_each(|domino| moves.right(Board(self.0 ^ domino)).named(|| "across".into()));
    }
}

/// A heap that leads to values and to other games, and may loop.
#[derive(PartialEq, Eq, Hash)]
struct Mixed<const LOOPS: bool>(u8);

impl<const LOOPS: bool> Ruleset for Mixed<LOOPS> {
    const NAME: &'static str = "mixed";
    const IS_LOOPY: bool = LOOPS;

    fn arguments(&self) -> Vec<Value> {
        vec![self.0.into()]
    }

    fn moves(&self, moves: &mut Moves) {
        match self.0 {
            0 => moves.both(Mixed::<LOOPS>(0)),
            1 => moves.left("{3|1}".parse::<Game>().unwrap()).right("chomp(2, 2)".parse::<Position>().unwrap()),
            2 => moves.both(Position::from(Mixed::<LOOPS>(1)) + Position::from(Nimber::from(2))),
            n => moves.both((Mixed::<LOOPS>(n - 1), Nimber::from(2))),
        };
    }
}

fn parsed<T: std::str::FromStr<Err = cgt_lang::Error>>(text: &str) -> T {
    text.parse().unwrap()
}

#[test]
fn a_rust_ruleset_agrees_with_the_same_game_built_in() {
    for (rows, columns) in [(1, 5), (2, 3), (3, 4), (4, 4), (4, 5)] {
        let (own, built_in) =
            (Position::from(Board::new(rows, columns)), parsed::<Position>(&format!("domineering({rows}, {columns})")));
        assert_eq!(own.outcome().unwrap(), built_in.outcome().unwrap());
        assert_eq!(own.misere_outcome().unwrap(), built_in.misere_outcome().unwrap());
        assert_eq!(own.value().unwrap(), built_in.value().unwrap());
        assert!(
            own == built_in && !own.is_same(&built_in) && (&own - &built_in).outcome().unwrap() == Outcome::Previous
        );
        for player in Player::BOTH {
            assert_eq!(own.winning_moves(player).unwrap().len(), built_in.winning_moves(player).unwrap().len());
            assert!(own.options(player).unwrap().iter().all(|option| option.as_ruleset::<Board>().is_some()));
        }
    }
}

#[test]
fn a_session_calls_rust_rules_whose_options_are_other_games() {
    let mut session = Session::new();
    session.define("mixed", Mixed::<false>).unwrap();
    session.define("cells_left", Board).unwrap();
    let expected = Position::from(Mixed::<false>(3)).value().unwrap();
    assert_eq!(expected, parsed("(h -> {h + *2 | h + *2})((g -> {g + *2 | g + *2})({{3|1} | chomp(2, 2)}))"));
    assert_eq!(Game::try_from(session.value("value(mixed(3))").unwrap()).unwrap(), expected);
    assert_eq!(
        session.evaluate("named_moves(cells_left(3), right)").unwrap(),
        [r#"dict([["across", cells_left(0)]])"#]
    );
    let message = |session: &mut Session, code| session.evaluate(code).unwrap_err().message().to_owned();
    assert_eq!(message(&mut session, "mixed(0)"), "these rules loop: mixed(0) -> mixed(0)");
    assert_eq!(message(&mut session, "mixed(300)"), "expected an integer from 0 to 255, not this number");
    assert_eq!(message(&mut session, "mixed(1, 2)"), "this takes 1 argument, not 2");
    assert_eq!(Position::from(Mixed::<true>(0)).wins(Player::Left).unwrap(), None);
}

#[test]
fn values_pass_between_sessions_and_outlive_them() {
    let codes = [
        "value(domineering(3, 5)) + 2 ** 70",
        "(2 ** 40) * ^ + *(2 ** 70) + 1/8",
        "[1/3, {*2, \"a\"}, {1: N}, 1..3]",
        "[over, {on | 0}, omega + 1, misere_form(kayles(5)), kayles]",
        "chomp(2, 3) - domineering(2, 2) + form({0, 1 | }) + selective_sum(wythoff(1, 2), nim(2))",
    ];
    for code in codes {
        let (value, mut second) = (Session::new().value(code).unwrap(), Session::new());
        second.set("x", value.clone()).unwrap();
        assert_eq!(second.evaluate("x").unwrap(), Session::new().evaluate(code).unwrap());
        assert_eq!(second.value("x").unwrap().to_string(), value.to_string());
    }
    let mut first = Session::new();
    let function = first.value("x -> x").unwrap();
    assert!(first.set("f", function.clone()).is_ok() && Session::new().set("f", function).is_err());
}

#[test]
fn games_obey_the_laws_on_many_threads_and_read_back() {
    let games: Vec<Game> = Session::new().value("born_by(2)").unwrap().try_into().unwrap();
    assert_eq!(games.len(), 22);
    std::thread::scope(|scope| {
        for some in games.chunks(6) {
            scope.spawn(|| {
                for (a, b) in itertools::iproduct!(some.iter(), &games) {
                    let sum = a + b;
                    assert_eq!((&sum - b, a >= b), (a.clone(), a - b >= Game::default()));
                    assert_eq!(Game::new(sum.options(Player::Left).unwrap(), sum.options(Player::Right).unwrap()), sum);
                    assert_eq!(serde_json::from_str::<Game>(&serde_json::to_string(&sum).unwrap()).unwrap(), sum);
                }
            });
        }
    });
    assert!(parsed::<Game>("*(2 ** 40)").try_add(&parsed("{1|0}")).is_err() && "1/3".parse::<Game>().is_err());
    assert!("print(1)".parse::<Game>().is_err() && "1".parse::<Nimber>().is_err());
}

/// Kayles, whose options are sums.
#[derive(PartialEq, Eq, Hash)]
struct Pins(u32);

impl Ruleset for Pins {
    const NAME: &'static str = "pins";

    fn arguments(&self) -> Vec<Value> {
        vec![self.0.into()]
    }

    fn moves(&self, moves: &mut Moves) {
        for rest in (1..=2).filter_map(|hit| self.0.checked_sub(hit)) {
            (0..=rest).for_each(|left| _ = moves.both([Pins(left), Pins(rest - left)]));
        }
    }
}

#[test]
fn rust_rules_that_split_answer_every_question_on_any_threads() {
    for threads in [1, 3] {
        let mut session = Session::new();
        session.settings().threads = Some(threads);
        session.define("pins", Pins).unwrap();
        let small = ["misere_outcome", "misere_grundy", "genus", "remoteness", "formal_birthday"]
            .map(|question| (question, 14));
        for (question, last) in [("outcome", 300), ("grundy", 400)].into_iter().chain(small) {
            let code = format!("all([{question}(pins(n)) == {question}(kayles(n)) for n in reverse(0..{last})])");
            assert_eq!(session.evaluate(&code).unwrap(), ["true"], "{question}");
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Introspective;

impl Ruleset for Introspective {
    const NAME: &'static str = "nim";

    fn arguments(&self) -> Vec<Value> {
        vec![3.into()]
    }

    fn moves(&self, moves: &mut Moves) {
        if Position::from(Introspective).outcome().is_err() {
            moves.both(Game::from(0));
        }
    }
}

#[test]
fn positions_are_never_taken_for_other_games() {
    for text in ["*2 + *2", "{*2 | *2}", "sum([*2, *2])", "nim(2) - domineering(2, 2)"] {
        let position: Position = parsed(text);
        let expected = Session::new().value(&format!("misere_outcome({text})")).unwrap().try_into().unwrap();
        assert_eq!(position.misere_outcome().unwrap(), expected);
        assert!(
            serde_json::from_str::<Position>(&serde_json::to_string(&position).unwrap()).unwrap().is_same(&position)
        );
    }
    assert!(serde_json::to_string(&Position::from(Introspective)).is_err());
    assert_eq!(Position::from(Introspective).grundy().unwrap(), Nimber::from(1));
    assert_eq!(parsed::<Position>("dud").outcome().unwrap_err().message(), "best play goes on for ever");
    assert_eq!(Position::from(Board(3)).named_moves(Player::Right).unwrap()[0].0, "across");
}
