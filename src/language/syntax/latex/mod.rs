//! LaTeX, rewritten as the Unicode that the grammar reads. Each statement starts afresh, so none can change another.
//!
//! `extent` cuts the tokens, and pairs formulas' ends and brackets. One pass then writes a piece for each token, and on
//! the way gives roles to tokens further on, with `groups` and `rows`. Last, `page` settles the spaces.

mod commands;
mod extent;
mod groups;
mod items;
mod page;
mod rows;

use super::passage::{Fault, Passage};
use super::tokens::Kind;
use crate::language::diagnostic::{Diagnostic, Span};
use commands::{Meaning, STRUCK_OUT};
use items::{Item, Items, Role};
use page::{Page, Piece, Shape};
use std::borrow::Cow;
use std::ops::Range;

/// The first place in `text` where LaTeX may be. Before it, [`read`] would change nothing.
pub fn first_sign(text: &str) -> Option<usize> {
    let is_latex =
        |&(at, sign): &(usize, &str)| sign != "{" || text[..at].ends_with(['_', '^']) || text[at..].starts_with("{,}");
    text.match_indices(['\\', '$', '{']).find(is_latex).map(|(at, _)| at)
}

/// Rewrites `source` from `start`, for at least `reach` bytes and up to a place where a statement could end.
pub fn read(source: &str, id: u32, start: usize, reach: usize) -> Passage<'static> {
    let mut reader = Reader {
        source,
        id,
        start,
        items: Vec::new(),
        page: Page::default(),
        math_until: 0,
        aligned_until: 0,
        awaits_argument: false,
        faults: Vec::new(),
    };
    reader.cut_items(reach);
    let mut index = 0;
    while index < reader.items.len() {
        index = reader.rewrite(index) + 1;
    }
    let mut passage = Passage::default();
    for place in reader.page.write(source, &mut passage) {
        let help = "write the digits together for one numeral, or put `\\times` or another operator between them";
        reader.fault_at(place, "these could be one number or two", help);
    }
    passage.end = reader.items.last().map_or(start, |last| last.token.place().end);
    passage.first_latex = reader.items.iter().find(|item| item.is_latex()).map(|item| item.token.start);
    passage.faults = reader.faults;
    passage.faults.sort_by_key(|fault| fault.at);
    passage
}

struct Reader<'a> {
    source: &'a str,
    id: u32,
    start: usize,
    items: Vec<Item<'a>>,
    page: Page<'a>,
    /// The end of the outermost group in hand. Its inside is LaTeX for certain, with or without dollars.
    math_until: usize,
    /// The end of the outermost environment in hand.
    aligned_until: usize,
    /// Whether the text ran out inside an argument of a fraction.
    awaits_argument: bool,
    faults: Vec<Fault>,
}

impl<'a> Reader<'a> {
    fn fault_at(&mut self, place: Range<usize>, message: impl Into<String>, help: impl Into<String>) -> &mut Fault {
        let span = Span { source: self.id, start: place.start as u32, end: place.end as u32 };
        let error = Diagnostic::new(message).at(span).help(help);
        self.faults.push_mut(Fault { at: place.start, error, is_unfinished: false })
    }

    fn fault(&mut self, index: usize, message: impl Into<String>, help: impl Into<String>) -> &mut Fault {
        self.fault_at(self.items[index].token.place(), message, help)
    }

    fn is_math(&self, index: usize) -> bool {
        self.items[index].in_formula || index < self.math_until
    }

    /// The braces that follow a command.
    fn argument(&self, index: usize) -> Option<usize> {
        self.items.after(index).filter(|&next| self.items[next].opens_braces())
    }

    fn put(&mut self, index: usize, text: impl Into<Cow<'a, str>>, shape: Shape) {
        let (Item { token, in_formula, .. }, text) = (self.items[index], text.into());
        let shape = if text.is_empty() { Shape::Nothing } else { shape };
        let (is_rewritten, is_command) = (text != token.text, token.text.starts_with('\\'));
        self.page.push(Piece { is_rewritten, is_command, text, origin: token.place(), shape, in_formula });
    }

