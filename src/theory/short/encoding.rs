//! Canonical forms as bytes that mean the same in every run, for the cache on disk.
//!
//! A game is its Left stop, and then its core: nothing, ups and a star, or else the fingerprint of its options' bytes. So the
//! cores form a Merkle graph, and each is written once however many games have it.

use super::{Dyadic, Engine, Game, Options, Player, UpStar};
use crate::platform::budget::Computed;
use crate::platform::disk_cache::Ledger;
use crate::platform::support::hashing::{Fingerprint, fingerprint_of_bytes};
use crate::theory::number::{IBig, RBig, UBig};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::Arc;

const NUMBER: u8 = 0;
const NIMBER: u8 = 1;
const UP_STAR: u8 = 2;
const CORE: u8 = 3;
/// In place of a number in fixed point, which is even.
const LARGE: u32 = 1;

pub type Bytes = SmallVec<[u8; 64]>;

/// The cores that a ledger is known to have. It is void once the store has been collected.
#[derive(Default)]
pub struct Cores {
    fingerprints: FxHashMap<Game, Fingerprint>,
    games: FxHashMap<Fingerprint, Game>,
}

fn write_integers(bytes: &mut Bytes, integers: [&IBig; 2]) {
    for digits in integers.map(IBig::to_le_bytes) {
        bytes.extend_from_slice(&(digits.len() as u32).to_le_bytes());
        bytes.extend_from_slice(&digits);
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

fn read_integers(bytes: &mut &[u8]) -> Option<(IBig, UBig)> {
    let mut read = || {
        let length = u32::from_le_bytes(take(bytes)?);
        bytes.split_off(..length as usize).map(IBig::from_le_bytes)
    };
    Some((read()?, read()?.try_into().ok()?))
}

impl Cores {
    pub fn count(&self) -> usize {
        self.fingerprints.len()
    }

    /// Adds the game to the bytes, and puts any new cores in the ledger.
    pub fn write(&mut self, engine: &Engine, ledger: &Arc<Ledger>, game: Game, bytes: &mut Bytes) -> Computed<()> {
        let (stop, core) = (game.left_stop(), game.centred());
        bytes.extend_from_slice(&stop.fixed().map_or(LARGE, |_| stop.to_bits()).to_le_bytes());
        if stop.fixed().is_none() {
            let stop = engine.rational(stop);
            write_integers(bytes, [stop.numerator(), &stop.denominator().clone().into()]);
        }
        let fingerprint = match self.fingerprints.get(&core) {
            Some(&known) => known,
            None if game.is_number() => {
                bytes.push(NUMBER);
                return Ok(());
            }
            None if let Some(heap) = engine.as_small_nimber(core) => {
                bytes.push(NIMBER);
                bytes.extend_from_slice(&heap.to_le_bytes());
                return Ok(());
            }
            None if let Some(UpStar { ups, star }) = engine.up_star_part(core) => {
                bytes.push(UP_STAR);
                write_integers(bytes, [&ups, &star.into()]);
                return Ok(());
            }
            None => engine.budget.deeper(|| self.write_core(engine, ledger, core))?,
        };
        bytes.push(CORE);
        bytes.extend_from_slice(&fingerprint.to_le_bytes());
        Ok(())
    }

    /// For each player: a count, and the options in the order of their bytes.
    fn write_core(&mut self, engine: &Engine, ledger: &Arc<Ledger>, core: Game) -> Computed<Fingerprint> {
        let mut bytes = Vec::with_capacity(256);
        for player in Player::BOTH {
            let mut side = SmallVec::<[Bytes; 8]>::new();
            for option in engine.options(core, player)? {
                let mut own = Bytes::new();
                self.write(engine, ledger, option, &mut own)?;
                side.push(own);
            }
            side.sort_unstable();
            bytes.extend((side.len() as u32).to_le_bytes());
            side.iter().for_each(|option| bytes.extend_from_slice(option));
        }
        let fingerprint = fingerprint_of_bytes(&bytes);
        if ledger.answers(fingerprint as u64, fingerprint).next().is_none() {
            engine.budget.writer.put(ledger, fingerprint as u64, fingerprint, &bytes);
        }
        self.fingerprints.insert(core, fingerprint);
        Ok(fingerprint)
    }

    /// Takes a game from the start of the bytes, unless the ledger has lost one of its cores.
    pub fn read(&mut self, engine: &Engine, ledger: &Arc<Ledger>, bytes: &mut &[u8]) -> Computed<Option<Game>> {
        let stop = match take(bytes).map(u32::from_le_bytes) {
            Some(LARGE) if let Some((top, bottom)) = read_integers(bytes) => {
                engine.dyadic(&RBig::from_parts(top, bottom))
            }
            Some(bits) if bits % 2 == 0 => Dyadic::from_bits(bits),
            _ => return Ok(None),
        };
        let core = match take(bytes) {
            Some([NUMBER]) => Some(Game::ZERO),
            Some([NIMBER]) if let Some(heap) = take(bytes) => Some(engine.nimber(u64::from_le_bytes(heap))?),
            Some([UP_STAR]) if let Some((ups, star)) = read_integers(bytes) => {
                Some(engine.up_star(UpStar { ups, star })?)
            }
            Some([CORE]) if let Some(fingerprint) = take(bytes).map(u128::from_le_bytes) => {
                match self.games.get(&fingerprint) {
                    Some(&known) => Some(known),
                    None => engine.budget.deeper(|| self.read_core(engine, ledger, fingerprint))?,
                }
            }
            _ => None,
        };
        Ok(core.map(|core| engine.translate(core, stop)))
    }

    fn read_core(&mut self, engine: &Engine, ledger: &Arc<Ledger>, fingerprint: Fingerprint) -> Computed<Option<Game>> {
        let Some(mut bytes) = ledger.answers(fingerprint as u64, fingerprint).next() else { return Ok(None) };
        let mut sides = [Options::new(), Options::new()];
        for side in &mut sides {
            for _ in 0..take(&mut bytes).map_or(0, u32::from_le_bytes) {
                let Some(option) = self.read(engine, ledger, &mut bytes)? else { return Ok(None) };
                side.push(option);
            }
        }
        let core = engine.game_of_canonical(&mut sides)?;
        self.fingerprints.insert(core, fingerprint);
        Ok(Some(*self.games.entry(fingerprint).or_insert(core)))
    }
}
