"""Keeps a class's marks to its host. Anyone else gets the first eight lines, and their own."""

from typing import Any

from msgspec.structs import replace

from parlour.hall.table.ending import standings_at
from parlour.hall.table.table import Table
from parlour.hall.table.viewer import Viewer

SHOWN_TO_ALL = 8


def hidden_from(table: Table, viewer: Viewer) -> set[int]:
    """Gives the seats of a finished table whose places and scores this viewer may not know."""
    if table.result is None or viewer.has_all_marks or not table.has_private_marks:
        return set()
    own = viewer.former.seat if viewer.former else viewer.seat
    return {each.seat for each in standings_at(table)[SHOWN_TO_ALL:]} - {own}


def withheld(picture: dict[str, Any], table: Table, viewer: Viewer) -> dict[str, Any]:
    """Takes the hidden marks out of a picture, which may be of any step of the finished `table`."""
    if not (hidden := hidden_from(table, viewer)):
        return picture
    assert table.result is not None
    if result := picture["result"]:
        by_seat = {
            name: {n: value for n, value in getattr(result, name).items() if n not in hidden}
            for name in ("payouts", "scores", "places")
        }
        winners = [seat for seat in result.winners if seat not in hidden]
        picture["result"] = replace(result, winners=winners, **by_seat)
        picture["standings"] = [each for each in picture["standings"] if each.seat not in hidden]
    # A view may give scores by seat, at any step. So outsiders are not told whose seat is whose.
    shown = {each.seat for each in standings_at(table)} - hidden
    hides_names = table.result.scores and not viewer.is_at_the_table
    for player in (*picture["players"], *picture.get("former", ())):
        if player["seat"] not in shown:
            player.pop("rating", None)
            player.pop("rating_change", None)
            if hides_names:
                player["name"] = f"Player {player['seat'] + 1}"
    return picture
