//! The value that a string spells.

use crate::language::diagnostic::{Diagnostic, Source};
use crate::language::eval::{Interpreter, Run, Value, compile, fail_with_help};
use crate::language::syntax::tree::Kind;

const HELP: &str = "`parse` reads one number or game, such as \"3/4\" or \"{0|*}\", and runs no code";

fn is_notation(kind: &Kind) -> bool {
    match kind {
        Kind::Call(callee, _) => {
            matches!(&callee.kind, Kind::Name(name) if matches!(&**name, "tiny" | "miny" | "Tiny" | "Miny"))
        }
        Kind::Number(_) | Kind::Special(..) | Kind::RunTogether(_) | Kind::Game(_) | Kind::Name(_) => true,
        Kind::Labelled(..) | Kind::Label(_) | Kind::Sides(..) => true,
        Kind::Prefix(..) | Kind::Chain(..) | Kind::Collection(..) => true,
        _ => false,
    }
}

pub fn value(it: &mut Interpreter, text: String) -> Run<Value> {
    let (source, id) = it.output.add_passing_source(Source::new("<parse>".to_owned(), text));
    let mut statements = super::statements(it, &source, id);
    let (Some(statement), None) = (statements.next(), statements.next()) else {
        return fail_with_help("this string does not spell one value", HELP);
    };
    let tree = statement
        .tree
        .map_err(|error| Diagnostic::new(format!("cannot parse this string: {}", error.message)).help(HELP))?;
    if !tree.contains(|kind| !is_notation(kind)) {
        // With names of its own, the string sees none of the script's variables.
        let value = compile::evaluate(it, &tree, &Default::default(), it.language.extensions, false)
            .map_err(|failure| failure.unplaced())?;
        if value.compares_with_games() {
            return Ok(value);
        }
    }
    fail_with_help("this string spells no number or game", HELP)
}
