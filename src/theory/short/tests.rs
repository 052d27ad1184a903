use super::reference::{Tree, seeded, trees};
use super::*;
use crate::theory::number::{RBig, UBig, nimber, rational};
use proptest::prelude::*;

fn any_tree(height: u32) -> impl Strategy<Value = Tree> {
    prop_oneof![trees(height, 0), trees(height, 1)]
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn canonical_forms_are_equal_and_canonical(tree in any_tree(5)) {
        let engine = Engine::default();
        let game = tree.value(&engine);
        let form = Tree::of(&engine, game);
        prop_assert!(form.le(&tree) && tree.le(&form) && form.is_canonical());
        prop_assert_eq!(engine.birthday(game).unwrap(), UBig::from(form.height()));
    }

    #[test]
    fn order_and_sums_follow_the_definitions(a in any_tree(3), b in any_tree(3)) {
        let engine = Engine::default();
        let (g, h) = (a.value(&engine), b.value(&engine));
        prop_assert_eq!(engine.le(g, h).unwrap(), a.le(&b));
        prop_assert_eq!(g == h, a.le(&b) && b.le(&a));
        prop_assert_eq!(engine.add(g, h).unwrap(), a.plus(&b).value(&engine));
        prop_assert_eq!(engine.ordinal_sum(g, h).unwrap(), Tree::of(&engine, g).ordinal(&b).value(&engine));
    }

    #[test]
    fn games_are_an_ordered_group(a in any_tree(4), b in any_tree(4), c in any_tree(4), shift in 0usize..80) {
        let engine = Engine::default();
        let add = |g, h| engine.add(g, h).unwrap();
        // The shift takes offsets out of fixed point, above and below.
        let far = engine.number(&(RBig::from(UBig::ONE << shift) + rational::unit(shift)));
        let (g, h, k) = (a.value(&engine), b.value(&engine), engine.game_of(&[add(far, c.value(&engine))], &[Game::ZERO]).unwrap());
        prop_assert_eq!(add(add(g, h), k), add(g, add(k, h)));
        prop_assert_eq!(engine.subtract(add(g, k), k).unwrap(), g);
        prop_assert_eq!(engine.le(g, h).unwrap(), engine.le(add(g, k), add(h, k)).unwrap());
        prop_assert_eq!(engine.multiple(&3.into(), g).unwrap(), add(g, add(g, g)));
    }

    #[test]
    fn a_huge_star_compares_as_a_remote_one(tree in trees(4, 1)) {
        let engine = Engine::default();
        let (game, huge, small) = (tree.value(&engine), engine.nimber(1 << 60).unwrap(), engine.nimber(9).unwrap());
        prop_assert_eq!(engine.relation(game, huge).unwrap(), engine.relation(game, small).unwrap());
    }

    #[test]
    fn nimbers_are_a_field(words in prop::array::uniform3(prop::collection::vec(any::<u8>(), 0..40))) {
        let budget = crate::platform::budget::Budget::default();
        let [a, b, c] = words.map(|bytes| UBig::from_le_bytes(&bytes));
        let times = |x: &UBig, y: &UBig| nimber::product(&budget, x, y).unwrap();
        prop_assert_eq!(times(&times(&a, &b), &c), times(&a, &times(&c, &b)));
        prop_assert_eq!(times(&a, &(&b ^ &c)), times(&a, &b) ^ times(&a, &c));
        prop_assert_eq!(nimber::square_root(&budget, &times(&a, &a)).unwrap(), a.clone());
        prop_assert!(a.is_zero() || times(&a, &nimber::inverse(&budget, &a).unwrap()).is_one());
    }

    #[test]
    fn sign_expansions_lead_back(numerator in -5000i32..5000, exponent in 0usize..20) {
        let x = RBig::from(numerator) * rational::unit(exponent);
        let signs = rational::sign_expansion(&Default::default(), &x).unwrap();
        prop_assert_eq!(UBig::from(signs.len()), rational::birthday(&x));
        prop_assert_eq!(rational::from_signs(&Default::default(), &signs).unwrap(), x.clone());
        let engine = Engine::default();
        let side = |player| engine.options(engine.number(&x), player).unwrap();
        prop_assert_eq!(engine.game_of(&side(Player::Left), &side(Player::Right)).unwrap(), engine.number(&x));
    }
}

#[test]
fn symbolic_games_have_the_options_and_birthdays_of_their_trees() {
    let engine = Engine::default();
    for (ups, star) in (-4..=4).flat_map(|ups| (0..5u8).map(move |star| (ups, star))) {
        let game = engine.up_star(UpStar::new(ups, star)).unwrap();
        let tree = Tree::of(&engine, game);
        assert!(tree.is_canonical());
        assert_eq!((tree.value(&engine), UBig::from(tree.height())), (game, engine.birthday(game).unwrap()));
    }
}

#[test]
fn threads_that_share_a_store_get_the_same_ids() {
    let engine = Engine::default();
    let games = engine.born_by(3).unwrap();
    let sums = |engine: Engine| {
        games
            .windows(3)
            .map(|three| three.iter().fold(Game::ZERO, |sum, &game| engine.add(sum, game).unwrap()))
            .collect::<Vec<_>>()
    };
    let (first, second) = (engine.sibling(), engine.sibling());
    std::thread::scope(|scope| {
        let other = scope.spawn(|| sums(first));
        assert_eq!(sums(second), other.join().unwrap());
    });
}
