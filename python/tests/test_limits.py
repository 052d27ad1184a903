import itertools
import multiprocessing
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest

import cgt_lang as cgt

HARD = "outcome(domineering(11, 11))"


@pytest.mark.parametrize("code", [HARD, "while true do end"])
def test_ctrl_c_interrupts_and_keeps_the_variables(code):
    session = cgt.Session()
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        session.eval(f"G = ^; {code}")
    assert str(session["G"] + session["G"]) == "^^"


def test_other_threads_run_during_a_search_and_can_stop_it():
    session = cgt.Session()
    with ThreadPoolExecutor() as pool:
        search = pool.submit(session.eval, HARD)
        while not search.done():
            time.sleep(0.1)
            session.interrupt()
    assert isinstance(search.exception(), cgt.Interrupted) and session.eval("1 + 1") == 2


def test_the_process_survives_a_limit_on_its_addresses():
    script = """
import resource, cgt_lang
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
for code in ["x = [1]; for i in 1..90 do x = [x, x] end; x", "x = [1]; while true do x = x + x end"]:
    try:
        cgt_lang.Session().eval(code)
    except cgt_lang.LimitError:
        print("refused")
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "refused\n" * 2


def test_threads_take_turns_at_one_session():
    session = cgt.Session()
    session["total"] = 0
    threads = [threading.Thread(target=lambda: [session.eval("total += 1") for _ in range(300)]) for _ in range(4)]
    for action in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            action(thread)
    assert session["total"] == 1200


def test_only_the_sessions_own_memory_counts():
    session, other = cgt.Session(max_memory=20 << 20), cgt.Session()
    ballast = bytearray(b"x" * (100 << 20))
    other.eval("big = list(1..5000000)")
    for _ in range(30):
        assert len(session.eval("list(1..100000)")) == 100000
        session["given"] = list(range(100000))
    with pytest.raises(cgt.LimitError):
        session.eval("x = list(1..5000000)")
    assert ballast


@pytest.mark.parametrize(
    "code",
    [
        "f(n) = 1 + f(n + 1); f(0)",
        "(" * 100000,
        "x = [1]; while true do x = x + x end",
        "x = [1]; for i in 1..90 do x = [x, x] end; x",
        "2 ** 2 ** 40",
        HARD,
    ],
    ids=lambda code: code[:20],
)
def test_a_scripts_fault_is_only_an_exception(code):
    session = cgt.Session(timeout=2, max_memory=200 << 20)
    with pytest.raises(cgt.Error):
        session.eval(code)
    assert session.eval("* + *") == 0


def test_an_argument_is_read_within_the_limits():
    session, doubled = cgt.Session(max_memory=100 << 20), [0]
    for _ in range(60):
        doubled = [doubled, doubled]
    assert session.len([[0] * 1000] * 200000) == 200000 and session.len(doubled) == 2
    for huge in (itertools.count(), [0] * 10**7, numpy.broadcast_to(0, (10**6, 10**6)), "x" * 10**8):
        with pytest.raises(cgt.LimitError, match="memory"):
            session.len(huge)
    with pytest.raises(cgt.LimitError, match="time limit"):
        cgt.Session(timeout=0.05).len(itertools.count())


def in_child(work):
    context = multiprocessing.get_context("fork")
    answers = context.SimpleQueue()

    def report():
        try:
            answers.put(work())
        except Exception as error:
            answers.put(type(error))

    context.Process(target=report).start()
    return answers.get()


@pytest.mark.parametrize("timeout, expected", [(0.2, cgt.LimitError), (None, RuntimeError)])
def test_no_wait_for_a_session_is_endless(timeout, expected):
    sessions, meeting = [cgt.Session(timeout=timeout) for _ in range(2)], threading.Barrier(2)

    def cross(own):
        return sessions[own].map(lambda _: (meeting.wait(), sessions[1 - own].eval("1"))[1], [0])

    with ThreadPoolExecutor() as pool:
        assert expected in {type(crossing.exception()) for crossing in [pool.submit(cross, own) for own in (0, 1)]}
        held = pool.submit(sessions[0].map, lambda _: (meeting.wait(), meeting.wait()), [0])
        meeting.wait()
        assert in_child(lambda: sessions[0].eval("1")) is expected
        meeting.wait()
        held.exception()


def test_forked_workers_draw_their_own_numbers_unless_seeded():
    session = cgt.Session()
    session.random(10)
    assert len({in_child(lambda: session.random(10**18)) for _ in range(3)} | {session.random(10**18)}) == 4
    session.seed(1)
    assert in_child(lambda: session.random(10**18)) == session.random(10**18)
