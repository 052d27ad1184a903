//! Braces without a backslash. LaTeX does not print them, but in cgt they make a set or a game, and people mix the two.
//! They only group where LaTeX is certain, or where they hold one piece of it.

use super::Reader;
use super::commands::Meaning;
use super::items::{Items, Role, VALUE_PARTS};
use crate::language::syntax::operators::{Level, arithmetic_level};
use crate::language::syntax::symbols::arithmetic;
use crate::language::syntax::tokens::Kind;
use crate::language::syntax::tree::Operator::{Add, Multiply, NimProduct, NimSum};

/// What stands directly in a pair of braces.
#[derive(Default)]
struct Content {
    longest_bars: usize,
    has_comma: bool,
    /// A comprehension's `for`, or the end of a statement.
    is_code: bool,
    has_command: bool,
}

impl Reader<'_> {
    fn content(&self, open: usize) -> Content {
        let (mut content, mut bars) = (Content::default(), 0);
        for item in self.items.inside(open).map(|index| &self.items[index]) {
            content.has_command |= item.token.text.starts_with('\\') && !item.in_formula;
            if item.counts() {
                bars = if item.bars() > 0 { bars + item.bars() } else { 0 };
                content.longest_bars = content.longest_bars.max(bars);
                content.has_comma |= item.symbol() == ",";
                content.is_code |= item.symbol() == "for" || item.token.is_separator() && !item.in_formula;
            }
        }
        content
    }

    pub(super) fn has_bar(&self, open: usize) -> bool {
        self.content(open).longest_bars > 0
    }

    /// The symbols on either side of the braces at `open`.
    fn neighbours(&self, open: usize) -> [Option<usize>; 2] {
        [self.items.before(open), self.items[open].partner.and_then(|close| self.items.after(close))]
    }

    /// Finds the braces that only group in a bracket that prints, such as `\{` or `\left(`. Those with a bar are a
    /// game of their own unless, in print, that bar divides the whole.
    pub(super) fn find_groups_in(&mut self, open: usize) {
        let (own_bars, mut barred) = self.find_barless_groups_in(open);
        barred.sort_unstable_by_key(|&(bars, _)| std::cmp::Reverse(bars));
        if let [(bars, group), rest @ ..] = &barred[..]
            && *bars > rest.first().map_or(0, |next| next.0).max(own_bars)
            && ["{", "⟨"].contains(&self.items[open].symbol())
        {
            self.items.set_roles(*group, Role::Group, Role::Becomes(""));
            self.find_barless_groups_in(*group);
        }
    }

    /// Returns the longest run of bars that then stands directly inside, and the braces that have runs of their own.
    fn find_barless_groups_in(&mut self, open: usize) -> (usize, Vec<(usize, usize)>) {
        let (mut unvisited, mut barred) = (vec![open], Vec::new());
        while let Some(outer) = unvisited.pop() {
            let inner: Vec<usize> = self.items.members(outer).filter(|&at| self.items[at].opens_braces()).collect();
            for braces in inner {
                let is_member = self
                    .neighbours(braces)
                    .into_iter()
                    .flatten()
                    .all(|at| self.items[at].bars() > 0 || "{}()[]⟨⟩,".contains(self.items[at].symbol()));
                match self.content(braces) {
                    _ if self.items[braces].role.is_some() => {}
                    Content { longest_bars: bars @ 1.., .. } => barred.push((bars, braces)),
                    Content { is_code: false, has_comma, .. } if is_member || !has_comma => {
                        self.items.set_roles(braces, Role::Group, Role::Becomes(""));
                        unvisited.push(braces);
                    }
                    _ => {}
                }
            }
        }
        (self.content(open).longest_bars, barred)
    }

    /// Whether the braces at `open` only group, where no bracket around them has settled that.
    fn only_groups(&self, open: usize) -> bool {
        let (content, neighbours) = (self.content(open), self.neighbours(open));
        let first = self.items.members(open).next();
        if self.items.get(open + 1..open + 3).is_some_and(|next| next[0].symbol() == "," && next[1].symbol() == "}")
            || self.items.inside(open).any(|at| self.items[at].meaning == Some(Meaning::MathStyle))
        {
            return true;
        }
        if content.longest_bars > 0 || content.has_comma || content.is_code {
            return false;
        }
        if first.is_none() && !self.page.last().starts_with(VALUE_PARTS) {
            // Alone as an operand, `{}` is the empty set.
            let is_value = |at: usize| self.items[at].starts_value() || self.items[at].opens_braces();
            let is_layout = |at: usize| ["&", "\\amp", "\\\\", "+", "-"].contains(&self.items[at].symbol());
            return self.is_math(open) && neighbours.into_iter().flatten().any(|at| is_value(at) || is_layout(at));
        }
        let is_operator = |at: usize| self.items[at].is_latex() && arithmetic_level(self.items[at].symbol()).is_some();
        let is_star = self.items.symbol(first) == "*" || self.page.last() == "*";
        self.is_math(open)
            || content.has_command
            || self.page.last().starts_with(VALUE_PARTS)
            || neighbours.into_iter().flatten().any(is_operator)
            || is_star && self.items[open].near_latex && self.items.members(open).nth(2).is_none()
    }

    /// Writes a `{` that is no command's argument.
    pub(super) fn braces(&mut self, open: usize) {
        let first = self.items.members(open).next();
        let is_argument = self.page.ends_in_name() && first.is_some_and(|first| self.items[first].starts_value());
        if is_argument || self.items[open].role.is_none() && !self.only_groups(open) {
            self.items.set_roles(open, Role::Becomes("{"), Role::Becomes("}"));
            return self.copy(open);
        }
        let over = self.items.members(open).find(|&at| self.items[at].meaning == Some(Meaning::Over));
        if let Some(over) = over {
            self.items[over].role = Some(Role::Becomes(")/("));
            return self.enclose(open, "((", "))");
        }
        self.check_grouping(open);
        self.enclose(open, "", "");
    }

    /// The loosest arithmetic that stands directly in a group, and whether the group starts with a sign.
    fn loosest_in(&self, mut open: usize) -> (Option<Level>, bool) {
        while let Some(inner) = self.items.lone(open).filter(|&inner| self.items[inner].opens_braces()) {
            open = inner;
        }
        let symbols: Vec<&str> = self.items.members(open).map(|at| self.items[at].symbol()).collect();
        let between = symbols.get(1..symbols.len().saturating_sub(1)).unwrap_or_default();
        let is_signed = symbols.len() > 1 && arithmetic_level(symbols[0]) == Some(Level::Sum);
        (between.iter().filter(|symbol| **symbol != "^").filter_map(|symbol| arithmetic_level(symbol)).min(), is_signed)
    }

    /// Refuses a group that would mean one thing as parentheses, and another as it prints.
    fn check_grouping(&mut self, open: usize) {
        let [before, after] = self.neighbours(open).map(|at| self.items.symbol(at));
        let is_number = |at: Option<usize>| at.is_some_and(|at| self.items[at].token.kind == Kind::Number);
        if self.items.symbol(self.items.lone(open)) == "," && self.neighbours(open).into_iter().all(is_number) {
            let help = "write `1.5` for a decimal, `1{,}500` for thousands, or `1, 5` for two numbers";
            self.fault(open, "this comma could be a decimal point, or part two numbers", help);
        }
        let level = |symbol: &str| match symbol {
            "^" => Some(Level::Power),
            _ if symbol.starts_with(VALUE_PARTS) => Some(Level::Power),
            _ => arithmetic_level(symbol),
        };
        if level(before).or(level(after)).is_none() {
            return;
        }
        let (loosest, is_signed) = self.loosest_in(open);
        let is_associative = before != "^" && matches!(arithmetic(before), Some(Add | Multiply | NimSum | NimProduct));
        let regroups = |loosest| {
            level(before) > Some(loosest)
                || level(before) == Some(loosest) && !is_associative
                || level(after) > Some(loosest)
        };
        if loosest.is_some_and(regroups) || is_signed && after == "^" {
            let help = "write parentheses to work out the inside first, or remove the braces to read it as it prints";
            self.fault(open, "LaTeX does not print these braces, so this has two readings", help);
        }
    }
}
