//! The `cgt` program: what to run, and the exit status.

mod arguments;
mod console;
mod course;
mod ending;
mod last_resort;
mod manual;
mod marking;
mod piped;
mod place;
mod repl;
mod teaching;
mod textmate;

use crate::app::console::{Console, terminal};
use crate::builtins::help;
use crate::language::diagnostic::Severity;
use crate::language::files;
use crate::platform::budget::Limits;
use crate::platform::host::native::NativeHost;
use crate::platform::support::sort::sort_by_key;
use crate::{Ending, Format, Session};
use arguments::{Arguments, Command, Options, expanded};
use clap::{ArgMatches, CommandFactory, FromArgMatches};
use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

const BAD_INPUT: u8 = Severity::Error.exit_status();
const LIMIT_REACHED: u8 = Severity::Limit.exit_status();
const INTERRUPTED: u8 = Severity::Interrupted.exit_status();

/// Runs the `cgt` program on the process's arguments.
pub fn main() -> ExitCode {
    main_within(Vec::new(), std::env::args_os().collect()).into()
}

/// The same inside another program, such as Python. `launcher` is the command line that would start it again.
#[must_use]
pub fn main_within(launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    ending::survive_file_size_limit();
    marking::serve_if_child(&arguments);
    marking::LAUNCHER.get_or_init(|| launcher);
    let matches = Arguments::command().get_matches_from(arguments);
    let mut arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if let Some(Command::Check(check)) = &mut arguments.command {
        check.paths = check.paths.iter().flat_map(|path| expanded(path)).collect();
    }
    let Arguments { eval, interactive, profile, cache, .. } = &arguments;
    match &arguments.command {
        Some(_) if !eval.is_empty() || *interactive || *profile || cache.is_some() => {
            complain("-e, -i, --profile and --cache are for running scripts, and do not go with a command")
        }
        Some(Command::Handout(handout)) => teaching::handout(handout, &arguments.options),
        _ if arguments.options.format.as_deref() == Some(arguments::HTML) => complain("only `cgt handout` writes HTML"),
        Some(Command::Assign { sheet, folder, class }) => teaching::assign(sheet, folder, class, &arguments.options),
        None => misspelt_command(&arguments).map_or_else(|| run(&arguments, &matches), |message| complain(&message)),
        Some(Command::Check(check)) => {
            marking::run(check, &arguments.options).unwrap_or_else(|error| output_failed(&error, 0))
        }
        Some(Command::Course { folder, solutions }) => course::run(folder, *solutions),
        Some(Command::Reference) => print(help::reference()),
        Some(Command::Completions { shell }) => print(manual::completions(*shell)),
        Some(Command::Textmate) => print(textmate::grammar()),
        Some(Command::Man) => manual::man_page().map_or_else(|error| output_failed(&error, 0), print),
        Some(Command::Help { words }) if words.is_empty() => {
            print(format!("{}\n{}\n", Arguments::command().render_help(), help::overview()))
        }
        Some(Command::Help { words }) => describe(&words.join(" ")),
    }
}

