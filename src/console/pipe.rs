//! Standard input as a pipe or a file, whose lines a script shares with the games that it plays.

use crate::files;
use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

#[derive(Default)]
pub struct Pipe {
    /// Lines that have been read from the system, and are still to be handed out.
    ahead: VecDeque<String>,
    has_begun: bool,
    is_buffered: bool,
}

impl Pipe {
    /// The next line with its ending, or nothing at the end of input.
    pub fn line(&mut self) -> io::Result<String> {
        if self.ahead.is_empty() {
            let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
            let buffered = input.fill_buf()?.len();
            if !self.has_begun
                && let Some(document) = files::Document::starting(input.fill_buf()?)
            {
                return Err(io::Error::other(document));
            }
            // UTF-16 cannot be cut at a newline's byte, and never comes from a program that waits for answers.
            if !std::mem::replace(&mut self.has_begun, true) && files::utf16(input.fill_buf()?).is_some() {
                input.take(files::MAX_SCRIPT).read_to_end(&mut bytes)?;
            } else if buffered > 0 {
                input.take(files::MAX_SCRIPT).read_until(b'\n', &mut bytes)?;
            }
            self.is_buffered = bytes.len() < buffered;
            self.unread(&files::decode(&bytes));
        }
        Ok(self.ahead.pop_front().unwrap_or_default())
    }

    /// Whether more has arrived, so that reading on would not wait.
    pub fn has_more(&self) -> bool {
        self.is_buffered || !self.ahead.is_empty()
    }

    /// Makes these the next lines.
    pub fn unread(&mut self, text: &str) {
        text.split_inclusive('\n').rev().for_each(|line| self.ahead.push_front(line.into()));
    }
}
