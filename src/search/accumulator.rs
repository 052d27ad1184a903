//! What a search has found of a position's options so far, and the value or the verdict that they come to.

use super::normal::Normal;
use super::scoring::alpha_beta::AlphaBeta;
use super::scoring::{Gain, Score, Scores};
use super::table::{Id, Record, Star, Term, TranspositionTable, Verdict};
use super::{Convention, Method, Position, Search, Searched, Side, Theory, Word};
use crate::platform::budget::Computed;
use crate::platform::support::bits::first_gap;
use crate::theory::short::{Engine, Game, Player};
use smallvec::SmallVec;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    /// The value in normal play.
    Value,
    /// Whether the player wins, moving first.
    Wins(Player, Convention),
    /// The value in the [`Theory`] of this number; with a player, if they take turns and that one is to move.
    Of(u16, Option<Player>),
    /// Bounds on the score, if the player starts.
    Score(Player),
    /// Only what the options are, so none is ever settled; and whether the game is a scoring one.
    Options(bool),
}

/// A record to be searched before an option can be settled.
pub(super) type Need = (Id, Question);

/// An option, as a sum: of records, of a value in normal play, and of positions that have no records yet.
#[derive(Default)]
pub struct Parts {
    pub terms: SmallVec<[Term; 4]>,
    pub value: Game,
    pub others: Option<Position>,
    pub gain: Gain,
    /// So many of the first terms are known to have values.
    pub(super) valued: u32,
    /// Whether the last term has been chosen to go in a couple.
    pub(super) has_couple: bool,
}

impl Parts {
    pub fn of(terms: &[Term]) -> Parts {
        Parts { terms: terms.into(), ..Parts::default() }
    }
}

impl From<Position> for Parts {
    fn from(position: Position) -> Parts {
        Parts { others: Some(position), ..Parts::default() }
    }
}

