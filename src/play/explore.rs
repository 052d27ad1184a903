//! Positions for a front end where moves are made by pointing at the picture.

use super::{LARGEST_LISTED_NIMBER, LISTED_ON_REQUEST};
use crate::eval::{Interpreter, Run, Value, display, fail_with_help};
use crate::event::view::{Choice, Mover, Part, Piece, Prospect, Side, View};
use crate::kinds::position::move_in_words;
use crate::pictures::CAPTION_WIDTH;
use crate::pictures::drawing::Panel;
use crate::pictures::drawing::scene::counter_name;
use crate::pictures::positions::{MOST_PANELS, first_part, movers, name};
use crate::position::rulesets::nim::with_heaps_above;
use crate::position::{Convention, Move, Position};
use crate::render::Notation;
use crate::theory::short::Player;
use itertools::Itertools;

/// What is drawn of a position.
#[derive(Default)]
struct Look {
    pieces: Vec<Piece>,
    /// For each heap.
    counters: Vec<usize>,
}

impl Look {
    fn of(panels: &[Panel]) -> Look {
        let (pieces, counters) = (panels.iter().flat_map(Panel::pieces), panels.iter().flat_map(Panel::counters));
        Look { pieces: pieces.collect(), counters: counters.collect() }
    }

    fn named(&self) -> impl Iterator<Item = (&str, &Piece)> {
        self.pieces.iter().filter_map(|piece| Some((piece.name.as_deref()?, piece)))
    }

    /// The pieces that the words name, in their order. `1-2` is an edge if there is one, and else two places.
    fn mentioned(&self, words: &str) -> Vec<String> {
        let spellings = self.named().flat_map(|(name, piece)| {
            let reversed = (piece.vertices.len() == 2).then(|| piece.vertices.iter().rev().join("-"));
            [name.to_owned()].into_iter().chain(reversed).map(move |spelling| (spelling, name))
        });
        let (spellings, mut spots, mut rest) =
            (spellings.filter(|it| words.contains(&it.0)).collect_vec(), Vec::new(), words);
        while let Some(first) = rest.chars().next() {
            let is_next = |spelling: &str| {
                !spelling.is_empty()
                    && rest.strip_prefix(spelling).is_some_and(|after| !after.starts_with(char::is_alphanumeric))
            };
            let found = spellings.iter().filter(|it| is_next(&it.0)).min_by_key(|it| std::cmp::Reverse(it.0.len()));
            spots.extend(found.map(|(_, name)| (*name).to_owned()));
            rest = match found {
                Some((spelling, _)) => &rest[spelling.len()..],
                None if first.is_alphanumeric() => rest.trim_start_matches(char::is_alphanumeric),
                None => &rest[first.len_utf8()..],
            };
        }
        spots
    }

