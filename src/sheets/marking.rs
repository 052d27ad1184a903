//! Which of a sheet's questions each check of a submission is.
//!
//! The blank sheet is run once, to *survey* its questions. A check of a submission is then the question that the same
//! statement of the sheet reached after as many others, so no submission can add to the total, or take from it.

use super::Sheet;
use super::comparison::{Comparison, Fit};
use super::scores::Lines;
use super::survey::{Survey, in_hand};
use crate::language::diagnostic::{Source, Span};
use crate::language::eval::{Interpreter, Run, State, Value};
use crate::language::render::escape::quoted;
use crate::search::Provenance;
use crate::teaching::check::questions::{Asked, Questions};
use rustc_hash::FxHashMap;
use std::sync::Arc;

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
    /// Also prepares the submission to run, with each answer as one operand.
    pub fn new(it: &Interpreter, sheet: Sheet, survey: Survey, submission: &mut Source) -> Marking {
        let comparison = sheet.compare(submission, 0, &survey.imported, it.limits());
        submission.cuts = (!comparison.cuts.made.is_empty()).then(|| comparison.cuts.clone());
        let submission = Source::new(&submission.name, &submission.text).into();
        Marking { sheet, survey, submission, comparison, reached: FxHashMap::default() }
    }

    /// The submission, as source 0, into which the comparison points.
    pub fn sources(&self) -> [Arc<Source>; 1] {
        [self.submission.clone()]
    }

    pub fn lines(&self) -> Lines {
        let line = |at: u32| self.submission.line_at(at as usize).0;
        let of_fit = |fit: &Fit| {
            let text = self.submission.slice(fit.extent);
            let start = fit.extent.start + crate::language::syntax::skip_gap(text, 0) as u32;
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
        let questions = it.state::<Questions>();
        questions.examiner = Some(examine);
        questions.on_error = Some(forget_names);
    }

    fn fit_at(&self, at: u32) -> Option<(usize, &Fit)> {
        let index = self.comparison.fits.partition_point(|fit| fit.extent.end <= at);
        Some((index, self.comparison.fits.get(index).filter(|fit| fit.extent.start <= at)?))
    }

    fn text_of(&self, answer: Span) -> String {
        let (text, cuts) = (self.submission.slice(answer), &self.comparison.cuts.made);
        let cut = cuts.binary_search_by_key(&answer.start, |cut| cut.start);
        if cut.is_ok_and(|index| cuts[index].is_text) { quoted(text) } else { text.into() }
    }

    fn examine(&mut self, at: u32, asked: &mut Asked) -> Option<()> {
        let (index, fits) = (self.fit_at(at)?.0, &self.comparison.fits);
        let fit = &fits[index];
        let earlier = *self.reached.entry(index).and_modify(|count| *count += 1).or_default();
        let number = self.question_of(fit.template, earlier)?;
        let set = &self.survey.questions[number];
        asked.question.label = asked.question.label.take().or(set.label.clone());
        (asked.question.number, asked.is_written) = (fit.is_sound.then_some(number), set.is_written);
        let answers = |fit: &Fit| {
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
        asked.answers = Some(all.map(|(answer, blank)| (self.text_of(answer), blank)).collect());
        let place = fit.checks.iter().position(|&start| start == asked.span.start)?;
        asked.layout = self.sheet.statements[fit.template].layouts.get(place)?.clone();
        Some(())
    }
}

fn examine(it: &mut Interpreter, asked: &mut Asked) -> Run<()> {
    let at = in_hand(it);
    it.state::<InProgress>().0.as_mut().and_then(|marking| marking.examine(at, asked));
    Ok(())
}

/// A statement of the sheet that fails leaves its names without values, so that no question is marked on older ones.
fn forget_names(it: &mut Interpreter) {
    let (at, names) = (in_hand(it), it.globals.names.clone());
    let Some(marking) = &it.state::<InProgress>().0 else { return };
    let assigned = marking.fit_at(at).map(|(_, fit)| marking.sheet.statements[fit.template].powers.assigned.clone());
    assigned.iter().flatten().for_each(|name| it.assign(&names, name, Value::Unset, Provenance::UNKNOWN));
}

/// A warning at the first alteration, now that the submission has run as source `id`, and its imports are known.
pub fn alteration(it: &mut Interpreter, id: usize) -> Option<crate::language::diagnostic::Diagnostic> {
    let Marking { sheet, survey, submission, .. } = it.state::<InProgress>().0.take()?;
    let mut imported = survey.imported;
    imported.add(&it.output.sources[id + 1..], it.limits());
    sheet.compare(&submission, id as u32, &imported, it.limits()).alteration
}
