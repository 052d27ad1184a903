//! Sheets as forms: their questions as HTML, and marks for answers that are given blank by blank.

use super::{Session, Settings};
use crate::language::diagnostic::{Diagnostic, Source};
use crate::language::event::exercise::{Filled, Grade, Marked, Passage, Standing};
use crate::language::event::{Cause, Error, Event};
use crate::platform::support::paths::folder_of;
use crate::sheets::filling::{self, Gap};
use crate::sheets::handout::{self, Block};
use crate::sheets::marking::Marking;
use crate::sheets::scores::{Mark, Score, Scores};
use crate::sheets::survey::{self, Survey};
use crate::sheets::{Sheet, copies, names};
use crate::teaching::check::questions::Questions;
use rustc_hash::FxHashMap;
use std::path::Path;

/// An exercise sheet, ready to be shown and marked.
///
/// ```
/// let mut session = cgt_lang::Session::new();
/// let exercise = session.exercise("sums.cgt", "# Sums\ncheck ^ + ^ == ?, \"1\", points = 2", None)?;
/// assert_eq!((&*exercise.title, exercise.passages[0].blanks.len()), ("Sums", 1));
/// assert_eq!(session.mark(&exercise, &["^^"])?.earned, "2");
/// # Ok::<(), cgt_lang::Error>(())
/// ```
#[derive(Clone, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Exercise {
    /// Its first comment, or else its name.
    pub title: String,
    /// Whether each student has their own numbers. If so, it has no passages until it is given a name.
    pub is_individual: bool,
    /// Whether it says `questions(show_answers = true)`.
    pub shows_answers: bool,
    /// What to call the file to hand in. It has the student's name in it, if the sheet asks for that.
    pub file_name: String,
    /// All that it says, in order.
    pub passages: Vec<Passage>,
    /// Errors in the sheet itself.
    pub errors: Vec<Error>,
    #[serde(skip)]
    name: String,
    #[serde(skip)]
    text: String,
    #[serde(skip)]
    survey: Survey,
}

fn source(name: &str, text: &str) -> Source {
    let mut source = Source::new(name, text);
    source.path = Some(name.into());
    source
}

fn errors(events: &[Event]) -> impl Iterator<Item = &Error> {
    events.iter().filter_map(|event| match event {
        Event::Error(error) if error.cause() != Cause::Unanswered => Some(error),
        _ => None,
    })
}

/// Each blank goes with the block that shows it, or with the first question that uses it, or else stands alone.
fn passages(sheet: &Sheet, survey: &Survey, blocks: Vec<Block>) -> Vec<Passage> {
    let mut spans: Vec<_> = blocks.iter().map(|block| block.span).collect();
    let passage = |Block { text, question, .. }| Passage { html: text, question, blanks: Vec::new() };
    let mut passages: Vec<_> = blocks.into_iter().map(passage).collect();
    for gap in sheet.gaps() {
        let at = gap.span.start;
        let showing = spans.iter().position(|span| span.is_some_and(|span| (span.start..span.end).contains(&at)));
        let using = || {
            let question = sheet.first_user(&gap, survey)?;
            passages.iter().position(|passage| passage.question == Some(question))
        };
        let place = showing.or_else(using).unwrap_or_else(|| {
            let next = spans.iter().position(|span| span.is_some_and(|span| span.start > at)).unwrap_or(spans.len());
            spans.insert(next, None);
            passages.insert(next, Passage { html: String::new(), question: None, blanks: Vec::new() });
            next
        });
        passages[place].blanks.push(gap.blank);
    }
    passages
}

/// An answer for each gap, and why it cannot stand there, if it cannot.
fn fitted<'a>(sheet: &Source, gaps: &[Gap], answers: &'a [impl AsRef<str>]) -> (Vec<&'a str>, Vec<Option<Error>>) {
    let answer = |gap: &Gap| answers.get(gap.blank.index).map_or("", |answer| answer.as_ref().trim());
    let misfit = |gap: &Gap| Some(answer(gap)).filter(|it| !it.is_empty()).and_then(|it| gap.misfit(sheet, it));
    gaps.iter().map(|gap| (answer(gap), misfit(gap))).unzip()
}

