//! Misère universes, kos and the games of the usual courses, in `explain` and `check`, and in each format.

use crate::support::{Folder, assert_says, cgt, eval};

#[test]
fn explain_teaches_each() {
    for (code, words) in [
        ("temperature(a{1 | {a | 0}})", &["2t up to t = 1/3", "3 moves apart", "Answer: 1/3"][..]),
        ("mean(b{{9 | b} | 0}, komaster = right)", &["Right is komaster", "the mast is bent"]),
        ("misere_form(* + *, \"dicot\")", &["reverses through 0", "That leaves 0"]),
        ("misere_form(* + *, \"all\") >= 0", &["G is not at least H", "G + X"]),
        ("misere_form(1, \"dead_ending\") - 1", &["That leaves 0"]),
        ("distinguisher(*2 + *2, 0)", &["They differ"]),
        ("outcome(moores_nim(2, [10 ** 9, 7, 5, 3]))", &["Moore's theorem", "first player wins"]),
        ("welter([1, 3, 7, 10 ** 12])", &["Welter's theorem", "3 and 7"]),
        ("staircase_nim([2, 3, 4]) + euclid(5, 37)", &["*6"]),
        ("chill({1 | *})", &["Answer: 1/2"]),
    ] {
        assert_says(&eval(&format!("explain {code}")).clean().split_whitespace().collect::<Vec<_>>().join(" "), words);
    }
}

#[test]
fn a_cycle_that_is_no_ko_is_shown() {
    assert_says(&eval("mean(a{1 | {0 | {a | 0}}})").stderr, &["no ko", "Right moves to", "Left moves to"]);
}

#[test]
fn a_written_form_must_be_simplest() {
    let question = "check misere_form(* + *, \"dicot\") ==";
    for (answer, words) in [
        ("misere_form(0, \"dicot\")", "1 passed"),
        ("misere_form({0, * | 0, *} + *2, \"dicot\")", "1 failed"),
        ("misere_form({* | *}, \"dicot\")", "not simplified"),
        ("misere_form(*, \"dicot\")", "the wrong winner when Left starts"),
    ] {
        let folder =
            Folder::with(&[("sheet.cgt", &format!("{question} ?")), ("own.cgt", &format!("{question} {answer}"))]);
        assert_says(&folder.run(&["check", "--sheet", "sheet.cgt", "own.cgt"]).stdout, &[words]);
    }
}

#[test]
fn each_format_and_a_saved_file_read_back() {
    let forms = [
        "misere_form(domineering(3, 3), \"dead_ending\")",
        "misere_form(domineering(2, 4) - 1, \"all\")",
        "misere_form(^ + ^, \"dicot\")",
    ];
    for form in forms {
        for format in ["text", "unicode", "latex"] {
            let printed = cgt(&["--format", format, "-e", form]).clean();
            assert_eq!(eval(printed.trim()).clean(), eval(form).clean(), "{printed}");
        }
        let folder = Folder::with(&[]);
        folder.run(&["-e", &format!("G = {form}; save(G, \"G.cgt\")")]).clean();
        assert_eq!(folder.run(&["-e", &format!("import \"G.cgt\"; G == {form}")]).clean(), "true\n");
        assert_says(&cgt(&["--format", "json", "-e", form]).clean(), &["\"partizan_form\"", "\"universe\""]);
    }
}
