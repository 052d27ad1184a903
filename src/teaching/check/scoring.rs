//! How a wrong score, or a wrong scoring game, is wrong.

use crate::language::eval::{Interpreter, Run, State, Value};
use crate::search::Position;
use crate::theory::number::RBig;
use crate::theory::short::Player;

/// The latest score that a script has asked for, so that a check can tell what a number is the answer to.
#[derive(Default)]
struct LastScore(Option<(Position, Player, RBig)>);

impl State for LastScore {
    fn tidy(&mut self, keep: &mut dyn FnMut(&Value)) {
        self.0.iter().for_each(|(position, ..)| keep(&position.clone().into()));
    }
}

pub fn note_score(it: &mut Interpreter, position: Position, player: Player, score: &RBig) {
    it.state::<LastScore>().0 = Some((position, player, score.clone()));
}

/// To be called before a claim's sides are worked out.
pub(super) fn forget_score(it: &mut Interpreter) {
    it.state::<LastScore>().0 = None;
}

/// What more there is to say of an answer than that it is too large or too small.
pub(super) fn remark(it: &mut Interpreter, answer: &Value, truth: &Value) -> Run<Option<String>> {
    if answer.as_scoring().or(truth.as_scoring()).is_some() {
        let mut wrong = Vec::new();
        for player in Player::BOTH {
            let mut score = |side| {
                it.scoring(side, Default::default()).and_then(|game| it.search(|search| search.score(&game, player)))
            };
            wrong.extend((score(answer)? != score(truth)?).then(|| player.name()));
        }
        return Ok(Some(match wrong[..] {
            [] => "played alone it gives the expected scores, but beside some other game it does not".into(),
            [only] => format!("it gives the wrong score when {only} starts"),
            _ => "it gives the wrong score whoever starts".into(),
        }));
    }
    let (Some((position, player, score)), Some(given)) = (it.state::<LastScore>().0.clone(), answer.as_number()) else {
        return Ok(None);
    };
    // Each of these would tell the score.
    if it.options.hide_answers || truth.as_number().as_ref() != Some(&score) {
        return Ok(None);
    }
    let other = it.search(|search| search.score(&position, player.opponent()))?;
    Ok(match given == -score {
        true => Some("the sign is wrong: whoever starts, a score is Left's points less Right's".into()),
        false => (given == other).then(|| format!("that is the score when {} starts", player.opponent().name())),
    })
}
