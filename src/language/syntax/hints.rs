//! The wording of syntax errors, and guesses at what was meant.

use super::{Builder, Built, KEYWORDS, Pair, Rule};
use crate::language::diagnostic::{Diagnostic, Span};

pub(super) const DOWNS_ARE_RESERVED: &str =
    "`v`, `vv`, `v1`, `v2` and so on are downs; choose another name, such as `u` or `v_1`";
pub(super) const SLICES: &str = "a slice is written `xs[1..3]`, with both ends given and included";
pub const PASTED_PROMPT: &str =
    "the line starts with a prompt, such as `cgt> `, which is no part of the code; remove it";
const NO_COLON: &str = "blocks have no colon: write `if ... then ... end`, `for ... do ... end` or `def f(x) ... end`";
const DEFINITION: &str = "a function is written `f(x) = ...`, or `def f(x) ... end`";
const SHIFTS: &str = "to move the bits of `n` up by k places, write `shift(n, k)`, and down, `shift(n, -k)`";
const ARROWS: &str = "write `>=` or `<=` to compare, or `->` for a function";

/// The first offset from `start` that is neither space nor comment.
pub fn skip_gap(text: &str, start: usize) -> usize {
    let mut rest = text[start..].trim_start();
    while rest.starts_with('#') {
        rest = rest[rest.find(['\n', '\r']).unwrap_or(rest.len())..].trim_start();
    }
    text.len() - rest.len()
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The word or single character at the start of `text`.
fn token(text: &str) -> &str {
    let skip = usize::from(text.starts_with('\\'));
    let word = text[skip..].find(|character| !is_word(character)).map_or(text.len(), |length| skip + length);
    &text[..text.floor_char_boundary(word.min(40)).max(text.ceil_char_boundary(1))]
}

/// The word that `text` ends with.
pub(super) fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_word).len()..]
}

/// What to write for a reserved word that has capitals in it.
pub fn in_lower_case(word: &str) -> Option<String> {
    let keyword = KEYWORDS.iter().find(|keyword| keyword.eq_ignore_ascii_case(word) && **keyword != word)?;
    Some(format!("write `{keyword}`, in lower case"))
}

/// What a full-width character stands for. Keyboards for Chinese and Japanese type these.
fn narrow_form(character: char) -> Option<char> {
    ('！'..='～').contains(&character).then(|| char::from((u32::from(character) - u32::from('！')) as u8 + b'!'))
}

