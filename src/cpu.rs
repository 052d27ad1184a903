//! Using the instructions that this processor has, so that a plain `cargo install` gets the speed.

/// Runs `work` compiled for AVX2 and the bit-counting instructions where the processor has them, and portably elsewhere.
/// Only what is inlined into `work` gains, so mark the closure and its hot callees `#[inline(always)]`.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn accelerated<T, F: FnOnce() -> T>(work: F) -> T {
    work()
}
