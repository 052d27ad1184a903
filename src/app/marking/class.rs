//! Whose numbers each file has used.

use super::marks::Row;
use crate::sheets::names::{are_one_name, is_named_in};
use crate::teaching::check::questions::folded_name;
use itertools::Itertools;

pub fn flag_shared_names(rows: &mut [Row]) {
    let names = rows.iter().filter_map(|row| row.student.as_deref().map(folded_name)).counts();
    for row in rows {
        row.shares_name = row.student.as_deref().is_some_and(|name| names[&folded_name(name)] > 1);
    }
}

/// Takes the marks from each file whose numbers are not its owner's, and gives a sentence on each. The owner is one of the
/// `students`: one that its path names, if there is any.
pub fn flag_wrong_names(rows: &mut [Row], students: &[String]) -> Vec<String> {
    let flag = |row: &mut Row| {
        let name = row.student.as_deref().filter(|_| !students.is_empty())?;
        let named = students.iter().filter(|student| is_named_in(&row.file, student)).collect_vec();
        let owners = if named.is_empty() { students.iter().collect() } else { named };
        if owners.iter().any(|owner| are_one_name(owner, name)) {
            return None;
        }
        let reason = match owners[..] {
            [owner] => format!("`{}` has the numbers of `{name}`, but it is from `{owner}`", row.file),
            _ => format!("`{}` has the numbers of `{name}`, who is not one of the students given", row.file),
        };
        row.has_wrong_name = true;
        row.marks.forfeit(&reason);
        Some(reason)
    };
    rows.iter_mut().filter_map(flag).collect()
}

/// The students whose numbers no file has used.
pub fn absent<'a>(rows: &[Row], students: &'a [String]) -> Vec<&'a String> {
    let own = rows.iter().filter(|row| !row.has_wrong_name).filter_map(|row| row.student.as_deref()).collect_vec();
    let folded: rustc_hash::FxHashSet<_> = own.iter().map(|name| folded_name(name)).collect();
    let is_there = |student: &&String| {
        folded.contains(&folded_name(student)) || own.iter().any(|name| are_one_name(name, student))
    };
    students.iter().filter(|student| !is_there(student)).collect()
}
