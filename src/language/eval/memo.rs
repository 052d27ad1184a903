//! Memoisation: remembered results, and forgetting them when something that they depend on is rebound.
//!
//! Each remembering function has one of 64 channels, and a variable keeps a mask of the channels that read it.
//! Functions that share a channel only forget too often.

use super::function::Closure;
use super::keys::{self, Key};
use super::provenance::Traced;
use super::value::identity::{are_identical, variant};
use super::variables::Variable;
use super::{Interpreter, Run, Value, retired};
use crate::platform::budget::{Cache, Limits};
use crate::search::Provenance;
use hashbrown::HashTable;
use parking_lot::{Mutex, MutexGuard};
use rustc_hash::{FxBuildHasher, FxHashMap};

use std::hash::BuildHasher;
use std::sync::Arc;

const CHANNELS: usize = 64;
/// A function whose results are hardly ever used again would only fill memory. Once its debt is past this, it keeps one run
/// of results in so many, which is enough to notice if calls begin to repeat.
const MOST_DEBT: i64 = 1 << 15;
const MISSES_PER_HIT: i64 = 1 << 10;
const RESULTS_PER_RUN: i64 = 256;
const RUNS_PER_RUN_KEPT: i64 = 16;
/// All users' rulesets share this channel, since their positions mix in one search.
pub const RULESETS: usize = 0;

/// A call whose result is to be remembered, with what must not have changed by then.
struct Begun {
    hash: u32,
    /// Where its key and its values start in [`Pending`].
    starts: [usize; 2],
    outer: u64,
    before: [u64; 2],
    closures: usize,
}

/// A stack of such calls. Their arguments are a [`Key`] each, and the values that this does not spell out.
#[derive(Default)]
pub struct Pending {
    calls: Vec<Begun>,
    words: Vec<[u8; 8]>,
    values: Vec<Value>,
}

/// The memo of a function, for this thread. `own` may be used to hold it.
#[inline(always)]
fn memo_of<'a>(dependencies: &mut Dependencies, closure: &'a Arc<Closure>, own: &'a mut Option<Arc<Memo>>) -> &'a Memo {
    match dependencies.private {
        None if let Some(memo) = closure.memo.get() => memo,
        None => closure.memo.get_or_init(|| dependencies.new_memo()),
        Some(_) => own.insert(dependencies.private_memo(closure)),
    }
}

impl Pending {
    /// Puts the result for these arguments in `known` and says true, or else begins the call.
    #[inline(never)]
    pub fn recall(
        &mut self,
        it: &mut Interpreter,
        closure: &Arc<Closure>,
        arguments: &mut [Traced],
        known: &mut Traced,
    ) -> Run<bool> {
        let starts = [self.words.len(), self.values.len()];
        let found = self.look_up(it, closure, arguments, known, starts);
        if !matches!(found, Ok(false)) {
            self.values.truncate(starts[1]);
        }
        found
    }

    #[inline(always)]
    fn look_up(
        &mut self,
        it: &mut Interpreter,
        closure: &Arc<Closure>,
        arguments: &mut [Traced],
        known: &mut Traced,
        starts: [usize; 2],
    ) -> Run<bool> {
        // Under rules that have been replaced, the same arguments may give another result.
        if let Some(era) = retired::era(it) {
            self.values.push(Value::Function(era.clone()));
        }
        it.dependencies.key.begin((self.values.len() - starts[1]) as u64);
        for (argument, provenance) in arguments {
            let numbering = &mut |value: &Value| {
                self.values.push(value.copy());
                0
            };
            while !it.dependencies.key.write_argument(&it.engine, argument, numbering) {
                it.unpack(argument)?;
            }
            // The result will serve for arguments of any provenance.
            *provenance = super::provenance::of(argument, Provenance::UNKNOWN);
        }
        let own = &mut None;
        let memo = memo_of(&mut it.dependencies, closure, own);
        it.dependencies.uses(memo.channel);
        let (epoch, values, key) =
            (it.dependencies.epoch(memo.channel), &self.values[starts[1]..], it.dependencies.key.words());
        let hash = keys::hash(key) ^ if values.is_empty() { 0 } else { hash_of(values) as u32 };
        if let Some((result, provenance)) = memo.results(epoch).find(hash, key, values) {
            match result.as_plain() {
                Some(plain) => known.0.set_plain(plain),
                None => known.0.set(result.clone()),
            }
            known.1 = *provenance;
            return Ok(true);
        }
        if self.calls.len() == self.calls.capacity() {
            it.engine.budget.reserve(size_of_val(&self.calls[..]) + size_of_val(&self.words[..]))?;
        }
        self.words.extend_from_slice(key);
        let (before, closures) = ([it.output.effects, epoch], Closure::count(it));
        self.calls.push(Begun { hash, starts, outer: it.dependencies.enter(memo.channel), before, closures });
        Ok(false)
    }

