//! Figures for a paper: titles and captions, several series, heat maps, and LaTeX of the user's own.

use crate::support::{Folder, cgt, eval};
use serde_json::json;

fn saved(code: &str, name: &str) -> String {
    let folder = Folder::with(&[]);
    folder.run(&["-e", &format!("save({code}, \"{name}\")")]).clean();
    folder.read(name)
}

fn data(code: &str) -> serde_json::Value {
    let answer: serde_json::Value = serde_json::from_str(&cgt(&["--format", "json", "-e", code]).clean()).unwrap();
    answer["value"].clone()
}

#[test]
fn terminal_figures() {
    let pictures = [
        r#"show(domineering("..#|..."), title = "A corner", captions = false)"#,
        r#"show(snort(path(3), red = [2]) + hackenbush("BR") + nim(2), false, false, false)"#,
        "show(^*, title = false, captions = false)",
        r#"thermograph({2|0}, +-1, legend = ["hot", "switch"], captions = false)"#,
        r#"tree(*2, labels = "none", title = *2, captions = false)"#,
        r#"plot([1..4, [4, 2, 1]], legend = ["up", "down"], x_label = "n", y_label = "g", lines = true)"#,
        r#"heatmap((a, b) -> grundy(wythoff(a, b)), 0..8, 0..8, x_label = "b", y_label = "a")"#,
        "heatmap((a, b) -> (a + b) % 7 == 0, 1..2, 1..60)",
        r#"heatmap([["one", "two"], [*, *3], [0]])"#,
        "heatmap(table(domineering, 1..2, 1..3))",
        r#"heatmap([["x", "y"], ["y", "z"]], values = false, coordinates = false)"#,
    ];
    let drawn = pictures.map(|code| format!("> {code}\n{}", eval(code).clean())).join("\n");
    assert!(drawn.is_ascii());
    insta::assert_snapshot!(drawn);
}

#[test]
fn a_title_is_text_in_every_picture_and_form_unless_it_is_tex() {
    for start in ["show(nim(2)", "tree(*", "plot([1, 2]", "thermograph(+-1, 2", "heatmap([[1]]"] {
        let picture = format!("{start}, title = \"<$a_1$>\")");
        assert!(eval(&picture).clean().starts_with("<$a_1$>\n"));
        assert!(saved(&picture, "a.svg").contains(">&lt;$a_1$&gt;<"));
        assert!(saved(&picture, "a.tex").contains(r"{\textless{}\$a\_1\$\textgreater{}}"));
        assert_eq!(data(&picture)["title"], "<$a_1$>");

        let picture = format!("{start}, title = tex(\"$a_1 < b$\"))");
        assert!(saved(&picture, "a.tex").contains("{$a_1 < b$}"));
        assert!(saved(&picture, "a.svg").contains(">a_1 &lt; b<"));
    }
}

#[test]
fn a_bare_board_has_no_words_but_says_what_is_left_out() {
    let bare = |board: &str| format!("show({board}, title = false, captions = false, coordinates = false)");
    assert!(!saved(&bare("domineering(2, 3)"), "a.svg").contains("<text"));
    assert!(!saved(&bare("col(cycle(4))"), "a.tex").contains("\\node"));
    assert!(eval(&bare("domineering(60, 2)")).clean().ends_with("a board of 60 by 2.\n"));
    assert!(eval(&bare("col(path(200))")).clean().ends_with("too large to draw.\n"));
}

#[test]
fn series_come_from_lists_dicts_and_tables() {
    let rows = "series,x,y\na,1,1\na,2,2\nb,1,3\nb,2,4\n";
    for series in [
        r#"[[1, 2], [3, 4]], legend = ["a", "b"]"#,
        r#"dict([["a", 1..2], [tex("$b$"), [[1, 3], [2, 4]]]])"#,
        r#"table([["n", "a", "b"], [1, 1, 3], [2, 2, 4]])"#,
        r#"table(n -> [n, n + 2], 1..2, ["a", "b"])"#,
    ] {
        assert_eq!(saved(&format!("plot({series})"), "a.csv"), rows, "{series}");
    }
    for one in ["[[1, 2], [3, 4]]", "dict([[1, 2], [3, 4]])", "table(n -> n + 1, columns = [1, 3])"] {
        assert_eq!(saved(&format!("plot({one})"), "a.csv"), "x,y\n1,2\n3,4\n", "{one}");
    }
    let series = json!([{"name": "1", "points": [["0", "1/2"]]}, {"name": "2", "points": [["0", "3"], ["1", "0"]]}]);
    assert_eq!(data("plot([[1/2], [*3, 0]], 0)")["series"], series);
}

#[test]
fn a_heat_map_keeps_its_table() {
    let table = "table(domineering, 1..2, 1..3)";
    let map = format!("heatmap({table})");
    assert_eq!(saved(&map, "a.csv"), saved(table, "a.csv"));
    for field in ["rows", "row_headers", "column_headers"] {
        assert_eq!(data(&map)[field], data(table)[field]);
    }
}

#[test]
fn the_key_of_many_numbers_gives_exact_ranges_and_sets_zero_apart() {
    let drawn = eval("heatmap([[0, 1, 2, 3, 4, 5, 6, 7, 8, 10 ** 20]])").clean();
    assert!(drawn.ends_with("Key: [.] 0, [:] 1 to 8, [@] 100000000000000000000\n"), "{drawn}");
}

