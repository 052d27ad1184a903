//! Thermographs of games with kos, as the limit of play beside a finer and finer stack of coupons (Berlekamp, *The economist's view
//! of combinatorial games*).
//!
//! Take off what the stack alone is worth. Then at the temperature t a move costs t, and taking a coupon hands over the turn, lifts
//! any ban, and lowers t by next to nothing. So the worth of each turn is the best of some others, now or a moment later. That is
//! solved from the bottom of the stack upwards, one straight stretch at a time. The stack ends in many coupons of -1, which is
//! what makes cold positions numbers.

use crate::platform::budget::{Budget, Computed};
use crate::theory::number::RBig;
use crate::theory::short::thermograph::{Segment, Wall};
use crate::theory::short::{Engine, Game, Player};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Left's wall and Right's, from the temperature -1 up.
pub type Walls = [Wall; 2];

/// One of some positions that kos connect. Each list is Left's or Right's.
#[derive(Default)]
pub struct Stage {
    /// The best of the moves that are no kos, before their tax.
    exits: [Option<Wall>; 2],
    /// The stage that a ko leads to, and the points that come with it.
    pub kos: [Vec<(usize, RBig)>; 2],
}

impl Stage {
    pub fn add_exit(&mut self, player: Player, option: &Walls, points: &RBig) {
        let (wall, best) = (option[player.opponent() as usize].moved(points, 0), &mut self.exits[player as usize]);
        *best = Some(best.take().map(|best| best.best(&wall, player)).unwrap_or(wall));
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Turn {
    stage: usize,
    mover: Player,
    /// The stage from which a ko has just been taken.
    ban: Option<usize>,
    privilege: Privilege,
}

/// The komaster retakes at once just one time between turns elsewhere, or a double ko would never end.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Privilege {
    Unused,
    /// He has retaken, and must play here next unless the other does.
    Owed,
    Spent,
}

#[derive(Clone, Copy)]
enum Next<'a> {
    Exit(&'a Wall),
    Now(usize),
    /// After a coupon.
    Later(usize),
}

struct Choice<'a> {
    next: Next<'a>,
    /// How often t is added, for Left.
    tax: i64,
    points: RBig,
}

/// The turns, of which the first two for each stage are free of bans.
struct Contest<'a> {
    budget: &'a Budget,
    movers: Vec<Player>,
    choices: Vec<Vec<Choice<'a>>>,
    /// Each turn comes after those that it needs now.
    order: Vec<usize>,
}

fn best<T: Ord + Default>(player: Player, worths: impl Iterator<Item = T>) -> T {
    if player == Player::Left { worths.max() } else { worths.min() }.unwrap_or_default()
}

