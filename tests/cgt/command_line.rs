//! Scripts, options and exit statuses.

use crate::support::{Folder, cgt, eval};
use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc;
use std::time::Duration;

#[test]
fn exit_statuses() {
    assert_eq!(eval("-1/2").clean(), "-1/2\n");
    assert_eq!(eval("check * == 0; 5").status_and_output(), (1, "5\n"));
    assert_eq!(eval("check * == ?").status, 1);
    assert_eq!(eval("1; 1/0; 2").status_and_output(), (2, "1\n"));
    assert_eq!(cgt(&["--no-such-option"]).status, 2);
    assert_eq!(cgt(&["--timeout", "0.1", "-e", "while true do end"]).status, 3);
}

#[test]
fn files_and_code_run_in_order_in_one_session() {
    let folder = Folder::with(&[("double.cgt", "x *= 2")]);
    assert_eq!(folder.run(&["-e", "x = 3", "double.cgt", "-e", "x"]).clean(), "6\n");
}

#[test]
fn a_missing_file_is_named() {
    for run in [cgt(&["absent.cgt"]), cgt(&["check", "absent.cgt"]), eval("import \"absent.cgt\"")] {
        assert!(run.status == 2 && run.stderr.contains("absent.cgt"), "{run:?}");
    }
}

#[test]
fn keep_going_gives_a_line_for_each_statement() {
    let run = Folder::with(&[]).pipe(&["--keep-going"], "1\n1/0\n2 +* )\n3\n");
    assert_eq!(run.status_and_output(), (2, "1\nerror\nerror\n3\n"));
    assert!(run.stderr.contains("<stdin>:2:") && run.stderr.contains("<stdin>:3:"), "{run:?}");
}

#[test]
fn set_defines_names() {
    assert_eq!(cgt(&["--set", "n=2", "--set", "G={0|*}", "-e", "n * G"]).clean(), "^^\n");
    assert_eq!(cgt(&["--set", "n", "-e", "1"]).status_and_output(), (2, ""));
}

