//! The one rule for written answers: what cgt prints passes, and a question with work left in it does not.

use crate::homework::{marked, rows};
use crate::read_back::{BEYOND, loopy_values};
use crate::support::{Folder, cgt};
use cgt_lang::{Session, Standing};

/// A question, the answers that are written out, and those that are only equal.
const ANSWERS: &[(&str, &[&str], &[&str])] = &[
    (
        "{0 | 1}",
        &["1/2", "0.5", "½", r"$\frac{1}{2}$", "(1/2)"],
        &["{0|1}", "<0 | 1>", "2/4", "1/(8/4)", "(2/2)/2", "1 - 1/2", "value({0|1})", "half"],
    ),
    ("{-1, 0 | 1}", &["{0 | 1}", "⟨0 | 1⟩"], &["{0, -1|1}", "{0, 0 | 1}", "{1/4 | 1}", "{{|} , * | 1}"]),
    ("-{0 | 1}", &["-1/2", "−½"], &["-{0|1}", "1/-2", "-2/4"]),
    (
        "{^ | ^}",
        &["^^*", "⇑*", "^2*", "2 * ^ + *", "{0 | ^}", "{0 || 0 | *}"],
        &["^ + ^ + *", "{^|^}", "-vv*", "{0 | {0, v | *}}"],
    ),
    ("1 + *2 + * + *", &["1 + *2", "{1, 1* | 1, 1*}"], &["1 + * + *3", "1 + *(1 + 1)", "0 + 1 + *2"]),
    ("{3 | 1}", &["{3 | 1}", "2 ± 1", "2 + +-1"], &["{3, 2 | 1}", "1 + {2 | 0}"]),
    ("domineering(2, 2)", &["+-1", "{1 | -1}"], &["domineering(2,2)", "domineering(\"..|..\")", "+-(1, 0)"]),
    ("{0 || 0 | -2}", &["tiny(2)", "⧾2", "+₂"], &["tiny(1 + 1)", "-miny(2)"]),
    ("0b1101", &["13"], &["0b1101", "0b01101", "1101₂", "8 + 5"]),
    ("bin(44)", &["0b101100", "\"0b101100\"", "101100₂"], &["bin(44)", "\"0b\" + \"101100\""]),
    ("outcome(^)", &["L"], &["outcome(1)", "winner", "[L][1]"]),
    ("[1 + 1, * + *2]", &["[2, *3]"], &["[2, * + *2]", "[n for n in [2, *3]]"]),
    (
        "winning_moves(nim(3, 8))",
        &["{nim(3, 3)}", "{(3, 3)}", "{nim(3) + nim(3)}"],
        &["{nim(3, 1 + 2)}", "{best(3)}", "{move}"],
    ),
    ("{1 | pass} + 1", &["2over", "2 + over", "{2 | pass}"], &["1 + 1over", "{1, 2 | pass}"]),
    ("omega + omega + 1", &["2 * omega + 1"], &["1 + omega + omega + 0", "omega + omega + 1"]),
    ("*[0, 1, 4]", &["*[2]"], &["*[0, 1, 5]"]),
    ("*[[2]] + *[0]", &["*[[2]]", "misere_form(\"*2#\")"], &["*[[[0, 1]]]"]),
    ("{0 | 1} + 0", &[r"\frac12"], &[r"\frac{2}{4}", "2⁄4", "(0 + 1/2)"]),
    ("{2 | 3}", &["2 1/2", "2½", "2 + 1/2", r"2\frac{1}{2}"], &["2 2/4", "1 3/2", "3 - 1/2", "1/2 + 2"]),
    ("{3* | 1*}", &["2* ± 1", "2 ± 1*"], &[]),
    ("{2 | -1/2}", &["3/4 ± 1 1/4"], &[]),
    ("1 + 3/2", &["2 ½"], &[]),
    ("winning_moves(subtraction([1, 2])(4))", &["{3}"], &[]),
    ("{-3 | -2}", &["-2 1/2", "-2 - 1/2", "-(2 + 1/2)"], &["-3 + 1/2"]),
    ("1/2 + 2", &["5/2"], &["2 + 1/2", "((1/2)+2)"]),
    ("1 + ^2 + v + *", &["1 + ^*", "1^*", r"1{\uparrow}\ast"], &["1 + ^ + *2 + *3"]),
    ("^ + ^ + *", &[r"{\Uparrow}\ast"], &["* + (^ + ^)"]),
    ("upon + *", &["^[on]*", r"{\uparrow}^{[\mathrm{on}]}\ast"], &["* + upon"]),
    ("upon + 1", &["1^[on]"], &["1 + upon"]),
    ("{0 | pass}", &["over"], &["{0|pass}", "a{0 | a}", "-under"]),
    ("-(over)", &["under", "{pass | 0}"], &["-(over)", "-over"]),
    ("a{{ | a} | }", &["1 & 0"], &["b{{ | b} | }"]),
    (
        "(omega + 1) ** 2",
        &["ω² + ω·2 + 1", "1 + 2 * omega + omega ** 2"],
        &["(1 + omega) ** 2", "omega * omega + 2 * omega + 1"],
    ),
    (
        "(omega - 1) * (1 / omega)",
        &["1 - 1/omega", "(omega - 1) / omega"],
        &["(2 * omega - 2) / (2 * omega)", "omega / omega - 1/omega"],
    ),
    ("*omega * *omega", &["*(omega ** 2)"], &["(*omega * *omega)", "*(omega * omega)"]),
    ("genus(nim(3))", &["3³¹", "3^31", "3^{31}", "\"3³¹\"", "\"3^31\"", "3^3131"], &["genus(nim(3))"]),
    ("genus(nim(2, 2))", &["0⁰²", "0^02", "$0^{02}$"], &[]),
    ("outcome(*)", &["𝒩", "\"N\"", r"\mathcal{N}"], &[]),
    ("outcome({dud | 0})", &["NCheck", "Ň", "𝒩\u{30c}"], &[]),
    ("\"RB\" + \"R\"", &["RBR", "\"RBR\"", r"\mbox{RBR}"], &["\"R\" + \"BR\""]),
];

