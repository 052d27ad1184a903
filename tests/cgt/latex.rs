//! LaTeX that TeX can read, whatever its characters and however long it is.

use crate::support::{Folder, Run, assert_says, cgt};

const TEX_LINE: usize = 200_000;

/// Values whose LaTeX would not fit on a line.
const LONG_VALUES: [&str; 9] = [
    "list(1..40000)",
    "heat(*11, 1/1024)",
    "[1..9 by 2] * 12000",
    "-7 ** 250000",
    "(7 ** 150000 * 10 ** 150000 + 7 ** 100000) + ^*",
    "7 ** 120000 / 2 ** 340000",
    "7 ** 90000 + 7 ** 90000 * ^ + *(7 ** 90000)",
    "{*(7 ** 250000), 7 ** 250000 * v, ^[2] + 7 ** 250000}",
    "+-(7 ** 250000)",
];

#[test]
fn long_values_fit_in_lines_and_read_back() {
    for value in LONG_VALUES {
        let (folder, define) = (Folder::with(&[]), format!("x = {value}"));
        let printed = folder.run(&["--format", "latex", "-e", &define, "-e", "save(x, \"x.tex\"); x"]).clean();
        for latex in [&printed, &folder.read("x.tex")] {
            assert!(latex.lines().count() > 1 && latex.lines().all(|line| line.len() < TEX_LINE), "{value}");
        }
        let again = folder.pipe(&["-e", &define, "-"], format!("y = {printed}x == y"));
        assert_eq!((again.stdout.as_str(), again.stderr.as_str()), ("true\n", ""), "{value}");
    }
}

#[test]
fn a_line_that_fits_is_left_whole() {
    assert_eq!(cgt(&["--format", "latex", "-e", "10 ** 170000"]).clean(), format!("1{}\n", "0".repeat(170_000)));
}

#[test]
fn long_text_is_broken_without_a_trace() {
    let printed = cgt(&["--format", "latex", "-e", "\"é^\" * 30000"]).clean();
    assert!(printed.lines().all(|line| line.len() < TEX_LINE));
    assert!(printed.replace("%\n", "") == format!("\\mbox{{{}}}\n", "é\\textasciicircum{}".repeat(30000)));
}

#[test]
fn signs_become_formulas() {
    let printed = cgt(&["--format", "latex", "-e", "\"⧾2¹⁴ 101₂\""]).clean();
    assert_eq!(printed, "\\mbox{\\ensuremath{\\mathbf{+}}2\\ensuremath{{}^{14}} 101\\ensuremath{{}_{2}}}\n");
}

#[test]
fn accents_are_built_and_what_cannot_be_set_is_named() {
    for name in ["Nguyễn Thị Phương Hảo", "Nguye\u{302}\u{303}n", "Ștefan Lǚ"] {
        let printed = cgt(&["--format", "latex", "-e", &format!("\"{name}\"")]).clean();
        assert!(!printed.contains("U+") && printed.contains("\\ooalign"), "{printed}");
    }
    for (code, format) in
        [("\"漢\"", "unicode"), ("print(\"漢\")", "unicode"), ("save(plot([1], title = \"漢\"), \"a.tex\")", ".svg")]
    {
        assert_says(&cgt(&["--format", "latex", "-e", code]).stderr, &["no letter for `漢`", format]);
    }
}

/// Every character of the alphabets and signs that TeX has anything for, and a few that it has not.
fn characters() -> String {
    let blocks = ['\u{1}'..='\u{52f}', '\u{1e00}'..='\u{2bff}', '\u{3000}'..='\u{3010}', '\u{fb00}'..='\u{fb06}'];
    let all = blocks.into_iter().flatten().chain("漢字אب𝒩𝒫😀\u{feff}\u{fffd}".chars());
    all.map(|character| if "\"\\".contains(character) { format!("\\{character}") } else { character.into() }).collect()
}

