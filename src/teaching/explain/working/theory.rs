//! Stops, scaffolds, cooling, heating and the atomic weight calculus.

use super::canonical::{Sides, sides_of};
use super::forms::Form;
use super::{Claim, Phrase, Piece, Working, phrase};
use crate::platform::budget::Computed;
use crate::theory::number::RBig;
use crate::theory::short::thermograph::{Segment, Wall};
use crate::theory::short::{Dyadic, Engine, Game, Player, Relation};

/// A straight piece of a wall, as a formula in `t`.
fn line(Segment { t, x, slope }: &Segment) -> Phrase {
    let start = x - t * RBig::from(*slope);
    let term = if slope.abs() == 1 { phrase!("`t`") } else { phrase!("`{}t`", RBig::from(slope.abs())) };
    match (slope.signum(), start.is_zero()) {
        (0, _) => start.into(),
        (1, true) => term,
        (1, false) => phrase!("`{} + {}`", start, term),
        (_, true) => phrase!("`-{}`", term),
        (_, false) => phrase!("`{} - {}`", start, term),
    }
}

pub fn pieces(Wall(segments): &Wall) -> Phrase {
    let ended = segments.windows(2).map(|pair| phrase!("{} up to `t = {}`", line(&pair[0]), &pair[1].t));
    Phrase::joined(ended.chain(segments.last().map(line)), ", then ")
}

impl Working {
    /// Returns the stop that the steps reach.
    pub fn stop(&mut self, engine: &Engine, mut game: Form, mut player: Player) -> Computed<Game> {
        const LONGEST_LINE: usize = 12;
        let stop = |game: &Form, player| {
            engine.rational(if player == Player::Left { game.value.left_stop() } else { engine.right_stop(game.value) })
        };
        let reached = engine.number(&stop(&game, player));
        if !game.value.is_number() {
            let words = "Play stops at a number. Left moves to the option whose right stop is greatest, and Right to the one \
                         whose left stop is least.";
            self.say("stops", phrase!(words));
        }
        for _ in 0..LONGEST_LINE {
            if game.value.is_number() {
                let number =
                    if game.typed.is_some() { phrase!("`{} = {}`", &game, game.value) } else { game.value.into() };
                self.say("stop", phrase!("{} is a number, so play stops there.", number));
                return Ok(reached);
            }
            if game.typed.is_none() {
                sides_of(engine, game.value)?;
            }
            let (options, next) = (game.options(engine, player)?, player.opponent());
            let Some(best) = options.iter().find(|option| stop(option, next) == stop(&game, player)) else { break };
            let row = |option: &Form| {
                let side = next.name().to_lowercase();
                vec![
                    option.into(),
                    phrase!("has {} stop {}", side, stop(option, next)),
                    phrase!(if option == best { "(best)" } else { "" }),
                ]
            };
            match options.len() {
                1 => self.say("stops", phrase!("In {}, {} can only move to {}.", &game, player, best)),
                _ => self.show(
                    "stops",
                    phrase!("In {}, {} has these options:", &game, player),
                    "lll",
                    options.iter().map(row).collect(),
                ),
            }
            (game, player) = (best.clone(), next);
        }
        self.too_long("the rest of the play");
        Ok(reached)
    }

    /// Heats by `t`, or overheats from `s` to `t`. Returns the value that the steps reach.
    pub fn heating(&mut self, engine: &Engine, game: Game, s: Option<Game>, t: Game) -> Computed<Game> {
        let heated = |game| s.map_or_else(|| engine.heat(game, t), |s| engine.overheat(game, s, t));
        match (s, engine.as_integer(game)) {
            (None, _) if game.is_number() => {
                self.say("number", phrase!("{} is a number, and heating leaves a number as it is.", game));
                return Ok(game);
            }
            (Some(s), Some(count)) => {
                self.say(
                    "number",
                    phrase!("{} is an integer, and overheating makes it that many copies of {}.", game, s),
                );
                return self.multiple(engine, &count, s);
            }
            _ => {}
        }
        let mut rows = vec![["", "option", "heated", "with bonus"].map(Phrase::from).into(), Vec::new()];
        let (before, mut sides) = (Piece::Form(sides_of(engine, game)?), sides_of(engine, game)?);
        for player in Player::BOTH {
            for option in &mut sides[player as usize] {
                let hot = heated(*option)?;
                let paid = engine.add(hot, engine.signed(t, player)?)?;
                rows.push(vec![player.into(), std::mem::replace(option, paid).into(), hot.into(), paid.into()]);
            }
        }
        let end =
            s.map_or(phrase!("A number stays as it is."), |s| phrase!("An integer becomes that many copies of {}.", s));
        let words =
            "Heat each option of `{}` in the same way. {} Then add {} to Left's options, and take it from Right's:";
        self.show("heat", phrase!(words, before, end, t), "lrrr", rows);
        self.simplify(engine, "H", sides)
    }

