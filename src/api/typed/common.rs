//! The store that typed games share, so that `a + b` needs no session.
//!
//! Each operation borrows one of a pool of interpreters over that store. A handle is a root for the garbage collector, which
//! runs when none is borrowed and the store has doubled.

use crate::api::calculator;
use crate::builtins::{self, library_files};
use crate::language::diagnostic::{Severity, Source, Subject};
use crate::language::eval::scripted::Scripted;
use crate::language::eval::{Failure, Interpreter, Run, State, Value, fail};
use crate::language::event::Error;
use crate::language::script::{preview, stored};
use crate::language::syntax::tree::{Argument, Expr, Kind};
use crate::rulesets::compounds::Compound;
use crate::search::loopy::{Labelled, Valued};
use crate::search::misere::{Formed, Simplest};
use crate::search::{Position, Shape};
use crate::theory::short::Game;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

/// No collection comes before the store has so many words, unless so many operations have filled the caches.
const FEWEST_WORDS: usize = 1 << 20;
const MOST_OPERATIONS: usize = 1 << 22;

/// The others are its siblings. It alone compiles, since that makes variables.
static FIRST: LazyLock<Mutex<Interpreter>> = LazyLock::new(|| {
    let mut it = Interpreter::new(&builtins::LANGUAGE, Arc::default());
    it.state::<Roots>();
    assert!(library_files::load_all(&mut it).is_ok(), "the library is tested");
    it.into()
});
static POOL: LazyLock<Mutex<Pool>> = LazyLock::new(Mutex::default);
static ROOTS: Mutex<Vec<Arc<Value>>> = Mutex::new(Vec::new());

#[derive(Default)]
struct Pool {
    #[expect(clippy::vec_box, reason = "they are moved in and out for every operation")]
    idle: Vec<Box<Interpreter>>,
    /// Has one more reference for each that is borrowed.
    loans: Arc<()>,
    /// The words in the store after the last collection, and the operations since.
    words: usize,
    operations: usize,
}

#[derive(Default)]
struct Roots;

impl State for Roots {
    fn tidy(&mut self, keep: &mut dyn FnMut(&Value)) {
        let mut roots = ROOTS.lock();
        roots.retain(|root| Arc::strong_count(root) > 1);
        roots.iter().for_each(|root| keep(root));
    }
}

/// A value in the common store, which stays valid for as long as this is kept.
#[derive(Clone)]
pub struct Rooted {
    pub value: Value,
    /// `None` if it has nothing of any store or interpreter.
    pub(super) root: Option<Arc<Value>>,
}

impl Rooted {
    /// For a value that needs no root.
    #[inline]
    pub fn free(value: Value) -> Rooted {
        Rooted { value, root: None }
    }

    /// To be called before the interpreter that made it is given back.
    pub fn new(value: Value) -> Rooted {
        if value.is_number() || value.is_star() {
            return Rooted::free(value);
        }
        let (root, mut roots) = (Arc::new(value.clone()), ROOTS.lock());
        if roots.len() == roots.capacity() {
            roots.retain(|root| Arc::strong_count(root) > 1);
            let kept = roots.len();
            roots.reserve(kept);
        }
        roots.push(root.clone());
        Rooted { value, root: Some(root) }
    }

    #[inline]
    pub fn is_free(&self) -> bool {
        self.root.is_none()
    }
}

fn borrow<T>(work: impl FnOnce(&mut Interpreter) -> T) -> T {
    let mut pool = POOL.lock();
    let (idle, loan) = (pool.idle.pop(), pool.loans.clone());
    drop(pool);
    let mut it = idle.unwrap_or_else(|| Box::new(FIRST.lock().sibling()));
    it.solver.threads = None;
    let (done, words) = (work(&mut it), it.engine.stored_words());
    let mut pool = POOL.lock();
    drop(loan);
    pool.idle.push(it);
    pool.operations += 1;
    if (words > FEWEST_WORDS.max(2 * pool.words) || pool.operations > MOST_OPERATIONS)
        && Arc::strong_count(&pool.loans) == 1
    {
        let mut first = FIRST.lock();
        first.limits().clone().metered(|| {
            pool.idle.clear();
            first.shed_everything()
        });
        (pool.words, pool.operations) = (first.engine.stored_words(), 0);
    }
    done
}

/// For arithmetic, which is often too quick to be worth metering.
pub fn lend<T>(work: impl FnOnce(&mut Interpreter) -> Run<T>) -> Result<T, Error> {
    borrow(|it| work(it).map_err(|failure| error_of(it, failure)))
}

/// For work that may fill the memory.
pub fn search<T>(work: impl FnOnce(&mut Interpreter) -> Run<T>) -> Result<T, Error> {
    lend(|it| {
        let limits = it.limits().clone();
        limits.begin_question();
        limits.metered(|| work(it))
    })
}

/// The value of an expression that has no effect, or else the position that it is as it is written.
pub fn parse(text: &str, keeps_form: bool) -> Result<Rooted, Error> {
    borrow(|_| {
        let it = &mut *FIRST.lock();
        let value = calculator::one_expression(it, text)
            .and_then(|tree| if keeps_form { as_written(it, tree) } else { preview::quietly(it, &tree) });
        let value = match value {
            Ok(value) if stored::has_own_rules(&value) => fail("a ruleset of your own needs a session"),
            Err(failure) if failure.is_about(Subject::Effect) => fail("this has an effect, so it needs a session"),
            value => value.map(Rooted::new),
        };
        value.map_err(|failure| error_of(it, failure))
    })
}