fn grade(score: &Score, event: Option<&Event>) -> Grade {
    let (reasons, expected) = match event {
        _ if score.standing == Standing::Missing => (vec![score.feedback.clone()], None),
        Some(Event::Check(check)) => (check.reasons.clone(), check.correction.clone().map(|[_, expected]| expected)),
        Some(Event::Error(error)) => {
            ([error.message()].into_iter().chain(error.help()).map(Into::into).collect(), None)
        }
        _ => Default::default(),
    };
    let is_cut_short = matches!(event, Some(Event::Error(error)) if error.cause() == Cause::Limit);
    Grade { standing: score.standing, reasons, expected, is_cut_short }
}

impl Session {
    /// Does some work apart from the variables but under the same limits, as `cgt check` would for the file `name`.
    fn apart<T>(&mut self, name: &str, work: impl FnOnce(&mut Session) -> T) -> Result<(T, Vec<Event>), Error> {
        let limits = self.interpreter.limits().clone();
        let mut scratch = Session::within(limits.clone());
        scratch.settings = Settings { keep_going: true, keep_transcript: false, ..self.settings.clone() };
        let folder = limits.host.real_path(folder_of(Path::new(name)));
        (scratch.interpreter.options.silent, scratch.interpreter.options.confined_to) =
            (true, Some(Vec::from_iter(folder)));
        let (done, events) = scratch.overhearing(work);
        limits.metered(|| drop(scratch));
        let interruption = errors(&events).find(|error| error.cause() == Cause::Interrupted).cloned();
        interruption.map_or(Ok((done, events)), Err)
    }

    fn read_sheet(&self, name: &str, text: &str) -> Result<Sheet, Error> {
        let source = source(name, text);
        Sheet::read(&source, self.interpreter.limits()).map_err(|error| Error::of(&error, &[source.into()]))
    }

    /// Sets out a sheet, with the numbers of that `student` if it has `seed(?)`. The variables are neither used nor changed.
    ///
    /// # Errors
    /// If the sheet cannot be read, or a limit is reached in drawing it.
    pub fn exercise(&mut self, name: &str, text: &str, student: Option<&str>) -> Result<Exercise, Error> {
        let (limits, blank) = (self.interpreter.limits().clone(), source(name, text));
        let is_individual = self.read_sheet(name, text)?.seed().is_some();
        let (title, (passages, faults, survey)) = (handout::title(&blank).0, Default::default());
        let stem = name.strip_suffix(".cgt").unwrap_or(name);
        let own = student.filter(|_| is_individual).map(names::file_name).filter(|own| !stem.contains(own));
        let mut exercise = Exercise {
            title,
            is_individual,
            shows_answers: false,
            file_name: own.map_or(format!("{stem}.cgt"), |own| format!("{stem}-{own}.cgt")),
            passages,
            errors: faults,
            name: name.into(),
            text: text.into(),
            survey,
        };
        match student.and_then(|student| copies::named(&blank, student, &limits)) {
            Some(copy) => exercise.text = copy.text,
            None if is_individual => return Ok(exercise),
            None => {}
        }
        let sheet = self.read_sheet(name, &exercise.text)?;
        let (surveyed, events) = self.apart(name, |scratch| {
            scratch.attempt(|it| {
                let (id, source) = (it.output.sources.len(), survey::begin(it, source(name, &exercise.text), "")?);
                let part = handout::part(it, &handout::Html, source, None, false)
                    .map_err(|_| Diagnostic::new("this sheet cannot be set out"))?;
                let survey = survey::end(it, &sheet, id);
                Ok((self::passages(&sheet, &survey, part.blocks), survey, it.state::<Questions>().shows_answers))
            })
        })?;
        (exercise.passages, exercise.survey, exercise.shows_answers) =
            surveyed.map_err(|error| errors(&events).last().cloned().unwrap_or(error))?;
        exercise.errors = errors(&events).cloned().collect();
        Ok(exercise)
    }

