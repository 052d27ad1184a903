//! The theorems of temperature and of atomic weight, on random games.

use super::reference::{seeded, trees};
use super::*;
use crate::theory::number::RBig;
use proptest::prelude::*;

/// Games with numbers at their leaves, by the options' leaves in order.
fn hot(engine: &Engine, leaves: &[i8]) -> Game {
    match leaves {
        [leaf] => engine
            .add(engine.number(&(RBig::from(*leaf) / RBig::from(4))), engine.nimber((*leaf % 5 == 0).into()).unwrap())
            .unwrap(),
        _ => {
            let mut options: Vec<Game> =
                leaves.chunks(leaves.len().div_ceil(2 + leaves.len() % 2)).map(|part| hot(engine, part)).collect();
            options.sort_by_key(|option| -engine.rational(option.left_stop()));
            let (left, right) = options.split_at(1 + usize::from(options.len() > 2 && leaves[0] > 0));
            engine.game_of(left, right).unwrap()
        }
    }
}

fn leaves() -> impl Strategy<Value = Vec<i8>> {
    prop::collection::vec(-30i8..30, 1..10)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn means_and_cooling_add_and_stops_bracket_the_mean(a in leaves(), b in leaves(), eighths in 0i32..40) {
        let engine = Engine::default();
        let (g, h, t) = (hot(&engine, &a), hot(&engine, &b), RBig::from(eighths) / RBig::from(8));
        let sum = engine.add(g, h).unwrap();
        let [of_g, of_h, of_sum] = [g, h, sum].map(|game| engine.thermograph(game).unwrap());
        prop_assert_eq!(&of_sum.mean, &(of_g.mean + of_h.mean));
        prop_assert!(sum.is_number() || of_sum.temperature <= of_g.temperature.max(of_h.temperature));
        prop_assert!(engine.rational(engine.right_stop(sum)) <= of_sum.mean && of_sum.mean <= engine.rational(sum.left_stop()));
        let cooled = |game| engine.cool(game, engine.number(&t)).unwrap();
        prop_assert_eq!(cooled(sum), engine.add(cooled(g), cooled(h)).unwrap());
        let stops = [cooled(sum).left_stop(), engine.right_stop(cooled(sum))].map(|stop| engine.rational(stop));
        prop_assert_eq!(stops, of_sum.walls.map(|wall| wall.at(&t)));
    }

    #[test]
    fn cooling_below_zero_adds_too(a in leaves(), b in leaves(), eighths in -7i32..0, sixteenths in -40i32..40) {
        let engine = Engine::default();
        let number = |top: i32, bottom: i32| engine.number(&(RBig::from(top) / RBig::from(bottom)));
        let games = [hot(&engine, &a), hot(&engine, &b), number(sixteenths, 16)];
        let sum = |games: [Game; 3]| games.into_iter().fold(Game::ZERO, |sum, game| engine.add(sum, game).unwrap());
        let cooled = |game| engine.cool(game, number(eighths, 8)).unwrap();
        prop_assert_eq!(cooled(sum(games)), sum(games.map(cooled)));
    }

    #[test]
    fn the_reduced_form_is_close_and_ignores_infinitesimals(a in leaves(), small in trees(3, 1)) {
        let engine = Engine::default();
        let game = hot(&engine, &a);
        let reduced = engine.reduced_canonical_form(game).unwrap();
        prop_assert!(engine.is_infinitesimal(engine.subtract(game, reduced).unwrap()));
        prop_assert_eq!(engine.reduced_canonical_form(engine.add(game, small.value(&engine)).unwrap()).unwrap(), reduced);
    }

    #[test]
    fn atomic_weights_add(a in trees(4, 1), b in trees(3, 1)) {
        let engine = Engine::default();
        let (g, h) = (a.value(&engine), b.value(&engine));
        let weight = |game| engine.calculated_weight(game).unwrap();
        prop_assert_eq!(weight(engine.add(g, h).unwrap()), engine.add(weight(g), weight(h)).unwrap());
    }

    #[test]
    fn uptimals_give_back_their_digits(mut digits in prop::collection::vec(-2i32..3, 0..4), star in 0u64..4) {
        let engine = Engine::default();
        let terms = digits.iter().enumerate().map(|(place, &digit)| engine.multiple(&digit.into(), engine.up_power(place + 1).unwrap()).unwrap());
        let game = terms.fold(engine.nimber(star).unwrap(), |sum, term| engine.add(sum, term).unwrap());
        let uptimal = engine.uptimal(game).unwrap().unwrap();
        while digits.pop_if(|digit| *digit == 0).is_some() {}
        prop_assert_eq!((uptimal.digits, uptimal.star), (digits.into_iter().map(Into::into).collect(), star.into()));
    }
}
