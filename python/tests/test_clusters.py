"""Rules written in cgt travel with their positions and functions."""

import multiprocessing
import os
import pickle
import signal
from concurrent.futures import ProcessPoolExecutor

import networkx
import pytest
from distributed import Client, LocalCluster

import cgt_lang as cgt

RULES = """
steps = [1, 3, 4]
def taker(amounts) = n -> [n - k
    for k in amounts if k <= n]
less = taker(steps)
ruleset odd(n); moves = [even(m) for m in less(n)]; end
ruleset even(n, f = less); moves = [odd(a) + odd(m - a) for m in f(n) for a in 0..m // 2]; end
worth(n) = grundy(odd(n))
"""


@pytest.fixture
def session():
    session = cgt.Session()
    session.eval(RULES)
    return session


def test_a_pool_maps_over_positions_and_functions(session):
    positions = [session["odd"](n) for n in range(40)]
    expected = [position.grundy() for position in positions]
    with ProcessPoolExecutor(2, mp_context=multiprocessing.get_context("spawn")) as pool:
        assert list(pool.map(cgt.grundy, positions)) == expected == list(pool.map(session["worth"], range(40)))
        assert pool.submit(cgt.eval, "guess(n -> n * n)").result()(12) == 144
        assert cgt.PositionSet(pool.submit(cgt.moves, positions[9]).result()) == positions[9].moves()


def test_a_dask_cluster_outlives_a_worker(session):
    heaps = range(300, 400)
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster, Client(cluster) as client:
        victim = min(client.run(os.getpid).values())
        futures = client.map(cgt.grundy, [session["odd"](n) for n in heaps]) + client.map(session["worth"], heaps)
        futures[0].result()
        os.kill(victim, signal.SIGKILL)
        assert client.gather(futures) == [session["worth"](n) for n in heaps] * 2


def test_rules_that_arrive_apart_are_the_same_rules_and_touch_no_variable(session):
    other = cgt.Session()
    other.eval("steps = [2]; odd = 5")
    odd, even = (other.list([session.eval(code)])[0] for code in ("odd(9)", "even(8)"))
    assert repr(odd) == "odd(9)" and odd.grundy() == session["worth"](9)
    assert even.key in {move.key for move in odd.moves()}
    assert other.eval("[steps, odd]") == [[2], 5] and "less" not in other


def test_a_pickle_keeps_the_rules_as_they_were(session):
    position, values = session.eval("odd(30)"), session.eval("map(worth, 0..30)")
    kept = pickle.dumps([position, session["worth"]])
    assert pickle.loads(kept)[0].key == position.key
    session.eval("less = taker([1]); k = show(1)")
    again, worth = pickle.loads(kept)
    assert again.grundy() == values[30] and [*map(worth, range(31))] == values != session.eval("map(worth, 0..30)")
    assert len(pickle.dumps([session["odd"](n) for n in range(100)])) < 100 * 150


def test_what_cannot_travel_says_why(session):
    session.eval("picture = show(1); def f(n) = picture; old = odd(3); ruleset odd(n); moves = []; end")
    with pytest.raises(pickle.PicklingError, match="`f` reads `picture`"):
        pickle.dumps(session["f"])
    with pytest.raises(pickle.PicklingError, match="redefined"):
        pickle.dumps(session["old"])


def test_a_large_heat_map_shows_in_a_notebook():
    assert "<image" in cgt.eval("heatmap((a, b) -> a * b % 7, 0..599, 0..599)")._repr_mimebundle_()["image/svg+xml"]


def test_a_session_uses_a_cache(session, tmp_path):
    session.use_cache(tmp_path)
    value = session.eval("worth(400)")
    other = cgt.Session()
    other.use_cache(str(tmp_path), size=2**24)
    other.eval(RULES)
    assert "odd" not in other.profile("x = worth(400)").partition("positions")[2] and other["x"] == value
    with pytest.raises(OSError, match="that is a file"):
        other.use_cache(__file__)


@pytest.mark.parametrize("graph", [networkx.grid_2d_graph(2, 3), networkx.DiGraph([("a", "b"), ("b", "a"), (1, "a")])])
def test_graphs_come_back_from_networkx_as_they_went(session, graph):
    graph.add_node(7)
    session["g"] = graph
    assert networkx.utils.graphs_equal(session["g"].to_networkx(), graph)
    with pytest.raises(TypeError, match="graph"):
        cgt.nim(1).to_networkx()
