//! `2↑` is two plus up, but some books write it for two ups. A check that fails on it says so.

use super::reasons::Miss;
use crate::language::eval::failure::Run;
use crate::language::eval::{Interpreter, Value};
use crate::language::render::Notation;
use crate::language::syntax::tree::{Expr, Kind, Special};
use crate::theory::number::{IBig, RBig};
use crate::theory::short::Player;

/// A whole number from 2, and whom the one up or down after it favours.
pub type Misplaced = (u32, Player);

fn count(number: &RBig) -> Option<u32> {
    let size = i32::try_from(number.numerator()).ok()?.unsigned_abs();
    (number.is_int() && size >= 2).then_some(size)
}

pub fn misplaced_ups(claim: &Expr) -> Option<Misplaced> {
    let mut found = None;
    claim.walk(&mut |expr| {
        if let Kind::RunTogether(parts) = &expr.kind
            && let [Kind::Number(number), Kind::Special(Special::Ups(favoured), ups)] = [&parts[0].kind, &parts[1].kind]
            && matches!(&ups.kind, Kind::Number(one) if one.is_one())
        {
            found = found.or(count(number).map(|count| (count, *favoured)));
        }
        found.is_none()
    });
    found
}

/// The answer may also have come through a variable.
pub(super) fn note_on_ups(it: &mut Interpreter, miss: &Miss, written: Option<&Misplaced>) -> Run<Option<String>> {
    let mut found = written.copied();
    if let (Value::Game(answer), true) = (&miss.sides[miss.answer], miss.sides[1 - miss.answer].compares_with_games()) {
        let (other, engine) = (it.evaluated(&miss.sides[1 - miss.answer])?, &it.engine);
        let number = engine.rational(answer.left_stop());
        let other =
            if let Value::Game(game) = other { Some(engine.rational(game.left_stop())) } else { other.as_number() };
        let favoured = engine.up_star_part(*answer).and_then(|part| {
            [IBig::ONE, IBig::NEG_ONE].iter().position(|ups| *ups == part.ups).map(|side| Player::BOTH[side])
        });
        // Where the number is right, it was meant as a number.
        found = found.or(count(&number).zip(favoured)).filter(|_| other != Some(number));
    }
    Ok(found.map(|(count, favoured)| {
        let signs = if it.options.notation() == Notation::Unicode { ["↑", "↓"] } else { ["^", "v"] };
        let (sign, name) = (signs[favoured as usize], ["up", "down"][favoured as usize]);
        // The number itself could be a part of the right answer.
        let n = if it.options.hide_answers { 2 } else { count };
        format!("`{n}{sign}` is the number {n} plus {name}; {n} {name}s are written `{sign}{n}` or `{n} * {sign}`")
    }))
}
