//! The laws of both fields, Lenstra's constants from their definition, and birthdays.

use super::field::Element;
use super::{Polynomial, Surreal, birthday};
use crate::platform::budget::Budget;
use crate::theory::number::{IBig, UBig};
use fastrand::Rng;

fn integer(n: i64) -> Polynomial {
    IBig::from(n).into()
}

fn power_of_omega(exponent: Polynomial) -> Polynomial {
    Polynomial::monomial(exponent, IBig::ONE).unwrap()
}

/// A few terms, with coefficients in the range, whose exponents come from `exponent`.
fn combination(random: &mut Rng, range: std::ops::Range<i64>, exponent: fn(&mut Rng) -> Polynomial) -> Polynomial {
    (0..random.usize(1..4)).fold(Polynomial::ZERO, |total, _| {
        let term = Polynomial::monomial(exponent(random), random.i64(range.clone()).into()).unwrap();
        total.plus(&Budget::default(), &term).unwrap()
    })
}

fn random_nimber(random: &mut Rng) -> Element {
    let heap = combination(random, 0..300, |random| combination(random, 0..5, |random| integer(random.i64(0..3))));
    let element = Element::of(&Budget::default(), &heap).unwrap().unwrap();
    assert_eq!(element.ordinal(&Budget::default()).unwrap(), heap);
    element
}

#[test]
fn ordinal_nimbers_are_a_field() {
    let (mut random, budget) = (Rng::with_seed(1), &Budget::default());
    let times = |a: &Element, b: &Element| a.times(budget, b).unwrap();
    let plus = |mut a: Element, b: Element| {
        a.add(b);
        a
    };
    for round in 0..60 {
        let [a, b, c] = [0; 3].map(|_| random_nimber(&mut random));
        assert_eq!(times(&a, &b), times(&b, &a));
        assert_eq!(times(&times(&a, &b), &c), times(&a, &times(&b, &c)));
        assert_eq!(times(&a, &plus(b.clone(), c.clone())), plus(times(&a, &b), times(&a, &c)));
        assert_eq!(a.power(budget, &3.into()).unwrap(), times(&a, &times(&a, &a)));
        assert_eq!(times(&a, &a).square_root(budget).unwrap(), a);
        if round % 4 == 0 && !a.is_zero() {
            assert!(times(&a, &a.inverse(budget).unwrap()).is_one());
        }
    }
}

#[test]
fn an_order_is_the_first_power_that_is_one() {
    let budget = &Budget::default();
    for (high, low) in itertools::iproduct!(1..5, 0..6) {
        let heap = Polynomial::monomial(integer(1), high.into()).unwrap().plus(budget, &integer(low)).unwrap();
        let x = Element::of(budget, &heap).unwrap().unwrap();
        let mut powers = std::iter::successors(Some(x.clone()), |power| power.times(budget, &x).ok());
        let first = powers.position(|power| power.is_one()).unwrap() + 1;
        assert_eq!(x.order(budget).unwrap(), Ok(first.into()));
    }
}

/// The constant for p is the least ordinal with no pth root below p's own generator, and so the least whose order is a
/// multiple of p. It lies in a field whose degree is a multiple of the order of 2 modulo p, and Lenstra shows that it is
/// the first generator with such a degree plus a finite nimber.
#[test]
fn lenstras_constants_follow_from_their_definition() {
    let (budget, primes) = (&Budget::default(), [3usize, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43]);
    let generator =
        |k: usize, copies: usize| power_of_omega(Polynomial::monomial(integer(k as i64), copies.into()).unwrap());
    let element = |heap: &Polynomial| Element::of(budget, heap).unwrap().unwrap();
    for (k, &p) in primes.iter().enumerate() {
        let order = (1..p).find(|&n| ((UBig::ONE << n) % p) == 1).unwrap();
        let odd = order >> order.trailing_zeros();
        let start =
            primes.iter().position(|&q| odd.is_multiple_of(q)).map(|below| generator(below, odd / primes[below]));
        let has_no_root = |x: &Element| {
            let units = (UBig::ONE << x.degree().unwrap()) - 1u8;
            !x.is_zero() && &units % p == 0 && !x.power(budget, &(units / p).into()).unwrap().is_one()
        };
        let mut candidates =
            (0..).map(|m| element(&start.clone().unwrap_or_default().plus(budget, &integer(m)).unwrap()));
        let constant = candidates.find(has_no_root).unwrap();
        assert_eq!(element(&generator(k, 1)).power(budget, &p.into()).unwrap(), constant, "{p}");
    }
}

#[test]
fn quotients_are_an_ordered_field_with_one_form_for_each_number() {
    let (mut random, budget) = (Rng::with_seed(2), &Budget::default());
    let mut number = || loop {
        let [top, bottom] = [0; 2].map(|_| {
            combination(&mut random, -4..5, |random| combination(random, -1..3, |random| integer(random.i64(0..2))))
        });
        if !top.is_zero() && !bottom.is_zero() {
            return Surreal::from(top).times(budget, &Surreal::from(bottom).reciprocal(budget).unwrap()).unwrap();
        }
    };
    let (plus, times) =
        (|a: &Surreal, b: &Surreal| a.plus(budget, b).unwrap(), |a: &Surreal, b: &Surreal| a.times(budget, b).unwrap());
    for _ in 0..150 {
        let [a, b, c] = [0; 3].map(|_| number());
        assert_eq!(plus(&plus(&a, &b), &b.negative()), a);
        assert_eq!(times(&times(&a, &b), &b.reciprocal(budget).unwrap()), a);
        assert_eq!(times(&a, &plus(&b, &c)), plus(&times(&a, &b), &times(&a, &c)));
        assert_eq!(a.compare(budget, &b).unwrap(), plus(&a, &b.negative()).sign());
        assert_eq!(times(&a, &b).sign().is_gt(), a.sign() == b.sign());
    }
}

#[test]
fn an_ordinal_and_its_negative_are_born_on_that_day() {
    let (mut random, budget) = (Rng::with_seed(3), &Budget::default());
    for _ in 0..100 {
        let ordinal = random_nimber(&mut random).ordinal(budget).unwrap();
        assert_eq!(birthday(budget, &ordinal).unwrap(), ordinal);
        assert_eq!(birthday(budget, &ordinal.negative()).unwrap(), ordinal);
    }
}
