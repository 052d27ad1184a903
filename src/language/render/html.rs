//! Pieces of HTML. Each formula is given in Unicode, and carries its LaTeX for a page that can set it.

use super::Writer;
use super::escape::xml;
use super::table::Layout;
use crate::platform::budget::Computed;
use itertools::Itertools;

pub fn math(unicode: &str, latex: &str) -> String {
    format!("<span class=\"math\" data-latex=\"{}\">{}</span>", xml(latex).replace('"', "&quot;"), xml(unicode))
}

/// Text of any number of lines.
pub fn lines(text: &str) -> String {
    text.lines().map(xml).join("\n")
}

impl Layout {
    /// The cells must be HTML already. The table has the class `values`, and a cell `l` or `r` for its side.
    pub fn write_html(&self, writer: &mut Writer) -> Computed<()> {
        writer.push("<table class=\"values\">\n")?;
        for (index, row) in self.rows.iter().enumerate() {
            writer.push("<tr>")?;
            for (column, cell) in row.iter().enumerate() {
                let (tag, scope) = match (index == 0 && self.has_top, column == 0 && self.has_side) {
                    _ if cell.is_empty() => ("td", ""),
                    (true, _) => ("th", " scope=\"col\""),
                    (_, true) => ("th", " scope=\"row\""),
                    _ => ("td", ""),
                };
                let side = if self.flush_left[column] { 'l' } else { 'r' };
                writer.push(&format!("<{tag}{scope} class=\"{side}\">{cell}</{tag}>"))?;
            }
            writer.push("</tr>\n")?;
        }
        writer.push("</table>\n")
    }
}