    /// Finds the temperature and the mean.
    pub fn scaffolds(&mut self, engine: &Engine, game: Game) -> Computed<()> {
        let thermograph = engine.thermograph(game)?;
        if game.is_number() {
            let words = "{} is a number, so it is its own mean. A number with denominator `d` in lowest terms has \
                         temperature `-1/d`, here {}.";
            self.say("number", phrase!(words, game, thermograph.temperature));
            return Ok(());
        }
        let (sides, mut rows) = (sides_of(engine, game)?, Vec::new());
        for player in Player::BOTH {
            for &option in &sides[player as usize] {
                let wall = pieces(&engine.thermograph(option)?.walls[player.opponent() as usize]);
                rows.push(vec![
                    phrase!("{} to {}", player, option),
                    phrase!("{} wall:", ["right", "left"][player as usize]),
                    wall,
                ]);
            }
        }
        let words = "Tax each move in `G = {}` by `t`. After a move it is the opponent's turn, so an option is worth \
                     its wall on the opponent's side:";
        self.show("walls", phrase!(words, Piece::Form(sides)), "lll", rows);
        let scaffolds = engine.scaffolds(game)?;
        let row = |player: Player| vec![phrase!("{}'s scaffold:", player), pieces(&scaffolds[player as usize])];
        let words =
            "Left takes the greatest of these for Left's options, less `t`, and Right the least for Right's, plus `t`:";
        self.show("scaffolds", phrase!(words), "ll", Player::BOTH.map(row).into());
        let words = "The scaffolds first meet at `t = {}`, the temperature. There both are {}, the mean.";
        self.say("mast", phrase!(words, thermograph.temperature, thermograph.mean));
        Ok(())
    }

    /// Returns the value that the steps reach.
    pub fn cooling(&mut self, engine: &Engine, game: Game, t: Game) -> Computed<Game> {
        let (thermograph, tax) = (engine.thermograph(game)?, engine.rational(t.left_stop()));
        if game.is_number() && tax > thermograph.temperature {
            self.say("number", phrase!("{} is a number, and a tax above its temperature leaves it as it is.", game));
            return Ok(game);
        } else if game.is_number() {
            let temperature = engine.number(&thermograph.temperature);
            self.say("number", phrase!("{} is a fraction, and its temperature is {}.", game, temperature));
        } else {
            self.scaffolds(engine, game)?;
        }
        if tax > thermograph.temperature {
            self.say("frozen", phrase!("The tax {} is above the temperature, so the game freezes to its mean.", t));
            return Ok(engine.number(&thermograph.mean));
        }
        let mut rows = vec![["", "option", "cooled", "taxed"].map(Phrase::from).into(), Vec::new()];
        let mut sides = sides_of(engine, game)?;
        for player in Player::BOTH {
            for option in &mut sides[player as usize] {
                let cooled = engine.cool(*option, t)?;
                let taxed = engine.subtract(cooled, engine.signed(t, player)?)?;
                rows.push(vec![player.into(), std::mem::replace(option, taxed).into(), cooled.into(), taxed.into()]);
            }
        }
        let words = "The tax {} is not above the temperature. So cool each option by it, then take it from Left's \
                     options and add it to Right's:";
        self.show("cool", phrase!(words, t), "lrrr", rows);
        self.simplify(engine, "C", sides)
    }

    /// For a game that has an atomic weight.
    pub fn atomic_weight(&mut self, engine: &Engine, game: Game) -> Computed<()> {
        if !engine.is_all_small(game)? {
            let many = engine.many_ups_for(game)?;
            let stand_in = engine.stand_in(game, many)?;
            let words = "The calculus is for all-small games, and {} is not one. Beside them, whatever exceeds a \
                         positive number acts like very many ups, and its negative like as many downs. With {} and \
                         {} in those places the game is {}, which has the same atomic weight.";
            self.say("stand-in", phrase!(words, game, many, engine.negative(many)?, stand_in));
            return self.atomic_weight(engine, stand_in);
        }
        if game.is_number() {
            self.say("weight", phrase!("The calculus starts from 0, whose atomic weight is 0."));
            return Ok(());
        }
        let mut rows = vec![["", "option", "weight", "shifted"].map(Phrase::from).into(), Vec::new()];
        let (sides, mut shifted) = (sides_of(engine, game)?, Sides::default());
        for (player, shift) in [(Player::Left, -2), (Player::Right, 2)] {
            for &option in &sides[player as usize] {
                let weight = engine.calculated_weight(option)?;
                let moved = engine.translate(weight, Dyadic::integer(shift));
                rows.push(vec![player.into(), option.into(), weight.into(), moved.into()]);
                shifted[player as usize].push(moved);
            }
        }
        let words = "Weigh the options of `G = {}`. Take 2 from each of Left's weights, and add 2 to each of Right's:";
        self.show("weights", phrase!(words, Piece::Form(sides)), "lrrr", rows);
        let weighing = engine.weigh(game)?;
        let trial = phrase!("These make `{} = {}`", Piece::Form(shifted.clone()), weighing.trial);
        let Some((star, relation)) = weighing.against_star else {
            self.say("weight", phrase!("{}. That is not an integer, so it is the atomic weight.", trial));
            return Ok(());
        };
        self.say(
            "integer case",
            phrase!("{}, an integer, so compare `G` with a remote star, such as {}.", trial, star),
        );
        let [left, right] = shifted.map(Phrase::listed);
        let case = match relation {
            Relation::Greater => phrase!("the greatest integer that is less than or confused with {}", right),
            Relation::Less => phrase!("the least integer that is greater than or confused with {}", left),
            Relation::Equal | Relation::Confused => phrase!("0"),
        };
        let claim = Claim { names: [Some("G"), None], ..Claim::new(game, relation, star) };
        self.say("weight", phrase!("Since {}, the atomic weight is {}.", claim, case));
        Ok(())
    }
}
