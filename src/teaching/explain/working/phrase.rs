//! Words with mathematics in them, in no notation yet.

use crate::theory::number::{RBig, UBig};
use crate::theory::short::{Game, Player, Relation};

/// ``phrase!("So `G = {}`, and {} wins.", game, player)``: each `{}` takes anything that makes a [`Phrase`], and
/// backquotes enclose a formula, whose signs are written in Unicode.
macro_rules! phrase {
    ($template:expr $(, $filling:expr)* $(,)?) => {
        $crate::teaching::explain::working::Phrase::filled($template, vec![$($crate::teaching::explain::working::Phrase::from($filling)),*])
    };
}
pub(crate) use phrase;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Phrase(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    Words(String),
    /// Letters, digits and signs, in Unicode.
    Formula(String),
    /// Something as it is typed.
    Code(String),
    /// A formula already written as text, Unicode and LaTeX.
    Spelled([String; 3]),
    Number(RBig),
    PowerOfTwo(usize),
    Game(Game),
    /// Options in braces, whether or not they are canonical.
    Form([Vec<Game>; 2]),
    Claim(Claim),
}

/// A comparison that the working relies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    pub games: [Game; 2],
    /// The letters that stand for the games, if any do.
    pub names: [Option<&'static str>; 2],
    pub relation: Relation,
}

impl Claim {
    pub fn new(a: Game, relation: Relation, b: Game) -> Claim {
        Claim { games: [a, b], names: [None; 2], relation }
    }
}

impl Phrase {
    /// What [`phrase!`] calls.
    pub fn filled(template: &str, fillings: Vec<Phrase>) -> Phrase {
        let (mut pieces, mut fillings) = (Vec::new(), fillings.into_iter());
        for (stretch, text) in template.split('`').enumerate() {
            for (index, part) in text.split("{}").enumerate() {
                if index > 0 {
                    pieces.extend(fillings.next().unwrap_or_default().0);
                }
                if !part.is_empty() {
                    pieces.push(if stretch % 2 == 0 { Piece::Words(part.into()) } else { Piece::Formula(part.into()) });
                }
            }
        }
        Phrase(pieces)
    }

    /// The items with `between`, a template, between them.
    pub fn joined<T: Into<Phrase>>(items: impl IntoIterator<Item = T>, between: &str) -> Phrase {
        let items = items.into_iter().map(Into::into);
        Phrase(itertools::intersperse(items, phrase!(between)).flat_map(|phrase| phrase.0).collect())
    }

    /// "a, b and c".
    pub fn listed<T: Into<Phrase>>(items: impl IntoIterator<Item = T>) -> Phrase {
        let mut items: Vec<Phrase> = items.into_iter().map(Into::into).collect();
        match items.pop() {
            Some(last) if !items.is_empty() => phrase!("{} and {}", Phrase::joined(items, ", "), last),
            last => last.unwrap_or_default(),
        }
    }
}

macro_rules! phrases_from {
    ($($kind:ty: $value:ident => $piece:expr;)*) => {
        $(impl From<$kind> for Phrase {
            fn from($value: $kind) -> Phrase {
                Phrase(vec![$piece])
            }
        })*
    };
}

phrases_from! {
    Piece: piece => piece;
    &str: words => Piece::Words(words.into());
    String: words => Piece::Words(words);
    Player: player => Piece::Words(player.name().into());
    Game: game => Piece::Game(game);
    Claim: claim => Piece::Claim(claim);
    usize: n => Piece::Number(n.into());
    &UBig: n => Piece::Number(n.clone().into());
    UBig: n => Piece::Number(n.into());
    &RBig: x => Piece::Number(x.clone());
    RBig: x => Piece::Number(x);
}
