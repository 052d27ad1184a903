//! The cache's files. A topic has a folder, in which each process appends to a file of its own.
//!
//! A file is a row of blocks: a length of 4 bytes, a checksum of 8, and whole entries. Reading stops at the first block that is
//! cut off or damaged. The checksum is seeded with the topic, so a file that has been moved counts as damaged.

use super::Fingerprint;
use crate::platform::budget::{Budget, Computed};
use crate::platform::support::sort::sort_by_key;
use rustc_hash::FxHashMap;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use xxhash_rust::xxh3::xxh3_64_with_seed;

const EXTENSION: &str = "cgt-cache";
/// A file is at most one part in so many of the size limit, and so is what a process writes between trimmings.
const PARTS: u64 = 16;
const LARGEST_FILE: u64 = 16 << 20;
/// About what a file system takes for a file, besides its bytes.
const BYTES_PER_FILE: u64 = 4096;

pub struct Folder {
    path: PathBuf,
    pub size: u64,
    /// What may be written before the folder is looked at again.
    room: u64,
    /// The file in hand for each topic, and its length.
    files: FxHashMap<Fingerprint, (PathBuf, u64)>,
    /// The child of a fork must not append to its parent's files.
    process: u32,
}

/// One of the cache's files.
#[derive(Clone)]
struct Listed {
    path: PathBuf,
    length: u64,
    used: SystemTime,
}

fn listing(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn files_in(place: &Path) -> impl Iterator<Item = Listed> + use<> {
    listing(place).filter_map(|entry| {
        let (path, about) = (entry.path(), entry.metadata().ok().filter(fs::Metadata::is_file)?);
        let used = about.modified().ok()?;
        (path.extension()? == EXTENSION).then_some(Listed { path, length: about.len(), used })
    })
}

fn checksum(topic: Fingerprint, entries: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(entries, topic as u64).to_le_bytes()
}

/// The entries in each sound block at the start of a file.
pub(super) fn blocks(mut file: &[u8], topic: Fingerprint) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (length, rest) = file.split_first_chunk()?;
        let (sum, rest) = rest.split_first_chunk()?;
        let entries;
        (entries, file) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        (*sum == checksum(topic, entries)).then_some(entries)
    })
}

/// The entries of a topic, the latest files first, up to `most` bytes.
pub fn read(place: &Path, topic: Fingerprint, most: usize, budget: &Budget) -> Computed<Vec<u8>> {
    let (mut files, mut entries, mut bytes) = (files_in(place).collect::<Vec<_>>(), Vec::new(), Vec::new());
    sort_by_key(&mut files, |file| std::cmp::Reverse(file.used));
    entries.reserve_exact(files.iter().map(|file| file.length).sum::<u64>().min(most as u64) as usize);
    let now = SystemTime::now();
    for Listed { path, .. } in files {
        budget.poll()?;
        let Ok(file) = File::open(&path) else { continue };
        bytes.clear();
        drop(file.take((most - entries.len()) as u64).read_to_end(&mut bytes));
        blocks(&bytes, topic).for_each(|block| entries.extend_from_slice(block));
        drop(File::options().append(true).open(&path).and_then(|file| file.set_modified(now)));
    }
    Ok(entries)
}

impl Folder {
    pub fn open(path: &Path, size: u64) -> io::Result<Folder> {
        match fs::create_dir_all(path) {
            Err(error) if !matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded) => Err(error),
            _ => {
                Ok(Folder { path: std::path::absolute(path)?, size, room: 0, files: FxHashMap::default(), process: 0 })
            }
        }
    }

    pub fn place_of(&self, topic: Fingerprint) -> PathBuf {
        self.path.join(format!("{topic:032x}"))
    }

    pub fn append(&mut self, topic: Fingerprint, entries: &[u8]) {
        let Ok(length) = u32::try_from(entries.len()) else { return };
        let head = [&length.to_le_bytes()[..], &checksum(topic, entries)].concat();
        let (length, part) = ((head.len() + entries.len()) as u64, self.size / PARTS);
        if length + BYTES_PER_FILE > self.size {
            return;
        }
        if std::mem::replace(&mut self.process, std::process::id()) != self.process {
            self.files.clear();
        }
        let known = self.files.remove(&topic).filter(|(_, before)| before + length <= part.min(LARGEST_FILE));
        let cost = length + if known.is_some() { 0 } else { BYTES_PER_FILE };
        if cost > self.room {
            self.room = part.max(cost);
            self.trim(self.size - self.room);
        }
        self.room -= cost;
        let (place, name) = (self.place_of(topic), RandomState::new().hash_one(self.process));
        let (path, before) = known.unwrap_or_else(|| (place.join(format!("{name:016x}.{EXTENSION}")), 0));
        let file = fs::create_dir_all(place).and_then(|()| File::options().create(true).append(true).open(&path));
        // Nothing could be read after half a block, so a failure leads to a new file.
        if file.and_then(|mut file| file.write_all(&head).and_then(|()| file.write_all(entries))).is_ok() {
            self.files.insert(topic, (path, before + length));
        }
    }

    /// Deletes the files that were used longest ago, until so many bytes are left. Whatever else is in the folder stays.
    fn trim(&self, size: u64) {
        let is_topic = |entry: &fs::DirEntry| {
            entry.file_name().to_str().is_some_and(|name| name.len() == 32 && u128::from_str_radix(name, 16).is_ok())
        };
        let mut files: Vec<_> = listing(&self.path).filter(is_topic).flat_map(|it| files_in(&it.path())).collect();
        sort_by_key(&mut files, |file| std::cmp::Reverse(file.used));
        let mut total = 0;
        for Listed { path, length, .. } in files {
            total += length + BYTES_PER_FILE;
            if total > size && fs::remove_file(&path).is_ok() {
                drop(path.parent().map(fs::remove_dir));
            }
        }
    }
}
