import pickle
from fractions import Fraction

import pytest

import cgt_lang as cgt


@pytest.fixture
def session():
    return cgt.Session()


def test_an_impartial_ruleset_splits_into_sums(session):
    @session.ruleset
    def pins(n):
        """Kayles again."""
        for taken in (1, 2):
            yield from (pins(k) + pins(n - taken - k) for k in range(n - taken + 1))

    assert [pins(n).grundy() for n in range(40)] == [cgt.kayles(n).grundy() for n in range(40)]
    assert pins(5).misere_outcome() == cgt.kayles(5).misere_outcome()
    assert session.eval("pins(7) ^ pins(1)") == cgt.eval("*3") and pins.__doc__ == "Kayles again."
    assert repr(pickle.loads(pickle.dumps(pins(n=3)))) == "pins(3)"


def test_a_partizan_ruleset_gets_its_arguments_as_they_were_given(session):
    @session.ruleset(partizan=True)
    def dominoes(cells):
        def options(down, across):
            pairs = [{(r, c), (r + down, c + across)} for r, c in cells]
            return [dominoes(cells - pair) for pair in pairs if pair <= cells]

        return options(1, 0), options(0, 1)

    assert dominoes(frozenset((r, c) for r in range(3) for c in range(4))) == cgt.domineering(3, 4)


def test_moves_have_names_and_play_may_loop(session):
    @session.ruleset(loopy=True)
    def wait(n):
        return {"pass": wait(n), **({"take": wait(n - 1)} if n else {})} if n else {}

    assert wait(2).outcome() == cgt.D and set(wait(1).named_moves()) == {"pass", "take"}


def test_long_play_and_searches_inside_the_rules_work(session):
    @session.ruleset
    def countdown(n):
        assert n > 5 or cgt.nim(n).grundy() == session.nim(n).grundy() == n
        return [countdown(n - 1)] if n else []

    assert countdown(30001).outcome() == cgt.N


def test_a_python_function_inside_compiled_rules_is_called_in_its_own_session(session):
    session["order"] = lambda k: session.abs(k)
    session.eval(
        "ruleset down(a, b); moves = [down(k, b) for k in map(order, 0..a - 1)] + [down(a, k) for k in 0..b - 1]; end"
    )
    assert session.eval("grundy(down(50, 41))") == 50 ^ 41


def test_an_exception_in_the_rules_is_raised_as_it_is_and_nothing_wrong_is_kept(session):
    broken = True

    @session.ruleset
    def heap(n):
        if n == 2 and broken:
            raise ZeroDivisionError("mine")
        return [heap(k) for k in range(n)]

    with pytest.raises(ZeroDivisionError, match="mine"):
        heap(5).grundy()
    broken = False
    assert heap(5).grundy() == 5


@pytest.mark.parametrize(
    "rules, advice",
    [(lambda n: None, "list of options"), (lambda n: ([], []), "partizan=True"), (lambda n: [0.5], "exact")],
)
def test_slips_in_the_rules_get_advice(session, rules, advice):
    with pytest.raises(TypeError, match=advice):
        session.ruleset(rules, name="slip")(1).grundy()


def test_rules_that_loop_or_meddle_are_errors(session):
    stuck = session.ruleset(lambda n: [stuck(n)], name="stuck")
    with pytest.raises(cgt.Error, match="loop"):
        stuck(1).grundy()
    with pytest.raises(RuntimeError, match="middle of a statement"):
        session.ruleset(lambda n: session.reset(), name="meddling")(1).grundy()


def test_positions_that_rules_make_again_keep_their_arguments_apart():
    session, seen = cgt.Session(), []

    @session.ruleset
    def kinds(x):
        if x == "start":
            return [kinds(given) for given in (1, True, (1,), (True,), "1", 1, True)]
        seen.append(repr(x))
        return []

    assert kinds("start").grundy() == 1
    assert seen == ["1", "True", "(1,)", "(True,)", "'1'"]


