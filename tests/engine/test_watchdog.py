"""The watchdog reads another thread's stack without harm."""

import subprocess
import sys

import pytest

BUSY = """
import gc, threading, time
from parlour.engine.play import watchdog

def give_way(phase, info):
    # As a finalizer may.
    if threading.current_thread() is not threading.main_thread():
        time.sleep(0.001)

def dive(depth):
    return dive(depth - 1) if depth else sum(range(500))

def swap(depth, a=(), b=(), c=()):
    return swap(depth - 1) if depth else sum(range(500))

gc.callbacks.append(give_way)
gc.set_threshold(3)
ends = time.monotonic() + 1
with watchdog.watched():
    while time.monotonic() < ends:
        dive(30), swap(40)
"""


@pytest.mark.slow
def test_a_collection_while_it_reads_the_stack_corrupts_nothing():
    done = subprocess.run([sys.executable, "-c", BUSY], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