    fn copy(&mut self, index: usize) {
        let token = self.items[index].token;
        let shape = match token.kind {
            Kind::Blank => Shape::Space,
            Kind::Number => Shape::Number,
            Kind::Name => Shape::Name,
            _ if token.is_separator() => Shape::Separator,
            _ => Shape::Other,
        };
        self.put(index, token.text, shape);
    }

    /// Writes the opener of a group, and says what its closer will be.
    fn enclose(&mut self, open: usize, opener: &'static str, closer: &'static str) {
        self.items.set_roles(open, Role::Becomes(opener), Role::Becomes(closer));
        self.math_until = self.math_until.max(self.items[open].partner.unwrap_or(0));
        self.put(open, opener, Shape::Other);
    }

    /// Writes the item at `index`, perhaps with some after it, and returns the index of the last one written.
    fn rewrite(&mut self, index: usize) -> usize {
        let item = self.items[index];
        match item.role {
            None => return self.rewrite_by_kind(index),
            Some(Role::Opens) => {
                if let Kind::Begin(_) = item.token.kind {
                    self.aligned_until = self.aligned_until.max(item.partner.unwrap_or(0));
                }
                self.divide_rows(index);
                self.put(index, "", Shape::Nothing);
            }
            Some(Role::Closes) => {
                self.page.drop_inner_separators();
                self.put(index, "", Shape::Nothing);
            }
            Some(Role::Stray) => self.copy(index),
            Some(Role::Group) => self.braces(index),
            Some(Role::Becomes(opener)) if item.opens_braces() => {
                self.math_until = self.math_until.max(item.partner.unwrap_or(0));
                self.put(index, opener, Shape::Other);
            }
            Some(Role::Becomes(text)) => {
                if text == ">" {
                    self.page.close_up();
                }
                self.put(index, text, Shape::Other);
            }
            Some(Role::Wrapped(closer)) => self.put(index, format!("({}{closer}", item.symbol()), Shape::Other),
            Some(Role::EndsRow) => self.put(index, "\n", Shape::Separator),
            Some(Role::Unseen) => self.put(index, "", Shape::Nothing),
        }
        index
    }

    fn rewrite_by_kind(&mut self, index: usize) -> usize {
        let item @ Item { token, .. } = self.items[index];
        let is_sized = || self.items[..index].iter().rfind(|item| item.token.kind != Kind::Blank)?.meaning;
        if item.partner.is_some() && token.text != "{" && (item.is_latex() || is_sized() == Some(Meaning::Size)) {
            self.find_groups_in(index);
        }
        match (token.kind, token.text) {
            (Kind::Blank, _) => self.copy(index),
            (Kind::Comment | Kind::LineBreak, _) if !self.is_math(index) => self.copy(index),
            (Kind::LineBreak, _) => self.put(index, " ", Shape::Space),
            _ if item.is_space() => self.put(index, " ", Shape::Space),
            (Kind::RowEnd, _) if item.in_formula => self.put(index, " ", Shape::Space),
            (_, "&") if index < self.aligned_until => self.put(index, " ", Shape::Space),
            // A row of an alignment may have been pasted without its environment.
            (_, "&") if item.in_formula && self.items.symbol(self.items.after(index)) == "=" => {
                self.put(index, " ", Shape::Space)
            }
            (_, "&") if item.in_formula => {
                let help = "write `\\&` between a game's sides, or paste the formula from its `\\begin` to its `\\end`";
                self.fault(index, "in LaTeX, `&` only parts the columns of an alignment", help);
                self.copy(index);
            }
            (Kind::Command, _) if let Some(meaning) = item.meaning => return self.command(index, meaning),
            (Kind::String, text) if text.starts_with('`') => self.put(index, commands::string(text), Shape::Other),
            (Kind::Fraction(top, bottom), _) => self.put(index, format!("{top}⁄{bottom}"), Shape::Fraction),
            (Kind::Number, text) if text.contains(',') => {
                self.put(index, text.replace(['{', '}', '\\', ','], ""), Shape::Number)
            }
            (Kind::Name, text) if text.ends_with('_') => {
                self.copy(index);
                self.subscript_of_name(index);
            }
            (_, "$$") => self.put(index, "", Shape::Nothing),
            (_, "%") if item.in_formula => self.percent(index),
            (_, "{") if item.opens_braces() => self.braces(index),
            (_, "^") => return self.superscript(index),
            (_, "_") => return self.subscript(index),
            (_, "+" | "-" | "−")
                if self.items.get(index + 1).is_some_and(|next| next.token.text == "_")
                    && (self.is_math(index)
                        || self.items.get(index + 2).is_some_and(|next| next.token.text == "{")) =>
            {
                self.put(index, if token.text == "+" { "⧾" } else { "⧿" }, Shape::Other)
            }
            _ => self.copy(index),
        }
        index
    }

