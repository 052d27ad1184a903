//! Where each top-level name was last given a value, for the features that care how that was written.

use super::{Interpreter, State, Value};
use crate::language::diagnostic::{Source, Span};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Holding the source keeps its number from being given to another.
#[derive(Default)]
struct Definitions(FxHashMap<String, (Arc<Source>, Span)>);

impl State for Definitions {
    fn tidy(&mut self, _: &mut dyn FnMut(&Value)) {}
}

impl Interpreter {
    pub(super) fn note_definition(&mut self, name: &str, value: Span) {
        let source = self.output.source(value).clone();
        if !source.is_built_in && !self.output.is_previewing {
            self.state::<Definitions>().0.insert(name.into(), (source, value));
        }
    }

    /// The expression in the name's last plain assignment. A loop or an update may have changed its value since.
    pub fn definition(&mut self, name: &str) -> Option<Span> {
        self.state::<Definitions>().0.get(name).map(|(_, value)| *value)
    }
}
