//! How deep a text is nested, found without recursion. In WebAssembly, pest cannot tell when its stack runs out.

use super::symbols;
use super::tokens::{Kind, tokens};

/// The first byte at which more than `most` brackets and blocks are open.
pub fn first_too_deep(text: &str, most: usize) -> Option<usize> {
    let (mut closers, mut wants_operand) = (Vec::new(), true);
    for token in tokens(text).filter(|token| !matches!(token.kind, Kind::Blank | Kind::Comment)) {
        let sign = token.text.trim_start_matches('\\');
        match sign {
            _ if token.kind == Kind::String => {}
            "if" | "do" | "def" | "ruleset" => closers.push("end"),
            "<" if wants_operand => closers.push(">"),
            "end" | ">" => _ = closers.pop_if(|closer| *closer == sign),
            _ if let Some(closer) = symbols::closing_bracket(sign) => closers.push(closer),
            // The `if` of a comprehension has no `end`.
            _ if symbols::is_closing_bracket(sign) => {
                while closers.pop().is_some_and(|closer| ["end", ">"].contains(&closer)) {}
            }
            _ => {}
        }
        if closers.len() > most {
            return Some(token.start);
        }
        let ends_operand = matches!(token.kind, Kind::Name | Kind::Number | Kind::String)
            || symbols::is_closing_bracket(sign)
            || [">", "*", "^", "v", "↑", "↓", "∗"].contains(&sign);
        wants_operand = !ends_operand;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::first_too_deep;

    #[test]
    fn brackets_and_blocks_count_only_while_they_are_open() {
        for (deep, at) in [("((( 1 )))", 2), ("<<<0|>|>|>", 2), ("if a then [{1}] end", 11), ("<0|<0|<0|>>>", 6)] {
            assert_eq!(first_too_deep(deep, 2), Some(at), "{deep}");
        }
        for shallow in
            ["(1)(2)(3)", "a < b; * < 1; 2 < 3; ^ < 1", "[x for x in y if x]; [x if x]; [[1]]", "\"(((\" # ((("]
        {
            assert_eq!(first_too_deep(shallow, 2), None, "{shallow}");
        }
    }
}
