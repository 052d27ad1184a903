//! Reading a player's line at a terminal.

use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};
use std::io::{self, IsTerminal};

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
            return match editor.readline(prompt) {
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
