//! Calculating with values in place of text.

use super::crossing::{Holdings, given, hold, taken};
use super::foreign::{self, Foreign, Heading, Offers};
use super::{Held, Session, Value};
use crate::builtins;
use crate::language::diagnostic::{Diagnostic, Severity, Source};
use crate::language::eval::builtin::Reading;
use crate::language::eval::{self, Interpreter, Locate, Run, display, fail};
use crate::language::event::{Answer, Error, Format};
use crate::language::kinds;
use crate::language::kinds::heap_game::heap_game;
use crate::language::kinds::quotient::Presented;
use crate::language::kinds::table::Table;
use crate::language::script::{self, bundle, preview, stored};
use crate::language::syntax::Statements;
use crate::language::syntax::symbols::{self, Infix};
use crate::language::syntax::tree::{Expr, Prefix};
use crate::search::Provenance;
use crate::theory::loopy::Loopy;
use crate::theory::misere::Form;
use itertools::Itertools;
use std::hash::BuildHasher;
use std::path::Path;

/// A hash looks at so many bytes of a value's text.
const HASHED_BYTES: usize = 400;

/// Calls functions and operators on values. Each method is one statement, under the session's limits.
///
/// ```
/// use cgt_lang::{Value, Session};
///
/// let mean = Session::new().calculate(|calculator| {
///     let hot = calculator.evaluate("{5 | 1}")?;
///     let doubled = calculator.operate("+", &hot, &hot)?;
///     calculator.apply("mean", &[doubled], &[])
/// })?;
/// assert!(matches!(mean, Value::Integer(6)));
/// # Ok::<(), cgt_lang::Error>(())
/// ```
pub struct Calculator<'a> {
    pub(super) it: &'a mut Interpreter,
    /// False inside a function that a script has called.
    pub(super) is_outermost: bool,
    pub(super) has_reduced: bool,
}

impl Session {
    /// Lends the session's calculator to `work`.
    pub fn calculate<T>(&mut self, work: impl FnOnce(&mut Calculator) -> T) -> T {
        self.call(|it| {
            it.limits().clone().unmetered(|| work(&mut Calculator { it, is_outermost: true, has_reduced: false }))
        })
    }
}

