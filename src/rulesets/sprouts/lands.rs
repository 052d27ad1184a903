//! A position's independent parts, or *lands*, each reduced and spelled in a nearly canonical way (Lemoine and Viennot).
//!
//! Dead spots and regions are left out. A spot that is met once is spelled as its number of lines, and one that is met twice as a
//! letter. Regions, boundaries and corners are put in order by hashes of their surroundings. A tie only costs a missed merge.

use super::lines::{BOUNDARY, Map, REGION};
use crate::platform::support::sort::sort_few_by_key;
use smallvec::SmallVec;

pub const FIRST_LETTER: u8 = 3;
/// In a region with so few lives, how the spots lie on boundaries makes no difference.
const FEW_LIVES: u8 = 3;
const NONE: u16 = u16::MAX;

#[inline(always)]
fn mix(word: u32) -> u32 {
    let product = u64::from(word ^ 0x5bd1_e995) * 0x9e37_79b1;
    (product >> 32) as u32 ^ product as u32
}

#[derive(Clone, Copy)]
struct Corner {
    spot: u8,
    region: u8,
    /// The spot's other corner.
    partner: u16,
    /// Its neighbours on the boundary, before and after.
    beside: [u16; 2],
    colour: u32,
    surroundings: u32,
}

#[derive(Clone, Copy)]
struct Region {
    /// Its places among the boundaries, and among the corners.
    boundaries: [u16; 2],
    corners: [u16; 2],
    lives: u8,
    hash: u32,
    is_reached: bool,
}

pub struct Land<'a> {
    pub spelling: &'a [u8],
    pub lives: u32,
    pub difficulty: u32,
}

/// Room to work in.
#[derive(Default)]
pub struct Surveyor {
    corners: Vec<Corner>,
    boundaries: Vec<[u16; 2]>,
    regions: Vec<Region>,
    spelling: Vec<u8>,
}

fn range([start, end]: [u16; 2]) -> std::ops::Range<usize> {
    start.into()..end.into()
}

/// The map of a land.
pub fn map_of(spelling: &[u8]) -> Map {
    let mut next = spelling.iter().filter(|&&it| it < BOUNDARY).fold(FIRST_LETTER, |next, &it| next.max(it + 1));
    let mut lives = [1; 256];
    let spot = |&symbol: &u8| {
        if symbol >= FIRST_LETTER {
            return symbol;
        }
        (lives[usize::from(next)], next) = (3 - symbol, next + 1);
        next - 1
    };
    Map { corners: spelling.iter().map(spot).collect(), lives, next }
}

impl Surveyor {
    /// Keeps the spots and regions that are alive. A spot that is met twice running is met once.
    #[inline(always)]
    fn reduce(&mut self, map: &Map) {
        let Surveyor { corners, boundaries, regions, .. } = self;
        corners.clear();
        boundaries.clear();
        regions.clear();
        let (mut counted_in, mut number) = ([0u8; 256], 1);
        let (mut first, mut first_boundary, mut start, mut lives) = (0, 0, 0, 0u8);
        for &spot in &map.corners {
            match spot {
                BOUNDARY => {
                    if corners.len() > start + 1 && corners[start].spot == corners[corners.len() - 1].spot {
                        corners.pop();
                    }
                    if corners.len() > start {
                        boundaries.push([start as u16, corners.len() as u16]);
                    }
                    start = corners.len();
                }
                REGION => {
                    if lives <= FEW_LIVES {
                        let mut kept = first;
                        for place in (first..corners.len()).filter(|_| lives > 1) {
                            if corners[first..kept].iter().all(|known| known.spot != corners[place].spot) {
                                (corners[kept], kept) = (corners[place], kept + 1);
                            }
                        }
                        corners.truncate(kept);
                        boundaries.truncate(first_boundary);
                        boundaries.extend((lives > 1).then_some([first as u16, kept as u16]));
                    }
                    if lives > 1 {
                        let (boundaries, corners) = ([first_boundary, boundaries.len()], [first, corners.len()]);
                        let [boundaries, corners] = [boundaries, corners].map(|ends| ends.map(|end| end as u16));
                        regions.push(Region { boundaries, corners, lives, hash: 0, is_reached: false });
                    }
                    (first, first_boundary, start, lives, number) =
                        (corners.len(), boundaries.len(), corners.len(), 0, number + 1);
                }
                _ => {
                    let own = map.lives[usize::from(spot)];
                    if own > 0 && corners[start..].last().is_none_or(|last| last.spot != spot) {
                        let (region, colour) = (regions.len() as u8, own.into());
                        corners.push(Corner { spot, region, partner: NONE, beside: [0; 2], colour, surroundings: 0 });
                        lives += if std::mem::replace(&mut counted_in[usize::from(spot)], number) == number {
                            0
                        } else {
                            own
                        };
                    }
                }
            }
        }
    }

    /// Finds each corner's neighbours and partner.
    #[inline(always)]
    fn link(&mut self) {
        let (mut met_at, corners) = ([NONE; 256], &mut self.corners[..]);
        for &[start, end] in &self.boundaries {
            for place in start..end {
                let corner = &mut corners[usize::from(place)];
                corner.beside =
                    [if place == start { end } else { place } - 1, if place + 1 == end { start } else { place + 1 }];
                let partner = std::mem::replace(&mut met_at[usize::from(corner.spot)], place);
                if partner != NONE {
                    let apart =
                        if partner >= start { (place - partner).min(end - start - (place - partner)) } else { 0 };
                    (corner.partner, corner.colour) = (partner, 4 + u32::from(apart));
                    let other = &mut corners[usize::from(partner)];
                    (other.partner, other.colour) = (place, 4 + u32::from(apart));
                }
            }
        }
    }

