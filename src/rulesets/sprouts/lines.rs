//! The moves of Sprouts, on a position as regions and their boundaries.

use smallvec::SmallVec;
use std::ops::Range;

/// These end a boundary, and after that a region. Any other byte is a spot.
pub const BOUNDARY: u8 = 254;
pub const REGION: u8 = 255;

/// Each boundary lists its spots as someone who walks round it meets them, always with the region on the same hand.
#[derive(Clone)]
pub struct Map {
    pub corners: Vec<u8>,
    /// For each spot, how many more lines may end there.
    pub lives: [u8; 256],
    /// The next spot that is made.
    pub next: u8,
}

/// A move, by places in [`Map::corners`].
pub struct Line<'a> {
    pub region: usize,
    pub ends: [usize; 2],
    /// If it closes a loop, the other boundaries that are inside that.
    pub enclosed: Option<&'a [Range<usize>]>,
}

/// The places of the parts that each end with a mark.
#[inline]
pub fn split(corners: &[u8], within: Range<usize>, mark: u8) -> impl Iterator<Item = Range<usize>> {
    let mut start = within.start;
    within.filter(move |&place| corners[place] == mark).map(move |end| std::mem::replace(&mut start, end + 1)..end)
}

impl Map {
    pub fn regions(&self) -> impl Iterator<Item = Range<usize>> {
        split(&self.corners, 0..self.corners.len(), REGION)
    }

    /// Gives `visit` each move and what it leaves. `are_alike` says which neighbouring boundaries are interchangeable, so that of
    /// the moves which differ only in those, one will do.
    #[inline]
    pub fn each_line<E>(
        &self,
        are_alike: impl Fn(&[u8], &[u8]) -> bool,
        mut visit: impl FnMut(&Map, Line) -> Result<(), E>,
    ) -> Result<(), E> {
        let (corners, new) = (&self.corners[..], self.next);
        let mut after = Map { corners: Vec::with_capacity(corners.len() + 8), lives: self.lives, next: new + 1 };
        after.lives[usize::from(new)] = 1;
        let lives = |place: usize| self.lives[usize::from(corners[place])];
        let can_join = |a: usize, b: usize| lives(a).min(lives(b)) > u8::from(corners[a] == corners[b]);
        // Once round a boundary, back to the same spot. One that has no line yet is met only once.
        let round = |out: &mut Vec<u8>, boundary: &Range<usize>, from: usize| {
            out.extend_from_slice(&corners[from..boundary.end]);
            out.extend_from_slice(&corners[boundary.start..from + usize::from(lives(from) < 3)]);
        };
        let copy =
            |out: &mut Vec<u8>, boundary: &Range<usize>| out.extend_from_slice(&corners[boundary.start..=boundary.end]);
        for (region, places) in self.regions().enumerate() {
            let boundaries: SmallVec<[Range<usize>; 16]> = split(corners, places.clone(), BOUNDARY).collect();
            let repeats = |own: usize| {
                own > 0 && are_alike(&corners[boundaries[own - 1].clone()], &corners[boundaries[own].clone()])
            };
            let repeats: SmallVec<[bool; 16]> = (0..boundaries.len()).map(repeats).collect();
            let mut finish = |after: &mut Map, ends: [usize; 2], enclosed: Option<&[Range<usize>]>| {
                after.corners.extend_from_slice(&corners[places.end..]);
                ends.iter().for_each(|&end| after.lives[usize::from(corners[end])] -= 1);
                let visited = visit(after, Line { region, ends, enclosed });
                ends.iter().for_each(|&end| after.lives[usize::from(corners[end])] += 1);
                after.corners.truncate(places.start);
                visited
            };
            after.corners.clear();
            after.corners.extend_from_slice(&corners[..places.start]);
            for (own, boundary) in boundaries.iter().enumerate().filter(|&(own, _)| !repeats[own]) {
                for other in (own + 1..boundaries.len()).filter(|&other| other == own + 1 || !repeats[other]) {
                    for (a, b) in itertools::iproduct!(boundary.clone(), boundaries[other].clone()) {
                        if can_join(a, b) {
                            round(&mut after.corners, boundary, a);
                            after.corners.push(new);
                            round(&mut after.corners, &boundaries[other], b);
                            after.corners.extend_from_slice(&[new, BOUNDARY]);
                            let rest = (0..boundaries.len()).filter(|&rest| rest != own && rest != other);
                            rest.for_each(|rest| copy(&mut after.corners, &boundaries[rest]));
                            finish(&mut after, [a, b], None)?;
                        }
                    }
                }
                // A loop divides the other boundaries in any way. Of several alike, the first few are inside.
                let others: SmallVec<[usize; 16]> = (0..boundaries.len()).filter(|&other| other != own).collect();
                let (mut is_inside, mut inside) =
                    (SmallVec::<[bool; 16]>::from_elem(false, others.len()), SmallVec::<[_; 16]>::new());
                loop {
                    inside.clear();
                    inside
                        .extend((0..others.len()).filter(|&it| is_inside[it]).map(|it| boundaries[others[it]].clone()));
                    for a in boundary.clone() {
                        // The two sides of a loop at a lone spot look the same.
                        for b in (a..boundary.end)
                            .filter(|&b| can_join(a, b) && (lives(a) < 3 || is_inside.last() != Some(&true)))
                        {
                            let out = &mut after.corners;
                            out.extend_from_slice(&corners[b..boundary.end]);
                            out.extend_from_slice(&corners[boundary.start..a + usize::from(lives(a) < 3)]);
                            out.extend_from_slice(&[new, BOUNDARY]);
                            (0..others.len())
                                .filter(|&it| !is_inside[it])
                                .for_each(|it| copy(out, &boundaries[others[it]]));
                            out.push(REGION);
                            out.extend_from_slice(&corners[a..=b]);
                            out.extend_from_slice(&[new, BOUNDARY]);
                            inside.iter().for_each(|enclosed| copy(out, enclosed));
                            finish(&mut after, [a, b], Some(&inside))?;
                        }
                    }
                    // Counts like an odometer, in which each run of boundaries that are alike is one wheel.
                    let Some(turned) = is_inside.iter().position(|&is_inside| !is_inside) else { break };
                    let is_same_wheel = |it: usize| repeats[others[it]] && others[it] != own + 1;
                    let wheel = (0..=turned).rev().find(|&it| !is_same_wheel(it)).unwrap_or(0);
                    is_inside[..wheel].fill(false);
                    is_inside[turned] = true;
                }
            }
        }
        Ok(())
    }
}
