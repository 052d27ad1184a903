//! The examples in the README and the manual. A `cgt` fence is one script, whose lines `X  # => Y` print Y.
//! A `cgt continued` fence goes on with the script before it.

use crate::support::{Folder, assert_no_faults, cgt, files, in_project, read};

const ARROW: &str = "  # => ";
const MARK: &str = "@@@";

/// The one file of the project that examples read.
const GRAPHS: &str = "examples/small-graphs.g6";

fn fences(page: &str) -> impl Iterator<Item = String> {
    let code = |rest| str::split_once(rest, "```").expect("an unclosed fence").0;
    page.split("```cgt\n").skip(1).map(move |rest| rest.split("```cgt continued\n").map(code).collect())
}

/// Prints a mark after each line with an arrow, so that the output before the mark must end with that line's result.
fn faults(fence: &str) -> Vec<String> {
    let marked = |line: &str| {
        format!("{line}\n") + &if line.contains(ARROW) { format!("print(\"{MARK}\")\n") } else { String::new() }
    };
    let script = fence.lines().map(marked).collect::<String>();
    let run = Folder::with(&[("page.cgt", &script), (GRAPHS, &read(&in_project(GRAPHS)))]).run(&["page.cgt"]);
    if run.status != 0 || run.stderr.contains("page.cgt:") {
        return vec![format!("{fence}{}", run.stderr)];
    }
    let claims: Vec<_> = fence.lines().filter_map(|line| line.split_once(ARROW)).collect();
    let separator = format!("{MARK}\n");
    let outputs: Vec<_> = run.stdout.split(&separator).collect();
    assert_eq!(outputs.len(), claims.len() + 1, "an arrow is not after a top-level statement in\n{fence}");
    let wrong =
        claims.iter().zip(outputs).filter(|((_, claimed), output)| output.lines().last() != Some(claimed.trim_end()));
    wrong.map(|((code, claimed), output)| format!("`{}` prints {output:?}, not {claimed:?}", code.trim())).collect()
}

#[test]
fn examples_print_what_they_claim() {
    let paths = files("docs", "md").into_iter().chain([in_project("README.md")]);
    let pages: Vec<_> = paths.map(|path| read(&path)).collect();
    assert_no_faults(&pages.iter().flat_map(|page| fences(page)).flat_map(|it| faults(&it)).collect::<Vec<_>>());
}

#[test]
fn example_scripts_print_what_they_claim() {
    let scripts = files("examples", "cgt").into_iter().map(|path| read(&path));
    let standalone = scripts.filter(|script| script.contains(ARROW) && !script.contains("read("));
    assert_no_faults(&standalone.flat_map(|script| faults(&script)).collect::<Vec<_>>());
}

#[test]
fn a_wrong_claim_is_noticed() {
    assert_eq!(faults("1 + 1  # => 2\n* + *  # => *2\nx = 1  # => 1\n").len(), 2);
}

#[test]
fn function_reference_is_current() {
    let is_current = cgt(&["reference"]).clean() == read(&in_project("docs/functions.md"));
    assert!(is_current, "run `cargo run -q -- reference > docs/functions.md`");
}

#[test]
fn the_editors_grammar_is_current() {
    let is_current = cgt(&["textmate"]).clean() == read(&in_project("editors/vscode/cgt.tmLanguage.json"));
    assert!(is_current, "run `cargo run -q -- textmate > editors/vscode/cgt.tmLanguage.json`");
}

#[test]
fn links_lead_to_files_and_the_readme_lists_every_page() {
    let (pages, readme) = (files("docs", "md"), in_project("README.md"));
    let linked = |page: &std::path::Path| -> Vec<_> {
        let text = read(page);
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split(['#', ')']).next());
        targets.map(|target| page.with_file_name("").join(target)).collect()
    };
    let broken = pages.iter().chain([&readme]).flat_map(|page| linked(page)).filter(|target| !target.exists());
    let listed = linked(&readme);
    let unlisted = pages.iter().filter(|page| !listed.contains(page));
    let faults = broken.map(|path| format!("a link leads to {}", path.display()));
    assert_no_faults(&faults.chain(unlisted.map(|path| format!("no link to {}", path.display()))).collect::<Vec<_>>());
}
