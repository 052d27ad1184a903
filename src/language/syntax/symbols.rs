//! Every operator and symbol, with all its spellings. The grammar says where each may stand.

use super::tree::Comparison::{
    AtLeast, AtMost, Confused, Equal, Greater, GreaterOrConfused, In, Less, LessOrConfused, NotIn, Unequal,
};
use super::tree::Operator::{
    Add, Divide, FloorDivide, Multiply, NimProduct, NimSum, OrdinalSum, Power, Remainder, Subtract, Switch,
};
use super::tree::{Comparison, Connective, Operator};
use Infix::{Arithmetic, Arrow, As, By, Compare, Logic, To};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// What an operator means between two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Infix {
    Arrow,
    As,
    Logic(Connective),
    Compare(Comparison),
    To,
    By,
    Sides,
    Arithmetic(Operator),
}

#[derive(Clone, Copy, Debug)]
pub struct Symbol {
    /// It is the same as `unicode` where ASCII has no sign.
    pub ascii: &'static str,
    pub unicode: &'static str,
    /// What is printed in a formula, or nothing if it has no spelling of its own there.
    pub latex: &'static str,
    /// The names of the commands that are read as it. Completion offers those before a `/`.
    commands: &'static str,
    pub infix: Option<Infix>,
}

const fn sign([ascii, unicode, latex]: [&'static str; 3], commands: &'static str) -> Symbol {
    Symbol { ascii, unicode, latex, commands, infix: None }
}

const fn operator(infix: Infix, spellings: [&'static str; 3], commands: &'static str) -> Symbol {
    Symbol { infix: Some(infix), ..sign(spellings, commands) }
}

/// An operator that has one spelling.
const fn plain(infix: Infix, text: &'static str) -> Symbol {
    operator(infix, [text, text, ""], "")
}

pub const UP: Symbol = sign(["^", "↑", r"\uparrow"], "up uparrow / cgup");
pub const DOWN: Symbol = sign(["v", "↓", r"\downarrow"], "down downarrow / cgdown");
pub const DOUBLE_UP: Symbol = sign(["^^", "⇑", r"\Uparrow"], "Up Uparrow / cgdoubleup upuparrows");
pub const DOUBLE_DOWN: Symbol = sign(["vv", "⇓", r"\Downarrow"], "Down Downarrow / cgdoubledown downdownarrows");
pub const STAR: Symbol = sign(["*", "*", r"\ast"], "");
pub const SWITCH: Symbol = operator(Arithmetic(Switch), ["+-", "±", r"\pm"], "pm");
pub const OPEN_BRACE: Symbol = sign(["{", "{", r"\{"], "/ { lbrace");
pub const CLOSE_BRACE: Symbol = sign(["}", "}", r"\}"], "/ } rbrace");
pub const BAR: Symbol = sign(["|", "|", r"\mid"], "/ mid vert lvert rvert");
pub const SIDES: Symbol = operator(Infix::Sides, ["&", "&", r"\mathbin{\&}"], "/ &");

pub const OMEGA: Symbol = sign(["omega", "ω", r"\omega"], "omega");

/// A row for each sign, in the order that completion lists them. An operator is printed as its first row.
#[rustfmt::skip]
pub static SYMBOLS: &[Symbol] = &[
    UP, DOWN, DOUBLE_UP, DOUBLE_DOWN, STAR,
    sign(["^^^", "⤊", r"{\uparrow}{\uparrow}{\uparrow}"], ""),
    sign(["vvv", "⤋", r"{\downarrow}{\downarrow}{\downarrow}"], ""),
    sign(["*", "∗", r"\ast"], "ast star / cgstar"),
    sign(["*", "⋆", r"\star"], ""),

    operator(Arithmetic(NimSum), ["^", "⊕", r"\oplus"], "oplus nimsum"),
    operator(Arithmetic(NimProduct), ["⊗", "⊗", r"\otimes"], "otimes / nimprod nimmul"),
    SWITCH, SIDES,
    operator(Arithmetic(Multiply), ["*", "×", r"\times"], "times"),
    operator(Arithmetic(Multiply), ["*", "·", r"\cdot"], "cdot"),
    operator(Arithmetic(Multiply), ["*", "⋅", r"\cdot"], ""),
    operator(Arithmetic(Divide), ["/", "÷", r"\div"], "/ div"),
    operator(Arithmetic(Subtract), ["-", "−", "-"], ""),
    operator(Arithmetic(Subtract), ["-", "–", "-"], ""),
    operator(Arithmetic(Remainder), ["%", "%", ""], "/ % bmod"),
    operator(Arithmetic(OrdinalSum), [":", ":", ""], "/ colon"),
    plain(Arithmetic(Add), "+"), plain(Arithmetic(FloorDivide), "//"), plain(Arithmetic(Power), "**"),
    plain(Logic(Connective::And), "and"), plain(Logic(Connective::Or), "or"),
    plain(Arrow, "->"), plain(To, ".."), plain(By, "by"), plain(As, "as"),

    plain(Compare(Equal), "="), plain(Compare(Equal), "=="),
    operator(Compare(Less), ["<", "<", ""], "/ lt"),
    operator(Compare(Greater), [">", ">", ""], "/ gt"),
    operator(Compare(AtMost), ["<=", "≤", r"\leq"], "le leq / leqslant"),
    operator(Compare(AtMost), ["<=", "⩽", r"\leq"], ""),
    operator(Compare(AtLeast), [">=", "≥", r"\geq"], "ge geq / geqslant"),
    operator(Compare(AtLeast), [">=", "⩾", r"\geq"], ""),
    operator(Compare(Unequal), ["!=", "≠", r"\neq"], "ne neq"),
    operator(Compare(Confused), ["||", "‖", r"\parallel"], "parallel fuzzy / | Vert cgfuzzy"),
    operator(Compare(Confused), ["||", "∥", r"\parallel"], ""),
    operator(Compare(Confused), ["<>", "≹", ""], ""),
    operator(Compare(Confused), ["<>", "≸", ""], ""),
    operator(Compare(LessOrConfused), ["<|", "⧏", r"\mathrel{\triangleleft\!|}"],
        r"lfuzzy / lhd vartriangleleft cglfuz ngeq mathrel{\triangleleft\!|}"),
    operator(Compare(LessOrConfused), ["<|", "⊲", r"\triangleleft"], "/ triangleleft"),
    operator(Compare(LessOrConfused), ["<|", "≱", r"\not\geq"], ""),
    operator(Compare(GreaterOrConfused), ["|>", "⧐", r"\mathrel{|\!\triangleright}"],
        r"gfuzzy / rhd vartriangleright cggfuz nleq mathrel{|\!\triangleright}"),
    operator(Compare(GreaterOrConfused), ["|>", "⊳", r"\triangleright"], "/ triangleright"),
    operator(Compare(GreaterOrConfused), ["|>", "≰", r"\not\leq"], ""),

    OPEN_BRACE, CLOSE_BRACE, BAR, sign(["|", "∣", r"\mid"], ""), sign(["|", "│", "|"], ""),
    sign(["[", "[", ""], "/ lbrack"), sign(["]", "]", ""], "/ rbrack"),
    sign(["<", "⟨", r"\langle"], "langle"), sign([">", "⟩", r"\rangle"], "rangle"),
    sign(["<", "\u{3008}", ""], ""), sign([">", "\u{3009}", ""], ""),
    sign(["tiny", "⧾", ""], "tiny / cgtiny"), sign(["miny", "⧿", ""], "miny / cgminy"),
    OMEGA,
    sign(["{}", "∅", r"\emptyset"], "emptyset / varnothing"),
    operator(Compare(In), ["in", "∈", r"\in"], "in"),
    operator(Compare(NotIn), ["not in", "∉", r"\notin"], "notin"),
    sign([":=", ":=", ""], "/ coloneqq"),

    // These are in worked solutions, and in no statement.
    sign(["...", "…", r"\ldots"], "/ dots ldots cdots dotsb dotsc"),
    sign(["->", "→", r"\to"], ""),
];

/// The brackets that are never anything else, as `<` and `>` are.
const BRACKETS: [(&str, &str); 4] = [("(", ")"), ("[", "]"), ("{", "}"), ("⟨", "⟩")];

impl Symbol {
    /// The names of its commands, without their backslashes.
    pub fn commands(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.commands.split_whitespace().filter(|name| *name != "/")
    }

    /// Those of them that completion offers.
    pub fn offered(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.commands.split_whitespace().take_while(|name| *name != "/")
    }
}

/// The row of a sign as Unicode has it, or of a command with its backslash.
pub fn find(text: &str) -> Option<&'static Symbol> {
    static ROWS: LazyLock<FxHashMap<String, &Symbol>> = LazyLock::new(|| {
        let keys = |row: &Symbol| row.commands().map(|name| format!("\\{name}")).chain([row.unicode.into()]);
        SYMBOLS.iter().flat_map(|row| keys(row).map(move |key| (key, row))).collect()
    });
    ROWS.get(text).copied()
}

/// The row of a character, if it has a spelling in LaTeX.
pub fn with_latex(character: char) -> Option<&'static Symbol> {
    find(character.encode_utf8(&mut [0; 4])).filter(|row| !row.latex.is_empty())
}

