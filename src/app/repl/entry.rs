//! The shape of an entry: where its commands are, and whether it needs more lines.

use crate::is_unfinished as needs_more;

#[derive(Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Code(&'a str),
    Command { name: &'a str, argument: &'a str },
}

/// The name and the argument of a colon command.
pub fn command(text: &str) -> Option<(&str, &str)> {
    let text = text.trim().strip_prefix(':')?;
    let (name, argument) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    Some((name, argument.trim()))
}

/// Splits an entry, which may be a paste, at its commands. Inside an open statement a colon is the ordinal sum.
pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let (mut code_start, mut end) = (0, 0);
    for line in text.split_inclusive('\n') {
        let code = &text[code_start..end];
        end += line.len();
        if let Some((name, argument)) = command(line).filter(|_| !needs_more(code)) {
            pieces.push(Piece::Code(code));
            // What is timed may take several lines.
            if matches!(name, "time" | "profile") && needs_more(argument) {
                let code = &text[end - line.trim_start().len() + 1 + name.len()..];
                pieces.push(Piece::Command { name, argument: code.trim() });
                code_start = text.len();
                break;
            }
            pieces.push(Piece::Command { name, argument });
            code_start = end;
        }
    }
    pieces.push(Piece::Code(&text[code_start..]));
    pieces.retain(|piece| !matches!(piece, Piece::Code(code) if code.trim().is_empty()));
    pieces
}

pub fn is_unfinished(text: &str) -> bool {
    matches!(pieces(text).last(), Some(Piece::Code(code) | Piece::Command { name: "time" | "profile", argument: code }) if needs_more(code))
}

/// How many of the last lines are blank, the one being typed included.
pub fn blank_lines_at_end(text: &str) -> usize {
    text[text.trim_end().len()..].matches('\n').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_open_statements_wait_for_more() {
        for open in ["{0 |", "<0, *1", "def f(n)\n n", "1 +", "x = 1\n[x,", ":time (1 +\n2", ":vars\nif true then"] {
            assert!(is_unfinished(open), "{open}");
        }
        for closed in ["1 < 2", "\"(\"", "1 # (", "1*", "(1]", ":help (", ":time (1 +\n2)"] {
            assert!(!is_unfinished(closed), "{closed}");
        }
    }

    #[test]
    fn a_display_waits_for_its_end_but_a_stray_dollar_does_not() {
        let environment = "\\begin{align*}\n1 &= 1 \\\\\n2 &= 2";
        for open in ["\\[", "$$ 1", "\\(1", "$1 \\oplus", "{\\displaystyle 1", environment, "1 + # more", "for [a,"] {
            assert!(is_unfinished(open), "{open}");
        }
        for closed in ["$1", "1$2", "\\[\n1\n\\]", "1 = 1,", "$x$.", &format!("{environment}\n\\end{{align*}}")] {
            assert!(!is_unfinished(closed), "{closed}");
        }
    }

    #[test]
    fn a_colon_inside_brackets_is_no_command() {
        let command = Piece::Command { name: "help", argument: "mex" };
        assert_eq!(pieces("(1\n:x)\n:help mex\n2"), [Piece::Code("(1\n:x)\n"), command, Piece::Code("2")]);
    }
}
