//! A check as a question on the page, with its positions drawn, and its answer worked out.

use super::formula::{self, StandIn, StandIns, place};
use super::{Medium, Pages, Vetting, add_exhibits, prose};
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::eval::{Interpreter, Run, Value};
use crate::language::script::preview::quietly;
use crate::language::syntax::Statements;
use crate::language::syntax::tree::{Comparison, Expr, Kind, Link};
use crate::pictures::Drawing;
use crate::pictures::drawing::{Title, Wording};
use crate::pictures::positions::shown;
use crate::search::Position;
use crate::teaching::check::questions::Asked;
use crate::teaching::statements::working_of;
use crate::theory::number::points::Points;
use crate::theory::short::Relation;

/// A position that takes more characters than this to type is called by a letter, which its picture has too.
const LONGEST_CALL: u32 = 36;
/// Lines of room for an answer: for any question, and more for each point, up to a limit.
const ROOM: [usize; 3] = [2, 2, 12];

fn is_blank(it: &Interpreter, expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Name(name) => matches!(it.globals.get(&it.globals.names, name), Some(Value::Unanswered)),
        Kind::Index(list, _) => matches!(list.kind, Kind::Name(_)) && is_blank(it, list),
        kind => matches!(kind, Kind::Unanswered),
    }
}

/// The value of a part of a statement, if it has one by itself.
fn value_of(it: &mut Interpreter, expr: &Expr) -> Run<Option<Value>> {
    match quietly(it, expr) {
        Err(failure) if failure.is(Severity::Error) || failure.is(Severity::Unanswered) => Ok(None),
        value => value.map(Some),
    }
}

/// Finds the calls that make positions, and says whether there are any. Nothing is asked of a position on the way.
fn find_positions<'a>(it: &mut Interpreter, expr: &'a Expr, found: &mut Vec<(&'a Expr, Position)>) -> Run<bool> {
    let (mut parts, mut has_position) = (Vec::new(), false);
    expr.walk(&mut |part| {
        let is_whole = std::ptr::eq(part, expr);
        parts.extend((!is_whole).then_some(part));
        is_whole && !matches!(expr.kind, Kind::Function(_) | Kind::Comprehension(..) | Kind::If(..))
    });
    for part in parts {
        has_position |= it.deeper(|it| find_positions(it, part, found))?;
    }
    let is_candidate = matches!(expr.kind, Kind::Call(..) | Kind::Name(_)) && !has_position;
    let Some(Value::Position(position)) = (if is_candidate { value_of(it, expr)? } else { None }) else {
        return Ok(has_position);
    };
    // A variable's position is drawn where it is defined.
    found.extend(matches!(expr.kind, Kind::Call(..)).then_some((expr, position)));
    Ok(true)
}

fn picture(it: &mut Interpreter, medium: &dyn Medium, position: &Position, title: Title) -> Run<Option<String>> {
    let picture = shown(it, &position.clone().into())?;
    if !picture.has_marks() {
        return Ok(None);
    }
    // A caption may list the moves, which would do the exercise.
    let drawing = Drawing::from(picture).worded(Wording { title, omits_captions: true, omits_coordinates: false });
    Ok(Some(medium.figure(&it.engine, &drawing)?))
}

/// The pictures of an expression's positions.
fn pictures(it: &mut Interpreter, medium: &dyn Medium, expr: &Expr, stand_ins: &mut StandIns) -> Run<Vec<String>> {
    let (mut found, mut pictures) = (Vec::new(), Vec::new());
    find_positions(it, expr, &mut found)?;
    let mut letters = ('A'..='F').map(String::from).filter(|letter| !crate::sheets::free_names(expr).contains(letter));
    for (index, (call, position)) in found.iter().enumerate() {
        let letter = (call.span.end - call.span.start > LONGEST_CALL).then(|| letters.next()).flatten();
        let title = match &letter {
            Some(letter) => Title::Given(letter.as_str().into()),
            None if found[..index].iter().any(|(_, earlier)| earlier == position) => continue,
            None if found.len() > 1 => Title::Usual,
            None => Title::None,
        };
        if let Some(picture) = picture(it, medium, position, title)? {
            pictures.push(picture);
            stand_ins.extend(letter.map(|letter| (place(call.span), StandIn::Name(letter))));
        }
    }
    Ok(pictures)
}

