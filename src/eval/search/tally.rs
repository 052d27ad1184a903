//! What a search has found of one position, and how its options add to that.

use super::table::{Id, Record};
use super::terms::{Few, Star, Term};
use crate::budget::Computed;
use crate::eval::bytecode::Side;
use crate::eval::function::Closure;
use crate::eval::provenance::Traced;
use crate::eval::scripted::Scripted;
use crate::eval::{Interpreter, Run, Value};
use crate::number::nimber;
use crate::position::{Convention, Nature, Position, Shape};
use crate::theory::short::{Engine, Game, Options, Player};
use smallvec::SmallVec;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
/// Some thread has it on its line of play, or is running its rules just now. These only ever change the order of moves.
pub(super) const IS_BUSY: u64 = 4;
pub(super) const IS_CLAIMED: u64 = 8;
const FIRST_VERDICT: usize = 4;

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

    #[inline(always)]
    pub fn star(self) -> Star {
        match self.worth() {
            Some(Worth::Nimber(star @ ..Star::SMALL)) => Star(star as u16),
            Some(_) => Star::NONE,
            None => Star::UNKNOWN,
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

    /// The verdict, if a search for it has found it.
    #[inline(always)]
    fn searched(self, player: Player, convention: Convention) -> Option<Verdict> {
        let flags = self.flags.load(Relaxed);
        let bits = |player| flags >> verdict_place(player, convention) & 3;
        let own = bits(player);
        (own != 0).then(|| Verdict { wins: own == 3, is_even: own == bits(player.opponent()) })
    }

    #[inline]
    pub fn verdict(self, engine: &Engine, player: Player, convention: Convention) -> Computed<Option<Verdict>> {
        match (self.searched(player, convention), self.worth()) {
            (None, Some(worth)) if convention == Convention::Normal => verdict_on(engine, worth, player).map(Some),
            (verdict, _) => Ok(verdict),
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
    pub fn has(self, flag: u64) -> bool {
        self.flags.load(Relaxed) & flag != 0
    }

    /// Says whether that has changed it.
    #[inline]
    pub fn set(self, flag: u64, is_set: bool) -> bool {
        if is_set {
            self.flags.fetch_or(flag, Relaxed) & flag == 0
        } else {
            self.flags.fetch_and(!flag, Relaxed) & flag != 0
        }
    }
}

fn verdict_on(engine: &Engine, worth: Worth, player: Player) -> Computed<Verdict> {
    Ok(match worth {
        Worth::Nimber(star) => Verdict { wins: star != 0, is_even: true },
        Worth::Game(game) => Verdict { wins: engine.wins_moving_first(game, player)?, is_even: false },
    })
}

/// A record to be searched before an option can be settled.
type Need = (Id, Question);

/// An option, as a sum: of users' positions, of a value, and of other positions.
#[derive(Default)]
pub struct Parts {
    terms: SmallVec<[Term; 4]>,
    worth: Option<Worth>,
    foreign: Option<Position>,
}

impl Parts {
    pub fn of(term: Term) -> Parts {
        Parts { terms: SmallVec::from_slice(&[term]), ..Parts::default() }
    }

    #[inline]
    pub fn new(it: &mut Interpreter, option: Traced, question: Question) -> Run<Parts> {
        if let Question::Wins(_, Convention::Misere) = question {
            return it.misere_option(&option).and_then(|terms| it.misere_sum(&terms)).map(Parts::of);
        }
        let mut parts = Parts::default();
        parts.add(it, &option.0).map(|()| parts)
    }

    fn add(&mut self, it: &mut Interpreter, summand: &Value) -> Run<()> {
        let worth = match summand {
            Value::Terms(terms) => {
                self.terms.extend_from_slice(&terms.terms());
                return Ok(());
            }
            Value::Sum(sum) => return sum.summands.iter().try_for_each(|summand| self.add(it, summand)),
            &Value::Nimber(star) => Worth::Nimber(star),
            _ if summand.is_canonical() => it.game(summand).map(|game| Worth::of(&it.engine, game))?,
            _ => return it.position(summand)?.summands().iter().try_for_each(|summand| self.add_position(it, summand)),
        };
        self.worth = Some(self.worth.map_or(Ok(worth), |own| own.plus(&it.engine, worth))?);
        Ok(())
    }

    fn add_position(&mut self, it: &mut Interpreter, summand: &Position) -> Run<()> {
        let (inner, player) = summand.unsigned(Player::Left);
        match (inner.shape(), inner.rules::<Scripted>()) {
            (&Shape::Plain(game), _) => return self.add(it, &it.value(game)),
            // A library game's theorem is used only if it is asked from outside.
            (_, Some(scripted)) if inner.nature() == Nature::Short && scripted.closure.theorem.get().is_none() => {
                let term = Term(it.record_of(scripted)?);
                self.terms.push(if player == Player::Left { term } else { -term });
            }
            _ if let Some(foreign) = &mut self.foreign => foreign.add(summand, &it.engine.budget)?,
            _ => self.foreign = Some(summand.clone()),
        }
        Ok(())
    }
}

impl Verdict {
    /// The verdict on a position that is no user's.
    pub fn on(it: &mut Interpreter, position: &Position, question: Question) -> Run<Verdict> {
        let Question::Wins(player, convention) = question else { unreachable!("only who-wins has verdicts") };
        let wins = it.search(|search| search.wins(position, player, convention))?;
        Ok(Verdict { wins, is_even: position.is_impartial() || position.as_nimber(&it.engine).is_some() })
    }
}

/// Whether the options in `moves` are all integers so far. Such rules have most likely forgotten to make positions.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Integers {
    #[default]
    Zeros,
    Some,
    NotAll,
}

impl Integers {
    #[inline]
    pub fn note(&mut self, side: Side, option: &Value) {
        match (side, option) {
            (Side::Both, Value::Integer(0)) => {}
            (Side::Both, Value::Integer(_)) if self.are_all() => *self = Integers::Some,
            _ => *self = Integers::NotAll,
        }
    }

    pub fn are_all(self) -> bool {
        self != Integers::NotAll
    }

    pub fn are_suspect(self) -> bool {
        self == Integers::Some
    }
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
    pub integers: Integers,
}

/// The progress of the position in hand, and the values of the options of all on the line of play.
pub struct Tally {
    pub progress: Progress,
    /// The small nimbers that both players can move to, as bits; and all the other options.
    stars: Vec<u64>,
    values: Vec<(Side, Worth)>,
    /// Whether positions of loopy rulesets are terms too.
    pub takes_loopy: bool,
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
            takes_loopy: false,
            makes_couples: false,
            has_met_sum: false,
        }
    }
}

