use super::code::Code;
use super::rules::clamped;
use super::sequence::Sequence;
use super::*;
use crate::platform::budget::Halt;
use crate::search::testing::Bench;
use crate::theory::short::reference::seeded;
use proptest::collection::vec;
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;

/// Grundy values straight from the meaning of the digits.
fn plain_values(digits: &[u8], unequal: bool, length: usize) -> Vec<usize> {
    let mut values: Vec<usize> = Vec::new();
    for heap in 0..length {
        let mut is_option = vec![false; 2 * length];
        for (taken, digit) in digits.iter().enumerate().take(heap + 1) {
            let left = heap - taken;
            is_option[0] |= digit & 1 != 0 && left == 0;
            if digit & 2 != 0 && left > 0 {
                is_option[values[left]] = true;
            }
            for part in (1..=left / 2).filter(|part| digit & 4 != 0 && !(unequal && 2 * part == left)) {
                is_option[values[part] ^ values[left - part]] = true;
            }
        }
        values.push(is_option.iter().position(|is_option| !is_option).unwrap());
    }
    values
}

fn assert_matches(rules: Rules, expected: &[usize]) {
    let budget = Budget::default();
    let solver = Solver::new(budget.limits());
    let table = NimSequence::of(&rules.into(), &solver);
    let cycle = table.cycle(Some((expected.len() / 2).into()), &budget).unwrap();
    for (heap, &value) in expected.iter().enumerate() {
        assert_eq!(table.value(&heap.into(), &solver, &budget), Ok(value.into()), "heap {heap}");
    }
    if let Ok(cycle) = cycle {
        let (start, period) = (clamped(&cycle.preperiod), clamped(&cycle.period));
        let holds = |start: usize, period: usize| {
            expected[start..].iter().zip(&expected[start + period..]).all(|(a, b)| a == b)
        };
        assert!(holds(start, period) && (start == 0 || !holds(start - 1, period)));
        assert!((1..period).all(|shorter| !holds(start, shorter)));
    }
}

fn codes() -> impl Strategy<Value = Vec<u8>> {
    (prop_oneof![Just(0), Just(4)], vec(0..8u8, 0..5)).prop_map(|(first, rest)| [vec![first], rest].concat())
}

/// The same for any code, with each set of heaps that may be left listed.
fn plain_values_of(code: &Code, length: usize) -> Vec<usize> {
    let mut values: Vec<usize> = Vec::new();
    // For each total, the nim sums of no heap, and of one, two and three.
    let mut sums: Vec<[BTreeSet<usize>; 4]> = Vec::new();
    for heap in 0..length {
        let more = |count: usize| {
            (1..heap)
                .flat_map(|part| sums[heap - part][count].iter().map(move |sum| (part, sum)))
                .map(|(part, sum)| sum ^ values[part])
                .collect()
        };
        sums.push([(heap == 0).then_some(0).into_iter().collect(), BTreeSet::new(), more(1), more(2)]);
        let ways = (0..=heap).flat_map(|taken| (0..4).map(move |count| (taken, count)));
        let allowed = ways.filter(|&(taken, count)| code.digit(taken) >> count & 1 == 1);
        let options: BTreeSet<_> = allowed.flat_map(|(taken, count)| &sums[heap - taken][count]).copied().collect();
        values.push((0..).find(|value| !options.contains(value)).unwrap());
        sums[heap][1].extend((heap > 0).then_some(values[heap]));
    }
    values
}

fn wider_codes() -> impl Strategy<Value = Code> {
    let first = prop_oneof![4 => Just(0), 1 => Just(4), 1 => Just(8), 1 => Just(12)];
    (first, vec(0..16u8, 0..3), vec(0..8u8, 0..3), any::<bool>()).prop_map(|(first, rest, block, repeats)| {
        Code::new([vec![first], rest].concat(), if repeats { block } else { Vec::new() })
    })
}

/// The values are right, and a period that is proved from early heaps holds of the rest.
fn assert_rises(code: Code, length: usize) -> bool {
    let (budget, expected) = (Budget::default(), plain_values_of(&code, length));
    let solver = Solver::new(budget.limits());
    let table = NimSequence::of(&Rules::of_code(code).into(), &solver);
    let cycle = table.cycle(Some((length / 2).into()), &budget).unwrap();
    for (heap, &value) in expected.iter().enumerate() {
        assert_eq!(table.value(&heap.into(), &solver, &budget), Ok(value.into()), "heap {heap}");
    }
    cycle.is_ok_and(|cycle| {
        let [start, period, saltus] = [&cycle.preperiod, &cycle.period, &cycle.saltus].map(clamped);
        assert!(expected[start..].iter().zip(&expected[start + period..]).all(|(a, b)| a + saltus == *b));
        true
    })
}

