//! Equality and hashing for values behind `dyn`.

use rustc_hash::FxBuildHasher;
use std::any::Any;
use std::hash::{BuildHasher, Hash};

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
