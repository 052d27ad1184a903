//! Which moves a typed line could mean.

use super::Match;
use crate::language::eval::display;
use crate::language::eval::failure::Run;
use crate::language::kinds::position::is_scripted;
use crate::search::{Choices, Move, Position};
use crate::theory::number::UBig;
use itertools::Itertools;
use std::time::Duration;

/// Words that may be typed though a move's own words lack them.
const FILLERS: [&str; 12] = ["a", "the", "to", "from", "on", "at", "x", "move", "play", "place", "remove", "pile"];
/// A typed position that takes longer than this to work out is no move.
const PATIENCE: Duration = Duration::from_secs(2);

type Numbered = (UBig, Move);

/// The words, numbers and cells of a text, in lower case. `b1b2` is two cells.
fn tokens(text: &str) -> Vec<String> {
    let characters = text.to_lowercase().chars().collect_vec();
    characters
        .chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric() && (b.is_numeric() || !a.is_numeric()))
        .filter(|token| token[0].is_alphanumeric())
        .map(String::from_iter)
        .collect()
}

/// How well a line fits a move's words: 0 if it names the same cells and numbers, and 1 if just the first of them.
fn misfit(line: &[String], words: &str) -> Option<u8> {
    let has_digit = |token: &&String| token.contains(|character: char| character.is_numeric());
    let said = tokens(words);
    let typed = line.iter().filter(has_digit).collect_vec();
    let mut keys = said.iter().filter(has_digit).collect_vec();
    if !line.iter().all(|token| said.contains(token) || FILLERS.contains(&token.as_str())) {
        return None;
    }
    // The two ends of a domino, an edge or a line may come in either order.
    let has_ends = words.contains('-') || words.starts_with("join ") && words.contains(" and ");
    if !keys.starts_with(&typed) && keys.len() == 2 && has_ends {
        keys.reverse();
    }
    let says_something = line.iter().any(|token| !FILLERS.contains(&token.as_str()) || said.last() == Some(token));
    (says_something && keys.starts_with(&typed)).then_some(u8::from(keys.len() > typed.len()))
}

/// The line without any `in part 2`, and the summand that this names.
fn without_part(line: &str) -> (&str, Option<usize>) {
    let named = |(rest, part): (_, &str)| Some((rest, Some(part.trim().parse::<usize>().ok()?.checked_sub(1)?)));
    line.rsplit_once(" in part ").or(line.rsplit_once(" in ")).and_then(named).unwrap_or((line, None))
}

