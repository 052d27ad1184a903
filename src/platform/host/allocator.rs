//! Counting what each thread allocates, so that a session can tell its own memory from its program's.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::OnceLock;

/// The system's allocator, with a count for each thread. With it, each session's limit on memory is exact. Without it,
/// a [`NativeHost`](crate::NativeHost) goes by how the process grows while the session works.
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: cgt_lang::Allocator = cgt_lang::Allocator;
/// # fn main() {}
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Allocator;

thread_local! {
    // Neither has a destructor, so they can be used at any time, and using them allocates nothing.
    static BALANCE: Cell<isize> = const { Cell::new(0) };
    static IS_REFUSAL_HANDLED: Cell<bool> = const { Cell::new(false) };
}

/// It cannot unwind, as an allocator must not.
type LastResort = extern "C" fn() -> !;

static ON_REFUSAL: OnceLock<LastResort> = OnceLock::new();

/// Says how the program is to end if the system refuses memory. By default it aborts.
#[cfg(feature = "cli")]
pub fn on_refusal(end: LastResort) {
    ON_REFUSAL.get_or_init(|| end);
}

/// Makes an allocation that copes with a refusal, so that the program does not end for it.
pub fn handling_refusal<T>(allocate: impl FnOnce() -> T) -> T {
    IS_REFUSAL_HANDLED.set(true);
    let allocated = allocate();
    IS_REFUSAL_HANDLED.set(false);
    allocated
}

pub(super) fn balance() -> isize {
    BALANCE.get()
}

/// What a block takes, with the word and the rounding that allocators add.
#[inline(always)]
fn cost(size: usize) -> isize {
    (size.wrapping_add(23) & !15).cast_signed()
}

/// Takes account of a block of this size, which takes the place of one that cost so much.
#[inline(always)]
fn counted(memory: *mut u8, size: usize, old_cost: isize) -> *mut u8 {
    if memory.is_null() {
        refused();
        return memory;
    }
    BALANCE.set(BALANCE.get().wrapping_add(cost(size).wrapping_sub(old_cost)));
    #[cfg(all(target_os = "linux", feature = "native"))]
    if size >= 4 << 20 {
        ask_for_huge_pages(memory, size);
    }
    memory
}

/// A large block is mostly a table that is read at random, where small pages cost a miss in the TLB at each look-up.
#[cfg(all(target_os = "linux", feature = "native"))]
#[cold]
fn ask_for_huge_pages(memory: *mut u8, size: usize) {
    // SAFETY: this only reads a constant of the system.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) }.max(1) as usize;
    // The block's header is taken in too, as a mapping that is split cannot grow in place.
    let before = memory.addr() % page;
    // SAFETY: this advice changes no byte and no permission, and it may fail. The gain is in docs/performance.md.
    unsafe { libc::madvise(memory.wrapping_sub(before).cast(), before + size, libc::MADV_HUGEPAGE) };
}

#[cold]
fn refused() {
    if let Some(end) = ON_REFUSAL.get().filter(|_| !IS_REFUSAL_HANDLED.get()) {
        end();
    }
}

// SAFETY: each method passes its arguments unchanged to `System`, whose contract is the caller's own, and returns its
// result. Nothing else here allocates or unwinds. Without this, a session cannot tell its memory from the process's,
// and a refused allocation aborts with status 134.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        counted(unsafe { System.alloc(layout) }, layout.size(), 0)
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        counted(unsafe { System.alloc_zeroed(layout) }, layout.size(), 0)
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        counted(unsafe { System.realloc(memory, layout, size) }, size, cost(layout.size()))
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        BALANCE.set(BALANCE.get().wrapping_sub(cost(layout.size())));
        unsafe { System.dealloc(memory, layout) }
    }
}
