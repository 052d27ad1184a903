//! The students of a class, from a list, a spreadsheet's export or Gradescope's metadata.

use crate::language::diagnostic::{Diagnostic, Source, Subject};
use crate::teaching::check::questions::folded_name;
use itertools::Itertools;
use std::path::Path;

/// The headings that course systems and spreadsheets use, as [`heading`] gives them.
const WHOLE_NAME: &str = "name names fullname student students studentname studentfullname displayname learner pupil \
    participant nomcomplet nombrecompleto vollständigername";
const FIRST_NAME: &str = "first firstname firstnames given givenname givennames forename forenames studentfirstname \
    prénom prenom vorname nombre nombres voornaam nome";
const LAST_NAME: &str = "last lastname surname familyname studentlastname nom nomdefamille nachname familienname \
    apellido apellidos achternaam cognome sobrenome";
const OTHER: &str = "id sid studentid idnumber studentnumber number email emailaddress mail username login section";
/// Rows that Canvas or a teacher adds, which are nobody.
const NOT_STUDENTS: [&str; 6] = ["points possible", "student, test", "test student", "total", "totals", "average"];
/// So many rows of titles may stand above the headings.
const MOST_TITLES: usize = 10;

type Read<T> = Result<T, Box<Diagnostic>>;

fn heading(cell: &str) -> String {
    folded_name(cell).replace("(s)", "").chars().filter(|letter| letter.is_alphanumeric()).collect()
}

fn is_among(headings: &str, cell: &str) -> bool {
    headings.split(' ').contains(&*heading(cell))
}

fn fault<T>(roster: &Source, message: &str, help: &str) -> Read<T> {
    Err(Diagnostic::new(format!("`{}` {message}", roster.name)).help(help).about(Subject::File).into())
}

const FENCE: &str = "```";

/// The rows that are not blank, with their lines.
fn rows(text: &str, delimiter: u8) -> Vec<(u64, Vec<String>)> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        let cells = record.iter().map(|cell| cell.split_whitespace().join(" ")).collect_vec();
        (record.position().map_or(0, csv::Position::line), cells)
    };
    // Excel may start a file with a line that names its delimiter, and a paste may come with its fences.
    let is_row = |cells: &[String]| {
        cells.iter().any(|cell| !cell.is_empty()) && !["sep=", FENCE].iter().any(|it| cells[0].starts_with(it))
    };
    reader.into_records().flatten().map(row).filter(|(_, cells)| is_row(cells)).collect()
}

/// The columns that make up a name, unless that is in doubt.
fn name_columns(header: &[String], rows: &[(u64, Vec<String>)]) -> Option<Vec<usize>> {
    // A column that is headed Student may hold their numbers.
    let has_names = |&column: &usize| {
        let is_name = |cell: &String| {
            cell.contains(char::is_alphabetic) && !cell.contains(|it: char| it == '@' || it.is_ascii_digit())
        };
        header.len() == 1 || rows.is_empty() || rows.iter().any(|(_, row)| row.get(column).is_some_and(is_name))
    };
    let headed = |headings| header.iter().positions(|cell| is_among(headings, cell)).filter(has_names).collect_vec();
    match [headed(FIRST_NAME), headed(LAST_NAME), headed(WHOLE_NAME)].each_ref().map(Vec::as_slice) {
        [&[first], &[last], _] => Some(vec![first, last]),
        // Beside a first name, Name is the last.
        [&[first], [], &[last]] if heading(&header[last]) == "name" => Some(vec![first, last]),
        [[], [_], &[whole]] if heading(&header[whole]) == "name" => None,
        [_, _, &[whole]] => Some(vec![whole]),
        [&[only], [], []] | [[], &[only], []] if header.len() == 1 => Some(vec![only]),
        _ => None,
    }
}

