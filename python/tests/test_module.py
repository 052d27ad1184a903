import contextlib
import copy
import doctest
import inspect
import itertools
import pickle
import subprocess
import sys
import warnings
from fractions import Fraction
from pathlib import Path

import networkx
import numpy
import pandas
import pytest

import cgt_lang as cgt

PROJECT = Path(__file__).parents[2]


@pytest.fixture
def session():
    return cgt.Session()


def test_the_manual_is_true():
    results = doctest.testfile(str(PROJECT / "docs/python.md"), module_relative=False, optionflags=doctest.ELLIPSIS)
    assert results.attempted > 20 and results.failed == 0


@pytest.mark.parametrize(
    "code, expected",
    [
        ("{0 | }", 1),
        ("-2 ** 200", -(2**200)),
        ("2 ** 63", 2**63),
        ("-1/3", Fraction(-1, 3)),
        ("^ > 0", True),
        ('"é↑"', "é↑"),
        ("[1, [1/2], []]", [1, [Fraction(1, 2)], []]),
        ("{[1, [2]], {3}}", {(1, (2,)), frozenset({3})}),
        ('dict([[[1], "a"]])', {(1,): "a"}),
        ("1..7 by 2", range(1, 8, 2)),
        ("5..1 by -1", range(5, 0, -1)),
    ],
)
def test_plain_values_are_pythons_own_both_ways(session, code, expected):
    value = session.eval(code)
    assert value == expected and type(value) is type(expected)
    session["given"] = expected
    assert session.eval(f"given == ({code})") is True


def test_eval_gives_the_last_value_or_none(session):
    assert session.eval("1; 2; x = 3") == 2
    assert session.eval("y = 4") is None
    assert session.variables() == ["ans", "x", "y"] and "x" in session
    with pytest.raises(KeyError):
        session["z"]


def test_games_have_arithmetic_and_a_partial_order(session):
    up, star = session.eval("[^, *]")
    assert str(up + up + star) == "^^*" and str(Fraction(1, 2) - up) == "1/2v" and str(3 * -up) == "v3"
    assert star + star == 0 and 0 < up < Fraction(1, 1000)
    assert not (star <= 0 or star >= 0 or star == 0) and star.is_confused_with(0)
    assert up != "up" and up != None and up != 0.5 and up != print  # noqa: E711
    assert len({up, session.eval("{0 | *}"), cgt.eval("^"), star}) == 2


def test_positions_are_lazy_and_distinct_in_sets():
    huge = cgt.domineering(12, 12)
    assert repr(huge) == "domineering(12, 12)" and "image/svg+xml" in huge._repr_mimebundle_()
    assert len(cgt.nim(3, 5, 7).winning_moves()) == 3
    assert len({(cgt.nim(1) + cgt.cram(2, 2)).key, (cgt.cram(2, 2) + cgt.nim(1)).key, cgt.nim(1).key}) == 2
    assert str(cgt.domineering(2, 2)) == "+-1" and cgt.domineering(1, 2) == -1


@pytest.mark.parametrize(
    "code",
    [
        "^*3",
        "{2 || 1 | 0}",
        "chomp(2, 3) + nim(2) - cram(2, 2)",
        "over",
        "omega + 1",
        "*omega",
        "N",
        "path(3)",
        "kayles",
    ],
)
def test_values_pickle_into_another_process_and_mix_between_sessions(session, code):
    value = session.eval(code)
    for again in (pickle.loads(pickle.dumps(value)), copy.deepcopy(value), cgt.Session().list([value])[0]):
        assert again == value and repr(again) == repr(value)
        assert hash(getattr(again, "key", again)) == hash(getattr(value, "key", value))
    script = "import pickle, sys; print(repr(pickle.load(sys.stdin.buffer)))"
    printed = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(value), capture_output=True).stdout
    assert printed.decode().strip() == repr(value)


def test_a_pickle_of_format_one_still_opens():
    """The fixture is never to be written again: it stands for the pickles that people have kept."""
    kept = (PROJECT / "python/tests/format-1.pickle").read_bytes()
    for moves, names, position, game, nested in (pickle.loads(kept), pickle._loads(kept)):
        assert len(moves) == 3 and cgt.winning_moves(cgt.nim(3, 5, 7)) == moves
        assert names[cgt.nim(1, 2).key] == "a" and names[cgt.nim(3).key] == "b"
        assert position == cgt.eval("{2|-1/2}") and repr(position) == "domineering(2, 3)" and str(game) == "^*"
        assert nested == cgt.eval("{dict([[1, ^]])}")
        with pytest.raises(TypeError, match="unhashable"):
            hash(position)


