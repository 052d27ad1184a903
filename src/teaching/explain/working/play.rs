//! Who wins a sum, shown by best play, and comparisons by way of the difference game.

use super::forms::{Form, sum_of_forms};
use super::{Claim, Phrase, Working, phrase};
use crate::platform::budget::Computed;
use crate::theory::short::{Engine, Game, Outcome, Player, Relation};

const LONGEST_LINE: usize = 12;
/// Up to so many losing moves are each shown with their answer.
const MOST_ANSWERED: usize = 8;

/// A move in one part of a sum.
pub struct Turn {
    pub player: Player,
    pub from: Form,
    pub to: Form,
    /// The parts afterwards, without zeros.
    pub parts: Vec<Form>,
}

fn total(engine: &Engine, parts: &[Form]) -> Computed<Game> {
    parts.iter().try_fold(Game::ZERO, |total, part| engine.add(total, part.value))
}

fn are_integers(engine: &Engine, parts: &[Form]) -> bool {
    parts.iter().all(|part| part.typed.is_none() && engine.as_integer(part.value).is_some())
}

fn moves(engine: &Engine, parts: &[Form], player: Player) -> Computed<Vec<Turn>> {
    let mut moves = Vec::new();
    for (index, from) in parts.iter().enumerate().filter(|&(index, from)| !parts[..index].contains(from)) {
        for to in from.options(engine, player)? {
            let mut parts = parts.to_vec();
            parts[index] = to.clone();
            parts.retain(|part| !part.is_empty());
            moves.push(Turn { player, from: from.clone(), to, parts });
        }
    }
    Ok(moves)
}

/// A move that no other betters, and that wins if any does. Among equals it leaves the simplest parts.
fn best_move(engine: &Engine, parts: &[Form], player: Player) -> Computed<Option<Turn>> {
    let mut ranked = Vec::new();
    for turn in moves(engine, parts, player)? {
        let value = total(engine, &turn.parts)?;
        let days = turn.parts.iter().map(|part| part.height(engine)).sum::<Computed<crate::theory::number::UBig>>()?;
        ranked.push(((!engine.prefers(player, value, Game::ZERO)?, days), value, turn));
    }
    let mut best = ranked.iter().map(|(_, value, _)| *value).collect();
    engine.drop_dominated(&mut best, player)?;
    ranked.retain(|(_, value, _)| best.contains(value));
    Ok(ranked.into_iter().min_by(|a, b| a.0.cmp(&b.0)).map(|(.., turn)| turn))
}

/// Alternate best moves, until one player has none, only integers are left, or the line is too long to show.
pub fn best_play(engine: &Engine, parts: &[Form], mut player: Player) -> Computed<Vec<Turn>> {
    let mut line: Vec<Turn> = Vec::new();
    while line.len() < LONGEST_LINE {
        let parts = line.last().map_or(parts, |turn| &turn.parts);
        let Some(turn) = best_move(engine, parts, player)?.filter(|_| !are_integers(engine, parts)) else { break };
        line.push(turn);
        player = player.opponent();
    }
    Ok(line)
}

impl Working {
    /// Plays the sum with each player starting.
    pub fn outcome(&mut self, engine: &Engine, parts: &[Form]) -> Computed<Outcome> {
        let parts: Vec<Form> = parts.iter().filter(|part| !part.is_empty()).cloned().collect();
        let outcome =
            Outcome::from_wins([self.play(engine, &parts, Player::Left)?, self.play(engine, &parts, Player::Right)?]);
        let words = match outcome {
            Outcome::Left => "So Left wins going first or second: the game is positive.",
            Outcome::Right => "So Right wins going first or second: the game is negative.",
            Outcome::Next => "So whoever goes first wins: the game is confused with 0.",
            Outcome::Previous => "So whoever goes second wins: the game equals 0.",
        };
        self.say("outcome", phrase!(words));
        Ok(outcome)
    }

