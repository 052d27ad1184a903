//! A value together with the functions and rulesets in it, and all that those read, as text.
//!
//! Python's pickles keep this, so whatever has been written must always be read. The cache on disk tells rules apart by its hash.

use super::stored;
use crate::language::diagnostic::Source;
use crate::language::eval::compile::{self, inputs::inputs};
use crate::language::eval::function::Closure;
use crate::language::eval::scripted::Scripted;
use crate::language::eval::variables::Names;
use crate::language::eval::{Interpreter, Run, State, Value, fail, fail_with_help};
use crate::language::render::Functions;
use crate::language::syntax::Statements;
use crate::language::syntax::tree::{Expr, Kind};
use crate::platform::support::hashing::{Fingerprint, fingerprint, fingerprint_of_bytes};
use crate::search::{Provenance, Shape};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Weak};

/// A function, and after it all those that it leads to.
#[derive(Default, Hash, Serialize, Deserialize)]
struct Bundle(Vec<Definition>);

#[derive(Hash, Serialize, Deserialize)]
struct Definition {
    text: String,
    /// The variables that it reads from outside.
    inputs: Vec<(String, Saved)>,
}

#[derive(Hash, Serialize, Deserialize)]
struct Saved {
    script: String,
    /// For each function that the script mentions, its place in the bundle.
    functions: Vec<usize>,
    /// The [distance](Provenance::distance) of the value from what was written, and then that of each position in it.
    distances: Vec<u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// The library's rules go by their names, which last from one version to the next.
    Pickle,
    /// Nothing may have an effect.
    Cache,
}

/// A value's script, the functions that this mentions in order, and the distances of its positions.
type Described = (String, Closures, Vec<u64>);
type Closures = Vec<Arc<Closure>>;

/// The functions in a value by their addresses, and the distances of its positions.
type Contents = (FxHashMap<usize, Arc<Closure>>, Vec<u64>);

/// Nothing if some part of it is in another language, or does not suit the purpose.
fn contents(it: &Interpreter, value: &Value, purpose: Purpose) -> Run<Option<Contents>> {
    let (mut pending, mut seen) = (vec![value.clone()], FxHashSet::default());
    let (mut closures, mut distances) = (FxHashMap::default(), Vec::new());
    while let Some(value) = pending.pop() {
        it.engine.budget.tick()?;
        match &value {
            Value::Function(closure) if closure.function.is_foreign => return Ok(None),
            Value::Function(closure) if purpose == Purpose::Cache || !closure.function.source.is_built_in => {
                if closure.retired.get().is_some() {
                    return redefined(closure);
                }
                closures.insert(Arc::as_ptr(closure).addr(), closure.clone());
            }
            Value::Function(_) => {}
            Value::Builtin(builtin) if purpose == Purpose::Cache && !builtin.is_pure => return Ok(None),
            Value::Object(object) if object.calls_out() => return Ok(None),
            _ if value.address().is_some_and(|address| seen.insert(address)) => {
                if let Value::Position(position) = &value {
                    if matches!(position.shape(), Shape::Rules(rules) if rules.is_foreign()) {
                        return Ok(None);
                    } else if let Some(era) = position.rules().and_then(Scripted::era) {
                        return redefined(era);
                    }
                    distances.extend(Some(position.provenance().distance()).filter(|&distance| distance > 0));
                }
                let is_wanted = |part: &&Value| part.address().is_some() || matches!(part, Value::Builtin(_));
                value.kind().trace(&mut |part| pending.extend(Some(part).filter(is_wanted).cloned()));
            }
            _ => {}
        }
    }
    Ok(Some((closures, distances)))
}

fn describe(it: &mut Interpreter, value: &Value, purpose: Purpose) -> Run<Option<Described>> {
    let Some((closures, distances)) = contents(it, value, purpose)? else { return Ok(None) };
    let mut functions = Functions { known: closures.keys().copied().collect(), ..Functions::default() };
    let script = stored::script_with(it, value, &mut functions)?;
    Ok(Some((script, functions.mentioned.iter().map(|address| closures[address].clone()).collect(), distances)))
}

fn redefined<T>(ruleset: &Closure) -> Run<T> {
    let message = format!("this needs a ruleset `{}` that has since been redefined", ruleset.function.title());
    fail_with_help(message, "make the position again")
}

/// A function's text, as a statement by itself.
pub fn text_of_function(closure: &Closure) -> String {
    let function = &closure.function;
    let text = &function.source.text[function.span.start as usize..function.span.end as usize];
    // A lambda's lines may hold together only in brackets.
    let is_whole = || Statements::new(text, 0).map(|statement| statement.tree.is_ok()).eq([true]);
    if function.name.is_some() || !text.contains(['\n', '\r']) || is_whole() {
        text.into()
    } else {
        format!("({text})")
    }
}

