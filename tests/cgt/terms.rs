//! Rulesets that name their moves and draw themselves. What the names are is in `tests/cases/terms.cgt`.

use crate::support::{Folder, cgt, eval, in_project, read};

const ODD_NAMES: &str = r#"ruleset g(n)
  draw [n, 1], "takes 50% of $x_1$ & <b>", "waits"
  moves = [*0 as "q", *1 as "put # at {a_1}", *2 as "Up", *3 as "up", *4 as "go", *5 as "go", *6 as "1"]
end
"#;

#[test]
fn any_name_can_be_typed_in_play() {
    let played = |line: &str| Folder::with(&[]).pipe(&["-e", &format!("{ODD_NAMES}play(g(1))")], line).clean();
    for (line, said) in [
        ("q", "You q."),
        (":q", "unfinished"),
        ("put # at {a_1}", "You put # at {a_1}."),
        ("Up", "You Up."),
        ("up # a comment", "You up."),
        ("UP", "several moves"),
        ("go", "several moves:\n  5. go (to *4)\n  6. go (to *5)"),
        ("1", "You q."),
    ] {
        assert!(played(line).contains(said), "{line}: {}", played(line));
    }
}

#[test]
fn names_and_sentences_stay_text_in_every_format() {
    let output = |format, code| cgt(&["--format", format, "-e", &format!("{ODD_NAMES}{code}")]).clean();
    assert!(output("text", "explain g(1)").contains("put # at {a_1}  ->  *"));
    assert!(output("json", "explain g(1)").contains(r#"["put # at {a_1}","#));
    assert!(output("latex", "explain g(1)").contains(r"put \# at \{a\_1\}"));
    assert!(output("latex", "show(g(1))").contains(r"Left takes 50\% of \$x\_1\$ \&"));
    let folder = Folder::with(&[]);
    let code = format!(
        "{ODD_NAMES}save(-g(1), \"g.svg\"); m = named_moves(g(1)); save(m, \"back.cgt\"); import \"back.cgt\"; back == m"
    );
    assert_eq!(folder.run(&["-e", &code]).clean(), "true\n");
    assert!(folder.read("g.svg").contains("Right takes 50% of $x_1$ &amp; &lt;b&gt;."));
}

#[test]
fn figures() {
    let drawn = |body: &str| format!("ruleset g(a, b)\n{body}\nend\nshow(g(\"L\", [\"x.\", \".o\"]))");
    for (code, picture) in [
        ("show(chomp([3, 1]))".into(), "  a b c\n1 X # #\n2 #\nEither player bites"),
        ("show(-cutcake(1, 2))".into(), "1 # #\nLeft cuts between two rows.\nRight cuts between two columns."),
        ("show(laskers_nim(1, 2))".into(), "\n1: o\n2: o o\nEither player takes"),
        ("show(mock_turtles(2))".into(), "0 1 2\nT T H\n"),
        ("show(turning_corners(1, 1))".into(), "  0 1\n0 T T\n1 T H\n"),
        ("show(toppling_dominoes(\"xe\"))".into(), "1 2\nx e\n"),
        ("show(ruler(1, 10 ** 15))".into(), "Heads that are not drawn: 1000000000000000\n"),
        ("show(cutcake(10 ** 15, 2))".into(), "top left corner of 1000000000000000 by 2 tiles"),
        ("show(chomp(2, 2), title = false, captions = false, coordinates = false)".into(), "X #\n# #\n"),
        ("show(ruler(60), captions = false)".into(), "Heads that are not drawn: 60\n"),
        (drawn("moves = [0 as \"stop\", *]"), "1 x .\n2 . o\nEither player can stop, move to *.\n"),
        (drawn("draw coloured(path(2), red = [2])\nmoves = []"), "2:R\nColoured red: 2\nEither player has no move."),
        (
            drawn("if a == \"R\" then draw 1 end\ndraw 2, \"waits\"\nerror(\"listed\")"),
            "\n2: o o\nEither player waits.",
        ),
    ] {
        let shown = eval(&code).clean();
        assert!(shown.contains(picture), "{code}\n{shown}");
    }
}

#[test]
fn slips_are_located_and_explained() {
    let rules = |body: &str| format!("ruleset g(n); {body}; end; show(g(1))");
    for (code, words) in [
        ("draw nim(3)".into(), "write `show(p)`"),
        ("3 as \"x\"".into(), "belongs in a ruleset"),
        ("def f(); for s in 1 | 2 do moves = [] end; end".into(), "belongs in the body of a ruleset"),
        (rules("f = x -> if true then draw x end"), "belongs in the body of a ruleset"),
        (rules("for s in 1 | 2 do left = [] end"), "not `left` or `right`"),
        (rules("for s in 1 | 2 do s end"), "never binds `moves`"),
        (rules("for s in 1 | 2 do moves = []; break end"), "leave a player out"),
        (rules("for s in 1 | 2 do for t in 1 | 2 do moves = [] end end"), "already inside"),
        (rules("moves = [0 as n]"), "must be a string, not a number"),
        (rules("moves = [0] as \"a\""), "name each option"),
        (rules("moves = [0 as \"a\" as \"b\"]"), "one name"),
        (rules("moves = [0 as if true then n = 2 end]"), "a search skips"),
        (rules("draw n, n"), "what a player does must be a string"),
        (rules("draw n, \"a\", \"b\", \"c\""), "at most two sentences"),
        (rules("draw [1, -1]"), "natural number"),
        (rules("draw \"..|.\""), "row 2 has 1 cell"),
        (rules("draw (*)"), "cannot draw a nimber"),
        ("tiles(2, 2, [[3, 1]])".into(), "cells that have tiles"),
        ("coins([1, [1, 1]])".into(), "places of the heads"),
        ("coloured(path(2), [1], [1])".into(), "both blue and red"),
        ("cell_name([0, 1])".into(), "counted from 1"),
    ] {
        let run = eval(&code);
        assert!(run.status == 2 && run.stderr.contains(words) && run.stderr.contains("<-e>:1:"), "{code}: {run:?}");
    }
}

#[test]
fn names_and_drawings_keep_to_the_limits() {
    for question in ["named_moves(g(1))", "show(g(1))"] {
        let code = format!(
            "def slow(); while true do end; end; ruleset g(n); draw slow(); moves = [0 as slow()]; end; {question}"
        );
        let run = cgt(&["--timeout", "0.1", "-e", &code]);
        assert!(run.status == 3 && run.stderr.contains("time limit"), "{run:?}");
    }
}

#[test]
fn the_file_of_small_graphs_is_what_its_script_prints() {
    let printed = cgt(&[in_project("examples/small-graphs.cgt").to_str().unwrap()]).clean();
    assert_eq!(printed, read(&in_project("examples/small-graphs.g6")));
    assert_eq!(printed.lines().count(), 1 + 2 + 4 + 11 + 34 + 156);
}
