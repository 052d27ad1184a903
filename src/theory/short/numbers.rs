//! The numbers that do not fit in a word. Each has an index, which stays its own for as long as it is kept.

use crate::theory::number::RBig;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

#[derive(Default)]
pub struct Numbers {
    by_index: Vec<RBig>,
    indices: HashTable<u32>,
    vacant: Vec<u32>,
}

impl Numbers {
    pub fn get(&self, index: u32) -> &RBig {
        &self.by_index[index as usize]
    }

    pub fn index_of(&mut self, x: &RBig) -> u32 {
        let Numbers { by_index, indices, vacant } = self;
        let hash = FxBuildHasher.hash_one(x);
        if let Some(&index) = indices.find(hash, |&index| by_index[index as usize] == *x) {
            return index;
        }
        let index = vacant.pop().unwrap_or_else(|| {
            by_index.push(RBig::ZERO);
            i32::try_from(by_index.len() - 1).expect("2^31 numbers take over 100 GB").cast_unsigned()
        });
        by_index[index as usize] = x.clone();
        indices.insert_unique(hash, index, |&index| FxBuildHasher.hash_one(&by_index[index as usize]));
        index
    }

    pub fn retain(&mut self, is_kept: impl Fn(u32) -> bool) {
        let Numbers { by_index, indices, vacant } = self;
        indices.retain(|index| is_kept(*index));
        indices.shrink_to_fit(|&index| FxBuildHasher.hash_one(&by_index[index as usize]));
        let length = indices.iter().max().map_or(0, |last| last + 1);
        by_index.truncate(length as usize);
        by_index.shrink_to_fit();
        *vacant = (0..length).rev().filter(|&index| !is_kept(index)).collect();
        vacant.iter().for_each(|&index| by_index[index as usize] = RBig::ZERO);
    }
}
