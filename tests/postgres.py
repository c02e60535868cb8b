"""A PostgreSQL cluster of the tests' own, on a free loopback port."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from tests import needs

_EMPTY = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid();
    DROP SCHEMA public CASCADE;
    CREATE SCHEMA public"""


class Cluster:
    def __init__(self, *settings):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
        self.programs = Path(needs.program(*map(str, debian), "initdb")).resolve().parent
        # PostgreSQL refuses to run as root, and its own user cannot enter pytest's folders.
        self.user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        self.folder = Path(tempfile.mkdtemp(prefix="parlour-postgres-"))
        if self.user:
            shutil.chown(self.folder, self.user)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self._names = (f"parlour{number}" for number in itertools.count())
        self._reused = None
        self._run(
            "initdb",
            "-D",
            "data",
            "-U",
            "parlour",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-sync",
            "--no-locale",
        )
        lines = [
            f"port = {self.port}",
            "listen_addresses = '127.0.0.1'",
            "unix_socket_directories = ''",
        ]
        with (self.folder / "data/postgresql.conf").open("a") as file:
            file.write("\n".join([*lines, *settings, ""]))

    def _run(self, program, *args):
        command = [self.programs / program, *args]
        done = subprocess.run(
            command, cwd=self.folder, user=self.user, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def start(self):
        self._run("pg_ctl", "-D", "data", "-l", "log", "-w", "start")

    def stop(self):
        """As in a crash: nothing is flushed, and the next start recovers from the log."""
        self._run("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop")

    @property
    def pid(self):
        return int((self.folder / "data/postmaster.pid").read_text().split()[0])

    def url(self, name):
        return f"postgresql://parlour@127.0.0.1:{self.port}/{name}"

    def sql(self, text, url=None):
        return self._run("psql", "-XAtc", text, url or self.url("postgres")).strip()

    def new_database(self):
        name = next(self._names)
        self.sql(f"CREATE DATABASE {name}")
        return self.url(name)

    def emptied_database(self):
        """The same one each time, since each new one is 300 files to write and then to remove."""
        self._reused = self._reused or self.new_database()
        self.sql(_EMPTY, self._reused)
        return self._reused

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        if (self.folder / "data/postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)
