//! The mathematics. Each theory owns its values and its caches, and knows nothing of the language.

pub mod loopy;
pub mod misere;
pub mod ordinal;
pub mod short;
