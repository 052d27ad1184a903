//! Formulas as text that is also code.

use super::Spelling;
use crate::theory::number::RBig;
use dashu_base::Abs;
use itertools::Itertools;

/// A sum of multiples. The empty name is a constant term.
pub fn combination<'a>(terms: impl IntoIterator<Item = (&'a RBig, String)>) -> String {
    let mut text = String::new();
    for (factor, name) in terms.into_iter().filter(|(factor, _)| !factor.is_zero()) {
        text += [["", "-"], [" + ", " - "]][usize::from(!text.is_empty())][usize::from(*factor < RBig::ZERO)];
        text += &match factor.clone().abs() {
            size if name.is_empty() => size.to_string(),
            size if size.is_one() => name,
            size => format!("{size} * {name}"),
        };
    }
    if text.is_empty() { "0".into() } else { text }
}

/// `name` less a constant.
pub fn less(name: &str, constant: i128) -> String {
    combination([(&RBig::ONE, name.into()), (&RBig::from(-constant), String::new())])
}

pub fn list(values: &[RBig], spell: Spelling) -> String {
    format!("[{}]", values.iter().map(spell).join(", "))
}

/// The line of code that gives the first terms, if there are any.
pub fn first_terms(start: usize, values: &[RBig], spell: Spelling) -> Option<String> {
    let line = || {
        format!(
            "if n < {} then return {}[{}] end",
            start + values.len(),
            list(values, spell),
            less("n", start as i128 - 1)
        )
    };
    (!values.is_empty()).then(line)
}
