//! `cgt check` gives each file a process, and no file costs another its marks.

use crate::support::{Folder, cgt};
use serde_json::{Value as Json, json};

/// Adding two fractions inside a game is one long call into the arithmetic library.
const UNSTOPPABLE: &str = "x = int(\"9e3779b97f4a7c15\" * 2 ** 17, 16) + 1 / 2 ** 2 ** 23\n{x | 0} + {x | 0}\n";

fn objects(output: &str, kind: &str) -> Vec<Json> {
    let objects = output.lines().map(|line| serde_json::from_str::<Json>(line).unwrap());
    objects.filter(|object| object["type"] == kind).collect()
}

/// For each file, the checks that passed and the exit status.
fn rows(output: &str) -> Json {
    objects(output, "file").iter().map(|row| json!([row["passed"], row["exit_status"]])).collect()
}

#[test]
fn the_report_is_the_same_however_many_run_at_once() {
    let folder = Folder::with(&[]);
    for n in 0..100 {
        let work = match n % 10 {
            0 => "for i in 1..200000 do end",
            1 => "for i in 1..3000 do check i == 0, str(i) end",
            2 => "check false; 9 ** 9 ** 9 ** 9",
            3 => "2^10; oops",
            _ => "",
        };
        folder.write(&format!("c/{n:03}.cgt"), format!("check {n} < k, \"a\"\n{work}\ncheck ?, \"b\"").as_bytes());
    }
    for format in ["text", "json"] {
        let marked = |threads| {
            let options = ["--set", "k=50", "--keep-going", "--csv", "m.csv", "--format", format, "--threads", threads];
            let run = folder.run(&[&["check", "c"][..], &options].concat());
            (run.status, run.stdout, run.stderr, folder.read("m.csv"))
        };
        let alone = marked("1");
        assert!(alone.0 == 3 && alone.3.contains("002.cgt,1,1,1,limit reached,1,"), "{}", alone.2);
        assert!(marked("4") == alone, "as {format}");
    }
}

#[test]
fn a_second_attempt_repeats_nothing_and_draws_the_same_numbers() {
    let script =
        "n = random(50)\nfor i in 0..n do check false, str(n) end\nfor i in 1..10 ** 6 do end\n9 ** 9 ** 9 ** 9";
    let folder = Folder::with(&[("a.cgt", script), ("b.cgt", "check true")]);
    let output = folder.run(&["check", ".", "--format", "json", "--threads", "2"]).stdout;
    let (checks, failed) = (objects(&output, "check"), objects(&output, "file")[0]["failed"].as_u64().unwrap());
    assert!(
        checks.len() as u64 == failed && checks.iter().all(|check| check["label"] == (failed - 1).to_string().as_str())
    );
    assert_eq!(objects(&output, "error").len(), 1);
}

#[test]
fn memory_that_one_file_takes_is_not_held_against_another() {
    let folder = Folder::with(&[
        ("a.cgt", "check true\nx = 2 ** (2 ** 26); plot([x for i in 1..10000])"),
        ("b.cgt", "check true\nwhile true do 3 ** 10 ** 8 end"),
        ("c.cgt", "check len(list(1..2 * 10 ** 6)) > 0"),
    ]);
    let run = folder.run(&["check", ".", "--max-memory", "150M", "--timeout", "4", "--format", "json"]);
    assert_eq!(rows(&run.stdout), json!([[1, 3], [1, 3], [1, 0]]), "{run:?}");
}

#[test]
fn a_step_that_cannot_stop_gets_its_row_its_place_and_its_comparison() {
    let stuck = format!("check 1 == 1\ncheck true\n{UNSTOPPABLE}");
    let folder = Folder::with(&[("c/a.cgt", &stuck), ("c/b.cgt", "check 1 == 1"), ("sheet.cgt", "check 1 == ?")]);
    let run = folder.run(&["check", "c", "--timeout", "2", "--sheet", "sheet.cgt", "--format", "json"]);
    assert_eq!(rows(&run.stdout), json!([[2, 3], [1, 0]]), "{run:?}");
    let (errors, files) = (objects(&run.stdout, "error"), objects(&run.stdout, "file"));
    assert!(errors.len() == 1 && errors[0]["cause"] == "limit" && errors[0]["line"].as_u64() > Some(2), "{run:?}");
    assert_eq!((&files[0]["altered"], &files[1]["altered"]), (&json!(true), &json!(false)));
    assert!(run.stderr.contains("a.cgt:2:1"), "{run:?}");
}

