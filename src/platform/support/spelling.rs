//! Guessing which name was meant.

/// The candidate that `name` is most likely a slip for.
pub fn closest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let lower = name.to_lowercase();
    let distances = candidates
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) < 4 && name.len() < 64);
    let (distance, best) =
        distances.map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate)).min()?;
    (distance <= name.chars().count() / 3).then_some(best)
}

pub fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}
