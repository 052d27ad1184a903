//! Compiling `xs[i]`, and the slice `xs[i..]` whose end depends on the collection.

use super::Compiler;
use crate::diagnostic::Span;
use crate::eval::{Code, Interpreter, Locate, Run, Value};
use crate::syntax::tree::{Expr, Kind};

pub(super) struct Indexing {
    collection: Code,
    index: Code,
    /// Where the slice is, if `index` is only its start.
    open_slice: Option<Span>,
}

impl Indexing {
    /// The collection and the index. What is picked out will have the provenance of the collection.
    #[inline(always)]
    pub(super) fn operands(&self, it: &mut Interpreter) -> Run<(Value, Value)> {
        let (collection, mut index) = (self.collection.traced(it)?, self.index.run(it)?);
        let collection = it.give(collection);
        if let Some(span) = self.open_slice {
            index = it.to_the_end(&collection, index).at(span)?;
        }
        Ok((collection, index))
    }
}

impl Compiler<'_> {
    pub(super) fn indexing(&mut self, collection: &Expr, index: &Expr) -> Run<Indexing> {
        let (index, open_slice) = match &index.kind {
            Kind::Range(ends) if ends.len() == 1 => (&ends[0], Some(index.span)),
            _ => (index, None),
        };
        Ok(Indexing { collection: self.compile(collection)?, index: self.compile(index)?, open_slice })
    }
}
