//! What one file has earned, question by question.

use super::survey::{Set, Survey};
use crate::language::diagnostic::Question;
use crate::language::event::exercise::Standing;
use crate::language::event::{Cause, Event, Verdict};
use crate::language::render::{Style, report};
use crate::theory::number::points::Points;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// A submission can make up labels without end, and a spreadsheet cannot hold them.
const MAX_LABELS: usize = 1000;
pub const LABEL_LENGTH: usize = 200;
const FEEDBACK_LENGTH: usize = 2000;

const MISSING: &str = "This question was not reached, or is not as the sheet has it, or uses something that is not.";

/// What became of one check.
#[derive(Serialize, Deserialize)]
pub struct Mark {
    /// `None` after an error.
    pub verdict: Option<Verdict>,
    pub label: Option<String>,
    pub line: usize,
    /// Which of the sheet's questions it is.
    pub number: Option<usize>,
    pub points: Option<Points>,
    pub feedback: String,
}

/// A submission's name, and the lines that each of the sheet's questions is on. A syntax error there is the question's.
#[derive(Clone, Default)]
pub struct Lines {
    pub(super) file: String,
    pub(super) questions: Vec<(RangeInclusive<usize>, usize)>,
}

impl Mark {
    /// What an event says of a question, if anything.
    pub fn of(event: &Event, lines: &Lines, wants_feedback: bool) -> Option<Mark> {
        let (verdict, Question { label, mut number, points }, place) = match event {
            Event::Check(check) => (Some(check.verdict), check.question.clone(), &check.place),
            Event::Error(error) if error.cause() != Cause::Unanswered => {
                (None, error.question().clone(), error.place()?)
            }
            _ => return None,
        };
        if verdict.is_none() && number.is_none() && place.file == lines.file {
            number = lines.questions.iter().find(|(lines, _)| lines.contains(&place.line)).map(|(_, number)| *number);
        }
        let mut feedback = match event {
            Event::Check(check) if wants_feedback && check.verdict != Verdict::Passed => check.report(Style::default()),
            Event::Error(error) if wants_feedback => error.report(Style::default()),
            _ => String::new(),
        };
        feedback.truncate(feedback.floor_char_boundary(FEEDBACK_LENGTH));
        let label = label.map(|label| report::excerpt(&label, LABEL_LENGTH));
        let is_question = verdict.is_some() || number.is_some() || label.is_some();
        is_question.then_some(Mark { verdict, label, line: place.line, number, points, feedback })
    }
}

/// A question, or without a sheet all the checks that have one label.
#[derive(Clone)]
pub struct Score {
    /// Its label, or else its line.
    pub name: String,
    pub has_label: bool,
    pub standing: Standing,
    /// `None` unless it has been answered, and has run.
    pub earned: Option<Points>,
    pub worth: Points,
    pub feedback: String,
}

impl Score {
    fn new(label: Option<&str>, line: usize, points: Option<Points>, standing: Standing, feedback: &str) -> Score {
        let worth = points.unwrap_or(Points::ONE);
        let earned = match standing {
            Standing::Passed => Some(worth),
            Standing::Failed => Some(Points::default()),
            _ => None,
        };
        let name = label.map_or_else(|| format!("line {line}"), |label| report::excerpt(label, LABEL_LENGTH));
        Score { name, has_label: label.is_some(), standing, earned, worth, feedback: feedback.into() }
    }

    pub fn add(&mut self, more: Score) {
        self.worth += more.worth;
        self.earned = [self.earned, more.earned].into_iter().flatten().reduce(|a, b| [a, b].into_iter().sum());
        if more.standing > self.standing {
            (self.standing, self.feedback) = (more.standing, more.feedback);
        }
    }
}

/// The marks as they arrive.
#[derive(Default)]
pub struct Scores {
    by_name: IndexMap<(bool, String), Score>,
    by_number: FxHashMap<usize, (Standing, String)>,
    earned: Points,
    worth: Points,
    has_points: bool,
}

/// A file's marks in the end.
pub struct Marks {
    pub questions: Vec<Score>,
    pub earned: Points,
    pub out_of: Points,
    /// Whether there is a sheet or there are points, so that marks say more than counts do.
    pub are_shown: bool,
}

impl Marks {
    /// Takes away all that has been earned.
    pub fn forfeit(&mut self, reason: &str) {
        self.earned = Points::default();
        for score in &mut self.questions {
            (score.standing, score.earned, score.feedback) = (Standing::Missing, None, reason.into());
        }
    }
}

impl Scores {
    pub fn count(&mut self, mark: Mark) {
        let standing = mark.verdict.map_or(Standing::Error, Standing::from);
        let score = Score::new(mark.label.as_deref(), mark.line, mark.points, standing, &mark.feedback);
        (self.has_points, self.worth) =
            (self.has_points || mark.points.is_some(), [self.worth, score.worth].into_iter().sum());
        self.earned += score.earned.unwrap_or_default();
        let has_room = self.by_name.len() < MAX_LABELS * (1 + usize::from(score.has_label));
        match self.by_name.entry((score.has_label, score.name.clone())) {
            indexmap::map::Entry::Occupied(known) => known.into_mut().add(score),
            indexmap::map::Entry::Vacant(place) if has_room => _ = place.insert(score),
            _ => {}
        }
        if let Some(number) = mark.number {
            self.by_number.entry(number).or_insert((standing, mark.feedback));
        }
    }

    pub fn marks(self, sheet: Option<&Survey>) -> Marks {
        let Some(sheet) = sheet else {
            let (mut labels, mut questions) = (0, self.by_name.into_values().collect::<Vec<_>>());
            questions.retain(|score| {
                labels += usize::from(score.has_label);
                labels <= MAX_LABELS
            });
            return Marks { questions, earned: self.earned, out_of: self.worth, are_shown: self.has_points };
        };
        let score = |(number, set): (usize, &Set)| {
            let (standing, feedback) =
                self.by_number.get(&number).map_or((Standing::Missing, MISSING), |(it, words)| (*it, words));
            Score::new(set.label.as_deref(), set.line, set.points, standing, feedback)
        };
        let questions: Vec<Score> = sheet.questions.iter().enumerate().map(score).collect();
        let (earned, out_of) =
            (questions.iter().filter_map(|it| it.earned).sum(), questions.iter().map(|it| it.worth).sum());
        Marks { questions, earned, out_of, are_shown: true }
    }
}
