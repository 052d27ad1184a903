//! The kernel of Clobber.
//!
//! The values of large groups have huge canonical forms. So in a search for who wins they stay together, as one part.

use crate::platform::support::bits::singletons;
use crate::platform::support::sort::sort_few_by_key;
use crate::rulesets::frame::{Frame, Planes, groups, pack};
use crate::rulesets::kernel::Sums;
use crate::rulesets::pieces::PieceRules;
use smallvec::SmallVec;

/// Each plane is a player's stones.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Stones;

/// On a board of several rows, groups of up to so many stones are valued. In one row the limit is [`Stones::SMALL`].
const LARGEST_VALUED_GROUP: u32 = 12;

/// The groups that have a move. One in which no stone touches an opposing one is of one colour, and has none.
#[inline(always)]
fn live_groups<const N: usize>(frame: &Frame<N>, [mine, theirs]: Planes) -> impl Iterator<Item = u64> {
    groups(mine | theirs, mine & frame.beside(theirs), |cells| frame.beside(cells))
}

/// Each run of neighbouring cells in a row.
#[inline(always)]
fn runs(mut cells: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let run = cells & !cells.wrapping_add(cells & cells.wrapping_neg());
        cells ^= run;
        (run != 0).then_some(run)
    })
}

/// The stones that matter to a search for who wins: those in groups that are valued, and those in the others.
#[derive(Clone, Copy, Default)]
struct Sorted {
    small: u64,
    large: u64,
}

impl Sorted {
    #[inline(always)]
    fn of<const N: usize>(frame: &Frame<N>, planes @ [mine, theirs]: Planes) -> Sorted {
        let sort = |most: u32| {
            move |Sorted { small, large }, group: u64| match group.count_ones() > most {
                true => Sorted { small, large: large | group },
                false => Sorted { small: small | group, large },
            }
        };
        if frame.is_in_first_row(mine | theirs) {
            runs(mine | theirs)
                .filter(|run| run & mine != 0 && run & theirs != 0)
                .fold(Sorted::default(), sort(Stones::SMALL))
        } else {
            live_groups(frame, planes).fold(Sorted::default(), sort(LARGEST_VALUED_GROUP))
        }
    }

    /// How bad a board looks for the first plane's player, who wants stones in pairs, and opposing ones at the ends. The
    /// weights are fitted to the number of positions that searches of several boards visit.
    #[inline(always)]
    fn rank<const N: usize>(self, frame: &Frame<N>, planes: Planes) -> i32 {
        let (live, count) = (self.small | self.large, |cells: u64| cells.count_ones() as i32);
        let [mine, theirs] = [planes[0] & live, planes[1] & live];
        let pairs = |stones: u64| count(stones & frame.west(stones)) + count(stones & frame.north(stones));
        let (west, east, north, south) = (frame.west(live), frame.east(live), frame.north(live), frame.south(live));
        let ends = !((west & east) | (north & south) | ((west | east) & (north | south)));
        let shape = 26 * pairs(theirs) - 64 * pairs(mine) + 13 * count(mine & ends) - 40 * count(theirs & ends);
        shape + 6 * count(live) + 5 * count(self.large)
    }

    #[inline(always)]
    fn add_to<const N: usize>(self, frame: &Frame<N>, [mine, theirs]: Planes, negated: bool, sums: &mut Sums<N>) {
        let Sorted { small, large } = self;
        Stones::add_parts(frame, [mine & small, theirs & small], negated, sums);
        if !frame.is_in_first_row(large) {
            frame.add_part([mine & large, theirs & large], frame.bounds(large), negated, sums);
        } else if let Some(row) = lined_up(theirs, large) {
            // The first plane is that of the player who moves next, so that a row and its negative share one key.
            sums.part(pack(row), !negated);
        }
    }
}

/// The runs of `cells` in a fixed order, each the lesser way round, without those that cancel. `None` if all do.
#[inline(always)]
fn lined_up(first_plane: u64, cells: u64) -> Option<Planes> {
    // A run is the first player's stones in it, above which a bit marks its length.
    let mut kept = SmallVec::<[u128; 8]>::new();
    for run in runs(cells) {
        let (length, start) = (run.count_ones(), run.trailing_zeros());
        let written = |stones: u64| {
            u128::from((stones >> start).min((stones >> start).reverse_bits() >> (64 - length))) | 1 << length
        };
        let negative = written(run & !first_plane);
        match kept.iter().position(|&other| other == negative) {
            Some(place) => _ = kept.swap_remove(place),
            None => kept.push(written(run & first_plane)),
        }
    }
    sort_few_by_key(&mut kept, |&run| run);
    let laid = kept.iter().fold([0u64; 2], |[first, second], &run| {
        let (all, step) = (u64::MAX >> (64 - run.ilog2()), run.ilog2() + 1);
        [first.unbounded_shl(step) | (run as u64 & all), second.unbounded_shl(step) | (!run as u64 & all)]
    });
    (!kept.is_empty()).then_some(laid)
}

impl PieceRules for Stones {
    const USES_EMPTY_CELLS: bool = false;
    const ALL_SMALL: bool = true;
    const SMALL: u32 = 6;

    #[inline]
    fn size([mine, theirs]: Planes) -> u32 {
        (mine | theirs).count_ones()
    }

    #[inline]
    fn add_parts<const N: usize>(frame: &Frame<N>, planes @ [mine, theirs]: Planes, negated: bool, sums: &mut Sums<N>) {
        for group in live_groups(frame, planes) {
            frame.add_part([mine & group, theirs & group], frame.bounds(group), negated, sums);
        }
    }

    fn add_for_winner<const N: usize>(frame: &Frame<N>, planes: Planes, sums: &mut Sums<N>) {
        Sorted::of(frame, planes).add_to(frame, planes, false, sums);
    }

    #[inline(always)]
    fn options<const N: usize>(frame: &Frame<N>, planes: Planes, negated: bool, ranked: bool, sums: &mut Sums<N>) {
        let [mine, theirs] = planes;
        let mut boards = SmallVec::<[(i32, Planes, Sorted); 64]>::new();
        for from in singletons(mine & frame.beside(theirs)) {
            for to in singletons(theirs & frame.beside(from)) {
                let board = [mine ^ from ^ to, theirs ^ to];
                if ranked {
                    let sorted = Sorted::of(frame, board);
                    boards.push((sorted.rank(frame, board), board, sorted));
                } else {
                    Self::add_parts(frame, board, negated, sums);
                    sums.end();
                }
            }
        }
        sort_few_by_key(&mut boards, |&(rank, ..)| rank);
        for &(_, board, sorted) in &boards {
            sorted.add_to(frame, board, negated, sums);
            sums.end();
        }
    }
}
