//! The prompt: read an entry, run it, and go on whatever happens. It uses only the public API and the console.

mod commands;
mod editing;
mod entry;
pub mod help;
mod history;
mod workspace;

use crate::app::console::{Console, editor_prompt, terminal};
use crate::{Cause, Error, Session};
use editing::Assistant;
use history::HistoryFile;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config, Editor};
use std::cell::RefCell;
use std::io::{self, IsTerminal};
use workspace::Workspace;

const PROMPT: &str = "cgt> ";
const HISTORY_LENGTH: usize = 10_000;

/// Runs the prompt until the user leaves it. False if the terminal failed first.
pub fn run(session: Session, console: Console) -> bool {
    let workspace = RefCell::new(Workspace::new(session, console));
    let complain = |error: &ReadlineError| {
        workspace.borrow_mut().complain(Error::new(Cause::Input, &format!("cannot use the terminal: {error}"), None));
    };
    let has_worked = converse(&workspace).inspect_err(complain).is_ok();
    // The system frees a large store much sooner than its destructors would.
    std::mem::forget(workspace);
    has_worked
}

fn configuration() -> rustyline::Result<Config> {
    Ok(Config::builder()
        .max_history_size(HISTORY_LENGTH)?
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .color_mode(if terminal::wants_colour() { ColorMode::Enabled } else { ColorMode::Disabled })
        // When results go to a file, the editing must still be seen.
        .behavior(if io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm })
        .build())
}

fn converse(workspace: &RefCell<Workspace>) -> rustyline::Result<()> {
    let mut editor: Editor<Assistant, FileHistory> = Editor::with_config(configuration()?)?;
    editor.set_helper(Some(Assistant::new(workspace)));
    workspace.borrow().console.note(concat!(
        "cgt ",
        env!("CARGO_PKG_VERSION"),
        ". Type :help for a tour, and :quit to leave."
    ));
    let mut history = HistoryFile::default();
    let warn = |trouble: Result<(), Error>| trouble.unwrap_or_else(|why| _ = workspace.borrow_mut().complain(why));
    warn(history.open(editor.history_mut()));
    while !workspace.borrow().finished {
        match editor.readline(editor_prompt(PROMPT)) {
            Ok(text) if text.trim().is_empty() => {}
            Ok(text) => {
                // Stored before it runs, in case the process is killed.
                editor.add_history_entry(text.trim_end())?;
                warn(history.store(editor.history_mut()));
                workspace.borrow_mut().enter(&text);
            }
            Err(ReadlineError::Interrupted) => workspace.borrow().console.note("(dropped; :quit or Ctrl-D leaves)"),
            Err(ReadlineError::Eof) => break,
            Err(ReadlineError::Signal(_)) => {}
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                let help = "set the terminal to UTF-8, or type in ASCII";
                workspace.borrow_mut().complain(Error::new(
                    Cause::Input,
                    "the terminal sent text that is not UTF-8",
                    Some(help),
                ));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