/// Every method fails as a statement would, and also for a value that is held in another session.
#[allow(clippy::missing_errors_doc)]
impl Calculator<'_> {
    /// Does some work on the session's account, and leaves to `keep` to copy the result out of that.
    pub(super) fn statement<T, Kept>(
        &mut self,
        work: impl FnOnce(&mut Interpreter) -> Run<T>,
        keep: impl FnOnce(&mut Interpreter, &T) -> Run<Kept>,
    ) -> Result<Kept, Error> {
        let (limits, it) = (self.it.limits().clone(), &mut *self.it);
        limits.metered(|| {
            it.state::<Holdings>().free_released();
            if self.is_outermost {
                script::begin_outermost(it);
                it.output.doubts = Default::default();
            }
            let kept = work(it).and_then(|done| limits.unmetered(|| keep(it, &done)));
            if self.is_outermost {
                it.engine.budget.end_statement();
            }
            kept.map_err(|failure| {
                let diagnostic = failure.into_diagnostic();
                if diagnostic.severity == Severity::Limit {
                    it.tidy_soon();
                }
                limits.unmetered(|| it.output.error(&diagnostic))
            })
        })
    }

    pub(super) fn value(&mut self, work: impl FnOnce(&mut Interpreter) -> Run<eval::Value>) -> Result<Value, Error> {
        let traced = |it: &mut Interpreter| work(it).map(|value| (it.made(&value), value));
        let datum;
        (datum, self.has_reduced) =
            self.statement(traced, |it, (road, value)| Ok((given(it, value, *road)?, road.is_reduced())))?;
        Ok(datum)
    }

    /// Whether the numbers in the last value that it gave may be what is left of sums or brackets, as the 0 of `*2 + *2` is.
    /// Give such a number back as [`Value::Reduced`], and misère play will refuse it, rather than answer for another game.
    #[must_use]
    pub fn has_reduced(&self) -> bool {
        self.has_reduced
    }

    pub(super) fn about<T: Clone>(
        &mut self,
        datum: &Value,
        question: impl FnOnce(&mut Interpreter, &eval::Value) -> Run<T>,
    ) -> Result<T, Error> {
        let ask = |it: &mut Interpreter| {
            let (value, provenance) = taken(it, datum)?;
            it.with_operands(provenance, |it| question(it, &value))
        };
        self.statement(ask, |_, found| Ok(found.clone()))
    }

    /// Runs a script, which errors call `name`, and gives its last result. A position is not searched for that.
    /// The listener hears of all but results and the error.
    pub fn run(&mut self, name: &str, text: &str) -> Result<Value, Error> {
        let is_outermost = self.is_outermost;
        self.value(|it| script::last_result(it, Source::new(name, text), is_outermost))
    }

    /// The value of one expression, which may have no effect, not even on `ans`.
    pub fn evaluate(&mut self, expression: &str) -> Result<Value, Error> {
        self.value(|it| one_expression(it, expression).and_then(|tree| preview::quietly(it, &tree).at(tree.span)))
    }

    /// Calls a function, a ruleset or a heap game. The last arguments have `names`.
    pub fn call(&mut self, function: &Value, arguments: &[Value], names: &[String]) -> Result<Value, Error> {
        self.value(|it| taken(it, function).and_then(|(function, _)| call(it, &function, arguments, names)))
    }

    /// The same for the built-in function of that name, even if a variable hides it.
    pub fn apply(&mut self, function: &str, arguments: &[Value], names: &[String]) -> Result<Value, Error> {
        self.value(|it| built_in(it, function).and_then(|function| call(it, &function, arguments, names)))
    }

    /// What a name means where no variable hides it: a function, an outcome, a player or a named game.
    pub fn built_in(&mut self, name: &str) -> Result<Value, Error> {
        self.value(|it| built_in(it, name).map(|value| it.give((value, Provenance::WRITTEN))))
    }

    /// `a` and `b` with an arithmetic operator or a comparison between them, such as `+`, `**`, `<=` or `||`.
    pub fn operate(&mut self, sign: &str, a: &Value, b: &Value) -> Result<Value, Error> {
        self.value(|it| {
            let (a, b) = (taken(it, a)?, taken(it, b)?);
            match symbols::infix(sign) {
                Some(Infix::Arithmetic(operator)) => {
                    it.combine(operator, [a, b], Provenance::UNKNOWN).map(|result| it.give(result))
                }
                Some(Infix::Compare(comparison)) => it.compare_traced(comparison, &a, &b).map(eval::Value::Truth),
                _ => fail(format!("`{sign}` is no operator")),
            }
        })
    }

    /// `-a`
    pub fn negate(&mut self, a: &Value) -> Result<Value, Error> {
        self.value(|it| {
            let negative = taken(it, a).and_then(|a| it.prefix_traced(Prefix::Minus, a, Provenance::UNKNOWN))?;
            Ok(it.give(negative))
        })
    }

    /// The value of a variable, if it has one.
    pub fn variable(&mut self, name: &str) -> Result<Option<Value>, Error> {
        let found = self.value(|it| {
            let (globals, names) = (&it.globals, &it.globals.names);
            let held = (globals.get(names, name).cloned().unwrap_or_default(), globals.provenance(names, name));
            Ok(it.give(held))
        })?;
        Ok(self.it.globals.get(&self.it.globals.names, name).map(|_| found))
    }

    /// Gives a variable a value.
    pub fn assign(&mut self, name: &str, value: &Value) -> Result<(), Error> {
        self.about(value, |it, value| {
            stored::insist_on_name(name)?;
            it.assign(&it.globals.names.clone(), name, value.clone(), it.operands());
            Ok(())
        })
    }

    /// A function for scripts to call. Its results may be remembered, so they must depend on its arguments alone.
    pub fn function(
        &mut self,
        name: &str,
        body: impl Fn(&mut Calculator, Vec<Value>) -> Result<Value, Error> + Send + Sync + 'static,
    ) -> Held {
        hold(self.it, &eval::Value::object(Foreign { name: name.into(), body: Box::new(body) }), Provenance::WRITTEN)
    }

    /// A ruleset whose options `rules` lists. Its positions are remembered, so those must depend on the arguments alone.
    pub fn ruleset(
        &mut self,
        heading: &Heading,
        rules: impl Fn(&mut Calculator, Vec<Value>, &mut Offers) -> Result<(), Error> + Send + Sync + 'static,
    ) -> Result<Held, Error> {
        self.statement(
            |it| foreign::ruleset(it, heading, rules),
            |it, ruleset| Ok(hold(it, ruleset, Provenance::WRITTEN)),
        )
    }

    /// The value as a result: in one format or else in all, and cut after about so many bytes.
    pub fn show(&mut self, value: &Value, format: Option<Format>, shorten_to: Option<usize>) -> Result<Answer, Error> {
        self.about(value, |it, value| kinds::answer(it, value, format, shorten_to))
    }

    /// The value with its games, nimbers and positions as their own types, and all else that can be saved as a copy.
    pub fn detach(&mut self, value: &Value) -> Result<Value, Error> {
        self.statement(|_| Ok(()), |it, ()| super::crossing::detached(it, value.clone()))
    }

    /// Keeps any value in the session, so that it can be given many times over at no cost.
    pub fn hold(&mut self, value: &Value) -> Result<Held, Error> {
        self.statement(|it| taken(it, value), |it, (value, provenance)| Ok(hold(it, value, *provenance)))
    }

    /// Whether a set would not tell the two apart. For positions that means the same ruleset and arguments.
    pub fn is_same(&mut self, a: &Value, b: &Value) -> Result<bool, Error> {
        self.about(a, |it, a| {
            let both = [a.clone(), taken(it, b)?.0];
            Ok(it.set_of(both)?.part(1).is_none())
        })
    }

    /// A number that is the same, in any session, for positions that a set would not tell apart, and for other values that
    /// are equal. For the misère form of an empty heap it is 0.
    pub fn hash(&mut self, value: &Value) -> Result<u64, Error> {
        self.about(value, |it, value| {
            let of =
                |value: &eval::Value| rustc_hash::FxBuildHasher.hash_one(display::shortened(it, value, HASHED_BYTES));
            let position = match value {
                eval::Value::Position(position) => position,
                _ if let Some(heap) = value.as_object().and_then(|form: &Form| form.store().as_heap(form.id)) => {
                    return Ok(if heap == 0 { 0 } else { of(&eval::Value::nimber(heap.into())) });
                }
                // Equal ones may print differently.
                _ if heap_game(value).is_some()
                    || value.as_object::<Presented>().is_some()
                    || value.as_object().is_some_and(|game: &Loopy| !game.is_stopper_sided()) =>
                {
                    return Ok(of(&value.kind().name().into()));
                }
                _ => return Ok(of(value)),
            };
            Ok(position.summands().iter().map(|summand| of(&it.written(summand.clone()))).fold(0, u64::wrapping_add))
        })
    }

    /// The value as `save` would write it, but with a position kept as one.
    pub fn store(&mut self, value: &Value) -> Result<String, Error> {
        self.about(value, |it, value| {
            let value = it.unevaluated(value.clone());
            stored::script(it, &value, Path::new(""))
        })
    }

    /// Whether it has a position of a ruleset that is not built in, whose name may mean something else in another session.
    pub fn has_own_rules(&mut self, value: &Value) -> Result<bool, Error> {
        self.about(value, |_, value| Ok(stored::has_own_rules(value)))
    }

    /// The value that [`Calculator::store`] wrote, in any session. Only one that `has_own_rules` sees this session's.
    pub fn restore(&mut self, text: &str, has_own_rules: bool) -> Result<Value, Error> {
        self.value(|it| {
            let value = stored::value_of(it, Source::new("<stored>", text), has_own_rules)?;
            Ok(it.give((value, Provenance::WRITTEN)))
        })
    }

    /// The value as text, with the text of each function or ruleset of the user's in it and of all that those read. It is
    /// nothing if there are none, or if one is the program's own, as from [`Calculator::ruleset`].
    pub fn pack(&mut self, value: &Value) -> Result<Option<(String, Vec<String>)>, Error> {
        self.about(value, bundle::pack)
    }

    /// The value that [`Calculator::pack`] wrote, in any session. No variable of this one is read or changed.
    pub fn unpack(&mut self, text: &str, rules: &[&str]) -> Result<Value, Error> {
        self.value(|it| bundle::unpack(it, text, rules).map(|value| it.give((value, Provenance::WRITTEN))))
    }

    /// A table's rows, the headers of its rows, those of its columns, and its corner. All but the first may be nothing.
    pub fn table(&mut self, table: &Value) -> Result<Value, Error> {
        self.value(|it| match taken(it, table)?.0.as_object::<Table>().cloned() {
            Some(Table { cells, row_headers, column_headers, corner }) => {
                let parts = [Some(cells), row_headers, column_headers, corner].map(Option::unwrap_or_default);
                Ok(it.give((parts.into_iter().collect(), Provenance::UNKNOWN)))
            }
            None => fail("this is no table"),
        })
    }
}

