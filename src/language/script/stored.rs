//! Values stored as scripts. People keep these files, so whatever has been written must always be read.

use crate::language::diagnostic::Source;
use crate::language::eval::kind::Stored;
use crate::language::eval::scripted::Scripted;
use crate::language::eval::variables::Names;
use crate::language::eval::{Interpreter, Locate, Run, Value, compile, display, fail, fail_with_help};
use crate::language::files;
use crate::language::render::{Functions, MAX_TEXT, Notation, Writer};
use crate::language::syntax::Statements;
use crate::language::syntax::tokens::is_name;
use crate::platform::budget::Halt;
use crate::search::Provenance;
use crate::search::Shown;
use crate::search::scoring::Brackets;
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::Path;

pub const HEADING: &str = "# cgt saved value, format ";
const FORMAT: &str = "1";
/// The name of the value, where the file's own is no name.
const FALLBACK_NAME: &str = "saved";
/// A part is given a name if it is longer than so many bytes.
const SHORT_TEXT: usize = 60;

fn is_part(name: &str) -> bool {
    name.strip_prefix('_').is_some_and(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

pub fn insist_on_name(text: &str) -> Run<()> {
    if is_name(text) { Ok(()) } else { fail(format!("`{text}` cannot be the name of a variable")) }
}

/// A script that binds the value to the stem of `path`, with a line for each long part.
pub fn script(it: &mut Interpreter, value: &Value, path: &Path) -> Run<String> {
    let stem = path.file_stem().and_then(|stem| stem.to_str());
    let name = stem.filter(|stem| is_name(stem) && !is_part(stem)).unwrap_or(FALLBACK_NAME);
    Parts::default().whole(it, name, value)
}

/// The same for a [bundle](super::bundle): no position is searched, and its functions have names.
pub fn script_with(it: &mut Interpreter, value: &Value, functions: &mut Functions) -> Run<String> {
    Parts { functions: Some(functions), ..Parts::default() }.whole(it, FALLBACK_NAME, value)
}

/// The value of such a script, given the functions that it mentions.
pub fn value_with(it: &mut Interpreter, script: &str, functions: &[Value]) -> Run<Value> {
    let private = Names::default();
    for (place, function) in functions.iter().enumerate() {
        it.assign(&private, &Functions::name(place), function.clone(), Provenance::WRITTEN);
    }
    bindings(it, Source::new("<stored>", script), private.clone())?;
    Ok(it.globals.get(&private, FALLBACK_NAME).cloned().unwrap_or_default())
}

#[derive(Default)]
struct Parts<'a> {
    script: String,
    functions: Option<&'a mut Functions>,
    names: FxHashMap<String, String>,
    /// How to refer to each game and collection met so far.
    games: FxHashMap<Value, String>,
    /// By address and `is_in_key`. Each is held, so that no other gets its address.
    collections: FxHashMap<(*const (), bool), (Value, String)>,
    /// Inside a map's key or a set's member, where positions of equal value are still different.
    is_in_key: bool,
}

impl Parts<'_> {
    fn whole(mut self, it: &mut Interpreter, name: &str, value: &Value) -> Run<String> {
        self.script = format!("{HEADING}{FORMAT}\n");
        let value = &self.as_shown(it, value)?;
        let whole = if let Value::Game(_) = value { self.inner(it, value)? } else { self.code(it, value)? };
        self.bind(it, &format!("let {name}"), &whole)?;
        Ok(self.script)
    }

    /// A position that prints as its value is saved as that.
    fn as_shown(&self, it: &mut Interpreter, value: &Value) -> Run<Value> {
        it.engine.budget.tick()?;
        match value {
            Value::Position(position)
                if position.shown() == Shown::AsValue && self.functions.is_none() && !self.is_in_key =>
            {
                it.evaluated(value)
            }
            _ => Ok(value.clone()),
        }
    }

    fn bind(&mut self, it: &Interpreter, name: &str, code: &str) -> Run<()> {
        it.engine.budget.spend(1 + code.len() / 64)?;
        self.script.extend([name, " = ", code, "\n"]);
        if self.script.len() as u64 > files::MAX_SCRIPT { Err(Halt::Memory.into()) } else { Ok(()) }
    }

    /// The code itself if it is short, and else a name for it.
    fn part(&mut self, it: &Interpreter, code: String) -> Run<String> {
        if code.len() <= SHORT_TEXT {
            return Ok(code);
        }
        if let Some(name) = self.names.get(&code) {
            return Ok(name.clone());
        }
        let name = format!("_{}", self.names.len() + 1);
        self.bind(it, &name, &code)?;
        self.names.insert(code, name.clone());
        Ok(name)
    }

    /// How to refer to a value inside another.
    fn inner(&mut self, it: &mut Interpreter, value: &Value) -> Run<String> {
        let value = self.as_shown(it, value)?;
        let is_game = matches!(value, Value::Game(_) | Value::Object(_)) && value.is_playable();
        let known = match is_game {
            true => self.games.get(&value),
            false => value.address().and_then(|address| Some(&self.collections.get(&(address, self.is_in_key))?.1)),
        };
        if let Some(known) = known {
            return Ok(known.clone());
        }
        let code = it.deeper(|it| self.code(it, &value))?;
        let part = self.part(it, code)?;
        match is_game {
            true => drop(self.games.insert(value, part.clone())),
            false => self
                .collections
                .extend(value.address().map(|address| ((address, self.is_in_key), (value, part.clone())))),
        }
        Ok(part)
    }

    fn code(&mut self, it: &mut Interpreter, value: &Value) -> Run<String> {
        let stored = match (value, &mut self.functions) {
            (Value::Position(position), _) if position.rules::<Brackets>().is_some() => {
                value.kind().stored(&it.engine)?
            }
            (Value::Position(_) | Value::Function(_), Some(functions)) => {
                let mut writer = Writer::new(&it.engine, Notation::Text, MAX_TEXT);
                std::mem::swap(&mut writer.functions, functions);
                display::write(&mut writer, value)?;
                **functions = writer.functions;
                let can_be_read = Statements::new(&writer.text, 0).all(|line| line.tree.is_ok());
                if can_be_read { Stored::Code(writer.text) } else { Stored::Never }
            }
            _ => value.kind().stored(&it.engine)?,
        };
        let code = match stored {
            Stored::AsPrinted => Writer::text_of(&it.engine, Notation::Text, |writer| display::write(writer, value))?,
            Stored::Code(code) => code,
            Stored::Around(parts, last) => {
                let (mut code, was_in_key) = (String::new(), self.is_in_key);
                for (place, (before, part)) in parts.iter().enumerate() {
                    let is_key = matches!(value, Value::Set(_)) || matches!(value, Value::Map(_)) && place % 2 == 0;
                    self.is_in_key = was_in_key || is_key;
                    code.extend([*before, &self.inner(it, part)?]);
                }
                self.is_in_key = was_in_key;
                return Ok(code + last);
            }
            Stored::Never => {
                return fail_with_help(
                    format!("{} cannot be saved as .cgt, since it could not be read back", value.described()),
                    "keep functions and rulesets in a script, and save pictures as .svg or .tex",
                );
            }
        };
        if code.contains('\0') {
            return fail_with_help("a script cannot hold a string with a null character", "save it as .json");
        }
        Ok(code)
    }
}

