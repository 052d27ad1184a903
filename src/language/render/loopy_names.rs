//! The loopy games that have names in print, known by the shapes of their canonical forms.

use crate::platform::budget::Computed;
use crate::theory::loopy::{Listing, Target};
use crate::theory::number::UBig;
use crate::theory::short::{Dyadic, Engine, Player};

/// The player is the one whom the game, or its small part, favours.
#[derive(Debug, PartialEq, Eq)]
pub enum Named {
    /// `on` or `off`.
    Endless(Player),
    /// A number plus something smaller than any positive number.
    Near(Dyadic, Player, Small),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Small {
    Over,
    /// `^[on]` plus a star.
    UpSum(UBig),
    /// `^<on>` plus a star.
    UpPower(UBig),
    /// Of `on`, or of a number plus `over` or `under`.
    Tiny(Box<Named>),
}

pub fn name(engine: &Engine, side: &Listing, position: Target) -> Computed<Option<Named>> {
    let Target::Node(node) = position else { return Ok(None) };
    engine.budget.tick()?;
    let shapes = Shapes { engine, side };
    let for_either = |player| shapes.up_power(node, player).or_else(|| shapes.tiny(node, player));
    Ok(shapes.passing(node).or_else(|| Player::BOTH.into_iter().find_map(for_either)))
}

struct Shapes<'a> {
    engine: &'a Engine,
    side: &'a Listing,
}

impl Shapes<'_> {
    fn number_and_star(&self, option: Target) -> Option<(Dyadic, UBig)> {
        if let Target::Short(game) = option { self.engine.as_number_and_star(game) } else { None }
    }

    fn number(&self, option: Target) -> Option<Dyadic> {
        self.number_and_star(option).filter(|(_, star)| star.is_zero()).map(|(number, _)| number)
    }

    /// The player's options, and the opponent's.
    fn options(&self, node: u32, player: Player) -> (&[Target], &[Target]) {
        (self.side.options(node, player), self.side.options(node, player.opponent()))
    }

    /// The games in which one player can pass, and all other moves are to short games.
    fn passing(&self, node: u32) -> Option<Named> {
        let pass = Target::Node(node);
        let passer = Player::BOTH.into_iter().find(|&player| self.side.options(node, player).contains(&pass))?;
        match self.options(node, passer) {
            ([_], []) => Some(Named::Endless(passer)),
            // `{pass|0}` is under, and `{pass|*n}` is `^[on] + * + *n`.
            ([_], &[reply]) => Some(match self.number_and_star(reply)? {
                (number, star) if star.is_zero() => Named::Near(number, passer.opponent(), Small::Over),
                (number, star) => Named::Near(number, passer, Small::UpSum(star ^ UBig::ONE)),
            }),
            // `{0,pass|0}` is `^[on]*`.
            (mine @ [_, _], &[reply]) if mine.contains(&reply) => {
                Some(Named::Near(self.number(reply)?, passer, Small::UpSum(UBig::ONE)))
            }
            _ => None,
        }
    }

    /// `^<on> + *n` is `{0, *, ..., *n | v[on] + * + *n}`.
    fn up_power(&self, node: u32, favoured: Player) -> Option<Named> {
        let (mine, &[Target::Node(reply)]) = self.options(node, favoured) else { return None };
        let Named::Near(number, other, Small::UpSum(star)) = self.passing(reply)? else { return None };
        let star = star ^ UBig::ONE;
        let is_wanted = |&option| self.number_and_star(option).is_some_and(|(x, heap)| x == number && heap <= star);
        (other != favoured && UBig::from(mine.len()) == &star + 1u8 && mine.iter().all(is_wanted))
            .then_some(Named::Near(number, favoured, Small::UpPower(star)))
    }

    /// `x + tiny(G)` is `{x || x | x - G}`.
    fn tiny(&self, node: u32, favoured: Player) -> Option<Named> {
        let (&[mine], &[Target::Node(reply)]) = self.options(node, favoured) else { return None };
        let (&[answer], &[Target::Node(threat)]) = self.options(reply, favoured) else { return None };
        let (number, engine) = (self.number(mine).filter(|_| answer == mine)?, self.engine);
        let size = match self.passing(threat)? {
            Named::Endless(player) if player != favoured => Named::Endless(Player::Left),
            Named::Near(stop, leaning, Small::Over) => {
                let (high, low) = if favoured == Player::Left { (number, stop) } else { (stop, number) };
                let gap = engine.number(&(engine.rational(high) - engine.rational(low))).left_stop();
                let leaning = if leaning == favoured { Player::Right } else { Player::Left };
                let is_positive = engine.below(Dyadic::ZERO, gap) || gap == Dyadic::ZERO && leaning == Player::Left;
                is_positive.then_some(Named::Near(gap, leaning, Small::Over))?
            }
            _ => return None,
        };
        Some(Named::Near(number, favoured, Small::Tiny(size.into())))
    }
}
