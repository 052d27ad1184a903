//! A position as a front end needs it: pieces that can be drawn and clicked, and the moves that involve them.

use serde::{Deserialize, Serialize};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Mover {
    /// Blue, and positive.
    Left,
    /// Red, and negative.
    Right,
}

/// How perfect play ends for the player who starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Prospect {
    /// The opponent wins.
    Loss,
    /// It never ends, or it ends with the score 0.
    Draw,
    /// The player wins.
    Win,
}

/// A position and its moves.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct View {
    /// The position as it would be typed.
    pub code: String,
    /// The pictures of its summands.
    pub parts: Vec<Part>,
    /// Left's moves, and Right's.
    pub sides: [Side; 2],
    /// Whether the rules make no difference between the players.
    pub is_impartial: bool,
    /// In a scoring game, Left's points so far less Right's.
    pub score: Option<String>,
}

/// A picture of one summand.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Part {
    /// Which summand, from 0.
    pub summand: usize,
    /// The summand as it would be typed, cut if that is long.
    pub title: String,
    /// Later ones cover earlier ones.
    pub pieces: Vec<Piece>,
    /// Sentences on the rules, and on anything that is not drawn.
    pub captions: Vec<String>,
}

/// Something in a picture.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Piece {
    /// A `square` of 28 pixels, a `disc`, a `ring` or a `text` has its middle as its point, a `bar` has opposite
    /// corners, and a `line` or an `edge` has the points that it runs through. A `heading` is text beside the rest.
    #[cfg_attr(
        feature = "typescript",
        ts(type = r#""square" | "disc" | "ring" | "text" | "heading" | "bar" | "line" | "edge""#)
    )]
    pub shape: &'static str,
    /// In pixels, rightwards and downwards.
    pub points: Vec<[f64; 2]>,
    /// A word such as `blue`, `red`, `green`, `black`, `grey` or `white`, or else `#rrggbb`.
    pub colour: String,
    /// What is written on it.
    pub text: String,
    /// What moves call it, such as `b2`, if it can take part in one.
    pub name: Option<String>,
    /// In a graph: the name of a vertex, or the names of an edge's ends.
    pub vertices: Vec<String>,
}

/// One player's moves.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Side {
    /// All of them, or the first few hundred.
    pub choices: Vec<Choice>,
    /// How many there are in all, in decimal.
    pub count: String,
}

/// A move.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Choice {
    /// As `play` says it.
    pub words: String,
    /// The summand that it is made in.
    pub summand: usize,
    /// The names of the pieces of that summand which a player would point at to make it, in order. There may be none.
    pub spots: Vec<String>,
    /// If the same move can be made from the other end of a heap, the spots and the code of that.
    pub mirrored: Option<(Vec<String>, String)>,
    /// The whole position after it, as it would be typed.
    pub code: String,
    /// Whether the mover must move again.
    pub is_again: bool,
}
