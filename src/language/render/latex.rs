//! What TeX needs of its input: characters that it can set, and lines that it can read.

use crate::language::syntax::symbols;
use itertools::Itertools;
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

/// TeX has 200,000 bytes for the current lines of all its open files.
pub const LONGEST_LINE: usize = 199_000;
/// More than any command's name.
const LONGEST_COMMAND: usize = 32;

/// Signs that pdfLaTeX does not know, each followed by a formula for it. Those of the language are in [`symbols`],
/// but for tiny, miny and the two triangles, which look different in running text.
const SIGNS: &str = r"α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu
    ν\nu ξ\xi οo π\pi ρ\rho σ\sigma ς\varsigma τ\tau υ\upsilon φ\varphi χ\chi ψ\psi ω\omega ϵ\epsilon ϑ\vartheta ϕ\phi
    Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega
    ⧾\mathbf{+} ⧿- ⧏\triangleleft ⧐\triangleright ⇒\Rightarrow ⇐\Leftarrow ⇔\Leftrightarrow ↔\leftrightarrow ↦\mapsto
    ≈\approx ≡\equiv ≅\cong ∼\sim ∘\circ ∓\mp √\surd ∑\sum ∏\prod
    ∞\infty ℵ\aleph ∪\cup ∩\cap ⊂\subset ⊆\subseteq ∖\setminus ∀\forall ∃\exists ∧\wedge ∨\vee
    ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil ′\prime ⋯\cdots ℒ\mathcal{L} ℛ\mathcal{R} 𝒩\mathcal{N} 𝒫\mathcal{P}
    ⅐\frac17 ⅑\frac19 ⅒\frac1{10} ⅓\frac13 ⅔\frac23 ⅕\frac15 ⅖\frac25 ⅗\frac35 ⅘\frac45 ⅙\frac16 ⅚\frac56
    ⅛\frac18 ⅜\frac38 ⅝\frac58 ⅞\frac78
    ─- ┼+ └\lfloor ╱/ ╲\backslash ●\bullet ○\circ ■\rule{1ex}{1ex} □\sqcap\llap{$\sqcup$} ☐\sqcap\llap{$\sqcup$}";

/// Each way to write small characters, with those characters in the order of `FULL_SIZE`.
const SMALL: [(&str, &str); 2] = [("^", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿ"), ("_", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₙ")];
const FULL_SIZE: &str = "0123456789+-=()n";

/// LaTeX knows these, but only its fonts of the encoding T1 have them, which are not the default.
const ONLY_IN_T1: &str = "«»ÐÞðþĄąĐđĘęĮįŊŋŲųǪǫ˛‚„‹›";
const MISSING_LATIN: &str = "ĦħĸĿŀŉŦŧſ";
const PUNCTUATION: &str = "‐‑‒–—―‖‘’“”†‡•…‰⁄€™←↑→↓⟨⟩";

/// Combining marks above a letter and below it, each followed by TeX's accent for it.
const ABOVE: &str =
    "\u{300}` \u{301}' \u{302}^ \u{303}~ \u{304}= \u{306}u \u{307}. \u{308}\" \u{30a}r \u{30b}H \u{30c}v";
const BELOW: &str = "\u{323}d \u{326}textcommabelow \u{327}c \u{331}b";
/// Vietnamese has two marks for which TeX has no accent. Both are drawn with its apostrophe.
const HOOK: char = '\u{309}';
const HORN: char = '\u{31b}';

/// How a character is set.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    AsItIs,
    Formula(&'static str),
    /// Raised or lowered, by one of `SMALL`.
    Small(usize),
    FromT1,
    /// A Latin letter with marks that TeX can put on it.
    Accented,
    /// Only if the document, or its engine, provides for it.
    IfKnown,
}

fn setting(character: char) -> Setting {
    match character {
        ..'\u{a0}' => Setting::AsItIs,
        _ if let Some(way) = SMALL.iter().position(|(_, small)| small.contains(character)) => Setting::Small(way),
        _ if ONLY_IN_T1.contains(character) => Setting::FromT1,
        ..'\u{180}' if !MISSING_LATIN.contains(character) => Setting::AsItIs,
        _ if accented(character).is_some() => Setting::Accented,
        _ if PUNCTUATION.contains(character) => Setting::AsItIs,
        _ => SIGNS
            .split_ascii_whitespace()
            .find_map(|entry| entry.strip_prefix(character))
            .or_else(|| symbols::with_latex(character).map(|symbol| symbol.latex))
            .map_or(Setting::IfKnown, Setting::Formula),
    }
}

