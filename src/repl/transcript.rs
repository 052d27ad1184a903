//! The statements that worked, kept so that `:save` can write a script which replays them.

use crate::diagnostic::Source;
use crate::files;
use crate::render::escape::quoted;
use crate::syntax::tree::Kind;
use crate::syntax::{Statement, Statements};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How a saved script starts, by which `:save` knows a file that it may replace.
pub const HEADING: &str = "# Saved from the cgt prompt.\n";

pub enum Step {
    Code(String),
    /// Kept as a full path, because a script's imports are relative to wherever it is saved.
    Import(PathBuf),
}

pub fn full_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

impl Step {
    /// The step for the statement that begins at `start`, which moves on to the next one.
    pub fn of(source: &Source, start: &mut usize, statement: &Statement) -> Step {
        let text = source.text.get(std::mem::replace(start, statement.end)..statement.end).unwrap_or_default();
        if let Ok(tree) = &statement.tree
            && let Kind::Import(name) = &tree.kind
        {
            return Step::Import(full_path(&source.beside(name)));
        }
        Step::Code(text.trim_matches(|character: char| character == ';' || character.is_whitespace()).into())
    }
}

#[derive(Default)]
pub struct Transcript {
    pub steps: Vec<Step>,
}

impl Transcript {
    /// Starts with what the command line ran before the prompt opened.
    pub fn of_sources(sources: &[Arc<Source>]) -> Transcript {
        let mut steps = Vec::new();
        for source in sources.iter().filter(|source| !source.is_built_in) {
            if let Some(path) = &source.path {
                steps.push(Step::Import(full_path(path)));
            } else {
                let mut start = 0;
                let sound = Statements::new(&source.text, 0).take_while(|statement| statement.tree.is_ok());
                steps.extend(sound.map(|statement| Step::of(source, &mut start, &statement)));
            }
        }
        Transcript { steps }
    }

    /// The script to be written at `target`. If it imports the file that it replaces, `replaced` stands in for that.
    pub fn script(&mut self, target: &Path, replaced: &str) -> String {
        let (folder, target) = (full_path(files::folder_of(target)), full_path(target));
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
