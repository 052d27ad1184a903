//! Shortcuts for sums, tables and counts give what the plain definitions do, and answer where no search could.

use crate::support::eval;

fn assert_true(code: &str) {
    assert_eq!(eval(code).clean(), "true\n", "{code}");
}

const BOARDS: &str = "
boards = [domineering(3, 4), domineering(4, 3), domineering(3, 4, left = \"horizontal\"), domineering(\"..#|...\"), cram(3, 4),
          cram(4, 3), clobber(\"xxo|oxo\"), clobber(\"oox|xox\"), clobber(\"xxoxo\"), clobber(\"xoxoo\"), amazons(\"x..|..o\"),
          toads_and_frogs(\"tt..f\"), snort(path(4)), col(path(4)), hackenbush(\"BBRG\"), nogo(2, 3), node_kayles(wheel(5)),
          arc_kayles(wheel(4)), kayles(5), sprouts(2), chomp(2, 3), dicotic_variant(domineering(2, 3))]
";

#[test]
fn a_sum_of_two_boards_has_the_value_and_the_outcome_of_theirs() {
    assert_true(&format!(
        "{BOARDS} all(outcome(a + s * b) == outcome(value(a) + s * value(b)) and value(a + s * b) == value(a) + s * value(b)
                      for a in boards for b in boards for s in [1, -1])"
    ));
}

#[test]
fn a_board_beside_any_game_has_the_outcome_and_the_winning_moves_of_its_value() {
    assert_true(&format!(
        "{BOARDS} games = [k / 2 for k in -14..14] + [+-1, +-7, {{0 | -1}}, {{1/2 | 0}}, {{9 | 6}}, ^, *2, *40, 1 + *]
         all(outcome(p) == outcome(value(b) + g)
             and winning_moves(p, right) == {{q for q in moves(p, right) if value(q) <= 0}}
             for b in boards for g in games for p in [b + g] if g != 0)"
    ));
}

#[test]
fn boards_that_are_far_too_large_to_search_cancel_or_are_outweighed() {
    let outcomes = "[outcome(p) for p in [domineering(20, 30) + domineering(30, 20), amazons(\"x.o|\" * 9 + \"...\") - 100,
        cram(31, 31) + +-1, clobber(\"xo\" * 200) + 1/1024, octal(\"0.007\")(10 ** 9) - 1, konane(\"xo.\" * 99) - konane(\"xo.\" * 99)]]";
    assert_eq!(eval(outcomes).clean(), "[P, R, N, L, R, P]\n");
}

#[test]
fn a_board_too_large_to_value_is_compared_with_fractions_and_stars() {
    let tests =
        "p = domineering(7, 7); [outcome(p + g) for g in [1/2, -1/2]] + [outcome(p + *(10 ** 9)) == outcome(p + *30)]";
    assert_eq!(eval(tests).clean(), "[N, N, true]\n");
}

#[test]
fn two_boards_too_large_to_value_are_searched_as_one() {
    assert_eq!(eval("outcome(domineering(4, 16) + domineering(3, 13))").clean(), "R\n");
}

#[test]
fn a_board_is_compared_with_thirds_as_its_value_is() {
    let each = "[[g < x, g > x] for x in [-4/3, -1/3, 1/3, 2/3, 5/7, 4/3, 7/3, 1 + 3 ** -30] for g in games]";
    let games = "[domineering(4, 6), domineering(3, 7) + 1/4, -domineering(5, 5) + *, domineering(2, 11) + 1/2]";
    assert_true(&format!("games = {games}; found = {each}; games = map(value, games); found == {each}"));
    assert_true("amazons(\".\") < 1/3 and domineering(7, 8) < 1/3");
}

#[test]
fn an_impartial_game_beside_a_board_without_a_value_has_the_winning_moves_of_a_plain_list() {
    assert_true(
        "ruleset own(n); moves = [own(n - k) for k in [1, 3] if k <= n]; end
         all(winning_moves(p, side) == won and count_winning_moves(p, side) == len(won)
             for heap in [nim(19), kayles(40), subtraction(2..5)(30), subtraction([2, 6, 8])(33), cram(2, 4), own(7)]
             for g in [domineering(5, 6) + 1, partizan_subtraction([1, 2], [1, 2, 7], 40), -partizan_subtraction([1, 3], [2, 3], 33)]
             for side in [left, right] for p in [heap + g]
             for won in [{q for q in moves(p, side) if (if side == left then q >= 0 else q <= 0 end)}])",
    );
    assert_eq!(eval("count_winning_moves(kayles(20) + domineering(6, 6), left)").clean(), "18\n");
}

#[test]
fn an_impartial_variant_keeps_its_games_solver() {
    assert_true(&format!(
        "{BOARDS} ruleset shared(p); moves = [shared(q) for player in [left, right] for q in moves(p, player)]; end
         all(grundy(impartial_variant(b)) == grundy(shared(b)) for b in boards + [nogo(1, n) for n in 1..7] + [clobber(\"xoxxoxoo\")])"
    ));
}

#[test]
fn kayles_on_graphs_agrees_with_the_plain_rules() {
    assert_true(
        "seed(3)
         def parts(g) = [restrict(g, part) for part in components(g)]
         def without(g, gone) = parts(restrict(g, [u for u in vertices(g) if not u in gone]))
         ruleset node(g); moves = [sum(map(node, without(g, neighbors(g, u) + [u]))) for u in vertices(g)]; end
         ruleset arc(g); moves = [sum(map(arc, without(g, edge))) for edge in edges(g)]; end
         band(n) = graph(1..n, [[i, i + k] for k in 1..3 for i in 1..n - k if random(1, 2 * k - 1) == 1])
         some = graphs(5) + [band(n) for n in 14..26] + [cycle(n) for n in 3..20] + [path(n) for n in 1..20] + [grid_graph(2, 10)]
         all(outcome(node_kayles(g) + *) == outcome(value(node(g)) + *) and node_kayles(g) == node(g) and arc_kayles(g) == arc(g)
             for g in some + [graph(1..66, [[i, i + 1] for i in 1..59] + [[9 * k, 60 + k] for k in 1..6])])",
    );
}

#[test]
fn tables_answer_questions_in_any_order() {
    assert_true(
        "seed(4)
         ruleset bar(r)
           moves = [bar([if j >= i then min(r[j], k) else r[j] end for j in 1..len(r)]) for i in 1..len(r) for k in 0..r[i] - 1 if i + k > 1]
         end
         ruleset two(a, b); moves = [two(a - k * x, b - k * y) for [x, y] in [[1, 0], [0, 1], [1, 1]] for k in 1..a + b if k * x <= a and k * y <= b]; end
         shapes = [reverse(sort([random(1, 24 // h) for k in 1..h])) for h in [random(1, 12) for k in 1..60]]
         heaps = [[a, random(0, 400 // (a + 1))] for a in [random(0, 40) for k in 1..60]]
         all(chomp(r) == bar(r) for r in shapes) and all(wythoff(a, b) == two(a, b) for [a, b] in heaps)",
    );
}

#[test]
fn winning_moves_are_counted_as_they_are_listed() {
    assert_true(
        "heaps = [kayles(n) for n in 400..412] + [subtraction(3..40)(n) for n in 90..99]
         all(count_winning_moves(p + nim(k)) == len(winning_moves(p + nim(k))) for p in heaps for k in 0..2)",
    );
    assert_true(
        "all(count_winning_moves(p, misere = true) == len(winning_moves(p, misere = true)) for p in map(kayles, 400..412))",
    );
    assert_eq!(eval("count_winning_moves(kayles(10 ** 12), misere = true)").clean(), "83333333338\n");
}

/// Up to 100 free moves the graph of the sum is listed, and with small integers no claim is skipped.
#[test]
fn loopy_games_beside_large_numbers_fare_as_beside_small_ones() {
    assert_true(
        "games(n) = [{pass | n}, {n | pass}, a{n + 1 | {a | n - 2}}, a{{n | a} | {a | n}}, {n, pass | n + 3}, {pass | {n | -n}}]
         all(outcome(games(s * n)[k] - t * n + d) == outcome(games(s * 9)[k] - t * 9 + d)
             for n in [300, 10 ** 6] for k in 1..6 for s in [1, -1] for t in -2..2 for d in -3..3)",
    );
    assert_true(
        "loopy ruleset r(n, m); left = [r(n, m), n]; right = [r(n - 1, m) for k in 1..min(n - m, 1)] + [-n]; end
         all(outcome(r(152, 150) + t * 150 + d) == outcome(r(22, 20) + t * 20 + d) for t in -2..2 for d in -4..4)",
    );
    assert_eq!(eval("{pass | 10 ** 12}").clean(), "1000000000000under\n");
}

#[test]
fn who_wins_is_explained_where_no_value_is_in_reach() {
    let said = |position: &str| {
        eval(&format!("explain outcome({position})")).clean().split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert!(said("domineering(9, 9) - domineering(9, 9)").contains("copies each move"));
    assert!(said("domineering(20, 20) + 1000").contains("Right loses moving first: the stop of the rest outweighs"));
    assert!(said("clobber(\"xo\" * 20)").contains("Right wins moving first: a search"));
}

#[test]
fn no_board_matters_beside_endless_free_moves() {
    assert_eq!(eval("[outcome(g + domineering(9, 9)) for g in [on, off, dud]]").clean(), "[L, R, D]\n");
    assert_true(
        "all(outcome(g + cram(2, 3)) == outcome(g + value(cram(2, 3))) for g in [on, dud, over, upon, on & 0, 1 & 0])",
    );
}

#[test]
fn small_parts_as_forms_leave_the_misere_outcome_of_the_plain_rules() {
    assert_true(
        "ruleset whole(p); moves = [whole(q) for q in moves(p)]; end
         ruleset row(n); moves = [row(a) + row(n - k - a) for k in 1..2 for a in 0..n - k]; end
         ruleset turning(n); moves = [turning(a) + turning(n - 2 - a) for a in 0..n - 2] + [domineering(2, 2) for k in [n] if k == 3]; end
         parts = [cram(3, 4), cram(2, 5), sprouts(2), node_kayles(cycle(8)), row(6), kayles(5), nim(3), *, chomp(2, 3)]
         ruleset plain(p); left = [plain(q) for q in moves(p, left)]; right = [plain(q) for q in moves(p, right)]; end
         (all(misere_outcome(a + b) == misere_outcome(whole(a + b)) for a in parts for b in parts[5..9])
          and all(misere_outcome(a - b + cram(2, 2)) == misere_outcome(plain(a - b + cram(2, 2)))
                  for a in [turning(7), row(4), domineering(2, 3)] for b in [turning(5), row(3), cram(1, 5)])
          and all(misere_outcome(node_kayles(path(n))) == misere_outcome(octal(\"0.137\")(n)) for n in 1..50))",
    );
}

#[test]
fn a_partizan_heap_beside_a_game_has_the_outcome_of_the_plain_rules() {
    assert_true(
        "ruleset plain(a, b, n, g)
           left = [plain(a, b, n - k, g) for k in a if k <= n] + [plain(a, b, n, h) for h in left_options(g)]
           right = [plain(a, b, n - k, g) for k in b if k <= n] + [plain(a, b, n, h) for h in right_options(g)]
         end
         all(outcome(s * partizan_subtraction(a, b, n) + g) == outcome(s * plain(a, b, n, s * g))
             for [a, b] in [[[1, 3], [2, 3]], [[1, 4], [2, 3]], [[2], [2, 7]], [[], [5]], [[1, 2], [1, 2]]]
             for g in [*, *3, ^, -2, 3/4, +-2, {0 || 0 | -1}, -1 + *2] for n in 32..60 for s in [1, -1])",
    );
    assert_eq!(eval("outcome(partizan_subtraction([1, 2], [1, 2], 10 ** 30) + *)").clean(), "P\n");
}

#[test]
fn several_partizan_heaps_have_the_outcome_of_their_values() {
    assert_true(
        "heap = partizan_subtraction
         ruleset plain(p); left = [plain(q) for q in moves(p, left)]; right = [plain(q) for q in moves(p, right)]; end
         sums = [heap([1, 3], [2, 3], n) + s * heap([1, 4], [2, 3], m) + g for n in 32..34 for m in [5, 33, 34] for s in [1, -1]
                 for g in [0, *, -1, heap([2], [1, 2], 3)]]
         all(outcome(p) == outcome(plain(p)) for p in sums)",
    );
    let both = "[outcome(partizan_subtraction([1, 2], [1, 2], 10 ** 30) + partizan_subtraction([1], [1], n)) for n in [500, 501]]";
    assert_eq!(eval(both).clean(), "[N, P]\n");
}

#[test]
fn a_heap_beside_a_partizan_game_has_the_winning_moves_of_a_plain_list() {
    assert_true(
        "all(winning_moves(p, side) == won and count_winning_moves(p, side) == len(won)
             for heap in [nim(17), nim(20), kayles(30), subtraction([1, 2, 5])(40)] for side in [left, right]
             for g in [^, ^*, v*5, ^*19, +-1, 1/2, {0 | -1}, {*3 | -1}, {*2, *7 | v}] for p in [heap + g]
             for won in [{q for q in moves(p, side) if (if side == left then value(q) >= 0 else value(q) <= 0 end)}])",
    );
    let huge = "p = nim(10 ** 30) + ^; [count_winning_moves(p, left) - 10 ** 30, winning_moves(p, right)]";
    assert_eq!(eval(huge).clean(), "[-1, {}]\n");
    // Up is confused with star alone, so Left wins by every move but those to a star.
    assert_true(
        "n = 10 ** 9; count_winning_moves(kayles(n) + ^, left) + count_winning_moves(kayles(n) + *, left) == n",
    );
}
