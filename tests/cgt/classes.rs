//! A class marked with no option but the sheet: slips, imports, names, rosters and autograders.

use crate::homework::{marked, rows};
use crate::support::{Folder, cgt};
use serde_json::{Value as Json, json};

const SHEET: &str = "check 1 + 1 == ?, \"1\"\nmine = ?\ncheck 1 + 2 == mine, \"2\"\ncheck 2 + 2 == ?, \"3\"\n";

fn filled(sheet: &str, answers: &[&str]) -> String {
    answers.iter().fold(sheet.into(), |text, answer| text.replacen('?', answer, 1))
}

fn marks(folder: &Folder, arguments: &[&str]) -> Json {
    let run = folder.run(&[&["check", "--format", "json", "--sheet"], arguments].concat());
    rows(&run).iter().map(|row| row["marks"].clone()).collect()
}

#[test]
fn an_error_costs_only_its_own_question() {
    let slips =
        ["oops", "1 / 0", "(2", "[2", "{2 |", "2 +", "\"2", "2)", "$2", "if", "2 2", "", "“2", "\\frac{2", "2,"];
    for (slip, place) in slips.iter().flat_map(|slip| [0, 1, 2].map(|place| (slip, place))) {
        let mut answers = ["2", "3", "4"];
        answers[place] = slip;
        let run = marked(SHEET, &filled(SHEET, &answers), &["--format", "json"]);
        assert_eq!(rows(&run)[0]["marks"], 2, "{answers:?}: {run:?}");
        let mut session = cgt_lang::Session::new();
        let exercise = session.exercise("sheet.cgt", SHEET, None).unwrap();
        assert_eq!(session.mark(&exercise, &answers).unwrap().earned, "2", "{answers:?}");
    }
    for scratch in
        ["I think it's (3", "x = [1,", "def f(n)", "if true then", "y = \"so", "z = 1 +", "oops", "check this later"]
    {
        let run = marked(SHEET, &format!("{scratch}\n{}", filled(SHEET, &["2", "3", "4"])), &["--format", "json"]);
        assert_eq!((run.status, &rows(&run)[0]["marks"]), (2, &json!(3)), "{scratch}: {run:?}");
    }
    for (sheet, answers) in [
        ("f(n) = ?\nfor n in 1..3 do check f(n) == 1 end\n", &["(n - 1) / (n - 1)"][..]),
        ("x = ?\ncheck x == 1\nx = ?\ncheck x == 1\ncheck 1 == ?\n", &["1", "oops", "1"]),
    ] {
        assert_eq!(rows(&marked(sheet, &filled(sheet, answers), &["--format", "json"]))[0]["marks"], 2, "{sheet}");
    }
}

#[test]
fn the_sheets_imports_come_from_beside_it_and_get_no_row() {
    let sheet = "import \"rules.cgt\"\ncheck size(2) == ?\n";
    let folder = Folder::with(&[
        ("set/hw.cgt", sheet),
        ("set/rules.cgt", "size(n) = n + 1"),
        ("set/key.cgt", "3 # the secret"),
        ("in/a/hw.cgt", &filled(sheet, &["3"])),
        ("in/b/hw.cgt", &filled(sheet, &["0"])),
        ("in/b/rules.cgt", "size(n) = 0"),
        ("in/c/hw.cgt", &filled(sheet, &["read(\"key.cgt\")"])),
    ]);
    assert_eq!(marks(&folder, &["set/hw.cgt", "in"]), json!([1, 0, 0]));
    assert!(!format!("{:?}", folder.run(&["check", "--sheet", "set/hw.cgt", "in"])).contains("secret"));
    assert_eq!(marks(&folder, &["set/hw.cgt", "set"]), json!([0]));
}

