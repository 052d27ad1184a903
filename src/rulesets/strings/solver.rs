//! The searches for Strings and Coins, and for Nimstring.
//!
//! A position here has no free coin, and a move is the opening of a whole chain with the captures that follow. The opponent then
//! either takes all and moves on, or else double-deals; by Berlekamp's theorems nothing else is better.

use super::net::{Cut, Images, Net};
use super::table::Table;
use crate::platform::budget::{Budget, Computed, Halt};
use crate::platform::support::bits::ones;
use crate::platform::support::sort::sort_few_by_key;
use crate::rulesets::kernel::{Turn, race};
use crate::search::Solver;
use crate::search::checkpoints::{Asked, Checkpoints, decided};
use crate::theory::short::Engine;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// In smaller positions, threads do not tell each other where they are.
const STRINGS_WORTH_SHARING: u32 = 20;
const STRINGS_WORTH_RECALLING: u32 = 18;

#[inline(always)]
fn least(images: &Images) -> u64 {
    images.iter().fold(u64::MAX, |least, &image| least.min(image))
}

struct Searcher<'a> {
    engine: &'a Engine,
    turn: &'a Turn<'a>,
    net: &'a Net,
    table: &'a Table,
    checkpoints: Option<&'a Checkpoints>,
    /// How often cutting each string has succeeded, by the count of strings: the history heuristic.
    history: Vec<[u32; 64]>,
}

