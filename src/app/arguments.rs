//! The command line.

use crate::language::event::Format;
use crate::language::syntax::tokens::is_name;
use clap::{Args, Parser, Subcommand};
use clap_complete::Shell;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const EXAMPLES: &str = "
  cgt                               open the prompt
  cgt -e '<0, *1 | *2>'             print one value
  cgt -e 'explain 27 ^ 9 ^ 7'       show the working
  cgt lesson.cgt                    run a script
  cgt --set n=4 lesson.cgt          run it with a value for n
  cgt course                        write the exercise sheets into course/
  cgt check sheets/                 mark every script in a folder
  cgt handout hw.cgt -o hw.tex      write a sheet as a document to print
  cgt help nim_product              read about a function";

pub const HTML: &str = "html";

pub const STATUSES: &str = "
  0    fine
  1    a check failed or is unanswered
  2    bad input or usage
  3    a limit was reached
  130  interrupted";

/// The files that a path stands for. On Windows no shell expands `*` and `?`, and no name can have them.
pub fn expanded(path: &Path) -> Vec<PathBuf> {
    let pattern = path.to_str().filter(|text| cfg!(windows) && text.contains(['*', '?']) && !path.exists());
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..Default::default() };
    let matches = pattern.and_then(|text| glob::glob_with(&text.replace('[', "[[]"), options).ok());
    let found: Vec<PathBuf> = matches.into_iter().flatten().flatten().collect();
    if found.is_empty() { vec![path.into()] } else { found }
}

/// An exact calculator and language for combinatorial game theory
#[derive(Parser)]
#[command(name = "cgt", version, disable_help_subcommand = true)]
#[command(after_help = format!("Examples:{EXAMPLES}\n\nExit status:{STATUSES}"))]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Scripts to run, in order and in one session; `-` is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Code to run; may be repeated, and mixed with files
    #[arg(short, long = "eval", value_name = "CODE", allow_hyphen_values = true)]
    pub eval: Vec<String>,
    /// Open the prompt after running
    #[arg(short, long)]
    pub interactive: bool,

    /// After running, say on standard error where the time went: by line, with the positions searched for each ruleset
    #[arg(long)]
    pub profile: bool,
    /// Keep solved positions in this folder, so that a run that was stopped goes on from where it was
    #[arg(long, value_name = "FOLDER")]
    pub cache: Option<PathBuf>,
    /// The most that the cache may hold; what was used longest ago goes first [default: 4G]
    #[arg(long, value_name = "SIZE", value_parser = size, requires = "cache")]
    pub cache_size: Option<usize>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args, Clone, Serialize, Deserialize)]
pub struct Options {
    /// How results are written; html is for handouts [default: text, or unicode at the prompt of a UTF-8 terminal]
    #[arg(long, global = true, value_parser = ["text", "unicode", "latex", "json", HTML])]
    pub format: Option<String>,
    /// After an error, go on with the next statement
    #[arg(long, global = true)]
    pub keep_going: bool,
    /// Keep values and source text out of the reports of checks and errors
    #[arg(long, global = true)]
    pub hide_answers: bool,
    /// Give a name a value before anything runs; may be repeated. A string needs its quotes: --set 'b="..|.."'
    #[arg(long, global = true, value_name = "NAME=EXPR", value_parser = binding)]
    pub set: Vec<(String, String)>,
    /// Threads for long searches, and under `check` the most files at once [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Time limit: for the run; for each file under `check`, where --sheet makes it 60 by default; else for each statement with --keep-going or at the prompt
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Memory limit, as in 500M or 4G; for each file under `check` [default: 60% of what the machine or its container allows]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    pub max_memory: Option<usize>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run each script afresh, and report on its checks
    Check(CheckArguments),
    /// Write a short course of exercise sheets into a folder; no file is ever overwritten
    Course {
        /// Where the sheets go; it is made if need be
        #[arg(default_value = "course")]
        folder: PathBuf,
        /// Write the solutions too, in a folder inside it
        #[arg(long)]
        solutions: bool,
    },
    /// Write a sheet as a document to print, in LaTeX or HTML
    Handout(HandoutArguments),
    /// Write each student a copy of a sheet, with their name in `seed(?)` and their own numbers shown
    Assign {
        sheet: PathBuf,
        /// Where the copies go; it is made if need be, and no file is ever overwritten
        folder: PathBuf,
        #[command(flatten)]
        class: Class,
    },
    /// Describe a function, or find functions by a word
    Help {
        /// A function's name, or words such as `multiply` or `Grundy value`
        #[arg(value_name = "WORD")]
        words: Vec<String>,
    },
    /// Print the reference page of all functions, as Markdown
    Reference,
    /// Print a TextMate grammar, by which editors colour scripts
    Textmate,
    /// Print a script that lets a shell complete cgt's commands and options
    Completions {
        /// One of bash, elvish, fish, powershell and zsh
        #[arg(hide_possible_values = true)]
        shell: Shell,
    },
    /// Print the man page, as roff
    Man,
}

