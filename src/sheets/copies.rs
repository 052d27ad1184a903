//! Each student's own copy of a sheet.

use super::Sheet;
use super::template::Powers;
use crate::language::diagnostic::{Diagnostic, Source};
use crate::language::eval::output::Stopped;
use crate::language::eval::{Interpreter, Value, display};
use crate::language::render::escape::quoted;
use crate::language::script;
use crate::language::syntax::tree::Kind;
use crate::platform::budget::Limits;
use crate::teaching::check::questions::Questions;

const LONGEST_VALUE: usize = 2000;

/// The sheet with a name in the blank of `seed(?)`, if it has that blank.
pub fn named(sheet: &Source, name: &str, limits: &Limits) -> Option<Source> {
    let (blank, mut text) = (Sheet::read(sheet, limits).ok()?.seed()?, sheet.text.clone());
    text.replace_range(blank.start as usize..blank.end as usize, &quoted(name));
    let mut copy = Source::new(&sheet.name, text);
    copy.path.clone_from(&sheet.path);
    Some(copy)
}

/// Runs a sheet that has its name, and gives its text with a comment that shows each value that is drawn.
pub fn with_numbers(it: &mut Interpreter, sheet: Source) -> Result<String, Stopped> {
    let (source, id) = it.output.add_source(sheet);
    let (mut text, mut copied) = (String::new(), 0);
    script::run_each(it, &source, id, &mut |it, tree, run| {
        let (draws, powers) = (it.state::<Questions>().draws, Powers::of(tree));
        run(it)?;
        let is_seed = tree.as_call().is_some_and(|(name, _)| name == "seed");
        if it.state::<Questions>().draws == draws && (powers.checks == 0 || powers.draws == 0) || is_seed {
            return Ok(());
        }
        if !matches!(tree.kind, Kind::Assign(..)) {
            let error = Diagnostic::new("the numbers that are drawn here cannot be shown to the student").at(tree.span);
            return Err(it.output.report(&error.help("draw them first, in a statement such as `n = random(10..20)`")));
        }
        let line_end = source.line_at(tree.span.end as usize).1.end;
        text += &source.text[std::mem::replace(&mut copied, line_end)..line_end];
        for name in &powers.assigned {
            let value = match it.globals.get(&it.globals.names, name).cloned().unwrap_or_default() {
                Value::Position(position) => it.written(position),
                other => other,
            };
            text += &format!("  # {name} = {}", display::abridged(it, &value, LONGEST_VALUE).replace('\n', " "));
        }
        Ok(())
    })?;
    Ok(text + &source.text[copied..])
}