/// The definition in that.
pub fn parsed(text: &str, source: u32) -> Run<Expr> {
    let mut tree =
        Statements::new(text, source).next().map_or_else(|| fail("a function is missing"), |it| Ok(it.tree?))?;
    Ok(match &mut tree.kind {
        Kind::Assign(_, function) => std::mem::replace(&mut **function, Expr::new(Kind::Break, tree.span)),
        _ => tree,
    })
}

impl Bundle {
    fn of(it: &mut Interpreter, root: &Arc<Closure>, purpose: Purpose) -> Run<Option<(Bundle, Closures)>> {
        let (mut closures, mut bundle) = (vec![root.clone()], Bundle::default());
        while let Some(closure) = closures.get(bundle.0.len()).cloned() {
            let function = &closure.function;
            if purpose == Purpose::Cache && function.acts {
                return Ok(None);
            }
            let text = text_of_function(&closure);
            let Kind::Function(definition) = &parsed(&text, function.span.source)?.kind else { return Ok(None) };
            let mut saved = Vec::new();
            for name in inputs(definition) {
                let Some((value, provenance)) = it.input_of(&closure, name) else { continue };
                let described = describe(it, &value, purpose).map_err(|mut failure| {
                    let title = function.title();
                    failure
                        .0
                        .iter_mut()
                        .for_each(|it| it.message = format!("`{title}` reads `{name}`: {}", it.message));
                    failure
                });
                let Some((script, mentioned, mut distances)) = described? else { return Ok(None) };
                distances.insert(0, provenance.distance());
                let place_of = |closure: Arc<Closure>| {
                    closures.iter().position(|known| Arc::ptr_eq(known, &closure)).unwrap_or_else(|| {
                        closures.push(closure);
                        closures.len() - 1
                    })
                };
                let functions = mentioned.into_iter().map(place_of).collect();
                saved.push((name.into(), Saved { script, functions, distances }));
            }
            bundle.0.push(Definition { text, inputs: saved });
        }
        Ok(Some((bundle, closures)))
    }

    /// Makes its functions. Each has top-level names of its own, so none of the session's is read or changed.
    fn open(&self, it: &mut Interpreter) -> Run<Value> {
        let (mut functions, names) = (Vec::new(), self.0.iter().map(|_| Names::default()).collect::<Vec<_>>());
        for (definition, names) in self.0.iter().zip(&names) {
            let (source, id) = it.output.add_source(Source::new("<pickled>", &*definition.text));
            let tree = parsed(&source.text, id)?;
            functions
                .push(it.without_effects(|it| compile::evaluate(it, &tree, names, it.language.extensions, false))?);
        }
        self.bind(it, &names, &functions)?;
        // Some may have come before, alone or with other rules.
        let mut shared = Vec::new();
        for closure in functions.iter().filter_map(Value::as_closure) {
            let text = Bundle::text_of(it, closure)?.map(|(text, _)| text).unwrap_or_default();
            shared.push(Value::Function(Known::find(it, &text).unwrap_or_else(|| closure.clone())));
            Known::add(it, &text, closure);
        }
        self.bind(it, &names, &shared)?;
        shared.into_iter().next().map_or_else(damaged, Ok)
    }

    fn bind(&self, it: &mut Interpreter, names: &[Names], functions: &[Value]) -> Run<()> {
        for (definition, names) in self.0.iter().zip(names) {
            for (name, Saved { script, functions: places, distances }) in &definition.inputs {
                if places.is_empty() && it.globals.get(names, name).is_some() {
                    continue;
                }
                let mentioned: Vec<_> = places.iter().filter_map(|&place| functions.get(place).cloned()).collect();
                let provenance = Provenance::at_distance(distances.iter().copied().max().unwrap_or_default());
                let value = match stored::value_with(it, script, &mentioned)? {
                    Value::Position(position) => position.made_from(provenance).into(),
                    other => other,
                };
                it.assign(names, name, value, provenance);
            }
        }
        Ok(())
    }

    fn text_of(it: &mut Interpreter, closure: &Arc<Closure>) -> Run<Option<(String, Closures)>> {
        let bundle = Bundle::of(it, closure, Purpose::Pickle)?;
        Ok(bundle.and_then(|(bundle, closures)| Some((serde_json::to_string(&bundle).ok()?, closures))))
    }
}

fn damaged<T>() -> Run<T> {
    fail("these pickled rules are damaged")
}

