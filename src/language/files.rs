//! Reading scripts as people save them, and writing files, both through the host.

use crate::language::diagnostic::{Diagnostic, Severity, Source, Subject};
use crate::platform::host::Host;
use std::path::Path;

/// Spans count bytes in 32 bits, and a script is held in memory several times over.
pub const MAX_SCRIPT: u64 = 512 << 20;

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
    if text.starts_with(NOT_UNICODE) {
        text
    } else {
        text.split(" (os error").next().unwrap_or_default().to_lowercase()
    }
}

pub const NOT_UNICODE: &str = "it is not text in UTF-8";
pub const SAVE_AS_UTF8: &str =
    "save it again with the encoding UTF-8, which is in the editor's Save As; in a spreadsheet, choose CSV UTF-8";

/// The text of a file in UTF-8, or in UTF-16 with its mark. Another encoding cannot be known, so it is not guessed.
#[cfg(not(target_family = "wasm"))]
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (!is_malformed && !text.contains('\0')).then(|| text.into_owned())
}

/// The same without that library, whose tables of other encodings would be a twentieth of the page.
#[cfg(target_family = "wasm")]
pub fn decode(bytes: &[u8]) -> Option<String> {
    let text = match bytes.as_chunks() {
        ([[0xff, 0xfe], units @ ..], []) => {
            String::from_utf16(&Vec::from_iter(units.iter().copied().map(u16::from_le_bytes))).ok()
        }
        ([[0xfe, 0xff], units @ ..], []) => {
            String::from_utf16(&Vec::from_iter(units.iter().copied().map(u16::from_be_bytes))).ok()
        }
        _ => str::from_utf8(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)).ok().map(Into::into),
    };
    text.filter(|text| !text.contains('\0'))
}

/// The lines of a text, which may end in LF, CRLF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive('\n').flat_map(|line| {
        let line = line.strip_suffix('\n').unwrap_or(line);
        line.strip_suffix('\r').unwrap_or(line).split('\r')
    })
}

/// A path from Windows that is typed into a string as it is may have escapes in it.
fn unusable(verb: &str, path: &Path, why: &str) -> Diagnostic {
    let name = path.display().to_string();
    let typed = name.replace('\t', r"\t").replace('\n', r"\n").replace('\r', r"\r");
    let help = (typed != name).then(|| r"in a string, `\t`, `\n` and `\r` are escapes; part folders with `/`".into());
    Diagnostic { help, ..Diagnostic::new(format!("cannot {verb} `{typed}`: {why}")) }
}

/// Whether a file is there, has something in it, and is not one of those that cgt writes with this heading.
pub fn is_users_own(host: &dyn Host, path: &Path, heading: &str) -> bool {
    let has_content = host.real_path(path).is_some() && host.read(path, 1).is_ok_and(|start| !start.is_empty());
    has_content && !read_script(host, path).is_ok_and(|old| old.text.starts_with(heading.trim_end()))
}

pub fn read_script(host: &dyn Host, path: &Path) -> Result<Source, Box<Diagnostic>> {
    let name = path.display().to_string();
    let unreadable = |why: String| unusable("read", path, &why).about(Subject::File);
    let bytes = host.read(path, MAX_SCRIPT + 1).map_err(|error| match error.kind() {
        std::io::ErrorKind::IsADirectory => {
            unreadable(reason(&error)).help("to check every script in a folder, run `cgt check FOLDER`")
        }
        _ => unreadable(reason(&error)),
    })?;
    if let Some(document) = Document::starting(&bytes) {
        return Err(unreadable(document.to_string()).help(document.advice).into());
    }
    if bytes.len() as u64 > MAX_SCRIPT {
        return Err(Diagnostic::new(format!("`{name}` is larger than a script may be, {} MiB", MAX_SCRIPT >> 20))
            .severity(Severity::Limit)
            .into());
    }
    let text = decode(&bytes).ok_or_else(|| unreadable(NOT_UNICODE.into()).help(SAVE_AS_UTF8))?;
    let mut source = Source::new(name, text);
    source.path = Some(path.into());
    Ok(source)
}

pub fn write_whole(host: &dyn Host, path: &Path, content: &[u8]) -> Result<(), Box<Diagnostic>> {
    host.write(path, content).map_err(|error| unusable("write", path, &reason(&error)).into())
}
