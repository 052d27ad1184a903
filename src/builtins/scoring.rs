//! Scoring games, and the built-in ones.

use super::arguments::blame;
use super::graphs::fault;
use super::{Call, Gives, Reading, Topic, function};
use crate::language::eval::scoring::Atom;
use crate::language::eval::types::{Parameter, Type};
use crate::language::eval::{Run, Value};
use crate::rulesets::influence::Influence;
use crate::rulesets::strings::{Boxes, LONGEST_SIDE, Strings};
use crate::search::scoring::Stake;
use crate::search::{Move, Position};
use crate::teaching::check::answers::{MovesAsked, Wanted, set_of_moves};
use crate::teaching::explain::Method;
use crate::theory::short::Player;

const GAME: &[Parameter] = &[("G", Type::Game)];
const TURN: &[Parameter] = &[("G", Type::Game), ("player", Type::Player)];
const STRINGS: &[Parameter] = &[("edges", Type::Either(&[Type::Edges, Type::Position]))];

pub static TOPIC: Topic = Topic {
    title: "Scoring games",
    functions: &[
        function("scoring", GAME, Type::Position)
            .says("A game that ends with a score. Its brackets are read as written, and a number is a final score.")
            .runs(|call| Ok(call.scoring(0)?.into()))
            .reading(Reading::Scores)
            .words("points milnor ettinger")
            .examples(&[("scoring({6 | {2 | 0}}) + 3", "scoring({6|{2|0}}) + 3")]),
        function("atom", &[("score", Type::Number)], Type::Named("atom"))
            .says("In a scoring game's brackets: this player has no move, and the score if it is that player's turn.")
            .runs(|call| Ok(Value::object(Atom(call.number(0)?))))
            .words("empty set end")
            .examples(&[("left_score(scoring({atom(2) | 5}))", "2")]),
        function("scores", &[("p", Type::Game), ("points", Type::Number)], Type::Position)
            .says("As an option in a scoring game: the move to `p`, by which the mover gains so many points.")
            .runs(|call| {
                let stake = Stake { movers: call.number(1)?, ..Stake::default() };
                option(call, stake)
            })
            .reading(Reading::Scores)
            .on_small(|_, option, points, _| if let Value::Integer(points) = points { option.with_gain(*points, false) } else { None })
            .words("gain capture")
            .examples(&[("right_score(scoring({0 | scores(0, 2)}))", "-2")]),
        function("again", &[("p", Type::Game)], Type::Position)
            .says("As an option in a scoring game: the move to `p`, after which the mover must move again, in any part.")
            .runs(|call| option(call, Stake { is_again: true, ..Stake::default() }))
            .reading(Reading::Scores)
            .on_small(|_, option, _, _| option.with_gain(0, true))
            .words("extra turn complimenting")
            .examples(&[("left_score(scoring({again({3 | -3}) | 0}))", "3")]),
        function("left_score", GAME, Type::Number)
            .says("The final score of a scoring game under best play, when Left starts.")
            .runs(|call| score(call, Player::Left))
            .reading(Reading::Scores)
            .words("minimax")
            .tagged(&Method::Score(Player::Left))
            .examples(&[("left_score(dots_and_boxes(2, 2))", "2")]),
        function("right_score", GAME, Type::Number)
            .says("The final score of a scoring game under best play, when Right starts. Right wants it low.")
            .runs(|call| score(call, Player::Right))
            .reading(Reading::Scores)
            .words("minimax")
            .tagged(&Method::Score(Player::Right))
            .examples(&[("right_score(scoring({6 | {2 | 0}}))", "2")]),
        function("best_moves", TURN, Type::Set(&Type::Game))
            .says("The set of positions, with the points so far, that the moves which attain the player's score lead to.")
            .runs(|call| {
                let (position, player, moves) = best(call, false)?;
                let options = call.it.search(|search| search.made_in(&position, &moves))?;
                set_of_moves(call, options, MovesAsked { position, player, wanted: Wanted::Best })
            })
            .reading(Reading::Scores)
            .tagged(&Method::Moves)
            .gives(Gives::Members)
            .examples(&[("best_moves(scoring({1, {5 | 2} | 0}), left)", "{scoring({5|2})}")]),
        function("named_best_moves", TURN, Type::Map)
            .says("A map from the name of each move that attains the player's score to the position that it leads to.")
            .runs(|call| {
                let (position, _, moves) = best(call, true)?;
                super::move_names::by_name(call, &position, &moves)
            })
            .reading(Reading::Scores)
            .tagged(&Method::Moves)
            .gives(Gives::Members)
            .examples(&[("keys(named_best_moves(dots_and_boxes(1, 2), left))", "[\"draw b1-b2\"]")]),
        function("is_guaranteed", GAME, Type::Truth)
            .says(
                "Whether, in every follower of a scoring game, an atom of Left's is at most every atom in that follower, \
                 and one of Right's at least. Such games have an order and a `value`.",
            )
            .runs(|call| {
                let game = call.scoring(0)?;
                Ok(call.it.search(|search| search.is_guaranteed(&game))?.into())
            })
            .reading(Reading::Scores)
            .examples(&[("[is_guaranteed(scoring({atom(x) | 5})) for x in [2, 6]]", "[true, false]")]),
        function("dots_and_boxes", &[("rows", Type::Either(&[Type::Natural, Type::Board])), ("columns?", Type::Natural)], Type::Position)
            .says(
                "Dots and Boxes with so many rows and columns of boxes, or from a drawing with some lines in it. The \
                 score is Left's boxes less Right's.",
            )
            .runs(dots_and_boxes)
            .words("squares lines chains")
            .examples(&[
                ("left_score(dots_and_boxes(1, 3))", "-1"),
                ("left_score(dots_and_boxes([\"+-+-+\", \"|    \", \"+-+-+\"]))", "2"),
            ]),
        function("strings_and_coins", STRINGS, Type::Position)
            .says(
                "Strings and Coins on a list of edges, which may repeat, with 0 as the ground. Whoever frees a coin \
                 takes it and moves again. It also takes a position of Dots and Boxes.",
            )
            .runs(|call| strings(call, false))
            .examples(&[("left_score(strings_and_coins([[0, 1], [1, 2], [2, 3], [3, 0]]))", "-3")]),
        function("nimstring", STRINGS, Type::Position)
            .says(
                "The moves of `strings_and_coins` in normal play: whoever must move and cannot loses. Its `grundy` is \
                 `loony` if whoever starts wins it beside any heap.",
            )
            .runs(|call| strings(call, true))
            .words("loony complimenting")
            .examples(&[("grundy(nimstring(dots_and_boxes(2, 2)))", "0"), ("grundy(nimstring([[0, 1], [1, 2]]))", "loony")]),
        function("influence", &[("g", Type::Named("digraph")), ("left_vertices", Type::Collection)], Type::Position)
            .says(
                "Influence: Left takes one of her vertices with all that it reaches, and Right one of the others with \
                 all that reach it. Each vertex is a point, and those left at the end go to their owner.",
            )
            .runs(|call| {
                let graph = call.typed(0, |graph| graph.as_digraph().cloned())?;
                let mut owners = vec![Player::Right; graph.names().len()];
                call.vertices_among(graph.names(), 1)?.into_iter().for_each(|vertex| owners[vertex] = Player::Left);
                Ok(Position::new(Influence { graph, owners }).into())
            })
            .examples(&[("left_score(influence(digraph(1..3, [[1, 2], [3, 2]]), [1, 3]))", "3")]),
    ],
};

