//! A check as a question on a sheet: its label, its points, and what is asked of its answer.

use super::blanks::{Blank, Layout};
use crate::language::diagnostic::{Diagnostic, Question, Severity, Source, Span};
use crate::language::eval::compile::Compiler;
use crate::language::eval::{Code, Interpreter, Locate, Run, State, Value, display, fail_with_help};
use crate::language::render::Notation;
use crate::language::syntax::Statements;
use crate::language::syntax::tree::{Argument, Expr, Kind};
use crate::theory::number::points::Points;
use unicode_normalization::UnicodeNormalization;

/// Told of each check, and may change its terms.
pub type Examiner = fn(&mut Interpreter, &mut Asked) -> Run<()>;

/// What holds for the checks from here on.
#[derive(Default)]
pub struct Questions {
    pub points: Option<Points>,
    pub are_written: Option<bool>,
    /// Whether the sheet lets a student ask for the right answers.
    pub shows_answers: bool,
    /// Whether answers must be written out whatever the script says.
    pub insists_on_written: bool,
    /// Whether the student has yet to give a name, so that no number can be drawn.
    pub awaits_seed: bool,
    /// How often random numbers have been drawn.
    pub draws: usize,
    /// Whether a claim with a blank has its other parts worked out.
    pub are_tried_out: bool,
    pub examiner: Option<Examiner>,
    /// Told when the statement in hand has failed.
    pub on_error: Option<fn(&mut Interpreter)>,
}

impl State for Questions {
    fn tidy(&mut self, _: &mut dyn FnMut(&Value)) {}
}

/// A check that has been reached.
pub struct Asked {
    /// The whole statement.
    pub span: Span,
    pub question: Question,
    /// `None` if nobody has said. Then a sheet's bare blanks are judged, and nothing else.
    pub is_written: Option<bool>,
    /// What stands in the sheet's blanks, and where those are, if the sheet is known.
    pub answers: Option<Vec<(String, Blank)>>,
    pub layout: Option<Layout>,
}

/// What follows the claim in a check.
pub(super) struct Terms {
    label: Option<Code>,
    points: Option<(Code, Span)>,
    is_written: Option<(Code, Span)>,
    span: Span,
}

pub fn points(value: &Value) -> Run<Points> {
    value.as_number().as_ref().and_then(Points::new).map_or_else(
        || {
            fail_with_help(
                format!("points are a number from 0 to {}, in whole hundredths", Points::MOST),
                "write `points = 2`, or `points = 0.5`",
            )
        },
        Ok,
    )
}

/// A student's name without the differences of case, spacing and encoding that do not make it another.
pub fn folded_name(name: &str) -> String {
    let composed = name.nfc().collect::<String>().replace(['’', '‘', 'ʼ'], "'");
    composed.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What may have been the end of a statement, before a comment was typed in front of it: the rest of its last line,
/// from each comma in a comment.
pub fn commented_endings(source: &Source, end: u32) -> impl Iterator<Item = &str> {
    const LONGEST_COMMENT: usize = 2000;
    let rest = source.text.get(end as usize..).unwrap_or_default();
    let line = rest[..rest.floor_char_boundary(LONGEST_COMMENT)].split(['\n', '\r']).next().unwrap_or_default();
    let comment = if line.trim_start().starts_with('#') { line } else { "" };
    comment.match_indices(',').map(|(at, _)| &comment[at..])
}

/// The label in `ending`, if that is how a check with a plain label ends.
pub fn label_in(ending: &str) -> Option<String> {
    let tree = Statements::new(&format!("check true{ending}"), 0).next()?.tree.ok()?;
    match &tree.kind {
        Kind::Check(_, Some(label), _) if let Kind::Text(label) = &label.kind => Some(label.clone()),
        _ => None,
    }
}

impl Terms {
    pub fn compile(compiler: &mut Compiler, label: Option<&Expr>, settings: &[Argument], span: Span) -> Run<Terms> {
        let label = match label {
            Some(label) => Some(compiler.compile(label)?),
            None => commented_endings(compiler.it.output.source(span), span.end)
                .find_map(label_in)
                .map(|label| Code::Constant(label.into())),
        };
        let mut terms = Terms { label, points: None, is_written: None, span };
        for Argument { name, value } in settings {
            let (name, place) = name.as_ref().map_or(("", value.span), |(name, place)| (name, *place));
            let setting = match name {
                "points" => &mut terms.points,
                "written" => &mut terms.is_written,
                _ => {
                    let error = Diagnostic::new(format!("a check has no setting `{name}`")).at(place);
                    return Err(error.help("it may have `points = 2` and `written = true`").into());
                }
            };
            if setting.replace((compiler.compile(value)?, value.span)).is_some() {
                return fail_with_help(format!("`{name}` is given twice"), "remove one").at(place);
            }
        }
        Ok(terms)
    }

    pub fn ask(&self, it: &mut Interpreter) -> Run<Asked> {
        let label =
            self.label.as_ref().map(|label| label.run(it).and_then(|label| display::text(it, &label, Notation::Text)));
        let label = match label {
            Some(Err(failure)) if failure.is(Severity::Unanswered) => None,
            label => label.transpose()?,
        };
        let own_points = self.points.as_ref().map(|(code, span)| points(&code.run(it)?).at(*span)).transpose()?;
        let is_written = self.is_written.as_ref().map(|(code, span)| code.run(it)?.truth().at(*span)).transpose()?;
        let usual = it.state::<Questions>();
        let mut asked = Asked {
            span: self.span,
            question: Question { label, number: None, points: own_points.or(usual.points) },
            is_written: is_written.or(usual.insists_on_written.then_some(true)).or(usual.are_written),
            answers: None,
            layout: None,
        };
        { usual.examiner }.map_or(Ok(()), |examiner| examiner(it, &mut asked)).map(|()| asked)
    }
}
