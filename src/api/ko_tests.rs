//! Thermographs of games with kos, against a plain search beside a stack of coupons.

use super::{Session, crossing};
use crate::language::kinds::thermal::thermograph_of;
use crate::search::Provenance;
use crate::theory::number::RBig;
use crate::theory::short::Player;
use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// The coupons go up from -1 in steps of one over this, after so many of -1. Whoever finds none left pays a half.
const FINENESS: i64 = 48;
const AT_BOTTOM: i64 = 40;

/// Each node's score if it is the end, or else Left's options and Right's.
#[derive(Default)]
struct Graph(Vec<Result<[Vec<usize>; 2], i64>>);

impl Graph {
    /// Adds a node, which the player before may have come to by a ko, and gives its code.
    fn grow(&mut self, random: &mut Rng, depth: usize, score: i64, ko: Option<(usize, usize)>) -> String {
        let node = self.0.len();
        self.0.push(Err(score));
        if ko.is_none() && (depth == 0 || random.u8(..4) == 0 && node > 0) {
            return score.to_string();
        }
        let (mut sides, mut codes) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
        for side in 0..2 {
            let back = ko.filter(|&(_, taker)| taker != side).map(|(from, _)| from);
            sides[side].extend(back);
            codes[side].extend(back.map(|from| format!("n{from}x")));
            for _ in 0..random.usize(usize::from(back.is_none())..=2 - usize::from(back.is_some() || depth == 0)) {
                let (gain, is_ko) = (random.i64(0..=3) * [1, -1][side], depth > 0 && random.bool());
                sides[side].push(self.0.len());
                codes[side].push(self.grow(
                    random,
                    depth.saturating_sub(1),
                    score + gain,
                    is_ko.then_some((node, side)),
                ));
            }
        }
        self.0[node] = Ok(sides);
        let (label, inside) = (format!("n{node}x"), codes.map(|side| side.join(",")).join("|"));
        format!("{}{{{inside}}}", if inside.contains(&label) { &label } else { "" })
    }
}

/// Those of `Play::score`.
type Arguments = (usize, usize, Option<usize>, [bool; 2], i64);

struct Play<'a> {
    graph: &'a Graph,
    komaster: Option<usize>,
    known: FxHashMap<Arguments, i64>,
}

fn coupon(count: i64) -> i64 {
    (count - AT_BOTTOM).max(0) - FINENESS
}

fn stack(count: i64) -> i64 {
    (1..=count).fold(-FINENESS / 2, |rest, top| coupon(top) - rest)
}

impl Play<'_> {
    /// Left's score in steps, with so many coupons left. The komaster may have retaken in this fight since the last coupon, and may
    /// owe a move for that.
    fn score(
        &mut self,
        node: usize,
        mover: usize,
        ban: Option<usize>,
        [has_retaken, owes]: [bool; 2],
        count: i64,
    ) -> i64 {
        let (key, sign, is_master) =
            ((node, mover, ban, [has_retaken, owes], count), [1, -1][mover], self.komaster == Some(mover));
        let sides = match &self.graph.0[node] {
            Err(score) => return score * FINENESS + sign * stack(count),
            _ if count == 0 => return sign * stack(0),
            _ if let Some(&known) = self.known.get(&key) => return known,
            Ok(sides) => sides,
        };
        let mut results = Vec::new();
        for &to in &sides[mover] {
            let after = self.graph.0[to].as_ref();
            if ban != Some(to) {
                let is_ko = after.is_ok_and(|sides| sides[1 - mover].contains(&node));
                results.push(self.score(to, 1 - mover, Some(node), [has_retaken && is_ko, false], count));
            } else if is_master && !has_retaken && after.is_ok_and(|sides| !sides[mover].is_empty()) {
                results.push(self.score(to, 1 - mover, Some(node), [true; 2], count));
            }
        }
        if !(owes && is_master) {
            results.push(sign * coupon(count) + self.score(node, 1 - mover, None, [false, owes], count - 1));
        }
        let best = results.into_iter().max_by_key(|result| sign * result).unwrap();
        self.known.insert(key, best);
        best
    }
}

#[test]
fn walls_are_the_limit_of_play_beside_coupons() {
    let (mut random, mut session, mut faults) = (Rng::with_seed(1), Session::new(), Vec::new());
    let (mut bent, mut unsettled) = (0, 0);
    for count in 0..300 {
        let (mut graph, komaster) = (Graph::default(), [None, Some(0), Some(1)][count % 3]);
        let code = graph.grow(&mut random, 1 + count / 3 % 3, 0, None);
        let found = session.calculate(|calculator| {
            let game = calculator.evaluate(&format!("form({code})")).unwrap();
            let game = crossing::taken(calculator.it, &game).ok().unwrap().0;
            thermograph_of(calculator.it, &game, Provenance::WRITTEN, komaster.map(|side| Player::BOTH[side])).ok()
        });
        let Some(found) = found else {
            // A komaster can keep a web of kos from settling.
            assert!(komaster.is_some(), "{code}");
            unsettled += 1;
            continue;
        };
        bent += usize::from(found.caves().iter().any(|[t, _]| found.walls[0].segment_at(t).slope != 0));
        let mut play = Play { graph: &graph, komaster, known: FxHashMap::default() };
        for (t, mover) in (0..=5 * FINENESS).step_by(6).cartesian_product(0..2) {
            let coupons = AT_BOTTOM + FINENESS + t;
            let score = play.score(0, mover, None, [false; 2], coupons) - [1, -1][mover] * stack(coupons);
            let error = found.walls[mover].at(&(RBig::from(t) / RBig::from(FINENESS))) * RBig::from(FINENESS)
                - RBig::from(score);
            if error.to_f64_fast().abs() > 8.0 {
                faults.push(format!("{code} {komaster:?} is out by {error} at {t} for {mover}"));
                break;
            }
        }
    }
    assert!(faults.is_empty() && bent > 10 && unsettled < 6, "{bent} {unsettled}\n{}", faults.join("\n"));
}
