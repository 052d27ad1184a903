//! The working for a scoring game, and for Nimstring.

use super::positions::{Survey, distinct};
use super::working::positions::MOST_MOVES;
use super::working::{Phrase, Working, phrase};
use crate::language::eval::{Interpreter, Run};
use crate::language::kinds::scoring::reduced;
use crate::rulesets::strings::Strings;
use crate::rulesets::strings::chains::chains_and_loops;
use crate::search::scoring::{Brackets, next_mover};
use crate::search::{Convention, Move, Position};
use crate::theory::maintenance::Maintenance;
use crate::theory::number::RBig;
use crate::theory::scoring::signed;
use crate::theory::short::Player;
use itertools::Itertools;

const LONGEST_LINE: usize = 80;

/// The score when each of these players starts.
pub fn scores(it: &mut Interpreter, position: &Position, players: &[Player]) -> Run<Working> {
    let mut survey = Survey { it, working: Working::default() };
    let words = "A score is Left's points less Right's. Left wants it high and Right low, and play ends when the player to move cannot.";
    survey.working.say("scoring", phrase!(words));
    survey.chains(position)?;
    for &player in players {
        survey.first_moves(position, player)?;
        survey.line(position, player)?;
    }
    Ok(survey.working)
}

fn counted(count: usize, what: &str) -> Phrase {
    phrase!("{} {}{}", count, what, if count == 1 { "" } else { "s" })
}

impl Survey<'_> {
    fn first_moves(&mut self, position: &Position, player: Player) -> Run<()> {
        let score = self.it.search(|search| search.score(position, player))?;
        let moves = distinct(position, self.it.search(|search| search.moves(position, player, true))?);
        if moves.is_empty() {
            self.working
                .say("end", phrase!("{} has no move, so on that turn play ends with the score {}.", player, score));
            return Ok(());
        }
        let mut scored = Vec::new();
        for one in &moves {
            scored.push((
                signed(&self.it.search(|search| search.score_after(position, player, one))?, player.opponent()),
                one,
            ));
        }
        crate::platform::support::sort::sort_by_key(&mut scored, |(loss, _)| loss.clone());
        let mut rows = vec![["move", "then", "final score"].map(Phrase::from).into(), Vec::new()];
        for (loss, one) in scored.iter().take(MOST_MOVES) {
            let turn = phrase!("{} moves", next_mover(player, one));
            rows.push(vec![self.said(position, one)?, turn, signed(loss, player.opponent()).into()]);
        }
        self.working.show(
            "moves",
            phrase!("If {} starts, and both play their best from there on:", player),
            "llr",
            rows,
        );
        if scored.len() > MOST_MOVES {
            self.working
                .say("omitted", phrase!("That leaves out {} more, none of them better.", scored.len() - MOST_MOVES));
        }
        let best = if player == Player::Left { "greatest" } else { "least" };
        self.working.say("minimax", phrase!("{} takes the {} of these, which is {}.", player, best, score));
        Ok(())
    }

    fn said(&mut self, position: &Position, one: &Move) -> Run<Phrase> {
        match one.words {
            None => Ok(phrase!("move to {}", self.name(&one.made_in(position))?)),
            Some(_) => self.words(position, one),
        }
    }

    /// Best play to the end.
    fn line(&mut self, start: &Position, first: Player) -> Run<()> {
        let (mut position, mut player, mut controllers) = (start.clone(), first, Vec::new());
        let mut rows = vec![["player", "move", "score so far"].map(Phrase::from).into(), Vec::new()];
        while let Some(best) = self.it.search(|search| search.best_move(&position, player, Convention::Normal))? {
            if rows.len() == LONGEST_LINE + 2 {
                self.working.show("line", phrase!("Best play begins:"), "llr", rows);
                return Ok(());
            }
            let (after, could_decline) = (
                best.made_in(&position),
                Strings::of(position.games(), false).is_some_and(|it| it.captures().price.is_some()),
            );
            let mut row = vec![player.into(), self.said(&position, &best)?, after.points().into()];
            row.extend((could_decline && !best.is_again).then(|| "double-dealing".into()));
            controllers.extend((row.len() > 3).then_some(player));
            rows.push(row);
            (position, player) = (after, next_mover(player, &best));
        }
        if rows.len() > 2 {
            let score = self.it.search(|search| search.score(&position, player))?;
            self.working.show("line", phrase!("One line of best play is:"), "llrl", rows);
            self.working
                .say("end", phrase!("Then {} is to move and cannot, so play ends with the score {}.", player, score));
        }
        if !controllers.is_empty() {
            let words = "{} {} control by double-dealing: leaving the last coins, so that the opponent must open what comes next.";
            let names = controllers.iter().dedup().map(|&player| Phrase::from(player));
            self.working.say("control", phrase!(words, Phrase::joined(names, ", and then "), "keeps"));
        }
        Ok(())
    }

    /// What there is to say of chains and loops, in Strings and Coins or Dots and Boxes.
    fn chains(&mut self, position: &Position) -> Run<()> {
        let Some(strings) = Strings::of(position.games(), false) else { return Ok(()) };
        let captures = strings.captures();
        let shapes = chains_and_loops(&captures.rest).filter(|shapes| !shapes.is_empty());
        let rest = strings.margin_after(&self.it.engine, &self.it.solver, &captures)?;
        if captures.coins > 0 {
            self.working.say(
                "free",
                phrase!(
                    "The player to move can take {} at once. A box counts as a coin.",
                    counted(captures.coins as usize, "coin")
                ),
            );
        }
        if let Some(shapes) = shapes {
            let groups =
                crate::platform::support::sort::sorted(shapes.into_iter().map(|(coins, is_loop)| (is_loop, coins)));
            let named = groups.iter().dedup_with_count().map(|(count, &(is_loop, coins))| {
                phrase!("{} of {}", counted(count, if is_loop { "loop" } else { "chain" }), coins)
            });
            let words = "{} {}. Whoever is to move there must open one. The other player then has control, and can keep it by taking \
                         all but 2 coins of a chain of 3 or more, or all but 4 of a loop. The opener's margin there is {}.";
            let start = if captures.coins > 0 { "The rest is" } else { "The position is" };
            self.working.say("chains", phrase!(words, start, Phrase::listed(named), RBig::from(rest)));
        }
        if let Some((price, declining)) = captures.price.zip(captures.declining(rest)) {
            let taking = captures.taking_all(rest);
            let rows = vec![
                vec![
                    phrase!("take all {}, and move next in the rest", captures.coins as usize),
                    RBig::from(taking).into(),
                ],
                vec![
                    phrase!("double-deal: leave {}, and the opponent moves next in the rest", price as usize),
                    RBig::from(declining).into(),
                ],
            ];
            self.working.show(
                "double-dealing",
                phrase!("So the mover has two ways, with these margins from here on:"),
                "lr",
                rows,
            );
            let verdict = match declining.cmp(&taking) {
                std::cmp::Ordering::Greater => "Double-dealing is better, so the mover keeps control.",
                std::cmp::Ordering::Equal => "They are equally good.",
                std::cmp::Ordering::Less => "Taking all is better, so the mover gives up control.",
            };
            self.working.say("control", phrase!(verdict));
        }
        Ok(())
    }
}