/// The functions that have been pickled or unpickled here, by what their bundles were. Positions that come one at a time must
/// have the same ruleset, and those that come back must have the one that they left with.
#[derive(Default)]
struct Known(FxHashMap<Fingerprint, Vec<Weak<Closure>>>);

impl Known {
    /// Says whether that is news.
    fn add(it: &mut Interpreter, text: &str, closure: &Arc<Closure>) -> bool {
        let known = it.state::<Known>().0.entry(fingerprint_of_bytes(text.as_bytes())).or_default();
        let is_new = !known.iter().any(|known| known.as_ptr() == Arc::as_ptr(closure));
        known.extend(is_new.then(|| Arc::downgrade(closure)));
        is_new
    }

    /// The earliest that still has this bundle. What a function reads may have changed since it was added.
    fn find(it: &mut Interpreter, text: &str) -> Option<Arc<Closure>> {
        let known = it.state::<Known>().0.get(&fingerprint_of_bytes(text.as_bytes()))?.clone();
        known.iter().filter_map(Weak::upgrade).find(|closure| {
            closure.retired.get().is_none() && matches!(Bundle::text_of(it, closure), Ok(Some((now, _))) if now == text)
        })
    }

    /// A function's bundle. Its options may come back as positions of any ruleset in that.
    fn send(it: &mut Interpreter, closure: &Arc<Closure>) -> Run<Option<String>> {
        let Some((text, closures)) = Bundle::text_of(it, closure)? else { return Ok(None) };
        if Known::add(it, &text, closure) {
            for other in &closures[1..] {
                Bundle::text_of(it, other)?.inspect(|(text, _)| _ = Known::add(it, text, other));
            }
        }
        Ok(Some(text))
    }
}

impl State for Known {
    fn tidy(&mut self, _: &mut dyn FnMut(&Value)) {
        self.0.retain(|_, closures| {
            closures.retain(|closure| closure.strong_count() > 0);
            !closures.is_empty()
        });
    }
}

/// A script for the value, and a bundle for each function that this mentions; or nothing if it has none, or one in another
/// language.
pub fn pack(it: &mut Interpreter, value: &Value) -> Run<Option<(String, Vec<String>)>> {
    if contents(it, value, Purpose::Pickle)?.is_none_or(|(closures, _)| closures.is_empty()) {
        return Ok(None);
    }
    let Some((script, closures, _)) = describe(it, value, Purpose::Pickle)? else { return Ok(None) };
    let bundles = closures.iter().map(|closure| Known::send(it, closure)).collect::<Run<Option<_>>>()?;
    Ok(bundles.map(|bundles| (script, bundles)))
}

pub fn unpack(it: &mut Interpreter, script: &str, bundles: &[&str]) -> Run<Value> {
    let functions = bundles.iter().map(|text| function_in(it, text)).collect::<Run<Vec<_>>>()?;
    stored::value_with(it, script, &functions)
}

fn function_in(it: &mut Interpreter, text: &str) -> Run<Value> {
    match Known::find(it, text) {
        Some(closure) => Ok(Value::Function(closure)),
        None => serde_json::from_str::<Bundle>(text).map_or_else(|_| damaged(), |bundle| bundle.open(it)),
    }
}

/// The same for values that play alike in any run; or nothing if that cannot be told, or if searching one could have an effect.
/// The search in hand comes to depend on every variable that has gone into it.
pub fn fingerprint_of(it: &mut Interpreter, value: &Value) -> Run<Option<Fingerprint>> {
    if !cfg!(feature = "native") {
        return Ok(None);
    }
    let found = (|| {
        let Some((script, closures, distances)) = describe(it, value, Purpose::Cache)? else { return Ok(None) };
        let mut rules = Vec::new();
        for closure in closures {
            let address = Arc::as_ptr(&closure).addr();
            if !it.positions().fingerprints.contains_key(&address) {
                let bundle = excused(Bundle::of(it, &closure, Purpose::Cache))?;
                it.positions().fingerprints.insert(address, (closure, bundle.map(|(bundle, _)| fingerprint(&bundle))));
            }
            rules.push(it.positions().fingerprints[&address].1);
        }
        Ok(rules.iter().all(Option::is_some).then(|| fingerprint(&(script, rules, distances))))
    })();
    excused(found)
}

/// What cannot be written down is only not cached.
fn excused<T>(found: Run<Option<T>>) -> Run<Option<T>> {
    use crate::platform::budget::Halt::{Interrupted, Timeout};
    use crate::search::RuleError;
    found.or_else(|failure| if let Some(Interrupted | Timeout) = failure.halt() { Err(failure) } else { Ok(None) })
}
