//! Hashing of words, fingerprints, and equality and hashing for values behind `dyn`.

use rustc_hash::FxBuildHasher;
use std::any::Any;
use std::hash::{BuildHasher, Hash};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

/// Every type with `Eq` and `Hash` has this.
pub trait Identity: Any {
    fn same(&self, other: &dyn Any) -> bool;
    fn digest(&self) -> u64;
}

impl<T: Any + Eq + Hash> Identity for T {
    fn same(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn digest(&self) -> u64 {
        FxBuildHasher.hash_one(self)
    }
}

/// A hash in which every bit depends on every word.
#[inline]
pub fn hash_words(words: &[u64]) -> u64 {
    words.iter().fold(0x243f_6a88_85a3_08d3, |hash: u64, &word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        ((product >> 64) as u64 ^ product as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
    })
}

/// A hash of 128 bits, which is the same in every run. Among 2^32 of them, two agree by chance less than once in 2^64 times.
pub type Fingerprint = u128;

/// The type's `Hash` must look at all that its `Eq` does, and at no address.
pub fn fingerprint(thing: &(impl Hash + ?Sized)) -> Fingerprint {
    let mut hasher = Xxh3::new();
    thing.hash(&mut hasher);
    hasher.digest128()
}

#[inline]
pub fn fingerprint_of_bytes(bytes: &[u8]) -> Fingerprint {
    xxh3_128(bytes)
}