fn from_gradescope(roster: &Source) -> Read<Vec<String>> {
    let metadata: serde_json::Value = serde_json::from_str(&roster.text).unwrap_or_default();
    let name =
        |user: &serde_json::Value| Some(user["name"].as_str()?.trim().to_owned()).filter(|name| !name.is_empty());
    let names = metadata["users"].as_array().and_then(|users| users.iter().map(name).collect::<Option<Vec<_>>>());
    let help = "a roster in JSON is Gradescope's `submission_metadata.json`";
    names.map_or_else(|| fault(roster, "has no `users` with a `name` each", help), Ok)
}

/// The names in a roster. They are in the columns with these headings, if any are given.
pub fn read(roster: &Source, columns: &[String]) -> Read<Vec<String>> {
    let ending = Path::new(&roster.name).extension().unwrap_or_default().to_ascii_lowercase();
    let names = if ending == "json" { from_gradescope(roster) } else { from_table(roster, columns, ending == "csv") }?;
    if names.is_empty() { fault(roster, "has no student in it", "put a name on each line") } else { Ok(names) }
}

fn from_table(roster: &Source, wanted: &[String], is_csv: bool) -> Read<Vec<String>> {
    let is_known = |cell: &&String| {
        [WHOLE_NAME, FIRST_NAME, LAST_NAME, OTHER].iter().any(|headings| is_among(headings, cell))
            || wanted.iter().any(|wanted| heading(wanted) == heading(cell))
    };
    let measure =
        |rows: &[(u64, Vec<String>)]| rows.first().map(|(_, row)| (row.iter().filter(is_known).count(), row.len()));
    let readings = [b'\t', b';', b','].map(|delimiter| {
        let mut rows = rows(&roster.text, delimiter);
        let is_header = |row: &[String]| row.len() > 1 && name_columns(row, &[]).is_some();
        let titles = rows.iter().take(MOST_TITLES + 1).position(|(_, row)| is_header(row));
        (delimiter, rows.split_off(titles.unwrap_or(0)))
    });
    let (delimiter, all) = readings.into_iter().max_by_key(|(_, rows)| measure(rows)).unwrap_or_default();
    let Some(((_, header), rows)) = all.split_first() else { return Ok(Vec::new()) };
    let is_list = match header.len() {
        1 => true,
        // Each line may be a name such as Lovelace, Ada.
        2 | 3 => delimiter == b',' && !is_csv && !roster.text.contains('@'),
        _ => false,
    };
    if wanted.is_empty() && is_list && !header.iter().any(|cell| is_known(&cell)) {
        let lines =
            roster.text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(FENCE));
        return Ok(if is_csv {
            all.iter().map(|(_, row)| row.join(", ")).collect()
        } else {
            lines.map_into().collect()
        });
    }
    let column = |wanted: &String| header.iter().position(|cell| heading(cell) == heading(wanted));
    let columns = if wanted.is_empty() { name_columns(header, rows) } else { wanted.iter().map(column).collect() };
    let Some(columns) = columns else {
        let cells = header
            .iter()
            .take(12)
            .map(|cell| format!("`{}`", crate::language::render::report::excerpt(cell, 40)))
            .join(", ");
        let message = format!("does not show which column has the names: its first row is {cells}");
        return fault(
            roster,
            &message,
            "head that column `Name`, or give its heading with --name-column, twice for two",
        );
    };
    let name = |(line, row): &(u64, Vec<String>)| {
        let name = columns.iter().filter_map(|&column| row.get(column)).filter(|cell| !cell.is_empty()).join(" ");
        match () {
            () if header.len() == 1 => Ok(row.iter().filter(|cell| !cell.is_empty()).join(", ")),
            () if row.iter().skip(header.len()).any(|cell| !cell.is_empty()) => fault(
                roster,
                &format!("has more cells on line {line} than it has headings"),
                "put a name with a comma in quotes",
            ),
            () if name.is_empty() => {
                fault(roster, &format!("has no name on line {line}"), "give one, or delete the line")
            }
            () => Ok(name),
        }
    };
    rows.iter().map(name).filter_ok(|name| !NOT_STUDENTS.contains(&&*folded_name(name))).collect()
}
