//! Dropping values of any depth on a bounded stack. A value that has just filled memory leaves no room to recurse.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;

const LEVELS_AT_ONCE: usize = 48;

thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
    static HAS_PUT_OFF: Cell<bool> = const { Cell::new(false) };
    /// Empty between drops. It has no destructor, so that it outlasts whatever else a thread owns.
    static PUT_OFF: ManuallyDrop<RefCell<Vec<Box<dyn Any>>>> = const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

/// Drops the contents of something that can nest. Parts that lie too deep wait for the outermost drop.
#[inline]
pub fn dispose<T: Any>(contents: T) {
    let depth = DEPTH.get();
    if depth == LEVELS_AT_ONCE {
        HAS_PUT_OFF.set(true);
        return PUT_OFF.with(|waiting| waiting.borrow_mut().push(Box::new(contents)));
    }
    DEPTH.set(depth + 1);
    drop(contents);
    while depth == 0 && HAS_PUT_OFF.take() {
        drop(PUT_OFF.with(|waiting| waiting.take()));
    }
    DEPTH.set(depth);
}