    /// The first counter that goes from each heap. Where one heap is split, the ends of the gap.
    fn taken(&self, after: &[usize]) -> Vec<String> {
        match (&self.counters[..], after) {
            (&[size], &[first, second]) if first + second <= size => {
                [first, (size - second - 1).max(first)].into_iter().dedup().map(|at| counter_name(0, at)).collect()
            }
            (before, _) if after.len() <= before.len() => {
                let left = after.iter().copied().chain(std::iter::repeat(0));
                let heaps = before.iter().zip(left).enumerate().filter(|(_, (size, left))| left < size);
                heaps.map(|(heap, (_, left))| counter_name(heap, left)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The places that look different in a picture with the same places, or else those that are gone from it.
    fn changed(&self, after: &Look) -> Vec<String> {
        /// Each named piece, with what is drawn on it.
        fn contents(look: &Look) -> Vec<(&str, Vec<[&str; 3]>)> {
            fn content(piece: &Piece) -> [&str; 3] {
                [piece.shape, &piece.colour, &piece.text]
            }
            let groups = look.pieces.chunk_by(|_, next| next.name.is_none());
            groups.filter_map(|group| Some((group[0].name.as_deref()?, group.iter().map(content).collect()))).collect()
        }
        let (before, after) = (contents(self), contents(after));
        before.into_iter().filter(|place| !after.contains(place)).map(|(name, _)| name.into()).collect()
    }
}

fn panels(it: &mut Interpreter, summand: &Position) -> Run<Vec<Panel>> {
    Ok(first_part(it, std::slice::from_ref(summand))?.0)
}

/// Where to point for a move: at what its words name, or else at what it changes.
fn spots(it: &mut Interpreter, before: &Look, chosen: &Move) -> Run<Vec<String>> {
    /// A player would not point at more.
    const MOST: usize = 4;
    let mentioned = before.mentioned(chosen.words.as_deref().unwrap_or_default());
    if !mentioned.is_empty() || before.named().next().is_none() {
        return Ok(mentioned);
    }
    let summands = chosen.to.summands().iter().take(MOST).map(|summand| panels(it, summand));
    let after = Look::of(&summands.flatten_ok().collect::<Run<Vec<_>>>()?);
    let spots = if before.counters.is_empty() { before.changed(&after) } else { before.taken(&after.counters) };
    Ok(if spots.len() > MOST { Vec::new() } else { spots })
}

fn code(it: &mut Interpreter, position: Position) -> Run<String> {
    display::text(it, &it.written(position), Notation::Text)
}

fn choice(it: &mut Interpreter, position: &Position, look: Option<&Look>, chosen: &Move) -> Run<Choice> {
    let spots = look.map_or(Ok(Vec::new()), |look| spots(it, look, chosen))?;
    let (words, code) = (move_in_words(it, position, chosen)?, code(it, chosen.made_in(position))?);
    Ok(Choice { words, summand: chosen.summand, spots, code })
}

fn playable(it: &mut Interpreter, value: &Value) -> Run<Position> {
    if !value.is_playable() {
        let help = "give a position such as `nim(3, 4)`, or a game such as `{2 | 0}`";
        return fail_with_help(format!("{} cannot be played", value.described()), help);
    }
    let position = it.position(value)?;
    Ok(with_heaps_above(&it.engine, &position, LARGEST_LISTED_NIMBER))
}

pub fn view(it: &mut Interpreter, value: &Value) -> Run<View> {
    let (position, mut parts, mut looks) = (playable(it, value)?, Vec::new(), Vec::new());
    for (index, summand) in position.summands().iter().take(MOST_PANELS).enumerate() {
        let (panels, title) = (panels(it, summand)?, name(&it.engine, summand, CAPTION_WIDTH)?);
        let title = title.spelled(Notation::Unicode);
        parts.extend(panels.iter().map(|panel| Part {
            summand: index,
            title: title.into(),
            pieces: panel.pieces(),
            captions: panel.captions(),
        }));
        looks.push(Look::of(&panels));
    }
    let mut side = |player| -> Run<Side> {
        let all = it.search(|search| search.choices(&position, player))?;
        let each = match all.count() <= LISTED_ON_REQUEST.into() {
            true => LISTED_ON_REQUEST,
            false => (LISTED_ON_REQUEST / position.summands().len()).max(1),
        };
        let listed = all.first_of_each(each).take(LISTED_ON_REQUEST);
        let choices = listed.map(|(_, one)| choice(it, &position, looks.get(one.summand), &one));
        Ok(Side { choices: choices.collect::<Run<_>>()?, count: all.count().to_string() })
    };
    let sides = [side(Player::Left)?, side(Player::Right)?];
    let is_impartial = movers(&position).len() == 1;
    Ok(View { code: code(it, position)?, parts, sides, is_impartial })
}

fn convention(is_misere: bool) -> Convention {
    if is_misere { Convention::Misere } else { Convention::Normal }
}

pub fn prospects(it: &mut Interpreter, value: &Value, is_misere: bool) -> Run<[Prospect; 2]> {
    let position = playable(it, value)?;
    let fates = it.search(|search| search.fates(&position, convention(is_misere)))?;
    Ok(fates.map(|fate| [Prospect::Loss, Prospect::Draw, Prospect::Win][fate as usize]))
}

pub fn best_move(it: &mut Interpreter, value: &Value, mover: Mover, is_misere: bool) -> Run<Option<Choice>> {
    let (position, player) = (playable(it, value)?, Player::BOTH[mover as usize]);
    let Some(best) = it.search(|search| search.best_move(&position, player, convention(is_misere)))? else {
        return Ok(None);
    };
    let look = Look::of(&panels(it, &position.summands()[best.summand])?);
    choice(it, &position, Some(&look), &best).map(Some)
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
    fn a_move_is_made_by_pointing_at_what_its_words_name() {
        for (position, words, expected) in [
            ("domineering(2, 3)", "play a domino on b1-b2", &["b1", "b2"][..]),
            ("clobber(\"xo\")", "move b1 onto a1", &["b1", "a1"]),
            ("hackenbush(\"BR\")", "cut the red edge 1-2", &["1-2"]),
            ("arc_kayles(path(3))", "take edge 2-3", &["2-3"]),
            ("snort(path(12))", "colour vertex 12", &["12"]),
            ("turning_turtles(\"THH\")", "turn over 1 and 3", &["1", "3"]),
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