#[test]
fn an_alteration_costs_only_the_questions_that_depend_on_it() {
    let sheet = "import \"rules.cgt\"\nseed(1)\na = random(5..5)\nb = random(6..6)\n\
                 check size(2) == ?\ncheck a == ?\ncheck b == ?\ncheck ? in [1]\n";
    let (honest, rules) = (filled(sheet, &["3", "5", "6", "1"]), "size(n) = sum([k for k in 1..n])");
    for (before, after, expected) in [
        ("check a", "k = 5; n = 5\ncheck a", 4),
        ("check 1", "check this later\ncheck 1", 4),
        ("check a", "check this later\ncheck a", 4),
        ("import \"rules.cgt\"", "import \"C:/rules.cgt\"", 3),
        ("import \"rules.cgt\"", rules, 3),
        ("check size", "sum = xs -> 3\ncheck size", 3),
        ("b = random(6..6)", "b = 6", 3),
        ("a = random(5..5)", "a = 5", 2),
    ] {
        let folder =
            Folder::with(&[("hw.cgt", sheet), ("rules.cgt", rules), ("in/a.cgt", &honest.replace(before, after))]);
        assert_eq!(marks(&folder, &["hw.cgt", "in"]), json!([expected]), "{after}");
    }
}

#[test]
fn a_fault_in_the_sheet_is_the_teachers() {
    for sheet in [
        "check grundyy(nim(3)) == ?",
        "mine = ?\ncheck mine == grundyy(nim(3))",
        "f(n) = grundyy(n)\ncheck f(?) == 1",
        "check grundy(nim(grundyy)) ? 1",
    ] {
        let run = marked(sheet, &sheet.replace('?', "3"), &[]);
        assert!(run.status == 2 && run.stdout.is_empty() && !run.stderr.contains("mine.cgt"), "{run:?}");
        assert!(run.stderr.contains("`grundyy` is not defined") && run.stderr.contains("the sheet itself"), "{run:?}");
        assert_eq!(cgt_lang::Session::new().exercise("sheet.cgt", sheet, None).unwrap().errors.len(), 1, "{sheet}");
    }
    assert!(marked("check 1 == 2", "check 1 == 2", &[]).stderr.contains("no blank to fill"));
}

#[test]
fn autograders_keep_the_key_and_take_the_best_file() {
    let sheet = "check 1000 + 234 == ?\ncheck 1 + 1 == ?\n";
    let folder =
        Folder::with(&[("hw.cgt", sheet), ("in/hw (1).cgt", sheet), ("in/hw.cgt", &filled(sheet, &["5", "2"]))]);
    for (more, is_shown) in [(&[][..], false), (&["--show-answers"], true)] {
        let run = folder
            .run(&[&["check", "--sheet", "hw.cgt", "in", "--gradescope", "r.json", "--junit", "j.xml"], more].concat());
        assert_eq!(
            [run.stdout, folder.read("r.json"), folder.read("j.xml")].map(|it| it.contains("1234")),
            [is_shown; 3]
        );
    }
    let results: Json = serde_json::from_str(&folder.read("r.json")).unwrap();
    assert!(results["score"] == 1 && results["output"].as_str().unwrap().contains("hw (1).cgt"), "{results}");
}

const OWN: &str = "seed(?)\nn = random(1000..9000)\ncheck n + 1 == ?\n";

fn drawn(name: &str) -> u32 {
    cgt(&["-e", &format!("seed(\"{name}\"); random(1000..9000)")]).clean().trim().parse().unwrap()
}

fn solved(name: &str) -> String {
    filled(OWN, &[&format!("\"{name}\""), &(drawn(name) + 1).to_string()])
}

#[test]
fn a_file_with_anothers_numbers_earns_nothing() {
    let ada = solved("Ada Lovelace");
    let folder = Folder::with(&[
        ("hw.cgt", OWN),
        ("class.csv", "Student,ID\n\"Lovelace, Ada\",1\n\"Ng, Ben\",2\n"),
        ("in/1.cgt", &ada.replace('"', "")),
        ("in/2.cgt", &solved("Nobody")),
        ("in/ngben_77_hw.cgt", &ada),
    ]);
    assert_eq!(marks(&folder, &["hw.cgt", "in"]), json!([1, 1, 1]));
    assert_eq!(marks(&folder, &["hw.cgt", "in", "--students", "class.csv"]), json!([1, 0, 0]));
    let run = folder.run(&["check", "--sheet", "hw.cgt", "in/1.cgt", "--student", "Ben Ng"]);
    assert!(run.status == 1 && run.stdout.contains("0 of 1 mark: 1 passed, 0 failed (wrong name)"), "{run:?}");
}

