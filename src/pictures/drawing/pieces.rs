//! Tiles, coins and upright pieces, for the games that are neither boards nor graphs.

use super::scene::Name;
use super::{Anchor, Ink, Label, Mark, Panel, Point};
use crate::platform::budget::Computed;
use crate::search::boards::grid::{BLOCKED, EMPTY, Grid, PIECES};
use crate::theory::number::UBig;
use crate::theory::short::{Engine, Player};
use itertools::{Itertools, iproduct};

/// So many rows and columns are drawn.
pub const SIDE: usize = 52;
/// The pixels from one piece to the next.
const SPACING: f64 = 28.0;

fn drawn(count: &UBig) -> usize {
    usize::try_from(count).map_or(SIDE, |count| count.min(SIDE))
}

/// Places in rows and columns, with a heading for each.
struct Layout {
    panel: Panel,
    /// The terminal's columns from one place to the next.
    pitch: f64,
}

impl Layout {
    /// `above` is how many rows the columns' headings stand over the first.
    fn new(rows: Vec<Label>, columns: Vec<Label>, piece_width: usize, above: f64) -> Layout {
        let widest = columns.iter().map(Label::width).fold(piece_width, usize::max);
        let (pitch, pixels) = (widest as f64 + 1.0, SPACING.max(8.0 * widest as f64));
        let mut panel = Panel::new([pixels / pitch, SPACING]);
        let heading = |at, anchor, label| Mark::Coordinate(at, anchor, label, Ink::Grey);
        for (column, label) in columns.into_iter().enumerate() {
            panel.marks.push(heading([column as f64 * pitch, -above], Anchor::Middle, label));
        }
        for (row, label) in rows.into_iter().enumerate() {
            panel.marks.push(heading([-0.76 * pitch, row as f64], Anchor::End, label));
        }
        Layout { panel, pitch }
    }

    fn at(&self, [row, column]: [usize; 2]) -> Point {
        [column as f64 * self.pitch, row as f64]
    }

    fn name(&mut self, name: String) {
        self.panel.marks.push(Mark::Name(Name::Place(name)));
    }

    fn disc(&mut self, place: [usize; 2], name: &str, [rim, fill]: [Ink; 2]) {
        let at = self.at(place);
        self.panel.marks.push(Mark::Disc { at, rim, fill, name: name.into(), letter: Label::default(), unnamed: None });
    }
}

fn numbers(engine: &Engine, first: &UBig, count: usize) -> Computed<Vec<Label>> {
    (0..count).map(|index| Label::number(engine, &(first + index).into())).collect()
}

fn nothing(caption: &str) -> Panel {
    let mut panel = Panel::default();
    panel.caption(caption);
    panel
}

/// A place counted from `first`, as one from 0, if it is drawn.
fn offsets(place: &[UBig; 2], first: &UBig) -> Option<[usize; 2]> {
    let [row, column] = place.each_ref().map(|at| drawn(&(at - first)));
    (row < SIDE && column < SIDE).then_some([row, column])
}

/// Says so if some of the rows or columns are not drawn.
fn note_size(engine: &Engine, panel: &mut Panel, size: [&UBig; 2], what: &str) -> Computed<()> {
    if size.iter().any(|count| **count > SIDE.into()) {
        let [rows, columns] = size.map(|count| Label::number(engine, &count.clone().into()));
        panel.omission =
            Some(Label::from("This is the top left corner of ") + rows? + " by " + columns? + format!(" {what}."));
    }
    Ok(())
}

/// `lengths` are those of all the rows, or at least of those that are drawn. Cells count from 1.
pub fn tiles(engine: &Engine, lengths: &[UBig], rows: &UBig, poisoned: &[[UBig; 2]]) -> Computed<Panel> {
    let Some(widest) = lengths.iter().max().filter(|widest| !widest.is_zero()) else {
        return Ok(nothing("There are no tiles."));
    };
    let letters = (0..drawn(widest)).map(|column| Grid::column_name(column).into()).collect();
    let mut layout = Layout::new(numbers(engine, &UBig::ONE, drawn(rows))?, letters, 1, 0.9);
    for (row, length) in lengths.iter().take(SIDE).enumerate() {
        for column in 0..drawn(length) {
            layout.panel.marks.push(Mark::Square(layout.at([row, column]), Ink::Pale));
            layout.name(format!("{}{}", Grid::column_name(column), row + 1));
        }
    }
    for place in poisoned.iter().filter_map(|cell| offsets(cell, &UBig::ONE)).unique() {
        layout.disc(place, "X", [Ink::Black; 2]);
    }
    note_size(engine, &mut layout.panel, [rows, widest], "tiles")?;
    Ok(layout.panel)
}