    fn command(&mut self, index: usize, meaning: Meaning) -> usize {
        match meaning {
            Meaning::Symbol(symbol) => self.put(
                index,
                symbol,
                if symbol.starts_with(char::is_alphabetic) { Shape::Name } else { Shape::Other },
            ),
            Meaning::Size | Meaning::MathStyle => self.put(index, "", Shape::Nothing),
            Meaning::Tab => self.put(index, " ", Shape::Space),
            Meaning::Look | Meaning::Colour if let Some(open) = self.argument(index) => {
                self.enclose(open, "", "");
                return open;
            }
            Meaning::Accent(ending) if let Some(open) = self.argument(index) => {
                self.enclose(open, "", ending);
                return open;
            }
            Meaning::Look if self.items.after(index).is_some_and(|next| self.items[next].symbol() != "{") => {
                self.put(index, "", Shape::Nothing)
            }
            Meaning::Fraction => self.fraction(index),
            Meaning::Not
                if let Some(next) = self.items.after(index)
                    && let Some((_, sign)) = STRUCK_OUT.iter().find(|pair| pair.0 == self.items[next].symbol()) =>
            {
                self.put(next, *sign, Shape::Other);
                return next;
            }
            Meaning::Look | Meaning::Accent(_) | Meaning::Colour | Meaning::Aside => {
                self.lacks_argument(index, "its argument in braces")
            }
            _ => self.copy(index),
        }
        index
    }

    /// The grammar is left to judge what follows, since a brace that is still open may close on a later line.
    fn lacks_argument(&mut self, index: usize, wanted: &str) {
        let command = self.items[index].token.text;
        self.fault(index, format!("`{command}` needs {wanted}"), "see that each `{` has its `}`").is_unfinished =
            self.awaits_argument && self.items[index..].iter().all(|item| item.token.text != ";");
        self.put(index, "(", Shape::Other);
    }

    fn fraction(&mut self, index: usize) {
        let argument = |previous: usize| {
            let counts = |&at: &usize| self.items[at].counts() && self.items[at].token.kind != Kind::LineBreak;
            let next = (previous + 1..self.items.len()).find(counts)?;
            let item = &self.items[next];
            (item.opens_braces() || item.is_atom() && item.token.text.chars().count() == 1).then_some(next)
        };
        let top = argument(index);
        let Some((top, bottom)) = top.zip(top.and_then(|top| argument(self.items[top].partner.unwrap_or(top)))) else {
            return self.lacks_argument(index, "two arguments, as in `\\frac{1}{2}`");
        };
        for (part, closer) in [(top, ")/"), (bottom, "))")] {
            match self.items[part].partner {
                Some(_) => self.items.set_roles(part, Role::Becomes("("), Role::Becomes(closer)),
                None => self.items[part].role = Some(Role::Wrapped(closer)),
            }
        }
        self.put(index, "(", Shape::Other);
    }

    /// In LaTeX `%` hides the rest of its line, which can be meant only if the formula goes on after that line.
    fn percent(&mut self, index: usize) {
        let mut rest = self.items[index + 1..].iter().filter(|item| item.token.kind != Kind::Blank);
        let ends_line = |item: &Item| item.token.kind == Kind::LineBreak;
        if rest.clone().next().is_some_and(ends_line) {
            return self.put(index, " ", Shape::Space);
        }
        if rest
            .find(|item| ends_line(item) || item.token.text == "%" || !item.in_formula)
            .is_some_and(|stop| stop.in_formula && ends_line(stop))
        {
            self.fault(
                index,
                "this `%` could start a comment, or be a remainder",
                "remove the comment, or write `\\bmod`",
            );
        }
        self.copy(index);
    }

