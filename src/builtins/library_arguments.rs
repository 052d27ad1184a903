//! The kinds of argument that the `Takes:` line of a library file can ask for.

use super::Call;
use crate::language::eval::Value;
use crate::language::eval::failure::{Run, fail, fail_with_help};
use crate::platform::support::sort::sorted;
use crate::search::boards::grid::EMPTY;
use crate::theory::number::UBig;
use itertools::Itertools;

#[derive(Clone, Copy)]
pub enum Kind {
    Anything,
    Natural,
    Naturals,
    Heaps,
    /// With the characters that a cell may hold.
    Board(&'static str),
    /// A row, with the number of its first place.
    Coins(usize),
    GridOfCoins,
}

impl Kind {
    pub fn named(name: &'static str) -> Option<Kind> {
        Some(match name {
            "anything" => Kind::Anything,
            "natural" => Kind::Natural,
            "naturals" => Kind::Naturals,
            "heaps" => Kind::Heaps,
            "grid of coins" => Kind::GridOfCoins,
            _ if let Some(allowed) = name.strip_prefix("board of ") => Kind::Board(allowed),
            _ => Kind::Coins(name.strip_prefix("coins from ")?.parse().ok()?),
        })
    }

    /// Whether an error from the file's own checks should point at such an argument, when it is the only one.
    pub fn is_whole_position(self) -> bool {
        matches!(self, Kind::Anything | Kind::Board(_))
    }

    /// The argument, in the one spelling that the file's code gets.
    pub fn read(self, call: &mut Call, index: usize) -> Run<Value> {
        Ok(match self {
            Kind::Anything => call.arguments[index].clone(),
            Kind::Natural => call.natural(index)?.into(),
            Kind::Naturals => naturals(call, index)?,
            Kind::Heaps => {
                let sizes = call.spread_as("heap sizes that are natural numbers", Value::as_natural)?;
                sizes.into_iter().map(Value::from).collect()
            }
            Kind::Board(cells) if index == 0 && cells.contains(EMPTY) => call.roomy_board(cells)?.to_string().into(),
            Kind::Board(cells) => call.board(index, Some(cells))?.to_string().into(),
            Kind::Coins(first) => coins(call, first)?,
            Kind::GridOfCoins => grid_of_coins(call, index)?,
        })
    }
}

fn naturals(call: &Call, index: usize) -> Run<Value> {
    call.read(index, "a list of natural numbers", |list| list.is_collection().then_some(()))?;
    let items = call.items(index)?;
    match items.iter().find(|item| item.as_natural().is_none()) {
        Some(other) => Err(call.needs("natural numbers in its list", other, index)),
        None => Ok(items.to_vec().into()),
    }
}

/// The rows and columns, from 0, of the heads on a board of coins, and how many rows it has.
fn heads_on_board(call: &mut Call, index: usize) -> Run<(Vec<[usize; 2]>, usize)> {
    let board = call.board(index, Some("ht"))?;
    let heads = board.cells.iter().positions(|&coin| coin == 'h');
    Ok((heads.map(|cell| [cell / board.columns, cell % board.columns]).collect(), board.rows))
}

/// The heads in order. A place given twice is more likely a slip than two coins that cancel.
fn in_order<T: Ord + Clone>(heads: Vec<T>) -> Run<impl Iterator<Item = T>> {
    let heads = sorted(heads);
    if heads.windows(2).any(|pair| pair[0] == pair[1]) {
        return fail("the same coin is listed twice");
    }
    Ok(heads.into_iter())
}

fn coins(call: &mut Call, first: usize) -> Run<Value> {
    let places = if let [row @ Value::Text(_)] = call.rest {
        let (heads, rows) = call.with(&[row], &[], |call| heads_on_board(call, 0))?;
        if rows > 1 {
            return fail_with_help("this game has one row of coins", "for several, add the positions with `+`");
        }
        heads.into_iter().map(|[_, column]| UBig::from(column + first)).collect()
    } else {
        let wanted = format!("a row such as \"THH\", or the places of the heads, from {first}");
        let places = call.spread_as(&wanted, Value::as_natural)?;
        if places.iter().any(|place| *place < UBig::from(first)) {
            return fail(format!("`{}` numbers its coins from {first}", call.builtin.name));
        }
        places
    };
    Ok(in_order(places)?.map(Value::from).collect())
}

pub fn row_and_column(head: &Value) -> Option<[UBig; 2]> {
    let [row, column] = head.as_slice() else { return None };
    Some([row.as_natural()?, column.as_natural()?])
}

fn grid_of_coins(call: &mut Call, index: usize) -> Run<Value> {
    let heads = match &call.arguments[index] {
        Value::Text(_) => heads_on_board(call, index)?.0.into_iter().map(|head| head.map(UBig::from)).collect(),
        _ => call.read(index, "a board such as \"TT|TH\", or a list of heads such as [[1, 2], [3, 3]]", |heads| {
            call.it.items(heads).ok()?.iter().map(row_and_column).collect()
        })?,
    };
    Ok(in_order(heads)?.map(|head| head.into_iter().map(Value::from).collect::<Value>()).collect())
}
