//! What a position looks like, in terms that say nothing of how it is drawn.

use super::digraph::Digraph;
use super::graph::Graph;
use super::grid::Grid;
use crate::theory::short::Player;

pub struct Diagram<'a> {
    pub figure: Figure<'a>,
    /// What Left and Right do, each as the rest of a sentence about that player.
    pub roles: [&'static str; 2],
}

pub enum Figure<'a> {
    /// With the characters of Left's and Right's pieces.
    Board(&'a Grid, [char; 2]),
    /// The same for a board whose first row is at the bottom.
    Rising(Grid, [char; 2]),
    /// With a mark for each vertex, or with none at all.
    Graph(&'a Graph, &'a [Mark]),
    /// Coloured edges that stand on the ground.
    Grounded(&'a [Edge]),
    /// With a mark for each vertex, or with none at all.
    Digraph(&'a Digraph, Vec<Mark>),
    /// Strings between coins, where 0 is the ground.
    Strings(&'a [[usize; 2]]),
    /// A description, line by line.
    Words(Vec<String>),
    /// Rows and columns of boxes, and each line by its dots, with whether it is drawn.
    Boxes([usize; 2], Vec<([Dot; 2], bool)>),
}

/// The name of the edge that is this copy, from 1, of those with the same ends.
pub fn numbered(ends: &str, copy: usize) -> String {
    if copy == 1 { ends.into() } else { format!("{ends} ({copy})") }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Blank,
    Coloured(Player),
    /// Only this player may colour the vertex.
    Tinted(Player),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Colour {
    Blue,
    Red,
    Green,
}

/// Vertex 0 is the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Edge {
    pub ends: [usize; 2],
    pub colour: Colour,
}

/// A row and a column, from 0.
pub type Dot = [usize; 2];

pub fn dot_name([row, column]: Dot) -> String {
    format!("{}{}", Grid::column_name(column), row + 1)
}
