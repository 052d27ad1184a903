use super::*;
use crate::search::testing::Bench;
use crate::search::{Convention, Search};

/// A position from a random game, after so many moves.
fn reached(bench: &mut Bench, random: &mut fastrand::Rng, spots: usize, moves: usize) -> Position {
    (0..moves).fold(Sprouts::start(spots).unwrap(), |position, _| {
        random.choice(bench.options(&position, Player::Left)).unwrap_or(position)
    })
}

#[test]
fn lands_play_as_the_drawings_do() {
    let (mut bench, mut random) = (Bench::default(), fastrand::Rng::with_seed(1967));
    for (spots, moves) in [(0, 0), (1, 0), (2, 0)].into_iter().chain([(3, 3), (4, 6), (5, 9), (7, 15)].repeat(8)) {
        let position = reached(&mut bench, &mut random, spots, moves);
        bench.assert_agrees(&position);
    }
}

#[test]
fn every_position_reads_back_and_no_two_moves_have_the_same_words() {
    let (mut bench, mut random) = (Bench::default(), fastrand::Rng::with_seed(2));
    for moves in (1..14).cycle().take(100) {
        let position = reached(&mut bench, &mut random, 6, moves);
        let rules: &Sprouts = position.rules().unwrap();
        assert_eq!(Sprouts::drawn(&notation::regions(&rules.map()).join("|")), Ok(position.clone()));
        let mut search = Search::new(&mut *bench);
        assert!(search.moves(&position, Player::Left, true).ok().unwrap().into_iter().map(|it| it.words).all_unique());
        for land in search.split(&position).ok().unwrap().summands().iter().filter(|_| moves > 4) {
            let Some(Sprouts::Land(spelling)) = land.rules() else { panic!("a part is a land") };
            let again = Sprouts::coded(&notation::code(spelling)).unwrap();
            assert_eq!(search.value(&again).ok(), search.value(land).ok());
        }
    }
}

#[test]
fn the_winners_are_those_of_applegate_jacobson_and_sleator() {
    let mut bench = Bench::default();
    let mut wins = |spots, convention| {
        Search::new(&mut *bench).wins(&Sprouts::start(spots).unwrap(), Player::Left, convention).ok().unwrap()
    };
    assert!((1..=9).all(|spots| wins(spots, Convention::Normal) == (spots % 6 >= 3)));
    assert!((1..=5).all(|spots| wins(spots, Convention::Misere) == [1, 5].contains(&spots)));
}

#[test]
fn what_could_not_be_drawn_is_refused() {
    for text in
        ["", "1,", "0", "1, 1", "1 | 2", "1 2 3", "1 1", "1 2 3 | 1 2 3", "1 2 3, 3 2 1", "1 2 1 3 1 4 1 5", "999"]
    {
        assert!(Sprouts::drawn(text).is_err(), "{text}");
    }
    assert!(["A", "AA", "a.a", "01", "3", "A|A|A", "é", "abab"].iter().all(|text| Sprouts::coded(text).is_err()));
    assert_eq!(Sprouts::coded("0.0.}]!"), Sprouts::coded("0.0"));
    assert!(Sprouts::start(61).is_err() && Sprouts::coded(&"0.".repeat(300)).is_err());
}
