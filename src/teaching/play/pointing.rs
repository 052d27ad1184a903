//! Where a player points to make a move.
//!
//! A built-in game says so itself, and a heap game's sizes show it. A ruleset in the language says it in the move's name, or
//! else it is where the picture changes. Where that cannot be told, the move has no spots, and is made from a list.

use crate::language::eval::scripted::Scripted;
use crate::language::eval::{Interpreter, Run};
use crate::language::event::view::Piece;
use crate::pictures::drawing::Panel;
use crate::pictures::drawing::scene::counter_name;
use crate::pictures::positions::first_part;
use crate::pictures::sketches;
use crate::rulesets::heaps::as_heap;
use crate::search::{Move, Position};
use crate::theory::short::Player;
use itertools::Itertools;

/// A player would not point at more.
const MOST_SPOTS: usize = 4;
/// A heap game that ever takes counters from the middle of a heap does so from one of this size, or else is not of pins.
const ROOMY_HEAP: usize = 24;

/// The names of some pieces, and others that would do as well.
pub type Spots = [Vec<String>; 2];

/// What is drawn of a position.
#[derive(Default)]
struct Look {
    pieces: Vec<Piece>,
    /// For each heap.
    heaps: Vec<usize>,
}

impl Look {
    fn of(panels: &[Panel]) -> Look {
        let (pieces, heaps) = (panels.iter().flat_map(Panel::pieces), panels.iter().flat_map(|panel| &panel.heaps));
        Look { pieces: pieces.collect(), heaps: heaps.copied().collect() }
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

    /// The first counter that goes from each heap. In a row of `pins`, the ends of the gap; for a split, the counter after it.
    fn taken(&self, after: &[usize], pins: bool) -> Spots {
        let names = |ends: [usize; 2]| ends.into_iter().dedup().map(|at| counter_name(0, at)).collect();
        let gap =
            |size: usize, [first, second]: [usize; 2]| names([first, (size - second).saturating_sub(1).max(first)]);
        let parts = match *after {
            [first, second] => Some([first, second]),
            [first] if pins => Some([first, 0]),
            [] if pins => Some([0, 0]),
            _ => None,
        };
        match (&self.heaps[..], parts) {
            (&[size], Some([a, b])) if a.saturating_add(b) <= size => {
                [gap(size, [a, b]), if a == b { Vec::new() } else { gap(size, [b, a]) }]
            }
            (before, _) if after.len() <= before.len() => {
                let left = after.iter().copied().chain(std::iter::repeat(0));
                let heaps = before.iter().zip(left).enumerate().filter(|(_, (size, left))| left < size);
                [heaps.map(|(heap, (_, left))| counter_name(heap, left)).collect(), Vec::new()]
            }
            _ => Spots::default(),
        }
    }

    /// Whether a cell has the same name in both. That is not so if a board has been cropped.
    fn has_frame_of(&self, other: &Look) -> bool {
        let cells = |look: &Look| {
            look.named().filter(|(_, it)| it.shape == "square").map(|(name, _)| name.to_owned()).collect_vec()
        };
        cells(self) == cells(other)
    }

    /// The places that look as they do in none of the pictures `after`.
    fn changed(&self, after: &[Look]) -> Vec<String> {
        /// Each named piece, with what is drawn on it.
        fn contents(look: &Look) -> Vec<(&str, Vec<[&str; 3]>)> {
            fn content(piece: &Piece) -> [&str; 3] {
                [piece.shape, &piece.colour, &piece.text]
            }
            let groups = look.pieces.chunk_by(|_, next| next.name.is_none());
            groups.filter_map(|group| Some((group[0].name.as_deref()?, group.iter().map(content).collect()))).collect()
        }
        let is_blocked = |(_, drawn): &(&str, Vec<[&str; 3]>)| drawn[0][..2] == ["square", "grey"];
        let (before, after) = (contents(self), after.iter().flat_map(contents).collect_vec());
        before
            .into_iter()
            .filter(|place| !after.contains(place) && !is_blocked(place))
            .map(|(name, _)| name.into())
            .collect()
    }
}

/// A position of a ruleset that has no picture, and one natural number for its argument, is drawn as a heap.
pub fn panels(it: &mut Interpreter, summand: &Position) -> Run<Vec<Panel>> {
    let drawn = first_part(it, std::slice::from_ref(summand))?.0;
    match summand.rules::<Scripted>().map(|scripted| &scripted.arguments[..]) {
        Some([size]) if let Some(size) = size.as_natural().filter(|_| drawn.iter().all(Panel::is_blank)) => {
            Ok(vec![sketches::heaps(it, &[size])?])
        }
        _ => Ok(drawn),
    }
}

fn looks(it: &mut Interpreter, position: &Position) -> Run<Vec<Look>> {
    const MOST_PARTS: usize = 16;
    position.summands().iter().take(MOST_PARTS).map(|summand| Ok(Look::of(&panels(it, summand)?))).collect()
}

fn heaps(looks: &[Look]) -> Vec<usize> {
    looks.iter().flat_map(|look| &look.heaps).copied().collect()
}

/// Finds the spots of the moves in one summand.
pub struct Pointer<'a> {
    summand: &'a Position,
    player: Player,
    look: Look,
    /// Whether it is a heap whose counters can be taken from anywhere in their row.
    has_pins: bool,
    /// Its moves, and the same with their boards uncropped, once those are needed.
    uncropped: Option<Vec<(Move, Position)>>,
}

