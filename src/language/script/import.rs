//! The statement `import`.

use super::stored;
use crate::language::diagnostic::{Diagnostic, Span, Subject};
use crate::language::eval::compile::Compiler;
use crate::language::eval::{Code, Interpreter, Locate, Run, State, Value, fail};
use crate::language::files;
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};

/// The real paths of the files that have run.
#[derive(Default)]
struct Imported(FxHashSet<PathBuf>);

impl State for Imported {
    fn tidy(&mut self, _: &mut dyn FnMut(&Value)) {}
}

/// The real paths of the files that have been imported or read.
#[derive(Default)]
pub struct Opened(pub FxHashSet<PathBuf>);

impl State for Opened {
    fn tidy(&mut self, _: &mut dyn FnMut(&Value)) {}
}

/// Notes that a file has run, so that importing it does nothing. False if that was known.
pub fn mark(it: &mut Interpreter, path: &Path) -> bool {
    it.limits().host.real_path(path).is_some_and(|real| it.state::<Imported>().0.insert(real))
}

/// Lets a file be imported again.
pub fn forget(it: &mut Interpreter, path: &Path) {
    it.limits().host.real_path(path).iter().for_each(|real| _ = it.state::<Imported>().0.remove(real));
}

/// Lets every file be imported again.
pub fn forget_all(it: &mut Interpreter) {
    it.state::<Imported>().0.clear();
}

pub fn compile(compiler: &Compiler, name: &str, span: Span) -> Run<Code> {
    if compiler.is_in_function() {
        return fail("`import` belongs outside functions").at(span);
    }
    let name = name.to_owned();
    Ok(Code::new(move |it| it.deeper(|it| import(it, &name, span)).at(span).map(|()| Value::Nothing)))
}

/// The path of a file that the code at `span` may open, and its real path. Looking is a side effect, so no call that
/// depends on a file is remembered.
fn find(it: &mut Interpreter, verb: &str, name: &str, span: Span) -> Run<(PathBuf, Option<PathBuf>)> {
    it.output.effect()?;
    let (path, host) = (it.output.source(span).beside(name), it.limits().host.clone());
    let real = host.real_path(&path);
    // The answer is the same whether or not an outside file exists, so that a script cannot probe for one.
    if let Some(folders) = &it.options.confined_to
        && !real.as_ref().is_some_and(|real| folders.iter().any(|folder| real.starts_with(folder)))
    {
        let error =
            Diagnostic::new(format!("cannot {verb} `{name}`: there is no such file in the folders being checked"));
        let help = format!(
            "under `cgt check`, a script {verb}s only from the folders given, and those of the files given; with `--sheet`, only what the sheet does"
        );
        return Err(error.help(help).about(Subject::File).into());
    }
    it.state::<Opened>().0.extend(real.clone());
    Ok((path, real))
}

/// The text of a file, named from the script whose statement is running. However it was saved, its lines end in LF, and the
/// last is not blank.
pub fn text(it: &mut Interpreter, name: &str) -> Run<String> {
    let (path, _) = find(it, "read", name, it.output.doubts.statement)?;
    let text = files::read_script(&*it.limits().host, &path)?.text;
    it.engine.budget.reserve(3 * text.len())?;
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    let content = text.trim_end().len();
    text.truncate(text[content..].find('\n').map_or(text.len(), |end| content + end + usize::from(content > 0)));
    Ok(text)
}

fn import(it: &mut Interpreter, name: &str, span: Span) -> Run<()> {
    let ((path, real), host) = (find(it, "import", name, span)?, it.limits().host.clone());
    if real.as_ref().is_some_and(|real| it.state::<Imported>().0.contains(real)) {
        return Ok(());
    }
    let source = files::read_script(&*host, &path)?;
    it.state::<Imported>().0.extend(real);
    let ran = match source.text.starts_with(stored::HEADING) {
        true => stored::load(it, source),
        false => super::execute(it, source, &it.globals.names.clone()),
    };
    ran.map_err(|mut failure| {
        // Once mended, the file can be imported again.
        forget(it, &path);
        failure.0.iter_mut().for_each(|error| error.add_call(|| format!("the import of `{name}`"), span, false));
        failure
    })
}
