//! Using the instructions that this processor has, so that a plain `cargo install` gets the speed.

/// Runs `work` compiled for AVX2 and the bit-counting instructions where the processor has them, and portably elsewhere.
/// Only what is inlined into `work` gains, so mark the closure and its hot callees `#[inline(always)]`.
/// A browser optimises a function only for its next call, so there the work must not be inlined into a long loop.
#[cfg_attr(target_family = "wasm", inline(never))]
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn accelerated<T, F: FnOnce() -> T>(work: F) -> T {
    work()
}

/// The same for work whose loops the compiler vectorises. Those gain again from AVX-512, which counts bits in every lane.
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512bw+avx512dq+avx512cd+avx512vpopcntdq+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt",
))]
pub fn vectorised<T, F: FnOnce() -> T>(work: F) -> T {
    work()
}

/// Asks the processor to fetch what will soon be read, so that several cache misses overlap.
/// `docs/performance.md` has the measured gain.
#[inline]
pub fn prefetch<T>(address: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no effect on the program, and every x86-64 processor has the instruction.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(address).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
