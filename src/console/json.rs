//! Checks and diagnostics as JSON. `docs/command-line.md` gives the shape, which programs rely on.

use crate::diagnostic::{Diagnostic, Severity, Source, Span};
use crate::eval::Check;
use crate::render::escape::json_line;
use serde_json::{Value as Json, json};
use std::sync::Arc;

fn with_place(mut object: Json, span: Option<Span>, sources: &[Arc<Source>]) -> String {
    if let Some(span) = span {
        let source = &sources[span.source as usize];
        let (line, column) = source.line_and_column(span.start as usize);
        (object["file"], object["line"], object["column"]) = (json!(source.name), json!(line), json!(column));
    }
    json_line(&object)
}

pub fn check_json(check: &Check, sources: &[Arc<Source>]) -> String {
    let status = ["passed", "failed", "unanswered"][check.verdict as usize];
    let mut object = json!({"type": "check", "status": status, "label": check.label});
    if let Some([left, right]) = &check.sides {
        (object["left"], object["right"]) = (json!(left), json!(right));
    }
    object["reasons"] = json!(check.reasons);
    with_place(object, Some(check.span), sources)
}

pub fn diagnostic_json(diagnostic: &Diagnostic, sources: &[Arc<Source>]) -> String {
    let (kind, cause) = match diagnostic.severity {
        Severity::Warning => ("warning", "doubt"),
        Severity::Error => ("error", "input"),
        Severity::Limit => ("error", "limit"),
        Severity::Interrupted => ("error", "interrupted"),
        Severity::Unanswered => ("error", "unanswered"),
    };
    let object = json!({"type": kind, "cause": cause, "message": diagnostic.message, "help": diagnostic.help});
    with_place(object, diagnostic.labels.first().map(|(span, _)| *span), sources)
}
