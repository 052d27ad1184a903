//! What is printed reads back as the same value, without a warning, and has a form in JSON.

use crate::support::Folder;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;

/// Prints each member of the list `values`, and has the program compare what it printed with the member.
fn assert_reads_back(values: &str) {
    let folder = Folder::with(&[("values.cgt", &format!("values = {values}\n"))]);
    for format in ["text", "unicode", "latex"] {
        let print = "for G in values do print(G) end; values";
        let printed = folder.run(&["--format", format, "values.cgt", "-e", print]).clean();
        let (members, whole) = printed.trim_end().rsplit_once('\n').unwrap();
        let comparison = |(text, index)| format!("{text}\nans == values[{index}]\n");
        let script: String = members.lines().zip(1..).map(comparison).collect();
        folder.write("again.cgt", format!("{script}{whole} == values\n").as_bytes());
        let again = folder.run(&["--format", format, "values.cgt", "again.cgt"]).clean();
        let expected = members.lines().flat_map(|text| [text, "true"]).chain(["true"]);
        assert_eq!(again.lines().count(), expected.clone().count());
        again
            .lines()
            .zip(expected)
            .for_each(|(found, expected)| assert_eq!(found.replace("\\mathrm{true}", "true"), expected, "as {format}"));
    }
}

/// Code for a game. The leaves lean towards the values that have names in print.
fn game() -> impl Strategy<Value = String> {
    let number = || (-9..10, 0..3).prop_map(|(top, power)| format!("({top} / 2 ** {power})"));
    let small = prop_oneof![
        (-4..5).prop_map(|count| format!("({count}) * ^")),
        (prop::sample::select(&["^", "v"][..]), 1..4).prop_map(|(sign, n)| format!("{sign}<{n}>")),
        (prop::sample::select(&["^", "v"][..]), 1..4).prop_map(|(sign, n)| format!("{sign}[{n}]")),
    ];
    let leaf = prop_oneof![
        number(),
        (number(), small, 0..4).prop_map(|(number, small, star)| format!("({number} + {small} + *{star})")),
    ];
    leaf.prop_recursive(3, 8, 2, move |game| {
        let side = || prop::collection::vec(game.clone(), 0..3).prop_map(|options| options.join(", "));
        prop_oneof![
            (side(), side()).prop_map(|(left, right)| format!("{{{left} | {right}}}")),
            side().prop_map(|side| format!("{{[{side}] | [-G for G in [{side}]]}}")),
            (number(), prop::sample::select(&["tiny", "miny"][..]), game.clone())
                .prop_map(|(number, name, game)| format!("({number} + {name}({game}))")),
            game.prop_map(|game| format!("(-{game})")),
        ]
    })
}

#[test]
fn random_games() {
    let (strategy, mut runner) = (game(), TestRunner::deterministic());
    let games: Vec<_> = (0..1000).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect();
    assert_reads_back(&format!("[{}]", games.join(",\n")));
}

#[test]
fn every_game_born_by_day_three() {
    assert_reads_back("born_by(3)");
}

#[test]
fn large_values_and_collections() {
    assert_reads_back(
        "[2 ** 70, -1/3, 2 ** -70 + *, *(2 ** 70), 1 + 2 ** 70 * ^, [], [*, [^, 1*]], {}, {*, 1*, ^, -1}]",
    );
}

fn json_result(code: &str) -> serde_json::Value {
    serde_json::from_str(&crate::support::cgt(&["--format", "json", "-e", code]).clean()).unwrap()
}

#[test]
fn json_says_when_a_game_has_too_many_options_to_list() {
    let wide = json!({"kind": "game", "text": "1+*5000", "omitted": true, "number": "1", "heap": "5000"});
    assert_eq!(json_result("1 + *5000")["value"], wide);
    assert_eq!(json_result("[1*, 1 + *5000]")["value"]["items"][1], wide);
    assert_eq!(json_result("dict([[1, 1 + *5000]])")["value"]["entries"][0][1], wide);
    assert_eq!(json_result("table([[1 + *5000]])")["value"]["rows"][0][0], wide);
    let folder = Folder::with(&[]);
    folder.run(&["-e", "save(1 + *5000, \"wide.json\")"]).clean();
    assert_eq!(serde_json::from_str::<serde_json::Value>(&folder.read("wide.json")).unwrap(), wide);
    let listed = json!({"kind": "game", "text": "1^*5000", "left": ["1"], "right": ["1+*5001"]});
    assert_eq!(json_result("1 + ^*5000")["value"], listed);
}

#[test]
fn json_keeps_the_text_of_a_value_whose_fields_are_too_long() {
    // Each option repeats the long number, so that the options of all these games pass the limit on text.
    let result = json_result("[10 ** 1000 + *4000] * 34");
    assert_eq!(result["value"], json!({"kind": "list", "text": result["text"], "omitted": true}));
    assert!(result["text"].as_str().unwrap().ends_with("0+*4000]"));
}