    fn superscript(&mut self, index: usize) -> usize {
        let (last, is_math) = (self.page.last(), self.is_math(index));
        let is_arrow = last.ends_with(['↑', '↓']);
        let is_base =
            self.page.ends_in_name() || last.ends_with(|last: char| last.is_numeric() || ")]}∅".contains(last));
        let group = self.argument(index).filter(|&open| is_math || open == index + 1);
        let next = self.items.after(index);
        let is_exponent = |at: usize| {
            let item = &self.items[at];
            item.is_atom()
                || ["(", "{", "ω"].contains(&item.symbol())
                || matches!(item.meaning, Some(Meaning::Look | Meaning::Fraction))
        };
        match group {
            Some(open) if is_arrow => {
                let first = self.items.after(open);
                self.page.close_up();
                if self.items.symbol(first) == "[" {
                    self.enclose(open, "", "");
                } else {
                    self.enclose(open, "<", ">");
                }
                return first.map_or(open, |first| first - 1);
            }
            Some(open) if (is_base || last.ends_with(['*', '∗'])) && (is_math || !self.has_bar(open)) => {
                self.items.set_roles(open, Role::Becomes("("), Role::Becomes(")"));
            }
            _ if is_base && (is_math || self.page.ends_in_command("ω")) && next.is_some_and(is_exponent) => {}
            _ => {
                let touches = |offset: usize| self.items.get(index + offset);
                if is_base
                    && is_math
                    && touches(1).is_some_and(|sign| ["-", "−"].contains(&sign.symbol()))
                    && touches(2).is_some_and(Item::is_atom)
                {
                    let help = "write `2^{-1}` for the power, or `2\\uparrow - 1` to subtract";
                    self.fault(index, "this could be a negative power, or an up and a difference", help);
                }
                self.copy(index);
                return index;
            }
        }
        // With spaces around it, `**` is never taken for part of a star.
        self.put(index, " ** ", Shape::Other);
        index
    }

    fn subscript(&mut self, index: usize) -> usize {
        let (last, group) = (self.page.last(), self.argument(index));
        let next = self.items.after(index);
        if last.ends_with(['⧾', '⧿', '∗'])
            && (group.is_some() || last == "∗" && (self.is_math(index) || self.items[index].near_latex))
        {
            self.page.close_up();
            let Some(open) = group else { return index };
            self.enclose(open, "(", ")");
            return open;
        }
        let is_numeral = !self.page.ends_in_name() && last.ends_with(|last: char| last.is_ascii_digit() || last == ')');
        let base = next.and_then(|next| self.items.lone(next)).map(|base| self.items[base].token);
        if let (true, Some(next), Some(base)) = (is_numeral, next, base.filter(|base| base.kind == Kind::Number)) {
            // Without LaTeX near, and before three digits, an underscore only parts a long numeral.
            let is_base = match base.text.len() {
                _ if group.is_some() || last == ")" => true,
                1 => self.is_math(index) || self.items[index].near_latex && base.text > "1",
                2 => self.is_math(index),
                _ => false,
            };
            if is_base && base.text.bytes().all(|digit| digit.is_ascii_digit()) {
                if group.is_none() && base.text.len() > 1 && self.is_math(index) {
                    let help = format!("write `_{{{0}}}` for base {0}, or remove the underscore", base.text);
                    self.fault(index, "LaTeX lowers only the first digit of this", help);
                }
                let lowered = |digit: u8| char::from_u32('₀' as u32 + u32::from(digit - b'0'));
                let end = self.items[next].partner.unwrap_or(next);
                self.page.close_up();
                self.put(end, base.text.bytes().filter_map(lowered).collect::<String>(), Shape::Other);
                return end;
            }
        }
        self.copy(index);
        self.subscript_of_name(index);
        index
    }

    /// Makes `x_{12}` the name `x_12`.
    fn subscript_of_name(&mut self, underscore: usize) {
        let open = underscore + 1;
        if !self.items.get(open).is_some_and(Item::opens_braces) {
            return;
        }
        if self.items.lone(open).is_some_and(|lone| self.items[lone].is_atom()) {
            self.items.set_roles(open, Role::Becomes(""), Role::Becomes(""));
        } else {
            let help = "a base is a numeral, as in `101_{2}`, and an item of a list is `xs[n + 1]`";
            self.fault(open, "a subscript can only be a base, or part of a name", help);
        }
    }
}
