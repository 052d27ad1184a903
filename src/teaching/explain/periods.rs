//! Why a heap game's period holds.

use super::positions::Survey;
use super::working::{Phrase, Piece, Working, phrase};
use crate::language::eval::{Interpreter, Run};
use crate::rulesets::heaps::periods::Cycle;
use crate::rulesets::heaps::{HeapGame, Proof};
use crate::rulesets::theorems::partizan_subtraction::Amounts;
use crate::theory::number::UBig;

/// A longer block is not listed.
const LONGEST_BLOCK: usize = 40;

pub fn explain(it: &mut Interpreter, working: &mut Working, game: &HeapGame, limit: Option<UBig>) -> Run<()> {
    let Ok(cycle) = game.cycle(limit, &it.solver, &it.engine.budget)? else {
        let words = "This period is seen in the heaps that were worked out, but no proof was found that it goes on.";
        working.say("seen", phrase!(words));
        return Ok(());
    };
    let mut survey = Survey { it, working: std::mem::take(working) };
    survey.unless_too_many("the table of heaps", |survey| survey.heap_table(game, &[]))?;
    *working = survey.working;
    let Cycle { preperiod, period, saltus } = &cycle;
    let gain = if saltus.is_zero() { phrase!("") } else { phrase!("` + {}`", saltus) };
    working.say(
        "period",
        phrase!("From heap {} on, the Grundy values have `G(n + {}) = G(n){}`.", preperiod, period, gain),
    );
    if let Some(length) = usize::try_from(period).ok().filter(|&length| length <= LONGEST_BLOCK) {
        let mut values = Vec::new();
        for heap in 0..length {
            let value = it.search(|search| search.value(&game.heap(preperiod + heap)))?;
            values.push(it.engine.as_nimber(value).unwrap_or_default());
        }
        working.say("period", phrase!("The first period is {}.", Phrase::joined(values, ", ")));
    }
    let proof = match game.proof(&cycle) {
        Proof::Interval(least, most) => {
            let words = "A move takes any amount from {} to {}. So by induction `G(n)` is the remainder of `n` by {}, \
                         divided by {} and rounded down.";
            phrase!(words, &least, most, period, &least)
        }
        Proof::GuyAndSmith { copies, reach } => {
            let words = "The theorem of Guy and Smith proves it from the heaps below {}. A move takes at most {}, so \
                         from any larger heap it leaves a part that a period can be taken off without a change of \
                         value. That heap then has the same options as the heap a period smaller.";
            phrase!(words, (preperiod.clone().max(UBig::ONE) + period) * copies + &reach, reach)
        }
        Proof::AllBut => {
            let words = "The theorem on all-but games proves it. The long moves from a late heap reach every value \
                         below {}, and otherwise just what they reach from the heap a period smaller, plus {}. So the \
                         mex gains that much too, and the same then holds of the next heap.";
            phrase!(words, saltus, saltus)
        }
        Proof::Automaton => {
            let words = "As in the theorems of Austin, and of Howse and Nowakowski, it is enough that these values obey \
                         the mex rule for ever. Write a heap as a remainder plus {} periods. That every smaller value \
                         is an option, and that its own is not, is then a claim about the binary digits of {}, which \
                         a finite automaton has checked for all {} at once.";
            let count = || Piece::Formula("q".into());
            phrase!(words, count(), count(), count())
        }
    };
    working.say("proof", proof);
    Ok(())
}

/// For a partizan subtraction game whose period has just been found.
pub fn of_outcomes(it: &mut Interpreter, working: &mut Working, amounts: &Amounts) -> Run<bool> {
    let Some(cycle) = amounts.cycle(0, &it.engine.budget, &it.solver)? else { return Ok(false) };
    let (Cycle { preperiod, period, .. }, largest) = (cycle.widened(), UBig::from(amounts.largest()));
    working.say("period", phrase!("From heap {} on, the outcomes have the period {}.", &preperiod, &period));
    let words = "A move takes at most {}, so the outcome of a large heap follows from those of the {} heaps before it. That \
                 many outcomes are the same from heap {} as from heap {}. So all that follow them are the same too.";
    working.say("proof", phrase!(words, &largest, &largest, &preperiod, &preperiod + &period));
    Ok(true)
}
