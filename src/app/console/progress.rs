//! The line on a terminal that tells how a long search is going.

use super::terminal;
use crate::platform::host::Progress;
use parking_lot::Mutex;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use std::time::Duration;

const QUIET_AT_FIRST: Duration = Duration::from_secs(1);
const REDRAW_INTERVAL: Duration = Duration::from_millis(200);
const ERASE_LINE: &str = "\r\x1b[K";
/// A line that wrapped could not be erased, so wrapping is off while it is written.
const WRAPPING: [&str; 2] = ["\x1b[?7l", "\x1b[?7h"];

/// Whether standard error can show a line and take it back.
pub fn is_possible() -> bool {
    static IS_POSSIBLE: LazyLock<bool> = LazyLock::new(|| io::stderr().is_terminal() && terminal::takes_escapes());
    *IS_POSSIBLE
}

/// Puts `text` on the cursor's line, in place of whatever is there.
pub fn draw(text: &str) {
    let [off, on] = WRAPPING;
    drop(io::stderr().write_all(format!("{ERASE_LINE}{off}{text}{on}").as_bytes()));
}

/// Erases whatever is on the cursor's line.
pub fn erase() {
    if is_possible() {
        drop(io::stderr().write_all(ERASE_LINE.as_bytes()));
    }
}

/// When the line was last drawn, if it is on the screen.
#[derive(Default)]
pub struct ProgressLine(Mutex<Option<Duration>>);

impl ProgressLine {
    /// Hands `show` the line when it is to change, or `None` when it is to go.
    pub fn update(&self, progress: Option<Progress>, show: impl FnOnce(Option<&str>)) {
        let mut drawn = self.0.lock();
        let due = drawn.map_or(QUIET_AT_FIRST, |last| last + REDRAW_INTERVAL);
        match progress {
            Some(Progress { positions, cells, elapsed, memory })
                if (positions > 0 || cells.is_some()) && elapsed >= due && is_possible() =>
            {
                *drawn = Some(elapsed);
                let table = cells.map(|[done, all]| format!("{done} of {all} cells; ")).unwrap_or_default();
                show(Some(&(table + &describe(positions, elapsed, memory))));
            }
            None if drawn.take().is_some() => show(None),
            _ => {}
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
