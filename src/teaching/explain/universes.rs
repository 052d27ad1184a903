//! The working for a simplest form in a misère universe, and for why two misère forms differ.

use super::spelled;
use super::working::positions::MOST_MOVES;
use super::working::{Phrase, Piece, Working, phrase};
use crate::language::eval::{Interpreter, Run, Value};
use crate::language::kinds::misere_form::form_of;
use crate::language::kinds::partizan_form::{form_in, universe_of, write_tree};
use crate::language::render::{Notation, Writer};
use crate::search::{Convention, Position};
use crate::theory::maintenance::Maintenance;
use crate::theory::misere::Analyst;
use crate::theory::misere::partizan::{Form, Universe};
use crate::theory::short::Player;
use itertools::Itertools;

const LONGEST_TREE: usize = 300;

fn tree(it: &Interpreter, form: &Form) -> Run<Phrase> {
    let written = |notation| {
        Writer::shortened(&it.engine, notation, LONGEST_TREE, |writer| write_tree(writer, &form.store(), form.id))
    };
    Ok(match [written(Notation::Text)?, written(Notation::Unicode)?, written(Notation::Latex)?] {
        [(text, false), (unicode, false), (latex, false)] => Piece::Spelled([text, unicode, latex]).into(),
        _ => phrase!("a form born on day {}", form.store().birthday(form.id) as usize),
    })
}

fn introduce(working: &mut Working, universe: Universe) {
    let games = ["any game", "any dicot", "any dead-ending game"][universe as usize];
    let words =
        "In misère play the last move loses. One game is at least another if Left does as well with it beside {}.";
    working.say("universe", phrase!(words, games));
}

/// What becomes of each option.
pub fn simplification(it: &mut Interpreter, working: &mut Working, position: &Position, whole: &Form) -> Run<()> {
    let universe = whole.universe();
    introduce(working, universe);
    for player in Player::BOTH {
        let options = it.search(|search| search.distinct_options(position, player))?;
        let forms: Vec<Form> =
            options.iter().map(|option| it.search(|search| search.misere_form_in(option, universe))).try_collect()?;
        let (forms, kept, mut rows) = (forms.into_iter().unique().collect_vec(), whole.options(player), Vec::new());
        for form in forms.iter().take(MOST_MOVES) {
            let (budget, mut better) = (&it.engine.budget, None);
            for other in forms.iter().filter(|other| *other != form) {
                better = better.or(whole.store().prefers(budget, player, &other.id, &form.id)?.then_some(other));
            }
            let reply = whole.store().reversal(budget, player, whole.id, form.id)?.map(|reply| whole.with(reply));
            let verdict = match (better, reply) {
                _ if kept.contains(form) => phrase!("is kept"),
                (Some(better), _) => phrase!("is dominated by {}", tree(it, better)?),
                (_, Some(end)) if end.options(player).is_empty() => {
                    phrase!("reverses through {}, where {} has no move", tree(it, &end)?, player)
                }
                (_, Some(reply)) => phrase!("reverses through {}, whose options take its place", tree(it, &reply)?),
                _ => phrase!("is dominated by an option that a reversal brings in"),
            };
            rows.push(vec![tree(it, form)?, verdict]);
        }
        if !rows.is_empty() {
            working.show("options", phrase!("{}'s options, each in its simplest form:", player), "ll", rows);
        }
        if forms.len() > MOST_MOVES {
            working.say("omitted", phrase!("That leaves out {} more.", forms.len() - MOST_MOVES));
        }
        for option in kept {
            let reply = whole.store().reversal(&it.engine.budget, player, whole.id, option.id)?;
            if reply.is_some() {
                let words = "{} needs one option that reverses through an end, to keep a win or to stay in the universe. The simplest is {}.";
                working.say("end", phrase!(words, player, tree(it, &option)?));
            }
        }
    }
    working.say("simplest", phrase!("That leaves {}.", tree(it, whole)?));
    Ok(())
}

/// The outcomes of two games beside a third.
fn beside(it: &mut Interpreter, working: &mut Working, words: Phrase, games: [&Value; 2], other: &Value) -> Run<()> {
    let mut rows = Vec::new();
    for (name, game) in ["`G + X`", "`H + X`"].into_iter().zip(games) {
        let sum = Position::sum([it.position(game)?, it.position(other)?]);
        let outcome = it.search(|search| search.outcome(&sum, Convention::Misere))?;
        let winner = match outcome.letter() {
            "L" => "Left wins, whoever starts",
            "R" => "Right wins, whoever starts",
            "N" => "whoever starts wins",
            _ => "whoever starts loses",
        };
        rows.push(vec![phrase!(name), spelled(it, &Value::Outcome(outcome))?, winner.into()]);
    }
    working.show("witness", words, "lll", rows);
    Ok(())
}

/// How two games compare, if one is a misère form. The operands must be set.
pub fn comparison(it: &mut Interpreter, working: &mut Working, [a, b]: [&Value; 2]) -> Run<()> {
    let Some(universe) = universe_of([a, b]) else {
        let forms = [form_of(it, a)?, form_of(it, b)?];
        let witness = Analyst::new(&mut forms[0].store(), &it.engine.budget).distinguisher(forms[0].id, forms[1].id)?;
        let (witness, [g, h]) = (witness.map(|it| Value::object(forms[0].with(it))), forms.map(Value::object));
        working
            .say("forms", phrase!("The misère forms are `G = {}` and `H = {}`.", spelled(it, &g)?, spelled(it, &h)?));
        let Some(witness) = witness else {
            working.say("equal", phrase!("They are the same, so no impartial game tells the two apart."));
            return Ok(());
        };
        let words = phrase!("They differ, as play beside `X = {}` shows:", spelled(it, &witness)?);
        return beside(it, working, words, [&g, &h], &witness);
    };
    let [g, h] = [form_in(it, a, universe)?, form_in(it, b, universe)?];
    introduce(working, universe);
    working.say("forms", phrase!("The simplest forms are `G = {}` and `H = {}`.", tree(it, &g)?, tree(it, &h)?));
    for [(high, upper), (low, lower)] in [[(&g, "`G`"), (&h, "`H`")], [(&h, "`H`"), (&g, "`G`")]] {
        let (upper, lower, witness) =
            (phrase!(upper), phrase!(lower), g.store().refutation(&it.engine.budget, high.id, low.id)?);
        let Some(witness) = witness.map(|witness| g.with(witness)) else {
            let words =
                "{} is at least {}: each move that would say otherwise is matched or undone, and no end spoils that.";
            working.say("order", phrase!(words, upper, lower));
            continue;
        };
        let words = phrase!("{} is not at least {}, as play beside `X = {}` shows:", upper, lower, tree(it, &witness)?);
        let [g, h, witness] = [g.clone(), h.clone(), witness].map(Value::object);
        beside(it, working, words, [&g, &h], &witness)?;
    }
    Ok(())
}