/// Coins as far as the last head. In a single row, every head has the row `first`.
pub fn coins(engine: &Engine, heads: &[[UBig; 2]], first: &UBig, [is_grid, has_tails]: [bool; 2]) -> Computed<Panel> {
    let extent = |axis: usize| heads.iter().map(|head| &head[axis]).max().map(|last| last - first + 1u8);
    let Some((rows, columns)) = extent(0).zip(extent(1)) else {
        return Ok(nothing(if has_tails { "Every coin shows tails." } else { "There are no coins." }));
    };
    let headings = numbers(engine, first, if is_grid { drawn(&rows) } else { 0 })?;
    let mut layout = Layout::new(headings, numbers(engine, first, drawn(&columns))?, 1, 0.9);
    let (seen, beyond): (Vec<_>, Vec<_>) = heads.iter().partition(|head| offsets(head, first).is_some());
    let seen = seen.into_iter().filter_map(|head| offsets(head, first)).unique().collect_vec();
    for (row, column) in iproduct!(0..drawn(&rows), 0..drawn(&columns)) {
        match seen.contains(&[row, column]) {
            true => layout.disc([row, column], if has_tails { "H" } else { "o" }, [Ink::Orange; 2]),
            false => layout.disc([row, column], if has_tails { "T" } else { "." }, [Ink::Grey, Ink::White]),
        }
        layout.name(if is_grid {
            format!("[{}, {}]", first + row, first + column)
        } else {
            (first + column).to_string()
        });
    }
    if !beyond.is_empty() {
        const LISTED: usize = 4;
        let place = |head: &&[UBig; 2]| -> Computed<Label> {
            let [row, column] = head.each_ref().map(|at| Label::number(engine, &at.clone().into()));
            Ok(if is_grid { Label::from("[") + row? + ", " + column? + "]" } else { column? })
        };
        let mut places = beyond.iter().take(LISTED).map(place).collect::<Computed<Vec<_>>>()?;
        places.extend((beyond.len() > LISTED).then(|| format!("and {} more", beyond.len() - LISTED).into()));
        layout.panel.omission = places
            .into_iter()
            .reduce(|all, next| all + ", " + next)
            .map(|all| Label::from(if has_tails { "Heads" } else { "Coins" }) + " that are not drawn: " + all);
    }
    Ok(layout.panel)
}

/// Left's pieces are blue and Right's red. Any other is green, as one that either may move.
pub fn upright(pieces: &[char]) -> Panel {
    if pieces.is_empty() {
        return nothing("The row is empty.");
    }
    let shown = &pieces[..pieces.len().min(SIDE)];
    let width = shown.iter().map(|piece| Label::from(piece.to_string()).width()).max().unwrap_or(1);
    let mut layout = Layout::new(Vec::new(), (1..=shown.len()).map(|n| n.to_string().into()).collect(), width, 1.3);
    for (column, &piece) in shown.iter().enumerate() {
        let ([x, y], half) = (layout.at([0, column]), 0.3 * layout.pitch);
        let owner = Player::BOTH.into_iter().find(|&player| PIECES[player as usize].eq_ignore_ascii_case(&piece));
        let ink = owner.map_or(if piece == BLOCKED { Ink::Grey } else { Ink::Green }, Ink::of);
        layout
            .panel
            .marks
            .extend((piece != EMPTY).then_some(Mark::Tiles(vec![[[x - half, y - 0.85], [x + half, y + 0.85]]], ink)));
        if piece != EMPTY {
            layout.name((column + 1).to_string());
        }
        let letter = if piece == EMPTY { Ink::Grey } else { Ink::White };
        layout.panel.marks.push(Mark::Text([x, y], Anchor::Middle, piece.to_string().into(), letter));
    }
    if pieces.len() > SIDE {
        layout.panel.omission = Some(format!("These are the first {SIDE} of {} places.", pieces.len()).into());
    }
    layout.panel
}
