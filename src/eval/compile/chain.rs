//! Operators of one level, applied from the left.

use super::{Compiler, as_written};
use crate::diagnostic::Span;
use crate::eval::provenance::{self, Traced};
use crate::eval::{Code, Interpreter, Locate, Run, Value, advice};
use crate::position::Provenance;
use crate::syntax::tree::{Expr, Link, Operator};

struct Chain {
    start: Code,
    links: Vec<(Operator, Code, Span)>,
    /// For each link, its provenance, and where it has a `^` that might have been meant as an up.
    sites: Vec<Provenance>,
    carets: Vec<Option<Span>>,
    may_keep_form: bool,
}

impl Compiler<'_> {
    pub(super) fn chain(&mut self, first: &Expr, links: &[Link<Operator>]) -> Run<Code> {
        let carets = links.iter().map(|link| self.run_together_caret(link)).collect();
        let (start, links, may_keep_form) = (self.compile(first)?, self.links(first, links)?, self.may_keep_form);
        let chain = Chain { start, sites: self.sites(&links), links, carets, may_keep_form };
        Ok(match may_keep_form {
            true => Code::new(move |it| chain.start.traced(it).and_then(|first| chain.rest(it, first, 0, None))),
            false => Code::new(move |it| chain.on_words(it)),
        })
    }
}

/// A machine integer, or else any value. Copying a `Value` that has just been written stalls the processor.
#[inline(always)]
fn word_of(code: &Code, it: &mut Interpreter, other: &mut Option<Traced>) -> Run<Option<(i64, Provenance)>> {
    if let Some(word) = code.word(it) {
        return Ok(Some(word));
    }
    let result = code.run(it);
    if let Ok(Value::Integer(n)) = result {
        // An integer owns nothing, and forgetting it saves a call.
        std::mem::forget(result);
        return Ok(Some((n, code.road(it))));
    }
    *other = Some(provenance::settled((result?, code.road(it))));
    Ok(None)
}

impl Chain {
    /// Works on machine integers for as long as it can.
    #[inline(always)]
    fn on_words(&self, it: &mut Interpreter) -> Run<Value> {
        let (mut other, traced) = (None, |(n, provenance)| (Value::Integer(n), provenance));
        let Some(mut total) = word_of(&self.start, it, &mut other)? else {
            return self.rest(it, other.unwrap_or_default(), 0, None);
        };
        for (index, ((operator, code, _), site)) in self.links.iter().zip(&self.sites).enumerate() {
            let operand = word_of(code, it, &mut other)?;
            match operand.and_then(|operand| provenance::combine_words(*operator, [total, operand], *site)) {
                Some(result) => total = result,
                None => return self.rest(it, traced(total), index, operand.map(traced).or(other)),
            }
        }
        std::mem::forget(other);
        it.frames.made = total.1;
        Ok(Value::Integer(total.0))
    }

    /// Goes on from the link at `first`, whose operand may have been worked out `ahead`.
    #[inline(never)]
    fn rest(&self, it: &mut Interpreter, mut total: Traced, first: usize, mut ahead: Option<Traced>) -> Run<Value> {
        for (index, &(operator, ref code, span)) in self.links.iter().enumerate().skip(first) {
            let (operand, site) = (ahead.take().map_or_else(|| code.traced(it), Ok)?, self.sites[index]);
            if let Some(caret) = self.carets[index] {
                advice::doubt_caret(&total.0, &operand.0).at(caret)?;
            }
            total = match self.may_keep_form && it.frames.as_written {
                true => it.combine_by(operator, [total, operand], site, |it, a, b| {
                    as_written::operate_as_written(it, operator, a, b)
                }),
                false => it.combine(operator, [total, operand], site),
            }
            .at(span)?;
        }
        Ok(it.give(total))
    }
}
