//! The two ways to write a position of Sprouts: by the numbers of its spots, and in the code of the literature.

use super::lands::FIRST_LETTER;
use super::lines::{BOUNDARY, Map, REGION, split};
use crate::search::boards::graph::Graph;
use itertools::Itertools;

/// Each game of n spots has room for all the spots that it can make.
pub const MOST_SPOTS: usize = 60;
const MOST_NUMBERED: usize = 4 * MOST_SPOTS;

pub type Read = Result<Map, String>;

fn within_limit(map: Map) -> Read {
    let lives = map.lives[..usize::from(map.next)].iter().map(|&lives| usize::from(lives)).sum::<usize>();
    let regions = map.regions().count();
    let fits = lives <= 3 * MOST_SPOTS && usize::from(map.next).max(regions) + lives <= MOST_NUMBERED + 4;
    if fits { Ok(map) } else { Err(too_large()) }
}

pub fn too_large() -> String {
    format!("this is larger than a game of Sprouts with {MOST_SPOTS} spots, which is the most")
}

/// Each region's boundaries, as text.
pub fn regions(map: &Map) -> impl Iterator<Item = String> {
    let boundary = |places| map.corners[places as std::ops::Range<usize>].iter().join(" ");
    map.regions().map(move |region| split(&map.corners, region, BOUNDARY).map(boundary).join(", "))
}

/// A spot has a line for each time that it is met, unless it is a boundary by itself.
pub fn numbered(corners: Vec<u8>) -> Map {
    let next = corners.iter().filter(|&&spot| spot < BOUNDARY).max().map_or(1, |last| last + 1);
    let mut lives = [0u8; 256];
    corners.iter().filter(|&&spot| spot < BOUNDARY).for_each(|&spot| lives[usize::from(spot)] = 3);
    for boundary in corners.split(|&mark| mark >= BOUNDARY).filter(|boundary| boundary.len() > 1) {
        boundary.iter().for_each(|&spot| lives[usize::from(spot)] = lives[usize::from(spot)].saturating_sub(1));
    }
    Map { corners, lives, next }
}

pub fn read_numbered(text: &str) -> Read {
    let mut corners = Vec::new();
    for region in text.split('|') {
        for boundary in region.split(',') {
            for spot in boundary.split_whitespace() {
                match spot.parse::<usize>() {
                    Ok(spot @ 1..=MOST_NUMBERED) if corners.len() < 8 * MOST_NUMBERED => corners.push(spot as u8),
                    Ok(1..) => return Err(too_large()),
                    _ => return Err(format!("a spot is a number from 1, not `{spot}`")),
                }
            }
            if corners.last().is_none_or(|&last| last >= BOUNDARY) {
                return Err("a boundary has at least one spot".into());
            }
            corners.push(BOUNDARY);
        }
        corners.push(REGION);
    }
    let map = numbered(corners);
    check_drawing(&map).and_then(|()| within_limit(map))
}

/// Whether the boundaries are those of some lines in the plane.
fn check_drawing(map: &Map) -> Result<(), String> {
    let boundaries = map.regions().enumerate().flat_map(|(region, places)| {
        split(&map.corners, places, BOUNDARY).map(move |boundary| (region, &map.corners[boundary]))
    });
    let (boundaries, met) = (boundaries.collect_vec(), map.corners.iter().counts());
    let is_overused = |spots: &[u8], spot: &u8| met[spot] > if spots.len() == 1 { 1 } else { 3 };
    if let Some(spot) = boundaries.iter().find_map(|(_, spots)| spots.iter().find(|spot| is_overused(spots, spot))) {
        return Err(format!(
            "the spot {spot} is met too often: once for each of its lines, of which it has at most three"
        ));
    }
    let walks = boundaries.iter().map(|(_, spots)| spots).filter(|spots| spots.len() > 1);
    let steps = walks.flat_map(|spots| spots.iter().copied().circular_tuple_windows::<(u8, u8)>()).collect_vec();
    let counts = steps.iter().counts();
    if let Some((a, b)) = steps.iter().find(|&&(a, b)| a == b || counts.get(&(b, a)) != counts.get(&(a, b))) {
        return Err(format!("the line from {a} to {b} must be walked once on each side, in opposite directions"));
    }
    // The regions and the connected drawings form a tree, and the whole obeys Euler's formula.
    let [spots, regions] = [met.keys().filter(|&&&spot| spot < BOUNDARY).count(), met[&REGION]];
    let lines = steps.iter().map(|&(a, b)| [a.into(), b.into()]).collect_vec();
    let used = met.keys().map(|&&spot| usize::from(spot)).filter(|&spot| spot < BOUNDARY.into()).sorted().collect_vec();
    let drawings = Graph::on_numbers(256, lines.iter().copied()).components(&used, |_, _| true).len();
    let sides = boundaries.iter().map(|(region, spots)| [256 + region, spots[0].into()]);
    let whole = Graph::on_numbers(256 + regions, lines.iter().copied().chain(sides));
    let is_connected =
        whole.components(&used.into_iter().chain(256..256 + regions).collect_vec(), |_, _| true).len() == 1;
    let is_plane = boundaries.len() + 1 == regions + drawings && spots + regions == lines.len() / 2 + 1 + drawings;
    if is_connected && is_plane { Ok(()) } else { Err("no drawing without crossings has these regions".into()) }
}

