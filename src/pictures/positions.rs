//! Pictures of positions, and of their game trees.

use super::CAPTION_WIDTH;
use crate::budget::Computed;
use crate::eval::display;
use crate::eval::failure::{Run, fail, fail_with_help};
use crate::eval::scripted::{Scripted, has_impartial_rules};
use crate::eval::{Interpreter, Value};
use crate::kinds::position as written;
use crate::number::UBig;
use crate::pictures::drawing::tree::Node;
use crate::pictures::drawing::{self, Label, Panel, Picture, figure};
use crate::position::diagram::{Diagram, Figure};
use crate::position::grid::{Grid, PIECES};
use crate::position::{Argument, Convention, Position, Shape};
use crate::theory::short::{Engine, Player};

const MOST_PANELS: usize = 24;
const OPTIONS_LISTED: usize = 8;
const NODE_WIDTH: usize = 24;
const MOST_NODES: usize = 1000;
/// Without a depth, a tree stops before the level that would take it past this.
const READABLE_NODES: usize = 32;

/// A panel for each summand of a position, where neighbouring heaps of one game share theirs.
pub fn shown(it: &mut Interpreter, value: &Value) -> Run<Picture> {
    if let Value::Text(text) = value {
        return match Grid::parse(text.as_str(), None) {
            Ok(grid) => Ok(Picture(vec![figure::figure(&Figure::Board(&grid, PIECES))])),
            Err(misprint) => fail_with_help(misprint.message, misprint.help),
        };
    }
    if let Some(graph) = value.as_graph() {
        return Ok(Picture(vec![figure::figure(&Figure::Graph(graph, &[]))]));
    }
    if !value.compares_with_games() {
        return fail(format!("`show` needs a position, a game, a board or a graph, not {}", value.described()));
    }
    let position = it.position(value)?;
    let summands = if position.summands().is_empty() { std::slice::from_ref(&position) } else { position.summands() };
    let ruleset = |summand: &Position| heap(summand).map(|(ruleset, _)| ruleset);
    let mut groups = summands.chunk_by(|a, b| ruleset(a).is_some_and(|its| ruleset(b) == Some(its)));
    let mut panels = Vec::new();
    for group in groups.by_ref().take(MOST_PANELS) {
        let mut panel = if heap(&group[0]).is_some() { heaps(&it.engine, group)? } else { summand(it, &group[0])? };
        let name = name(&it.engine, &Position::sum(group.iter().cloned()), CAPTION_WIDTH)?;
        panel.title = Some(Label::from(if panels.is_empty() { "" } else { "+ " }) + name);
        panels.push(panel);
    }
    let left_out: usize = groups.map(<[_]>::len).sum();
    if left_out > 0 {
        let mut rest = Panel::default();
        rest.caption(format!("+ {left_out} more, not drawn"));
        panels.push(rest);
    }
    Ok(Picture(panels))
}

fn name(engine: &Engine, position: &Position, width: usize) -> Computed<Label> {
    Label::written(engine, width, |writer| match position.shape() {
        Shape::Plain(game) => writer.game(*game),
        _ => written::write(writer, position),
    })
}

/// The ruleset and size of a heap.
fn heap(position: &Position) -> Option<(String, UBig)> {
    let Shape::Rules(rules) = position.shape() else { return None };
    let written = rules.diagram().is_none().then(|| rules.written()).filter(|written| written.is_heap)?;
    let [Argument::Integer(size)] = &written.arguments[..] else { return None };
    Some((written.ruleset, size.clone().try_into().ok()?))
}

fn heaps(engine: &Engine, group: &[Position]) -> Computed<Panel> {
    let sizes = group.iter().filter_map(heap).map(|(_, size)| Ok((Label::number(engine, &size.clone().into())?, size)));
    let mut panel = figure::heaps(&sizes.collect::<Computed<Vec<_>>>()?);
    panel.caption("Either player moves in any one heap.");
    Ok(panel)
}

