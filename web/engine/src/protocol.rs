//! What the page asks and is told. `npm run types` writes these as TypeScript, in `src/engine/generated.ts`.

use cgt_lang::{Cause, Choice, Exercise, Filled, Marked, Mover, Prospect, Trace, Verdict, View};
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SheetText {
    pub name: String,
    pub text: String,
    pub student: Option<String>,
    /// Changes when a file that it may import does.
    pub files: String,
}

/// A position: as it was typed or printed, or as the sum of some calls of a ruleset, which is built in unless it `is_own`.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Subject {
    Code(String),
    Drawn { ruleset: String, is_own: bool, calls: Vec<Vec<Argument>> },
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Argument {
    Integer(i32),
    Text(String),
    List(Vec<Argument>),
    /// Its vertices count from 1.
    Graph {
        order: i32,
        edges: Vec<[i32; 2]>,
    },
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum Task {
    Tokens { text: String },
    Unfinished { text: String },
    Entries { name: String },
    Decode { name: String },
    Run { text: String, lines: Vec<String> },
    Replay { text: String, lines: Vec<String> },
    Forget { names: Vec<String> },
    Reset,
    Preview { text: String },
    Complete { before: String },
    Help { word: String },
    View { subject: Subject, most: usize },
    Pointed { code: String, summand: usize, spot: String },
    Measure { code: String, measure: String, is_misere: bool },
    Prospects { code: String, is_misere: bool },
    Best { code: String, mover: Mover, is_misere: bool },
    Likely { code: String, mover: Mover, is_misere: bool },
    Exercise { sheet: SheetText },
    Mark { sheet: SheetText, answers: Vec<String>, hides_answers: bool },
    Fill { sheet: SheetText, answers: Vec<String> },
    Answers { sheet: String, submission: String },
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Output {
    Result(Shown),
    Print { text: String },
    Check { verdict: Verdict, label: Option<String>, details: String },
    Fault(Fault),
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Shown {
    pub text: String,
    pub unicode: String,
    pub latex: String,
    pub html: Option<String>,
    pub svg: Option<String>,
    pub csv: Option<String>,
    pub value_kind: String,
    pub is_shortened: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Fault {
    pub cause: Cause,
    pub message: String,
    pub help: Option<String>,
    pub report: String,
    /// Where it is in the text that was run, if it is there.
    pub extent: Option<[usize; 2]>,
}

/// A token's start and end, its class, and the start and end of its partner.
pub type Token = (usize, usize, String, Option<[usize; 2]>);

/// What each task gives.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", content = "value", rename_all = "lowercase")]
pub enum Done {
    Tokens(Vec<Token>),
    Unfinished(bool),
    Entries(Vec<String>),
    Decode(String),
    /// With the prompt of a game that waits for a move, if one does.
    Run {
        prompt: Option<String>,
        trace: Trace,
        resets: bool,
    },
    Replay(()),
    Forget(()),
    Reset(()),
    Preview(Option<String>),
    /// Each candidate is a text and its label.
    Complete {
        from: usize,
        candidates: Vec<(String, String)>,
    },
    Help(Option<String>),
    View(View),
    Pointed([Vec<Choice>; 2]),
    Measure(Shown),
    Prospects([Prospect; 2]),
    Best(Option<Choice>),
    Likely(Option<Choice>),
    Exercise(Exercise),
    Mark(Marked),
    Fill(String),
    Answers(Filled),
}
