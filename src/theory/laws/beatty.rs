//! The floor of `a n + b`, for a quadratic irrational a. Floats only propose a law, which is then tried exactly.

use super::formula::combination;
use super::{Law, Spelling, Terms};
use crate::platform::budget::{Budget, Computed};
use crate::theory::number::{IBig, RBig, UBig};
use dashu_base::{DivEuclid, SquareRoot, UnsignedAbs};
use itertools::{Itertools, iproduct};

/// The greatest coefficients of the equation of a's fractional part, and of the parts of b.
const HEIGHT: i64 = 24;
const FINEST_PART: i64 = 6;
const MOST_TERMS: usize = 512;
const MOST_CANDIDATES: usize = 64;
const SLACK: f64 = 1e-9;

/// With `m = scale * n + shift`, it is `(whole * m + sign * sqrt(radicand) * m + offset) / divisor`, rounded down.
#[derive(Clone)]
pub struct Beatty {
    scale: i64,
    shift: i64,
    whole: i64,
    sign: i64,
    radicand: i64,
    offset: i64,
    divisor: i64,
    height: i64,
}

pub fn fit(budget: &Budget, Terms { start, values, .. }: Terms) -> Computed<Vec<Beatty>> {
    let small = |value: &RBig| i32::try_from(value.numerator()).ok().filter(|_| value.is_int()).map(f64::from);
    let Some(terms) = values.iter().take(MOST_TERMS).map(small).collect::<Option<Vec<_>>>().filter(|_| start < 1 << 20)
    else {
        return Ok(Vec::new());
    };
    budget.spend(terms.len() * terms.len() / 8)?;
    let (mut low, mut high) = (f64::MIN, f64::MAX);
    for [(i, a), (j, b)] in terms.iter().enumerate().array_combinations() {
        (low, high) = (low.max((b - a - 1.0) / (j - i) as f64), high.min((b - a + 1.0) / (j - i) as f64));
    }
    let (integer, mut found) = (f64::midpoint(low, high).floor() as i64, Vec::new());
    for (lead, middle, last, sign) in
        iproduct!(1..=HEIGHT, -HEIGHT..=HEIGHT, -HEIGHT..=HEIGHT, [1, -1]).filter(|_| low < high)
    {
        let radicand = middle * middle - 4 * lead * last;
        let (whole, divisor) = (2 * lead * integer - middle, 2 * lead);
        let slope = (whole as f64 + sign as f64 * (radicand as f64).sqrt()) / divisor as f64;
        if !(low - SLACK..high + SLACK).contains(&slope) || radicand.isqrt().pow(2) == radicand {
            continue;
        }
        budget.spend(terms.len())?;
        let rests = terms.iter().zip(start..).map(|(term, n)| term - slope * n as f64);
        let Some((least, most)) = rests.minmax().into_option() else { continue };
        // The intercept is `(shift * slope + rest) / scale`, from `most` up to `least + 1`.
        for (scale, shift) in iproduct!(1..=FINEST_PART, -FINEST_PART..=FINEST_PART)
            .filter(|(scale, shift)| scale * start as i64 + shift >= 0)
        {
            let rest = (most * scale as f64 - shift as f64 * slope - SLACK).ceil();
            if (shift as f64 * slope + rest) / (scale as f64) < least + 1.0 + SLACK {
                let height = lead + middle.abs() + last.abs() + 3 * (scale - 1) + 2 * shift.abs();
                found.push(Beatty {
                    scale,
                    shift,
                    whole,
                    sign,
                    radicand,
                    offset: rest as i64 * divisor,
                    divisor: divisor * scale,
                    height,
                });
            }
        }
    }
    crate::platform::support::sort::sort_by_key(&mut found, |law| law.height);
    // A law that takes more to state than the terms do is no law.
    Ok(found
        .into_iter()
        .filter(|law| law.height as usize <= 2 * terms.len())
        .take(MOST_CANDIDATES)
        .map(Beatty::reduced)
        .collect())
}

impl Beatty {
    fn reduced(mut self) -> Beatty {
        for factor in 2..=HEIGHT {
            while [self.whole, self.offset, self.divisor].iter().all(|own| own % factor == 0)
                && self.radicand % (factor * factor) == 0
            {
                [self.whole, self.offset, self.divisor] =
                    [self.whole, self.offset, self.divisor].map(|own| own / factor);
                self.radicand /= factor * factor;
            }
        }
        self
    }

    /// The numerator, given how m and the root are written.
    fn numerator(&self, root: impl Fn(&str) -> String) -> String {
        let [scale, shift, whole, sign, offset] =
            [self.scale, self.shift, self.whole, self.sign, self.offset].map(RBig::from);
        let m = Some(combination([(&scale, "n".into()), (&shift, String::new())]))
            .filter(|m| m != "n")
            .map_or("n".into(), |m| format!("({m})"));
        combination([(&whole, m.clone()), (&sign, root(&m)), (&offset, String::new())])
    }
}

impl Law for Beatty {
    fn at(&self, budget: &Budget, n: &UBig) -> Computed<RBig> {
        let m = IBig::from(n.clone()) * self.scale + self.shift;
        let (size, radicand) = ((&m).unsigned_abs(), self.radicand as u64);
        let work = move || (&size * &size * radicand).sqrt();
        let root = IBig::from(if u128::try_from(n).is_ok() { work() } else { budget.detached(work)? });
        let root = if self.sign > 0 || m.is_zero() { root } else { -root - 1 };
        Ok((m * self.whole + root + self.offset).div_euclid(IBig::from(self.divisor)).into())
    }

    fn size(&self) -> usize {
        3 + self.height as usize / 8
    }

    fn words(&self, _: Spelling) -> Vec<String> {
        let numerator = self.numerator(|m| format!("sqrt({}) * {m}", self.radicand));
        vec![if self.divisor == 1 {
            format!("a(n) is {numerator}, rounded down.")
        } else {
            format!("a(n) is ({numerator}) / {}, rounded down.", self.divisor)
        }]
    }

    fn code(&self, _: Spelling) -> Vec<String> {
        let root = |m: &str| format!("isqrt({} * {m} ** 2)", self.radicand);
        let numerator =
            self.numerator(|m| if self.sign > 0 { root(m) } else { format!("({} + min({m}, 1))", root(m)) });
        vec![if self.divisor == 1 {
            format!("return {numerator}")
        } else {
            format!("return ({numerator}) // {}", self.divisor)
        }]
    }
}
