//! What a run bound and read, so that a front end can bring its variables back, and tell which results are stale.

use super::Session;
use crate::builtins::general::Random;
use crate::language::diagnostic::{Severity, Source};
use crate::language::eval::{Interpreter, Value};
use crate::language::event::Error;
use crate::language::script::import;
use crate::search::Provenance;
use crate::teaching::check::questions::Questions;
use crate::theory::number::points::Points;
use itertools::Itertools;

/// What a session keeps besides variables is traced under these names, which no variable can have.
const RANDOM: &str = "the seeded numbers";
const TERMS: &str = "the terms of questions";
/// Each report looks at every variable, so a long script has them only for so many of its statements.
const MOST_REPORTS: usize = 100;

/// What a run did with the variables. See [`Session::run_traced`].
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Trace {
    /// The names whose earlier values it may have used, or whose lack of a value.
    pub read: Vec<String>,
    /// The names that it gave values, with `ans` if it had a result.
    pub bound: Vec<String>,
    /// The names that a statement had changed when a limit or a stop cut it short. No replay brings those values back.
    pub unfinished: Vec<String>,
    /// How many bytes of the text must be [replayed](Session::replay) for all that it bound but `ans`.
    pub bindings_end: usize,
    /// And how many for `ans` too.
    pub results_end: usize,
    /// Whether it drew numbers from the host's [seed](crate::Host::seed), which a replay must be given again.
    pub uses_seed: bool,
}

/// The state of what is not a variable.
#[derive(Clone, Copy, PartialEq)]
struct Hidden {
    random: Option<u64>,
    draws: usize,
    terms: (Option<Points>, Option<bool>),
}

impl Hidden {
    fn of(it: &mut Interpreter) -> Hidden {
        let (random, questions) = (it.state::<Random>().seeded_state(), it.state::<Questions>());
        Hidden { random, draws: questions.draws, terms: (questions.points, questions.are_written) }
    }
}

struct Tracer {
    /// The values of all variables before the run.
    before: Vec<Value>,
    /// Where each statement that has run ends.
    ends: Vec<usize>,
    hidden: Hidden,
    /// The last statement to change `RANDOM`, and `TERMS`.
    changed_in: [u32; 2],
    reads_random: bool,
    uses_seed: bool,
}

impl Tracer {
    fn note_statement(&mut self, it: &mut Interpreter, end: usize) {
        let (now, number) = (Hidden::of(it), it.dependencies.statement);
        let before = std::mem::replace(&mut self.hidden, now);
        self.reads_random |= now.draws > before.draws && self.changed_in[0] == 0;
        self.uses_seed |= now.draws > before.draws && before.random.is_none();
        for (changed_in, is_changed) in
            self.changed_in.iter_mut().zip([now.random != before.random, now.terms != before.terms])
        {
            *changed_in = if is_changed { number } else { *changed_in };
        }
        self.ends.push(end);
        it.dependencies.statement += 1;
    }

    fn trace(&self, it: &Interpreter) -> Trace {
        let (usages, mut trace) = (it.globals.usages(), Trace { uses_seed: self.uses_seed, ..Trace::default() });
        let inputs = usages.iter().filter(|(_, _, usage)| usage.is_input).map(|(_, index, _)| *index);
        let inputs = it.variables_behind(inputs, &self.before);
        let read = usages.iter().filter(|(_, index, _)| inputs.contains(index)).map(|(name, ..)| name.clone());
        trace.read = read.chain(self.reads_random.then(|| RANDOM.into())).collect();
        let is_cut = it.output.tally.error_status >= Severity::Limit.exit_status();
        let hidden = [RANDOM, TERMS].map(String::from).into_iter().zip(self.changed_in);
        for (name, number) in usages
            .into_iter()
            .map(|(name, _, usage)| (name, usage.bound_in as usize))
            .chain(hidden.map(|(name, number)| (name, number as usize)))
        {
            let Some(&end) = number.checked_sub(1).and_then(|index| self.ends.get(index)) else { continue };
            if is_cut && number == self.ends.len() {
                trace.unfinished.push(name);
                continue;
            }
            trace.results_end = trace.results_end.max(end);
            trace.bindings_end = trace.bindings_end.max(if name == "ans" { 0 } else { end });
            trace.bound.push(name);
        }
        trace.read = trace.read.into_iter().sorted().collect();
        trace
    }
}

/// Makes the next run depend on nothing but the variables, the files and the host's seed.
fn detach(it: &mut Interpreter) {
    import::forget_all(it);
    it.state::<Random>().renew();
}

