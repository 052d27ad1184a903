//! What a result leaves unsaid: which positions its values belong to, and what its moves are called.

use super::Session;
use crate::language::eval::{Interpreter, Run, Value, display};
use crate::language::kinds::position::move_in_words;
use crate::language::script::preview::harmlessly;
use crate::search::Position;
use crate::teaching::check::answers::{MovesAsked, question_of};
use crate::theory::number::UBig;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::time::Duration;

/// Nobody asked for a remark, so it is dropped if it takes longer than this.
const PATIENCE: Duration = Duration::from_millis(500);
/// About three lines.
const REMARK_BYTES: usize = 220;

impl Session {
    /// A line to show under the last result: the positions in a list that printed their values, or the names of a set
    /// of moves. It has no side effect.
    ///
    /// ```
    /// let mut session = cgt_lang::Session::new();
    /// assert_eq!(session.evaluate("[nim(1, 1), nim(2, 2)]")?, ["[0, 0]"]);
    /// assert_eq!(session.remark().unwrap(), "written(ans) is [nim(1, 1), nim(2, 2)]");
    /// session.evaluate("winning_moves(chomp(3, 3))")?;
    /// assert_eq!(session.remark().unwrap(), "by name: bite b2");
    /// # Ok::<(), cgt_lang::Error>(())
    /// ```
    pub fn remark(&mut self) -> Option<String> {
        self.call(|it| {
            let remark = harmlessly(it, "ans", PATIENCE, |it, result| remark(it, &result).ok()?);
            it.limits().unmetered(|| remark.clone())
        })
    }
}

fn remark(it: &mut Interpreter, result: &Value) -> Run<Option<String>> {
    if it.options.hide_answers {
        return Ok(None);
    }
    if let Some(asked) = question_of(it, result) {
        return names(it, result, &asked);
    }
    // A value is its own printable form unless a position in it prints as a value.
    let hides_positions = result.is_collection() && it.printable(result)?.address() != result.address();
    Ok(hides_positions.then(|| format!("written(ans) is {}", display::shortened(it, result, REMARK_BYTES))))
}

fn names(it: &mut Interpreter, set: &Value, MovesAsked { position, player, .. }: &MovesAsked) -> Run<Option<String>> {
    let reached = set.parts().map(|option| it.position(option)).collect::<Run<FxHashSet<Position>>>()?;
    let heaps =
        reached.iter().flat_map(Position::summands).filter_map(|heap| Some(heap.as_counters()?.count().clone()));
    let sizes: Vec<UBig> = heaps.unique().collect();
    let (mut names, mut has_words) = (Vec::new(), false);
    for (_, one) in it.search(|search| search.choices(position, *player))?.involving(&sizes) {
        it.engine.budget.spend(position.summands().len())?;
        if reached.contains(&one.made_in(position)) {
            has_words |= one.words.is_some();
            names.push(move_in_words(it, position, &one)?);
        }
    }
    let (names, mut room) = (names.into_iter().unique().collect_vec(), REMARK_BYTES);
    let fitting = names.iter().map_while(|name| room.checked_sub(name.len() + 2).map(|left| room = left)).count();
    let more = if fitting < names.len() { format!("; and {} more", names.len() - fitting) } else { String::new() };
    Ok((has_words && fitting > 0).then(|| format!("by name: {}{more}", names[..fitting].join("; "))))
}