def test_sums_that_rules_make_are_positions_like_any_other():
    session, kept = cgt.Session(), []

    @session.ruleset
    def row(n):
        kept[:] = [row(a) + row(n - k - a) + row(0) for k in (1, 2) for a in range(n - k + 1)] or kept
        return kept if n else []

    assert [row(n).grundy() for n in range(12)] == [session.kayles(n).grundy() for n in range(12)]
    assert repr(kept[-1]) == "row(9) + row(0) + row(0)"
    assert kept[-1].kind == "position"


def test_a_profile_has_lines_and_positions():
    table = cgt.Session().profile("ruleset r(n); moves = [r(k) for k in 0..n - 1]; end\ngrundy(r(300))")
    assert "<eval>:1" in table
    assert table.endswith("301  r")


def test_rules_may_mix_sums_values_and_other_games(session):
    @session.ruleset
    def mixed(n):
        return [sum(mixed(k) for k in range(n)), mixed(n - 1) + session.kayles(n), session.eval("*2")] if n else []

    session.eval(
        "ruleset same(n)\n"
        "moves = if n == 0 then [] else [sum([same(k) for k in 0..n - 1]), same(n - 1) + kayles(n), *2] end\nend"
    )
    for question in ("grundy", "outcome", "misere_outcome", "formal_birthday"):
        assert session.eval(f"[{question}(mixed(n)) == {question}(same(n)) for n in 0..3]") == [True] * 4
    assert session.eval("grundy(mixed(n = 20)) == grundy(same(20))")


def test_lists_tuples_and_sets_come_back_just_as_they_were_given(session):
    given = [
        (9,),
        [2, 1],
        [(0, 0), (0, 1)],
        ((1, 2), [3]),
        {"a": (1,), "b": [2]},
        [{1, 2}, frozenset({3}), {(4, 5)}],
        frozenset({(6,)}),
    ]
    seen = []

    @session.ruleset
    def echo(x):
        seen.append(x)
        return [echo(it) for it in given] if x == "all" else []

    assert [echo(it).grundy() for it in given[:3]] == [0] * 3 and echo("all").grundy() == 1
    assert repr(seen) == repr([*given[:3], "all", *given[3:]])


def test_a_scoring_ruleset_has_the_scores_of_the_same_rules_in_cgt():
    session = cgt.Session()
    session.eval("""scoring ruleset model(n)
      final = [n, 1/3]
      left = [model(n - k).scores(k) for k in [2, 3] if k <= n]
      right = [(model(n - 4) + model(1)).scores(1).again for _ in 1..min(n // 4, 1)] + [model(k) - 1 for k in 2..n - 1]
    end""")

    @session.ruleset(partizan=True, scoring=True, final=lambda n: [n, Fraction(1, 3)])
    def own(n):
        rights = [(own(n - 4) + own(1)).scores(1).again()] if n >= 4 else []
        return {f"take {k}": own(n - k).scores(k) for k in (2, 3) if k <= n}, rights + [own(k) - 1 for k in range(2, n)]

    for n in range(12):
        model = session["model"](n)
        assert (own(n).left_score(), (own(n) - own(3)).right_score()) == (
            model.left_score(),
            (model - session["model"](3)).right_score(),
        )
    assert list(own(2).named_best_moves(cgt.left)) == ["take 2"]


def test_scoring_games_pickle_and_are_compared_only_if_guaranteed():
    game = cgt.eval("scoring({atom(-5) | {{-1 | 1} | 3}})")
    assert pickle.loads(pickle.dumps(game)) == game
    assert pickle.loads(pickle.dumps(cgt.dots_and_boxes(2, 2) + 1)).left_score() == 3
    with pytest.raises(cgt.Error, match="guaranteed"):
        _ = game == cgt.eval("scoring({atom(6) | 5})")


def test_misere_forms_and_kos_pickle():
    form = cgt.domineering(3, 3).misere_form("dead_ending")
    assert pickle.loads(pickle.dumps(form)) == form
    assert (form + form.distinguisher(0)).misere_outcome() != form.distinguisher(0).misere_outcome()
    ko = pickle.loads(pickle.dumps(cgt.eval("form(a{12 | {a | b{{12 | b} | 0}}})")))
    assert (ko.mean(), ko.mean(komaster=cgt.right)) == (12, 9)
