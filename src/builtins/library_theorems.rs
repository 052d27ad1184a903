//! The theorems that the `Theorem:` line of a library file can name, as functions of a position's arguments.

use super::library_arguments::row_and_column;
use crate::eval::Value;
use crate::eval::scripted::Theorem;
use crate::number::UBig;
use crate::position::theorems::{counted_coins, lasker_heap, lowest_bit, nim_on_gaps, odious, over_heads, tartan};

pub fn named(name: &str) -> Option<Theorem> {
    Some(match name {
        "nim_on_heads" => |_, given| Ok(over_heads(heads(given), UBig::clone)),
        "odious_heads" => |_, given| Ok(over_heads(heads(given), odious)),
        "lowest_bits" => |_, given| Ok(over_heads(heads(given), lowest_bit)),
        "tartan" => |budget, given| tartan(budget, given[0].as_slice().iter().filter_map(row_and_column)),
        "lasker_heap" => |_, given| Ok(lasker_heap(given[0].as_natural().unwrap_or_default())),
        "nim_on_gaps" => |_, given| Ok(nim_on_gaps(text(given))),
        "counted_coins" => |budget, given| {
            let counts: Vec<usize> = heads(&given[1..]).filter_map(|count| count.try_into().ok()).collect();
            counted_coins(budget, text(given), &counts)
        },
        _ => return None,
    })
}

fn text(given: &[Value]) -> &str {
    if let Value::Text(text) = &given[0] { text.as_str() } else { "" }
}

fn heads(given: &[Value]) -> impl Iterator<Item = UBig> {
    given[0].as_slice().iter().filter_map(Value::as_natural)
}
