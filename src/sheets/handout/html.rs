//! A handout as one page of HTML, which needs no script and no other file.

use super::{Heading, Medium};
use crate::language::eval::Value;
use crate::language::eval::kind::FileForm;
use crate::language::render::escape::xml;
use crate::language::render::{Notation, html};
use crate::platform::budget::Computed;
use crate::theory::short::Engine;
use itertools::Itertools;

const STYLE: &str = "
body { font: 17px/1.45 Georgia, 'Times New Roman', serif; max-width: 44em; margin: 2em auto; padding: 0 1em;
  color: #000; background: #fff; overflow-wrap: anywhere; }
h1 { font-size: 1.5em; }
p, pre { margin: 0.6em 0; }
pre { white-space: pre-wrap; font-size: 0.85em; }
svg { max-width: 100%; max-height: 17cm; height: auto; vertical-align: bottom; }
article + article { break-before: page; margin-top: 4em; }
section { break-inside: avoid; }
.spread { display: flex; justify-content: space-between; gap: 1em; margin-top: 1.2em; }
.spread > :last-child { flex: none; }
.item { display: list-item; margin: 0.2em 0 0.2em 2em; }
.math { font-family: 'STIX Two Math', 'Cambria Math', 'DejaVu Serif', serif; }
.values { border-collapse: collapse; margin: 0.6em 0; white-space: pre-wrap; }
.values td, .values th { border: 1px solid #999; padding: 0 0.5em; text-align: left; }
.values .r { text-align: right; }
.working { font-size: 0.92em; border-left: 2px solid #999; padding-left: 1em; overflow-x: auto; }
.working table { border-collapse: collapse; margin-left: 1em; overflow-wrap: break-word; }
.working td { padding: 0 0.5em; vertical-align: top; }
.working .r, .working .d { text-align: right; }
.working .d { padding: 0 0.2em; }
.working .ruled td { border-top: 1px solid; }
@media print { body { font-size: 11pt; max-width: none; margin: 0; } article + article { margin-top: 0; } }
";

pub struct Html;

impl Medium for Html {
    fn text(&self, text: &str) -> String {
        xml(text)
    }

    fn code(&self, code: &str) -> String {
        format!("<code>{}</code>", xml(code))
    }

    fn listing(&self, lines: &[&str]) -> String {
        format!("<pre>{}</pre>\n", lines.iter().map(|line| xml(line)).join("\n"))
    }

    fn heading(&self, Heading { title, student, total, has_solutions }: &Heading) -> String {
        let name = student
            .map_or_else(|| if *has_solutions { String::new() } else { format!("Name: {}", "_".repeat(28)) }, xml);
        let (title, solutions) = (xml(title), if *has_solutions { " (solutions)" } else { "" });
        let total = total.map_or(String::new(), |total| format!("Total: {}", total.in_words()));
        format!("<h1>{title}{solutions}</h1>\n<p class=\"spread\"><span>{name}</span><span>{total}</span></p>\n")
    }

    fn notation(&self) -> Notation {
        Notation::Unicode
    }

    fn formula(&self, write: &dyn Fn(Notation) -> Computed<String>) -> Computed<String> {
        Ok(html::math(&write(Notation::Unicode)?, &write(Notation::Latex)?))
    }

    fn strong(&self, words: &str) -> String {
        format!("<strong>{words}</strong>")
    }

    fn paragraph(&self, words: &str) -> String {
        format!("<p>{words}</p>\n")
    }

    fn item(&self, words: &str) -> String {
        format!("<p class=\"item\">{words}</p>\n")
    }

    fn figure(&self, engine: &Engine, figure: &Value) -> Computed<String> {
        Ok(figure.kind().export(FileForm::Html, engine)?.unwrap_or_default())
    }

    fn question(&self, label: &str, points: Option<&str>, claim: &str, pictures: &[String], room: usize) -> String {
        let points = points.map_or(String::new(), |points| format!("[{points}]"));
        let top = if label.is_empty() {
            String::new()
        } else {
            format!("<p class=\"spread\">{label}<span>{points}</span></p>\n")
        };
        format!(
            "<section style=\"padding-bottom: {}em\">\n{top}<p>{claim}</p>\n{}</section>\n",
            room * 3 / 2,
            pictures.concat()
        )
    }

    fn document(&self, title: &str, parts: &[String]) -> String {
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{}</title>\n<style>{STYLE}</style>\n</head>\n<body>\n{}</body>\n</html>\n",
            xml(title),
            parts.iter().map(|part| format!("<article>\n{part}</article>\n")).join("")
        )
    }
}
