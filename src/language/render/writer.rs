//! Numbers and games as text that reads back as the same value.

use crate::language::syntax::symbols::{
    BAR, CLOSE_BRACE, DOUBLE_DOWN, DOUBLE_UP, DOWN, OPEN_BRACE, STAR, SWITCH, Symbol, UP,
};
use crate::platform::budget::{Budget, Computed, Halt};
use crate::theory::number::{IBig, RBig, UBig, rational};
use crate::theory::short::{Dyadic, Engine, Game, Name, Player, Small, UpStar};
use dashu_base::{BitTest, UnsignedAbs};
use rustc_hash::FxHashMap;

/// The longest text that one value may have.
pub const MAX_TEXT: usize = 256 << 20;
/// Numerals of more bits than this, taken together, do not fit on a line of TeX's. A digit is over three bits.
const BITS_IN_A_LINE: usize = 3 * super::latex::LONGEST_LINE;
/// The digits in each term of a numeral that is written as a sum.
const DIGITS_IN_A_TERM: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Default)]
pub enum Notation {
    #[default]
    Text,
    Unicode,
    Latex,
}

impl Notation {
    /// The notation for what must be read at a terminal, as a message or a game being played is.
    pub fn readable(self) -> Notation {
        if self == Notation::Latex { Notation::Text } else { self }
    }
}

pub fn superscript(n: usize) -> String {
    let raised = |digit: u8| ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'][usize::from(digit - b'0')];
    n.to_string().bytes().map(raised).collect()
}

pub struct Writer<'a> {
    pub engine: &'a Engine,
    pub notation: Notation,
    pub text: String,
    limit: usize,
    pub functions: Functions,
}

/// Functions that are written as `_f1`, `_f2` and so on, for a script that is kept together with them. They go by their addresses.
#[derive(Default)]
pub struct Functions {
    pub known: Vec<usize>,
    pub mentioned: Vec<usize>,
}

impl Functions {
    pub fn name(place: usize) -> String {
        format!("_f{}", place + 1)
    }

    pub fn name_of<T>(&mut self, function: &T) -> Option<String> {
        let address = Some(std::ptr::from_ref(function).addr()).filter(|address| self.known.contains(address))?;
        if !self.mentioned.contains(&address) {
            self.mentioned.push(address);
        }
        self.mentioned.iter().position(|&known| known == address).map(Functions::name)
    }
}

impl<'a> Writer<'a> {
    /// A writer that stops with [`Halt::TextTooLong`], keeping what it has, once that is over `limit` bytes.
    pub fn new(engine: &'a Engine, notation: Notation, limit: usize) -> Self {
        Writer { engine, notation, text: String::new(), limit, functions: Functions::default() }
    }

    /// What `write` writes, in full.
    pub fn text_of(
        engine: &'a Engine,
        notation: Notation,
        write: impl FnOnce(&mut Self) -> Computed<()>,
    ) -> Computed<String> {
        let mut writer = Writer::new(engine, notation, MAX_TEXT);
        write(&mut writer)?;
        Ok(writer.text)
    }

    /// What `write` writes, cut to about `limit` bytes, and whether it was cut.
    pub fn shortened(
        engine: &'a Engine,
        notation: Notation,
        limit: usize,
        write: impl FnOnce(&mut Self) -> Computed<()>,
    ) -> Computed<(String, bool)> {
        let mut writer = Writer::new(engine, notation, limit);
        match write(&mut writer) {
            Err(Halt::TextTooLong) => {
                Ok((format!("{}...", &writer.text[..writer.text.floor_char_boundary(limit)]), true))
            }
            written => written.map(|()| (writer.text, false)),
        }
    }

