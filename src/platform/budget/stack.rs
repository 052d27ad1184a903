//! Recursion of any depth, on pieces of stack that are added as they are needed.

use super::{Budget, Computed, Halt, Limits};
use std::sync::Arc;

const RED_ZONE: usize = 256 << 10;
const SEGMENT: usize = 4 << 20;
const MAX_SEGMENTS: usize = 384;

/// Leave to use one more piece of stack.
pub struct StackSegment {
    limits: Arc<Limits>,
    _counted: Arc<()>,
}

impl Budget {
    /// Runs one level of a recursion, moving to a fresh piece of stack when this one is nearly used up.
    #[inline]
    pub fn deeper<T, E: From<Halt>>(&self, level: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        self.tick()?;
        if self.has_stack() { level() } else { self.more_stack()?.run(level) }
    }

    #[inline]
    pub fn has_stack(&self) -> bool {
        has_left(RED_ZONE) && self.host_has_stack()
    }

    #[inline]
    fn host_has_stack(&self) -> bool {
        !cfg!(target_family = "wasm") || self.limits.host.has_stack()
    }

    #[cold]
    pub fn more_stack(&self) -> Computed<StackSegment> {
        if Arc::strong_count(&self.stack_segments) > MAX_SEGMENTS || !self.host_has_stack() {
            return Err(Halt::TooDeep);
        }
        self.reserve(SEGMENT)?;
        if !can_map(SEGMENT) {
            return Err(Halt::Memory);
        }
        Ok(StackSegment { limits: self.limits.clone(), _counted: self.stack_segments.clone() })
    }
}

impl StackSegment {
    #[inline]
    pub fn run<T>(self, level: impl FnOnce() -> T) -> T {
        self.limits.charge(SEGMENT.cast_signed());
        let result = on_stack(SEGMENT, level);
        self.limits.charge(-SEGMENT.cast_signed());
        result
    }
}

/// Runs one level of a recursion that cannot fail, such as a drop or a hash, with enough stack.
#[inline]
pub fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    if has_left(RED_ZONE / 2) {
        return level();
    }
    if !can_map(SEGMENT) {
        // With no way to return an error, this ends as any refused allocation does: in the program, with a report.
        std::hint::black_box(Vec::<u8>::with_capacity(isize::MAX.cast_unsigned()));
    }
    on_stack(SEGMENT, level)
}

/// Runs code that cannot grow its own stack on one of this size, if the system allows.
pub fn with_stack_of<T>(bytes: usize, work: impl FnOnce() -> T) -> Option<T> {
    can_map(bytes).then(|| on_stack(bytes, work))
}

#[inline]
fn has_left(bytes: usize) -> bool {
    stacker::remaining_stack().is_some_and(|left| left > bytes)
}

/// The work is passed as `dyn`, so that `stacker` is compiled once and not for every recursion.
#[cold]
#[inline(never)]
fn on_stack<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    fn grow(bytes: usize, work: &mut dyn FnMut()) {
        stacker::grow(bytes, work);
    }
    let (mut work, mut result) = (Some(work), None);
    grow(bytes, &mut || result = work.take().map(|work| work()));
    result.expect("stacker calls the work")
}

/// `stacker` panics if the system refuses it, so this is asked first, with a margin for what other threads take.
fn can_map(bytes: usize) -> bool {
    #[cfg(feature = "native")]
    return crate::platform::host::native::can_map(bytes + SEGMENT);
    #[cfg(not(feature = "native"))]
    return crate::platform::host::handling_refusal(|| Vec::<u8>::new().try_reserve_exact(bytes).is_ok());
}
