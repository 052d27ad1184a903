//! What the terminal can show.

use crate::Style;
use std::sync::LazyLock;

/// Whether a terminal here would act on escape codes. A Windows console does only once it has been asked to.
pub fn takes_escapes() -> bool {
    static ARE_ENABLED: LazyLock<bool> = LazyLock::new(|| enable_ansi_support::enable_ansi_support().is_ok());
    std::env::var_os("TERM").map_or(*ARE_ENABLED, |term| term != "dumb")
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

pub fn style_of(stream: impl std::io::IsTerminal) -> Style {
    let is_terminal = stream.is_terminal();
    Style { colour: is_terminal && wants_colour(), unicode: is_terminal && is_unicode() }
}
