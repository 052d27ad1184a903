//! Every operator against its definition, on arguments of every odd kind.

use super::reference::seeded;
use super::textbook::Textbook;
use super::*;
use crate::theory::number::{IBig, RBig, UBig, rational};
use proptest::prelude::*;
use proptest::sample::select;
use std::collections::HashSet;
use std::ops::Bound;

/// How to build a game, in any engine.
#[derive(Clone, Debug)]
enum Sample {
    Symbol(RBig, IBig, UBig),
    Braces(RBig, Vec<Sample>, Vec<Sample>),
}

impl Sample {
    fn value(&self, engine: &Engine) -> Game {
        let side = |side: &[Sample]| side.iter().map(|option| option.value(engine)).collect::<Vec<_>>();
        let (shift, game) = match self {
            Sample::Symbol(shift, ups, star) => (shift, engine.up_star(UpStar::new(ups.clone(), star.clone()))),
            Sample::Braces(shift, left, right) => (shift, engine.game_of(&side(left), &side(right))),
        };
        engine.add(engine.number(shift), game.unwrap()).unwrap()
    }
}

type Of<T> = BoxedStrategy<T>;

fn modest() -> Of<RBig> {
    prop_oneof![
        Just(RBig::ZERO),
        (-9..10, 0usize..3).prop_map(|(top, places)| RBig::from(top) * rational::unit(places))
    ]
    .boxed()
}

/// Now and then a number just past those that the engine holds in a word, or far past them.
fn any_number() -> Of<RBig> {
    let far = select(vec![RBig::from(1 << 15), (UBig::ONE << 70).into(), rational::unit(16), rational::unit(40)]);
    let signed = (modest(), far, any::<bool>()).prop_map(|(x, far, up)| if up { x + far } else { x - far });
    prop_oneof![3 => modest(), 1 => signed].boxed()
}

fn few_ups() -> Of<IBig> {
    prop_oneof![2 => Just(0), 1 => -3..4].prop_map(IBig::from).boxed()
}

fn any_ups() -> Of<IBig> {
    let many = (select(vec![-(1i128 << 70), -1_000_000_000, -66, 66, 1_000_000_000, 1 << 70]), -3i128..4);
    prop_oneof![few_ups(), many.prop_map(|(many, more)| IBig::from(many + more))].boxed()
}

fn symbols(numbers: Of<RBig>, ups: Of<IBig>) -> Of<Sample> {
    let stars = prop_oneof![Just(0u8), 0u8..6];
    (numbers, ups, stars).prop_map(|(number, ups, star)| Sample::Symbol(number, ups, star.into())).boxed()
}

fn nested(height: u32, leaves: Of<Sample>, shifts: Of<RBig>) -> Of<Sample> {
    if height == 0 {
        return leaves;
    }
    let side = prop::collection::vec(nested(height - 1, leaves.clone(), shifts.clone()), 1..3);
    let braces = (shifts, side.clone(), side).prop_map(|(shift, left, right)| Sample::Braces(shift, left, right));
    prop_oneof![1 => leaves, 3 => braces].boxed()
}

fn zero() -> Of<RBig> {
    Just(RBig::ZERO).boxed()
}

/// Hot games, numbers, and translates of infinitesimals, some of which hide a threat.
fn games(height: u32, numbers: fn() -> Of<RBig>) -> Of<Sample> {
    let shifted = (numbers(), near_zero(height)).prop_map(|(shift, sample)| match sample {
        Sample::Symbol(x, ups, star) => Sample::Symbol(x + shift, ups, star),
        Sample::Braces(x, left, right) => Sample::Braces(x + shift, left, right),
    });
    prop_oneof![2 => nested(height, symbols(numbers(), few_ups()), numbers()), 1 => shifted].boxed()
}

fn near_zero(height: u32) -> Of<Sample> {
    nested(height, symbols(prop_oneof![3 => zero(), 1 => modest()].boxed(), few_ups()), zero())
}