/// The letter built from TeX's accents, if it can be.
fn accented(character: char) -> Option<String> {
    let command = |table: &'static str, mark: char| table.split(' ').find_map(|entry| entry.strip_prefix(mark));
    let parts: Vec<char> = [character].into_iter().nfd().collect();
    let (&letter, marks) =
        parts.split_first().filter(|(letter, marks)| letter.is_ascii_alphabetic() && !marks.is_empty())?;
    let above = marks.iter().filter(|&&mark| mark == HOOK || command(ABOVE, mark).is_some()).collect_vec();
    let mut set = if "ij".contains(letter) && !above.is_empty() { format!("\\{letter}") } else { letter.into() };
    // How far the top of the letter so far is above that of an x, in hundredths of that height.
    let mut rise = if letter.is_ascii_uppercase() || "bdfhklt".contains(letter) { 58 } else { 0 };
    for (place, &mark) in above.into_iter().enumerate() {
        // An accent cannot stand on another, so a second is laid over the letter.
        let laid = |sign: String, rise: i32| {
            format!(
                "{{\\ooalign{{{set}\\crcr\\hidewidth\\raise{:.2}ex\\hbox{{{sign}}}\\hidewidth\\crcr}}}}",
                f64::from(rise) / 100.0
            )
        };
        set = match command(ABOVE, mark) {
            Some(accent) if place == 0 => format!("\\{accent}{{{set}}}"),
            Some(accent) => laid(format!("\\{accent}{{}}"), rise),
            None => laid("'".into(), rise + 25),
        };
        rise += 50;
    }
    for &mark in marks.iter().filter(|&&mark| mark != HOOK && mark != HORN && command(ABOVE, mark).is_none()) {
        set = format!("\\{}{{{set}}}", command(BELOW, mark)?);
    }
    let horn = if marks.contains(&HORN) { "\\kern-.16em{}'\\kern-.1em" } else { "" };
    Some(format!("\\mbox{{{set}{horn}}}"))
}

/// The characters in some LaTeX for which plain pdfLaTeX will show a number.
fn unset_characters(latex: &str) -> Vec<char> {
    let numbered = latex.split("U+").skip(1).filter_map(|rest| {
        // A number has four digits or five, and a letter may follow it.
        let of_length = |length| char::from_u32(u32::from_str_radix(rest.get(..length)?, 16).ok()?);
        of_length(5).filter(|_| rest.starts_with('1')).or_else(|| of_length(4))
    });
    numbered.filter(|&character| setting(character) == Setting::IfKnown).unique().collect()
}

/// What to tell the user of those, if there are any: the fault, and the start of the advice.
pub fn complaint_of_unset(latex: &str) -> Option<[String; 2]> {
    const SHOWN: usize = 8;
    let unset = unset_characters(latex);
    let first = numbered(*unset.first()?);
    let listed =
        unset.iter().take(SHOWN).map(|&character| format!("`{}`", super::escape::printable_char(character))).join(", ");
    let more = if unset.len() > SHOWN { " and more" } else { "" };
    Some([
        format!("pdfLaTeX has no letter for {listed}{more}, and will show a number such as {first}"),
        "outside pictures, XeLaTeX and LuaLaTeX can set any character that your font has".into(),
    ])
}

/// The character, or its number if plain pdfLaTeX may have nothing for it.
pub fn known_or_numbered(character: char) -> String {
    if setting(character) == Setting::IfKnown { numbered(character) } else { character.into() }
}

fn numbered(character: char) -> String {
    format!("U+{:04X}", u32::from(character))
}

/// Text mode's spelling of any text. It needs no package, and compiles with pdfLaTeX, XeLaTeX and LuaLaTeX.
pub fn text(text: &str) -> String {
    let mut escaped = String::new();
    for (setting, run) in &composed(text).chars().chunk_by(|&character| setting(character)) {
        match setting {
            Setting::AsItIs => run.for_each(|character| push_plain(&mut escaped, character)),
            Setting::Formula(formula) => run.for_each(|_| escaped.extend(["\\ensuremath{", formula, "}"])),
            Setting::Small(way) => {
                let (sign, small) = SMALL[way];
                let full_size = |character| FULL_SIZE.chars().nth(small.chars().position(|each| each == character)?);
                escaped += &format!("\\ensuremath{{{{}}{sign}{{{}}}}}", run.filter_map(full_size).collect::<String>());
            }
            Setting::FromT1 => {
                let run: String = run.collect();
                escaped += &by_engine(&run, &format!("{{\\fontencoding{{T1}}\\selectfont {run}}}"));
            }
            Setting::Accented => escaped.extend(run.filter_map(accented)),
            Setting::IfKnown => {
                let run: String = run.collect();
                escaped += &by_engine(&run, &run.chars().map(if_known).collect::<String>());
            }
        }
    }
    escaped
}

/// The text with each letter and its marks as one character, where Unicode has one.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect() }
}

/// XeTeX and LuaTeX, which alone have `\Umathchar`, take any character as it is.
fn by_engine(text: &str, for_pdftex: &str) -> String {
    format!("\\ifdefined\\Umathchar {text}\\else{for_pdftex}\\fi{{}}")
}

