//! The theorems of the games of the usual courses, with the words of their moves and what `explain` teaches of them.

use crate::language::eval::Value;
use crate::language::eval::scripted::{Lesson, NamedCall, Theorem};
use crate::platform::budget::{Budget, Computed};
use crate::platform::support::sort::sorted;
use crate::rulesets::theorems::disguised_nim as theorems;
use crate::search::Solver;
use crate::theory::number::UBig;
use crate::theory::short::{Engine, Game, Player, UpStar};
use dashu_base::BitTest;
use itertools::Itertools;

#[derive(Clone, Copy, PartialEq)]
pub enum Course {
    Moore,
    Staircase,
    SilverDollar,
    Welter,
    Euclid,
}

/// The numbers of a position: its last argument's, or else its arguments.
fn numbers(given: &[Value]) -> Vec<UBig> {
    let list = given.last().filter(|last| last.is_collection()).map_or(given, Value::as_slice);
    list.iter().filter_map(Value::as_natural).collect()
}

/// How many heaps a move of Moore's Nim may touch.
fn reach(given: &[Value]) -> usize {
    given[0].as_natural().and_then(|most| most.try_into().ok()).unwrap_or(usize::MAX)
}

fn list(numbers: Vec<UBig>) -> Value {
    numbers.into_iter().map(Value::from).collect()
}

/// In the words of the library's rules.
fn slide(cells: &[UBig], coin: usize, to: UBig) -> NamedCall {
    let (words, mut after) = (format!("slide {} to {to}", cells[coin]), cells.to_vec());
    after[coin] = to;
    ([list(sorted(after))].into_iter().collect(), words)
}

impl Course {
    fn grundy(self, budget: &Budget, given: &[Value]) -> Computed<Option<UBig>> {
        let numbers = numbers(given);
        Ok(Some(match self {
            Course::Moore => return theorems::moore_grundy(budget, reach(given), &numbers),
            Course::Staircase => theorems::staircase_grundy(&numbers),
            Course::SilverDollar => theorems::staircase_grundy(&theorems::gaps(&numbers)),
            Course::Welter => theorems::welter_grundy(budget, &numbers)?,
            Course::Euclid if self.size(given) < usize::MAX => theorems::euclid_grundy(&numbers[0], &numbers[1]),
            Course::Euclid => budget.detached(move || theorems::euclid_grundy(&numbers[0], &numbers[1]))?,
        }))
    }
}

impl Theorem for Course {
    fn value(&self, engine: &Engine, _: &Solver, given: &[Value]) -> Computed<Option<Game>> {
        self.grundy(&engine.budget, given)?.map(|heap| engine.up_star(UpStar::new(0, heap))).transpose()
    }

    fn wins(&self, engine: &Engine, _: &Solver, given: &[Value], rest: Game, _: Player) -> Computed<Option<bool>> {
        let is_loss = || theorems::moore_is_loss(&engine.budget, reach(given), &numbers(given));
        (*self == Course::Moore && rest == Game::ZERO).then(|| is_loss().map(|is_loss| !is_loss)).transpose()
    }

    fn size(&self, given: &[Value]) -> usize {
        numbers(given).into_iter().sum::<UBig>().try_into().unwrap_or(usize::MAX)
    }

    fn is_impartial(&self) -> bool {
        true
    }

