//! What a report may use.

/// What the reader of a report can show. The default is plain ASCII.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Style {
    /// ANSI colours.
    pub colour: bool,
    /// Lines drawn in Unicode.
    pub unicode: bool,
}

impl Style {
    /// `text` in an ANSI style, such as "1" for bold, if there is colour.
    pub(crate) fn paint(self, code: &str, text: &str) -> String {
        if self.colour { format!("\x1b[{code}m{text}\x1b[0m") } else { text.into() }
    }
}