#[test]
fn the_shades_of_a_scale_grow_darker_in_black_and_white() {
    let svg = saved("heatmap([1..9], legend = false)", "a.svg");
    let grey = |line: &str| {
        let [_, red, green, blue] =
            u32::from_str_radix(&line.split_once('#').unwrap().1[..6], 16).unwrap().to_be_bytes();
        0.3 * f64::from(red) + 0.59 * f64::from(green) + 0.11 * f64::from(blue)
    };
    let greys: Vec<f64> = svg.lines().filter(|line| line.contains("crispEdges")).map(grey).collect();
    assert!(greys.len() == 9 && greys.is_sorted_by(|a, b| a - b > 15.0), "{greys:?}");
}

#[test]
fn tex_is_the_only_unescaped_header_and_is_kept() {
    let table = r#"table([[tex("$n^2$", "square"), "$n^2$"], [4, 4]])"#;
    assert!(saved(table, "a.tex").contains(r"$n^2$ & \$n\textasciicircum{}2\$ \\ \hline"));
    assert_eq!(saved(table, "a.csv"), "square,$n^2$\n4,4\n");
    let code = r#"t = table([[1]], [tex("$\alpha$")], [tex("$b$", "B")], tex("\%")); save(t, "u.cgt"); import "u.cgt"; u == t; u"#;
    assert_eq!(eval(code).clean(), "true\n\\%     | B\n-------+--\n\\alpha | 1\n");
    assert_eq!(eval(r#"[tex("$a$"), tex("$a$", "b")]"#).clean(), "[tex(\"$a$\"), tex(\"$a$\", \"b\")]\n");
}

#[test]
fn mistakes_and_limits_name_a_fix() {
    for (code, fix) in [
        (r#"tex("$a \times b$")"#, r"`\\times`"),
        (r#"tex("5%")"#, r"`\%`"),
        (r#"tex("a & b")"#, r"`\&`"),
        (r#"tex("K_n")"#, "dollar signs"),
        (r#"tex("$a")"#, "never closed"),
        (r#"tex("{a")"#, "never closed"),
        (r#"tex("a}")"#, "closes nothing"),
        (r#"tex("a" * 3000)"#, "define a command"),
        ("plot(1..3, 1..3)", "`plot([xs, ys])`"),
        ("plot([[1, 2], [3, 4, 5]])", "legend"),
        ("plot([1..3, 4])", "each series"),
        ("plot([1..3] * 9)", "`heatmap`"),
        ("plot([1..3, 1..3], legend = \"a\")", "a name for each"),
        ("thermograph(1, 2, legend = [\"a\"])", "a name for each"),
        ("show(1, captions = \"no\")", "`captions = false`"),
        ("show(1, title = show(1))", "give a string"),
        ("table([[1]], corner = \"a\")", "both `rows` and `columns`"),
        ("heatmap([[]])", "at least one cell"),
        ("heatmap(table([[1]]), [1])", "to `table`"),
        ("heatmap((a, b) -> 1 / 0, 1..5001, 1..2)", "a part of the table"),
        ("save(heatmap((a, b) -> (a + b) % 2, 1..201, 1..200), \"a.tex\")", "200 by 200"),
        ("save(show(1, title = \"围棋\"), \"a.png\")", "save the picture as .svg"),
        ("save(table([[1]]), \"a.png\")", "save a picture"),
        ("heatmap(nim_product, 1..51, 1..50, values = true)", "leave out"),
        ("heatmap([[+-n for n in 1..27]])", "`temperature`"),
    ] {
        let run = eval(code);
        let said = run.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(run.status != 0 && said.contains(fix) && said.contains("<-e>:1:"), "{code}\n{}", run.stderr);
    }
}

/// The width of a PNG file, and a byte or three for each pixel.
fn decoded(file: &[u8]) -> (usize, Vec<u8>) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut pixels).unwrap().width as usize, pixels)
}

#[test]
fn a_large_heat_map_has_a_pixel_for_each_cell() {
    use base64::Engine;
    let folder = crate::support::Folder::with(&[]);
    let code = "m = heatmap((a, b) -> (a * a + b) % 3 == 0, 0..299, 0..1299, legend = false); save(m, \"a.svg\"); save(m, \"a.png\")";
    folder.run(&["-e", code]).clean();
    let expected: Vec<u8> = (0..300).flat_map(|a| (0..1300).map(move |b| u8::from((a * a + b) % 3 == 0))).collect();
    let svg = folder.read("a.svg");
    let embedded = svg.split("base64,").nth(1).and_then(|rest| rest.split('"').next()).unwrap();
    assert!(decoded(&base64::engine::general_purpose::STANDARD.decode(embedded).unwrap()) == (1300, expected.clone()));
    let (width, pixels) = decoded(&std::fs::read(folder.path("a.png")).unwrap());
    let is_dark: Vec<u8> = pixels.chunks(3).map(|pixel| u8::from(pixel == [20, 25, 75])).collect();
    // The outline covers the outermost cells.
    let inner = |row: usize| &expected[1300 * row + 2..][..1296];
    let is_map = |start: usize| (2..298).all(|row| is_dark[start + row * width..].starts_with(inner(row)));
    assert_eq!((0..is_dark.len() - 299 * width).filter(|&start| is_map(start)).count(), 1);
}

#[test]
fn large_figures_stay_small() {
    let series = "plot([[n * k % 1009 for n in 1..50000] for k in [7, 11]], lines = true)";
    assert!(saved(series, "a.svg").len() < 400_000);
    let map = "heatmap((a, b) -> a == b, 1..400, 1..400)";
    assert!(saved(map, "a.svg").len() < 100_000);
    assert!(eval(map).clean().contains("top left corner of 400 by 400"));
    assert!(eval("show(1, title = \"a\" * 1000000)").clean().len() < 400);
}