    /// The sheet with these answers in its blanks, to hand in. Nothing is run, and only what cannot be read is left out.
    ///
    /// # Errors
    /// If the sheet is too long for the memory that is now allowed.
    pub fn fill(&self, exercise: &Exercise, answers: &[impl AsRef<str>]) -> Result<String, Error> {
        let (blank, sheet) = (source(&exercise.name, &exercise.text), self.read_sheet(&exercise.name, &exercise.text)?);
        let gaps = sheet.gaps();
        let (answers, refusals) = fitted(&blank, &gaps, answers);
        Ok(filling::filled(&blank, &gaps, &answers, &refusals))
    }

    /// The answers that a submission gives to a sheet. Nothing is run.
    ///
    /// ```
    /// let filled = cgt_lang::Session::new().answers_in("seed(?)\ncheck ? == [?]", "seed(\"Al\")\ncheck [1] == [?]")?;
    /// assert!(filled.student.unwrap() == "Al" && filled.answers == ["[1]", ""] && !filled.is_altered);
    /// # Ok::<(), cgt_lang::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the sheet cannot be read.
    pub fn answers_in(&self, sheet: &str, submission: &str) -> Result<Filled, Error> {
        Ok(self.read_sheet("<sheet>", sheet)?.answers_in(&Source::new("", submission), self.interpreter.limits()))
    }

    /// Marks an answer for each [blank](crate::Blank), as `cgt check --sheet` would. An empty one leaves its `?`.
    ///
    /// # Errors
    /// If it is interrupted.
    pub fn mark(&mut self, exercise: &Exercise, answers: &[impl AsRef<str>]) -> Result<Marked, Error> {
        let (blank, sheet) = (source(&exercise.name, &exercise.text), self.read_sheet(&exercise.name, &exercise.text)?);
        let gaps = sheet.gaps();
        let (answers, mut refusals) = fitted(&blank, &gaps, answers);
        loop {
            let (marked, events) = self.mark_script(exercise, filling::filled(&blank, &gaps, &answers, &refusals))?;
            // One error often causes others, so the sheet is marked again without the answer that led to the first.
            let is_filled = |index: usize| !answers[index].is_empty() && refusals[index].is_none();
            let blame = |error: &Error| {
                let place = error.place().filter(|place| place.file == exercise.name)?;
                let is_the_sheets = exercise.errors.iter().any(|own| own.place() == Some(place));
                Some((sheet.culprit(place.line, &is_filled).filter(|_| !is_the_sheets)?, error.clone()))
            };
            let Some((culprit, error)) = errors(&events).find_map(blame) else {
                return Ok(Marked { refusals, ..marked });
            };
            refusals[culprit] = Some(error);
        }
    }

    fn mark_script(&mut self, exercise: &Exercise, script: String) -> Result<(Marked, Vec<Event>), Error> {
        let (sheet, mut submission) =
            (self.read_sheet(&exercise.name, &exercise.text)?, source(&exercise.name, &script));
        let (lines, events) = self.apart(&exercise.name, |scratch| {
            let lines = scratch.attempt(|it| {
                let marking = Marking::new(it, sheet, exercise.survey.clone(), &mut submission);
                let lines = marking.lines();
                marking.begin(it);
                Ok(lines)
            });
            scratch.run_source(|_| Ok(submission));
            lines
        })?;
        let (lines, mut scores, mut first_events) = (lines?, Scores::default(), FxHashMap::default());
        for (event, mark) in events.iter().filter_map(|event| Some((event, Mark::of(event, &lines, false)?))) {
            first_events.entry(mark.number).or_insert(event);
            scores.count(mark);
        }
        let marks = scores.marks(Some(&exercise.survey));
        let grades = marks.questions.iter().enumerate();
        let questions = grades.map(|(number, score)| grade(score, first_events.get(&Some(number)).copied())).collect();
        let (earned, out_of) = (marks.earned.to_string(), marks.out_of.to_string());
        Ok((Marked { script, refusals: Vec::new(), questions, earned, out_of }, events))
    }
}
