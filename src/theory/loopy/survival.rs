//! Whether Left survives in the difference of two games: whether she can win or draw.
//!
//! For stoppers, `a <= b` just when she survives in `b - a` moving second (Conway). That holds too for the onside of any
//! `b`, if `a` is a stopper. A claim is taken to hold until it is refuted, and only one of Left's moves is followed at a
//! time, so what is explored is little more than a strategy.

use super::{Moves, Store, Target};
use crate::platform::budget::Computed;
use crate::platform::support::sort::sorted;
use crate::theory::number::IBig;
use crate::theory::short::{Engine, Game, Player};
use dashu_base::Abs;
use rustc_hash::FxHashMap;

/// That Left survives in `b - a` when it is this player's turn.
#[derive(Clone, Copy)]
pub struct Claim {
    pub a: Target,
    pub b: Target,
    pub mover: Player,
}

const UNKNOWN: u32 = 0;
const FALSE: u32 = 1;
const TRUE: u32 = 2;
/// From here up, a status is the place of a claim that is being tried.
const FIRST_TRIAL: u32 = 3;
const NONE: u32 = u32::MAX;

type Statuses = FxHashMap<[u64; 2], [u32; 2]>;

struct Trial {
    claim: Claim,
    /// The claims that it rests on and that have not been taken up yet.
    rest: std::ops::Range<u32>,
    is_refuted: bool,
    /// The latest of the links to those that rest on it.
    dependants: u32,
}

#[derive(Default)]
pub struct Verdicts {
    known: Statuses,
    /// Those that mention the sketch in hand.
    drafted: Statuses,
    trials: Vec<Trial>,
    supports: Vec<Claim>,
    /// A trial, and the link before.
    links: Vec<[u32; 2]>,
    pending: Vec<u32>,
    /// See [`Store::counted_down`].
    breakpoints: Option<Vec<IBig>>,
}

impl Verdicts {
    /// To be called before a new sketch is asked about.
    pub fn forget_sketch(&mut self) {
        self.drafted.clear();
        self.drafted.shrink_to(1 << 11);
    }

    #[inline]
    fn status(&mut self, Claim { a, b, mover }: Claim) -> &mut u32 {
        let statuses = if a.place().or(b.place()).is_some() { &mut self.drafted } else { &mut self.known };
        &mut statuses.entry([a.bits(), b.bits()]).or_default()[mover as usize]
    }

    /// Refutes a trial, and those that needed it. Where Left has other moves, those are taken up.
    fn refute(&mut self, trial: u32) {
        let mut refuted = smallvec::SmallVec::<[u32; 16]>::from_elem(trial, 1);
        while let Some(trial) = refuted.pop() {
            let trial = &mut self.trials[trial as usize];
            let mut link = if std::mem::replace(&mut trial.is_refuted, true) { NONE } else { trial.dependants };
            while let Some(&[dependant, before]) = self.links.get(link as usize) {
                match self.trials[dependant as usize].claim.mover {
                    Player::Left => self.pending.push(dependant),
                    Player::Right => refuted.push(dependant),
                }
                link = before;
            }
        }
    }
}

impl Store {
    /// Whether `a <= b`, for a stopper `a` and the onside of `b`.
    #[inline]
    pub(super) fn le(&mut self, engine: &Engine, sketch: &[Moves], a: Target, b: Target) -> Computed<bool> {
        self.survives(engine, sketch, Claim { a, b, mover: Player::Right })
    }

    pub(super) fn survives(&mut self, engine: &Engine, sketch: &[Moves], claim: Claim) -> Computed<bool> {
        let status = self.status(engine, claim)?;
        if status != UNKNOWN {
            return Ok(status == TRUE);
        }
        let tried = self.try_all(engine, sketch, claim);
        let verdicts = &mut self.verdicts;
        let holds = verdicts.trials.first().is_some_and(|first| !first.is_refuted);
        while let Some(Trial { claim, is_refuted, .. }) = verdicts.trials.pop() {
            *verdicts.status(claim) = if tried.is_err() { UNKNOWN } else { TRUE - u32::from(is_refuted) };
        }
        verdicts.supports.clear();
        verdicts.links.clear();
        verdicts.pending.clear();
        verdicts.breakpoints = None;
        tried.map(|()| holds)
    }

    #[inline]
    fn status(&mut self, engine: &Engine, claim: Claim) -> Computed<u32> {
        let [on, off] = self.extremes.map_or([None; 2], |[on, off]| [Some(on), Some(off)]);
        let holds = match claim {
            Claim { a: Target::Short(a), b: Target::Short(b), mover: Player::Right } => engine.le(a, b)?,
            Claim { a: Target::Short(a), b: Target::Short(b), .. } => !engine.le(b, a)?,
            // She passes for ever, or copies him.
            Claim { a, b, mover } if Some(b) == on || Some(a) == off || a == b && mover == Player::Right => true,
            // He passes until she runs out of moves.
            Claim { a: Target::Short(_), b, .. } if Some(b) == off => false,
            Claim { a, b: Target::Short(_), .. } if Some(a) == on => false,
            _ => return Ok(*self.verdicts.status(claim)),
        };
        Ok(FALSE + u32::from(holds))
    }

