//! Diagnostics for people. All use of miette is here, because it must be given short, clean lines.

use super::Style;
use super::escape::{printable, printable_char, printable_lines};
use crate::language::diagnostic::{Diagnostic, Severity, Source, Span};
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceSpan, SpanContents,
};
use std::fmt;
use std::sync::Arc;

/// Characters of a long line that are shown before a label, and in all.
const LEAD: usize = 50;
const WIDTH: usize = 110;
const MAX_MESSAGE: usize = 600;

fn place(sources: &[Arc<Source>], span: Span) -> String {
    let source = &sources[span.source as usize];
    let (line, column) = source.line_and_column(span.start as usize);
    format!("{}:{line}:{column}", printable(&source.name))
}

/// The start of `text`, on one line and safe to print.
pub fn excerpt(text: &str, length: usize) -> String {
    let line = text.split(['\n', '\r']).next().unwrap_or_default();
    let kept = &line[..line.floor_char_boundary(length)];
    printable(kept) + if kept.len() < text.len() { " ..." } else { "" }
}

/// A window on one line of source.
#[derive(Clone, Debug)]
struct Window {
    /// Where its text starts among the windows' texts, laid end to end.
    offset: usize,
    text: String,
    line: usize,
    column: usize,
}

/// A diagnostic with the text that it quotes.
#[derive(Clone, Debug)]
pub struct Report {
    message: String,
    help: Option<String>,
    warning: bool,
    name: String,
    windows: Vec<Window>,
    labels: Vec<LabeledSpan>,
    /// The lines after the help: the calls that led here.
    trailer: String,
}

impl Report {
    fn add_label(&mut self, source: &Source, span: Span, label: &str) {
        let start = source.text.floor_char_boundary(span.start as usize);
        let (line, bytes) = source.line_at(start);
        let start = start.min(bytes.end);
        let end = source.text.ceil_char_boundary(span.end as usize).clamp(start, bytes.end);
        let clean = |text: &str, length: usize| text.chars().take(length).map(printable_char).collect::<String>();
        let before = &source.text[bytes.start..start];
        let lead = before.char_indices().rev().nth(LEAD).filter(|_| bytes.len() > WIDTH);
        let before = lead.map_or_else(|| clean(before, WIDTH), |(at, _)| format!("...{}", clean(&before[at..], WIDTH)));
        let room = WIDTH.saturating_sub(before.chars().count());
        let (marked, rest) = (clean(&source.text[start..end], room), clean(&source.text[start..bytes.end], room));
        let more = if source.text[start..bytes.end].chars().nth(room).is_some() { "..." } else { "" };
        let text = format!("{before}{rest}{more} \n");
        let offset = match self.windows.iter().find(|window| window.line == line) {
            Some(window) if window.text == text => window.offset,
            Some(_) => return,
            None => {
                let offset = self.windows.last().map_or(0, |last| last.offset + last.text.len());
                self.windows.push(Window { offset, text, line, column: source.line_and_column(start).1 });
                offset
            }
        };
        let label = (!label.is_empty()).then(|| printable(label));
        self.labels.push(LabeledSpan::new(label, offset + before.len(), marked.len().max(1)));
    }
}

impl miette::SourceCode for Report {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let window =
            self.windows.iter().rfind(|window| window.offset <= span.offset()).ok_or(MietteError::OutOfBounds)?;
        let whole = (window.offset, window.text.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            window.text.as_bytes(),
            whole,
            window.line - 1,
            window.column - 1,
            0,
        )))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Report {}

impl miette::Diagnostic for Report {
    fn severity(&self) -> Option<miette::Severity> {
        self.warning.then_some(miette::Severity::Warning)
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        self.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn miette::SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}

fn bounded(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(MAX_MESSAGE)];
    printable_lines(kept) + if kept.len() < text.len() { "..." } else { "" }
}

impl Report {
    pub fn of(diagnostic: &Diagnostic, sources: &[Arc<Source>]) -> Report {
        let mut report = Report {
            message: bounded(&diagnostic.message),
            help: diagnostic.help.as_deref().map(bounded),
            warning: diagnostic.severity == Severity::Warning,
            name: String::new(),
            windows: Vec::new(),
            labels: Vec::new(),
            trailer: String::new(),
        };
        for (span, label) in diagnostic.labels.iter().filter(|_| !diagnostic.hides_source) {
            let source = &sources[span.source as usize];
            report.name = printable(&source.name);
            report.add_label(source, *span, label);
        }
        if let Some((span, _)) = diagnostic.labels.first().filter(|_| diagnostic.hides_source) {
            report.trailer += &format!("  at {}\n", place(sources, *span));
        }
        for (index, (call, span)) in diagnostic.calls.iter().enumerate() {
            if index + 1 == diagnostic.calls.len() && diagnostic.calls_omitted > 0 {
                report.trailer += &format!("  ... {} more calls\n", diagnostic.calls_omitted);
            }
            report.trailer += &format!("  in {}, at {}\n", excerpt(call, WIDTH), place(sources, *span));
        }
        if let Some(label) = &diagnostic.question.label {
            report.trailer += &format!("  in question {}\n", excerpt(label, WIDTH));
        }
        report
    }

    /// The whole report, ending in a newline.
    pub fn render(&self, style: Style) -> String {
        let mut theme = if style.unicode { GraphicalTheme::unicode() } else { GraphicalTheme::ascii() };
        theme.styles = if style.colour { miette::ThemeStyles::ansi() } else { miette::ThemeStyles::none() };
        (theme.characters.error, theme.characters.warning) = ("error:".into(), "warning:".into());
        let mut text = String::new();
        let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_links(false);
        if handler.render_report(&mut text, self).is_err() {
            text = format!("error: {}\n", self.message);
        }
        let text: String = text.trim_start_matches('\n').lines().map(|line| format!("{}\n", line.trim_end())).collect();
        text + &self.trailer
    }
}
