"""The program that plays a playtest for `parlour dev`, in a process of its own.

It reads the rules from their files, so an edit meanwhile does not reach it, and no fault of theirs
can stall the pages. It is sent one `Order`, answers with `News`, and stops when its input closes.
"""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from msgspec import Struct

from parlour.engine import InvalidSetup, UnknownGame
from parlour.kit.playtesting.batches import script_of
from parlour.kit.playtesting.planning import plan_for
from parlour.kit.playtesting.report import report_of
from parlour.kit.playtesting.running import play
from parlour.kit.playtesting.sources import CannotPlaytest
from parlour.kit.playtesting.tally import Tallies
from parlour.kit.testing.faults import Fault
from parlour.kit.testing.script import Script
from parlour.kit.testing.setups import Wishes


class Order(Struct, frozen=True):
    game: str
    wishes: Wishes
    bot: str
    games: int | None


class Progress(Struct, frozen=True):
    done: int
    total: int


class Outcome(Struct, frozen=True):
    report: dict[str, Any]
    scripts: dict[str, Script]
    """Each match that the report names, by its series and index, as in `main 7`."""


News = Progress | Outcome | str
"""A string says why there is no outcome."""


def main() -> None:
    # What the rules print goes to the terminal, and not among the news.
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    order: Order = pickle.load(sys.stdin.buffer)
    try:
        _send(channel, _playtest(order, lambda *counts: _send(channel, Progress(*counts))))
    except KeyboardInterrupt:
        _send(channel, "It was stopped before any game had been counted.")
    except (CannotPlaytest, Fault, InvalidSetup, UnknownGame) as error:
        _send(channel, str(error))


def _playtest(order: Order, progress: Callable[[int, int], None]) -> Outcome:
    wishes, tallies = order.wishes, Tallies(1)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=_interrupt_when_input_closes, daemon=True).start()
    try:
        plan, rules = plan_for(
            order.game,
            games=order.games,
            bots=[order.bot],
            seats=wishes.seats,
            options=wishes.options,
            house=wishes.house,
            teams=wishes.teams,
        )
        with suppress(KeyboardInterrupt):
            progress(0, plan.matches)
            play(plan, tallies, progress=progress)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    if not tallies.runs[0]["main"].all.games:
        raise KeyboardInterrupt
    report = report_of(plan, rules, tallies)
    (run,) = report["runs"]
    named = {
        (x.get("series", "main"), x["index"])
        for x in run["matches"] + run["findings"]
        if "index" in x
    }
    scripts = {f"{series} {index}": script_of(plan, index, 0, series) for series, index in named}
    return Outcome(report, scripts)


def _interrupt_when_input_closes() -> None:
    os.read(0, 1)
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:  # Sent to the main thread, it also ends a wait for the workers.
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def _send(channel: IO[bytes], news: News) -> None:
    data = pickle.dumps(news)
    with suppress(OSError):  # The workbench has closed.
        channel.write(len(data).to_bytes(4) + data)
        channel.flush()
