//! Forms against plain play, on seeded random games of each universe.

use super::*;
use fastrand::Rng;

#[derive(Clone, Default)]
struct Tree([Vec<Tree>; 2]);

impl Tree {
    fn is_dead(&self, side: usize) -> bool {
        self.0[side].is_empty() && self.0[1 - side].iter().all(|option| option.is_dead(side))
    }

    fn is_in(&self, universe: Universe) -> bool {
        self.0.iter().flatten().all(|option| option.is_in(universe))
            && match universe {
                Universe::All => true,
                Universe::Dicot => self.0[0].is_empty() == self.0[1].is_empty(),
                Universe::DeadEnding => (0..2).all(|side| !self.0[side].is_empty() || self.is_dead(side)),
            }
    }

    fn random(random: &mut Rng, universe: Universe, depth: usize) -> Tree {
        loop {
            let mut side = || {
                (0..random.usize(..3).min(2 * depth))
                    .map(|less| Tree::random(random, universe, (depth - 1).saturating_sub(less)))
                    .collect()
            };
            let tree = Tree([side(), side()]);
            if tree.is_in(universe) {
                return tree;
            }
        }
    }

    fn of(store: &Store, form: Id) -> Tree {
        Tree(store.sides(form).each_ref().map(|side| side.iter().map(|&option| Tree::of(store, option)).collect()))
    }

    fn form(&self, store: &mut Store, budget: &Budget) -> Id {
        let sides = self.0.each_ref().map(|side| side.iter().map(|option| option.form(store, budget)).collect());
        store.game(budget, sides).unwrap()
    }
}

fn wins(parts: &[&Tree], mover: usize) -> bool {
    let mut moves =
        parts.iter().enumerate().flat_map(|(place, part)| part.0[mover].iter().map(move |to| (place, to))).peekable();
    moves.peek().is_none()
        || moves.any(|(place, to)| !wins(&[&parts[..place], &[to], &parts[place + 1..]].concat(), 1 - mover))
}

/// Whether Left wins going first, and going second.
fn results(parts: &[&Tree]) -> [bool; 2] {
    [wins(parts, 0), !wins(parts, 1)]
}

fn in_each_universe(test: impl Fn(&mut Store, &Budget, &mut dyn FnMut(usize) -> Tree)) {
    let budget = Budget::default();
    for universe in Universe::ALL {
        let (zero, mut random) = (Shelf::<Store>::default().zero(universe), Rng::with_seed(universe as u64));
        test(&mut zero.store(), &budget, &mut |depth| Tree::random(&mut random, universe, depth));
    }
}

#[test]
fn a_form_is_in_its_universe_and_plays_as_its_game_does() {
    in_each_universe(|store, budget, random| {
        for count in 0..600 {
            let (g, h) = (random(1 + count % 5), random(count % 3));
            let (a, b) = (g.form(store, budget), h.form(store, budget));
            let sum = store.sum(budget, a, b).unwrap();
            let (form, tree_of_sum) = (Tree::of(store, a), Tree::of(store, sum));
            assert!(
                form.is_in(store.universe) && form.form(store, budget) == a && store.ends(sum).are_in(store.universe)
            );
            for other in (0..12).map(|depth| random(depth % 4)) {
                assert_eq!(results(&[&g, &other]), results(&[&form, &other]));
                assert_eq!(results(&[&g, &h, &other]), results(&[&tree_of_sum, &other]));
            }
        }
    });
}

#[test]
fn the_order_holds_in_play_and_a_witness_shows_where_it_does_not() {
    in_each_universe(|store, budget, random| {
        let (others, mut related, mut built) = ((0..30).map(|depth| random(depth % 4)).collect_vec(), 0, 0);
        for count in 0..if store.universe == Universe::Dicot { 120 } else { 400 } {
            // Games that differ in one option, or deep down, are the hardest to tell apart.
            let g = random(2 + count % 3);
            let mut h = g.clone();
            let inner = if h.0[0].is_empty() || count % 3 == 0 { &mut h } else { &mut h.0[0][0] };
            inner.0[count % 2].push(random(count % 4));
            if !h.is_in(store.universe) {
                continue;
            }
            for [high, low] in [[&g, &h], [&h, &g]] {
                let holds_beside =
                    |other: &Tree| results(&[high, other]).into_iter().zip(results(&[low, other])).all(|(a, b)| a >= b);
                let [a, b] = [high, low].map(|tree| tree.form(store, budget));
                if let Some(witness) = store.refutation(budget, a, b).unwrap() {
                    built += usize::from(store.birthday(witness) as usize > store.universe.last_day());
                    assert!(store.ends(witness).are_in(store.universe) && !holds_beside(&Tree::of(store, witness)));
                } else {
                    related += 1;
                    assert!(others.iter().all(holds_beside));
                }
            }
        }
        assert!(related > 20 && built > 0, "{related} {built}");
    });
}

#[test]
fn equal_games_have_one_form() {
    in_each_universe(|store, budget, random| {
        let mut forms = (0..1200).map(|count| random(2 + count % 4).form(store, budget)).collect_vec();
        let early = store.born_by(budget, 2).unwrap();
        for (a, b) in (0..200).map(|count| (early[count * 7 % early.len()], early[count * 11 % early.len() / 2])) {
            let negative = store.negative(budget, b).unwrap();
            let nothing = store.sum(budget, b, negative).unwrap();
            let [one_way, other_way] = [(a, nothing), (store.sum(budget, a, b).unwrap(), negative)]
                .map(|(x, y)| store.sum(budget, x, y).unwrap());
            assert_eq!(one_way, other_way);
            forms.push(one_way);
        }
        for [a, b] in forms.into_iter().chain(early).unique().array_combinations() {
            assert!(!Player::BOTH.into_iter().all(|player| store.prefers(budget, player, &a, &b).unwrap()));
        }
    });
}
