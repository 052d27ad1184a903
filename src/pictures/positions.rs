//! Pictures of positions, and of their game trees.

use super::{CAPTION_WIDTH, sketches};
use crate::language::eval::display;
use crate::language::eval::failure::{Run, fail, fail_with_help};
use crate::language::eval::scripted::move_names::Sketch;
use crate::language::eval::scripted::{Scripted, has_impartial_rules};
use crate::language::eval::{Interpreter, Value};
use crate::language::kinds::{draws, position as written};
use crate::language::render::{self, Writer};
use crate::pictures::drawing::tree::Node;
use crate::pictures::drawing::{self, Label, Panel, Picture, figure};
use crate::platform::budget::Computed;
use crate::search::boards::diagram::{Diagram, Figure};
use crate::search::boards::grid::{Grid, PIECES};
use crate::search::loopy::Valued;
use crate::search::{Argument, Convention, Position, Shape, transfinite};
use crate::theory::number::UBig;
use crate::theory::short::{Engine, Player};
use itertools::Itertools;

pub const MOST_PANELS: usize = 24;
const OPTIONS_LISTED: usize = 8;
const LONGEST_ROLE: usize = 200;
pub(super) const NODE_WIDTH: usize = 24;
pub(super) const MOST_NODES: usize = 1000;
/// Without a depth, a tree stops before the level that would take it past this.
pub(super) const READABLE_NODES: usize = 32;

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
    if let Some(graph) = value.as_digraph() {
        return Ok(Picture(vec![figure::figure(&Figure::Digraph(graph, Vec::new()))]));
    }
    if !value.is_playable() {
        return fail(format!("`show` needs a position, a game, a board or a graph, not {}", value.described()));
    }
    let position = it.position(value)?;
    let summands = if position.games().is_empty() { std::slice::from_ref(&position) } else { position.games() };
    let (mut panels, mut rest) = (Vec::new(), summands);
    while !rest.is_empty() && panels.len() < MOST_PANELS {
        let (mut drawn, count) = first_part(it, rest)?;
        let name = name(&it.engine, &Position::sum(rest[..count].iter().cloned()), CAPTION_WIDTH)?;
        drawn[0].title = Some(Label::from(if panels.is_empty() { "" } else { "+ " }) + name);
        panels.append(&mut drawn);
        rest = &rest[count..];
    }
    if !rest.is_empty() {
        let mut more = Panel::default();
        more.caption(format!("+ {} more, not drawn", rest.len()));
        panels.push(more);
    }
    if let Some(last) = panels.last_mut().filter(|_| !position.points().is_zero()) {
        last.caption(Label::from("The score so far is ") + Label::number(&it.engine, &position.points())? + ".");
    }
    Ok(Picture(panels))
}

