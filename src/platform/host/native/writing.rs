//! Writing a file whole or not at all.

use crate::platform::support::paths::folder_of;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// The temporary files of the writes in progress. Unlike `parking_lot`'s, this lock is waited for without allocating.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Writes beside the target and then renames, so that a failure leaves whatever was there.
pub fn write_whole(path: &Path, content: &[u8]) -> std::io::Result<()> {
    // Renaming would replace a link or a device, instead of writing through it.
    let path = path
        .canonicalize()
        .or_else(|_| path.read_link().map(|to| folder_of(path).join(to)))
        .unwrap_or_else(|_| path.into());
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return std::fs::write(&path, content);
    }
    // Renaming asks leave of the folder alone.
    if let Some(existing) = &existing {
        if existing.permissions().readonly() {
            return Err(std::io::Error::new(std::io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        std::fs::OpenOptions::new().write(true).open(&path)?;
    }
    replace(&path, content, existing.map(|existing| existing.permissions()))
}

fn replace(path: &Path, content: &[u8], permissions: Option<std::fs::Permissions>) -> std::io::Result<()> {
    let unfinished = || UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner);
    let mut temporary = PathBuf::new();
    let made = tempfile::Builder::new().make_in(folder_of(path), |name| {
        let (mut unfinished, noted) = (unfinished(), name.to_owned());
        temporary.push(name);
        // From when the file exists until it is noted, nothing may be allocated or end the process.
        unfinished.reserve(1);
        std::fs::File::create_new(name).inspect(|_| unfinished.push(noted))
    });
    let written = made.and_then(|mut file| {
        file.as_file_mut().write_all(content)?;
        file.as_file().sync_all()?;
        permissions.map_or(Ok(()), |permissions| file.as_file().set_permissions(permissions))?;
        file.persist(path).map(drop).map_err(|failed| failed.error)
    });
    unfinished().retain(|name| *name != temporary);
    written
}

/// Removes the temporary files of the writes in progress, for a process about to end. Any other write then waits for
/// that end. False if the files cannot be had just now.
#[cfg(feature = "cli")]
pub fn try_abandon_writes() -> bool {
    let Ok(unfinished) = UNFINISHED.try_lock() else { return false };
    unfinished.iter().for_each(|name| drop(std::fs::remove_file(name)));
    std::mem::forget(unfinished);
    true
}
