//! A game of your own in Rust, with no cgt code. Run it with `cargo run --release --example own_ruleset`.
//!
//! Toppling Dominoes is played on rows of blue and red dominoes. Left topples a blue one and Right a red one, to either side,
//! and it takes with it all those on that side.

use cgt_lang::{Error, Game, Moves, Outcome, Player, Position, Ruleset, Session, Value};

/// The dominoes as bits, set for blue, with the first lowest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Row {
    colours: u64,
    length: u32,
}

impl Row {
    fn new(letters: &str) -> Row {
        let letters = letters.bytes().take(63).rev();
        letters.fold(Row { colours: 0, length: 0 }, |row, letter| Row {
            colours: row.colours << 1 | u64::from(letter == b'b'),
            length: row.length + 1,
        })
    }

    fn is_blue(self, place: u32) -> bool {
        self.colours >> place & 1 == 1
    }
}

impl Ruleset for Row {
    const NAME: &'static str = "row";

    fn arguments(&self) -> Vec<Value> {
        vec![(0..self.length).map(|place| if self.is_blue(place) { 'b' } else { 'r' }).collect::<String>().into()]
    }

    fn moves(&self, moves: &mut Moves) {
        for place in 0..self.length {
            let before = Row { colours: self.colours & ((1 << place) - 1), length: place };
            let after = Row { colours: self.colours >> (place + 1), length: self.length - place - 1 };
            for (rest, way) in [(before, "right"), (after, "left")] {
                let added = if self.is_blue(place) { moves.left(rest) } else { moves.right(rest) };
                added.named(|| format!("topple domino {} to the {way}", place + 1));
            }
        }
    }
}

fn main() -> Result<(), Error> {
    let [half, hot] = ["brb", "bbrr"].map(|letters| Position::from(Row::new(letters)));
    assert_eq!(half.value()?, Game::fraction(1, 2)?);
    println!("{hot} is {}, of temperature {}", hot.value()?, hot.value()?.temperature()?);

    let sum = &half + &hot;
    assert_eq!(sum.outcome()?, Outcome::Next);
    for after in sum.winning_moves(Player::Right)? {
        println!("Right wins {sum} by moving to {after}");
    }
    println!("In misère play its outcome is {}", sum.misere_outcome()?.letter());

    // A session has limits, every built-in function, and scripts that can call the game by name.
    let mut session = Session::new();
    session.define(Row::NAME, |letters: String| Row::new(&letters))?;
    session.set("G", sum)?;
    let mean: Game = session.calculate(|calculator| {
        let sum = calculator.variable("G")?.unwrap_or_default();
        let mean = calculator.apply("mean", &[sum], &[])?;
        calculator.detach(&mean)?.try_into()
    })?;
    println!("Its mean is {mean}");
    Ok(())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}
