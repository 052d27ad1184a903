//! Which of a sheet's questions each check of a submission is.
//!
//! The blank sheet is run once, to *survey* its questions. A check of a submission is then the question that the same
//! statement of the sheet reached after as many others, so no submission can add to the total, or take from it.

use super::comparison::{Comparison, imported_names};
use super::scores::Lines;
use super::{Sheet, copies};
use crate::check::questions::{Asked, Questions};
use crate::diagnostic::{Question, Source, Span};
use crate::eval::{Interpreter, Run, State, Value};
use crate::number::points::Points;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A sheet with more questions than this is a test of a program, and has no marks.
const MOST_QUESTIONS: usize = 100_000;

/// A question as the sheet sets it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Set {
    /// Its statement among those that bear on the marks.
    pub(super) template: usize,
    pub line: usize,
    pub label: Option<String>,
    pub points: Option<Points>,
    pub is_written: bool,
}

/// What running a blank sheet shows.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Survey {
    pub questions: Vec<Set>,
    imported: FxHashSet<String>,
    /// Whether each student has their own numbers.
    pub is_individual: bool,
}

impl Survey {
    /// Whether the sheet asks for more than a count of the checks that pass.
    pub fn has_terms(&self) -> bool {
        self.is_individual || self.questions.iter().any(|question| question.points.is_some() || question.is_written)
    }
}

#[derive(Default)]
struct Surveying(Option<Sheet>, Vec<Set>);

impl State for Surveying {
    fn tidy(&mut self, _: &mut dyn FnMut(&Value)) {}
}

/// Where the outermost statement in hand starts.
fn in_hand(it: &Interpreter) -> u32 {
    it.output.whereabouts.lock().as_ref().map_or(0, |(_, span)| span.start)
}

/// Makes the next run a survey, and gives the text to run. A sheet that needs a name gets one that nobody has.
pub fn begin_survey(it: &mut Interpreter, source: Source) -> Result<Source, Box<crate::diagnostic::Diagnostic>> {
    let source = copies::named(&source, "", it.limits()).unwrap_or(source);
    it.state::<Surveying>().0 = Some(Sheet::read(&source, &it.limits().clone())?);
    it.state::<Questions>().examiner = Some(|it, asked| {
        survey_question(it, asked);
        Ok(())
    });
    Ok(source)
}

/// Counts a check as the next question, if a survey is being made, and gives its number.
pub fn survey_question(it: &mut Interpreter, asked: &Asked) -> Option<usize> {
    let at = in_hand(it);
    let Surveying(Some(sheet), questions) = it.state() else { return None };
    let template = sheet.statements.partition_point(|statement| statement.extent.end <= at);
    let statement =
        sheet.statements.get(template).filter(|it| it.extent.start <= at && questions.len() < MOST_QUESTIONS)?;
    let Question { label, points, .. } = asked.question.clone();
    questions.push(Set { template, line: statement.line, label, points, is_written: asked.is_written });
    Some(questions.len() - 1)
}

/// What the run has shown. `id` is the sheet's number among the sources.
pub fn end_survey(it: &mut Interpreter, sheet: &Sheet, id: usize) -> Survey {
    let imported = imported_names(it.output.sources.get(id + 1..).unwrap_or_default(), it.limits());
    Survey { questions: std::mem::take(&mut it.state::<Surveying>().1), imported, is_individual: sheet.seed.is_some() }
}

/// A submission beside its sheet.
pub struct Marking {
    pub sheet: Sheet,
    survey: Survey,
    submission: Arc<Source>,
    pub comparison: Comparison,
    /// How many checks each fit has reached.
    reached: FxHashMap<usize, usize>,
}

#[derive(Default)]
struct InProgress(Option<Marking>);

impl State for InProgress {
    fn tidy(&mut self, _: &mut dyn FnMut(&Value)) {}
}

impl Marking {
    pub fn new(it: &Interpreter, sheet: Sheet, survey: Survey, submission: &Source) -> Marking {
        let comparison = sheet.compare(submission, 0, &survey.imported, it.limits());
        let submission = Source::new(&submission.name, &submission.text).into();
        Marking { sheet, survey, submission, comparison, reached: FxHashMap::default() }
    }

    /// The submission, as source 0, into which the comparison points.
    pub fn sources(&self) -> [Arc<Source>; 1] {
        [self.submission.clone()]
    }

    pub fn lines(&self) -> Lines {
        let line = |at: u32| self.submission.line_at(at as usize).0;
        let of_fit = |fit: &super::comparison::Fit| {
            let text = self.submission.slice(fit.extent);
            let start = fit.extent.start + crate::syntax::skip_gap(text, 0) as u32;
            Some((line(start)..=line(fit.extent.end), self.question_of(fit.template, 0)?))
        };
        Lines {
            file: self.submission.name.clone(),
            questions: self.comparison.fits.iter().filter_map(of_fit).collect(),
        }
    }

    fn question_of(&self, template: usize, earlier: usize) -> Option<usize> {
        let questions = &self.survey.questions;
        Some(questions.partition_point(|set| set.template < template) + earlier)
            .filter(|&number| questions.get(number).is_some_and(|set| set.template == template))
    }

    /// Has the checks of the next run, which is of the submission, take their terms from the sheet.
    pub fn begin(self, it: &mut Interpreter) {
        it.state::<InProgress>().0 = Some(self);
        it.state::<Questions>().examiner = Some(examine);
    }

    fn examine(&mut self, at: u32, asked: &mut Asked) -> Option<()> {
        let fits = &self.comparison.fits;
        let index = fits.partition_point(|fit| fit.extent.end <= at);
        let fit = fits.get(index).filter(|fit| fit.extent.start <= at)?;
        let earlier = *self.reached.entry(index).and_modify(|count| *count += 1).or_default();
        let number = self.question_of(fit.template, earlier)?;
        let set = &self.survey.questions[number];
        asked.question.label = asked.question.label.take().or(set.label.clone());
        (asked.question.number, asked.is_written) = (fit.is_sound.then_some(number), set.is_written);
        let answers = |fit: &super::comparison::Fit| {
            fit.answers
                .clone()
                .into_iter()
                .zip(self.sheet.statements[fit.template].blanks.iter().map(|(_, blank)| blank.clone()))
        };
        // Where one statement has several checks with blanks of their own, each answers for its own.
        let is_inside = |answer: Span| asked.span.start <= answer.start && answer.start <= asked.span.end;
        let has_own = fit.answers.iter().any(|&answer| is_inside(answer));
        let own = answers(fit).filter(|(answer, _)| !has_own || is_inside(*answer));
        let all = own.chain(fit.needs.iter().flat_map(|&needed| answers(&fits[needed])));
        asked.answers = Some(all.map(|(answer, blank)| (self.submission.slice(answer).trim().into(), blank)).collect());
        Some(())
    }
}

fn examine(it: &mut Interpreter, asked: &mut Asked) -> Run<()> {
    let at = in_hand(it);
    it.state::<InProgress>().0.as_mut().and_then(|marking| marking.examine(at, asked));
    Ok(())
}

/// A warning at the first alteration, now that the submission has run as source `id`, and its imports are known.
pub fn alteration(it: &mut Interpreter, id: usize) -> Option<crate::diagnostic::Diagnostic> {
    let Marking { sheet, survey, submission, .. } = it.state::<InProgress>().0.take()?;
    let mut imported = imported_names(&it.output.sources[id + 1..], it.limits());
    imported.extend(survey.imported);
    sheet.compare(&submission, id as u32, &imported, it.limits()).alteration
}
