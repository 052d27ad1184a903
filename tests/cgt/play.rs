//! `play`, with the moves on standard input.

use crate::support::{Folder, assert_says};

fn played(arguments: &str, lines: &str) -> String {
    Folder::with(&[]).pipe(&["-e", &format!("play({arguments})")], lines).clean()
}

#[test]
fn moves_are_understood_however_they_are_put() {
    let heaps =
        ["4", "take 4 from 12", "Take 4 from the heap of 12.", "12 to 8", "12->8", "nim(8, 7, 15)", "(8,7,15)", "4 12"];
    let board = ["b1-b2", "b2 b1", "B1B2", "play a domino on b1-b2", "b1"];
    for (position, lines, words) in [
        ("nim(12, 7, 15)", &heaps[..], "take 4 from the heap of 12"),
        ("domineering(2, 3)", &board, "play a domino on b1-b2"),
        ("domineering(2, 2) + domineering(2, 3)", &["a1 a2 in part 2"], "play a domino on a1-a2 in part 2"),
        ("form({1/2, 0 | 2})", &["1/2", "move to 1/2", "to 0.5"], "move to 1/2"),
        ("form({3|1} + ^), right", &["to 1", "move from {3|1} to 1 in part 1"], "move from {3|1} to 1 in part 1"),
        ("kayles(9)", &["take 2 from 9 leaving 3 and 4", "kayles(4, 3)"], "take 2 from the heap of 9, leaving 3 and 4"),
        ("nim(10 ** 15, 2000)", &["take 7 from 2000", "1000000000000007"], "take 7 from the heap of 2000"),
        ("wythoff(3, 4)", &["1 2", "to 1, 2", "wythoff(1, 2)", "take 2 from both"], "take 2 from both heaps"),
        ("chomp(3, 3)", &["bite b2", "Bite  B2.", "b2", "3 1 1", "4"], "bite b2"),
        ("chomp(2, 2) + chomp(2, 3)", &["bite b2 in part 2", "b2 in 2"], "bite b2 in part 2"),
        ("turning_turtles(2, 5)", &["2 3", "turn over 3 and 5"], "turn over 3 and 5"),
        (
            "turning_corners(2, 2)",
            &["turn the corners from [0, 1] to [2, 2]"],
            "turn the corners from [0, 1] to [2, 2]",
        ),
        ("*100000", &["take 5"], "take 5 from the heap of 100000"),
    ] {
        lines.iter().for_each(|line| assert_says(&played(position, line), &[&format!("You {words}.\n")]));
    }
}

#[test]
fn a_wrong_or_doubtful_line_asks_again() {
    let output = played("nim(4, 12)", "99\ntake 12 from 4\nprint(1)\n{\ntake 2\nundo\nquit\n1\n");
    assert_eq!(output.matches("not one of your moves").count(), 4, "{output}");
    assert_says(&output, &["several moves", "no move to take back", "unfinished"]);
    assert!(!output.contains("You take"));
}

#[test]
fn hints_undo_and_winning() {
    let output = played("nim(1, 2)", "take 2 from 2\n");
    assert_says(&output, &["I take 1 from the heap of 1.", "You have no move. I win."]);
    let output = played("nim(2, 3)", "1\nhint\nundo\nhint\ntake 1 from 3\nhint\n");
    assert_says(&output, &["No move wins", "taken back", "You can win: take 1 from the heap of 3.", "You can win"]);
    assert_says(&played("nim(2), misere = true", "take 1\n"), &["You have no move. You win!"]);
}

#[test]
fn the_computer_wins_every_game_that_it_can() {
    for game in ["nim(3, 4, 5)", "domineering(3, 3), right", "kayles(6) + ^, right", "nim(2, 3), misere = true"] {
        for lines in ["1\n", "2\n1\n", "3\n2\n1\n"] {
            assert_says(&played(&format!("{game}, first = false"), &lines.repeat(20)), &["I win."]);
        }
    }
}

#[test]
fn a_lost_game_is_drawn_out_and_long_lists_are_cut() {
    assert_says(&played("nim(1000, 1000), first = false", ""), &["I take 1 from", "and 1987 more", "unfinished"]);
}

#[test]
fn a_piped_script_shares_its_input_with_the_game() {
    let script = format!("xs = [\n{}]\nplay(nim(2))\ntake 2\n6 * 7\n1 / 0\n", "1,\n".repeat(400));
    let run = Folder::with(&[]).pipe(&[], &script);
    assert_says(&run.stdout, &["You win!", "42"]);
    assert!(run.stderr.contains("<stdin>:406"), "{}", run.stderr);
}

#[test]
fn marking_never_waits_for_a_move() {
    let folder = Folder::with(&[("sheet.cgt", "play(nim(3))\ncheck true")]);
    let mut child = folder.command(&["check", "sheet.cgt"]).spawn().unwrap();
    let _held_open = child.stdin.take();
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_piped_script_hands_a_game_the_lines_that_follow_it() {
    let long = format!("def game()\n{}play(nim(2))\nend\n", "x = 1\n".repeat(1000));
    let run = Folder::with(&[]).pipe(&[], format!("{long}game()\n2\n6 * 7\nmissing\n"));
    assert_says(&run.stdout, &["You take 2 from the heap of 2", "42\n"]);
    assert!(run.stderr.contains("<stdin>:1007:1"), "{run:?}");
}

#[test]
fn a_line_of_sprouts_is_typed_as_it_is_listed_or_from_its_other_end() {
    for (typed, made) in [("3 and 4 (before 2)", "You join 3 and 4 (before 2)."), ("join 3 and 1", "You join 1 and 3.")]
    {
        let run = crate::support::Folder::with(&[])
            .pipe(&["-e", "play(sprouts(\"1 4 2 4, 3\"))"], format!("{typed}\nquit\n"));
        assert!(run.stdout.contains(made), "{run:?}");
    }
}
