//! `cgt check --watch`: marking again whenever a script, or a file that one imports, is saved.
//!
//! Files are polled by name, which sees a save by renaming as well as one in place, on any file system.

use super::{Marking, scripts};
use crate::app::arguments::{CheckArguments, Options};
use crate::app::console::terminal;
use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::time::{Duration, SystemTime};

const POLL: Duration = Duration::from_millis(100);

/// What changes when a file is saved: its time, length and identity. `None` if there is no such file.
type Stamp = Option<(Option<SystemTime>, u64, [i64; 3])>;
type Stamps = BTreeMap<PathBuf, Stamp>;

fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok()?;
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        [file.ino().cast_signed(), file.ctime(), file.ctime_nsec()]
    };
    #[cfg(not(unix))]
    let identity = [0; 3];
    Some((file.modified().ok(), file.len(), identity))
}

fn stamps(paths: &[PathBuf]) -> Stamps {
    scripts(paths).into_iter().map(|path| (path.clone(), stamp(&path))).collect()
}

/// Returns once something differs from what the marking read.
fn await_change(paths: &[PathBuf], known: &Stamps, imports: &mpsc::Receiver<PathBuf>) {
    let mut imported = Stamps::new();
    loop {
        let pause = std::time::Instant::now() + POLL;
        let left = || pause.saturating_duration_since(std::time::Instant::now());
        while let Ok(path) = imports.recv_timeout(left()) {
            imported.entry(path).or_insert_with_key(|path| stamp(path));
            if left().is_zero() {
                break;
            }
        }
        std::thread::sleep(left());
        if stamps(paths) != *known || imported.iter().any(|(path, known)| stamp(path) != *known) {
            return;
        }
    }
}

/// Runs until Ctrl-C, or until the report cannot be written.
pub fn run(arguments: &CheckArguments, options: &Options) -> io::Result<u8> {
    loop {
        let (paths, known) = (arguments.paths.clone(), stamps(&arguments.paths));
        let (stale, (sender, imports)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
        let marking = Marking::new(arguments, options, stale.clone(), Some(sender));
        // A save also stops the marking in progress, so that an endless loop can be mended.
        let watcher = std::thread::Builder::new().spawn(move || {
            await_change(&paths, &known, &imports);
            stale.store(true, Relaxed);
        })?;
        marking.report()?;
        drop(writeln!(io::stderr(), "watching for changes; Ctrl-C ends"));
        drop(watcher.join());
        // An editor may save in several steps.
        std::thread::sleep(POLL);
        if io::stdout().is_terminal() {
            let can_clear = terminal::takes_escapes();
            writeln!(io::stdout(), "{}", if can_clear { "\x1b[H\x1b[2J" } else { "" })?;
        }
    }
}
