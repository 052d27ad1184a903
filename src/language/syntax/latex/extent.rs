//! How far formulas and brackets reach.

use super::Reader;
use super::commands::{self, Meaning};
use super::items::{Item, Items, Role, is_operator};
use crate::language::syntax::symbols::{closing_bracket, is_closing_bracket};
use crate::language::syntax::tokens::{Kind, Token};

/// The search for a formula's end gives up at this depth, so that many unclosed ones cannot each cost a whole file.
const MOST_NESTED_FORMULAS: usize = 8;

enum Ending {
    At(usize),
    Missing,
    /// The text ran out first.
    NotYet,
}

impl<'a> Reader<'a> {
    /// The item at `index`, which is cut from the source when it is first wanted.
    fn item(&mut self, index: usize) -> Option<Item<'a>> {
        while self.items.len() <= index {
            let start = self.items.last().map_or(self.start, |last| last.token.place().end);
            self.items.push(Item::new(Token::in_latex(self.source, start)?));
        }
        Some(self.items[index])
    }

    /// Cuts items up to the first separator that is outside formulas, and at least `reach` bytes from the start.
    pub(super) fn cut_items(&mut self, reach: usize) {
        let (mut index, mut line, mut has_begun) = (0, 0, false);
        // The braces that are open since a `\frac`. Its arguments may go on over lines, up to an empty one.
        let (mut open, mut is_line_empty) = (None, false);
        while let Some(item) = self.item(index) {
            index = self.pass_formula(index) + 1;
            let goes_on = item.token.kind == Kind::LineBreak && !is_line_empty;
            is_line_empty = item.token.kind == Kind::LineBreak || is_line_empty && item.token.kind == Kind::Blank;
            open = match item.token.text {
                "{" => open.map(|count| count + 1),
                "}" => open.map(|count: usize| count.saturating_sub(1)),
                _ => open.or((item.meaning == Some(Meaning::Fraction)).then_some(0)),
            };
            if goes_on && matches!(open, Some(1..=MOST_NESTED_FORMULAS)) {
                continue;
            }
            if item.token.is_separator() {
                open = None;
                self.note_latex(std::mem::replace(&mut line, index)..index);
                if has_begun && item.token.start >= self.start.saturating_add(reach) {
                    break;
                }
            } else {
                has_begun |= !matches!(item.token.kind, Kind::Blank | Kind::Comment);
            }
        }
        self.awaits_argument = open > Some(0);
        self.items.truncate(index);
        self.note_latex(line..index);
        self.pair_brackets();
        self.hide_unseen();
    }

    fn note_latex(&mut self, line: std::ops::Range<usize>) {
        let has_latex = self.items[line.clone()].iter().any(Item::is_latex);
        self.items[line].iter_mut().for_each(|item| item.near_latex = has_latex);
    }

    /// The first item from `index` on that is not blank.
    fn past_blank(&mut self, index: usize) -> usize {
        index + usize::from(self.item(index).is_some_and(|item| item.token.kind == Kind::Blank))
    }

    /// Whether `{\displaystyle` or the like starts at `index`.
    fn opens_styled_group(&mut self, index: usize) -> bool {
        self.items[index].token.text == "{" && {
            let next = self.past_blank(index + 1);
            self.item(next).is_some_and(|next| next.meaning == Some(Meaning::MathStyle))
        }
    }

    /// Marks the formula that opens at `open`, if one does, and returns the index of its last item.
    fn pass_formula(&mut self, open: usize) -> usize {
        let token = self.items[open].token;
        let closer = match (token.kind, token.text) {
            (_, "$" | "$$") => token.text.to_owned(),
            (_, "\\(") => "\\)".into(),
            (_, "\\[") => "\\]".into(),
            (Kind::Begin(name), _) => format!("\\end{{{name}}}"),
            _ if self.opens_styled_group(open) => "}".into(),
            (Kind::End(_), _) | (_, "\\)" | "\\]") => {
                self.items[open].role = Some(Role::Stray);
                self.fault(open, format!("this `{}` closes nothing", token.text), "paste the formula from its start");
                return open;
            }
            _ => return open,
        };
        let ending = self.ending(open, &closer);
        if let Ending::At(close) = ending {
            self.items[open..=close].iter_mut().for_each(|item| item.in_formula = true);
            self.pair_formulas(open, close);
            return close;
        }
        self.items[open].role = Some(Role::Stray);
        let help = match (token.text, self.past_blank(open + 1)) {
            ("$", next) if self.item(next).is_some_and(|next| next.token.text == "cgt") => {
                "this is a command for the shell, after its prompt".into()
            }
            ("$", _) => "end the formula with `$` on the same line, or remove this one".into(),
            _ => format!("end the formula with `{closer}`"),
        };
        self.fault(open, format!("this `{}` is never closed", token.text), help).is_unfinished =
            matches!(ending, Ending::NotYet);
        open
    }

    fn ending(&mut self, open: usize, closer: &str) -> Ending {
        let (mut environments, mut braces) = (Vec::new(), Vec::new());
        let (mut brackets, mut styled_groups, mut last, mut has_break) = (0usize, 0, "", false);
        // As a statement does, a formula in single dollars ends with its line unless it asks for more.
        let goes_on = |depth: usize, last: &str| closer != "$" || depth > 0 || is_operator(last) && last != ">";
        for index in open.. {
            let Some(item @ Item { token, .. }) = self.item(index) else { break };
            match (token.kind, token.text) {
                (Kind::Begin(name), _) => environments.push(name),
                (Kind::End(name), _) if environments.pop() != Some(name) => return Ending::Missing,
                (Kind::End(_), _) if environments.is_empty() && closer.starts_with("\\end") => {
                    return Ending::At(index);
                }
                (_, "{") if closer == "}" => {
                    let is_styled = self.opens_styled_group(index);
                    styled_groups += usize::from(is_styled);
                    braces.push(is_styled);
                }
                (_, "}") if closer == "}" => {
                    styled_groups -= usize::from(braces.pop() == Some(true));
                    if braces.is_empty() {
                        return if environments.is_empty() { Ending::At(index) } else { Ending::Missing };
                    }
                }
                _ if index == open => {}
                // One formula ends and another begins.
                (_, "$$") if closer == "$" => {}
                (_, "$" | "$$" | "\\(" | "\\)" | "\\[" | "\\]") => {
                    let closes = token.text == closer && environments.is_empty();
                    let starts_another = has_break && token.text.starts_with('$') && self.looks_like_opener(index);
                    return if closes && !starts_another { Ending::At(index) } else { Ending::Missing };
                }
                (Kind::LineBreak, _) if !goes_on(brackets + environments.len(), last) => return Ending::Missing,
                _ => {}
            }
            if environments.len() + styled_groups > MOST_NESTED_FORMULAS {
                return Ending::Missing;
            }
            has_break |= token.is_separator();
            brackets += usize::from(closing_bracket(item.symbol()).is_some());
            brackets = brackets.saturating_sub(is_closing_bracket(item.symbol()).into());
            last = if item.is_space() || token.kind == Kind::LineBreak { last } else { item.symbol() };
        }
        if goes_on(brackets + environments.len(), last) { Ending::NotYet } else { Ending::Missing }
    }

    /// Whether a dollar stands where a value could start, and touches one. It then belongs to a later statement.
    fn looks_like_opener(&mut self, index: usize) -> bool {
        let before = self.items[index - 1];
        let starts_value = |next: Item| {
            next.starts_value() || next.token.text.starts_with(['\\', '(', '[', '{', '<', '-', '+', '^', 'v'])
        };
        (before.token.kind == Kind::Blank || before.token.is_separator() || "([{,=".contains(before.token.text))
            && self.item(index + 1).is_some_and(starts_value)
    }

    /// Pairs the ends of a formula, and those of the environments in it.
    fn pair_formulas(&mut self, open: usize, close: usize) {
        let mut openers = Vec::new();
        for index in open..=close {
            match self.items[index].token.kind {
                Kind::Begin(name) => {
                    if commands::rows_of(name).is_none() {
                        let help = "cgt reads `equation`, `align`, `gather` and their like; write this as one formula";
                        self.fault(index, format!("`{name}` is not a LaTeX environment that cgt knows"), help);
                    }
                    openers.push(index);
                }
                _ if index == open => openers.push(index),
                kind if index == close || matches!(kind, Kind::End(_)) => {
                    let opener = openers.pop().unwrap_or(open);
                    self.items[opener].partner = Some(index);
                    self.items.set_roles(opener, Role::Opens, Role::Closes);
                }
                _ => {}
            }
        }
    }

    fn pair_brackets(&mut self) {
        let mut openers: Vec<usize> = Vec::new();
        for index in 0..self.items.len() {
            self.unwrap_sized_bracket(index);
            let item = self.items[index];
            if item.role.is_some() {
                continue;
            }
            if closing_bracket(item.symbol()).is_some() {
                openers.push(index);
            } else if is_closing_bracket(item.symbol())
                && let Some(open) = openers.pop()
                && closing_bracket(self.items[open].symbol()) == Some(item.symbol())
                && (self.items[open].token.text == "{") == (item.token.text == "}")
            {
                self.items[open].partner = Some(index);
            }
        }
    }

    /// Wikipedia writes `\bigl(` as `{\bigl (}`, whose braces would cross the brackets.
    fn unwrap_sized_bracket(&mut self, open: usize) {
        if self.items[open].token.text != "{" {
            return;
        }
        let mut next = (open + 1..self.items.len()).filter(|&index| self.items[index].token.kind != Kind::Blank);
        if let (Some(size), Some(_), Some(close)) = (next.next(), next.next(), next.next())
            && self.items[size].meaning == Some(Meaning::Size)
            && self.items[close].token.text == "}"
        {
            (self.items[open].role, self.items[close].role) = (Some(Role::Unseen), Some(Role::Unseen));
        }
    }

    /// Marks labels, tags, colours and the like, with their arguments.
    fn hide_unseen(&mut self) {
        let mut index = 0;
        while let Some(item) = self.items.get(index) {
            let argument = || self.argument(index).and_then(|open| self.items[open].partner);
            let next = || self.items.get(index + 1).map(|next| next.token.text);
            let hidden = match item.meaning {
                Some(Meaning::Unseen) => Some(index..=index),
                Some(Meaning::Aside) => argument().map(|close| index..=close),
                Some(Meaning::Colour) => argument().map(|close| index + 1..=close),
                // `\right.` is a bracket that does not show.
                Some(Meaning::Size) if next() == Some(".") => Some(index..=index + 1),
                _ => None,
            };
            for hidden in hidden.into_iter().flatten() {
                (self.items[hidden].role, self.items[hidden].partner) = (Some(Role::Unseen), None);
                index = hidden;
            }
            index += 1;
        }
    }
}