    /// An integer nearer to zero that compares with every node as this game does, or else the game.
    ///
    /// The claims about an integer follow from those about the next smaller, in a way that changes only at a *breakpoint*: zero, or
    /// a stop of a short option. They are monotone in the integer, so they settle within as many steps as there are claims.
    #[inline]
    fn counted_down(&mut self, engine: &Engine, sketch: &[Moves], game: Game) -> Target {
        let steps = 2 * (self.known.len() + sketch.len()) + 2;
        let is_small = game.left_stop().small_integer().is_some_and(|n| n.unsigned_abs() as usize <= steps);
        let Some(n) = (game.is_number() && !is_small).then(|| engine.as_integer(game)).flatten() else {
            return Target::Short(game);
        };
        let breakpoints = self.verdicts.breakpoints.get_or_insert_with(|| {
            let options = self.known.iter().map(|known| &known.moves).chain(sketch).flatten().flatten();
            let stops = options.filter_map(|it| it.short()).flat_map(|it| [it.left_stop(), engine.right_stop(it)]);
            sorted(stops.map(|stop| engine.rational(stop).abs().ceil()).chain([IBig::ZERO]))
        });
        let size = n.clone().abs();
        let settled = &breakpoints[breakpoints.partition_point(|point| *point <= size) - 1] + steps;
        Target::Short(engine.number(&(size.min(settled) * n.signum()).into()))
    }

    /// Starts on a claim, and gives its trial's place.
    fn open(&mut self, engine: &Engine, sketch: &[Moves], claim: Claim) -> Computed<u32> {
        let Verdicts { known, drafted, trials, supports, .. } = &self.verdicts;
        engine.budget.reserve_growth(trials.len(), trials.capacity(), 1, 256)?;
        for statuses in [known, drafted].into_iter().filter(|statuses| statuses.len() + 64 > statuses.capacity()) {
            engine.budget.reserve(64 * statuses.len())?;
        }
        let (Claim { a, b, mover }, start, next) = (claim, supports.len(), claim.mover.opponent());
        let mut supports = std::mem::take(&mut self.verdicts.supports);
        self.each_option(engine, sketch, b, mover, |b| supports.push(Claim { a, b, mover: next }))?;
        self.each_option(engine, sketch, a, next, |a| supports.push(Claim { a, b, mover: next }))?;
        for support in &mut supports[start..] {
            match *support {
                Claim { a: Target::Short(n), b: Target::Node(_), .. } => {
                    support.a = self.counted_down(engine, sketch, n)
                }
                Claim { a: Target::Node(_), b: Target::Short(n), .. } => {
                    support.b = self.counted_down(engine, sketch, n)
                }
                _ => {}
            }
        }
        // One move that is known to be good for the mover settles it.
        let (decisive, mut kept, mut is_settled) = (if mover == Player::Left { TRUE } else { FALSE }, start, false);
        for place in start..supports.len() {
            match self.status(engine, supports[place])? {
                status if status == decisive => {
                    (kept, is_settled) = (start, true);
                    break;
                }
                TRUE | FALSE => {}
                _ => {
                    supports[kept] = supports[place];
                    kept += 1;
                }
            }
        }
        supports.truncate(kept);
        let verdicts = &mut self.verdicts;
        let (place, is_refuted) =
            (verdicts.trials.len() as u32, kept == start && is_settled == (mover == Player::Right));
        verdicts.supports = supports;
        verdicts.trials.push(Trial { claim, rest: start as u32..kept as u32, is_refuted, dependants: NONE });
        *verdicts.status(claim) = if kept == start { TRUE - u32::from(is_refuted) } else { FIRST_TRIAL + place };
        verdicts.pending.extend(Some(place).filter(|_| kept > start));
        Ok(place)
    }

    fn try_all(&mut self, engine: &Engine, sketch: &[Moves], claim: Claim) -> Computed<()> {
        self.open(engine, sketch, claim)?;
        while let Some(place) = self.verdicts.pending.pop() {
            let trial = &mut self.verdicts.trials[place as usize];
            let is_lefts = trial.claim.mover == Player::Left;
            let next = trial.rest.next().filter(|_| !trial.is_refuted);
            let Some(support) = next.map(|next| self.verdicts.supports[next as usize]) else {
                if is_lefts {
                    self.verdicts.refute(place);
                }
                continue;
            };
            engine.budget.tick()?;
            if !is_lefts {
                self.verdicts.pending.push(place);
            }
            let trial = match self.status(engine, support)? {
                TRUE => continue,
                FALSE => None,
                UNKNOWN => Some(self.open(engine, sketch, support)?),
                status => Some(status - FIRST_TRIAL),
            };
            let verdicts = &mut self.verdicts;
            match trial.map(|trial| &mut verdicts.trials[trial as usize]).filter(|trial| !trial.is_refuted) {
                Some(trial) => {
                    let before = std::mem::replace(&mut trial.dependants, verdicts.links.len() as u32);
                    verdicts.links.push([place, before]);
                }
                None if is_lefts => verdicts.pending.push(place),
                None => verdicts.refute(place),
            }
        }
        Ok(())
    }
}
