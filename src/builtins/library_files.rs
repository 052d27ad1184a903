//! The rulesets that are written in the language itself. A file is read when one of its games is first called,
//! and has top-level names of its own, so that it and the user cannot disturb each other.

use crate::diagnostic::Source;
use crate::eval::scripted::Theorem;
use crate::eval::variables::Names;
use crate::eval::{Failure, Run, State};
use crate::eval::{Interpreter, Value};
use crate::script;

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
    let Value::Builtin(builtin) = super::lookup(name)? else { return None };
    Some(file_of(builtin.name)?.text.trim_end())
}

/// The top-level names of each file that has been read.
#[derive(Default)]
pub struct Library(Vec<(&'static str, Names)>);

impl State for Library {
    fn tidy(&mut self, _: &mut dyn FnMut(&Value)) {}
}

/// A position of one of the library's games. If its file defines `start`, the arguments go through that.
pub fn library_position(
    it: &mut Interpreter,
    game: &str,
    theorem: Option<Theorem>,
    arguments: Vec<Value>,
) -> Run<Value> {
    let globals =
        load(it, file_of(game).expect("each of the library's games has a file")).map_err(Failure::unplaced)?;
    let [ruleset, start] = [game, "start"].map(|name| it.globals.get(&globals, name).cloned().unwrap_or(Value::Unset));
    if let (Value::Function(closure), Some(theorem)) = (&ruleset, theorem) {
        closure.theorem.get_or_init(|| theorem);
    }
    it.call(if let Value::Unset = start { &ruleset } else { &start }, arguments).map_err(Failure::unplaced)
}

fn load(it: &mut Interpreter, file: &'static File) -> Run<Names> {
    if let Some((_, globals)) = it.state::<Library>().0.iter().find(|(name, _)| *name == file.name) {
        return Ok(globals.clone());
    }
    let name = format!("<library/{}.cgt>", file.name);
    // These definitions are no side effect, since the user can see none of their names.
    let (globals, previewing) = (Names::default(), std::mem::take(&mut it.output.is_previewing));
    let loaded = script::execute(it, Source::new(name, file.text).built_in(), &globals);
    it.output.is_previewing = previewing;
    loaded?;
    it.state::<Library>().0.push((file.name, globals.clone()));
    Ok(globals)
}
