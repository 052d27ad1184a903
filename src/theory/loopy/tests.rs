//! The theory against its definitions, on seeded random graphs.

use super::{Fate, Graph, Loopy, Side, Store, Target};
use crate::theory::short::{Engine, Game, Player};
use fastrand::Rng;
use itertools::{Itertools, iproduct};

/// A graph with no short games in it. Node 0 is the game.
#[derive(Clone, Debug)]
struct Plain(Vec<[Vec<usize>; 2]>);

impl Plain {
    /// Most moves lead to later nodes, so that the games are not all `dud`.
    fn random(random: &mut Rng, most: usize) -> Plain {
        let count = random.usize(1..=most);
        let mut options = |from| {
            let options = (0..count).filter(|&to| random.u8(..100) < if to > from { 40 } else { 17 });
            options.collect_vec()
        };
        Plain((0..count).map(|from| [options(from), options(from)]).collect())
    }

    fn of(engine: &Engine, side: &Side) -> Plain {
        let (mut found, mut nodes) =
            (indexmap::IndexSet::<Target, rustc_hash::FxBuildHasher>::from_iter([side.root()]), Vec::new());
        while let Some(&target) = found.get_index(nodes.len()) {
            nodes.push(Player::BOTH.map(|player| {
                let options = match target {
                    Target::Short(game) => {
                        engine.options(game, player).unwrap().into_iter().map(Target::Short).collect()
                    }
                    Target::Node(node) => side.options(node, player).to_vec(),
                };
                options.into_iter().map(|option| found.insert_full(option).0).collect()
            }));
        }
        Plain(nodes)
    }

    fn negative(&self) -> Plain {
        Plain(self.0.iter().map(|[left, right]| [right.clone(), left.clone()]).collect())
    }

    fn plus(&self, other: &Plain) -> Plain {
        let width = other.0.len();
        let node = |(a, b): (usize, usize)| {
            [0, 1].map(|side| {
                self.0[a][side]
                    .iter()
                    .map(|a| a * width + b)
                    .chain(other.0[b][side].iter().map(|b| a * width + b))
                    .collect()
            })
        };
        Plain(iproduct!(0..self.0.len(), 0..width).map(node).collect())
    }

    fn value(&self, theory: &mut Store, engine: &Engine) -> Loopy {
        let mut graph = Graph::default();
        for sides in &self.0 {
            let from = graph.add_node();
            for (options, player) in sides.iter().zip(Player::BOTH) {
                options.iter().for_each(|&to| graph.add_move(from, player, Target::Node(to as u32)));
            }
        }
        theory.value(engine, &graph, 0).unwrap()
    }

    /// By labelling wins and losses until nothing changes.
    fn fates(&self) -> [Fate; 2] {
        let mut fates = vec![[Fate::Draw; 2]; self.0.len()];
        for (_, node, mover) in iproduct!(0..2 * self.0.len(), 0..self.0.len(), 0..2) {
            let best = self.0[node][mover].iter().map(|&to| fates[to][1 - mover]).min();
            fates[node][mover] = [Fate::Win, Fate::Draw, Fate::Loss][best.unwrap_or(Fate::Win) as usize];
        }
        fates[0]
    }

    /// Whether `self <= other` when draws go to Left: whether, going second in `other - self`, she can avoid both a loss
    /// and a play that goes on for ever in `self` alone. This is the definition, as two nested fixed points.
    fn is_below_onside(&self, other: &Plain) -> bool {
        let width = other.0.len();
        let mut outer = vec![[true; 2]; self.0.len() * width];
        loop {
            let mut inner = vec![[false; 2]; outer.len()];
            loop {
                let step = |(a, b): (usize, usize)| {
                    [0, 1].map(|mover| {
                        let in_other = other.0[b][mover].iter().map(|b| outer[a * width + b][1 - mover]);
                        let mut moves =
                            in_other.chain(self.0[a][1 - mover].iter().map(|a| inner[a * width + b][1 - mover]));
                        if mover == 0 { moves.any(|good| good) } else { moves.all(|good| good) }
                    })
                };
                let next = iproduct!(0..self.0.len(), 0..width).map(step).collect_vec();
                if std::mem::replace(&mut inner, next.clone()) == next {
                    break;
                }
            }
            if std::mem::replace(&mut outer, inner.clone()) == inner {
                return outer[0][1];
            }
        }
    }

    fn is_below(&self, other: &Plain, favoured: Player) -> bool {
        if favoured == Player::Left {
            self.is_below_onside(other)
        } else {
            other.negative().is_below_onside(&self.negative())
        }
    }

    fn has_value(&self, engine: &Engine, value: &Loopy) -> bool {
        Player::BOTH.into_iter().all(|favoured| {
            let side = Plain::of(engine, value.side(favoured));
            self.is_below(&side, favoured) && side.is_below(self, favoured)
        })
    }
}