/// Whether each answer passes, with the sheet, on the page, and when a student marks their own file.
fn verdicts(cases: &[(String, String)], scratch: &str) -> [Vec<bool>; 3] {
    let line = |question: &str, answer: &str| format!("check {question} == {answer}\n");
    let sheet: String = cases.iter().map(|(question, _)| line(question, "?")).collect();
    let filled = cases.iter().fold(scratch.to_owned(), |text, (question, answer)| text + &line(question, answer));
    let passes = |row: &serde_json::Value| {
        row["questions"].as_array().unwrap().iter().map(|it| it["status"] == "passed").collect::<Vec<_>>()
    };
    let alone = Folder::with(&[("a.cgt", &format!("questions(points = 1)\n{filled}"))]);
    let mut session = Session::new();
    let exercise = session.exercise("sheet.cgt", &sheet, None).unwrap();
    let on_page = session.mark(&exercise, &cases.iter().map(|(_, answer)| answer).collect::<Vec<_>>()).unwrap();
    [
        passes(&rows(&marked(&sheet, &filled, &["--format", "json"]))[0]),
        on_page.questions.iter().map(|grade| grade.standing == Standing::Passed).collect(),
        passes(&rows(&alone.run(&["check", "a.cgt", "--written", "--format", "json"]))[0]),
    ]
}

#[track_caller]
fn assert_all(cases: &[(String, String)], scratch: &str, expected: bool) {
    let mut faults = Vec::new();
    for (way, verdicts) in ["sheet", "page", "alone"].iter().zip(verdicts(cases, scratch)) {
        assert_eq!(verdicts.len(), cases.len(), "{way}");
        // With no sheet, a variable that holds a plain value may well be a blank.
        let is_variable = |answer: &str| *way == "alone" && scratch.contains(&format!("{answer} = "));
        let wrong =
            cases.iter().zip(verdicts).filter(|((_, answer), passed)| *passed != expected && !is_variable(answer));
        faults.extend(wrong.map(|((question, answer), _)| format!("{way}: {question} == {answer}")));
    }
    crate::support::assert_no_faults(&faults);
}