impl Tally {
    fn fresh(question: Question, [first_stars, first_value]: [u32; 2], is_even: bool) -> Progress {
        let wins = matches!(question, Question::Wins(_, Convention::Misere));
        let (rest, integers) = (Game::ZERO, Integers::default());
        Progress { question, rest, first_stars, first_value, is_decided: false, wins, is_even, integers }
    }

    /// Starts on a position, and gives the progress of the one before. Its rules are symmetric if they bind only `moves`.
    pub fn begin(&mut self, question: Question, rest: Game, is_symmetric: bool) -> Progress {
        let starts = [self.stars.len() as u32, self.values.len() as u32];
        std::mem::replace(&mut self.progress, Progress { rest, ..Tally::fresh(question, starts, is_symmetric) })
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

    #[inline(always)]
    pub fn wants_values(&self) -> bool {
        self.progress.question == Question::Value
    }

    /// Whether a call of the ruleset gives a term.
    #[inline(always)]
    pub fn takes(&self, ruleset: &Closure) -> bool {
        self.takes_loopy || !ruleset.is_loopy()
    }

    /// Takes into account an option for both players, if its star is all that is needed.
    #[inline(always)]
    pub fn settle_star(&mut self, star: Star) -> bool {
        let (Some(star), Question::Value) = (star.get(), self.progress.question) else { return false };
        self.progress.integers = Integers::NotAll;
        self.add_star(star);
        true
    }

    /// Takes an option into account, if that needs no search. A position may have millions of options, so the rules do
    /// not pause for these.
    #[inline(never)]
    pub fn settle_terms(&mut self, it: &mut Interpreter, side: Side, few: &Few) -> Run<bool> {
        self.progress.integers = Integers::NotAll;
        let Progress { question, rest, is_decided, .. } = self.progress;
        match (question, few.only().filter(|term| !term.is_negated() && side != Side::Same)) {
            (Question::Wins(player, convention), Some(term))
                if rest == Game::ZERO
                    && !is_decided
                    && let Some(verdict) =
                        it.positions().table.record(term.id()).searched(player.opponent(), convention) =>
            {
                self.hear(side, verdict);
            }
            (Question::Value, Some(term))
                if self.values.len() < self.values.capacity()
                    && let Some(worth @ Worth::Game(_)) = it.positions().table.record(term.id()).worth() =>
            {
                self.values.push((side, worth));
            }
            (Question::Value, _)
                if side == Side::Both
                    && let table = &mut it.positions().table
                    && let Some(star) = few
                        .terms()
                        .iter()
                        .try_fold(0, |total, term| Some(total ^ table.record(term.id()).star().get()?)) =>
            {
                self.add_star(star);
            }
            (Question::Options, _) => return Ok(false),
            (Question::Wins(_, Convention::Misere), _) if few.only().is_none() => return Ok(false),
            _ => return Ok(self.settle_sum(it, side, &few.terms(), None, None)?.is_none()),
        }
        Ok(true)
    }

    #[inline(always)]
    fn add_star(&mut self, star: u16) {
        #[cold]
        fn extend(stars: &mut Vec<u64>, word: usize, bit: u64) {
            stars.resize(word, 0);
            stars.push(bit);
        }
        let (word, bit) = (self.progress.first_stars as usize + usize::from(star / 64), 1 << (star % 64));
        match self.stars.get_mut(word) {
            Some(bits) => *bits |= bit,
            None => extend(&mut self.stars, word, bit),
        }
    }

    /// Takes any option into account, or else says what that needs.
    #[inline]
    pub fn settle(&mut self, it: &mut Interpreter, side: Side, option: &Parts) -> Run<Option<Need>> {
        self.settle_sum(it, side, &option.terms, option.worth, option.foreign.as_ref())
    }

    fn settle_sum(
        &mut self,
        it: &mut Interpreter,
        side: Side,
        terms: &[Term],
        worth: Option<Worth>,
        foreign: Option<&Position>,
    ) -> Run<Option<Need>> {
        let Progress { question, rest, is_decided, .. } = self.progress;
        let Question::Wins(player, convention) = question else {
            let mut worth = match total(it, worth, terms.iter())? {
                Ok(worth) => worth,
                Err(need) => return Ok(Some(need)),
            };
            if let Some(foreign) = foreign {
                let game = it.game(&foreign.clone().into())?;
                worth = worth.plus(&it.engine, Worth::of(&it.engine, game))?;
            }
            it.engine.budget.reserve_growth(
                self.values.len(),
                self.values.capacity(),
                1,
                size_of::<(Side, Worth)>(),
            )?;
            match (side, worth) {
                (Side::Both, Worth::Nimber(star @ ..Star::SMALL)) => self.add_star(star as u16),
                _ => self.values.push((side, worth)),
            }
            return Ok(None);
        };
        if is_decided {
            return Ok(None);
        }
        let mover = if side == Side::Same { player } else { player.opponent() };
        let verdict = if let (&[term], None, None, Game::ZERO) = (terms, worth, foreign, rest) {
            ask(it, term, mover, convention)?
        } else {
            self.has_met_sum |= !terms.is_empty();
            let rest = Worth::of(&it.engine, rest);
            let rest = worth.map_or(Ok(rest), |worth| worth.plus(&it.engine, rest))?;
            self.verdict_on_sum(it, terms, rest, foreign, mover)?
        };
        Ok(verdict.map(|verdict| self.hear(side, verdict)).err())
    }

    /// The verdict in normal play.
    fn verdict_on_sum(
        &self,
        it: &mut Interpreter,
        terms: &[Term],
        rest: Worth,
        foreign: Option<&Position>,
        mover: Player,
    ) -> Run<Result<Verdict, Need>> {
        let places = 0..if self.makes_couples && foreign.is_none() { terms.len() } else { 0 };
        let open = places.max_by_key(|&place| it.positions().bulk(terms[place].id()));
        let open = open.filter(|&place| it.positions().table.record(terms[place].id()).worth().is_none());
        let valued = terms.iter().enumerate().filter(|&(place, _)| open != Some(place)).map(|(_, term)| term);
        let rest = match total(it, Some(rest), valued)? {
            Ok(rest) => rest,
            Err(need) => return Ok(Err(need)),
        };
        // Who wins a built-in game plus a value is often far easier to find than the game's own value.
        if let Some(foreign) = foreign {
            let sum = Position::sum([foreign.clone(), Position::plain(rest.game(&it.engine)?)]);
            return Verdict::on(it, &sum, Question::Wins(mover, Convention::Normal)).map(Ok);
        }
        let Some(term) = open.map(|place| terms[place]) else { return Ok(Ok(verdict_on(&it.engine, rest, mover)?)) };
        let (rest, mover) = match rest.game(&it.engine)? {
            rest if term.is_negated() => (it.engine.negative(rest)?, mover.opponent()),
            rest => (rest, mover),
        };
        it.couple(term.id(), rest).and_then(|couple| ask(it, Term(couple), mover, Convention::Normal))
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

#[inline]
fn ask(it: &mut Interpreter, term: Term, mover: Player, convention: Convention) -> Run<Result<Verdict, Need>> {
    let (mover, (engine, record)) =
        (if term.is_negated() { mover.opponent() } else { mover }, it.engine_and_record(term.id()));
    Ok(record.verdict(engine, mover, convention)?.ok_or((term.id(), Question::Wins(mover, convention))))
}

/// The value of the terms plus another.
#[inline]
fn total<'a>(
    it: &mut Interpreter,
    mut total: Option<Worth>,
    terms: impl Iterator<Item = &'a Term>,
) -> Run<Result<Worth, Need>> {
    for term in terms {
        let (engine, record) = it.engine_and_record(term.id());
        let worth = match record.worth() {
            Some(Worth::Game(game)) if term.is_negated() => Worth::Game(engine.negative(game)?),
            Some(worth) => worth,
            None => return Ok(Err((term.id(), Question::Value))),
        };
        total = Some(total.map_or(Ok(worth), |total| total.plus(engine, worth))?);
    }
    Ok(Ok(total.unwrap_or(Worth::Nimber(0))))
}