impl<'a> Contest<'a> {
    fn new(budget: &'a Budget, stages: &'a [Stage], komaster: Option<Player>) -> Computed<Contest<'a>> {
        let free = |stage, mover| Turn { stage, mover, ban: None, privilege: Privilege::Unused };
        let mut turns: IndexSet<Turn, FxBuildHasher> =
            (0..stages.len()).flat_map(|stage| Player::BOTH.map(|mover| free(stage, mover))).collect();
        let mut choices = Vec::new();
        while let Some(&Turn { stage, mover, ban, privilege }) = turns.get_index(choices.len()) {
            let (own, tax, is_master) = (&stages[stage], [-1, 1][mover as usize], komaster == Some(mover));
            budget.spend(16 * (1 + own.kos[mover as usize].len()))?;
            let mut found = Vec::from_iter(own.exits[mover as usize].iter().map(|wall| Choice {
                next: Next::Exit(wall),
                tax,
                points: RBig::ZERO,
            }));
            for (to, points) in &own.kos[mover as usize] {
                let can_play_on =
                    stages[*to].exits[mover as usize].is_some() || !stages[*to].kos[mover as usize].is_empty();
                let privilege = match privilege {
                    Privilege::Unused if ban == Some(*to) && is_master && can_play_on => Privilege::Owed,
                    _ if ban == Some(*to) => continue,
                    Privilege::Owed if is_master => Privilege::Unused,
                    Privilege::Owed => Privilege::Spent,
                    same => same,
                };
                let next = Next::Now(
                    turns.insert_full(Turn { stage: *to, mover: mover.opponent(), ban: Some(stage), privilege }).0,
                );
                found.push(Choice { next, tax, points: points.clone() });
            }
            if !(privilege == Privilege::Owed && is_master) {
                let privilege = if privilege == Privilege::Owed { privilege } else { Privilege::Unused };
                let next = Next::Later(turns.insert_full(Turn { privilege, ..free(stage, mover.opponent()) }).0);
                found.push(Choice { next, tax: 0, points: RBig::ZERO });
            }
            choices.push(found);
        }
        let mut contest =
            Contest { budget, movers: turns.iter().map(|turn| turn.mover).collect(), choices, order: Vec::new() };
        let mut is_placed = vec![false; turns.len()];
        (0..turns.len()).try_for_each(|turn| contest.place(turn, &mut is_placed))?;
        Ok(contest)
    }

    fn place(&mut self, turn: usize, is_placed: &mut [bool]) -> Computed<()> {
        if !std::mem::replace(&mut is_placed[turn], true) {
            for choice in 0..self.choices[turn].len() {
                if let Next::Now(next) = self.choices[turn][choice].next {
                    self.budget.deeper(|| self.place(next, is_placed))?;
                }
            }
            self.order.push(turn);
        }
        Ok(())
    }

    /// What each turn is worth with one more coupon on the stack. `worth` is given a choice's turn and place, and the worths of
    /// the turns at its time; it may leave the choice out.
    fn step<T: Ord + Clone + Default>(
        &self,
        later: &[T],
        worth: impl Fn(usize, usize, &[T]) -> Option<T>,
    ) -> Computed<Vec<T>> {
        self.budget.spend(4 * later.len())?;
        let mut now = later.to_vec();
        for &turn in &self.order {
            let worths = self.choices[turn].iter().enumerate();
            now[turn] = best(
                self.movers[turn],
                worths.filter_map(|(place, choice)| {
                    worth(turn, place, if let Next::Later(_) = choice.next { later } else { &now })
                }),
            );
        }
        Ok(now)
    }

    /// The worths at -1, unless they never settle.
    fn bottom(&self) -> Computed<Option<Vec<RBig>>> {
        let mut worths = vec![RBig::ZERO; self.movers.len()];
        for _ in 0..8 * worths.len() {
            let next = self
                .step(&worths, |turn, place, worths| Some(self.choices[turn][place].worth(&RBig::NEG_ONE, worths)))?;
            if next == std::mem::replace(&mut worths, next.clone()) {
                return Ok(Some(worths));
            }
        }
        Ok(None)
    }

    /// How fast each worth changes just above `t`, where only the choices that are best at `t` count. A guess from some steps is
    /// proved by showing that, far on, as many steps add just that much (Kohlberg's invariant half-line).
    fn slopes(&self, t: &RBig, gaps: &[Vec<RBig>]) -> Computed<Option<Vec<i64>>> {
        const FAR: i64 = 1 << 36;
        let exit = |choice: &Choice| if let Next::Exit(wall) = choice.next { wall.segment_at(t).slope } else { 0 };
        let rates: Vec<Vec<i64>> =
            self.choices.iter().map(|own| own.iter().map(|it| it.tax + exit(it)).collect()).collect();
        let run = |start: Vec<i64>, times: std::ops::Range<i64>| {
            times.into_iter().try_fold(start, |later, time| {
                self.step(&later, |turn, place, gains| {
                    gaps[turn][place]
                        .is_zero()
                        .then(|| rates[turn][place] * (time + 1) + self.choices[turn][place].onward(gains))
                })
            })
        };
        let steepest = rates.iter().flatten().map(|rate| rate.abs()).max().unwrap_or(0) + self.movers.len() as i64;
        let (mut gains, mut time, mut period) = (vec![0; self.movers.len()], 0, 4);
        while period < (16 * steepest * self.movers.len() as i64).min(FAR >> 8) {
            let after = run(gains.clone(), time..time + period)?;
            let slopes: Vec<i64> = after.iter().zip(&gains).map(|(after, before)| (after - before) / period).collect();
            (gains, time) = (after, time + period);
            let ahead =
                |steps: i64| gains.iter().zip(&slopes).map(|(gain, slope)| gain + steps * slope).collect::<Vec<_>>();
            if run(ahead(FAR), time + FAR..time + FAR + period)? == ahead(FAR + period) {
                return Ok(Some(slopes));
            }
            period *= if period == 8 { 3 } else { 2 };
        }
        Ok(None)
    }
}

