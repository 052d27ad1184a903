//! What a move may do to a heap, in a normal form: games with the same moves have equal rules.

use super::code::Code;
use crate::platform::support::hashing::Identity;
use crate::platform::support::sort::sorted;
use crate::theory::number::UBig;
use itertools::Itertools;
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

/// Numbers of counters, as ascending runs that do not touch.
pub type Amounts = Vec<RangeInclusive<UBig>>;

#[derive(PartialEq, Eq)]
pub struct Rules {
    digest: u64,
    /// What may be taken if it is the whole heap.
    pub(super) leaving_none: Amounts,
    pub(super) leaving_one: Amounts,
    pub(super) leaving_two: Vec<usize>,
    /// Whether the two heaps that a move leaves must differ.
    pub(super) unequal: bool,
    /// Set in place of all those, for a game that is more than octal.
    pub(super) code: Option<Code>,
}

impl Hash for Rules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}

/// What is wrong with an octal code, and at which byte.
#[derive(Debug)]
pub struct BadCode(pub &'static str, pub Option<usize>);

/// An amount too large for a word is beyond every heap that can be tabulated.
pub(super) fn clamped(amount: &UBig) -> usize {
    usize::try_from(amount).unwrap_or(usize::MAX)
}

fn merged(runs: impl IntoIterator<Item = RangeInclusive<UBig>>) -> Amounts {
    let sorted = sorted(runs.into_iter().map(RangeInclusive::into_inner)).into_iter();
    let joined = sorted.coalesce(|a, b| if b.0 <= &a.1 + 1u8 { Ok((a.0, a.1.max(b.1))) } else { Err((a, b)) });
    joined.map(|(least, most)| least..=most).collect()
}

impl Rules {
    fn new(leaving_none: Amounts, leaving_one: Amounts, leaving_two: Vec<usize>, unequal: bool) -> Rules {
        let parts = (leaving_none, leaving_one, leaving_two, unequal);
        Rules {
            digest: parts.digest(),
            leaving_none: parts.0,
            leaving_one: parts.1,
            leaving_two: parts.2,
            unequal,
            code: None,
        }
    }

    /// The runs are of positive numbers, and not empty.
    pub fn subtraction(runs: impl IntoIterator<Item = RangeInclusive<UBig>>) -> Rules {
        let amounts = merged(runs);
        Rules::new(amounts.clone(), amounts, Vec::new(), false)
    }

    pub fn grundys_game() -> Rules {
        Rules::new(Vec::new(), Vec::new(), vec![0], true)
    }

    /// Digit k says what taking k counters may leave: 1 for no heap, plus 2 for one, plus 4 for two, plus 8 for three.
    pub(super) fn of_digits(digits: &[u8]) -> Rules {
        Rules::of_code(Code::new(digits.into(), Vec::new()))
    }

    /// Any amount may be taken but these, which are positive.
    pub fn all_but(amounts: &[usize]) -> Rules {
        let mut digits = vec![3; amounts.iter().max().map_or(1, |most| most + 1)];
        amounts.iter().chain(&[0]).for_each(|&amount| digits[amount] = 0);
        Rules::of_code(Code::new(digits, vec![3]))
    }

    pub(super) fn of_code(code: Code) -> Rules {
        if code.most_heaps() > 2 || !code.block.is_empty() {
            return Rules {
                digest: code.digest(),
                code: Some(code),
                ..Rules::new(Vec::new(), Vec::new(), Vec::new(), false)
            };
        }
        let digits = &code.first;
        let with = |bit: u8| digits.iter().positions(move |digit| digit & bit != 0);
        let runs = |bit| merged(with(bit).map(|amount| amount.into()..=amount.into()));
        Rules::new(runs(1), runs(2), with(4).collect(), false)
    }

    pub fn octal(code: &str) -> Result<Rules, BadCode> {
        // The block is there once its bracket has opened.
        let (mut digits, mut block, mut after_point, mut is_closed) = (Vec::new(), None::<Vec<u8>>, false, false);
        for (at, character) in code.char_indices().filter(|(_, character)| !character.is_whitespace()) {
            let fault = |message| Err(BadCode(message, Some(at)));
            match (character, character.to_digit(16).map(|digit| digit as u8)) {
                _ if is_closed => return fault("the digits in square brackets repeat for ever, so nothing can follow"),
                ('.' | '·', _) if after_point => return fault("an octal code has only one point"),
                ('.' | '·', _) => {
                    after_point = true;
                    digits.resize(1, 0);
                }
                ('[', _) if after_point && block.is_none() => block = Some(Vec::new()),
                (']', _) if block.as_ref().is_some_and(|block| !block.is_empty()) => is_closed = true,
                ('[' | ']', _) => return fault("square brackets go around the last digits after the point"),
                (_, Some(digit)) if after_point => block.as_mut().unwrap_or(&mut digits).push(digit),
                (_, Some(digit @ (0 | 4 | 8 | 12))) if digits.is_empty() => digits.push(digit),
                (_, Some(_)) => return fault("a code starts with `0.`, `4.`, `8.`, `C.` or just the point"),
                _ => return fault("the digits of a code go from 0 to 7, or in a hexadecimal one to F"),
            }
        }
        if block.is_some() && !is_closed {
            return Err(BadCode("the square bracket in this code is never closed", code.find('[')));
        }
        if !code.contains(|character: char| character.is_ascii_hexdigit()) {
            return Err(BadCode("this octal code has no digits", None));
        }
        Ok(Rules::of_code(Code::new(digits, block.unwrap_or_default())))
    }

    /// The amounts, if this is a subtraction game.
    pub(super) fn subtraction_set(&self) -> Option<&Amounts> {
        (self.code.is_none() && self.leaving_two.is_empty() && self.leaving_none == self.leaving_one)
            .then_some(&self.leaving_one)
    }

    /// The most counters that one move takes.
    pub(super) fn reach(&self) -> usize {
        if let Some(Code { first, block }) = &self.code {
            return if block.is_empty() { first.len() - 1 } else { usize::MAX };
        }
        let ends = [&self.leaving_none, &self.leaving_one].map(|runs| runs.last().map(|run| clamped(run.end())));
        ends.into_iter().flatten().chain(self.leaving_two.last().copied()).max().unwrap_or(0)
    }

    /// The most heaps that a move may leave, and at least 1.
    pub(super) fn most_heaps(&self) -> usize {
        self.code.as_ref().map_or(1 + usize::from(!self.leaving_two.is_empty()), |code| code.most_heaps().max(1))
    }

    pub(super) fn takes_whole(&self, heap: &UBig) -> bool {
        let runs = &self.leaving_none;
        runs.get(runs.partition_point(|run| run.end() < heap)).is_some_and(|run| run.contains(heap))
    }
}
