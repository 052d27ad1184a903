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

/// Code for a game with passes and labels. `depth` pairs of brackets are open around it.
fn loopy_game(random: &mut fastrand::Rng, depth: usize) -> String {
    const LEAVES: [&str; 12] = ["0", "*", "1", "-1/2", "^", "1+*2", "on", "off", "over", "upon", "tiny(on)", "pass"];
    let option = |random: &mut fastrand::Rng| match random.usize(..5) {
        0 | 1 if depth < 3 => loopy_game(random, depth + 1),
        2 => format!("x{}", random.usize(..=depth)),
        _ => LEAVES[random.usize(..LEAVES.len())].into(),
    };
    let [left, right] = [0; 2].map(|_| (0..random.usize(..3)).map(|_| option(random)).collect::<Vec<_>>().join(", "));
    let (label, inside) = (format!("x{depth}"), format!("{{{left} | {right}}}"));
    if inside.contains(&label) { label + &inside } else { inside }
}

pub fn loopy_values() -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let games: Vec<_> = (0..400).map(|_| loopy_game(&mut random, 0)).collect();
    let named = "[x + sign * G + star for x in [0, 2, -1/2] for sign in [1, -1] for star in [0, *, *2] \
                 for G in [on, dud, over, upon, ^<on>, tiny(on), tiny(over), tiny(2over), 3 * upon]]";
    let carousel = "a{0, {1 | 1, {*, {1* | 1*, a} | *}} | 0}";
    format!("[{}, {carousel}, a{{0 | {{0 | {{{{a | *}} | *}}}}}}] + {named}", games.join(",\n"))
}

pub const BEYOND: &str = "[omega, -omega, 1 / omega, -3 / omega ** 2, omega / 2, (omega - 1) / (omega ** 2 * 2 + 1), \
    omega ** omega ** 2 * 3 - omega ** (omega * 2 - 1) + 5, omega ** (1 / omega), omega ** 12, *omega, *(omega ** 2), \
    *(omega ** omega + omega * 2 + 1), D, PHat, NHat, PCheck, NCheck, inf, inf{}, inf{0, 2}, {nim(omega, 5)}]";

#[test]
fn loopy_values_and_ordinals() {
    assert_reads_back(&loopy_values());
    assert_reads_back(BEYOND);
    assert_reads_back(
        "[moves(p, left) for p in [nim(1) + over - upon, nim(2) - 1over, form(over + *) + nim(1), \
         fox_and_geese([[3, 1], [3, 3]], [1, 1], reach = 2)]]",
    );
}

#[test]
fn loopy_values_and_ordinals_are_saved_with_their_parts_shared() {
    let define =
        format!("values = {} + {BEYOND} + [40 * upon, 40 * upon + over + under, -(40 * upon)]", loopy_values());
    let folder = Folder::with(&[("values.cgt", &define)]);
    folder.run(&["values.cgt", "-e", "save(values, \"kept.cgt\")"]).clean();
    assert!(folder.read("kept.cgt").len() < 100_000);
    let compare = "on = 1; pass = 2; omega = 3; import \"kept.cgt\"; kept == values";
    assert_eq!(folder.run(&["values.cgt", "-e", compare]).clean(), "true\n");
}

#[test]
fn a_loopy_value_prints_the_same_whatever_was_computed_before() {
    let (values, folder) = (loopy_values(), Folder::with(&[]));
    let printed = |before: &str| folder.run(&["--format", "json", "-e", &format!("x = {before}; {values}")]).clean();
    assert_eq!(printed("0"), printed("[G + 1 for G in reverse(born_by(3))] + [5 * upon]"));
}

#[test]
fn json_has_the_graphs_of_sides_and_the_terms_of_ordinals() {
    let side = json!({"root": {"node": "0"}, "nodes": [{"left": [{"game": "0"}], "right": [{"node": "0"}]}]});
    let over = json!({"kind": "loopy", "text": "over", "stopper": true, "onside": side, "offside": side});
    assert_eq!(json_result("over")["value"], over);
    let terms = json!([{"exponent": "1", "coefficient": "2"}, {"exponent": "0", "coefficient": "1"}]);
    assert_eq!(json_result("*(omega * 2 + 1)")["value"]["terms"], terms);
    assert_eq!(json_result("1 / (omega * 2 + 1)")["value"]["denominator"], terms);
    assert_eq!(json_result("inf{2, 0}")["value"]["exits"], json!(["0", "2"]));
}

const MISERE: &str = "[misere_form(kayles(n)) for n in 0..12] + [*[2] + nim(1), {*[[2]], *[3]}, octal(\"0.3F\")(5), \
    subtraction([2, 3], allbut = true)(9), dawsons_chess(4)]";

#[test]
fn misere_forms_and_wider_codes() {
    assert_reads_back(MISERE);
}

#[test]
fn misere_values_are_saved_with_their_parts_shared() {
    let more = "[octal(\"4.1[30]\"), compact(*[[2]]), misere_form(kayles(30)), genus(kayles(5)), misere_quotient(kayles), misere_quotient(kayles)(2, 5)]";
    let folder = Folder::with(&[("values.cgt", &format!("values = {MISERE} + {more}"))]);
    folder.run(&["values.cgt", "-e", "save(values, \"kept.cgt\")"]).clean();
    assert!(folder.read("kept.cgt").len() < 300_000);
    assert_eq!(folder.run(&["values.cgt", "-e", "import \"kept.cgt\"; kept == values"]).clean(), "true\n");
}

#[test]
fn json_has_the_parts_of_misere_values() {
    assert_eq!(json_result("*[2, [2]]")["value"]["options"], json!(["*[2]", "*[[2]]"]));
    assert_eq!(json_result("genus(kayles(5))")["value"]["digits"], json!(["1", "4", "6"]));
    assert_eq!(json_result("misere_quotient(nim(2))")["value"]["p_portion"], json!(["a", "b^2"]));
}