/// The reduced form, from those of the options.
pub fn reduction(it: &mut Interpreter, position: &Position) -> Run<Working> {
    let (whole, mut survey) = (reduced(it, position)?, Survey { it, working: Working::default() });
    for player in Player::BOTH {
        let options = survey.it.search(|search| search.distinct_options(position, player))?;
        let forms = options.iter().map(|option| reduced(survey.it, option)).collect::<Run<Vec<_>>>()?;
        let (kept, mut rows) =
            (whole.rules().map_or(&[][..], |Brackets(sides)| sides[player as usize].options()), Vec::new());
        for form in forms.iter().unique().take(MOST_MOVES) {
            let mut verdict = Phrase::from(if kept.contains(form) {
                "is kept"
            } else {
                "is reversible: a reply to it is as good for the opponent as the game"
            });
            for other in forms.iter().filter(|other| *other != form && !kept.contains(form)).unique() {
                let [worse, better] = if player == Player::Left { [form, other] } else { [other, form] };
                if survey.it.search(|search| search.scores_at_most(worse, better))? {
                    verdict = phrase!("is dominated by {}", survey.name(other)?);
                    break;
                }
            }
            rows.push(vec![survey.name(form)?, verdict]);
        }
        if !rows.is_empty() {
            survey.working.show("options", phrase!("{}'s options, each in its reduced form:", player), "ll", rows);
        }
    }
    let words = "A dominated option goes, and a reversible one gives way to the options after the reply. If there are none, it goes too, \
                 unless the player needs it; then the simplest waiting move stands for it, or an atom if the game stays guaranteed. \
                 That leaves {}.";
    let name = survey.name(&whole)?;
    survey.working.say("reduced", phrase!(words, name));
    Ok(survey.working)
}