/// What to write, given the line up to a fault and the text from it on.
fn hint(before: &str, rest: &str) -> Option<String> {
    let (found, trimmed) = (token(rest), before.trim_end());
    let starts_value = rest.starts_with(|first| is_word(first) || "({\"↑↓∗⋆?".contains(first));
    let is_down = found.starts_with('v')
        && (found[1..].bytes().all(|byte| byte == b'v') || found[1..].bytes().all(|byte| byte.is_ascii_digit()));
    let after_digit = trimmed.ends_with(|last: char| last.is_ascii_digit());
    let help = match found {
        _ if rest.starts_with("//") || rest.starts_with("/*") || before.contains("// ") && starts_value => {
            "a comment starts with `#`"
        }
        _ if ["help", "?"].contains(&trimmed.trim_start()) && starts_value => {
            "write `:help WORD` at the prompt, or `cgt help WORD` in the shell"
        }
        _ if trimmed.trim_start() == "cgt" => "this is a command for the shell; `:quit` leaves the prompt",
        _ if let Some(narrow) = rest.chars().next().and_then(narrow_form) => {
            return Some(format!("this is a full-width character; type the ordinary `{narrow}`"));
        }
        _ if found == "?" && !trimmed.is_empty() || trimmed.ends_with('?') && starts_value => {
            "an answer takes the place of the `?`, so delete it"
        }
        "." | "…" if (rest.starts_with("...") || found == "…") && trimmed.ends_with(',') => {
            "games here are finite, so list every option, or give a range such as `0..9`"
        }
        "." | "…" if (rest.starts_with("...") || found == "…") && trimmed.ends_with(['+', '⊕', '×', '·']) => {
            "write out every term, or a sum such as `sum(2 ** k for k in 0..9)`"
        }
        _ if ["tiny", "miny"].contains(&last_word(trimmed)) && starts_value => {
            return Some(format!("its size goes in parentheses, as in `{}(3)`", last_word(trimmed)));
        }
        "." if after_digit && rest[1..].starts_with(['^', 'v', '↑', '↓', '*', '∗', '{']) => {
            "a multiple is written with `*` and spaces, as in `2 * ^`"
        }
        "." if rest[1..].trim_start_matches([' ', '$']).lines().next().is_none_or(str::is_empty) => {
            "remove the full stop"
        }
        "⧾" | "⧿" if !trimmed.is_empty() => "`+_{2}` is tiny-two, a value; to add it, write `G + tiny(2)`",
        "," if trimmed.ends_with('=') => "put a value before the comma, or `?` for a blank",
        "," if trimmed.ends_with(" *") => "a number and a star are written together, as in `1*`, or as `1 + *`",
        _ if after_digit
            && before != trimmed
            && found.starts_with(|first: char| first.is_ascii_digit())
            && rest[found.len()..].starts_with('/') =>
        {
            "a mixed number is written `1 + 1/2` or `1½`"
        }
        "&" if rest.starts_with("&=") => "remove the `&`, or paste the formula from its `\\begin` to its `\\end`",
        "&" if rest.starts_with("&&") => "write `and`",
        "&" => "`&` stands between a game's onside and its offside, as in `1 & 0`",
        "over" | "under" if after_digit => "a number and `over` are written together, as in `2over`, or as `2 + over`",
        "{" if ["v", "vv"].contains(&last_word(before)) => "`v` is down, so choose another label, such as `a`",
        "{" if last_word(trimmed).len() == 1 && before != trimmed && !after_digit => {
            "a label touches its braces, as in `a{0|{a|0}}`; between two values, put an operator or a comma"
        }
        "!" if before == trimmed && before.ends_with(|last| is_word(last) || last == ')') => "write `factorial(n)`",
        "mod" => "the remainder is written with `%`",
        "xor" => "the nim sum is written with `^`",
        "'" | "‘" if !before.ends_with(is_word) => "end the string with `'` on the same line",
        ">" if before.ends_with('=') => ARROWS,
        ">" if before.ends_with('>') => SHIFTS,
        "," if trimmed.ends_with([',', '(', '[', '{', '<', '|']) => "remove this comma, or put a value before it",
        "x" | "b" | "o" if before.ends_with('0') && !before[..before.len() - 1].ends_with(is_word) => {
            "digits must follow, as in `0b101`, `0o17` or `0xff`"
        }
        _ if after_digit && before == trimmed && found.starts_with('_') => {
            "an underscore in a numeral stands between two digits, as in `1_000`"
        }
        _ if trimmed.ends_with("++") || trimmed.ends_with("--") => "to count up or down, write `x += 1` or `x -= 1`",
        _ if ["function", "fun", "fn", "func"].contains(&trimmed.trim_start()) => DEFINITION,
        "\"" if trimmed.trim_start().starts_with("check ") => "put a comma before a check's label",
        "!" => "write `not`, or `!=` for unequal",
        "=" if rest.starts_with("=>") || rest.starts_with("=<") => ARROWS,
        "=" => "to compare, write `==`",
        ":" if trimmed.ends_with('[') => SLICES,
        "]" if trimmed.ends_with(':') || trimmed.ends_with("..") => SLICES,
        _ if found == ":" || trimmed.ends_with(':') => NO_COLON,
        _ if trimmed.ends_with("..") && !starts_value => "a range needs both ends, as in `1..5`",
        _ if trimmed.ends_with(['*', '^'])
            && !trimmed.ends_with("**")
            && !KEYWORDS.contains(&found)
            && starts_value =>
        {
            "move the spaces: `2 * 3` is a product, `2+*3` adds a star, and n ups are `^(n)`"
        }
        _ if before.ends_with('*') && !before.ends_with("**") && !before.ends_with(" *") => {
            "to add a star, write `G + *`"
        }
        _ if before.ends_with('^') && !before.ends_with(" ^") => "to add an up, write `G + ^`",
        "|" => "a game needs brackets, as in `{2|1}`; between truths, write `or`; for bits, `bit_or(a, b)`",
        "<" => "a comparison directly inside game brackets needs parentheses",
        "," if after_digit && before == trimmed && rest[1..].starts_with(|next: char| next.is_ascii_digit()) => {
            "a decimal has a point, as in `3.5`, and several values need brackets, as in `[3, 5]`"
        }
        "," if trimmed.contains('=') || rest.lines().next().is_some_and(|line| line.contains('=')) => {
            "several values need brackets, as in `[a, b] = [1, 2]`"
        }
        "," => "several values need brackets, as in `[1, 2]`",
        "." => "write a digit on both sides of a decimal point, and a range as `1..5`",
        "if" | "else" if !trimmed.is_empty() => "a choice is written `if test then a else b end`",
        "end" | "else" | "elif" if trimmed.is_empty() && !rest[found.len()..].trim_start().starts_with('=') => {
            "no block is open here; a function of several lines starts with `def`"
        }
        "∗" | "⋆" | "↑" | "↓" => {
            "stars and arrows are never operators: write `+` to add one, or `×` to multiply"
        }
        _ if found.starts_with(|first| "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽ⁿᵏ".contains(first)) => {
            "only digits can be raised, with no space before them; other powers are written `x ** n`"
        }
        "\\" if rest.starts_with("\\\\") => "paste the whole formula, from its `\\begin` to its `\\end`",
        _ if found.starts_with('\\') => {
            "cgt reads the LaTeX for games, numbers and their operators, but not this command"
        }
        _ if is_down && !after_digit => DOWNS_ARE_RESERVED,
        _ if KEYWORDS.contains(&found) => return Some(format!("`{found}` is a reserved word, and cannot be a name")),
        _ if trimmed.ends_with("lambda") => "a function is written `x -> x + 1`",
        _ if after_digit
            && before == trimmed
            && found.starts_with(['e', 'E'])
            && found[1..].bytes().all(|byte| byte.is_ascii_digit()) =>
        {
            "a power of ten is written `10 ** 6`"
        }
        _ if after_digit && before == trimmed && starts_value => "to multiply, write `*`, as in `2 * n`",
        "(" => "a call has no space before its `(`",
        _ if starts_value && !trimmed.is_empty() => {
            "put an operator or a comma between two values; a call needs parentheses, as in `print(x)`"
        }
        _ => return None,
    };
    Some(help.into())
}