    /// Ends the last call, which has no result if it has failed.
    #[inline(never)]
    pub fn finish(&mut self, it: &mut Interpreter, closure: &Arc<Closure>, result: Option<&Traced>) -> Run<()> {
        let Some(call) = self.calls.pop() else { return Ok(()) };
        it.dependencies.leave(call.outer);
        let kept = result.map_or(Ok(()), |result| self.keep(it, closure, &call, result));
        self.words.truncate(call.starts[0]);
        self.values.truncate(call.starts[1]);
        kept
    }

    #[inline(always)]
    fn keep(
        &self,
        it: &mut Interpreter,
        closure: &Arc<Closure>,
        call: &Begun,
        (value, provenance): &Traced,
    ) -> Run<()> {
        let own = &mut None;
        let memo = memo_of(&mut it.dependencies, closure, own);
        if call.before != [it.output.effects, it.dependencies.epoch(memo.channel)] {
            return Ok(());
        }
        // Terms mean nothing after the search in hand.
        let is_lasting = |value: &Value| !value.is_packed_position() && !matches!(value, Value::List(_));
        let general;
        let value = if is_lasting(value) || matches!(value, Value::List(list) if list.iter().all(is_lasting)) {
            value
        } else {
            general = it.unpacked(value)?;
            &general
        };
        // A function is the same only as itself, so a call that hands out a new one must do so each time.
        if Closure::count(it) > call.closures && value.may_hold_functions() {
            return Ok(());
        }
        let (key, values) = (&self.words[call.starts[0]..], &self.values[call.starts[1]..]);
        let mut results = memo.results(call.before[1]);
        results.debt += 1;
        let is_skipped = results.debt > MOST_DEBT && results.debt / RESULTS_PER_RUN % RUNS_PER_RUN_KEPT != 0;
        let longest = (results.records.len() + HEAD + key.len()).max(results.values.len() + values.len());
        if is_skipped || longest >= RECENT as usize {
            return Ok(());
        }
        if results.index.len() == results.index.capacity() {
            let growth =
                48 * results.index.len() + size_of_val(&results.records[..]) + size_of_val(&results.values[..]);
            MutexGuard::unlocked(&mut results, || it.engine.budget.reserve(growth))?;
        }
        results.insert(call.hash, key, values, (value, *provenance));
        Ok(())
    }
}

/// A record's first words are four numbers: the place of its result, its key's length, and its values' start and end.
const HEAD: usize = 2;
/// Added to the first, if it has been made or used since the last tidying.
const RECENT: u32 = 1 << 31;

#[derive(Default)]
struct Results {
    epoch: u64,
    /// A hash, and where a record starts. That has its key with it, so that a look-up misses the processor's cache seldom.
    index: HashTable<(u32, u32)>,
    records: Vec<[u8; 8]>,
    values: Vec<Value>,
    results: Vec<Traced>,
    /// Where some truths and integers are among those, since most functions give a few again and again.
    common: [u32; 32],
    /// The results that have been offered, less [`MISSES_PER_HIT`] for each that has been used.
    debt: i64,
}

