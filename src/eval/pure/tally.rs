//! What a search has found of one position, and how its options add to that.

use super::light::{Heap, Light, Mark, Term};
use super::machine::{Ran, Stop, make_room};
use super::memory::Memory;
use super::program::Side;
use super::table::{Record, Table};
use crate::budget::Computed;
use crate::number::nimber;
use crate::position::Convention;
use crate::theory::short::{Dyadic, Engine, Game, Options, Player};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    Value,
    /// Whether the player wins, moving first.
    Wins(Player, Convention),
    /// Only what the options are, so none is ever settled.
    Options,
}

/// A value. Nimbers are kept apart, since they add without a look at the store.
#[derive(Clone, Copy, Debug)]
pub enum Worth {
    Nimber(u64),
    Game(Game),
}

impl Worth {
    pub fn of(engine: &Engine, game: Game) -> Worth {
        engine.as_small_nimber(game).map_or(Worth::Game(game), Worth::Nimber)
    }

    #[inline]
    pub fn game(self, engine: &Engine) -> Computed<Game> {
        match self {
            Worth::Nimber(0) => Ok(Game::ZERO),
            Worth::Nimber(star) => engine.nimber(star),
            Worth::Game(game) => Ok(game),
        }
    }

    #[inline]
    fn plus(self, engine: &Engine, other: Worth) -> Computed<Worth> {
        match (self, other) {
            (Worth::Nimber(a), Worth::Nimber(b)) => Ok(Worth::Nimber(a ^ b)),
            _ => engine.add(self.game(engine)?, other.game(engine)?).map(Worth::Game),
        }
    }
}

/// Whether the mover wins, and whether it is known that the other player would fare the same.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub wins: bool,
    pub is_even: bool,
}

/// The flags of a position's record. After them come two for each player and convention: known, and wins.
const IS_NIMBER: u64 = 1;
const IS_GAME: u64 = 2;
/// Some thread is searching it. This only ever changes the order of moves.
const IS_BUSY: u64 = 4;
const FIRST_VERDICT: usize = 4;
const SMALL_STARS: u64 = 1 << 14;

fn verdict_place(player: Player, convention: Convention) -> usize {
    FIRST_VERDICT + 4 * convention as usize + 2 * player as usize
}

impl Record<'_> {
    #[inline]
    pub fn worth(self) -> Option<Worth> {
        match self.flags.load(Acquire) & (IS_NIMBER | IS_GAME) {
            0 => None,
            IS_NIMBER => Some(Worth::Nimber(self.found.load(Relaxed))),
            _ => Some(Worth::Game(Game::from_bits(self.found.load(Relaxed)))),
        }
    }

    /// Every thread finds the same, provided that it goes through [`Worth::of`].
    fn set_worth(self, worth: Worth) {
        let (flag, word) = match worth {
            Worth::Nimber(star) => (IS_NIMBER, star),
            Worth::Game(game) => (IS_GAME, game.to_bits()),
        };
        self.found.store(word, Relaxed);
        self.flags.fetch_or(flag, Release);
    }

    #[inline]
    pub fn verdict(self, engine: &Engine, player: Player, convention: Convention) -> Computed<Option<Verdict>> {
        let flags = self.flags.load(Relaxed);
        let bits = |player| flags >> verdict_place(player, convention) & 3;
        let (own, other) = (bits(player), bits(player.opponent()));
        match self.worth() {
            _ if own != 0 => Ok(Some(Verdict { wins: own == 3, is_even: own == other })),
            Some(worth) if convention == Convention::Normal => verdict_on(engine, worth, player).map(Some),
            _ => Ok(None),
        }
    }

    pub fn answers(self, engine: &Engine, question: Question) -> Computed<bool> {
        Ok(match question {
            Question::Value => self.worth().is_some(),
            Question::Wins(player, convention) => self.verdict(engine, player, convention)?.is_some(),
            Question::Options => false,
        })
    }

    #[inline]
    pub fn is_busy(self) -> bool {
        self.flags.load(Relaxed) & IS_BUSY != 0
    }

    #[inline]
    pub fn set_busy(self, is_busy: bool) {
        if is_busy {
            self.flags.fetch_or(IS_BUSY, Relaxed)
        } else {
            self.flags.fetch_and(!IS_BUSY, Relaxed)
        };
    }
}

