//! Marks that mean something: points, each student's own numbers, and files for autograders.

use crate::support::{Folder, Run, cgt, files, read};
use serde_json::{Value as Json, json};

pub fn marked(sheet: &str, submission: &str, options: &[&str]) -> Run {
    let folder = Folder::with(&[("sheet.cgt", sheet), ("mine.cgt", submission)]);
    folder.run(&[&["check", "--sheet", "sheet.cgt", "mine.cgt"], options].concat())
}

pub fn rows(run: &Run) -> Vec<Json> {
    let objects = run.stdout.lines().map(|line| serde_json::from_str::<Json>(line).unwrap());
    objects.filter(|object| object["type"] == "file").collect()
}

#[test]
fn copying_the_questions_of_the_course_earns_nothing() {
    for path in files("examples/course", "cgt") {
        let copied = |line: &str| match line.strip_prefix("check ").and_then(|claim| claim.split_once(" == ?")) {
            Some((question, rest)) => format!("check {question} == {question}{rest}\n"),
            None => format!("{line}\n"),
        };
        let (sheet, solution) = (read(&path), read(&path.with_file_name("solutions").join(path.file_name().unwrap())));
        let copy: String = sheet.lines().map(copied).collect();
        assert_eq!(rows(&marked(&sheet, &copy, &["--format", "json"]))[0]["marks"], 0, "{copy}");
        assert!(Folder::with(&[("a.cgt", &copy)]).run(&["check", "a.cgt"]).stdout.contains("\n0 passed"), "{copy}");
        let row = &rows(&marked(&sheet, &solution, &["--format", "json"]))[0];
        assert!(row["marks"] == row["out_of"] && row["altered"] == false, "{row}");
    }
}

const SHEET: &str = "questions(written = true, points = 2)
G = {0, 1 | 3}
double(x) = x + G
check G == ?, \"a\"
mine = ?
check double(2) == mine, \"b\", points = 3
check ^ ? *, \"c\", points = 0.5
check outcome(*) == ?, \"d\"
for n in 1..2 do check n * 2 > 0, \"e\", points = 1/4 end
";

#[test]
fn marks_are_out_of_the_sheets_total_whatever_was_done_to_it() {
    let honest = ["2", "4", "||", "N"].iter().fold(SHEET.to_owned(), |sheet, answer| sheet.replacen('?', answer, 1));
    let first = "check G == 2, \"a\"\n";
    for (submission, marks, is_altered) in [
        (honest.clone(), 8.0, false),
        (SHEET.into(), 0.5, false),
        (String::new(), 0.0, true),
        (honest.replace(first, ""), 6.0, true),
        (honest.replace(first, &first.repeat(5)), 8.0, true),
        (honest.replace(first, &format!("check G == 1, \"a\"\n{first}")), 6.0, true),
        (honest.replace(first, "") + first, 8.0, true),
        (honest.replace(first, "check true, \"a\", points = 99\n"), 6.0, true),
        (honest.replace("points = 3", "points = 30"), 5.0, true),
        (honest.replace("== 2,", "== {1 | ,"), 6.0, false),
        (honest.replace("== 2,", "== oops,"), 6.0, false),
        (honest.replace("== 2,", "== 2 # by simplicity, I think,"), 8.0, false),
        (honest.replace("== 2,", "== G,").replace("questions", "# "), 6.0, false),
        (honest.replace("mine = 4", "mine = double(2)"), 5.0, false),
        (honest.replace("^ || *", "^ != *"), 7.5, false),
        (honest.replace("{0, 1 | 3}", "2"), 3.0, true),
        (honest.replace("mine = 4", "mine = 4; G = 2"), 5.0, true),
        (format!("P = N\n{}", honest.replace("== N", "== P")), 6.0, true),
        (format!("y = 1; print(y)\n{honest}"), 8.0, false),
    ] {
        let run = marked(SHEET, &submission, &["--format", "json"]);
        let row = &rows(&run)[0];
        assert_eq!(
            (row["marks"].as_f64(), &row["out_of"], &row["altered"]),
            (Some(marks), &json!(8), &json!(is_altered)),
            "{submission}\n{run:?}"
        );
    }
}

