//! Positions for a front end where moves are made by pointing at the picture.

use super::pointing::{Pointer, Spots, panels};
use super::{LARGEST_LISTED_NIMBER, LISTED_ON_REQUEST};
use crate::language::eval::{Interpreter, Run, Value, display, fail_with_help};
use crate::language::event::view::{Choice, Mover, Part, Prospect, Side, View};
use crate::language::kinds::position::move_in_words;
use crate::language::render::Notation;
use crate::pictures::CAPTION_WIDTH;
use crate::pictures::positions::{MOST_PANELS, movers, name};
use crate::search::nim::with_heaps_above;
use crate::search::{Convention, Move, Position};
use crate::theory::number::{RBig, UBig};
use crate::theory::scoring::signed;
use crate::theory::short::Player;
use itertools::Itertools;

fn code(it: &mut Interpreter, position: Position) -> Run<String> {
    display::text(it, &it.written(position), Notation::Text)
}

fn choice(it: &mut Interpreter, position: &Position, chosen: &Move, [spots, mirrored]: Spots) -> Run<Choice> {
    let reversed = Move { to: Position::sum(chosen.to.summands().iter().rev().cloned()), ..chosen.clone() };
    let mirrored = if mirrored.is_empty() { None } else { Some((mirrored, code(it, reversed.made_in(position))?)) };
    let (words, code) = (move_in_words(it, position, chosen)?, code(it, chosen.made_in(position))?);
    Ok(Choice { words, summand: chosen.summand, spots, mirrored, code, is_again: chosen.is_again })
}

/// The moves, which come summand by summand, that have spots which are `wanted`.
fn choices(
    it: &mut Interpreter,
    position: &Position,
    player: Player,
    moves: impl Iterator<Item = Move>,
    is_wanted: impl Fn(&Spots) -> bool,
) -> Run<Vec<Choice>> {
    let mut found = Vec::new();
    for (index, moves) in &moves.chunk_by(|one| one.summand) {
        let summand = &position.summands()[index];
        let mut pointer = (index < MOST_PANELS).then(|| Pointer::new(it, summand, player)).transpose()?;
        for one in moves {
            let spots = pointer.as_mut().map(|pointer| pointer.spots(it, &one)).transpose()?.unwrap_or_default();
            if is_wanted(&spots) {
                found.push(choice(it, position, &one, spots)?);
            }
        }
    }
    Ok(found)
}

fn playable(it: &mut Interpreter, value: &Value) -> Run<Position> {
    if !value.is_playable() {
        let help = "give a position such as `nim(3, 4)`, or a game such as `{2 | 0}`";
        return fail_with_help(format!("{} cannot be played", value.described()), help);
    }
    let position = it.position(value)?;
    Ok(with_heaps_above(&it.engine, &position, LARGEST_LISTED_NIMBER))
}

/// Each player's moves, up to so many, with a share for each summand.
fn sides(it: &mut Interpreter, position: &Position, most: usize) -> Run<[Side; 2]> {
    let mut side = |player| -> Run<Side> {
        let all = it.search(|search| search.choices(position, player))?;
        let listed = all.shared_out(most).map(|(_, one)| one);
        Ok(Side { choices: choices(it, position, player, listed, |_| true)?, count: all.count().to_string() })
    };
    Ok([side(Player::Left)?, side(Player::Right)?])
}

pub fn view(it: &mut Interpreter, value: &Value, most: Option<usize>) -> Run<View> {
    let (position, mut parts) = (playable(it, value)?, Vec::new());
    for (index, summand) in position.games().iter().take(MOST_PANELS).enumerate() {
        let (panels, title) = (panels(it, summand)?, name(&it.engine, summand, CAPTION_WIDTH)?);
        let title = title.spelled(Notation::Unicode);
        parts.extend(panels.iter().map(|panel| Part {
            summand: index,
            title: title.into(),
            pieces: panel.pieces(),
            captions: panel.captions(),
        }));
    }
    let sides = sides(it, &position, most.unwrap_or(LISTED_ON_REQUEST))?;
    let is_impartial = movers(&position).len() == 1;
    let score =
        position.is_scoring().then(|| display::text(it, &position.points().into(), Notation::Text)).transpose()?;
    Ok(View { code: code(it, position)?, parts, sides, is_impartial, score })
}