#[inline]
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Results {
    /// Starts afresh, and gives the old ones.
    #[cold]
    fn renew(&mut self, epoch: u64) -> Results {
        std::mem::replace(self, Results { epoch, ..Results::default() })
    }

    /// A record's first number, and its arguments.
    #[inline(always)]
    fn record(&self, start: u32) -> (u32, &[[u8; 8]], &[Value]) {
        let (head, rest) = self.records[start as usize..].split_at(HEAD);
        let [result, length, first, end]: [u32; 4] = bytemuck::cast([head[0], head[1]]);
        (result, &rest[..length as usize], &self.values[first as usize..end as usize])
    }

    #[inline(always)]
    fn find(&mut self, hash: u32, key: &[[u8; 8]], values: &[Value]) -> Option<&Traced> {
        let is_it = |&(own, start): &(u32, u32)| {
            own == hash
                && matches!(self.record(start), (_, known, others) if known.iter().eq(key) && are_identical(others, values))
        };
        let start = self.index.find(widened(hash), is_it)?.1;
        let head = &mut self.records[start as usize];
        let [result, length]: [u32; 2] = bytemuck::cast(*head);
        (*head, self.debt) = (bytemuck::cast([result | RECENT, length]), self.debt.min(MOST_DEBT) - MISSES_PER_HIT);
        self.results.get((result & !RECENT) as usize)
    }

    fn place_of(&mut self, (value, provenance): (&Value, Provenance)) -> u32 {
        let common = match *value {
            Value::Truth(truth) => Some(&mut self.common[usize::from(truth)]),
            Value::Integer(n) => Some(&mut self.common[n as usize % 32]),
            _ => None,
        };
        if let Some(place) = common {
            if self.results.get(*place as usize).is_some_and(|known| known.0 == *value && known.1.is_just(provenance)) {
                return *place;
            }
            *place = self.results.len() as u32;
        }
        self.results.push((value.copy(), provenance));
        self.results.len() as u32 - 1
    }

    #[inline]
    fn insert(&mut self, hash: u32, key: &[[u8; 8]], values: &[Value], result: (&Value, Provenance)) {
        let (result, first) = (self.place_of(result), self.values.len() as u32);
        self.index.insert_unique(widened(hash), (hash, self.records.len() as u32), |known| widened(known.0));
        let head = [result | RECENT, key.len() as u32, first, first + values.len() as u32];
        self.records.extend_from_slice(&bytemuck::cast::<_, [[u8; 8]; HEAD]>(head));
        self.records.extend_from_slice(key);
        self.values.extend(values.iter().map(Value::copy));
    }
}

/// The results of one function, by arguments that no script can tell apart.
pub struct Memo {
    pub channel: usize,
    results: Mutex<Results>,
}

#[inline]
pub fn hash_of(arguments: &[Value]) -> u64 {
    match arguments {
        [Value::Graph(graph)] => FxBuildHasher.hash_one(graph.graph()),
        _ => FxBuildHasher.hash_one(arguments) ^ variant(arguments),
    }
}

impl Memo {
    /// Those that are still valid.
    #[inline(always)]
    fn results(&self, epoch: u64) -> MutexGuard<'_, Results> {
        let mut results = self.results.lock();
        if results.epoch != epoch {
            results.renew(epoch);
        }
        results
    }

    /// Drops what has not been used since the last time, and shows `keep` the values that stay.
    pub fn tidy(&self, dependencies: &Dependencies, keep: &mut dyn FnMut(&Value)) {
        let epoch = dependencies.epoch(self.channel);
        let mut results = self.results(epoch);
        let old = results.renew(epoch);
        for &(hash, start) in &old.index {
            let (place, key, values) = old.record(start);
            if place & RECENT != 0 {
                let ((result, provenance), start) = (&old.results[(place ^ RECENT) as usize], results.records.len());
                values.iter().chain([result]).for_each(&mut *keep);
                results.insert(hash, key, values, (result, *provenance));
                results.records[start] =
                    bytemuck::cast(bytemuck::cast::<_, [u32; 2]>(results.records[start]).map(|n| n & !RECENT));
            }
        }
    }
}

impl Cache for Memo {
    fn shed(&self) -> usize {
        drop(self.results.try_lock().map(|mut results| std::mem::take(&mut *results)));
        0
    }
}

type PrivateMemos = FxHashMap<usize, (Arc<Closure>, Arc<Memo>)>;

