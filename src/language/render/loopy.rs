//! Writing loopy values.

use super::Writer;
use super::loopy_names::{Named, Small, name};
use crate::language::syntax::symbols::SIDES;
use crate::platform::budget::Computed;
use crate::theory::loopy::{Listing, Loopy, Target};
use crate::theory::short::{Dyadic, Player};
use rustc_hash::FxHashMap;

/// The labels are `a` to `h`, then `a2` and so on. Later letters could be taken for other things, as `v` is a down.
pub fn label(index: usize) -> String {
    let letter = char::from(b'a' + (index % 8) as u8);
    if index < 8 { letter.into() } else { format!("{letter}{}", index / 8 + 1) }
}

pub fn write(writer: &mut Writer, loopy: &Loopy) -> Computed<()> {
    let (engine, on) = (writer.engine, loopy.onside.listing(writer.engine)?);
    if loopy.onside == loopy.offside {
        return write_position(writer, &on, on.root);
    }
    let off = loopy.offside.listing(engine)?;
    if [name(engine, &on, on.root)?, name(engine, &off, off.root)?] == Player::BOTH.map(Named::Endless).map(Some) {
        return writer.word("dud");
    }
    write_position(writer, &on, on.root)?;
    writer.push(" ")?;
    writer.sign(&SIDES)?;
    writer.push(" ")?;
    write_position(writer, &off, off.root)
}

/// One of the positions of a side.
pub fn write_position(writer: &mut Writer, side: &Listing, position: Target) -> Computed<()> {
    Braces { side, open: FxHashMap::default(), taken: Vec::new() }.write(writer, position, None)
}

/// A graph that is being written as a tree.
struct Braces<'a> {
    side: &'a Listing,
    /// The nodes whose braces are open, each with its label if a move has led back to it.
    open: FxHashMap<u32, Option<usize>>,
    /// Whether each label belongs to one of those.
    taken: Vec<bool>,
}

impl Braces<'_> {
    fn write(&mut self, writer: &mut Writer, position: Target, parent: Option<u32>) -> Computed<()> {
        let node = match position {
            Target::Short(game) => return writer.game(game),
            Target::Node(node) if Some(node) == parent => return writer.word("pass"),
            Target::Node(node) => node,
        };
        if let Some(own) = self.open.get_mut(&node) {
            let free = self.taken.iter().position(|is_taken| !is_taken).unwrap_or(self.taken.len());
            let own = *own.get_or_insert(free);
            self.taken.resize(self.taken.len().max(own + 1), false);
            self.taken[own] = true;
            return writer.push(&label(own));
        }
        if let Some(named) = name(writer.engine, self.side, position)? {
            return write_named(writer, &named);
        }
        let (start, sides) = (writer.text.len(), Player::BOTH.map(|player| self.side.options(node, player)));
        self.open.insert(node, None);
        let written =
            writer.engine.budget.deeper(|| writer.braces(sides, |writer, &to| self.write(writer, to, Some(node))));
        if let Some(own) = self.open.remove(&node).flatten() {
            self.taken[own] = false;
            writer.text.insert_str(start, &label(own));
        }
        written
    }
}

fn write_named(writer: &mut Writer, named: &Named) -> Computed<()> {
    let (number, favoured, small) = match named {
        Named::Endless(player) => return writer.word(["on", "off"][*player as usize]),
        Named::Near(number, favoured, small) => (*number, *favoured, small),
    };
    if number != Dyadic::ZERO {
        writer.number(&writer.engine.rational(number))?;
        writer.push(if let Small::Tiny(_) = small { "+" } else { "" })?;
    }
    let (size, star) = match small {
        Small::Over => return writer.word(["over", "under"][favoured as usize]),
        Small::UpSum(star) => (["[on]", "[on]", r"^{[\mathrm{on}]}"], star),
        Small::UpPower(star) => (["<on>", "<on>", r"^{\mathrm{on}}"], star),
        Small::Tiny(size) => {
            writer.word(["tiny", "miny"][favoured as usize])?;
            writer.push("(")?;
            write_named(writer, size)?;
            return writer.push(")");
        }
    };
    writer.arrow(favoured)?;
    writer.symbol(size)?;
    writer.star(star)
}
