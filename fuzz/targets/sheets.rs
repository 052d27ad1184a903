//! A sheet, and then its answers, each after a `@`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let pieces: Vec<&str> = text.split('@').collect();
    cgt_lang::fuzzing::mark(pieces[0], &pieces[1..]);
});
