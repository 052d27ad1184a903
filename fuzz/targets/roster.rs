//! A class's roster. The first byte picks the file's ending, and whether a column is named.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [choice, rest @ ..] = bytes else { return };
    let columns = if choice & 4 == 0 { Vec::new() } else { vec!["Name".into()] };
    cgt_lang::fuzzing::read_roster(["a.txt", "a.csv", "a.tsv", "a.json"][usize::from(choice % 4)], rest, &columns);
});
