//! The working is true: its claims hold by plain search, and its steps reach the engine's answer.

use super::play::best_play;
use super::{Piece, Working};
use crate::number::{RBig, nimber};
use crate::theory::short::reference::{Tree, seeded, trees};
use crate::theory::short::{Engine, Game, Player, Relation};
use proptest::prelude::*;

/// Checks each claim, and that each form of the game being simplified has the same value.
fn assert_true(engine: &Engine, working: &Working, value: Game) {
    for step in &working.steps {
        for piece in &step.words.0 {
            match piece {
                Piece::Claim(claim) => {
                    let [a, b] = claim.games.map(|game| Tree::of(engine, game));
                    assert_eq!(claim.relation, Relation::new(a.le(&b), b.le(&a)));
                }
                Piece::Form([left, right]) if matches!(step.rule, "form" | "reversible" | "canonical") => {
                    assert_eq!(engine.game_of(left, right).unwrap(), value);
                    let [left, right] =
                        [left, right].map(|side| side.iter().map(|&option| Tree::of(engine, option)).collect());
                    assert!(step.rule != "canonical" || Tree(left, right).is_canonical());
                }
                _ => {}
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn simplifying_reaches_the_canonical_form(tree in trees(4, 0)) {
        let (engine, mut working) = (&Engine::default(), Working::default());
        let sides = [&tree.0, &tree.1].map(|side| side.iter().map(|option| option.value(engine)).collect());
        prop_assert_eq!(working.simplify(engine, "G", sides).unwrap(), tree.value(engine));
        assert_true(engine, &working, tree.value(engine));
    }

    #[test]
    fn adding_and_cooling_reach_the_value(a in trees(3, 0), b in trees(2, 0)) {
        let (engine, mut adding, mut cooling) = (&Engine::default(), Working::default(), Working::default());
        let sum = a.plus(&b).value(engine);
        prop_assert_eq!(adding.sum(engine, &[a.value(engine), b.value(engine)]).unwrap(), sum);
        assert_true(engine, &adding, sum);
        let t = engine.number(&(RBig::ONE / RBig::from(2)));
        let cooled = engine.cool(sum, t).unwrap();
        prop_assert_eq!(cooling.cooling(engine, sum, t).unwrap(), cooled);
        assert_true(engine, &cooling, cooled);
    }

    #[test]
    fn comparisons_and_weights_make_true_claims(a in trees(3, 1), b in trees(3, 0)) {
        let (engine, mut working) = (&Engine::default(), Working::default());
        let relation = working.comparison(engine, [&[a.value(engine)], &[b.value(engine)]]).unwrap();
        prop_assert_eq!(relation, Relation::new(a.le(&b), b.le(&a)));
        working.atomic_weight(engine, a.value(engine)).unwrap();
        assert_true(engine, &working, a.value(engine));
    }

    #[test]
    fn best_play_is_legal_and_never_lets_the_win_go(a in trees(3, 0), b in trees(3, 0)) {
        let engine = &Engine::default();
        let total = |parts: &[Game]| parts.iter().fold(Game::ZERO, |total, &part| engine.add(total, part).unwrap());
        for first in Player::BOTH {
            let (mut parts, mut mover) = (vec![a.value(engine), b.value(engine)], first);
            let mut mover_wins = engine.wins_moving_first(total(&parts), first).unwrap();
            for turn in best_play(engine, &parts, first).unwrap() {
                prop_assert!(turn.player == mover && parts.contains(&turn.from));
                prop_assert!(engine.options(turn.from, mover).unwrap().contains(&turn.to));
                prop_assert_eq!(total(&[total(&turn.parts), turn.from]), total(&[total(&parts), turn.to]));
                (parts, mover, mover_wins) = (turn.parts, mover.opponent(), !mover_wins);
                prop_assert_eq!(engine.wins_moving_first(total(&parts), mover).unwrap(), mover_wins);
            }
        }
    }
}

#[test]
fn the_rules_for_fermat_powers_reach_the_nim_product() {
    let large = [(1 << 63, 1 << 63), (u64::MAX, u64::MAX), (65535, 4097)];
    for (a, b) in itertools::iproduct!(0..70, 0..70).chain(large) {
        assert_eq!(Working::default().nim_product(&[a.into(), b.into()]), Some(nimber::word_product(a, b)));
    }
}
