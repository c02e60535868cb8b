"""`parlour check --db`: tries a server's unfinished matches against new rules, and only reads."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from parlour.engine import Events, Game, IllegalMove, IncompatibleSave
from parlour.engine.tools import TIME_OUT, Position
from parlour.kit.checking.differences import players, shown
from parlour.kit.checking.report import Report, counted
from parlour.kit.testing.faults import Fault, nearby, running_rules
from parlour.kit.testing.script import move_step
from parlour.store import matches
from parlour.store.opening import open_database

_PAGE = 200
_NAMED = 5


async def try_stored_matches(game: Game[Any], location: str, report: Report) -> None:
    """Raises `CannotOpen` or `Unavailable` if the database cannot be read."""
    tried = 0
    unfit: defaultdict[str, list[str]] = defaultdict(list)
    async for row in _unfinished(location):
        if row.game == game.name and row.save is not None:
            tried += 1
            if problem := _problem_with(game, row.save):
                unfit[problem].append(row.id)
    for problem, ids in unfit.items():
        some = ", ".join(ids[:_NAMED]) + (", …" if ids[_NAMED:] else "")
        count = counted(len(ids), "stored match", "stored matches")
        report.faults.append(Fault("redeploy", f"{count} would not go on ({some}). {problem}"))
    fit = tried - sum(map(len, unfit.values()))
    total = counted(tried, "unfinished match", "unfinished matches")
    report.notes.append(f"{location} holds {total} of {game.name}, of which {fit:,} would go on.")


async def _unfinished(location: str) -> AsyncIterator[matches.MatchRow]:
    database = await open_database(location, create=False, upgrade=False)
    try:
        for status in ("playing", "parked"):
            last = ""
            while ids := await database.read(matches.ids_by_status(status, last, _PAGE)):
                for row, _ in (await database.read(matches.load_matches(ids))).values():
                    yield row
                last = ids[-1]
    finally:
        await database.close()


def _problem_with(game: Game[Any], save: bytes) -> str:
    """Loads a match, shows it to everyone, and takes a step from it in each direction."""
    try:
        with running_rules():
            match = game.load(save)
            shown(match)
            steps = {
                (seat, type(move)): move_step(seat, move)
                for seat in players(match)
                for move in match.legal(seat, samples=True)
            }
            for step in (*steps.values(), TIME_OUT):
                with suppress(IllegalMove):
                    Position(match, Events(), match.now).after(step)
    except Fault as fault:
        cause = fault.__cause__
        if isinstance(cause, IncompatibleSave):
            return str(cause)
        # An exception's own words may quote a secret of a match that people are playing.
        return f"It raises {type(cause).__name__} at {nearby(fault.where)}."
    return ""