fn definition_of(
    it: &mut Interpreter,
    medium: &dyn Medium,
    name: &str,
    value: &str,
    pictures: &[String],
) -> Run<String> {
    let name = formula::of_text(it, medium, name)?.unwrap_or_else(|| medium.code(name));
    Ok(medium.question("", None, &format!("Let {name} {} {value}.", medium.formula(&|_| Ok("=".into()))?), pictures, 0))
}

/// An assignment, as it was typed.
pub fn definition(it: &mut Interpreter, medium: &dyn Medium, name: &str, value: &Expr) -> Run<String> {
    let (source, mut stand_ins) = (it.output.source(value.span).clone(), StandIns::default());
    let pictures = pictures(it, medium, value, &mut stand_ins)?;
    let value = formula::of_expression(it, medium, &source.text, value, stand_ins)?;
    definition_of(it, medium, name, &value, &pictures)
}

/// An assignment that has drawn random numbers, by what came of it.
pub fn drawn(it: &mut Interpreter, medium: &dyn Medium, name: &str) -> Run<String> {
    let (value, picture) = match it.globals.get(&it.globals.names, name).cloned().unwrap_or_default() {
        Value::Position(position) => (it.written(position.clone()), picture(it, medium, &position, Title::None)?),
        value => (value, None),
    };
    let value = formula::of_value(it, medium, &value)?;
    definition_of(it, medium, name, &value, picture.as_slice())
}

/// Fills in the blank of a claim. Gives the expression whose working is the solution, and words to go before that.
fn solve<'a>(
    it: &mut Interpreter,
    claim: &'a Expr,
    stand_ins: &mut StandIns,
) -> Run<(Vec<&'a Expr>, Option<&'static str>)> {
    const OPEN: Option<&str> = Some("Any answer that makes this true will do.");
    let has_blank = |it: &Interpreter, expr: &Expr| {
        let mut found = false;
        expr.walk(&mut |part| {
            found |= is_blank(it, part);
            true
        });
        found
    };
    let Kind::Compare(first, links) = &claim.kind else {
        return Ok((Vec::new(), OPEN.filter(|_| has_blank(it, claim))));
    };
    let (blank, question, operator) = match &links[..] {
        [blank, last] if blank.is_blank_relation() => {
            let Some((a, b)) = value_of(it, first)?.zip(value_of(it, &last.operand)?) else {
                return Ok((Vec::new(), OPEN));
            };
            let relation = match it.relation(&a, &b)? {
                Relation::Less => Comparison::Less,
                Relation::Equal => Comparison::Equal,
                Relation::Greater => Comparison::Greater,
                Relation::Confused => Comparison::Confused,
            };
            stand_ins.insert(place(blank.span), StandIn::Relation(relation));
            return Ok((vec![first, &last.operand], None));
        }
        [link] if has_blank(it, first) => (&**first, &link.operand, link.operator),
        [link] if link.operator == Comparison::Equal || has_blank(it, &link.operand) => {
            (&link.operand, &**first, link.operator)
        }
        [link] => return Ok((vec![first, &link.operand], None)),
        _ => return Ok((Vec::new(), OPEN.filter(|_| has_blank(it, claim)))),
    };
    let Some(answer) = value_of(it, question)? else { return Ok((Vec::new(), OPEN.filter(|_| has_blank(it, claim)))) };
    let (answer, note) = match operator {
        _ if !has_blank(it, blank) => (None, None),
        Comparison::Equal if is_blank(it, blank) || matches!(blank.kind, Kind::Collection(..)) => (Some(answer), None),
        Comparison::In if is_blank(it, blank) && answer.is_collection() && std::ptr::eq(blank, &**first) => {
            let members: Vec<Value> = it.iterate(&answer)?.take(2).collect();
            let note = [Some("There is none."), None, Some("Any other member will do too.")][members.len()];
            (members.into_iter().next(), note)
        }
        _ => (None, OPEN),
    };
    if let Some(answer) = answer {
        stand_ins.insert(place(blank.span), StandIn::Value(it.printable(&answer)?));
    }
    Ok((vec![question], note))
}

