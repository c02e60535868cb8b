"""Quiz night with a full room: 200 pages, the host's and the big screen, on a server with one core.

Run `python -m benchmarks quiz` on Linux with two idle cores. It exits 1 if a mark is missed.
The server has its usual rate limits, and every page comes from one address, as in a pub.
"""

import argparse
import asyncio
import gc
import json
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from websockets.asyncio.client import connect

from benchmarks.machine import LOAD_CORE, SERVER_CORE, cpu_seconds, hardware, on_core
from benchmarks.report import interleave, spread, table
from benchmarks.servers import source_at
from tests.page_socket import PAGE_FLAGS, PageReader
from tests.serving import Player, Server

SLOWEST_REVEAL_MS = 500
MOST_DRAWINGS_AN_ANSWER = 2
_ROWS = {
    "counted": "Answers counted",
    "sending_ms": "First answer sent to last, ms",
    "reveal_ms": "Last answer sent to the reveal on the last page, ms",
    "confirmed_ms": "Longest wait to see one's own answer, ms",
    "question_ms": "The question on the first page to the last, ms",
    "drawings": "Pages drawn for each answer",
    "cpu_ms": "Server's CPU for the answers and the reveal, ms",
}


class Round(NamedTuple):
    counted: int
    sending_ms: float
    """From the first answer's being sent to the last's."""
    question_ms: float
    """From the first page's having the question to the last's."""
    confirmed_ms: float
    """The longest that a page waited to be shown its own answer."""
    reveal_ms: float
    """From the last answer's being sent to the last page's having the reveal."""
    drawings: float
    """Of all pages together, for each answer, between the question and the reveal."""
    cpu_ms: float


class Page:
    """A page's socket, as a browser opens it."""

    def __init__(self) -> None:
        self.heard: list[tuple[float, dict[str, Any]]] = []
        self._news, self._seq = asyncio.Event(), 0

    async def open(self, server: Server, match_id: str, player: Player | None) -> None:
        """With no player, it is the big screen."""
        flags = PAGE_FLAGS if player else f"screen&{PAGE_FLAGS}"
        url = f"ws://127.0.0.1:{server.port}/api/matches/{match_id}/live?{flags}"
        self._socket = await connect(url, proxy=None, compression=None, ping_interval=None)
        hello = {"type": "hello", "html": True, "chat": bool(player)}
        await self._socket.send(json.dumps(hello | {"token": player and player.token}))
        self.listening = asyncio.create_task(self._listen())
        await self.sees("")

    async def _listen(self) -> None:
        read = PageReader()
        async for data in self._socket:
            at, message = time.perf_counter(), read(data)
            if message["type"] == "error":
                print(f"A page was refused: {message}", file=sys.stderr)
            elif "html" in message:
                self._seq = message.get("seq", self._seq)
                self.heard.append((at, message))
                self._news.set()

    async def sees(self, markup: str) -> float:
        """When a drawing in `heard` first had this."""
        async with asyncio.timeout(60):
            while not (times := [at for at, each in self.heard if markup in each["html"]]):
                self._news.clear()
                await self._news.wait()
        return times[0]

    async def press(self, move: dict[str, Any]) -> float:
        sent = time.perf_counter()
        fields = [("_seq", str(self._seq)), ("_move", json.dumps(move))]
        await self._socket.send(json.dumps({"type": "form", "key": str(sent), "fields": fields}))
        return sent


async def play_round(phones: list[Page], others: list[Page], within: float, pid: int) -> Round:
    pages = [*phones, *others]
    asked = [await page.sees('data-phase="question"') for page in pages]
    for page in pages:
        del page.heard[:-1]
    busy, began, sent = cpu_seconds(pid), time.perf_counter(), []
    for number, phone in enumerate(phones):
        if (early := began + within * number / len(phones) - time.perf_counter()) > 0:
            await asyncio.sleep(early)
        sent.append(await phone.press({"type": "answer", "choice": number % 2}))
    revealed = [await page.sees('data-phase="reveal"') for page in pages]
    busy = cpu_seconds(pid) - busy
    confirmed = [await phone.sees("your answer") for phone in phones]
    drawn = [each["html"] for page in pages for _, each in page.heard[1:]]
    events = [event for _, each in others[-1].heard for event in each.get("events", ())]
    return Round(
        sum(next(event["votes"] for event in events if event["type"] == "revealed")),
        (sent[-1] - sent[0]) * 1000,
        (max(asked) - min(asked)) * 1000,
        max(at - since for at, since in zip(confirmed, sent, strict=True)) * 1000,
        (max(revealed) - sent[-1]) * 1000,
        sum('data-phase="question"' in html for html in drawn) / len(phones),
        busy * 1000,
    )


