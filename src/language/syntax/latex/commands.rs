//! The commands and environments that cgt reads.

use crate::language::syntax::symbols;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Symbol(&'static str),
    Space,
    /// Wide enough to part two equations.
    WideSpace,
    /// Sizes the bracket or bar that follows.
    Size,
    /// Sets the rest of its group as a formula.
    MathStyle,
    /// Only changes the look of its argument.
    Look,
    /// Puts this combining mark after its argument.
    Accent(&'static str),
    /// Is left out.
    Unseen,
    /// Is left out, and so is its argument.
    Aside,
    /// Is left out with its first argument, and changes the look of its second.
    Colour,
    Fraction,
    /// `{1 \over 2}`
    Over,
    /// Strikes out the sign that follows.
    Not,
    /// The `&` of an alignment.
    Tab,
}

use Meaning::Symbol;

/// The commands that are no operator or symbol.
const COMMANDS: &[(&str, Meaning)] = &[
    ("_", Symbol("_")),
    ("max", Symbol("max")),
    ("min", Symbol("min")),
    ("gcd", Symbol("gcd")),
    ("mex", Symbol("mex")),
    (", ; : ! > thinspace enspace", Meaning::Space),
    ("quad qquad", Meaning::WideSpace),
    ("left right middle big Big bigg Bigg bigl bigr bigm Bigl Bigr Bigm", Meaning::Size),
    ("biggl biggr biggm Biggl Biggr Biggm", Meaning::Size),
    ("displaystyle textstyle scriptstyle", Meaning::MathStyle),
    ("mathrm mathit mathbf mathsf mathtt mathcal mathscr boldsymbol operatorname operatorname*", Meaning::Look),
    ("mathord mathbin mathrel mathop mathopen mathclose boxed underline", Meaning::Look),
    ("text textrm textit textbf textsf texttt textnormal mbox", Meaning::Look),
    ("hat widehat", Meaning::Accent("\u{302}")),
    ("check widecheck", Meaning::Accent("\u{30c}")),
    ("nonumber notag rm bf it sf tt cal", Meaning::Unseen),
    ("label tag tag* color phantom hphantom vphantom hspace hspace*", Meaning::Aside),
    ("textcolor", Meaning::Colour),
    ("frac tfrac dfrac cfrac", Meaning::Fraction),
    ("over", Meaning::Over),
    ("not", Meaning::Not),
    ("amp", Meaning::Tab),
];

/// Signs, and what `\not` makes of them.
pub const STRUCK_OUT: [(&str, &str); 4] = [("=", "≠"), ("∈", "∉"), ("≥", "⧏"), ("≤", "⧐")];

/// The meaning of a command, given with its backslash.
pub fn meaning(command: &str) -> Option<Meaning> {
    static BY_NAME: LazyLock<FxHashMap<&str, Meaning>> = LazyLock::new(|| {
        let named = COMMANDS.iter().flat_map(|&(names, meaning)| names.split(' ').map(move |name| (name, meaning)));
        named.chain([(" ", Meaning::Space)]).collect()
    });
    let name = command.strip_prefix('\\')?;
    symbols::find(command).map(|symbol| Symbol(symbol.unicode)).or_else(|| BY_NAME.get(name).copied())
}

/// What the rows of an environment are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rows {
    PartsOfOne,
    /// A row may start an equation, or go on with the one above.
    Equations,
}

/// `None` for an environment that holds no equation, such as a table.
pub fn rows_of(environment: &str) -> Option<Rows> {
    match environment.trim_end_matches('*') {
        "multline" | "split" => Some(Rows::PartsOfOne),
        "equation" | "displaymath" | "math" | "align" | "aligned" | "alignat" | "alignedat" | "flalign"
        | "eqnarray" | "gather" | "gathered" => Some(Rows::Equations),
        _ => None,
    }
}

/// A string between TeX's quotes, as one between plain quotes.
pub fn string(latex: &str) -> String {
    const SPELT_OUT: [(&str, &str); 9] = [
        ("\\textbar{}", "|"),
        ("\\textless{}", "<"),
        ("\\textgreater{}", ">"),
        ("\\textasciicircum{}", "^"),
        ("\\textasciitilde{}", "~"),
        ("\\textasciigrave{}", "`"),
        ("\\textbackslash{}", "\\\\"),
        ("\\texttt{\\char34}", "\\\""),
        ("{}", ""),
    ];
    let (mut rest, mut string) = (&latex[2..latex.len() - 2], String::from('"'));
    while !rest.is_empty() {
        let escaped = rest.strip_prefix('\\').filter(|after| after.starts_with(['#', '$', '%', '&', '_', '{', '}']));
        let meant;
        (meant, rest) = match SPELT_OUT.iter().find(|(command, _)| rest.starts_with(command)) {
            Some((command, meant)) => (*meant, &rest[command.len()..]),
            None => escaped.map_or(rest.split_at(rest.ceil_char_boundary(1)), |after| after.split_at(1)),
        };
        string += meant;
    }
    string + "\""
}
