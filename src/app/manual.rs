//! The man page and shell completions, both made from the definition of the command line.

use super::arguments::{Arguments, EXAMPLES, STATUSES};
use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};
use std::io;

pub fn completions(shell: Shell) -> Vec<u8> {
    // The generators panic if a write fails, so they never write to the output itself.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "cgt", &mut script);
    script
}

/// One page for everything. The stock layout would refer to a further page for each command, and reflow the examples.
pub fn man_page() -> io::Result<Vec<u8>> {
    let mut program = Arguments::command();
    program.build();
    let (man, mut page) = (Man::new(program.clone()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;
    let mut rest = Roff::new();
    rest.control("SH", ["COMMANDS"]);
    program.get_subcommands_mut().for_each(|command| describe(command, &mut rest));
    for (heading, text) in [("EXAMPLES", EXAMPLES), ("EXIT STATUS", STATUSES)] {
        rest.control("SH", [heading]).control("nf", []);
        for line in text.trim_start().lines() {
            rest.text([roman(line.trim_start())]);
        }
        rest.control("fi", []);
    }
    rest.to_writer(&mut page)?;
    Ok(page)
}

fn describe(command: &mut Command, page: &mut Roff) {
    let usage = command.render_usage().to_string();
    page.control("TP", []).text([bold(usage.trim_start_matches("Usage: "))]);
    page.text([roman(command.get_about().unwrap_or_default().to_string())]).control("RS", []);
    for argument in command.get_arguments().filter(|argument| !argument.is_global_set() && argument.get_id() != "help")
    {
        page.control("TP", []).text([bold(argument.to_string())]);
        page.text([roman(argument.get_help().unwrap_or_default().to_string())]);
    }
    page.control("RE", []);
}