async def play(server: Server, count: int, paces: list[float]) -> list[Round]:
    host = server.player("Host")
    options = {"questions": len(paces), "seconds": 30}
    match_id = host.create("quiz", seats=200, seated=False, options=options)
    phones, hosts_page, screen = [Page() for _ in range(count)], Page(), Page()
    await hosts_page.open(server, match_id, host)
    await screen.open(server, match_id, None)
    for number, phone in enumerate(phones):
        player = server.player(f"Player {number}")
        player.join(match_id).raise_for_status()
        await phone.open(server, match_id, player)
    if count < 200:  # A full table starts by itself.
        host.post(f"/api/matches/{match_id}/start").raise_for_status()
    rounds = []
    for within in paces:
        rounds.append(await play_round(phones, [hosts_page, screen], within, server.process.pid))
        for page in (*phones, hosts_page, screen):
            del page.heard[:-1]
        await hosts_page.press({"type": "next"})
    for page in (*phones, hosts_page, screen):
        page.listening.cancel()
    return rounds


def measure(phones: int, paces: list[float], source: Path | None = None) -> list[Round]:
    """A question for each pace, which is the seconds within which every phone answers."""
    with tempfile.TemporaryDirectory() as folder:
        with on_core(SERVER_CORE):
            server = Server(Path(folder), env=source and {"PYTHONPATH": str(source)}).start()
        gc.disable()  # Or the generator's pauses would pass for the server's.
        try:
            with on_core(LOAD_CORE):
                return asyncio.run(play(server, phones, paces))
        finally:
            gc.enable()
            server.kill()


def _figures(title: str, results: dict[str, list[Round]]) -> str:
    """A table with a column for each source. With two, it also has the ratio of their medians."""
    is_compared, rows = len(results) == 2, []
    for name, label in _ROWS.items():
        columns = [[getattr(each, name) for each in rounds] for rounds in results.values()]
        rows.append([label, *map(spread, columns)])
        if is_compared:
            before, after = map(median, columns)
            rows[-1].append(f"{after / before:.3g}" if before else "")
    return table([title, *results, *(["Ratio"] if is_compared else [])], rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--phones", type=int, default=200, choices=range(13, 201), metavar="13-200")
    parser.add_argument("--questions", type=int, default=5, choices=range(1, 51), metavar="1-50")
    parser.add_argument("--repeats", type=int, default=1, choices=range(1, 51), metavar="1-50")
    parser.add_argument("--against", metavar="COMMIT", help="also measure this commit, in turns")
    asked = parser.parse_args()
    run = partial(measure, asked.phones, [1.0, 0.0] * asked.questions)
    with ExitStack() as stack:
        work = {}
        if asked.against:
            work[asked.against] = partial(run, stack.enter_context(source_at(asked.against)))
        runs, _ = interleave(work | {"Result": run}, asked.repeats)
    results = {name: [each for some in its for each in some] for name, its in runs.items()}
    for first, pace in enumerate(("Within a second", "All at once")):
        print(_figures(pace, {name: its[first::2] for name, its in results.items()}), end="\n\n")
    print(f"Hardware: {hardware()}")
    rounds = results["Result"]
    spread_out = rounds[::2]
    marks = {
        "every answer counts": all(each.counted == asked.phones for each in rounds),
        f"after answers within a second, the reveal takes at most {SLOWEST_REVEAL_MS} ms": all(
            each.reveal_ms <= SLOWEST_REVEAL_MS for each in spread_out
        ),
        f"an answer draws at most {MOST_DRAWINGS_AN_ANSWER} pages": all(
            each.drawings <= MOST_DRAWINGS_AN_ANSWER for each in rounds
        ),
    }
    for mark, is_met in marks.items():
        print(f"{'Met' if is_met else 'Missed'}: {mark}.")
    return 0 if all(marks.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
