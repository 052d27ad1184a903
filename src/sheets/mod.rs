//! Exercise sheets as a teacher sets them: their questions, each student's copy, and what a submission has earned.

mod comparison;
pub mod copies;
pub mod filling;
pub mod handout;
pub mod marking;
pub mod names;
mod roles;
#[cfg(feature = "cli")]
pub mod roster;
pub mod scores;
pub mod survey;
mod template;

use crate::language::diagnostic::{Diagnostic, Source, Span};
use crate::language::eval::compile::outcome_names::OUTCOMES;
use crate::language::kinds::draws::DRAWN;
use crate::language::syntax::tokens::tokens;
use crate::language::syntax::tree::{Kind, Pattern};
use crate::platform::budget::Limits;
use crate::teaching::check::blanks::{Blank, Wanted};
use itertools::Itertools;
use roles::{Carriers, roles};
use rustc_hash::FxHashMap;
use template::{Names, Powers, Template, add_names, statements};

pub use template::free_names;

/// The statements of a sheet that bear on its marks.
pub struct Sheet {
    statements: Vec<Template>,
    /// The names that a submission must not assign.
    names: Names,
    /// The statement `seed(?)`, if each student has their own numbers.
    seed: Option<usize>,
    /// How often it mentions `read`.
    reads: usize,
}

/// How often the text mentions the function that opens a file.
fn reads(source: &Source) -> usize {
    if source.text.contains("read") { tokens(&source.text).filter(|token| token.text == "read").count() } else { 0 }
}

impl Sheet {
    pub fn read(source: &Source, limits: &Limits) -> Result<Sheet, Box<Diagnostic>> {
        let outcomes = OUTCOMES.into_iter().chain(DRAWN.iter().flat_map(|(_, spellings)| [spellings[0], spellings[1]]));
        let names = outcomes.map(Into::into).collect();
        let mut sheet = Sheet { statements: Vec::new(), names, seed: None, reads: reads(source) };
        // For each name, the text of its value and the statement that gave it.
        let (mut definitions, mut carriers) = (FxHashMap::<String, (&str, usize)>::default(), Carriers::default());
        for (tree, extent) in statements(source, 0, limits) {
            let tree = tree?;
            add_names(&tree, &mut sheet.names);
            let mut template = Template::new(source, &tree, extent, &carriers);
            if template.powers == Powers::default() {
                continue;
            }
            let looked_up = |role: &mut Blank| {
                if let Blank::Value(Wanted { question: Some(question), .. }) = role
                    && let Some((value, _)) = definitions.get(question)
                {
                    *question = (*value).into();
                }
            };
            template.blanks.iter_mut().for_each(|(_, role)| looked_up(role));
            // A variable that is a blank stands for it where it is used.
            for (operand, mut role) in roles(source, &tree).into_iter().unique_by(|(part, _)| std::ptr::from_ref(*part))
            {
                if let Kind::Name(name) = &operand.kind
                    && let Some(&("?", statement)) = definitions.get(name)
                {
                    looked_up(&mut role);
                    let known = &mut sheet.statements[statement].blanks[0].1;
                    if !matches!(known, Blank::Value(Wanted { question: Some(_), is_bare: true, .. })) {
                        *known = role;
                    }
                }
            }
            let is_carried = !template.powers.assigned.is_empty() && carriers.are_in(&tree);
            let is_whole = matches!(&tree.kind, Kind::Assign(_, value) if matches!(value.kind, Kind::Unanswered));
            for name in &template.powers.assigned {
                for (names, holds) in [(&mut carriers.all, is_carried), (&mut carriers.whole, is_whole)] {
                    _ = if holds { names.insert(name.clone()) } else { template.is_assignment && names.remove(name) };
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