/// Loopy brackets have no form, and nor has a game that was worked out. Misère play refuses what is then left.
fn as_written(it: &mut Interpreter, tree: Expr) -> Run<Value> {
    let (span, form) = (tree.span, Expr::new(Kind::Name("form".into()), tree.span));
    let call = Expr::new(Kind::Call(form.into(), vec![Argument { name: None, value: tree }]), span);
    match (preview::quietly(it, &call), &call.kind) {
        (Err(failure), Kind::Call(_, arguments)) if failure.is(Severity::Error) => {
            let value = preview::quietly(it, &arguments[0].value)?;
            Ok(it.position_from(&value, it.made(&value))?.into())
        }
        (value, _) => Ok(it.position_from(&value?, crate::search::Provenance::WRITTEN)?.into()),
    }
}

fn error_of(it: &mut Interpreter, failure: Failure) -> Error {
    let mut diagnostic = failure.into_diagnostic();
    diagnostic.help = diagnostic.help.map(|help| {
        help.replace("write `loopy ruleset`", "set `IS_LOOPY`")
            .replace("must be a `loopy ruleset`", "must set `IS_LOOPY`, and its value needs a session")
    });
    it.output.error(&diagnostic)
}

/// A session's copy of a value.
pub fn import(it: &mut Interpreter, rooted: &Rooted) -> Run<Value> {
    if rooted.is_free() {
        return Ok(rooted.value.clone());
    }
    borrow(|common| match it.engine.has_store_of(&common.engine) {
        true => Ok(rooted.value.clone()),
        false => Copier::default().value(common, it, &rooted.value),
    })
}

/// The common store's copy of a session's value, unless that could not be saved or has the user's own rules.
pub fn export(it: &mut Interpreter, value: &Value) -> Run<Option<Rooted>> {
    if stored::has_own_rules(value) {
        return Ok(None);
    }
    match borrow(|_| Copier::default().value(it, &mut FIRST.lock(), value).map(Rooted::new)) {
        Err(failure) if failure.is(Severity::Error) => Ok(None),
        copy => copy.map(Some),
    }
}

#[derive(Default)]
struct Copier {
    games: FxHashMap<Game, Game>,
    positions: FxHashMap<*const (), Position>,
}

impl Copier {
    /// What belongs to an interpreter or a theory's own store goes as it would be saved.
    fn value(&mut self, from: &mut Interpreter, to: &mut Interpreter, value: &Value) -> Run<Value> {
        match value {
            _ if value.is_number() || value.is_star() => Ok(value.clone()),
            Value::Outcome(_) | Value::Player(_) => Ok(value.clone()),
            &Value::Game(game) => Ok(Value::Game(to.engine.import(&from.engine, game, &mut self.games)?)),
            Value::Position(position) => {
                Ok(Value::Position(self.position(from, to, position)?.shown_as(position.shown())))
            }
            _ => saved(from, to, value),
        }
    }

    fn position(&mut self, from: &mut Interpreter, to: &mut Interpreter, position: &Position) -> Run<Position> {
        if let Some(known) = self.positions.get(&position.address()) {
            return Ok(known.clone());
        }
        let mut all = |to: &mut Interpreter, parts: &[Position]| {
            to.deeper(|to| parts.iter().map(|part| self.position(from, to, part)).collect::<Run<Vec<_>>>())
        };
        let is_bound = [
            position.rules::<Scripted>().is_some(),
            position.rules::<Valued>().is_some(),
            position.rules::<Formed>().is_some(),
            position.rules::<Simplest>().is_some(),
            position.rules::<Labelled>().is_some(),
        ];
        let copy = match position.shape() {
            Shape::Sum(summands) => Position::sum(all(to, summands)?),
            Shape::Negative(inner) => all(to, std::slice::from_ref(inner))?[0].negative(&to.engine)?,
            Shape::Form([left, right]) => {
                let sides = [all(to, left)?, all(to, right)?];
                to.search(|search| search.form(sides))?
            }
            Shape::Rules(_) if let Some(Compound { rule, parts }) = position.rules() => {
                Position::new(Compound { rule: *rule, parts: all(to, parts)? })
            }
            &Shape::Plain(game) => Position::plain(to.engine.import(&from.engine, game, &mut self.games)?),
            Shape::Rules(_) if is_bound.contains(&true) => {
                let value = saved(from, to, &from.written(position.clone()))?;
                to.position_from(&value, crate::search::Provenance::WRITTEN)?
            }
            Shape::Rules(_) => position.clone(),
        };
        Ok(self.positions.entry(position.address()).or_insert(copy.made_from(position.provenance().unplaced())).clone())
    }
}

fn saved(from: &mut Interpreter, to: &mut Interpreter, value: &Value) -> Run<Value> {
    let script = stored::script(from, value, Path::new(""))?;
    stored::value_of(to, Source::new("<copy>", script), false)
}

#[cfg(test)]
mod tests {
    use crate::{Game, Position};

    #[test]
    fn handles_outlive_collections() {
        let hot = |n: i64| Game::new([Game::new([n + 1], [n])], [-n]);
        let (kept, sum) = (hot(3), Position::from(hot(5)) + "chomp(2, 3)".parse::<Position>().unwrap());
        let (text, value) = (kept.to_string(), sum.value().unwrap().to_string());
        for round in 1..20 {
            (0..50).for_each(|n| drop(hot(100 * round + n) + hot(n)));
            super::POOL.lock().operations = super::MOST_OPERATIONS;
            assert_eq!((kept.to_string(), sum.value().unwrap().to_string()), (text.clone(), value.clone()));
            assert_eq!(kept, hot(3));
        }
    }
}
