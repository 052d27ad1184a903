//! Working as text, Unicode, LaTeX and JSON.

use super::{Figures, Phrase, Piece, Step, Working};
use crate::language::eval::{Value, display};
use crate::language::event::Field;
use crate::language::render::{Notation, Writer, escape, latex, superscript};
use crate::language::syntax::symbols;
use crate::platform::budget::Computed;
use crate::theory::short::{Engine, Game, Relation};
use unicode_width::UnicodeWidthStr;

const LINE_WIDTH: usize = 80;
const INDENT: &str = "    ";
/// A game with more names and brackets than this is shown as dots in braces.
const LONGEST_GAME: u64 = 120;

fn formula(writer: &mut Writer, formula: &str) -> Computed<()> {
    formula.chars().try_for_each(|character| match symbols::with_latex(character) {
        Some(star) if character == '*' => writer.value_sign(star),
        // The nim product has no operator in ASCII, so the working names a letter for it.
        Some(product) if character == '⊗' => writer.symbol(["x", product.unicode, product.latex]),
        Some(sign) => writer.sign(sign),
        None => writer.push(character.encode_utf8(&mut [0; 4])),
    })
}

fn game(writer: &mut Writer, game: Game) -> Computed<()> {
    if writer.engine.printed_size(game)? > LONGEST_GAME {
        return formula(writer, "{…}");
    }
    let written = Writer::text_of(writer.engine, writer.notation, |writer| writer.game(game))?;
    writer.symbol([&written, &written, &as_atom(&written)])
}

/// Braces keep LaTeX from spacing a star or a sign as an operator. A long formula goes without, so that it can break.
fn as_atom(formula: &str) -> String {
    const LONGEST_ATOM: usize = 120;
    if latex::width(formula) <= LONGEST_ATOM { format!("{{{formula}}}") } else { formula.into() }
}

fn piece(writer: &mut Writer, piece: &Piece) -> Computed<()> {
    let is_latex = writer.notation == Notation::Latex;
    match piece {
        Piece::Words(words) if is_latex => writer.push(&escape::latex(words)),
        Piece::Code(code) if is_latex => writer.push(&format!("\\mbox{{\\texttt{{{}}}}}", escape::latex(code))),
        Piece::Words(text) | Piece::Code(text) => writer.push(&escape::printable(text)),
        Piece::Formula(text) => formula(writer, text),
        Piece::Spelled([text, unicode, latex]) => writer.symbol([text, unicode, &as_atom(latex)]),
        Piece::Number(x) => writer.number(x),
        Piece::PowerOfTwo(n) => {
            writer.symbol([&format!("2**{n}"), &format!("2{}", superscript(*n)), &format!("2^{{{n}}}")])
        }
        Piece::Game(value) => game(writer, *value),
        Piece::Form(sides) => {
            formula(writer, "{")?;
            for (side, end) in sides.iter().zip([" | ", "}"]) {
                writer.separated(side.iter().copied(), ", ", game)?;
                formula(writer, end)?;
            }
            Ok(())
        }
        Piece::Claim(claim) => {
            let side = |writer: &mut Writer, index: usize| match claim.names[index] {
                Some(name) => formula(writer, name),
                None => game(writer, claim.games[index]),
            };
            side(writer, 0)?;
            let sign = match claim.relation {
                Relation::Less => " < ",
                Relation::Equal => " = ",
                Relation::Greater => " > ",
                Relation::Confused => " ‖ ",
            };
            formula(writer, sign)?;
            side(writer, 1)
        }
    }
}

/// The phrase as stretches of words, and of formulas, each with whether it is words.
pub(super) fn stretches(engine: &Engine, notation: Notation, phrase: &Phrase) -> Computed<Vec<(String, bool)>> {
    let is_words = |piece: &Piece| matches!(piece, Piece::Words(_));
    let stretch = |pieces: &[Piece]| {
        let text = Writer::text_of(engine, notation, |writer| pieces.iter().try_for_each(|each| piece(writer, each)))?;
        Ok((text, is_words(&pieces[0])))
    };
    phrase.0.chunk_by(|a, b| is_words(a) == is_words(b)).map(stretch).collect()
}

