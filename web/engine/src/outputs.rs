//! Events as the page shows them.

use crate::page::{self, Message};
use cgt_lang::{Answer, Cause, Error, Event, Style, Verdict};
use serde::Serialize;

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Output {
    Result(Shown),
    Print { text: String },
    Check { verdict: Verdict, label: Option<String>, details: String },
    Fault(Fault),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Shown {
    text: String,
    unicode: String,
    latex: String,
    html: Option<String>,
    svg: Option<String>,
    csv: Option<String>,
    value_kind: String,
    is_shortened: bool,
}

impl From<Answer> for Shown {
    fn from(Answer { text, unicode, latex, html, svg, csv, value, is_shortened, .. }: Answer) -> Shown {
        let html = html.filter(|html| Some(html) != svg.as_ref());
        let svg = svg.filter(|_| html.is_none());
        Shown { text, unicode, latex, html, svg, csv, value_kind: value.kind().into(), is_shortened }
    }
}

#[derive(Serialize)]
pub struct Fault {
    cause: Cause,
    message: String,
    help: Option<String>,
    report: String,
    /// Where it is in the text that was run, if it is there.
    extent: Option<[usize; 2]>,
}

/// A place in bytes as one in JavaScript's units.
pub fn units(text: &str, byte: usize) -> usize {
    text[..text.floor_char_boundary(byte)].encode_utf16().count()
}

/// A page has no command line.
fn without_options(advice: &str) -> String {
    advice
        .replace(", or allow more with --max-memory", "")
        .replace("allow more with --timeout", "ask for something smaller")
}

impl Fault {
    /// `source` is the name and the text of what was run.
    pub fn new(error: &Error, source: Option<[&str; 2]>) -> Fault {
        let source = source.filter(|[name, _]| error.place().is_some_and(|place| place.file == *name));
        Fault {
            cause: error.cause(),
            message: error.message().into(),
            help: error.help().map(without_options),
            report: without_options(&error.report(Style::default())),
            extent: source.zip(error.extent()).map(|([_, text], at)| [at.start, at.end].map(|at| units(text, at))),
        }
    }
}

impl Output {
    pub fn of(event: &Event, source: [&str; 2]) -> Option<Output> {
        Some(match event {
            Event::Result(answer) => Output::Result(answer.clone().into()),
            Event::Print { text } => Output::Print { text: text.clone() },
            Event::Check(check) => {
                let report = check.report(Style::default());
                let details = report.lines().skip(1).map(str::trim_start).collect::<Vec<_>>().join("\n");
                Output::Check { verdict: check.verdict, label: check.label.clone(), details }
            }
            Event::Error(error) | Event::Warning(error) => Output::Fault(Fault::new(error, Some(source))),
            _ => return None,
        })
    }

    pub fn send(self) {
        page::send(&Message::Output { output: self });
    }
}