/// Whether each of two guaranteed games is at least the other.
pub fn comparison(it: &mut Interpreter, games: [&Position; 2]) -> Run<Working> {
    let mut survey = Survey { it, working: Working::default() };
    let [g, h] = [
        survey.it.search(|search| search.reduced_form(games[0]))?,
        survey.it.search(|search| search.reduced_form(games[1]))?,
    ];
    let names = [reduced(survey.it, games[0])?, reduced(survey.it, games[1])?];
    let words =
        phrase!("In their reduced forms, `G = {}` and `H = {}`.", survey.name(&names[0])?, survey.name(&names[1])?);
    survey.working.say("reduced", words);
    for [(high, upper), (low, lower)] in [[(&g, "`G`"), (&h, "`H`")], [(&h, "`H`"), (&g, "`G`")]] {
        let mut reason = None;
        for (player, [better, worse], [good, bad]) in
            [(Player::Left, [high, low], [upper, lower]), (Player::Right, [low, high], [lower, upper])]
        {
            let [own, other] =
                [better, worse].map(|it| it.with_store(|store| store.score_despite_passes(&it.form, player)));
            let unanswered = survey.it.search(|search| {
                better.with_store(|store| {
                    let option = store.unanswered(&search.engine().budget, player, &better.form, &worse.form)?;
                    Ok(option.map(|option| search.position_of_form(store, &option)).transpose()?)
                })
            })?;
            let [good, bad] = [phrase!(good), phrase!(bad)];
            reason = reason.or(match unanswered {
                _ if own < other => {
                    let words = "if {} starts and the opponent may pass, the score is {} in {}, but {} in {}";
                    Some(phrase!(words, player, signed(&other, player), bad, signed(&own, player), good))
                }
                Some(option) => {
                    let words = "{} can move from {} to {}. No move from {} is as good, and no reply undoes it";
                    Some(phrase!(words, player, bad, survey.name(&option)?, good))
                }
                None => None,
            });
        }
        let [upper, lower] = [phrase!(upper), phrase!(lower)];
        survey.working.say("order", match reason {
            Some(reason) => phrase!("{} is not at least {}: {}.", upper, lower, reason),
            None => phrase!("{} is at least {}: each move that would say otherwise is matched or undone, even if a player may pass.", upper, lower),
        });
    }
    Ok(survey.working)
}

/// The Grundy value of Nimstring, by the moves that are not loony.
pub fn nimstring(it: &mut Interpreter, position: &Position) -> Run<Working> {
    let mut survey = Survey { it, working: Working::default() };
    let words = "Whoever frees a coin must move again. A position is loony if the mover can choose who moves next in the rest, by taking \
                 all the free coins or by leaving the last two or four. The mover then wins, so a move to such a position loses.";
    survey.working.say("loony", phrase!(words));
    let value = |survey: &mut Survey, position: &Position| -> Run<Phrase> {
        Ok(survey.it.search(|search| search.grundy_unless_loony(position))?.map_or("loony".into(), Phrase::from))
    };
    let moves = distinct(position, survey.it.search(|search| search.moves(position, Player::Left, true))?);
    let mut rows = vec![["move", "value"].map(Phrase::from).into(), Vec::new()];
    for one in moves.iter().take(2 * MOST_MOVES) {
        let again = if one.is_again { "and moves again" } else { "" };
        rows.push(vec![survey.said(position, one)?, value(&mut survey, &one.made_in(position))?, again.into()]);
    }
    if !moves.is_empty() {
        survey.working.show("moves", phrase!("The moves lead to:"), "lrl", rows);
    }
    if moves.len() > 2 * MOST_MOVES {
        survey.working.say("omitted", phrase!("That leaves out {} more.", moves.len() - 2 * MOST_MOVES));
    }
    let grundy = survey.it.search(|search| search.grundy_unless_loony(position))?;
    let words = match &grundy {
        None => phrase!("Here the free coins can be declined, so the position is loony, and whoever starts wins."),
        Some(heap) if moves.iter().any(|one| one.is_again) => {
            phrase!("The free coins cannot be declined, and taking them leaves the value {}.", heap)
        }
        Some(heap) => phrase!("The Grundy value is the mex of those that are not loony, which is {}.", heap),
    };
    survey.working.say("mex", words);
    if let Some(heap) = grundy {
        survey
            .working
            .say("outcome", phrase!("So the {} player wins.", if heap.is_zero() { "second" } else { "first" }));
    }
    Ok(survey.working)
}
