//! The working is true: its claims hold by plain search, and its steps reach the engine's answer.

use super::forms::Form;
use super::play::best_play;
use super::{Piece, Working};
use crate::theory::number::{RBig, nimber};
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

fn typed(engine: &Engine, tree: &Tree) -> Form {
    let sides = [&tree.0, &tree.1].map(|side| side.iter().map(|option| typed(engine, option)).collect());
    Form { value: tree.value(engine), typed: Some(sides.into()) }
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
        let relation = working.comparison(engine, [&[typed(engine, &a)], &[typed(engine, &b)]]).unwrap();
        prop_assert_eq!(relation, Relation::new(a.le(&b), b.le(&a)));
        working.atomic_weight(engine, a.value(engine)).unwrap();
        assert_true(engine, &working, a.value(engine));
    }

    #[test]
    fn negatives_multiples_stops_and_heating_reach_the_value(tree in trees(3, 0), count in -9..9i32) {
        let (engine, working) = (&Engine::default(), &mut Working::default());
        let (game, one) = (tree.value(engine), engine.number(&RBig::ONE));
        prop_assert_eq!(working.negative_of(engine, &typed(engine, &tree)), engine.negative(game));
        prop_assert_eq!(working.heating(engine, game, None, one), engine.heat(game, one));
        prop_assert_eq!(working.heating(engine, game, Some(one), one), engine.overheat(game, one, one));
        let small = tree.0.first().map_or(game, |option| option.value(engine));
        prop_assert_eq!(working.multiple(engine, &count.into(), small), engine.multiple(&count.into(), small));
        working.stop(engine, game.into(), Player::Left).unwrap();
        prop_assert_eq!(&working.steps.last().unwrap().words.0[0], &Piece::Game(Game::number(game.left_stop())));
    }

    #[test]
    fn best_play_is_legal_and_never_lets_the_win_go(a in trees(3, 0), b in trees(3, 0)) {
        let engine = &Engine::default();
        let total = |parts: &[Form]| parts.iter().fold(Game::ZERO, |total, part| engine.add(total, part.value).unwrap());
        for first in Player::BOTH {
            let (mut parts, mut mover) = (vec![typed(engine, &a), b.value(engine).into()], first);
            let mut mover_wins = engine.wins_moving_first(total(&parts), first).unwrap();
            for turn in best_play(engine, &parts, first).unwrap() {
                prop_assert!(turn.player == mover && parts.contains(&turn.from));
                prop_assert!(turn.from.options(engine, mover).unwrap().contains(&turn.to));
                prop_assert_eq!(total(&[total(&turn.parts).into(), turn.from]), total(&[total(&parts).into(), turn.to]));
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

#[test]
fn conjugates_reach_the_inverse() {
    for b in (1..300).chain([65535, 65536, 1 << 32, u64::MAX]) {
        assert_eq!(nimber::word_product(Working::default().nim_inverse(b), b), 1, "{b}");
    }
}

#[test]
fn the_rules_of_hackenbush_reach_the_value() {
    use crate::rulesets::hackenbush::Colour::*;
    use crate::rulesets::hackenbush::{Edge, Hackenbush};
    use crate::search::Shortcuts;
    let (bench, mut random) = (crate::search::testing::Bench::default(), fastrand::Rng::with_seed(1));
    for (palette, has_cycles) in [(&[Blue, Red][..], false), (&[Blue, Red, Green], false), (&[Green], true)].repeat(60)
    {
        let (mut top, is_stalk) = (0, random.u8(..4) == 0);
        let edge = |_| {
            let (from, grows) = (if is_stalk { top } else { random.usize(..=top) }, is_stalk || random.u8(..4) > 0);
            top += usize::from(grows);
            let to = if grows {
                top
            } else if has_cycles {
                random.usize(..=top)
            } else {
                from
            };
            Edge { ends: [from, to], colour: palette[random.usize(..palette.len())] }
        };
        let picture = Hackenbush { edges: (0..8).map(edge).collect() };
        assert_eq!(
            Working::default().hackenbush(&bench.engine, &picture),
            picture.closed_form(&bench.engine, &bench.solver)
        );
    }
}
