//! Writing loopy values.

use super::Writer;
use crate::budget::Computed;
use crate::theory::loopy::{Loopy, Side, Target};
use crate::theory::short::Player;

pub fn write(writer: &mut Writer, loopy: &Loopy) -> Computed<()> {
    write_node(writer, &loopy.onside, loopy.onside.root(), &mut Vec::new())?;
    if loopy.onside == loopy.offside {
        return Ok(());
    }
    writer.push(" & ")?;
    write_node(writer, &loopy.offside, loopy.offside.root(), &mut Vec::new())
}

fn write_node(writer: &mut Writer, side: &Side, target: Target, open: &mut Vec<u32>) -> Computed<()> {
    let node = match target {
        Target::Short(game) => return writer.game(game),
        Target::Node(node) if open.last() == Some(&node) => return writer.push("pass"),
        Target::Node(node) if open.contains(&node) => return writer.push(&format!("a{node}")),
        Target::Node(node) => node,
    };
    open.push(node);
    let sides = Player::BOTH.map(|player| side.options(node, player));
    writer.engine.budget.deeper(|| writer.braces(sides, |writer, &to| write_node(writer, side, to, open)))?;
    open.pop();
    Ok(())
}
