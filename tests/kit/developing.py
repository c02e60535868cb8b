"""A real `parlour dev` in a process of its own."""

import contextlib
import os
import re
import subprocess
import sys
from types import SimpleNamespace

import httpx
import psutil

from parlour.kit.scaffold import write_package
from tests.serving import eventually


@contextlib.contextmanager
def developing(*args, cwd=None):
    command = [sys.executable, "-m", "parlour", "dev", *map(str, args), "--port", "0"]
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://[\d.:]+", process.stdout.readline())[0]
            with httpx.Client(base_url=url, timeout=30, trust_env=False, verify=False) as http:
                eventually(lambda: http.get("/").is_success)
                yield SimpleNamespace(url=url, http=http)
        finally:
            process.kill()


def pytest_in(folder):
    """The last line of a game's own test run. Our plugins would only slow it."""
    env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-q"]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    return done.stdout.splitlines()[-1]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def write_timed_duel(folder):
    """Writes the game of `parlour new`, with a deadline that plays a trick when it passes."""
    write_package(home := folder / "duel")
    edit(home / "duel/rules.py", "seats, Lay, options", "seats, Lay, timeout=60, options")
    edit(home / "duel/rules.py", "lays[seat].card", "lays.get(seat, lowest(table, seat)).card")
    edit(home / "duel/board.html", "Lay a card.", "Lay a card. {{ countdown(asked.deadline) }}")
    return home
