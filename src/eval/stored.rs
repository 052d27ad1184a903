//! Values stored as scripts. People keep these files, so whatever has been written must always be read.

use super::failure::{Run, fail_with_help};
use super::output::display;
use super::positions::{Manner, Shown};
use super::scope::{Globals, Place};
use super::value::table::Table;
use super::{Interpreter, Value};
use crate::budget::Halt;
use crate::files;
use crate::game::{Game, Name, Player, Small};
use crate::render::{Notation, Writer};
use crate::syntax::Statements;
use crate::syntax::tree::Kind;
use rustc_hash::FxHashMap;
use std::path::Path;
use std::rc::Rc;

const HEADING: &str = "# cgt saved value, format ";
const FORMAT: &str = "1";
/// The name of the value, where the file's own is no name.
const FALLBACK_NAME: &str = "saved";
/// A part is given a name if it is longer than so many bytes, or is a game with more than so many names and brackets.
const SHORT_TEXT: usize = 60;
const SMALL_GAME: u64 = 8;

fn is_part(name: &str) -> bool {
    name.strip_prefix('_').is_some_and(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

fn is_name(text: &str) -> bool {
    let first = Statements::new(text, 0).next().and_then(|statement| statement.tree.ok());
    first.is_some_and(|tree| matches!(&tree.kind, Kind::Name(name) if name == text))
}

/// A script that binds the value to the stem of `path`, with a line for each long part.
pub fn script(it: &mut Interpreter, value: &Value, path: &Path) -> Run<String> {
    let stem = path.file_stem().and_then(|stem| stem.to_str());
    let name = stem.filter(|stem| is_name(stem) && !is_part(stem)).unwrap_or(FALLBACK_NAME);
    let mut parts = Parts { script: format!("{HEADING}{FORMAT}\n"), ..Parts::default() };
    let whole = parts.value(it, value)?;
    parts.bind(it, &format!("let {name}"), &whole)?;
    Ok(parts.script)
}

#[derive(Default)]
struct Parts {
    script: String,
    names: FxHashMap<String, String>,
    /// How to refer to each game and collection met so far.
    games: FxHashMap<Game, String>,
    collections: FxHashMap<*const (), String>,
}

impl Parts {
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

    fn game(&mut self, it: &Interpreter, game: Game) -> Run<String> {
        if let Some(known) = self.games.get(&game) {
            return Ok(known.clone());
        }
        let engine = &it.engine;
        let code = match engine.name(game)? {
            Name::Near(_, Small::Tiny(..)) | Name::Switch(_) | Name::Braces(_)
                if engine.printed_size(game)? > SMALL_GAME =>
            {
                let mut side = |player| -> Run<String> {
                    let options = engine.sorted_options(game, player)?;
                    let codes = options.iter().map(|&option| engine.budget.deeper(|| self.game(it, option)));
                    Ok(codes.collect::<Run<Vec<_>>>()?.join(","))
                };
                format!("{{{}|{}}}", side(Player::Left)?, side(Player::Right)?)
            }
            _ => Writer::text_of(engine, Notation::Text, |writer| writer.game(game))?,
        };
        let part = self.part(it, code)?;
        self.games.insert(game, part.clone());
        Ok(part)
    }

    fn inner(&mut self, it: &mut Interpreter, value: &Value) -> Run<String> {
        it.engine.budget.tick()?;
        let address: Option<*const ()> = match value {
            Value::List(list) => Some(Rc::as_ptr(list).cast()),
            Value::Set(set) => Some(Rc::as_ptr(set).cast()),
            Value::Map(map) => Some(Rc::as_ptr(map).cast()),
            Value::Object(object) => Some(Rc::as_ptr(object).cast()),
            _ => None,
        };
        if let Some(known) = address.and_then(|address| self.collections.get(&address)) {
            return Ok(known.clone());
        }
        let code = it.deeper(|it| self.value(it, value))?;
        let part = self.part(it, code)?;
        self.collections.extend(address.map(|address| (address, part.clone())));
        Ok(part)
    }

    fn items<'a>(&mut self, it: &mut Interpreter, items: impl IntoIterator<Item = &'a Value>) -> Run<String> {
        Ok(items.into_iter().map(|item| self.inner(it, item)).collect::<Run<Vec<_>>>()?.join(", "))
    }

    fn value(&mut self, it: &mut Interpreter, value: &Value) -> Run<String> {
        Ok(match value {
            Value::Game(_) | Value::Position(_, Manner { shown: Shown::AsValue, .. }) => {
                let game = it.game(value)?;
                self.game(it, game)?
            }
            Value::List(list) => format!("[{}]", self.items(it, list.iter())?),
            Value::Set(set) => {
                let members = set.listed(&it.engine)?;
                format!("{{{}}}", self.items(it, members.iter())?)
            }
            Value::Map(map) => {
                let pairs = map.entries().iter().map(|(key, item)| Ok(format!("[{}]", self.items(it, [key, item])?)));
                format!("dict([{}])", pairs.collect::<Run<Vec<_>>>()?.join(", "))
            }
            Value::Builtin(builtin) => builtin.name.into(),
            _ if let Some(table) = value.as_object::<Table>() => {
                let mut code = format!("table({}", self.inner(it, &table.cells)?);
                for (name, headers) in [("rows", &table.row_headers), ("columns", &table.column_headers)] {
                    if let Some(headers) = headers {
                        code += &format!(", {name} = {}", self.inner(it, headers)?);
                    }
                }
                code + ")"
            }
            _ => as_printed(it, value)?,
        })
    }
}

/// A value whose printed form is code for it.
fn as_printed(it: &Interpreter, value: &Value) -> Run<String> {
    let printed = || Writer::text_of(&it.engine, Notation::Text, |writer| display::write(writer, value));
    let code = match (value, value.kind()) {
        (Value::Function(_), _) | (_, "nothing") => None,
        // A user's ruleset may have been given a function.
        (Value::Position(..), _) => {
            Some(printed()?).filter(|code| Statements::new(code, 0).all(|line| line.tree.is_ok()))
        }
        (Value::Object(_), kind) if !["graph", "ruleset"].contains(&kind) => None,
        _ => Some(printed()?),
    };
    match code {
        Some(code) if code.contains('\0') => {
            fail_with_help("a script cannot hold a string with a null character", "save it as .json")
        }
        Some(code) => Ok(code),
        None => fail_with_help(
            format!("{} cannot be saved as .cgt, since it could not be read back", value.described()),
            "keep functions and rulesets in a script, and save pictures as .svg or .tex",
        ),
    }
}

impl Interpreter {
    /// Runs an imported script. One that `save` wrote has names of its own, so that its parts replace none of
    /// the user's, and a user's `N` or `tiny` does not change what it means. It sees only the user's rulesets.
    pub(super) fn run_imported(&mut self, text: &str, source: u32) -> Run<()> {
        let run = |it: &mut Self, globals: &Globals| {
            it.statements(text, source).try_for_each(|statement| it.execute(statement, globals))
        };
        let Some(rest) = text.strip_prefix(HEADING) else { return run(self, &self.globals.clone()) };
        if rest.split_whitespace().next() != Some(FORMAT) {
            return fail_with_help("this value was saved in a format that this cgt does not know", "use a newer cgt");
        }
        let is_ruleset = |value: &Value| matches!(value, Value::Function(_)) && value.kind() == "ruleset";
        let private = Globals::default();
        for (name, ruleset) in self.globals.assigned().into_iter().filter(|(_, value)| is_ruleset(value)) {
            private.variable(&name).value.replace(ruleset);
        }
        run(self, &private)?;
        for (name, value) in private.assigned().into_iter().filter(|(name, value)| !is_part(name) && !is_ruleset(value))
        {
            self.swap(&Place::Global(self.globals.variable(&name)), value);
        }
        Ok(())
    }
}
