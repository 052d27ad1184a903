//! The search and the theories against the definitions, on seeded random games.

use crate::Session;
use fastrand::Rng;
use itertools::Itertools;

/// Each player's options, with the mover's gain and whether the turn stays; and each player's atom, in sixths.
#[derive(Clone)]
struct Tree([Vec<(Tree, i64, bool)>; 2], [i64; 2]);

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Any,
    Guaranteed,
    Dicot,
}

impl Tree {
    fn number(score: i64) -> Tree {
        Tree(Default::default(), [score; 2])
    }

    fn random(random: &mut Rng, depth: usize, sort: Sort, unit: i64) -> Tree {
        let score = |random: &mut Rng| unit * random.i64(-2..=2);
        if depth == 0 || random.u8(..6) == 0 {
            return Tree::number(score(random));
        }
        let option = |random: &mut Rng| {
            let is_special = sort == Sort::Any && random.bool();
            (
                Tree::random(random, depth - 1, sort, unit),
                if is_special { score(random) } else { 0 },
                is_special && random.bool(),
            )
        };
        let sides =
            [(); 2].map(|()| (0..random.usize(usize::from(sort == Sort::Dicot)..3)).map(|_| option(random)).collect());
        let mut tree = Tree(sides, [score(random), score(random)]);
        if sort == Sort::Guaranteed {
            tree.1 = [tree.atoms().into_iter().min(), tree.atoms().into_iter().max()].map(Option::unwrap);
        }
        tree
    }

    fn options(&self) -> impl Iterator<Item = &Tree> {
        self.0.iter().flatten().map(|option| &option.0)
    }

    fn atoms(&self) -> Vec<i64> {
        (0..2)
            .filter(|&side| self.0[side].is_empty())
            .map(|side| self.1[side])
            .chain(self.options().flat_map(Tree::atoms))
            .collect()
    }

    fn is_guaranteed(&self) -> bool {
        let atoms = self.atoms();
        (!self.0[0].is_empty() || atoms.iter().all(|&atom| self.1[0] <= atom))
            && (!self.0[1].is_empty() || atoms.iter().all(|&atom| self.1[1] >= atom))
            && self.options().all(Tree::is_guaranteed)
    }

    fn plus(&self, other: &Tree) -> Tree {
        let side = |side: usize| {
            let own = self.0[side].iter().map(|(to, gain, is_again)| (to.plus(other), *gain, *is_again));
            own.chain(other.0[side].iter().map(|(to, gain, is_again)| (self.plus(to), *gain, *is_again))).collect()
        };
        Tree([side(0), side(1)], [0, 1].map(|side| self.1[side] + other.1[side]))
    }

    fn negative(&self) -> Tree {
        let side =
            |side: usize| self.0[side].iter().map(|(to, gain, is_again)| (to.negative(), *gain, *is_again)).collect();
        Tree([side(1), side(0)], [-self.1[1], -self.1[0]])
    }

    fn code(&self) -> String {
        let option = |(to, gain, is_again): &(Tree, i64, bool)| match (gain, is_again) {
            (0, false) => to.code(),
            _ => format!("{}(scores({}, {gain}/6))", if *is_again { "again" } else { "" }, to.code()),
        };
        let side = |side: usize| {
            if self.0[side].is_empty() {
                format!("atom({}/6)", self.1[side])
            } else {
                self.0[side].iter().map(option).join(",")
            }
        };
        format!("scoring({{{}|{}}})", side(0), side(1))
    }
}

/// Plain minimax on a sum.
fn score(parts: &[&Tree], mover: usize) -> i64 {
    let sign = [1, -1][mover];
    let moves =
        parts.iter().enumerate().flat_map(|(place, part)| part.0[mover].iter().map(move |option| (place, option)));
    let results = moves.map(|(place, (to, gain, is_again))| {
        let mut after = parts.to_vec();
        after[place] = to;
        gain + sign * score(&after, if *is_again { mover } else { 1 - mover })
    });
    results.max().map_or_else(|| parts.iter().map(|part| part.1[mover]).sum(), |best| sign * best)
}