    /// One round of colour refinement.
    #[inline(always)]
    fn refine(&mut self) {
        let corners = &mut self.corners[..];
        for region in &mut self.regions {
            region.hash = 0;
            for &boundary in &self.boundaries[range(region.boundaries)] {
                let mut hash = 0u32;
                for place in range(boundary) {
                    let [before, after] = corners[place].beside.map(|it| mix(corners[usize::from(it)].colour));
                    corners[place].surroundings =
                        mix(corners[place].colour.wrapping_add(before.wrapping_add(after).rotate_left(9)));
                    hash = hash.wrapping_add(corners[place].surroundings);
                }
                let hash = mix(hash);
                corners[range(boundary)].iter_mut().for_each(|it| it.surroundings ^= hash.rotate_left(5));
                region.hash = region.hash.wrapping_add(hash);
            }
            corners[range(region.corners)]
                .iter_mut()
                .for_each(|it| it.surroundings = mix(it.surroundings ^ region.hash));
        }
        for place in 0..corners.len() {
            let across =
                corners.get(usize::from(corners[place].partner)).map_or(0, |it| it.surroundings.rotate_left(15));
            corners[place].colour = corners[place].surroundings.wrapping_add(across) | 1 << 31;
        }
    }

    /// Spells a region, in the better of its two orientations. A spot that has a letter already has that as its colour.
    #[inline(always)]
    fn spell(
        &mut self,
        region: Region,
        map: &Map,
        letters: &mut [u8; 256],
        next: &mut u8,
        reached: &mut SmallVec<[u8; 32]>,
    ) {
        let corners = &mut self.corners[..];
        let step = |corners: &[Corner], place: usize, way: usize| {
            let next = corners[usize::from(corners[place].beside[way])];
            mix(corners[place].colour.wrapping_add(next.colour.rotate_left(11)))
        };
        let [backwards, forwards] = [0, 1]
            .map(|way| range(region.corners).fold(0u32, |sum, place| sum.wrapping_add(step(corners, place, way))));
        let way = usize::from(forwards <= backwards);
        let mut starts = SmallVec::<[(u64, u16, u16); 16]>::new();
        for &boundary in &self.boundaries[range(region.boundaries)] {
            let rank = |place: usize| {
                (u64::from(corners[place].colour) << 32 | u64::from(step(corners, place, way)), place as u16)
            };
            let (rank, start) = range(boundary).map(rank).min().unwrap_or_default();
            starts.push((rank, start, boundary[1] - boundary[0]));
        }
        sort_few_by_key(&mut starts, |start| start.0);
        for &(_, mut place, length) in &starts {
            for _ in 0..length {
                let Corner { spot, partner, beside, .. } = corners[usize::from(place)];
                let letter = &mut letters[usize::from(spot)];
                if let Some(other) = corners.get_mut(usize::from(partner)).filter(|_| *letter == 0) {
                    (*letter, other.colour, *next) = (*next, u32::from(*next), *next + 1);
                    if !std::mem::replace(&mut self.regions[usize::from(other.region)].is_reached, true) {
                        reached.push(other.region);
                    }
                }
                self.spelling.push(if partner == NONE { 3 - map.lives[usize::from(spot)] } else { *letter });
                place = beside[way];
            }
            self.spelling.push(BOUNDARY);
        }
        self.spelling.push(REGION);
    }

    /// A region's share of how hard its land is, and about how many moves it has.
    #[inline(always)]
    fn weigh(&self, region: Region, map: &Map) -> (u32, u32) {
        let (mut weight, mut lone) = (u32::from(region.lives).pow(2) / 4, 0);
        for corner in &self.corners[range(region.corners)] {
            let is_lone = map.lives[usize::from(corner.spot)] == 3;
            lone += u32::from(is_lone);
            weight += match self.corners.get(usize::from(corner.partner)) {
                Some(other) => 4 << u32::from(other.region != corner.region),
                None => 4 * u32::from(is_lone),
            };
        }
        let [corners, boundaries] =
            [region.corners, region.boundaries].map(|it| range(it).len() as u32 - lone + lone.min(1));
        (weight, (corners * corners * (1 + lone)) << (boundaries - lone.min(1)).saturating_sub(1).min(8))
    }

    #[inline(always)]
    pub fn each_land(&mut self, map: &Map, mut visit: impl FnMut(Land)) {
        self.reduce(map);
        self.link();
        (0..2).for_each(|_| self.refine());
        let mut letters = [0; 256];
        while let Some(first) =
            (0..self.regions.len()).filter(|&it| !self.regions[it].is_reached).min_by_key(|&it| self.regions[it].hash)
        {
            self.regions[first].is_reached = true;
            self.spelling.clear();
            let (mut reached, mut next, mut done) = (SmallVec::from_elem(first as u8, 1), FIRST_LETTER, 0);
            let (mut weight, mut moves) = (0, 1);
            while let Some(region) = reached.get(done).map(|&region| self.regions[usize::from(region)]) {
                let (own, own_moves) = self.weigh(region, map);
                (weight, moves, done) = (weight + own, moves + own_moves, done + 1);
                self.spell(region, map, &mut letters, &mut next, &mut reached);
            }
            let unlettered = self.spelling.iter().map(|&symbol| u32::from(FIRST_LETTER.saturating_sub(symbol)));
            let lives = unlettered.sum::<u32>() + u32::from(next - FIRST_LETTER);
            let difficulty = weight + 16 * lives + 8 * u64::from(moves).pow(2).ilog2();
            visit(Land { spelling: &self.spelling, lives, difficulty });
        }
    }
}
