//! The solvers against the rules, which here know nothing of chains.

use super::chains::Ends;
use super::net::Net;
use super::table::Table;
use super::{Boxes, Strings, solver};
use crate::search::testing::Bench;
use crate::search::{Position, Search, Shortcuts};
use crate::theory::number::RBig;
use crate::theory::short::Player;
use std::collections::HashMap;

/// Each cut, with the number of coins that it frees.
fn cuts(strings: &[Ends], mask: u32) -> Vec<(u32, i64)> {
    let left = |mask: u32| (0..strings.len()).filter(move |place| mask >> place & 1 == 1);
    let cut = |place: usize| {
        let ([a, b], rest) = (strings[place], mask ^ 1 << place);
        let is_freed = |coin| coin != 0 && !left(rest).any(|other| strings[other].contains(&coin));
        (rest, i64::from(is_freed(a)) + i64::from(a != b && is_freed(b)))
    };
    left(mask).map(cut).collect()
}

fn plain_margin(strings: &[Ends], mask: u32, known: &mut HashMap<u32, i64>) -> i64 {
    if let Some(&margin) = known.get(&mask) {
        return margin;
    }
    let after = |(rest, freed)| freed + plain_margin(strings, rest, known) * if freed > 0 { 1 } else { -1 };
    let margin = cuts(strings, mask).into_iter().map(after).max().unwrap_or(0);
    *known.entry(mask).or_insert(margin)
}

/// Whether the mover wins Nimstring beside a heap of Nim.
fn plain_win(strings: &[Ends], mask: u32, heap: u64, known: &mut HashMap<(u32, u64), bool>) -> bool {
    if let Some(&wins) = known.get(&(mask, heap)) {
        return wins;
    }
    let wins = (0..heap).any(|less| !plain_win(strings, mask, less, known))
        || cuts(strings, mask).into_iter().any(|(rest, freed)| plain_win(strings, rest, heap, known) == (freed > 0));
    *known.entry((mask, heap)).or_insert(wins)
}

/// Mostly chains between a few coins and the ground, with loops, repeats and loose ends.
fn random_strings(random: &mut fastrand::Rng) -> Vec<Ends> {
    let (mut strings, joints, size) = (Vec::new(), random.usize(0..4), random.usize(3..11));
    let mut next = joints + 1;
    while strings.len() < size {
        let [mut from, mut to] = [(); 2].map(|()| random.usize(0..=joints));
        if random.u8(..5) == 0 {
            (from, to, next) = (next, if random.bool() { next } else { to }, next + 1);
        }
        for _ in 0..[0, 0, 1, 1, 2, 3, 4][random.usize(..7)] {
            strings.push([from, next]);
            (from, next) = (next, next + 1);
        }
        strings.push([from, to]);
    }
    strings
}

#[test]
fn scores_and_nimstring_values_are_those_of_plain_search() {
    let (mut random, bench) = (fastrand::Rng::with_seed(16), Bench::default());
    for _ in 0..1500 {
        let strings = random_strings(&mut random);
        let (all, game) = ((1 << strings.len()) - 1, Strings::new(strings.clone(), false));
        let margin = plain_margin(&strings, all, &mut HashMap::new());
        let (captures, whole) = (game.captures(), Position::new(Strings::new(strings.clone(), false)));
        assert_eq!(game.score(&bench.engine, &bench.solver, &[whole]), Ok(Some(margin)), "{strings:?}");
        let net = std::sync::Arc::new(Net::of_chains(&captures.rest).unwrap());
        let by_chains = solver::margin(&bench.engine, &bench.solver, &net, &mut Table::new(net.len()), net.all());
        assert_eq!(by_chains, game.margin_after(&bench.engine, &bench.solver, &captures), "{strings:?}");
        let known = &mut HashMap::new();
        let heap = (0..8).find(|&heap| !plain_win(&strings, all, heap, known));
        assert_eq!(game.grundy_unless_loony(&bench.engine, &bench.solver), Ok(heap), "{strings:?}");
    }
}

#[test]
fn every_stage_of_a_small_board_has_the_score_of_plain_search_and_reads_back() {
    let (mut random, mut bench) = (fastrand::Rng::with_seed(4), Bench::default());
    for [rows, columns] in [[2, 2], [1, 4], [2, 3], [3, 3], [7, 6]].repeat(12) {
        let mut position = Position::new(Boxes::new(rows, columns));
        while let Some(next) = random.choice(bench.options(&position, Player::Left)) {
            position = next.games()[0].clone();
            let strings = Strings::of(position.games(), false).unwrap().strings;
            if strings.len() <= 12 {
                let margin = plain_margin(&strings, (1 << strings.len()) - 1, &mut HashMap::new());
                assert!(
                    Search::new(&mut *bench).score(&position, Player::Right).ok() == Some(RBig::from(-margin)),
                    "{strings:?}"
                );
                let boxes = position.rules::<Boxes>().unwrap();
                assert!(Boxes::read(&boxes.drawing().join("\n")).is_ok_and(|(read, _)| read == *boxes));
            }
        }
    }
}

#[test]
fn a_table_keeps_its_entries_as_it_grows() {
    for width in [9, 40, 49, 64] {
        let (mut table, mut random) = (Table::new(width), fastrand::Rng::with_seed(1));
        let positions = Vec::from_iter((0..20).map(|_| random.u64(1..) >> (64 - width) | 1));
        positions.iter().for_each(|&position| table.put(position, [0, (position % 255) as i32]));
        table.grow(&Default::default()).unwrap();
        assert!(positions.iter().all(|&position| table.get(position) == Some([0, (position % 255) as i32])));
        assert_eq!(table.get(2), None);
    }
}
