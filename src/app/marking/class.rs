//! Whose numbers each file has used.

use super::marks::Row;
use crate::sheets::names::{are_one_name, first_named_in};
use crate::teaching::check::questions::folded_name;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::path::Path;

/// The students that were given. There may be none.
pub struct Roster<'a> {
    students: &'a [String],
    folded: FxHashSet<String>,
    /// How many folders all the files' paths start with. Those are the teacher's, and may have anyone's name.
    shared_folders: usize,
}

impl<'a> Roster<'a> {
    pub fn new(students: &'a [String], rows: &[Row]) -> Roster<'a> {
        let shared = |(a, b): (&Row, &Row)| {
            Path::new(&a.file).iter().zip(Path::new(&b.file)).take_while(|(a, b)| a == b).count()
        };
        let shared_folders = rows.iter().tuple_windows().map(shared).min().unwrap_or(0);
        Roster { students, folded: students.iter().map(|name| folded_name(name)).collect(), shared_folders }
    }

    /// Who handed the file in, if its path says so.
    fn senders(&self, row: &Row) -> Vec<&'a String> {
        let own_part = Path::new(&row.file).iter().skip(self.shared_folders).map(|part| part.display()).join("/");
        let named = first_named_in(&own_part, self.students);
        if named.is_empty() { first_named_in(&row.file, self.students) } else { named }
    }

    /// The student whose name this is only with its words in another order, or with other punctuation.
    fn respelt(&self, name: &str) -> Option<&'a String> {
        let is_exact = self.folded.contains(&folded_name(name));
        self.students.iter().find(|student| !is_exact && are_one_name(student, name))
    }

    /// One form of the name that a file gives.
    fn student_of(&self, row: &Row) -> Option<String> {
        let name = row.student.as_ref()?;
        Some(folded_name(self.respelt(name).unwrap_or(name)))
    }

    pub fn flag_shared_names(&self, rows: &mut [Row]) {
        let names = rows.iter().map(|row| self.student_of(row)).collect_vec();
        let counts = names.iter().flatten().counts();
        for (row, name) in rows.iter_mut().zip(&names) {
            row.shares_name = name.as_ref().is_some_and(|name| counts[name] > 1);
        }
    }

    /// Takes the marks from each file whose numbers are not its owner's, and gives a sentence on each. The owner is one of the
    /// students: one that its path names, if there is any.
    pub fn flag_wrong_names(&self, rows: &mut [Row]) -> Vec<String> {
        let flag = |row: &mut Row| {
            let name = row.student.as_deref().filter(|_| !self.students.is_empty())?;
            let senders = self.senders(row);
            let owners = if senders.is_empty() { self.students.iter().collect() } else { senders };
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

    /// A sentence on each file that has lost marks, and spells its name otherwise than the roster. If several files all do,
    /// it is the roster that differs from the one that the sheets were made from.
    pub fn respellings(&self, rows: &[Row]) -> Vec<String> {
        let named = rows.iter().filter(|row| !row.has_wrong_name).filter_map(|row| Some((row, row.student.as_ref()?)));
        let (count, respelt) = (
            named.clone().count(),
            named.filter_map(|(row, name)| Some((row, name, self.respelt(name)?))).collect_vec(),
        );
        let is_odd = count == 1 || respelt.len() < count;
        let losers = respelt.into_iter().filter(|(row, ..)| is_odd && row.marks.earned != row.marks.out_of);
        losers
            .map(|(row, name, student)| {
                format!("`{}` has `{name}`, which draws other numbers than `{student}`", row.file)
            })
            .collect()
    }

    /// The students whose numbers no file has used, and who have sent no file that gives no name.
    pub fn absent(&self, rows: &[Row]) -> Vec<&'a String> {
        let names_of = |row: &Row| match self.student_of(row) {
            Some(name) => vec![name],
            None => self.senders(row).into_iter().map(|name| folded_name(name)).collect(),
        };
        let present: FxHashSet<_> = rows.iter().filter(|row| !row.has_wrong_name).flat_map(names_of).collect();
        self.students.iter().filter(|student| !present.contains(&folded_name(student))).collect()
    }
}