impl<'a> Pointer<'a> {
    pub fn new(it: &mut Interpreter, summand: &'a Position, player: Player) -> Run<Pointer<'a>> {
        let mut has_pins = false;
        if let Some((game, _)) = as_heap(summand) {
            let size = |part: &Position| as_heap(part).and_then(|(_, size)| usize::try_from(size).ok()).unwrap_or(0);
            let options = it.search(|search| search.options(&game.heap(ROOMY_HEAP.into()), player))?;
            has_pins = options
                .iter()
                .map(Position::summands)
                .any(|parts| parts.len() == 2 && parts.iter().map(size).sum::<usize>() < ROOMY_HEAP);
        }
        Ok(Pointer { summand, player, look: Look::of(&panels(it, summand)?), has_pins, uncropped: None })
    }

    /// What the move leads to when `restrict` leaves each part where it is. Of moves to one position, each call takes the next.
    fn in_place(&mut self, it: &mut Interpreter, chosen: &Move) -> Run<Option<Position>> {
        let (summand, player) = (self.summand, self.player);
        if self.uncropped.is_none() {
            let moves = it.search(|search| search.moves(summand, player, false))?;
            it.options.keeps_whole_boards = true;
            let whole = it.search(|search| search.options(summand, player));
            it.options.keeps_whole_boards = false;
            // Rules that ask for values have been given those of other boards.
            it.dependencies.forget_rulesets();
            let whole = whole.ok().filter(|whole| whole.len() == moves.len()).unwrap_or_default();
            self.uncropped = Some(moves.into_iter().zip(whole).collect());
        }
        let pairs = self.uncropped.get_or_insert_default();
        Ok(pairs.iter().position(|(one, _)| one.to == chosen.to).map(|index| pairs.remove(index).1))
    }

    /// Ask for the moves in the order in which they are listed.
    pub fn spots(&mut self, it: &mut Interpreter, chosen: &Move) -> Run<Spots> {
        let said = match &chosen.words {
            Some(words) if chosen.spots.is_empty() => self.look.mentioned(words),
            _ => chosen.spots.clone(),
        };
        if !said.is_empty() || self.look.named().next().is_none() {
            return Ok([said, Vec::new()]);
        }
        let mut after = looks(it, &chosen.to)?;
        if !self.look.heaps.is_empty() {
            return Ok(self.look.taken(&heaps(&after), self.has_pins));
        }
        if !after.iter().all(|part| part.has_frame_of(&self.look)) {
            after = self.in_place(it, chosen)?.map_or(Ok(after), |whole| looks(it, &whole))?;
        }
        let mut spots = self.look.changed(&after);
        // Edges that go with their vertices are not what a player points at.
        let is_vertex =
            |spot: &String| self.look.named().any(|(name, piece)| name == spot && piece.vertices.len() == 1);
        if spots.iter().any(is_vertex) {
            spots.retain(is_vertex);
        }
        let is_sure = spots.len() <= MOST_SPOTS && after.iter().all(|part| part.has_frame_of(&self.look));
        Ok([if is_sure { spots } else { Vec::new() }, Vec::new()])
    }
}