fn summand(it: &mut Interpreter, position: &Position) -> Run<Panel> {
    let (unsigned, is_negative) =
        if let Shape::Negative(inner) = position.shape() { (inner, true) } else { (position, false) };
    if let Shape::Rules(rules) = unsigned.shape()
        && let Some(Diagram { figure, mut roles }) = rules.diagram()
    {
        let mut panel = figure::figure(&figure);
        roles.rotate_left(is_negative.into());
        if roles[0] == roles[1] {
            panel.caption(format!("Either player {}.", roles[0]));
        } else {
            Player::BOTH
                .into_iter()
                .zip(roles)
                .for_each(|(player, role)| panel.caption(format!("{} {role}.", player.name())));
        }
        return Ok(panel);
    }
    let mut panel = unsigned
        .rules::<Scripted>()
        .and_then(|scripted| scripted.arguments.iter().find_map(drawn_argument))
        .unwrap_or_default();
    if is_negative && unsigned.rules::<Scripted>().is_some() {
        panel.caption("In the negative, Left and Right have changed roles.");
    }
    // Nothing is known of these rules but their moves. A large nimber has too many to list.
    if matches!(position.shape(), Shape::Plain(game) if it.engine.as_nimber(*game).is_some_and(|heap| heap > OPTIONS_LISTED.into()))
    {
        panel.caption("Either player can move to any smaller nimber.");
        return Ok(panel);
    }
    for (player, options) in options(it, position)? {
        let mover = Label::from(player.map_or("Either player", Player::name));
        let mut caption = mover + if options.is_empty() { " has no move" } else { " can move to " };
        for (index, option) in options.iter().take(OPTIONS_LISTED).enumerate() {
            if caption.width() > CAPTION_WIDTH || index + 1 == OPTIONS_LISTED {
                caption = caption + format!(" and {} more", options.len() - index);
                break;
            }
            caption = caption + if index == 0 { "" } else { ", " } + name(&it.engine, option, CAPTION_WIDTH)?;
        }
        panel.caption(caption + ".");
    }
    Ok(panel)
}

/// An argument of a user's ruleset, if it is a graph or a board.
fn drawn_argument(argument: &Value) -> Option<Panel> {
    Some(match argument {
        Value::Text(text) => figure::figure(&Figure::Board(&Grid::parse(text.as_str(), None).ok()?, PIECES)),
        _ => figure::figure(&Figure::Graph(argument.as_graph()?, &[])),
    })
}

/// Each player's options; or one list for both, if the rules make no difference between them.
fn options(it: &mut Interpreter, position: &Position) -> Run<Vec<(Option<Player>, Vec<Position>)>> {
    let is_impartial = position.summands().iter().all(has_impartial_rules);
    let movers =
        if is_impartial && !position.summands().is_empty() { vec![None] } else { Player::BOTH.map(Some).to_vec() };
    let of = |mover: Option<Player>| {
        Ok((mover, it.search(|search| search.distinct_options(position, mover.unwrap_or(Player::Left)))?))
    };
    movers.into_iter().map(of).collect()
}

/// What the nodes of a tree say.
#[derive(Clone, Copy)]
pub enum Labels {
    Value,
    Outcome,
    Position,
    None,
}

fn label(it: &mut Interpreter, position: &Position, labels: Labels) -> Run<Label> {
    Ok(match labels {
        Labels::Value => {
            let game = it.search(|search| search.value(position))?;
            name(&it.engine, &Position::plain(game), NODE_WIDTH)?
        }
        Labels::Outcome => {
            let outcome = Value::Outcome(it.search(|search| search.outcome(position, Convention::Normal))?);
            Label::written(&it.engine, NODE_WIDTH, |writer| display::write(writer, &outcome))?
        }
        Labels::None => Label::node(),
        Labels::Position => name(&it.engine, position, CAPTION_WIDTH)?,
    })
}

pub fn tree(it: &mut Interpreter, root: Position, depth: Option<usize>, labels: Labels) -> Run<Picture> {
    let (mut positions, mut nodes, mut level) = (vec![root], vec![Node::default()], 0..1);
    for reached in 0.. {
        let room = if depth.is_some() || reached == 0 { MOST_NODES } else { READABLE_NODES };
        let mut is_last = depth == Some(reached);
        for index in level.clone() {
            for (player, options) in options(it, &positions[index])? {
                nodes[index].is_cut |= !options.is_empty();
                is_last |= positions.len() + options.len() > room;
                if !is_last {
                    nodes[index].options.extend((positions.len()..).take(options.len()).map(|option| (player, option)));
                    positions.extend(options);
                }
            }
        }
        if is_last && room == MOST_NODES && depth != Some(reached) {
            return fail_with_help(
                format!("this tree has more than {MOST_NODES} nodes, which is too many to draw"),
                format!("ask for a depth of at most {reached}"),
            );
        }
        nodes[level.clone()]
            .iter_mut()
            .for_each(|node| if is_last { node.options.clear() } else { node.is_cut = false });
        if is_last || level.end == positions.len() {
            break;
        }
        level = level.end..positions.len();
        nodes.resize_with(level.end, Node::default);
    }
    for (node, position) in nodes.iter_mut().zip(&positions) {
        it.engine.budget.poll()?;
        node.label = label(it, position, labels)?;
    }
    Ok(Picture(vec![drawing::tree::tree(&nodes)]))
}