fn check_unary(engine: &Engine, book: &Textbook, game: Game) {
    assert_eq!(engine.negative(game).unwrap(), book.negative(game));
    assert_eq!(engine.companion(game).unwrap(), book.companion(game));
    assert_eq!(engine.number(&engine.birthday(game).unwrap().into()), book.birthday(game));
    assert_eq!(game.is_number(), book.is_number(game));
    let has_an_empty_side = Player::BOTH.into_iter().any(|player| book.options(game, player).is_empty());
    assert_eq!(engine.as_integer(game).is_some(), has_an_empty_side);
    let tiny = engine.tiny(game).unwrap();
    let threat = engine.game_of(&[Game::ZERO], &[book.negative(game)]).unwrap();
    assert_eq!(tiny, engine.game_of(&[Game::ZERO], &[threat]).unwrap());
    let miny = engine.game_of(&[engine.game_of(&[game], &[Game::ZERO]).unwrap()], &[Game::ZERO]).unwrap();
    assert_eq!(engine.negative(tiny).unwrap(), miny);
}

fn check_followers(engine: &Engine, book: &Textbook, game: Game) {
    let (found, expected) = (engine.followers(game).unwrap(), book.followers(game));
    assert_eq!((found.len(), HashSet::from_iter(found)), (expected.len(), expected));
    assert_eq!(engine.is_all_small(game).unwrap(), book.is_all_small(game));
    assert_eq!(engine.as_nimber(game).is_some(), book.is_nimber(game));
}

fn check_temperature(engine: &Engine, book: &Textbook, game: Game) {
    let [left, right] = Player::BOTH.map(|player| book.stop(game, player));
    assert_eq!(
        [&left, &right],
        [game.left_stop(), engine.right_stop(game)].map(|stop| engine.rational(stop)).each_ref()
    );
    assert_eq!(engine.is_numberish(game), left == right);
    assert_eq!(engine.is_infinitesimal(game), left.is_zero() && right.is_zero());
    let (graph, [temperature, mean]) = (engine.thermograph(game).unwrap(), book.freezing_point(game));
    assert_eq!([&graph.temperature, &graph.mean], [&temperature, &mean]);
    for (player, wall) in Player::BOTH.into_iter().zip(&graph.walls) {
        let beside = |t: &RBig| [t.clone(), t + rational::unit(90), t * RBig::from(3) / RBig::from(4)];
        for t in wall.0.iter().flat_map(|segment| beside(&segment.t)) {
            assert_eq!(wall.at(&t), book.wall(game, player, &t));
        }
        let incentives = engine.incentives(game, player).unwrap();
        assert_eq!(HashSet::from_iter(incentives), book.incentives(game, player));
    }
    assert_eq!(engine.freeze(game).unwrap(), book.cool(game, engine.number(&temperature.max(RBig::ZERO))));
    assert_eq!(engine.reduced_canonical_form(game).unwrap(), book.reduced_canonical_form(game));
}

/// A weight must meet the definition. Where there is none, no simple candidate may.
fn check_weight(engine: &Engine, book: &Textbook, game: Game) {
    match engine.atomic_weight(game).unwrap() {
        Some(weight) => assert!(book.has_atomic_weight(game, weight)),
        None if engine.is_infinitesimal(game) => {
            for (shift, near) in itertools::iproduct!(-5..=5, engine.born_by(2).unwrap()) {
                assert!(!book.has_atomic_weight(game, engine.translate(near, Dyadic::integer(shift))));
            }
        }
        None => {}
    }
}

