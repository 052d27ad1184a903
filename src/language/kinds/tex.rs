//! LaTeX of the user's own, which is the only text that goes into a LaTeX file unescaped.

use crate::language::eval::kind::{Kind, Record, Stored};
use crate::language::eval::{Interpreter, Run, Value};
use crate::language::render::{Notation, Writer, escape};
use crate::platform::budget::Computed;
use crate::theory::short::Engine;
use std::hash::{Hash, Hasher};

/// It must fit on a line of TeX's with whatever is around it, since no place in it is known to be safe for a break.
const LONGEST: usize = 2000;

#[derive(Eq)]
pub struct Tex {
    /// For text mode.
    source: String,
    /// What stands for it where there is no LaTeX.
    plain: String,
    /// The program's own formulas print as their plain text, and a user's as the call that makes it.
    prints_plain: bool,
}

impl PartialEq for Tex {
    fn eq(&self, other: &Tex) -> bool {
        (&self.source, &self.plain) == (&other.source, &other.plain)
    }
}

impl Hash for Tex {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.source.hash(state);
    }
}

impl Tex {
    /// A formula of the program's own, which needs no checking.
    pub fn formula(latex: &str, plain: String) -> Tex {
        Tex { source: format!("${latex}$"), plain, prints_plain: true }
    }
}

/// Something in the source that would break the table or picture around it.
pub struct Flaw {
    /// The byte at which it is.
    pub at: usize,
    pub message: String,
    pub help: String,
}

/// The source without the signs that open and close its formulas, if it has no flaw.
fn checked(source: &str) -> Result<String, Flaw> {
    let flaw = |at, message: &str, help: &str| Err(Flaw { at, message: message.into(), help: help.into() });
    if source.len() > LONGEST {
        return flaw(
            0,
            &format!("`tex` takes at most {LONGEST} bytes"),
            "define a command in your document, and use that",
        );
    }
    let (mut plain, mut braces, mut formula, mut environments) = (String::new(), Vec::new(), None, 0usize);
    let mut characters = source.char_indices();
    while let Some((at, character)) = characters.next() {
        let rest = &source[at + character.len_utf8()..];
        let is_outermost = braces.is_empty() && environments == 0;
        match character {
            '\t' | '\n' | '\r' => {
                let escape = character.escape_default();
                let name: String = rest.chars().take_while(char::is_ascii_alphabetic).collect();
                let message = format!("in a string `{escape}` is a control character, not the start of a command");
                return flaw(at, &message, &format!("double the backslash: `\\{escape}{name}`"));
            }
            _ if escape::printable_char(character) != character => {
                return flaw(at, "LaTeX cannot hold a control character", "remove it");
            }
            '\\' if rest.is_empty() => {
                return flaw(at, "this backslash starts no command", "write `$\\backslash$` to show one");
            }
            '\\' if rest.starts_with('\\') && is_outermost => {
                return flaw(
                    at,
                    "`\\\\` would end the row that this stands in",
                    "put the lines in `\\shortstack{...}`",
                );
            }
            '\\' if rest.starts_with(['(', ')']) => {
                formula = rest.starts_with('(').then_some(at);
                characters.next();
                continue;
            }
            '\\' => {
                environments += usize::from(rest.starts_with("begin{"));
                environments = environments.saturating_sub(rest.starts_with("end{").into());
                plain.push(character);
                plain.extend(
                    characters
                        .by_ref()
                        .take(rest.starts_with(|next: char| next.is_ascii_punctuation()).into())
                        .map(|(_, next)| next),
                );
                continue;
            }
            '$' => {
                formula = formula.xor(Some(at));
                continue;
            }
            '{' => braces.push(at),
            '}' if braces.pop().is_none() => return flaw(at, "this `}` closes nothing", "write `\\}` to show a brace"),
            '%' | '#' | '&' if character == '%' || is_outermost => {
                let message = format!("a bare `{character}` would break the LaTeX around it");
                return flaw(at, &message, &format!("write `\\{character}` to show one"));
            }
            '^' | '_' if is_outermost && formula.is_none() => {
                let message = format!("LaTeX takes `{character}` only in a formula");
                return flaw(at, &message, "put the formula between dollar signs, as in `tex(\"$K_n$\")`");
            }
            _ => {}
        }
        plain.push(character);
    }
    match (braces.pop(), formula) {
        (Some(at), _) => flaw(at, "this `{` is never closed", "close it, or write `\\{` to show a brace"),
        (_, Some(at)) => flaw(at, "this formula is never closed", "close it, or write `\\$` to show a dollar sign"),
        (None, None) => Ok(plain),
    }
}

impl Tex {
    pub fn new(source: String, plain: Option<String>) -> Result<Tex, Flaw> {
        let bare = checked(&source)?;
        Ok(Tex { source, plain: plain.unwrap_or(bare), prints_plain: false })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn plain(&self) -> &str {
        &self.plain
    }
}

impl Kind for Tex {
    fn name(&self) -> &'static str {
        "LaTeX text"
    }

    fn json_name(&self) -> &'static str {
        "tex"
    }

    fn write(&self, writer: &mut Writer) -> Computed<()> {
        if writer.notation == Notation::Latex {
            return writer.push(&format!("\\mbox{{{}}}", self.source));
        }
        if self.prints_plain {
            return writer.push(&self.plain);
        }
        writer.push(&format!("tex({}", escape::quoted(&self.source)))?;
        if checked(&self.source).ok().as_ref() != Some(&self.plain) {
            writer.push(&format!(", {}", escape::quoted(writer.within_limit(&self.plain))))?;
        }
        writer.push(")")
    }

    fn equal(&self, _: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        let text = [a, b].into_iter().find_map(|side| if let Value::Text(text) = side { Some(text) } else { None });
        Ok(text.filter(|_| self.prints_plain).map(|text| text.as_str() == self.plain))
    }

    fn record(&self, record: &mut Record) -> Computed<()> {
        record.add_text("source", |writer| writer.push(&self.source))?;
        record.add_text("plain", |writer| writer.push(&self.plain))
    }

    fn stored(&self, _: &Engine) -> Computed<Stored> {
        Ok(Stored::listed("tex(", [self.source(), self.plain()].into_iter().map(Value::from), ")"))
    }

    fn trace(&self, _: &mut dyn FnMut(&Value)) {}
}