pub fn name(engine: &Engine, position: &Position, width: usize) -> Computed<Label> {
    Label::written(engine, width, |writer| match position.shape() {
        Shape::Plain(game) => writer.game(*game),
        _ if let Some(Valued(value)) = position.rules() => render::loopy::write(writer, value),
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

/// The panels of the first summand, or of the heaps of one game that come first; and how many summands they show.
pub fn first_part(it: &mut Interpreter, summands: &[Position]) -> Run<(Vec<Panel>, usize)> {
    let position = &summands[0];
    if let Some((ruleset, _)) = heap(position) {
        let size = |summand| heap(summand).filter(|(its, _)| *its == ruleset).map(|(_, size)| size);
        let sizes: Vec<UBig> = summands.iter().map_while(size).collect();
        let mut panel = sketches::heaps(it, &sizes)?;
        panel.caption("Either player moves in any one heap.");
        return Ok((vec![panel], sizes.len()));
    }
    if let Some(transfinite::Heap(size)) = position.rules() {
        let label = Label::written(&it.engine, NODE_WIDTH, |writer| render::ordinal::polynomial(writer, size))?;
        let mut panel = figure::heaps(&[(label, usize::MAX.into())]);
        panel.caption("Either player makes the heap any smaller ordinal.");
        return Ok((vec![panel], 1));
    }
    let (unsigned, is_negative) =
        if let Shape::Negative(inner) = position.shape() { (inner, true) } else { (position, false) };
    if let Shape::Rules(rules) = unsigned.shape()
        && let Some(Diagram { figure, roles }) = rules.diagram()
    {
        let mut panel = figure::figure(&figure);
        say_roles(&mut panel, roles, is_negative);
        return Ok((vec![panel], 1));
    }
    let Some(scripted) = unsigned.rules::<Scripted>() else {
        let mut panel = Panel::default();
        say_options(it, &mut panel, position)?;
        return Ok((vec![panel], 1));
    };
    let (sketch, mut count) = (scripted.sketch(it)?, 1);
    let mut panels = match &sketch {
        Some(sketch) if let Some(sizes) = heaps_like(it, sketch, summands)? => {
            count = sizes.len();
            vec![sketches::heaps(it, &sizes)?]
        }
        Some(sketch) => sketches::panels(it, sketch)?,
        None => vec![sketches::of_arguments(it, &scripted.arguments)?.unwrap_or_default()],
    };
    let mut last = panels.pop().unwrap_or_default();
    match sketch.as_ref().map_or(&[][..], |sketch| &sketch.roles) {
        [either] => say_roles(&mut last, [either, either], is_negative),
        [left, right] => say_roles(&mut last, [left, right], is_negative),
        _ => {
            if is_negative {
                last.caption("In the negative, Left and Right have changed roles.");
            }
            say_options(it, &mut last, position)?
        }
    }
    panels.push(last);
    Ok((panels, count))
}

/// The sizes of the first summands, as long as one ruleset draws each as a heap with the same sentences.
fn heaps_like(it: &mut Interpreter, first: &Sketch, summands: &[Position]) -> Run<Option<Vec<UBig>>> {
    let (Some(rules), Some(size), false) =
        (summands[0].rules::<Scripted>(), first.figure.as_natural(), first.roles.is_empty())
    else {
        return Ok(None);
    };
    let mut sizes = vec![size];
    for next in summands[1..].iter().map_while(|next| next.rules::<Scripted>().filter(|next| next.has_rules_of(rules)))
    {
        match next.sketch(it)?.filter(|next| next.roles == first.roles).and_then(|next| next.figure.as_natural()) {
            Some(size) => sizes.push(size),
            None => break,
        }
    }
    Ok(Some(sizes))
}

fn say_roles(panel: &mut Panel, mut roles: [&str; 2], is_negative: bool) {
    roles.rotate_left(is_negative.into());
    let movers: &[&str] = if roles[0] == roles[1] { &["Either player"] } else { &Player::BOTH.map(Player::name) };
    for (mover, role) in movers.iter().zip(roles).filter(|(_, role)| !role.is_empty()) {
        panel.caption(Label::cut(&format!("{mover} {}.", role.trim_end_matches('.')), LONGEST_ROLE));
    }
}

/// Lists the first few moves of a position, of whose rules nothing else is known.
fn say_options(it: &mut Interpreter, panel: &mut Panel, position: &Position) -> Run<()> {
    // A large nimber has too many to list.
    if matches!(position.shape(), Shape::Plain(game) if it.engine.as_nimber(*game).is_some_and(|heap| heap > OPTIONS_LISTED.into()))
    {
        panel.caption("Either player can move to any smaller nimber.");
        return Ok(());
    }
    for player in movers(position) {
        let moves = it.search(|search| search.moves(position, player.unwrap_or(Player::Left), true))?;
        let moves = moves.into_iter().unique_by(|one| (one.to.clone(), one.words.clone())).collect_vec();
        let has_names = moves.iter().any(|one| one.words.is_some());
        let verb = if moves.is_empty() { " has no move" } else { [" can move to ", " can "][usize::from(has_names)] };
        let mut caption = Label::from(player.map_or("Either player", Player::name)) + verb;
        for (index, one) in moves.iter().enumerate() {
            if caption.width() > CAPTION_WIDTH || index == OPTIONS_LISTED {
                caption = caption + format!(" and {} more", moves.len() - index);
                break;
            }
            let said = match &one.words {
                Some(words) => Label::cut(words, CAPTION_WIDTH),
                None => {
                    Label::from(if has_names { "move to " } else { "" }) + name(&it.engine, &one.to, CAPTION_WIDTH)?
                }
            };
            caption = caption + if index == 0 { "" } else { ", " } + said;
        }
        panel.caption(caption + ".");
    }
    Ok(())
}

/// Both players; or `None` for either, if the rules make no difference between them.
pub fn movers(position: &Position) -> Vec<Option<Player>> {
    let is_impartial = position.summands().iter().all(has_impartial_rules);
    if is_impartial && !position.summands().is_empty() { vec![None] } else { Player::BOTH.map(Some).to_vec() }
}

/// The options of each of the [`movers`].
fn options(it: &mut Interpreter, position: &Position) -> Run<Vec<(Option<Player>, Vec<Position>)>> {
    let of = |mover: Option<Player>| {
        Ok((mover, it.search(|search| search.distinct_options(position, mover.unwrap_or(Player::Left)))?))
    };
    movers(position).into_iter().map(of).collect()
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
        // Left's score and Right's.
        Labels::Value | Labels::Outcome if position.is_scoring() => {
            let scores = it
                .search(|search| Ok([search.score(position, Player::Left)?, search.score(position, Player::Right)?]))?;
            let shown = &scores[..if position.games().is_empty() { 1 } else { 2 }];
            Label::written(&it.engine, NODE_WIDTH, |writer| writer.separated(shown, ", ", Writer::number))?
        }
        Labels::Value => {
            let value = it.evaluated(&position.clone().into())?;
            Label::written(&it.engine, NODE_WIDTH, |writer| display::write(writer, &value))?
        }
        Labels::Outcome => {
            let outcome = draws::outcome(it.search(|search| search.fates(position, Convention::Normal))?);
            Label::written(&it.engine, NODE_WIDTH, |writer| display::write(writer, &outcome))?
        }
        Labels::None => Label::node(),
        Labels::Position => name(&it.engine, position, CAPTION_WIDTH)?,
    })
}

pub fn tree(it: &mut Interpreter, root: Position, depth: Option<usize>, labels: Labels) -> Run<Picture> {
    let (mut positions, mut nodes, mut level) = (vec![root], vec![Node::default()], 0..1);
    let mut parents = vec![None];
    for reached in 0.. {
        let room = if depth.is_some() || reached == 0 { MOST_NODES } else { READABLE_NODES };
        let mut is_last = depth == Some(reached);
        for index in level.clone() {
            let is_same = |above: usize| positions[above] == positions[index];
            nodes[index].back_to = parents[index].and_then(|parent| super::loopy::ancestor(&parents, parent, is_same));
            if nodes[index].back_to.is_some() {
                continue;
            }
            for (player, options) in options(it, &positions[index])? {
                nodes[index].is_cut |= !options.is_empty();
                is_last |= positions.len() + options.len() > room;
                if !is_last {
                    nodes[index].options.extend((positions.len()..).take(options.len()).map(|option| (player, option)));
                    positions.extend(options);
                    parents.resize(positions.len(), Some(index));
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
    for (node, position) in nodes.iter_mut().zip(&positions).filter(|(node, _)| node.back_to.is_none()) {
        it.engine.budget.poll()?;
        node.label = label(it, position, labels)?;
    }
    Ok(Picture(vec![drawing::tree::tree(&nodes)]))
}
