//! What games are played on, and what a position looks like.

pub mod census;
pub mod diagram;
pub mod digraph;
pub mod graph;
pub mod graph6;
pub mod grid;
pub mod isomorphism;