#[test]
fn a_written_answer_is_in_the_simplest_form_of_its_kind() {
    let scratch = "half = 1/2; winner = L; move = nim(3, 3); best(n) = nim(n, n)\n";
    let pairs =
        |question: &str, answers: &[&str]| answers.iter().map(|&it| (question.into(), it.into())).collect::<Vec<_>>();
    assert_all(
        &ANSWERS.iter().flat_map(|(question, written, _)| pairs(question, written)).collect::<Vec<_>>(),
        "",
        true,
    );
    let equal: Vec<(String, String)> = ANSWERS.iter().flat_map(|(question, _, equal)| pairs(question, equal)).collect();
    assert_all(&equal, scratch, false);
    let (sheet, filled): (String, String) = equal
        .iter()
        .map(|(question, answer)| (format!("check {question} == ?\n"), format!("check {question} == {answer}\n")))
        .unzip();
    let lax = "questions(written = false)\n";
    let run = marked(&format!("{lax}{sheet}"), &format!("{scratch}{lax}{filled}"), &[]);
    assert_eq!(run.status, 0, "{run:?}");
}

/// For each kind of value, terms that can be added to each other.
const TERMS: [&[&str]; 6] = [
    &["1", "-2", "1/2", "-3/4", "1/3", "0b101", "0.25"],
    &[
        "1",
        "-1/2",
        "^",
        "v3",
        "*",
        "*2",
        "^<2>",
        "v[3]",
        "tiny(1)",
        "miny(1/2)",
        "(+-1)",
        "{2|0}",
        "{1,*|-1}",
        "{3||2|0}",
    ],
    &["1", "-1/2", "*", "^", "over", "under", "upon", "on", "{on|0}", "tiny(over)", "(1 & 0)", "a{0|{a|-1}}", "dud"],
    &[
        "omega",
        "1",
        "-1/2",
        "(omega ** 2)",
        "(1 / omega)",
        "(omega / 2)",
        "(-3 * omega)",
        "(1 / (omega + 1))",
        "(omega ** omega)",
    ],
    &["*omega", "*3", "*(omega + 1)", "*(omega ** 2)", "*(omega * 2)"],
    &["*[1]", "*[2]", "*[3]", "*[[2]]", "*[0, [2]]"],
];

