//! Retrograde analysis, Smith's values and the packed boards, against the definitions.

use super::smith::Smith;
use crate::rulesets::backsliding::Backsliding;
use crate::rulesets::fox_and_geese::FoxAndGeese;
use crate::search::boards::grid::Grid;
use crate::search::nim::Nim;
use crate::search::testing::Bench;
use crate::search::{Convention, Moves, Nature, Position, Ruleset, Search, Searched, Written};
use crate::theory::loopy::Fate;
use crate::theory::short::Player;
use indexmap::IndexSet;
use itertools::{Itertools, iproduct};
use std::sync::Arc;

/// A node of a table of moves. A number past its end is a heap of Nim.
#[derive(PartialEq, Eq, Hash)]
struct Tabled(Arc<Vec<[Vec<usize>; 2]>>, usize);

impl Ruleset for Tabled {
    fn written(&self) -> Written {
        Written::call("tabled", Vec::new())
    }

    fn nature(&self) -> Nature {
        Nature::Loopy
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        for player in Player::BOTH {
            for &to in &self.0[self.1][player as usize] {
                let heap = to.checked_sub(self.0.len()).map(|heap| Position::new(Nim(heap.into())));
                moves.add(player, heap.unwrap_or_else(|| Position::new(Tabled(self.0.clone(), to))), String::new)?;
            }
        }
        Ok(())
    }
}

fn random_nodes(random: &mut fastrand::Rng, is_impartial: bool) -> Vec<Position> {
    let order = random.usize(1..7);
    let mut options = || (0..random.usize(..4)).map(|_| random.usize(..order + 3)).collect_vec();
    let mut sides = |_| Some(options()).map(|left| [left.clone(), if is_impartial { left } else { options() }]);
    let table = Arc::new((0..order).filter_map(&mut sides).collect_vec());
    (0..order).map(|node| Position::new(Tabled(table.clone(), node))).collect()
}

fn ask<T>(bench: &mut Bench, question: impl FnOnce(&mut Search) -> Searched<T>) -> T {
    question(&mut Search::new(&mut **bench)).ok().unwrap()
}

/// For each player to move, the least n such that the game is sure to be over, one way or the other, in n moves.
fn plain_remoteness(bench: &mut Bench, root: &Position) -> [Option<u32>; 2] {
    let (mut positions, mut options) = (IndexSet::<Position>::from([root.clone()]), Vec::new());
    while let Some(position) = positions.get_index(options.len()).cloned() {
        let mut of =
            |player| bench.options(&position, player).into_iter().map(|to| positions.insert_full(to).0).collect_vec();
        options.push(Player::BOTH.map(&mut of));
    }
    let mut labels = vec![[None; 2]; positions.len()];
    for round in 0..2 * positions.len() as u32 + 1 {
        let before = labels.clone();
        for (node, mover) in iproduct!(0..positions.len(), 0..2).filter(|&(node, mover)| before[node][mover].is_none())
        {
            let mut replies = options[node][mover].iter().map(|&to| before[to][1 - mover].map(|moves: u32| moves % 2));
            let is_over = if round % 2 == 1 { replies.contains(&Some(0)) } else { replies.all(|it| it == Some(1)) };
            labels[node][mover] = is_over.then_some(round);
        }
    }
    labels[0]
}

fn plain_fates(bench: &mut Bench, root: &Position) -> [Fate; 2] {
    plain_remoteness(bench, root)
        .map(|moves| moves.map_or(Fate::Draw, |moves| [Fate::Loss, Fate::Win][moves as usize % 2]))
}

#[test]
fn labels_and_values_agree_with_plain_play() {
    let (mut random, mut bench) = (fastrand::Rng::with_seed(1), Bench::default());
    for round in 0..300 {
        let (nodes, other) = (random_nodes(&mut random, round % 4 == 0), random_nodes(&mut random, false).remove(0));
        let difference = Position::sum([nodes[0].clone(), other.negative(&bench.engine).unwrap()]);
        for position in nodes.iter().rev().chain([&difference]) {
            let (moves, fates) = (plain_remoteness(&mut bench, position), plain_fates(&mut bench, position));
            assert_eq!(ask(&mut bench, |search| search.fates(position, Convention::Normal)), fates);
            for player in Player::BOTH {
                assert_eq!(
                    ask(&mut bench, |search| search.remoteness(position, player)).moves(),
                    moves[player as usize]
                );
            }
            let value = ask(&mut bench, |search| search.loopy_value(position));
            let (crate::theory::Caches { loopy: theory, .. }, engine) = crate::search::Context::theories(&mut *bench);
            assert_eq!(theory.fates(engine, &value).unwrap(), fates);
        }
    }
}

