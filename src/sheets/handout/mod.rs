//! A sheet as a document: its comments as prose, its checks as questions, and if asked their answers and working.

mod formula;
mod html;
mod latex;
mod prose;
mod question;

use super::template::{free_names, statements};
use crate::language::diagnostic::{Source, Span};
use crate::language::eval::output::Stopped;
use crate::language::eval::{Interpreter, Locate, Run, State, Value};
use crate::language::render::Notation;
use crate::language::script;
use crate::language::syntax::tree::{Expr, Kind, Pattern};
use crate::platform::budget::Computed;
use crate::teaching::check::questions::Questions;
use crate::theory::number::points::Points;
use crate::theory::short::Engine;
use rustc_hash::FxHashSet;

pub use html::Html;
#[cfg(feature = "cli")]
pub use latex::Latex;
pub use prose::title;

/// What stands at the top of one student's pages.
pub struct Heading<'a> {
    pub title: &'a str,
    pub student: Option<&'a str>,
    pub total: Option<Points>,
    pub has_solutions: bool,
}

/// A language for documents. Only the first four, and the title of `document`, take the user's text, and the rest take what those give.
pub trait Medium: Sync {
    fn text(&self, text: &str) -> String;
    fn code(&self, code: &str) -> String;
    /// Lines that keep their spaces.
    fn listing(&self, lines: &[&str]) -> String;
    fn heading(&self, heading: &Heading) -> String;

    fn notation(&self) -> Notation;
    /// The formula that `write` gives in any notation.
    fn formula(&self, write: &dyn Fn(Notation) -> Computed<String>) -> Computed<String>;
    fn strong(&self, words: &str) -> String;
    fn paragraph(&self, words: &str) -> String;
    fn item(&self, words: &str) -> String;
    /// A picture, a table or a working.
    fn figure(&self, engine: &Engine, figure: &Value) -> Computed<String>;
    /// A question and its pictures, which stay on one page with so many lines of room.
    fn question(&self, label: &str, points: Option<&str>, claim: &str, pictures: &[String], room: usize) -> String;
    fn document(&self, title: &str, parts: &[String]) -> String;
}

/// One student's pages.
pub struct Part {
    pub title: String,
    heading: String,
    pub blocks: Vec<Block>,
}

/// Some prose, a definition or a question.
pub struct Block {
    pub text: String,
    /// The definition or the check that it sets out.
    pub span: Option<Span>,
    /// Its number in the survey, if one is being made.
    pub question: Option<usize>,
}

/// The pages so far.
#[derive(Default)]
struct Pages {
    medium: Option<&'static dyn Medium>,
    has_solutions: bool,
    /// The sheet's number among the sources.
    sheet: u32,
    blocks: Vec<Block>,
    questions: usize,
    total: Points,
    has_points: bool,
    /// The names whose values differ from student to student, or from one round of a loop to the next.
    varying: FxHashSet<String>,
    /// The names that are read by definitions which are listed as typed.
    in_listings: FxHashSet<String>,
}

impl Pages {
    fn add(&mut self, text: String, span: Option<Span>, question: Option<usize>) {
        self.blocks.extend((!text.is_empty()).then_some(Block { text, span, question }));
    }
}

impl State for Pages {
    fn tidy(&mut self, _: &mut dyn FnMut(&Value)) {}
}

/// In a run for a teacher, whom the sheet is for, as the end of a sentence.
#[derive(Default)]
struct Vetting(Option<String>);

impl State for Vetting {
    fn tidy(&mut self, _: &mut dyn FnMut(&Value)) {}
}

/// Makes the next run warn of each question that cannot be answered.
#[cfg(feature = "cli")]
pub fn vet_questions(it: &mut Interpreter, student: Option<&str>) {
    *it.state() = Vetting(Some(student.map_or(String::new(), |name| format!(" for `{name}`"))));
    it.state::<Questions>().examiner = Some(question::vet);
}

pub fn document(medium: &dyn Medium, parts: &[Part]) -> String {
    let text = |part: &Part| part.blocks.iter().fold(part.heading.clone(), |text, block| text + &block.text);
    medium.document(parts.first().map_or("", |part| &part.title), &parts.iter().map(text).collect::<Vec<_>>())
}

