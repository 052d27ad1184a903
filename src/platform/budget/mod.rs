//! The one hook through which interruptions, time limits and memory limits reach every long computation.

mod disposal;
mod memory;
mod stack;

use crate::platform::disk_cache::{DiskCache, Writer};
use crate::platform::host::{Host, Progress};
use parking_lot::Mutex;
use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

pub use disposal::dispose;
pub use memory::{CACHE_PARTS, Cache};
pub use stack::{with_stack, with_stack_of};

/// Why a computation stopped without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Interrupted,
    Timeout,
    Memory,
    TooDeep,
    GameTooLong,
    NumberTooLarge,
    TooManyOptions,
    GrundyTooLarge,
    TextTooLong,
    /// For a heat map.
    TooLargeForTex,
    StoreFull,
    /// For a misère form.
    HeapTooLarge,
    GraphTooLarge,
    /// A sum in a loopy game has too many parts.
    SumTooLong,
    /// For the solver of Strings and Coins.
    TooManyChains,
    /// In a number made from ω.
    TooManyTerms,
    /// A heap is too large to tabulate, and its game has no proved period.
    NoPeriod,
    /// A search gave way to another thread or strategy. It never reaches the user.
    Superseded,
}

pub type Computed<T> = Result<T, Halt>;

const STEPS_BETWEEN_POLLS: i32 = 2048;
const BITS_PER_STEP: usize = 128;
/// Work that cannot be stopped is not started with less time than this left, as in a preview at the prompt.
const TIME_TO_DETACH: Duration = Duration::from_millis(25);
const GRACE: Duration = Duration::from_millis(500);
/// Memory is looked at, and progress reported, after this long or this many polls, whichever is sooner.
const REVIEW_INTERVAL: Duration = Duration::from_millis(4);
const POLLS_BETWEEN_REVIEWS: u32 = 64;

/// The limits that all threads of a session share.
pub struct Limits {
    pub host: Arc<dyn Host>,
    pub interrupt: Arc<AtomicBool>,
    /// By the host's clock.
    deadline: Mutex<Option<Duration>>,
    memory: memory::Account,
    positions: AtomicU64,
    disk_cache: Mutex<Option<Arc<DiskCache>>>,
    /// Spares the lock, which every small question would take.
    has_disk_cache: AtomicBool,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits::new(crate::platform::host::usual())
    }
}

impl Limits {
    pub fn new(host: Arc<dyn Host>) -> Limits {
        let (interrupt, deadline, memory, positions, disk_cache, has_disk_cache) = Default::default();
        Limits { host, interrupt, deadline, memory, positions, disk_cache, has_disk_cache }
    }

    #[inline]
    pub fn has_disk_cache(&self) -> bool {
        cfg!(feature = "native") && self.has_disk_cache.load(Relaxed)
    }

    #[inline]
    pub fn disk_cache(&self) -> Option<Arc<DiskCache>> {
        self.has_disk_cache().then(|| self.disk_cache.lock().clone())?
    }

    #[cfg(feature = "native")]
    pub fn set_disk_cache(&self, cache: DiskCache) {
        let cache = Arc::new(cache);
        self.register(Arc::<DiskCache>::downgrade(&cache));
        *self.disk_cache.lock() = Some(cache);
        self.has_disk_cache.store(true, Relaxed);
    }

    /// Allows so much time from now. Returns what was left before.
    pub fn allow(&self, time: Option<Duration>) -> Option<Duration> {
        let now = self.host.now();
        let old = std::mem::replace(&mut *self.deadline.lock(), time.and_then(|time| now.checked_add(time)));
        old.map(|deadline| deadline.saturating_sub(now))
    }

    /// Does some work with another deadline, which is made from the present one and the time.
    pub fn with_deadline<T>(
        &self,
        other: impl FnOnce(Option<Duration>, Duration) -> Option<Duration>,
        work: impl FnOnce() -> T,
    ) -> T {
        let outer = *self.deadline.lock();
        *self.deadline.lock() = other(outer, self.host.now());
        let done = work();
        *self.deadline.lock() = outer;
        done
    }

