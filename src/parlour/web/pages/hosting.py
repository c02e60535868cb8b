"""The host's forms on a match's page, and its results as a spreadsheet."""

from typing import Any

from litestar import Response, Router, get, post
from litestar.params import FromPath

from parlour.hall.errors import Refused
from parlour.hall.tables.table import Table
from parlour.hall.tables.updates import refuse_spectators
from parlour.web import bodies
from parlour.web.page_request import Form, PageRequest
from parlour.web.spreadsheets import spreadsheet


def _chosen(form: Form) -> tuple[int, str]:
    """A seat and its name, so that nobody else is hit if the seats have changed meanwhile."""
    number, _, name = form.get("player").partition(" ")
    if (seat := Form([("player", number)]).integer("player")) is None:
        raise bodies.malformed("Choose a player first.")
    return seat, name


@post("/start")
async def start(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    try:
        await request.hall.lobby.start(id, (await request.player()).id)
    except Refused as refusal:
        if refusal.code != "already_started":  # The form may have been sent again.
            raise
    return request.stay(f"/matches/{id}")


@post("/remove")
async def remove(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    seat, name = _chosen(await request.fields())
    await request.hall.remove(id, (await request.player()).id, seat, name)
    return request.stay(f"/matches/{id}", f"{name} is removed.")


@post("/host")
async def hand_over(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    seat, name = _chosen(await request.fields())
    await request.hall.hand_over(id, (await request.player()).id, seat, name)
    return request.stay(f"/matches/{id}", f"{name} is the host now.")


@post("/lock")
async def lock(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    locked = (await request.fields()).get("locked") == "yes"
    await request.hall.lock(id, (await request.player()).id, locked)
    return request.stay(f"/matches/{id}", "Locked." if locked else "Unlocked.")


@post("/mute")
async def mute(request: PageRequest, id: FromPath[str]) -> Response[Any]:
    form = await request.fields()
    whom = form.get("unmute") or form.get("speaker") or _chosen(form)[0]
    await request.hall.mute(id, (await request.player()).id, whom, not form.get("unmute"))
    return request.stay(f"/matches/{id}", "Unmuted." if form.get("unmute") else "Muted.")


@get("/results.csv")
async def results(request: PageRequest, id: FromPath[str]) -> Response[bytes]:
    table, holder = (await request.hall.look(id)).table, await request.holder()
    if not table.is_run_by(holder):
        refuse_spectators(table, table.seat_of(holder))
    headers = {"content-disposition": f'attachment; filename="results-{table.id}.csv"'}
    return Response(spreadsheet(_ranked(table)), media_type="text/csv", headers=headers)


def _ranked(table: Table) -> list[list[object]]:
    if table.result is None or table.announced_result is None:
        raise Refused(409, "not_finished", "Only a match that was played out has results.")
    names = {each.seat: each.name for each in table.terms.former}
    names |= {number: seat.name for number, seat in table.seats.items()}
    scores, winners = table.result.scores or {}, table.announced_result.winners
    names = {seat: name for seat, name in names.items() if seat in scores or seat in table.seats}
    low_wins = (
        scores
        and table.result.winners
        and scores.get(table.result.winners[0]) == min(scores.values())
    )

    def merit(seat: int) -> tuple[bool, float]:
        """Lower is better."""
        if not scores:
            return seat not in winners, 0
        return seat not in scores, scores.get(seat, 0) * (1 if low_wins else -1)

    merits = sorted(map(merit, names))
    rows: list[list[object]] = [["Rank", "Name", "Score", "Won"]]
    for seat in sorted(names, key=merit):
        won = "yes" if seat in winners else "no"
        rows.append([merits.index(merit(seat)) + 1, names[seat], scores.get(seat), won])
    return rows


_HANDLERS = [start, remove, hand_over, lock, mute, results]
ROUTES = [Router("/matches/{id:str}", route_handlers=_HANDLERS, include_in_schema=False)]