impl Question {
    /// The player whose options alone matter.
    pub fn mover(self) -> Option<Player> {
        match self {
            Question::Wins(player, _) | Question::Of(_, Some(player)) | Question::Score(player) => Some(player),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn wants(self, side: Side) -> bool {
        self.mover().is_none_or(|player| side.players().contains(&player))
    }

    /// The same question, with the other player to move if `is_turned`.
    #[inline]
    pub(super) fn turned(self, is_turned: bool) -> Question {
        match self {
            Question::Wins(player, convention) if is_turned => Question::Wins(player.opponent(), convention),
            Question::Of(theory, mover) if is_turned => Question::Of(theory, mover.map(Player::opponent)),
            same => same,
        }
    }
}

impl Search<'_> {
    #[inline]
    pub(super) fn is_answered(&mut self, id: Id, question: Question) -> Computed<bool> {
        let (engine, table) = self.context.table();
        if let Question::Score(mover) = question {
            return table
                .entry(&engine.budget, id, mover)
                .map(|(_, entry)| entry.bounds())
                .map(|[lower, upper]| lower == upper);
        }
        let record = table.answer(&engine.budget, id, question)?;
        Ok(match question {
            Question::Wins(player, convention) => known_verdict(engine, record, player, convention)?.is_some(),
            _ => record.value().is_some(),
        })
    }
}

#[inline]
pub(super) fn known_verdict(
    engine: &Engine,
    record: Record,
    player: Player,
    convention: Convention,
) -> Computed<Option<Verdict>> {
    match (record.verdict(player, convention), record.value()) {
        (None, Some(value)) if convention == Convention::Normal => {
            verdict_on(engine, Game::from_bits(value), player).map(Some)
        }
        (verdict, _) => Ok(verdict),
    }
}

pub(super) fn verdict_on(engine: &Engine, game: Game, player: Player) -> Computed<Verdict> {
    Ok(match engine.as_small_nimber(game) {
        Some(heap) => Verdict { wins: heap != 0, is_for_both: true },
        None => Verdict { wins: engine.wins_moving_first(game, player)?, is_for_both: false },
    })
}

/// The sum of `start` and some terms in normal play, if all have values.
#[inline]
pub(super) fn total(
    engine: &Engine,
    table: &mut TranspositionTable,
    start: Game,
    terms: &[Term],
) -> Computed<Option<Game>> {
    let (mut total, mut heap) = (start, 0);
    for term in terms {
        let record = table.record(term.id());
        match (record.star().get(), record.value().map(Game::from_bits)) {
            (Some(star), _) if terms.len() > 1 => heap ^= star,
            (_, Some(game)) => {
                total = engine.add(total, if term.is_negated() { engine.negative(game)? } else { game })?
            }
            (_, None) => return Ok(None),
        }
    }
    if heap == 0 { Ok(Some(total)) } else { engine.add(total, engine.nimber(heap.into())?).map(Some) }
}

/// What is known of one position's options.
#[derive(Clone, Copy)]
pub struct Progress {
    pub question: Question,
    /// What is added to each option, if the position is in a couple.
    pub(super) rest: Game,
    /// Where its options' values start in the accumulator.
    first_stars: u32,
    first_value: u32,
    pub is_decided: bool,
    /// The mover's, as it stands.
    pub(super) verdict: Verdict,
    /// Whether an option has been settled by [`Accumulator::settle_star`] or [`Accumulator::settle_terms`].
    pub has_met_term: bool,
    /// In a scoring game, what is added if play ends here on Left's turn, and on Right's.
    pub finals: [Score; 2],
}

/// The progress of the position in hand, and the values of the options of all on the line of play.
pub struct Accumulator {
    pub progress: Progress,
    /// In normal play, the small nimbers that both players can move to, as bits. Their mex needs no look at the store.
    stars: Vec<u64>,
    values: Vec<(Side, Word)>,
    pub(super) alpha_beta: AlphaBeta,
    /// What [`Question::Of`] asks about.
    pub(super) theory: Option<Arc<dyn Theory>>,
    /// Whether it is a loopy graph that is being listed.
    pub takes_loopy: bool,
    /// Whether who wins a sum is asked of a couple, and whether any sum has been asked about.
    pub(super) makes_couples: bool,
    pub(super) has_met_sum: bool,
}

impl Default for Accumulator {
    fn default() -> Accumulator {
        let (stars, values, alpha_beta, theory, takes_loopy, makes_couples, has_met_sum) = Default::default();
        let progress = Accumulator::fresh(Question::Value, Game::ZERO, [0, 0], false);
        Accumulator { progress, stars, values, alpha_beta, theory, takes_loopy, makes_couples, has_met_sum }
    }
}

impl Accumulator {
    fn fresh(question: Question, rest: Game, [first_stars, first_value]: [u32; 2], is_for_both: bool) -> Progress {
        let verdict = Verdict { wins: matches!(question, Question::Wins(_, Convention::Misere)), is_for_both };
        Progress {
            question,
            rest,
            first_stars,
            first_value,
            is_decided: false,
            verdict,
            has_met_term: false,
            finals: [Score::ZERO; 2],
        }
    }

    /// Starts on a position, and gives the progress of the one before. It is symmetric if both players have each move.
    pub(super) fn begin(&mut self, question: Question, rest: Game, is_symmetric: bool) -> Progress {
        let starts = [self.stars.len() as u32, self.values.len() as u32];
        std::mem::replace(&mut self.progress, Accumulator::fresh(question, rest, starts, is_symmetric))
    }

    /// Goes back to the position before.
    pub(super) fn resume(&mut self, progress: Progress) {
        let done = std::mem::replace(&mut self.progress, progress);
        self.stars.truncate(done.first_stars as usize);
        self.values.truncate(done.first_value as usize);
        if let Question::Score(_) = done.question {
            self.alpha_beta.end();
        }
    }

    /// Makes it ready for another question.
    pub(super) fn reset(&mut self) {
        self.stars.clear();
        self.values.clear();
        (self.theory, self.takes_loopy) = (None, false);
    }

    pub(super) fn theory(&self) -> &dyn Theory {
        self.theory.as_deref().unwrap_or(&Normal)
    }

    #[inline]
    pub fn wants(&self, side: Side) -> bool {
        self.progress.question.wants(side)
    }

    /// Whether it is a question about scoring games.
    #[inline]
    pub fn is_scoring(&self, question: Question) -> bool {
        match question {
            Question::Score(_) | Question::Options(true) => true,
            Question::Of(..) => self.theory().method().is_scoring,
            _ => false,
        }
    }

    /// Whether the question is one of normal play, in which a value may stand for a position.
    pub fn takes_values(&self) -> bool {
        matches!(self.progress.question, Question::Value | Question::Wins(_, Convention::Normal))
    }

