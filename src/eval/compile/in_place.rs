//! Assignments that make a variable's new value from its old one, such as `xs = xs + ys` and `xs = xs[2..]`.
//!
//! Everything is evaluated in the usual order. For the last step alone the variable lets go of its value, which is then
//! changed in place unless something else holds it. That step is all or nothing, so an error can put the value back.

use super::Compiler;
use super::calls::given;
use crate::diagnostic::Span;
use crate::eval::provenance::{self, Traced};
use crate::eval::variables::Place;
use crate::eval::{Code, Interpreter, Locate, Run, Value};
use crate::syntax::tree::{Argument, Expr, Kind, Link, Operator};

/// The tag of a built-in function that can turn its first argument into its result, given the other arguments.
/// Unless it returns true it must leave the value as it was. After false, the function is called as usual.
pub struct InPlace(pub fn(&mut Interpreter, &mut Value, &[Value]) -> Run<bool>);

/// Tries `change` on `value`, which was read from `place`. If that succeeds, the caller must assign the variable.
fn hand_over(
    it: &mut Interpreter,
    place: &Place,
    (value, provenance): &mut Traced,
    change: impl FnOnce(&mut Interpreter, &mut Value) -> Run<bool>,
) -> Run<bool> {
    if !matches!(value, Value::List(_) | Value::Text(_) | Value::Set(_) | Value::Position(..)) {
        return Ok(false);
    }
    // Until a function has assigned the name, the value is that of an outer variable.
    let was_set = !matches!(it.clear(place), Value::Unset);
    let changed = change(it, value);
    if was_set && !matches!(changed, Ok(true)) {
        it.store(place, value.clone(), *provenance);
    }
    changed
}

/// Whether `a + b` only joins them, so that it can be put off without moving an error or an effect.
pub(super) fn are_joinable(a: &Value, b: &Value) -> bool {
    matches!(
        (a, b),
        (Value::List(_), Value::List(_)) | (Value::Text(_), Value::Text(_)) | (Value::Set(_), Value::Set(_))
    )
}

pub(super) fn may_assign(kind: &Kind) -> bool {
    matches!(kind, Kind::Assign(..) | Kind::Update(_) | Kind::For(..) | Kind::Import(_))
}

impl Compiler<'_> {
    /// Compiles the value that is assigned to `name`.
    pub(super) fn new_value(&mut self, name: &str, value: &Expr) -> Run<Code> {
        let is_old =
            |expr: &Expr| matches!(&expr.kind, Kind::Name(same) if same == name) && !value.contains(may_assign);
        match &value.kind {
            Kind::Chain(first, links)
                if links.iter().all(|link| matches!(link.operator, Operator::Add | Operator::Subtract))
                    && is_old(first) =>
            {
                self.sum_in_place(name, first, links)
            }
            Kind::Index(collection, index) if matches!(index.kind, Kind::Range(_)) && is_old(collection) => {
                let (indexing, place, span) =
                    (self.indexing(collection, index)?, self.assigned_place(name), value.span);
                Ok(Code::new(move |it| {
                    let (whole, slice) = indexing.operands(it)?;
                    let mut whole = (whole, it.frames.made);
                    match hand_over(it, &place, &mut whole, |it, whole| it.trim(whole, &slice)).at(span)? {
                        true => Ok(whole.0),
                        false => it.index(&whole.0, &slice).at(span),
                    }
                }))
            }
            Kind::Call(callee, arguments)
                if arguments.first().is_some_and(|first| is_old(&first.value))
                    && arguments.iter().all(|argument| argument.name.is_none())
                    && self.builtin_named(callee).is_some_and(|builtin| builtin.tag::<InPlace>().is_some()) =>
            {
                self.call_in_place(name, callee, arguments, value.span)
            }
            _ => self.compile(value),
        }
    }

    fn sum_in_place(&mut self, name: &str, first: &Expr, links: &[Link<Operator>]) -> Run<Code> {
        let (start, links, place) = (self.compile(first)?, self.links(first, links)?, self.assigned_place(name));
        let sites = self.sites(&links);
        Ok(Code::new(move |it| {
            let (mut total, mut next, mut ahead) = (start.traced(it)?, 0, None);
            while let Some(&(operator, ref code, span)) = links.get(next) {
                let index = next;
                let mut operand = ahead.take().map_or_else(|| code.traced(it), Ok)?;
                next += 1;
                if let (Value::Integer(a), Value::Integer(b)) = (&mut total.0, &operand.0)
                    && let Some(result) =
                        provenance::combine_words(operator, [(*a, total.1), (*b, operand.1)], sites[index])
                {
                    (*a, total.1) = result;
                    continue;
                }
                // `xs + a + b` is `xs + (a + b)`, which leaves `xs` alone until the last step.
                while operator == Operator::Add
                    && are_joinable(&total.0, &operand.0)
                    && let Some((Operator::Add, code, span)) = links.get(next)
                {
                    let more = code.traced(it)?;
                    if !are_joinable(&operand.0, &more.0) {
                        ahead = Some(more);
                        break;
                    }
                    operand = it.combine(operator, [operand, more], sites[next]).at(*span)?;
                    next += 1;
                }
                let (is_whole, before) = (index == 0 && next == links.len(), total.1);
                let operate = |it: &mut Interpreter, total: Value, operand: &Value| {
                    let mut total = (total, before);
                    let extend = |it: &mut Interpreter, total: &mut Value| it.extend(operator, total, operand);
                    if is_whole && hand_over(it, &place, &mut total, extend)? {
                        Ok(total.0)
                    } else {
                        it.operate(operator, total.0, operand)
                    }
                };
                total = it.combine_by(operator, [total, operand], sites[index], operate).at(span)?;
            }
            Ok(it.give(total))
        }))
    }

    fn call_in_place(&mut self, name: &str, callee: &Expr, arguments: &[Argument], span: Span) -> Run<Code> {
        let (builtin, callee) = (self.builtin_named(callee), self.compile(callee)?);
        let (site, place) = (self.site(builtin, &given(arguments), span)?, self.assigned_place(name));
        Ok(Code::new(move |it| {
            let (callee, start) = (callee.run(it)?, it.frames.stack.len());
            let (values, given) = site.arguments(it, &callee)?;
            let mut values = values.into_iter().map(|(value, _)| value);
            let (mut first, rest) = ((values.next().unwrap_or_default(), given), values.collect::<Vec<_>>());
            if let Value::Builtin(builtin) = &callee
                && let Some(InPlace(change)) = builtin.tag()
                && hand_over(it, &place, &mut first, |it, first| change(it, first, &rest))
                    .map_err(|failure| site.locate(it, failure, &callee, start))?
            {
                return Ok(it.give(first));
            }
            it.frames.stack.extend([first.0].into_iter().chain(rest));
            let result = site.apply(it, &callee, start, given);
            it.frames.stack.truncate(start);
            result
        }))
    }
}