pub fn moves_at(it: &mut Interpreter, value: &Value, summand: usize, spot: &str) -> Run<[Vec<Choice>; 2]> {
    let position = playable(it, value)?;
    // Of a great heap, only the moves that leave as many counters as come before this one need be made.
    let counter = spot.split(' ').nth(1).and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
    let amounts = Vec::from_iter(counter.map(UBig::from));
    let mut side = |player| {
        let moves = it.search(|search| search.choices(&position, player))?.involving(&amounts);
        let moves = moves.into_iter().map(|(_, one)| one).filter(|one| one.summand == summand);
        choices(it, &position, player, moves, |spots| spots.iter().flatten().any(|name| name == spot))
    };
    Ok([side(Player::Left)?, side(Player::Right)?])
}

pub fn prospects(it: &mut Interpreter, value: &Value, is_misere: bool) -> Run<[Prospect; 2]> {
    let position = playable(it, value)?;
    if position.is_scoring() && !is_misere {
        let mut prospect = |player| -> Run<Prospect> {
            let margin = signed(&it.search(|search| search.score(&position, player))?, player);
            Ok([Prospect::Loss, Prospect::Draw, Prospect::Win][(margin.cmp(&RBig::ZERO) as i8 + 1) as usize])
        };
        return Ok([prospect(Player::Left)?, prospect(Player::Right)?]);
    }
    let fates = it.search(|search| search.fates(&position, Convention::misere_if(is_misere)))?;
    Ok(fates.map(|fate| [Prospect::Loss, Prospect::Draw, Prospect::Win][fate as usize]))
}

/// The move of perfect play, or unless it `is_proved`, a guess that takes no search.
pub fn best_move(
    it: &mut Interpreter,
    value: &Value,
    mover: Mover,
    is_misere: bool,
    is_proved: bool,
) -> Run<Option<Choice>> {
    let (position, player, convention) =
        (playable(it, value)?, Player::BOTH[mover as usize], Convention::misere_if(is_misere));
    let best = it.search(|search| match is_proved {
        true => search.best_move(&position, player, convention),
        false => search.likely_move(&position, player, convention),
    })?;
    Ok(choices(it, &position, player, best.into_iter(), |_| true)?.pop())
}

#[cfg(test)]
mod tests {
    use crate::{Session, View};

    fn view(setup: &str, position: &str) -> View {
        let viewed = Session::new().calculate(|calculator| {
            calculator.run("setup", setup)?;
            let position = calculator.evaluate(position)?;
            calculator.view(&position)
        });
        viewed.unwrap_or_else(|error| panic!("{error}"))
    }

    fn spots(view: &View, words: &str) -> Vec<String> {
        let mut choices = view.sides.iter().flat_map(|side| &side.choices);
        choices.find(|choice| choice.words == words).unwrap_or_else(|| panic!("{view:?}")).spots.clone()
    }

    #[test]
    fn a_move_is_made_by_pointing_at_its_cells_edges_or_counters() {
        for (position, words, expected) in [
            ("domineering(2, 3)", "play a domino on b1-b2", &["b1", "b2"][..]),
            ("clobber(\"xo\")", "move b1 onto a1", &["b1", "a1"]),
            ("hackenbush(\"BR\")", "cut the red edge 1-2", &["1-2"]),
            ("arc_kayles(path(3))", "take edge 2-3", &["2-3"]),
            ("snort(path(12))", "colour vertex 12", &["12"]),
            ("turning_turtles(\"THH\")", "turn over 1 and 3", &["1", "3"]),
            ("hackenbush([[0, 1, \"R\"], [1, 0, \"B\"]])", "cut the blue edge 1-0", &["1-0"]),
            ("hackenbush([[0, 1, \"R\"], [0, 1, \"B\"]])", "cut the blue edge 0-1", &["0-1 (2)"]),
            ("kayles(40)", "take 1 from the heap of 40, leaving 10 and 29", &["counter 11 of heap 1"]),
            ("nim(5)", "take 2 from the heap of 5", &["counter 4 of heap 1"]),
            ("wythoff(2, 3)", "take 2 from both heaps", &["counter 1 of heap 1", "counter 2 of heap 2"]),
            (
                "kayles(9)",
                "take 2 from the heap of 9, leaving 3 and 4",
                &["counter 4 of heap 1", "counter 5 of heap 1"],
            ),
        ] {
            assert_eq!(spots(&view("", position), words), expected, "{position}");
        }
    }