#[test]
fn known_arithmetic_periods_are_proved() {
    for (first, block) in
        [(&[0, 3, 15][..], &[][..]), (&[0, 8], &[]), (&[0], &[3]), (&[4], &[3]), (&[0, 3, 0, 0], &[3])]
    {
        assert!(assert_rises(Code::new(first.into(), block.into()), 160), "{first:?} {block:?}");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn hexadecimal_and_repeating_codes_match_plain_search(code in wider_codes(), heap in 0..9u8) {
        let position = HeapGame::new("game", Rules::of_code(code.clone())).heap(heap.into());
        Bench::default().assert_agrees(&position);
        assert_rises(code, 140);
    }

    #[test]
    fn all_but_games_match_plain_search(amounts in vec(1..9usize, 0..4)) {
        let digits = (0..9).map(|amount| if amount == 0 || amounts.contains(&amount) { 0 } else { 3 }).collect();
        let code = Code::new(digits, vec![3]);
        assert!(Rules::all_but(&amounts) == Rules::of_code(code.clone()));
        assert!(assert_rises(code, 200));
    }
}

fn subtraction(amounts: &[usize]) -> Rules {
    Rules::subtraction(amounts.iter().map(|&amount| amount.into()..=amount.into()))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn octal_values_and_periods_are_those_of_plain_search(digits in codes()) {
        assert_matches(Rules::of_digits(&digits), &plain_values(&digits, false, 1500));
    }

    #[test]
    fn subtraction_values_and_periods_are_those_of_plain_search(amounts in vec(1..12usize, 0..6), factor in 1..4usize) {
        let amounts: Vec<_> = amounts.iter().map(|amount| amount * factor).collect();
        let digits: Vec<_> = (0..40).map(|amount| if amounts.contains(&amount) { 3 } else { 0 }).collect();
        assert!(subtraction(&amounts) == Rules::of_digits(&digits));
        assert_matches(subtraction(&amounts), &plain_values(&digits, false, 600));
    }

    #[test]
    fn play_agrees_with_plain_search(digits in codes(), heaps in (0..9u8, 0..5u8), least in 1..4usize, more in 0..3usize) {
        for rules in [Rules::of_digits(&digits), Rules::grundys_game(), subtraction(&Vec::from_iter(least..=least + more))] {
            let position = HeapGame::new("game", rules).heaps([heaps.0.into(), heaps.1.into()], &Budget::default());
            Bench::default().assert_agrees(&position.unwrap());
        }
    }
}

#[test]
fn sparse_games_match_plain_search() {
    assert_matches(Rules::grundys_game(), &plain_values(&[4], true, 14_000));
    for digits in
        [&[0, 1, 6][..], &[0, 5, 6], &[0, 1, 2, 7], &[0, 1, 0, 6], &[0, 3, 7, 6], &[0, 4, 5, 4], &[0, 1, 0, 4]]
    {
        assert_matches(Rules::of_digits(digits), &plain_values(digits, false, 5000));
    }
}

#[test]
fn an_interrupted_extension_carries_on_rightly() {
    for digits in [&[0, 1, 6][..], &[0, 0, 3, 0, 0, 3, 1, 2]] {
        let budget = Budget::default();
        let interrupt = &budget.limits().interrupt;
        let mut sequence = Sequence::new(Rules::of_digits(digits).into());
        for (heap, value) in plain_values(digits, false, 3000).into_iter().enumerate() {
            interrupt.store(true, Relaxed);
            budget.spend(2000).ok();
            assert!(matches!(sequence.value(&(heap + 50).into(), &budget), Ok(_) | Err(Halt::Interrupted)));
            interrupt.store(false, Relaxed);
            assert_eq!(sequence.value(&heap.into(), &budget), Ok(value.into()));
        }
    }
}

#[test]
fn moves_are_put_in_words() {
    let mut bench = Bench::default();
    let mut words = |game: &HeapGame| {
        let mut search = crate::search::Search::new(&mut *bench);
        let moves = search.moves(&game.heap(9u8.into()), crate::theory::short::Player::Left, true).ok().unwrap();
        moves.into_iter().filter_map(|legal| legal.words).collect::<Vec<_>>()
    };
    assert!(words(&KAYLES).contains(&"take 2 from the heap of 9, leaving 3 and 4".into()));
    assert_eq!(words(&GRUNDYS_GAME)[0], "split the heap of 9 into 1 and 8");
}
