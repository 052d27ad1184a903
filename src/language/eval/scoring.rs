//! Reading values as scoring games. A number is a final score there, so brackets that have become a number are refused.

use super::provenance::Traced;
use super::scripted::move_names::Named;
use super::{Failure, Interpreter, Locate, Run, Value, fail_with_help};
use crate::language::diagnostic::Span;
use crate::search::scoring::{Brackets, HAS_NO_SCORE, Stake};
use crate::search::{Position, Provenance, Shape};
use crate::theory::number::RBig;
use crate::theory::scoring::Side;
use crate::theory::short::Player;
use rustc_hash::FxHashMap;

/// In a scoring game's brackets: the player has no move, and this is the score if it is that player's turn.
#[derive(PartialEq, Eq, Hash)]
pub struct Atom(pub RBig);

/// The Grundy value of a position that whoever starts wins, whatever impartial game is added.
#[derive(PartialEq, Eq, Hash)]
pub struct Loony;

impl Value {
    pub fn as_scoring(&self) -> Option<&Position> {
        if let Value::Position(position) = self { Some(position).filter(|it| it.is_scoring()) } else { None }
    }
}

fn no_move<T>(player: Player) -> Run<T> {
    fail_with_help(
        format!("{} has no move here, so the score at which play then ends must be given", player.name()),
        if player == Player::Left {
            "write an atom, as in `scoring({atom(0) | 1})`"
        } else {
            "write an atom, as in `scoring({1 | atom(0)})`"
        },
    )
}

impl Interpreter {
    #[cold]
    fn unwritten(&self, provenance: Provenance) -> Failure {
        self.refusal_saying(
            provenance,
            "a scoring game is read as it was written, but this has been reduced as in normal play",
            "write `scoring(...)` around it where it is made, as in `H = scoring({-1 | 1})`",
        )
    }

    /// A scoring game, a number, or brackets that have kept their form.
    pub fn scoring(&mut self, value: &Value, road: Provenance) -> Run<Position> {
        match value {
            Value::Position(position) => self.with_scores(position, &mut FxHashMap::default()),
            _ if value.is_number() => self.points(value, road),
            _ if value.as_object::<Atom>().is_some() => fail_with_help(
                "an atom is no game, but stands for all of one player's side",
                "write it as in `scoring({atom(2) | 5})`",
            ),
            _ if road.is_reduced() && value.is_canonical() => Err(self.unwritten(road)),
            _ => self
                .position_from(value, road)
                .and_then(|position| self.with_scores(&position, &mut FxHashMap::default())),
        }
    }

    /// What may be added to a scoring game: another, or a number.
    pub fn points(&mut self, value: &Value, road: Provenance) -> Run<Position> {
        match value {
            _ if let Some(position) = value.as_scoring() => Ok(position.clone()),
            _ if value.is_number() && road.is_of_games() => Err(self.unwritten(road)),
            _ if let Some(points) = value.as_number() => Ok(Stake::points(points)),
            Value::Position(position) if matches!(position.shape(), Shape::Plain(game) if game.is_number()) => {
                self.scoring(value, road)
            }
            _ => fail_with_help(
                format!(
                    "only a number or another scoring game can be added to a scoring game, not {}",
                    value.described()
                ),
                "write brackets as `scoring({1 | -1})`, and rules as a `scoring ruleset`",
            ),
        }
    }

