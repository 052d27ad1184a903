//! The games that are written in the language itself. Their values are in `tests/cases/library.cgt`.

use crate::support::{cgt, eval};

const POSITIONS: [&str; 27] = [
    "wythoff(2, 3)",
    "cutcake(2, 4)",
    "maundy_cake(2, 6)",
    "chomp([3, 2])",
    "fibonacci_nim(7, 6)",
    "laskers_nim(4)",
    "northcott(\"x..o|o.x.\")",
    "toppling_dominoes(\"xoe\")",
    "konane(\"xo.o.\")",
    "fission(\"...|.x.|...\")",
    "nogo(\"..|..\")",
    "node_kayles(path(6))",
    "partizan_subtraction([1, 3], [2], 4)",
    "turning_turtles([2, 3])",
    "mock_turtles([0, 3])",
    "ruler([1, 4])",
    "turning_corners([[2, 2]])",
    "coin_turning(\"thh\", [1, 2])",
    "arc_kayles(path(5))",
    "childish_hackenbush([[0, 1, \"B\"], [1, 2, \"B\"], [2, 0, \"R\"]])",
    "eatcake(2, 3)",
    "partizan_euclid(11, 7)",
    "mem(6, 2)",
    "elephants_and_rhinos(\"t..f.\")",
    "push(\".xo\")",
    "shove(\".xo\")",
    "ski_jumps(\"L..|R..|...\")",
];

#[test]
fn printed_moves_can_be_typed_back_in() {
    for position in POSITIONS {
        let moves = format!("moves({position}, left)");
        let printed = eval(&moves).clean();
        assert!(printed.contains(position.split('(').next().unwrap()), "{printed}");
        assert_eq!(eval(&format!("{moves} == {printed}")).clean(), "true\n", "{printed}");
    }
}

#[test]
fn every_game_is_drawn_and_has_a_name_for_each_move() {
    for position in POSITIONS {
        let picture = eval(&format!("show({position})")).clean();
        assert!(picture.lines().count() >= 3 && !picture.contains(" can "), "{picture}");
        let code = format!(
            "for p in positions({position}) do for part in summands(p) do for player in [left, right] do
               named = named_moves(part, player)
               check set(values(named)) == moves(part, player)
               check set(values(named_winning_moves(part, player))) == winning_moves(part, player)
               check [name for name in keys(named) if \"move to\" in name or \"(\" in name] == []
             end end end"
        );
        assert_eq!(eval(&code).status, 0, "{position}");
    }
}

#[test]
fn every_game_has_help() {
    for name in POSITIONS.map(|position| position.split('(').next().unwrap()) {
        assert!(cgt(&["help", name]).clean().starts_with(&format!("{name}(")));
    }
}

#[test]
fn users_names_do_not_disturb_the_library() {
    let questions = format!("[{}]", POSITIONS.join(", "));
    let names = ["moves", "left", "min", "len", "sum", "sort", "cells", "start", "bitten", "turned", "pieces", "k"];
    let hiding = names.map(|name| format!("{name} = 7\n")).concat();
    let after = format!("[{}]", names.join(", "));
    let expected = eval(&questions).clean() + &format!("[{}]\n", ["7"; 12].join(", "));
    assert_eq!(eval(&format!("{hiding}{questions}\n{after}")).clean(), expected);
    assert_eq!(eval("p = wythoff(1, 2); def wythoff(a, b) = a + b; [p, wythoff(1, 2)]").clean(), "[0, 3]\n");
}

#[test]
fn the_library_leaves_no_names_behind() {
    assert!(eval("chomp(2, 2); bitten").stderr.contains("`bitten` is not defined"));
    assert_eq!(eval("5; p = chomp(2, 2); ans").clean(), "5\n5\n");
}

#[test]
fn bad_arguments_are_refused_at_the_users_call() {
    for (code, words) in [
        ("wythoff(-1, 2)", "natural number"),
        ("wythoff(1)", "needs a value for `b`"),
        ("cutcake(2, 1/2)", "not a fraction"),
        ("chomp([1, 2])", "row 2 of this bar is longer"),
        ("chomp(0, 3)", "poisoned square"),
        ("chomp(3)", "a list"),
        ("laskers_nim(2, -1)", "natural numbers"),
        ("northcott(\"x.o|x..\")", "row 2 of this board"),
        ("toppling_dominoes(\"xo|xo\")", "one row"),
        ("konane(\"xq.\")", "`q` does not belong"),
        ("fission(\"...|..\")", "row 2 has 2 cells"),
        ("nogo(\"xo\")", "touches no empty cell"),
        ("node_kayles(3)", "needs a graph"),
        ("partizan_subtraction([0], [1], 3)", "at least one counter"),
        ("ruler(0)", "from 1"),
        ("mock_turtles(2, 2)", "listed twice"),
        ("turning_turtles(\"HXT\")", "`X` does not belong"),
        ("turning_corners([1, 2])", "list of heads"),
        ("coin_turning(\"HH\", [0])", "at least one coin"),
        ("arc_kayles(3)", "needs a graph"),
        ("childish_hackenbush([[1, 2, \"B\"]])", "ground"),
        ("partizan_euclid(3, 0)", "must be positive"),
        ("push(\"x|o\")", "one strip"),
        ("ski_jumps(\"L.|Q.\")", "one of `LRlr.`"),
    ] {
        let run = eval(&format!("p = {code}"));
        let is_plain = run.stderr.contains(words) && run.stderr.contains("<-e>:1:") && !run.stderr.contains("library/");
        assert!(run.status == 2 && is_plain, "{code}: {}", run.stderr);
    }
}
