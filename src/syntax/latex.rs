//! LaTeX, rewritten as the Unicode that the grammar reads, with a map back to what the user pasted.

use super::KEYWORDS;

/// Commands that are one symbol. Those up to `VALUE_PARTS` can be part of a run-together value.
const SYMBOLS: &[(&str, &str)] = &[
    ("ast star cgstar", "∗"),
    ("uparrow cgup", "↑"),
    ("downarrow cgdown", "↓"),
    ("Uparrow cgdoubleup upuparrows", "⇑"),
    ("Downarrow cgdoubledown downdownarrows", "⇓"),
    ("tiny cgtiny", "⧾"),
    ("miny cgminy", "⧿"),
    ("mid vert lvert rvert", "|"),
    ("| Vert parallel cgfuzzy", "‖"),
    ("{ lbrace", "{"),
    ("} rbrace", "}"),
    ("lbrack", "["),
    ("rbrack", "]"),
    ("langle", "⟨"),
    ("rangle", "⟩"),
    ("pm", "±"),
    ("oplus nimsum", "⊕"),
    ("otimes nimprod nimmul", "⊗"),
    ("times", "×"),
    ("cdot", "·"),
    ("div", "÷"),
    ("le leq leqslant", "≤"),
    ("ge geq geqslant", "≥"),
    ("ne neq", "≠"),
    ("lt", "<"),
    ("gt", ">"),
    ("lhd vartriangleleft cglfuz ngeq", "⧏"),
    ("rhd vartriangleright cggfuz nleq", "⧐"),
    ("in", "∈"),
    ("notin", "∉"),
    ("emptyset varnothing", "∅"),
    ("colon", ":"),
    ("% bmod", "%"),
    ("_", "_"),
    ("max", "max"),
    ("min", "min"),
    ("gcd", "gcd"),
    ("mex", "mex"),
];
const VALUE_PARTS: usize = 7;
const SPACES: &str = ", ; : ! quad qquad thinspace enspace";
const SIZES: &str = "left right middle big Big bigg Bigg bigl bigr bigm Bigl Bigr Bigm biggl biggr biggm Biggl Biggr Biggm displaystyle textstyle";
/// Commands that only change the look of their argument.
const STYLES: &str =
    "mathrm mathit mathbf mathsf mathtt mathcal mathscr mathord mathbin mathrel operatorname text textrm mbox";

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// The name of the command that `text` starts with.
fn command(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('\\')?;
    let letters = rest.find(|character: char| !character.is_ascii_alphabetic()).unwrap_or(rest.len());
    Some(&rest[..letters.max(rest.ceil_char_boundary(1))])
}

fn is_value_part(name: &str) -> bool {
    SYMBOLS[..VALUE_PARTS].iter().any(|(names, _)| is_among(name, names))
}

fn leading_digits(text: &str) -> &str {
    &text[..text.find(|character: char| !character.is_ascii_digit()).unwrap_or(text.len())]
}

/// The digits of `{12}` or the one of `1` at the start of `text`, and what follows.
fn numeral_argument(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches(' ');
    let Some(inside) = text.strip_prefix('{') else {
        return (!leading_digits(text).is_empty()).then(|| text.split_at(1));
    };
    let digits = leading_digits(inside);
    Some((digits, inside[digits.len()..].strip_prefix('}')?)).filter(|_| !digits.is_empty())
}

pub struct Rewritten {
    pub text: String,
    /// Offsets in `text` and in the original that correspond. Between them, the two run in step or `text` is a symbol.
    anchors: Vec<(usize, usize)>,
}

impl Rewritten {
    /// Where something that starts, or else ends, at `offset` does so in the original.
    pub fn origin(&self, offset: usize, is_end: bool) -> usize {
        let after = self.anchors.partition_point(|&(here, _)| here < offset || here == offset && !is_end);
        let (here, there) = self.anchors[after.max(1) - 1];
        match self.anchors.get(after) {
            Some(&(next_here, next_there)) if next_here == offset => next_there,
            next => (there + offset - here).min(next.map_or(usize::MAX, |next| next.1)),
        }
    }
}

struct Rewriter<'a> {
    original: &'a str,
    at: usize,
    done: Rewritten,
    /// For each open brace, what its closer becomes; `None` for a brace of cgt's own.
    closers: Vec<Option<&'static str>>,
    /// Whether the line so far has shown itself to be LaTeX, and whether this is between dollars.
    is_latex: bool,
    in_math: bool,
}

