//! A sheet's comments as paragraphs.

use super::{Medium, formula};
use crate::language::diagnostic::Source;
use crate::language::eval::{Interpreter, Run};
use itertools::Itertools;
use std::path::Path;

/// A first comment that is longer than this is a sentence, and no title.
const LONGEST_TITLE: usize = 80;

/// A line's comment, without its sign. One that starts `##` is for the screen alone.
fn comment(line: &str) -> Option<&str> {
    let comment = line.split_once('#')?.1;
    (!comment.starts_with(['#', '!'])).then(|| comment.strip_prefix(' ').unwrap_or(comment).trim_end())
}

/// The first line, if it is a comment that stands alone, or else the file's name; and where the rest starts.
pub fn title(source: &Source) -> (String, usize) {
    let mut lines = source.text.split_inclusive('\n');
    let (first, second) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    let stands_alone = !second.trim_start().starts_with('#') || comment(second).is_none_or(str::is_empty);
    match comment(first).filter(|title| {
        first.trim_start().starts_with('#') && stands_alone && (1..=LONGEST_TITLE).contains(&title.chars().count())
    }) {
        Some(title) => (title.into(), first.len()),
        None => (Path::new(&source.name).file_stem().unwrap_or_default().to_string_lossy().into(), 0),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Line {
    Blank,
    Prose,
    Item,
    Indented,
}

/// The comments in the text between two statements.
pub fn paragraphs(it: &mut Interpreter, medium: &dyn Medium, between: &str) -> Run<String> {
    let mut blocks: Vec<(Line, Vec<&str>)> = Vec::new();
    for line in between.split('\n').map(|line| comment(line).unwrap_or_default()) {
        let (kind, line) = match line.trim_start().strip_prefix("- ") {
            Some(item) => (Line::Item, item),
            None if line.is_empty() => (Line::Blank, line),
            None if line.starts_with([' ', '\t']) => (Line::Indented, line),
            None => (Line::Prose, line),
        };
        match blocks.last_mut() {
            Some((last, lines))
                if *last == kind && kind != Line::Item || (*last, kind) == (Line::Item, Line::Indented) =>
            {
                lines.push(line)
            }
            _ => blocks.push((kind, vec![line])),
        }
    }
    let block = |(kind, lines): &(Line, Vec<&str>)| {
        let mut words = || sentence(it, medium, &lines.iter().map(|line| line.trim()).join(" "));
        Ok(match kind {
            Line::Blank => String::new(),
            Line::Prose => medium.paragraph(&words()?),
            Line::Item => medium.item(&words()?),
            Line::Indented => medium.listing(lines),
        })
    };
    blocks.iter().map(block).collect()
}

/// Backquotes enclose code, and dollar signs a formula, if cgt can read it. All else is text.
pub fn sentence(it: &mut Interpreter, medium: &dyn Medium, mut rest: &str) -> Run<String> {
    let mut sentence = String::new();
    while let Some(at) = rest.find(['`', '$']) {
        let (before, (sign, after)) = (&rest[..at], rest[at..].split_at(1));
        let enclosed = match after.split_once(sign) {
            Some((code, after)) if sign == "`" => Some((medium.code(code), after)),
            Some((text, after)) => formula::of_text(it, medium, text)?.map(|formula| (formula, after)),
            None => None,
        };
        let (marked, after) = enclosed.unwrap_or((medium.text(sign), after));
        (sentence, rest) = (sentence + &medium.text(before) + &marked, after);
    }
    Ok(sentence + &medium.text(rest))
}
