//! Assignments that make a variable's new value from its old one, such as `xs = xs + ys` and `xs = xs[2..]`.
//!
//! Everything is evaluated in the usual order. For the last step alone the variable lets go of its value, which is then
//! changed in place unless something else holds it. That step is all or nothing, so an error can put the value back.

use super::Compiler;
use super::calls::given;
use crate::diagnostic::Span;
use crate::eval::function::apply;
use crate::eval::variables::Place;
use crate::eval::{Code, Interpreter, Locate, Run, Value, operators};
use crate::syntax::tree::{Argument, Expr, Kind, Link, Operator};

/// The tag of a built-in function that can turn its first argument into its result, given the other arguments.
/// Unless it returns true it must leave the value as it was. After false, the function is called as usual.
pub struct InPlace(pub fn(&mut Interpreter, &mut Value, &[Value]) -> Run<bool>);

/// Tries `change` on `value`, which was read from `place`. If that succeeds, the caller must assign the variable.
fn hand_over(
    it: &mut Interpreter,
    place: &Place,
    value: &mut Value,
    change: impl FnOnce(&mut Interpreter, &mut Value) -> Run<bool>,
) -> Run<bool> {
    if !matches!(value, Value::List(_) | Value::Text(_) | Value::Set(_) | Value::Position(..)) {
        return Ok(false);
    }
    // Until a function has assigned the name, the value is that of an outer variable.
    let was_set = !matches!(it.swap(place, Value::Unset), Value::Unset);
    let changed = change(it, value);
    if was_set && !matches!(changed, Ok(true)) {
        it.swap(place, value.clone());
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
                    let (mut whole, slice) = indexing.operands(it)?;
                    match hand_over(it, &place, &mut whole, |it, whole| it.trim(whole, &slice)).at(span)? {
                        true => Ok(whole),
                        false => it.index(&whole, &slice).at(span),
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
        let operands = [first].into_iter().chain(links.iter().map(|link| &link.operand));
        let origins: Vec<_> = operands.map(|operand| self.origin(operand)).collect();
        let (start, links, place) = (self.compile(first)?, self.links(first, links)?, self.assigned_place(name));
        Ok(Code::new(move |it| {
            let (mut total, mut next, mut ahead) = (start.run(it)?, 0, None);
            while let Some(&(operator, ref code, span)) = links.get(next) {
                let index = next;
                let mut operand = ahead.take().map_or_else(|| code.run(it), Ok)?;
                next += 1;
                if let (Value::Integer(a), Value::Integer(b)) = (&mut total, &operand)
                    && let Some(result) = operators::on_words(operator, *a, *b)
                {
                    *a = result;
                    continue;
                }
                // `xs + a + b` is `xs + (a + b)`, which leaves `xs` alone until the last step.
                while operator == Operator::Add
                    && are_joinable(&total, &operand)
                    && let Some((Operator::Add, code, span)) = links.get(next)
                {
                    let more = code.run(it)?;
                    if !are_joinable(&operand, &more) {
                        ahead = Some(more);
                        break;
                    }
                    operand = it.operate(operator, operand, &more).at(*span)?;
                    next += 1;
                }
                let has_reduced = (if index == 0 { &origins[0] } else { &super::Origin::Computed })
                    .spoils(it, operator, &total)
                    || origins[index + 1].spoils(it, operator, &operand);
                let extend = |it: &mut Interpreter, total: &mut Value| it.extend(operator, total, &operand);
                if !(index == 0 && next == links.len() && hand_over(it, &place, &mut total, extend).at(span)?) {
                    total = it.operate(operator, total, &operand).at(span)?;
                }
                total.mark_reduced(has_reduced);
            }
            Ok(total)
        }))
    }

    fn call_in_place(&mut self, name: &str, callee: &Expr, arguments: &[Argument], span: Span) -> Run<Code> {
        let (builtin, callee) = (self.builtin_named(callee), self.compile(callee)?);
        let (site, place) = (self.site(builtin, &given(arguments), span)?, self.assigned_place(name));
        Ok(Code::new(move |it| {
            let (callee, start) = (callee.run(it)?, it.frames.stack.len());
            let mut values: Vec<Value> = site.arguments(it, &callee)?.into_iter().map(|(value, _)| value).collect();
            if let Value::Builtin(builtin) = &callee
                && let Some(InPlace(change)) = builtin.tag()
                && let [first, rest @ ..] = &mut values[..]
                && hand_over(it, &place, first, |it, first| change(it, first, rest))
                    .map_err(|failure| site.locate(it, failure, &callee, start))?
            {
                return Ok(values.swap_remove(0));
            }
            it.frames.stack.extend(values);
            let result = apply(it, &callee, start, &[]).map_err(|failure| site.locate(it, failure, &callee, start));
            it.frames.stack.truncate(start);
            result
        }))
    }
}