/// The form of the statement that lacks `wanted`, given the line up to the gap and the text from it on.
fn form_of_statement(wanted: &str, before: &str, rest: &str) -> Option<&'static str> {
    Some(match wanted {
        // The colon has been read as an ordinal sum, and the block's first line as its operand.
        "`then`" | "`do`" if before.contains(": ") => NO_COLON,
        "`then`" | "`do`" if rest.starts_with(['=', '&', '|', '!']) => return None,
        "`then`" => "write `if test then ... end`",
        "`do`" => "write `for x in items do ... end` or `while test do ... end`",
        "`in`" => "write `for x in 1..5`",
        "a file name in quotes" => "write `import \"other.cgt\"`",
        "parameters in parentheses" if before.trim_start().starts_with("def") => DEFINITION,
        "a name" if before.trim() == "def" && rest.starts_with('(') => DEFINITION,
        _ => return None,
    })
}

impl<'a> Builder<'a> {
    fn token_span(&self, start: usize) -> Span {
        self.span_of(start, start + token(&self.text[start..]).len())
    }

    fn with_hint(&self, mut error: Diagnostic, at: usize, wanted: Option<&str>) -> Box<Diagnostic> {
        let (before, rest) = self.text.split_at(at);
        let before = &before[before.rfind(['\n', '\r', ';']).map_or(0, |line| line + 1)..];
        let form = wanted.and_then(|wanted| form_of_statement(wanted, before, rest));
        let capital = in_lower_case(token(rest));
        error.help = capital.or(form.map(String::from)).or_else(|| hint(before, rest)).or(error.help);
        error.into()
    }

    /// A slip in the first word of the statement at `start` is the cause of whatever goes wrong after it.
    pub(super) fn with_hint_for_opening(&self, mut error: Box<Diagnostic>, start: usize) -> Box<Diagnostic> {
        let text = &self.text[start..];
        let rest = text.trim_start_matches(is_word);
        let is_variable = rest.trim_start().starts_with(['=', ':', '.', ')']);
        if text.starts_with("cgt>") || text.starts_with("> ") || text.starts_with(">>> ") {
            error.help = Some(PASTED_PROMPT.into());
        } else if !is_variable {
            error.help = in_lower_case(&text[..text.len() - rest.len()]).or(error.help);
        }
        error
    }

    /// Whether this part of a parse tree is a bracket or block that the text ended inside.
    pub(super) fn runs_out_at(&self, pair: &Pair) -> bool {
        use Rule::{
            angles, arguments, braces, bracketed, conditional, definition, for_loop, index, list, parentheses, ruleset,
            while_loop,
        };
        let is_unclosed = || pair.clone().into_inner().next_back().is_some_and(|last| last.as_rule() == Rule::missing);
        match pair.as_rule() {
            angles | arguments | braces | bracketed | index | list | parentheses | conditional | definition
            | for_loop | ruleset | while_loop => {
                is_unclosed() && skip_gap(self.text, pair.as_span().end()) == self.text.len()
            }
            _ => false,
        }
    }