    #[test]
    fn a_move_with_no_name_is_made_by_pointing_at_what_it_changes() {
        let rules = "ruleset fill(b); moves = [fill(b.put([c], \"x\")) for c in cells(b, \".\")]; end";
        assert_eq!(spots(&view(rules, "fill(\"x..\")"), "move to fill(\"x.x\")"), ["c1"]);
        let rules = "ruleset trim(g); moves = [trim(restrict(g, [1]))]; end";
        assert_eq!(view(rules, "trim(cycle(4))").sides[0].choices[0].spots, ["2", "3", "4"]);
    }

    #[test]
    fn a_move_in_a_board_that_is_cropped_is_made_where_it_lies() {
        let rules = "def regions(b) = sum([region(restrict(b, part)) for part in components(b, cells(b, \".\"))])
            def placed(b, down, across) = [regions(put(b, [[r, c], [r + down, c + across]], \"#\"))
                for [r, c] in cells(b, \".\") if at(b, [r + down, c + across]) == \".\"]
            ruleset region(b); left = placed(b, 1, 0); right = placed(b, 0, 1); end";
        for board in ["...|...|...", "..#|...|#..", "..|..", ".."] {
            let spots =
                |view: View| view.sides.map(|side| side.choices.into_iter().map(|it| it.spots).collect::<Vec<_>>());
            let [own, built_in] =
                ["region", "domineering"].map(|game| spots(view(rules, &format!("{game}(\"{board}\")"))));
            assert_eq!(own, built_in, "{board}");
        }
    }

    #[test]
    fn every_counter_that_a_move_can_start_at_has_one() {
        let rules = "ruleset halving(n); moves = [halving(n - k) for k in 1..n // 2]; end";
        for (position, live) in
            [("kayles(7)", "1234567"), ("grundys_game(7)", "234567"), ("halving(6)", "456"), ("nim(900)", "1234567")]
        {
            let found = Session::new().calculate(|calculator| {
                calculator.run("setup", rules).unwrap();
                let position = calculator.evaluate(position).unwrap();
                let mut moves = |at| calculator.moves_at(&position, 0, &format!("counter {at} of heap 1")).unwrap();
                (1..=7).filter(|&at| !moves(at)[0].is_empty()).map(|at: u8| at.to_string()).collect::<String>()
            });
            assert_eq!(found, live, "{position}");
        }
    }

    #[test]
    fn a_variable_does_not_hide_a_function_from_a_position() {
        let mut session = Session::new();
        session.evaluate("graph = path(4)").unwrap();
        assert!(session.calculate(|calculator| calculator.position("col(graph)")).is_ok());
        assert!(session.calculate(|calculator| calculator.position("snort(graph(1..2, [[1, 2]]))")).is_ok());
        assert_eq!(session.evaluate("graph == path(4)").unwrap(), ["true"]);
    }

    #[test]
    fn every_listed_move_leads_to_code_that_is_an_option() {
        for position in
            ["nim(2, 1) + {1|0}", "-cutcake(2, 3) + ^", "ski_jumps(\"L..|..R\")", "form({0, -1|*} + 1)", "on"]
        {
            let view = view("", position);
            for (side, player) in view.sides.iter().zip(["left", "right"]) {
                for choice in &side.choices {
                    let claim = format!("any([x == ({}) for x in moves({position}, {player})])", choice.code);
                    assert_eq!(Session::new().evaluate(&claim).unwrap(), ["true"], "{claim}");
                }
            }
        }
    }
}
