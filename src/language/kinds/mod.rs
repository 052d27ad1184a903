//! The kinds of value. Each file says all that is particular to one: its operators, order and promotions, its text in
//! each notation, its JSON, and how it is stored.

mod compact;
pub mod conjecture;
pub mod digraph;
pub mod draws;
pub mod function;
pub mod game;
pub mod genus;
pub mod graph;
pub mod heap_game;
pub mod infinity;
pub mod list;
pub mod loopy;
mod map;
pub mod misere_form;
mod nimber;
mod number;
pub mod ordinal_nimber;
pub mod partizan_form;
pub mod position;
pub mod quotient;
mod range;
pub mod scoring;
mod set;
pub mod surreal;
pub mod table;
#[cfg(test)]
mod tests;
pub mod tex;
pub mod text;
pub mod thermal;
mod words;

use crate::language::diagnostic::Span;
use crate::language::eval::kind::{FileForm, Record};
use crate::language::eval::{Interpreter, Run, Value, display};
use crate::language::event::{Answer, Event, Format};
use crate::language::render::{MAX_TEXT, Notation, Writer, csv};
use crate::platform::budget::Halt;

/// A value as a result, in one format or else in all, and cut to about `limit` bytes.
pub fn answer(it: &mut Interpreter, value: &Value, format: Option<Format>, limit: Option<usize>) -> Run<Answer> {
    let (value, mut answer) = (&it.printable(value)?, Answer::default());
    let limit = limit.filter(|&limit| limit < MAX_TEXT && format != Some(Format::Json));
    let write = |writer: &mut Writer| display::write_result(writer, value);
    // A picture that is too large for TikZ, or for the limit, can still be seen. It goes without its LaTeX and its numbers.
    let is_picture = format.is_none() && value.kind().abilities().is_picture;
    if is_picture {
        let tikz = Writer::shortened(&it.engine, Notation::Latex, limit.unwrap_or(MAX_TEXT), write);
        if matches!(tikz, Ok((_, true)) | Err(Halt::TooLargeForTex)) {
            let written = |notation| Writer::shortened(&it.engine, notation, limit.unwrap_or(MAX_TEXT), write);
            ((answer.text, _), (answer.unicode, _)) = (written(Notation::Text)?, written(Notation::Unicode)?);
            answer.data.kind = value.kind().name();
            return Ok(Answer { svg: value.kind().export(FileForm::Svg, &it.engine)?, ..answer });
        }
        answer.latex = tikz?.0;
    }
    let Answer { text, unicode, latex, is_shortened, .. } = &mut answer;
    for (notation, written) in [(Notation::Text, text), (Notation::Unicode, unicode), (Notation::Latex, latex)] {
        if format.is_none_or(|format| format.notation() == notation) && !(is_picture && notation == Notation::Latex) {
            let is_cut;
            (*written, is_cut) = match limit {
                Some(limit) => Writer::shortened(&it.engine, notation, limit, write)?,
                None => (Writer::text_of(&it.engine, notation, write)?, false),
            };
            *is_shortened |= is_cut;
        }
    }
    if format.is_none_or(|format| format == Format::Json) && !answer.is_shortened {
        answer.data = Record::of(&it.engine, value)?;
    }
    if format.is_none() && !answer.is_shortened {
        answer.svg = value.kind().export(FileForm::Svg, &it.engine)?;
        answer.html = match value.kind().export(FileForm::Html, &it.engine) {
            Err(Halt::TextTooLong) => None,
            html => html?,
        };
        if value.as_object::<table::Table>().is_some() {
            answer.csv = value.kind().export(FileForm::Csv(csv::Cells::Protected), &it.engine)?.map(csv::marked);
        }
    }
    Ok(answer)
}

/// Gives a value as the result of the statement at `span`.
pub fn show(it: &mut Interpreter, value: &Value, limit: Option<usize>, span: Span) -> Run<()> {
    let mut answer = answer(it, value, it.options.format, limit)?;
    if it.options.format == Some(Format::Latex) {
        it.output.warn_of_unset(&answer.latex, "use `--format unicode`");
    }
    answer.line = it.output.source(span).line_at(span.start as usize).0;
    it.output.emit(&Event::Result(answer))
}
