//! Standard input as a pipe or a file, whose lines a script shares with the games that it plays.

use crate::language::files;
use encoding_rs::{Decoder, DecoderResult, UTF_8};
use std::collections::VecDeque;
use std::io::{self, BufRead};

#[derive(Default)]
pub struct Pipe {
    /// Lines that have been read from the system, and are still to be handed out.
    ahead: VecDeque<String>,
    /// The start of a line whose end has not arrived.
    partial: String,
    /// Made when the first bytes arrive.
    decoder: Option<Decoder>,
    has_ended: bool,
    is_malformed: bool,
}

impl Pipe {
    /// The next line with its ending, or nothing at the end of input.
    pub fn line(&mut self) -> io::Result<String> {
        while self.ahead.is_empty() && !self.has_ended {
            self.read()?;
        }
        Ok(self.ahead.pop_front().unwrap_or_default())
    }

    /// Takes whatever has arrived, or waits for something. The lines before a fault are still handed out.
    fn read(&mut self) -> io::Result<()> {
        if self.is_malformed {
            return Err(io::Error::other(format!("{}; {}", files::NOT_UNICODE, files::SAVE_AS_UTF8)));
        }
        let mut input = io::stdin().lock();
        let bytes = input.fill_buf()?;
        if let Some(document) = files::Document::starting(bytes).filter(|_| self.decoder.is_none()) {
            return Err(io::Error::other(document));
        }
        let (decoder, is_last) = (self.decoder.get_or_insert_with(|| UTF_8.new_decoder()), bytes.is_empty());
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let (result, length) = decoder.decode_to_string_without_replacement(bytes, &mut text, is_last);
        input.consume(length);
        let sound = text.split('\0').next().unwrap_or_default();
        self.is_malformed = result != DecoderResult::InputEmpty || sound.len() < text.len();
        self.has_ended = is_last && !self.is_malformed;
        for piece in sound.split_inclusive('\n').chain(self.has_ended.then_some("")) {
            self.partial += piece;
            if piece.ends_with('\n') || self.has_ended || self.partial.len() as u64 >= files::MAX_SCRIPT {
                self.ahead.push_back(std::mem::take(&mut self.partial));
            }
        }
        Ok(())
    }

    /// Whether more has arrived, so that reading on would not wait.
    pub fn has_more(&self) -> bool {
        !self.ahead.is_empty() || !self.partial.is_empty()
    }

    /// Makes these the next lines.
    pub fn unread(&mut self, text: &str) {
        text.split_inclusive('\n').rev().for_each(|line| self.ahead.push_front(line.into()));
    }
}
