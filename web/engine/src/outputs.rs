//! Events as the page shows them.

use crate::page::{self, Message};
use crate::protocol::{Fault, Output, Shown};
use cgt_lang::{Answer, Error, Event, Style};

impl From<Answer> for Shown {
    fn from(answer: Answer) -> Shown {
        let (value_kind, Answer { text, unicode, latex, html, svg, csv, is_shortened, .. }) =
            (answer.kind().into(), answer);
        let html = html.filter(|html| Some(html) != svg.as_ref());
        let svg = svg.filter(|_| html.is_none());
        Shown { text, unicode, latex, html, svg, csv, value_kind, is_shortened }
    }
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