    /// Whether `first` wins by starting.
    fn play(&mut self, engine: &Engine, parts: &[Form], first: Player) -> Computed<bool> {
        let wins = engine.wins_moving_first(total(engine, parts)?, first)?;
        let (winner, line) = (if wins { first } else { first.opponent() }, best_play(engine, parts, first)?);
        let (rest, next) = line.last().map_or((parts, first), |turn| (&turn.parts, turn.player.opponent()));
        let value = total(engine, rest)?;
        let ending = match () {
            () if rest.iter().all(|part| part.options(engine, next).is_ok_and(|options| options.is_empty())) => {
                phrase!("{} has no move, and loses.", next)
            }
            () if are_integers(engine, rest) && value == Game::ZERO => {
                phrase!("Both have as many spare moves, and {} runs out first.", next)
            }
            () if are_integers(engine, rest) => phrase!("Only spare moves are left, and {} has more.", winner),
            () => phrase!("The rest is too long to show. It is worth {}, and {} wins.", value, winner),
        };
        let heading = phrase!("Going first, {} {}", first, if wins { "wins" } else { "loses" });
        if line.is_empty() {
            self.say("play", phrase!("{}. {}", heading, ending));
            return Ok(wins);
        }
        let row = |Turn { player, from, to, parts }: &Turn| {
            Ok(vec![
                (*player).into(),
                phrase!("moves {} to {},", from, to),
                phrase!("leaving `{}`", sum_of_forms(engine, parts)?),
            ])
        };
        let rows = line.iter().map(row).collect::<Computed<Vec<Vec<Phrase>>>>()?;
        let words = if wins { "{}. A line of best play:" } else { "{}, whatever the move. A best try:" };
        self.show("play", phrase!(words, heading), "lll", rows);
        self.say("play", ending);
        if !wins {
            self.answers(engine, parts, &line[0])?;
        }
        Ok(wins)
    }

    /// Shows that the loser's other first moves do no better than the one that was tried.
    fn answers(&mut self, engine: &Engine, parts: &[Form], tried: &Turn) -> Computed<()> {
        let (winner, mut rows) = (tried.player.opponent(), Vec::new());
        let mut others = moves(engine, parts, tried.player)?;
        others.retain(|other| other.parts != tried.parts);
        if others.is_empty() || others.len() > MOST_ANSWERED {
            return Ok(());
        }
        for Turn { from, to, parts, .. } in &others {
            let Some(reply) = best_move(engine, parts, winner)? else { continue };
            let value = total(engine, &reply.parts)?;
            let claim = Claim::new(value, engine.relation(value, Game::ZERO)?, Game::ZERO);
            let left = if value == Game::ZERO { phrase!("leaving 0") } else { phrase!("leaving {}", claim) };
            rows.push(vec![
                phrase!("{} to {}", from, to),
                phrase!("is met by {} to {},", &reply.from, &reply.to),
                left,
            ]);
        }
        self.show("answers", phrase!("{} has an answer to each other first move too:", winner), "lll", rows);
        Ok(())
    }

    /// Compares two sums by playing their difference.
    pub fn comparison(&mut self, engine: &Engine, [first, second]: [&[Form]; 2]) -> Computed<Relation> {
        let mut parts = first.to_vec();
        for part in second {
            parts.push(part.negative(engine)?);
        }
        parts.retain(|part| !part.is_empty());
        let words = "To compare `G = {}` with `H = {}`, play the difference `G - H = {}`.";
        self.say(
            "difference",
            phrase!(words, sum_of_forms(engine, first)?, sum_of_forms(engine, second)?, sum_of_forms(engine, &parts)?),
        );
        let relation = match self.outcome(engine, &parts)? {
            Outcome::Left => Relation::Greater,
            Outcome::Right => Relation::Less,
            Outcome::Next => Relation::Confused,
            Outcome::Previous => Relation::Equal,
        };
        let claim = Claim::new(total(engine, first)?, relation, total(engine, second)?);
        self.say("comparison", phrase!("That means {}.", Claim { names: [Some("G"), Some("H")], ..claim }));
        Ok(relation)
    }
}