    /// Does a little more work after the time is up or an interruption has come, which then holds again.
    pub fn despite_stop<T>(&self, work: impl FnOnce() -> T) -> T {
        let was_interrupted = self.interrupt.swap(false, Relaxed);
        let done = self.with_deadline(|_, now| Some(now + GRACE), work);
        self.interrupt.fetch_or(was_interrupted, Relaxed);
        done
    }

    /// Whether the time will be up so long from now.
    pub fn is_late(&self, margin: Duration) -> bool {
        self.deadline.lock().is_some_and(|deadline| self.host.now() + margin >= deadline)
    }
}

/// One thread's view of the limits. Counting a step is a decrement; the clock is read only now and then.
pub struct Budget {
    limits: Arc<Limits>,
    steps_left: Cell<i32>,
    positions: Cell<u64>,
    /// How many cells of a table are finished, and how many it has.
    pub cells: Cell<Option<[usize; 2]>>,
    /// The time of the last review, and the polls since.
    reviewed: Cell<(Duration, u32)>,
    has_reviewed: Cell<bool>,
    polls: Cell<u64>,
    /// When the statement began, on the thread that runs it and so reports its progress.
    began: Cell<Option<Duration>>,
    /// Has one more reference for each piece of stack in use.
    stack_segments: Arc<()>,
    pub writer: Writer,
    /// Interrupts this thread alone.
    stop: RefCell<Option<Arc<AtomicBool>>>,
}

impl Default for Budget {
    fn default() -> Self {
        Budget::new(Arc::default())
    }
}

impl Budget {
    pub fn new(limits: Arc<Limits>) -> Self {
        let (positions, cells, reviewed, has_reviewed, polls, began, stack_segments, stop) = Default::default();
        let (steps_left, writer) = (Cell::new(STEPS_BETWEEN_POLLS), Writer::default());
        Budget {
            limits,
            steps_left,
            positions,
            cells,
            reviewed,
            has_reviewed,
            polls,
            began,
            stack_segments,
            writer,
            stop,
        }
    }

    pub fn limits(&self) -> &Arc<Limits> {
        &self.limits
    }

    pub fn stop_on(&self, flag: Option<Arc<AtomicBool>>) {
        self.stop.replace(flag);
    }

    /// Starts the counts that are kept for each statement, and the reports of its progress.
    pub fn begin_statement(&self) {
        self.positions.set(0);
        self.limits.positions.store(0, Relaxed);
        self.limits.begin_question();
        self.began.set(Some(self.limits.host.now()));
    }

    pub fn end_statement(&self) {
        self.began.set(None);
        self.writer.hand_over();
        self.limits.disk_cache().inspect(|cache| cache.flush());
        self.limits.host.progress(None);
    }

    /// Counts one small step of work.
    #[inline]
    pub fn tick(&self) -> Computed<()> {
        self.spend(1)
    }

    /// Counts one, and says whether the next must be counted in a way that can fail.
    #[inline]
    pub fn is_due(&self) -> bool {
        self.steps_left.set((self.steps_left.get() - 1).max(0));
        self.steps_left.get() == 0
    }

    /// Counts work worth about `steps` small steps.
    #[inline]
    pub fn spend(&self, steps: usize) -> Computed<()> {
        let left = self.steps_left.get() - steps.min(STEPS_BETWEEN_POLLS as usize + 1) as i32;
        self.steps_left.set(left);
        if left < 0 { self.poll() } else { Ok(()) }
    }

    /// Counts a pass over so many bits by code that cannot fail. The next step then notices a limit.
    #[inline]
    pub fn note_bits(&self, bits: usize) {
        self.steps_left
            .set((self.steps_left.get() - (bits / BITS_PER_STEP).min(STEPS_BETWEEN_POLLS as usize) as i32).max(0));
    }