impl Session {
    /// Like [`Session::run`], and says what that bound and read. `so_far` is told the same between statements, in case the
    /// run never ends. Files are imported afresh, even if an earlier run has imported them.
    ///
    /// ```
    /// let mut session = cgt_lang::Session::new();
    /// session.run("first", "k = 1; f(n) = n + k");
    /// let trace = session.run_traced("second", "x = f(2); x + 1", |_| {});
    /// assert!(trace.read == ["f", "k"] && trace.bound == ["x", "ans"] && trace.bindings_end == "x = f(2)".len());
    /// ```
    pub fn run_traced(&mut self, name: &str, text: &str, mut so_far: impl FnMut(&Trace)) -> Trace {
        let mut tracer = self.call(|it| {
            detach(it);
            it.globals.begin_trace();
            (it.dependencies.statement, it.output.tally.error_status) = (1, 0);
            let (before, hidden) = (it.globals.values(), Hidden::of(it));
            Tracer { before, ends: Vec::new(), hidden, changed_in: [0; 2], reads_random: false, uses_seed: false }
        });
        let between = |it: &mut Interpreter, end: usize| {
            tracer.note_statement(it, end);
            if tracer.ends.len() <= MOST_REPORTS && crate::language::syntax::skip_gap(text, end) < text.len() {
                it.limits().clone().unmetered(|| so_far(&tracer.trace(it)));
            }
        };
        self.run_watched(|_| Ok(Source::new(name, text)), between);
        self.call(|it| {
            let trace = it.limits().clone().unmetered(|| tracer.trace(it));
            (it.dependencies.statement, it.globals.is_traced) = (0, false);
            drop(tracer);
            trace
        })
    }

    /// Runs the start of a text that was [traced](Session::run_traced) once more. No result is shown, or searched for.
    ///
    /// # Errors
    /// The first that it meets, which may be one that the traced run had too.
    pub fn replay(&mut self, name: &str, text: &str) -> Result<(), Error> {
        self.call(detach);
        self.calculate(|calculator| calculator.run(name, text).map(drop))
    }

    /// Takes away the value of a name, which may be any in a [`Trace`].
    pub fn forget(&mut self, name: &str) {
        self.call(|it| match name {
            RANDOM => *it.state() = Random::default(),
            TERMS => *it.state() = Questions::default(),
            _ => it.assign(&it.globals.names.clone(), name, Value::Unset, Provenance::UNKNOWN),
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::Session;
    use std::time::Duration;

    fn session(earlier: &str) -> Session {
        let mut session = Session::new();
        session.evaluate(earlier).unwrap();
        session
    }

    #[test]
    fn a_trace_has_what_was_read_before_it_was_bound() {
        for (earlier, text, read, bound) in [
            ("x = 1; y = 2", "x = x + 1", "x", "x"),
            ("x = 1", "x = 5; y = x", "", "x y"),
            ("xs = [1]", "xs[1] = 2; xs = xs + [3]", "xs", "xs"),
            ("7", "G = ans", "ans", "G"),
            ("k = 1", "f(n) = n + k", "", "f"),
            ("k = 1; f(n) = if n == 0 then k else f(n - 1) end; f(5)", "y = f(5)", "f k", "y"),
            (
                "k = 2; ruleset r(n); moves = [r(n - j) for j in 1..k if j <= n]; end; p = r(5); grundy(p)",
                "p",
                "k p r",
                "ans",
            ),
            ("1", "y = later", "later", ""),
            ("seed(1)", "n = random(5)", "random the seeded numbers", "n the seeded numbers"),
        ] {
            let trace = session(earlier).run_traced("entry", text, |_| {});
            assert_eq!([trace.read.join(" "), trace.bound.join(" ")], [read, bound], "{text}");
        }
    }

    #[test]
    fn a_statement_that_is_cut_short_is_not_to_be_replayed() {
        let (mut session, text, mut reports) = (session("1"), "a = 1; b = 0; while true do b += 1 end", Vec::new());
        session.settings().timeout = Some(Duration::from_millis(50));
        let trace = session.run_traced("entry", text, |so_far| reports.push(so_far.bound.join(" ")));
        assert_eq!(
            (&text[..trace.bindings_end], trace.bound, trace.unfinished),
            ("a = 1", vec!["a".into()], vec!["b".into()])
        );
        assert_eq!(reports, ["a", "a b"]);
    }
}