#[test]
fn a_value_equals_the_graph_that_it_came_from_and_has_its_outcome() {
    let (engine, mut theory, mut random) = (Engine::default(), Store::default(), Rng::with_seed(1));
    let (mut loopy, mut without_stoppers) = (0, 0);
    for _ in 0..3000 {
        let plain = Plain::random(&mut random, 8);
        let value = plain.value(&mut theory, &engine);
        assert!(plain.has_value(&engine, &value), "{plain:?}");
        assert_eq!(theory.fates(&engine, &value).unwrap(), plain.fates(), "{plain:?}");
        // It is the same whatever else has been worked out.
        assert!(!value.is_stopper_sided() || plain.value(&mut Store::default(), &engine) == value, "{plain:?}");
        loopy += usize::from(value.as_short().is_none());
        without_stoppers += usize::from(!value.is_stopper_sided());
    }
    assert!(loopy > 1000 && without_stoppers < 10, "{loopy} are loopy, and {without_stoppers} have no stoppers");
}

#[test]
fn order_and_equality_are_those_of_the_definition() {
    let (engine, mut theory, mut random) = (Engine::default(), Store::default(), Rng::with_seed(2));
    let graphs =
        (0..120).map(|_| Plain::random(&mut random, 5)).chain([carousel(), carousel().negative()]).collect_vec();
    let values = graphs.iter().map(|plain| plain.value(&mut theory, &engine)).collect_vec();
    let is_below =
        |a: usize, b: usize| Player::BOTH.into_iter().all(|favoured| graphs[a].is_below(&graphs[b], favoured));
    for (a, b) in iproduct!(0..graphs.len(), 0..graphs.len()) {
        assert_eq!(
            theory.at_most(&engine, &values[a], &values[b]).unwrap(),
            is_below(a, b),
            "{:?} {:?}",
            graphs[a],
            graphs[b]
        );
        assert_eq!(values[a] == values[b], is_below(a, b) && is_below(b, a), "{:?} {:?}", graphs[a], graphs[b]);
    }
}

#[test]
fn sums_and_negatives_are_those_of_the_graphs() {
    let (engine, mut theory, mut random) = (Engine::default(), Store::default(), Rng::with_seed(3));
    let number = |x: i32| {
        Loopy::from(engine.number(&(crate::theory::number::RBig::from(x) / crate::theory::number::RBig::from(4))))
    };
    for round in 0..600 {
        let a = Plain::random(&mut random, 5);
        let b = if round % 3 == 0 {
            Plain::of(&engine, &number(random.i32(-9..9)).onside)
        } else {
            Plain::random(&mut random, 4)
        };
        let [x, y] = [&a, &b].map(|plain| plain.value(&mut theory, &engine));
        let sum = theory.sum(&engine, &x, &y).unwrap();
        assert!(a.plus(&b).has_value(&engine, &sum), "{a:?} + {b:?}");
        assert!(sum == a.plus(&b).value(&mut theory, &engine), "{a:?} + {b:?}");
        assert!(theory.negative(&engine, &x).unwrap() == a.negative().value(&mut theory, &engine), "{a:?}");
        if round % 10 == 0 {
            assert!(a.plus(&a).plus(&a).has_value(&engine, &theory.multiple(&engine, &3.into(), &x).unwrap()), "{a:?}");
            theory.tidy();
        }
    }
}

/// A cycle of four moves in turn with ways out to short games. Like Bach's carousel, it has a side that is no stopper.
fn carousel() -> Plain {
    let [zero, one, star, half] = [4, 5, 6, 8];
    Plain(vec![
        [vec![1], vec![zero, star]],
        [vec![half], vec![2, zero]],
        [vec![3, star], vec![zero, star]],
        [vec![one], vec![0, zero, star]],
        [vec![], vec![]],
        [vec![zero], vec![]],
        [vec![zero], vec![zero]],
        [vec![one], vec![one]],
        [vec![zero], vec![one]],
    ])
}

/// Cycles with short games beside them are where sides that are no stoppers arise.
#[test]
fn tangles_keep_their_values() {
    let (engine, mut theory, mut random) = (Engine::default(), Store::default(), Rng::with_seed(4));
    let mut without_stoppers = Vec::new();
    for _ in 0..1500 {
        let mut plain = carousel();
        for (node, side) in iproduct!(0..4, 0..2) {
            plain.0[node][side].retain(|&to| to < 4);
            plain.0[node][side].extend((0..random.usize(..3)).map(|_| random.usize(4..9)));
        }
        let value = plain.value(&mut theory, &engine);
        assert!(plain.has_value(&engine, &value), "{plain:?}");
        without_stoppers.extend((!value.is_stopper_sided()).then_some((plain, value)));
    }
    assert!(!without_stoppers.is_empty());
    let star = Loopy::from(engine.nimber(1).unwrap());
    for (plain, value) in without_stoppers.iter().take(5) {
        let sum = theory.sum(&engine, value, &star).unwrap();
        assert!(theory.sum(&engine, &sum, &star).unwrap() == *value, "{plain:?}");
        assert!(plain.plus(&Plain::of(&engine, &star.onside)).has_value(&engine, &sum), "{plain:?}");
        assert!(*value != Loopy::from(Game::ZERO));
    }
}