def test_what_is_equal_has_one_hash_or_none(session):
    things = session.eval(
        """[0, 1, *2, *[0], *[2], *[[2]], nim(2), kayles, octal("0.77"), genus(kayles(5)), "4^146", "4^1464", "*2#",
        "bc", compact(*[[2]]), misere_quotient(kayles)(2, 5), misere_quotient(kayles)(0),
        dud, on + off, omega, inf, N, path(2)]"""
    )
    for a, b in itertools.product(things, repeat=2):
        with contextlib.suppress(TypeError, cgt.Error):
            assert a != b or hash(a) == hash(b), (a, b)
    assert things[9] == "4^146" and things[4] == session.eval("*2") and things[8] == cgt.octal("0.770")
    with pytest.raises(cgt.Error, match=r"form\("):
        assert things[4] == session.eval("*1 + *3")
    heaps = pandas.Series([cgt.kayles(n) for n in range(40)])
    with pytest.raises(TypeError, match="unhashable"):
        set(heaps)
    assert heaps.map(cgt.value).nunique() == 9 and heaps.map(lambda heap: heap.key).nunique() == 40


def test_sets_and_maps_hold_positions_apart(session):
    moves = cgt.nim(3, 5, 7).winning_moves()
    assert cgt.nim(2, 5, 7) in moves and cgt.nim(1, 1) not in moves and all(move == 0 for move in moves)
    assert (
        moves == cgt.PositionSet([*moves, *moves]) == {move.key for move in moves} == pickle.loads(pickle.dumps(moves))
    )
    assert len(moves | cgt.nim(1, 1).moves()) == 4 and cgt.len(moves) == 3 and cgt.grundy(cgt.nim(2).key) == 2
    names = session.eval('dict([[nim(1, 2), "a"], [nim(3), "b"]])')
    assert names[cgt.nim(2, 1)] == "a" and cgt.get(names, cgt.nim(3), 0) == "b" and cgt.nim(0, 4) not in names
    assert len(session.eval("{[nim(1, 2)], [nim(3)], {nim(3)}}")) == 3


def test_a_reduced_value_never_stands_in_for_a_form(session):
    two, three = cgt.eval("[*2, *3]")
    cgt.eval("G = *2 + *2")
    reduced = [two + two, two + three, -(two + two) + 1, cgt.sum([two, two]), cgt.eval("G"), cgt.eval("[{*2|*2}]")[0]]
    reduced += [cgt.eval("{-1/4|1} + 1/2"), pickle.loads(pickle.dumps(two + three)), session.eval("*2 + *2 + nim(1)")]
    reduced += [two + two + Fraction(1, 2), two + two - Fraction(1, 2)]
    for game in reduced:
        rules = cgt.ruleset(lambda n, game=game: [game], name="lone")
        for position in (cgt.nim(1) + game, rules(0)):
            with pytest.raises(cgt.Error, match=r"form\("):
                position.misere_outcome()
    assert reduced[0] == 0 and repr(reduced[6]) == "Fraction(1, 2)" and isinstance(reduced[0], int)
    assert (cgt.form(two) + two + cgt.nim(1)).misere_outcome() == cgt.N == cgt.misere_outcome(cgt.value(two + two))
    assert (
        sum([cgt.nim(2), two]).misere_outcome() == cgt.P == cgt.ruleset(lambda n: [0], name="last")(0).misere_outcome()
    )


def test_a_name_never_takes_another_meaning_in_another_session(session):
    other = cgt.Session()
    session.eval("ruleset chomp(a, b); moves = []; end")
    assert session.grundy(other.chomp(2, 2)) == 2
    own = session.eval("chomp(2, 2)")
    assert pickle.loads(pickle.dumps(own)).grundy() == 0
    assert other.grundy(own) == 0 and other.eval("grundy(chomp(2, 2))") == 2
    with pytest.raises(TypeError, match="ruleset in Python"):
        other.grundy(session.ruleset(lambda n: [], name="stuck")(1))
    session.reset()
    with pytest.raises(cgt.Error, match="reset"):
        str(own)


def test_held_values_outlive_the_tidying_of_memory():
    session = cgt.Session(max_memory=30 << 20)
    kept = session.eval("{7 || 3, ^ | -1/2}")
    text = str(kept)
    for size in range(3000):
        session.eval(f"sum([{{{size} + i || i | -i}} for i in 1..4])")
    assert str(kept) == text and kept - kept == 0


