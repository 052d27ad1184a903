//! The rulesets that are written in the language itself. A file is read when one of its games is first called,
//! and has top-level names of its own, so that it and the user cannot disturb each other.

use super::failure::{Failure, Run};
use super::scope::Globals;
use super::{Interpreter, Value};
use crate::budget::{Budget, Computed};
use crate::diagnostic::Source;
use crate::number::UBig;
use crate::syntax::Statements;

/// The Grundy value of the position with these arguments, where that is known without a search.
pub type Theorem = fn(&Budget, &[Value]) -> Computed<UBig>;

struct File {
    name: &'static str,
    text: &'static str,
    /// The games in it, unless it has just the one that it is named after.
    games: &'static [&'static str],
}

macro_rules! file {
    ($name:literal $(, $game:literal)*) => {
        File { name: $name, text: include_str!(concat!("../../library/", $name, ".cgt")), games: &[$($game),*] }
    };
}

static FILES: &[File] = &[
    file!("chomp"),
    file!("coin_turning", "turning_turtles", "mock_turtles", "ruler", "turning_corners"),
    file!("cutcake"),
    file!("fibonacci_nim"),
    file!("fission"),
    file!("konane"),
    file!("laskers_nim"),
    file!("maundy_cake"),
    file!("node_kayles"),
    file!("nogo"),
    file!("northcott"),
    file!("partizan_subtraction"),
    file!("toppling_dominoes"),
    file!("wythoff"),
];

fn file_of(game: &str) -> Option<&'static File> {
    FILES.iter().find(|file| file.name == game || file.games.contains(&game))
}

/// The text of the file that defines the built-in function called `name`, if it is one of the library's.
pub fn source(name: &str) -> Option<&'static str> {
    let Value::Builtin(builtin) = super::builtins::lookup(name)? else { return None };
    Some(file_of(builtin.name)?.text.trim_end())
}

/// The top-level names of each file that has been read.
#[derive(Default)]
pub struct Library(Vec<(&'static str, Globals)>);

impl Library {
    pub fn globals(&self) -> impl Iterator<Item = &Globals> {
        self.0.iter().map(|(_, globals)| globals)
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        self.0.iter().for_each(|(_, globals)| globals.clear());
    }
}

/// Takes an error's place away, so that it gets that of the user's code and not one inside the library.
pub fn unplaced(mut failure: Failure) -> Failure {
    if let Some(error) = &mut failure.0 {
        (error.labels, error.calls, error.calls_omitted) = Default::default();
    }
    failure
}

impl Interpreter {
    /// A position of one of the library's games. If its file defines `start`, the arguments go through that.
    pub fn library_position(&mut self, game: &str, theorem: Option<Theorem>, arguments: Vec<Value>) -> Run<Value> {
        let globals = self.load(file_of(game).expect("each of the library's games has a file")).map_err(unplaced)?;
        let [ruleset, start] = [game, "start"].map(|name| globals.variable(name).value.borrow().clone());
        if let Value::Function(closure) = &ruleset {
            closure.theorem.set(theorem);
        }
        self.call(if let Value::Unset = start { &ruleset } else { &start }, arguments).map_err(unplaced)
    }

    fn load(&mut self, file: &'static File) -> Run<Globals> {
        if let Some((_, globals)) = self.library.0.iter().find(|(name, _)| *name == file.name) {
            return Ok(globals.clone());
        }
        let name = format!("<library/{}.cgt>", file.name);
        let (source, id) = self.add_source(Source::new(name, file.text).built_in());
        // These definitions are no side effect, since the user can see none of their names.
        let (globals, previewing) = (Globals::default(), std::mem::take(&mut self.previewing));
        let loaded = Statements::new(&source.text, id).try_for_each(|statement| self.execute(statement, &globals));
        self.previewing = previewing;
        loaded.inspect_err(|_| globals.clear())?;
        self.library.0.push((file.name, globals.clone()));
        Ok(globals)
    }
}
