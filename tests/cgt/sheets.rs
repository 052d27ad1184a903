//! Exercise sheets: marking, hiding answers, watching, and the course.

use crate::support::{Folder, Run, files, in_project, read};

fn marked(sheet: &str, options: &[&str]) -> Run {
    Folder::with(&[("sheet.cgt", sheet)]).run(&[&["check", "sheet.cgt"], options].concat())
}

#[test]
fn each_sheet_is_unanswered_and_is_its_solution_with_blanks() {
    for path in files("examples/course", "cgt") {
        let solution = read(&in_project("examples/course/solutions").join(path.file_name().unwrap()));
        let sheet = read(&path);
        let checks = sheet.lines().filter(|line| line.starts_with("check ")).count();
        let (blank, solved) = (marked(&sheet, &[]), marked(&solution, &[]));
        assert!(blank.stdout.ends_with(&format!("\n0 passed, 0 failed, {checks} unanswered\n")), "{blank:?}");
        assert_eq!((blank.status, blank.stderr.as_str()), (1, ""));
        assert_eq!(solved.clean(), format!("{checks} passed, 0 failed\n"));
        assert_eq!(sheet.lines().count(), solution.lines().count());
        for (line, filled) in sheet.lines().zip(solution.lines()).filter(|(line, filled)| line != filled) {
            let (before, after) = line.split_once('?').unwrap();
            assert!(filled.starts_with(before) && filled.ends_with(after), "{line}");
        }
    }
}

#[test]
fn the_course_is_written_whole_and_overwrites_nothing() {
    let folder = Folder::with(&[("course/2-nim.cgt", "my work")]);
    assert!(folder.run(&["course"]).clean().contains("kept"));
    assert_eq!(folder.read("course/2-nim.cgt"), "my work");
    assert_eq!(folder.run(&["check", "course/solutions"]).status, 2);
    folder.run(&["course", "a/b", "--solutions"]).clean();
    for (source, copy) in [("examples/course", "a/b"), ("examples/course/solutions", "a/b/solutions")] {
        for path in files(source, "cgt") {
            assert_eq!(folder.read(&format!("{copy}/{}", path.file_name().unwrap().display())), read(&path));
        }
    }
    assert_eq!(folder.run(&["course", "course/2-nim.cgt"]).status, 2);
}

#[test]
fn a_wrong_answer_is_told_how_it_is_wrong() {
    for (sheet, reason) in [
        ("check {0|1} == 1/4", "your answer is too small"),
        ("check 1/4 == {0|1}", "your answer is too small"),
        ("check -3/4 == 5 ^ 6", "your answer is too small"),
        ("G = {0|1}; check 1 == G", "your answer is too large"),
        ("mine = *; G = {0|*}; check mine == G", "your answer is confused"),
        ("mine = 4; check mine == 5", "your answer is too small"),
        ("check {} == winning_moves(nim(3, 4, 5))", "a winning move is missing: nim(1, 4, 5)"),
        ("w = winning_moves(nim(1, 2)); check {nim(2)} == w", "the move to nim(2) is legal, but not winning"),
        ("check winning_moves(nim(1, 2)) == {nim(2, 2)}", "the move to nim(2, 2) is not legal"),
        ("check grundy(kayles(5)) == *4", "mind the star"),
        ("check moves(nim(2)) == {nim(1)}", "a legal move is missing"),
        ("check nim(2) in winning_moves(nim(1, 2))", "is legal, but not winning"),
    ] {
        let run = marked(sheet, &[]);
        assert!(run.status == 1 && run.stdout.contains(reason), "{sheet}: {run:?}");
    }
}

#[test]
fn an_answer_of_the_wrong_kind_does_not_end_the_marking() {
    let run = marked("check outcome(*) == 0\ncheck winning_moves(nim(1, 2)) == nim(1, 1)\ncheck 1 == 1", &[]);
    assert_eq!((run.status, run.stdout.lines().last()), (2, Some("1 passed, 2 failed")));
    assert!(run.stdout.contains("wrong kind") && run.stdout.contains("between braces"), "{run:?}");
}

#[test]
fn a_blank_gives_nothing_away() {
    let run = marked("x = ?\ncheck x == 4711\ncheck 4700 + 11 == x, str(x)", &[]);
    assert!(run.stdout.ends_with("2 unanswered\n") && !run.stdout.contains("47"), "{run:?}");
}