/// The same, with each formula of LaTeX between dollars.
fn in_running_text(
    engine: &Engine,
    notation: Notation,
    phrase: &Phrase,
) -> Computed<impl Iterator<Item = (String, bool)>> {
    Ok(stretches(engine, notation, phrase)?.into_iter().map(move |(text, is_words)| match notation {
        Notation::Latex if !is_words => (format!("${}$", latex::breakable(&text)), is_words),
        _ => (text, is_words),
    }))
}

fn on_one_line(engine: &Engine, notation: Notation, phrase: &Phrase) -> Computed<String> {
    Ok(in_running_text(engine, notation, phrase)?.map(|(text, _)| text).collect())
}

/// Lines that break between words, and never inside a formula.
fn wrapped(engine: &Engine, notation: Notation, phrase: &Phrase) -> Computed<Vec<String>> {
    let breakable = |(text, is_words): (String, bool)| if is_words { text.replace(' ', "\n") } else { text };
    let text: String = in_running_text(engine, notation, phrase)?.map(breakable).collect();
    let mut lines: Vec<String> = Vec::new();
    for word in text.lines() {
        match lines.last_mut() {
            Some(line) if line.width() + word.width() < LINE_WIDTH => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    Ok(lines)
}

/// An exhibit as it prints alone, but ready for running text.
pub(super) fn whole(engine: &Engine, notation: Notation, exhibit: &Value) -> Computed<String> {
    let text = Writer::text_of(engine, notation, |writer| display::write_result(writer, exhibit))?;
    Ok(if notation == Notation::Latex && !exhibit.kind().abilities().is_figure { format!("${text}$") } else { text })
}

impl Figures {
    fn cells(&self, engine: &Engine, notation: Notation) -> Computed<Vec<Vec<String>>> {
        self.rows.iter().map(|row| row.iter().map(|cell| on_one_line(engine, notation, cell)).collect()).collect()
    }

    fn is_close(&self, column: usize) -> bool {
        column > 0 && self.columns.get(column - 1..=column) == Some("dd")
    }

    fn lines(&self, engine: &Engine, notation: Notation) -> Computed<Vec<String>> {
        let rows = self.cells(engine, notation)?;
        let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max();
        let widths: Vec<usize> = (0..self.columns.len()).map(|column| width(column).unwrap_or(0)).collect();
        let line = |row: &Vec<String>| {
            let mut line = String::new();
            for (column, (cell, alignment)) in row.iter().zip(self.columns.chars()).enumerate() {
                if widths[column] > 0 {
                    let space = " ".repeat(widths[column] - cell.width());
                    line += if line.is_empty() {
                        ""
                    } else if self.is_close(column) {
                        " "
                    } else {
                        "  "
                    };
                    line.extend(if alignment == 'l' { [cell.as_str(), &space] } else { [&space, cell.as_str()] });
                }
            }
            line.trim_end().to_owned()
        };
        let lines: Vec<String> = rows.iter().map(line).collect();
        let dash = if notation == Notation::Unicode { "─" } else { "-" };
        let rule = dash.repeat(lines.iter().map(|line| line.width()).max().unwrap_or(0));
        let set_in =
            |(row, line): (&Vec<String>, &String)| format!("{INDENT}{}", if row.is_empty() { &rule } else { line });
        Ok(rows.iter().zip(&lines).map(set_in).collect())
    }

    /// For each column, the share of the line that its cells are wrapped to, if they must be; and the size of type.
    fn fitted(&self, cells: &[Vec<String>]) -> (Vec<Option<f64>>, &'static str) {
        const ROOM: usize = latex::LINE * 17 / 20;
        const NARROW: usize = 60;
        let widest =
            |column: usize| cells.iter().filter_map(|row| row.get(column)).map(|cell| latex::width(cell)).max();
        let widths: Vec<usize> = (0..self.columns.len()).map(|column| widest(column).unwrap_or(0)).collect();
        let gaps: usize =
            (0..widths.len()).map(|column| if self.is_close(column) { 3 } else { latex::COLUMN_GAP }).sum();
        let (wide, narrow): (Vec<usize>, Vec<usize>) = widths.iter().partition(|&&width| width > NARROW);
        let (wide_total, fixed) = (wide.iter().sum::<usize>(), gaps + narrow.iter().sum::<usize>());
        if fixed + wide_total <= ROOM || fixed + NARROW * wide.len() > ROOM {
            let size = [(10, ""), (13, "\\footnotesize")]
                .into_iter()
                .find(|(tenths, _)| 10 * (fixed + wide_total) <= tenths * ROOM);
            return (vec![None; widths.len()], size.map_or("\\tiny", |(_, size)| size));
        }
        // Each wide column gets a narrow one's room, and its part of what is left.
        let spare = (ROOM - fixed - NARROW * wide.len()) as f64 / (wide_total - NARROW * wide.len()) as f64;
        let share = |&width: &usize| {
            (width > NARROW).then(|| (NARROW as f64 + spare * (width - NARROW) as f64) / latex::LINE as f64)
        };
        (widths.iter().map(share).collect(), "")
    }

    fn tabular(&self, engine: &Engine) -> Computed<String> {
        let cells = self.cells(engine, Notation::Latex)?;
        let (shares, size) = self.fitted(&cells);
        let column = |(column, alignment)| match alignment {
            'l' => "l",
            _ if self.is_close(column) && size == "\\tiny" => "@{}r",
            _ if self.is_close(column) => "@{\\ }r",
            _ => "r",
        };
        let columns: String = self.columns.chars().enumerate().map(column).collect();
        let cell = |(cell, share): (String, &Option<f64>)| match share {
            Some(share) => format!("\\parbox[t]{{{share:.2}\\linewidth}}{{\\raggedright\\strut {cell}\\strut}}"),
            None => cell,
        };
        // The empty braces keep `\\` from taking a bracket or a star for its own.
        let row = |row: Vec<String>| match row.is_empty() {
            true => "\\hline ".into(),
            false => format!("{{}}{} \\\\ ", itertools::join(row.into_iter().zip(&shares).map(cell), " & ")),
        };
        let rows: String = cells.into_iter().map(row).collect();
        Ok(format!(
            "\\par\\nopagebreak\\smallskip\\quad{{{size}\\begin{{tabular}}{{{columns}}} {rows}\\end{{tabular}}}}"
        ))
    }
}

impl Step {
    pub fn as_field(&self, engine: &Engine) -> Computed<Field> {
        let mut text = on_one_line(engine, Notation::Text, &self.words)?;
        if let Some(exhibit) = &self.exhibit {
            text += &format!("\n{}", whole(engine, Notation::Text, exhibit)?);
        }
        let mut fields = vec![("rule", Field::Text(self.rule.into())), ("text", Field::Text(text))];
        if let Some(figures) = &self.figures {
            let rows = figures.cells(engine, Notation::Text)?.into_iter().filter(|row| !row.is_empty());
            let rows = rows.map(|row| Field::List(row.into_iter().map(Field::Text).collect()));
            fields.push(("rows", Field::List(rows.collect())));
        }
        Ok(Field::Record(fields))
    }
}

impl Working {
    /// In LaTeX it is one line that needs no package: in text some paragraphs, which pages may part, and in a formula a box.
    pub fn write(&self, writer: &mut Writer) -> Computed<()> {
        let (engine, notation) = (writer.engine, writer.notation);
        if notation == Notation::Latex {
            writer.push(r"\relax\ifmmode\vtop\else\par\fi{\hsize=0.95\linewidth\linewidth=\hsize\raggedright ")?;
            writer.separated(&self.steps, "\\par\\smallskip ", |writer, step| {
                writer.push(&on_one_line(engine, notation, &step.words)?)?;
                step.figures.iter().try_for_each(|figures| writer.push(&figures.tabular(engine)?))?;
                step.exhibit.iter().try_for_each(|exhibit| {
                    writer.push(&format!("\\par\\smallskip {}", whole(engine, notation, exhibit)?))
                })
            })?;
            return writer.push("\\par}");
        }
        let mut lines = Vec::new();
        for step in &self.steps {
            lines.extend(wrapped(engine, notation, &step.words)?);
            if let Some(figures) = &step.figures {
                lines.extend(figures.lines(engine, notation)?);
            }
            if let Some(exhibit) = &step.exhibit {
                lines.push(escape::printable_lines(&whole(engine, notation, exhibit)?));
            }
        }
        writer.push(&lines.join("\n"))
    }
}
