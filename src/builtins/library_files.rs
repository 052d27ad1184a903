//! The rulesets that are written in the language itself, one to a file of `library/`. A file is read when its game is
//! first called, and has top-level names of its own, so that it and the user cannot disturb each other.

use super::arguments::blame;
use super::library_arguments::Kind;
use super::{Builtin, Call, Topic, function, library_theorems};
use crate::language::diagnostic::Source;
use crate::language::eval::failure::fail;
use crate::language::eval::types::Type;
use crate::language::eval::variables::Names;
use crate::language::eval::{Failure, Interpreter, Run, State, Value};
use crate::language::script;

/// `build.rs` makes the rows from the files' headers.
pub static TOPIC: Topic =
    Topic { title: "Games from the library", functions: &include!(concat!(env!("OUT_DIR"), "/library.rs")) };

/// The tag of a library game's row.
struct File {
    text: &'static str,
    /// For each `Takes:` line, the kinds of the arguments and the name of the function that gets them.
    forms: &'static [(&'static [&'static str], &'static str)],
    theorem: Option<&'static str>,
}

/// The text of the file that defines the built-in function called `name`, if it is one of the library's.
pub fn source(name: &str) -> Option<&'static str> {
    Some(super::find(name)?.tag::<File>()?.text.trim_end())
}

/// The top-level names of each file that has been read.
#[derive(Clone, Default)]
struct Library(Vec<(&'static str, Names)>);

impl State for Library {
    fn tidy(&mut self, _: &mut dyn FnMut(&Value)) {}

    fn for_helper(&self) -> Option<Box<dyn State>> {
        Some(Box::new(self.clone()))
    }
}

fn file_of(game: &Builtin) -> &'static File {
    game.tag().expect("build.rs tags each row")
}

/// What a game's header speaks of, or the error that it is missing.
fn promised<T>(found: Option<T>, game: &Builtin, what: &str, name: &str) -> Run<T> {
    found.map_or_else(|| fail(format!("the header of library/{}.cgt needs {what} `{name}`", game.name)), Ok)
}

/// Reads the arguments by the first form that has room for them all, and hands them to its function.
fn position(call: &mut Call) -> Run<Value> {
    let (game, forms) = (call.builtin, file_of(call.builtin).forms);
    let is_given = |call: &Call, index| index == 0 && game.is_variadic() || call.given(index).is_some();
    let count = (0..game.parameters.len()).rfind(|&index| is_given(call, index)).map_or(0, |last| last + 1);
    let form = forms.iter().position(|(kinds, _)| kinds.len() >= count);
    let form = promised(form, game, "a `Takes:` line for", game.parameters[..count].last().map_or("", |last| last.0))?;
    let (kinds, entry) = forms[form];
    let (mut arguments, mut is_at_fault) = (vec![Value::Unset; count], false);
    // An argument that led to a later form may be the slip, so it is read first.
    let first = if form > 0 { count - 1 } else { 0 };
    for index in (first..count).chain(0..first) {
        if is_given(call, index) {
            let kind = promised(Kind::named(kinds[index]), game, "a known kind in place of", kinds[index])?;
            arguments[index] = kind.read(call, index)?;
            is_at_fault = count == 1 && kind.is_whole_position();
        }
    }
    let names = load(call.it, game).map_err(Failure::unplaced)?;
    let entry = promised(call.it.globals.get(&names, entry).cloned(), game, "a definition of", entry)?;
    let made = call.it.call(&entry, arguments).map_err(Failure::unplaced);
    let made = if is_at_fault { blame(0, made) } else { made }?;
    Ok(call.it.position(&made)?.into())
}

/// Reads every file, for an interpreter whose siblings are to share its positions.
pub fn load_all(it: &mut Interpreter) -> Run<()> {
    TOPIC.functions.iter().try_for_each(|game| load(it, game).map(drop))
}

fn load(it: &mut Interpreter, game: &Builtin) -> Run<Names> {
    if let Some((_, names)) = it.state::<Library>().0.iter().find(|(name, _)| *name == game.name) {
        return Ok(names.clone());
    }
    it.work_alone()?;
    let source = Source::new(format!("<library/{}.cgt>", game.name), file_of(game).text).built_in();
    // These definitions are no side effect, since the user can see none of their names.
    let (names, previewing) = (Names::default(), std::mem::take(&mut it.output.is_previewing));
    let loaded = script::execute(it, source, &names);
    it.output.is_previewing = previewing;
    loaded?;
    let ruleset = it.globals.get(&names, game.name).and_then(Value::as_closure).filter(|rules| rules.is_ruleset());
    let ruleset = promised(ruleset, game, "a ruleset called", game.name)?;
    if let Some(name) = file_of(game).theorem {
        let theorem = promised(library_theorems::named(name), game, "a known theorem in place of", name)?;
        ruleset.theorem.get_or_init(|| theorem);
    }
    it.state::<Library>().0.push((game.name, names.clone()));
    Ok(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `build.rs` has checked the layout of the headers. This checks what they say.
    #[test]
    fn every_file_is_well_formed() {
        for game in TOPIC.functions {
            let (path, forms) = (format!("library/{}.cgt", game.name), file_of(game).forms);
            let mut session = crate::Session::new();
            let printed = session.evaluate(file_of(game).text).unwrap_or_else(|error| panic!("{path}: {error}"));
            assert!(printed.is_empty(), "{path} must only define things, but prints {printed:?}");
            let is_ruleset = session
                .definition(game.name)
                .is_some_and(|text| text.trim_start_matches("loopy ").starts_with("ruleset"));
            assert!(is_ruleset, "{path} must define the ruleset `{}`", game.name);
            let unknown = file_of(game).theorem.filter(|name| library_theorems::named(name).is_none());
            assert_eq!(unknown, None, "{path} names a theorem that library_theorems.rs lacks");
            let lengths: Vec<usize> = forms.iter().map(|(kinds, _)| kinds.len()).collect();
            let is_complete = lengths.is_sorted_by(|a, b| a < b) && lengths.last() == Some(&game.parameters.len());
            assert!(is_complete, "{path}: each `Takes:` must be longer than the last, up to a kind for each parameter");
            for (kinds, entry) in forms {
                let is_defined = session.variables().iter().any(|(name, _)| name == entry);
                assert!(is_defined, "{path} hands its arguments to `{entry}`, but does not define it");
                for (name, (parameter, _)) in kinds.iter().zip(game.parameters) {
                    let kind = Kind::named(name).unwrap_or_else(|| panic!("{path}: `{name}` is no kind of argument"));
                    let is_variadic = matches!(kind, Kind::Heaps | Kind::Coins(_));
                    assert!(is_variadic == parameter.ends_with("..."), "{path}: `{name}` does not suit `{parameter}`");
                }
            }
        }
    }
}
