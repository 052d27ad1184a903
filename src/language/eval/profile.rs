//! Where a run's time goes. The clock is read whenever the machine goes on to another line of the user's.

use super::Interpreter;
use super::function::Function;
use crate::language::diagnostic::{Source, Span};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

const LINES_SHOWN: usize = 20;
const CHARACTERS_SHOWN: usize = 72;

struct Line {
    /// Holding it keeps its number from being given to another.
    source: Arc<Source>,
    bytes: Range<u32>,
    time: Duration,
}

#[derive(Default)]
pub struct Profiler {
    /// By source and start, and their places there by the source and start of a span.
    lines: IndexMap<[u32; 2], Line, FxBuildHasher>,
    places: FxHashMap<[u32; 2], usize>,
    current: Option<usize>,
    since: Duration,
    /// By the address of the ruleset's code.
    positions: IndexMap<usize, (Arc<Function>, u64), FxBuildHasher>,
}

/// Where the time of a run went. It prints as a table.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Profile {
    /// The slowest first.
    pub lines: Vec<ProfiledLine>,
    /// The name of each ruleset in the language, and how many of its positions were searched. The busiest is first.
    pub rulesets: Vec<(String, u64)>,
}

/// One line of a [`Profile`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProfiledLine {
    /// The name of its file or input.
    pub source: String,
    /// Its number, from 1.
    pub line: usize,
    /// The line itself, unless answers are hidden.
    pub text: String,
    /// This includes the built-in functions that it calls, but not the user's other lines.
    pub time: Duration,
}

impl Profiler {
    fn enter(&mut self, place: Option<usize>, now: Duration) {
        if let Some(left) = std::mem::replace(&mut self.current, place) {
            self.lines[left].time += now.saturating_sub(self.since);
        }
        self.since = now;
    }
}

impl Interpreter {
    /// Charges the time from now on to the line where the span starts, unless that is the library's.
    pub fn profile_at(&mut self, span: Span) {
        let (Some(profiler), source) = (&mut self.profiler, self.output.source(span)) else { return };
        let current = profiler.current.and_then(|place| profiler.lines.get_index(place));
        if source.is_built_in
            || span.end == 0
            || current.is_some_and(|(key, line)| key[0] == span.source && line.bytes.contains(&span.start))
        {
            return;
        }
        let place = *profiler.places.entry([span.source, span.start]).or_insert_with(|| {
            let (before, after) = source.text.split_at(source.text.floor_char_boundary(span.start as usize));
            let bytes = before.rfind('\n').map_or(0, |end| end as u32 + 1)
                ..(before.len() + after.find('\n').unwrap_or(after.len())) as u32;
            let entry = profiler.lines.entry([span.source, bytes.start]);
            let place = entry.index();
            entry.or_insert(Line { source: source.clone(), bytes, time: Duration::ZERO });
            place
        });
        profiler.enter(Some(place), self.engine.budget.limits().host.now());
    }

    /// Stops the clock until the next instruction.
    pub fn pause_profile(&mut self) {
        self.profiler.iter_mut().for_each(|profiler| profiler.enter(None, self.engine.budget.limits().host.now()));
    }

    /// Counts a run of a ruleset's body.
    #[inline]
    pub(super) fn count_position(&mut self, ruleset: &Arc<Function>) {
        self.engine.budget.count_position();
        if let Some(profiler) = &mut self.profiler {
            profiler.positions.entry(Arc::as_ptr(ruleset).addr()).or_insert_with(|| (ruleset.clone(), 0)).1 += 1;
        }
    }

    /// Ends the profiling, if there is any.
    pub fn take_profile(&mut self) -> Profile {
        self.pause_profile();
        let Profiler { lines, positions, .. } = *self.profiler.take().unwrap_or_default();
        let line = |Line { source, bytes, time }| ProfiledLine {
            source: source.name.clone(),
            line: 1 + source.text[..bytes.start as usize].matches('\n').count(),
            text: if self.options.hide_answers {
                String::new()
            } else {
                source.text[bytes.start as usize..bytes.end as usize].trim().into()
            },
            time,
        };
        let mut lines: Vec<Line> = lines.into_values().collect();
        lines.sort_by_key(|line| std::cmp::Reverse(line.time));
        let mut rulesets: Vec<_> =
            positions.into_values().map(|(ruleset, count)| (ruleset.title().to_owned(), count)).collect();
        rulesets.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        Profile { lines: lines.into_iter().take(50 * LINES_SHOWN).map(line).collect(), rulesets }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let total = self.lines.iter().map(|line| line.time).sum::<Duration>().as_secs_f64();
        let share = |line: &ProfiledLine| 100.0 * line.time.as_secs_f64() / total.max(f64::MIN_POSITIVE);
        let shown = || {
            self.lines
                .iter()
                .enumerate()
                .take(LINES_SHOWN)
                .filter(|&(rank, line)| rank == 0 || share(line) >= 0.5)
                .map(|(_, line)| line)
        };
        let place = |line: &ProfiledLine| {
            crate::language::render::escape::printable(&format!("{}:{}", line.source, line.line)).to_string()
        };
        let width = shown().map(|line| place(line).chars().count()).max().unwrap_or(0);
        write!(formatter, "  seconds  share  line")?;
        for line in shown() {
            let text: String =
                crate::language::render::escape::printable(&line.text).chars().take(CHARACTERS_SHOWN + 1).collect();
            let more = if text.chars().count() > CHARACTERS_SHOWN { "..." } else { "" };
            write!(
                formatter,
                "\n{:9.3} {:5.0}%  {:width$}  {text}{more}",
                line.time.as_secs_f64(),
                share(line),
                place(line)
            )?;
        }
        write!(formatter, "\n{total:9.3}         in all")?;
        if !self.rulesets.is_empty() {
            write!(formatter, "\n\npositions  ruleset")?;
        }
        self.rulesets.iter().take(LINES_SHOWN).try_for_each(|(name, count)| write!(formatter, "\n{count:9}  {name}"))
    }
}
