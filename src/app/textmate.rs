//! A TextMate grammar, by which editors colour scripts. Its words and signs come from the language's own tables.

use crate::builtins;
use crate::language::syntax::symbols::SYMBOLS;
use crate::language::syntax::{KEYWORDS, tokens};
use itertools::Itertools;
use serde_json::{Value, json};

/// As `word_char`, `numeral` and `printed_fraction` in `grammar/cgt.pest`.
const WORD: &str = r"[\p{L}\p{M}0-9_]";
const NUMERAL: &str = concat!(
    r"[0-9]*[¼-¾⅐-⅞]|[0-9]+⁄[0-9]+|0[xX](?:_?\h)+|0[bBoO](?:_?[0-9])+",
    r"|[0-9](?:_?[0-9])*(?:\.[0-9](?:_?[0-9])*)?|[₀-₉⁰¹²³⁴-⁹]+"
);
/// `as`, `draw`, `loopy`, `scoring` and `pass` are names anywhere else.
const UNRESERVED: &str = concat!(
    r#"(?:loopy|scoring)(?=\s+ruleset\b)|draw(?=\s+(?!(?:as|in|and|or|end|then|else|do)\b)[\w"(\[{])|as(?=\s+(?!(?:in|and|or)\b)[\w"(\[])"#,
    r"|(?<=[{<⟨,|]|[{<⟨,|]\s)pass(?=\s*[}>⟩,|])"
);

/// Matches any of the texts, and the longest if it can.
fn any_of<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    let escaped =
        |sign: char| if sign.is_ascii_punctuation() && sign != '_' { format!("\\{sign}") } else { sign.into() };
    let texts = texts.sorted_by_key(|text| (std::cmp::Reverse(text.len()), *text)).dedup();
    texts.map(|text| text.chars().map(escaped).collect::<String>()).join("|")
}

fn rule(scope: &str, pattern: &str) -> Value {
    json!({ "name": format!("{scope}.cgt"), "match": pattern })
}

pub fn grammar() -> String {
    let word = |scope, words: &str| rule(scope, &format!("(?:{words})(?!{WORD})"));
    let string = |begin, end| {
        let escape = rule("constant.character.escape", r"\\.");
        json!({ "name": "string.quoted.cgt", "begin": begin, "end": end, "patterns": [escape] })
    };
    let spellings = |are_operators: bool| {
        let rows = SYMBOLS.iter().filter(move |row| row.infix.is_some() == are_operators);
        rows.flat_map(|row| [row.ascii, row.unicode]).filter(|text| !text.starts_with(char::is_alphabetic))
    };
    let is_bracket = |text: &str| text.contains(['{', '}', '[', ']', '<', '>', '⟨', '⟩', '\u{3008}', '\u{3009}']);
    let is_bar = |text: &str| text.contains(['|', '∣', '│']);
    // In ASCII a star or an up is also an operator, and only the parser can tell which.
    let values = spellings(false).filter(|text| !text.is_ascii() && !is_bracket(text) && !is_bar(text));
    let names = |are_functions: bool| {
        let is_wanted = move |name: &&str| builtins::find(name).is_some() == are_functions && tokens::is_name(name);
        any_of(builtins::names().chain(["ω"]).filter(is_wanted))
    };
    let patterns = [
        rule("comment.line.number-sign", "#.*"),
        string("\"\"\"", "\"\"\""),
        string("\"", "\""),
        string("“", "”"),
        string("['‘’]", "['‘’]|$"),
        rule("constant.numeric", NUMERAL),
        word("keyword.control", &any_of(KEYWORDS.into_iter())),
        word("keyword.control", UNRESERVED),
        word("support.function", &names(true)),
        word("support.constant", &names(false)),
        word("constant.language", "v[0-9]+|v+"),
        // Names are matched whole, so that no rule above starts inside one.
        rule("variable.other", &format!("{WORD}+")),
        rule("keyword.other.command", r"\\(?:[a-zA-Z]+|.)"),
        rule("constant.language", &any_of(values)),
        rule("keyword.operator", &any_of(spellings(true).chain(spellings(false).filter(|it| is_bar(it))).chain(["?"]))),
    ];
    format!("{:#}\n", json!({ "name": "cgt", "scopeName": "source.cgt", "fileTypes": ["cgt"], "patterns": patterns }))
}
