//! Damage to the files of a cache, which must change no answer.
#![no_main]

use cgt_lang::fuzzing;
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;
use tempfile::TempDir;

/// Each is just hard enough to be kept, and is kept in a way of its own.
const QUESTIONS: &[&str] = &[
    "domineering(4, 4)",
    "grundy(cram(5, 5))",
    "outcome(domineering(6, 6))",
    "left_score(dots_and_boxes(2, 3))",
    "ruleset r(n); moves = [r(a) + r(n - 2 - a) for a in 0..n - 2]; end; grundy(r(250))",
    "ruleset s(n); left = [s(n - k) for k in [1, 4] if k <= n]; right = [s(n - 3) for k in [3] if k <= n]; end; mean(s(60))",
    "grundy(octal(\"0.007\")(5000))",
];

/// A cache in which one question has been answered.
struct Filled {
    folder: TempDir,
    answers: Vec<String>,
    files: Vec<(PathBuf, Vec<u8>)>,
}

fn files_in(folder: &TempDir) -> Vec<PathBuf> {
    let inside = |path: PathBuf| fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
    inside(folder.path().into()).flat_map(inside).collect()
}

static CACHES: LazyLock<Vec<Filled>> = LazyLock::new(|| {
    let fill = |question: &&str| {
        let folder = TempDir::new().unwrap();
        let answers = fuzzing::with_cache(folder.path(), question);
        let mut files: Vec<_> = files_in(&folder).into_iter().map(|it| (it.clone(), fs::read(it).unwrap())).collect();
        files.sort();
        assert!(!files.is_empty(), "nothing was kept of {question}");
        Filled { folder, answers, files }
    };
    QUESTIONS.iter().map(fill).collect()
});

/// In one file, a stretch is replaced by a stretch of another, and then by some bytes.
type Damage<'a> = ([u8; 2], [u16; 4], &'a [u8]);

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<Damage>)| {
    let choice = usize::from(input.0) % QUESTIONS.len();
    let Filled { folder, answers, files } = &CACHES[choice];
    let mut damaged = files.clone();
    for (places, [start, length, other_start, other_length], bytes) in input.1 {
        let [file, other] = places.map(|place| usize::from(place) % files.len());
        let stretch = |whole: &[u8], start: u16, length: u16| {
            let start = usize::from(start) % (whole.len() + 1);
            start..whole.len().min(start + usize::from(length))
        };
        let (file, other) = (&mut damaged[file].1, &files[other].1);
        let new = other[stretch(other, other_start, other_length)].iter().chain(bytes);
        file.splice(stretch(file, start, length), new.copied());
    }
    files_in(folder).into_iter().for_each(|path| fs::remove_file(path).unwrap());
    damaged.into_iter().for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
    assert_eq!(fuzzing::with_cache(folder.path(), QUESTIONS[choice]), *answers);
});