impl Searcher<'_> {
    /// Whether the mover gets at least `needed` of the coins, if that is plain.
    #[inline(always)]
    fn known(&self, key: u64, coins: i32, needed: i32) -> Option<bool> {
        let [least, most] = self.table.get(key).unwrap_or([0, coins]);
        (needed <= least || needed > most).then_some(needed <= least)
    }

    /// The same by the checkpoints too. The order of moves depends on the run, so without a look at each option's, a search that
    /// starts again would miss the move that it had found to win.
    #[inline(always)]
    fn kept(&self, key: u64, coins: i32, needed: i32) -> Computed<Option<bool>> {
        match (self.known(key, coins, needed), self.checkpoints) {
            (None, Some(checkpoints)) if key.count_ones() >= STRINGS_WORTH_RECALLING => {
                Ok(checkpoints.recall(self.engine, Asked::new(needed as u64, &[key]))?.map(|gets| gets != 0))
            }
            (known, _) => Ok(known),
        }
    }

    /// The same by alpha-beta with a null window. The last image is the position itself.
    fn gets(&mut self, images: &Images, coins: i32, needed: i32) -> Computed<bool> {
        let (mask, key) = (images[7], least(images));
        if let Some(gets) = self.known(key, coins, needed) {
            return Ok(gets);
        }
        self.turn.proceed(self.engine)?;
        if self.table.wants_room() {
            return Err(Halt::StoreFull);
        }
        let _occupied = (mask.count_ones() >= STRINGS_WORTH_SHARING).then(|| self.turn.occupy(spread(key)));
        let asked = Asked::new(needed as u64, std::slice::from_ref(&key));
        let gets = decided(self.checkpoints, self.engine, asked, || self.try_cuts(images, coins, needed))?;
        let [least, most] = self.table.get(key).unwrap_or([0, coins]);
        self.table.put(key, if gets { [least.max(needed), most] } else { [least, most.min(needed - 1)] });
        Ok(gets)
    }

    #[inline(always)]
    fn try_cuts(&mut self, images: &Images, coins: i32, needed: i32) -> Computed<bool> {
        let (mut cuts, mut open) = (SmallVec::new(), SmallVec::<[(u64, u64, Cut); 40]>::new());
        let size = images[7].count_ones();
        self.net.cuts(images[7], &mut cuts);
        // After a loony move, the opponent can get half of what is left, less what declining costs.
        let most = |cut: &Cut| if cut.price == 0 { coins - cut.coins } else { (coins - cut.coins + cut.price) / 2 };
        for cut in cuts.iter().filter(|cut| most(cut) >= needed) {
            let (key, string) = (least(&self.net.toggled(images, cut.strings)), cut.strings.trailing_zeros() as usize);
            self.table.prefetch(key);
            let merit = u64::from(self.history[size as usize][string]) << 8 | u64::from(self.net.depth(string));
            open.push((((cut.coins as u64) << 40) + (1 << 40) - merit, key, *cut));
        }
        let mut kept = 0;
        for place in 0..open.len() {
            let (_, key, cut) = open[place];
            let rest = coins - cut.coins;
            let declined = if cut.price == 0 { Some(true) } else { self.known(key, rest, needed - cut.price) };
            match (self.kept(key, rest, rest - needed + 1)?, declined) {
                (Some(false), Some(true)) => return Ok(true),
                (Some(true), _) | (_, Some(false)) => {}
                _ => (open[kept], kept) = (open[place], kept + 1),
            }
        }
        sort_few_by_key(&mut open[..kept], |option| option.0);
        let mut order = self.turn.sharing(kept);
        while let Some(place) = order.next(|place| if size > STRINGS_WORTH_SHARING { spread(open[place].1) } else { 1 })
        {
            let cut = open[place].2;
            let (after, rest) = (self.net.toggled(images, cut.strings), coins - cut.coins);
            if (cut.price == 0 || self.gets(&after, rest, needed - cut.price)?)
                && !self.gets(&after, rest, rest - needed + 1)?
            {
                let count = &mut self.history[size as usize][cut.strings.trailing_zeros() as usize];
                *count = count.saturating_add(1);
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn spread(key: u64) -> u64 {
    crate::platform::support::hashing::hash_words(&[key]) | 2
}

/// By how many coins whoever starts can win.
pub fn margin(
    engine: &Engine,
    solver: &Solver,
    net: &std::sync::Arc<Net>,
    table: &mut Table,
    mask: u64,
) -> Computed<i64> {
    let (images, coins) = (net.toggled(&[0; 8], mask), net.coins(mask));
    let ([mut least, mut most], mut needed) = ([0, coins], (coins + 1) / 2);
    let (checkpoints, began) = (Checkpoints::of(net, engine, solver)?, engine.budget.steps());
    let whole = Asked::new(u64::MAX, std::slice::from_ref(&mask));
    if let Some(known) = checkpoints.as_ref().map_or(Ok(None), |it| it.recall(engine, whole))? {
        (least, most) = (known as i32, known as i32);
    }
    while least < most {
        let gets = race(engine, solver.threads, &|engine, turn| {
            let (history, checkpoints) = (vec![[0; 64]; net.len() + 1], checkpoints.as_deref());
            Searcher { engine, turn, net, table, checkpoints, history }.gets(&images, coins, needed)
        });
        match gets {
            Ok(true) => (least, needed) = (needed, needed + 1),
            Ok(false) => (most, needed) = (needed - 1, needed - 1),
            Err(Halt::StoreFull) => table.grow(&engine.budget)?,
            Err(halt) => return Err(halt),
        }
    }
    if let Some(checkpoints) = checkpoints.filter(|it| it.is_due(&engine.budget, began)) {
        checkpoints.keep(engine, whole, least as u64)?;
    }
    Ok((2 * least - coins).into())
}

/// The Grundy value: the mex of the moves that are not loony.
pub fn nimstring(budget: &Budget, net: &Net, known: &mut FxHashMap<u64, u8>, mask: u64) -> Computed<u8> {
    let mut total = 0;
    for part in net.parts(mask) {
        let key = least(&net.toggled(&[0; 8], part));
        if !known.contains_key(&key) {
            budget.count_position();
            let (mut cuts, mut reached) = (SmallVec::new(), 0u128);
            net.cuts(part, &mut cuts);
            for cut in cuts.iter().filter(|cut| cut.price == 0) {
                budget.spend(ones(part).count())?;
                reached |= 1 << budget.deeper(|| nimstring(budget, net, known, part & !cut.strings))?;
            }
            budget.reserve_growth(known.len(), known.capacity(), 1, 20)?;
            known.insert(key, reached.trailing_ones() as u8);
        }
        total ^= known[&key];
    }
    Ok(total)
}