    /// All of `text`, or just enough of it to pass the limit.
    #[inline]
    pub fn within_limit<'t>(&self, text: &'t str) -> &'t str {
        &text[..text.ceil_char_boundary(self.limit.saturating_sub(self.text.len()).saturating_add(1))]
    }

    pub fn push(&mut self, text: &str) -> Computed<()> {
        // A LaTeX command's name must not run into what follows.
        if self.notation == Notation::Latex
            && text.starts_with(|first: char| first.is_ascii_alphanumeric())
            && self.text.ends_with(|last: char| last.is_ascii_alphabetic())
            && self.text.trim_end_matches(|last: char| last.is_ascii_alphabetic()).ends_with('\\')
        {
            self.text.push(' ');
        }
        self.engine.budget.spend(1 + text.len() / 64)?;
        let text = self.within_limit(text);
        self.engine.budget.reserve_growth(self.text.len(), self.text.capacity(), text.len(), 1)?;
        self.text.push_str(text);
        if self.text.len() > self.limit { Err(Halt::TextTooLong) } else { Ok(()) }
    }

    /// Writes one of three spellings: text, Unicode or LaTeX.
    pub fn symbol(&mut self, spellings: [&str; 3]) -> Computed<()> {
        self.push(spellings[self.notation as usize])
    }

    pub fn sign(&mut self, sign: &Symbol) -> Computed<()> {
        self.symbol([sign.ascii, sign.unicode, sign.latex])
    }

    /// A sign that is a value. Braces keep LaTeX from spacing it as an operator or a relation.
    pub fn value_sign(&mut self, sign: &Symbol) -> Computed<()> {
        self.padded(["{", "}"], sign)
    }

    /// A sign, with something on either side in LaTeX.
    pub(super) fn padded(&mut self, [before, after]: [&str; 2], sign: &Symbol) -> Computed<()> {
        match self.notation {
            Notation::Latex => [before, sign.latex, after].into_iter().try_for_each(|part| self.push(part)),
            _ => self.sign(sign),
        }
    }

    /// A word or a function's name, upright in LaTeX.
    pub fn word(&mut self, word: &str) -> Computed<()> {
        match self.notation {
            Notation::Latex if word.contains('"') || !word.is_ascii() => {
                self.push(&format!("\\mbox{{{}}}", super::escape::latex(word)))
            }
            Notation::Latex => self.push(&format!("\\mathrm{{{}}}", word.replace('_', "\\_"))),
            _ => self.push(word),
        }
    }

    /// `name(arguments)`
    pub fn call(&mut self, name: &str, arguments: impl FnOnce(&mut Self) -> Computed<()>) -> Computed<()> {
        self.word(name)?;
        self.push("(")?;
        arguments(self)?;
        self.push(")")
    }

    pub fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        separator: &str,
        mut write: impl FnMut(&mut Self, T) -> Computed<()>,
    ) -> Computed<()> {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.push(separator)?;
            }
            write(self, item)?;
        }
        Ok(())
    }

    pub fn natural(&mut self, n: &UBig) -> Computed<()> {
        self.numeral(n, self.overflows_line(n.bit_len()))
    }

    fn overflows_line(&self, bits: usize) -> bool {
        self.notation == Notation::Latex && bits > BITS_IN_A_LINE
    }

    /// No line can end inside a numeral and still read back, so one that is too long is written as a sum.
    fn numeral(&mut self, n: &UBig, as_sum: bool) -> Computed<()> {
        let digits = rational::to_decimal(&self.engine.budget, &n.clone().into())?;
        if !as_sum {
            return self.push(&digits);
        }
        let term = |power: usize| {
            let end = digits.len() - power;
            Some((digits[end.saturating_sub(DIGITS_IN_A_TERM)..end].trim_start_matches('0'), power))
                .filter(|(digits, _)| !digits.is_empty())
        };
        self.push("(")?;
        let terms = (0..digits.len()).step_by(DIGITS_IN_A_TERM).rev().filter_map(term);
        self.separated(terms, " + ", |writer, (digits, power)| {
            writer.push(digits)?;
            if power > 0 { writer.push(&format!(" \\cdot 10^{{{power}}}")) } else { Ok(()) }
        })?;
        self.push(")")
    }

    pub fn number(&mut self, x: &RBig) -> Computed<()> {
        let is_long = self.overflows_line(rational::bits(x));
        if self.notation != Notation::Latex || x.is_int() && !is_long {
            return self.push(&rational::to_decimal(&self.engine.budget, x)?);
        }
        self.push(if *x < RBig::ZERO { "-" } else { "" })?;
        if x.is_int() {
            return self.numeral(&x.numerator().unsigned_abs(), is_long);
        }
        self.push("\\frac{")?;
        self.numeral(&x.numerator().unsigned_abs(), is_long)?;
        self.push("}{")?;
        self.numeral(x.denominator(), is_long)?;
        self.push("}")
    }

    /// A nimber's star, or nothing for zero.
    pub fn star(&mut self, star: &UBig) -> Computed<()> {
        if !star.is_zero() {
            self.sign(&STAR)?;
        }
        if *star > UBig::ONE { self.natural(star) } else { Ok(()) }
    }

    /// Refuses at once a tree with shared parts that could not be written whole. `options` gives none for a node that has a name.
    pub fn expect_tree(&self, root: u32, options: &dyn Fn(u32) -> Vec<u32>) -> Computed<()> {
        fn nodes(
            budget: &Budget,
            node: u32,
            options: &dyn Fn(u32) -> Vec<u32>,
            known: &mut FxHashMap<u32, usize>,
        ) -> Computed<usize> {
            if let Some(&count) = known.get(&node) {
                return Ok(count);
            }
            let mut count = 1usize;
            for option in options(node) {
                count = count.saturating_add(budget.deeper(|| nodes(budget, option, options, known))?);
            }
            known.insert(node, count);
            Ok(count)
        }
        // A node takes a character, and so does what parts it from the next.
        let is_too_long = self.limit == MAX_TEXT
            && nodes(&self.engine.budget, root, options, &mut FxHashMap::default())? > MAX_TEXT / 2;
        if is_too_long { Err(Halt::TextTooLong) } else { Ok(()) }
    }

    pub fn game(&mut self, game: Game) -> Computed<()> {
        // A small graph can print exponentially long, so the length is known before anything is written.
        if self.limit == MAX_TEXT && self.engine.printed_size(game)? > MAX_TEXT as u64 / 4 {
            return Err(Halt::TextTooLong);
        }
        self.any_game(game)
    }

    fn any_game(&mut self, game: Game) -> Computed<()> {
        let engine = self.engine;
        engine.budget.deeper(|| match engine.name(game)? {
            Name::Near(number, small) => self.near(number, small),
            Name::Switch(options) => {
                self.sign(&SWITCH)?;
                match options[..] {
                    [only] if only.is_number() || matches!(engine.name(only)?, Name::Braces(_)) => self.any_game(only),
                    _ => {
                        self.push("(")?;
                        self.separated(options, ",", Self::any_game)?;
                        self.push(")")
                    }
                }
            }
            Name::Braces(sides) => self.braces(sides, Self::any_game),
        })
    }

    /// Two sides of options, in braces and with a bar.
    pub fn braces<S: IntoIterator>(
        &mut self,
        [left, right]: [S; 2],
        mut write: impl FnMut(&mut Self, S::Item) -> Computed<()>,
    ) -> Computed<()> {
        self.sign(&OPEN_BRACE)?;
        self.separated(left, ",", &mut write)?;
        self.padded([" ", " "], &BAR)?;
        self.separated(right, ",", &mut write)?;
        self.sign(&CLOSE_BRACE)
    }

    fn near(&mut self, number: Dyadic, small: Small) -> Computed<()> {
        let x = self.engine.rational(number);
        let small_bits = match &small {
            Small::UpStar(UpStar { ups, star }) => ups.bit_len() + star.bit_len(),
            Small::UpPower(.., star) | Small::UpSum(.., star) => star.bit_len(),
            Small::Tiny(..) => 0,
        };
        // Parts that run together must be on one line, and be plain numerals.
        let is_long = self.overflows_line(rational::bits(&x) + small_bits);
        let has_small = small != Small::UpStar(UpStar::default());
        if number != Dyadic::ZERO || !has_small {
            self.number(&x)?;
            // Without the plus, `1*2` would read as a product and `1^3` as a nim sum.
            let needs_plus = match &small {
                Small::UpStar(UpStar { ups, star }) => *ups > IBig::from(2) || ups.is_zero() && *star > UBig::ONE,
                other => matches!(other, Small::Tiny(..)),
            };
            self.push(if is_long && has_small {
                " + "
            } else if needs_plus {
                "+"
            } else {
                ""
            })?;
        }
        let star_after = |writer: &mut Self, star: &UBig, has_arrows: bool| {
            if is_long && has_arrows && !star.is_zero() {
                writer.push(" + ")?;
            }
            writer.star(star)
        };
        match small {
            Small::UpStar(UpStar { ups, star }) => {
                self.ups(&ups)?;
                star_after(self, &star, !ups.is_zero())
            }
            Small::UpPower(favoured, n, star) => {
                self.arrow(favoured)?;
                self.symbol([&format!("<{n}>"), &superscript(n), &format!("^{{{n}}}")])?;
                star_after(self, &star, true)
            }
            Small::UpSum(favoured, n, star) => {
                self.arrow(favoured)?;
                self.symbol([&format!("[{n}]"), &format!("[{n}]"), &format!("^{{[{n}]}}")])?;
                star_after(self, &star, true)
            }
            Small::Tiny(favoured, size) => {
                self.word(["tiny", "miny"][favoured as usize])?;
                self.push("(")?;
                self.any_game(size)?;
                self.push(")")
            }
        }
    }

    pub(super) fn arrow(&mut self, favoured: Player) -> Computed<()> {
        self.value_sign([&UP, &DOWN][favoured as usize])
    }

    fn ups(&mut self, ups: &IBig) -> Computed<()> {
        let (favoured, count) = (if *ups > IBig::ZERO { Player::Left } else { Player::Right }, ups.unsigned_abs());
        match u8::try_from(&count) {
            Ok(0) => Ok(()),
            Ok(1) => self.arrow(favoured),
            Ok(2) => self.value_sign([&DOUBLE_UP, &DOUBLE_DOWN][favoured as usize]),
            _ => self.arrow(favoured).and_then(|()| self.natural(&count)),
        }
    }
}