#[test]
fn best_moves_keep_the_fate_and_a_winner_finishes() {
    let (mut random, mut bench) = (fastrand::Rng::with_seed(2), Bench::default());
    for _ in 0..300 {
        let mut position = Position::sum([0; 2].map(|_| random_nodes(&mut random, false).remove(0)));
        let fate = plain_fates(&mut bench, &position)[0];
        let mut turns = Player::BOTH.into_iter().cycle().take(100);
        let loser = turns.find(|&mover| {
            let best = ask(&mut bench, |search| search.best_move(&position, mover, Convention::Normal));
            best.map(|best| position = best.made_in(&position)).is_none()
        });
        assert_eq!(loser, [Some(Player::Left), None, Some(Player::Right)][fate as usize]);
    }
}

#[test]
fn smiths_values_tell_who_wins_beside_any_heap_or_game() {
    let (mut random, mut bench, mut infinite) = (fastrand::Rng::with_seed(3), Bench::default(), 0);
    for _ in 0..200 {
        let (nodes, other) = (random_nodes(&mut random, true), random_nodes(&mut random, true).remove(0));
        for node in nodes.iter().rev() {
            let value = ask(&mut bench, |search| search.smith(node)).unwrap();
            infinite += usize::from(matches!(value, Smith::Infinite(_)));
            for rest in (0..5u8).map(|heap| Position::new(Nim(heap.into()))).chain([other.clone()]) {
                let sum = Position::sum([node.clone(), rest.clone()]);
                let by_values = value.plus(&ask(&mut bench, |search| search.smith(&rest)).unwrap()).fate();
                assert_eq!([by_values; 2], plain_fates(&mut bench, &sum));
                let winning =
                    ask(&mut bench, |search| search.winning_moves(&sum, Player::Left, Convention::Normal, false));
                let options = bench.options(&sum, Player::Left).into_iter().unique().collect_vec();
                let wanted = options.iter().filter(|option| plain_fates(&mut bench, option)[1] == Fate::Loss).count();
                assert_eq!(winning.iter().map(|one| one.made_in(&sum)).unique().count(), wanted);
            }
        }
    }
    assert!(infinite > 50);
}

/// A built-in position that is listed by its moves alone.
#[derive(PartialEq, Eq, Hash)]
struct Unpacked(Position);

impl Ruleset for Unpacked {
    fn written(&self) -> Written {
        Written::call("unpacked", Vec::new())
    }

    fn nature(&self) -> Nature {
        Nature::Loopy
    }

    fn moves(&self, moves: &mut Moves) -> Searched<()> {
        let position = self.0.shortcuts().and_then(|it| it.stand_in()).unwrap_or_else(|| self.0.clone());
        for player in Player::BOTH {
            let options = Search::new(moves.context).options(&position, player)?;
            for option in options {
                moves.add(player, Position::new(Unpacked(option)), String::new)?;
            }
        }
        Ok(())
    }
}

#[test]
fn packed_boards_have_the_values_of_their_moves() {
    let (mut random, mut bench) = (fastrand::Rng::with_seed(4), Bench::default());
    for _ in 0..60 {
        let lanes: String = (0..8).map(|_| char::from(b"ttff...#"[random.usize(..8)])).collect();
        let lanes = if random.bool() { format!("{}|{}", &lanes[..4], &lanes[4..]) } else { lanes };
        let (width, reach) = (random.u32(1..8), random.u32(1..4));
        let mut cells = iproduct!(1..5, 1..=width).filter(|(row, column)| (row + column) % 2 == 0).collect_vec();
        random.shuffle(&mut cells);
        let geese = cells[1..].iter().take(3).map(|&cell| cell.into()).sorted().collect();
        let fox = FoxAndGeese { geese, fox: cells[0].into(), width, reach };
        for position in
            [Position::new(Backsliding(Grid::parse(&lanes, Some("tf.#")).ok().unwrap())), Position::new(fox)]
        {
            let plain = Position::new(Unpacked(position.clone()));
            assert!(ask(&mut bench, |search| Ok(search.loopy_value(&position)? == search.loopy_value(&plain)?)));
        }
    }
}
