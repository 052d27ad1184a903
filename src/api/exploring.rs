//! Positions for a front end that draws them, and has its moves made by pointing.

use super::Value;
use super::calculator::{Calculator, one_expression};
use crate::builtins;
use crate::language::eval::{self, Locate};
use crate::language::event::Error;
use crate::language::event::view::{Choice, Mover, Prospect, View};
use crate::language::script::preview;
use crate::teaching::play::explore;
use itertools::Itertools;

#[allow(clippy::missing_errors_doc)]
impl Calculator<'_> {
    /// Like [`Calculator::evaluate`], for code that cgt may have printed. Where that calls a built-in function, a variable
    /// of the same name which is no function does not hide it.
    pub fn position(&mut self, code: &str) -> Result<Value, Error> {
        self.value(|it| {
            let (tree, names, mut called) = (one_expression(it, code)?, it.globals.names.clone(), Vec::new());
            tree.walk(&mut |part| {
                called.extend(part.as_call().map(|(name, _)| name).filter(|name| builtins::lookup(name).is_some()));
                true
            });
            let variable =
                |name| Some((name, it.globals.get(&names, name)?.clone(), it.globals.provenance(&names, name)));
            let is_function = |value: &eval::Value| value.kind().abilities().is_callable;
            let hiding =
                called.into_iter().unique().filter_map(variable).filter(|it| !is_function(&it.1)).collect_vec();
            hiding.iter().for_each(|(name, _, provenance)| it.assign(&names, name, eval::Value::Unset, *provenance));
            let position = preview::quietly(it, &tree).at(tree.span);
            hiding.into_iter().for_each(|(name, value, provenance)| it.assign(&names, name, value, provenance));
            position
        })
    }

    /// A position's pictures, and its first few hundred moves. Nothing is searched for this.
    pub fn view(&mut self, position: &Value) -> Result<View, Error> {
        self.about(position, |it, position| explore::view(it, position, None))
    }

    /// The same, with up to so many moves for each player.
    pub fn view_with_moves(&mut self, position: &Value, most: usize) -> Result<View, Error> {
        self.about(position, |it, position| explore::view(it, position, Some(most)))
    }

    /// All of Left's moves, and of Right's, that involve the piece of this name in that summand.
    pub fn moves_at(&mut self, position: &Value, summand: usize, spot: &str) -> Result<[Vec<Choice>; 2], Error> {
        self.about(position, |it, position| explore::moves_at(it, position, summand, spot))
    }

    /// What perfect play holds for Left if Left starts, and for Right if Right does.
    pub fn prospects(&mut self, position: &Value, is_misere: bool) -> Result<[Prospect; 2], Error> {
        self.about(position, |it, position| explore::prospects(it, position, is_misere))
    }

    /// The move that `play` would make, if there is any.
    pub fn best_move(&mut self, position: &Value, mover: Mover, is_misere: bool) -> Result<Option<Choice>, Error> {
        self.about(position, |it, position| explore::best_move(it, position, mover, is_misere, true))
    }

    /// A guess, for when the best move takes too long to find: the move that leaves the mover most moves, and the other
    /// fewest. In misère play it is the reverse.
    pub fn likely_move(&mut self, position: &Value, mover: Mover, is_misere: bool) -> Result<Option<Choice>, Error> {
        self.about(position, |it, position| explore::best_move(it, position, mover, is_misere, false))
    }
}