#[test]
#[ignore = "needs pdflatex and TikZ; .ci/run runs it"]
fn pdflatex_compiles_every_kind_of_output() {
    let definitions = format!("all = \"{}\"\nruleset é_α漢(ñ) moves = [] end\nf(þ) = 1", characters());
    let short = [
        "all",
        "[all]",
        "table([[\"⧾ x⁴\", \"101₂\"], [\"«ą»\", \"Жук\"], [\"[a]\", tiny(2) + ^<4>]])",
        "[{é_α漢(\"ð\")}, f, octal(\"0.137\"), subtraction([1, 2]), N, dict([[1, ^[2]]]), born_by(2)]",
        "show(graph([\"⧾⁴₂\", \"þ♞\", \"α□\"], [[\"⧾⁴₂\", \"þ♞\"]]))",
        "tree(é_α漢(1), labels = \"position\")",
        "[over + under, ^<on>, a{0|{0|{{a|*}|*}}}, PHat, NCheck, inf{0, 2}, *(omega ** omega), 1 / (omega + 1)]",
        "tree(over + under)",
        "[misere_form(kayles(9)), compact(kayles(9)), genus(kayles(5)), p_portion(misere_quotient(kayles))]",
        "misere_quotient(kayles)",
        "show(fox_and_geese([[3, 1], [3, 3]], [1, 1]) + nim(omega))",
        "thermograph({2 || 1 | 0})",
        "plot([1/2, 3, 2])",
        r#"plot([[k, 1/2, k * k] for k in 1..8], lines = true, title = "50% of $x_1 & ♞", y_label = tex("$\alpha_n$"))"#,
        r#"plot(dict([[tex("$K_{2,n}$"), 1..3000], ["a#b", [2, 1]], [^*, [3]]]), x_label = "{n", lines = true)"#,
        r#"heatmap(table(domineering, 1..3, 1..3), title = tex("$\mathcal{G}$ \& co"), x_label = "n^2")"#,
        r#"heatmap([[L, R], [N], [P, "a_b"]], columns = ["~", tex("\(x^2\)")], values = true, legend = false)"#,
        "heatmap((a, b) -> (a + 2 * b) % 9, 1..200, 1..200)",
        r#"thermograph(+-1, {3 | 0}, legend = [tex("$G_1$"), "H_2"], captions = false, coordinates = false)"#,
        r#"show(col(cycle(5), blue = [1]) + clobber("xo"), title = false, captions = false, coordinates = false)"#,
        r#"tree(^*, labels = "none", title = ^*)"#,
        r#"table(nim_product, 1..2, 1..2, corner = tex("$a \backslash b$"))"#,
        r#"[table([[tex("$*n$"), "$n_1$"], [tex("[a]"), tex("\shortstack{a\\\\b}")]]), tex("$x^2$ \%")]"#,
        "\"a b^\" * 30000",
        "\"a\" * 250000",
        "table([[\"a\" * 150000, \"b\" * 150000], [7 ** 250000, 1]])",
    ];
    let working = [
        "27 ^ 9 ^ 7",
        "{0, * | *2}",
        "grundy(é_α漢(\"⁴\"))",
        "a{0|{a|0}}",
        "*omega * *(omega + 1)",
        "genus(kayles(5))",
    ]
    .map(|claim| format!("explain {claim}"));
    let values = short.iter().chain(&LONG_VALUES).map(|value| format!("x = {value}; save(x, \"saved.tex\"); x"));
    for code in values.chain(working) {
        let folder = Folder::with(&[("a.cgt", &definitions), ("saved.tex", "")]);
        let Run { status, stdout: printed, stderr } = folder.run(&["--format", "latex", "a.cgt", "-e", &code]);
        assert!(status == 0 && (stderr.is_empty() || stderr.contains("pdfLaTeX has no letter")), "{code}: {stderr}");
        folder.write("printed.tex", printed.as_bytes());
        let document = "\\documentclass{article}\\usepackage{tikz}\n\\begin{document}\n\
            \\input{saved}\\newpage\n$\\input{printed}$\n\\end{document}\n";
        folder.write("all.tex", document.as_bytes());
        let output = folder.shell("pdflatex -interaction=nonstopmode -halt-on-error all.tex").output().unwrap();
        let log = String::from_utf8_lossy(&output.stdout);
        let end = &log[log.floor_char_boundary(log.len().saturating_sub(1000))..];
        assert!(output.status.success(), "{code}\n{end}{}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn a_fraction_goes_on_over_lines() {
    let script = "y = \\frac{1}{\n 3}\ny\n\\frac{(2 +\n 3)}{\\frac{1}{\n2}}\n";
    let folder = Folder::with(&[("a.cgt", script)]);
    assert_eq!([folder.run(&["a.cgt"]).clean(), folder.pipe(&["-"], script).clean()], ["1/3\n10\n"; 2]);
}