#[test]
fn the_way_into_a_child_is_not_advertised() {
    for call in [&["--help"][..], &["check", "--help"], &["man"], &["completions", "bash"], &["completions", "zsh"]] {
        assert!(!cgt(call).clean().contains("internal"), "{call:?}");
    }
}

#[cfg(unix)]
#[test]
fn streams_are_marked_and_compared() {
    let folder = Folder::with(&[("a.cgt", "check 1 == 1")]);
    let line = "echo 'check 1 == ?' | { echo 'check 1 == 2' | { echo 'check 1 == 1; 9 ** 9 ** 9 ** 9' | \
        \"$0\" check --format json --threads 2 --sheet /dev/fd/3 /dev/stdin /dev/fd/4 /dev/fd/5 a.cgt; } 4<&0; } 3<&0";
    let output = String::from_utf8(folder.shell(line).output().unwrap().stdout).unwrap();
    assert_eq!(rows(&output), json!([[1, 3], [0, 1], [0, 2], [1, 0]]), "{output}");
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_colour_and_progress() {
    let folder = Folder::with(&[("a.cgt", "check false\nvalue(domineering(9, 9))"), ("b.cgt", "check true")]);
    let mut command = folder.shell("exec \"$0\" check a.cgt b.cgt");
    command.env("TERM", "xterm").env_remove("NO_COLOR");
    let mut terminal = rexpect::session::spawn_command(command, Some(60_000)).unwrap();
    terminal.exp_string("\x1b[1;31mFAILED").unwrap();
    terminal.exp_string("searching: ").unwrap();
    terminal.send_control('c').unwrap();
    assert!(terminal.exp_eof().unwrap().ends_with("\r\x1b[K"));
}

#[cfg(target_os = "linux")]
mod processes {
    use super::*;
    use crate::support::{send_signal, wait_until};
    use std::io::{BufRead, BufReader, Read};
    use std::os::unix::{ffi::OsStrExt, process::ExitStatusExt};
    use std::process::Child;

    const ENDLESS: &str = "check true\ncheck false\nwhile true do end";

    /// A number from what the system says of a process, unless that has ended.
    fn fact(id: u32, name: &str) -> Option<u32> {
        let status =
            std::fs::read_to_string(format!("/proc/{id}/status")).ok().filter(|text| !text.contains("zombie"))?;
        status.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
    }

    fn children(parent: &Child) -> Vec<u32> {
        let ids =
            std::fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        ids.filter(|&id| fact(id, "PPid:") == Some(parent.id())).collect()
    }

    #[test]
    fn a_file_whose_process_is_killed_keeps_its_checks() {
        let folder = Folder::with(&[("a.cgt", ENDLESS), ("b.cgt", "check true")]);
        let line = "ulimit -t 1; exec \"$0\" check . --format json --threads 2";
        let output = String::from_utf8(folder.shell(line).output().unwrap().stdout).unwrap();
        assert_eq!(rows(&output), json!([[1, 3], [1, 0]]), "{output}");
        assert_eq!((objects(&output, "check").len(), &objects(&output, "error")[0]["line"]), (1, &json!(3)));
    }

    #[test]
    fn a_file_whose_memory_is_refused_keeps_its_checks() {
        let greedy = "for i in 1..20000 do check true end; x = [1]\nwhile true do x = [x, \"a\" * 10 ** 6] end";
        let folder = Folder::with(&[("a.cgt", greedy), ("b.cgt", "check true")]);
        let line = "ulimit -d 300000; exec \"$0\" check . --format json --max-memory 100G";
        let output = String::from_utf8(folder.shell(line).output().unwrap().stdout).unwrap();
        assert_eq!(rows(&output), json!([[20000, 3], [1, 0]]), "{output}");
        assert_eq!(objects(&output, "error")[0]["line"], 2);
    }

    #[test]
    fn many_files_are_marked_in_a_small_address_space() {
        let folder = Folder::with(&[]);
        (0..50).for_each(|n| folder.write(&format!("{n}.cgt"), b"check true"));
        let output = folder.shell("ulimit -v 150000; exec \"$0\" check .").output().unwrap();
        assert!(output.stdout.ends_with(b"\n50 passed, 0 failed\n"), "{output:?}");
    }

    #[test]
    fn no_student_is_blamed_when_no_process_can_start() {
        let folder = Folder::with(&[("sheet.cgt", "check 1 == ?"), ("class/a.cgt", "check 1 == 1")]);
        let mut refusals = 0;
        // Somewhere here, the marker has enough open files for itself but not for a child's pipes.
        for files in (6..=20).step_by(2) {
            folder.write("m.csv", b"earlier marks");
            let line = format!("ulimit -n {files}; exec \"$0\" check class --sheet sheet.cgt --csv m.csv");
            let output = folder.shell(&line).output().unwrap();
            if String::from_utf8_lossy(&output.stderr).contains("cannot start a process to mark `class/a.cgt`") {
                refusals += 1;
                assert_eq!((output.status.code(), output.stdout.len()), (Some(3), 0));
            }
            assert_eq!(folder.read("m.csv") == "earlier marks", !output.status.success(), "{output:?}");
        }
        assert!(refusals > 0);
    }

    #[test]
    fn a_file_that_is_held_up_in_company_gets_its_time_again() {
        let noisy = "for i in 1..10000 do check false end\ncheck true";
        let folder = Folder::with(&[("a.cgt", noisy), ("b.cgt", noisy)]);
        let mut parent = folder.command(&["check", ".", "--timeout", "3", "--threads", "2"]).spawn().unwrap();
        // Nothing is read, so both files wait to write until their time has passed.
        std::thread::sleep(std::time::Duration::from_millis(3500));
        let mut output = String::new();
        parent.stdout.take().unwrap().read_to_string(&mut output).unwrap();
        assert_eq!((parent.wait().unwrap().code(), output.lines().last()), (Some(1), Some("2 passed, 20000 failed")));
        assert_eq!(output.matches("FAILED").count(), 20000);
    }

    #[test]
    fn children_end_with_their_parent() {
        for (name, number) in [("INT", libc::SIGINT), ("TERM", libc::SIGTERM), ("KILL", libc::SIGKILL)] {
            let folder = Folder::with(&[("a.cgt", ENDLESS), ("b.cgt", ENDLESS)]);
            let mut parent = folder.command(&["check", ".", "--threads", "2"]).spawn().unwrap();
            wait_until(|| children(&parent).len() == 2);
            let children = children(&parent);
            send_signal(&parent, name);
            assert_eq!(parent.wait().unwrap().signal(), Some(number));
            wait_until(|| children.iter().all(|&child| fact(child, "PPid:").is_none()));
        }
    }

    #[test]
    fn endless_failures_take_no_memory_and_end_with_their_reader() {
        let noisy = "while true do check false, \"a\" * 1000 end";
        let folder = Folder::with(&[("a.cgt", noisy), ("b.cgt", noisy)]);
        let mut parent = folder.command(&["check", ".", "--threads", "2", "--format", "json"]).spawn().unwrap();
        let mut lines = BufReader::new(parent.stdout.take().unwrap()).lines();
        assert!(lines.by_ref().take(100_000).all(|line| line.unwrap().contains("a.cgt")));
        let (kilobytes, children) = (fact(parent.id(), "VmRSS:").unwrap(), children(&parent));
        drop(lines);
        assert_eq!((parent.wait().unwrap().code(), children.len()), (Some(0), 2));
        assert!(kilobytes < 50_000 && children.iter().all(|&child| fact(child, "PPid:").is_none()), "{kilobytes}");
    }

    #[test]
    fn a_save_under_watch_ends_a_step_that_cannot_stop() {
        let folder = Folder::with(&[("a.cgt", &format!("check false\n{UNSTOPPABLE}"))]);
        let mut parent = folder.command(&["check", "--watch", "a.cgt"]).spawn().unwrap();
        let mut lines = BufReader::new(parent.stdout.take().unwrap()).lines();
        lines.next();
        folder.write("a.cgt", b"check true");
        assert!(lines.any(|line| line.unwrap() == "1 passed, 0 failed"));
        let left = children(&parent);
        send_signal(&parent, "INT");
        assert_eq!((parent.wait().unwrap().signal(), left), (Some(libc::SIGINT), vec![]));
    }

    #[test]
    fn names_need_not_be_unicode() {
        let folder = Folder::with(&[]);
        let class = folder.path("").join(std::ffi::OsStr::from_bytes(b"le\xe7on"));
        std::fs::create_dir(&class).unwrap();
        std::fs::write(class.join("x.txt"), "x = 1").unwrap();
        std::fs::write(class.join(std::ffi::OsStr::from_bytes(b"\xe9.cgt")), "import \"x.txt\"; check x == 1").unwrap();
        let output = folder.command(&["check"]).arg(class).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), "1 passed, 0 failed\n");
    }
}