/// A small letter is met twice on one boundary, and a capital in two regions. After the alphabet it starts again, with primes.
pub fn code(spelling: &[u8]) -> String {
    let letter =
        |first: u8, number: usize| format!("{}{}", char::from(first + (number % 26) as u8), "'".repeat(number / 26));
    let mut capitals = indexmap::IndexSet::<u8, rustc_hash::FxBuildHasher>::default();
    let mut boundary = |spots: &[u8]| {
        let small = spots.iter().filter(|&&it| it >= FIRST_LETTER).duplicates().sorted().collect_vec();
        let symbol = |&spot: &u8| match small.iter().position(|&&it| it == spot) {
            _ if spot < FIRST_LETTER => spot.to_string(),
            Some(number) => letter(b'a', number),
            None => letter(b'A', capitals.insert_full(spot).0),
        };
        spots.iter().map(symbol).join("")
    };
    let mut region = |places| split(spelling, places, BOUNDARY).map(|places| boundary(&spelling[places])).join(".");
    split(spelling, 0..spelling.len(), REGION).map(&mut region).join("|")
}

pub fn read_code(text: &str) -> Read {
    let mut map = Map { corners: Vec::new(), lives: [0; 256], next: 0 };
    // Older papers end each region with `}`, each land with `]`, and the whole with `!`.
    let text = text.replace(char::is_whitespace, "").replace('}', "|").replace([']', '!'], "+");
    for land in text.split('+') {
        // The letters that have been met once: each with its spot and its region.
        let mut open = Vec::<(&str, u8, usize)>::new();
        for (region, boundaries) in land.split('|').enumerate() {
            for mut rest in boundaries.split('.') {
                let is_alone = rest.len() == 1;
                while let Some(first) = rest.chars().next() {
                    let primes =
                        rest[first.len_utf8()..].bytes().take_while(|&it| it == b'\'' && first.is_alphabetic()).count();
                    let symbol;
                    (symbol, rest) = rest.split_at(first.len_utf8() + primes);
                    let lives = match first {
                        '0' if !is_alone => return Err("a spot with no line, `0`, is a boundary by itself".into()),
                        '0'..='2' => b'3' - first as u8,
                        _ if first.is_ascii_alphabetic() => 1,
                        _ => return Err(format!("`{first}` is no symbol of the code of a position")),
                    };
                    let last_small = open.iter().rfind(|it| it.0.starts_with(char::is_lowercase));
                    if let Some((other, ..)) = last_small.filter(|it| first.is_lowercase() && it.0 != symbol)
                        && open.iter().any(|it| it.0 == symbol)
                    {
                        return Err(format!(
                            "`{symbol}` and `{other}` alternate, which no drawing without crossings allows"
                        ));
                    }
                    if let Some((_, spot, its_region)) =
                        open.iter().position(|it| it.0 == symbol).map(|it| open.remove(it))
                    {
                        if first.is_ascii_uppercase() && its_region == region {
                            return Err(format!("`{symbol}` is twice in one region, and so must be a small letter"));
                        }
                        map.corners.push(spot);
                        continue;
                    } else if usize::from(map.next) == MOST_NUMBERED {
                        return Err(too_large());
                    }
                    open.extend(first.is_alphabetic().then_some((symbol, map.next, region)));
                    map.corners.push(map.next);
                    (map.lives[usize::from(map.next)], map.next) = (lives, map.next + 1);
                }
                if let Some((symbol, ..)) = open.iter().find(|it| it.0.starts_with(char::is_lowercase)) {
                    return Err(format!("`{symbol}` must be met twice on its boundary"));
                }
                map.corners.push(BOUNDARY);
            }
            map.corners.push(REGION);
        }
        if let Some((symbol, ..)) = open.first() {
            return Err(format!("`{symbol}` must be met in two regions"));
        }
    }
    within_limit(map)
}
