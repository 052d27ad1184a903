//! What any program needs: the host system, limits, and shared tables. Nothing here knows of games.

pub mod budget;
pub mod concurrent_map;
pub mod disk_cache;
pub mod host;
pub mod span;
pub mod support;
