//! An array of words that many threads read without a lock.

use crate::platform::budget::{Computed, Halt};
use crate::platform::concurrent_map::zeroed_words;
use parking_lot::Mutex;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64};

const CHUNK_BITS: u32 = 18;
const CHUNK_WORDS: usize = 1 << CHUNK_BITS;
const CHUNKS: usize = 1 << (32 - CHUNK_BITS);

type Chunk = [AtomicU64; CHUNK_WORDS];

pub struct Arena {
    /// Each is null, or owns a box that only `free` gives up. Zeroed memory is a table of nulls, so start-up touches one
    /// page of it, where filling a table of `OnceLock`s would touch a hundred.
    chunks: Box<[AtomicPtr<Chunk>; CHUNKS]>,
    room: Mutex<Room>,
}

struct Room {
    /// All words from here on are free.
    used: usize,
    /// Free stretches below that, each within a chunk, the lowest last.
    gaps: Vec<Range<u32>>,
}

impl Arena {
    /// Address 0 is reserved, and reads as zero.
    pub fn new() -> Arena {
        let chunks: Box<[AtomicPtr<Chunk>; CHUNKS]> = bytemuck::zeroed_box();
        chunks[0].store(Box::into_raw(bytemuck::zeroed_box()), Release);
        Arena { chunks, room: Mutex::new(Room { used: 1, gaps: Vec::new() }) }
    }

    pub fn words_used(&self) -> usize {
        self.room.lock().used
    }

    /// From `least` to `most` free words that lie in one chunk.
    pub fn claim(&self, least: usize, most: usize) -> Computed<Range<u32>> {
        let mut room = self.room.lock();
        // Gaps that are too small wait for the next collection.
        while room.gaps.last().is_some_and(|gap| gap.len() < least) {
            room.gaps.pop();
        }
        let (start, length) = match room.gaps.last() {
            Some(gap) => (gap.start as usize, most.min(gap.len())),
            None if room.used % CHUNK_WORDS + most <= CHUNK_WORDS => (room.used, most),
            None => (room.used.next_multiple_of(CHUNK_WORDS), most),
        };
        // The last chunk stays unused, so that no game's word collides with a table's markers.
        let chunk = self.chunks[..CHUNKS - 1].get(start >> CHUNK_BITS).ok_or(Halt::StoreFull)?;
        if chunk.load(Acquire).is_null() {
            let words = zeroed_words(CHUNK_WORDS)?.try_into().expect("that many were made");
            chunk.store(Box::into_raw(words), Release);
        }
        let end = start + length;
        match room.gaps.last_mut() {
            Some(gap) => gap.start = end as u32,
            None => room.used = end,
        }
        Ok(start as u32..end as u32)
    }

    /// Frees all words but those of the records, which are in order.
    pub fn keep_only(&mut self, records: &[Range<u32>]) {
        let Room { used, gaps } = self.room.get_mut();
        for (index, chunk) in self.chunks.iter_mut().enumerate().take(used.div_ceil(CHUNK_WORDS)) {
            let first = |index: usize| records.partition_point(|record| (record.start as usize) < index * CHUNK_WORDS);
            let inside = &records[first(index)..first(index + 1)];
            if inside.is_empty() && index > 0 {
                free(chunk);
            }
        }
        (*used, *gaps) = (1, Vec::new());
        for record in records {
            while *used < record.start as usize {
                let end = (*used + 1).next_multiple_of(CHUNK_WORDS).min(record.start as usize);
                gaps.push(*used as u32..end as u32);
                *used = end;
            }
            *used = record.end as usize;
        }
        gaps.reverse();
    }

    /// The words from a claimed address to the end of its chunk.
    #[inline]
    pub fn at(&self, address: u32) -> &[AtomicU64] {
        // SAFETY: a pointer that is not null is to a live chunk, and freeing that takes the arena exclusively.
        let chunk = unsafe { self.chunks[(address >> CHUNK_BITS) as usize].load(Acquire).as_ref() };
        &chunk.expect("an address comes from a claim")[address as usize % CHUNK_WORDS..]
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        self.chunks.iter_mut().take(self.room.get_mut().used.div_ceil(CHUNK_WORDS)).for_each(free);
    }
}

fn free(chunk: &mut AtomicPtr<Chunk>) {
    let words = std::mem::take(chunk).into_inner();
    if !words.is_null() {
        // SAFETY: it came from `Box::into_raw`, its only copy has just been taken, and no reader has the arena.
        drop(unsafe { Box::from_raw(words) });
    }
}
