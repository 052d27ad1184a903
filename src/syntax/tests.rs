//! A statement is read alike wherever it stands, and however its source is cut.

use super::tokens::Token;
use super::{Statement, Statements};
use itertools::Itertools;

/// Sound and faulty statements, none of which asks for the next line.
const STATEMENTS: [&str; 22] = [
    "5 ^ 3",
    "{1}",
    "{*}",
    "101_2",
    "1 + 1.",
    "-_1",
    "\"$\" + “\\[” # $",
    "$2^3$",
    "$x = 1; x^2$",
    "$1",
    "1$2",
    "1 \\)",
    "\\ast}",
    "\\frobnicate 1",
    "$ $",
    "\\frac{1}\n{2}",
    "\\left\\{\n{2|0}\n\\right\\}",
    "\\[\n1\n+ 2^2\n\\]",
    "\\begin{align}\n1 &= 1 \\\\\n2 &= 2\n\\end{align}",
    "{\\displaystyle 1\n= 1}",
    "def f(x)\n$x^2$\nend",
    "[1, # one\n\\ast]",
];

fn described(statement: Statement) -> String {
    format!("{:?} {:?} {}", statement.tree, statement.warnings, statement.end)
}

#[test]
fn no_statement_changes_another() {
    for (first, second) in STATEMENTS.iter().cartesian_product(STATEMENTS) {
        let apart = [format!("{first}\n"), format!("{}\n{second}\n", " ".repeat(first.len()))];
        let apart = apart.iter().flat_map(|text| Statements::new(text, 0)).map(described).collect_vec();
        let together = format!("{first}\n{second}\n");
        assert_eq!(Statements::new(&together, 0).map(described).collect_vec(), apart, "{together}");
    }
}

#[test]
fn a_statement_is_open_until_its_last_line() {
    for text in STATEMENTS.map(|text| format!("{text}\n")) {
        for (line_end, _) in text.match_indices('\n') {
            let is_open = Statements::new(&text[..=line_end], 0).any(|statement| statement.open);
            assert_eq!(is_open, line_end + 1 < text.len(), "{}", &text[..=line_end]);
        }
    }
}

#[test]
fn every_character_is_in_a_token() {
    let text = STATEMENTS.join("\r\n") + "\\\n'\0\\";
    let tokens = std::iter::successors(Token::at(&text, 0), |last| Token::at(&text, last.place().end));
    assert_eq!(tokens.map(|token| token.text).collect::<String>(), text);
}