#[test]
fn an_error_carries_its_label() {
    for answer in ["oops", "1 / 0", "(1 +"] {
        let script = format!("check 1 == {answer}, \"2b\", points = 2");
        assert!(cgt(&["-e", &script]).stderr.ends_with("in question 2b\n"), "{answer}");
        assert!(cgt(&["--format", "json", "-e", &script]).stdout.contains(r#""label":"2b""#), "{answer}");
    }
}

#[test]
fn the_marks_are_saved_for_spreadsheets_and_autograders() {
    let mine = SHEET.replacen('?', "2", 1).replacen('?', "oops", 1).replacen('?', "<", 1).replace("\"d\"", "\"x\"");
    let folder = Folder::with(&[("sheet.cgt", SHEET), ("c/a&b.cgt", &mine), ("c/essay.docx", ""), ("c/b.txt", "")]);
    let options = ["--csv", "c/m.csv", "--gradescope", "r.json", "--junit", "j.xml", "--show-answers"];
    let run = folder.run(&[&["check", "c", "--sheet", "sheet.cgt"][..], &options].concat());
    assert!(run.stdout.contains("a&b.cgt  2.5 of 8 marks: 3 passed, 1 failed"), "{run:?}");
    assert!(["essay.docx` is not marked", "b.txt` is not marked"].iter().all(|warning| run.stderr.contains(warning)));
    assert!(
        folder
            .read("c/m.csv")
            .replace(std::path::MAIN_SEPARATOR, "/")
            .ends_with("notes,a,b,c,d,e,marks,out of\nc/a&b.cgt,3,1,1,\"error, altered\",2,,0,,0.5,2.5,8\n")
    );
    let results: Json = serde_json::from_str(&folder.read("r.json")).unwrap();
    assert_eq!(
        (&results["score"], &results["tests"][1]["max_score"], &results["tests"][1]["status"]),
        (&json!(2.5), &json!(3), &json!("failed"))
    );
    assert!(results["tests"][1]["output"].as_str().unwrap().contains("not defined"), "{results}");
    let junit = folder.read("j.xml");
    assert!(
        junit.contains(r#"a&amp;b.cgt" tests="6" failures="2" errors="1""#) && junit.contains("check ^ &lt; *"),
        "{junit}"
    );
}

#[test]
fn a_file_with_no_check_gets_a_warning() {
    let run = Folder::with(&[("a.cgt", "1 + 1 == 2")]).run(&["check", "a.cgt"]);
    assert!(run.status == 0 && run.stderr.contains("has no check"), "{run:?}");
}

#[test]
fn each_student_gets_their_own_numbers_and_the_class_is_marked_at_once() {
    let sheet = "seed(?)\nquestions(written = true)\nn = random(1000..9000)\ncheck n + 1 == ?, \"1\"\n";
    let folder =
        Folder::with(&[("hw.cgt", sheet), ("class.txt", "Ada Lovelace\r\n\r\n../Émile\r\nCopier\r\nDrawer\r\n")]);
    folder.run(&["assign", "hw.cgt", "out", "--students", "class.txt"]).clean();
    let solved = |name: &str| {
        let copy = folder.read(&format!("out/{name}.cgt"));
        let n: u32 = copy.split_once("# n = ").unwrap().1[..4].parse().unwrap();
        (n, copy.replace('?', &(n + 1).to_string()))
    };
    let [ada, emile, drawer] = ["ada-lovelace", "émile", "drawer"].map(solved);
    assert_eq!(cgt(&["-e", "seed(\" ada  LOVELACE\"); random(1000..9000)"]).clean(), format!("{}\n", ada.0));
    let renamed = ada.1.replace("Ada Lovelace", "Copier");
    let redrawn = drawer.1.replace("questions(", "seed(\"Drawer\")\nquestions(");
    for (name, text) in [
        ("1", &ada.1),
        ("2", &emile.1),
        ("3", &renamed),
        ("4", &ada.1),
        ("5", &redrawn),
        ("6", &sheet.replace("== ?", "== 5")),
    ] {
        folder.write(&format!("in/{name}.cgt"), text.as_bytes());
    }
    let rows = rows(&folder.run(&["check", "in", "--sheet", "hw.cgt", "--format", "json"]));
    let field = |name: &str| rows.iter().map(|row| row[name].clone()).collect::<Json>();
    assert_eq!(field("marks"), json!([1, 1, 0, 1, 0, 0]));
    assert_eq!(field("same_name"), json!([true, false, false, true, false, null]));
    assert_eq!((&rows[1]["student"], &rows[5]["unanswered"]), (&json!("../Émile"), &json!(1)));
}

#[test]
fn a_move_may_be_given_by_its_heaps_or_its_parts() {
    for claim in [
        "winning_moves(nim(3, 8)) == {(3, 3)}",
        "[4, 1, 5] in winning_moves(nim(3, 4, 5))",
        "winning_moves(wythoff(1, 3)) == {(1, 2)}",
        "winning_moves(kayles(5)) == {(kayles(2), kayles(2))}",
        "winning_moves(cram(1, 6)) == {cram(1, 2) + cram(1, 2)}",
    ] {
        assert_eq!(cgt(&["-e", &format!("check {claim}")]).clean(), "");
    }
    for (answer, reason) in [("{(3, 4)}", "legal, but not winning"), ("{3}", "in the way that the start is nim(3, 8)")]
    {
        let run = cgt(&["-e", &format!("check winning_moves(nim(3, 8)) == {answer}")]);
        assert!(run.status == 1 && run.stderr.contains(reason), "{run:?}");
    }
    assert!(cgt(&["-e", "check bin(44) == 44"]).status > 0 && cgt(&["-e", "check bin(44) == 0b101"]).status == 1);
}