pub(super) fn one_expression(it: &mut Interpreter, text: &str) -> Run<Expr> {
    let (source, id) = it.output.add_passing_source(Source::new("<input>", text));
    let trees = Statements::new(&source.text, id).map(|one| one.tree).collect::<Result<Vec<_>, _>>()?;
    trees.into_iter().exactly_one().or_else(|_| fail("this must be one expression"))
}

fn built_in(it: &mut Interpreter, name: &str) -> Run<eval::Value> {
    let found = builtins::lookup(name).or_else(|| (it.language.named_game)(it, name));
    Ok(found.ok_or_else(|| Diagnostic::new(format!("`{name}` is not built in")))?)
}

pub(super) fn call(
    it: &mut Interpreter,
    function: &eval::Value,
    arguments: &[Value],
    names: &[String],
) -> Run<eval::Value> {
    if names.len() > arguments.len() {
        return fail("there are more names than arguments");
    }
    let arguments = arguments.iter().map(|argument| taken(it, argument)).collect::<Run<Vec<_>>>()?;
    let given = arguments.iter().fold(Provenance::WRITTEN, |joint, (_, provenance)| joint.and(*provenance));
    let function = &match function {
        // It needs an expression to explain, and is given a variable.
        eval::Value::Builtin(builtin) if builtin.reading == Reading::Explained => {
            let parameters = builtin.parameter_names().take(arguments.len().max(1)).join(", ");
            stored::read_back(it, Source::new("<call>", format!("({parameters}) -> {}({parameters})", builtin.name)))?
        }
        other => other.clone(),
    };
    Ok(match it.call_with_names(function, &mut arguments.into_iter().map(|(value, _)| value), names, given)? {
        // The host's rules will get the argument back as a plain number, so the position must keep the doubt.
        eval::Value::Position(position)
            if given.is_reduced() && function.as_closure().is_some_and(|it| it.is_ruleset()) =>
        {
            eval::Value::Position(position.made_from(given))
        }
        result => result,
    })
}
