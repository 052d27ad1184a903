//! A position: the moves of its parts, their sum, and the moves that win.

use super::{Phrase, Working, phrase};
use crate::platform::budget::Computed;
use crate::platform::support::sort::sorted;
use crate::theory::number::UBig;
use crate::theory::short::{Engine, Game, Player};
use itertools::Itertools;

/// The most moves that one table shows.
pub const MOST_MOVES: usize = 16;

/// A move, the position that it leads to, and the value of that.
pub struct Line {
    pub words: Phrase,
    pub to: Phrase,
    pub value: Game,
}

/// Some moves of one player, or of both alike.
pub struct Listing {
    pub player: Option<Player>,
    /// The first few.
    pub lines: Vec<Line>,
    pub count: usize,
}

impl Listing {
    fn mover(&self) -> &'static str {
        self.player.map_or("The first player", Player::name)
    }
}

impl Working {
    fn moves_table(&mut self, rule: &'static str, words: Phrase, listing: Listing) {
        let left_out = listing.count - listing.lines.len();
        let row = |line: Line| vec![line.words, phrase!("`→`"), line.to, phrase!("`=`"), line.value.into()];
        self.show(rule, words, "lllll", listing.lines.into_iter().map(row).collect());
        if left_out > 0 {
            self.say("omitted", phrase!("That leaves out {} more.", left_out));
        }
    }

    pub fn moves_of_part(&mut self, name: &Phrase, listing: Listing) {
        let mover = listing.player.map_or("Either player", Player::name);
        match listing.player {
            _ if listing.count > 0 => {
                self.moves_table("moves", phrase!("{} has these moves in {}:", mover, name.clone()), listing)
            }
            Some(_) => self.say("moves", phrase!("{} has no move in {}.", mover, name.clone())),
            None => self.say("moves", phrase!("Neither player has a move in {}.", name.clone())),
        }
    }

    /// How the values of all of a part's options give its own.
    pub fn value_of_part(&mut self, engine: &Engine, name: Phrase, options: [Vec<Game>; 2], value: Game) {
        let options = options.map(|side| side.into_iter().unique().collect_vec());
        let heaps: Option<Vec<UBig>> = options[0].iter().map(|&option| engine.as_nimber(option)).collect();
        match (heaps.filter(|heaps| !heaps.is_empty() && options[0] == options[1]), engine.as_nimber(value)) {
            (Some(heaps), Some(mex)) => {
                let heaps = Phrase::joined(sorted(heaps), "`, `");
                let words = "The least Grundy value that no move reaches is `mex({}) = {}`, so `{} = {}`.";
                self.say("mex", phrase!(words, heaps, mex, name, value));
            }
            _ if options.iter().any(|side| side.len() > MOST_MOVES) => {
                self.say("value", phrase!("So `{} = {}`.", name, value))
            }
            _ => self.say("value", phrase!("So `{} = {} = {}`.", name, super::Piece::Form(options), value)),
        }
    }

    pub fn sum_of_parts(&mut self, engine: &Engine, values: &[Game], total: Game) {
        match values.iter().map(|&value| engine.as_nimber(value)).collect::<Option<Vec<_>>>() {
            Some(heaps) => self.balance(&heaps),
            None if values.len() > MOST_MOVES => self.say("sum", phrase!("The values add up to {}.", total)),
            None => {
                let terms = Phrase::joined(values.iter().copied(), "` + `");
                self.say("sum", phrase!("Add the values of the parts: `{} = {}`.", terms, total));
            }
        }
    }

    /// Bouton's theorem: the nim sum, and what each heap must become to make it zero.
    pub fn balance(&mut self, heaps: &[UBig]) {
        let total = self.nim_sum_in_columns(heaps);
        if total.is_zero() {
            return self.say("balance", phrase!("The nim sum is 0, and every move makes it something else."));
        }
        let row = |heap: &UBig| {
            let target = heap ^ &total;
            let verdict = if target < *heap { "smaller" } else { "larger" };
            vec![phrase!("`{} ⊕ {}`", heap, &total), phrase!("`= {}`", target), verdict.into()]
        };
        let words = "A winning move makes the nim sum 0, so it changes one number to its nim sum with {}. A smaller \
                     number can always be reached:";
        self.show("balance", phrase!(words, &total), "rll", heaps.iter().unique().take(MOST_MOVES).map(row).collect());
    }

    pub fn who_wins(&mut self, engine: &Engine, total: Game) -> Computed<()> {
        let verdict = match [Player::Left, Player::Right].map(|player| engine.wins_moving_first(total, player)) {
            [Err(halt), _] | [_, Err(halt)] => return Err(halt),
            [Ok(true), Ok(true)] => "is confused with 0, so the first player wins",
            [Ok(true), Ok(false)] => "is positive, so Left wins whoever starts",
            [Ok(false), Ok(true)] => "is negative, so Right wins whoever starts",
            [Ok(false), Ok(false)] => "means that the second player wins",
        };
        self.say("outcome", phrase!("The value is {}, which {}.", total, verdict));
        Ok(())
    }

    /// For a winning move that raises a part's Grundy value.
    pub fn rising_move(&mut self, words: Phrase, from: &UBig, to: &UBig) {
        let text = "The move to {} raises that part's Grundy value from {} to {}. A mex says only that every smaller value is \
                    an option, and that the part's own is not, so a larger one may be too. The nim sum is 0 afterwards, and \
                    that is all that matters. In a lost position such a move would not help, as the opponent could move back to {}.";
        self.say("larger", phrase!(text, words, from, to, from));
    }

    pub fn winning_moves(&mut self, listing: Listing) {
        if listing.count == 0 {
            return self.say("winning", phrase!("{} has no winning move.", listing.mover()));
        }
        let aim = listing.player.map_or("0", |player| ["at least 0", "at most 0"][player as usize]);
        self.moves_table("winning", phrase!("{} wins by moving to a value of {}:", listing.mover(), aim), listing);
    }
}