/// Runs a sheet, and writes its pages.
pub fn part(
    it: &mut Interpreter,
    medium: &'static dyn Medium,
    sheet: Source,
    student: Option<&str>,
    has_solutions: bool,
) -> Result<Part, Stopped> {
    let (source, id) = it.output.add_source(sheet);
    let trees = statements(&source, id, it.limits()).flat_map(|(tree, _)| tree);
    let in_listings = trees.filter(is_listed).flat_map(|tree| free_names(&tree)).collect();
    *it.state() = Pages { medium: Some(medium), has_solutions, sheet: id, in_listings, ..Pages::default() };
    it.state::<Questions>().examiner = Some(question::write);
    let (title, mut written) = prose::title(&source);
    let mut comments = |it: &mut Interpreter, next: Span| {
        let between = source.text.get(written..next.start as usize).unwrap_or_default();
        written = written.max(next.end as usize);
        prose::paragraphs(it, medium, between).map(|prose| it.state::<Pages>().add(prose, None, None)).at(next)
    };
    let reported =
        |it: &mut Interpreter, done: Run<()>| done.map_err(|failure| it.output.report(&failure.into_diagnostic()));
    script::run_each(it, &source, id, &mut |it, tree, run| {
        let prose = comments(it, tree.span);
        reported(it, prose)?;
        let (draws, mut counters) = (it.state::<Questions>().draws, Vec::new());
        tree.walk(&mut |expr| {
            match &expr.kind {
                Kind::For(pattern, ..) | Kind::Assign(pattern, _)
                    if !std::ptr::eq(expr, tree) || matches!(tree.kind, Kind::For(..)) =>
                {
                    pattern.for_each_name(&mut |name| counters.push(name.to_owned()))
                }
                _ => {}
            }
            !matches!(expr.kind, Kind::Function(_))
        });
        it.state::<Pages>().varying.extend(counters.iter().cloned());
        it.output.exhibits = Some(Vec::new());
        run(it)?;
        counters.iter().for_each(|name| _ = it.state::<Pages>().varying.remove(name));
        let has_drawn = it.state::<Questions>().draws > draws;
        let shown = statement(it, medium, tree, has_drawn).at(tree.span);
        reported(it, shown)
    })?;
    let end = source.text.len() as u32;
    let prose = comments(it, Span { source: id, start: end, end });
    reported(it, prose)?;
    let Pages { blocks, total, has_points, .. } = std::mem::take(it.state());
    let heading =
        medium.heading(&Heading { title: &title, student, total: has_points.then_some(total), has_solutions });
    Ok(Part { title, heading, blocks })
}

/// Adds what the statement in hand has printed or shown so far.
fn add_exhibits(it: &mut Interpreter, medium: &dyn Medium) -> Run<()> {
    for line in it.output.exhibits.replace(Vec::new()).unwrap_or_default() {
        let shown = match &line[..] {
            [figure] if figure.kind().abilities().is_figure => medium.figure(&it.engine, figure)?,
            [Value::Text(text)] if text.as_str().contains('\n') => {
                medium.listing(&text.as_str().lines().collect::<Vec<_>>())
            }
            _ => medium.paragraph(
                &line.iter().map(|value| formula::of_value(it, medium, value)).collect::<Run<Vec<_>>>()?.join(" "),
            ),
        };
        it.state::<Pages>().add(shown, None, None);
    }
    Ok(())
}

/// Whether the statement is a definition that is shown as it was typed.
fn is_listed(tree: &Expr) -> bool {
    matches!(&tree.kind, Kind::Assign(pattern, value) if matches!(pattern, Pattern::List(..)) || matches!(value.kind, Kind::Function(_)))
}

/// Adds what a statement that has run gives the reader. Its checks have added themselves.
fn statement(it: &mut Interpreter, medium: &dyn Medium, tree: &Expr, has_drawn: bool) -> Run<()> {
    add_exhibits(it, medium)?;
    let Kind::Assign(pattern, value) = &tree.kind else { return Ok(()) };
    let mut names = Vec::new();
    pattern.for_each_name(&mut |name| names.push(name.to_owned()));
    let varying = &mut it.state::<Pages>().varying;
    let is_function = matches!(value.kind, Kind::Function(_));
    let varies =
        has_drawn || !is_function && value.contains(|kind| matches!(kind, Kind::Name(name) if varying.contains(name)));
    // A number that is drawn is put in wherever its name stands, so it needs no line of its own, unless a listing reads it.
    let is_put_in = varies && names.iter().all(|name| formula::short_value(it, name).is_some());
    let needs_line = names.iter().any(|name| it.state::<Pages>().in_listings.contains(name));
    let shown = match pattern {
        // A variable that is only a blank is a blank wherever it is used.
        _ if is_put_in && !needs_line || matches!(value.kind, Kind::Unanswered) => String::new(),
        _ if has_drawn || is_put_in => {
            names.iter().map(|name| question::drawn(it, medium, name)).collect::<Run<String>>()?
        }
        Pattern::Name(name) if !is_listed(tree) => question::definition(it, medium, name, value)?,
        _ => medium.listing(&it.output.source(tree.span).slice(tree.span).lines().collect::<Vec<_>>()),
    };
    let pages = it.state::<Pages>();
    pages.add(shown, Some(tree.span), None);
    pages.varying.retain(|name| !names.contains(name));
    pages.varying.extend(names.into_iter().filter(|_| is_put_in));
    Ok(())
}