    /// About how many steps have been counted. It never falls.
    #[inline]
    pub fn steps(&self) -> u64 {
        (self.polls.get() + 1) * STEPS_BETWEEN_POLLS as u64 - self.steps_left.get().max(0) as u64
    }

    /// Counts one searched position, for the progress line.
    #[inline]
    pub fn count_position(&self) {
        self.positions.set(self.positions.get() + 1);
    }

    /// Asks, before a single large allocation, whether it fits.
    #[inline]
    pub fn reserve(&self, bytes: usize) -> Computed<()> {
        if bytes >= 1 << 20 {
            self.has_reviewed.set(true);
            self.limits.make_room(bytes)?;
        }
        self.spend(bytes / 64)
    }

    /// Asks before `more` items of `size` bytes are added to a buffer that doubles when it is full.
    #[inline]
    pub fn reserve_growth(&self, length: usize, capacity: usize, more: usize, size: usize) -> Computed<()> {
        self.reserve(size * if length + more > capacity { more.max(2 * capacity - length) } else { more })
    }

    #[cold]
    pub fn poll(&self) -> Computed<()> {
        self.polls.set(self.polls.get() + 1);
        self.steps_left.set(STEPS_BETWEEN_POLLS);
        if self.limits.interrupt.load(Relaxed) || self.stop.borrow().as_ref().is_some_and(|stop| stop.load(Relaxed)) {
            return Err(Halt::Interrupted);
        }
        if self.limits.is_late(Duration::ZERO) {
            return Err(Halt::Timeout);
        }
        let (now, (last, polls)) = (self.limits.host.now(), self.reviewed.get());
        if now.saturating_sub(last) < REVIEW_INTERVAL && polls < POLLS_BETWEEN_REVIEWS {
            self.reviewed.set((last, polls + 1));
            return Ok(());
        }
        self.reviewed.set((now, 0));
        self.has_reviewed.set(true);
        self.writer.hand_over();
        self.limits.disk_cache().inspect(|cache| cache.flush_if_due(now));
        let searched = self.positions.take();
        let positions = self.limits.positions.fetch_add(searched, Relaxed) + searched;
        if let Some(began) = self.began.get() {
            let progress = Progress {
                positions,
                cells: self.cells.get(),
                elapsed: now.saturating_sub(began),
                memory: self.limits.used_memory(),
            };
            self.limits.unmetered(|| self.limits.host.progress(Some(progress)));
        }
        self.limits.make_room(0)
    }

    /// Whether memory has been looked at since this was last asked.
    #[inline]
    pub fn take_review(&self) -> bool {
        self.has_reviewed.take()
    }

    /// Runs work that cannot poll, such as one huge multiplication, on a thread that is abandoned on a halt.
    pub fn detached<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Computed<T> {
        let result = Arc::new(Mutex::new(None));
        let place = result.clone();
        self.wait_for(Box::new(move || *place.lock() = Some(work())))?;
        result.lock().take().ok_or(Halt::Memory)
    }

    fn wait_for(&self, work: Box<dyn FnOnce() + Send>) -> Computed<()> {
        if self.limits.is_late(TIME_TO_DETACH) {
            return Err(Halt::Timeout);
        }
        let ((sender, receiver), limits) = (mpsc::channel(), self.limits.clone());
        self.limits.host.spawn(Box::new(move || {
            limits.metered(work);
            sender.send(()).ok();
        }));
        // A host with no threads has done the work by now, and may have no way to wait.
        let mut received = receiver.try_recv().map_err(|_| mpsc::RecvTimeoutError::Timeout);
        loop {
            match received {
                Ok(()) => return Ok(()),
                Err(mpsc::RecvTimeoutError::Timeout) => self.poll()?,
                Err(mpsc::RecvTimeoutError::Disconnected) => return Err(Halt::Memory),
            }
            received = receiver.recv_timeout(REVIEW_INTERVAL);
        }
    }
}