    pub(super) fn unexpected(&self, at: usize) -> Box<Diagnostic> {
        let found = token(&self.text[at..]);
        let message = match found {
            ")" | "]" | "}" => format!("this `{found}` closes nothing"),
            _ if found.starts_with('\\') && found.len() > 1 => {
                format!("`{found}` is not a LaTeX command that cgt knows")
            }
            _ if found.starts_with(char::is_control) => {
                format!("the control character {} cannot be part of a program", found.escape_default())
            }
            _ => format!("`{found}` is not expected here"),
        };
        self.with_hint(Diagnostic::new(message).at(self.token_span(at)), at, None)
    }

    pub(super) fn expected(&mut self, at: usize, wanted: &str) -> Box<Diagnostic> {
        let next = skip_gap(self.text, at);
        let line = self.text[at..].trim_start_matches([' ', '\t']);
        let last = self.text[..at].trim_end();
        if next == self.text.len() {
            if let Some(opener) = self.opener {
                self.unfinished = true;
                return self.never_closed(opener, "its partner").into();
            }
            // Where the grammar has passed over the end of a line, it is waiting for more.
            self.unfinished = self.text[..at].ends_with(['\n', '\r'])
                || last.ends_with(['+', '-', '−', '–', ',', '='])
                || ["and", "or"].contains(&last_word(last))
                || wanted == "a value" && last_word(last) == "as"
                || last.ends_with("->");
        }
        if line.is_empty() || line.starts_with(['\n', '\r', '#', ';']) {
            let span = self.span_of(last.floor_char_boundary(last.len().saturating_sub(1)), last.len());
            return self.with_hint(
                Diagnostic::new(format!("{wanted} is missing after this")).at(span),
                at,
                Some(wanted),
            );
        }
        let found = token(&self.text[next..]);
        if found.starts_with('\\') {
            return self.unexpected(next);
        }
        self.with_hint(
            Diagnostic::new(format!("expected {wanted} here, not `{found}`")).at(self.token_span(next)),
            next,
            Some(wanted),
        )
    }

    fn never_closed(&self, opener: usize, closer: &str) -> Diagnostic {
        let opening = token(&self.text[opener..]);
        Diagnostic::new(format!("this `{opening}` is never closed"))
            .label(self.token_span(opener), "opened here")
            .help(format!("add {closer}"))
    }

    /// Checks that what was opened at `opener` has its closer.
    pub(super) fn closing(&mut self, last: Option<Pair<'a>>, opener: usize, closer: &str) -> Built<()> {
        let Some(at) = last.filter(|pair| pair.as_rule() == Rule::missing).map(|pair| pair.as_span().start()) else {
            return Ok(());
        };
        let next = skip_gap(self.text, at);
        let found = token(&self.text[next..]);
        let mut error = self.never_closed(opener, &format!("`{closer}`"));
        let is_operator = closer == ">" && !self.text[opener..at].contains('|');
        if is_operator && self.text[..opener].ends_with('<') {
            error = Diagnostic::new("there is no operator `<<`").at(self.span_of(opener - 1, opener + 1)).help(SHIFTS);
        } else if is_operator && self.text[..opener].ends_with(" =") {
            error = error.help(ARROWS);
        } else if next == self.text.len() {
            self.unfinished = true;
            let is_capital_end = |word: &str| word != "end" && word.eq_ignore_ascii_case("end");
            if closer == "end" && self.text[opener..].split(|character| !is_word(character)).any(is_capital_end) {
                error.help = in_lower_case("End");
            } else if closer == "end" && self.text[opener..].contains("else if") {
                error = error.help("add `end`; `else if` opens a second `if`, where `elif` does not");
            }
        } else if found == ";" {
            error = error.help(format!("add `{closer}`, or separate what is inside with commas"));
        } else if self.text[at..next].contains(['\n', '\r']) {
            error = error.help(format!("add `{closer}`, or a comma if the next line belongs inside"));
        } else if [")", "]", "}", ">", "end"].contains(&found) {
            error = error.label(self.token_span(next), format!("expected `{closer}`"));
            error.help = Some(format!("close it with `{closer}`, not `{found}`"));
        } else {
            return Err(self.unexpected(next));
        }
        Err(error.into())
    }
}
