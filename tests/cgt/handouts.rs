//! `cgt handout`.

use crate::support::{Folder, files, read};

const SHEET: &str = r##"# Games & <b>100%</b> \input{x}
seed(?)
## Only on the screen.
# Add $*a + *b$ for $5, with `a_b`.
n = random(20..20)
check n ^ 3 == ?, "1 <i>", points = 2
check ^ ? *
mine = ?
check hackenbush([[0, 1, "B"], [1, 2, "R"], [1, 3, "G"], [0, 4, "R"]]) == mine
for k in 2..3 do check outcome(domineering(2, k)) == ? end
ruleset halving(n)
  moves = [halving(n - k) for k in 1..n // 2]
end
check grundy(halving(6)) == ?
"##;

/// What would not fit on a page unless it were broken or shrunk.
const WIDE: &str = r#"# aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
check list(1..200) == ?
check 2 ** 900 == ?
check heat(*5, 1) == ?
check (2 ** 40 + 5) ^ 12345 == ?
check *255 * *254 == ?
check winning_moves(domineering(4, 5), left) == ?
check clobber("xoxoxoxo|........|........|........|........|........|........|xoxoxo..") == ?
check nim(30, 29) + toads_and_frogs("t" + "." * 3 + "f") == ?
table(nim_product, 0..40, 0..40)
tree(^^*, 3)
"#;

fn handout(options: &[&str]) -> String {
    Folder::with(&[("hw.cgt", SHEET)]).run(&[&["handout", "hw.cgt", "--student", "A & B"], options].concat()).clean()
}

#[test]
fn a_handout_has_the_prose_the_questions_and_the_pictures_but_no_answer() {
    let page = handout(&["--format", "html"]);
    for wanted in [
        "<h1>Games &amp; &lt;b&gt;100%",
        "A &amp; B",
        "1 &lt;i&gt;",
        "[2 marks]",
        "Total: 7 marks",
        "20 ⊕ 3 = __",
        "for $5, with <code>a_b",
        "domineering(2, 3)",
        "moves = [halving",
    ] {
        assert!(page.contains(wanted), "{wanted}\n{page}");
    }
    assert!(
        page.matches("<svg").count() >= 3
            && !["screen", "= 23", "‖", "class=\"working\""].iter().any(|hidden| page.contains(hidden)),
        "{page}"
    );
}

#[test]
fn solutions_have_the_answers_and_their_working() {
    let page = handout(&["--format", "html", "--solutions"]);
    for wanted in ["20 ⊕ 3 = 23", "↑ ‖ *", "add without carrying", "colon principle", "play the difference"] {
        assert!(page.contains(wanted), "{wanted}\n{page}");
    }
    assert!(!page.contains("____") && !handout(&["--solutions"]).contains("\\input"));
}

#[test]
fn a_sheet_that_cannot_be_set_gives_no_document() {
    let folder = Folder::with(&[("hw.cgt", SHEET), ("bad.cgt", "G = oops\ncheck G == ?")]);
    for call in [
        &["handout", "hw.cgt"][..],
        &["handout", "bad.cgt"],
        &["handout", "none.cgt"],
        &["--format", "html", "-e", "1"],
    ] {
        let run = folder.run(call);
        assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{run:?}");
    }
}

#[test]
#[ignore = "needs pdflatex and TikZ; .ci/run runs it"]
fn latex_handouts_compile_and_fit_the_page() {
    let sheets = files("examples/course", "cgt").into_iter().map(|path| read(&path));
    for sheet in sheets.chain([SHEET.replace("seed(?)", ""), WIDE.into()]) {
        let folder = Folder::with(&[("hw.cgt", &sheet)]);
        for options in [&[][..], &["--solutions"]] {
            folder.run(&[&["handout", "hw.cgt", "-o", "hw.tex"], options].concat()).clean();
            let output = folder.shell("pdflatex -interaction=nonstopmode -halt-on-error hw.tex").output().unwrap();
            let log = String::from_utf8_lossy(&output.stdout);
            assert!(output.status.success() && !log.contains("Overfull"), "{sheet}\n{log}");
        }
    }
}

#[test]
fn a_drawn_number_reaches_all_the_code_that_uses_it() {
    let sheet = "seed(?)\nk = random(41..41)\nn = random(43..43)\nf(h) = h + k\ncheck f(1) == ?\n\
                 check map(x -> x + n, [1]) == ?\ncheck [n for n in 1..n] == ?\n";
    let run = Folder::with(&[("a.cgt", sheet)]).run(&["handout", "a.cgt", "--student", "Ada", "--format", "html"]);
    crate::support::assert_says(&run.clean(), &["Let", "41", "f(h) = h + k", "x + 43", "n for n in 1, …, 43"]);
}

#[test]
fn a_solution_has_the_numbers_that_were_drawn_and_not_their_names() {
    let folder = Folder::with(&[("hw.cgt", "share = random(3..3)\ncheck {share/8 | 2} + {share/16 | 1/2} == ?\n")]);
    let latex = folder.run(&["handout", "hw.cgt", "--solutions"]).clean();
    assert!(!latex.contains("share") && latex.contains("\\frac{3}{16}") && !latex.contains("binary"), "{latex}");
}
