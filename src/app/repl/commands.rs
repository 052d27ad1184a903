//! The colon commands.

use super::help;
use super::workspace::Workspace;
use crate::{Cause, Ending, Error, Event};
use rustyline::completion::unescape;
use std::path::PathBuf;

pub struct Command {
    pub name: &'static str,
    /// In square brackets if it may be left out.
    pub argument: &'static str,
    pub summary: &'static str,
    run: fn(&mut Workspace, &str) -> Ending,
}

#[rustfmt::skip]
pub const COMMANDS: [Command; 11] = [
    Command { name: "help", argument: "[WORD]", summary: "this tour, or help on a function, a sign or a word", run: Workspace::help },
    Command { name: "vars", argument: "", summary: "list your variables and functions", run: Workspace::vars },
    Command { name: "source", argument: "NAME", summary: "show a function of yours, or a game from the library", run: Workspace::source },
    Command { name: "full", argument: "", summary: "show the last result whole", run: Workspace::full },
    Command { name: "load", argument: "FILE", summary: "run a script, and keep what it defines", run: Workspace::load },
    Command { name: "save", argument: "FILE", summary: "write the entries that worked as a script", run: Workspace::save },
    Command { name: "save!", argument: "FILE", summary: "the same, over a file that :save did not write", run: Workspace::save_over },
    Command { name: "time", argument: "[CODE]", summary: "time the code; alone, turn timing on or off", run: Workspace::time },
    Command { name: "profile", argument: "CODE", summary: "run the code, and show where its time went", run: Workspace::profile },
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
    pub fn command(&mut self, name: &str, argument: &str) -> Ending {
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
            ("CODE", "") => "needs some code",
            ("NAME", "") => "needs the name of a function",
            ("", extra) if !extra.is_empty() && !extra.starts_with('#') => "takes nothing after it",
            _ => return (command.run)(self, argument),
        };
        self.refuse(format!("`:{}` {fault}", command.name), format!("write `{}`", command.usage()))
    }

    fn refuse(&mut self, message: impl AsRef<str>, help: impl AsRef<str>) -> Ending {
        self.complain(Error::new(Cause::Input, message.as_ref(), Some(help.as_ref())))
    }

    fn say(&self, text: &str) -> Ending {
        self.console.say(text);
        Ending::Worked
    }

    fn note(&self, text: &str) -> Ending {
        self.console.note(text);
        Ending::Worked
    }

    fn help(&mut self, word: &str) -> Ending {
        let word = word.trim_matches(['"', '`']);
        let word = word.strip_suffix("()").unwrap_or(word);
        match help::page(&self.session, word) {
            Some(page) => self.say(&page),
            None => self.as_anywhere(&format!("help {word}"), Workspace::say),
        }
    }

    /// Runs a command that the session knows.
    fn as_anywhere(&mut self, command: &str, tell: fn(&Workspace, &str) -> Ending) -> Ending {
        match self.session.command(command) {
            Ok(text) => tell(self, &text),
            Err(error) => self.complain(error),
        }
    }

    fn vars(&mut self, _: &str) -> Ending {
        self.as_anywhere("vars", if self.session.variables().is_empty() { Workspace::note } else { Workspace::say })
    }

    fn source(&mut self, name: &str) -> Ending {
        self.as_anywhere(&format!("source {name}"), Workspace::say)
    }

    fn full(&mut self, _: &str) -> Ending {
        if self.session.variables().iter().all(|(name, _)| name != "ans") {
            return self.complain(Error::new(Cause::Input, "there is no result to show yet", None));
        }
        match self.session.get("ans") {
            Ok(answer) => self.console.emit(&Event::Result(answer)).map_or(Ending::Stopped, |()| Ending::Worked),
            Err(error) => self.complain(error),
        }
    }

    fn load(&mut self, argument: &str) -> Ending {
        let path = path_of(argument);
        match self.session.run_file(&path) {
            Ending::Worked => self.note(&format!("loaded {}", path.display())),
            ending => ending,
        }
    }

    fn write_transcript(&mut self, argument: &str, overwrite: bool) -> Ending {
        let path = path_of(argument);
        match self.session.save_transcript(&path, overwrite) {
            Ok(()) => self.note(&format!("saved {}", path.display())),
            Err(error) => self.complain(error),
        }
    }

    fn save(&mut self, argument: &str) -> Ending {
        self.write_transcript(argument, false)
    }

    fn save_over(&mut self, argument: &str) -> Ending {
        self.write_transcript(argument, true)
    }

    fn time(&mut self, code: &str) -> Ending {
        self.times_entries = match code {
            "" => !self.times_entries,
            "on" | "off" => code == "on",
            _ => return self.run_code(code, true),
        };
        self.note(if self.times_entries { "timing is on" } else { "timing is off" })
    }

    fn profile(&mut self, code: &str) -> Ending {
        self.session.start_profile();
        let (ending, profile) = (self.run_code(code, false), self.session.finish_profile());
        self.say(&profile.to_string());
        ending
    }

    fn forget(&mut self, _: &str) -> Ending {
        self.as_anywhere("reset", Workspace::note)
    }

    fn quit(&mut self, _: &str) -> Ending {
        self.finished = true;
        Ending::Worked
    }
}
