//! Forms, genera and quotients against plain misère search.

use crate::platform::budget::Budget;
use crate::rulesets::heaps::{HeapGame, Rules};
use crate::rulesets::quotients::Pretending;
use crate::search::testing::Bench;
use crate::search::{Convention, Position, Search};
use crate::theory::misere::{Effort, Monoid};
use crate::theory::short::Player;
use crate::theory::short::reference::seeded;
use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use std::collections::HashMap;

/// Misère Grundy values of heaps of a game beside heaps of Nim, from the definition.
struct Plain {
    game: HeapGame,
    known: HashMap<(Vec<u32>, Vec<u32>), u64>,
}

impl Plain {
    fn new(code: &str) -> Plain {
        Plain { game: HeapGame::new("game", Rules::octal(code).ok().unwrap()), known: HashMap::new() }
    }

    fn position(&self, heaps: &[u32]) -> Position {
        self.game.heaps(heaps.iter().map(|&heap| heap.into()), &Budget::default()).unwrap()
    }

    fn grundy(&mut self, heaps: &[u32], nim: &[u32]) -> u64 {
        let tidy = |sizes: &[u32]| sizes.iter().copied().filter(|&size| size > 0).sorted().collect_vec();
        let key = (tidy(heaps), tidy(nim));
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let replaced = |sizes: &[u32], index: usize, by: &[u32]| [&sizes[..index], by, &sizes[index + 1..]].concat();
        let mut reached = Vec::new();
        for (index, &heap) in heaps.iter().enumerate() {
            for option in self.game.options(heap as usize, &Budget::default()).unwrap() {
                reached.push(self.grundy(&replaced(heaps, index, &option), nim));
            }
        }
        for (index, &heap) in nim.iter().enumerate() {
            reached.extend((0..heap).map(|left| self.grundy(heaps, &replaced(nim, index, &[left]))));
        }
        let value = if reached.is_empty() { 1 } else { (0..).find(|value| !reached.contains(value)).unwrap() };
        self.known.insert(key, value);
        value
    }
}

fn codes() -> impl Strategy<Value = String> {
    "[04]\\.[0-7]{1,3}|0\\.[0-7][0-9A-F]|0\\.[0-7]?\\[[1-7]\\]"
}

fn assert_tells_apart(monoid: &Monoid) {
    let company = |element| monoid.elements().map(|other| monoid.is_p(monoid.times(element, other))).collect_vec();
    assert!(monoid.elements().map(company).all_unique());
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn forms_and_genera_are_those_of_plain_search(code in codes(), heaps in vec(1..8u32, 1..4)) {
        let (mut plain, mut bench) = (Plain::new(&code), Bench::default());
        let position = plain.position(&heaps);
        let form = Search::new(&mut *bench).misere_form(&position).ok().unwrap();
        prop_assert_eq!(form.store().is_loss(form.id), plain.grundy(&heaps, &[]) == 0);
        let genus = Search::new(&mut *bench).genus(&position).ok().unwrap();
        for twos in 0..genus.digits.len() + 2 {
            prop_assert_eq!(genus.digit(twos), &plain.grundy(&heaps, &vec![2; twos]).into());
        }
    }

    #[test]
    fn quotients_give_the_outcomes_of_plain_search(code in codes(), sums in vec(vec(1..11u32, 0..4), 30)) {
        let (mut plain, mut bench) = (Plain::new(&code), Bench::default());
        let (quotient, _) = Search::new(&mut *bench).heap_quotient(&plain.game, Some(10), Effort::Quick).ok().unwrap();
        assert_tells_apart(&quotient.monoid);
        for heaps in sums {
            if let Some(elements) = heaps.iter().map(|&heap| quotient.of_heap(&heap.into())).collect::<Option<Vec<_>>>() {
                let is_p = quotient.monoid.is_p(quotient.monoid.product(elements));
                prop_assert_eq!(is_p, plain.grundy(&heaps, &[]) == 0, "{:?}", heaps);
            }
        }
    }

    /// These have enough counters for a quotient to be tried.
    #[test]
    fn outcomes_and_winning_moves_are_those_of_plain_search(code in "0\\.[0-7]{2,3}", small in 1..12u32) {
        let (mut plain, mut bench) = (Plain::new(&code), Bench::default());
        let (heaps, budget) = ([small, 26 - small], Budget::default());
        let position = plain.position(&heaps);
        let wins = Search::new(&mut *bench).wins(&position, Player::Left, Convention::Misere).ok();
        prop_assert_eq!(wins, Some(plain.grundy(&heaps, &[]) != 0));
        let mut expected = Vec::new();
        for (heap, other) in [(heaps[0], heaps[1]), (heaps[1], heaps[0])] {
            for option in plain.game.options(heap as usize, &budget).unwrap() {
                let left = [&option[..], &[other]].concat();
                expected.extend((plain.grundy(&left, &[]) == 0).then(|| plain.position(&left)));
            }
        }
        let found = Search::new(&mut *bench).winning_moves(&position, Player::Left, Convention::Misere, true).ok().unwrap();
        let found = found.iter().map(|winning| winning.made_in(&position)).collect_vec();
        prop_assert!(found.iter().all(|one| expected.contains(one)) && expected.iter().all(|one| found.contains(one)));
    }
}

#[test]
fn a_proved_period_holds_of_heaps_beyond_the_proof() {
    for code in ["0.123", "0.34", "0.71", "0.3101", "0.53"] {
        let (mut plain, mut bench) = (Plain::new(code), Bench::default());
        let (quotient, shortfall) =
            Search::new(&mut *bench).heap_quotient(&plain.game, None, Effort::Quick).ok().unwrap();
        let Pretending::Heaps(_, listed, _) = &quotient.pretending else { panic!("a quotient of heaps") };
        let last = if shortfall.is_none() { 38 } else { listed.len().min(20) as u32 };
        for heaps in (1..last).flat_map(|heap| (0..5.min(last)).map(move |other| [heap, other])) {
            let element = quotient.monoid.product(heaps.map(|heap| quotient.of_heap(&heap.into()).unwrap()));
            assert_eq!(quotient.monoid.is_p(element), plain.grundy(&heaps, &[]) == 0, "{code} {heaps:?}");
        }
    }
}
