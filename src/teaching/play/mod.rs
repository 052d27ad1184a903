//! `play`: a game against perfect play. All that it says and hears goes through the sink.

mod entry;
pub mod explore;
mod pointing;

use crate::language::eval::failure::{Run, fail};
use crate::language::eval::{Call, Interpreter, Value, display};
use crate::language::files;
use crate::language::kinds::position::{NAME_BYTES, move_in_words};
use crate::pictures::positions::shown;
use crate::platform::budget::Halt;
use crate::search::nim::with_heaps_above;
use crate::search::scoring::next_mover;
use crate::search::{Choices, Convention, Move, Position};
use crate::theory::loopy::Fate;
use crate::theory::number::{RBig, UBig};
use crate::theory::scoring::signed;
use crate::theory::short::Player;
use std::io::ErrorKind;

/// How many moves are listed at each turn, and how many on request.
const LISTED: usize = 12;
const LISTED_ON_REQUEST: usize = 400;
/// A larger nimber is played as a heap of Nim, whose moves need no listing.
pub const LARGEST_LISTED_NIMBER: usize = 64;

const HELP: &str = "\
Choose a move by its number, by its name or the gist of that (b1-b2, take 4 from 12), or by the position
that it leads to (to 1/2). In a sum, add `in part 2` to say where.
  hint    a winning move if there is one, or the best for a score
  undo    take back your last move
  moves   the long list of moves
  show    draw the position again
  quit    leave the game";

struct Match<'a> {
    it: &'a mut Interpreter,
    person: Player,
    convention: Convention,
    position: Position,
    /// The position before each of the person's moves.
    history: Vec<Position>,
}

pub fn play(call: &mut Call) -> Run<Value> {
    let position = call.any_position(0)?;
    let person = call.optional(1, Call::player)?.unwrap_or(Player::Left);
    let first = match call.given(2) {
        None => person,
        Some(Value::Player(first)) => first,
        Some(flag) => match flag.truth() {
            Ok(true) => person,
            Ok(false) => person.opponent(),
            Err(_) => return Err(call.needs("`true`, `false` or the player who starts", &flag, 2)),
        },
    };
    let convention = Convention::misere_if(call.flag(3)?);
    call.it.output.effect()?;
    call.it.search(|search| search.begin(&position, convention))?;
    let position = with_heaps_above(&call.it.engine, &position, LARGEST_LISTED_NIMBER);
    Match { it: call.it, person, convention, position, history: Vec::new() }.run(first)?;
    Ok(Value::Nothing)
}

/// A line from whoever is playing. The time that they take does not count towards a time limit.
fn ask(it: &mut Interpreter, prompt: &str) -> Run<Option<String>> {
    let limits = it.limits().clone();
    let time_left = limits.allow(None);
    it.output.tally.lines_asked += 1;
    limits.host.progress(None);
    let answer = limits.host.ask(prompt);
    limits.allow(time_left);
    match answer {
        Ok(line) => Ok(line),
        Err(error) if error.kind() == ErrorKind::Interrupted => Err(Halt::Interrupted.into()),
        Err(error) => fail(format!("cannot ask for a move: {}", files::reason(&error))),
    }
}

