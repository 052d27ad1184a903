//! `period`, `preperiod` and `saltus`: proved where a theorem applies, and otherwise seen and then put to the test.

use super::Call;
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::eval::{Failure, Interpreter, Run, Value};
use crate::language::kinds::heap_game::heap_game;
use crate::language::kinds::quotient::Presented;
use crate::rulesets::heaps::HeapGame;
use crate::rulesets::heaps::periods::{self, Cycle};
use crate::rulesets::quotients::Pretending;
use crate::teaching::subtraction::subtraction_outcomes;
use crate::theory::number::{RBig, UBig};
use itertools::Itertools;

/// The last heaps of the samples of a function in which a period is sought, unless a limit is given.
const SAMPLES: [usize; 4] = [625, 1250, 2500, 5000];
/// A period that is found in n values must hold in so many times n. A word that never repeats can still hold one block
/// over three times running, as the Fibonacci word does.
const CONFIRMATION: usize = 4;

/// A period that is seen, with what the values gain in it.
struct Seen {
    preperiod: usize,
    period: usize,
    saltus: RBig,
}

impl From<Cycle> for Seen {
    fn from(Cycle { preperiod, period, saltus }: Cycle) -> Seen {
        Seen { preperiod, period, saltus: saltus.into() }
    }
}

fn as_values(Cycle { preperiod, period, saltus }: Cycle<UBig>) -> Cycle<Value> {
    Cycle { preperiod: preperiod.into(), period: period.into(), saltus: saltus.into() }
}

pub fn cycle(call: &mut Call) -> Run<Cycle<Value>> {
    let (subject, limit) = (call.arguments[0].clone(), call.optional(1, Call::count)?);
    let mut help = "periods are proved for the rulesets that `subtraction` and `octal` make, and for the outcomes of \
                    `partizan_subtraction`";
    let (seen, length) = match &subject {
        _ if let Some(game) = heap_game(&subject) => {
            help = "so a heap beyond the table is not answered from it; a larger `limit` may prove it, or break it";
            match in_heap_game(call, game)? {
                Ok(proved) => return Ok(as_values(proved)),
                Err(seen) => seen,
            }
        }
        _ if let Some(presented) = subject.as_object::<Presented>() => {
            let Pretending::Heaps(_, _, Some(cycle)) = presented.quotient().pretending else {
                let help = "ask for `misere_quotient(ruleset)`, with no number of heaps";
                return Err(Diagnostic::new("this quotient has no proved period").help(help).blaming(0, None).into());
            };
            return Ok(as_values(cycle.widened()));
        }
        _ if let Some(amounts) = subtraction_outcomes(call.it, &subject)? => {
            let last = limit.unwrap_or(amounts.largest().saturating_mul(8).clamp(1_000_000, 50_000_000));
            let proved = amounts.cycle(last, &call.it.engine.budget, &call.it.solver)?;
            return Ok(as_values(proved.ok_or_else(|| no_period(call, last.into(), None))?.widened()));
        }
        Value::List(_) | Value::Range(_) => in_list(call, limit)?,
        Value::Function(_) | Value::Builtin(_) => in_function(call, &subject, limit)?,
        Value::Object(function) if function.calls_out() => in_function(call, &subject, limit)?,
        other => return Err(call.needs("a heap ruleset such as `kayles`, a function or a list", other, 0)),
    };
    let Seen { preperiod, period, saltus } = seen;
    let warning = Diagnostic::new(format!(
        "the period {period}, with preperiod {preperiod}, is seen {} times in the first {length} values, but is not proved",
        (length - preperiod) / period
    ));
    call.it.output.warn("unproved period", warning.help(help));
    Ok(Cycle { preperiod: preperiod.into(), period: period.into(), saltus: saltus.into() })
}

/// `broken` is the last period that was seen, and did not go on.
fn no_period(call: &Call, last: UBig, broken: Option<usize>) -> Diagnostic {
    let broken =
        broken.map(|period| format!("; one of {period} is seen there, but does not go on")).unwrap_or_default();
    Diagnostic::new(format!("no period was found in the heaps up to {last}{broken}"))
        .severity(Severity::Limit)
        .help(format!("look further with `{}(..., limit = {})`", call.builtin.name, (last * 10u8).max(100u8.into())))
}

/// The period that is proved; or else the one that is seen, and in how many values.
fn in_heap_game(call: &Call, game: &HeapGame) -> Run<Result<Cycle<UBig>, (Seen, usize)>> {
    let (solver, budget) = (&call.it.solver, &call.it.engine.budget);
    let last = match game.cycle(call.optional(1, Call::natural)?, solver, budget)? {
        Ok(proved) => return Ok(Ok(proved)),
        Err(last) => last,
    };
    let seen = game.seen_cycle(&last, solver, budget)?.ok_or_else(|| no_period(call, last.clone(), None))?;
    // Such a table is long already, and one that is four times as long can take hours.
    let is_early = game.seen_cycle(&(&last / CONFIRMATION), solver, budget)? == Some(seen);
    let further = if is_early { last.clone() } else { (&last + 1u8) * CONFIRMATION - 1u8 };
    if !is_early && let Ok(proved) = game.cycle(Some(further.clone()), solver, budget)? {
        let is_same = proved == seen.widened();
        return if is_same { Ok(Ok(proved)) } else { Err(no_period(call, last, Some(seen.period)).into()) };
    }
    if game.seen_cycle(&further, solver, budget)? != Some(seen) {
        return Err(no_period(call, last, Some(seen.period)).into());
    }
    Ok(Err((seen.into(), usize::try_from(further + 1u8).unwrap_or(usize::MAX))))
}

