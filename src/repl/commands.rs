//! The colon commands.

use super::help;
use super::transcript::{HEADING, Step, full_path};
use super::workspace::Workspace;
use crate::diagnostic::Diagnostic;
use crate::eval::{Stopped, Value, builtins, library};
use crate::files;
use rustyline::completion::unescape;
use std::path::PathBuf;

const VARIABLE_BYTES: usize = 70;

pub struct Command {
    pub name: &'static str,
    /// In square brackets if it may be left out.
    pub argument: &'static str,
    pub summary: &'static str,
    run: fn(&mut Workspace, &str) -> Result<(), Stopped>,
}

#[rustfmt::skip]
pub const COMMANDS: [Command; 10] = [
    Command { name: "help", argument: "[WORD]", summary: "this tour, or help on a function, a sign or a word", run: Workspace::help },
    Command { name: "vars", argument: "", summary: "list your variables and functions", run: Workspace::vars },
    Command { name: "source", argument: "NAME", summary: "show a function of yours, or a game from the library", run: Workspace::source },
    Command { name: "full", argument: "", summary: "show the last result whole", run: Workspace::full },
    Command { name: "load", argument: "FILE", summary: "run a script, and keep what it defines", run: Workspace::load },
    Command { name: "save", argument: "FILE", summary: "write the entries that worked as a script", run: Workspace::save },
    Command { name: "save!", argument: "FILE", summary: "the same, over a file that :save did not write", run: Workspace::save_over },
    Command { name: "time", argument: "[CODE]", summary: "time the code; alone, turn timing on or off", run: Workspace::time },
    Command { name: "reset", argument: "", summary: "forget all variables and entries", run: Workspace::forget },
    Command { name: "quit", argument: "", summary: "leave, as Ctrl-D does", run: Workspace::quit },
];

impl Command {
    pub fn usage(&self) -> String {
        format!(":{} {}", self.name, self.argument).trim_end().into()
    }
}

/// The command with this name or abbreviation. What loses work must be spelt out.
pub fn find(name: &str) -> Option<&'static Command> {
    let name = match name {
        "" | "h" | "?" => "help",
        "q" | "exit" => "quit",
        "l" => "load",
        _ => name,
    };
    COMMANDS.iter().find(|command| command.name.eq_ignore_ascii_case(name))
}

/// A file's name as a shell would take it: perhaps quoted, perhaps under `~`.
fn path_of(argument: &str) -> PathBuf {
    let unquoted = ['"', '\''].into_iter().find_map(|quote| argument.strip_prefix(quote)?.strip_suffix(quote));
    // Tab leaves a quote open, and where `\` does not separate folders it escapes a space with one.
    let escape = (std::path::MAIN_SEPARATOR != '\\').then_some('\\');
    let name = unquoted.or(argument.strip_prefix('"')).map_or_else(|| unescape(argument, escape), Into::into);
    let path = PathBuf::from(&*name);
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path,
    }
}

impl Workspace {
    pub fn command(&mut self, name: &str, argument: &str) -> Result<(), Stopped> {
        let Some(command) = find(name) else {
            let near =
                |command: &&Command| command.name.starts_with(name) || strsim::osa_distance(name, command.name) <= 2;
            let nearest = COMMANDS.iter().filter(near).min_by_key(|command| strsim::osa_distance(name, command.name));
            let help =
                nearest.map_or("`:help` lists the commands".into(), |near| format!("did you mean `:{}`?", near.name));
            return self.refuse(format!("there is no command `:{name}`"), help);
        };
        let fault = match (command.argument, argument) {
            ("FILE", "") => "needs the name of a file",
            ("NAME", "") => "needs the name of a function",
            ("", extra) if !extra.is_empty() && !extra.starts_with('#') => "takes nothing after it",
            _ => return (command.run)(self, argument),
        };
        self.refuse(format!("`:{}` {fault}", command.name), format!("write `{}`", command.usage()))
    }

    fn refuse(&mut self, message: impl Into<String>, help: impl Into<String>) -> Result<(), Stopped> {
        Err(self.interpreter.report(&Diagnostic::new(message).help(help)))
    }