#[derive(Args)]
pub struct CheckArguments {
    /// Scripts, or folders to search for .cgt files
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// List the checks that pass too
    #[arg(short, long)]
    pub verbose: bool,
    /// Mark again whenever a script or one of its imports is saved, until Ctrl-C
    #[arg(short, long)]
    pub watch: bool,
    /// Give marks out of this sheet's total, and flag each script that is not the sheet with its blanks filled in
    #[arg(long, value_name = "FILE")]
    pub sheet: Option<PathBuf>,
    /// Accept only answers that are written out and simplified, in any blank, unless a question says `written = false`
    #[arg(long)]
    pub written: bool,
    /// Save the marks for a spreadsheet: a row a script, and a column a label
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Save the marks of one submission as Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    pub gradescope: Option<PathBuf>,
    /// Save the marks as JUnit XML: a suite a script, and a case a question
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Show the expected answers with --gradescope and --junit, which otherwise hide them
    #[arg(long)]
    pub show_answers: bool,
    #[command(flatten)]
    pub class: Class,
}

#[derive(Args)]
pub struct HandoutArguments {
    /// A script of checks, whose comments become the prose
    pub sheet: PathBuf,
    /// Add the answers and their working
    #[arg(long)]
    pub solutions: bool,
    /// Write it here, as HTML if the name ends in .html [default: standard output, as LaTeX]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub class: Class,
}

#[derive(Args)]
pub struct Class {
    /// A student's name, for a sheet with `seed(?)`; may be repeated
    #[arg(long, value_name = "NAME")]
    pub student: Vec<String>,
    /// The students: a name on each line, a CSV roster with headings, or Gradescope's submission_metadata.json
    #[arg(long, value_name = "FILE")]
    pub students: Option<PathBuf>,
    /// The heading of the roster's column of names, if that is in doubt; give it twice for first and last names
    #[arg(long, value_name = "HEADING", requires = "students")]
    pub name_column: Vec<String>,
}

impl Options {
    /// The format of results, if one is asked for.
    pub fn format(&self) -> Option<Format> {
        serde_json::from_value(self.format.as_deref()?.into()).ok()
    }
}

fn binding(text: &str) -> Result<(String, String), String> {
    let (name, code) = text.split_once('=').filter(|(name, _)| is_name(name.trim())).ok_or("write it as in n=5")?;
    Ok((name.trim().into(), code.into()))
}

fn seconds(text: &str) -> Result<Duration, String> {
    let duration =
        text.trim_end_matches('s').parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("give a positive number of seconds, as in 10 or 0.5".into())
}

fn size(text: &str) -> Result<usize, String> {
    let bytes =
        parse_size::Config::new().with_binary().parse_size(text).ok().and_then(|bytes| usize::try_from(bytes).ok());
    bytes.filter(|&bytes| bytes >= 1 << 20).ok_or("give a size of at least 1M, as in 500M or 4G".into())
}