    fn with_scores(&mut self, position: &Position, read: &mut FxHashMap<Position, Position>) -> Run<Position> {
        let (provenance, is_number) =
            (position.provenance(), matches!(position.shape(), Shape::Plain(game) if game.is_number()));
        if position.is_scoring() {
            return Ok(position.clone());
        } else if provenance.is_of_games()
            || !provenance.is_written() && !is_number && matches!(position.shape(), Shape::Plain(_))
        {
            return Err(self.unwritten(provenance));
        } else if let Some(known) = read.get(position) {
            return Ok(known.clone());
        }
        let mut all = |it: &mut Interpreter, parts: &[Position]| {
            parts.iter().map(|part| it.deeper(|it| it.with_scores(part, read))).collect::<Run<Vec<_>>>()
        };
        let scoring = match position.shape() {
            Shape::Plain(game) if is_number => Stake::points(self.engine.rational(game.left_stop())),
            Shape::Sum(summands) => Position::sum(all(self, summands)?),
            Shape::Negative(inner) => all(self, std::slice::from_ref(inner))?[0].negative(&self.engine)?,
            Shape::Rules(_) => match position.rules::<Named>() {
                Some(named) => named.with_option(all(self, std::slice::from_ref(&named.option))?.swap_remove(0)),
                None => return Err(self.failure(HAS_NO_SCORE)),
            },
            Shape::Plain(_) | Shape::Form(_) => {
                let mut side = |player| {
                    let options = self.search(|search| search.options(position, player))?;
                    if options.is_empty() { no_move(player) } else { all(self, &options).map(Side::Options) }
                };
                Brackets::position([side(Player::Left)?, side(Player::Right)?], &self.solver)
            }
        };
        Ok(read.entry(position.clone()).or_insert(scoring).clone())
    }

    /// A list or a range stands for its members.
    fn add_scoring_option(&mut self, side: &mut Side<Position>, option: &Value, road: Provenance) -> Run<()> {
        match (option.as_object(), &mut *side) {
            _ if option.is_sequence() => {
                return self
                    .items(option)?
                    .iter()
                    .try_for_each(|member| self.deeper(|it| it.add_scoring_option(side, member, road)));
            }
            _ if let Value::Unset = option => {
                return fail_with_help(
                    "play in a scoring game must end, so nobody can pass",
                    "a waiting move is an option, as in `{0 | atom(0)}`",
                );
            }
            (Some(Atom(score)), Side::Options(options)) if options.is_empty() => *side = Side::Atom(score.clone()),
            (None, Side::Options(options)) => options.push(self.scoring(option, road)?),
            _ => {
                return fail_with_help(
                    "an atom says that a player has no move, so it stands alone on its side",
                    "leave out the atom, or the options",
                );
            }
        }
        Ok(())
    }

    /// Brackets, from each player's options and where those are written.
    pub(super) fn scoring_brackets(&mut self, written: [(&[Traced], &[Span]); 2]) -> Run<Value> {
        let mut sides = [(); 2].map(|()| Side::Options(Vec::new()));
        for ((player, side), (options, spans)) in Player::BOTH.into_iter().zip(&mut sides).zip(written) {
            for ((option, road), span) in options.iter().zip(spans) {
                self.add_scoring_option(side, option, *road).at(*span)?;
            }
            if side.atom().is_none() && side.options().is_empty() {
                return no_move(player);
            }
        }
        Ok(Brackets::position(sides, &self.solver).into())
    }

    /// `+-x`, as a scoring game.
    pub(super) fn scoring_switch(&mut self, (options, road): &Traced, span: Span) -> Run<Value> {
        let [left, right] = self.switch_sides(options)?;
        self.scoring_brackets([(&[(left.into(), *road)], &[span]), (&[(right.into(), *road)], &[span])])
    }

    /// Takes the value of `final`, as the rules of a scoring game end.
    #[inline]
    pub(super) fn note_finals(&mut self, given: &Traced) -> Run<()> {
        let value = self.unpacked(&given.0)?;
        let finals = match value.as_slice() {
            [left, right] => [left.clone(), right.clone()],
            _ => [value.as_ref().clone(), value.as_ref().clone()],
        };
        if !finals.iter().all(Value::is_number) {
            let help = "write `final = 3`, or `final = [3, -3]` for the scores if Left is to move and if Right is";
            return fail_with_help(format!("`final` is a number or a list of two, not {}", value.described()), help);
        } else if given.1.is_of_games() {
            return Err(self.unwritten(given.1));
        }
        self.frames.finals = Some(finals);
        Ok(())
    }
}