pub struct Dependencies {
    /// The channel of the innermost remembered call, as a mask, and how many such calls are in progress.
    current: u64,
    pub depth: usize,
    /// For each channel, those that have used its results.
    users: [u64; CHANNELS],
    epochs: [u64; CHANNELS],
    issued: usize,
    /// While a trace is made, the number of the statement in hand. Otherwise 0.
    pub statement: u32,
    /// Has one more reference for each closure that exists.
    pub closures: Arc<()>,
    /// Counts the changes to top-level variables.
    pub rebindings: u64,
    /// On a helper's thread, its own results by the address of the function.
    private: Option<PrivateMemos>,
    key: Key,
    limits: Arc<Limits>,
}

impl Dependencies {
    pub fn new(limits: &Arc<Limits>) -> Dependencies {
        let (current, depth, issued, statement, closures, private, key) = Default::default();
        Dependencies {
            current,
            depth,
            statement,
            users: [0; CHANNELS],
            epochs: [1; CHANNELS],
            issued,
            closures,
            rebindings: 1,
            private,
            key,
            limits: limits.clone(),
        }
    }

    /// For a thread that does nothing but search users' rulesets.
    pub fn for_helper(&self) -> Dependencies {
        let Dependencies { depth, epochs, rebindings, .. } = *self;
        Dependencies {
            current: 1 << RULESETS,
            depth,
            epochs,
            rebindings,
            private: Some(FxHashMap::default()),
            ..Dependencies::new(&self.limits)
        }
    }

    #[inline(always)]
    pub fn is_helper(&self) -> bool {
        self.private.is_some()
    }

    fn private_memo(&mut self, closure: &Arc<Closure>) -> Arc<Memo> {
        let mut memos = self.private.take().unwrap_or_default();
        // The functions that rules make as they run are soon gone.
        if memos.len() == memos.capacity() {
            memos.retain(|_, (closure, _)| Arc::strong_count(closure) > 1);
            memos.reserve(memos.len());
        }
        let memo =
            memos.entry(Arc::as_ptr(closure).addr()).or_insert_with(|| (closure.clone(), self.new_memo())).1.clone();
        self.private = Some(memos);
        memo
    }

    pub fn new_memo(&mut self) -> Arc<Memo> {
        self.issued += 1;

        let memo = Arc::new(Memo { channel: 1 + self.issued % (CHANNELS - 1), results: Mutex::default() });
        self.limits.register(Arc::<Memo>::downgrade(&memo));
        memo
    }

    #[inline]
    pub fn epoch(&self, channel: usize) -> u64 {
        self.epochs[channel]
    }

    /// Notes that the call in progress uses results from `channel`. If there is none, this is a new question.
    #[inline]
    pub fn uses(&mut self, channel: usize) {
        self.users[channel] |= self.current;
        if self.depth == 0 {
            self.limits.begin_question();
        }
    }

    /// Starts a remembered call. Pass the result to [`Dependencies::leave`].
    pub fn enter(&mut self, channel: usize) -> u64 {
        self.depth += 1;
        let always = u64::from(self.is_helper()) << RULESETS;
        std::mem::replace(&mut self.current, 1 << channel | always)
    }

    pub fn leave(&mut self, outer: u64) {
        self.depth -= 1;
        self.current = outer;
    }

    /// The value of a variable that was made with so many remembered calls in progress.
    #[inline(always)]
    pub fn look_at<'a>(&self, variable: &'a mut Variable, born: usize) -> &'a Value {
        if self.depth > born {
            variable.watchers |= self.current;
        }
        if self.statement != 0 {
            variable.usage.is_input |= variable.usage.bound_in == 0;
        }
        &variable.value
    }

    /// Gives a variable a value, and returns the old one.
    #[inline]
    pub fn write(&mut self, variable: &mut Variable, value: Value, provenance: Provenance) -> Value {
        if variable.watchers != 0 {
            self.forget(variable.watchers);
        }
        (variable.watchers, variable.provenance, variable.usage.bound_in) = (0, provenance, self.statement);
        variable.replace(value)
    }

    /// Forgets what is known of the positions of users' rulesets.
    pub fn forget_rulesets(&mut self) {
        self.forget(1 << RULESETS);
    }

    fn forget(&mut self, mut stale: u64) {
        let mut done = 0u64;
        while stale & !done != 0 {
            let channel = (stale & !done).trailing_zeros() as usize;
            self.epochs[channel] += 1;
            done |= 1 << channel;
            stale |= self.users[channel];
        }
    }
}
