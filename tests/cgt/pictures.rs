//! Pictures, at the terminal and in files.

use crate::support::{Folder, cgt, eval, in_project, read};

fn saved(code: &str, name: &str) -> String {
    let folder = Folder::with(&[]);
    folder.run(&["-e", &format!("save({code}, \"{name}\")")]).clean();
    folder.read(name)
}

#[test]
fn the_thermograph_in_the_readme_is_current() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run(&[in_project("examples/thermograph.cgt").to_str().unwrap()]).status, 0);
    assert_eq!(folder.read("thermograph.svg"), read(&in_project("docs/thermograph.svg")));
}

#[test]
fn terminal_drawings() {
    let pictures = [
        "thermograph({6, {9|5} | {2|-1}})",
        "thermograph(+-1, 1/2, ^)",
        r#"show(domineering("..#|...") - clobber("xo|ox") + nim(3, 100) + toads_and_frogs("T.F") + ^*)"#,
        r#"show(hackenbush([[0, 1, "B"], [1, 2, "R"], [1, 3, "G"], [3, 3, "R"], [0, 4, "R"], [0, 4, "B"]]))"#,
        "show(snort(grid_graph(2, 3), red = [2]) + col(cycle(4), right_only = [3]))",
        r#"ruleset g(b); left = []; right = [0]; end; show(g("x.|#o"))"#,
        "tree(form({^*, 1 | {0|-1}}))",
        r#"tree(nim(1, 2), 2, labels = "position")"#,
        "plot([kayles(n) for n in 0..20], start = 0)",
    ];
    let drawn = pictures.map(|code| format!("> {code}\n{}", eval(code).clean())).join("\n");
    assert!(drawn.is_ascii());
    insta::assert_snapshot!(drawn);
}

#[test]
fn breakpoints_are_exact() {
    let answer = cgt(&["--format", "json", "-e", "thermograph({4 | {2|0}})"]).clean();
    let answer: serde_json::Value = serde_json::from_str(&answer).unwrap();
    let expected = serde_json::json!([{
        "mean": "5/2", "temperature": "3/2",
        "left": [["0", "4"], ["3/2", "5/2"]], "right": [["0", "2"], ["1", "2"], ["3/2", "5/2"]],
    }]);
    assert_eq!(answer["value"]["thermographs"], expected);
    let rows = "game,wall,temperature,value\n1,left,0,0\n1,left,1/16,-1/16\n1,right,0,-1/8\n1,right,1/16,-1/16\n";
    assert_eq!(saved("thermograph({0 | -1/8})", "a.csv").replace(['"', '='], ""), rows);
}

#[test]
fn names_stay_text() {
    let picture = r#"show(graph(["<b>&", "$x_1%"], []))"#;
    assert!(saved(picture, "a.svg").contains(">&lt;b&gt;&amp;<"));
    assert!(saved(picture, "a.tex").contains(r"{\$x\_1\%}"));
}

#[test]
fn huge_inputs_are_thinned_or_refused() {
    assert!(saved("plot([n * n % 1009 for n in 1..1000000])", "a.svg").len() < 200_000);
    assert!(
        eval("show(domineering(300, 300) + nim(10 ** 30) + col(path(10000)) + 1000 * hackenbush(\"B\"))").clean().len()
            < 20_000
    );
    assert!(eval("tree(domineering(4, 4), 9)").stderr.contains("a depth of at most 2"));
}

#[test]
fn all_the_moves_of_a_small_nimber_are_listed() {
    assert!(eval("show(*8)").clean().contains("*7."));
}
