//! The methods that a course teaches for particular games: a table of heaps, heads of coins, and Hackenbush.

use super::positions::Survey;
use super::spelled;
use super::working::{Phrase, phrase};
use crate::language::eval::failure::Run;
use crate::language::eval::scripted::{Lesson, Scripted};
use crate::rulesets::hackenbush::Hackenbush;
use crate::rulesets::heaps::{HeapGame, as_heap};
use crate::search::Position;
use crate::theory::number::UBig;
use crate::theory::short::Player;
use itertools::Itertools;

/// The last heap in a table, and the last in one that cannot reach the heap that is wanted.
const LAST_HEAP: usize = 30;
const LAST_SAMPLE: usize = 10;
const MOST_OPTIONS: usize = 10;
const MOST_HEADS: usize = 16;
/// A period is sought in so many heaps.
const HEAPS_TRIED: usize = 400;

impl Survey<'_> {
    fn grundy(&mut self, position: &Position) -> Run<UBig> {
        let value = self.value(position)?;
        Ok(self.it.engine.as_nimber(value).unwrap_or_default())
    }

    /// A table for each heap game among the parts.
    pub fn heap_tables(&mut self, parts: &[Position]) -> Run<()> {
        let heaps = parts.iter().filter_map(as_heap).collect_vec();
        for game in heaps.iter().map(|(game, _)| *game).unique().take(2) {
            let sizes = heaps.iter().filter(|(own, _)| *own == game).map(|(_, size)| *size).unique().collect_vec();
            self.heap_table(game, &sizes)?;
        }
        Ok(())
    }

    /// The values from heap 0 up to those that are wanted, or else far enough to show a period.
    pub fn heap_table(&mut self, game: &HeapGame, wanted: &[&UBig]) -> Run<()> {
        let largest =
            wanted.iter().max().and_then(|&size| usize::try_from(size).ok()).filter(|&size| size <= LAST_HEAP);
        let cycle = match largest {
            Some(_) => None,
            None => game.cycle(Some(HEAPS_TRIED.into()), &self.it.solver, &self.it.engine.budget)?.ok(),
        };
        let twice_round = cycle.as_ref().and_then(|cycle| usize::try_from(&cycle.preperiod + &cycle.period * 2u8).ok());
        let last = largest.or(twice_round.filter(|&last| last <= LAST_HEAP)).unwrap_or(LAST_SAMPLE);
        let mut rows = vec![["heap", "moves to", "their values", "mex"].map(Phrase::from).into(), Vec::new()];
        for size in 0..=last {
            let heap = game.heap(size.into());
            let options = self.it.search(|search| search.distinct_options(&heap, Player::Left))?;
            let sizes = |option: &Position| match option
                .summands()
                .iter()
                .filter_map(as_heap)
                .map(|(_, size)| size)
                .collect_vec()
            {
                sizes if sizes.is_empty() => Phrase::from(0),
                sizes => Phrase::joined(sizes, "`+`"),
            };
            let listed = |items: Vec<Phrase>| match items.len() {
                0 => phrase!("none"),
                1..=MOST_OPTIONS => Phrase::joined(items, ", "),
                _ => phrase!("{}, `…`", Phrase::joined(items.into_iter().take(MOST_OPTIONS), ", ")),
            };
            let values = options.iter().map(|option| self.grundy(option).map(Phrase::from)).try_collect()?;
            rows.push(vec![
                size.into(),
                listed(options.iter().map(sizes).collect()),
                listed(values),
                self.grundy(&heap)?.into(),
            ]);
        }
        let sums = if game.splits() { " Two heaps are worth the nim sum of their values." } else { "" };
        let words = "Work up from heap 0. Each heap's Grundy value is the mex of the values that its moves reach.{}";
        self.working.show("table", phrase!(words, sums), "rllr", rows);
        for &size in wanted.iter().filter(|&&size| *size > last.into()).take(MOST_OPTIONS) {
            let value = self.grundy(&game.heap(size.clone()))?;
            let words = match cycle
                .as_ref()
                .filter(|cycle| cycle.saltus.is_zero() && *size >= &cycle.preperiod + &cycle.period)
            {
                Some(cycle) => {
                    let same = &cycle.preperiod + (size - &cycle.preperiod) % &cycle.period;
                    let words = "From heap {} on the values repeat with period {}, so heap {} is like heap {}, and has the value {}.";
                    phrase!(words, &cycle.preperiod, &cycle.period, size, same, value)
                }
                None => phrase!("Going on in this way, heap {} has the value {}.", size, value),
            };
            self.working.say("table", words);
        }
        Ok(())
    }

    /// The theorem that solves a part, if its game has one to teach. Says whether it has.
    pub fn lesson_for(&mut self, part: &Position) -> Run<bool> {
        let lesson = part.rules::<Scripted>().map(|rules| rules.lesson(&self.it.engine.budget)).transpose()?;
        let Some(Lesson { rule, rows, heaps }) = lesson.flatten() else { return Ok(false) };
        let (alignment, rows) = (
            "r".repeat(rows.first().map_or(0, Vec::len)),
            rows.into_iter().map(|row| row.into_iter().map(Phrase::from).collect()),
        );
        self.working.show("theorem", phrase!(rule), &alignment, rows.collect());
        if heaps.len() > 1 {
            self.working.nim_sum_in_columns(&heaps);
        }
        Ok(true)
    }

    /// The rule of a part's game, if it has one. Says whether it has.
    pub fn rule_for(&mut self, part: &Position) -> Run<bool> {
        if let Some(picture) = part.rules::<Hackenbush>() {
            return Ok(self.working.hackenbush(&self.it.engine, picture)?.is_some());
        }
        let Some((rule, heads)) = part.rules::<Scripted>().and_then(Scripted::heads) else { return Ok(false) };
        if !(1..=MOST_HEADS).contains(&heads.len()) {
            return Ok(false);
        }
        let (mut rows, mut values) = (vec![["head at", "alone"].map(Phrase::from).into(), Vec::new()], Vec::new());
        for (place, alone) in &heads {
            values.push(self.grundy(alone)?);
            rows.push(vec![spelled(self.it, place)?, (&values[values.len() - 1]).into()]);
        }
        let words = "A coin game is the sum of its heads, each alone, since turning a head to tails is the same as adding a \
                     second head there, which cancels it. {}:";
        self.working.show("heads", phrase!(words, phrase!(rule)), "rr", rows);
        if values.len() > 1 {
            self.working.nim_sum_in_columns(&values);
        }
        Ok(true)
    }
}
