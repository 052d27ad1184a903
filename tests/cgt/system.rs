//! Signals, permissions and refused memory.
#![cfg(unix)]

use crate::support::{Folder, send_signal, wait_until};
use std::io::{BufRead, BufReader};
use std::os::unix::{fs::PermissionsExt, process::ExitStatusExt};

#[test]
fn a_read_only_file_is_not_replaced() {
    let folder = Folder::with(&[("kept.csv", "old"), ("a.cgt", "check true")]);
    std::fs::set_permissions(folder.path("kept.csv"), PermissionsExt::from_mode(0o444)).unwrap();
    std::os::unix::fs::symlink("kept.csv", folder.path("link.csv")).unwrap();
    for call in
        [&["-e", "save(1, \"kept.csv\")"][..], &["-e", "save(1, \"link.csv\")"], &["check", ".", "--csv", "kept.csv"]]
    {
        let run = folder.run(call);
        assert!(run.status == 2 && run.stderr.contains("read-only"), "{run:?}");
        assert_eq!(folder.read("kept.csv"), "old");
    }
}

#[test]
fn a_signal_kills_the_program_and_leaves_no_temporary_file() {
    for (name, number) in [("INT", libc::SIGINT), ("TERM", libc::SIGTERM)] {
        let folder = Folder::with(&[]);
        let has_temporary =
            || std::fs::read_dir(folder.path("")).unwrap().any(|file| file.unwrap().file_name() != "x.csv");
        let mut child = folder.command(&["-e", "while true do save(\"a\" * 10 ** 6, \"x.csv\") end"]).spawn().unwrap();
        // Stopping it first makes sure that the signal comes in the middle of a write.
        wait_until(|| {
            send_signal(&child, "CONT");
            has_temporary() && {
                send_signal(&child, "STOP");
                has_temporary()
            }
        });
        send_signal(&child, name);
        send_signal(&child, "CONT");
        assert_eq!((child.wait().unwrap().signal(), has_temporary()), (Some(number), false));
    }
}

#[test]
fn a_hangup_that_was_ignored_stays_ignored() {
    let folder = Folder::with(&[]);
    let mut command = folder.shell("trap '' HUP; exec \"$0\" --timeout 1 -e '1; while true do end'");
    let mut child = command.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::null()).spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).lines().next();
    send_signal(&child, "HUP");
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

/// An index of this script's lines would take more memory than is left.
#[cfg(target_os = "linux")]
#[test]
fn a_refusal_is_reported_without_more_memory() {
    let script = "\n".repeat(3_000_000) + "x = [1]\n  while true do x = [x, \"a\" * 10 ** 5] end";
    let folder = Folder::with(&[("a.cgt", &script)]);
    for (format, place) in [("text", "a.cgt:3000002:3"), ("json", "\"line\":3000002,\"column\":3}\n")] {
        let line = format!("ulimit -d 300000; exec \"$0\" --max-memory 100G --format {format} a.cgt 2>&1");
        let output = folder.shell(&line).output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.code() == Some(3) && report.contains(place), "{report}");
    }
}

#[test]
fn on_a_dumb_terminal_no_prompt_lands_among_the_results() {
    let folder = Folder::with(&[]);
    let mut command = folder.shell("exec \"$0\" --format json > out.json");
    command.env("TERM", "dumb").env("CGT_HISTORY", "");
    let mut terminal = rexpect::session::spawn_command(command, Some(60_000)).unwrap();
    for (prompt, entry) in [("cgt> ", "1 + 1"), ("cgt> ", "play(nim(2))"), ("> ", "quit"), ("cgt> ", ":quit")] {
        terminal.exp_string(prompt).unwrap();
        terminal.send_line(entry).unwrap();
    }
    terminal.exp_eof().unwrap();
    let output = folder.read("out.json");
    assert!(output.lines().count() > 2 && output.lines().all(|line| line.starts_with("{\"type\"")), "{output}");
}