    fn help(&mut self, word: &str) -> Result<(), Stopped> {
        let word = word.trim_matches(['"', '`']);
        let word = word.strip_suffix("()").unwrap_or(word);
        let variable = || {
            let (name, value) = self.interpreter.variables().into_iter().find(|(name, _)| name == word)?;
            Some(self.describe(&name, &value))
        };
        let page = self.interpreter.definition(word).or_else(|| help::page(word)).or_else(variable);
        let Some(page) = page.or_else(|| builtins::help::topic(word)) else {
            return self.refuse(format!("there is no help on `{word}`"), "`:help functions` lists every function");
        };
        self.say(&page);
        Ok(())
    }

    fn describe(&self, name: &str, value: &Value) -> String {
        format!("{name} = {}", self.interpreter.shortened(value, VARIABLE_BYTES))
    }

    fn vars(&mut self, _: &str) -> Result<(), Stopped> {
        let variables = self.interpreter.variables();
        if variables.is_empty() {
            self.note("no variables yet; make one with `G = {1 | 0}`");
        }
        variables.iter().for_each(|(name, value)| self.say(&self.describe(name, value)));
        Ok(())
    }

    fn source(&mut self, name: &str) -> Result<(), Stopped> {
        match self.interpreter.definition(name).or_else(|| library::source(name).map(String::from)) {
            Some(definition) => {
                self.say(&definition);
                Ok(())
            }
            None if builtins::lookup(name).is_some() => {
                self.refuse(format!("`{name}` is built in"), format!("`:help {name}` describes it"))
            }
            None => self.refuse(format!("you have no function called `{name}`"), "`:vars` lists what you have defined"),
        }
    }

    fn full(&mut self, _: &str) -> Result<(), Stopped> {
        self.interpreter.show_last_whole()
    }

    fn load(&mut self, argument: &str) -> Result<(), Stopped> {
        let path = path_of(argument);
        let source = files::read_script(&path).map_err(|error| self.interpreter.report(&error))?;
        let mut worked = Vec::new();
        let ran = self.run_source(source, &mut worked);
        // An import runs whole and only once, so a part of a file, or a second run, is kept as its statements.
        if ran.is_ok() && self.interpreter.mark_imported(&path) {
            worked = vec![Step::Import(full_path(&path))];
        }
        self.transcript.steps.extend(worked);
        ran.inspect(|()| self.note(&format!("loaded {}", path.display())))
    }

    fn save(&mut self, argument: &str) -> Result<(), Stopped> {
        let path = path_of(argument);
        let has_content = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        if has_content && !files::read_script(&path).is_ok_and(|old| old.text.starts_with(HEADING.trim_end())) {
            return self.refuse(
                format!("`{}` already exists, and `:save` did not write it", path.display()),
                format!("choose another name, or replace it with `:save! {argument}`"),
            );
        }
        self.save_over(argument)
    }

    fn save_over(&mut self, argument: &str) -> Result<(), Stopped> {
        if self.transcript.steps.is_empty() {
            return self.refuse("there is nothing to save yet", "`:save` writes the entries that have worked");
        }
        let path = path_of(argument);
        let real = full_path(&path);
        let as_loaded = self
            .interpreter
            .sources
            .iter()
            .find(|source| source.path.as_deref().map(full_path).as_ref() == Some(&real));
        let script = self.transcript.script(&path, as_loaded.map_or("", |source| &source.text));
        files::write_whole(&path, &script).map_err(|error| self.interpreter.report(&error))?;
        self.note(&format!("saved {}", path.display()));
        Ok(())
    }

    fn time(&mut self, code: &str) -> Result<(), Stopped> {
        self.times_entries = match code {
            "" => !self.times_entries,
            "on" | "off" => code == "on",
            _ => return self.run_code(code, true),
        };
        self.note(if self.times_entries { "timing is on" } else { "timing is off" });
        Ok(())
    }

    fn forget(&mut self, _: &str) -> Result<(), Stopped> {
        self.reset();
        self.note("all variables are forgotten");
        Ok(())
    }

    fn quit(&mut self, _: &str) -> Result<(), Stopped> {
        self.finished = true;
        Ok(())
    }
}
