//! Reading scripts as people save them, and writing files whole or not at all.

use crate::diagnostic::{Diagnostic, Severity, Source};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// Spans count bytes in 32 bits, and a script is held in memory several times over.
pub const MAX_SCRIPT: u64 = 512 << 20;

/// The temporary files of the writes in progress. Unlike `parking_lot`'s, this lock is waited for without allocating.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A word processor's file, handed in as a script.
#[derive(Debug)]
pub struct Document {
    kind: &'static str,
    advice: &'static str,
}

impl Document {
    /// The document that starts with these bytes, if any does.
    pub fn starting(bytes: &[u8]) -> Option<Document> {
        const FROM_WORD: &str = "open it in the word processor, and choose Save As, then Plain Text";
        let (kind, advice) = match bytes {
            [b'{', b'\\', b'r', b't', b'f', ..] => (
                "a rich-text (RTF) document",
                "in TextEdit choose Format, then Make Plain Text, and save; elsewhere choose Save As, then Plain Text",
            ),
            [b'P', b'K', 3, 4, ..] => ("a Word document or another zip archive", FROM_WORD),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => ("a Word or other Office document", FROM_WORD),
            [b'%', b'P', b'D', b'F', b'-', ..] => {
                ("a PDF document", "copy the script into a text editor, and save it as plain text")
            }
            _ => return None,
        };
        Some(Document { kind, advice })
    }
}

impl std::fmt::Display for Document {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "it is {}, not a text file", self.kind)
    }
}

impl std::error::Error for Document {}

/// An operating system's error without its number, or what to do about a [`Document`].
pub fn reason(error: &std::io::Error) -> String {
    if let Some(document) = error.get_ref().and_then(|cause| cause.downcast_ref::<Document>()) {
        return format!("{document}; {}", document.advice);
    }
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_lowercase()
}

/// The UTF-16 in which these bytes start, and the length of its mark. Without one, the zero halves of two
/// characters in ASCII tell.
pub fn utf16(bytes: &[u8]) -> Option<(&'static encoding_rs::Encoding, usize)> {
    match bytes {
        [1..=127, 0, 1..=127, 0, ..] => Some((encoding_rs::UTF_16LE, 0)),
        [0, 1..=127, 0, 1..=127, ..] => Some((encoding_rs::UTF_16BE, 0)),
        _ => encoding_rs::Encoding::for_bom(bytes).filter(|(encoding, _)| *encoding != encoding_rs::UTF_8),
    }
}

/// UTF-8 or UTF-16. Bytes that are not UTF-8 are read as Windows-1252, which extends Latin-1.
pub fn decode(bytes: &[u8]) -> String {
    if let Some((encoding, mark)) = utf16(bytes) {
        return encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&encoding_rs::WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
    }
    text
}

pub fn read_script(path: &Path) -> Result<Source, Box<Diagnostic>> {
    let name = path.display().to_string();
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(MAX_SCRIPT + 1).read_to_end(&mut bytes));
    if let Err(error) = read {
        let diagnostic = Diagnostic::new(format!("cannot read `{name}`: {}", reason(&error)));
        return Err(if path.is_dir() {
            diagnostic.help("to check every script in a folder, run `cgt check FOLDER`")
        } else {
            diagnostic
        }
        .into());
    }
    if let Some(document) = Document::starting(&bytes) {
        return Err(Diagnostic::new(format!("cannot read `{name}`: {document}")).help(document.advice).into());
    }
    if bytes.len() as u64 > MAX_SCRIPT {
        return Err(Diagnostic::new(format!("`{name}` is larger than a script may be, {} MiB", MAX_SCRIPT >> 20))
            .severity(Severity::Limit)
            .into());
    }
    let text = decode(&bytes);
    if text.contains('\0') {
        return Err(Diagnostic::new(format!("`{name}` is not a text file"))
            .help("save the script as plain text, in UTF-8")
            .into());
    }
    let mut source = Source::new(name, text);
    source.path = Some(path.into());
    Ok(source)
}

/// Writes beside the target and then renames, so that a failure leaves whatever was there.
pub fn write_whole(path: &Path, content: &str) -> Result<(), Box<Diagnostic>> {
    let write = || -> std::io::Result<()> {
        // Renaming would replace a link or a device, instead of writing through it.
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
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
    };
    write().map_err(|error| Diagnostic::new(format!("cannot write `{}`: {}", path.display(), reason(&error))).into())
}

fn replace(path: &Path, content: &str, permissions: Option<std::fs::Permissions>) -> std::io::Result<()> {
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
        file.as_file_mut().write_all(content.as_bytes())?;
        file.as_file().sync_all()?;
        permissions.map_or(Ok(()), |permissions| file.as_file().set_permissions(permissions))?;
        file.persist(path).map(drop).map_err(|failed| failed.error)
    });
    unfinished().retain(|name| *name != temporary);
    written
}

/// Removes the temporary files of the writes in progress, for a process about to end. Any other write then waits for
/// that end. False if the files cannot be had just now.
pub fn try_abandon_writes() -> bool {
    let Ok(unfinished) = UNFINISHED.try_lock() else { return false };
    unfinished.iter().for_each(|name| drop(std::fs::remove_file(name)));
    std::mem::forget(unfinished);
    true
}

/// The folder that holds a file, in a form that can be opened.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