/// The claim of a check that has been reached.
fn claim_of(it: &Interpreter, asked: &Asked) -> Option<Expr> {
    let statements = Statements::new(&it.output.source(asked.span).text, asked.span.source);
    // The check may be inside a loop, whose `end` is no part of it.
    let mut statement = statements.starting_at(asked.span.start).ending_at(asked.span.end).next()?.tree.ok()?;
    match std::mem::replace(&mut statement.kind, Kind::Unanswered) {
        Kind::Check(claim, ..) => Some(*claim),
        _ => None,
    }
}

/// Warns a teacher of a question that asks for a member of an empty set, as some students' numbers may make it.
pub fn vet(it: &mut Interpreter, asked: &mut Asked) -> Run<()> {
    let Vetting(Some(whom)) = it.state() else { return Ok(()) };
    let message = format!("this question has no answer{whom}, since the set is empty");
    if let Some(claim) = claim_of(it, asked)
        && let Kind::Compare(blank, links) = &claim.kind
        && let [Link { operator: Comparison::In, operand, .. }] = &links[..]
        && is_blank(it, blank)
        && let Some(members) = value_of(it, operand)?.filter(Value::is_collection)
        && it.iterate(&members)?.next().is_none()
    {
        let help = "draw numbers that leave it a member, or ask for the whole set with `==`";
        it.output.warn("no answer", Diagnostic::new(message).help(help).at(operand.span));
    }
    Ok(())
}

/// Adds a check of the sheet to the pages.
pub fn write(it: &mut Interpreter, asked: &mut Asked) -> Run<()> {
    let number = crate::sheets::survey::count(it, asked);
    let &mut Pages { medium: Some(medium), has_solutions, sheet, .. } = it.state() else { return Ok(()) };
    let source = it.output.source(asked.span).clone();
    let Some(claim) = &claim_of(it, asked).filter(|_| asked.span.source == sheet) else { return Ok(()) };
    vet(it, asked)?;
    add_exhibits(it, medium)?;
    let mut stand_ins = StandIns::default();
    let pictures = pictures(it, medium, claim, &mut stand_ins)?;
    let (subjects, note) = if has_solutions { solve(it, claim, &mut stand_ins)? } else { Default::default() };
    claim.walk(&mut |part| {
        if is_blank(it, part) {
            stand_ins.entry(place(part.span)).or_insert(StandIn::Blank);
        }
        true
    });
    let mut words = formula::of_expression(it, medium, &source.text, claim, stand_ins)?;
    words.extend(note.map(|note| format!(". {}", medium.text(note))));

    let (pages, points) = (it.state::<Pages>(), asked.question.points);
    (pages.questions, pages.has_points) = (pages.questions + 1, pages.has_points || points.is_some());
    pages.total += points.unwrap_or(Points::ONE);
    let label = asked.question.label.clone().unwrap_or_else(|| format!("{}.", pages.questions));
    let label = medium.strong(&prose::sentence(it, medium, &label)?);
    let whole_points = points.unwrap_or(Points::ONE).json().as_f64().unwrap_or_default().ceil() as usize;
    // There is room beside a picture.
    let room = (ROOM[0] * usize::from(pictures.is_empty()) + ROOM[1] * whole_points).min(ROOM[2]);
    let room = if has_solutions { 0 } else { room };
    let mut text = medium.question(&label, points.map(Points::in_words).as_deref(), &words, &pictures, room);
    let spelt = subjects.iter().map(|subject| formula::with_values(it, subject)).collect::<Run<Vec<_>>>()?;
    let subjects: Vec<&Expr> =
        spelt.iter().zip(subjects).map(|(spelt, typed)| spelt.as_ref().unwrap_or(typed)).collect();
    match working_of(it, &subjects) {
        Ok(Some(working)) => text += &medium.figure(&it.engine, &working)?,
        Err(failure) if !failure.is(Severity::Error) && !failure.is(Severity::Unanswered) => return Err(failure),
        _ => {}
    }
    it.state::<Pages>().add(text, Some(asked.span), number);
    Ok(())
}
