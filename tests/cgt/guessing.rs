//! `guess` on seeded random laws of each family and on random data, and sweeps that run out of time.

use crate::support::{assert_says, eval};
use cgt_lang::Session;
use fastrand::Rng;

fn numbers(random: &mut Rng, count: std::ops::RangeInclusive<usize>, size: i64) -> String {
    format!("{:?}", Vec::from_iter((0..random.usize(count)).map(|_| random.i64(-size..=size))))
}

/// The definition of `f(n)`, and an index far beyond those that are sampled.
fn law(random: &mut Rng, family: usize) -> (String, &'static str) {
    let [a, b, c] = [(); 3].map(|()| random.i64(-3..=3));
    let (first, cycle, base) = (numbers(random, 0..=9, 9), numbers(random, 1..=15, 9), random.usize(2..=3));
    let periodic = format!("{cycle}[n % len({cycle}) + 1]");
    let body = match family {
        0 => format!("if n < len({first}) then {first}[n + 1] else {periodic} + {a} * (n // len({cycle})) end"),
        1 => format!("{a} * n ** 3 + {periodic} * n + {b}/2"),
        2 => {
            return (
                format!("def f(n) = if n < 3 then n + {c} else {a} * f(n - 1) + {b} * f(n - 2) + f(n - 3) end"),
                "700",
            );
        }
        3 => format!("({a} * n + isqrt({} * n * n) + {b}) // {base}", [2, 3, 5, 7, 13][random.usize(..5)]),
        4 => {
            let [factors, rests] = [(); 2].map(|()| numbers(random, 3..=3, 2));
            format!(
                "if n == 0 then {a} else {factors}[n % {base} + 1] * f(n // {base}) + {b} * n + {rests}[n % {base} + 1] end"
            )
        }
        _ => format!(
            "if n == 0 then {a} else f(n - max([k for k in fibonacci if k <= n])) * {} + {b} end",
            [1, -1][base % 2]
        ),
    };
    (format!("def f(n) = {body}"), "10 ** 15 + 7")
}

#[test]
fn random_laws_are_found_and_their_code_agrees() {
    let mut random = Rng::with_seed(1);
    for count in 0..90 {
        let (mut session, (definition, far)) = (Session::new(), law(&mut random, count % 6));
        let setting = "fibonacci = [1, 2]; for k in 1..90 do fibonacci += [fibonacci[k] + fibonacci[k + 1]] end";
        let guess = format!("{setting}; {definition}; law = guess(f, start = {}, terms = 400); law", count % 5 / 3);
        let printed = session.evaluate(&guess).unwrap_or_else(|error| panic!("{definition}: {error}")).concat();
        let code = &printed[printed.find("def a(n)").unwrap()..];
        let claim = format!("{code}\nall([law(n) == f(n) and a(n) == f(n) for n in list(1..30) + [{far}]])");
        assert_eq!(session.evaluate(&claim).unwrap(), ["true"], "{definition}\n{printed}");
    }
}

#[test]
fn random_data_has_no_law() {
    let (mut random, mut session) = (Rng::with_seed(2), Session::new());
    for count in 0..600 {
        let (length, size) = ([40, 41, 64, 150][count % 4], [2, 3, 10, 1000, 2][count % 5]);
        let mut terms = Vec::from_iter((0..length).map(|_| random.i64(0..size)));
        // Some are random walks, which look like the floor of a line.
        for place in (1..length).filter(|_| count % 5 == 4) {
            terms[place] += terms[place - 1] + 1;
        }
        assert!(session.evaluate(&format!("guess({terms:?})")).is_err(), "{terms:?}");
    }
}

#[test]
fn a_guess_is_called_a_conjecture_and_a_refusal_says_what_was_tried() {
    assert_says(
        &eval("guess(laskers_nim)").clean(),
        &["Conjecture:", "period 4, with the saltus 4", "predicted the next 512"],
    );
    assert_says(&eval("guess(grundys_game)").stderr, &["no law", "linear recurrences"]);
}

#[test]
fn a_sweep_keeps_what_it_found() {
    let endless = "def f(m, n); while n == 3 do end; m * n; end";
    let table = eval(&format!("{endless}; table(f, 1..2, 2..4, timeout = 1/20)")).clean();
    assert_says(&table, &["1 | 2  timed out  4", "2 | 4  timed out  8"]);
    let stopped =
        crate::support::cgt(&["--timeout", "1", "-e", &format!("{endless}; table(f, 7..8, 1..4, timeout = 100)")]);
    assert_eq!(stopped.status, 3);
    assert_says(&stopped.stdout, &["These cells were finished", "7 | 7  14"]);
}

#[test]
fn the_code_of_a_law_gives_its_very_terms() {
    for (terms, name) in [("n -> [\"1+1\", \"P\"][n % 2 + 1]", "a"), ("n -> *n", "term")] {
        let printed = eval(&format!("guess({terms})")).clean();
        let code = &printed[printed.find("def a(n)").unwrap()..];
        assert_eq!(eval(&format!("{code}map({name}, 0..9) == map({terms}, 0..9)")).clean(), "true\n");
    }
}

#[test]
fn the_period_of_partizan_subtraction_is_proved_only_for_that_very_game() {
    let game = "n -> outcome(partizan_subtraction(a, [2, 3], n))";
    assert!(eval(&format!("a = [1, 3]; explain period({game})")).clean().contains("all that follow them are the same"));
    for unproved in ["a = [1]; outcome = p -> 1", "a = [1]; partizan_subtraction = (x, y, n) -> n"] {
        assert!(eval(&format!("{unproved}; period({game})")).stderr.contains("not proved"), "{unproved}");
    }
}