#[test]
fn piped_input_is_answered_as_it_arrives() {
    let folder = Folder::with(&[]);
    let mut child = folder.command(&[]).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let (sender, answers) = mpsc::channel();
    std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
    for (question, answer) in [("*3 * *5\n", "*15"), ("{0 |\n 1}\n", "1/2")] {
        input.write_all(question.as_bytes()).unwrap();
        assert_eq!(answers.recv_timeout(Duration::from_secs(60)).unwrap(), answer);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn piped_input_that_stops_inside_a_bracket_is_an_error() {
    assert_eq!(Folder::with(&[]).pipe(&[], "1\n{0 |\n").status_and_output(), (2, "1\n"));
}

#[test]
fn check_reports_failures_and_counts() {
    let folder = Folder::with(&[("sheet.cgt", "check ^ > 0\ncheck ^ > *, \"second\"\ncheck {0|1} == ?\n")]);
    let run = folder.run(&["check", "sheet.cgt"]);
    assert_eq!((run.status, run.stdout.lines().last()), (1, Some("1 passed, 1 failed, 1 unanswered")));
    assert!(["sheet.cgt:2", "second", "confused"].iter().all(|part| run.stdout.contains(part)), "{run:?}");
    assert!(!run.stdout.contains("sheet.cgt:1"));
    assert!(folder.run(&["check", "--verbose", "sheet.cgt"]).stdout.contains("sheet.cgt:1"));
}

#[test]
fn check_runs_each_file_of_a_folder_afresh() {
    let folder = Folder::with(&[
        ("class/a.cgt", "x = 1; check x == 1"),
        ("class/b.cgt", "check x == 1"),
        ("class/notes.txt", "("),
    ]);
    let run = folder.run(&["check", "class"]);
    let report = "class/a.cgt  1 passed, 0 failed\nclass/b.cgt  0 passed, 0 failed (error)\n1 passed, 0 failed\n";
    assert_eq!(run.status_and_output(), (2, &*report.replace('/', std::path::MAIN_SEPARATOR_STR)));
}

#[test]
fn imports_are_relative_to_their_file_and_run_once() {
    let folder = Folder::with(&[
        ("main.cgt", "import \"lib/a.cgt\"\nimport \"lib/b.cgt\"\ntwice(^)"),
        ("lib/a.cgt", "import \"b.cgt\""),
        ("lib/b.cgt", "import \"a.cgt\"\nprint(\"loaded\")\ntwice(G) = G + G"),
    ]);
    assert_eq!(folder.run(&["main.cgt"]).clean(), "loaded\n^^\n");
}

#[test]
fn files_from_other_systems_are_read() {
    let folder = Folder::with(&[("windows.cgt", "\u{feff}1\r\n2\r\n"), ("old.cgt", "#!/usr/bin/env cgt\r3\r")]);
    folder.write("wide.cgt", &"\u{feff}↑".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(folder.run(&["windows.cgt", "old.cgt", "wide.cgt"]).clean(), "1\n2\n3\n^\n");
}

#[cfg(unix)]
#[test]
fn colour_is_only_for_a_terminal_without_no_color() {
    let is_coloured = |variables: &[(&str, &str)]| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_cgt"));
        command.args(["-e", "1/0"]).env_remove("NO_COLOR").env("TERM", "xterm").envs(variables.iter().copied());
        let report = rexpect::session::spawn_command(command, Some(60_000)).unwrap().exp_eof().unwrap();
        assert!(report.contains("zero"), "{report}");
        report.contains('\x1b')
    };
    assert!(is_coloured(&[]));
    assert!(!is_coloured(&[("NO_COLOR", "1")]));
    assert!(!eval("1/0").stderr.contains('\x1b'));
}

#[test]
fn an_error_in_the_rest_of_a_piped_line_keeps_its_column() {
    for input in ["1; [oops,\n2]\n", "1; [oops,\r2]\r", "1; [oops]"] {
        let run = Folder::with(&[]).pipe(&[], input);
        assert!(run.stdout == "1\n" && run.stderr.contains("<stdin>:1:5"), "{run:?}");
    }
}

#[test]
fn help_takes_several_words() {
    assert_eq!(cgt(&["help", "Grundy", "value"]).clean(), cgt(&["help", "Grundy value"]).clean());
}

#[test]
fn a_profile_goes_to_standard_error() {
    let script = "ruleset r(n)\n  moves = [r(k) for k in 0..n - 1]\nend\nr(500)";
    let run = cgt(&["--profile", "-e", script]);
    assert_eq!((run.status, &*run.stdout), (0, "*500\n"));
    assert!(
        run.stderr.contains("<-e>:2  moves = [r(k) for k in 0..n - 1]") && run.stderr.ends_with("501  r\n"),
        "{run:?}"
    );
    assert!(!cgt(&["--profile", "--hide-answers", "-e", script]).stderr.contains("moves"));
}

#[cfg(windows)]
#[test]
fn wildcards_stand_for_files_in_paths_and_nowhere_else() {
    let folder =
        Folder::with(&[("hw[1]/b.cgt", "check 1 == 1; 2"), ("hw[1]/A.CGT", "check 1 == 1; 1"), ("hw[1]/.c.cgt", "?")]);
    assert_eq!(folder.run(&["hw[1]\\*.cgt", "-e", "*"]).clean(), "1\n2\n*\n");
    crate::support::assert_says(&folder.run(&["check", "hw*/?.cgt"]).clean(), &["A.CGT", "b.cgt"]);
    assert_eq!(folder.run(&["check", "*.cgt"]).status, 2);
}

#[test]
fn a_backslash_that_was_taken_for_an_escape_is_pointed_out() {
    for code in [r#"read("data\table.txt")"#, r#"import "data\table.txt""#, r#"save(1, "data\table/a.txt")"#] {
        crate::support::assert_says(&eval(code).stderr, &["cannot", r"data\table", "are escapes"]);
    }
}

#[test]
fn code_before_a_command_is_not_passed_over() {
    let folder = Folder::with(&[("a.cgt", "check true")]);
    for options in [&["-e", "check false"][..], &["-i"], &["--profile"], &["--cache", "kept"]] {
        assert_eq!(folder.run(&[options, &["check", "a.cgt"]].concat()).status_and_output(), (2, ""));
    }
}