fn check_group(engine: &Engine, book: &Textbook, a: Game, b: Game) {
    assert_eq!((engine.le(a, b).unwrap(), engine.le(b, a).unwrap()), (book.at_most(a, b), book.at_most(b, a)));
    assert_eq!(engine.add(a, b).unwrap(), book.sum(a, b));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn operators_of_one_game(sample in prop_oneof![games(3, any_number), nested(2, symbols(any_number(), any_ups()), modest())]) {
        let engine = Engine::default();
        check_unary(&engine, &Textbook::new(&engine), sample.value(&engine));
    }

    #[test]
    fn followers_and_their_tests(sample in prop_oneof![games(3, modest), nested(2, symbols(zero(), few_ups()), zero())]) {
        let engine = Engine::default();
        check_followers(&engine, &Textbook::new(&engine), sample.value(&engine));
    }

    #[test]
    fn stops_thermographs_incentives_and_reduced_forms(sample in games(3, any_number)) {
        let engine = Engine::default();
        check_temperature(&engine, &Textbook::new(&engine), sample.value(&engine));
    }

    #[test]
    fn order_and_sums(a in games(2, any_number), b in games(1, any_number)) {
        let engine = Engine::default();
        check_group(&engine, &Textbook::new(&engine), a.value(&engine), b.value(&engine));
    }

    #[test]
    fn sums_with_many_ups(a in games(2, modest), b in symbols(zero(), any_ups())) {
        let engine = Engine::default();
        let (book, a, b) = (Textbook::new(&engine), a.value(&engine), b.value(&engine));
        match engine.add(a, b) {
            Ok(_) => check_group(&engine, &book, a, b),
            Err(halt) => prop_assert!(halt == crate::platform::budget::Halt::GameTooLong && engine.arrow_count(b) > 100),
        }
    }

    #[test]
    fn multiples(sample in games(1, any_number), count in -7i64..8) {
        let engine = Engine::default();
        let game = sample.value(&engine);
        prop_assert_eq!(engine.multiple(&count.into(), game).unwrap(), Textbook::new(&engine).multiple(count, game));
    }

    #[test]
    fn ordinal_sums(base in prop_oneof![games(2, any_number), symbols(any_number(), any_ups())], top in games(2, modest)) {
        let engine = Engine::default();
        let (base, top) = (base.value(&engine), top.value(&engine));
        prop_assert_eq!(engine.ordinal_sum(base, top).unwrap(), Textbook::new(&engine).ordinal_sum(base, top));
    }

    #[test]
    fn ordinal_sums_on_numbers(base in any_number(), top in prop_oneof![
        (-400..400, 0usize..5).prop_map(|(top, places)| Sample::Symbol(RBig::from(top) * rational::unit(places), IBig::ZERO, UBig::ZERO)),
        nested(1, symbols(zero(), any_ups()), modest()),
        symbols(modest(), any_ups()),
    ]) {
        let engine = Engine::default();
        let (base, top) = (engine.number(&base), top.value(&engine));
        prop_assert_eq!(engine.ordinal_sum(base, top).unwrap(), Textbook::new(&engine).ordinal_sum(base, top));
    }

    /// Several translates go through one engine, so that a result cached for one would be given for the next.
    #[test]
    fn cooling_and_heating(sample in games(2, any_number), t in games(1, any_number), tax in any_number(), shifts in [modest(), any_number()]) {
        let engine = Engine::default();
        let (book, t) = (Textbook::new(&engine), t.value(&engine));
        let tax = engine.number(&if tax <= RBig::NEG_ONE { tax.fract() } else { tax });
        for shift in shifts {
            let game = engine.add(sample.value(&engine), engine.number(&shift)).unwrap();
            prop_assert_eq!(engine.cool(game, tax).unwrap(), book.cool(game, tax));
            for t in [t, tax, engine.negative(tax).unwrap(), t.centred()] {
                prop_assert_eq!(engine.heat(game, t).unwrap(), book.heat(game, t));
            }
        }
    }

    #[test]
    fn overheating_and_norton_products(
        (sample, s) in prop_oneof![(games(1, modest), games(1, modest)), (games(2, any_number), symbols(modest(), Just(IBig::ZERO).boxed()))],
        t in symbols(any_number(), few_ups()),
    ) {
        let engine = Engine::default();
        let (book, [game, s, t]) = (Textbook::new(&engine), [sample, s, t].map(|sample| sample.value(&engine)));
        let one = Game::number(Dyadic::integer(1));
        for (s, t) in [(s, t), (one, Game::ZERO), (Game::ZERO, t)] {
            prop_assert_eq!(engine.overheat(game, s, t).unwrap(), book.overheat(game, s, t));
            prop_assert_eq!(engine.norton_product(game, s).unwrap(), book.norton_product(game, s));
        }
    }

    #[test]
    fn conway_products_in_the_fields_and_by_integers(x in any_number(), y in modest(), stars in [0u64..9, 0u64..9], count in -3i16..4, sample in games(1, modest)) {
        let engine = Engine::default();
        let book = Textbook::new(&engine);
        let pairs = [
            [x, y].map(|x| engine.number(&x)),
            stars.map(|star| engine.nimber(star).unwrap()),
            [Game::number(Dyadic::integer(count)), sample.value(&engine)],
        ];
        for [a, b] in pairs {
            prop_assert_eq!(engine.conway_product(a, b).unwrap(), book.conway_product(a, b));
        }
    }

    #[test]
    fn atomic_weights(sample in near_zero(3), small in nested(2, symbols(zero(), few_ups()), zero()), size in any_number()) {
        let engine = Engine::default();
        let book = Textbook::new(&engine);
        check_weight(&engine, &book, sample.value(&engine));
        // A tiny weighs nothing, though it makes a game that is not all-small.
        let (small, size) = (small.value(&engine), engine.number(&(&size * &size + rational::unit(50))));
        let with_tiny = engine.add(small, engine.tiny(size).unwrap()).unwrap();
        let weight = engine.atomic_weight(with_tiny).unwrap();
        prop_assert!(weight.is_some_and(|weight| book.has_atomic_weight(small, weight)));
    }

    #[test]
    fn uptimal_expansions_add_up(sample in prop_oneof![games(2, any_number), nested(2, symbols(zero(), few_ups()), zero())]) {
        let engine = Engine::default();
        let (book, game) = (Textbook::new(&engine), sample.value(&engine));
        if let Some(uptimal) = engine.uptimal(game).unwrap() {
            let digits: Vec<i64> = uptimal.digits.iter().map(|digit| digit.try_into().unwrap()).collect();
            let sum = uptimal_of(&engine, &book, &digits, uptimal.star.try_into().unwrap());
            prop_assert_eq!(engine.translate(sum, uptimal.number), game);
        }
    }

    #[test]
    fn simplest_numbers_and_sign_expansions(ends in [-3000i32..3000, -3000..3000], places in 3usize..40, shift in modest(), closed in any::<[bool; 2]>()) {
        let engine = Engine::default();
        let book = Textbook::new(&engine);
        let [low, high] = [ends[0].min(ends[1]), ends[0].max(ends[1]) + 1].map(|end| RBig::from(end) * rational::unit(places) + &shift);
        let (signs, simplest) = book.path_to(|x| *x < low || *x == low && !closed[0], |x| *x > high || *x == high && !closed[1]);
        let bounds = [(&low, closed[0]), (&high, closed[1])].map(|(end, closed)| if closed { Bound::Included(end) } else { Bound::Excluded(end) });
        prop_assert_eq!(&rational::simplest_between(bounds[0], bounds[1]), &simplest);
        // A number fits beside itself plus star.
        let [left, right] = [(&low, closed[0]), (&high, closed[1])].map(|(end, closed)| engine.add(engine.number(end), engine.nimber(closed.into()).unwrap()).unwrap());
        prop_assert_eq!(engine.game_of(&[left], &[right]).unwrap(), engine.number(&simplest));
        prop_assert_eq!(rational::sign_expansion(&engine.budget, &simplest).unwrap(), signs);
    }
}

