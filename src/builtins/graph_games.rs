//! Games played on graphs.

use super::graphs::fault;
use super::{Call, Topic, function};
use crate::language::eval::Value;
use crate::language::eval::failure::Run;
use crate::language::eval::types::{Parameter, Type};
use crate::rulesets::colouring::{Colouring, MARKS, Mark, Variant};
use crate::rulesets::hackenbush::{Colour, Edge, Hackenbush, grounded};
use crate::search::Position;

const COLOURING: &[Parameter] = &[
    ("g", Type::Edges),
    ("blue?", Type::Collection),
    ("red?", Type::Collection),
    ("left_only?", Type::Collection),
    ("right_only?", Type::Collection),
];

pub static TOPIC: Topic = Topic {
    title: "Games on graphs",
    functions: &[
        function("hackenbush", &[("picture", Type::Either(&[Type::Text, Type::Collection]))], Type::Position)
            .says(
                "Hackenbush on a stalk, read up from the ground, or on a list of edges with 0 as the ground. Left \
                 cuts `B` (or `L`), Right cuts `R`, and either cuts `G` (or `E`).",
            )
            .runs(hackenbush)
            .words("blue red green stalk tree")
            .examples(&[
                ("hackenbush(\"BRR\")", "1/4"),
                ("hackenbush([[0, 1, \"G\"], [1, 2, \"G\"], [2, 0, \"G\"]])", "*"),
                ("moves(hackenbush(\"BRB\"), right)", "{hackenbush(\"B\")}"),
            ]),
        function("col", COLOURING, Type::Position)
            .says(
                "Col on a graph or a list of edges: Left colours a vertex blue and Right red, and neighbours may not \
                 match. The other arguments list vertices that are already coloured, or that only one player may \
                 colour.",
            )
            .runs(|call| colouring(call, Variant::Col))
            .words("map colouring tinted")
            .examples(&[("col([[1, 2], [1, 3], [1, 4]])", "*"), ("col(path(2), blue = [1])", "-1")]),
        function("snort", COLOURING, Type::Position)
            .says("Snort: like `col`, but neighbours may not have different colours.")
            .runs(|call| colouring(call, Variant::Snort))
            .words("map colouring tinted")
            .examples(&[
                ("snort(path(3))", "+-2"),
                ("moves(snort(path(2), red = [1]), right)", "{snort(graph([1, 2], [[1, 2]]), red = [1, 2])}"),
            ]),
    ],
};

fn colouring(call: &mut Call, variant: Variant) -> Run<Value> {
    let graph = call.graph(0)?;
    let mut game = Colouring { variant, marks: vec![Mark::Blank; graph.order()], graph };
    for (index, (_, mark)) in (1..).zip(MARKS).filter(|(index, _)| call.given(*index).is_some()) {
        for (member, name) in call.items(index)?.iter().enumerate() {
            let vertex = call.vertex(&game.graph, name, index, Some(member))?;
            let refuse = |why: &str, help| {
                Err(fault(format!("vertex {} {why}", game.graph.names()[vertex]), help, index, Some(member)))
            };
            if ![Mark::Blank, mark].contains(&game.marks[vertex]) {
                return refuse("is in two of the lists", "keep it in one");
            }
            if matches!(mark, Mark::Coloured(player) if game.is_barred(vertex, player)) {
                let rule = "neighbours may not have the same colour in Col, nor different colours in Snort";
                return refuse("clashes with the colour of a neighbour", rule);
            }
            game.marks[vertex] = mark;
        }
    }
    Ok(Position::new(game).into())
}

fn colour(name: &str, part: usize) -> Run<Colour> {
    Colour::named(name).ok_or_else(|| {
        let help = "an edge is `B` or `L` (blue, Left's), `R` (red, Right's), or `G` or `E` (green, either's)";
        fault(format!("`{name}` is not a colour of Hackenbush"), help, 0, Some(part))
    })
}

fn edge((member, edge): (usize, &Value)) -> Run<Edge> {
    let vertex = |end: &Value| usize::try_from(end.as_natural()?).ok();
    if let Value::List(parts) = edge
        && let [a, b, Value::Text(name)] = &parts[..]
        && let (Some(a), Some(b)) = (vertex(a), vertex(b))
    {
        return Ok(Edge { ends: [a, b], colour: colour(name.as_str(), member)? });
    }
    let help = "write it like `[0, 1, \"B\"]`, where 0 is the ground";
    Err(fault("an edge is two natural numbers and a colour in quotes", help, 0, Some(member)))
}

fn hackenbush(call: &mut Call) -> Run<Value> {
    let picture = match &call.arguments[0] {
        Value::Text(stalk) => {
            call.it.engine.budget.reserve(stalk.as_str().len().saturating_mul(2 * size_of::<Edge>()))?;
            let letters = stalk.as_str().char_indices().filter(|(_, letter)| !letter.is_whitespace());
            let colours = letters.map(|(at, letter)| colour(letter.encode_utf8(&mut [0; 4]), at));
            Hackenbush::stalk(colours.collect::<Run<Vec<_>>>()?)
        }
        Value::List(_) | Value::Set(_) => {
            let edges = call.items(0)?.iter().enumerate().map(edge).collect::<Run<Vec<_>>>()?;
            if let Some(loose) = grounded(&edges).iter().position(|stands| !stands) {
                return Err(fault("this edge is not joined to the ground", "the ground is vertex 0", 0, Some(loose)));
            }
            Hackenbush { edges }
        }
        other => return Err(call.needs("a stalk such as \"BRG\", or a list of edges", other, 0)),
    };
    Ok(Position::new(picture).into())
}
