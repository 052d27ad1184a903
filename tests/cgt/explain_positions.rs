//! The working for positions is true: its tables are compared with a plain search, written in cgt.

use crate::support::{cgt, eval};
use serde_json::Value as Json;

const PLAIN_SEARCH: &str = "
plain(p) = {[plain(m) for m in moves(p, left)] | [plain(m) for m in moves(p, right)]}
wins(p, who) = {m for m in moves(p, who) if (if who == left then plain(m) >= 0 else plain(m) <= 0 end)}
";

fn random_part(random: &mut fastrand::Rng) -> String {
    let mut strip = |cells: &str, length| {
        (0..length).filter_map(|_| random.choice(cells.bytes())).map(char::from).collect::<String>()
    };
    let parts = [
        format!("nim({})", strip("123456", 1)),
        format!("kayles({})", strip("12345", 1)),
        format!("domineering(\"{}|{}\")", strip("...#", 3), strip("...#", 3)),
        format!("hackenbush(\"{}\")", strip("BRG", 3)),
        format!("-toads_and_frogs(\"{}\")", strip("TF.", 4)),
    ];
    random.choice(parts).unwrap()
}

/// The checks that a step about the position `p` must pass.
fn claims(step: &Json) -> Vec<String> {
    let (text, no_rows) = (step["text"].as_str().unwrap(), Vec::new());
    let rows = step["rows"].as_array().unwrap_or(&no_rows);
    let column = |index: usize| rows.iter().map(move |row| row[index].as_str().unwrap());
    let values = |at| column(at).zip(column(at + 2)).map(|(to, value)| format!("plain({to}) == {value}"));
    let sets = |function: &str, of: &str| {
        let reached = column(2).collect::<Vec<_>>().join(", ");
        let movers = [("left", "Right"), ("right", "Left")].into_iter().filter(|(_, other)| !text.starts_with(other));
        movers.map(|(who, _)| format!("{function}({of}, {who}) == set([{reached}])")).chain(values(2)).collect()
    };
    match step["rule"].as_str().unwrap() {
        "parts" => values(1).collect(),
        "moves" => sets("moves", text.split_once(" in ").unwrap().1.trim_end_matches([':', '.'])),
        "winning" => sets("wins", "p"),
        "value" | "sum" | "mex" => {
            let equation = ["So ", ", so ", ": "].iter().find_map(|lead| text.split_once(lead)).unwrap().1;
            vec![equation.trim_end_matches('.').replace(" = ", " == ")]
        }
        _ => Vec::new(),
    }
}

#[test]
fn the_steps_are_true_of_random_positions() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..40 {
        let position = (0..random.usize(1..=2)).map(|_| random_part(&mut random)).collect::<Vec<_>>().join(" + ");
        let output = cgt(&["--format", "json", "-e", &format!("explain {position}")]).clean();
        let result: Json = serde_json::from_str(&output).unwrap();
        let claims: Vec<_> = result["value"]["steps"].as_array().unwrap().iter().flat_map(claims).collect();
        assert!(!claims.is_empty(), "{output}");
        eval(&format!("{PLAIN_SEARCH}p = {position}\ncheck {}", claims.join("\ncheck "))).clean();
    }
}

#[test]
fn winning_moves_are_said_in_words() {
    for (position, words) in [
        ("nim(12, 7, 15)", "take 4 from the heap of 12"),
        ("nim(2 ** 80, 1)", "take 1208925819614629174706175 from the heap"),
        ("kayles(4)", "mex(0, 2, 3) = 1"),
        ("domineering(2, 3)", "play a domino on b1-b2"),
        ("form({3|1} + {0|-5})", "move from {0|-5} to 0 in part 2"),
        ("kayles(10 ** 15)", "left out"),
    ] {
        let output = eval(&format!("explain {position}")).clean();
        assert!(output.contains(words), "{output}");
    }
}

#[test]
fn misere_play_has_a_working_of_its_own() {
    for (subject, words, answer) in [
        ("outcome(nim(1, 1), misere = true)", "Their number, 2, is even", "N"),
        ("misere_outcome(*2 + *2)", "So the nim sum decides", "P"),
        ("nim(1, 2), misere = true", "take 2 from the heap of 2 -> nim(1) P", "N"),
        ("winning_moves(kayles(2)), misere = true", "kayles(1) P", "{kayles(1)}"),
        ("grundy(kayles(3), misere = true)", "the least that no move reaches", "3"),
        ("domineering(2, 1), misere = true", "Right has no move, and so wins", "R"),
        ("nim(1, 1), misere = false", "second player wins", "P"),
    ] {
        let working = crate::support::eval(&format!("explain {subject}")).clean();
        let working = working.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(working.contains(words) && working.ends_with(&format!("Answer: {answer}")), "{working}");
    }
}

#[test]
fn the_working_for_many_heaps_needs_no_copy_of_them_for_each_move() {
    let run = crate::support::cgt(&["--max-memory", "100M", "-e", "explain nim(list(1..20000))"]);
    assert!(run.clean().contains("The value is *20000"));
}
