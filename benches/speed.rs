//! Times the `cgt` program as a whole process, and checks its answers. Run it on an idle machine.
//!
//! `cargo bench` runs the rows of `workloads.tsv`, and `cargo bench -- ladder` shows how cost grows with size. Any
//! other argument picks rows by name. `THREADS` is passed on as `--threads`. If `RIVAL` is the path of the driver in
//! `rival/`, that is timed too, and so is `minimax.py` if `PYTHON` names an interpreter.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

/// Code with `#` for the size, and the sizes.
const LADDERS: [(&str, &[&str]); 5] = [
    ("birthday(domineering(#))", &["4, 5", "5, 5", "4, 7", "5, 6"]),
    ("outcome(domineering(#))", &["8, 8", "8, 9"]),
    ("grundy(cram(#))", &["5, 6", "5, 7", "4, 9"]),
    ("grundy(grundys_game(#))", &["10 ** 4", "10 ** 5", "10 ** 6"]),
    ("mean(sum([{i || 0 | -i} for i in 1..#]))", &["8", "12", "16"]),
];

struct Measured {
    seconds: f64,
    megabytes: u64,
    answer: String,
}

fn run_once(command: &mut Command) -> Measured {
    let start = Instant::now();
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().expect("the program starts");
    let mut answer = String::new();
    child.stdout.take().expect("its output is piped").read_to_string(&mut answer).expect("its output is text");
    let usage = child.wait4().expect("the program ends");
    assert!(usage.status.success(), "{command:?} failed");
    Measured {
        seconds: start.elapsed().as_secs_f64(),
        megabytes: usage.rusage.maxrss >> 20,
        answer: answer.trim().into(),
    }
}

/// One run if it is long, and else the median of five.
fn measure(command: &mut Command) -> Measured {
    let mut runs = vec![run_once(command)];
    while runs[0].seconds < 1.0 && runs.len() < 5 {
        runs.push(run_once(command));
    }
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    runs.swap_remove(runs.len() / 2)
}

fn cgt(code: &str) -> Measured {
    let threads = std::env::var("THREADS").map(|count| format!("--threads={count}"));
    measure(Command::new(env!("CARGO_BIN_EXE_cgt")).args(threads).args(["-e", code]))
}

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    if wanted == ["ladder"] {
        for code in LADDERS.iter().flat_map(|(code, sizes)| sizes.iter().map(|size| code.replace('#', size))) {
            let ours = cgt(&code);
            println!("{code:44} {:8.3} s {:5} MiB", ours.seconds, ours.megabytes);
        }
        return;
    }
    let rows = include_str!("workloads.tsv")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.split('\t').collect::<Vec<_>>());
    for row in rows.filter(|row| wanted.is_empty() || wanted.iter().any(|part| row[0].contains(part))) {
        let ours = cgt(row[1]);
        assert_eq!(ours.answer, row[2], "{}", row[0]);
        print!("{:22} {:8.3} s {:5} MiB", row[0], ours.seconds, ours.megabytes);
        let race = |name: &str, command: &mut Command, arguments: Option<&&str>| {
            let Some(arguments) = arguments.filter(|arguments| !arguments.is_empty()) else { return };
            let theirs = measure(command.args(arguments.split(' ')));
            assert_eq!(theirs.answer, row[2], "{name} on {}", row[0]);
            print!(
                "   {name} {:8.3} s {:5} MiB {:7.1}x",
                theirs.seconds,
                theirs.megabytes,
                theirs.seconds / ours.seconds
            );
        };
        if let Ok(rival) = std::env::var("RIVAL") {
            race("crate", &mut Command::new(rival), row.get(3));
        }
        if let Ok(python) = std::env::var("PYTHON") {
            race("Python", Command::new(python).arg("benches/minimax.py"), row.get(4));
        }
        println!();
    }
}
