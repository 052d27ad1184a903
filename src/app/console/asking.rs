//! Reading a player's line at a terminal.

use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};
use std::io::{self, IsTerminal, Write};

/// The terminals on which rustyline edits nothing, and writes its prompt to standard output wherever that leads.
const PLAIN_TERMINALS: [&str; 3] = ["dumb", "cons25", "emacs"];

/// The prompt to give the line editor. One that it would put among the results goes to standard error instead.
pub fn editor_prompt(prompt: &str) -> &str {
    let term = std::env::var("TERM").unwrap_or_default();
    if io::stdout().is_terminal() || !PLAIN_TERMINALS.iter().any(|plain| plain.eq_ignore_ascii_case(&term)) {
        return prompt;
    }
    drop(io::stderr().write_all(prompt.as_bytes()));
    ""
}

/// A line editor, opened when it is first needed and kept so that lines typed ahead are not lost.
#[derive(Default)]
pub struct Keyboard {
    editor: Option<DefaultEditor>,
    was_interrupted: bool,
}

impl Keyboard {
    /// `None` at the end of input. At the prompt Ctrl-C is that too, unless it comes twice running, so that it can
    /// still stop a loop of games.
    pub fn read(&mut self, prompt: &str, at_prompt: bool) -> io::Result<Option<String>> {
        let editor = match &mut self.editor {
            Some(editor) => editor,
            unopened => {
                let behavior = if io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm };
                let config = Config::builder().auto_add_history(true).behavior(behavior).build();
                unopened.insert(DefaultEditor::with_config(config).map_err(io::Error::other)?)
            }
        };
        let was_interrupted = std::mem::take(&mut self.was_interrupted);
        loop {
            return match editor.readline(editor_prompt(prompt)) {
                Ok(line) => Ok(Some(line)),
                Err(ReadlineError::Eof) => Ok(None),
                Err(ReadlineError::Interrupted) if at_prompt && !was_interrupted => {
                    self.was_interrupted = true;
                    Ok(None)
                }
                Err(ReadlineError::Interrupted) => Err(io::ErrorKind::Interrupted.into()),
                Err(ReadlineError::Signal(_)) => continue,
                Err(error) => Err(io::Error::other(error)),
            };
        }
    }
}