fn verdict_on(engine: &Engine, worth: Worth, player: Player) -> Computed<Verdict> {
    Ok(match worth {
        Worth::Nimber(star) => Verdict { wins: star != 0, is_even: true },
        Worth::Game(game) => Verdict { wins: engine.wins_moving_first(game, player)?, is_even: false },
    })
}

/// What must be found before an option can be settled.
#[derive(Clone, Copy)]
pub enum Need {
    Search(Term, Question),
    /// The value of a heavy summand.
    Value(Light),
    /// Whether the player wins the option, of whose summands the light ones come to this game.
    Winner(Game, Player, Convention),
}

/// What is known of one position's options.
#[derive(Clone, Copy)]
pub struct Progress {
    pub question: Question,
    /// What is added to each option, if the position is in a couple.
    pub rest: Game,
    /// Where its options' values start in the tally.
    first_stars: u32,
    first_value: u32,
    pub is_decided: bool,
    /// The mover's verdict, as it stands.
    wins: bool,
    is_even: bool,
    /// The heap is not cut back below this, since an option that has been put off lies there.
    pub floor: Mark,
}

/// The progress of the position in hand, and the values of the options of all on the line of play.
pub struct Tally {
    pub progress: Progress,
    /// The small nimbers that both players can move to, as bits; and all the other options.
    stars: Vec<u64>,
    values: Vec<(Side, Worth)>,
    /// Why the last option could not be settled.
    pub need: Option<Need>,
    /// Whether who wins a sum is asked of a couple, and whether any sum has been asked about.
    pub makes_couples: bool,
    pub has_met_sum: bool,
}

impl Default for Tally {
    fn default() -> Tally {
        Tally {
            progress: Tally::fresh(Question::Value, [0, 0], false),
            stars: Vec::new(),
            values: Vec::new(),
            need: None,
            makes_couples: false,
            has_met_sum: false,
        }
    }
}

impl Tally {
    fn fresh(question: Question, [first_stars, first_value]: [u32; 2], is_even: bool) -> Progress {
        let wins = matches!(question, Question::Wins(_, Convention::Misere));
        let (rest, floor) = (Game::ZERO, Mark::default());
        Progress { question, rest, first_stars, first_value, is_decided: false, wins, is_even, floor }
    }

    /// Starts on a position, and gives the progress of the one before. Its rules are symmetric if they bind only `moves`.
    pub fn begin(&mut self, question: Question, rest: Game, is_symmetric: bool) -> Progress {
        let starts = [self.stars.len() as u32, self.values.len() as u32];
        std::mem::replace(&mut self.progress, Progress { rest, ..Tally::fresh(question, starts, is_symmetric) })
    }

    pub fn clear(&mut self) {
        self.stars.clear();
        self.values.clear();
    }

    /// Goes back to the position before.
    pub fn resume(&mut self, progress: Progress) {
        let done = std::mem::replace(&mut self.progress, progress);
        self.stars.truncate(done.first_stars as usize);
        self.values.truncate(done.first_value as usize);
    }

    #[inline]
    pub fn wants(&self, side: Side) -> bool {
        match (self.progress.question, side) {
            (Question::Wins(player, _), Side::Left | Side::Right) => player as usize == side as usize,
            _ => true,
        }
    }

    /// Takes an option into account, or else says false and notes what that needs.
    #[inline(always)]
    pub fn settle(
        &mut self,
        engine: &Engine,
        heap: &Heap,
        memory: &mut Memory,
        side: Side,
        option: Light,
    ) -> Ran<bool> {
        let table = &mut memory.table;
        // A position may have millions of options, so the usual ones are settled here.
        if self.progress.question == Question::Value {
            let mut worth_of =
                |summand| if let Light::Position(term) = summand { table.record(term.id()).worth() } else { None };
            let mut star = Some(0);
            match option {
                Light::Sum(summands) if side == Side::Both => {
                    for &summand in heap.get(summands) {
                        star = if let (Some(a), Some(Worth::Nimber(b))) = (star, worth_of(summand)) {
                            Some(a ^ b)
                        } else {
                            None
                        };
                    }
                }
                Light::Position(term)
                    if !term.is_negated()
                        && let Some(worth) = worth_of(option) =>
                {
                    match (side, worth) {
                        (Side::Both, Worth::Nimber(own)) => star = Some(own),
                        _ => {
                            self.values.push((side, worth));
                            return Ok(true);
                        }
                    }
                }
                _ => star = None,
            }
            if let Some(star @ ..SMALL_STARS) = star {
                let word = self.progress.first_stars as usize + star as usize / 64;
                if word >= self.stars.len() {
                    self.stars.resize(word + 1, 0);
                }
                self.stars[word] |= 1 << (star % 64);
                return Ok(true);
            }
        }
        self.settle_any(engine, heap, memory, side, option)
    }

