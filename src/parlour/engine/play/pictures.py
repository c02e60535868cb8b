"""The picture of a match that no server holds, from which its board can be drawn."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from parlour.engine.play.match import Match
from parlour.engine.play.serving import turn_as_sent
from parlour.engine.play.standings import standings_of


def picture_without_a_table(
    match: Match[Any], seat: int | None, now: datetime, called: Mapping[int, str] | None = None
) -> dict[str, Any]:
    """Gives the match as the API would show it to a seat. `called` has the seats' names."""
    names = {each: (called or {}).get(each, f"Seat {each}") for each in range(match.next_seat)}
    return {
        "id": "dev",
        "game": match.game.name,
        "status": "playing" if match.result is None else "done",
        "seq": match.seq,
        "seat": seat,
        "now": now,
        "view": match.view(seat),
        **turn_as_sent(match, seat),
        "result": match.result,
        **(
            {"standings": standings_of(match.result, names, None, match.teams)}
            if match.result
            else {}
        ),
        "seats": len(match.seats),
        "players": [
            {"seat": each, "name": names[each], "bot": None, "connected": True}
            | (match.game.teams.team_and_role(match.teams, each) if match.game.teams else {})
            for each in match.seats
        ],
        "former": [
            {"seat": each, "name": names[each], "chips": None}
            for each in range(match.next_seat)
            if each not in match.seats
        ],
    }
