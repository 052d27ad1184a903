//! The colon commands that mean the same in every front end.

use super::{Highlight, Session, highlight};
use crate::language::event::{Cause, Error};

pub(super) const NAMES: [&str; 5] = [":help", ":profile", ":reset", ":source", ":vars"];

const LIST: &str = "\
:help WORD     help on a function, a sign or a word; try :help functions, :help syntax or :help ^
:vars          list your variables and functions
:source NAME   show a function of yours, or a game from the library
:profile CODE  run the code, and show where its time went
:reset         forget all variables

Put explain before a calculation to see its working. For a game, type play(nim(3, 4, 5)).";

fn refuse<T>(message: &str, help: &str) -> Result<T, Error> {
    Err(Error::new(Cause::Input, message, Some(help)))
}

impl Session {
    /// What `:help`, `:vars`, `:source`, `:profile` or `:reset` prints. The command comes without its colon. The listener hears
    /// of the code that `:profile` runs.
    ///
    /// # Errors
    /// For any other command, or if there is nothing of that name.
    pub fn command(&mut self, command: &str) -> Result<String, Error> {
        let (name, word) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        let (code, word) = (word.trim(), word.trim().trim_matches(['"', '`']));
        match name {
            "" | "h" | "?" | "help" if word.is_empty() => Ok(LIST.into()),
            "h" | "?" | "help" => match self.help(word).or_else(|| self.search_help(word)) {
                Some(page) => Ok(page),
                None => refuse(&format!("there is no help on `{word}`"), "`:help functions` lists every function"),
            },
            "vars" => {
                let lines: Vec<_> = self.variables().iter().map(|(name, value)| format!("{name} = {value}")).collect();
                Ok(if lines.is_empty() {
                    "no variables yet; make one with `G = {1 | 0}`".into()
                } else {
                    lines.join("\n")
                })
            }
            "source" => match self.definition(word) {
                Some(definition) => Ok(definition),
                None if matches!(&highlight(word)[..], [token] if token.highlight == Highlight::Builtin) => {
                    refuse(&format!("`{word}` is built in"), &format!("`:help {word}` describes it"))
                }
                None => refuse(&format!("you have no function called `{word}`"), "`:vars` lists what you have defined"),
            },
            "profile" if code.is_empty() => refuse("`:profile` needs some code", "write `:profile CODE`"),
            "profile" => {
                self.start_profile();
                self.run("<profile>", code);
                Ok(self.finish_profile().to_string())
            }
            "reset" => {
                self.reset();
                Ok("all variables are forgotten".into())
            }
            _ => refuse(&format!("there is no command `:{name}` here"), "`:help` lists the commands"),
        }
    }
}