/// Runs a script that `save` wrote. It has names of its own, so that its parts replace none of the user's, and a
/// user's `N` or `tiny` does not change what it means, unless it is a ruleset.
fn bindings(it: &mut Interpreter, source: Source, private: Names) -> Run<Vec<(String, Value)>> {
    if source.text.strip_prefix(HEADING).and_then(|rest| rest.split_whitespace().next()) != Some(FORMAT) {
        return fail_with_help("this value was saved in a format that this cgt does not know", "use a newer cgt");
    }
    super::execute(it, source, &private)?;
    Ok(it.globals.assigned(&private).into_iter().filter(|(name, value)| !is_part(name) && !is_ruleset(value)).collect())
}

/// Gives the user the variable that a saved script binds. The script sees only the user's rulesets.
pub fn load(it: &mut Interpreter, source: Source) -> Run<()> {
    let (users, private) = (it.globals.names.clone(), rulesets_only(it));
    bindings(it, source, private)?
        .into_iter()
        .for_each(|(name, value)| it.assign(&users, &name, value, Provenance::WRITTEN));
    Ok(())
}

/// The value that it binds.
pub fn value_of(it: &mut Interpreter, source: Source, sees_rulesets: bool) -> Run<Value> {
    let private = if sees_rulesets { rulesets_only(it) } else { Names::default() };
    Ok(bindings(it, source, private)?.pop().map(|(_, value)| value).unwrap_or_default())
}

/// Whether reading the value back would need a ruleset of the user's.
pub fn has_own_rules(value: &Value) -> bool {
    let (mut pending, mut seen) = (vec![value.clone()], FxHashSet::default());
    while let Some(value) = pending.pop() {
        match &value {
            Value::Position(position) if position.rules::<Scripted>().is_some_and(|rules| !rules.is_built_in()) => {
                return true;
            }
            Value::Function(_) => {}
            _ if value.address().is_some_and(|address| seen.insert(address)) => {
                value.kind().trace(&mut |part| pending.push(part.clone()))
            }
            _ => {}
        }
    }
    false
}

/// The value that some printed text stands for, whatever the user has since done with built-in names.
pub fn read_back(it: &mut Interpreter, source: Source) -> Run<Value> {
    let ((source, id), names) = (it.output.add_passing_source(source), rulesets_only(it));
    let Some(statement) = super::statements(it, &source, id).next() else { return Ok(Value::Nothing) };
    let tree = statement.tree?;
    compile::evaluate(it, &tree, &names, it.language.extensions, false).at(tree.span)
}

fn is_ruleset(value: &Value) -> bool {
    value.as_closure().is_some_and(|closure| closure.is_ruleset())
}

/// Fresh names, with the user's rulesets among them.
fn rulesets_only(it: &mut Interpreter) -> Names {
    let names = Names::default();
    for (name, ruleset) in it.globals.assigned(&it.globals.names).into_iter().filter(|(_, value)| is_ruleset(value)) {
        it.assign(&names, &name, ruleset, Provenance::WRITTEN);
    }
    names
}
