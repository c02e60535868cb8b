"""A real `parlour serve` in a process of its own, and clients of it."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import time

import httpx
from websockets.sync.client import connect


def parlour(*args, **options):
    """Runs a command to its end."""
    command = [sys.executable, "-m", "parlour", *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, timeout=90, **options)


class Server:
    def __init__(self, folder, *flags, config="", db=None, env=None):
        self.folder, self.flags, self.env = folder, [*map(str, flags)], env or {}
        self.db = db or folder / "parlour.db"
        self.port = 0
        self._log = folder / "server.log"
        (folder / "parlour.toml").write_text(config)

    def start(self):
        """Also starts it again, on the same port and database."""
        already = len(self.log) if self._log.exists() else 0
        command = [sys.executable, "-m", "parlour", "serve", "--feed-port", "0"]
        command += ["--port", str(self.port), "--db", str(self.db), *self.flags]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                command, cwd=self.folder, stdout=log, stderr=log, env=os.environ | self.env
            )
        deadline = time.monotonic() + 120
        while not (found := re.search(r"open at (http://[\d.]+:(\d+))", self.log[already:])):
            assert self.process.poll() is None and time.monotonic() < deadline, self.log
            time.sleep(0.02)
        self.url, self.port = found[1], int(found[2])
        self.http = httpx.Client(base_url=self.url, timeout=90, trust_env=False, verify=False)
        return self

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.http.close()
        return self.process.wait(30)

    def kill(self):
        self.stop(signal.SIGKILL)

    @property
    def log(self):
        return self._log.read_text()

    def player(self, name="Ada"):
        reply = self.http.post("/api/players", json={"name": name})
        assert reply.status_code == 201, reply.text
        return Player(self, **reply.json())

    def socket(self, path, **options):
        return connect(self.url.replace("http", "ws") + path, proxy=None, **options)

    @contextlib.contextmanager
    def live(self, match_id, **hello):
        with self.socket(f"/api/matches/{match_id}/live") as socket:
            live = Live(socket)
            live.send(type="hello", **hello)
            yield live

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.kill()


class Live:
    def __init__(self, socket):
        self.socket = socket

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def receive(self, timeout=20):
        return json.loads(self.socket.recv(timeout))


class Player:
    def __init__(self, server, id, name, token, chips):
        self.server, self.id, self.name, self.token = server, id, name, token
        self.headers = {"authorization": f"Bearer {token}"}

    def get(self, path, **params):
        return self.server.http.get(path, params=params or None, headers=self.headers)

    def post(self, path, **body):
        return self.server.http.post(path, json=body, headers=self.headers)

    @property
    def chips(self):
        return self.get("/api/me").json()["chips"]

    def create(self, game, **body):
        reply = self.post("/api/matches", game=game, **body)
        assert reply.status_code == 201, reply.text
        return reply.json()["id"]

    def join(self, match_id):
        return self.post(f"/api/matches/{match_id}/join")

    def match(self, match_id):
        reply = self.get(f"/api/matches/{match_id}")
        assert reply.status_code == 200, reply.text
        return reply.json()

    def move(self, match_id, type, key=None, seq=None, **fields):
        return self.post(
            f"/api/matches/{match_id}/moves", move={"type": type, **fields}, key=key, seq=seq
        )

    def live(self, match_id, **hello):
        return self.server.live(match_id, token=self.token, **hello)


def refusal(reply):
    assert reply.headers["content-type"].startswith("application/problem+json"), reply.text
    assert reply.json()["detail"]
    return reply.status_code, reply.json()["code"]


def eventually(condition, seconds=30):
    """Gives the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never came true."
        time.sleep(0.05)
    return value
