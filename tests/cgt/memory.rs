//! Memory comes back: a long session fits a limit that it would pass if it kept everything.

use crate::support::{Folder, Run};

fn piped(limit: &str, lines: impl Iterator<Item = String>) -> Run {
    Folder::with(&[]).pipe(&["--max-memory", limit], lines.map(|line| line + "\n").collect::<String>())
}

#[track_caller]
fn assert_fits(code: &str, output: &str) {
    assert_eq!(Folder::with(&[]).run(&["--max-memory", "48M", "-e", code]).clean().trim_end(), output);
}

#[test]
fn a_pipe_keeps_only_the_lines_that_functions_need() {
    let padding = "-".repeat(1000);
    let lines = (0..60_000).map(|n| format!("g(x) = x + {n} # {padding}"));
    let run = piped("40M", ["f(x) = 1 / x".into()].into_iter().chain(lines).chain(["g(1); f(0)".into()]));
    assert_eq!(run.status_and_output(), (2, "60000\n"), "{}", run.stderr);
    assert!(run.stderr.contains("f(x) = 1 / x") && run.stderr.contains("<stdin>:60002:"), "{}", run.stderr);
}

#[test]
fn remembered_results_are_shed() {
    let f = "f(n, again = true) = if again then f(n, false) else \"a\" * 10000 + str(n) end\n";
    assert_fits(&format!("{f}len([len(f(n)) for n in 1..20000])"), "20000");
}

#[test]
fn positions_are_shed() {
    let r = "ruleset r(s); moves = [0]; end\n";
    assert_fits(&format!("{r}sum([grundy(r(\"a\" * 10000 + str(n))) for n in 1..20000])"), "20000");
}

#[test]
fn heap_tables_are_shed() {
    assert_fits("len([grundy(subtraction([1, 2, 50000 + n])(50000)) for n in 1..400])", "400");
    assert_fits("len([grundy(octal(\"0.7\" + oct(n)[3..9])(30)) for n in 1..3000])", "3000");
}

#[test]
fn games_that_nothing_holds_are_freed() {
    let (start, end) =
        ("big = 2 ** 80000; kept = [{big | ^}, form({big | 0} + *5)]", "kept[1] - {big | ^}; mean(kept[2]) * 2 == big");
    assert_fits(&format!("{start}; for n in 1..4000 do G = {{big + n | -n}} end; {end}"), "0\ntrue");
    let lines = (1..4000).map(|n| format!("G = {{big + {n} | -{n}}}"));
    assert_eq!(piped("48M", [start.into()].into_iter().chain(lines).chain([end.into()])).clean(), "0\ntrue\n");
}

#[cfg(target_os = "linux")]
#[test]
fn deep_values_need_no_stack_that_the_system_may_refuse() {
    for (step, levels) in
        [("[@]", 300_000), ("{@}", 100_000), ("dict([[1, @]])", 100_000), ("form({@ | 0, 1})", 100_000)]
    {
        let (x, y) = (step.replace('@', "x"), step.replace('@', "y"));
        let code = format!("x = 1; y = 1; for i in 1..{levels} do x = {x}; y = {y} end; len({{x, y}}); [x] == [y]");
        let mut command = std::process::Command::new("sh");
        command.args(["-c", "ulimit -v 150000; exec \"$0\" -e \"$1\"", env!("CARGO_BIN_EXE_cgt"), &code]);
        let output = command.output().unwrap();
        let report = String::from_utf8_lossy(&output.stderr);
        let is_refused = output.status.code() == Some(3) && report.contains("memory") && !report.contains("panic");
        assert!(output.stdout == b"1\ntrue\n" || is_refused, "{step}: {output:?}");
    }
}