impl Match<'_> {
    fn say(&mut self, text: &str) -> Run<()> {
        self.it.output.print(text.into())
    }

    fn draw(&mut self) -> Run<()> {
        let picture = shown(self.it, &self.position.clone().into())?.text(self.it.options.notation().readable())?;
        self.say(&format!("\n{}\n", picture.trim_end()))
    }

    fn words(&self, chosen: &Move) -> Run<String> {
        move_in_words(self.it, &self.position, chosen)
    }

    fn run(&mut self, mut mover: Player) -> Run<()> {
        let is_misere = self.convention == Convention::Misere;
        self.say(&format!(
            "You are {} and move {}. Whoever cannot move {}{}.\nType a move or its number, or hint, undo, help or quit.",
            self.person.name(),
            if mover == self.person { "first" } else { "second" },
            match (self.position.is_scoring(), is_misere) {
(true, _) => "ends the game. Left wants the score high, and Right low",
(_, true) => "wins",
(_, false) => "loses", },
            if self.position.is_loopy() { ", and play that never ends is a draw" } else { "" }
        ))?;
        loop {
            self.draw()?;
            let choices = self.it.search(|search| search.choices(&self.position, mover))?;
            if choices.count().is_zero() {
                let stuck = if mover == self.person { "You have" } else { "I have" };
                let winner = if self.position.is_scoring() {
                    let score = self.it.search(|search| search.score(&self.position, mover))?;
                    let verdict = ["I win.", "It is a tie.", "You win!"]
                        [(signed(&score, self.person).cmp(&RBig::ZERO) as i8 + 1) as usize];
                    format!("The final score is {}. {verdict}", self.number(score))
                } else {
                    if (mover == self.person) == is_misere { "You win!" } else { "I win." }.into()
                };
                return self.say(&format!("{stuck} no move. {winner}"));
            }
            let next = if mover == self.person { self.persons_turn(&choices)? } else { self.own_turn()? };
            let Some(next) = next else {
                let is_drawn = self.position.is_loopy() && self.fate()? == Fate::Draw;
                return self.say(if is_drawn { "The game is a draw." } else { "The game is left unfinished." });
            };
            mover = next;
        }
    }

    /// Each turn returns who moves next, or `None` if the game is given up.
    fn own_turn(&mut self) -> Run<Option<Player>> {
        let best =
            self.it.search(|search| search.best_move(&self.position, self.person.opponent(), self.convention))?;
        best.map(|best| self.make(self.person.opponent(), &best)).transpose()
    }

    fn number(&self, score: RBig) -> String {
        display::abridged(self.it, &score.into(), NAME_BYTES)
    }

    /// Gives who moves next.
    fn make(&mut self, mover: Player, chosen: &Move) -> Run<Player> {
        let (who, after) = (if mover == self.person { "You" } else { "I" }, chosen.made_in(&self.position));
        let mut news = format!("{who} {}.", self.words(chosen)?);
        if after.points() != self.position.points() {
            news += &format!(" The score is now {}.", self.number(after.points()));
        }
        if chosen.is_again {
            news += &format!(" {who} move again.");
        }
        self.position = after;
        self.say(&news).map(|()| next_mover(mover, chosen))
    }

    fn persons_turn(&mut self, choices: &Choices) -> Run<Option<Player>> {
        if self.position.is_loopy() && self.history.contains(&self.position) && self.fate()? == Fate::Draw {
            self.say("We have been here before, and neither of us can force a win. Type quit to call it a draw.")?;
        }
        self.list(choices, LISTED)?;
        while let Some(line) = ask(self.it, &format!("{}> ", self.person.name()))? {
            self.it.engine.budget.poll()?;
            // A name may have any characters, and may be a command. With a colon, a command is always that.
            let named = self.by_name(line.trim(), choices);
            let line = line.split(" #").next().unwrap_or_default().trim();
            let named = if named.is_empty() { self.by_name(line, choices) } else { named };
            match line.trim_start_matches(':').to_lowercase().as_str() {
                _ if !named.is_empty() => {
                    if let Some(next) = self.choose(&named, choices)? {
                        return Ok(Some(next));
                    }
                }
                "" => {}
                _ if line.starts_with('#') => {}
                "quit" | "q" | "exit" | "resign" => break,
                "help" | "?" => self.say(HELP)?,
                "hint" | "h" => self.hint()?,
                "moves" | "list" => self.list(choices, LISTED_ON_REQUEST)?,
                "show" | "board" => return Ok(Some(self.person)),
                "undo" | "u" => match self.history.pop() {
                    Some(earlier) => {
                        self.position = earlier;
                        return self.say("Your last move is taken back.").map(|()| Some(self.person));
                    }
                    None => self.say("You have no move to take back.")?,
                },
                _ => {
                    let meant = self.meant(line, choices)?;
                    if let Some(next) = self.choose(&meant, choices)? {
                        return Ok(Some(next));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Makes the move, if just one is meant, and gives who moves next.
    fn choose(&mut self, meant: &[(UBig, Move)], choices: &Choices) -> Run<Option<Player>> {
        match meant {
            [] => self.say(&format!(
                "That is not one of your moves. Type a number from 1 to {}, or moves, help or quit.",
                choices.count()
            ))?,
            [(_, chosen)] => {
                self.history.push(self.position.clone());
                return self.make(self.person, chosen).map(Some);
            }
            several => {
                let listed = &several[..several.len().min(LISTED)];
                self.say_moves("That could be several moves:", listed, several.len().into())?
            }
        }
        Ok(None)
    }

    /// Lists about `most` moves, shared out among the summands.
    fn list(&mut self, choices: &Choices, most: usize) -> Run<()> {
        let listed: Vec<_> = choices.shared_out(most).collect();
        self.say_moves("Your moves:", &listed, choices.count())
    }

    fn say_moves(&mut self, heading: &str, listed: &[(UBig, Move)], total: UBig) -> Run<()> {
        let width = listed.last().map_or(0, |(number, _)| number.to_string().len());
        let mut text = String::from(heading);
        for (number, one) in listed {
            text += &format!("\n  {:>width$}. {}", number.to_string(), self.words(one)?);
            // A ruleset may give one name to different moves.
            let is_namesake = |other: &Move| (other.summand, &other.words) == (one.summand, &one.words);
            if one.words.is_some() && listed.iter().any(|(_, other)| is_namesake(other) && other.to != one.to) {
                text += &format!(" (to {})", display::abridged(self.it, &self.it.written(one.to.clone()), NAME_BYTES));
            }
        }
        if total > listed.len().into() {
            text += &format!("\n  and {} more: say one in the same words, or type moves", total - listed.len());
        }
        self.say(&text)
    }

    /// What perfect play holds for the person, whose turn it is.
    fn fate(&mut self) -> Run<Fate> {
        self.it.search(|search| search.fate(&self.position, self.person, self.convention))
    }

    fn hint(&mut self) -> Run<()> {
        let verdict = if self.position.is_scoring() {
            let score = self.it.search(|search| search.score(&self.position, self.person))?;
            &format!("Best play ends with the score {}:", self.number(score))
        } else {
            match self.fate()? {
                Fate::Win => "You can win:",
                Fate::Draw => "No move wins against perfect play, but you can hold a draw:",
                Fate::Loss => "No move wins against perfect play. You might",
            }
        };
        let best = self.it.search(|search| search.best_move(&self.position, self.person, self.convention))?;
        best.map_or(Ok(()), |best| self.say(&format!("{verdict} {}.", self.words(&best)?)))
    }
}
