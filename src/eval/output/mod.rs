//! Values as text, Unicode, LaTeX and JSON.

pub mod display;
pub mod json;
pub mod written;