def test_every_built_in_is_a_function_and_a_method_with_its_help(session):
    names = [line[5:].split("(")[0] for line in (PROJECT / "docs/functions.md").open() if line.startswith("### `")]
    assert len(names) > 200
    for name in names:
        for owner in (cgt, session, cgt.Game):
            assert getattr(owner, name).__doc__.startswith(f"{name}("), name
    assert str(inspect.signature(session.max)) == "(*values, key=None)"
    session.eval("grundy = 5")
    assert session.grundy(session.nim(2)) == 2 and cgt.random(from_=3, to=3) == 3
    assert cgt.nim(1, 1).outcome(misere=True) == cgt.N


def test_functions_of_either_language_are_arguments(session):
    assert cgt.period(cgt.kayles) == session.period(session.kayles) == 12
    with pytest.warns(cgt.Doubt, match="not proved"):
        assert cgt.period(lambda n: n % 3) == 3
    assert cgt.sort([3, 1, 2], key=lambda n: -n) == [3, 2, 1]


def test_a_value_has_its_working():
    assert "nim sum" in str(cgt.nim(3, 4).working())
    assert "last move loses" in f"{cgt.working(cgt.nim(1, 1), misere=True):>1}"


def test_a_star_import_leaves_pythons_own_names():
    names = {}
    exec("from cgt_lang import *", names)
    assert "domineering" in names and not {"sum", "print", "eval"} & names.keys()


def test_the_stubs_are_current():
    sys.path.append(str(PROJECT / "python"))
    from stubs import stubs

    for name, text in stubs().items():
        assert (Path(cgt.__file__).parent / name).read_text(encoding="utf-8") == text, "run python/stubs.py"


def test_networkx_numpy_and_pandas_fit_in():
    assert cgt.snort(networkx.grid_2d_graph(2, 3)) == cgt.snort(cgt.grid_graph(2, 3))
    assert cgt.geography(networkx.DiGraph([(1, 2), (2, 3), (1, 3)]), 1).grundy() == 2
    assert cgt.guess([n * n for n in range(20)])(10**10) == 10**20
    assert cgt.node_kayles(networkx.empty_graph(3)).grundy() == 1
    assert (
        cgt.nim(
            numpy.array([3, 4]),
        ).grundy()
        == cgt.nim(numpy.int64(7)).grundy()
    )
    frame = pandas.DataFrame(cgt.table(lambda a, b: cgt.nim(a, b), [1, 2], [1, 2, 3], corner="a")).set_index("a")
    assert frame.map(str).to_dict("list") == {1: ["0", "*3"], 2: ["*3", "0"], 3: ["*2", "*"]}
    plain = pandas.DataFrame({"n": [1, 2], "value": cgt.eval("[^, 1/2]")})
    assert cgt.table(plain).rows() == plain.to_dict("records")
    assert cgt.table(plain.set_index("n")).rows() == plain.to_dict("records")


@pytest.mark.parametrize("thing", [0.5, object(), b"x", networkx.MultiGraph([(1, 2)])])
def test_what_has_no_exact_value_is_refused(thing):
    with pytest.raises(TypeError):
        cgt.str(thing)


def test_endless_or_ambiguous_collections_are_refused(session):
    endless = []
    endless.append(endless)
    with pytest.raises(ValueError, match="holds itself"):
        cgt.len(endless)
    with pytest.raises(ValueError, match="apart"):
        session.eval("{1, true}")
    deep = session.eval("x = []; for i in 1..100000 do x = [x] end; x")
    assert session.eval("x == x") and cgt.len(deep) == 1


def test_errors_carry_their_reports(session, capsys):
    with pytest.raises(cgt.Error) as caught:
        session.eval("x = 1\nprint(x); grundi(2)")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.message, error.line, error.column) == ("`grundi` is not defined", 2, 11)
    assert "grundy" in error.help and "^^^^^^" in str(error) and capsys.readouterr().out == "1\n"
    with pytest.raises(cgt.CheckError, match="too small"):
        session.eval("check {0|1} == 1/4")
    with warnings.catch_warnings(), pytest.raises(cgt.Doubt):
        warnings.simplefilter("error")
        session.eval("2^10")
    assert session["x"] == 1


def test_values_draw_themselves(session):
    for code, kind in [("^*", "text/latex"), ("tree(^)", "image/svg+xml"), ('table([["<b>"]])', "text/html")]:
        bundle = session.eval(code)._repr_mimebundle_()
        assert bundle.keys() == {"text/plain", kind} and "<b>" not in bundle[kind]
