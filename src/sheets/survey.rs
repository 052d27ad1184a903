//! Running a sheet while it is blank, to find its questions and its own faults.

use super::template::{Imported, Names, statements};
use super::{Sheet, copies};
use crate::language::diagnostic::{Diagnostic, Question, Source};
use crate::language::eval::{Interpreter, State, Value};
use crate::language::script::preview;
use crate::language::syntax::tree::{Clause, Expr, Kind};
use crate::teaching::check::questions::{Asked, Questions};
use crate::theory::number::points::Points;
use serde::{Deserialize, Serialize};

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
    pub is_written: Option<bool>,
}

/// What running a blank sheet shows.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Survey {
    pub questions: Vec<Set>,
    pub(super) imported: Imported,
    /// Whether each student has their own numbers.
    pub is_individual: bool,
}

impl Survey {
    /// Whether the sheet asks for more than a count of the checks that pass.
    pub fn has_terms(&self) -> bool {
        self.is_individual
            || self.questions.iter().any(|question| question.points.is_some() || question.is_written == Some(true))
    }
}

#[derive(Default)]
struct Surveying(Option<Sheet>, Vec<Set>);

impl State for Surveying {
    fn tidy(&mut self, _: &mut dyn FnMut(&Value)) {}
}

/// Where the outermost statement in hand starts.
pub(super) fn in_hand(it: &Interpreter) -> u32 {
    it.output.whereabouts.lock().as_ref().map_or(0, |(_, span)| span.start)
}

/// Makes the next run a survey, and gives the text to run. A sheet that needs a name gets that of this `student`.
pub fn begin(it: &mut Interpreter, source: Source, student: &str) -> Result<Source, Box<Diagnostic>> {
    let source = copies::named(&source, student, it.limits()).unwrap_or(source);
    it.state::<Surveying>().0 = Some(Sheet::read(&source, &it.limits().clone())?);
    it.state::<Questions>().are_tried_out = true;
    it.state::<Questions>().examiner = Some(|it, asked| {
        count(it, asked);
        Ok(())
    });
    Ok(source)
}

/// Counts a check as the next question, if a survey is being made, and gives its number.
pub fn count(it: &mut Interpreter, asked: &Asked) -> Option<usize> {
    let at = in_hand(it);
    let Surveying(Some(sheet), questions) = it.state() else { return None };
    let template = sheet.statements.partition_point(|statement| statement.extent.end <= at);
    let statement =
        sheet.statements.get(template).filter(|it| it.extent.start <= at && questions.len() < MOST_QUESTIONS)?;
    let Question { label, points, .. } = asked.question.clone();
    questions.push(Set { template, line: statement.line, label, points, is_written: asked.is_written });
    Some(questions.len() - 1)
}

/// The names that a statement gives values, at any depth.
fn add_bound_names(statement: &Expr, names: &mut Names) {
    statement.walk(&mut |expr| {
        let mut bind = |name: &str| _ = names.insert(name.into());
        match &expr.kind {
            Kind::Assign(pattern, _) | Kind::For(pattern, ..) => pattern.for_each_name(&mut bind),
            Kind::Function(function) => function.parameters.iter().for_each(|it| it.pattern.for_each_name(&mut bind)),
            Kind::Comprehension(_, _, clauses) => clauses.iter().for_each(|clause| {
                if let Clause::For(pattern, _) = clause {
                    pattern.for_each_name(&mut bind)
                }
            }),
            _ => {}
        }
        true
    });
}

/// Reports the first function that the sheet calls and that nothing defines. A blank may have kept the run from it.
fn report_unknown_function(it: &mut Interpreter, id: usize) {
    let (Some(source), mut bound) = (it.output.sources.get(id).cloned(), Names::default()) else { return };
    let trees: Vec<Expr> = statements(&source, id as u32, it.limits()).flat_map(|(tree, _)| tree).collect();
    let mut callees = Vec::new();
    for tree in &trees {
        add_bound_names(tree, &mut bound);
        tree.walk(&mut |expr| {
            if let (Kind::Call(callee, _), Some((name, _))) = (&expr.kind, expr.as_call()) {
                callees.push((name, &**callee));
            }
            true
        });
    }
    callees.retain(|(name, _)| *name != "explain" && bound.insert((*name).into()));
    if let Some(failure) = callees.iter().find_map(|(_, name)| preview::quietly(it, name).err()) {
        it.output.report(&failure.into_diagnostic());
    }
}

/// What the run has shown. `id` is the sheet's number among the sources.
pub fn end(it: &mut Interpreter, sheet: &Sheet, id: usize) -> Survey {
    if it.output.tally.error_status == 0 {
        report_unknown_function(it, id);
    }
    let mut imported = Imported::default();
    imported.add(it.output.sources.get(id + 1..).unwrap_or_default(), it.limits());
    Survey { questions: std::mem::take(&mut it.state::<Surveying>().1), imported, is_individual: sheet.seed.is_some() }
}