fn random_sums() -> Vec<[&'static str; 2]> {
    let mut random = fastrand::Rng::with_seed(25);
    let mut of = |terms: &[&'static str]| [(); 25].map(|()| [(); 2].map(|()| terms[random.usize(..terms.len())]));
    TERMS.iter().flat_map(|terms| of(terms)).collect()
}

#[test]
fn whatever_cgt_prints_passes() {
    let others = [
        "outcome(on + off)",
        "outcome({dud|0})",
        "genus(kayles(25))",
        "genus(kayles(5))",
        "genus(nim(12))",
        "bin(19)",
        "winning_moves(domineering(2, 3), left)",
        "moves(kayles(4))",
        "moves(hackenbush(\"BRG\"), left)",
        "[-inf, 1 + 1]",
        "list(moves(nim(1, 2)))",
        "dict([[1, * + *2]])",
        "1..(2 + 3)",
        "(1 < 2)",
        "type(1)",
        "misere_quotient(kayles)(2, 5)",
        "misere_quotient(kayles)(2, 2)",
        "born_by(1)",
        "mex({0, 1})",
    ];
    let sums = random_sums().into_iter().map(|[a, b]| format!("{a} + {b}"));
    let listed =
        cgt(&["-e", &format!("for G in {} + {BEYOND} + list(born_by(2)) do print(G) end", loopy_values())]).clean();
    let listed = listed.lines().map(|value| format!("[{value}][1]"));
    let questions: Vec<String> = sums.chain(others.map(Into::into)).chain(listed).collect();
    for format in ["text", "unicode", "latex"] {
        let printed = Folder::with(&[("q.cgt", &questions.join("\n"))]).run(&["--format", format, "q.cgt"]).clean();
        let cases: Vec<_> = questions.iter().cloned().zip(printed.lines().map(Into::into)).collect();
        assert_eq!(printed.lines().count(), questions.len());
        assert_all(&cases, "", true);
    }
}

#[test]
fn a_question_with_work_in_it_does_not_pass_however_it_is_rewritten() {
    let (mut cases, mut session) = (Vec::new(), Session::new());
    let bare = |code: &str| code.replace([' ', '(', ')'], "");
    for [a, b] in random_sums() {
        let question = format!("{a} + {b}");
        let printed = bare(&session.evaluate(&question).unwrap()[0]);
        // Such a sum as `omega + 1` has no work in it.
        if ![format!("{a}+{b}"), format!("{b}+{a}")].iter().any(|sum| bare(sum) == printed) {
            let copies =
                [format!("{a}  +  {b}"), format!("(({a}) + ({b}))"), format!("{b} + {a}"), format!("0 + {a} + {b}")];
            cases.extend(copies.map(|copy| (question.clone(), copy)));
        }
    }
    assert!(cases.len() > 400);
    assert_all(&cases, "", false);
}

#[test]
fn an_answer_is_one_operand() {
    for (claim, answer) in [
        ("1^ - ? == 0", "1 + ^"),
        ("2 * ? == 3", "1 + 1/2"),
        ("2 * ? == 5", "2 1/2"),
        ("-? == -1v", "1 + ^"),
        ("hackenbush(?) == -3/4", "RBR"),
        ("{? | 1} == 1/2", "0, -1"),
        ("nim(?) == 0", "3, 3"),
        ("[?, 3] == [5/2, 3]", "2 1/2"),
    ] {
        let sheet = format!("check {claim}, \"a\"\n");
        let run = marked(&sheet, &sheet.replace('?', answer), &[]);
        assert_eq!((run.status, &*run.stderr), (0, ""), "{claim}: {run:?}");
        let mut session = Session::new();
        let exercise = session.exercise("sheet.cgt", &sheet, None).unwrap();
        assert_eq!(session.mark(&exercise, &[answer]).unwrap().earned, "1", "{claim}");
    }
}

#[test]
fn what_is_expected_would_be_accepted() {
    for (sheet, wrong, expected, hint) in [
        ("check bin(19) == ?", "0b101", Some("0b10011"), "too small"),
        ("check [3 + 4] == [?]", "8", Some("7"), "too large"),
        ("check ? == 1/4 + 1/2", "1/2", Some("3/4"), "too small"),
        ("x = ?\ncheck [1, x] == [1, 1 + 1]", "3", Some("2"), "too large"),
        ("check genus(nim(3)) == ?", "2^20", Some("3^31"), "your answer"),
        ("check winning_moves(nim(3, 8)) == {?}", "nim(3, 4)", Some("nim(3, 3)"), "not winning"),
        ("check hackenbush(?) == 3/4", "\"BR\"", None, "the left side is too small"),
    ] {
        let mut session = Session::new();
        let exercise = session.exercise("sheet.cgt", sheet, None).unwrap();
        let grade = session.mark(&exercise, &[wrong]).unwrap().questions.remove(0);
        assert!(grade.expected.as_deref() == expected && grade.reasons.concat().contains(hint), "{sheet}: {grade:?}");
        let report = marked(sheet, &sheet.replace('?', wrong), &[]).stdout;
        assert_eq!(report.lines().find_map(|line| line.trim().strip_prefix("expected:")).map(str::trim), expected);
        if let Some(expected) = expected {
            assert_eq!(session.mark(&exercise, &[expected]).unwrap().earned, "1", "{sheet}");
        }
    }
}

#[test]
fn what_books_print_is_read_only_as_a_whole_answer() {
    for code in ["[2 1/2]", "x = 2 1/2", "check 5 == 6^011", "check 1 == RBR"] {
        assert_eq!(cgt(&["-e", code]).status, 2, "{code}");
    }
    assert_eq!(cgt(&["-e", "check 2 1/2 == 5/2; check RB == \"RB\"; check 3^31 == genus(nim(3))"]).clean(), "");
}