/// A package such as `babel` teaches pdfLaTeX a character by defining a command of this name.
fn if_known(character: char) -> String {
    format!("\\ifcsname\\detokenize{{u8:{character}}}\\endcsname {character}\\else {}\\fi", numbered(character))
}

fn push_plain(escaped: &mut String, character: char) {
    match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', character]),
        '\\' => escaped.push_str("\\textbackslash{}"),
        '^' => escaped.push_str("\\textasciicircum{}"),
        '~' => escaped.push_str("\\textasciitilde{}"),
        '<' => escaped.push_str("\\textless{}"),
        '>' => escaped.push_str("\\textgreater{}"),
        '|' => escaped.push_str("\\textbar{}"),
        '"' => escaped.push_str("\\texttt{\\char34}"),
        '`' => escaped.push_str("\\textasciigrave{}"),
        // Two hyphens would be set as one dash.
        '-' if escaped.ends_with('-') => escaped.push_str("{}-"),
        _ if character.is_control() => escaped.push(' '),
        _ => escaped.push(character),
    }
}

/// The same LaTeX, with any line that is too long for TeX broken. A formula is broken where cgt reads on.
pub fn within_line_limit(latex: &str) -> Cow<'_, str> {
    if latex.lines().all(|line| line.len() <= LONGEST_LINE) {
        return latex.into();
    }
    // A line's end is a space, which changes nothing in a formula, but in text can only replace another.
    let has_text = latex.contains("\\mbox") || latex.contains("\\begin");
    let break_after: &[&str] = if has_text { &[", ", "+ ", "\\mid "] } else { &[",", "+", "\\mid ", "(", "\\{"] };
    let mut broken = String::with_capacity(latex.len());
    for mut rest in latex.split_inclusive('\n') {
        while rest.trim_end_matches('\n').len() > LONGEST_LINE {
            let window = &rest[..rest.floor_char_boundary(LONGEST_LINE - 2)];
            let natural = break_after.iter().filter_map(|sign| Some(window.rfind(sign)? + sign.len())).max();
            let (line, next) = rest.split_at(natural.unwrap_or_else(|| last_gap(window)));
            // A comment takes the line's end with it, and TeX skips the spaces that start a line.
            let comment = if next.starts_with(' ') { " %\n" } else { "%\n" };
            broken.extend([line, if natural.is_some() { "\n" } else { comment }]);
            rest = next;
        }
        broken.push_str(rest);
    }
    broken.into()
}

/// A place at or near the end that is inside no command's name.
fn last_gap(latex: &str) -> usize {
    let command = latex.rfind('\\').filter(|at| latex.len() - at < LONGEST_COMMAND);
    command.map_or(latex.len(), |at| latex[..at].trim_end_matches('\\').len())
}

/// The commands, groups' braces and characters of some LaTeX.
fn tokens(mut latex: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let name =
            latex.strip_prefix('\\').map(|rest| rest.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(rest.len()));
        let length = latex.ceil_char_boundary(1 + name.map_or(0, |name| name.max(1)));
        let token;
        (token, latex) = latex.split_at(length);
        (!token.is_empty()).then_some(token)
    })
}

/// About how many points wide it is set, in type of ten points.
pub fn width(latex: &str) -> usize {
    let of_token = |token| match token {
        "{" | "}" | "$" | "^" | "_" | "\\frac" | "\\mathrm" | "\\mbox" | "\\texttt" | "\\ensuremath"
        | "\\allowbreak" => 0,
        " " | "." | "`" | "'" | "i" | "l" | "\\textbar" => 3,
        "+" | "=" | "<" | ">" | "\\to" | "\\oplus" | "\\otimes" => 10,
        _ if token.len() > 2 => 7,
        _ => 5,
    };
    tokens(latex).map(of_token).sum()
}

/// The same formula, in which a line may also end after a comma, a row of a board, or some digits of a long numeral.
pub fn breakable(formula: &str) -> String {
    const SHORT: usize = 120;
    const DIGITS: usize = 20;
    if width(formula) <= SHORT {
        return formula.into();
    }
    let (mut broken, mut groups, mut last, mut digits) = (String::new(), Vec::new(), "", 0);
    for token in tokens(formula) {
        broken += token;
        digits = if token.starts_with(|digit: char| digit.is_ascii_digit()) { digits + 1 } else { 0 };
        match token {
            "{" => groups.push(last),
            "}" if groups.pop() == Some("\\textbar") && groups == ["\\mbox"] => broken += "}\\allowbreak\\mbox{",
            _ if groups.is_empty() && (token == "," || digits > 0 && digits % DIGITS == 0) => broken += "\\allowbreak ",
            _ => {}
        }
        last = token;
    }
    broken
}

/// The points in a line of LaTeX's narrowest usual page, and between two columns of a table.
pub const LINE: usize = 345;
pub const COLUMN_GAP: usize = 12;