    fn moves_to(&self, budget: &Budget, given: &[Value], target: &UBig) -> Computed<Option<Vec<NamedCall>>> {
        let numbers = numbers(given);
        budget.reserve(numbers.len().saturating_mul(numbers.len()).saturating_mul(size_of::<Value>()))?;
        Ok(Some(match self {
            Course::Moore if !target.is_zero() => return Ok(None),
            Course::Moore => {
                let call = |after: Vec<UBig>| {
                    let words = format!("leave {}", after.iter().join(", "));
                    ([given[0].clone(), list(after)].into_iter().collect(), words)
                };
                theorems::moore_winning_moves(budget, reach(given), &numbers)?.into_iter().map(call).collect()
            }
            Course::Staircase => {
                let call = |(step, count): (usize, UBig)| {
                    let mut after = numbers.clone();
                    after[step] -= &count;
                    step.checked_sub(1).into_iter().for_each(|below| after[below] += &count);
                    ([list(after)].into_iter().collect(), format!("move {count} from step {}", step + 1))
                };
                theorems::staircase_moves(&numbers, target).into_iter().map(call).collect()
            }
            Course::SilverDollar => {
                let moves = theorems::staircase_moves(&theorems::gaps(&numbers), target).into_iter().rev();
                moves
                    .map(|(step, length)| (numbers.len() - 1 - step, length))
                    .map(|(coin, length)| slide(&numbers, coin, &numbers[coin] - length))
                    .collect()
            }
            Course::Welter => theorems::welter_moves(budget, &numbers, target)?
                .into_iter()
                .map(|(coin, to)| slide(&numbers, coin, to))
                .collect(),
            Course::Euclid => {
                let large = usize::from(numbers[1] > numbers[0]);
                let call = |size: UBig| {
                    let (words, mut after) =
                        (format!("take {} from {}", &numbers[large] - &size, numbers[large]), numbers.clone());
                    after[large] = size;
                    (after.into_iter().map(Value::from).collect(), words)
                };
                theorems::euclid_moves(&numbers[1 - large], &numbers[large], target).into_iter().map(call).collect()
            }
        }))
    }

    fn lesson(&self, budget: &Budget, given: &[Value]) -> Computed<Option<Lesson>> {
        const MOST_NUMBERS: usize = 24;
        const MOST_DIGITS: usize = 64;
        let numbers = numbers(given);
        let is_small = numbers.len() <= MOST_NUMBERS && numbers.iter().all(|number| number.bit_len() <= MOST_DIGITS);
        let numbers = if is_small { numbers } else { Vec::new() };
        let (mut rows, mut heaps) = (Vec::<Vec<String>>::new(), Vec::new());
        let rule = match self {
            Course::Moore => {
                let counts = theorems::column_counts(budget, &numbers)?;
                let digits =
                    |heap: &UBig| (0..counts.len()).rev().map(|bit| u8::from(heap.bit(bit)).to_string()).collect_vec();
                rows.extend(numbers.iter().map(|heap| [vec![heap.to_string()], digits(heap)].concat()));
                let totals = ["ones".into()].into_iter().chain(counts.iter().rev().map(usize::to_string));
                rows.extend([Vec::new(), totals.collect()].into_iter().filter(|_| is_small));
                "By Moore's theorem, write the heaps in binary and count the ones in each column. With moves in up to `k` heaps, the \
                 second player wins just if every count is a multiple of `k + 1`."
            }
            Course::Staircase => {
                heaps.extend(numbers.into_iter().step_by(2));
                "Coins that are moved onto an odd step can at once be moved on, so those on even steps do not count. The game is Nim on \
                 the first step, the third, and so on."
            }
            Course::SilverDollar => {
                heaps.extend(theorems::gaps(&numbers).into_iter().step_by(2));
                let pairs = numbers.rchunks(2).zip(&heaps);
                rows.extend(
                    pairs.map(|(coins, gap)| vec![coins.iter().join(" and "), "empty cells:".into(), gap.to_string()]),
                );
                "Pair off the coins from the last; one left over goes with the start of the strip. If the lower coin of a pair moves, the \
                 other can follow it. So the game is Nim on the counts of empty cells within the pairs."
            }
            Course::Welter => {
                for (coins, worth) in theorems::welter_mates(budget, &numbers)? {
                    rows.push(vec![coins.iter().join(" and "), "worth".into(), worth.to_string()]);
                    heaps.push(worth);
                }
                "By Welter's theorem, mate the two coins whose cells differ by a multiple of the highest power of two, and go on so with \
                 the rest. A pair is worth one less than the nim sum of its cells, and a coin left over is worth its cell."
            }
            Course::Euclid => {
                "By Nivasch's theorem the Grundy value is `b/a - a/b`, rounded down, where `b` is the larger number. So the first \
                 player wins just if `b/a` is more than the golden ratio."
            }
        };
        Ok(Some(Lesson { rule, rows, heaps }))
    }
}
