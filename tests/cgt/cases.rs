//! Every file in `tests/cases`: tables of code and what it prints, and scripts of checks.

use crate::support::{assert_no_faults, cgt, eval, files, read};

/// What is wrong with a row of code, expected output and perhaps the word `warning`.
fn fault(row: &str) -> Option<String> {
    let columns: Vec<_> = row.split('\t').collect();
    let run = eval(columns[0]);
    let is_located = run.stderr.contains("<-e>:");
    let is_right = match columns[1..] {
        ["error"] => matches!(run.status, 2 | 3) && run.stdout.is_empty() && is_located,
        [printed] => run.status == 0 && run.stdout.trim_end() == printed && run.stderr.is_empty(),
        [printed, "warning"] => run.status == 0 && run.stdout.trim_end() == printed && is_located,
        _ => panic!("malformed row: {row}"),
    };
    (!is_right).then(|| format!("{row}\n  {run:?}"))
}

#[test]
fn tables_hold() {
    let tables: Vec<_> = files("tests/cases", "tsv").iter().map(|path| read(path)).collect();
    let rows = tables.iter().flat_map(|table| table.lines()).filter(|row| !row.is_empty() && !row.starts_with('#'));
    assert_no_faults(&rows.filter_map(fault).collect::<Vec<_>>());
}

#[test]
fn scripts_pass_without_a_warning() {
    for path in files("tests/cases", "cgt") {
        let report = cgt(&["check", path.to_str().unwrap()]).clean();
        assert!(report.ends_with(" passed, 0 failed\n") && !report.starts_with("0 "), "{}: {report}", path.display());
    }
}
