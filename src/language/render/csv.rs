//! CSV for a spreadsheet, which converts or runs some cells as it opens a file, or for a program.

/// The digits that a spreadsheet keeps of a number, and the length that Excel allows a string in a formula.
const SPREADSHEET_DIGITS: usize = 15;
const SPREADSHEET_STRING: usize = 255;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// The other letters that can stand in a number, a date or a time.
const NUMERIC_WORDS: [&str; 7] = ["e", "a", "p", "am", "pm", "t", "z"];

/// Whom the cells of a CSV file are written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cells {
    /// A spreadsheet, which shows each as cgt wrote it, and runs none.
    Protected,
    /// A program, which gets each as it is.
    Exact,
}

/// Whether a spreadsheet would run the cell, or take it for a number, a date or a truth that it shows in another way.
fn would_change(cell: &str) -> bool {
    let digits = cell.strip_prefix('-').unwrap_or(cell);
    if cell.is_empty() || !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return digits.len() > SPREADSHEET_DIGITS || digits.starts_with('0') && cell != "0";
    }
    let is_unseen = |sign: char| sign.is_whitespace() || sign.is_control() || sign == '\u{feff}';
    let lower = cell.to_lowercase();
    let is_numeric_word = |word: &str| {
        word.is_empty()
            || NUMERIC_WORDS.contains(&word)
            || word.len() > 2 && MONTHS.iter().any(|month| month.starts_with(word))
    };
    let is_numeric = cell.contains(char::is_numeric)
        && !cell.contains(['*', '^', '|', '{', '[', '<', '&', '_'])
        && lower.split(|sign: char| !sign.is_alphabetic()).all(is_numeric_word);
    is_numeric
        || cell.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠', '\''])
        || cell.starts_with(is_unseen)
        || cell.ends_with(' ')
        || ["true", "false"].contains(&lower.as_str())
        || cell.strip_prefix('#').is_some_and(|error| error == "N/A" || error.ends_with(['!', '?']))
}

/// The cell in a form that a spreadsheet shows as it is.
pub fn protected(cell: &str) -> String {
    if !would_change(cell) {
        cell.into()
    } else if cell.encode_utf16().count() > SPREADSHEET_STRING || cell.contains(char::is_control) {
        format!("'{cell}")
    } else {
        // A formula that is nothing but a string is the one thing that no spreadsheet converts.
        format!("=\"{}\"", cell.replace('"', "\"\""))
    }
}

/// Rows, all of one length.
pub fn records<Row: AsRef<[String]>>(rows: impl IntoIterator<Item = Row>, cells: Cells) -> String {
    let mut records = ::csv::Writer::from_writer(Vec::new());
    for row in rows {
        let written =
            row.as_ref().iter().map(|cell| if cells == Cells::Protected { protected(cell) } else { cell.clone() });
        records.write_record(written).expect("rows of one length go to memory");
    }
    String::from_utf8_lossy(&records.into_inner().expect("memory takes every write")).into()
}

/// A whole file for a spreadsheet. Without the mark, Excel reads anything but ASCII in a local code page.
pub fn marked(records: String) -> String {
    if records.is_ascii() { records } else { format!("\u{feff}{records}") }
}
