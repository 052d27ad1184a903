//! Keeping a user's text as text, wherever it goes.

pub use super::latex::text as latex;

/// Text that is safe on a terminal: control characters, and those that reorder a line, become visible.
pub fn printable(text: &str) -> String {
    text.chars().map(printable_char).collect()
}

pub fn printable_char(character: char) -> char {
    match character {
        '\t' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ if character.is_control() => '\u{fffd}',
        _ => character,
    }
}

/// Like [`printable`], but line breaks stay.
pub fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// A string literal that cgt reads back.
pub fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            '\n' => literal.push_str("\\n"),
            '\r' => literal.push_str("\\r"),
            '\t' => literal.push_str("\\t"),
            _ => literal.push(character),
        }
    }
    literal + "\""
}

/// JSON in which even the control characters that it allows are escaped, so that a terminal may show it.
pub fn json(value: &impl serde::Serialize) -> String {
    let text = serde_json::to_string(value).expect("every key is a string");
    if !text.contains(char::is_control) {
        return text;
    }
    let escaped = |character: char| {
        if character.is_control() { format!("\\u{:04x}", u32::from(character)) } else { character.into() }
    };
    text.chars().map(escaped).collect()
}

/// For the text of an XML element, which cannot hold control characters at all.
pub fn xml(text: &str) -> String {
    let allowed = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    allowed.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
