//! The working for loopy values: sidling, and sums, comparisons and outcomes side by side.

use super::spelled;
use super::working::{Phrase, Piece, Working, phrase};
use crate::language::eval::compile::loopy::{Move, Written};
use crate::language::eval::{Interpreter, Run, Value};
use crate::language::kinds::loopy::{found, graph_of, operand, value_of, with_theory};
use crate::theory::loopy::{Fate, Loopy};
use crate::theory::short::{Game, Player, Relation};
use itertools::Itertools;

const MOST_NODES: usize = 8;
const MOST_MOVES: usize = 32;
const ROUNDS: usize = 5;
const SIDES: [&str; 2] = ["onside", "offside"];

pub(super) struct Sider<'a> {
    pub it: &'a mut Interpreter,
    pub working: &'a mut Working,
}

fn letter(node: usize) -> Phrase {
    Piece::Formula(char::from(b'A' + node as u8).into()).into()
}

impl Sider<'_> {
    fn named(&mut self, value: Loopy) -> Run<Phrase> {
        let value = value_of(&self.it.engine, value);
        spelled(self.it, &value)
    }

    fn side(&mut self, value: &Loopy, player: Player) -> Run<Phrase> {
        let side = found(self.it, |theory, engine| theory.side(engine, value, player))?;
        spelled(self.it, &side)
    }

    pub fn sidle(&mut self, written: &Written, value: &Value) -> Run<()> {
        if written.len() > MOST_NODES || written.iter().flatten().flatten().count() > MOST_MOVES {
            self.working.too_long("so large a graph");
            return Ok(());
        }
        let mut rows = Vec::new();
        for (node, sides) in written.iter().enumerate() {
            let mut listed = |moves: &[Move]| {
                let option = |option: &Move| match option {
                    Move::Node(node) => Ok(letter(*node as usize)),
                    Move::Value(value) => spelled(self.it, value),
                };
                moves.iter().map(option).collect::<Run<Vec<_>>>().map(|options| Phrase::joined(options, "`, `"))
            };
            rows.push(vec![letter(node), phrase!("`= {{} | {}}`", listed(&sides[0])?, listed(&sides[1])?)]);
        }
        self.working.show("graph", phrase!("Give each pair of brackets a letter. The game is `A`:"), "rl", rows);
        let (graph, value) = (graph_of(self.it, written)?, operand(self.it, value)?);
        for (player, (side, start)) in Player::BOTH.into_iter().zip(SIDES.into_iter().zip(["on", "off"])) {
            let rounds = with_theory(self.it, |theory, engine| theory.sidling(engine, &graph, player, ROUNDS))?;
            let mut rows = vec![[phrase!("round")].into_iter().chain((0..written.len()).map(letter)).collect(), vec![]];
            for (number, round) in rounds.iter().enumerate() {
                let values = round.iter().map(|value| self.named(value.clone()));
                rows.push([Ok((number + 1).into())].into_iter().chain(values).collect::<Run<_>>()?);
            }
            let words = "For the {}, start with {} for every letter. In each round, work out every letter from the last \
                         round's values:";
            if !rounds.is_empty() {
                self.working.show(
                    "sidling",
                    phrase!(words, side, start),
                    &format!("r{}", "l".repeat(written.len())),
                    rows,
                );
            }
            let limit = with_theory(self.it, |theory, engine| theory.side(engine, &value, player))?;
            let words =
                match rounds.iter().rev().next_tuple().map_or(rounds.len() == 1, |(last, before)| last == before) {
                    true => "The last round changes nothing, so the {} is {}.",
                    false if rounds.is_empty() => {
                        "An option's side is no stopper, so the {} is found from the graph: {}."
                    }
                    false if rounds.last().is_some_and(|last| last[0] == limit) => {
                        "No later round changes `A`, so the {} is {}."
                    }
                    false if player == Player::Left => "The values go on falling. The {} is where they lead: {}.",
                    false => "The values go on rising. The {} is where they lead: {}.",
                };
            let found = self.side(&value, player)?;
            self.working.say("side", phrase!(words, side, found));
        }
        if value.is_stopper() {
            self.working.say("sides", phrase!("The two sides agree, so that is the value."));
        }
        Ok(())
    }

    /// A table of games with their sides.
    fn sides(&mut self, words: &str, games: &[(Phrase, Loopy)]) -> Run<()> {
        let mut rows = vec![vec![phrase!(""), SIDES[0].into(), SIDES[1].into()], Vec::new()];
        for (name, game) in games {
            rows.push(vec![name.clone(), self.side(game, Player::Left)?, self.side(game, Player::Right)?]);
        }
        self.working.show("sides", phrase!(words), "lll", rows);
        Ok(())
    }

    pub fn definition(&mut self, value: &Value) -> Run<()> {
        let value = operand(self.it, value)?;
        if !value.is_stopper() {
            let words =
                "The onside is the game's value if endless play is a win for Left, and the offside if for Right:";
            return self.sides(words, &[(phrase!("`G`"), value)]);
        }
        let mut sides = Vec::new();
        for options in value.onside.canonical_options(&self.it.engine)? {
            let named = |option| if option == value { Ok(phrase!("`G`")) } else { self.named(option) };
            sides.push(Phrase::joined(options.into_iter().map(named).collect::<Run<Vec<_>>>()?, "`, `"));
        }
        let words =
            "This is a stopper: play in it ends if the players take turns. Its canonical form is `G = {{} | {}}`.";
        self.working.say("canonical", Phrase::filled(words, sides));
        Ok(())
    }

    /// The terms come with their signs.
    pub fn sum(&mut self, terms: &[Value], total: &Value) -> Run<()> {
        let mut rows = Vec::new();
        for (index, term) in terms.iter().enumerate().take(MOST_NODES) {
            rows.push((phrase!("term {}", index + 1), operand(self.it, term)?));
        }
        rows.push((phrase!("sum"), operand(self.it, total)?));
        let words = "Loopy games add side by side. The onsides add with endless play counted as a win for Left, which \
                     is their upsum. The offsides add with it counted for Right, which is their downsum:";
        self.sides(words, &rows)
    }

    pub fn comparison(&mut self, a: &Value, b: &Value) -> Run<()> {
        let (a, b) = (operand(self.it, a)?, operand(self.it, b)?);
        let are_stoppers = a.is_stopper() && b.is_stopper();
        if are_stoppers {
            let words = "Both `G = {}` and `H = {}` are stoppers. So `G ≥ H` just if Left, moving second in `G - H`, \
                         can always find a move; and `G ≤ H` just if Right can.";
            let names = vec![self.named(a.clone())?, self.named(b.clone())?];
            self.working.say("survival", Phrase::filled(words, names));
        } else {
            let words = "One game is at least another if both its sides are. A side is at least another if Left, moving \
                         second in their difference, can always find a move:";
            self.sides(words, &[(phrase!("`G`"), a.clone()), (phrase!("`H`"), b.clone())])?;
        }
        for player in Player::BOTH.into_iter().take(if are_stoppers { 1 } else { 2 }) {
            let words = match with_theory(self.it, |theory, engine| theory.side_relation(engine, &a, &b, player))? {
                Relation::Less => "{}, only Right survives moving second, so `G < H`.",
                Relation::Equal => "{}, each survives moving second, so `G = H`.",
                Relation::Greater => "{}, only Left survives moving second, so `G > H`.",
                Relation::Confused => "{}, neither survives moving second, so `G ‖ H`.",
            };
            let place = if are_stoppers { "Here".into() } else { format!("In the {}s", SIDES[player as usize]) };
            self.working.say("survival", phrase!(words, place));
        }
        Ok(())
    }

    pub fn outcome(&mut self, value: &Value) -> Run<()> {
        let (value, zero) = (operand(self.it, value)?, Loopy::from(Game::ZERO));
        let mut rows = Vec::new();
        for player in Player::BOTH {
            let sign = match with_theory(self.it, |theory, engine| theory.side_relation(engine, &value, &zero, player))?
            {
                Relation::Less => ["`{} < 0`", "Right wins"],
                Relation::Equal => ["`{} = 0`", "whoever starts loses"],
                Relation::Greater => ["`{} > 0`", "Left wins"],
                Relation::Confused => ["`{} ‖ 0`", "whoever starts wins"],
            };
            rows.push(vec![
                SIDES[player as usize].into(),
                phrase!(sign[0], self.side(&value, player)?),
                sign[1].into(),
            ]);
        }
        let words = "A player wins if both sides say so. Where the sides name different winners, the game is a draw:";
        self.working.show("sides", phrase!(words), "lll", rows);
        let fates = with_theory(self.it, |theory, engine| theory.fates(engine, &value))?;
        self.working.say("outcome", verdict(fates));
        Ok(())
    }
}

pub(super) fn verdict(fates: [Fate; 2]) -> Phrase {
    let [left, right] = fates.map(|fate| ["loses", "draws", "wins"][fate as usize]);
    phrase!("So Left {} going first, and Right {} going first.", left, right)
}
