//! Positions: boards and heaps here, and graphs in `network`.

use super::scene::Name;
use super::{Anchor, Ink, Label, Mark, Panel, network};
use crate::search::boards::diagram::Figure;
use crate::search::boards::grid::{BLOCKED, EMPTY, Grid};
use crate::theory::number::UBig;
use crate::theory::short::Player;

/// So many rows and columns of a board are drawn, and so many heaps, and counters of a heap.
const SIDE: usize = 52;
const COUNTERS: usize = 30;

pub fn figure(figure: &Figure) -> Panel {
    match figure {
        Figure::Board(grid, pieces) => board(grid, *pieces, false),
        Figure::Rising(grid, pieces) => board(grid, *pieces, true),
        Figure::Graph(graph, marks) => network::graph(graph, marks),
        Figure::Digraph(graph, marks) => network::digraph(graph, marks),
        Figure::Strings(strings) => super::strings::coins(strings),
        Figure::Boxes(size, lines) => super::strings::boxes(*size, lines),
        Figure::Grounded(edges) => network::grounded(edges),
        Figure::Words(lines) => {
            let mut panel = Panel::default();
            lines.iter().for_each(|line| panel.caption(line.clone()));
            panel
        }
    }
}

fn board(grid: &Grid, pieces: [char; 2], is_rising: bool) -> Panel {
    let (rows, columns) = (grid.rows.min(SIDE), grid.columns.min(SIDE));
    let level = |row: usize| if is_rising { rows - 1 - row } else { row } as f64;
    let content = |row: usize, column: usize| grid.cells[row * grid.columns + column];
    let cells = || itertools::iproduct!(0..rows, 0..columns);
    let is_wide =
        columns > 26 || cells().any(|(row, column)| Label::from(content(row, column).to_string()).width() > 1);
    let pitch = if is_wide { 3.0 } else { 2.0 };
    let mut panel = Panel::new([28.0 / pitch, 28.0]);
    let heading = |at, anchor, text: String| Mark::Coordinate(at, anchor, text.into(), Ink::Grey);
    panel.marks.extend(
        (0..columns).map(|column| heading([column as f64 * pitch, -0.9], Anchor::Middle, Grid::column_name(column))),
    );
    panel.marks.extend((0..rows).map(|row| heading([-0.76 * pitch, level(row)], Anchor::End, (row + 1).to_string())));
    for (row, column) in cells() {
        let (at, content) = ([column as f64 * pitch, level(row)], content(row, column));
        panel.marks.push(Mark::Square(at, if content == BLOCKED { Ink::Grey } else { Ink::White }));
        panel.marks.push(Mark::Name(Name::Place(grid.cell_name(row * grid.columns + column))));
        match Player::BOTH.into_iter().find(|&player| pieces[player as usize].eq_ignore_ascii_case(&content)) {
            Some(owner) => {
                let (ink, name) = (Ink::of(owner), pieces[owner as usize].to_string().into());
                panel.marks.push(Mark::Disc { at, rim: ink, fill: ink, name, letter: Label::default(), unnamed: None });
            }
            None if content == EMPTY || content == BLOCKED => {}
            None => panel.marks.push(Mark::Text(at, Anchor::Middle, content.to_string().into(), Ink::Black)),
        }
    }
    if (rows, columns) != (grid.rows, grid.columns) {
        let edge = if is_rising { "bottom" } else { "top" };
        panel.omission =
            Some(format!("This is the {edge} left corner of a board of {} by {}.", grid.rows, grid.columns).into());
    }
    panel
}

/// Heaps as rows of counters, each after its size.
pub fn heaps(sizes: &[(Label, UBig)]) -> Panel {
    let mut panel = Panel::new([12.0, 26.0]);
    for (heap, (label, size)) in sizes.iter().take(SIDE).enumerate() {
        let (row, size) = (heap as f64, usize::try_from(size).unwrap_or(usize::MAX));
        panel.heaps.push(size);
        panel.marks.push(Mark::Coordinate([-2.0, row], Anchor::End, label.clone() + ":", Ink::Black));
        for counter in 0..size.min(COUNTERS) {
            let (name, letter) = (Label::default(), Label::symbol("o", "●"));
            panel.marks.push(Mark::Disc {
                at: [2.0 * counter as f64, row],
                rim: Ink::Green,
                fill: Ink::Green,
                name,
                letter,
                unnamed: None,
            });
            panel.marks.push(Mark::Name(Name::Counter(heap, counter)));
        }
        panel.marks.extend(
            (size > COUNTERS)
                .then(|| Mark::Text([2.0 * COUNTERS as f64, row], Anchor::Start, "...".into(), Ink::Black)),
        );
    }
    if sizes.len() > SIDE {
        panel.omission = Some(format!("These are the first {SIDE} of {} heaps.", sizes.len()).into());
    }
    panel
}
