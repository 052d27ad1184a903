//! Any bytes, as a file to be parsed.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| cgt_lang::fuzzing::parse(bytes));
