//! The statements that worked, kept so that `:save` can write a script which replays them.

use super::Session;
use crate::language::diagnostic::{Diagnostic, Source};
use crate::language::event::Error;
use crate::language::files;
use crate::language::render::escape::quoted;
use crate::language::syntax::Statement;
use crate::language::syntax::tree::Kind;
use crate::platform::host::Host;
use std::path::{Path, PathBuf};

/// How a saved script starts, by which `:save` knows a file that it may replace.
const HEADING: &str = "# Saved from the cgt prompt.\n";

pub enum Step {
    Code(String),
    /// Kept as a full path, because a script's imports are relative to wherever it is saved.
    Import(PathBuf),
}

/// The full name of a file or a folder, if it exists.
fn full_path(host: &dyn Host, path: &Path) -> PathBuf {
    host.real_path(path).unwrap_or_else(|| path.into())
}

impl Step {
    pub fn import(host: &dyn Host, path: &Path) -> Step {
        Step::Import(full_path(host, path))
    }

    /// The step for the statement that begins at `start`, which moves on to the next one.
    pub fn of(host: &dyn Host, source: &Source, start: &mut usize, statement: &Statement) -> Step {
        let text = source.text.get(std::mem::replace(start, statement.end)..statement.end).unwrap_or_default();
        if let Ok(tree) = &statement.tree
            && let Kind::Import(name) = &tree.kind
        {
            return Step::import(host, &source.beside(name));
        }
        Step::Code(text.trim_matches(|character: char| character == ';' || character.is_whitespace()).into())
    }
}

#[derive(Default)]
pub struct Transcript {
    pub steps: Vec<Step>,
}

impl Transcript {
    /// The script to be written at `target`. If it imports the file that it replaces, `replaced` stands in for that.
    fn script(&mut self, host: &dyn Host, target: &Path, replaced: &str) -> String {
        let (folder, target) =
            (full_path(host, crate::platform::support::paths::folder_of(target)), full_path(host, target));
        let mut replaced = replaced.strip_prefix(HEADING).unwrap_or(replaced).trim_end();
        let mut script = String::from(HEADING);
        for step in &mut self.steps {
            if matches!(step, Step::Import(path) if *path == target) {
                *step = Step::Code(std::mem::take(&mut replaced).into());
            }
            script += &match step {
                Step::Code(code) => format!("{code}\n"),
                Step::Import(path) => {
                    format!("import {}\n", quoted(&path.strip_prefix(&folder).unwrap_or(path).to_string_lossy()))
                }
            };
        }
        script
    }
}

impl Session {
    /// Writes the statements that have [been kept](super::Settings::keep_transcript) as a script that replays them.
    ///
    /// # Errors
    /// If there are none, or the file cannot be written. Without `overwrite`, also if it exists and was not written so.
    pub fn save_transcript(&mut self, path: &Path, overwrite: bool) -> Result<(), Error> {
        let (host, sources) = (&*self.interpreter.limits().host.clone(), &self.interpreter.output.sources);
        let refuse = |message: String, help: String| Err(Error::of(&Diagnostic::new(message).help(help), &[]));
        if !overwrite && files::is_users_own(host, path, HEADING) {
            let help = format!("choose another name, or replace it with `:save! {}`", path.display());
            return refuse(format!("`{}` already exists, and `:save` did not write it", path.display()), help);
        }
        if self.transcript.steps.is_empty() {
            return refuse("there is nothing to save yet".into(), "`:save` writes the entries that have worked".into());
        }
        let real = Some(full_path(host, path));
        let as_loaded = sources.iter().find(|source| source.path.as_deref().map(|path| full_path(host, path)) == real);
        let script = self.transcript.script(host, path, as_loaded.map_or("", |source| &source.text));
        files::write_whole(host, path, script.as_bytes()).map_err(|error| Error::of(&error, &[]))
    }
}
