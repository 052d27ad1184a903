//! History that lasts, in a file that several prompts may share.

use crate::app::console;
use crate::{Cause, Error};
use rustyline::error::ReadlineError;
use rustyline::history::{FileHistory, History};
use std::env;
use std::fs::{self, OpenOptions};
use std::path::{Path, PathBuf};

/// The platform's folder for a user's data.
fn data_folder() -> Option<PathBuf> {
    let from = |variable| env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute());
    if cfg!(windows) {
        return from("LOCALAPPDATA");
    }
    let usual = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
    from("XDG_DATA_HOME").or_else(|| Some(env::home_dir()?.join(usual)))
}

fn location() -> Option<PathBuf> {
    match env::var_os("CGT_HISTORY") {
        Some(path) => (!path.is_empty()).then(|| path.into()),
        None => Some(data_folder()?.join("cgt").join("history")),
    }
}

/// rustyline makes a missing file by overwriting, which could lose what another prompt has just stored.
fn ensure_exists(path: &Path) -> std::io::Result<()> {
    path.parent().filter(|folder| !folder.exists()).map_or(Ok(()), fs::create_dir_all)?;
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.append(true).create(true).open(path).map(drop)
}

#[derive(Default)]
pub struct HistoryFile {
    /// Given up after a failure, so that the user is told once.
    path: Option<PathBuf>,
}

impl HistoryFile {
    pub fn open(&mut self, history: &mut FileHistory) -> Result<(), Error> {
        // A device, such as the null device, is a way of asking for no history.
        self.path = location().filter(|path| !path.exists() || path.is_file() || path.is_dir());
        self.attempt(|path| history.load(path))
    }

    /// Merges new entries into the file, under its lock.
    pub fn store(&mut self, history: &mut FileHistory) -> Result<(), Error> {
        self.attempt(|path| history.append(path))
    }

    fn attempt(&mut self, work: impl FnOnce(&Path) -> rustyline::Result<()>) -> Result<(), Error> {
        let Some(path) = self.path.take() else { return Ok(()) };
        let reason = match ensure_exists(&path).map_err(ReadlineError::from).and_then(|()| work(&path)) {
            Ok(()) => {
                self.path = Some(path);
                return Ok(());
            }
            Err(ReadlineError::Io(error)) => console::reason(&error),
            Err(error) => error.to_string(),
        };
        let message = format!("history cannot be kept in `{}`: {reason}", path.display());
        let help = "it lasts until you leave; set CGT_HISTORY to a file that you can write";
        Err(Error::new(Cause::Doubt, &message, Some(help)))
    }
}