impl Match<'_> {
    /// The moves whose name, as a ruleset gives it, is the whole line. A move's number comes before any name.
    pub(super) fn by_name(&self, line: &str, choices: &Choices) -> Vec<Numbered> {
        if line.parse().is_ok_and(|number| choices.numbered(&number).is_some()) {
            return Vec::new();
        }
        let readings = [(line, None), without_part(line), without_part(line.trim_end_matches('.'))];
        let squeezed = |text: &str| text.to_lowercase().split_whitespace().join(" ");
        let fit = |one: &Move| {
            let name = one.words.as_deref().filter(|_| is_scripted(&self.position.summands()[one.summand]))?;
            let typed = readings.iter().filter(|(_, part)| part.is_none_or(|part| part == one.summand));
            typed.filter(|(typed, _)| squeezed(typed) == squeezed(name)).map(|(typed, _)| *typed != name).min()
        };
        let fits = choices.involving(&[]).into_iter().filter_map(|candidate| Some((fit(&candidate.1)?, candidate)));
        let best = fits.min_set_by_key(|(is_loose, _)| *is_loose).into_iter().map(|(_, candidate)| candidate);
        best.unique_by(|(_, one)| one.change_in(&self.position)).collect()
    }

    /// The moves that fit the line best. Those that lead to the same position count as one.
    pub(super) fn meant(&mut self, line: &str, choices: &Choices) -> Run<Vec<Numbered>> {
        let line = &line.trim_end_matches('.').replace("->", " to ").replace('→', " to ");
        let number = line.parse::<UBig>().ok();
        if let Some(number) = &number
            && let Some(chosen) = choices.numbered(number)
        {
            return Ok(vec![(number.clone(), chosen)]);
        }
        let (line, part) = without_part(line);
        let typed = tokens(line);
        let mut candidates = choices.involving(&typed.iter().filter_map(|token| token.parse().ok()).collect_vec());
        candidates.retain(|(_, one)| part.is_none_or(|part| part == one.summand));
        // Brackets after a space are a remark, and no call.
        let signs = if line.contains(" (") { " \t-,>_()" } else { " \t-,>_" };
        let is_prose = number.is_none()
            && line.starts_with(char::is_alphanumeric)
            && line.chars().all(|character| character.is_alphanumeric() || signs.contains(character));
        let mut fitting = if is_prose { self.by_words(&typed, &candidates) } else { Vec::new() };
        // Bare numbers are a ruleset's arguments before they are the gist of a name that it gives.
        if fitting.iter().any(|(_, one)| is_scripted(&self.position.summands()[one.summand])) {
            fitting = Some(self.by_numbers(line, &candidates)?).filter(|found| !found.is_empty()).unwrap_or(fitting);
        }
        if fitting.is_empty() {
            fitting = self.by_numbers(line, &candidates)?;
        }
        if fitting.is_empty() {
            fitting = self.by_position(line, candidates);
        }
        Ok(fitting.into_iter().unique_by(|(_, one)| one.change_in(&self.position)).collect())
    }

    fn by_words(&self, typed: &[String], candidates: &[Numbered]) -> Vec<Numbered> {
        let fit = |one: &Move| {
            // `12 to 8` says what is left of a heap.
            if let Some(heap) = self.position.summands()[one.summand].as_counters()
                && let [.., from, to, left] = typed
                && to == "to"
            {
                return (*from == heap.count().to_string() && *left == one.to.as_counters()?.count().to_string())
                    .then_some(0);
            }
            misfit(typed, one.words.as_deref()?)
        };
        let fits = candidates.iter().filter_map(|candidate| Some((fit(&candidate.1)?, candidate)));
        fits.min_set_by_key(|(misfit, _)| *misfit).into_iter().map(|(_, candidate)| candidate.clone()).collect()
    }

    /// The moves to a position that is given by its numbers alone, as in `to 1 2` for `wythoff(1, 2)`.
    fn by_numbers(&self, line: &str, candidates: &[Numbered]) -> Run<Vec<Numbered>> {
        let line = line.strip_prefix("to ").unwrap_or(line);
        let (typed, mut fitting) = (tokens(line), Vec::new());
        if typed.len() < 2 || !line.chars().all(|character| character.is_ascii_digit() || " ,()".contains(character)) {
            return Ok(fitting);
        }
        let has_numbers = |position: Position| {
            let written = tokens(&display::abridged(self.it, &self.it.written(position), 4 * line.len() + 100));
            written.iter().filter(|token| token.starts_with(char::is_numeric)).eq(&typed)
        };
        for candidate in candidates {
            self.it.engine.budget.tick()?;
            if has_numbers(candidate.1.made_in(&self.position)) || has_numbers(candidate.1.to.clone()) {
                fitting.push(candidate.clone());
            }
        }
        Ok(fitting)
    }

    /// The moves to a typed position, which is the whole game or else one summand: `X`, `to X` or `from Y to X`.
    fn by_position(&mut self, line: &str, mut candidates: Vec<Numbered>) -> Vec<Numbered> {
        let line = line.strip_prefix("move ").unwrap_or(line);
        let mut target = line.strip_prefix("to ").unwrap_or(line);
        if let Some((from, to)) = target.split_once(" to ") {
            let from = self.typed_position(from.strip_prefix("from ").unwrap_or(from));
            candidates.retain(|(_, one)| from.as_ref() == Some(&self.position.summands()[one.summand]));
            target = to;
        }
        let Some(target) = self.typed_position(target) else { return Vec::new() };
        let (whole, mut others): (Vec<_>, Vec<_>) =
            candidates.into_iter().partition(|(_, one)| one.made_in(&self.position) == target);
        others.retain(|(_, one)| one.to == target);
        if whole.is_empty() { others } else { whole }
    }

    fn typed_position(&mut self, text: &str) -> Option<Position> {
        crate::language::script::preview::harmlessly(self.it, text, PATIENCE, |it, value| it.position(&value).ok())
    }
}