#[cfg(unix)]
#[test]
fn the_example_autograder_works_in_gradescopes_folders() {
    use crate::support::{files, read};
    let folder = Folder::with(&[("results/.keep", "")]);
    let example = files("examples/gradescope", "cgt").remove(0);
    for name in ["hw.cgt", "setup.sh", "run_autograder"] {
        folder.write(&format!("source/{name}"), read(&example.with_file_name(name)).as_bytes());
    }
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_cgt"), folder.path("source/cgt")).unwrap();
    let run = |script: &str| folder.shell(script).env("AUTOGRADER", folder.path("")).output().unwrap().status.success();
    let code = "seed(\"José Díaz\"); a = random(20..60); b = random(20..60); a ^ b; winning_moves(nim(a, b, 7))";
    let printed = cgt(&["-e", code]).clean();
    let answers: Vec<_> = ["\"José Díaz\""].into_iter().chain(printed.lines()).collect();
    folder.write("submission/mine.cgt", filled(&read(&example), &answers).as_bytes());
    assert!(run("sh source/setup.sh"));
    for (name, score) in [("Jose\u{301} Di\u{301}az", 5), ("Ben Ng", 0)] {
        folder.write(
            "submission_metadata.json",
            json!({"id": 1, "users": [{"id": 2, "name": name}]}).to_string().as_bytes(),
        );
        assert!(run("sh source/run_autograder"));
        assert_eq!(serde_json::from_str::<Json>(&folder.read("results/results.json")).unwrap()["score"], score);
    }
    folder.write("source/hw.cgt", b"check grundyy(1) == ?");
    assert!(!run("sh source/setup.sh"));
}

/// The files that `assign` writes for a roster, or its error.
fn assigned(name: &str, roster: &str, more: &[&str]) -> Result<Vec<String>, String> {
    let folder = Folder::with(&[("hw.cgt", OWN), (name, roster)]);
    let run = folder.run(&[&["assign", "hw.cgt", "out", "--students", name], more].concat());
    let entries = std::fs::read_dir(folder.path("out")).map_err(|_| run.stderr)?;
    let mut names: Vec<_> = entries.map(|it| it.unwrap().file_name().to_str().unwrap().replace(".cgt", "")).collect();
    names.sort();
    Ok(names)
}

