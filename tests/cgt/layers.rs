//! The shape of the source, as the table in `docs/architecture.md` gives it.

use crate::support::{assert_no_faults, in_project, read};
use std::collections::HashMap;
use std::path::Path;

/// The row of each folder, from the top of the table with this heading.
fn rows_under(heading: &str) -> HashMap<String, usize> {
    let page = read(&in_project("docs/architecture.md"));
    let table = page.lines().skip_while(|line| !line.starts_with(heading)).skip(2);
    let cells = table.map_while(|line| line.strip_prefix('|')?.split('|').next());
    let names = |cell: &str| cell.split('`').skip(1).step_by(2).map(String::from).collect::<Vec<_>>();
    cells.enumerate().flat_map(|(row, cell)| names(cell).into_iter().map(move |name| (name, row))).collect()
}

fn rows() -> HashMap<String, usize> {
    rows_under("| In `src` ")
}

/// Each file of a module, as its module, its path, and its code without comments or tests.
fn sources() -> Vec<(String, String, String)> {
    fn visit(path: &Path, found: &mut Vec<(String, String, String)>) {
        if path.is_dir() {
            return path.read_dir().unwrap().for_each(|entry| visit(&entry.unwrap().path(), found));
        }
        let name = path.strip_prefix(in_project("src")).unwrap().to_string_lossy().replace('\\', "/");
        let module = name.split(['/', '.']).next().unwrap().to_string();
        let is_test = ["tests.rs", "testing.rs", "fuzzing.rs"].iter().any(|ending| name.ends_with(ending));
        if name.ends_with(".rs") && !is_test && !["lib", "main"].contains(&&*module) {
            let text = read(path);
            let code = text.lines().take_while(|line| *line != "mod tests {");
            found.push((module, name, code.filter(|line| !line.trim().starts_with("//")).collect()));
        }
    }
    let mut found = Vec::new();
    visit(&in_project("src"), &mut found);
    found
}

/// The first name of each path that starts at the crate's root.
fn roots(code: &str) -> Vec<&str> {
    fn word(text: &str) -> &str {
        text.trim_start().split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap()
    }
    let mut found = Vec::new();
    for path in code.split("crate::").skip(1) {
        if !path.starts_with('{') {
            found.push(word(path));
            continue;
        }
        let mut depth = 0;
        for (at, sign) in path.char_indices() {
            depth += i32::from(sign == '{') - i32::from(sign == '}');
            match (depth, sign) {
                (0, _) => break,
                (1, '{' | ',') => found.push(word(&path[at + 1..])),
                _ => {}
            }
        }
    }
    found.retain(|name| !name.is_empty());
    found
}

#[test]
fn paths_are_found_in_lists_too() {
    assert_eq!(roots("use crate::{a, b::{c, d}, E,}; crate::f::g(h, i)"), ["a", "b", "E", "f"]);
}

#[test]
fn each_folder_uses_only_those_below_it() {
    let (rows, mut faults) = (rows(), Vec::new());
    for (module, path, code) in sources() {
        let row = rows.get(&module).unwrap_or_else(|| panic!("`{module}` is not in docs/architecture.md"));
        for used in roots(&code).into_iter().filter(|used| *used != module) {
            // What is no module has been exported at the root, and is the public API.
            let is_allowed = match rows.get(used) {
                Some(_) if path.starts_with("app/repl") => false,
                Some(other) => other > row,
                None => *row <= rows["api"],
            };
            faults.extend((!is_allowed).then(|| format!("{path} uses `{used}`")));
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn each_part_of_the_language_uses_only_those_below_it() {
    let (rows, mut faults) = (rows_under("| In `src/language` "), Vec::new());
    for (_, path, code) in
        sources().iter().filter(|(module, path, _)| module == "language" && path != "language/mod.rs")
    {
        let (part, code) =
            (path.split(['/', '.']).nth(1).unwrap(), code.replace("crate::", "").replace("language::", "crate::"));
        let is_above = |used: &&str| *used != part && rows.get(*used).is_some_and(|row| *row <= rows[part]);
        faults.extend(roots(&code).into_iter().filter(is_above).map(|used| format!("{path} uses `{used}`")));
    }
    assert_no_faults(&faults);
}

#[test]
fn no_other_folder_adds_to_the_interpreter() {
    let adding = sources()
        .into_iter()
        .filter(|(_, path, code)| !path.starts_with("language/eval") && code.contains("impl Interpreter"));
    assert_no_faults(&adding.map(|(_, path, _)| format!("{path} has methods of `Interpreter`")).collect::<Vec<_>>());
}

#[test]
fn the_library_reaches_the_system_only_through_its_host() {
    const WAYS_OUT: [&str; 8] =
        ["std::fs", "std::env", "std::process", "thread::spawn", "thread::scope", "Instant", "SystemTime", "println!"];
    let (rows, mut faults) = (rows(), Vec::new());
    // Only a program can name the cache's folder, by `Session::use_cache`.
    let is_exempt = |path: &str| path.starts_with("platform/host") || path == "platform/disk_cache/folder.rs";
    for (_, path, code) in sources().iter().filter(|(module, path, _)| rows[module] >= rows["api"] && !is_exempt(path))
    {
        faults.extend(WAYS_OUT.iter().filter(|way| code.contains(**way)).map(|way| format!("{path} uses `{way}`")));
    }
    assert_no_faults(&faults);
}