/// What an operator in ASCII or Unicode means.
pub fn infix(text: &str) -> Option<Infix> {
    static MEANINGS: LazyLock<FxHashMap<&str, Infix>> = LazyLock::new(|| {
        let spelled = |row: &Symbol| row.infix.map(|infix| [(row.ascii, infix), (row.unicode, infix)]);
        SYMBOLS.iter().filter_map(spelled).flatten().collect()
    });
    MEANINGS.get(text).copied()
}

pub fn arithmetic(text: &str) -> Option<Operator> {
    if let Some(Arithmetic(operator)) = infix(text) { Some(operator) } else { None }
}

/// How many of a game's bars a sign is.
pub fn bars(text: &str) -> usize {
    find(text).filter(|row| row.ascii.bytes().all(|byte| byte == b'|')).map_or(0, |row| row.ascii.len())
}

pub fn closing_bracket(opener: &str) -> Option<&'static str> {
    BRACKETS.iter().find(|pair| pair.0 == opener).map(|pair| pair.1)
}

pub fn is_closing_bracket(text: &str) -> bool {
    BRACKETS.iter().any(|pair| pair.1 == text)
}

impl Infix {
    /// The row that it is printed as.
    pub fn symbol(self) -> &'static Symbol {
        SYMBOLS.iter().find(|row| row.infix == Some(self)).expect("every operator has a row")
    }
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        Arithmetic(self).symbol().ascii
    }
}
