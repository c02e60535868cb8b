"""The watchdog interrupts the call that is at fault, and no other."""

import hashlib
import re
import subprocess
import sys
import sysconfig
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest

from parlour.engine.play import watchdog
from parlour.engine.play.watchdog import Asleep, Hoarding, Runaway, entry, is_an_entry, watched
from parlour.games.tictactoe import game as tictactoe
from parlour.hall.dispatch import thinkers
from parlour.hall.hall import Hall
from parlour.hall.settings import InvalidSettings, Settings

PATIENCE = 0.15


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE", PATIENCE)
    monkeypatch.setattr(watchdog, "_offenders", {})


def compute(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        pass


@entry
def call(work, *arguments):
    return work(*arguments)


def served(work, *arguments):
    with watched(is_an_entry):
        return call(work, *arguments)


def in_a_thread(work, *arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(served, work, *arguments).result()


@contextmanager
def beside(work, threads):
    def repeat():
        while not done.is_set():
            work()

    done = threading.Event()
    with ThreadPoolExecutor(threads) as pool:
        try:
            for _ in range(threads):
                pool.submit(repeat)
            yield
        finally:
            done.set()


def hash_a_password():
    hashlib.pbkdf2_hmac("sha256", b"password", b"salt", 20_000)


@pytest.mark.parametrize("run", [served, in_a_thread])
@pytest.mark.parametrize("other_work", [hash_a_password, lambda: sum(range(1000))])
def test_other_threads_neither_count_against_a_call_nor_make_it_seem_asleep(run, other_work):
    with beside(other_work, threads=5):
        run(compute, PATIENCE / 3)


@pytest.mark.parametrize("run", [served, in_a_thread])
def test_a_loop_is_interrupted_on_any_thread(run):
    with pytest.raises(Runaway, match="ran too long"):
        run(compute, 30)


def test_a_sleep_is_interrupted_though_other_threads_are_busy():
    with beside(hash_a_password, threads=1), pytest.raises(Asleep):
        served(time.sleep, 30)


def test_the_main_thread_looks_at_itself(monkeypatch):
    monkeypatch.delattr(sys, "_current_frames")
    with pytest.raises(Runaway):
        served(re.match, "(a+)+b", "a" * 30)
    with pytest.raises(Asleep):
        served(time.sleep, 30)


def test_a_loop_that_swallows_the_interruption_is_interrupted_again():
    def stubborn():
        for _ in range(3):
            try:  # noqa: SIM105
                compute(30)
            except BaseException:
                pass

    with pytest.raises(Runaway):
        served(stubborn)


HOARDS = """
import resource, threading, time
from parlour.engine.play import watchdog

def hoard():
    for _ in range(25):
        kept.append(b"x" * 2**21)
        time.sleep(0.02)

def wait_for_a_hoarder():
    (other := threading.Thread(target=hoard)).start()
    other.join()

watchdog.MOST_BYTES = 2**24
kept = [b"x" * 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss]  # The peak is inherited.
with watchdog.watched(lambda frame: frame.f_code.co_name in ("hoard", "wait_for_a_hoarder")):
    wait_for_a_hoarder()
    print("innocent")
    hoard()
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux counts page faults by thread.")
def test_only_a_calls_own_memory_counts():
    done = subprocess.run([sys.executable, "-c", HOARDS], capture_output=True, text=True)
    assert done.stdout == "innocent\n" and Hoarding.__name__ in done.stderr


def test_a_call_that_loops_within_a_step_takes_the_blame_alone():
    def step():
        compute(PATIENCE / 3)
        with pytest.raises(Runaway):
            call(compute, 30)
        compute(PATIENCE / 2)
        return "went on"

    assert served(step) == "went on"


@pytest.mark.parametrize("seconds", [0.001, PATIENCE / 2])
def test_a_step_that_loops_over_sound_calls_takes_the_blame_alone(seconds):
    @entry
    def sound():
        try:
            compute(seconds)
        except Runaway:
            pytest.fail("The sound call was interrupted.")

    def step():
        for _ in range(int(30 / seconds)):
            sound()

    tracer = sys.gettrace()
    with pytest.raises(Runaway):
        served(step)
    assert sys.gettrace() in (None, tracer)


def test_a_step_that_loops_over_calls_that_loop_is_interrupted_too():
    def caught():
        with suppress(Runaway):
            call(compute, 30)

    def step():
        for _ in range(10):
            caught()

    with pytest.raises(Runaway):
        served(step)


@pytest.mark.parametrize("work", ["pass", "call(compute, 0.001)"])
def test_a_loop_in_our_own_code_is_not_held_against_the_framework_around_it(work):
    def framework():
        exec(compile(f"for _ in range(10**10): {work}", watchdog.__file__, "exec"))

    with pytest.raises(Runaway):
        served(framework)
    assert not watchdog._offenders


def test_a_function_that_ran_away_gets_less_patience(monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE", 0.5)
    monkeypatch.setattr(watchdog, "SHORT_PATIENCE", 0.05)
    for seconds in (30, 0.45):
        with pytest.raises(Runaway):
            served(compute, seconds)


async def test_a_bot_gets_its_seconds_and_no_more_than_the_patience_beyond(monkeypatch):
    def bot(turn):
        compute(thinks)
        return turn.legal[0]

    monkeypatch.setattr(thinkers, "load", lambda *_: bot)
    match, _ = tictactoe.start()
    thinks = seconds = 2.5 * PATIENCE
    assert await thinkers.think_in_a_thread(match, 0, "bot", seconds) == {"type": "mark", "cell": 0}
    thinks = 30
    with pytest.raises(thinkers.CutShort, match="ran too long"):
        await thinkers.think_in_a_thread(match, 0, "bot", 0.01)


async def test_nothing_is_served_on_a_free_threaded_python(monkeypatch, tmp_path):
    monkeypatch.setitem(sysconfig.get_config_vars(), "Py_GIL_DISABLED", 1)
    with pytest.raises(InvalidSettings, match="free-threaded"):
        async with Hall.open(Settings(db=str(tmp_path / "parlour.db"))):
            pass
    assert not [*tmp_path.iterdir()]


BUSY = """
import gc, threading, time
from parlour.engine.play import watchdog

def give_way(phase, info):
    # As a finalizer may.
    if threading.current_thread().name == "parlour-watchdog":
        time.sleep(0.001)

def dive(depth):
    return dive(depth - 1) if depth else sum(range(500))

def swap(depth, a=(), b=(), c=()):
    return swap(depth - 1) if depth else sum(range(500))

gc.callbacks.append(give_way)
gc.set_threshold(3)
ends = time.monotonic() + 1

def work():
    with watchdog.watched():
        while time.monotonic() < ends:
            dive(30), swap(40)

threading.Thread(target=work).start()
"""


@pytest.mark.slow
def test_a_collection_while_it_reads_the_stack_corrupts_nothing():
    done = subprocess.run([sys.executable, "-c", BUSY], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