fn uptimal_of(engine: &Engine, book: &Textbook, digits: &[i64], star: u64) -> Game {
    let terms = digits.iter().zip(1..).map(|(&digit, place)| book.multiple(digit, book.up_power(place)));
    terms.fold(engine.nimber(star).unwrap(), |sum, term| engine.add(sum, term).unwrap())
}

#[test]
fn the_games_born_by_each_day_are_those_with_earlier_options() {
    let engine = Engine::default();
    for day in 1..=3 {
        // No antichain of the games born by day 2 has more than four members.
        let earlier = engine.born_by(day - 1).unwrap();
        let is_antichain =
            |side: &Vec<Game>| itertools::iproduct!(side, side).all(|(&a, &b)| a == b || !engine.le(a, b).unwrap());
        let subsets = (0..=4).flat_map(|size| itertools::Itertools::combinations(earlier.iter().copied(), size));
        let sides: Vec<_> = subsets.filter(is_antichain).collect();
        let expected: HashSet<_> =
            itertools::iproduct!(&sides, &sides).map(|(left, right)| engine.game_of(left, right).unwrap()).collect();
        let born = engine.born_by(day).unwrap();
        assert_eq!((born.len(), HashSet::from_iter(born)), ([4, 22, 1474][day - 1], expected));
    }
}