/// `None` if there is no LaTeX in the text.
pub fn rewrite(original: &str) -> Option<Rewritten> {
    if !original.contains(['\\', '$']) && !original.contains("_{") {
        return None;
    }
    let done = Rewritten { text: String::with_capacity(original.len()), anchors: vec![(0, 0)] };
    let mut rewriter = Rewriter { original, at: 0, done, closers: Vec::new(), is_latex: false, in_math: false };
    while let Some(next) = rewriter.rest().chars().next() {
        rewriter.step(next);
    }
    Some(rewriter.done)
}

impl<'a> Rewriter<'a> {
    fn rest(&self) -> &'a str {
        &self.original[self.at..]
    }

    fn copy(&mut self, length: usize) {
        self.done.text.push_str(&self.rest()[..length]);
        self.at += length;
    }

    fn replace(&mut self, length: usize, with: &str) {
        self.done.anchors.push((self.done.text.len(), self.at));
        self.done.text.push_str(with);
        self.at += length;
        self.done.anchors.push((self.done.text.len(), self.at));
    }

    fn replace_up_to(&mut self, rest: &str, with: &str) {
        self.replace(self.rest().len() - rest.len(), with);
    }

    fn open_group(&mut self, inside: &str, opener: &str, closer: &'static str) {
        self.replace_up_to(inside, opener);
        self.closers.push(Some(closer));
    }

    fn follows(&self, endings: &str) -> bool {
        self.done.text.ends_with(|last| endings.contains(last))
    }

    fn step(&mut self, next: char) {
        let rest = self.rest();
        let after = &rest[next.len_utf8()..];
        match next {
            '#' => self.copy(rest.find(['\n', '\r']).unwrap_or(rest.len())),
            '"' | '“' | '\'' | '‘' => self.copy(string_length(rest, next)),
            '\n' | '\r' => {
                self.is_latex = self.in_math;
                self.copy(1);
            }
            '$' => {
                (self.is_latex, self.in_math) = (true, !self.in_math);
                self.replace_up_to(after.strip_prefix('$').unwrap_or(after), "");
            }
            '\\' => self.command(command(rest).unwrap_or_default()),
            ' ' | '~' if next == ' ' || self.is_latex => self.space(),
            '+' | '-' | '−' if after.starts_with("_{") || self.in_math && after.starts_with('_') => {
                self.replace(next.len_utf8(), if next == '+' { "⧾" } else { "⧿" })
            }
            '_' if self.follows("⧾⧿∗")
                && let Some(inside) = after.strip_prefix('{') =>
            {
                self.open_group(inside, "(", ")")
            }
            '_' if self.follows("0123456789")
                && (self.in_math || after.starts_with('{'))
                && let Some((base, rest)) = numeral_argument(after) =>
            {
                self.replace_up_to(
                    rest,
                    &base
                        .bytes()
                        .filter_map(|digit| char::from_u32('₀' as u32 + u32::from(digit - b'0')))
                        .collect::<String>(),
                );
            }
            '^' if self.follows("↑↓")
                && let Some(inside) = after.strip_prefix('{') =>
            {
                if inside.starts_with('[') {
                    self.open_group(inside, "", "")
                } else {
                    self.open_group(inside, "<", ">")
                }
            }
            '^' if self.is_latex
                && let Some(inside) = after.strip_prefix('{') =>
            {
                self.open_group(inside, " ** (", ")")
            }
            '{' if self.is_mere_group(after) => self.open_group(after, "", ""),
            '{' => {
                self.closers.push(None);
                self.copy(1);
            }
            '}' => match self.closers.pop().flatten() {
                Some(")/(") if let Some(inside) = after.trim_start().strip_prefix('{') => {
                    self.open_group(inside, ")/(", "))")
                }
                Some(closer) => self.replace(1, closer),
                None => self.copy(1),
            },
            _ => self.copy(next.len_utf8()),
        }
    }

    /// Whether a brace only groups, as in `{\ast}` and `\ast{2}`, and is no set.
    fn is_mere_group(&self, inside: &str) -> bool {
        let content = match command(inside) {
            Some(name) if is_value_part(name) => &inside[1 + name.len()..],
            _ if self.is_latex && inside.starts_with('*') => &inside[1..],
            _ if self.follows("∗↑↓") || self.is_latex && self.follows("*") && !leading_digits(inside).is_empty() => {
                inside
            }
            _ => return false,
        };
        content.trim_start_matches(|character: char| character == ' ' || character.is_ascii_digit()).starts_with('}')
    }

    /// Spaces beside a command mean nothing, which matters inside a run-together value and a run of bars.
    fn space(&mut self) {
        let mut after = self.rest().trim_start_matches([' ', '~']);
        while let Some(name) =
            command(after).filter(|name| *name == " " || is_among(name, SPACES) || is_among(name, SIZES))
        {
            after = after[1 + name.len()..].trim_start_matches([' ', '~']);
        }
        let after_command = self.done.anchors.last() == Some(&(self.done.text.len(), self.at)) && self.at > 0;
        let before_command = command(after);
        let word = &after[..after.find(|character: char| !character.is_alphanumeric()).unwrap_or(after.len())];
        let joins = if before_command.is_some_and(|name| is_value_part(name) || name.ends_with("frac")) {
            self.follows("0123456789↑↓⇑⇓∗⧾⧿>]") && (after_command || self.follows("0123456789")) || self.follows("↑↓⇑⇓")
        } else if self.follows("|‖") {
            before_command.is_some_and(|name| is_among(name, "mid vert | Vert"))
                || after_command && after.starts_with('|')
        } else if after_command && self.follows("↑↓⇑⇓∗⧾⧿") {
            !word.is_empty() && !KEYWORDS.contains(&word)
                || after.starts_with(['(', '_'])
                || !self.follows("∗") && after.starts_with(['*', '^', '{'])
        } else {
            after_command
                && self.follows("0123456789>]")
                && after.strip_prefix('*').is_some_and(|rest| {
                    !rest.trim_start().starts_with(|first: char| first.is_alphanumeric() || "\\(*".contains(first))
                })
        };
        let plain = &self.rest()[..self.rest().len() - after.len()];
        if !joins && plain.bytes().all(|byte| byte == b' ') {
            self.copy(plain.len())
        } else {
            self.replace_up_to(after, if joins { "" } else { " " })
        }
    }

    fn command(&mut self, name: &str) {
        self.is_latex = true;
        let after = &self.rest()[1 + name.len()..];
        let group = after.trim_start_matches(' ').strip_prefix('{');
        match name {
            _ if let Some((_, symbol)) = SYMBOLS.iter().find(|(names, _)| is_among(name, names)) => {
                self.replace_up_to(after, symbol)
            }
            "(" | "[" | ")" | "]" => {
                self.in_math = "([".contains(name);
                self.replace_up_to(after, "");
            }
            _ if is_among(name, SIZES) => self.replace_up_to(after.strip_prefix('.').unwrap_or(after), ""),
            _ if name == " " || is_among(name, SPACES) => self.space(),
            _ if is_among(name, STYLES)
                && let Some(inside) = group =>
            {
                self.open_group(inside, "", "")
            }
            "frac" | "tfrac" | "dfrac" => {
                match numeral_argument(after).and_then(|(top, rest)| Some((top, numeral_argument(rest)?))) {
                    // After a whole number this makes a mixed number, which the invisible plus marks.
                    Some((top, (bottom, rest))) => self.replace_up_to(
                        rest,
                        &format!("{}{top}⁄{bottom}", if self.follows("0123456789") { "\u{2064}" } else { "" }),
                    ),
                    None => match group {
                        Some(inside) => self.open_group(inside, "((", ")/("),
                        None => self.copy(1 + name.len()),
                    },
                }
            }
            _ => self.copy(1 + name.len()),
        }
    }
}

/// The length of the string that `text` starts with, or of its quote if it is never closed.
fn string_length(text: &str, quote: char) -> usize {
    let (opener, closer) = match quote {
        '"' if text.starts_with("\"\"\"") => ("\"\"\"", "\"\"\""),
        '"' => ("\"", "\""),
        '“' => ("“", "”"),
        '‘' => ("‘", "’"),
        _ => ("'", "'"),
    };
    let mut characters = text.char_indices().skip(opener.chars().count());
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '\n' | '\r' if "'‘".contains(quote) => break,
            _ if text[at..].starts_with(closer) => return at + closer.len(),
            _ => {}
        }
    }
    opener.len()
}
