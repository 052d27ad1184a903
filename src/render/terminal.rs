//! What the terminal can show.

/// Whether a terminal here would act on escape codes.
pub fn takes_escapes() -> bool {
    std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

pub fn wants_colour() -> bool {
    takes_escapes() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

pub fn is_unicode() -> bool {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|value| !value.is_empty());
    locale.map_or(cfg!(not(target_os = "linux")), |locale| locale.to_lowercase().replace('-', "").contains("utf8"))
}

/// How one stream is written.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Style {
    pub colour: bool,
    pub unicode: bool,
}

impl Style {
    pub fn of(stream: impl std::io::IsTerminal) -> Style {
        let is_terminal = stream.is_terminal();
        Style { colour: is_terminal && wants_colour(), unicode: is_terminal && is_unicode() }
    }

    /// `text` in an ANSI style, such as "1" for bold.
    pub fn paint(self, code: &str, text: &str) -> String {
        if self.colour { format!("\x1b[{code}m{text}\x1b[0m") } else { text.into() }
    }
}
