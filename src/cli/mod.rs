//! The `cgt` program: what to run, and the exit status.

mod arguments;
mod course;
mod ending;
mod last_resort;
mod manual;
mod marking;
mod piped;
mod place;

use crate::budget::Limits;
use crate::console::Console;
use crate::diagnostic::{Severity, Source};
use crate::eval::builtins::help;
use crate::eval::{Format, Interpreter, Settings, Sink, Stopped};
use crate::files;
use crate::render::{progress, terminal};
use arguments::{Arguments, Command, Options};
use clap::{ArgMatches, CommandFactory, FromArgMatches};
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

pub use last_resort::Allocator;

const BAD_INPUT: u8 = Severity::Error.exit_status();
const LIMIT_REACHED: u8 = Severity::Limit.exit_status();
const INTERRUPTED: u8 = Severity::Interrupted.exit_status();

/// Runs the `cgt` program on the process's arguments.
pub fn main() -> ExitCode {
    ending::survive_file_size_limit();
    marking::serve_if_child();
    let matches = Arguments::command().get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    ExitCode::from(match &arguments.command {
        None => misspelt_command(&arguments).map_or_else(|| run(&arguments, &matches), |message| complain(&message)),
        Some(Command::Check(check)) => {
            marking::run(check, &arguments.options).unwrap_or_else(|error| output_failed(&error, 0))
        }
        Some(Command::Course { folder, solutions }) => course::run(folder, *solutions),
        Some(Command::Reference) => print(help::reference()),
        Some(Command::Completions { shell }) => print(manual::completions(*shell)),
        Some(Command::Man) => manual::man_page().map_or_else(|error| output_failed(&error, 0), print),
        Some(Command::Help { words }) if words.is_empty() => {
            print(format!("{}\n{}\n", Arguments::command().render_help(), help::overview()))
        }
        Some(Command::Help { words }) => describe(&words.join(" ")),
    })
}

fn describe(subject: &str) -> u8 {
    match crate::repl::help::page(subject).or_else(|| help::topic(subject)) {
        Some(page) => print(page + "\n"),
        None => complain(&format!("no function has to do with `{subject}`; `cgt help` lists them all")),
    }
}

/// A mistyped command is parsed as a script, and "no such file" alone would not say what went wrong.
fn misspelt_command(arguments: &Arguments) -> Option<String> {
    let word = arguments.files.first().filter(|path| !path.exists() && arguments.eval.is_empty())?.to_str()?;
    let program = Arguments::command();
    let mut names = program.get_subcommands().map(clap::Command::get_name);
    let meant = names.find(|name| strsim::osa_distance(word, name) <= name.len() / 4)?;
    Some(format!("`{word}` is neither a file nor a command; did you mean `cgt {meant}`?"))
}

fn print(text: impl AsRef<[u8]>) -> u8 {
    io::stdout().write_all(text.as_ref()).map_or_else(|error| output_failed(&error, 0), |()| 0)
}

fn complain(message: &str) -> u8 {
    drop(writeln!(io::stderr(), "error: {}", crate::render::escape::printable(message)));
    BAD_INPUT
}

/// A closed pipe only means that the reader has seen enough.
fn output_failed(error: &io::Error, status: u8) -> u8 {
    if error.kind() == io::ErrorKind::BrokenPipe {
        status
    } else {
        complain(&format!("cannot write the output: {}", files::reason(error)))
    }
}

impl Options {
    /// Limits on memory alone.
    fn limits(&self, interrupt: Arc<AtomicBool>) -> Limits {
        let limits = Limits::with_interrupt(interrupt);
        self.max_memory.into_iter().for_each(|bytes| limits.set_max_memory(bytes));
        limits
    }

    /// A fresh session, whose time limit starts now.
    fn session(&self, settings: Settings, limits: Arc<Limits>, sink: Box<dyn Sink>) -> Interpreter {
        limits.set_deadline(self.timeout.and_then(|timeout| Instant::now().checked_add(timeout)));
        Interpreter::new(
            Settings {
                keep_going: self.keep_going,
                hide_answers: self.hide_answers,
                threads: self.threads.map(usize::from),
                shows_progress: progress::is_possible(),
                whereabouts: self.whereabouts.clone(),
                ..settings
            },
            limits,
            sink,
        )
    }

    fn define_all(&self, interpreter: &mut Interpreter) -> Result<(), Stopped> {
        self.set.iter().try_for_each(|(name, code)| interpreter.define(name, code))
    }
}

fn run(arguments: &Arguments, matches: &ArgMatches) -> u8 {
    let options = &arguments.options;
    let has_work = !arguments.files.is_empty() || !arguments.eval.is_empty();
    let reads_input = arguments.interactive || !has_work;
    let prompts = reads_input && io::stdin().is_terminal();
    let shows_unicode = prompts && io::stdout().is_terminal() && terminal::is_unicode();
    let format = options.format.unwrap_or(if shows_unicode { Format::Unicode } else { Format::Text });
    let statement_timeout = options.timeout.filter(|_| options.keep_going || prompts);
    let (console, interrupt) = (Console::new(format), Arc::new(AtomicBool::new(false)));
    let mut interpreter = options.session(
        Settings { format, statement_timeout, ..Settings::default() },
        options.limits(interrupt.clone()).into(),
        Box::new(console.clone()),
    );
    // Where the session goes on after a timeout, a late stop is better than none.
    let goes_on = options.keep_going || prompts;
    last_resort::start_for_user(
        options,
        if goes_on { options.limits(Arc::default()).into() } else { interpreter.engine.budget.limits().clone() },
    );
    if prompts {
        ending::on_interrupt(last_resort::interrupter(interrupt.clone(), options.whereabouts.clone()));
    } else {
        // A script has nothing to keep, so it ends at once, even while it waits for input.
        ending::on_interrupt(ending::interrupted);
    }
    let ran = options
        .define_all(&mut interpreter)
        .and_then(|()| run_in_order(arguments, matches, &mut interpreter, &console));
    if prompts {
        return crate::repl::run(interpreter, console, interrupt);
    }
    if reads_input && ran.is_ok() {
        drop(piped::run(&mut interpreter, &console.pipe));
    }
    let tally = std::mem::take(&mut interpreter.tally);
    // The system frees a large store much sooner than its destructors would.
    std::mem::forget(interpreter);
    // While `play` reads a move, Ctrl-C arrives as a key.
    if tally.exit_status() == INTERRUPTED {
        ending::interrupted();
    }
    tally.output_failure.as_ref().map_or(tally.exit_status(), |error| output_failed(error, tally.exit_status()))
}

/// Runs files and `-e` code in the order in which they were given.
fn run_in_order(
    arguments: &Arguments,
    matches: &ArgMatches,
    interpreter: &mut Interpreter,
    console: &Console,
) -> Result<(), Stopped> {
    let places = |id: &str| matches.indices_of(id).into_iter().flatten();
    let files = places("files").zip(arguments.files.iter().map(Ok));
    let mut work: Vec<_> = files.chain(places("eval").zip(arguments.eval.iter().map(Err))).collect();
    work.sort_by_key(|(place, _)| *place);
    work.into_iter().try_for_each(|(_, work)| match work {
        Ok(path) if path == Path::new("-") => piped::run(interpreter, &console.pipe),
        Ok(path) => {
            interpreter.run_file(path).or_else(|stopped| if interpreter.goes_on() { Ok(()) } else { Err(stopped) })
        }
        Err(code) => interpreter.run(Source::new("<-e>", code)),
    })
}
