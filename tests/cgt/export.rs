//! Tables, saved files, and every kind of result in every format.

use crate::support::{Folder, cgt, eval, in_project, read};
use serde_json::{Value as Json, json};
use std::io::{BufRead, BufReader, Write};

fn file_in(folder: &Folder, name: &str) -> String {
    read(&folder.command(&[]).get_current_dir().unwrap().join(name))
}

fn saved(code: &str, name: &str) -> String {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run(&["-e", &format!("save({code}, \"{name}\")")]).clean(), "");
    file_in(&folder, name)
}

#[test]
fn tables_line_up_by_display_width() {
    let table = eval(r#"table([["name", "value"], ["漢字", {2|-1/2}], ["up", ^], ["a\nb"]])"#).clean();
    assert_eq!(table, "name     value\n--------------\n漢字  {2|-1/2}\nup           ^\na\nb\n");
    assert_eq!(eval("table(n -> [n * n, -n], 9..10)").clean(), " 9 |  81   -9\n10 | 100  -10\n");
    assert_eq!(eval("table(outcome, [nim(1, 1)])").clean(), "nim(1, 1) | P\n");
    assert_eq!(eval("table([])").clean(), "\n");
}

#[test]
fn a_table_says_what_is_wrong_with_it() {
    for (code, cause) in [
        ("table(3)", "a function or a list of rows"),
        ("table(abs)", "needs the arguments"),
        ("table([[1], [2]], rows = [1])", "rows and their headers differ in number: 2 and 1"),
        ("table([[1, 2]], columns = [1])", "columns and their headers differ in number: 2 and 1"),
        ("table(max, 1..10 ** 6, 1..10 ** 6)", "more memory"),
    ] {
        let run = eval(code);
        assert!(run.status >= 2 && run.stderr.contains(cause), "{code}: {run:?}");
    }
}

#[test]
fn text_stays_text_in_every_form() {
    let table = r#"table([["[a] & 5%", "<b>"], [+-1, -1*]])"#;
    let tabular = "\\begin{tabular}{rr}\n{}[a] \\& 5\\% & \\textless{}b\\textgreater{} \\\\ \\hline\n$\\pm 1$ & $-1\\ast$ \\\\\n\\end{tabular}\n";
    assert_eq!(saved(table, "t.tex"), tabular);
    let svg = saved(table, "t.SVG");
    assert!(svg.contains(">[a] &amp; 5%<") && svg.contains(">&lt;b&gt;<") && svg.contains(">±1<"), "{svg}");
    let object: Json = serde_json::from_str(&saved(table, "t.json")).unwrap();
    assert_eq!((&object["column_headers"][1]["text"], &object["rows"][0][0]["left"]), (&json!("<b>"), &json!(["1"])));
    assert_eq!(saved("\"α--≤\"", "t.tex"), "\\ensuremath{\\mbox{\\ensuremath{\\alpha}-{}-\\ensuremath{\\leq}}}\n");
    assert_eq!(cgt(&["--format", "latex", "-e", "print(1, 2, sep = \"%\")"]).clean(), "1\\mbox{\\%}2\n");
}

/// The rows of a saved CSV file, with spaces between their cells.
fn for_spreadsheet(code: &str) -> Vec<String> {
    let text = saved(code, "t.csv");
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.records().map(|row| row.unwrap().iter().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn no_cell_of_a_csv_file_is_a_formula() {
    let rows = r#"[[+-1, -1*, -1/2, -3], ["=1+1", " @x", "\tx", "a,\"b"], [{1|0}]]"#;
    assert_eq!(for_spreadsheet(rows), [r#"="+-1" ="-1*" ="-1/2" -3"#, "=\"=1+1\" =\" @x\" '\tx a,\"b", "{1|0}   "]);
    assert_eq!(saved("table(max, 1..2, 1..2)", "t.csv"), ",1,2\n1,1,2\n2,2,2\n");
}

const MANY_KINDS: &str = r#"[born_by(2), heat(*4, 1), 1 + tiny(9 + heat(*3, 2)), -1/3, *(2 ** 70), N, left, true, "a\n\"b\\",
    {1..3}, {[1, 2], [3]}, 1..9 by 2, dict([["k", {}]]), winning_moves(nim(3, 4, 5)), path(3), octal("0.137"), mex,
    table(domineering, 1..2, 1..3), table([["n"], [1]]), moves(form({1|0} + {3|-1}), left)]"#;

/// Checks that `kinds.cgt` holds that value, and that it neither uses nor changes other names.
fn assert_holds_many_kinds(folder: &Folder) {
    let script = format!(
        "was = {MANY_KINDS}\nN = 1; left = 2; dict = 3; _1 = 4; 5\nimport \"kinds.cgt\"\n\
         print(ans, _1, {{kinds}} == {{was}}, str(kinds) == str(was))"
    );
    assert_eq!(folder.run(&["-e", &script]).clean(), "5\n5 4 true true\n");
}

#[test]
fn a_saved_value_is_read_back() {
    assert_holds_many_kinds(&Folder::with(&[("kinds.cgt", &saved(MANY_KINDS, "kinds.cgt"))]));
    let twice = "for n in 1..2 do save(n, \"my file.cgt\"); import \"my file.cgt\"; print(saved) end";
    assert_eq!(eval(twice).clean(), "1\n2\n");
    let own = "ruleset r(n) moves = [r(k) for k in 0..n - 1] end\nsave(moves(r(2)), \"m.cgt\"); import \"m.cgt\"; m == moves(r(2))";
    assert_eq!(eval(own).clean(), "true\n");
}

/// The fixture is never to be written again: it stands for the files that people have kept.
#[test]
fn a_file_of_format_one_still_opens() {
    assert_holds_many_kinds(&Folder::with(&[("kinds.cgt", &read(&in_project("tests/saved/kinds.cgt")))]));
    let run = Folder::with(&[("g.cgt", "# cgt saved value, format 12\nlet g = 1\n")]).run(&["-e", "import \"g.cgt\""]);
    assert!(run.status == 2 && run.stderr.contains("newer cgt"), "{run:?}");
}

#[test]
fn shared_parts_are_written_once() {
    for (build, test, most_bytes) in [
        ("x = heat(*40, 1)", "x == G", 400_000),
        ("x = 0; for n in 1..100000 do x = {n | x - 1} end", "x == G", 3_000_000),
        ("x = [1]; for n in 1..200 do x = [x, x] end", "len(G[2][1][2]) == 2", 10_000),
    ] {
        let folder = Folder::with(&[]);
        folder.run(&["-e", build, "-e", "save(x, \"G.cgt\")"]).clean();
        assert!(file_in(&folder, "G.cgt").len() < most_bytes, "{build}");
        assert_eq!(folder.run(&["-e", "import \"G.cgt\"", "-e", build, "-e", test]).clean(), "true\n");
    }
}

#[test]
fn a_failed_save_leaves_what_was_there() {
    let folder = Folder::with(&[("f.cgt", "old"), ("sheet.cgt", "save(1, \"f.cgt\")")]);
    for (code, cause) in [
        ("save([1, x -> x], \"f.cgt\")", "a function cannot be saved"),
        ("save(1, \"f.cgt\")", "`f.cgt` is a script"),
        ("save(1, \"f.gif\")", ".svg, .png, .tex, .txt, .csv, .json or .cgt"),
        ("save(1, \"absent/f.csv\")", "cannot write `absent/f.csv`"),
        ("save(true, \"f.svg\")", "cannot be saved as SVG"),
    ] {
        let run = folder.run(&["-e", code]);
        assert!(run.status == 2 && run.stderr.contains(cause), "{code}: {run:?}");
    }
    let run = folder.run(&["check", "sheet.cgt"]);
    assert!(run.status == 2 && (run.stdout + &run.stderr).contains("writes no files"));
    assert_eq!(file_in(&folder, "f.cgt"), "old");
}

#[test]
fn every_kind_of_result_has_every_format() {
    let script = format!("for x in {MANY_KINDS} + [x -> x] do print(x) end");
    let run = |format: &str, code: &str| cgt(&["--format", format, "-e", code]).clean();
    assert!(run("unicode", &script).contains("──┼──"));
    let latex = run("latex", &script);
    assert!(latex.is_ascii() && latex.lines().count() == 21, "{latex}");
    let result: Json = serde_json::from_str(&run("json", MANY_KINDS)).unwrap();
    let kinds: Vec<_> =
        result["value"]["items"].as_array().unwrap().iter().map(|item| item["kind"].as_str().unwrap()).collect();
    let expected = "list game game number nimber outcome player boolean string set set range map set graph ruleset function table table set";
    assert_eq!(kinds.join(" "), expected);
}

#[test]
fn json_answers_each_question_before_the_next_is_sent() {
    let folder = Folder::with(&[]);
    let mut child = folder.command(&["--format", "json", "--keep-going"]).spawn().unwrap();
    let (mut questions, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (question, field, expected) in [
        ("2 ** 70", "/value/numerator", "1180591620717411303424"),
        ("1 / 0", "/type", "error"),
        ("check ^ > 0", "/status", "passed"),
        ("table(nim_product, 2..3, 2..3)", "/value/rows/1/1/text", "2"),
    ] {
        writeln!(questions, "{question}").unwrap();
        let answer: Json = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        assert_eq!(answer.pointer(field), Some(&json!(expected)), "{answer}");
    }
    drop(questions);
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn columns_name_the_items_of_a_function_of_one_argument() {
    let folder = Folder::with(&[]);
    folder.run(&["-e", r#"save(table(n -> [n * n, *n], 2..3, ["square", "star"]), "t.csv")"#]).clean();
    assert_eq!(folder.read("t.csv"), ",square,star\n2,4,*2\n3,9,*3\n");
    assert_eq!(folder.run(&["-e", "table(n -> n, 1..2, 1..3)"]).status, 2);
}

#[test]
fn a_spreadsheet_gets_cells_that_it_will_not_convert() {
    assert_eq!(
        for_spreadsheet(r#"[[2 ** 64 + 1, 3/2, -1/2, +-1], [0, -7, 10 ** 15 - 1, "007"], ["\"&A1&\"", "1\n2"]]"#),
        [r#"="18446744073709551617" ="3/2" ="-1/2" ="+-1""#, r#"0 -7 999999999999999 ="007""#, "\"&A1&\" '1\n2  "]
    );
    assert_eq!(for_spreadsheet("10 ** 300"), [format!("'1{}", "0".repeat(300))]);
    assert_eq!(for_spreadsheet("plot([3/2])"), ["x y", r#"1 ="3/2""#]);
    assert!(for_spreadsheet("thermograph({1|0})").contains(&r#"1 left ="1/2" ="1/2""#.into()));
    assert_eq!(
        for_spreadsheet(
            r##"[["1-2", "1.10", "3 Mar", "1e3", true, "=A1", "=\"a\""], [1*, *2, ^3, {1|0}, "take 1", "#..", P]]"##
        ),
        [r#"="1-2" ="1.10" ="3 Mar" ="1e3" ="true" ="=A1" ="=""a""""#, "1* *2 ^3 {1|0} take 1 #.. P"]
    );
    assert_eq!(saved("[[\"José\"]]", "t.csv"), "\u{feff}José\n");
    let folder = Folder::with(&[]);
    folder.run(&["-e", "save([[-1/2, +-1, \"José\"]], \"t.csv\", spreadsheet = false)"]).clean();
    assert_eq!(folder.read("t.csv"), "-1/2,+-1,José\n");
    assert!(eval("save(1, \"t.tex\", spreadsheet = true)").stderr.contains("is for CSV files"));
}

#[test]
fn keys_and_members_of_equal_value_stay_apart() {
    let folder = Folder::with(&[]);
    for value in [
        "{nim(1, 1): nim(3), nim(2, 2): nim(4)}",
        "{[nim(1, 1), left]: 1, [nim(2, 2), left]: 2}",
        "{[nim(1, 1)], [nim(2, 2)]}",
        "{{1: nim(1, 1)}, {1: nim(2, 2)}}",
        "[shared, {shared: 1, [nim(2, 2)]: 2}, shared]",
    ] {
        let code = format!("shared = [nim(1, 1)]; x = {value}; save(x, \"m.cgt\"); save(x, \"m.csv\"); x");
        let printed = folder.run(&["-e", &code]).clean();
        assert_eq!(folder.run(&["-e", "import \"m.cgt\"; m"]).clean(), printed);
        assert!(folder.read("m.csv").contains("nim(2, 2)"), "{value}");
    }
}

#[cfg(unix)]
#[test]
fn a_save_goes_through_a_link_to_a_file_that_is_not_there_yet() {
    let folder = Folder::with(&[]);
    std::os::unix::fs::symlink("real.txt", folder.path("link.txt")).unwrap();
    folder.run(&["-e", "save(1, \"link.txt\")"]).clean();
    assert_eq!((folder.path("link.txt").is_symlink(), folder.read("real.txt").trim()), (true, "1"));
}