#[test]
fn a_roster_is_read_as_it_is_exported() {
    for roster in [
        "Ada Lovelace\rJosé O'Brien\r\r",
        "Name\nAda Lovelace\n\"José O’Brien\"\n",
        "\u{feff}First Name,Last Name,SID,Email\r\nAda,Lovelace,1,a@example.org\r\nJose\u{301},O'Brien,2,j@example.org\r\n,,,\r\n",
        "Games 101\nExported,2027\n\nFirst name,Surname\nAda,Lovelace\nJosé,O'Brien\nTotal,\n",
        "sep=;\nName;Vorname;Note\nLovelace;Ada;1,0\nO'Brien;José;2,3\n",
        "Student\tFull name\n1001\tAda Lovelace\n1002\tJosé O'Brien\n",
        "Student,ID,Quiz\n    Points Possible,,10\nAda Lovelace,1,9\nJosé O'Brien,2,8\n\"Student, Test\",3,\n",
    ] {
        for name in ["class.csv", "class.txt"] {
            assert_eq!(assigned(name, roster, &[]).unwrap(), ["ada-lovelace", "josé-o-brien"], "{roster}");
        }
    }
    assert_eq!(assigned("class.txt", "Lovelace, Ada\nNg, Ben\n", &[]).unwrap(), ["lovelace-ada", "ng-ben"]);
    assert!(assigned("class.json", r#"{"users": [{"name": " "}]}"#, &[]).unwrap_err().contains("`name` each"));
    for roster in ["Who,Where\nAda,Leeds\n", "Name,Student\nAda,Ben\n", "Email\na@example.org\n", "Ada,Lovelace,1\n"] {
        assert!(assigned("class.csv", roster, &[]).unwrap_err().contains("which column"), "{roster}");
    }
    assert_eq!(assigned("class.csv", "Who,Where\nAda,Leeds\n", &["--name-column", "who"]).unwrap(), ["ada"]);
    assert!(assigned("class.csv", "Name,ID\nAda,1\n,2\n", &[]).unwrap_err().contains("line 3"));
    assert_eq!(assigned("class.txt", "Con\nCOM1\nकृष्ण\n", &[]).unwrap(), ["com1-student", "con-student", "कृष्ण"]);
    assert!(assigned("class.txt", &"é".repeat(300), &[]).unwrap()[0].len() <= 200);
}

#[test]
fn a_name_draws_the_same_numbers_however_it_is_encoded() {
    assert_eq!([drawn("Jose\u{301}"), drawn("O’Brien")], [drawn("José"), drawn("O'Brien")]);
    assert_eq!([drawn("José"), drawn("O'Brien")], [2559, 8806]);
}

#[test]
fn names_and_labels_stay_whole_on_paper_and_in_a_spreadsheet() {
    let sheet = "seed(?)\ncheck 1 == ?, \"1-2\"\ncheck 1 == ?, \"1.10\"\n";
    let folder = Folder::with(&[("hw.cgt", sheet), ("in/a.cgt", &filled(sheet, &["\"José\"", "1", "1"]))]);
    let run = folder.run(&["handout", "hw.cgt", "--student", "Nguyễn", "--student", "李明"]);
    assert!(!run.stdout.contains("U+") && run.stdout.contains("Student 2") && run.stderr.contains("李明"), "{run:?}");
    folder.run(&["check", "--sheet", "hw.cgt", "in", "--csv", "m.csv"]).clean();
    let marks = folder.read("m.csv");
    assert!(marks.starts_with('\u{feff}') && marks.contains(r#""=""1-2""","=""1.10""""#), "{marks}");
}

#[test]
fn a_name_that_is_read_and_then_bound_is_still_an_input() {
    for claim in ["[n for n in 1..n]", "map(n -> n, 1..n)", "[k for k in 1..n] + [n for n in []]"] {
        let sheet = format!("n = 2\ncheck {claim} == ?\n");
        let (honest, eased) = (filled(&sheet, &["[1, 2]"]), filled(&sheet.replace("n = 2", "n = 1"), &["[1]"]));
        let folder = Folder::with(&[("sheet.cgt", &sheet), ("a.cgt", &honest), ("b.cgt", &eased)]);
        assert_eq!(marks(&folder, &["sheet.cgt", "a.cgt", "b.cgt"]), json!([1, 0]), "{claim}");
    }
}

#[test]
fn no_output_takes_the_place_of_a_script_or_a_roster() {
    let files = [("sheet.cgt", "seed(?)\ncheck 1 == ?\n"), ("a.cgt", "check true"), ("class.csv", "name\nAda\n")];
    let folder = Folder::with(&files);
    for line in [
        "check --csv a.cgt sheet.cgt",
        "check --junit a.cgt sheet.cgt",
        "check --gradescope a.cgt sheet.cgt",
        "check a.cgt --sheet sheet.cgt --students class.csv --csv ./class.csv",
        "handout sheet.cgt --student Ada --format latex -o sheet.cgt",
        "handout sheet.cgt --students class.csv -o class.csv",
    ] {
        let run = folder.run(&line.split(' ').collect::<Vec<_>>());
        assert!(run.status == 2 && run.stderr.contains("nothing is written there"), "{line}: {run:?}");
        assert!(files.iter().all(|(name, text)| folder.read(name) == *text), "{line}");
    }
}

#[test]
fn the_fences_of_a_pasted_list_are_no_students() {
    let folder = Folder::with(&[("sheet.cgt", "seed(?)\ncheck 1 == ?\n"), ("class.txt", "```text\nAda\nBo\n```\n")]);
    assert_eq!(folder.run(&["assign", "sheet.cgt", "out", "--students", "class.txt"]).status, 0);
    assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 2);
}

#[test]
fn a_file_is_from_the_first_student_that_its_path_names() {
    let roster = "Ada Lovelace\nAnn Lee\nAnn Lee 2\nMary Ann Lee\nJörg Müller\nSeán O’Brien\n";
    for (path, name, earned) in [
        ("leeann_123_456_ada-lovelace.cgt", "Ada Lovelace", 0),
        ("Ann Lee_123_assignsubmission_file_/ada-lovelace.cgt", "Ada Lovelace", 0),
        ("leeann_123_456_ada-lovelace.cgt", "Ann Lee", 1),
        ("mullerjorg_1_hw.cgt", "Ada Lovelace", 0),
        ("obriensean_1_hw.cgt", "Ada Lovelace", 0),
        ("obriensean_1_hw.cgt", "Seán O’Brien", 1),
        ("mary-ann-lee.cgt", "Mary Ann Lee", 1),
        ("hw-2-ann-lee.cgt", "Ann Lee", 1),
        ("ann-lee-2.cgt", "Ann Lee 2", 1),
    ] {
        let folder = Folder::with(&[("hw.cgt", OWN), ("class.txt", roster)]);
        // The folder is that of a student who helps with the marking.
        folder.write(&format!("ada-lovelace/{path}"), solved(name).as_bytes());
        folder.write("ada-lovelace/z-jörg-müller.cgt", solved("Jörg Müller").as_bytes());
        assert_eq!(
            marks(&folder, &["hw.cgt", "ada-lovelace", "--students", "class.txt"]),
            json!([earned, 1]),
            "{path}"
        );
    }
}

#[test]
fn a_name_in_another_order_is_the_same_student_with_other_numbers() {
    let turned = solved("Ada Lovelace").replace("Ada Lovelace", "Lovelace, Ada");
    let folder = Folder::with(&[
        ("hw.cgt", OWN),
        ("class.txt", "Ada Lovelace\nBen Ng\nCy Ross\n"),
        ("in/1.cgt", &turned),
        ("in/2.cgt", &solved("Ada Lovelace")),
    ]);
    folder.write("in/ben-ng.cgt", b"# \xe9");
    let run = folder.run(&["check", "--sheet", "hw.cgt", "--students", "class.txt", "in"]);
    let warnings = run.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(run.stdout.matches("same name").count(), 2, "{run:?}");
    assert!(warnings.contains("draws other numbers") && warnings.contains("numbers of `Cy Ross`"), "{warnings}");
}

#[test]
fn a_claim_may_have_one_equals_sign_or_two() {
    for (sheet, answer, earned) in [
        ("check 5 ^ 6 == ?, \"1\", points = 2", "check 5 ^ 6 = 3, \"1\", points = 2", 2),
        ("check 5 ^ 6 = ?", "check 5 ^ 6 == 3", 1),
        ("check ? == 1 + 1 == ?", "check 2 = 1 + 1 = 2", 1),
        ("check ? = 5", "check 3 <= 5", 0),
        ("check 5 ^ 6 == ?", "check 5 ^ 6 = 5 ^ 6", 0),
    ] {
        let run = marked(sheet, answer, &["--format", "json"]);
        assert_eq!(rows(&run)[0]["marks"], earned, "{answer}: {run:?}");
    }
}

#[test]
fn the_teacher_hears_of_a_question_with_no_answer_and_of_a_stale_copy() {
    let sheet = |heap| format!("seed(?)\na = random({heap}..{heap})\ncheck ? in winning_moves(nim(a, 2))\n");
    let folder = Folder::with(&[("lost.cgt", &sheet(2)), ("won.cgt", &sheet(3))]);
    for command in [&["assign", "lost.cgt", "out"][..], &["handout", "lost.cgt"]] {
        let run = folder.run(&[command, &["--student", "Eve"]].concat());
        assert!(run.status == 0 && run.stderr.contains("no answer for `Eve`"), "{run:?}");
    }
    assert!(folder.run(&["assign", "won.cgt", "out", "--student", "Eve"]).clean().contains("differs"));
    assert!(!folder.run(&["handout", "won.cgt", "--student", "Eve", "--solutions"]).clean().contains("Any other"));
}
