//! Exercise sheets as a teacher sets them: their questions, each student's copy, and what a submission has earned.

mod comparison;
pub mod copies;
pub mod filling;
pub mod marking;
pub mod scores;
mod template;

use crate::budget::Limits;
use crate::check::written::Blank;
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::eval::compile::outcome_names::OUTCOMES;
use crate::kinds::draws::DRAWN;
use crate::syntax::tree::{Kind, Pattern};
use rustc_hash::FxHashMap;
use template::{Names, Powers, Template, add_names, roles, statements};

pub use template::free_names;

/// The statements of a sheet that bear on its marks.
pub struct Sheet {
    statements: Vec<Template>,
    /// The names that a submission must not assign.
    names: Names,
    /// The statement `seed(?)`, if each student has their own numbers.
    seed: Option<usize>,
}

impl Sheet {
    pub fn read(source: &Source, limits: &Limits) -> Result<Sheet, Box<Diagnostic>> {
        let outcomes = OUTCOMES.into_iter().chain(DRAWN.iter().flat_map(|(_, spellings)| [spellings[0], spellings[1]]));
        let mut sheet = Sheet { statements: Vec::new(), names: outcomes.map(Into::into).collect(), seed: None };
        // For each name, the text of its value and the statement that gave it.
        let mut definitions = FxHashMap::<String, (&str, usize)>::default();
        for (tree, extent) in statements(source, 0, limits) {
            let tree = tree?;
            add_names(&tree, &mut sheet.names);
            let mut template = Template::new(source, &tree, extent);
            if template.powers == Powers::default() {
                continue;
            }
            let looked_up = |role: &mut Blank| {
                if let Blank::Value { question: Some(question), .. } = role
                    && let Some((value, _)) = definitions.get(question)
                {
                    *question = (*value).into();
                }
            };
            template.blanks.iter_mut().for_each(|(_, role)| looked_up(role));
            // A variable that is a blank stands for it where it is used.
            for (operand, mut role) in roles(source, &tree) {
                if let Kind::Name(name) = &operand.kind
                    && let Some(&("?", statement)) = definitions.get(name)
                {
                    looked_up(&mut role);
                    sheet.statements[statement].blanks[0].1 = role;
                }
            }
            match (&tree.kind, tree.as_call()) {
                (Kind::Assign(Pattern::Name(name), value), _) => {
                    definitions.insert(name.clone(), (source.slice(value.span), sheet.statements.len()));
                }
                (_, Some(("seed", [name]))) if matches!(name.value.kind, Kind::Unanswered) => {
                    sheet.seed.get_or_insert(sheet.statements.len());
                }
                _ => {}
            }
            sheet.statements.push(template);
        }
        Ok(sheet)
    }

    /// The blank for the student's name.
    pub fn seed(&self) -> Option<Span> {
        self.seed.map(|statement| self.statements[statement].blanks[0].0)
    }
}