/// A value as the number that may rise from one period to the next, and the rest, which may not. Among impartial values
/// that number is the Grundy value.
fn rising_part(it: &mut Interpreter, value: &Value, are_impartial: bool) -> Run<(RBig, Value)> {
    Ok(match value {
        _ if are_impartial && let Some(heap) = value.as_heap() => (heap.into(), Value::Integer(0)),
        _ if let Some(x) = value.as_number() => (x, Value::Integer(0)),
        Value::Game(game) => (it.engine.rational(game.left_stop()), it.value(game.centred())),
        _ => (RBig::ZERO, value.clone()),
    })
}

fn are_impartial(values: &[Value]) -> bool {
    values.iter().all(|value| value.as_heap().is_some())
}

/// The periods that are seen in the values: one in which they repeat, and one in which they rise or fall.
fn candidates(it: &mut Interpreter, values: &[Value]) -> Run<Vec<Seen>> {
    it.reserve_values(values.len().saturating_mul(12))?;
    let are_impartial = are_impartial(values);
    let parts: Vec<_> = values.iter().map(|value| rising_part(it, value, are_impartial)).try_collect()?;
    let steps = parts.windows(2).map(|pair| (&pair[1].0 - &pair[0].0, [&pair[0].1, &pair[1].1])).collect_vec();
    let rising = periods::seen(&steps, &it.engine.budget)?.map(|Cycle { preperiod, period, .. }| Seen {
        preperiod,
        period,
        saltus: &parts[preperiod + period].0 - &parts[preperiod].0,
    });
    Ok(periods::seen(values, &it.engine.budget)?.map(Seen::from).into_iter().chain(rising).collect())
}

fn in_list(call: &mut Call, limit: Option<usize>) -> Run<(Seen, usize)> {
    let (items, length) = (call.items(0)?, limit.map_or(usize::MAX, |last| last.saturating_add(1)));
    let values: Vec<_> = items.iter().take(length).map(|item| call.it.evaluated(item)).try_collect()?;
    let seen = candidates(call.it, &values)?.into_iter().next().ok_or_else(|| {
        Diagnostic::new(format!("no period was found in these {} values", values.len()))
            .severity(Severity::Limit)
            .help("give more values: the block must be seen twice, and fill the last quarter of the list")
    })?;
    Ok((seen, values.len()))
}

/// The values of a function, as far as they have been needed.
struct Sample<'a> {
    function: &'a Value,
    values: Vec<Value>,
}

impl Sample<'_> {
    fn reach(&mut self, it: &mut Interpreter, last: usize) -> Run<()> {
        for heap in self.values.len()..=last {
            let value = it.call(self.function, [heap.into()]).and_then(|value| it.evaluated(&value))?;
            it.push(&mut self.values, value)?;
        }
        Ok(())
    }

    /// Whether a period that is seen in the first `length` values goes on, which is asked only until it fails.
    fn confirms(&mut self, it: &mut Interpreter, seen: &Seen, length: usize) -> Run<bool> {
        let are_impartial = are_impartial(&self.values[..length]) && !seen.saltus.is_zero();
        for heap in length..length * CONFIRMATION {
            self.reach(it, heap)?;
            let (earlier, rest) = rising_part(it, &self.values[heap - seen.period], are_impartial)?;
            if rising_part(it, &self.values[heap], are_impartial)? != (earlier + &seen.saltus, rest) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Looking further seldom helps with such values, which mostly grow more complicated without end.
    fn advised(&self, mut failure: Failure) -> Failure {
        let is_partizan = self.values.iter().any(|value| matches!(value, Value::Game(_)));
        if let Some(error) = failure.0.as_mut().filter(|error| is_partizan && error.severity == Severity::Limit) {
            let help = "these values are partizan, and need not repeat even where who wins does; for that, ask for \
                        `period(n -> outcome(...))`";
            error.help = Some(help.into());
        }
        failure
    }
}

fn in_function(call: &mut Call, function: &Value, limit: Option<usize>) -> Run<(Seen, usize)> {
    let (mut sample, mut broken) = (Sample { function, values: Vec::new() }, None);
    let lasts = limit.map_or(SAMPLES.to_vec(), |last| vec![last]);
    for &last in &lasts {
        let mut search = || -> Run<Option<Seen>> {
            sample.reach(call.it, last)?;
            for seen in candidates(call.it, &sample.values[..=last])? {
                if sample.confirms(call.it, &seen, last + 1)? {
                    return Ok(Some(seen));
                }
                broken = Some(seen.period);
            }
            Ok(None)
        };
        if let Some(seen) = search().map_err(|failure| sample.advised(failure))? {
            return Ok((seen, (last + 1) * CONFIRMATION));
        }
    }
    Err(sample.advised(no_period(call, lasts[lasts.len() - 1].into(), broken).into()))
}