    #[inline(never)]
    fn settle_any(
        &mut self,
        engine: &Engine,
        heap: &Heap,
        memory: &mut Memory,
        side: Side,
        option: Light,
    ) -> Ran<bool> {
        let summands =
            if let Light::Sum(summands) = option { heap.get(summands) } else { std::slice::from_ref(&option) };
        // The interpreter warns if all the options of impartial rules are integers.
        if side == Side::Both && option.as_integer().is_some_and(|n| n != 0) {
            return Err(Stop::GaveUp);
        }
        if self.progress.question == Question::Options {
            return Ok(false);
        }
        let Question::Wins(player, convention) = self.progress.question else {
            let worth = self.total(engine, &mut memory.table, Game::ZERO, summands.iter())?;
            make_room(&engine.budget, &mut self.values, 1)?;
            return Ok(worth.map(|worth| self.values.push((side, worth))).is_some());
        };
        if self.progress.is_decided || !self.wants(side) {
            return is_game(heap, option).then_some(true).ok_or(Stop::GaveUp);
        }
        let mover = if side == Side::Same { player } else { player.opponent() };
        let (rest, is_heavy) = (self.progress.rest, |summand: &Light| matches!(summand, Light::Heavy(_)));
        let verdict = match (option, convention) {
            (Light::Position(term), _) if rest == Game::ZERO => {
                self.ask(engine, &mut memory.table, term, mover, convention)?
            }
            (Light::Sum(_), Convention::Misere) => return Err(Stop::GaveUp),
            (_, Convention::Misere) => {
                self.need = Some(Need::Winner(Game::ZERO, mover, convention));
                None
            }
            // Who wins a built-in game plus a value is often far easier to find than the game's own value.
            _ if summands.iter().any(is_heavy) => {
                let light = summands.iter().filter(|summand| !is_heavy(summand));
                if let Some(rest) = self.total(engine, &mut memory.table, rest, light)? {
                    self.need = Some(Need::Winner(rest.game(engine)?, mover, convention));
                }
                None
            }
            _ => self.verdict_on_sum(engine, heap, memory, summands, mover)?,
        };
        Ok(verdict.map(|verdict| self.hear(side, verdict)).is_some())
    }

    #[inline]
    fn ask(
        &mut self,
        engine: &Engine,
        table: &mut Table,
        term: Term,
        mover: Player,
        convention: Convention,
    ) -> Computed<Option<Verdict>> {
        let mover = if term.is_negated() { mover.opponent() } else { mover };
        self.need = Some(Need::Search(term, Question::Wins(mover, convention)));
        table.record(term.id()).verdict(engine, mover, convention)
    }

    /// The verdict in normal play on these summands plus the rest.
    fn verdict_on_sum(
        &mut self,
        engine: &Engine,
        heap: &Heap,
        memory: &mut Memory,
        summands: &[Light],
        mover: Player,
    ) -> Ran<Option<Verdict>> {
        self.has_met_sum |= summands.iter().any(|summand| summand.is_position());
        let open = if self.makes_couples { memory.bulkiest(summands) } else { None };
        let open = open.filter(|(_, term)| memory.table.record(term.id()).worth().is_none());
        let valued = summands.iter().enumerate().filter(|&(place, _)| open.is_none_or(|(open, _)| open != place));
        let Some(total) = self.total(engine, &mut memory.table, self.progress.rest, valued.map(|(_, it)| it))? else {
            return Ok(None);
        };
        let Some((_, term)) = open else { return Ok(Some(verdict_on(engine, total, mover)?)) };
        let (rest, mover) = match total.game(engine)? {
            rest if term.is_negated() => (engine.negative(rest)?, mover.opponent()),
            rest => (rest, mover),
        };
        let couple = Term::new(memory.couple(&engine.budget, heap, term.id(), rest)?, false);
        Ok(self.ask(engine, &mut memory.table, couple, mover, Convention::Normal)?)
    }

