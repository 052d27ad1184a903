//! An error on its way out: it gets its place and its trace, unless a handler catches it.

use super::Fiber;
use crate::language::diagnostic::{Blame, Severity, Span, Subject};
use crate::language::eval::bytecode::{CallSite, Catch, Label};
use crate::language::eval::compile::outcome_names::hidden_outcome_in;
use crate::language::eval::{Builtin, Failure, Interpreter, Run, Value, display};
use crate::language::syntax::place_in_string;
use std::sync::Arc;

impl Fiber {
    /// Leaves frames until one catches the error. The frame at `floor` stays, and its handlers count from `entry` on.
    #[cold]
    pub(super) fn unwind(&mut self, it: &mut Interpreter, floor: usize, entry: Label, mut failure: Failure) -> Run<()> {
        loop {
            let (closure, is_last) = (self.frame().handle.closure().clone(), self.frames.len() == floor);
            let (chunk, at) = (&closure.function.chunk, self.frame().next.saturating_sub(1));
            failure = failure.or_at(chunk.spans[at as usize]);
            let Some(error) = &mut failure.0 else { return Err(failure) };
            let is_blank = error.severity == Severity::Unanswered;
            let is_ordinary = error.severity == Severity::Error && error.subject != Some(Subject::Effect);
            let mut r = self.registers();
            for handler in
                chunk.handlers.iter().filter(|it| (it.start..it.end).contains(&at) && (!is_last || it.start >= entry))
            {
                let held = &mut r[handler.register].0;
                match handler.catch {
                    Catch::Blank if is_blank => *held = Value::Unanswered,
                    Catch::Options if is_blank || is_ordinary => {
                        *held = Value::Broken(Arc::new((std::mem::take(held), std::mem::take(error))));
                    }
                    Catch::Settled
                        if (is_blank || is_ordinary)
                            && (held.list_length() == Some(1) || matches!(held, Value::Truth(_)))
                            && !matches!(r[handler.register + 1].0, Value::Truth(false)) => {}
                    _ => continue,
                }
                self.frame().next = handler.end;
                return Ok(());
            }
            if is_ordinary
                && (!is_last || entry == 0)
                && let Some(place) = error.calls.last().map(|call| call.1).or(error.labels.first().map(|at| at.0))
                && let Some(note) = hidden_outcome_in(it, r.slots(), &chunk.outcome_names, place)
            {
                error.help = Some(error.help.iter().fold(note, |note, help| format!("{note}. Otherwise, {help}")));
            }
            if is_last {
                return Err(failure);
            }
            if self.frame().is_iterated {
                error.blame = None;
                self.iterations.pop();
            } else {
                let (function, is_outermost) = (&closure.function, it.frames.depth == 1);
                let span = self.frames[self.frames.len() - 2].site().1.span;
                let arguments =
                    &self.slots[self.frames[self.frames.len() - 1].base as usize..][..function.parameters.len()];
                let call = || display::brief_call(it, function.title(), arguments.iter().map(|(value, _)| value));
                error.add_call(call, span, is_outermost);
            }
            self.leave(it, None)?;
        }
    }
}

impl CallSite {
    /// Points an error at the argument at fault, or else at the call.
    #[cold]
    pub(super) fn locate(&self, it: &Interpreter, mut failure: Failure, builtin: Option<&Builtin>) -> Failure {
        let blame = failure.0.as_mut().and_then(|error| error.blame.take());
        failure.or_at(blame.and_then(|blame| self.blamed(it, blame, builtin)).unwrap_or(self.span))
    }

    fn blamed(&self, it: &Interpreter, blame: Blame, builtin: Option<&Builtin>) -> Option<Span> {
        let positional = self.written.len() - self.names.len();
        let written = match builtin {
            Some(builtin) if blame.argument >= positional => {
                let name = builtin.parameter_names().nth(blame.argument)?;
                &self.written[positional + self.names.iter().position(|given| given == name)?]
            }
            _ => self.written.get(blame.argument)?,
        };
        let part = blame.part.and_then(|part| match written.is_string {
            true => {
                let span = written.span;
                let place = place_in_string(it.output.source(span).slice(span), part)?;
                Some(Span { start: span.start + place.start as u32, end: span.start + place.end as u32, ..span })
            }
            false => written.members.get(part).copied(),
        });
        Some(part.unwrap_or(written.span))
    }
}