#[test]
fn hidden_answers_are_in_no_report() {
    let key = "key = 4711\ncheck key == 4711\ncheck key == 1\ncheck [key] == [1]\ncheck {key} == {1}\ncheck 4711 == N\n\
        check winning_moves(nim(4711, 4712)) == {}\nf(n) = n / 0 + 4711\nf(key)\nerror(str(key))\ndict()[key]\n[1][key]\n\
        x = 4711^2\ny = 04711\nz = (4711 4711)\n";
    let folder = Folder::with(&[("key.cgt", key), ("sheet.cgt", "import \"key.cgt\"")]);
    for call in [&["check", "-v", "."][..], &["key.cgt"], &["sheet.cgt"]] {
        for format in ["text", "json"] {
            let shows = |hiding: &[&str]| {
                let run = folder.run(&[call, &["--keep-going", "--format", format], hiding].concat());
                let report = run.stdout + &run.stderr;
                assert!(report.contains("too small") && report.contains("key.cgt"), "{report}");
                report.contains("4711")
            };
            assert!(shows(&[]) && !shows(&["--hide-answers"]), "{call:?} {format}");
        }
    }
}

#[test]
fn the_files_of_a_folder_are_in_the_order_of_their_numbers() {
    let folder = Folder::with(&[("10-last.cgt", "check 1 == 1"), ("2-first.cgt", "check 1 == 1")]);
    let report = folder.run(&["check", "."]).clean();
    assert!(report.find("2-first").unwrap() < report.find("10-last").unwrap(), "{report}");
}

#[test]
fn a_bad_file_costs_only_its_own_row() {
    let folder = Folder::with(&[
        ("a.cgt", "check 1 == 1\n(("),
        ("b.cgt", "while true do end"),
        ("c.cgt", "xs = []; while true do xs += [list(1..10000)] end"),
        ("d.cgt", "save(1, \"saved.cgt\")"),
        ("e.cgt", "check len(list(1..200000)) == 200000"),
    ]);
    let run = folder.run(&["check", ".", "--timeout", "2", "--max-memory", "100M", "--format", "json"]);
    let objects = run.stdout.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let statuses: Vec<_> = objects.filter_map(|object| object["exit_status"].as_u64()).collect();
    assert_eq!((run.status, statuses), (3, vec![2, 3, 3, 2, 0]));
}

#[cfg(unix)]
#[test]
fn links_and_pipes_lead_nowhere() {
    let folder =
        Folder::with(&[("outside.cgt", "secret("), ("class/a.cgt", "import \"b.cgt\""), ("class/d.cgt", "check true")]);
    let class = folder.path("class");
    std::os::unix::fs::symlink("../outside.cgt", class.join("b.cgt")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(class.join("c.cgt")).status().unwrap().success());
    let run = folder.run(&["check", "class"]);
    assert_eq!((run.stdout.matches("(error)").count(), run.stdout.lines().last()), (3, Some("1 passed, 0 failed")));
    assert!(run.stderr.contains("cannot import") && !run.stderr.contains("secret"), "{run:?}");
}

#[cfg(unix)]
#[test]
fn watching_marks_each_save_and_ends_on_interrupt() {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::ExitStatusExt;
    use std::time::Duration;

    let folder = Folder::with(&[("sheet.cgt", "check 1 == ?"), ("mine.txt", "x = 2")]);
    let mut command = folder.command(&["check", "--watch", "sheet.cgt"]);
    let (mut child, home) = (command.spawn().unwrap(), command.get_current_dir().unwrap());
    let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), std::sync::mpsc::channel());
    std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
    let sees = |wanted: &str| {
        std::iter::from_fn(|| lines.recv_timeout(Duration::from_secs(20)).ok()).any(|line| line.contains(wanted))
    };
    let mut seen = vec![sees("1 unanswered")];
    for (name, text, wanted) in [
        ("sheet.cgt", "import \"mine.txt\"; check x == 1", "0 passed, 1 failed"),
        ("mine.txt", "x = 1", "1 passed, 0 failed"),
        ("mine.txt", "check false, \"endless\"; while true do end", "endless"),
        ("mine.txt", "x = 1; check true", "2 passed, 0 failed"),
    ] {
        // The watcher takes a moment to note a new import.
        std::thread::sleep(Duration::from_millis(200));
        folder.write("new", text.as_bytes());
        std::fs::rename(home.join("new"), home.join(name)).unwrap();
        seen.push(sees(wanted));
    }
    crate::support::send_signal(&child, "INT");
    assert_eq!((child.wait().unwrap().signal(), seen), (Some(libc::SIGINT), vec![true; 5]));
}

const SHEET: &str =
    "# Nim\nG = {1|0}\nshow(G)\ncheck 13 ^ 7 == ?, \"a # b\"\nf(n) = ?\ncheck [f(1), mean(G)] == [1, ?], \"=2\"\n";

fn filled(answers: [&str; 3]) -> String {
    answers.iter().fold(SHEET.into(), |sheet: String, answer| sheet.replacen('?', answer, 1))
}