    #[inline(always)]
    pub fn wants_values(&self) -> bool {
        matches!(self.progress.question, Question::Value)
    }

    /// Takes into account an option for both players, if its star is all that is needed.
    #[inline(always)]
    pub fn settle_star(&mut self, star: Star) -> bool {
        let (Some(star), Question::Value) = (star.get(), self.progress.question) else { return false };
        self.progress.has_met_term = true;
        self.add_star(star);
        true
    }

    /// Takes an option into account, if the table has all that this needs. A position may have millions of options, so
    /// rules do not pause for these.
    #[inline]
    pub fn settle_terms(
        &mut self,
        engine: &Engine,
        table: &mut TranspositionTable,
        side: Side,
        terms: &[Term],
    ) -> Computed<bool> {
        self.progress.has_met_term = true;
        let Progress { question, rest, is_decided, .. } = self.progress;
        match (question.turned(side != Side::Same), terms) {
            (Question::Value, _) => {
                let star = terms.iter().try_fold(0, |total, term| Some(total ^ table.record(term.id()).star().get()?));
                match star.filter(|_| side == Side::Both) {
                    Some(star) => self.add_star(star),
                    None if let Some(game) = total(engine, table, Game::ZERO, terms)? => {
                        self.add_game(engine, side, game)?
                    }
                    None => return Ok(false),
                }
            }
            (Question::Score(_), &[term]) => self.offer(&engine.budget, table, side, term, Gain::default())?,
            (Question::Wins(..), _) if is_decided => {}
            (Question::Wins(mover, convention), &[term]) if rest == Game::ZERO => {
                let mover = if term.is_negated() { mover.opponent() } else { mover };
                let Some(verdict) = known_verdict(engine, table.record(term.id()), mover, convention)? else {
                    return Ok(false);
                };
                self.hear(side, verdict);
            }
            (Question::Wins(mover, Convention::Normal), _) if let Some(game) = total(engine, table, rest, terms)? => {
                self.has_met_sum = true;
                self.hear(side, verdict_on(engine, game, mover)?);
            }
            _ => return Ok(false),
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

    #[inline]
    fn add_game(&mut self, engine: &Engine, side: Side, game: Game) -> Computed<()> {
        match Star::of((side == Side::Both).then(|| engine.as_small_nimber(game)).flatten()).get() {
            Some(star) => self.add_star(star),
            None => self.add_value(engine, side, game.to_bits())?,
        }
        Ok(())
    }

    #[inline]
    pub(super) fn add_value(&mut self, engine: &Engine, side: Side, value: Word) -> Computed<()> {
        engine.budget.reserve_growth(self.values.len(), self.values.capacity(), 1, size_of::<(Side, Word)>())?;
        self.values.push((side, value));
        Ok(())
    }

    /// Takes any option into account, or else says what that needs.
    #[inline]
    pub(super) fn settle(&mut self, search: &mut Search, side: Side, option: &mut Parts) -> Searched<Option<Need>> {
        let question = self.progress.question.turned(side != Side::Same);
        match question {
            _ if self.progress.is_decided => {}
            Question::Value => {
                search.resolve_values(option)?;
                match search.value_of_parts(option, option.terms.len())? {
                    Ok(game) => self.add_game(search.engine(), side, game)?,
                    Err(need) => return Ok(Some(need)),
                }
            }
            Question::Wins(mover, convention) => {
                let verdict = match convention {
                    Convention::Normal => self.normal_verdict(search, option, mover)?,
                    Convention::Misere => {
                        let term = search.resolve_whole(option, false)?;
                        match search.ask(term, mover, convention)? {
                            Err(_) => {
                                option.terms[0] = search.with_forms(term)?;
                                search.ask(option.terms[0], mover, convention)?
                            }
                            known => known,
                        }
                    }
                };
                return Ok(verdict.map(|verdict| self.hear(side, verdict)).err());
            }
            Question::Score(_) => {
                let (term, (engine, table)) = (search.resolve_whole(option, true)?, search.context.table());
                self.offer(&engine.budget, table, side, term, option.gain)?;
            }
            Question::Of(..) | Question::Options(_) => {
                let (theory, Method { adds, is_scoring, .. }) = (self.theory(), self.theory().method());
                if adds {
                    search.resolve_terms(option, is_scoring)?;
                } else {
                    search.resolve_whole(option, is_scoring)?;
                }
                let ((engine, table), mut parts) = (search.context.table(), SmallVec::<[Word; 4]>::new());
                // The scan starts where it last stopped, so that a long sum takes linear time.
                for term in option.terms[option.valued as usize..].iter().chain(&option.terms) {
                    let question = question.turned(term.is_negated());
                    match table.answer(&engine.budget, term.id(), question)?.value() {
                        None => return Ok(Some((term.id(), question))),
                        Some(_) if (option.valued as usize) < option.terms.len() => option.valued += 1,
                        Some(value) => {
                            parts.push(if term.is_negated() { theory.negative(engine, value)? } else { value })
                        }
                    }
                }
                if is_scoring {
                    let value = (!parts.is_empty()).then(|| theory.sum(engine, &parts)).transpose()?;
                    return self.add_scored(engine, &table.scores, side, value, option.gain).map(|()| None);
                }
                let value = if let [only] = parts[..] { only } else { theory.sum(engine, &parts)? };
                self.progress.is_decided = theory.cuts_off(value);
                self.add_value(engine, side, value)?;
            }
        }
        Ok(None)
    }

    /// For a theory of scoring games, in which one option is worth different points to the two players.
    fn add_scored(
        &mut self,
        engine: &Engine,
        scores: &Scores,
        side: Side,
        value: Option<Word>,
        gain: Gain,
    ) -> Searched<()> {
        for &player in &side.players()[..if side == Side::Both { 2 } else { 1 }] {
            let points = scores.exact(scores.add(gain.points, gain.movers.signed(player))?);
            let value = self.theory().scored(engine, value, &points, gain.is_again)?;
            self.add_value(engine, if side == Side::Same { side } else { player.into() }, value)?;
        }
        Ok(())
    }

    /// Takes the verdict on an option into account.
    #[inline]
    pub(super) fn hear(&mut self, side: Side, heard: Verdict) {
        let Progress { is_decided, verdict, .. } = &mut self.progress;
        *is_decided |= side == Side::Same || !heard.wins;
        *verdict = if side == Side::Same {
            heard
        } else {
            Verdict { wins: !heard.wins, is_for_both: verdict.is_for_both && heard.is_for_both }
        };
    }

    /// Takes back the move that has been found to win, if one has, and gives the verdict on it.
    pub(super) fn withhold_win(&mut self) -> Option<Verdict> {
        let Progress { question: Question::Wins(..), is_decided, verdict, .. } = &mut self.progress else {
            return None;
        };
        std::mem::take(is_decided).then_some(Verdict { wins: false, ..*verdict })
    }

    /// Writes the answer, once all the options that matter have been settled.
    #[inline]
    pub(super) fn conclude(&mut self, engine: &Engine, table: &mut TranspositionTable, id: Id) -> Searched<()> {
        let question = self.progress.question;
        if let Question::Score(_) = question {
            return Ok(self.conclude_score(&engine.budget, table, id)?);
        } else if self.is_scoring(question)
            && !matches!(self.values[self.progress.first_value as usize..], [(Side::Same, _)])
        {
            for (player, points) in Player::BOTH.into_iter().zip(self.progress.finals) {
                self.add_scored(engine, &table.scores, player.into(), None, Gain { points, ..Gain::default() })?;
            }
        }
        let record = table.answer(&engine.budget, id, question)?;
        match question {
            Question::Wins(player, convention) => record.set_verdict(player, convention, self.progress.verdict),
            question => {
                let value = self.value(engine)?;
                let heap = (question == Question::Value).then(|| engine.as_small_nimber(Game::from_bits(value)));
                record.set_value(value, Star::of(heap.flatten()));
            }
        }
        Ok(())
    }

    pub(super) fn value(&mut self, engine: &Engine) -> Searched<Word> {
        let (stars, first) = (&self.stars[self.progress.first_stars as usize..], self.progress.first_value as usize);
        match self.values[first..] {
            [(Side::Same, value)] => return Ok(value),
            [] if self.wants_values() => {
                return Ok(engine.nimber(first_gap(stars))?.to_bits());
            }
            _ => {}
        }
        for star in (0..64 * stars.len() as u64).filter(|&star| stars[star as usize / 64] >> (star % 64) & 1 != 0) {
            self.values.push((Side::Both, engine.nimber(star)?.to_bits()));
        }
        (if self.wants_values() { &Normal } else { self.theory() }).combine(engine, &self.values[first..])
    }
}
