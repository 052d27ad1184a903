//! A statement is read alike wherever it stands, however its source is cut, and however its signs are spelled.

use super::symbols::{self, SYMBOLS};
use super::tokens::{Token, tokens};
use super::{Grammar, KEYWORDS, Rule, Statement, Statements, operators, place_in_string};
use itertools::Itertools;
use pest::Parser;

const GRAMMAR: &str = include_str!("../../../grammar/cgt.pest");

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
    let in_latex = std::iter::successors(Token::in_latex(&text, 0), |last| Token::in_latex(&text, last.place().end));
    assert_eq!(in_latex.map(|token| token.text).collect::<String>(), text);
    for (end, _) in text.char_indices() {
        assert_eq!(tokens(&text[..end]).map(|token| token.text).collect::<String>(), text[..end]);
    }
}

/// The tree of a sound statement, without its places.
fn shape(text: &str) -> Option<String> {
    let tree = format!("{:?}", Statements::new(text, 0).exactly_one().ok()?.tree.ok()?);
    Some(tree.split("Span {").map(|part| part.split_once('}').map_or(part, |(_, rest)| rest)).collect())
}

#[test]
fn every_spelling_of_a_symbol_means_the_same() {
    let places =
        ["[@]", "[@(2)]", "@ 0 | 1>", "<0 | 1 @", "@ 0 | 1\\}", "\\{0 | 1 @", "<0 @ 1>", "@ 1]", "[1 @", "a @ b"];
    let mut never_read = Vec::new();
    for symbol in SYMBOLS {
        let places = if symbol.infix.is_some() { &["check a @ b", "1..9 @ 2", "f() = a @ b"][..] } else { &places };
        let read = |place: &str, spelling: &str| shape(&place.replace('@', spelling));
        let Some(place) = places.iter().find(|place| read(place, symbol.unicode).is_some()) else {
            never_read.push(symbol.unicode);
            continue;
        };
        let commands = symbol.commands().map(|name| format!("\\{name}"));
        // As words, tiny and miny are calls of functions, and omega is a name of its own.
        let ascii = Some(symbol.ascii).filter(|ascii| !["tiny", "miny", "omega"].contains(ascii));
        for spelling in commands.chain(ascii.into_iter().chain([symbol.latex]).map(String::from)) {
            assert!(spelling.is_empty() || read(place, &spelling) == read(place, symbol.unicode), "{spelling}");
        }
    }
    assert_eq!(never_read, ["…", "→"]);
}

#[test]
fn no_spelling_is_in_two_rows() {
    assert!(SYMBOLS.iter().map(|symbol| symbol.unicode).all_unique());
    assert!(SYMBOLS.iter().flat_map(|symbol| symbol.commands()).all_unique());
    for symbol in SYMBOLS.iter().filter(|symbol| symbol.infix.is_some()) {
        assert_eq!(symbols::infix(symbol.ascii), symbol.infix);
    }
}

#[test]
fn the_table_and_the_grammar_agree() {
    let is = |rule, text: &str| Grammar::parse(rule, text).is_ok_and(|pairs| pairs.as_str() == text);
    let signs = GRAMMAR.chars().filter(|sign| !sign.is_whitespace()).unique().map(String::from).collect_vec();
    let pairs = signs.iter().cartesian_product(&signs).map(|(first, second)| format!("{first}{second}"));
    let rows = SYMBOLS.iter().flat_map(|symbol| [symbol.ascii, symbol.unicode]);
    let written = GRAMMAR.split('"').filter(|text| !text.contains(char::is_whitespace));
    for text in pairs.chain(signs.clone()).chain(rows.chain(written).chain(["not \t in"]).map(String::from)) {
        let is_infix = is(Rule::infix, &text) || is(Rule::equals, &text);
        assert!(if is_infix { operators::infix(&text).is_some() } else { symbols::infix(&text).is_none() }, "{text}");
        assert!(!is(Rule::prefix, &text) || shape(&format!("{text} a")).is_some(), "{text}");
        assert!(!is(Rule::assign, &text) || shape(&format!("a {text} b")).is_some(), "{text}");
        let is_downs = text.starts_with('v');
        assert_eq!(is(Rule::reserved, &text) && !is_downs, KEYWORDS.contains(&&*text), "{text}");
    }
    assert!(KEYWORDS.iter().all(|keyword| is(Rule::reserved, keyword)));
    for sign in &signs {
        assert_eq!(is(Rule::bars, sign), symbols::bars(sign) > 0, "{sign}");
        let is_value_or_bracket =
            [Rule::run_together, Rule::empty_set, Rule::close_angle].iter().any(|&it| is(it, sign));
        assert!(sign.is_ascii() || !is_value_or_bracket || symbols::find(sign).is_some(), "{sign}");
    }
}

#[test]
fn a_character_is_found_in_any_kind_of_string() {
    for code in ["\"a\\nx\"", "'é\\'x'", "“ab\r\nx”", "\"\"\"a\"bx\"\"\"", "(\"\\ax\")"] {
        let tree = Statements::new(code, 0).next().unwrap().tree.unwrap();
        let super::tree::Kind::Text(value) = &tree.kind else { panic!("{code} is no string") };
        assert_eq!(place_in_string(code, value.find('x').unwrap()).map(|place| &code[place]), Some("x"), "{code}");
    }
}