fn ask(session: &mut Session, code: &str) -> String {
    session.evaluate(code).unwrap_or_else(|error| panic!("{code}: {error}")).join("\n")
}

#[test]
fn scores_of_sums_are_those_of_plain_minimax() {
    let (mut random, mut session) = (Rng::with_seed(29), Session::new());
    for round in 0..600 {
        let (sort, unit) = ([Sort::Any, Sort::Dicot][round % 2], [6, 1, 6_000_000_001][round % 3]);
        let [g, h] = [3, 2].map(|depth| Tree::random(&mut random, depth, sort, unit));
        let (negative, [g_code, h_code]) = (h.negative(), [g.code(), h.code()]);
        for (parts, code) in [
            (&[&g, &negative][..], format!("{g_code} - {h_code}")),
            (&[&g, &h, &negative], format!("{g_code} + {h_code} - {h_code}")),
        ] {
            let expected = format!("[{}, {}]", score(parts, 0), score(parts, 1));
            assert_eq!(
                ask(&mut session, &format!("G = {code}; [6 * left_score(G), 6 * right_score(G)]")),
                expected,
                "{code}"
            );
        }
    }
}

#[test]
fn rules_that_split_and_transpose_have_the_scores_of_minimax_on_any_number_of_threads() {
    let rules = "scoring ruleset row(n, a)
          if n == 1 then return row(0, a) + a end
          final = [n, -a]
          moves = [(row(k, a) + row(n - 2 - k, a)).scores((k * a) % 5) for k in 0..(n - 2) // 2] + [row(n - 3, a).scores(1).again for _ in 1..min(n // 3, 1)]
        end
        def plain(rows, a, sign)
          ones = len([n for n in rows if n == 1])
          if ones > 0 then return ones * a + plain(sort([if n == 1 then 0 else n end for n in rows]), a, sign) end
          found = []
          for i in 1..len(rows) do
            [n, rest] = [rows[i], rows[1..i - 1] + rows[i + 1..]]
            found += [(k * a) % 5 + sign * plain(sort(rest + [k, n - 2 - k]), a, -sign) for k in 0..(n - 2) // 2]
            if n >= 3 then found += [1 + sign * plain(sort(rest + [n - 3]), a, sign)] end
          end
          if len(found) > 0 then sign * max(found) elif sign == 1 then sum(rows) else -a * len(rows) end
        end";
    for threads in [1, 3] {
        let mut session = Session::new();
        session.settings().threads = Some(threads);
        ask(&mut session, rules);
        let claim = "[[left_score(row(n, a)), right_score(row(n, a))] == [plain([n], a, 1), plain([n], a, -1)] for a in [0, 2, 1/3] for n in [24, 5, 13]]";
        assert_eq!(ask(&mut session, &format!("all({claim})")), "true");
    }
}

#[test]
fn being_guaranteed_is_as_defined_even_for_sums_of_games_that_are_not() {
    let (mut random, mut session, mut sums_only) = (Rng::with_seed(3), Session::new(), 0);
    for _ in 0..1500 {
        let [g, h] = [(); 2].map(|()| {
            Tree::random(&mut random, 1, Sort::Guaranteed, 6)
                .plus(&Tree(Default::default(), [6 * random.i64(-1..=1), 0]))
        });
        let (sum, code) = (g.plus(&h.negative()), format!("{} - {}", g.code(), h.code()));
        assert_eq!(ask(&mut session, &format!("is_guaranteed({code})")), sum.is_guaranteed().to_string(), "{code}");
        if sum.is_guaranteed() && !g.is_guaranteed() {
            sums_only += 1;
            assert_eq!(
                ask(&mut session, &format!("value({code})")),
                ask(&mut session, &format!("value({})", sum.code()))
            );
        }
    }
    assert!(sums_only > 10);
}

#[test]
fn the_order_holds_in_play_and_equal_games_print_alike() {
    let (mut random, mut session) = (Rng::with_seed(7), Session::new());
    let games = (0..260).map(|count| Tree::random(&mut random, 1 + count % 3, Sort::Guaranteed, 6)).collect_vec();
    // Large scores make zugzwangs that no move in the other game makes up for.
    let units = [3, 60].into_iter().cycle().take(300).enumerate();
    let mut others = units
        .map(|(count, unit)| Tree::random(&mut random, count % 3 + count % 2, Sort::Guaranteed, unit))
        .collect_vec();
    // Waiting moves tell games apart that scores alone do not.
    let waiting = std::iter::successors(Some(Tree::number(0)), |less| {
        Some(Tree([vec![(less.clone(), 0, false)], Vec::new()], [0; 2]))
    });
    others.extend(waiting.take(4).flat_map(|wait| [wait.negative(), wait]));
    let scores =
        |game: &Tree| others.iter().flat_map(|other| [0, 1].map(|mover| score(&[game, other], mover))).collect_vec();
    let scores = games.iter().map(scores).collect_vec();
    ask(&mut session, &format!("gs = [{}]", games.iter().map(Tree::code).join(",")));
    let forms = (1..=games.len()).map(|place| ask(&mut session, &format!("value(gs[{place}])"))).collect_vec();
    let order = ask(&mut session, "[a >= b for a in gs for b in gs]")
        .trim_matches(['[', ']'])
        .split(", ")
        .map(|truth| truth == "true")
        .collect_vec();
    let (mut related, mut unrefuted) = (0, 0);
    for (a, b) in itertools::iproduct!(0..games.len(), 0..games.len()) {
        let (holds, seems_to) = (order[a * games.len() + b], scores[a].iter().zip(&scores[b]).all(|(a, b)| a >= b));
        assert!(seems_to || !holds, "{} >= {}", games[a].code(), games[b].code());
        assert_eq!(holds && order[b * games.len() + a], forms[a] == forms[b], "{} and {}", forms[a], forms[b]);
        (related, unrefuted) = (related + usize::from(holds), unrefuted + usize::from(seems_to && !holds));
    }
    assert!(unrefuted < related / 100, "{unrefuted} of {related}");
    for (g, h) in games.iter().tuples() {
        let by_parts = ask(&mut session, &format!("value({} - {})", g.code(), h.code()));
        if g.atoms().len() * h.atoms().len() < 30 {
            assert_eq!(by_parts, ask(&mut session, &format!("value({})", g.plus(&h.negative()).code())));
        }
        assert_eq!(by_parts, ask(&mut session, &format!("value({by_parts})")));
    }
}

#[test]
fn a_mean_is_what_each_copy_is_worth_and_the_temperature_bounds_the_rest() {
    let (mut random, mut session, mut count) = (Rng::with_seed(11), Session::new(), 0);
    for _ in 0..1500 {
        let game = Tree::random(&mut random, 2, Sort::Dicot, 2);
        if session.evaluate(&format!("G = {}; [m, t] = [6 * mean(G), 6 * temperature(G)]", game.code())).is_ok() {
            count += usize::from(!game.0[0].is_empty());
            for copies in 1..=3 {
                let [left, right] = [0, 1].map(|mover| score(&vec![&game; copies], mover));
                let claim = format!(
                    "{copies} * m - t <= {right} <= {copies} * m <= {left} <= {copies} * m + t and 6 * left_score({copies} * G) == {left}"
                );
                assert_eq!(ask(&mut session, &claim), "true", "{}", game.code());
            }
        }
    }
    assert!(count > 50);
}

#[test]
fn influence_has_the_same_scores_by_values_as_by_search() {
    let (mut random, mut session) = (Rng::with_seed(5), Session::new());
    ask(&mut session, "scoring ruleset apart(p, mark); return p; end");
    for _ in 0..60 {
        let arcs = (0..6).map(|_| format!("[{}, {}]", random.u8(1..=6), random.u8(1..=6))).join(",");
        let claim = format!(
            "G = influence(digraph(1..6, [{arcs}]), 1..3); [left_score(G + G), right_score(G - G + G)] == [left_score(G + apart(G, 1)), right_score(G - apart(G, 1) + apart(G, 2))]"
        );
        assert_eq!(ask(&mut session, &claim), "true", "{arcs}");
    }
}
