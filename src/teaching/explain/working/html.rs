//! Working as a fragment of HTML.

use super::print::{stretches, whole};
use super::{Figures, Phrase, Working};
use crate::language::eval::kind::FileForm;
use crate::language::render::escape::xml;
use crate::language::render::{Notation, html};
use crate::platform::budget::Computed;
use crate::theory::short::Engine;

fn phrase(engine: &Engine, phrase: &Phrase) -> Computed<String> {
    let marked = |((text, is_words), (latex, _)): ((String, bool), (String, bool))| {
        if is_words { xml(&text) } else { html::math(&text, &latex) }
    };
    let [unicode, latex] = [Notation::Unicode, Notation::Latex].map(|notation| stretches(engine, notation, phrase));
    Ok(unicode?.into_iter().zip(latex?).map(marked).collect())
}

fn table(engine: &Engine, Figures { columns, rows }: &Figures) -> Computed<String> {
    let (mut table, mut is_ruled) = (String::from("<table>\n"), false);
    for row in rows {
        if std::mem::replace(&mut is_ruled, row.is_empty()) {
            table += "<tr class=\"ruled\">";
        } else if !row.is_empty() {
            table += "<tr>";
        }
        for (cell, alignment) in row.iter().zip(columns.chars()) {
            table += &format!("<td class=\"{alignment}\">{}</td>", phrase(engine, cell)?);
        }
        table += if row.is_empty() { "" } else { "</tr>\n" };
    }
    Ok(table + "</table>\n")
}

impl Working {
    /// Its classes are `working`, `math`, `ruled`, and for a cell its letter in [`Figures::columns`].
    pub fn html(&self, engine: &Engine) -> Computed<String> {
        let mut html = String::from("<div class=\"working\">\n");
        for step in &self.steps {
            html += &format!("<p>{}</p>\n", phrase(engine, &step.words)?);
            if let Some(figures) = &step.figures {
                html += &table(engine, figures)?;
            }
            if let Some(exhibit) = &step.exhibit {
                html += &match exhibit.kind().export(FileForm::Html, engine)? {
                    Some(markup) => markup,
                    None => format!("<pre>{}</pre>\n", html::lines(&whole(engine, Notation::Unicode, exhibit)?)),
                };
            }
        }
        Ok(html + "</div>\n")
    }
}
