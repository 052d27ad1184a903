//! The prompt's colon commands, as far as they mean something on a page.

use cgt_lang::{Cause, Error, Session};

const LIST: &str = "\
:help WORD     help on a function, a sign or a word; try :help functions, :help syntax or :help ^
:vars          list your variables and functions
:source NAME   show a function of yours, or a game from the library
:reset         forget all variables

Enter runs an entry, and Shift-Enter adds a line. Ctrl-Space completes a name, and \\up an arrow.
F1 gives help on the word at the cursor. Put explain before a calculation to see its working.";

fn refusal(message: &str, help: &str) -> Error {
    Error::new(Cause::Input, message, Some(help))
}

/// What the command prints. It comes without its colon.
pub fn run(session: &mut Session, command: &str) -> Result<String, Error> {
    let (name, word) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
    let word = word.trim().trim_matches(['"', '`']);
    match name {
        "" | "h" | "?" | "help" if word.is_empty() => Ok(LIST.into()),
        "h" | "?" | "help" => (session.help(word).or_else(|| session.search_help(word)))
            .ok_or_else(|| refusal(&format!("there is no help on `{word}`"), "`:help functions` lists every function")),
        "vars" => {
            let lines: Vec<_> = session.variables().iter().map(|(name, value)| format!("{name} = {value}")).collect();
            Ok(if lines.is_empty() { "no variables yet; make one with `G = {1 | 0}`".into() } else { lines.join("\n") })
        }
        "source" => session.definition(word).ok_or_else(|| {
            refusal(&format!("there is no text that defines `{word}`"), "`:vars` lists what you have defined")
        }),
        "reset" => {
            session.reset();
            Ok("all variables are forgotten".into())
        }
        "load" | "save" => {
            Err(refusal(&format!("a page has no `:{name}`"), "use Open and Download, above the worksheet"))
        }
        _ => Err(refusal(&format!("there is no command `:{name}`"), "`:help` lists the commands")),
    }
}