fn describe(subject: &str) -> u8 {
    let (session, mut program) = (Session::new(), Arguments::command());
    program.build();
    let page = match program.find_subcommand_mut(subject).map(clap::Command::render_help) {
        // `check` is a statement too.
        Some(usage) => {
            Some(session.help(subject).map_or(usage.to_string(), |page| format!("{page}\n\n{usage}")).trim_end().into())
        }
        None if subject.starts_with("--") => Some(program.render_help().to_string().trim_end().into()),
        None => crate::app::repl::help::page(&session, subject),
    };
    match page {
        Some(page) => print(page + "\n"),
        None => complain(&format!("no function or command has to do with `{subject}`; `cgt help` lists them all")),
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
    drop(writeln!(io::stderr(), "error: {}", crate::language::render::escape::printable(message)));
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
    fn limits(&self) -> Limits {
        let limits = Limits::default();
        limits.set_max_memory(self.max_memory);
        limits
    }

    /// A fresh session. Its time limit is for each statement, or else starts now.
    fn session(&self, host: NativeHost, format: Format, times_each_statement: bool) -> Session {
        let mut session = Session::with_host(host);
        let limits = session.interpreter.limits();
        limits.allow(self.timeout);
        limits.set_max_memory(self.max_memory);
        let settings = session.settings();
        (settings.format, settings.keep_going, settings.hide_answers) =
            (Some(format), self.keep_going, self.hide_answers);
        (settings.max_memory, settings.threads) = (self.max_memory, self.threads.map(usize::from));
        settings.timeout = self.timeout.filter(|_| times_each_statement);
        session
    }

    /// False if the run is not to go on.
    fn define_all(&self, session: &mut Session) -> bool {
        self.set.iter().all(|(name, code)| session.run("<--set>", &format!("let {name} = {code}")) != Ending::Stopped)
    }
}

fn run(arguments: &Arguments, matches: &ArgMatches) -> u8 {
    let options = &arguments.options;
    let has_work = !arguments.files.is_empty() || !arguments.eval.is_empty();
    let reads_input = arguments.interactive || !has_work;
    let prompts = reads_input && io::stdin().is_terminal();
    let shows_unicode = prompts && io::stdout().is_terminal() && terminal::is_unicode();
    let format = options.format().unwrap_or(if shows_unicode { Format::Unicode } else { Format::Text });
    // Where the session goes on after a timeout, a late stop is better than none.
    let (console, goes_on) = (Console::new(format), options.keep_going || prompts);
    let mut session = options.session(NativeHost::new().with_user(console.clone()), format, goes_on);
    let (listener, whereabouts) = (console.clone(), session.interpreter.output.whereabouts.clone());
    session.listen(move |event| listener.emit(event));
    session.settings().keep_transcript = prompts;
    if let Some(folder) = &arguments.cache
        && let Err(error) = session.use_cache(folder, arguments.cache_size.map(|size| size as u64))
    {
        drop(console.emit(&crate::Event::Error(error)));
        return BAD_INPUT;
    }
    let watched = if goes_on { options.limits().into() } else { session.interpreter.limits().clone() };
    last_resort::start_for_user(options, &whereabouts, watched);
    if prompts {
        ending::on_interrupt(last_resort::interrupter(session.interrupter(), whereabouts));
    } else {
        // A script has nothing to keep, so it ends at once, even while it waits for input.
        ending::on_interrupt(ending::interrupted);
    }
    if arguments.profile {
        session.start_profile();
    }
    let has_run = options.define_all(&mut session) && run_in_order(arguments, matches, &mut session, &console);
    if reads_input && has_run && !prompts {
        drop(session.call(|it| piped::run(it, console.pipe())));
    }
    if arguments.profile
        && let profile = session.finish_profile()
        && !profile.lines.is_empty()
    {
        drop(writeln!(io::stderr(), "{profile}"));
    }
    if prompts {
        return if crate::app::repl::run(session, console) { 0 } else { BAD_INPUT };
    }
    let tally = std::mem::take(&mut session.interpreter.output.tally);
    // The system frees a large store much sooner than its destructors would.
    std::mem::forget(session);
    // While `play` reads a move, Ctrl-C arrives as a key.
    if tally.exit_status() == INTERRUPTED {
        ending::interrupted();
    }
    tally.output_failure.as_ref().map_or(tally.exit_status(), |error| output_failed(error, tally.exit_status()))
}

/// Runs files and `-e` code in the order in which they were given. False if an error ended that.
fn run_in_order(arguments: &Arguments, matches: &ArgMatches, session: &mut Session, console: &Console) -> bool {
    let places = |id: &str| matches.indices_of(id).into_iter().flatten();
    let files = places("files").zip(arguments.files.iter().map(Ok));
    let mut work: Vec<_> = files.chain(places("eval").zip(arguments.eval.iter().map(Err))).collect();
    sort_by_key(&mut work, |(place, _)| *place);
    work.into_iter().all(|(_, work)| match work {
        Ok(path) if path == Path::new("-") => session.call(|it| piped::run(it, console.pipe())).is_ok(),
        Ok(path) => expanded(path).iter().all(|path| session.run_file(path) != Ending::Stopped),
        Err(code) => session.run("<-e>", code) != Ending::Stopped,
    })
}
