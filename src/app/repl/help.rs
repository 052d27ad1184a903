//! The tour, and help on the prompt's commands.

use super::commands::{self, COMMANDS, Command};
use crate::Session;

const TOUR: &str = "\
cgt calculates exactly with numbers, nimbers and games. Try these:

  0b101 ^ 3            # => 6      the nim sum; a power is 2 ** 10
  *3 * *5              # => *15    nimbers are a field
  <0, *1 | *2>         # => ^*3    a game, in canonical form; { | } works too
  G = {2 || 1 | 0}     # a variable; the last result is called ans
  outcome(G - 1)       # => L      who wins
  check G > 0          # says whether you are right
  double(x) = x + x    # a function
";

const TOUR_END: &str = "\
Put explain before a calculation to see its working. For a game, type play(nim(3, 4, 5)).
A position prints as its value; written(p) gives its call, and show(p) draws it.
Try :help functions, :help syntax, :help mex, :help multiply or :help ^.
Tab completes names, and \\up to an arrow. Ctrl-C stops a computation or drops an entry.";

fn command_line(command: &Command) -> String {
    format!("  {:<16}{}", command.usage(), command.summary)
}

/// The tour, a command, or else whatever the session has to say.
pub fn page(session: &Session, word: &str) -> Option<String> {
    let commands = || COMMANDS.iter().map(command_line).collect::<Vec<_>>().join("\n");
    let command = || commands::find(word.trim_start_matches(':')).map(command_line);
    match word {
        "" => Some(format!("{TOUR}\n{}\n\n{TOUR_END}", commands())),
        "commands" => Some(commands()),
        _ => session.help(word).or_else(command).or_else(|| session.search_help(word)),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tour_prints_what_it_says() {
        crate::api::assert_examples_hold(super::TOUR);
    }
}