    /// Takes the verdict on an option into account.
    #[inline]
    pub fn hear(&mut self, side: Side, Verdict { wins, is_even }: Verdict) {
        let progress = &mut self.progress;
        match side {
            Side::Same => (progress.is_decided, progress.wins, progress.is_even) = (true, wins, is_even),
            _ if wins => (progress.wins, progress.is_even) = (false, progress.is_even && is_even),
            _ => (progress.is_decided, progress.wins, progress.is_even) = (true, true, progress.is_even && is_even),
        }
    }

    /// Takes back the move that has been found to win, if one has, and gives the verdict on it.
    pub fn withhold_win(&mut self) -> Option<Verdict> {
        std::mem::take(&mut self.progress.is_decided).then_some(Verdict { wins: false, is_even: self.progress.is_even })
    }

    /// The value of the summands plus `rest`.
    #[inline]
    fn total<'a>(
        &mut self,
        engine: &Engine,
        table: &mut Table,
        rest: Game,
        summands: impl Iterator<Item = &'a Light>,
    ) -> Ran<Option<Worth>> {
        let mut total = if rest == Game::ZERO { Worth::Nimber(0) } else { Worth::of(engine, rest) };
        for &summand in summands {
            let (worth, need) = match summand {
                Light::Position(term) => match table.record(term.id()).worth() {
                    Some(Worth::Game(game)) if term.is_negated() => (Some(Worth::Game(engine.negative(game)?)), None),
                    worth => (worth, Some(Need::Search(term, Question::Value))),
                },
                Light::Integer(0) => continue,
                Light::Integer(n) if let Ok(n) = i16::try_from(n) => {
                    (Some(Worth::Game(Game::number(Dyadic::integer(n)))), None)
                }
                Light::Integer(n) => (Some(Worth::Game(engine.number(&n.into()))), None),
                Light::Nimber(star) => (Some(Worth::Nimber(star)), None),
                Light::Game(game) => (Some(Worth::Game(game)), None),
                _ => (None, Some(Need::Value(summand))),
            };
            let Some(worth) = worth else {
                self.need = need;
                return Ok(None);
            };
            total = total.plus(engine, worth)?;
        }
        Ok(Some(total))
    }

    /// Writes the answer, once all the options that matter have been settled.
    pub fn conclude(&self, engine: &Engine, record: Record) -> Computed<()> {
        let Progress { question, wins, is_even, .. } = self.progress;
        let Question::Wins(player, convention) = question else {
            return self.value(engine).map(|it| record.set_worth(it));
        };
        let flags = |player| (1 | u64::from(wins) << 1) << verdict_place(player, convention);
        record.flags.fetch_or(flags(player) | if is_even { flags(player.opponent()) } else { 0 }, Relaxed);
        Ok(())
    }

    fn value(&self, engine: &Engine) -> Computed<Worth> {
        let (stars, first_value) = (&self.stars[self.progress.first_stars as usize..], self.progress.first_value);
        let small = (0..64 * stars.len() as u64).filter(|&star| stars[star as usize / 64] >> (star % 64) & 1 != 0);
        let shared_star = |&(side, worth): &(Side, Worth)| match (side, worth) {
            (Side::Both, Worth::Nimber(star)) => Some(star),
            _ => None,
        };
        let game = match self.values[first_value as usize..] {
            [] => {
                let full = stars.iter().take_while(|&&word| word == u64::MAX).count();
                return Ok(Worth::Nimber(
                    64 * full as u64 + u64::from(stars.get(full).map_or(0, |word| word.trailing_ones())),
                ));
            }
            [(Side::Same, worth)] => worth.game(engine)?,
            ref values if let Some(mut stars) = values.iter().map(shared_star).collect::<Option<Vec<_>>>() => {
                stars.extend(small);
                return Ok(Worth::Nimber(nimber::mex(stars.into_iter())));
            }
            ref values => {
                let mut sides = [Options::new(), Options::new()];
                for (side, worth) in values.iter().copied().chain(small.map(|star| (Side::Both, Worth::Nimber(star)))) {
                    let players = if side == Side::Both { 0..2 } else { side as usize..side as usize + 1 };
                    let option = worth.game(engine)?;
                    sides[players].iter_mut().for_each(|side| side.push(option));
                }
                engine.game(&mut sides)?
            }
        };
        Ok(Worth::of(engine, game))
    }
}

fn is_game(heap: &Heap, option: Light) -> bool {
    match option {
        Light::Heavy(place) => heap.heavy(place).is_short_game(),
        _ => option.is_position() || matches!(option, Light::Integer(_) | Light::Nimber(_) | Light::Game(_)),
    }
}