impl Choice<'_> {
    fn onward<T: Clone + Default>(&self, worths: &[T]) -> T {
        if let Next::Now(turn) | Next::Later(turn) = self.next { worths[turn].clone() } else { T::default() }
    }

    fn worth(&self, t: &RBig, worths: &[RBig]) -> RBig {
        let after = if let Next::Exit(wall) = self.next { wall.at(t) } else { self.onward(worths) };
        after + &self.points + t * RBig::from(self.tax)
    }
}

/// The walls of each stage, where the kos form a tree; or `None` if play never settles, since nobody wants to end a ko.
pub fn walls(budget: &Budget, stages: &[Stage], komaster: Option<Player>) -> Computed<Option<Vec<Walls>>> {
    let contest = Contest::new(budget, stages, komaster)?;
    let Some(mut worths) = contest.bottom()? else { return Ok(None) };
    let (mut t, mut walls) = (RBig::NEG_ONE, vec![[Wall(Vec::new()), Wall(Vec::new())]; stages.len()]);
    loop {
        let gaps = contest
            .choices
            .iter()
            .zip(&worths)
            .map(|(own, worth)| own.iter().map(|it| worth - it.worth(&t, &worths)).collect());
        let gaps: Vec<Vec<RBig>> = gaps.collect();
        let Some(slopes) = contest.slopes(&t, &gaps)? else { return Ok(None) };
        for ((wall, x), &slope) in walls.as_flattened_mut().iter_mut().zip(&worths).zip(&slopes) {
            wall.push(Segment { t: t.clone(), x: x.clone(), slope });
        }
        // The stretch ends where an exit's wall bends, or another choice catches up.
        let mut lengths = Vec::new();
        for ((own, gaps), slope) in contest.choices.iter().zip(&gaps).zip(&slopes) {
            for (choice, gap) in own.iter().zip(gaps) {
                let mut closing = choice.tax + choice.onward(&slopes) - slope;
                if let Next::Exit(wall) = choice.next {
                    closing += wall.segment_at(&t).slope;
                    lengths.extend(wall.0.iter().find(|corner| corner.t > t).map(|corner| &corner.t - &t));
                }
                lengths.extend((closing != 0).then(|| gap / RBig::from(closing)).filter(|length| *length > RBig::ZERO));
            }
        }
        let Some(length) = lengths.into_iter().min() else { return Ok(Some(walls)) };
        worths.iter_mut().zip(slopes).for_each(|(worth, slope)| *worth += &length * RBig::from(slope));
        t += length;
    }
}

/// The walls of a short game. `known` has those of its followers.
pub fn short_walls(engine: &Engine, game: Game, known: &mut FxHashMap<Game, Walls>) -> Computed<Walls> {
    if let Some(integer) = engine.as_integer(game) {
        return Ok([(); 2].map(|()| Wall(vec![Segment { t: RBig::NEG_ONE, x: integer.clone().into(), slope: 0 }])));
    } else if let Some(walls) = known.get(&game) {
        return Ok(walls.clone());
    }
    let mut stage = Stage::default();
    for player in Player::BOTH {
        for option in engine.options(game, player)? {
            stage.add_exit(player, &engine.budget.deeper(|| short_walls(engine, option, known))?, &RBig::ZERO);
        }
    }
    let found =
        walls(&engine.budget, &[stage], None)?.and_then(|mut walls| walls.pop()).expect("only a ko can fail to settle");
    engine.budget.reserve_growth(known.len(), known.capacity(), 1, 512)?;
    Ok(known.entry(game).or_insert(found).clone())
}
