//! Rows of text laid out as a table: aligned for a terminal, and as LaTeX, SVG and CSV.

use super::csv::{self, Cells};
use super::escape::{printable, xml};
use super::{Notation, Writer, latex};
use crate::platform::budget::Computed;
use unicode_width::UnicodeWidthStr;

/// The sizes of an SVG table, in pixels.
const CHARACTER_WIDTH: usize = 9;
const LINE_HEIGHT: usize = 22;
const PADDING: usize = 9;

/// Cells that are already written in the notation wanted. All rows are equally long.
pub struct Layout {
    pub rows: Vec<Vec<String>>,
    /// Whether the first row, and the first column, are headers.
    pub has_top: bool,
    pub has_side: bool,
    /// For each column: words go to the left, and values to the right.
    pub flush_left: Vec<bool>,
}

fn lines(cell: &str) -> impl Iterator<Item = String> {
    cell.lines().map(printable)
}

/// A row as lines of text, since a cell may have several: for each line, a piece of each cell.
fn row_lines(row: &[String]) -> impl Iterator<Item = Vec<String>> {
    let height = row.iter().map(|cell| cell.lines().count()).max().unwrap_or(0).max(1);
    let mut cells: Vec<_> = row.iter().map(|cell| lines(cell)).collect();
    (0..height).map(move |_| cells.iter_mut().map(|cell| cell.next().unwrap_or_default()).collect())
}

impl Layout {
    fn widths(&self) -> Vec<usize> {
        let widest =
            |column: usize| self.rows.iter().flat_map(|row| lines(&row[column])).map(|line| line.width()).max();
        (0..self.flush_left.len()).map(|column| widest(column).unwrap_or(0)).collect()
    }

    /// Writes it in the writer's notation. LaTeX stays on one line, as every result in LaTeX does.
    pub fn write(&self, writer: &mut Writer) -> Computed<()> {
        if writer.notation == Notation::Latex { self.write_tabular(writer, " ") } else { self.write_aligned(writer) }
    }

    fn write_aligned(&self, writer: &mut Writer) -> Computed<()> {
        let (bar, dash, cross) =
            if writer.notation == Notation::Unicode { (" │ ", "─", "─┼─") } else { (" | ", "-", "-+-") };
        let widths = self.widths();
        let joined = |pieces: Vec<String>, after_header: &str, between: &str| match pieces.split_first() {
            Some((header, rest)) if self.has_side => format!("{header}{after_header}{}", rest.join(between)),
            _ => pieces.join(between),
        };
        // After other text, as in a list, the first line would be out of step with the rest.
        let mut is_new_line = writer.text.is_empty() || writer.text.ends_with('\n');
        let mut put = |line: String| {
            writer.push(if std::mem::take(&mut is_new_line) { "" } else { "\n" })?;
            writer.push(line.trim_end())
        };
        for (index, row) in self.rows.iter().enumerate() {
            for line in row_lines(row) {
                let padded = line.iter().enumerate().map(|(column, piece)| {
                    let space = " ".repeat(widths[column] - piece.width());
                    let is_block = row[column].contains('\n');
                    if self.flush_left[column] || is_block { format!("{piece}{space}") } else { space + piece }
                });
                put(joined(padded.collect(), bar, "  "))?;
            }
            if index == 0 && self.has_top {
                put(joined(widths.iter().map(|&width| dash.repeat(width)).collect(), cross, &dash.repeat(2)))?;
            }
        }
        Ok(())
    }

    /// A `tabular`, which needs no package and may stand in text or in a formula. One that is wider than a page is cut
    /// into several, one below another, each with the rows' headers.
    pub fn write_tabular(&self, writer: &mut Writer, line_end: &str) -> Computed<()> {
        let width = |column: usize| {
            latex::COLUMN_GAP + self.rows.iter().map(|row| latex::width(&row[column])).max().unwrap_or(0)
        };
        let (side, mut blocks, mut room) = (Vec::from_iter(self.has_side.then_some(0)), Vec::<Vec<usize>>::new(), 0);
        for column in side.len()..self.flush_left.len() {
            if width(column) > room {
                room = latex::LINE.saturating_sub(side.iter().map(|&side| width(side)).sum());
                blocks.push(side.clone());
            }
            room = room.saturating_sub(width(column));
            blocks.last_mut().into_iter().for_each(|block| block.push(column));
        }
        if blocks.len() < 2 {
            return self.write_block(writer, &Vec::from_iter(0..self.flush_left.len()), line_end);
        }
        writer.push(&format!("\\begin{{tabular}}{{@{{}}l@{{}}}}{line_end}"))?;
        writer.separated(&blocks, &format!(" \\\\ \\\\{line_end}"), |writer, block| {
            self.write_block(writer, block, line_end)
        })?;
        writer.push(&format!("{line_end}\\end{{tabular}}"))
    }

    fn write_block(&self, writer: &mut Writer, block: &[usize], line_end: &str) -> Computed<()> {
        let mut columns: String = block.iter().map(|&column| if self.flush_left[column] { 'l' } else { 'r' }).collect();
        if columns.is_empty() {
            columns.push('r');
        }
        if self.has_side {
            columns.insert(1, '|');
        }
        writer.push(&format!("\\begin{{tabular}}{{{columns}}}{line_end}"))?;
        for (index, row) in self.rows.iter().enumerate() {
            let line = itertools::join(block.iter().map(|&column| &row[column]), " & ");
            // The `\\` before would take either sign for its own argument.
            let guard = if line.trim_start().starts_with(['[', '*']) { "{}" } else { "" };
            let rule = if index == 0 && self.has_top { " \\hline" } else { "" };
            writer.push(&format!("{guard}{line} \\\\{rule}{line_end}"))?;
        }
        writer.push("\\end{tabular}")
    }

    pub fn write_svg(&self, writer: &mut Writer) -> Computed<()> {
        let mut edges = vec![0];
        for width in self.widths() {
            edges.push(edges[edges.len() - 1] + width * CHARACTER_WIDTH + 2 * PADDING);
        }
        let heights: Vec<usize> = self.rows.iter().map(|row| row_lines(row).count() * LINE_HEIGHT).collect();
        let (width, height) = (edges[edges.len() - 1].max(1), heights.iter().sum::<usize>().max(1));
        writer.push(&format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"monospace\" font-size=\"14\" xml:space=\"preserve\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n"
        ))?;
        if self.has_top {
            writer.push(&format!("<path d=\"M0 {}h{width}\" stroke=\"black\"/>\n", heights[0]))?;
        }
        if self.has_side {
            writer.push(&format!("<path d=\"M{} 0v{height}\" stroke=\"black\"/>\n", edges[1]))?;
        }
        let lines = self.rows.iter().flat_map(|row| row_lines(row).map(move |line| (row, line)));
        for (index, (row, line)) in lines.enumerate() {
            let y = index * LINE_HEIGHT + LINE_HEIGHT * 3 / 4;
            for (column, piece) in line.iter().enumerate().filter(|(_, piece)| !piece.is_empty()) {
                let (x, anchor) = if self.flush_left[column] || row[column].contains('\n') {
                    (edges[column] + PADDING, "start")
                } else {
                    (edges[column + 1] - PADDING, "end")
                };
                writer.push(&format!("<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\">{}</text>\n", xml(piece)))?;
            }
        }
        writer.push("</svg>")
    }

    pub fn write_csv(&self, writer: &mut Writer, cells: Cells) -> Computed<()> {
        writer.engine.budget.reserve(self.rows.iter().flatten().map(|cell| 3 * cell.len()).sum())?;
        writer.push(&csv::records(&self.rows, cells))
    }
}
