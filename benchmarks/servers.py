"""Fresh servers on the servers' core, each on a free loopback port."""

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from benchmarks.installing import PEERS, Missing, node_with_peers, program
from benchmarks.machine import SERVER_CORE, on_core
from tests.postgres import Cluster
from tests.serving import Server

ENDLESS = Path(__file__).with_name("endless.py")


@contextmanager
def source_at(commit: str) -> Iterator[Path]:
    """A copy of `src` as it was."""
    command = [program("git"), "archive", commit, "src"]
    archive = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True)
    if archive.returncode:
        raise Missing(f"this copy has no commit {commit}")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        yield Path(folder, "src")


@contextmanager
def parlour(db: str | Path | None = None, source: Path | None = None) -> Iterator[Server]:
    """With every default but the rate limits. Without `db`, on a new SQLite file."""
    flags, env = ("--unlimited", "--game", ENDLESS), source and {"PYTHONPATH": str(source)}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        with on_core(SERVER_CORE):
            server = stack.enter_context(Server(folder, *flags, db=db, env=env))
        yield server


@contextmanager
def postgres() -> Iterator[Cluster]:
    """With PostgreSQL's own defaults, so a commit waits for fsync."""
    with ExitStack() as stack:
        try:
            with on_core(SERVER_CORE):
                cluster = stack.enter_context(Cluster())
        except (pytest.skip.Exception, pytest.fail.Exception):
            raise Missing("PostgreSQL is not installed") from None
        yield cluster


@contextmanager
def peer(script: str, *args: str) -> Iterator[tuple[int, int]]:
    """Gives its process id and its port."""
    node = node_with_peers()
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with on_core(SERVER_CORE):
        process = subprocess.Popen(
            [node, script, str(port), *args],
            cwd=PEERS,
            env=os.environ | {"NODE_ENV": "production"},
            stdout=subprocess.DEVNULL,
        )
    try:
        deadline = time.monotonic() + 60
        while not _is_listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{script} did not start.")
            time.sleep(0.05)
        yield process.pid, port
    finally:
        process.kill()
        process.wait()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
