//! Binary numerals, and arithmetic in columns.

use super::{Phrase, Piece, Working, phrase};
use crate::theory::number::UBig;
use dashu_base::BitTest;

const MOST_DIGITS: usize = 64;
const MOST_ROWS: usize = 32;
/// Wider figures have no room for the value of each place.
const MOST_HEADED_DIGITS: usize = 10;

/// The places of the ones, highest first.
pub fn places(n: &UBig) -> impl Iterator<Item = usize> {
    (0..n.bit_len()).rev().filter(|&place| n.bit(place))
}

fn power(place: usize) -> UBig {
    UBig::ONE << place
}

fn numeral(n: &UBig) -> Phrase {
    Piece::Code(format!("{n:#b}")).into()
}

fn row(label: Phrase, width: usize, cell: impl Fn(usize) -> Phrase, note: Phrase) -> Vec<Phrase> {
    [label].into_iter().chain((0..width).rev().map(cell)).chain([note]).collect()
}

fn digits(label: Phrase, n: &UBig, width: usize) -> Vec<Phrase> {
    row(label, width, |place| usize::from(n.bit(place)).into(), phrase!("`= {}`", n))
}

/// A row with a mark in each place where `n` has a one.
fn marks(label: &str, n: &UBig, width: usize, mark: &str) -> Vec<Phrase> {
    row(label.into(), width, |place| phrase!(if n.bit(place) { mark } else { "" }), phrase!(""))
}

fn heading(width: usize) -> Vec<Vec<Phrase>> {
    let places = || vec![row("place".into(), width, |place| power(place).into(), phrase!("")), Vec::new()];
    if width <= MOST_HEADED_DIGITS { places() } else { Vec::new() }
}

fn columns(width: usize) -> String {
    format!("r{}l", "d".repeat(width))
}

impl Working {
    /// The number of digits that the numbers need, unless that is too many to show.
    fn width_for<'a>(&mut self, numbers: impl IntoIterator<Item = &'a UBig>, what: &str) -> Option<usize> {
        let lengths: Vec<usize> = numbers.into_iter().map(BitTest::bit_len).collect();
        let width = lengths.iter().copied().fold(1, usize::max);
        let fits = width <= MOST_DIGITS && lengths.len() <= MOST_ROWS;
        if !fits {
            self.too_long(what);
        }
        fits.then_some(width)
    }

    pub fn write_in_binary(&mut self, n: &UBig) {
        let Some(width) = self.width_for([n], "so many digits") else { return };
        if n.is_zero() {
            return self.say("binary", phrase!("Zero holds no power of two, so its only digit is 0."));
        }
        let mut rest = n.clone();
        let take = |place| {
            let before = rest.clone();
            rest -= power(place);
            let used = phrase!("(`{} = {}`)", power(place), Piece::PowerOfTwo(place));
            vec![before.into(), phrase!("`-`"), power(place).into(), phrase!("`=`"), (&rest).into(), used]
        };
        let words = phrase!("Take off the largest power of two that fits, until nothing is left:");
        self.show("powers", words, "dddddl", places(n).map(take).collect());
        let mut rows = heading(width);
        rows.push(digits("digit".into(), n, width));
        self.show(
            "binary",
            phrase!("Write 1 for each power taken, and 0 for each of the others:"),
            &columns(width),
            rows,
        );
    }

    pub fn read_binary(&mut self, n: &UBig) {
        let Some(width) = self.width_for([n], "so many digits") else { return };
        let mut rows = heading(width);
        rows.push(row("digit".into(), width, |place| usize::from(n.bit(place)).into(), phrase!("")));
        let words = phrase!("The last place of {} is worth 1, and each other twice the next:", numeral(n));
        self.show("binary", words, &columns(width), rows);
        if !n.is_zero() {
            let powers = Phrase::joined(places(n).map(power), " `+` ");
            self.say("powers", phrase!("Add the places that hold a 1: {}.", powers));
        }
    }

    pub fn binary_sum(&mut self, terms: &[UBig]) {
        let total: UBig = terms.iter().sum();
        let Some(width) = self.width_for(terms.iter().chain([&total]), "so large a sum") else { return };
        let mut carries = vec![0];
        for place in 0..width {
            carries.push((carries[place] + terms.iter().filter(|term| term.bit(place)).count()) / 2);
        }
        let carried = |place: usize| if carries[place] > 0 { carries[place].into() } else { phrase!("") };
        let mut rows = Vec::new();
        if carries.iter().any(|&carry| carry > 0) {
            rows.push(row("carry".into(), width, carried, phrase!("")));
        }
        let sign = |index| phrase!(if index > 0 { "`+`" } else { "" });
        rows.extend(terms.iter().enumerate().map(|(index, term)| digits(sign(index), term, width)));
        rows.extend([Vec::new(), digits(phrase!(""), &total, width)]);
        let words = phrase!("Add each column, from the right. Every two ones make a carry into the next:");
        self.show("carries", words, &columns(width), rows);
        self.say("binary", phrase!("In binary the sum is {}.", numeral(&total)));
    }

    /// For `a` at least `b`.
    pub fn binary_difference(&mut self, a: &UBig, b: &UBig) {
        let Some(width) = self.width_for([a], "so many digits") else { return };
        let rest = a - b;
        let borrows = a ^ b ^ &rest;
        let mut rows = Vec::from_iter((!borrows.is_zero()).then(|| marks("borrow", &borrows, width, "`1`")));
        rows.extend([digits(phrase!(""), a, width), digits(phrase!("`-`"), b, width)]);
        rows.extend([Vec::new(), digits(phrase!(""), &rest, width)]);
        let words = phrase!("Subtract each column, from the right. A 1 borrowed from the next is worth 2:");
        self.show("borrows", words, &columns(width), rows);
        self.say("binary", phrase!("In binary the difference is {}.", numeral(&rest)));
    }

    pub fn binary_product(&mut self, a: &UBig, b: &UBig) {
        if self.width_for([a, b], "so many digits").is_some() {
            let words = "For each 1 in {}, write {} shifted left to that place.";
            self.say("shifts", phrase!(words, numeral(b), numeral(a)));
            self.binary_sum(&places(b).map(|place| a << place).collect::<Vec<_>>());
        }
    }

    /// Shows the nim sum in columns, and returns it.
    pub fn nim_sum_in_columns(&mut self, terms: &[UBig]) -> UBig {
        let total = terms.iter().fold(UBig::ZERO, |total, term| total ^ term);
        if let Some(width) = self.width_for(terms, "so large a nim sum") {
            let mut rows = heading(width);
            rows.extend(terms.iter().map(|term| digits(phrase!(""), term, width)));
            rows.push(Vec::new());
            let ones = |place| terms.iter().filter(|term| term.bit(place)).count().into();
            rows.extend([row("ones".into(), width, ones, phrase!("")), marks("odd", &total, width, "`↑`")]);
            rows.push(digits("nim sum".into(), &total, width));
            let words = "Write the numbers in binary, and add without carrying: a column gives 1 if it has an odd \
                         number of ones, and 0 if not.";
            self.show("nim sum", phrase!(words), &columns(width), rows);
        }
        total
    }
}