impl Call<'_> {
    fn scoring(&mut self, index: usize) -> Run<Position> {
        blame(index, self.it.scoring(&self.arguments[index], self.provenance))
    }
}

fn option(call: &mut Call, stake: Stake) -> Run<Value> {
    Ok(Position::sum([call.scoring(0)?, Position::new(stake)]).into())
}

fn score(call: &mut Call, player: Player) -> Run<Value> {
    let game = call.scoring(0)?;
    let score = call.it.search(|search| search.score(&game, player))?;
    crate::teaching::check::scoring::note_score(call.it, game, player, &score);
    Ok(score.into())
}

fn best(call: &mut Call, in_words: bool) -> Run<(Position, Player, Vec<Move>)> {
    let (position, player) = (call.scoring(0)?, call.player(1)?);
    let moves = call.it.search(|search| search.best_moves(&position, player, in_words, usize::MAX))?;
    Ok((position, player, moves))
}

fn dots_and_boxes(call: &mut Call) -> Run<Value> {
    if call.arguments[0].is_number() {
        let side = |index| match call.optional(index, Call::count)? {
            Some(size @ 1..=LONGEST_SIDE) => Ok(size),
            None => Err(fault(
                "the count of columns is missing",
                "write `dots_and_boxes(2, 3)` for 2 rows of 3 boxes",
                0,
                None,
            )),
            _ => {
                let message = format!("a board has from 1 to {LONGEST_SIDE} rows of boxes, and as many columns");
                Err(fault(message, "write `dots_and_boxes(2, 3)` for 2 rows of 3 boxes", index, None))
            }
        };
        return Ok(Position::new(Boxes::new(side(0)?, side(1)?)).into());
    } else if call.is_given(1) {
        return Err(fault("a drawing has its own size", "give the drawing alone, or else two numbers", 1, None));
    }
    let rows = match &call.arguments[0] {
        Value::List(rows) => &rows[..],
        text => std::slice::from_ref(text),
    };
    let rows = rows.iter().map(|row| if let Value::Text(row) = row { Some(row.as_str()) } else { None });
    let rows = rows.collect::<Option<Vec<_>>>().ok_or_else(|| call.mismatch(0))?;
    call.it.engine.budget.reserve(rows.iter().map(|row| 64 * row.len()).sum())?;
    let (boxes, points) =
        Boxes::read(&rows.join("\n")).map_err(|misprint| fault(misprint.message, &misprint.help, 0, None))?;
    Ok(Position::sum([Position::new(boxes), Stake::points(points.into())]).into())
}

fn strings(call: &mut Call, is_nimstring: bool) -> Run<Value> {
    let edges = match &call.arguments[0] {
        Value::Position(position) => {
            let strings = Position::new(
                Strings::of(position.games(), is_nimstring)
                    .ok_or_else(|| call.needs("a list of edges, or Dots and Boxes", &call.arguments[0], 0))?,
            );
            return Ok(
                if is_nimstring { strings } else { Position::sum([strings, Stake::points(position.points())]) }.into()
            );
        }
        graph if let Some(graph) = graph.as_graph() => {
            call.it.items(&crate::language::kinds::graph::edge_list(graph))?
        }
        _ => call.items(0)?,
    };
    let string = |(member, edge): (usize, &Value)| {
        let ends = edge.is_collection().then(|| call.it.items(edge)).transpose()?;
        let end = |end: &Value| usize::try_from(end.as_natural()?).ok();
        match ends.as_deref() {
            Some([a, b]) if let (Some(a), Some(b)) = (end(a), end(b)) => Ok([a, b]),
            _ => Err(fault(
                "a string is a pair of natural numbers",
                "write it like `[0, 1]`, where 0 is the ground",
                0,
                Some(member),
            )),
        }
    };
    Ok(Position::new(Strings::new(edges.iter().enumerate().map(string).collect::<Run<Vec<_>>>()?, is_nimstring)).into())
}