#[test]
fn every_game_born_by_day_three_meets_the_definitions() {
    let engine = Engine::default();
    let book = Textbook::new(&engine);
    let digits = itertools::iproduct!(-2..=2, -1..=1, -1..=1, 0..4);
    let uptimals: HashSet<_> = digits.map(|(a, b, c, star)| uptimal_of(&engine, &book, &[a, b, c], star)).collect();
    let (one, two) = (Game::number(Dyadic::integer(1)), Game::number(Dyadic::integer(2)));
    let heats = [engine.negative(two), engine.game_of(&[one], &[engine.negative(one).unwrap()]), engine.nimber(1)];
    for game in engine.born_by(3).unwrap() {
        check_unary(&engine, &book, game);
        check_followers(&engine, &book, game);
        check_temperature(&engine, &book, game);
        check_weight(&engine, &book, game);
        assert_eq!(engine.uptimal(game).unwrap().is_some(), uptimals.contains(&game.centred()));
        for t in heats.map(Result::unwrap) {
            assert_eq!(engine.heat(game, t).unwrap(), book.heat(game, t));
        }
    }
}

#[test]
fn conway_products_of_games_born_by_day_two() {
    let engine = Engine::default();
    let (book, games) = (Textbook::new(&engine), engine.born_by(2).unwrap());
    for (&a, &b) in itertools::iproduct!(&games, &games) {
        assert_eq!(engine.conway_product(a, b).unwrap(), book.conway_product(a, b));
    }
}

#[test]
fn powers_of_up_and_their_sums() {
    let engine = Engine::default();
    let (book, star) = (Textbook::new(&engine), engine.nimber(1).unwrap());
    for n in 1..20 {
        assert_eq!(engine.up_power(n).unwrap(), book.up_power(n));
        let with_star = book.ordinal_sum(star, engine.number(&n.into()));
        assert_eq!(engine.up_sum(n).unwrap(), book.sum(with_star, star));
    }
}

#[test]
fn multiples_that_grow_deeper_are_added_up_or_refused() {
    let engine = Engine::default();
    let tiny = engine.tiny(Game::number(Dyadic::integer(1))).unwrap();
    for count in [-515, 256, 301] {
        assert_eq!(engine.multiple(&count.into(), tiny).unwrap(), Textbook::new(&engine).multiple(count, tiny));
    }
    assert_eq!(engine.multiple(&1_000_000_000.into(), tiny), Err(crate::platform::budget::Halt::GameTooLong));
}

#[test]
fn weights_of_many_ups_over_a_threat() {
    let engine = Engine::default();
    let (book, ups) = (Textbook::new(&engine), |count: i32| engine.up_star(UpStar::new(count, 0u8)).unwrap());
    let mut found = HashSet::new();
    for (left, right) in itertools::iproduct!(-2..7, -2..4) {
        let threat = engine.game_of(&[ups(right)], &[Game::number(Dyadic::integer(-1))]).unwrap();
        let game = engine.game_of(&[ups(left)], &[threat]).unwrap();
        check_weight(&engine, &book, game);
        found.insert(engine.atomic_weight(game).unwrap().is_some());
    }
    assert_eq!(found.len(), 2, "some of these have a weight, and some have none");
}
