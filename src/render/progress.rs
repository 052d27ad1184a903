//! The line on a terminal that tells how a long search is going.

use super::terminal;
use crate::budget::resident_bytes;
use parking_lot::Mutex;
use std::io::{self, IsTerminal, Write};
use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, Instant};

const QUIET_AT_FIRST: Duration = Duration::from_secs(1);
const REDRAW_INTERVAL: Duration = Duration::from_millis(200);
const ERASE_LINE: &str = "\r\x1b[K";
/// A line that wrapped could not be erased, so wrapping is off while it is written.
const WRAPPING: [&str; 2] = ["\x1b[?7l", "\x1b[?7h"];

/// Takes the line's text, or `None` when it goes away.
static DIVERSION: OnceLock<fn(Option<&str>)> = OnceLock::new();

/// Hands the line to `receiver` from now on, for a process that shares its terminal with others.
pub fn divert(receiver: fn(Option<&str>)) {
    DIVERSION.get_or_init(|| receiver);
}

/// Whether standard error can show a line and take it back.
pub fn is_possible() -> bool {
    static IS_POSSIBLE: LazyLock<bool> = LazyLock::new(|| io::stderr().is_terminal() && terminal::takes_escapes());
    *IS_POSSIBLE
}

/// Puts `text` on the cursor's line, in place of whatever is there.
pub fn draw(text: &str) {
    let [off, on] = WRAPPING;
    match DIVERSION.get() {
        Some(receiver) => receiver(Some(text)),
        None => drop(io::stderr().write_all(format!("{ERASE_LINE}{off}{text}{on}").as_bytes())),
    }
}

/// Erases whatever is on the cursor's line.
pub fn erase() {
    if let Some(receiver) = DIVERSION.get() {
        receiver(None);
    } else if is_possible() {
        drop(io::stderr().write_all(ERASE_LINE.as_bytes()));
    }
}

/// The progress of one statement.
pub struct ProgressLine {
    start: Instant,
    state: Mutex<State>,
}

struct State {
    next_draw: Instant,
    is_shown: bool,
}

impl ProgressLine {
    pub fn start() -> ProgressLine {
        let start = Instant::now();
        ProgressLine { start, state: Mutex::new(State { next_draw: start + QUIET_AT_FIRST, is_shown: false }) }
    }

    pub fn update(&self, positions: u64) {
        let (now, mut state) = (Instant::now(), self.state.lock());
        if positions > 0 && now >= state.next_draw {
            *state = State { next_draw: now + REDRAW_INTERVAL, is_shown: true };
            draw(&describe(positions, now - self.start, resident_bytes()));
        }
    }

    pub fn clear(&self) {
        if std::mem::take(&mut self.state.lock().is_shown) {
            erase();
        }
    }
}

fn describe(positions: u64, elapsed: Duration, bytes: usize) -> String {
    let rate = (positions as f64 / elapsed.as_secs_f64()) as u64;
    format!(
        "searching: {} positions, {}/s, {} MB, {} s",
        rounded(positions),
        rounded(rate),
        bytes >> 20,
        elapsed.as_secs()
    )
}

fn rounded(count: u64) -> String {
    match count {
        ..10_000 => count.to_string(),
        10_000..1_000_000 => format!("{}k", count / 1000),
        1_000_000..1_000_000_000 => format!("{:.1}M", count as f64 / 1e6),
        _ => format!("{:.2}G", count as f64 / 1e9),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_has_positions_rate_and_memory() {
        let line = describe(2_500_000, Duration::from_secs(4), 300 << 20);
        assert_eq!(line, "searching: 2.5M positions, 625k/s, 300 MB, 4 s");
    }
}