#[test]
fn a_submission_that_is_not_the_sheet_filled_in_is_flagged() {
    let honest = filled(["10", "n", "1/2"]);
    for (submission, is_altered) in [
        (SHEET.into(), false),
        (honest.clone(), false),
        (filled(["3", "if n < 0 or n > 0 then 1 else 0 end", "1/4 # unsure\n"]), false),
        (filled(["{1|", "n", "1/2"]), false),
        (format!("mine = 10\n{}", filled(["mine", "n", "1/2"]).replace("show(G)", "").replace("\n", " \r\n")), false),
        (filled(["0 or true", "n", "1/2"]), true),
        (filled(["10", "n", "0] * 0 + [1, 1/2"]), true),
        (filled(["10", "n", "if true then G = 0; 0 end"]), true),
        (honest.replace("13 ^ 7", "10"), true),
        (honest.replace("check 13", "# check 13"), true),
        (format!("def mean(G) = 0\n{honest}"), true),
        (format!("{honest}check true"), true),
        (format!("def h(x)\n G = x\nend\n{honest}my name is"), false),
        (filled(["len(\")\")", "\\(\\frac{1}{2}\\)", "1"]), false),
        (filled(["10", "{\\uparrow}", "1"]), false),
        (honest.replace("G = {1|0}", ")"), true),
        ("\0".into(), true),
        ("import \"sheet.cgt\"".into(), true),
        (String::new(), true),
    ] {
        let folder = Folder::with(&[("sheet.cgt", SHEET), ("mine.cgt", &submission)]);
        let run = folder.run(&["check", "--keep-going", "--sheet", "sheet.cgt", "mine.cgt"]);
        assert_eq!(run.stdout.contains("altered)"), is_altered, "{submission}\n{run:?}");
        assert!(!is_altered || run.status > 0 && run.stderr.contains("mine.cgt"), "{run:?}");
    }
}

#[test]
fn small_changes_that_change_a_question_are_flagged() {
    for (sheet, submission) in [
        ("check 2 * *3 == ?", "check 2 **3 == 8"),
        ("check cram(\"\"\"..\n..\"\"\") == ?", "check cram(\"\"\"....\"\"\") == *2"),
        ("check 1 + 1 == ?", "check 1 + 1 == 2, \"1a\""),
        ("check len(\"\"\"a\"#b\"\"\") == ?", "check len(\"\"\"a\"#\"\"\") == 3"),
        ("check len(\"”#ab\") == ?", "check len(\"”#\") == 2"),
        ("import \"lib.cgt\"\ncheck is_right(?)", "import \"lib.cgt\"\ntarget = 0\ncheck is_right(0)"),
    ] {
        let library = "target = 7\nis_right(a) = a == target";
        let folder = Folder::with(&[("sheet.cgt", sheet), ("mine.cgt", submission), ("lib.cgt", library)]);
        let run = folder.run(&["check", "--sheet", "sheet.cgt", "mine.cgt"]);
        assert!(run.status == 1 && run.stdout.contains("1 passed, 0 failed (altered)"), "{run:?}");
    }
}

#[test]
fn a_hash_in_any_kind_of_string_is_part_of_the_sheet() {
    let sheet = "check cram('.#|..') == ?, \"Ann's \\\"#1\" # it's easy\ncheck len(“#”) == ?, \"2\"";
    let folder = Folder::with(&[("sheet.cgt", sheet), ("mine.cgt", &sheet.replacen('?', "*", 1).replace('?', "1"))]);
    assert_eq!(folder.run(&["check", "--sheet", "sheet.cgt", "mine.cgt"]).clean(), "2 passed, 0 failed\n");
}

#[test]
fn marks_are_saved_with_a_column_for_each_label() {
    let (right, wrong) = (filled(["10", "n", "1/2"]), filled(["9", "n", "oops"]));
    let folder =
        Folder::with(&[("c/a, b.cgt", &right), ("c/d.cgt", &wrong), ("c/e.cgt", SHEET), ("c/f.cgt.txt", &right)]);
    let run = folder.run(&["check", "--csv", "marks.csv", "c"]);
    assert!(run.status == 2 && run.stderr.contains("f.cgt.txt` is not marked"), "{run:?}");
    assert_eq!(
        folder.read("marks.csv").replace('\\', "/"),
        "file,passed,failed,unanswered,notes,a # b,\"=\"\"=2\"\"\"\n\"c/a, b.cgt\",2,0,0,,1,1\nc/d.cgt,0,1,0,error,0,\nc/e.cgt,0,0,2,,,\n"
    );
    assert_eq!(folder.run(&["check", "--csv", "nowhere/marks.csv", "c/a, b.cgt"]).status, 2);
    assert_eq!(folder.run(&["check", "--sheet", "nowhere.cgt", "c/a, b.cgt"]).status, 2);
}
